use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::output::clipped;
use crate::Interrupted;

/// Why a tool gave no data.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{code}: {message}")]
#[non_exhaustive]
pub struct ToolError {
    /// The kind of failure, for programs.
    pub code: ErrorCode,
    /// The cause and the remedy, for people and models.
    pub message: String,
    /// More facts, such as the `field` at fault.
    pub details: Map<String, Value>,
}

impl ToolError {
    /// A failure. The message is cut at 1,024 bytes, since it may quote the input.
    pub fn new(code: ErrorCode, message: impl fmt::Display) -> Self {
        Self { code, message: clipped(&message.to_string(), 1024).into(), details: Map::new() }
    }

    /// A fault in one field of the input.
    pub fn invalid(field: &str, message: impl fmt::Display) -> Self {
        let field = clipped(field, 128);
        Self::new(ErrorCode::InvalidInput, format_args!("`{field}`: {message}"))
            .with("field", &*field)
    }

    /// Adds a detail.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.details.insert(name.into(), value.into());
        self
    }

    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self.code {
            ErrorCode::Cancelled => Some(Interrupted::Cancelled),
            ErrorCode::Timeout => Some(Interrupted::TimedOut),
            _ => None,
        }
    }
}

/// Keeps each code's name, meaning and place in the list together.
macro_rules! error_codes {
    ($($variant:ident = $name:literal: $meaning:literal,)*) => {
        /// Every way in which a tool can fail.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorCode {
            $(#[doc = $meaning] $variant,)*
        }

        impl ErrorCode {
            /// Every code, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that JSON uses.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it means, in a sentence.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }
    };
}

error_codes! {
    UnknownTool = "UNKNOWN_TOOL": "No tool has this name. `details.tools` lists those that exist.",
    InvalidInput = "INVALID_INPUT": "A field is unknown, missing, mistyped or out of range. `details.field` names it.",
    OutsideWorkspace = "OUTSIDE_WORKSPACE": "The path lies in no root.",
    NotFound = "NOT_FOUND": "No discovered file has this path, or there is no such symbol, GitHub item or codemap.",
    Excluded = "EXCLUDED": "Discovery leaves the path out, or it passes through a symbolic link.",
    UnsupportedFile = "UNSUPPORTED_FILE": "The tool needs a file in a language that is read.",
    BinaryFile = "BINARY_FILE": "The file is not text.",
    TooLarge = "TOO_LARGE": "The file or the result is past a limit.",
    Unreadable = "UNREADABLE": "The file system refused.",
    StaleSource = "STALE_SOURCE": "The file changed after the workspace last saw it.",
    Refused = "REFUSED": "The edit could change what the code does, or the analysis is incomplete. `details.blockers` says where.",
    InvalidPlan = "INVALID_PLAN": "The plan is damaged, overlaps itself, is empty, or is of a newer format.",
    Conflict = "CONFLICT": "Something is in the way: another file, an unsaved buffer, or bytes that an edit would lose.",
    NotApproved = "NOT_APPROVED": "The host's user has not agreed.",
    WriteFailed = "WRITE_FAILED": "A write failed. `details.changed` lists the paths that were changed before it.",
    InvalidDocument = "INVALID_DOCUMENT": "A stored document is damaged or of a newer format. It was left as it is.",
    Unauthorized = "UNAUTHORIZED": "GitHub or a model service did not accept the token, or it may not do this.",
    RateLimited = "RATE_LIMITED": "A service's rate limit is reached. `details.retryAfterSeconds` says for how long.",
    RemoteError = "REMOTE_ERROR": "The network or the server failed.",
    Uncertain = "UNCERTAIN": "A review may or may not have been published. Submit again to find out.",
    AccessDisabled = "ACCESS_DISABLED": "The user has not enabled editor context.",
    BackendUnavailable = "BACKEND_UNAVAILABLE": "What the tool needs is not built in or not set up. The message says how to get it.",
    ProviderError = "PROVIDER_ERROR": "A provider that the host supplied failed, or a model's reply could not be used.",
    Timeout = "TIMEOUT": "The deadline passed.",
    Cancelled = "CANCELLED": "The caller cancelled.",
    Internal = "INTERNAL": "A fault in AeroMD or its host.",
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
