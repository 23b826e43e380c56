use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use super::{ErrorCode, ToolError};
use crate::ide::Applied;
use crate::workspace::Writing;
use crate::{Snapshot, Task, WorkspacePath, Writer};

/// What one call of a tool is about. It dereferences to its snapshot.
///
/// A tool can use the services that the workspace was built with. It can write only if the host has
/// set an [approval](crate::WorkspaceBuilder::approval), and the host must then
/// [`sync`](crate::Workspace::sync).
#[derive(Clone, Debug)]
#[must_use]
pub struct Context {
    snapshot: Snapshot,
    /// The current folder, if a shell shows the answer.
    pub(super) shell: Option<WorkspacePath>,
}

impl Context {
    /// A call on `snapshot`.
    pub fn new(snapshot: Snapshot) -> Self {
        Self { snapshot, shell: None }
    }

    /// Has the `refs`, `search` and `read` of the [agent](super::Registry::agent) tools answer for
    /// a shell that stands in `folder`: whole, and with their paths from there.
    pub fn for_shell(self, folder: WorkspacePath) -> Self {
        Self { shell: Some(folder), ..self }
    }

    /// Gives the call cancellation, a deadline and progress.
    pub fn with_task(self, task: Task) -> Self {
        Self { snapshot: self.snapshot.with_task(task), ..self }
    }

    /// The workspace as the call sees it.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The workspace's writer, if the host lets tools write.
    pub(super) fn writer(&self) -> Result<Arc<dyn Writer>, ToolError> {
        if self.services.writer.is_none() && self.services.approval.is_none() {
            let remedy = "this host does not let tools write; make the change with its own editing";
            return Err(ToolError::new(ErrorCode::BackendUnavailable, remedy));
        }
        Ok(self.snapshot.writer()?)
    }

    pub(super) fn write(&self, writing: Writing<'_>) -> Result<Applied, ToolError> {
        self.writer()?;
        let remedy = "this host has no way to ask its user; make the change with its own editing";
        let approval = self.services.approval.as_deref();
        Ok(self.carry_out(
            writing,
            approval.ok_or_else(|| ToolError::new(ErrorCode::NotApproved, remedy))?,
        )?)
    }

    /// The same call with a time limit of its own.
    pub(super) fn within(&self, limit: Duration) -> Self {
        let limited = |task: Task, clock: &Arc<_>| task.timeout(Arc::clone(clock), limit);
        self.clone().with_task(self.services.clock.iter().fold(self.task().clone(), limited))
    }

    /// The id of a file argument, and a snapshot that holds it even past a discovery budget.
    pub(super) fn file(&self, path: &str) -> Result<(Snapshot, WorkspacePath), ToolError> {
        let path = self.path(path)?;
        Ok((self.including(&path, self.task())?, path))
    }
}

impl Deref for Context {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}
