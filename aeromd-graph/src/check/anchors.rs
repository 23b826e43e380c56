//! Whether a link's fragment names anything.

use aeromd_core::{FileKind, Language};
use aeromd_parse::{Anchor, AnchorKind, Anchors, Generator, Notation, Reference};

use super::includes::{with_hosts, with_parts};
use crate::Rule;
use crate::index::{FileId, Index};
use crate::resolve::named_anchor;

pub(super) enum Verdict<'a> {
    Holds,
    /// The build adds ids that it could name.
    Unchecked,
    /// The target has these, and not that one.
    Lacking(&'a Anchors),
}

/// A page's anchors include those of the files that it takes in.
pub(super) fn verdict<'a>(
    index: &'a Index,
    (source, target): (FileId, FileId),
    reference: &Reference,
    rule: Rule,
    fragment: &str,
    has_unmodelled_ids: bool,
) -> Verdict<'a> {
    let anchors_of = |id| {
        let node =
            index.get(id)?.node.as_ref().filter(|it| it.language.info().kind == FileKind::Page)?;
        node.parsed.version.map(|_| node.parsed.facts.anchors())
    };
    let names = |anchors| named_anchor(anchors, reference.notation(), rule, fragment).is_some();
    let Some(own) =
        anchors_of(target).filter(|&own| !names(own) && !always_holds(reference, rule, fragment))
    else {
        return Verdict::Holds;
    };
    let pages = if source == target { with_hosts(index, target) } else { vec![target] };
    let parts: Vec<_> = with_parts(index, pages).into_iter().filter_map(anchors_of).collect();
    let mut generated =
        parts.iter().flat_map(|it| it.all()).filter(|it| it.kind() == AnchorKind::Generated);
    let could_be_it = |anchor: &Anchor| {
        [anchor.id(), anchor.text()].into_iter().any(|it| letters(it) == letters(fragment))
    };
    // Sphinx numbers the sections whose titles give no id of their own.
    let is_numbered = rule == Rule::Sphinx
        && fragment.strip_prefix("id").is_some_and(|it| it.parse::<u32>().is_ok());
    let mut all = parts.iter().flat_map(|it| it.all());
    match () {
        () if parts.iter().any(|&anchors| names(anchors)) => Verdict::Holds,
        () if generated.any(|it| fragment.starts_with(it.id())) => Verdict::Unchecked,
        () if is_numbered || (has_unmodelled_ids && all.any(could_be_it)) => Verdict::Unchecked,
        () => Verdict::Lacking(own),
    }
}

/// What all the ways of making an id keep. They differ in signs, in case, and in how they spell `&`.
fn letters(id: &str) -> String {
    let bare = id.strip_prefix("id-").unwrap_or(id).to_lowercase();
    bare.replace("and", "").replace("amp", "").replace(|c: char| !c.is_alphanumeric(), "")
}

fn always_holds(reference: &Reference, rule: Rule, fragment: &str) -> bool {
    let (id, target) = (fragment.split(":~:").next().unwrap_or_default(), reference.target());
    let path = target.split(['#', '?']).next().unwrap_or_default();
    // GitHub numbers the lines of the plain view, and gives a folder's page an anchor.
    let is_githubs = (target.contains("plain=1") && id.starts_with('L'))
        || (id == "readme" && !path.is_empty() && Language::of(path).is_none());
    id.is_empty()
        || id.eq_ignore_ascii_case("top")
        || (is_githubs && reference.notation() == Notation::Url)
        || reference.notation() == Notation::Label
        || (id.starts_with('/') && rule.generator() == Some(Generator::Docsify))
        || (id.starts_with('L') && rule == Rule::Repository)
        || (id == "_top" && rule.generator() == Some(Generator::Starlight))
        || (matches!(id, "only-light" | "only-dark") && rule.generator() == Some(Generator::MkDocs))
}
