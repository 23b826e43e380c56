//! What counts towards cyclomatic complexity. A lambda counts for the method around it.

use tree_sitter::Node;

use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, text: &'a str) -> Role<'a> {
    let field = |name| node.child_by_field_name(name);
    let name = || field("name").and_then(|it| text.get(it.byte_range())).unwrap_or_default();
    let is = |child: Option<Node<'_>>, kinds: &[&str]| {
        u32::from(child.is_some_and(|it| kinds.contains(&it.kind())))
    };
    Role::Decisions(match node.kind() {
        "method_declaration"
        | "constructor_declaration"
        | "local_function_statement"
        | "accessor_declaration"
            if field("body").is_some() =>
        {
            return Role::Function(name(), node.byte_range());
        }
        "property_declaration" if field("accessors").is_none() => {
            return Role::Function(name(), node.byte_range());
        }
        "class_declaration"
        | "record_declaration"
        | "struct_declaration"
        | "interface_declaration"
        | "property_declaration" => return Role::Class(name()),
        "if_statement" | "conditional_expression" | "catch_clause" | "when_clause" => 1,
        "for_statement" | "foreach_statement" | "while_statement" | "do_statement" => 1,
        "switch_section" => is(node.child(0), &["case"]),
        "switch_expression_arm" => 1 - is(node.child(0), &["discard"]),
        "binary_expression" => is(field("operator"), &["&&", "||", "??"]),
        _ => 0,
    })
}
