//! The three ways to name a place in a text, and the one place that converts between them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A stretch of a decoded text, in UTF-8 bytes. The end is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The same stretch, for slicing.
    pub fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<std::ops::Range<usize>> for Span {
    fn from(bytes: std::ops::Range<usize>) -> Self {
        Self { start: narrow(bytes.start), end: narrow(bytes.end) }
    }
}

/// A zero-based line and a zero-based column in UTF-16 code units, as editors count.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Position {
    /// The zero-based line.
    pub line: u32,
    /// The zero-based column, in UTF-16 code units.
    pub character: u32,
}

impl Position {
    /// The position at `line` and `character`.
    pub const fn new(line: u32, character: u32) -> Self {
        Self { line, character }
    }
}

/// A stretch between two [`Position`]s. The end is exclusive.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Range {
    /// The first position.
    pub start: Position,
    /// The position just past the end.
    pub end: Position,
}

impl Range {
    /// Whether a position is inside it, or at either of its ends.
    pub fn touches(self, position: Position) -> bool {
        self.start <= position && position <= self.end
    }
}

/// Whole lines, counted from one with both ends included, as people cite them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct LineRange {
    /// The first line.
    pub start_line: u32,
    /// The last line.
    pub end_line: u32,
}

/// Converts between byte offsets, [`Position`]s and [`LineRange`]s in one text.
///
/// `\n`, `\r\n` and a lone `\r` each end a line. Every conversion takes logarithmic time, however
/// long the line is.
#[derive(Clone, Debug)]
pub struct LineIndex<'a> {
    text: Cow<'a, str>,
    line_starts: Vec<u32>,
    /// For each non-ASCII character: the offset of its end in bytes, and in UTF-16 units.
    wide_ends: Vec<(u32, u32)>,
}

impl<'a> LineIndex<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str) -> Self {
        Self::of(text.into())
    }

    /// Indexes a text, and keeps it.
    pub fn owning(text: String) -> Self {
        Self::of(text.into())
    }

    fn of(text: Cow<'a, str>) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let line_starts = std::iter::once(0).chain(breaks.map(|at| narrow(at + 1))).collect();

        let mut wide_ends = Vec::new();
        let (mut at, mut surplus) = (0, 0);
        loop {
            at += encoding_rs::Encoding::ascii_valid_up_to(&bytes[at..]);
            let Some(wide) = text[at..].chars().next() else { break };
            at += wide.len_utf8();
            surplus += wide.len_utf8() - wide.len_utf16();
            wide_ends.push((narrow(at), narrow(at - surplus)));
        }
        Self { text, line_starts, wide_ends }
    }

    /// The number of lines. A final line break starts no further line, and an empty text has none.
    pub fn line_count(&self) -> u32 {
        let open_line = self.line_starts.last() == Some(&narrow(self.text.len()));
        narrow(self.line_starts.len() - usize::from(open_line))
    }

    /// The position of a byte offset. An offset past the end means the end.
    pub fn position(&self, offset: u32) -> Position {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset as usize));
        // A CRLF is one line break, with no position inside it.
        let offset =
            narrow(before.len() - usize::from(before.ends_with('\r') && after.starts_with('\n')));
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        Position::new(narrow(line), self.units(offset) - self.units(self.line_starts[line]))
    }

    /// The range of a span.
    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// The lines that a span touches.
    pub fn line_range(&self, span: Span) -> LineRange {
        let last = span.end.saturating_sub(1).max(span.start);
        let line = |offset| self.position(offset).line + 1;
        LineRange { start_line: line(span.start), end_line: line(last) }
    }

    /// The byte offset of a position, unless it is past its line's end or inside a surrogate pair.
    pub fn offset(&self, position: Position) -> Option<u32> {
        let line = self.line_span(position.line)?;
        let units = self.units(line.start).checked_add(position.character)?;
        let passed = self.wide_ends.partition_point(|&(_, end)| end <= units);
        let offset = units.checked_add(self.surplus(passed))?;
        (offset <= line.end && self.text.is_char_boundary(offset as usize)).then_some(offset)
    }

    /// The span of a range, unless an end has no offset or the two are in the wrong order.
    pub fn span(&self, range: Range) -> Option<Span> {
        let (start, end) = (self.offset(range.start)?, self.offset(range.end)?);
        (start <= end).then_some(Span { start, end })
    }

    /// The text that was indexed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line of a position, trimmed. Of a line of more than 200 bytes, the part around the position.
    pub fn excerpt(&self, position: Position) -> &str {
        const LONGEST: usize = 200;
        let line = self.line_span(position.line).unwrap_or_default();
        let at = self.offset(position).unwrap_or(line.start);
        let start = at.saturating_sub(LONGEST as u32 * 3 / 4).max(line.start) as usize;
        let rest = self.text[self.text.floor_char_boundary(start)..line.bytes().end].trim();
        &rest[..rest.floor_char_boundary(LONGEST)]
    }

    /// The span of a zero-based line, without its line break.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let start = *self.line_starts.get(line as usize)? as usize;
        let content = self.text.get(start..self.start_of(line + 1))?.trim_end_matches(['\r', '\n']);
        Some((start..start + content.len()).into())
    }

    /// The span of whole lines with their line breaks, unless some of them do not exist.
    pub fn lines_span(&self, lines: LineRange) -> Option<Span> {
        let LineRange { start_line, end_line } = lines;
        (1 <= start_line && start_line <= end_line && end_line <= self.line_count())
            .then(|| (self.start_of(start_line - 1)..self.start_of(end_line)).into())
    }

    fn start_of(&self, line: u32) -> usize {
        self.line_starts.get(line as usize).map_or(self.text.len(), |&start| start as usize)
    }

    fn units(&self, offset: u32) -> u32 {
        offset - self.surplus(self.wide_ends.partition_point(|&(end, _)| end <= offset))
    }

    /// How many more bytes than UTF-16 units the first `count` wide characters take.
    fn surplus(&self, count: usize) -> u32 {
        self.wide_ends[..count].last().map_or(0, |(bytes, units)| bytes - units)
    }
}

fn narrow(value: usize) -> u32 {
    u32::try_from(value).unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        let lines = LineIndex::new("é😀x\r\nb\rc\n");
        assert_eq!(lines.position(6), Position::new(0, 3));
        assert_eq!(lines.position(11), Position::new(2, 0));
        assert_eq!(lines.offset(Position::new(0, 2)), None, "inside a surrogate pair");
        assert_eq!(lines.offset(Position::new(0, 5)), None, "past the end of the line");
        assert_eq!(lines.line_count(), 3);
        assert_eq!(
            lines.lines_span(LineRange { start_line: 2, end_line: 3 }),
            Some((9..13).into())
        );
        assert_eq!(lines.lines_span(LineRange { start_line: 2, end_line: 4 }), None);
    }

    proptest! {
        #[test]
        fn offsets_survive_the_round_trip(text in "[aé€😀\n]{0,40}") {
            let lines = LineIndex::new(&text);
            for (offset, _) in text.char_indices() {
                let position = lines.position(narrow(offset));
                let line_so_far = text[..offset].rsplit('\n').next().unwrap();
                prop_assert_eq!(position.character as usize, line_so_far.encode_utf16().count());
                prop_assert_eq!(lines.offset(position), Some(narrow(offset)));
            }
        }
    }
}
