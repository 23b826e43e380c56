use serde::Serialize;

use crate::Position;

/// What the host reports about an open document. Its text is never part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DocumentState {
    /// The editor's name for its language.
    pub language_id: String,
    /// The editor's version number, which grows with each edit.
    pub version: i64,
    /// Whether it has unsaved changes.
    pub dirty: bool,
    /// Its cursors and selections, the primary one first.
    pub selections: Vec<TextSelection>,
}

impl DocumentState {
    /// A saved document with no cursor.
    pub fn new(language_id: &str, version: i64) -> Self {
        Self { language_id: language_id.into(), version, dirty: false, selections: Vec::new() }
    }
}

/// A selection, or a bare cursor if both ends are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TextSelection {
    /// Where it started.
    pub anchor: Position,
    /// Where the cursor is.
    pub active: Position,
}

/// All that an agent may know of the editor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SharedContext {
    /// The URI of the chosen folder.
    pub folder: String,
    /// The URI of the focused document, if that is one of `documents`.
    pub active_document: Option<String>,
    /// The granted documents, by URI.
    pub documents: Vec<SharedDocument>,
}

/// One granted document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SharedDocument {
    /// Its URI, as the host gave it.
    pub uri: String,
    /// Its state.
    #[serde(flatten)]
    pub state: DocumentState,
}
