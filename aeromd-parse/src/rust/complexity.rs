//! What counts towards cyclomatic complexity.

use tree_sitter::Node;

use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, text: &'a str) -> Role<'a> {
    let name = || {
        // `impl &a::Cart<T>` is named `Cart`.
        let innermost = std::iter::successors(name_or_type(&node), name_or_type).last();
        innermost.and_then(|name| text.get(name.byte_range())).unwrap_or_default()
    };
    let count = |holder: Node<'_>, kind| {
        holder.children(&mut holder.walk()).filter(|it| it.kind() == kind).count() as u32
    };
    Role::Decisions(match node.kind() {
        "function_item" => return Role::Function(name(), node.byte_range()),
        "impl_item" | "trait_item" => return Role::Class(name()),
        "if_expression" | "while_expression" | "for_expression" | "loop_expression" => 1,
        "let_declaration" => count(node, "else"),
        "match_pattern" => count(node, "if"),
        "match_block" => count(node, "match_arm").saturating_sub(1),
        "binary_expression" | "let_chain" => count(node, "&&") + count(node, "||"),
        _ => 0,
    })
}

fn name_or_type<'t>(node: &Node<'t>) -> Option<Node<'t>> {
    node.child_by_field_name("name").or(node.child_by_field_name("type"))
}
