//! The parts of the protocol's messages that this server reads, and its failures.

use aeromd::ide::{BufferEdit, IdeError};
use aeromd::parse::SymbolKind;
use aeromd::{Error, PathError, Position};
use lsp_server::{ErrorCode, ResponseError};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::Failure;

pub(super) fn params<T: DeserializeOwned>(params: Value) -> Result<T, Fault> {
    Ok(serde_json::from_value(params)?)
}

#[derive(Deserialize)]
pub(super) struct Uri(String);

impl Uri {
    /// The library would take `untitled:1` for a file's name.
    pub(super) fn file(&self) -> Result<&str, Error> {
        if self.0.starts_with("file:/") {
            Ok(&self.0)
        } else {
            Err(PathError::Outside(self.0.clone()).into())
        }
    }
}

impl std::ops::Deref for Uri {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

#[derive(Deserialize)]
pub(super) struct Named {
    pub(super) uri: Uri,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Initialize {
    pub(super) root_uri: Option<Uri>,
    pub(super) workspace_folders: Option<Vec<Named>>,
    #[serde(default)]
    pub(super) capabilities: Value,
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
    pub(super) uri: Uri,
    pub(super) version: Option<i32>,
    pub(super) text: Option<String>,
}

/// Any request about a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Question {
    pub(super) text_document: Named,
    #[serde(default)]
    pub(super) position: Position,
    #[serde(default)]
    pub(super) new_name: String,
}

#[derive(Deserialize)]
pub(super) struct Search {
    pub(super) query: String,
}

#[derive(Deserialize)]
pub(super) struct Watched {
    pub(super) changes: Vec<Named>,
}

#[derive(Deserialize)]
pub(super) struct Folders {
    pub(super) event: FolderChange,
}

#[derive(Deserialize)]
pub(super) struct FolderChange {
    pub(super) added: Vec<Named>,
    pub(super) removed: Vec<Named>,
}

#[derive(Deserialize)]
pub(super) struct Renames {
    pub(super) files: Vec<Rename>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rename {
    pub(super) old_uri: Uri,
    pub(super) new_uri: Uri,
}

pub(super) fn symbol_kind(kind: SymbolKind) -> u8 {
    match kind {
        SymbolKind::Namespace => 3,
        SymbolKind::Class | SymbolKind::Impl => 5,
        SymbolKind::Method => 6,
        SymbolKind::Property => 7,
        SymbolKind::Enum => 10,
        SymbolKind::Interface | SymbolKind::Trait => 11,
        SymbolKind::Function | SymbolKind::Macro => 12,
        SymbolKind::Heading => 15,
        SymbolKind::Variant => 22,
        SymbolKind::Struct => 23,
        SymbolKind::Type => 26,
        _ => 13,
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{1}")]
    Protocol(ErrorCode, &'static str),
    #[error("the parameters are not the protocol's: {0}")]
    Params(#[from] serde_json::Error),
    #[error("cannot open a workspace folder: {0}; open one on this machine")]
    Folder(#[from] std::io::Error),
    #[error(transparent)]
    Ide(#[from] IdeError),
    #[error(transparent)]
    Host(#[from] Failure),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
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
