//! The texts that an editor has open, and the edits that keep them in step.

use std::sync::Arc;

use crate::{LineIndex, Position, Range};

/// A text that an editor has open.
#[derive(Clone, Debug)]
pub(super) struct Buffer {
    pub(super) version: i32,
    pub(super) text: Arc<str>,
}

/// One change that an editor made to a buffer.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[non_exhaustive]
pub struct BufferEdit {
    /// What was replaced, in the text as the edits before this one left it. `None` is all of it.
    pub range: Option<Range>,
    /// What was put there.
    pub text: String,
}

impl BufferEdit {
    /// Replaces a range, or with `None` the whole text.
    pub fn new(range: impl Into<Option<Range>>, text: impl Into<String>) -> Self {
        Self { range: range.into(), text: text.into() }
    }

    /// Makes the edit in a text. A position past the end of its line or text stands for that end.
    pub fn apply(&self, text: &mut String, encoding: PositionEncoding) {
        let Some(range) = self.range else { return text.clone_from(&self.text) };
        let lines = LineIndex::new(text);
        let [start, end] = [range.start, range.end].map(|it| encoding.offset(&lines, it) as usize);
        text.replace_range(start.min(end)..end.max(start), &self.text);
    }
}

/// What an editor's columns count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionEncoding {
    /// UTF-16 units, as everywhere in AeroMD.
    #[default]
    Utf16,
    /// UTF-8 bytes.
    Utf8,
}

impl PositionEncoding {
    /// The byte offset of an editor's position. As in the Language Server Protocol, one past the end
    /// of its line or text stands for that end. One inside a character stands for its start.
    pub fn offset(self, lines: &LineIndex<'_>, position: Position) -> u32 {
        let text = lines.text();
        let Some(line) = lines.line_span(position.line) else { return text.len() as u32 };
        let mut column = 0;
        let is_past = |&(_, character): &(usize, char)| {
            column += if self == Self::Utf8 { character.len_utf8() } else { character.len_utf16() };
            column > position.character as usize
        };
        let past = text[line.bytes()].char_indices().find(is_past);
        past.map_or(line.end, |(offset, _)| line.start + offset as u32)
    }
}
