use crate::{Interrupted, ProviderError};

/// Why history could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GitError {
    /// The root is in no repository.
    #[error("`{0}` is not in a Git checkout; open one, or run `git init` there")]
    NoCheckout(String),
    /// Git does not trust a checkout of another user's.
    #[error(
        "Git refuses the checkout at `{0}`, because another user owns it; if you trust it, name \
         its top folder in `git config --global --add safe.directory FOLDER`"
    )]
    Untrusted(String),
    /// No commit has this name.
    #[error("`{revision}` is no commit here; name a branch, a tag or an id{}", deepen(*is_shallow))]
    #[non_exhaustive]
    UnknownRevision {
        /// The name.
        revision: String,
        /// Whether the clone lacks older history, which may hold it.
        is_shallow: bool,
    },
    /// Two commits have no ancestor in common.
    #[error(
        "`{}` and `{}` share no history here; name a revision that they do share{}",
        revisions[0], revisions[1], deepen(*is_shallow)
    )]
    #[non_exhaustive]
    Unrelated {
        /// Their names.
        revisions: [String; 2],
        /// Whether the clone lacks older history, which may hold one.
        is_shallow: bool,
    },
    /// A partial clone lacks objects that the answer cannot do without.
    #[error("this partial clone lacks what was asked for ({0}); use a clone without `--filter`")]
    NotFetched(String),
    /// A setting names a program, and cannot be overridden.
    #[error("the Git setting `{0}` cannot be switched off; give it a plain name, or remove it")]
    Setting(String),
    /// Git could not be run or failed, or the call was stopped.
    #[error(transparent)]
    Provider(#[from] ProviderError),
}

fn deepen(is_shallow: bool) -> &'static str {
    if is_shallow { ", or run `git fetch --unshallow`, since this clone is shallow" } else { "" }
}

impl GitError {
    /// Whether the call might succeed if it read no file's text.
    pub(super) fn may_be_for_a_text(&self) -> bool {
        matches!(self, Self::NotFetched(_) | Self::Provider(ProviderError::Failed(_)))
    }

    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Provider(error) => error.interrupted(),
            _ => None,
        }
    }
}

impl From<GitError> for ProviderError {
    fn from(error: GitError) -> Self {
        match error {
            GitError::Provider(error) => error,
            other => Self::Failed(other.to_string()),
        }
    }
}
