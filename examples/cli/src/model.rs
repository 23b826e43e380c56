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
    /// The longest reply, with any reasoning [default: 8192, or a third of a smaller context]
    #[arg(long, value_name = "TOKENS", global = true, value_parser = clap::value_parser!(u32).range(100..))]
    model_reply: Option<u32>,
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

        use aeromd::codemap::{ChatModel, Mode};
        use aeromd::{DiskStore, SystemClock, http::HttpClient};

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
        let limits = self.limits()?;
        // A longer reply takes longer than a request usually may.
        let model = if self.model_reply.is_some() { model.timeout(limits.time) } else { model };
        let mapper = Mapper::new(Arc::new(model), Arc::new(SystemClock)).with_limits(limits);
        Ok(Some(match crate::cache::folder() {
            Ok(folder) => mapper.with_store(Arc::new(DiskStore::new(folder.join("research")))),
            Err(_) => mapper,
        }))
    }

    #[cfg(feature = "http")]
    fn limits(&self) -> Result<aeromd::codemap::Limits, aeromd::codemap::CodemapError> {
        const LEAST_FOR_PROMPTS: u32 = 1000;
        let mut limits = aeromd::codemap::Limits::default();
        let usual = limits.reply_tokens.min(self.model_context.unwrap_or(u32::MAX) / 3);
        limits.reply_tokens = self.model_reply.unwrap_or(usual);
        if let Some(tokens) = self.model_context {
            let left = tokens.saturating_sub(limits.reply_tokens);
            if left < LEAST_FOR_PROMPTS {
                let fault = "the context must also hold the prompt; raise `--model-context`, or lower `--model-reply`";
                return Err(aeromd::codemap::ModelError::Setup(fault.into()).into());
            }
            // Code has about three bytes to a token.
            limits.context_bytes = left as usize * 3;
        }
        Ok(limits)
    }
}
