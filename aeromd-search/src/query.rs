use std::fmt;
use std::str::FromStr;

use aeromd_core::Scope;
use serde::{Deserialize, Deserializer, Serialize};

/// What a ranked search goes by. The [`Searcher`](crate::Searcher) chooses a provider for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SearchMode"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// Files whose path or title holds every word. It reads no file.
    Graph,
    /// Files whose words fit best.
    #[default]
    Relevance,
    /// Files whose meaning is nearest. It needs a model.
    Semantic,
    /// Relevance and meaning together, or relevance alone without a model.
    Hybrid,
}

impl Mode {
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Graph, Self::Relevance, Self::Semantic, Self::Hybrid];

    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Graph => "graph",
            Self::Relevance => "relevance",
            Self::Semantic => "semantic",
            Self::Hybrid => "hybrid",
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A text that names no [`Mode`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no search mode; use graph, relevance, semantic or hybrid")]
pub struct UnknownMode(String);

impl FromStr for Mode {
    type Err = UnknownMode;

    /// Editor settings may also say `basic` for graph and `qmd` for relevance.
    fn from_str(name: &str) -> Result<Self, UnknownMode> {
        let found = match name.trim().to_ascii_lowercase().as_str() {
            "basic" => Some(Self::Graph),
            "qmd" => Some(Self::Relevance),
            name => Self::ALL.iter().copied().find(|mode| mode.as_str() == name),
        };
        found.ok_or_else(|| UnknownMode(name.into()))
    }
}

impl<'de> Deserialize<'de> for Mode {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A ranked search.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Query {
    /// Words, identifiers or a question.
    pub text: String,
    /// What to go by.
    pub mode: Mode,
    /// The files to rank.
    pub scope: Scope,
    /// How many files to return.
    pub max_results: usize,
    /// The text's embedding, if the host has made it itself.
    pub vector: Option<Vec<f32>>,
}

impl Query {
    /// Asks for the ten most relevant files.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            mode: Mode::default(),
            scope: Scope::default(),
            max_results: 10,
            vector: None,
        }
    }

    /// Sets what to go by.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Ranks only these files.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Sets how many files to return.
    pub fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }

    /// Hands in the text's embedding, for a host whose model cannot be called synchronously.
    pub fn vector(self, vector: Vec<f32>) -> Self {
        Self { vector: Some(vector), ..self }
    }
}
