use aeromd_core::{Interrupted, OverlayError, PathError, ReadError, WorkspacePath};

/// Why a call on a [`Workspace`](crate::Workspace) or a [`Snapshot`](crate::Snapshot) failed.
///
/// Trouble with a file's content is never an error of a build or a change: it is a gap in the
/// [`Coverage`](aeromd_core::Coverage).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A folder could not be opened as a root.
    #[error("cannot open `{folder}`: {source}; name a folder that exists")]
    #[non_exhaustive]
    Open {
        /// The folder as given.
        folder: String,
        /// The cause.
        source: std::io::Error,
    },
    /// A text is no path in this workspace.
    #[error(transparent)]
    Path(#[from] PathError),
    /// No discovered file has this path.
    #[error("`{0}` is not a file in the workspace; check its spelling against the list of files")]
    NotFound(WorkspacePath),
    /// The path lies in what discovery leaves out.
    #[error(
        "`{0}` is left out by an ignore file, an exclusion, the scope or a budget, or is a link; \
         change those to include it"
    )]
    Excluded(WorkspacePath),
    /// The file is not in a supported language.
    #[error(
        "`{0}` is not a graph node; name a file in a language that is read, or search its text"
    )]
    NotANode(WorkspacePath),
    /// A file could not be read.
    #[error("`{path}` {source}")]
    #[non_exhaustive]
    Read {
        /// The file.
        path: WorkspacePath,
        /// The cause.
        source: ReadError,
    },
    /// A root's `aeromd.toml` is refused.
    #[error("`{path}`, {source}")]
    #[non_exhaustive]
    Config {
        /// The file.
        path: WorkspacePath,
        /// The cause.
        source: crate::ConfigError,
    },
    /// A change does not fit the files.
    #[error(transparent)]
    Change(#[from] OverlayError),
    /// History could not be read.
    #[error(transparent)]
    Git(#[from] aeromd_core::git::GitError),
    /// The call was cancelled or timed out. Nothing was changed.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl Error {
    /// The error for a file that is no longer as a snapshot has it.
    pub fn stale(path: WorkspacePath) -> Self {
        Self::Read { path, source: ReadError::Stale }
    }

    /// Whether the call was cancelled or timed out.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Interrupted(cause) => Some(*cause),
            Self::Git(error) => error.interrupted(),
            _ => None,
        }
    }
}
