use tree_sitter::Node;

use crate::outline::{Declared, SymbolKind};

pub(super) fn declaration(node: Node<'_>, above: &[Node<'_>], text: &str) -> Option<Declared> {
    let kind = match node.kind() {
        "class_definition" => SymbolKind::Class,
        "function_definition" => SymbolKind::Function,
        _ => return None,
    };
    let name = node.child_by_field_name("name").filter(|name| !name.is_missing())?;
    let whole =
        above.last().filter(|parent| parent.kind() == "decorated_definition").unwrap_or(&node);
    Some(Declared {
        name: text.get(name.byte_range())?.into(),
        kind,
        span: whole.byte_range().into(),
        name_span: name.byte_range().into(),
        section: None,
    })
}
