//! Finds and renames a Markdown heading.

mod links;

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::{
    Found, LanguageInfo, LineIndex, Range, Scope, Task, UnreadFormat, WorkspacePath,
};
use aeromd_graph::{Doubt, Snapshot};
use aeromd_parse::{Anchor, AnchorKind, Anchors};
use aeromd_symbols::SymbolGraph;

pub(crate) use self::links::fragment_of;
use self::links::{Renaming, SOURCE};
use crate::links::is_markdown;
use crate::plan::Promise;
use crate::{Concern, ConcernCode, Draft, EditError, Preview};

/// A Markdown heading.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// Its file.
    pub path: WorkspacePath,
    /// Its text, without the `#` marks or the underline.
    pub range: Range,
    /// That text as written, with any markup.
    pub text: String,
    /// Its place among the file's anchors.
    place: usize,
    bytes: Bytes<usize>,
}

impl Heading {
    /// The heading that has this [range as an anchor](Anchor::range).
    ///
    /// # Errors
    /// If the anchor is no heading, or its file cannot be read.
    pub fn new(
        snapshot: &Snapshot,
        path: &WorkspacePath,
        anchor: Range,
    ) -> Result<Self, EditError> {
        let is_it =
            |it: &Anchor| matches!(it.kind(), AnchorKind::Heading(_)) && it.range() == anchor;
        let anchors = snapshot.facts(path)?.anchors().all();
        let place = anchors
            .iter()
            .position(is_it)
            .ok_or_else(|| EditError::NoHeading { path: path.clone(), position: anchor.start })?;
        let source = snapshot.read(path)?;
        let bytes = inner_text(source.as_str(), anchors[place].span().bytes());
        let range = LineIndex::new(source.as_str()).range(bytes.clone().into());
        let text = source.as_str()[bytes.clone()].into();
        Ok(Self { path: path.clone(), range, text, place, bytes })
    }
}

fn inner_text(text: &str, whole: Bytes<usize>) -> Bytes<usize> {
    let written = &text[whole.clone()];
    if let Some((above, _underline)) = written.rsplit_once(['\n', '\r']) {
        return whole.start..whole.start + without_id(above).trim_end().len();
    }
    let opened = written.trim_start().trim_start_matches('#');
    let unclosed =
        Some(opened.trim_end_matches('#')).filter(|it| it.ends_with([' ', '\t'])).unwrap_or(opened);
    let start = whole.end - opened.trim_start().len();
    start..start + without_id(unclosed).trim().len()
}

/// An explicit id is no part of a heading's text, and stays.
fn without_id(written: &str) -> &str {
    let parts = written.trim_end().strip_suffix('}').and_then(|it| it.rsplit_once('{'));
    parts.filter(|(_, id)| id.contains('#')).map_or(written, |(title, _)| title)
}

/// Plans a new text for a heading. Each link keeps its author's style,
/// and the preview's concerns are the links that could not be repaired.
///
/// # Errors
/// If the new text would make it something else.
pub fn plan_heading_rename(
    graph: &SymbolGraph,
    heading: &Heading,
    new_text: &str,
    task: &Task,
) -> Result<Preview, EditError> {
    let snapshot = graph.snapshot();
    let (new_text, mut text) = (new_text.trim(), snapshot.read(&heading.path)?.into_string());
    let spaced = if text[..heading.bytes.start].ends_with('#') {
        format!(" {new_text}")
    } else {
        new_text.into()
    };
    text.replace_range(heading.bytes.clone(), &spaced);
    let facts = snapshot.scan(&heading.path, &text);
    let renaming =
        Renaming { heading, old: snapshot.facts(&heading.path)?.anchors(), new: facts.anchors() };
    // It must still be a heading of its level, from where it started to where it ended.
    let extent = |anchors: &Anchors, text_end: usize| {
        let anchor = anchors.all().get(heading.place)?;
        Some((anchor.kind(), anchor.span().start, anchor.span().bytes().end.checked_sub(text_end)?))
    };
    let is_same = extent(renaming.old, heading.bytes.end)
        == extent(renaming.new, heading.bytes.start + spaced.len());
    if new_text.is_empty() || new_text.contains(['\n', '\r']) || !is_same {
        return Err(EditError::InvalidHeading(new_text.into()));
    }

    let mut draft = Draft::default();
    draft.edit(&heading.path, heading.range, spaced);
    let linking = snapshot.backlinks(&heading.path)?.items.into_iter().map(|it| it.source);
    let sources: BTreeSet<_> = linking.chain([heading.path.clone()]).collect();
    for source in &sources {
        task.check()?;
        renaming.repair(snapshot, source, &mut draft)?;
    }
    let coverage = snapshot.coverage();
    let gaps =
        coverage.skipped().filter(|gap| is_markdown(gap.path.name()) || gap.reason.is_budget());
    let unread = unread_links(snapshot, heading, task)?;
    draft.concerns.extend(unread.items);
    draft.concerns.extend(gaps.chain(&unread.coverage.analysis.skipped).map(|gap| {
        Concern::new(ConcernCode::IncompleteScope, &gap.path, None, &gap.message).noticed_by(SOURCE)
    }));

    let title = format!("Rename the heading `{}` to `{new_text}`", heading.text);
    draft.prove(graph, &title, Promise::KeepsAll, task)
}

/// The places that could name a heading's anchor, and that are no links of the graph.
fn unread_links(
    snapshot: &Snapshot,
    heading: &Heading,
    task: &Task,
) -> Result<Found<Concern>, EditError> {
    // Generators agree on the first letters of an anchor, and on little else.
    let id = snapshot.facts(&heading.path)?.anchors().all()[heading.place].id();
    let start = id.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
    let (fragment, page) = (
        format!("#{}", start.to_ascii_lowercase()),
        heading.path.name().split('.').next().unwrap_or_default(),
    );
    let others =
        snapshot.select(&Scope::default(), task)?.retain(|it| !LanguageInfo::is_page(it.name()));
    Ok(others.search(task, |text| {
        let format = UnreadFormat::of(text.path.name()).filter(|_| !snapshot.is_node(text.path));
        let is_a_document = format.is_some_and(|it| it.could_refer_to(heading.path.name()));
        let lower = text.text.to_ascii_lowercase();
        let places = lower.match_indices(&fragment).map(|(at, _)| at..at + fragment.len());
        let follows_the_page = |place: &std::ops::Range<usize>| {
            let address =
                text.around(place).0.rsplit([' ', '(', '"', '\'']).next().unwrap_or_default();
            address.split(['/', '.']).any(|it| it == page)
        };
        let places =
            places.filter(|it| (is_a_document || follows_the_page(it)) && !text.is_record());
        let reason = |at| if text.kind().is_some() { Doubt::String } else { text.doubt_at(at) };
        places
            .map(|it| {
                Concern::of_doubt(text.path, text.range(&it), &heading.text, reason(it.start))
            })
            .collect()
    })?)
}
