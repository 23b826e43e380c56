//! Accounts for every place that spells a name.
//!
//! What the model does not see must not count as safe. So an answer starts from what a text search
//! finds in every discovered file, and gives each place one [`Verdict`].

mod files;
mod forms;
mod packages;
mod placed;
mod prose;
mod text;

use std::fmt;

use aeromd_core::{Found, LanguageInfo, Range, SkipReason, Task, UnreadFormat, WorkspacePath};
pub use files::{FileOccurrences, is_configuration};
pub use packages::PackageGraph;
pub use placed::Loader;
pub use prose::is_record;
use serde::Serialize;
pub use text::Text;

use crate::{Error, FileCategory, Selection};

/// One place that spells a name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Occurrence {
    /// Its file.
    pub path: WorkspacePath,
    /// The name in that file.
    pub range: Range,
    /// What stands there.
    pub text: String,
    /// What it is to the subject.
    pub verdict: Verdict,
}

/// What a place that spells a name is to the thing that has the name. It is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It is bound to it.
    Use,
    /// It is bound to something else, or cannot reach it.
    Other,
    /// It only speaks of it, as a comment or a changelog does.
    Prose,
    /// Nothing shows that it is one of those.
    Doubt(Doubt),
}

/// Why a place may or may not mean what it spells.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, serde::Deserialize,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Doubt {
    /// It is code whose meaning is not known, such as a call on a value of unknown type.
    Unresolved,
    /// It declares a member that could stand for the subject.
    Namesake,
    /// It is in a string.
    String,
    /// It is in a template or in markup.
    Template,
    /// It is in a configuration, a script or data.
    Setting,
    /// It is in an example that tests run.
    Example,
    /// It is in a language that is not read.
    Unread,
    /// It can make the name when it runs.
    Computed,
    /// It is a file that something may load by its place.
    Placed,
}

impl Doubt {
    /// Every reason, in order.
    pub const ALL: &[Self] = &[
        Self::Unresolved,
        Self::Namesake,
        Self::String,
        Self::Template,
        Self::Setting,
        Self::Example,
        Self::Unread,
        Self::Computed,
        Self::Placed,
    ];

    /// The name that JSON uses.
    pub fn as_str(self) -> &'static str {
        self.words().0
    }

    /// What such places are, as a phrase.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Unresolved => ("unresolved", "in code whose meaning is not known"),
            Self::Namesake => ("namesake", "declared by a type that could stand for its own"),
            Self::String => ("string", "in a string"),
            Self::Template => ("template", "in a template"),
            Self::Setting => ("setting", "in a configuration, a script or data"),
            Self::Example => ("example", "in an example that tests run"),
            Self::Unread => ("unread", "in a language that is not read"),
            Self::Computed => ("computed", "made when the program runs"),
            Self::Placed => ("placed", "loaded by its place"),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Selection {
    /// Gives each text file to `judge`, and gathers what that makes of them in path order.
    ///
    /// The coverage names each file that could not be searched. One that is no text is no gap,
    /// unless its name says that it should be.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn search<T: Send>(
        &self,
        task: &Task,
        judge: impl Fn(&Text<'_>) -> Vec<T> + Sync,
    ) -> Result<Found<T>, Error> {
        let snapshot = self.snapshot();
        let mut found = self.scan(task, |path, source| {
            Ok(judge(&Text::new(snapshot, path, source.as_str(), task)))
        })?;
        let mut gaps = std::mem::take(&mut found.coverage.analysis.skipped);
        if let Some(stale) = gaps.iter().find(|it| it.reason == SkipReason::Stale) {
            return Err(Error::stale(stale.path.clone()));
        }
        gaps.retain(|gap| match gap.reason {
            // A test's input can be misnamed on purpose.
            SkipReason::Binary => is_named_as_text(gap.path.name()) && !is_for_tests(&gap.path),
            SkipReason::TooLarge => !prose::is_record(&gap.path) && !prose::is_bulk_data(&gap.path),
            // Bytes that were not decoded can hide no ASCII name.
            SkipReason::Encoding => snapshot.is_node(&gap.path),
            _ => true,
        });
        found.coverage.analysis = found.coverage.analysis.skipping(gaps);
        Ok(found)
    }
}

fn is_for_tests(path: &WorkspacePath) -> bool {
    FileCategory::of(path) == Some(FileCategory::Fixture)
        || path.ancestors().any(|it| crate::query::is_test_folder(it.name()))
}

fn is_named_as_text(name: &str) -> bool {
    LanguageInfo::of(name).is_some()
        || UnreadFormat::of(name).is_some()
        || aeromd_parse::data::Format::of(name).is_some()
        || name.ends_with(".txt")
}
