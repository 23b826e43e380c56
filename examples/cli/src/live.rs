//! A workspace that a long-running server shares between its calls.

use std::sync::Mutex;

use aeromd::tools::{Context, Freshness};
use aeromd::{Error, Task, Watcher, Workspace, WorkspaceBuilder};

use crate::output;

pub(crate) struct Live {
    builder: WorkspaceBuilder,
    open: Mutex<Option<(Workspace, Watcher)>>,
}

impl Live {
    /// Nothing is read until the first [`context`](Self::context).
    pub(crate) fn new(builder: WorkspaceBuilder) -> Self {
        Self { builder: builder.tolerate_bad_config(), open: Mutex::default() }
    }

    /// A context that holds every write made before this call. Calls then run side by side.
    pub(crate) fn context(&self, task: Task) -> Result<Context, Error> {
        let mut open = task.lock(&self.open)?;
        let (workspace, watcher) = match &mut *open {
            Some(open) => open,
            None => {
                let workspace = self.builder.clone().task(task.clone()).open()?;
                crate::edits::journal::warn_if_unfinished(&workspace.snapshot());
                open.insert((workspace, Watcher::default()))
            }
        };
        let before = watcher.freshness();
        watcher.sync(workspace, &task)?;
        let freshness = watcher.freshness();
        if let Freshness::Sweeping { reason } = &freshness
            && freshness != before
        {
            output::note(format_args!(
                "note: looking at every file before each call, because {reason}"
            ));
        }
        Ok(Context::new(workspace.snapshot()).with_task(task).with_freshness(freshness))
    }
}
