//! The shapes of the Language Server Protocol that both our client and a server of ours use.
//!
//! Only what is read is required, since real editors and servers leave out fields that the protocol asks for.

use std::collections::BTreeMap;

use aeromd_core::Range;
use aeromd_graph::Severity;
use aeromd_parse::SymbolKind;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// A document or a folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identifier {
    pub uri: String,
    #[serde(default)]
    pub version: Option<i32>,
}

/// It is also read from a `LocationLink`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Location {
    #[serde(alias = "targetUri")]
    pub uri: String,
    #[serde(alias = "targetSelectionRange")]
    pub range: Range,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagnostic {
    pub range: Range,
    pub severity: Option<Level>,
    pub code: Option<Value>,
    pub source: Option<String>,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentSymbol {
    pub name: String,
    pub kind: Kind,
    pub range: Range,
    pub selection_range: Range,
    pub children: Option<Vec<Self>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub range: Range,
    pub new_text: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkspaceEdit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<BTreeMap<String, Vec<TextEdit>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document_changes: Option<Vec<Operation>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Operation {
    Edit { text_document: Identifier, edits: Vec<TextEdit> },
    OnFile(FileOperation),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum FileOperation {
    Create { uri: String },
    Rename { old_uri: String, new_uri: String },
    Delete { uri: String },
}

/// A severity as the protocol numbers it.
#[derive(Clone, Copy, Debug)]
pub struct Level(pub Severity);

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(match self.0 {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note | Severity::Off => 3,
        })
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self(match u8::deserialize(input)? {
            1 => Severity::Error,
            2 => Severity::Warning,
            _ => Severity::Note,
        }))
    }
}

/// The kind of a symbol as the protocol numbers it.
#[derive(Clone, Copy, Debug)]
pub struct Kind(pub SymbolKind);

/// In either direction, the first pair that fits holds. Any other kind is a variable.
const KINDS: &[(u8, SymbolKind)] = {
    use SymbolKind as K;
    &[
        (3, K::Namespace),
        (1, K::Namespace),
        (2, K::Namespace),
        (4, K::Namespace),
        (5, K::Class),
        (5, K::Impl),
        (6, K::Method),
        (9, K::Method),
        (7, K::Property),
        (8, K::Property),
        (22, K::Property),
        (22, K::Variant),
        (10, K::Enum),
        (11, K::Interface),
        (11, K::Trait),
        (12, K::Function),
        (12, K::Macro),
        (15, K::Heading),
        (23, K::Struct),
        (26, K::Type),
    ]
};

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(KINDS.iter().find(|it| it.1 == self.0).map_or(13, |it| it.0))
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let number = u8::deserialize(input)?;
        Ok(Self(KINDS.iter().find(|it| it.0 == number).map_or(SymbolKind::Variable, |it| it.1)))
    }
}
