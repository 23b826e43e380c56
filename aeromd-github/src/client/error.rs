use aeromd_core::Interrupted;
use aeromd_core::http::TransportError;

/// Why GitHub gave no usable answer. No message holds a token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ApiError {
    /// The host has given no access to this server.
    #[error("`{0}` is not known as a GitHub host; sign in to it, or name another repository")]
    UnknownHost(String),
    /// 401.
    #[error("GitHub did not accept the token; sign in again")]
    Unauthorized,
    /// 403 that is no rate limit.
    #[error("GitHub refused: {0}; use a token that may do this")]
    Forbidden(String),
    /// 404, which a private repository also gives.
    #[error("GitHub has no such repository or item; check its name, and that the token can see it")]
    NotFound,
    /// A rate limit.
    #[error(
        "GitHub's rate limit is reached; try again in {0} seconds, and with a token if there is none"
    )]
    RateLimited(u64),
    /// GraphQL gave an error, such as a timeout of its own, with a successful status.
    #[error("GitHub could not answer the query: {0}; try again later")]
    Query(String),
    /// Any other status.
    #[error("GitHub answered {status}: {message}; {}", if *status >= 500 { "try again later" } else { "check the request" })]
    #[non_exhaustive]
    Status {
        /// The code.
        status: u16,
        /// What GitHub said.
        message: String,
    },
    /// A redirect or a next page points to another server, which must not get the token.
    #[error("GitHub pointed to another server, which was not followed; check the API's address")]
    Elsewhere,
    /// The reply is not what the API describes.
    #[error("GitHub's reply is not understood: {0}; check the API's address, or try again")]
    Malformed(String),
    /// The requests or the time for one call ran out.
    #[error("the budget of {0} requests or 60 seconds ran out; ask for less")]
    Budget(usize),
    /// The network failed.
    #[error(transparent)]
    Transport(#[from] TransportError),
    /// The call was cancelled or timed out.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl ApiError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Interrupted(stopped) => Some(*stopped),
            _ => None,
        }
    }
}
