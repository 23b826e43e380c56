//! The documents that an editor has open, kept in step by range edits.

use std::collections::BTreeMap;

use aeromd_core::{LineIndex, Range, WorkspacePath};
use aeromd_graph::{Change, Delta, Snapshot, Workspace};

use crate::{IdeError, PositionEncoding};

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
}

/// Lays an editor's buffers over a workspace. A call that fails changes no text.
///
/// ```
/// use aeromd_core::{Position, Range};
/// use aeromd_ide::{BufferEdit, Buffers, PositionEncoding};
///
/// let mut workspace = aeromd_graph::Workspace::from_files([("setup.md", "")])?;
/// let mut buffers = Buffers::new(PositionEncoding::Utf8);
/// buffers.open(&mut workspace, "new.md", 1, "é [[set]]")?;
///
/// let cursor = Position::new(0, 8);
/// let typed = BufferEdit::new(Range { start: cursor, end: cursor }, "up");
/// let delta = buffers.edit(&mut workspace, "new.md", 2, &[typed])?;
/// assert_eq!(delta.added_edges[0].target, "setup.md");
/// # Ok::<(), aeromd_ide::IdeError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Buffers {
    encoding: PositionEncoding,
    /// By location where there is one, since ids change with the roots.
    open: BTreeMap<String, Buffer>,
}

#[derive(Clone, Debug)]
struct Buffer {
    version: i32,
    text: String,
    /// An edit was refused, so the editor may hold another text.
    is_in_doubt: bool,
}

fn key(snapshot: &Snapshot, path: &WorkspacePath) -> String {
    snapshot.location(path).unwrap_or_else(|| path.to_string())
}

impl Buffers {
    /// No buffers, in an editor that counts columns this way.
    pub fn new(encoding: PositionEncoding) -> Self {
        Self { encoding, open: BTreeMap::new() }
    }

    /// A file is open with this text, whatever it held before. It need not exist.
    ///
    /// # Errors
    /// If the path is in no root, or is a folder.
    pub fn open(
        &mut self,
        workspace: &mut Workspace,
        path: impl AsRef<str>,
        version: i32,
        text: &str,
    ) -> Result<Delta, IdeError> {
        let snapshot = workspace.snapshot();
        let path = snapshot.path(path)?;
        let delta = workspace.apply(Change::write(&path, text))?;
        self.open.insert(
            key(&snapshot, &path),
            Buffer { version, text: text.into(), is_in_doubt: false },
        );
        Ok(delta)
    }

    /// Applies edits in order, all or none. `version` must be higher than the last.
    ///
    /// # Errors
    /// If the file is not open, the version is too low, or a range is not in the text.
    pub fn edit(
        &mut self,
        workspace: &mut Workspace,
        path: impl AsRef<str>,
        version: i32,
        edits: &[BufferEdit],
    ) -> Result<Delta, IdeError> {
        let snapshot = workspace.snapshot();
        let path = snapshot.path(path)?;
        let buffer = self
            .open
            .get_mut(&key(&snapshot, &path))
            .ok_or_else(|| IdeError::NotOpen(path.clone()))?;
        if version <= buffer.version {
            return Err(IdeError::OutOfOrder { path, version, current: buffer.version });
        }
        let mut is_in_doubt = std::mem::replace(&mut buffer.is_in_doubt, true);
        let mut text = buffer.text.clone();
        for edit in edits {
            let Some(range) = edit.range else {
                (text, is_in_doubt) = (edit.text.clone(), false);
                continue;
            };
            let lines = LineIndex::new(&text);
            let offset = |position, from| {
                let offset = self.encoding.offset(&lines, position).filter(|&it| it >= from);
                offset.ok_or_else(|| IdeError::Position { path: path.clone(), position })
            };
            let start = offset(range.start, 0)?;
            let end = offset(range.end, start)?;
            text.replace_range(start as usize..end as usize, &edit.text);
        }
        let delta = workspace.apply(Change::write(&path, &*text))?;
        *buffer = Buffer { version, text, is_in_doubt };
        Ok(delta)
    }

    /// The buffer is gone, so the root's file counts again.
    ///
    /// # Errors
    /// If the file is not open.
    pub fn close(
        &mut self,
        workspace: &mut Workspace,
        path: impl AsRef<str>,
    ) -> Result<Delta, IdeError> {
        let snapshot = workspace.snapshot();
        let path = snapshot.path(path)?;
        self.open.remove(&key(&snapshot, &path)).ok_or_else(|| IdeError::NotOpen(path.clone()))?;
        Ok(workspace.apply(Change::discard(&path))?)
    }

    /// The version of a file's buffer, if it is open.
    pub fn version(&self, snapshot: &Snapshot, path: &WorkspacePath) -> Option<i32> {
        self.open.get(&key(snapshot, path)).map(|it| it.version)
    }

    /// Ask before you send the editor edits, whose ranges might not fit its text.
    ///
    /// # Errors
    /// If an edit to a buffer was refused, and its whole text has not come since.
    pub fn check_in_step(&self, snapshot: &Snapshot, path: &WorkspacePath) -> Result<(), IdeError> {
        let is_in_doubt = self.open.get(&key(snapshot, path)).is_some_and(|it| it.is_in_doubt);
        if is_in_doubt { Err(IdeError::OutOfStep(path.clone())) } else { Ok(()) }
    }

    /// The open files that lie in a root.
    pub fn paths(&self, snapshot: &Snapshot) -> Vec<WorkspacePath> {
        self.open.keys().filter_map(|key| snapshot.path(key).ok()).collect()
    }
}
