//! The parameters that this server reads, and its failures.

use aeromd::ide::IdeError;
use aeromd::ide::protocol::Identifier;
use aeromd::{BufferEdit, Error, PathError, Position, Range, WorkspaceError};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::HostError;

pub(super) fn notification(method: &str, params: &Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

pub(super) fn params<T: DeserializeOwned>(params: &Value) -> Result<T, Fault> {
    Ok(T::deserialize(params)?)
}

/// The library would take `untitled:1` for a file's name.
pub(super) fn file(uri: &str) -> Result<&str, Error> {
    if uri.split_once(':').is_some_and(|it| it.1.starts_with('/')) {
        Ok(uri)
    } else {
        Err(PathError::Outside(uri.into()).into())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Initialize {
    pub(super) root_uri: Option<String>,
    pub(super) workspace_folders: Option<Vec<Identifier>>,
    #[serde(default)]
    pub(super) capabilities: Value,
    #[serde(default)]
    pub(super) initialization_options: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Synced {
    pub(super) text_document: Document,
    #[serde(default)]
    pub(super) content_changes: Vec<BufferEdit>,
    pub(super) text: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Document {
    pub(super) uri: String,
    pub(super) version: Option<i32>,
    pub(super) text: Option<String>,
}

/// Any request about a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Question {
    pub(super) text_document: Identifier,
    #[serde(default)]
    pub(super) position: Position,
    #[serde(default)]
    pub(super) new_name: String,
    #[serde(default)]
    pub(super) range: Range,
    #[serde(default)]
    pub(super) context: Value,
}

#[derive(Deserialize)]
pub(super) struct Search {
    pub(super) query: String,
}

#[derive(Deserialize)]
pub(super) struct Watched {
    pub(super) changes: Vec<Identifier>,
}

#[derive(Deserialize)]
pub(super) struct Folders {
    pub(super) event: FolderChange,
}

#[derive(Deserialize)]
pub(super) struct FolderChange {
    pub(super) added: Vec<Identifier>,
    pub(super) removed: Vec<Identifier>,
}

#[derive(Deserialize)]
pub(super) struct Deletions {
    pub(super) files: Vec<Identifier>,
}

#[derive(Deserialize)]
pub(super) struct Renames {
    pub(super) files: Vec<Rename>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rename {
    pub(super) old_uri: String,
    pub(super) new_uri: String,
}

/// An item of a call hierarchy, as it comes back. Its data is the symbol's id.
#[derive(Deserialize)]
pub(super) struct Calls {
    pub(super) item: Item,
}

#[derive(Deserialize)]
pub(super) struct Item {
    pub(super) data: String,
}

/// The protocol's numbers for errors.
#[derive(Clone, Copy, Debug)]
pub(super) enum Code {
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    NotInitialized = -32002,
    ContentModified = -32801,
    RequestFailed = -32803,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{1}")]
    Protocol(Code, &'static str),
    #[error("the parameters are not the protocol's: {0}")]
    Params(#[from] serde_json::Error),
    #[error(
        "this would create, rename or delete a file, which the editor does not offer; use `aeromd mv` or `aeromd rename`"
    )]
    FileOperation,
    #[error(transparent)]
    Library(#[from] Error),
    /// A request for a change, whose failure the user must see.
    #[error(transparent)]
    Refusal(Box<Self>),
    #[error(transparent)]
    Host(#[from] HostError),
}

impl From<IdeError> for Fault {
    fn from(error: IdeError) -> Self {
        Self::Library(error.into())
    }
}

impl Fault {
    /// An editor shows every error, and asks about whatever is under the mouse. So where there is
    /// nothing to ask about, the answer is empty.
    pub(super) fn into_answer(self) -> Result<Value, Value> {
        let code = match &self {
            Self::Library(
                Error::NotFound { .. }
                | Error::WrongTarget { .. }
                | Error::Workspace(
                    WorkspaceError::Path(_)
                    | WorkspaceError::Excluded(_)
                    | WorkspaceError::NotANode(_)
                    | WorkspaceError::Read { .. },
                ),
            ) => return Ok(Value::Null),
            Self::Library(Error::Stale(_)) => Code::ContentModified,
            Self::Protocol(code, _) => *code,
            Self::Params(_) => Code::InvalidParams,
            _ => Code::RequestFailed,
        };
        Err(json!({"code": code as i32, "message": self.to_string()}))
    }
}
