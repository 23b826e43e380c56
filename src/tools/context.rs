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
pub struct Context(Snapshot);

impl Context {
    /// A call on `snapshot`.
    pub fn new(snapshot: Snapshot) -> Self {
        Self(snapshot)
    }

    /// Gives the call cancellation, a deadline and progress.
    pub fn with_task(self, task: Task) -> Self {
        Self(self.0.with_task(task))
    }

    /// The workspace as the call sees it.
    pub fn snapshot(&self) -> &Snapshot {
        &self.0
    }

    /// The workspace's writer, if the host lets tools write.
    pub(super) fn writer(&self) -> Result<Arc<dyn Writer>, ToolError> {
        if self.services.writer.is_none() && self.services.approval.is_none() {
            let remedy = "this host does not let tools write; make the change with its own editing";
            return Err(ToolError::new(ErrorCode::BackendUnavailable, remedy));
        }
        Ok(self.0.writer()?)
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
        &self.0
    }
}
