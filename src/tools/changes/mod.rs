//! The tools that compare the workspace with its history.

mod get_change_impact;
mod get_changes;
mod get_stale_documents;

use std::collections::BTreeSet;

use super::{Context, ErrorCode, ToolError};
use crate::changes::{
    self, Affected, ChangeError, ChangeImpact, Changes, ImpactOptions, Reason, StaleSection,
};
use crate::codemap::{Check, Library, Report};
use crate::{Found, Scope, WorkspacePath};

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<get_changes::GetChanges>();
    registry.add_built_in::<get_change_impact::GetChangeImpact>();
    registry.add_built_in::<get_stale_documents::GetStaleDocuments>();
}

impl Context {
    /// What differs from `base` in `head`. Without a head, that is the workspace with its unsaved
    /// buffers, and the base is where it branched off.
    ///
    /// # Errors
    /// If the host has no Git, or a revision cannot be read.
    pub fn changes(&self, base: &str, head: Option<&str>) -> Result<Changes, ToolError> {
        let (snapshot, git, task) = (self.snapshot(), self.git()?, self.task());
        let graph = self.navigator.symbols(snapshot);
        Ok(match head {
            None => Changes::since(&snapshot.past(git, base, task)?, graph, task)?,
            Some(head) => {
                let (past, later) = snapshot.revisions(git, [base, head], task)?;
                Changes::since(&past, graph.at(&later), task)?
            }
        })
    }

    /// The impact of what changed since a revision, and of some files, folders or symbols. With
    /// neither, that of what is not committed. Saved codemaps are among its documents.
    ///
    /// # Errors
    /// If a revision cannot be read, or a target is no path and no one symbol.
    pub fn impact(
        &self,
        since: Option<&str>,
        targets: &[String],
    ) -> Result<ChangeImpact, ToolError> {
        let changes = match since.or(targets.is_empty().then_some("HEAD")) {
            Some(base) => self.changes(base, None)?,
            None => Changes::none(self.navigator.symbols(self.snapshot())),
        };
        let options = targets.iter().fold(ImpactOptions::default(), ImpactOptions::target);
        let options = self.git.as_deref().into_iter().fold(options, ImpactOptions::history);
        let mut impact = changes.impact(&options, self.task())?;

        let moved = changes.files().filter_map(|it| it.previous_path.as_ref());
        let changed: BTreeSet<_> = impact.changed.iter().map(|it| &it.path).chain(moved).collect();
        for (path, report) in self.saved_codemaps() {
            let locations = report.traces().flat_map(|(_, trace)| &trace.locations);
            let mut files = locations.filter_map(|it| self.snapshot().path(&it.file).ok());
            let cited = files.find(|it| changed.contains(it));
            impact.documents.extend(cited.map(|file| Affected::new(path, Reason::Cites(file))));
        }
        Ok(impact)
    }

    /// The [stale](changes::stale) sections of the pages in a scope, after the traces of saved
    /// codemaps whose lines have changed.
    ///
    /// # Errors
    /// If the host has no Git, or a revision cannot be read.
    pub fn stale(&self, scope: &Scope) -> Result<Found<StaleSection>, ToolError> {
        let graph = self.navigator.symbols(self.snapshot());
        let mut found = changes::stale(&graph, self.git()?, scope, self.task())?;
        let mut traces = Vec::new();
        for (path, report) in self.saved_codemaps().filter(|(path, _)| scope.contains(path)) {
            for (step, trace) in report.traces() {
                let stale =
                    step.checks.iter().zip(&trace.locations).filter(|it| *it.0 == Check::Stale);
                let targets: Vec<_> = stale.map(|(_, location)| location.to_string()).collect();
                traces.extend(
                    (!targets.is_empty())
                        .then(|| StaleSection::citing(path.clone(), trace.title.clone(), targets)),
                );
            }
        }
        found.items.splice(..0, traces);
        Ok(found)
    }

    /// `aeromd_list_codemaps` is what says why one cannot be read.
    fn saved_codemaps(&self) -> impl Iterator<Item = (WorkspacePath, Report)> {
        let library = Library::new(self.snapshot());
        let maps = library.list(self.task()).map(|it| it.maps).unwrap_or_default();
        maps.into_iter().filter_map(move |listed| {
            Some((library.path_of(&listed.id).ok()?, library.get(&listed.id, self.task()).ok()?))
        })
    }
}

impl From<ChangeError> for ToolError {
    fn from(error: ChangeError) -> Self {
        match error {
            ChangeError::Workspace(error) => error.into(),
            ChangeError::Symbol(error) => error.into(),
            _ => Self::new(ErrorCode::NotFound, error),
        }
    }
}
