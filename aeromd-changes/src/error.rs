use aeromd_core::Interrupted;
use aeromd_core::git::GitError;
use aeromd_symbols::SymbolError;

/// Why a question about a change has no answer.
#[derive(Debug, thiserror::Error)]
pub enum ChangeError {
    /// A target is neither a path nor a symbol.
    #[error("`{0}` is no file, folder or symbol here; check its spelling")]
    UnknownTarget(String),
    /// A target fits several symbols.
    #[error(transparent)]
    Symbol(SymbolError),
    /// A file or the history could not be read, or the call was interrupted.
    #[error(transparent)]
    Workspace(#[from] aeromd_graph::Error),
}

impl ChangeError {
    /// Whether the call was cancelled or timed out.
    pub fn interrupted(&self) -> Option<Interrupted> {
        if let Self::Workspace(error) = self { error.interrupted() } else { None }
    }
}

impl From<SymbolError> for ChangeError {
    fn from(error: SymbolError) -> Self {
        match error {
            SymbolError::Workspace(error) => Self::Workspace(error),
            SymbolError::NotFound(name) => Self::UnknownTarget(name),
            other => Self::Symbol(other),
        }
    }
}

impl From<Interrupted> for ChangeError {
    fn from(cause: Interrupted) -> Self {
        Self::Workspace(cause.into())
    }
}

impl From<GitError> for ChangeError {
    fn from(cause: GitError) -> Self {
        Self::Workspace(cause.into())
    }
}
