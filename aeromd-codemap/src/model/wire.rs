//! The two chat protocols.

use aeromd_core::http::Request;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Backend, Prompt, Reply, Speaker};

pub(super) fn request(
    backend: Backend,
    address: &str,
    model: &str,
    key: Option<&str>,
    prompt: &Prompt,
) -> Request {
    let turns = prompt.messages.iter().map(|it| {
        json!({"role": if it.speaker == Speaker::User { "user" } else { "assistant" }, "content": it.text})
    });
    // An address may be given with or without the API's version.
    let version = if address.splitn(4, '/').count() < 4 { "/v1" } else { "" };
    if backend == Backend::Anthropic {
        let body = json!({"model": model, "max_tokens": prompt.max_tokens, "system": prompt.system, "messages": Vec::from_iter(turns)});
        let request = Request::post_json(format!("{address}{version}/messages"), body.to_string());
        return key.iter().fold(request.header("anthropic-version", "2023-06-01"), |it, &key| {
            it.header("x-api-key", key)
        });
    }
    let messages: Vec<_> =
        std::iter::once(json!({"role": "system", "content": prompt.system})).chain(turns).collect();
    // OpenAI's reasoning models refuse the older name, and other servers may not know the newer.
    let limit = if backend == Backend::OpenAi { "max_completion_tokens" } else { "max_tokens" };
    let body = json!({"model": model, limit: prompt.max_tokens, "messages": messages});
    let request =
        Request::post_json(format!("{address}{version}/chat/completions"), body.to_string());
    key.iter().fold(request, |it, key| it.header("authorization", format!("Bearer {key}")))
}

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    message: Said,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Said {
    content: Option<String>,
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

pub(super) fn reply(backend: Backend, body: &[u8]) -> Option<Reply> {
    if backend == Backend::Anthropic {
        let AnthropicMessage { content, stop_reason } = serde_json::from_slice(body).ok()?;
        let is_cut =
            matches!(stop_reason.as_deref(), Some("max_tokens" | "model_context_window_exceeded"));
        return Some(Reply::new(
            content.into_iter().filter_map(|it| it.text).collect::<String>(),
            is_cut,
        ));
    }
    let choice = serde_json::from_slice::<Completion>(body).ok()?.choices.into_iter().next()?;
    Some(Reply::new(
        choice.message.content.unwrap_or_default(),
        choice.finish_reason.as_deref() == Some("length"),
    ))
}

/// What the body of a failure says.
pub(super) fn complaint(body: &[u8]) -> String {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let places = [&body["error"]["message"], &body["error"], &body["message"], &body["detail"]];
    places.into_iter().find_map(Value::as_str).unwrap_or("no reason given").into()
}
