//! What counts towards cyclomatic complexity. A function literal counts for the function around it.

use tree_sitter::Node;

use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
    let name = |node: Node<'_>| text.get(node.child_by_field_name("name")?.byte_range());
    let function = |name: Option<_>| Role::Function(name.unwrap_or("func"), node.byte_range());
    Role::Decisions(match node.kind() {
        "function_declaration" | "method_declaration" => return function(name(node)),
        // As in `var run = func() {}` at the top of a file.
        "func_literal" if above.len() <= 5 && above.get(1).is_some_and(is_variable) => {
            return function(above.iter().rev().find_map(|&it| name(it)));
        }
        "if_statement" | "for_statement" => 1,
        "expression_case" | "type_case" | "communication_case" => 1,
        "binary_expression" => node
            .child_by_field_name("operator")
            .is_some_and(|it| matches!(it.kind(), "&&" | "||"))
            .into(),
        _ => 0,
    })
}

fn is_variable(node: &Node<'_>) -> bool {
    node.kind() == "var_declaration"
}
