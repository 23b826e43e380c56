//! What counts towards cyclomatic complexity, as radon 6 counts it.

use tree_sitter::Node;

use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
    let source = |node: Node<'_>| text.get(node.byte_range()).unwrap_or_default();
    let name = || node.child_by_field_name("name").map_or("", source);
    let parent = above.last().map_or("", Node::kind);
    let is_group = |clause: Node<'_>| {
        clause.kind() == "except_clause"
            && source(clause).trim_start_matches("except").trim_start().starts_with('*')
    };
    let counts = match node.kind() {
        // Default values and decorators are worked out by the code around a function.
        "function_definition" => {
            let body = node.child_by_field_name("body");
            return body
                .map_or(Role::Decisions(0), |body| Role::Function(name(), body.byte_range()));
        }
        "class_definition" => return Role::Class(name()),
        "assert_statement" => return Role::Assertion,
        "match_statement" => return Role::Decisions(cases(node, text)),
        "if_statement"
        | "elif_clause"
        | "conditional_expression"
        | "boolean_operator"
        | "for_statement"
        | "while_statement"
        | "for_in_clause" => true,
        "if_clause" => parent != "case_clause",
        "except_clause" => !is_group(node),
        "else_clause" => {
            parent != "if_statement" && !node.prev_named_sibling().is_some_and(is_group)
        }
        _ => false,
    };
    Role::Decisions(counts.into())
}

/// The cases of a `match`, less one if any is a bare name or `_`.
fn cases(statement: Node<'_>, text: &str) -> u32 {
    let Some(body) = statement.child_by_field_name("body") else { return 0 };
    let clauses: Vec<_> =
        body.named_children(&mut body.walk()).filter(|it| it.kind() == "case_clause").collect();
    let catches_all = |clause: &Node<'_>| {
        let patterns: Vec<_> = clause
            .named_children(&mut clause.walk())
            .filter(|it| it.kind() == "case_pattern")
            .collect();
        let is_name = |word: &str| {
            word.starts_with(|c: char| !c.is_numeric())
                && word.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        matches!(patterns[..], [only] if text.get(only.byte_range()).is_some_and(|it| is_name(it) && !matches!(it, "None" | "True" | "False")))
    };
    clauses.len() as u32 - u32::from(clauses.iter().any(catches_all))
}
