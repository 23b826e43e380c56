//! The way to the network, which a host supplies.

#[cfg(feature = "http")]
mod client;

use std::fmt;
use std::io::{self, Read};
use std::time::Duration;

#[cfg(feature = "http")]
pub use client::HttpClient;

/// Sends one HTTP request, once.
///
/// It must not retry or follow a redirect: the caller knows whether a request is safe to repeat
/// and where its credentials may go. A reply is `Ok` whatever its status.
pub trait Transport: Send + Sync {
    /// Sends `request`, and returns when the reply's headers have arrived.
    ///
    /// # Errors
    /// If no reply comes. A status of any number is a reply.
    fn send(&self, request: &Request) -> Result<Response, TransportError>;
}

/// An HTTP request. Its `Debug` form leaves out the headers, which may hold a secret.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The absolute address.
    pub url: String,
    /// Names and values.
    pub headers: Vec<(String, String)>,
    /// The body of a `POST`. Without one, this is a `GET`.
    pub body: Option<Vec<u8>>,
    /// How long the whole exchange may take.
    pub timeout: Duration,
}

impl Request {
    /// A `GET` that may take 30 seconds.
    pub fn get(url: impl Into<String>) -> Self {
        Self { url: url.into(), headers: Vec::new(), body: None, timeout: Duration::from_secs(30) }
    }

    /// A `POST` of JSON that may take 30 seconds.
    pub fn post_json(url: impl Into<String>, json: impl Into<Vec<u8>>) -> Self {
        Self { body: Some(json.into()), ..Self::get(url) }
            .header("content-type", "application/json")
    }

    /// Adds a header.
    #[must_use]
    pub fn header(mut self, name: &str, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sets how long the whole exchange may take.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request").field("url", &self.url).finish_non_exhaustive()
    }
}

/// An HTTP reply whose body is still to be read.
#[non_exhaustive]
pub struct Response {
    /// The status code.
    pub status: u16,
    /// Names and values.
    pub headers: Vec<(String, String)>,
    /// The body. Reading one that was cut short must fail.
    pub body: Box<dyn Read + Send>,
}

impl Response {
    /// A reply.
    pub fn new(
        status: u16,
        headers: Vec<(String, String)>,
        body: impl Read + Send + 'static,
    ) -> Self {
        Self { status, headers, body: Box::new(body) }
    }

    /// The first header with this name, in any letter case.
    pub fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Reads a body of at most `limit` bytes.
    ///
    /// # Errors
    /// If the body is longer, or breaks off.
    pub fn read(&mut self, limit: usize) -> Result<Vec<u8>, TransportError> {
        let mut bytes = Vec::new();
        self.body.by_ref().take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        if bytes.len() > limit { Err(TransportError::TooLarge(limit)) } else { Ok(bytes) }
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response").field("status", &self.status).finish_non_exhaustive()
    }
}

/// Why there is no whole reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransportError {
    /// The request certainly did not reach the server.
    #[error("the server could not be reached: {0}; check the address, the network and any proxy")]
    NotSent(String),
    /// The exchange broke off. The server may have acted on the request.
    #[error("the connection broke: {0}; check the network")]
    Broken(String),
    /// The time ran out. The server may have acted on the request.
    #[error("the server did not answer in time; try again later")]
    TimedOut,
    /// The reply is longer than the caller allows.
    #[error("the reply is larger than {0} bytes; ask for less")]
    TooLarge(usize),
}

impl From<io::Error> for TransportError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::TimedOut => Self::TimedOut,
            io::ErrorKind::ConnectionRefused => Self::NotSent(error.to_string()),
            _ => Self::Broken(error.to_string()),
        }
    }
}
