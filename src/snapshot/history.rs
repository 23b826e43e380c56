//! What has changed, and what that reaches.

use aeromd_changes::{ApiDiff, ChangeImpact, Changes, Diff, ImpactOptions, StaleSection};
use aeromd_symbols::dead::DeadCode;

use crate::target::Preference;
use crate::{CheckOptions, CheckReport, Error, Found, Item, Past, Scope, Snapshot, Target};

/// Two states of a workspace, and what differs between them.
#[derive(Debug)]
pub struct Comparison {
    head: Snapshot,
    changes: Changes,
}

impl Snapshot {
    /// Compares this, with its unsaved buffers, to where it branched off from a revision.
    ///
    /// # Errors
    /// If there is no Git, the revision cannot be read, or the task is stopped.
    pub fn since(&self, revision: &str) -> Result<Comparison, Error> {
        self.since_past(&self.past(self.git()?, revision, self.task())?)
    }

    /// The same for a [`past`](aeromd_graph::Snapshot::past) that has been read already.
    ///
    /// # Errors
    /// If the snapshot is stale, or the task is stopped.
    pub fn since_past(&self, past: &Past) -> Result<Comparison, Error> {
        Ok(Comparison { changes: Changes::since(past, self, self.task())?, head: self.clone() })
    }

    /// Compares what is staged to where `HEAD` branched off from a revision. Unstaged edits and
    /// untracked files do not count.
    ///
    /// # Errors
    /// If there is no Git, a merge has left conflicts, or the task is stopped.
    pub fn staged_since(&self, revision: &str) -> Result<Comparison, Error> {
        let (past, staged) = self.staged(self.git()?, revision, self.task())?;
        self.showing(staged).since_past(&past)
    }

    /// Compares exactly two revisions.
    ///
    /// # Errors
    /// If there is no Git, a revision cannot be read, or the task is stopped.
    pub fn between(&self, base: &str, head: &str) -> Result<Comparison, Error> {
        let (past, later) = self.revisions(self.git()?, [base, head], self.task())?;
        self.showing(later).since_past(&past)
    }

    /// Compares this with an earlier snapshot.
    ///
    /// # Errors
    /// If either can no longer read a text that differs, or the task is stopped.
    pub fn compared_with(&self, earlier: &Self) -> Result<Comparison, Error> {
        Ok(Comparison {
            changes: Changes::between(earlier, self, self.task())?,
            head: self.clone(),
        })
    }

    /// The code, tests and documents that a change to these files, folders or symbols would reach.
    ///
    /// # Errors
    /// If a target is unknown or ambiguous, the snapshot is stale, or the task is stopped.
    pub fn impact(
        &self,
        targets: impl IntoIterator<Item: Into<Target>>,
    ) -> Result<ChangeImpact, Error> {
        Comparison { changes: Changes::none(self), head: self.clone() }.impact_with(targets)
    }

    /// The impact of what changed since a revision and of some targets, as the command and the
    /// tools ask for it. With neither, it is that of what is not committed.
    ///
    /// # Errors
    /// As for [`since`](Self::since) and [`impact`](Self::impact).
    pub fn impact_since(
        &self,
        revision: Option<&str>,
        targets: &[String],
    ) -> Result<ChangeImpact, Error> {
        match revision.or(targets.is_empty().then_some("HEAD")) {
            Some(revision) => self.since(revision)?.impact_with(targets),
            None => self.impact(targets),
        }
    }

    /// The sections of pages whose code changed after they did, after the traces of saved codemaps
    /// whose lines have changed.
    ///
    /// # Errors
    /// If there is no Git, the history cannot be read, or the task is stopped.
    pub fn stale_sections(&self, scope: &Scope) -> Result<Found<StaleSection>, Error> {
        let found = aeromd_changes::stale(self.symbol_graph(), self.git()?, scope, self.task())?;
        #[cfg(feature = "codemap")]
        let found = Found::new([self.stale_traces(scope)?, found.items].concat(), found.coverage);
        Ok(found)
    }
}

impl Comparison {
    /// The later of the two states.
    pub fn head(&self) -> &Snapshot {
        &self.head
    }

    /// The files, the symbols and the edges that differ.
    pub fn diff(&self) -> Diff {
        self.changes.diff()
    }

    /// The public names and signatures that differ, by package.
    ///
    /// # Errors
    /// If a snapshot is stale, or the task is stopped.
    pub fn api(&self) -> Result<ApiDiff, Error> {
        Ok(self.changes.api(self.head.task())?)
    }

    /// The dead code that is new.
    ///
    /// # Errors
    /// If the workspace has no entry, a snapshot is stale, or the task is stopped.
    pub fn dead_code(&self) -> Result<DeadCode, Error> {
        Ok(self.changes.dead_code(self.head.task())?)
    }

    /// The problems that are new, with the uses of a name that is gone and the calls that no longer fit.
    ///
    /// # Errors
    /// If a snapshot is stale, or the task is stopped.
    pub fn check(&self, options: &CheckOptions) -> Result<CheckReport, Error> {
        Ok(self.changes.check(options, self.head.task())?)
    }

    /// What the change breaks, the tests to run, and the code and documents that depend on it.
    ///
    /// # Errors
    /// If a snapshot is stale, or the task is stopped.
    pub fn impact(&self) -> Result<ChangeImpact, Error> {
        self.impact_with(None::<Target>)
    }

    /// The same, with these files, folders or symbols taken as changed too.
    ///
    /// # Errors
    /// If a target is unknown or ambiguous, a snapshot is stale, or the task is stopped.
    pub fn impact_with(
        &self,
        targets: impl IntoIterator<Item: Into<Target>>,
    ) -> Result<ChangeImpact, Error> {
        let git = self.head.services.git.as_deref();
        let mut options = git.into_iter().fold(ImpactOptions::default(), ImpactOptions::history);
        for target in targets {
            options = options.target(self.subject(&target.into())?);
        }
        let impact = self.changes.impact(&options, self.head.task())?;
        #[cfg(feature = "codemap")]
        let impact = self.head.with_citing_codemaps(impact, &self.changes)?;
        Ok(impact)
    }

    /// The same for the calls of `aeromd-changes`.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// The path or the id of a target, which the change may have deleted.
    fn subject(&self, target: &Target) -> Result<String, Error> {
        let base = self.changes.base();
        match self.head.resolve(target, Preference::Path) {
            Ok(Item::Symbol(parts)) => Ok(parts.first().id.to_string()),
            Ok(item) => {
                Ok(item.path().ok_or_else(|| target.is_not("a file or a symbol"))?.to_string())
            }
            Err(error) => {
                let deleted = base.path(target.to_string()).ok().filter(|path| base.exists(path));
                deleted.map(|path| path.to_string()).ok_or(error)
            }
        }
    }
}
