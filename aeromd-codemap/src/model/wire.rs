//! The chat protocols.

use aeromd_core::http::Request;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Backend, ModelError, Prompt, Reply, Speaker};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocol {
    Anthropic,
    /// Only Ollama's own protocol can set the size of its context. Through OpenAI's, it silently
    /// drops the start of a conversation of more than 4,096 tokens.
    Ollama,
    OpenAi,
}

/// Where and how a backend is asked.
pub(super) struct Endpoint {
    backend: Backend,
    protocol: Protocol,
    url: String,
}

impl Endpoint {
    /// An address may be given with or without the API's version.
    pub(super) fn new(backend: Backend, address: &str) -> Self {
        let server = address.strip_suffix("/v1").unwrap_or(address);
        let version = if address.splitn(4, '/').count() < 4 { "/v1" } else { "" };
        let (protocol, url) = match backend {
            Backend::Anthropic => (Protocol::Anthropic, format!("{address}{version}/messages")),
            Backend::Ollama => (Protocol::Ollama, format!("{server}/api/chat")),
            _ => (Protocol::OpenAi, format!("{address}{version}/chat/completions")),
        };
        Self { backend, protocol, url }
    }

    pub(super) fn request(&self, model: &str, key: Option<&str>, prompt: &Prompt) -> Request {
        let system = json!({"role": "system", "content": prompt.system});
        let turns = prompt.messages.iter().map(|message| {
            json!({"role": if message.speaker == Speaker::User { "user" } else { "assistant" }, "content": message.text})
        });
        let messages: Vec<_> = std::iter::once(system).chain(turns).collect();
        let Prompt { max_tokens, context_tokens, .. } = prompt;
        let body = match self.protocol {
            Protocol::Anthropic => {
                json!({"model": model, "max_tokens": max_tokens, "system": prompt.system, "messages": messages[1..]})
            }
            Protocol::Ollama => {
                let options = json!({"num_ctx": context_tokens, "num_predict": max_tokens});
                json!({"model": model, "messages": messages, "stream": false, "options": options})
            }
            // OpenAI's reasoning models refuse the older name, and other servers may not know the newer.
            Protocol::OpenAi if self.backend == Backend::OpenAi => {
                json!({"model": model, "max_completion_tokens": max_tokens, "messages": messages})
            }
            Protocol::OpenAi => {
                json!({"model": model, "max_tokens": max_tokens, "messages": messages})
            }
        };
        let mut body = body.to_string();
        if let Some(field) = prompt.schema.as_deref().and_then(|it| self.schema_field(it)) {
            body.insert_str(1, &format!("{field},"));
        }
        let request = Request::post_json(&self.url, body);
        if self.protocol == Protocol::Anthropic {
            let request = request.header("anthropic-version", "2023-06-01");
            key.iter().fold(request, |it, &key| it.header("x-api-key", key))
        } else {
            key.iter().fold(request, |it, key| it.header("authorization", format!("Bearer {key}")))
        }
    }

    /// The member of a request that holds the reply to a schema, where the service has one.
    pub(super) fn schema_field(&self, schema: &str) -> Option<String> {
        let is_an_object = serde_json::from_str::<Value>(schema).ok()?["type"] == "object";
        let is_offered = match self.backend {
            Backend::Ollama => true,
            Backend::OpenAi | Backend::Groq | Backend::NvidiaNim => is_an_object,
            Backend::Anthropic | Backend::Cellm => false,
        };
        is_offered.then(|| match self.protocol {
            Protocol::Ollama => format!(r#""format":{schema}"#),
            _ => format!(
                r#""response_format":{{"type":"json_schema","json_schema":{{"name":"reply","strict":true,"schema":{schema}}}}}"#
            ),
        })
    }

    pub(super) fn reply(&self, body: &[u8]) -> Result<Reply, ModelError> {
        let (text, ending) = self.said(body).ok_or(ModelError::Malformed)?;
        match ending.as_deref() {
            Some(REFUSAL | "content_filter") => Err(ModelError::Refused),
            Some("length" | "max_tokens" | "model_context_window_exceeded") => {
                Ok(Reply::new(text, true))
            }
            _ => Ok(Reply::new(text, false)),
        }
    }

    /// The text, and why it ended.
    fn said(&self, body: &[u8]) -> Option<(String, Option<String>)> {
        let Choice { message, finish_reason } = match self.protocol {
            Protocol::Anthropic => {
                let AnthropicMessage { content, stop_reason } =
                    serde_json::from_slice(body).ok()?;
                return Some((content.into_iter().filter_map(|it| it.text).collect(), stop_reason));
            }
            Protocol::Ollama => serde_json::from_slice(body).ok()?,
            Protocol::OpenAi => {
                serde_json::from_slice::<Completion>(body).ok()?.choices.into_iter().next()?
            }
        };
        let refusal = message.refusal.filter(|it| !it.is_empty()).map(|_| REFUSAL.into());
        Some((message.content.unwrap_or_default(), refusal.or(finish_reason)))
    }
}

const REFUSAL: &str = "refusal";

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    message: Said,
    #[serde(alias = "done_reason")]
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Said {
    content: Option<String>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
struct AnthropicMessage {
    content: Vec<Block>,
    stop_reason: Option<String>,
}

#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

/// The body of a failure.
pub(super) struct Complaint(Value);

impl Complaint {
    pub(super) fn new(body: &[u8]) -> Self {
        Self(serde_json::from_slice(body).unwrap_or_default())
    }

    pub(super) fn message(&self) -> &str {
        let Self(body) = self;
        let places = [&body["error"]["message"], &body["error"], &body["message"], &body["detail"]];
        places.into_iter().find_map(Value::as_str).unwrap_or("no reason given")
    }

    /// OpenAI gives this the status of a rate limit, and Anthropic that of a bad request.
    pub(super) fn is_about_credit(&self) -> bool {
        self.is("insufficient_quota") || self.message().contains("credit balance is too low")
    }

    /// Groq fails a request whose reply looks like a call of a tool, as an action does.
    pub(super) fn withheld_reply(&self) -> Option<&str> {
        (self.is("tool_use_failed") || self.is("output_parse_failed"))
            .then(|| self.0["error"]["failed_generation"].as_str().unwrap_or_default())
    }

    fn is(&self, code: &str) -> bool {
        self.0["error"]["code"] == code || self.0["error"]["type"] == code
    }
}
