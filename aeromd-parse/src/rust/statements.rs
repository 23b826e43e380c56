//! Rust's `use` declarations, name by name.

use aeromd_core::Span;

use crate::Import;
use crate::symbols::Node;

pub(super) fn imports(node: Node<'_>, top: &[Span]) -> Vec<Import> {
    let Some(tree) = node.field("argument").filter(|_| node.kind() == "use_declaration") else {
        return Vec::new();
    };
    let mut model = Import::within(node, tree, top);
    let visibility = node.child("visibility_modifier").map(|it| format!("{} ", it.text()));
    model.is_export = visibility.is_some();
    model.lead = format!("{}use", visibility.unwrap_or_default());
    for attribute in node.earlier().take_while(|it| it.kind() == "attribute_item") {
        model.statement.start = attribute.span().start;
        model.lead = format!("{}\n{}", attribute.text(), model.lead);
    }
    let segments = |path: Option<Node<'_>>| {
        let text = String::from_iter(path.map_or("", Node::text).split_whitespace());
        Vec::from_iter(text.split("::").filter(|it| !it.is_empty()).map(String::from))
    };
    let (mut found, mut waiting) = (Vec::new(), vec![(tree, Vec::new(), Vec::new())]);
    while let Some((entry, mut path, mut entries)) = waiting.pop() {
        entries.push(entry.span());
        if let Some(list) = entry.field("list").or(Some(entry).filter(|it| it.kind() == "use_list"))
        {
            path.extend(segments(entry.field("path")));
            waiting.extend(
                Vec::from_iter(list.children())
                    .into_iter()
                    .rev()
                    .map(|it| (it, path.clone(), entries.clone())),
            );
            continue;
        }
        path.extend(segments(
            entry.field("path").filter(|_| entry.kind() == "use_as_clause").or(Some(entry)),
        ));
        path.pop_if(|it| it == "self");
        let name = path.pop().unwrap_or_default();
        let local =
            entry.field("alias").map_or_else(|| name.replace('*', ""), |it| it.text().into());
        found.push(Import { module: path.join("::"), name, local, entries, ..model.clone() });
    }
    found
}
