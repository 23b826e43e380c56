//! Requests to one host, under a budget.

mod error;
pub(crate) mod graphql;
pub(crate) mod rest;

use std::fmt;
use std::time::Duration;

use aeromd_core::http::{Request, Response, Transport};
use aeromd_core::{Clock, Task};
pub use error::ApiError;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Repository;
use crate::repository::PUBLIC_HOST;

const TIME_BUDGET: Duration = Duration::from_secs(60);
/// GitHub asks for a minute where it names no time.
const USUAL_WAIT: u64 = 60;
const LARGEST_REPLY: usize = 32 << 20;

/// Says which hosts may be asked, and with which token.
pub trait Credentials: Send + Sync {
    /// How to reach a host. For `None`, nothing is sent to it.
    fn access(&self, host: &str) -> Option<Access>;
}

impl<F: Fn(&str) -> Option<Access> + Send + Sync> Credentials for F {
    fn access(&self, host: &str) -> Option<Access> {
        self(host)
    }
}

/// One host's API, and perhaps a token, which goes nowhere else.
#[derive(Clone)]
#[must_use]
pub struct Access {
    api: String,
    token: Option<String>,
}

impl Access {
    /// The usual API of a host, without a token.
    pub fn to(host: &str) -> Self {
        let is_cloud = host == PUBLIC_HOST || host.ends_with(".ghe.com");
        Self::at(&if is_cloud {
            format!("https://api.{host}")
        } else {
            format!("https://{host}/api/v3")
        })
    }

    /// The REST API at this address, without a token.
    pub fn at(api: &str) -> Self {
        Self { api: api.trim_end_matches('/').into(), token: None }
    }

    /// Adds a token, unless it is blank.
    pub fn token(self, token: &str) -> Self {
        Self { token: Some(token.trim().to_owned()).filter(|it| !it.is_empty()), ..self }
    }
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Access").field("api", &self.api).finish_non_exhaustive()
    }
}

pub(crate) struct Client<'a> {
    transport: &'a dyn Transport,
    clock: &'a dyn Clock,
    task: &'a Task,
    access: Access,
    pub(crate) repository: &'a Repository,
    deadline: Duration,
    budget: usize,
    pub(crate) requests_left: usize,
}

/// A successful reply.
pub(crate) struct Reply {
    pub(crate) body: Vec<u8>,
    /// The address of the next page.
    pub(crate) next: Option<String>,
    /// How many more requests the rate limit allows, where there is one.
    pub(crate) allowance: Option<u64>,
    /// The seconds until a rate limit ends, which GraphQL reports with a successful status.
    pub(crate) wait: Option<u64>,
}

impl Reply {
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, ApiError> {
        // serde's own message could quote the reply.
        serde_json::from_slice(&self.body).map_err(|error| {
            ApiError::Malformed(format!(
                "it is cut or has another shape at byte {}",
                error.column()
            ))
        })
    }
}

impl<'a> Client<'a> {
    pub(crate) fn new(
        transport: &'a dyn Transport,
        clock: &'a dyn Clock,
        access: Access,
        repository: &'a Repository,
        budget: usize,
        task: &'a Task,
    ) -> Self {
        Self {
            transport,
            clock,
            task,
            access,
            repository,
            deadline: clock.now() + TIME_BUDGET,
            budget,
            requests_left: budget,
        }
    }

    pub(crate) fn has_token(&self) -> bool {
        self.access.token.is_some()
    }

    pub(crate) fn api_url(&self, path: &str) -> String {
        format!("{}{path}", self.access.api)
    }

    /// The address of something in the repository.
    pub(crate) fn url(&self, path: &str) -> String {
        format!(
            "{}/repos/{}/{}{path}",
            self.access.api,
            self.repository.owner(),
            self.repository.name()
        )
    }

    pub(crate) fn get<T: DeserializeOwned>(&mut self, path: &str) -> Result<T, ApiError> {
        self.send(Request::get(self.url(path)))?.json()
    }

    pub(crate) fn graphql(&mut self, body: &Value) -> Result<Reply, ApiError> {
        let api = &self.access.api;
        self.send(Request::post_json(
            format!("{}/graphql", api.strip_suffix("/v3").unwrap_or(api)),
            body.to_string(),
        ))
    }

    /// Follows the redirects of a renamed repository, and retries nothing.
    pub(crate) fn send(&mut self, mut request: Request) -> Result<Reply, ApiError> {
        if !request.headers.iter().any(|(name, _)| name == "accept") {
            request = request.header("accept", "application/vnd.github+json");
        }
        request =
            request.header("x-github-api-version", "2022-11-28").header("user-agent", "aeromd");
        if let Some(token) = &self.access.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        loop {
            self.task.check()?;
            let origin = |url: &'_ str| url.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
            if origin(&request.url) != origin(&self.access.api) {
                return Err(ApiError::Elsewhere);
            }
            let time_left = self.deadline.saturating_sub(self.clock.now());
            self.requests_left = self
                .requests_left
                .checked_sub(1)
                .filter(|_| !time_left.is_zero())
                .ok_or(ApiError::Budget(self.budget))?;
            self.task.report("fetch", self.budget - self.requests_left, None);
            request.timeout = self
                .task
                .time_left()
                .map_or(time_left, |it| it.min(time_left))
                .min(Duration::from_secs(30));
            let mut response = self.transport.send(&request)?;
            match (response.status, response.header("location")) {
                (307, Some(location)) => request.url = location.into(),
                (301 | 302, Some(location)) if request.body.is_none() => {
                    request.url = location.into()
                }
                (200..=299, _) => {
                    return Ok(Reply {
                        next: next_page(&response),
                        allowance: number(&response, "x-ratelimit-remaining"),
                        wait: self.wait(&response),
                        body: response.read(LARGEST_REPLY)?,
                    });
                }
                _ => return Err(self.failure(response)),
            }
        }
    }

    /// What a server said, without the token that a careless one may repeat.
    pub(crate) fn quoted(&self, said: &str) -> String {
        let said =
            self.access.token.iter().fold(said.to_owned(), |said, token| said.replace(token, "…"));
        said[..said.floor_char_boundary(300)].into()
    }

    fn wait(&self, response: &Response) -> Option<u64> {
        let is_used_up = number(response, "x-ratelimit-remaining") == Some(0);
        let reset = number(response, "x-ratelimit-reset").filter(|_| is_used_up);
        number(response, "retry-after")
            .or(reset.map(|it| it.saturating_sub(self.clock.now().as_secs())))
    }

    fn failure(&self, mut response: Response) -> ApiError {
        let body: Value = response
            .read(1 << 16)
            .ok()
            .and_then(|it| serde_json::from_slice(&it).ok())
            .unwrap_or_default();
        let details = body["errors"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|it| it.as_str().or(it["message"].as_str()));
        let message = self.quoted(
            &std::iter::once(body["message"].as_str().unwrap_or("no reason given"))
                .chain(details)
                .collect::<Vec<_>>()
                .join(": "),
        );
        let wait = self.wait(&response);
        match response.status {
            401 => ApiError::Unauthorized,
            403 if wait.is_none() && !message.to_lowercase().contains("rate limit") => {
                ApiError::Forbidden(message)
            }
            403 | 429 => ApiError::RateLimited(wait.unwrap_or(USUAL_WAIT)),
            404 => ApiError::NotFound,
            status => ApiError::Status { status, message },
        }
    }
}

fn number(response: &Response, header: &str) -> Option<u64> {
    response.header(header)?.parse().ok()
}

fn next_page(response: &Response) -> Option<String> {
    let link = response.header("link")?.split('<').find(|link| link.contains(r#"rel="next""#))?;
    Some(link.split_once('>')?.0.into())
}
