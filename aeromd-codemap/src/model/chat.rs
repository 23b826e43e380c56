use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use aeromd_core::http::{Response, Transport, TransportError};
use aeromd_core::{Clock, Task};

use super::wire::{Complaint, Endpoint};
use super::{Backend, Model, ModelError, Prompt, Reply};
use crate::{Mode, ModelInfo};

const ATTEMPTS: u32 = 3;
/// An overloaded service takes longer to recover than a connection does.
const ATTEMPTS_WHEN_OVERLOADED: u32 = 6;
/// Limits by the minute pass within this. A service that asks for more is not waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LARGEST_REPLY: usize = 1 << 20;

/// A [`Model`] of a [`Backend`], reached through the host's transport.
///
/// A request is tried three times after a rate limit, a server error, a broken connection or a
/// timeout, and six times if the service is overloaded. Redirects are not followed, so the key goes
/// only to the address that the host gave.
#[derive(Clone)]
#[must_use]
pub struct ChatModel {
    backend: Backend,
    name: String,
    address: Option<String>,
    key: Option<String>,
    timeout: Duration,
    transport: Arc<dyn Transport>,
    clock: Arc<dyn Clock>,
}

impl ChatModel {
    /// The model that `backend` calls `name`, at the backend's usual address.
    pub fn new(
        backend: Backend,
        name: &str,
        transport: Arc<dyn Transport>,
        clock: Arc<dyn Clock>,
    ) -> Self {
        let (address, timeout) = (backend.address().map(String::from), Duration::from_secs(180));
        Self { backend, name: name.into(), address, key: None, timeout, transport, clock }
    }

    /// Sets the API's address, such as `http://localhost:8080/v1`.
    pub fn address(self, address: &str) -> Self {
        Self { address: Some(address.trim().trim_end_matches('/').into()), ..self }
    }

    /// Sets the key, unless it is blank.
    pub fn key(self, key: &str) -> Self {
        Self { key: Some(key.trim().to_owned()).filter(|it| !it.is_empty()), ..self }
    }

    /// Sets how long one request may take. The default is three minutes.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    fn endpoint(&self) -> Result<Endpoint, ModelError> {
        let lacks = |what| {
            ModelError::Setup(format!(
                "{} needs {what}; the host must give one",
                self.backend.title()
            ))
        };
        let address = self.address.as_deref().ok_or_else(|| lacks("an address"))?;
        if self.key.is_none()
            && self.backend.mode() == Mode::Cloud
            && self.backend.address() == Some(address)
        {
            return Err(lacks("a key"));
        }
        Ok(Endpoint::new(self.backend, address))
    }

    fn send(
        &self,
        endpoint: &Endpoint,
        prompt: &Prompt,
        task: &Task,
    ) -> Result<Response, ModelError> {
        let request = endpoint
            .request(&self.name, self.key.as_deref(), prompt)
            .timeout(task.time_left().map_or(self.timeout, |left| left.min(self.timeout)));
        Ok(self.transport.send(&request).map_err(|error| match error {
            TransportError::NotSent(cause) => TransportError::NotSent(self.without_key(&cause)),
            TransportError::Broken(cause) => TransportError::Broken(self.without_key(&cause)),
            other => other,
        })?)
    }

    fn read(&self, endpoint: &Endpoint, mut response: Response) -> Result<Reply, ModelError> {
        let body = response.read(LARGEST_REPLY)?;
        if (200..300).contains(&response.status) {
            return endpoint.reply(&body);
        }
        let complaint = Complaint::new(&body);
        if let Some(text) = complaint.withheld_reply() {
            return Ok(Reply::new(text, false));
        }
        let mut message = self.without_key(complaint.message());
        message.truncate(message.floor_char_boundary(300));
        Err(match response.status {
            status if status == 402 || complaint.is_about_credit() => ModelError::NoCredit(message),
            401 | 403 => ModelError::Unauthorized(message),
            429 => {
                ModelError::RateLimited { seconds: retry_after(&response).unwrap_or(2), message }
            }
            status => ModelError::Status { status, message },
        })
    }

    /// A careless server repeats the key. A placeholder such as `none` is too short to be one.
    fn without_key(&self, text: &str) -> String {
        self.key
            .iter()
            .filter(|key| key.len() >= 8)
            .fold(text.into(), |text, key| text.replace(key, "…"))
    }

    fn wait(&self, duration: Duration, task: &Task) -> Result<(), ModelError> {
        const SLICE: Duration = Duration::from_millis(50);
        for _ in 0..duration.as_millis() / SLICE.as_millis() {
            task.check()?;
            self.clock.sleep(SLICE);
        }
        Ok(())
    }
}

impl Model for ChatModel {
    fn info(&self) -> ModelInfo {
        ModelInfo::new(self.backend.as_str(), &self.name, self.backend.mode())
    }

    fn complete(&self, prompt: &Prompt, task: &Task) -> Result<Reply, ModelError> {
        let (endpoint, mut attempts) = (self.endpoint()?, 0);
        loop {
            task.check()?;
            attempts += 1;
            let response = self.send(&endpoint, prompt, task);
            let asked = response.as_ref().ok().and_then(retry_after).map(Duration::from_secs);
            let result = response.and_then(|it| self.read(&endpoint, it));
            task.check()?;
            let error = match result {
                Ok(reply) => return Ok(Reply { text: self.without_key(&reply.text), ..reply }),
                // Whether a schema is taken differs from model to model.
                Err(ModelError::Status { status: 400 | 422, message })
                    if prompt
                        .schema
                        .as_deref()
                        .is_some_and(|it| endpoint.schema_field(it).is_some())
                        && ["schema", "format", "grammar", "json"]
                            .iter()
                            .any(|it| message.to_lowercase().contains(it)) =>
                {
                    return self.complete(&Prompt { schema: None, ..prompt.clone() }, task);
                }
                Err(error) => error,
            };
            let longest = task.time_left().map_or(LONGEST_WAIT, |left| left.min(LONGEST_WAIT));
            match pause(&error, attempts).map(|usual| asked.unwrap_or(usual)) {
                Some(pause) if pause <= longest => self.wait(pause, task)?,
                _ => return Err(error),
            }
        }
    }
}

/// How long to wait after so many attempts, if another is worth making.
fn pause(error: &ModelError, attempts: u32) -> Option<Duration> {
    let (most, pause) = match error {
        ModelError::RateLimited { seconds, .. } => (ATTEMPTS, Duration::from_secs(*seconds)),
        ModelError::Status { status: 503 | 529, .. } => {
            (ATTEMPTS_WHEN_OVERLOADED, Duration::from_millis(500 << attempts))
        }
        ModelError::Status { status: 408 | 500.., .. }
        | ModelError::Transport(TransportError::TimedOut | TransportError::Broken(_)) => {
            (ATTEMPTS, Duration::from_millis(500) * attempts)
        }
        _ => return None,
    };
    (attempts < most).then_some(pause)
}

fn retry_after(response: &Response) -> Option<u64> {
    Some(response.header("retry-after")?.trim().parse::<f64>().ok()?.ceil() as u64)
}

impl fmt::Debug for ChatModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { backend, name, .. } = self;
        f.debug_struct("ChatModel")
            .field("backend", backend)
            .field("name", name)
            .finish_non_exhaustive()
    }
}
