//! Python's import statements, name by name.

use aeromd_core::Span;

use crate::Import;
use crate::symbols::Node;

pub(super) fn imports(node: Node<'_>, top: &[Span]) -> Vec<Import> {
    let spelled = |name: Node<'_>| String::from_iter(name.text().split_whitespace());
    let from = match node.kind() {
        "import_statement" => None,
        "import_from_statement" => node.field("module_name").map(spelled),
        "future_import_statement" => Some("__future__".into()),
        _ => return Vec::new(),
    };
    let opener = node
        .surroundings()
        .0
        .lines()
        .rfind(|it| !it.is_empty() && !it.starts_with([' ', '\t', '#']))
        .and_then(|it| it.split('#').next())
        .map(str::trim_end);
    let import = |entry: Node<'_>| {
        let (name, alias) =
            (spelled(entry.field("name").unwrap_or(entry)), entry.field("alias").map(spelled));
        let mut import = Import::within(node, entry, top);
        // `import a.b` gives a name to `a`.
        import.local = alias.unwrap_or_else(|| name.split('.').next().unwrap_or_default().into());
        if let Some(condition) =
            opener.filter(|it| !import.is_top && it.ends_with("TYPE_CHECKING:"))
        {
            import.lead = condition.into();
        }
        (import.module, import.name) =
            from.clone().map_or((name.clone(), String::new()), |it| (it, name));
        import
    };
    node.fields("name").chain(node.child("wildcard_import")).map(import).collect()
}
