//! A workspace that a long-running server shares between its calls.

use std::sync::Mutex;

use aeromd::{Error, Freshness, Snapshot, Task, Watcher, Workspace, WorkspaceBuilder};

use crate::output;

pub(crate) struct Live {
    builder: WorkspaceBuilder,
    open: Mutex<Option<Workspace>>,
}

impl Live {
    /// Nothing is read until the first [`snapshot`](Self::snapshot).
    pub(crate) fn new(builder: WorkspaceBuilder) -> Self {
        Self { builder: builder.tolerate_bad_config(), open: Mutex::default() }
    }

    /// A snapshot that holds every write made before this call. Calls then run side by side.
    pub(crate) fn snapshot(&self, task: Task) -> Result<Snapshot, Error> {
        let mut open = task.lock(&self.open)?;
        let workspace = match &mut *open {
            Some(workspace) => workspace,
            None => {
                let mut workspace = self.builder.clone().task(task.clone()).open()?;
                crate::edits::journal::warn_if_unfinished(&workspace.snapshot());
                workspace.watch(Watcher::default());
                open.insert(workspace)
            }
        };
        let before = workspace.snapshot().freshness().clone();
        workspace.sync(&task)?;
        let snapshot = workspace.snapshot();
        if let Freshness::Sweeping { reason } = snapshot.freshness()
            && *snapshot.freshness() != before
        {
            output::note(format_args!(
                "note: looking at every file before each call, because {reason}"
            ));
        }
        Ok(snapshot.with_task(task))
    }
}
