//! The source lines that the page holds, so that it can show why an edge is there.

use std::collections::BTreeMap;

use crate::Tree;
use aeromd_core::{LineIndex, Position, Range};
use aeromd_graph::Snapshot;

/// Past this many, a page would be slow to load.
const MOST_LINES: usize = 150_000;
const LONGEST_LINE: usize = 160;

/// For each file and line, the first place of interest in it.
#[derive(Default)]
pub(super) struct Quotes {
    wanted: BTreeMap<usize, BTreeMap<u32, Position>>,
    count: usize,
}

impl Quotes {
    /// Asks for the line where a range starts, and gives its number.
    pub(super) fn want(&mut self, file: usize, range: Range) -> u32 {
        let line = range.start.line + 1;
        if self.count < MOST_LINES {
            self.wanted.entry(file).or_default().entry(line).or_insert_with(|| {
                self.count += 1;
                range.start
            });
        }
        line
    }

    pub(super) fn read(
        self,
        snapshot: &Snapshot,
        tree: &Tree,
        notes: &mut Vec<String>,
    ) -> BTreeMap<usize, BTreeMap<u32, String>> {
        if self.count == MOST_LINES {
            notes.push(format!(
                "Past {MOST_LINES} lines, an edge has only the numbers of its lines. \
                 `--serve` shows any file's source."
            ));
        }
        let read = |(file, places): (usize, BTreeMap<u32, Position>)| {
            let source = snapshot.read(&tree.parts()[file].id).ok()?;
            let lines = LineIndex::new(source.as_str());
            let quoted = |(line, at)| Some((line, quote(source.as_str(), &lines, at)?));
            Some((file, places.into_iter().filter_map(quoted).collect()))
        };
        self.wanted.into_iter().filter_map(read).collect()
    }
}

/// A line, or of a long one the part around a place.
fn quote(text: &str, lines: &LineIndex<'_>, at: Position) -> Option<String> {
    let (line, offset) = (lines.line_span(at.line)?.bytes(), lines.offset(at)? as usize);
    let start = offset.saturating_sub(LONGEST_LINE / 2).min(line.end.saturating_sub(LONGEST_LINE));
    let start = text.floor_char_boundary(start.max(line.start));
    let end = text.floor_char_boundary(line.end.min(start + LONGEST_LINE));
    let mark = |is_cut| if is_cut { "…" } else { "" };
    let shown = text.get(start..end)?.trim();
    Some(format!("{}{shown}{}", mark(start > line.start), mark(end < line.end)))
}
