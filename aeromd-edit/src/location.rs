use aeromd_core::{Range, WorkspacePath};
use serde::Serialize;

/// A file, in the workspace or not.
///
/// This enum is closed: a file is inside the roots or it is not, so a `match` needs no wildcard.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Document {
    /// One inside the roots.
    Path(WorkspacePath),
    /// Any other, by the URI that its provider gave.
    Uri(String),
}

/// A stretch of a file. In JSON it has `path` or `uri`, and `range`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Location {
    /// The file.
    #[serde(flatten)]
    pub document: Document,
    /// The stretch.
    pub range: Range,
}

impl Location {
    /// A stretch of a file.
    pub fn new(document: Document, range: Range) -> Self {
        Self { document, range }
    }
}
