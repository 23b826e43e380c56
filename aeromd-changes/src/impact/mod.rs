//! What depends on a change.

mod circles;
mod history;
mod likelihood;
mod paths;
mod reach;
mod reason;
mod subject;
mod tests;
mod unseen;

use std::collections::BTreeSet;
use std::fmt;

use aeromd_core::{Coverage, Git, Scope, SkipReason, Skipped, Task, UnreadFormat, WorkspacePath};
use aeromd_graph::{CheckOptions, Doubt, Problem, Role, Severity, Verdict};
use aeromd_symbols::SymbolId;
use aeromd_symbols::dead::DeadItem;
use reach::Reach;
pub use reason::Reason;
use serde::Serialize;
use subject::Subject;

use crate::{ChangeError, Changes};

/// What else an [`impact`](Changes::impact) is about, and what it can learn from.
#[derive(Clone, Default)]
#[must_use]
pub struct ImpactOptions<'a> {
    targets: Vec<String>,
    git: Option<&'a dyn Git>,
}

impl<'a> ImpactOptions<'a> {
    /// Takes a file, a folder or a [symbol](aeromd_symbols::Subject::Named) as changed too.
    pub fn target(mut self, target: impl Into<String>) -> Self {
        self.targets.push(target.into());
        self
    }

    /// Ranks tests by what has changed together too. Where there is no history, it does nothing.
    pub fn history(self, git: &'a dyn Git) -> Self {
        Self { git: Some(git), ..self }
    }
}

impl fmt::Debug for ImpactOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImpactOptions").field("targets", &self.targets).finish_non_exhaustive()
    }
}

/// What a change breaks and reaches.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChangeImpact {
    /// The files that it is about, by path.
    pub changed: Vec<Changed>,
    /// The errors and warnings that are [new](Changes::check).
    pub broken: Vec<Problem>,
    /// What is certainly dead, now that the change has taken its last use away.
    pub unused: Vec<DeadItem>,
    /// The other code that depends on it: what uses its symbols, and then what imports its files.
    pub code: Vec<Affected>,
    /// Every file of tests that it can reach, likeliest first. Those that the graph can neither
    /// reach nor rule out come last, each with a reason that [is a doubt](Reason::is_doubt).
    pub tests: Vec<Affected>,
    /// The pages that mention its symbols, or that lead to its files, nearest first.
    pub documents: Vec<Affected>,
    /// The folders of the packages that hold the change or depend on one that does, by path.
    pub packages: Vec<WorkspacePath>,
    /// What was read.
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// A file that changed or was asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ImpactSubject"))]
#[non_exhaustive]
pub struct Changed {
    /// Its path.
    pub path: WorkspacePath,
    /// Those of its symbols that changed in more than their formatting, or were asked about.
    pub symbols: Vec<SymbolId>,
}

/// A file that a change bears on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Affected {
    /// Its path.
    pub path: WorkspacePath,
    /// The line of its nearest use of what changed, counted from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Why it is listed, as a phrase.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub reason: Reason,
    /// Its symbols that lead to what changed, nearest first. For a test, those that are tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<SymbolId>,
}

impl Affected {
    /// A file with a reason, and no place in it.
    pub fn new(path: WorkspacePath, reason: Reason) -> Self {
        Self { path, line: None, reason, symbols: Vec::new() }
    }
}

impl Changes {
    /// What the change breaks, and the code, tests and documents that depend on it.
    ///
    /// # Errors
    /// If a target is no path and fits no symbol or several, or the task is stopped.
    pub fn impact(
        &self,
        options: &ImpactOptions<'_>,
        task: &Task,
    ) -> Result<ChangeImpact, ChangeError> {
        let subject = Subject::new(self, &options.targets, task)?;
        let reach = Reach::of(self, &subject, task)?;
        let graph = self.head().package_graph(None);
        let files = tests::files(self.head(), task)?;
        let mut ranking =
            tests::Ranking::new((self, &graph), &files, (&subject, &reach), options.git, task)?;
        let mut searched = self.head().select(&Scope::default(), task)?;
        if !ranking.has_unreached() {
            // With no test left to be in doubt, a spelled name matters only where it cannot be read.
            searched = searched
                .retain(|it| !self.head().is_node(it) && UnreadFormat::of(it.name()).is_some());
        }
        let spelled = unseen::spelled(&searched, &subject, &reach, task)?;
        ranking.add_doubtful((self, &graph), &subject, (&reach, &spelled), task)?;
        let tests = ranking.tests;

        let mut coverage = self.coverage();
        let mut gaps = reach.gaps.clone();
        let unread = spelled.iter().filter(|it| it.1.verdict == Verdict::Doubt(Doubt::Unread));
        gaps.extend(unread.map(|(file, place)| {
            let message =
                format!("its format is not read, and it spells the name of `{file}`; look at it");
            Skipped::new(place.path.clone(), SkipReason::Unread, message)
        }));
        gaps.extend(subject.files.keys().filter_map(|it| self.head().unread_language(it)));
        gaps.extend(self.departed().filter_map(|it| self.base().unread_language(it)));
        let mut broken = Vec::new();
        if !self.revised.is_empty() {
            let report = self.check(&CheckOptions::default(), task)?;
            broken
                .extend(report.problems.into_iter().filter(|it| it.severity >= Severity::Warning));
            gaps.extend(report.coverage.analysis.skipped);
        }
        coverage.analysis = coverage.analysis.skipping(gaps).reading_paths();
        let packages = graph
            .dependents(subject.files.keys().chain(self.departed()))
            .into_iter()
            .cloned()
            .collect();

        let listed: BTreeSet<_> = tests.iter().map(|it| &it.path).collect();
        let is_other = |affected: &Affected| {
            let is_test = listed.contains(&affected.path) && Role::of(&affected.path) == Role::Test;
            !is_test && (affected.line.is_some() || !subject.files.contains_key(&affected.path))
        };
        let (documents, code) = reach
            .nearest_first()
            .filter(is_other)
            .partition(|it| Role::of(&it.path) == Role::Document);
        let changed =
            subject.files.into_iter().map(|(path, symbols)| Changed { path, symbols }).collect();
        let unused = self.left_unused(task)?;
        Ok(ChangeImpact { changed, broken, unused, code, tests, documents, packages, coverage })
    }
}
