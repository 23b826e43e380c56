//! This host's choice of language model. Keys come from the environment, never from a flag.

use aeromd::codemap::{Backend, Mapper};
use clap::Args;

use crate::failure::Failure;

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Language model")]
pub(crate) struct Options {
    /// The service that runs it, from `aeromd codemap backends`
    #[arg(long, global = true, requires = "model")]
    backend: Option<Backend>,
    /// The backend's name for the model
    #[arg(long, value_name = "NAME", global = true, requires = "backend")]
    model: Option<String>,
    /// The API's address, in place of the backend's usual one
    #[arg(long, value_name = "URL", global = true, requires = "backend")]
    model_url: Option<String>,
    /// The model's context window [default: 24000]
    #[arg(long, value_name = "TOKENS", global = true, value_parser = clap::value_parser!(u32).range(2000..))]
    model_context: Option<u32>,
}

/// The variable that holds a backend's key.
pub(crate) fn key_variable(backend: Backend) -> String {
    format!("{}_API_KEY", backend.as_str().to_uppercase())
}

impl Options {
    #[cfg(not(feature = "http"))]
    pub(crate) fn mapper(&self) -> Result<Option<Mapper>, Failure> {
        self.backend.map_or(Ok(None), |_| Err(Failure::NoFeature("http")))
    }

    #[cfg(feature = "http")]
    pub(crate) fn mapper(&self) -> Result<Option<Mapper>, Failure> {
        use std::sync::Arc;

        use aeromd::codemap::{ChatModel, Limits, Mode};
        use aeromd::{SystemClock, http::HttpClient};

        let Some((backend, name)) = self.backend.zip(self.model.as_ref()) else { return Ok(None) };
        let key = std::env::var(key_variable(backend)).unwrap_or_default();
        let model =
            ChatModel::new(backend, name, Arc::new(HttpClient::default()), Arc::new(SystemClock))
                .key(&key);
        let model = match &self.model_url {
            Some(address) => model.address(address),
            None if backend.mode() == Mode::Cloud && key.trim().is_empty() => {
                return Err(Failure::NoKey(key_variable(backend)));
            }
            None => model,
        };
        let mut limits = Limits::default();
        if let Some(tokens) = self.model_context {
            // A third is for the reply, and code has about three bytes to a token.
            limits.reply_tokens = limits.reply_tokens.min(tokens / 3);
            limits.context_bytes = (tokens - limits.reply_tokens) as usize * 3;
        }
        Ok(Some(Mapper::new(Arc::new(model), Arc::new(SystemClock)).with_limits(limits)))
    }
}
