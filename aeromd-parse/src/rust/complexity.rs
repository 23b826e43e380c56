//! What counts towards cyclomatic complexity.

use tree_sitter::Node;

use super::outline;
use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
    let name = || {
        let declared = outline::kind_and_name(node, above);
        declared.and_then(|(_, name)| text.get(name.byte_range())).unwrap_or_default()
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
