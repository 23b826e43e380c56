use tree_sitter::Node;

use crate::bytes::{is_name_byte, skip_while};
use crate::outline::{Declared, SymbolKind};

pub(super) fn declaration(node: Node<'_>, above: &[Node<'_>], text: &str) -> Option<Declared> {
    let (kind, name) = kind_and_name(node, above)?;
    // `export const a = 1` is one declaration, from its first word on.
    let wrappers = above.iter().rev().take_while(|wrapper| match wrapper.kind() {
        "export_statement" | "ambient_declaration" => true,
        "lexical_declaration" | "variable_declaration" => wrapper.named_child_count() == 1,
        _ => false,
    });
    let written = text.get(name.byte_range()).filter(|name| !name.is_empty())?;
    Some(Declared {
        name: written.trim_matches(['"', '\'']).into(),
        kind,
        span: wrappers.last().unwrap_or(&node).byte_range().into(),
        name_span: name.byte_range().into(),
        section: None,
    })
}

pub(super) fn kind_and_name<'t>(
    node: Node<'t>,
    above: &[Node<'t>],
) -> Option<(SymbolKind, Node<'t>)> {
    let field = |name| node.child_by_field_name(name);
    let by_value = |name| kind_of_value(field(name)?);
    let is_in = |kind| above.last().is_some_and(|parent| parent.kind() == kind);
    let kind = match node.kind() {
        "class_declaration" | "abstract_class_declaration" => SymbolKind::Class,
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            SymbolKind::Function
        }
        "method_definition" | "abstract_method_signature" => SymbolKind::Method,
        "method_signature" if !is_in("object_type") => SymbolKind::Method,
        "interface_declaration" => SymbolKind::Interface,
        "type_alias_declaration" => SymbolKind::Type,
        "enum_declaration" => SymbolKind::Enum,
        "internal_module" | "module" => SymbolKind::Namespace,
        "public_field_definition" | "field_definition" => {
            return Some((
                by_value("value").unwrap_or(SymbolKind::Property),
                field("name").or(field("property"))?,
            ));
        }
        "variable_declarator" if field("name")?.kind() == "identifier" => {
            by_value("value").or(is_at_top(above).then_some(SymbolKind::Variable))?
        }
        "pair" => return by_value("value").and(Some((SymbolKind::Method, field("key")?))),
        // As in `exports.run = function () {}` and `Cart.prototype.add = () => {}`.
        "assignment_expression" if is_in("expression_statement") => {
            let own_name = field("right")?.child_by_field_name("name");
            return Some((
                by_value("right")?,
                own_name.or(field("left")?.child_by_field_name("property"))?,
            ));
        }
        "export_statement" => {
            let default = node.children(&mut node.walk()).find(|child| child.kind() == "default");
            return Some((by_value("value")?, default?));
        }
        _ => return None,
    };
    Some((kind, field("name")?))
}

fn kind_of_value(value: Node<'_>) -> Option<SymbolKind> {
    match value.kind() {
        "arrow_function" | "function_expression" | "generator_function" => {
            Some(SymbolKind::Function)
        }
        "class" => Some(SymbolKind::Class),
        _ => None,
    }
}

/// Whether a variable with these ancestors is exported, or declared at the top of its file.
fn is_at_top(above: &[Node<'_>]) -> bool {
    let holder = above.iter().rev().nth(1).map(Node::kind);
    matches!(holder, Some("program" | "export_statement" | "ambient_declaration"))
}

/// Blanks the modifiers of `<in out T>`. The grammar predates them, and loses whole declarations.
pub(super) fn blank_variance(source: &mut [u8]) {
    let mut at = 0;
    while let Some(found) = memchr::memchr2(b'<', b',', &source[at..]) {
        at += found + 1;
        for modifier in [&b"in "[..], b"out "] {
            let start = skip_while(source, at, |byte| byte <= b' ');
            let end = start + modifier.len();
            let name = &source[end.min(source.len())..skip_while(source, end, is_name_byte)];
            // A parameter or a variable can be called `out`.
            let is_operator =
                matches!(name, b"" | b"as" | b"in" | b"extends" | b"instanceof" | b"satisfies");
            if source[start..].starts_with(modifier) && !is_operator {
                source[start..end].fill(b' ');
            }
        }
    }
}
