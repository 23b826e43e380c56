use crate::Interrupted;

/// Why something that a host plugs in, such as a search engine or a model, gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProviderError {
    /// It is not installed, not set up, or cannot do this. The text says how to get it.
    #[error("{0}")]
    Unavailable(String),
    /// It tried and failed. The text names the cause.
    #[error("{0}")]
    Failed(String),
    /// The call was cancelled or timed out.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl ProviderError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Interrupted(stopped) => Some(*stopped),
            _ => None,
        }
    }
}
