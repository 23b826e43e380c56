//! Sphinx's directives, in either markup.

use std::ops::Range;

use super::inline::target_of;
use crate::bytes::{lines, trimmed};
use crate::facts::Collector;
use crate::{Anchor, AnchorKind, Notation, Reference, ReferenceKind};

/// Whether a directive's content is more of the page, and not code or data.
#[rustfmt::skip]
pub(crate) fn holds_prose(name: &str) -> bool {
    !matches!(name, "toctree" | "include" | "literalinclude" | "image" | "raw" | "math" | "code" | "code-block"
        | "sourcecode" | "code-cell" | "code-tab" | "doctest" | "testcode" | "testoutput" | "testsetup" | "ipython"
        | "plot" | "graphviz" | "mermaid" | "productionlist" | "autosummary" | "console" | "prompt")
}

/// Reads a directive's argument, and the options and entries in its `body`.
pub(crate) fn directive(
    text: &str,
    name: &str,
    argument: Range<usize>,
    body: Range<usize>,
    found: &mut Collector,
) {
    let body = lines(&text[body.clone()])
        .map(|(_, it)| trimmed(text, body.start + it.start..body.start + it.end));
    let (options, entries): (Vec<_>, Vec<_>) =
        body.filter(|it| !it.is_empty()).partition(|it| text[it.clone()].starts_with(':'));
    let option = |name: &str| {
        options.iter().find_map(|line| {
            Some((
                text[line.clone()][1..].strip_prefix(name)?.strip_prefix(':')?.trim(),
                line.clone(),
            ))
        })
    };
    if let Some((label, span)) = option("name").or_else(|| option("label")) {
        found.anchors.push(Anchor::new(AnchorKind::Label, label, "", span));
    }
    let file = |kind| {
        let path = &text[argument.clone()];
        let is_file = !path.is_empty() && !path.starts_with('<') && !path.contains(':');
        is_file.then(|| Reference::written(kind, Notation::FilePath, text, argument.clone()))
    };
    match name {
        "image" | "figure" => found.references.extend(file(ReferenceKind::Embed)),
        "include" | "literalinclude" | "mdinclude" => {
            let excerpts =
                ["start-after", "start-line", "end-before", "end-line", "literal", "code"];
            // MyST respells the links of what it includes if it is told to.
            let is_respelled = option("relative-docs").or(option("relative-images")).is_some();
            let is_excerpt =
                name == "literalinclude" || excerpts.iter().any(|it| option(it).is_some());
            found.references.extend(file(ReferenceKind::Include).map(|mut include| {
                include.manner.is_excerpt = is_excerpt || is_respelled;
                include
            }));
            let markers = ["start-after", "end-before", "start-at", "end-at"].map(option);
            for (marker, line) in markers.into_iter().flatten() {
                let target =
                    format!("{}#{}", &text[argument.clone()], marker.trim_matches(['"', '\'']));
                let (kind, notation) = (ReferenceKind::Include, Notation::Marker);
                let mut reference = Reference::new(kind, notation, target, line.clone(), line);
                reference.manner.is_excerpt = true;
                found.references.extend(file(kind).and(Some(reference)));
            }
        }
        "toctree" => {
            // Markdown can give the options between two rules.
            let is_page = |entry: &str| {
                !matches!(entry, "self" | "---")
                    && !entry.contains(':')
                    && !entry.starts_with(".. ")
            };
            let pages = entries
                .into_iter()
                .map(|it| target_of(text, it))
                .filter(|it| is_page(&text[it.clone()]));
            found.references.extend(pages.map(|page| {
                Reference::written(ReferenceKind::Nav, Notation::PageName, text, page)
            }));
        }
        _ if name.starts_with("auto") || name.contains(':') => {
            found.anchors.push(Anchor::new(AnchorKind::Generated, "", "", argument.clone()));
        }
        _ => {}
    }
}
