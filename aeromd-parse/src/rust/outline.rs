use tree_sitter::{Node, Tree};

use crate::outline::{Declared, SymbolKind};
use crate::tree;

pub(super) fn declarations(tree: &Tree, text: &str) -> Vec<Declared> {
    // Attributes are an item's siblings. This is where the last run of them starts and ends.
    let mut attributes: Option<std::ops::Range<usize>> = None;
    tree::find_all(tree, |node, above| {
        if attributes.as_ref().is_some_and(|run| node.start_byte() < run.end) {
            return None;
        }
        let start = attributes.take().map_or(node.start_byte(), |run| run.start);
        let is_comment = node.kind().ends_with("comment");
        if node.kind() == "attribute_item" || (is_comment && start < node.start_byte()) {
            attributes = Some(start..node.end_byte());
        }
        let (kind, name) = kind_and_name(node, above)?;
        Some(Declared {
            name: text.get(name.byte_range()).filter(|name| !name.is_empty())?.into(),
            kind,
            span: (start..node.end_byte()).into(),
            name_span: name.byte_range().into(),
            section: None,
        })
    })
}

pub(super) fn kind_and_name<'t>(
    node: Node<'t>,
    above: &[Node<'t>],
) -> Option<(SymbolKind, Node<'t>)> {
    let holder = || above.iter().rev().nth(1).map(Node::kind);
    let kind = match node.kind() {
        "function_item" | "function_signature_item" => match holder() {
            Some("impl_item" | "trait_item") => SymbolKind::Method,
            _ => SymbolKind::Function,
        },
        "struct_item" | "union_item" => SymbolKind::Struct,
        "enum_item" => SymbolKind::Enum,
        "trait_item" => SymbolKind::Trait,
        "type_item" | "associated_type" => SymbolKind::Type,
        "const_item" | "static_item" => SymbolKind::Variable,
        "mod_item" => SymbolKind::Namespace,
        "macro_definition" => SymbolKind::Macro,
        "impl_item" => {
            // `&a::Cart<T>` is named `Cart`.
            let inner =
                |it: &Node<'t>| it.child_by_field_name("type").or(it.child_by_field_name("name"));
            return Some((SymbolKind::Impl, std::iter::successors(inner(&node), inner).last()?));
        }
        _ => return None,
    };
    Some((kind, node.child_by_field_name("name")?))
}
