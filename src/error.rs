use aeromd_changes::ChangeError;
use aeromd_edit::{EditError, PlanError};
use aeromd_ide::IdeError;
use aeromd_search::SearchError;
use aeromd_symbols::SymbolError;

use crate::git::GitError;
use crate::{
    GlobError, Interrupted, PathError, ProviderError, ReadError, SavedError, WorkspaceError,
    WorkspacePath,
};

/// Why a call failed. The errors of the lower crates convert to it with `?`.
///
/// Each cause has one variant, whichever layer met it. Trouble with a file's content is no error:
/// it is a gap in an answer's [`Coverage`](crate::Coverage).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has this name.
    #[error("`{target:.200}` is no file, heading or symbol here; {}", remedy(nearest))]
    #[non_exhaustive]
    NotFound {
        /// What was asked for.
        target: String,
        /// The targets that are spelled most like it, nearest first.
        nearest: Vec<String>,
    },
    /// Several things have this name.
    #[error("`{target}` fits {} targets; give one of these: {}", choices.len(), listed(choices))]
    #[non_exhaustive]
    Ambiguous {
        /// What was asked for.
        target: String,
        /// A target for each thing that fits.
        choices: Vec<String>,
    },
    /// The target exists, and the question does not apply to it.
    #[error("`{target}` is not {expected}; name one that is")]
    #[non_exhaustive]
    WrongTarget {
        /// What was asked for.
        target: String,
        /// What the question applies to, such as `a symbol`.
        expected: &'static str,
    },
    /// The snapshot can no longer read a text as it was, so any answer could be wrong.
    #[error("`{0}` {stale}", stale = ReadError::Stale)]
    Stale(WorkspacePath),
    /// The call was cancelled or timed out.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// A service that the call needs is not set up, or failed.
    #[error(transparent)]
    Provider(ProviderError),
    /// A path, a file, a change or the history cannot be used.
    #[error(transparent)]
    Workspace(WorkspaceError),
    /// A glob is not valid.
    #[error(transparent)]
    Glob(#[from] GlobError),
    /// A query is not valid.
    #[error(transparent)]
    Search(SearchError),
    /// An edit cannot be planned.
    #[error(transparent)]
    Edit(EditError),
    /// A plan cannot be written or undone.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// A position is not in its file, or a provider does not offer what was asked.
    #[error(transparent)]
    Cursor(IdeError),
    /// A saved document cannot be read or written.
    #[error(transparent)]
    Saved(SavedError),
    /// A review cannot be prepared or finished.
    #[cfg(feature = "review")]
    #[error(transparent)]
    Review(crate::review::ReviewError),
    /// GitHub gave no answer.
    #[cfg(feature = "github")]
    #[error(transparent)]
    GitHub(crate::github::ApiError),
    /// A review cannot be published.
    #[cfg(feature = "github")]
    #[error(transparent)]
    Publish(crate::github::PublishError),
    /// A work document is not valid.
    #[cfg(feature = "github")]
    #[error(transparent)]
    Work(crate::github::work::WorkError),
    /// There is no history to rank.
    #[cfg(feature = "github")]
    #[error(transparent)]
    Hotspots(crate::github::hotspots::HotspotError),
    /// A codemap cannot be made or read.
    #[cfg(feature = "codemap")]
    #[error(transparent)]
    Codemap(crate::codemap::CodemapError),
    /// A language model gave no answer.
    #[cfg(feature = "codemap")]
    #[error(transparent)]
    Model(crate::codemap::ModelError),
}

fn remedy(nearest: &[String]) -> String {
    match nearest {
        [] => "check its spelling, or search for a part of it".into(),
        _ => format!("did you mean {}?", nearest.join(", ")),
    }
}

fn listed(choices: &[String]) -> String {
    const SHOWN: usize = 20;
    let more = if choices.len() > SHOWN { ", ..." } else { "" };
    choices[..choices.len().min(SHOWN)].join(", ") + more
}

impl Error {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        if let Self::Interrupted(cause) = self { Some(*cause) } else { None }
    }

    pub(crate) fn not_found(target: impl std::fmt::Display) -> Self {
        Self::NotFound { target: target.to_string(), nearest: Vec::new() }
    }

    /// The host has not set up a service. The text says which, and what to do.
    pub(crate) fn unavailable(remedy: impl Into<String>) -> Self {
        Self::Provider(ProviderError::Unavailable(remedy.into()))
    }
}

/// Converts a lower crate's error. The variants that only wrap another error are unwrapped.
macro_rules! unwrapping {
    ($source:ty => $variant:ident, $($wrapper:ident),*) => {
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                type Source = $source;
                match error {
                    $(Source::$wrapper(inner) => inner.into(),)*
                    other => Self::$variant(other),
                }
            }
        }
    };
}

unwrapping!(ProviderError => Provider, Interrupted);
unwrapping!(SearchError => Search, Provider, Workspace);
unwrapping!(IdeError => Cursor, Provider, Edit, Workspace);
unwrapping!(SavedError => Saved, Interrupted);
#[cfg(feature = "review")]
unwrapping!(crate::review::ReviewError => Review, Git, Workspace);
#[cfg(feature = "github")]
unwrapping!(crate::github::ApiError => GitHub, Interrupted);
#[cfg(feature = "github")]
unwrapping!(crate::github::PublishError => Publish, Draft, Saved, Api);
#[cfg(feature = "github")]
unwrapping!(crate::github::work::WorkError => Work, Api);
#[cfg(feature = "github")]
unwrapping!(crate::github::hotspots::HotspotError => Hotspots, Git, Api);
#[cfg(feature = "codemap")]
unwrapping!(crate::codemap::CodemapError => Codemap, Workspace, Model, Symbol);
#[cfg(feature = "codemap")]
unwrapping!(crate::codemap::ModelError => Model, Interrupted);

impl From<WorkspaceError> for Error {
    fn from(error: WorkspaceError) -> Self {
        match error {
            WorkspaceError::NotFound(path) => Self::not_found(path),
            WorkspaceError::Read { path, source: ReadError::Stale, .. } => Self::Stale(path),
            WorkspaceError::Git(GitError::Provider(inner)) => inner.into(),
            other => other.interrupted().map_or(Self::Workspace(other), Self::Interrupted),
        }
    }
}

impl From<PathError> for Error {
    fn from(error: PathError) -> Self {
        WorkspaceError::from(error).into()
    }
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Self {
        WorkspaceError::from(error).into()
    }
}

impl From<EditError> for Error {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Subject(inner) => inner.into(),
            EditError::Plan(inner) => inner.into(),
            EditError::Workspace(inner) => inner.into(),
            other => other.interrupted().map_or(Self::Edit(other), Self::Interrupted),
        }
    }
}

impl From<SymbolError> for Error {
    fn from(error: SymbolError) -> Self {
        match error {
            SymbolError::NotFound(target) => Self::not_found(target),
            SymbolError::Ambiguous { subject, choices, .. } => Self::Ambiguous {
                target: subject,
                choices: choices.iter().map(|symbol| symbol.id.to_string()).collect(),
            },
            SymbolError::NoEntry => Self::unavailable(error.to_string()),
            SymbolError::Workspace(inner) => inner.into(),
        }
    }
}

impl From<ChangeError> for Error {
    fn from(error: ChangeError) -> Self {
        match error {
            ChangeError::UnknownTarget(target) => Self::not_found(target),
            ChangeError::Symbol(inner) => inner.into(),
            ChangeError::Workspace(inner) => inner.into(),
        }
    }
}
