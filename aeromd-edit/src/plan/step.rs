//! The writes that a plan comes down to.

use std::io;

use aeromd_core::{SourceText, WorkspacePath, Writer};
use aeromd_graph::Change;

#[derive(Clone)]
pub(super) enum Step {
    Replace { path: WorkspacePath, old: SourceText, new: SourceText },
    Move { from: WorkspacePath, to: WorkspacePath },
    Create { path: WorkspacePath, text: SourceText },
    Delete { path: WorkspacePath, old: SourceText },
}

impl Step {
    pub(super) fn path(&self) -> &WorkspacePath {
        let (Self::Replace { path, .. }
        | Self::Move { from: path, .. }
        | Self::Create { path, .. }
        | Self::Delete { path, .. }) = self;
        path
    }

    pub(super) fn destination(&self) -> Option<&WorkspacePath> {
        match self {
            Self::Move { to: path, .. } | Self::Create { path, .. } => Some(path),
            Self::Replace { .. } | Self::Delete { .. } => None,
        }
    }

    pub(super) fn change(&self) -> Change {
        match self {
            Self::Replace { path, new: text, .. } | Self::Create { path, text } => {
                Change::write(path, text.as_str())
            }
            Self::Move { from, to } => Change::rename(from, to),
            Self::Delete { path, .. } => Change::delete(path),
        }
    }

    /// The step that takes it back.
    pub(super) fn reversed(&self) -> Self {
        match self.clone() {
            Self::Replace { path, old, new } => Self::Replace { path, old: new, new: old },
            Self::Move { from, to } => Self::Move { from: to, to: from },
            Self::Create { path, text } => Self::Delete { path, old: text },
            Self::Delete { path, old } => Self::Create { path, text: old },
        }
    }

    /// Fails if the writer can tell that taking it would.
    pub(super) fn check(&self, writer: &dyn Writer) -> io::Result<()> {
        match self {
            Self::Replace { path, .. } => writer.check_replace(path),
            Self::Move { from, to } => writer.check_name(from).and_then(|()| writer.check_name(to)),
            Self::Create { path, .. } | Self::Delete { path, .. } => writer.check_name(path),
        }
    }

    /// Takes it, unless its file has changed, and says whether it did.
    pub(super) fn take(&self, writer: &dyn Writer) -> io::Result<bool> {
        let bytes = |text: &SourceText| text.encode(text.as_str());
        match self {
            Self::Replace { path, old, new } => {
                return writer.replace_unchanged(path, old, &bytes(new));
            }
            Self::Move { from, to } => writer.rename(from, to)?,
            Self::Create { path, text } => writer.create(path, &bytes(text))?,
            Self::Delete { path, old } if !writer.holds(path, old)? => return Ok(false),
            Self::Delete { path, .. } => writer.remove(path)?,
        }
        Ok(true)
    }
}
