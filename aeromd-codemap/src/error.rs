use std::io;

use aeromd_core::Interrupted;

use crate::ModelError;
use crate::reply::CUT;

/// Why there is no map, or no answer about one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CodemapError {
    /// No chain of calls is known between two symbols.
    #[error(
        "no chain of calls is known from `{from}` to `{to}`, and {unresolved} calls on the way are unresolved; try them the other way round"
    )]
    #[non_exhaustive]
    NoPath {
        /// Where it was to start.
        from: String,
        /// Where it was to end.
        to: String,
        /// How many calls could hide one.
        unresolved: usize,
    },
    /// A name fits no symbol, or several.
    #[error(transparent)]
    Symbol(aeromd_symbols::SymbolError),
    /// A query, a question or an answer is blank or too long.
    #[error("the {0} must be between 1 and {LONGEST_TEXT} bytes; reword it")]
    Text(&'static str),
    /// The traces are no tree, are too many, or are of another format.
    #[error("the map {0}")]
    Invalid(String),
    /// No stored map has this id.
    #[error("there is no codemap `{0}`; list the codemaps to see their ids")]
    NotFound(String),
    /// A stored file cannot be used. It is left as it is.
    #[error("`{file}` {fault}")]
    #[non_exhaustive]
    Damaged {
        /// The file.
        file: String,
        /// What is wrong with it, and the remedy.
        fault: String,
    },
    /// The store cannot be listed or written.
    #[error("cannot use `.roots`: {0}; check that it is a folder and no link, and its permissions")]
    Store(#[from] io::Error),
    /// Two maps answer different queries.
    #[error("the maps answer different queries, `{0}` and `{1}`; compare two maps of one query")]
    OtherQuery(String, String),
    /// The quiz has no question for this trace.
    #[error("the quiz has no question about `{0}`; ask for the questions, and answer those")]
    NoQuestion(String),
    /// The model's reply could not be used, even after it was asked again.
    #[error("the model's reply {}; {}", .0, if .0 == CUT { "raise the reply limit, which reasoning counts towards" } else { "try again, or choose a more capable model" })]
    Reply(String),
    /// The model gave no reply.
    #[error(transparent)]
    Model(ModelError),
    /// The workspace refused, or the call was stopped.
    #[error(transparent)]
    Workspace(#[from] aeromd_graph::Error),
}

const LONGEST_TEXT: usize = 4096;

pub(crate) fn checked<'a>(what: &'static str, text: &'a str) -> Result<&'a str, CodemapError> {
    Some(text.trim())
        .filter(|it| (1..=LONGEST_TEXT).contains(&it.len()))
        .ok_or(CodemapError::Text(what))
}

impl From<Interrupted> for CodemapError {
    fn from(error: Interrupted) -> Self {
        Self::Workspace(error.into())
    }
}

impl From<ModelError> for CodemapError {
    fn from(error: ModelError) -> Self {
        error.interrupted().map_or(Self::Model(error), Self::from)
    }
}

impl CodemapError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Model(error) => error.interrupted(),
            Self::Workspace(error) => error.interrupted(),
            _ => None,
        }
    }

    pub(crate) fn is_cancellation(&self) -> bool {
        self.interrupted() == Some(Interrupted::Cancelled)
    }
}

impl From<aeromd_symbols::SymbolError> for CodemapError {
    fn from(error: aeromd_symbols::SymbolError) -> Self {
        match error {
            aeromd_symbols::SymbolError::Workspace(error) => error.into(),
            other => Self::Symbol(other),
        }
    }
}
