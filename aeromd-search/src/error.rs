use aeromd_core::{Interrupted, ProviderError};

/// The longest query of any kind, in bytes.
pub(crate) const LONGEST_QUERY: usize = 8 << 10;

/// Why a search gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// There is nothing to look for.
    #[error("the query is empty; give something to look for")]
    EmptyQuery,
    /// A ranked search was given only punctuation.
    #[error("the query has no letter or digit; to find punctuation, use a text search")]
    NoWords,
    /// The query is too long.
    #[error("the query is longer than {LONGEST_QUERY} bytes; shorten it")]
    LongQuery,
    /// A text search was given several lines.
    #[error("the query has a line break, and a match lies within one line; search for one line")]
    LineBreak,
    /// A regular expression cannot be used.
    #[error("the regular expression cannot be used: {0}; simplify it, or search for literal text")]
    Regex(String),
    /// A model or a host's provider gave no answer.
    #[error(transparent)]
    Provider(#[from] ProviderError),
    /// The workspace refused, or the call was stopped.
    #[error(transparent)]
    Workspace(#[from] aeromd_graph::Error),
}

impl From<Interrupted> for SearchError {
    fn from(error: Interrupted) -> Self {
        Self::Workspace(error.into())
    }
}

impl SearchError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Provider(error) => error.interrupted(),
            Self::Workspace(error) => error.interrupted(),
            _ => None,
        }
    }

    pub(crate) fn of_regex(error: &regex::Error) -> Self {
        // A syntax error draws the pattern over several lines, and ends with the cause.
        let message = error.to_string();
        let cause = message.lines().last().unwrap_or_default();
        Self::Regex(cause.trim_start_matches("error: ").trim_end_matches('.').into())
    }
}

pub(crate) fn check_length(query: &str) -> Result<(), SearchError> {
    match query.len() {
        0 => Err(SearchError::EmptyQuery),
        1..=LONGEST_QUERY => Ok(()),
        _ => Err(SearchError::LongQuery),
    }
}
