//! What is broken.

use crate::{
    CheckOptions, CheckReport, Delta, Error, Found, Problem, SkipReason, Skipped, Snapshot, Task,
    WorkspacePath,
};

impl Snapshot {
    /// Every broken link, import, path and imported name.
    ///
    /// Where [`try_check`](Self::try_check) would fail, the report has the problems of the file
    /// graph and a gap with the cause, and it does not pass.
    pub fn check(&self, options: &CheckOptions) -> CheckReport {
        self.try_check(options).unwrap_or_else(|error| {
            let path = match &error {
                Error::Stale(path) => path.clone(),
                _ => WorkspacePath::of_root(0, self.roots().len()),
            };
            let gap = Skipped::new(
                path,
                SkipReason::Stale,
                format_args!("names were not checked: {error}"),
            );
            let mut report = self.files.check_with(options, None, vec![gap]);
            report.passed = false;
            report
        })
    }

    /// The same, for a host that cancels, or that asks again after a reload.
    ///
    /// # Errors
    /// If the snapshot is stale, or the task is stopped.
    pub fn try_check(&self, options: &CheckOptions) -> Result<CheckReport, Error> {
        let with_history =
            self.services.git.as_deref().zip(options.scope_for(crate::ProblemCode::StalePath));
        let stale = with_history
            .map(|(git, scope)| self.stale_paths(git, scope, self.task()))
            .transpose()?;
        Ok(self
            .symbol_graph()
            .check(&options.clone().adding(stale.into_iter().flatten()), self.task())?)
    }

    /// One file's problems, as a check reports them. Those that take the whole graph to judge, such
    /// as cycles and orphans, are left out.
    ///
    /// # Errors
    /// If no discovered file has this path, the snapshot is stale, or the task is stopped.
    pub fn problems(&self, path: impl AsRef<str>) -> Result<Found<Problem>, Error> {
        self.hinted(self.symbol_graph().problems(&self.path(path)?, self.task()))
    }

    /// What differs from an earlier snapshot. It is cheap for two snapshots of one workspace.
    pub fn changes_since(&self, earlier: &Self) -> Delta {
        self.with_missing_names(self.files.changes_since(earlier), earlier)
    }

    /// Adds the files whose missing names differ. The change has been made, so this is never stopped.
    pub(crate) fn with_missing_names(&self, mut delta: Delta, earlier: &Self) -> Delta {
        if self.files.is(earlier) {
            return delta;
        }
        let (before, after) = (earlier.symbol_graph(), self.symbol_graph());
        let changed = after.missing_names_changed(before, &delta, &Task::default());
        delta.problems_changed.extend(changed.into_iter().flatten());
        // The graph does not follow paths, so those of the files that an editor shows are compared.
        let is_typed_in =
            |it: &WorkspacePath| self.buffer_version(it) != earlier.buffer_version(it);
        let mut open = self.buffers();
        if open.iter().any(is_typed_in)
            && delta.added_nodes.is_empty()
            && delta.removed_nodes.is_empty()
        {
            open.retain(is_typed_in);
        }
        let paths = |snapshot: &Self, file: &WorkspacePath| snapshot.missing_paths(file);
        delta
            .problems_changed
            .extend(open.into_iter().filter(|it| paths(self, it) != paths(earlier, it)));
        delta.problems_changed.sort();
        delta.problems_changed.dedup();
        delta
    }
}
