//! The parts of a link's target.

use std::borrow::Cow;

use aeromd_core::{Position, Range};
use aeromd_parse::site::Slugs;
use aeromd_parse::{Anchor, AnchorKind, Anchors, Generator, Notation, Reference};

use crate::resolve::{Rule, has_scheme};

/// The path of a link that stays in the workspace, with its escapes undone.
pub(in crate::resolve) fn local_path(reference: &Reference) -> Option<Cow<'_, str>> {
    let (notation, target) = (reference.notation(), reference.target());
    let is_external = match notation {
        // A colon alone is common in the title of a note.
        Notation::WikiName => has_scheme(target) && target.contains("://"),
        _ => is_url(notation) && (has_scheme(target) || target.starts_with("//")),
    };
    let path = (!is_external).then(|| path_part(notation, target).trim_start())?;
    Some(if is_url(notation) { decode(path) } else { path.into() })
}

pub(super) fn path_part(notation: Notation, target: &str) -> &str {
    let ends: &[char] = match notation {
        Notation::BarePath | Notation::Label | Notation::Snippet | Notation::UndefinedLabel => &[],
        _ if is_url(notation) => &['#', '?'],
        _ => &['#'],
    };
    target.split(ends).next().unwrap_or_default().trim_end()
}

pub(in crate::resolve) fn is_url(notation: Notation) -> bool {
    matches!(notation, Notation::Url | Notation::WikiDefinition | Notation::Route)
}

/// What a link names inside its target.
pub(crate) fn fragment_of(reference: &Reference) -> Option<Cow<'_, str>> {
    let written = || Some(reference.target().split_once('#')?.1);
    match reference.notation() {
        Notation::Label => Some(reference.target().into()),
        Notation::WikiName | Notation::FilePath | Notation::PageName => {
            Some(written()?.trim().into())
        }
        notation => {
            // docsify names a heading in the query.
            let queried = || Some(reference.target().split_once(".md?id=")?.1);
            written().or_else(queried).filter(|_| is_url(notation)).map(decode)
        }
    }
}

/// The anchor that a link's fragment names, as those who follow the link by `rule` look for it.
pub(crate) fn named_anchor<'a>(
    anchors: &'a Anchors,
    notation: Notation,
    rule: Rule,
    fragment: &str,
) -> Option<&'a Anchor> {
    // What follows `:~:` asks the browser to search the page.
    let id = fragment.split(":~:").next().filter(|id| !id.is_empty())?;
    let as_docutils_writes = |anchor: &&Anchor| {
        let name = if anchor.kind() == AnchorKind::Label { anchor.id() } else { anchor.text() };
        Slugs::Docutils.of(name) == id || name.eq_ignore_ascii_case(id)
    };
    let few = || anchors.all().iter().take(1000);
    let named = match (notation, rule.generator()) {
        (Notation::WikiName | Notation::WikiDefinition, _) | (_, Some(Generator::Obsidian)) => {
            anchors.by_wiki_path(id)?.pop()
        }
        (_, Some(Generator::Sphinx)) => {
            anchors.by_id(id).or_else(|| few().find(as_docutils_writes))
        }
        (_, Some(Generator::Jekyll)) => anchors.by_id(id).or_else(|| anchors.by_github_id(id)),
        (_, Some(_)) => anchors.by_exact_id(id),
        // GitHub prefixes every id.
        (_, None) => anchors
            .by_github_id(id)
            .or_else(|| anchors.by_github_id(id.strip_prefix("user-content-")?))
            .or_else(|| few().filter(|it| it.kind() == AnchorKind::Label).find(as_docutils_writes)),
    };
    named.or_else(|| anchors.by_spelled_id(id))
}

/// GitHub's `L2` and `L2-L5`.
pub(crate) fn numbered_lines(fragment: &str) -> Option<Range> {
    let numbers = fragment.strip_prefix('L')?;
    let (first, last) = numbers.split_once("-L").unwrap_or((numbers, numbers));
    let (first, last) = (first.parse::<u32>().ok()?.checked_sub(1)?, last.parse().ok()?);
    (first < last).then(|| Range { start: Position::new(first, 0), end: Position::new(last, 0) })
}

pub(in crate::resolve) fn decode(text: &str) -> Cow<'_, str> {
    if !text.contains('%') {
        return text.into();
    }
    percent_encoding::percent_decode_str(text).decode_utf8().unwrap_or(text.into())
}
