//! The statements that import or pass on names, in ES modules and through `require`.

use aeromd_core::Span;

use crate::Import;
use crate::symbols::{DEFAULT, Node};

fn unquoted(node: Node<'_>) -> String {
    node.text().trim_matches(['"', '\'']).into()
}

pub(super) fn imports(node: Node<'_>, top: &[Span]) -> Vec<Import> {
    let (keyword, module, clause) = match node.kind() {
        "import_statement" => ("import", node.field("source"), node.child("import_clause")),
        "export_statement" if node.field("declaration").is_none() => {
            ("export", node.field("source"), Some(node))
        }
        "lexical_declaration" | "variable_declaration" if node.children().nth(1).is_none() => {
            let call = node.first().and_then(|it| it.field("value"));
            let call =
                call.filter(|it| it.field("function").is_some_and(|it| it.text() == "require"));
            let module = call
                .and_then(|it| it.field("arguments")?.first())
                .filter(|it| it.kind() == "string");
            ("const", module, module.and(node.first()))
        }
        _ => return Vec::new(),
    };
    let import = |entry: Node<'_>, name: String, local: String| {
        let lead = if node.has("type") || entry.has("type") {
            format!("{keyword} type")
        } else {
            keyword.into()
        };
        let module = module.map(unquoted).unwrap_or_default();
        Import {
            module,
            name,
            local,
            lead,
            is_export: keyword == "export",
            ..Import::within(node, entry, top)
        }
    };
    let mut found = Vec::new();
    found.extend(
        node.child("*")
            .or(node.tokens().find(|it| it.kind() == "*"))
            .map(|it| import(it, "*".into(), String::new())),
    );
    for part in clause.into_iter().flat_map(Node::children) {
        let last = || part.tokens().last().map(unquoted).unwrap_or_default();
        match (part.kind(), keyword) {
            ("identifier", "import") => found.push(import(part, DEFAULT.into(), unquoted(part))),
            ("identifier", "export") if node.has("default") => {
                found.push(import(part, unquoted(part), DEFAULT.into()))
            }
            ("identifier", "const") => found.push(import(part, String::new(), unquoted(part))),
            ("namespace_import" | "namespace_export", _) => {
                found.push(import(part, String::new(), last()))
            }
            ("named_imports" | "export_clause" | "object_pattern", _) => {
                for entry in part.children() {
                    let name = entry.field("name").or(entry.field("key")).unwrap_or(entry);
                    let local = entry.field("alias").or(entry.field("value")).unwrap_or(name);
                    let mut listed = import(entry, unquoted(name), unquoted(local));
                    listed.entries.insert(0, part.span());
                    found.push(listed);
                }
            }
            _ => {}
        }
    }
    found
}
