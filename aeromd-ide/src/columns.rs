//! AeroMD counts columns in UTF-16 units. This converts for an editor that counts bytes.

use aeromd_core::{LineIndex, Position, PositionEncoding, Range, WorkspacePath};
use aeromd_graph::Snapshot;

use crate::{IdeError, Place};

/// Converts positions between an editor's [`PositionEncoding`] and ours, for the files of one snapshot.
/// It keeps the last file that it read, so convert a file's ranges together.
#[derive(Debug)]
pub struct Columns<'a> {
    snapshot: &'a Snapshot,
    encoding: PositionEncoding,
    last: Option<(WorkspacePath, LineIndex<'static>)>,
}

impl<'a> Columns<'a> {
    /// A converter.
    pub fn new(snapshot: &'a Snapshot, encoding: PositionEncoding) -> Self {
        Self { snapshot, encoding, last: None }
    }

    /// The place that the editor means by a position, or else [the nearest](PositionEncoding::offset).
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn place(&mut self, path: impl AsRef<str>, position: Position) -> Result<Place, IdeError> {
        let (path, encoding) = (self.snapshot.path(path)?, self.encoding);
        let lines = self.lines(&path)?;
        let offset = encoding.offset(lines, position);
        let position = lines.position(offset);
        Ok(Place { snapshot: self.snapshot.clone(), path, position, offset })
    }

    /// One of our ranges, as the editor counts.
    ///
    /// # Errors
    /// If the file cannot be read, or has no such position.
    pub fn range(&mut self, path: impl AsRef<str>, range: Range) -> Result<Range, IdeError> {
        if self.encoding == PositionEncoding::Utf16
            || (range.start.character, range.end.character) == (0, 0)
        {
            return Ok(range);
        }
        let path = self.snapshot.path(path)?;
        let lines = self.lines(&path)?;
        let in_bytes = |position: Position| {
            let found = lines.offset(position).zip(lines.line_span(position.line));
            let (offset, line) =
                found.ok_or_else(|| IdeError::Position { path: path.clone(), position })?;
            Ok::<_, IdeError>(Position::new(position.line, offset - line.start))
        };
        Ok(Range { start: in_bytes(range.start)?, end: in_bytes(range.end)? })
    }

    fn lines(&mut self, path: &WorkspacePath) -> Result<&LineIndex<'static>, IdeError> {
        let last = match self.last.take().filter(|(last, _)| last == path) {
            Some(last) => last,
            None => (path.clone(), LineIndex::owning(self.snapshot.read(path)?.into_string())),
        };
        Ok(&self.last.insert(last).1)
    }
}
