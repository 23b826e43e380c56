//! The change that a review is about.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Guidance, Override};

pub(crate) const MOST_FILES: usize = 50;
pub(crate) const MOST_GUIDANCE: usize = 20;
pub(crate) const MOST_OMISSIONS: usize = 100;
/// These are in characters.
pub(crate) const LONGEST_TEXT: usize = 100_000;
pub(crate) const LARGEST_CONTEXT: usize = 500_000;
pub(crate) const LARGEST_RESULTS: usize = 100_000;

/// A change, as the caller attests it. Its head is the workspace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Input {
    /// The commit that it starts from.
    pub base: Option<String>,
    /// The commit that it ends at. Without one, the review cannot be published.
    pub head: Option<String>,
    /// The root's path in its repository, with a final `/`.
    pub prefix: String,
    /// The text files that it changes or adds, at most 50.
    pub changes: Vec<FileChange>,
    /// Every other path that it touches, at most 100.
    pub omissions: Vec<Omission>,
    /// Whether those two lists are the whole change.
    pub inventory_complete: bool,
    /// At most 20 files.
    pub guidance: Vec<Guidance>,
    /// The request's own changes to the rules.
    pub rules: BTreeMap<String, Override>,
    /// The names of the checks without which the review is incomplete.
    pub required_checks: Vec<String>,
    /// Whether to give the changed lines alone, each hunk with its symbol, callers and tests. Files
    /// can then be of any size.
    pub by_hunks: bool,
    /// Whether the checkout keeps some of its files off the disk, and so out of the graph.
    #[serde(skip)]
    pub(crate) is_sparse: bool,
}

/// A file that exists as text at the head.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct FileChange {
    /// Its id.
    pub path: String,
    /// Its text at the base. A new file has none.
    pub base_text: Option<String>,
    /// If given, the workspace must have this text.
    pub head_text: Option<String>,
    /// Its id at the base, if it was renamed. That must be among the omissions.
    pub previous_path: Option<String>,
}

/// A changed path that is not reviewed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Omission {
    /// Its id.
    pub path: String,
    /// Why.
    pub reason: OmissionReason,
}

/// Why a path is not reviewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OmissionReason {
    /// It no longer exists.
    Deleted,
    /// It is not text.
    Binary,
    /// One of its texts is past 100,000 characters.
    Oversized,
    /// It is the old name of a file.
    RenamedFrom,
    /// The review has no room for it.
    Budget,
    /// Anything else, such as a link or an ignored file.
    Other,
}

impl FileChange {
    /// A file with its text at the base, or with `None` a new file.
    pub fn new(path: &str, base_text: Option<&str>) -> Self {
        Self {
            path: path.into(),
            base_text: base_text.map(Into::into),
            head_text: None,
            previous_path: None,
        }
    }
}

impl Omission {
    /// A path that is left out.
    pub fn new(path: &str, reason: OmissionReason) -> Self {
        Self { path: path.into(), reason }
    }
}
