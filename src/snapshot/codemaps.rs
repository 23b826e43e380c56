//! The codemaps that are saved in the workspace.

use std::collections::BTreeSet;

use aeromd_changes::{Affected, ChangeImpact, Changes, Reason, StaleSection};
use aeromd_codemap::{Check, Library, Mapper, Report};

use crate::git::Repository;
use crate::{Error, Scope, Snapshot, Target, WorkspacePath};

impl Snapshot {
    /// The saved maps, to list, verify and delete.
    pub fn codemaps(&self) -> Library<'_> {
        self.services.git.as_deref().into_iter().fold(Library::new(self), Library::with_git)
    }

    /// A saved map as it stands now, with the commits that changed its lines.
    ///
    /// # Errors
    /// If there is no such map, or it is damaged.
    pub fn codemap(&self, id: &str) -> Result<Report, Error> {
        let report = self.codemaps().get(id, self.task())?;
        let explained = |report: Report, git| report.with_drift(self, git, self.task());
        Ok(self.services.git.as_deref().into_iter().fold(report, explained))
    }

    /// A map of the calls from a symbol, or of a shortest chain of calls to another. It needs no model.
    ///
    /// # Errors
    /// If a target is no one symbol, or no chain leads from one to the other.
    pub fn trace(
        &self,
        from: impl Into<Target>,
        to: Option<Target>,
        depth: u32,
    ) -> Result<Report, Error> {
        let (graph, from) = (self.symbol_graph(), self.symbol(from)?);
        Ok(match to.map(|to| self.symbol(to)).transpose()? {
            Some(to) => {
                aeromd_codemap::map_call_path(graph, &from.first().id, &to.first().id, self.task())?
            }
            None => aeromd_codemap::map_calls(graph, &from.first().id, depth, self.task())?,
        })
    }

    /// Saves a map under a new id, with the commit that is checked out if there is one.
    ///
    /// # Errors
    /// If the workspace has no clock, or cannot be written.
    pub fn save_codemap(&self, report: Report) -> Result<Report, Error> {
        let checkout = self.services.git.as_deref().zip(self.roots().next());
        let repository =
            checkout.and_then(|(git, root)| Repository::open(git, root, self.task()).ok());
        let commit = repository.and_then(|repository| repository.commit("HEAD").ok());
        Ok(self.codemaps().save(report.at_commit(commit), &*self.writer()?, self.clock()?)?)
    }

    /// The host's language model, with the workspace's index.
    ///
    /// # Errors
    /// If the host has chosen none.
    pub fn mapper(&self) -> Result<Mapper, Error> {
        let remedy = "this host has chosen no language model; set one up, or write the map yourself \
                      and check it with aeromd_verify_codemap";
        let mapper = self.services.mapper.clone().ok_or_else(|| Error::unavailable(remedy))?;
        Ok(mapper.with_searcher(self.searcher().clone()))
    }

    pub(super) fn with_citing_codemaps(
        &self,
        mut impact: ChangeImpact,
        changes: &Changes,
    ) -> Result<ChangeImpact, Error> {
        let moved = changes.files().filter_map(|it| it.previous_path.as_ref());
        let changed: BTreeSet<_> = impact.changed.iter().map(|it| &it.path).chain(moved).collect();
        for (path, report) in self.saved_codemaps()? {
            let locations = report.traces().flat_map(|(_, trace)| &trace.locations);
            let mut files = locations.filter_map(|it| self.path(&it.file).ok());
            let cited = files.find(|it| changed.contains(it));
            impact.documents.extend(cited.map(|file| Affected::new(path, Reason::Cites(file))));
        }
        Ok(impact)
    }

    pub(super) fn stale_traces(&self, scope: &Scope) -> Result<Vec<StaleSection>, Error> {
        let mut traces = Vec::new();
        for (path, report) in self.saved_codemaps()?.iter().filter(|(path, _)| scope.contains(path))
        {
            for (step, trace) in report.traces() {
                let stale =
                    step.checks.iter().zip(&trace.locations).filter(|it| *it.0 == Check::Stale);
                let targets: Vec<_> = stale.map(|(_, location)| location.to_string()).collect();
                if !targets.is_empty() {
                    traces.push(StaleSection::citing(path.clone(), trace.title.clone(), targets));
                }
            }
        }
        Ok(traces)
    }

    /// A map that cannot be read is left out here, and the list of maps says why.
    fn saved_codemaps(&self) -> Result<Vec<(WorkspacePath, Report)>, Error> {
        let (library, mut maps) = (self.codemaps(), Vec::new());
        for listed in library.list(self.task())?.maps {
            maps.push((library.path_of(&listed.id)?, library.get(&listed.id, self.task())?));
        }
        Ok(maps)
    }
}
