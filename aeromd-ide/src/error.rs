use aeromd_core::{Interrupted, Position, ProviderError, WorkspacePath};
use aeromd_edit::EditError;

/// Why a cursor's question has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IdeError {
    /// A position is not in its file.
    #[error(
        "line {}, character {} is not in `{path}`; count both from zero, the character in UTF-16 units",
        position.line, position.character
    )]
    Position {
        /// The file.
        path: WorkspacePath,
        /// The position.
        position: Position,
    },
    /// A provider has no such feature.
    #[error("`{provider}` does not offer {feature}; use a language server that does")]
    #[non_exhaustive]
    NotOffered {
        /// The provider's name.
        provider: String,
        /// What it was asked for.
        feature: &'static str,
    },
    /// No refactor has this name at this place.
    #[error("no refactor is called `{0}` here; list them again and choose one")]
    UnknownRefactor(String),
    /// A provider gave no answer.
    #[error(transparent)]
    Provider(#[from] ProviderError),
    /// A symbol is not known, or a provider's edit cannot be made.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// The workspace refused, or the call was stopped.
    #[error(transparent)]
    Workspace(#[from] aeromd_graph::Error),
}

impl From<Interrupted> for IdeError {
    fn from(error: Interrupted) -> Self {
        Self::Provider(error.into())
    }
}

impl IdeError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Provider(error) => error.interrupted(),
            Self::Edit(error) => error.interrupted(),
            Self::Workspace(error) => error.interrupted(),
            _ => None,
        }
    }
}
