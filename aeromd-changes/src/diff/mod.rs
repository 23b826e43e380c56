//! What came, went, moved or changed.

mod files;
mod shape;
mod symbols;

use std::collections::BTreeMap;
use std::fmt;

use aeromd_core::{Coverage, Order, WorkspacePath};
use aeromd_graph::Edge;
use aeromd_symbols::{Symbol, SymbolId};
pub(crate) use files::{Revised, differs, files};
use serde::Serialize;
pub(crate) use symbols::symbols;

use crate::Changes;

/// All that differs between two snapshots.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// By path.
    pub files: Vec<FileChange>,
    /// By path and position.
    pub symbols: Vec<SymbolChange>,
    /// By source and target. An edge that only follows a moved file is no change.
    pub edges: Vec<EdgeChange>,
    /// What was read.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// What became of a file, a symbol or an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ChangeStatus"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It is new.
    Added,
    /// It is gone.
    Removed,
    /// A file has another path, or a symbol is in another file or type.
    Moved,
    /// A symbol has another name.
    Renamed,
    /// It is where it was, and differs.
    Modified,
}

/// The greatest way in which two versions differ, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "EditKind"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Edit {
    /// Spaces, line breaks, the style of quotes, or needless parentheses and commas.
    Formatting,
    /// Comments or docstrings.
    Comments,
    /// What a symbol does, or what a file says.
    Body,
    /// What stands before a symbol's body.
    Signature,
}

/// A file that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FileChange {
    /// Its path, or the path that it had.
    pub path: WorkspacePath,
    /// Its earlier path, if it moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_path: Option<WorkspacePath>,
    /// What became of it.
    pub status: Status,
    /// How its two versions differ, if there are two and they do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<Edit>,
}

/// A symbol that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SymbolChange {
    /// As it is, or as it was if it is gone.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Its earlier id, if it moved or was renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_id: Option<SymbolId>,
    /// What became of it.
    pub status: Status,
    /// How its two versions differ, apart from its name and its members.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<Edit>,
}

/// An edge of the file graph that came or went, or has other kinds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EdgeChange {
    /// As it is, or as it was if it is gone.
    #[serde(flatten)]
    pub edge: Edge,
    /// What became of it.
    pub status: Status,
}

pub(crate) fn edges(changes: &Changes) -> Vec<EdgeChange> {
    let ends = |edge: &Edge| (edge.source.clone(), edge.target.clone());
    let followed = |mut edge: Edge| {
        edge.source = changes.followed(&edge.source).clone();
        edge.target = changes.followed(&edge.target).clone();
        (ends(&edge), edge)
    };
    let mut earlier: BTreeMap<_, _> =
        changes.base().graph().edges.into_iter().map(followed).collect();
    let mut found = Vec::new();
    for edge in changes.head().graph().edges {
        match earlier.remove(&ends(&edge)) {
            None => found.push(EdgeChange { edge, status: Status::Added }),
            Some(was) if was != edge => found.push(EdgeChange { edge, status: Status::Modified }),
            Some(_) => {}
        }
    }
    found.extend(earlier.into_values().map(|edge| EdgeChange { edge, status: Status::Removed }));
    found.order_by_key(|it| ends(&it.edge));
    found
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Renamed => "renamed",
            Self::Modified => "modified",
        })
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Formatting => "formatting",
            Self::Comments => "comments",
            Self::Body => "body",
            Self::Signature => "signature",
        })
    }
}
