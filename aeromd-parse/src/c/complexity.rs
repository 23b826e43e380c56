//! What counts towards cyclomatic complexity. A lambda counts for the function around it, and so
//! does every branch of an `#if`.

use tree_sitter::Node;

use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, text: &'a str) -> Role<'a> {
    let text_of = |node: Option<Node<'_>>| node.and_then(|it| text.get(it.byte_range()));
    let is = |child: Option<Node<'_>>, kinds: &[&str]| {
        u32::from(child.is_some_and(|it| kinds.contains(&it.kind())))
    };
    Role::Decisions(match node.kind() {
        "function_definition" if node.child_by_field_name("body").is_some() => {
            let name = text_of(std::iter::successors(Some(node), inner_declarator).last());
            return Role::Function(name.unwrap_or_default(), node.byte_range());
        }
        "class_specifier" | "struct_specifier" | "union_specifier" => {
            return Role::Class(text_of(node.child_by_field_name("name")).unwrap_or_default());
        }
        "if_statement" | "conditional_expression" | "catch_clause" => 1,
        "for_statement" | "for_range_loop" | "while_statement" | "do_statement" => 1,
        "case_statement" => is(node.child(0), &["case"]),
        "binary_expression" => is(node.child_by_field_name("operator"), &["&&", "||", "and", "or"]),
        _ => 0,
    })
}

fn inner_declarator<'t>(node: &Node<'t>) -> Option<Node<'t>> {
    match node.kind() {
        "reference_declarator" | "parenthesized_declarator" => node.named_child(0),
        _ => node.child_by_field_name("declarator"),
    }
}
