//! Language models: the trait that a host can fill in, and an adapter for the usual services.

mod backend;
mod chat;
mod wire;

use aeromd_core::http::TransportError;
use aeromd_core::{Interrupted, Task};
pub use backend::Backend;
pub use chat::ChatModel;

use crate::ModelInfo;

/// Continues a conversation in plain text. No tool calling is asked of it.
pub trait Model: Send + Sync {
    /// What a map says about its writer.
    fn info(&self) -> ModelInfo;

    /// The next message. It should retry what is worth retrying, and stop when `task` does.
    ///
    /// # Errors
    /// A [`ModelError`] that tells whether trying again could help.
    fn complete(&self, prompt: &Prompt, task: &Task) -> Result<Reply, ModelError>;
}

/// A conversation so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// The standing instructions.
    pub system: String,
    /// The turns, which start and end with the user's.
    pub messages: Vec<Message>,
    /// The longest reply.
    pub max_tokens: u32,
    /// About the most that the conversation and its reply will take, for a model whose context
    /// must be sized. It is the same in all of a [`Mapper`](crate::Mapper)'s prompts.
    pub context_tokens: u32,
    /// The text of the JSON Schema that the reply should fit, for a model that can be held to one.
    /// Its properties are in the order in which to write them.
    pub schema: Option<String>,
}

impl Prompt {
    /// A conversation of one message.
    pub fn new(system: &str, message: impl Into<String>, max_tokens: u32) -> Self {
        let messages = vec![Message { speaker: Speaker::User, text: message.into() }];
        let prompt =
            Self { system: system.into(), messages, max_tokens, context_tokens: 0, schema: None };
        let bytes = prompt.bytes();
        prompt.growing_to(bytes)
    }

    /// Code has about three bytes to a token.
    pub(crate) fn growing_to(self, bytes: usize) -> Self {
        let tokens = u32::try_from(bytes.div_ceil(3)).unwrap_or(u32::MAX);
        Self { context_tokens: tokens.saturating_add(self.max_tokens), ..self }
    }

    pub(crate) fn fitting(self, schema: String) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// Adds the model's reply, cut to `limit` bytes, and the answer to it.
    pub(crate) fn respond(&mut self, reply: &Reply, limit: usize, answer: String) {
        // Services refuse an empty message.
        let said = Some(reply.answer()).filter(|it| !it.is_empty()).unwrap_or("(nothing)");
        let said = said[..said.floor_char_boundary(limit)].into();
        self.messages.push(Message { speaker: Speaker::Model, text: said });
        self.messages.push(Message { speaker: Speaker::User, text: answer });
    }

    pub(crate) fn bytes(&self) -> usize {
        self.system.len() + self.messages.iter().map(|it| it.text.len()).sum::<usize>()
    }
}

/// One turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Whose it is.
    pub speaker: Speaker,
    /// What was said.
    pub text: String,
}

/// A party to a conversation.
///
/// This enum is closed, so a [`Model`] can map it with no wildcard. Standing instructions are
/// [`Prompt::system`], and what an action found is a message from the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    /// AeroMD.
    User,
    /// The model.
    Model,
}

/// What a model said.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The text.
    pub text: String,
    /// Whether it stopped at its length limit.
    pub is_cut: bool,
}

impl Reply {
    /// A reply.
    pub fn new(text: impl Into<String>, is_cut: bool) -> Self {
        Self { text: text.into(), is_cut }
    }
}

/// Why a model gave no reply. No message holds a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// Something that the backend needs was not given. The text says what.
    #[error("{0}")]
    Setup(String),
    /// 401 or 403.
    #[error(
        "the model service refused the key: {0}; check the key, and that it may use this model"
    )]
    Unauthorized(String),
    /// 429, still after waiting.
    #[error("the model service's rate limit is reached: {message}; try again in {seconds} seconds")]
    RateLimited {
        /// How long the service asks to wait.
        seconds: u64,
        /// What it said.
        message: String,
    },
    /// The account has no credit or quota left, which waiting does not mend.
    #[error("the model service's account has no credit left: {0}; add some, or use another key")]
    NoCredit(String),
    /// The model, or a filter of its service, declined to answer.
    #[error("the model refused to answer; reword the query, or choose another model")]
    Refused,
    /// Any other status.
    #[error("the model service answered {status}: {message}; {}", if *status >= 500 { "try again later" } else { "check the model's name, the address and the context budget" })]
    Status {
        /// The code.
        status: u16,
        /// What it said.
        message: String,
    },
    /// The reply is not of the backend's protocol.
    #[error(
        "the model service's reply is not a chat completion; check the backend and its address"
    )]
    Malformed,
    /// A host's own model failed. The text names the cause.
    #[error("{0}")]
    Failed(String),
    /// The network failed.
    #[error("the model service gave no reply: {0}")]
    Transport(#[from] TransportError),
    /// The call was cancelled or timed out.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl ModelError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Interrupted(stopped) => Some(*stopped),
            _ => None,
        }
    }

    /// Whether the same conversation could go on later, or with another key.
    pub(crate) fn is_passing(&self) -> bool {
        matches!(
            self,
            Self::Unauthorized(_)
                | Self::RateLimited { .. }
                | Self::NoCredit(_)
                | Self::Status { status: 408 | 500.., .. }
                | Self::Transport(_)
        )
    }
}
