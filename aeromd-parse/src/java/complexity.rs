//! What counts towards cyclomatic complexity. A lambda counts for the method around it.

use tree_sitter::Node;

use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, text: &'a str) -> Role<'a> {
    let name = || {
        node.child_by_field_name("name")
            .and_then(|it| text.get(it.byte_range()))
            .unwrap_or_default()
    };
    let is = |child: Option<Node<'_>>, kinds: &[&str]| {
        u32::from(child.is_some_and(|it| kinds.contains(&it.kind())))
    };
    Role::Decisions(match node.kind() {
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration"
            if node.child_by_field_name("body").is_some() =>
        {
            return Role::Function(name(), node.byte_range());
        }
        "class_declaration"
        | "record_declaration"
        | "interface_declaration"
        | "enum_declaration" => return Role::Class(name()),
        "if_statement" | "ternary_expression" | "catch_clause" | "guard" => 1,
        "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" => 1,
        "switch_label" => is(node.child(0), &["case"]),
        "binary_expression" => is(node.child_by_field_name("operator"), &["&&", "||"]),
        _ => 0,
    })
}
