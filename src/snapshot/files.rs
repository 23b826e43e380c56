//! Files, and the references between them.

use aeromd_search::nearest_paths;

use crate::target::Preference;
use crate::{
    Dependents, Edge, Error, Evidence, Explanation, Found, Item, Neighborhood, Position, Range,
    Snapshot, SourceText, Target, Traversal, WorkspacePath,
};

impl Snapshot {
    /// The id of a path from a root, an absolute path or a `file:` URI. The file need not exist.
    ///
    /// # Errors
    /// If the text is no path, or lies in no root.
    pub fn path(&self, path: impl AsRef<str>) -> Result<WorkspacePath, Error> {
        Ok(self.files.path(path)?)
    }

    /// A file's text, with its unsaved changes.
    ///
    /// # Errors
    /// If no discovered file has this path, it is no text, or it has changed since the snapshot was taken.
    pub fn read(&self, path: impl AsRef<str>) -> Result<SourceText, Error> {
        self.hinted(self.files.read(path))
    }

    /// A file's links and imports in the order of its text, resolved or not.
    ///
    /// # Errors
    /// If no discovered file has this path.
    pub fn references(&self, path: impl AsRef<str>) -> Result<Found<Evidence>, Error> {
        self.hinted(self.files.references(path))
    }

    /// The links, imports and paths that lead to a file, a heading or a block, or into a folder from
    /// outside it. Each place that only may do so is a gap in the coverage. [`uses`](Self::uses) lists
    /// those, gives each line, and also takes a tag or a symbol.
    ///
    /// # Errors
    /// If the target is none of those, the snapshot is stale, or the task is stopped.
    pub fn backlinks(&self, target: impl Into<Target>) -> Result<Found<Evidence>, Error> {
        let target = target.into();
        match self.resolve(&target, Preference::Path)? {
            Item::File(path) | Item::Lines(path, _) | Item::Folder(path) => {
                Ok(self.backlinks_of(&path)?.into())
            }
            Item::Anchor(path, range) => Ok(self.files.anchor_backlinks(path, range)?),
            Item::Tag(_) | Item::Symbol(_) => Err(target.is_not("a file, a folder or a heading")),
        }
    }

    pub(super) fn backlinks_of(
        &self,
        path: &WorkspacePath,
    ) -> Result<aeromd_graph::Backlinks, Error> {
        Ok(self.select(&crate::Scope::default(), self.task())?.backlinks(path, self.task())?)
    }

    /// Why each reference at a position, on some lines or in a file leads where it does, or nowhere.
    ///
    /// # Errors
    /// If the target is none of those, or its file is no text.
    pub fn explain(&self, target: impl Into<Target>) -> Result<Vec<Explanation>, Error> {
        let target = target.into();
        let lines = |first: u32, last: u32| Range {
            start: Position::new(first.saturating_sub(1), 0),
            end: Position::new(last.saturating_sub(1), u32::MAX),
        };
        let (path, range) = match self.place(&target)? {
            Some(at) => (at.path, Range { start: at.position, end: at.position }),
            None => match self.resolve(&target, Preference::Path)? {
                Item::File(path) => (path, lines(1, u32::MAX)),
                Item::Lines(path, wanted) => (path, lines(wanted.start_line, wanted.end_line)),
                _ => return Err(target.is_not("a file, a line or a position")),
            },
        };
        Ok(self.files.explain(&path, range)?)
    }

    /// The files within some edges of one, and the graph among them.
    ///
    /// # Errors
    /// If no node has this path.
    pub fn neighborhood(
        &self,
        path: impl AsRef<str>,
        traversal: Traversal,
    ) -> Result<Neighborhood, Error> {
        self.hinted(self.files.neighborhood(path, traversal))
    }

    /// A shortest chain of edges between two files, if there is one.
    ///
    /// # Errors
    /// If no node has one of these paths.
    pub fn shortest_path(
        &self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        traversal: Traversal,
    ) -> Result<Option<Vec<Edge>>, Error> {
        self.hinted(self.files.shortest_path(from, to, traversal))
    }

    /// The files whose links and imports lead to some of these, nearest first.
    ///
    /// # Errors
    /// If a text is no path.
    pub fn dependents(
        &self,
        paths: impl IntoIterator<Item: AsRef<str>>,
        traversal: Traversal,
    ) -> Result<Dependents, Error> {
        Ok(self.files.dependents(paths, traversal)?)
    }

    /// Gives the error for a path that is not there the paths that may have been meant.
    pub(crate) fn hinted<T>(&self, result: Result<T, impl Into<Error>>) -> Result<T, Error> {
        result.map_err(|error| match error.into() {
            Error::NotFound { target, nearest } if nearest.is_empty() => {
                let nearest =
                    nearest_paths(self, &target).iter().map(ToString::to_string).collect();
                Error::NotFound { target, nearest }
            }
            other => other,
        })
    }
}
