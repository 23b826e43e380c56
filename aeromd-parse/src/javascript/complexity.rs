//! What counts towards cyclomatic complexity.

use tree_sitter::Node;

use super::outline;
use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
    let name = || {
        let by_holder = || {
            above
                .split_last()
                .and_then(|(&parent, above)| outline::kind_and_name(parent, above))
                .filter(|it| {
                    it.1.end_byte() <= node.start_byte()
                        && above.last().is_some_and(|it| it.kind() != "internal_module")
                })
        };
        let name = node.child_by_field_name("name").or_else(|| by_holder().map(|(_, name)| name));
        name.and_then(|name| text.get(name.byte_range())).unwrap_or("(anonymous)")
    };
    let operator = || node.child_by_field_name("operator").map_or("", |it| it.kind());
    let counts = match node.kind() {
        "function_declaration"
        | "function_expression"
        | "generator_function_declaration"
        | "generator_function"
        | "arrow_function"
        | "method_definition" => return Role::Function(name(), node.byte_range()),
        "class_declaration" | "abstract_class_declaration" | "class" => return Role::Class(name()),
        "if_statement" | "ternary_expression" | "for_statement" | "for_in_statement"
        | "while_statement" | "do_statement" | "catch_clause" | "switch_case" => true,
        "binary_expression" | "augmented_assignment_expression" => {
            matches!(operator().trim_end_matches('='), "&&" | "||" | "??")
        }
        _ => false,
    };
    Role::Decisions(counts.into())
}
