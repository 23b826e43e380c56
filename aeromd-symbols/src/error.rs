use aeromd_core::Interrupted;

use crate::Symbol;

/// Why a question about a symbol has no answer.
#[derive(Debug, thiserror::Error)]
pub enum SymbolError {
    /// Nothing that could be read declares it.
    #[error("no symbol is known as `{0}`; search for a part of its name, or give its position")]
    NotFound(String),
    /// Several symbols fit.
    #[error("`{subject}` fits {} symbols; give one of their ids: {}", choices.len(), listed(choices))]
    #[non_exhaustive]
    Ambiguous {
        /// What was asked for.
        subject: String,
        /// The symbols that fit, by path.
        choices: Vec<Symbol>,
    },
    /// Dead code was sought, and nothing says where any code starts.
    #[error(
        "no program, library or framework was found to start from; name the files at which the code starts, as `entries = [\"src/main.*\"]` in `aeromd.toml`"
    )]
    NoEntry,
    /// A file could not be found or read, or the call was interrupted.
    #[error(transparent)]
    Workspace(#[from] aeromd_graph::Error),
}

fn listed(choices: &[Symbol]) -> String {
    const SHOWN: usize = 20;
    let ids = choices.iter().take(SHOWN).map(|it| &*it.id);
    ids.chain((choices.len() > SHOWN).then_some("...")).collect::<Vec<_>>().join(", ")
}

impl SymbolError {
    /// Whether the call was cancelled or timed out.
    pub fn interrupted(&self) -> Option<Interrupted> {
        if let Self::Workspace(error) = self { error.interrupted() } else { None }
    }
}

impl From<Interrupted> for SymbolError {
    fn from(cause: Interrupted) -> Self {
        Self::Workspace(cause.into())
    }
}
