use aeromd_core::{LineIndex, Range, WorkspacePath};
use aeromd_graph::{Resolution, Snapshot};
use aeromd_parse::{AnchorKind, escape_markdown};

use super::reference_at;
use crate::{IdeError, Place};

const MOST_LINES: usize = 16;
const LONGEST_LINE: usize = 200;

/// A preview of a reference's target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The reference.
    pub range: Range,
    /// The target's path, and its first lines in a code fence, so that none of them is rendered.
    pub markdown: String,
}

/// Previews the file, section or block that the reference at a place leads to, or lists the files
/// that it could mean.
pub fn hover(at: &Place) -> Result<Option<Hover>, IdeError> {
    let Some(link) = reference_at(at)? else { return Ok(None) };
    let name = |path: &WorkspacePath| escape_markdown(path.as_str());
    let markdown = match &link.resolution {
        Resolution::Resolved { path, .. } => {
            name(path) + &excerpt(&at.snapshot, path, link.anchor).unwrap_or_default()
        }
        Resolution::Ambiguous { candidates, .. } => {
            let listed = candidates.iter().take(MOST_LINES).map(|it| format!("\n- {}", name(it)));
            format!("Could mean any of {} files:\n{}", candidates.len(), listed.collect::<String>())
        }
        _ => return Ok(None),
    };
    Ok(Some(Hover { range: link.range, markdown }))
}

fn excerpt(snapshot: &Snapshot, path: &WorkspacePath, anchor: Option<Range>) -> Option<String> {
    let text = snapshot.read(path).ok()?;
    let index = LineIndex::new(text.as_str());
    let line = |number| index.line_span(number).map_or("", |span| &text.as_str()[span.bytes()]);
    let anchors = snapshot.facts(path).map_or(&[][..], |facts| facts.anchors().all());
    let mut from_there = anchors.iter().skip_while(|it| Some(it.range()) != anchor);
    let start = anchor.map_or(0, |it| it.start.line);
    let lines = match from_there.next().map(|it| it.kind()) {
        Some(AnchorKind::Heading(level)) => {
            let next = from_there
                .find(|it| matches!(it.kind(), AnchorKind::Heading(other) if other <= level));
            start..next.map_or(index.line_count(), |it| it.range().start.line)
        }
        // A block's id stands at its end.
        Some(AnchorKind::Block) => {
            (0..start).rev().find(|&it| line(it).trim().is_empty()).map_or(0, |it| it + 1)
                ..start + 1
        }
        _ => start..index.line_count(),
    };
    let shown: Vec<_> = lines
        .take(MOST_LINES)
        .map(line)
        .map(|it| &it[..it.floor_char_boundary(LONGEST_LINE)])
        .collect();
    let shown = shown.join("\n");
    let fence = "`".repeat(shown.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let language = aeromd_core::Language::of(path.name()).map_or("", |it| it.as_str());
    (!shown.trim().is_empty())
        .then(|| format!("\n\n{fence}{language}\n{}\n{fence}", shown.trim_end()))
}
