use std::sync::Arc;

use aeromd_core::{Sources, WorkspacePath};

use crate::Error;

/// One thing that a host tells a [`Workspace`](crate::Workspace). No change writes to a root's
/// files: writes, deletions and renames are laid over them.
#[derive(Clone, Debug)]
pub struct Change(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Write(String, Arc<str>),
    Delete(String),
    Rename(String, String),
    Discard(String),
    Reload(String),
}

impl Change {
    /// This file now has this text, as an editor's unsaved buffer does. It need not exist.
    pub fn write(path: impl AsRef<str>, text: impl Into<Arc<str>>) -> Self {
        Self(Kind::Write(path.as_ref().into(), text.into()))
    }

    /// This file or folder is gone, whether or not the root still has it.
    pub fn delete(path: impl AsRef<str>) -> Self {
        Self(Kind::Delete(path.as_ref().into()))
    }

    /// This file or folder has a new name, whether or not the root has it under that name yet.
    /// Unsaved text moves with it. Links to it are not repaired.
    pub fn rename(from: impl AsRef<str>, to: impl AsRef<str>) -> Self {
        Self(Kind::Rename(from.as_ref().into(), to.as_ref().into()))
    }

    /// Forget what was written, deleted or renamed at and below this path, as when a buffer is
    /// saved or closed, and go by the root's files again.
    pub fn discard(path: impl AsRef<str>) -> Self {
        Self(Kind::Discard(path.as_ref().into()))
    }

    /// The root's files changed at or below this path. Unsaved text stays on top.
    pub fn reload(path: impl AsRef<str>) -> Self {
        Self(Kind::Reload(path.as_ref().into()))
    }

    /// Lays the change over `sources`, and returns the paths to look at again.
    pub(super) fn lay_over(self, sources: &mut Sources) -> Result<Vec<WorkspacePath>, Error> {
        let (Kind::Write(path, _)
        | Kind::Delete(path)
        | Kind::Rename(path, _)
        | Kind::Discard(path)
        | Kind::Reload(path)) = &self.0;
        let path = sources.path(path)?;
        match self.0 {
            Kind::Write(_, text) => sources.write(&path, text)?,
            Kind::Delete(_) => sources.delete(&path)?,
            Kind::Discard(_) => sources.discard(&path),
            Kind::Reload(_) => sources.catch_up(&path),
            Kind::Rename(_, to) => {
                let to = sources.path(&to)?;
                sources.rename(&path, &to)?;
                return Ok(vec![path, to]);
            }
        }
        Ok(vec![path])
    }
}
