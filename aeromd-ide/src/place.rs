use aeromd_core::{LineIndex, Position, WorkspacePath};
use aeromd_graph::{Evidence, Snapshot};

use crate::IdeError;

/// A position that is known to lie in a file of a snapshot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Place {
    /// The workspace.
    pub snapshot: Snapshot,
    /// The file.
    pub path: WorkspacePath,
    /// The position.
    pub position: Position,
    /// The same, in bytes.
    pub offset: u32,
}

impl Place {
    /// Checks a position against the file's text.
    ///
    /// # Errors
    /// If the file cannot be read, or has no such position.
    pub fn new(
        snapshot: &Snapshot,
        path: impl AsRef<str>,
        position: Position,
    ) -> Result<Self, IdeError> {
        let path = snapshot.path(path)?;
        match LineIndex::new(snapshot.read(&path)?.as_str()).offset(position) {
            Some(offset) => Ok(Self { snapshot: snapshot.clone(), path, position, offset }),
            None => Err(IdeError::Position { path, position }),
        }
    }
}

/// The innermost link or import at a place, or the one that ends there.
///
/// It leads to its resolution's target, at its [`anchor`](Evidence::anchor) if it has one.
///
/// # Errors
/// If the file is not in the graph.
pub fn reference_at(at: &Place) -> Result<Option<Evidence>, IdeError> {
    let references = at.snapshot.references(&at.path)?.items.into_iter();
    Ok(references.filter(|it| it.range.touches(at.position)).max_by_key(|it| it.range.start))
}
