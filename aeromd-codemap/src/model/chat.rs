use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use aeromd_core::http::{Transport, TransportError};
use aeromd_core::{Clock, Task};

use super::{Backend, Model, ModelError, Prompt, Reply, wire};
use crate::{Mode, ModelInfo};

const ATTEMPTS: u32 = 3;
/// A service that asks for a longer wait is not waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const LARGEST_REPLY: usize = 1 << 20;

/// A [`Model`] of a [`Backend`], reached through the host's transport.
///
/// A request is tried three times after a rate limit, a server error, a broken connection or a
/// timeout. Redirects are not followed, so the key goes only to the address that the host gave.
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

    fn attempt(&self, prompt: &Prompt, task: &Task) -> Result<Reply, ModelError> {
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
        let request = wire::request(self.backend, address, &self.name, self.key.as_deref(), prompt)
            .timeout(task.time_left().map_or(self.timeout, |left| left.min(self.timeout)));
        let mut response = self.transport.send(&request).map_err(|error| match error {
            TransportError::NotSent(cause) => TransportError::NotSent(self.without_key(&cause)),
            TransportError::Broken(cause) => TransportError::Broken(self.without_key(&cause)),
            other => other,
        })?;
        let body = response.read(LARGEST_REPLY)?;
        let message = || {
            let said = self.without_key(&wire::complaint(&body));
            said[..said.floor_char_boundary(300)].to_owned()
        };
        match response.status {
            200..=299 => {
                let reply = wire::reply(self.backend, &body).ok_or(ModelError::Malformed)?;
                Ok(Reply { text: self.without_key(&reply.text), ..reply })
            }
            401 | 403 => Err(ModelError::Unauthorized(message())),
            429 => {
                let asked =
                    response.header("retry-after").and_then(|it| it.trim().parse::<f64>().ok());
                Err(ModelError::RateLimited {
                    seconds: asked.map_or(2, |it| it.ceil() as u64),
                    message: message(),
                })
            }
            status => Err(ModelError::Status { status, message: message() }),
        }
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
        let mut attempts = 0;
        loop {
            task.check()?;
            attempts += 1;
            let result = self.attempt(prompt, task);
            task.check()?;
            let pause = match &result {
                Err(ModelError::RateLimited { seconds, .. }) => Duration::from_secs(*seconds),
                Err(
                    ModelError::Status { status: 408 | 500.., .. }
                    | ModelError::Transport(TransportError::TimedOut | TransportError::Broken(_)),
                ) => Duration::from_millis(500) * attempts,
                _ => return result,
            };
            if attempts == ATTEMPTS
                || pause > task.time_left().unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT)
            {
                return result;
            }
            self.wait(pause, task)?;
        }
    }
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
