use aeromd_core::{Interrupted, Position, WorkspacePath};
use aeromd_parse::OutlineError;

use aeromd_symbols::SymbolError;

use crate::{Concern, PlanError};

/// Why there is no plan, or no change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// There is no heading to rename.
    #[error("line {} of `{path}` has no heading; choose a heading", position.line + 1)]
    #[non_exhaustive]
    NoHeading {
        /// The file.
        path: WorkspacePath,
        /// The position.
        position: Position,
    },
    /// A heading's new text would make it something else.
    #[error("`{0}` cannot be this heading's text; give one line of plain words")]
    InvalidHeading(String),
    /// A file cannot have this name.
    #[error("`{0}` cannot be this file's name; give one that keeps it in the workspace")]
    InvalidFileName(String),
    /// A name is no identifier.
    #[error("`{0}` is not a valid name here; choose another identifier that is no keyword")]
    InvalidName(String),
    /// No declaration or section holds a position.
    #[error("line {} of `{path}` is in no declaration or section; choose a line that is", position.line + 1)]
    #[non_exhaustive]
    NoSymbol {
        /// The file.
        path: WorkspacePath,
        /// The position.
        position: Position,
    },
    /// A text to replace is not there, or is there more than once.
    #[error("the old text {}", if lines.is_empty() { format!("is not at that place in `{path}`; copy it exactly") } else { format!("is on the lines {lines:?} of `{path}`; give its line, or more of it") })]
    #[non_exhaustive]
    Replacement {
        /// The file.
        path: WorkspacePath,
        /// The first lines that it starts on, counted from one.
        lines: Vec<u32>,
    },
    /// The new text would break its file.
    #[error("the new text leaves a syntax error on line {0}; give whole statements")]
    Syntax(u32),
    /// The edit is not offered for this kind of file.
    #[error("`{0}` is neither code nor Markdown; edit it as text")]
    Unsupported(WorkspacePath),
    /// The edit could change what the program does. There is at least one blocker.
    #[error("the edit is refused: {}", blockers.first().map(ToString::to_string).unwrap_or_default())]
    Refused {
        /// Each reason.
        blockers: Vec<Concern>,
    },
    /// A file has no syntax tree.
    #[error("`{path}` {source}")]
    #[non_exhaustive]
    Outline {
        /// The file.
        path: WorkspacePath,
        /// The cause.
        source: OutlineError,
    },
    /// A name fits no symbol of the workspace, or several.
    #[error(transparent)]
    Subject(SymbolError),
    /// A plan cannot be made or applied.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// The workspace refused, or the call was stopped.
    #[error(transparent)]
    Workspace(#[from] aeromd_graph::Error),
}

impl From<Interrupted> for EditError {
    fn from(error: Interrupted) -> Self {
        Self::Workspace(error.into())
    }
}

impl From<SymbolError> for EditError {
    fn from(error: SymbolError) -> Self {
        match error {
            SymbolError::Workspace(error) => error.into(),
            other => Self::Subject(other),
        }
    }
}

impl EditError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Outline { source, .. } => source.interrupted(),
            Self::Workspace(error) => error.interrupted(),
            _ => None,
        }
    }

    /// Makes the error for a file that has no syntax tree.
    pub fn outline(path: &WorkspacePath) -> impl FnOnce(OutlineError) -> Self {
        move |source| Self::Outline { path: path.clone(), source }
    }
}
