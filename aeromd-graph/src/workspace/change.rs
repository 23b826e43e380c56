use std::sync::Arc;

use aeromd_core::{BufferEdit, PositionEncoding, Sources, WorkspacePath};

use crate::Error;

/// One thing that a host tells a [`Workspace`](crate::Workspace). No change writes to a root's
/// files: texts, deletions and renames are laid over them.
#[derive(Clone, Debug)]
pub struct Change {
    path: String,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    Write(Arc<str>),
    Delete,
    Rename(String),
    Discard,
    Reload,
    Open(i32, Arc<str>),
    Edit(i32, Vec<BufferEdit>, PositionEncoding),
    Save,
    Close,
}

impl Change {
    fn new(path: &str, kind: Kind) -> Self {
        Self { path: path.into(), kind }
    }

    /// This file now has this text, as an editor's unsaved buffer does. It need not exist.
    pub fn write(path: impl AsRef<str>, text: impl Into<Arc<str>>) -> Self {
        Self::new(path.as_ref(), Kind::Write(text.into()))
    }

    /// This file or folder is gone with its buffers, whether or not the root still has it.
    pub fn delete(path: impl AsRef<str>) -> Self {
        Self::new(path.as_ref(), Kind::Delete)
    }

    /// This file or folder has a new name, whether or not the root has it under that name yet.
    /// Buffers and unsaved text move with it. Links to it are not repaired.
    pub fn rename(from: impl AsRef<str>, to: impl AsRef<str>) -> Self {
        Self::new(from.as_ref(), Kind::Rename(to.as_ref().into()))
    }

    /// Forget all that was laid over this path and below it, and go by the root's files again.
    pub fn discard(path: impl AsRef<str>) -> Self {
        Self::new(path.as_ref(), Kind::Discard)
    }

    /// The root's files changed at or below this path. Unsaved text stays on top.
    pub fn reload(path: impl AsRef<str>) -> Self {
        Self::new(path.as_ref(), Kind::Reload)
    }

    /// An editor has a buffer with this text, which now counts in place of the file's.
    pub fn open(path: impl AsRef<str>, version: i32, text: impl Into<Arc<str>>) -> Self {
        Self::new(path.as_ref(), Kind::Open(version, text.into()))
    }

    /// An open buffer was edited. `version` must be higher than the last.
    pub fn edit(
        path: impl AsRef<str>,
        version: i32,
        edits: Vec<BufferEdit>,
        encoding: PositionEncoding,
    ) -> Self {
        Self::new(path.as_ref(), Kind::Edit(version, edits, encoding))
    }

    /// The buffers at and below this path were saved. They stay open, and the root's files count
    /// until the next edit.
    pub fn save(path: impl AsRef<str>) -> Self {
        Self::new(path.as_ref(), Kind::Save)
    }

    /// A buffer was closed, so the root's file counts again. If none is open there, as after a
    /// rename, nothing changes.
    pub fn close(path: impl AsRef<str>) -> Self {
        Self::new(path.as_ref(), Kind::Close)
    }

    /// Lays the change over `sources`, and returns the paths to look at again.
    pub(super) fn lay_over(self, sources: &mut Sources) -> Result<Vec<WorkspacePath>, Error> {
        let path = sources.path(&self.path)?;
        match self.kind {
            Kind::Write(text) => sources.write(&path, text)?,
            Kind::Delete => sources.delete(&path)?,
            Kind::Discard => sources.discard(&path),
            Kind::Reload => sources.catch_up(&path),
            Kind::Open(version, text) => sources.open(&path, version, text)?,
            Kind::Edit(version, edits, encoding) => {
                sources.edit(&path, version, &edits, encoding)?
            }
            Kind::Save => sources.save(&path),
            Kind::Close => sources.close(&path),
            Kind::Rename(to) => {
                let to = sources.path(&to)?;
                sources.rename(&path, &to)?;
                return Ok(vec![path, to]);
            }
        }
        Ok(vec![path])
    }
}
