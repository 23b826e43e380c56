//! The parameters that this server reads, and its failures.

use aeromd::ide::protocol::Identifier;
use aeromd::ide::{BufferEdit, IdeError};
use aeromd::{Error, PathError, Position, Range};
use lsp_server::{ErrorCode, ResponseError};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::Failure;

pub(super) fn params<T: DeserializeOwned>(params: Value) -> Result<T, Fault> {
    Ok(serde_json::from_value(params)?)
}

/// The library would take `untitled:1` for a file's name.
pub(super) fn file(uri: &str) -> Result<&str, Error> {
    if uri.starts_with("file:/") { Ok(uri) } else { Err(PathError::Outside(uri.into()).into()) }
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

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{1}")]
    Protocol(ErrorCode, &'static str),
    #[error("the parameters are not the protocol's: {0}")]
    Params(#[from] serde_json::Error),
    #[error("cannot open a workspace folder: {0}; open one on this machine")]
    Folder(#[from] std::io::Error),
    #[error(
        "this would create or rename a file, which the editor does not offer; use `aeromd mv` or `aeromd rename`"
    )]
    FileOperation,
    #[error(transparent)]
    Ide(#[from] IdeError),
    /// A request for a change, whose failure the user must see.
    #[error(transparent)]
    Refusal(Box<Self>),
    #[error(transparent)]
    Host(#[from] Failure),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Ide(error.into())
    }
}

impl From<aeromd::symbols::SymbolError> for Fault {
    fn from(error: aeromd::symbols::SymbolError) -> Self {
        Self::Ide(error.into())
    }
}

impl Fault {
    /// An editor shows every error, and asks about whatever is under the mouse. So a file or a
    /// position that the workspace does not hold has an empty answer.
    pub(super) fn into_answer(self) -> Result<Value, ResponseError> {
        const REQUEST_FAILED: i32 = -32803;
        let code = match &self {
            Self::Ide(IdeError::Workspace(_) | IdeError::Position { .. }) => {
                return Ok(Value::Null);
            }
            Self::Protocol(code, _) => *code as i32,
            Self::Params(_) => ErrorCode::InvalidParams as i32,
            _ => REQUEST_FAILED,
        };
        Err(ResponseError { code, message: self.to_string(), data: None })
    }
}
