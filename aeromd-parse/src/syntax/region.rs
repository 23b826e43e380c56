use std::borrow::Cow;
use std::ops::Range;

use aeromd_core::{FileKind, Span};

use crate::Dialect;

/// A text in one language, with the way back to the file that it was taken from.
pub(crate) struct Region<'a> {
    pub(crate) dialect: Dialect,
    pub(crate) text: Cow<'a, str>,
    /// Where the text starts in the file.
    offset: u32,
    /// Each later place where the two fall out of step: its offset in the text, and in the file.
    jumps: Vec<(u32, u32)>,
}

impl<'a> Region<'a> {
    /// One stretch of a file, as it stands.
    pub(crate) fn slice(dialect: Dialect, file: &'a str, bytes: Range<usize>) -> Self {
        let offset = Span::from(bytes.clone()).start;
        Self { dialect, text: file.get(bytes).unwrap_or_default().into(), offset, jumps: vec![] }
    }

    /// A region to [`push`](Self::push) pieces to.
    pub(crate) fn empty(dialect: Dialect) -> Self {
        Self::slice(dialect, "", 0..0)
    }

    /// Adds a piece that starts at `origin` in the file, where it is no shorter.
    pub(crate) fn push(&mut self, piece: &str, origin: usize) {
        let Span { start: here, end: origin } = (self.text.len()..origin).into();
        if !piece.is_empty() && self.offset_in_file(here) != origin {
            self.jumps.push((here, origin));
        }
        self.text.to_mut().push_str(piece);
    }

    pub(crate) fn is_code(&self) -> bool {
        self.dialect.language().info().kind == FileKind::Code
    }

    pub(crate) fn is_whole_file(&self) -> bool {
        self.offset == 0 && self.jumps.is_empty()
    }

    /// Where a stretch of the text is in the file.
    pub(crate) fn in_file(&self, span: Span) -> Span {
        let start = self.offset_in_file(span.start);
        let is_empty = span.end <= span.start;
        Span { start, end: if is_empty { start } else { self.offset_in_file(span.end - 1) + 1 } }
    }

    fn offset_in_file(&self, at: u32) -> u32 {
        let passed = &self.jumps[..self.jumps.partition_point(|&(here, _)| here <= at)];
        let (here, origin) = passed.last().copied().unwrap_or((0, self.offset));
        origin + (at - here)
    }
}
