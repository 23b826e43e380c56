use std::fmt;
use std::str::FromStr;

use crate::{Mode, ModelError};

/// A service that runs models. All but Anthropic and Ollama speak OpenAI's chat protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Anthropic's Claude.
    Anthropic,
    /// OpenAI.
    OpenAi,
    /// NVIDIA NIM.
    NvidiaNim,
    /// Groq.
    Groq,
    /// Ollama, in its own protocol.
    Ollama,
    /// The cellm sidecar.
    Cellm,
}

impl Backend {
    /// The catalogue, in the order that a host lists it.
    pub const ALL: &[Self] =
        &[Self::Anthropic, Self::OpenAi, Self::NvidiaNim, Self::Groq, Self::Ollama, Self::Cellm];

    /// The name that maps and settings use.
    pub fn as_str(self) -> &'static str {
        self.entry().0
    }

    /// A name for people.
    pub fn title(self) -> &'static str {
        self.entry().1
    }

    /// The usual address of its API, if it has one.
    pub fn address(self) -> Option<&'static str> {
        self.entry().2
    }

    /// Where it runs. A cloud backend needs a key.
    pub fn mode(self) -> Mode {
        if matches!(self, Self::Ollama | Self::Cellm) { Mode::Local } else { Mode::Cloud }
    }

    fn entry(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Anthropic => {
                ("anthropic", "Anthropic (Claude)", Some("https://api.anthropic.com/v1"))
            }
            Self::OpenAi => ("openai", "OpenAI", Some("https://api.openai.com/v1")),
            Self::NvidiaNim => {
                ("nvidia", "NVIDIA NIM", Some("https://integrate.api.nvidia.com/v1"))
            }
            Self::Groq => ("groq", "Groq", Some("https://api.groq.com/openai/v1")),
            Self::Ollama => ("ollama", "Ollama", Some("http://localhost:11434/v1")),
            Self::Cellm => ("cellm", "cellm", None),
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Backend {
    type Err = ModelError;

    fn from_str(name: &str) -> Result<Self, ModelError> {
        Self::ALL
            .iter()
            .copied()
            .find(|it| it.as_str().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| {
                let known: Vec<_> = Self::ALL.iter().map(|it| it.as_str()).collect();
                ModelError::Setup(format!(
                    "`{name}` is no backend; use one of {}",
                    known.join(", ")
                ))
            })
    }
}
