use aeromd_core::{Interrupted, Position, ProviderError, WorkspacePath};
use aeromd_parse::OutlineError;

use aeromd_symbols::SymbolError;

use crate::{Concern, PlanError};

/// Why there is no answer, no plan, or no change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IdeError {
    /// A position is not in its file.
    #[error(
        "line {}, character {} is not in `{path}`; count both from zero, the character in UTF-16 units",
        position.line, position.character
    )]
    #[non_exhaustive]
    Position {
        /// The file.
        path: WorkspacePath,
        /// The position.
        position: Position,
    },
    /// An edit or a close came for a file that is not open.
    #[error("`{0}` is not open; open it with its whole text first")]
    NotOpen(WorkspacePath),
    /// An edit is no newer than its buffer.
    #[error("version {version} of `{path}` came after version {current}; send edits in order")]
    #[non_exhaustive]
    OutOfOrder {
        /// The file.
        path: WorkspacePath,
        /// The edit's version.
        version: i32,
        /// The buffer's.
        current: i32,
    },
    /// An edit was refused, so the buffer may differ from the editor's.
    #[error("an edit to `{0}` was refused, so its text is in doubt; save or reopen it")]
    OutOfStep(WorkspacePath),
    /// There is no heading to rename.
    #[error("line {} of `{path}` has no heading and no link to one; choose a heading", position.line + 1)]
    #[non_exhaustive]
    NoHeading {
        /// The file.
        path: WorkspacePath,
        /// The position.
        position: Position,
    },
    /// A page has no heading, id or block of this name.
    #[error("`{path}` has no heading `{name}`; {}", if known.is_empty() { "it has none at all".into() } else { format!("choose one of: {}", known.join(", ")) })]
    #[non_exhaustive]
    UnknownHeading {
        /// The page.
        path: WorkspacePath,
        /// The name.
        name: String,
        /// Some of the ids that it has.
        known: Vec<String>,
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
    /// No symbol, or more than one, fits.
    #[error("{} symbols fit; choose by position, or one of: {}", fitting, candidates.join(", "))]
    #[non_exhaustive]
    Symbol {
        /// How many fit.
        fitting: usize,
        /// Those, or else what the file has.
        candidates: Vec<String>,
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
    /// No refactor has this name at this place.
    #[error("no refactor is called `{0}` here; list them again and choose one")]
    UnknownRefactor(String),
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
    /// A provider gave no answer.
    #[error(transparent)]
    Provider(#[from] ProviderError),
    /// The workspace refused, or the call was stopped.
    #[error(transparent)]
    Workspace(#[from] aeromd_graph::Error),
}

impl From<Interrupted> for IdeError {
    fn from(error: Interrupted) -> Self {
        Self::Provider(error.into())
    }
}

impl From<SymbolError> for IdeError {
    fn from(error: SymbolError) -> Self {
        match error {
            SymbolError::Workspace(error) => error.into(),
            other => Self::Subject(other),
        }
    }
}

impl IdeError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Outline { source, .. } => source.interrupted(),
            Self::Provider(error) => error.interrupted(),
            Self::Workspace(error) => error.interrupted(),
            _ => None,
        }
    }

    pub(crate) fn outline(path: &WorkspacePath) -> impl FnOnce(OutlineError) -> Self {
        move |source| Self::Outline { path: path.clone(), source }
    }
}
