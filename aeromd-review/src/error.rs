use aeromd_core::git::GitError;
use aeromd_core::{Interrupted, ProviderError};

/// Why a step of a review was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReviewError {
    /// A value is not allowed.
    #[error("`{field}`: {fault}")]
    #[non_exhaustive]
    Invalid {
        /// Where it is, such as `findings[0].quote`.
        field: String,
        /// The cause and the remedy.
        fault: String,
    },
    /// Something is past its limit.
    #[error(
        "{what} is past its limit of {limit}; leave some out, and list changed files as omissions"
    )]
    #[non_exhaustive]
    Limit {
        /// What.
        what: String,
        /// The most that is allowed.
        limit: usize,
    },
    /// A file is not the text that the review is about.
    #[error(
        "`{0}` is not the text under review; check out that version, or prepare the review again"
    )]
    Stale(String),
    /// A context or a report is not as it was returned.
    #[error("the {0} was altered; pass it exactly as it was returned")]
    Altered(&'static str),
    /// A draft's text cannot be read.
    #[error(
        "the review draft is damaged: {0}; mend it by hand, or save a new one under another name"
    )]
    Damaged(String),
    /// A later release wrote the draft.
    #[error("the review draft has format version {0}, which this release cannot read; upgrade")]
    Newer(u64),
    /// The draft was sent, or may have been.
    #[error(
        "this draft was published, or may have been; submit it to find out, and start a new one for more"
    )]
    Sent,
    /// Git failed.
    #[error(transparent)]
    Git(#[from] ProviderError),
    /// The workspace refused, or the call was stopped.
    #[error(transparent)]
    Workspace(#[from] aeromd_graph::Error),
}

impl ReviewError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Git(error) => error.interrupted(),
            Self::Workspace(error) => error.interrupted(),
            _ => None,
        }
    }
}

impl From<aeromd_changes::ChangeError> for ReviewError {
    fn from(error: aeromd_changes::ChangeError) -> Self {
        match error {
            aeromd_changes::ChangeError::Workspace(error) => error.into(),
            other => invalid("changes", other.to_string()),
        }
    }
}

impl From<GitError> for ReviewError {
    fn from(error: GitError) -> Self {
        Self::Git(error.into())
    }
}

pub(crate) fn invalid(field: impl Into<String>, fault: impl Into<String>) -> ReviewError {
    ReviewError::Invalid { field: field.into(), fault: fault.into() }
}

pub(crate) fn within(
    what: impl Into<String>,
    count: usize,
    limit: usize,
) -> Result<(), ReviewError> {
    if count <= limit { Ok(()) } else { Err(ReviewError::Limit { what: what.into(), limit }) }
}
