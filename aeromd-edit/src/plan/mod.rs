//! Edits as values that can be read, stored and applied later.

mod apply;
mod cache;
mod check;
mod diff;
mod doubts;
mod draft;
mod error;
mod journal;
mod proof;
mod record;
mod step;
mod undo;

use std::collections::BTreeSet;

use aeromd_core::{ContentVersion, Language, Range, Task, WorkspacePath};
use aeromd_graph::{Error, Snapshot};
pub use apply::Applied;
pub use cache::PlanCache;
pub use doubts::Doubts;
pub use draft::Draft;
pub use error::PlanError;
pub use journal::{Journal, Settlement, Unfinished};
pub(crate) use proof::{Promise, is_forbidden};
use serde::{Deserialize, Serialize};

use crate::{Concern, Location, Mention};

const FORMAT_VERSION: u32 = 1;

/// Text edits, and then moves, creations and deletions, bound to the files they were made from.
///
/// Edits name files by their paths before any move. An editor can apply the parts itself, to get
/// undo, once [`changes`](Self::changes) has accepted the plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct EditPlan {
    /// The version of this format.
    pub version: u32,
    /// What it does, in a line.
    pub title: String,
    /// The files to edit, by path.
    pub edits: Vec<FileEdit>,
    /// The files and folders to move.
    pub moves: Vec<Move>,
    /// The files to make.
    pub creations: Vec<Creation>,
    /// The files to delete.
    pub deletions: Vec<Deletion>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scope: Option<Captured>,
    /// A hash of all the rest. It shows damage, and is no defence against forgery.
    fingerprint: String,
}

/// Every file of some languages, as one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Captured {
    languages: Vec<Language>,
    /// The names of the other files that count, where those are not the `implied_manifests`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    manifests: Option<Vec<String>>,
    version: ContentVersion,
}

impl Captured {
    fn new(snapshot: &Snapshot, languages: Vec<Language>, task: &Task) -> Result<Self, Error> {
        let manifests: BTreeSet<_> = languages.iter().flat_map(|it| it.info().manifests).collect();
        let is_implied = manifests == Self::implied_manifests(&languages).iter().collect();
        let manifests = (!is_implied).then(|| manifests.iter().map(ToString::to_string).collect());
        let unbound = Self { languages, manifests, version: ContentVersion::of("") };
        Ok(Self { version: unbound.current_version(snapshot, task)?, ..unbound })
    }

    /// Stored plans rely on these lists, so they stay as they are when a language's own grows.
    fn implied_manifests(languages: &[Language]) -> &'static [&'static str] {
        match languages.iter().any(|it| it.as_str() == "python") {
            true => &["pyproject.toml", "setup.cfg", "pyrightconfig.json", "ty.toml"],
            false => &["package.json", "tsconfig.json", "jsconfig.json"],
        }
    }

    /// Every file of the languages, and the configuration that decides where their imports lead.
    fn current_version(&self, snapshot: &Snapshot, task: &Task) -> Result<ContentVersion, Error> {
        let is_in_scope = |path: &WorkspacePath| match (Language::of(path.name()), &self.manifests)
        {
            (Some(language), _) => self.languages.contains(&language),
            (None, Some(manifests)) => manifests.iter().any(|name| name == path.name()),
            (None, None) => Self::implied_manifests(&self.languages).contains(&path.name()),
        };
        check::version_of(snapshot, is_in_scope, task)
    }
}

/// The edits of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FileEdit {
    /// The file's id.
    pub path: String,
    /// The text that the ranges are in.
    pub version: ContentVersion,
    /// In order, and none overlaps another.
    pub edits: Vec<TextEdit>,
}

/// One replacement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct TextEdit {
    /// What to replace.
    pub range: Range,
    /// What is there.
    pub old_text: String,
    /// What to put there, with the file's own line endings.
    pub new_text: String,
}

/// A new name for a file or folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Move {
    /// Its id.
    pub from: String,
    /// Its new id, where nothing may be.
    pub to: String,
    /// The names and texts of the files that move.
    pub version: ContentVersion,
}

/// A new file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Creation {
    /// Its id, where nothing may be.
    pub path: String,
    /// Its text.
    pub text: String,
}

/// A text file to delete.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Deletion {
    /// Its id.
    pub path: String,
    /// The text that it must still have.
    pub version: ContentVersion,
}

/// A plan, with what a person needs to judge it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// The plan.
    pub plan: EditPlan,
    /// What it changes, as a unified diff in Git's form.
    pub diff: String,
    /// References that it breaks, and other reasons for care.
    pub concerns: Vec<Concern>,
    /// The doubts that a person has taken on, by including them or by [accepting](Self::accept)
    /// them. They are not proved.
    pub accepted: Vec<Concern>,
    /// The places of those concerns that spell the old name or path, and that it leaves alone.
    pub unconfirmed: Vec<Location>,
    /// Other text that spells the old name or path.
    pub mentions: Vec<Mention>,
}

impl Preview {
    /// Whether nothing is known, or suspected, to break.
    pub fn is_complete(&self) -> bool {
        self.concerns.is_empty()
    }
}

impl EditPlan {
    /// A short name for exactly this plan.
    pub fn id(&self) -> &str {
        &self.fingerprint
    }

    /// Reads a plan that was stored or sent as JSON.
    ///
    /// # Errors
    /// If it is damaged, or a later release wrote it.
    pub fn from_json(json: &serde_json::Value) -> Result<Self, PlanError> {
        match json["version"].as_u64() {
            Some(version) if version > FORMAT_VERSION.into() => Err(PlanError::Newer(version)),
            _ => aeromd_core::stored::from_json(json).map_err(PlanError::Damaged),
        }
    }

    fn expected_fingerprint(&self) -> String {
        let Self { version, title, edits, moves, creations, deletions, scope, fingerprint: _ } =
            self;
        let json =
            serde_json::to_string(&(version, title, edits, moves, creations, deletions, scope));
        ContentVersion::of(&json.unwrap_or_default()).to_string()
    }
}
