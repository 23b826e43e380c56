use std::{fmt, io};

use aeromd_core::{Action, Approval, ApprovalRequest, Task, WorkspacePath, Writer};
use aeromd_graph::{Change, Snapshot};
use serde::Serialize;

use super::check::{self, Step};
use super::{EditPlan, PlanError, diff};
use crate::IdeError;

/// What applying a plan did to the files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Applied {
    /// The files whose text was replaced, by their paths before any move.
    pub edited: Vec<WorkspacePath>,
    /// The old and the new name of each file or folder that moved.
    pub moved: Vec<(WorkspacePath, WorkspacePath)>,
    /// The new files.
    pub created: Vec<WorkspacePath>,
    /// The deleted files.
    pub deleted: Vec<WorkspacePath>,
}

impl Applied {
    /// Every path that is not as it was, for [`Change::reload`].
    pub fn paths(&self) -> Vec<&WorkspacePath> {
        let moved = self.moved.iter().flat_map(|(from, to)| [from, to]);
        let mut paths: Vec<_> =
            self.edited.iter().chain(moved).chain(&self.created).chain(&self.deleted).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }
}

impl fmt::Display for Applied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths: Vec<_> = self.paths().into_iter().map(WorkspacePath::as_str).collect();
        match paths[..] {
            [] => f.write_str("no file was changed"),
            _ => write!(f, "{} were changed ({})", paths.len(), paths.join(", ")),
        }
    }
}

impl EditPlan {
    /// Checks the plan against a workspace, and gives it as changes to lay over that workspace.
    /// Nothing is written, so unsaved buffers are no obstacle.
    pub fn changes(&self, snapshot: &Snapshot, task: &Task) -> Result<Vec<Change>, IdeError> {
        Ok(check::steps(self, snapshot, task)?.iter().map(Step::change).collect())
    }

    /// Asks for approval and writes the plan. Every version and old text is checked before the
    /// first write. Each file is replaced whole, but several files are not replaced as one.
    pub fn apply(
        &self,
        snapshot: &Snapshot,
        writer: &dyn Writer,
        approval: &dyn Approval,
        task: &Task,
    ) -> Result<Applied, IdeError> {
        let steps = check::steps(self, snapshot, task)?;
        let mut unsaved = snapshot.files().into_iter().filter(|file| snapshot.is_unsaved(file));
        if let Some(file) =
            unsaved.find(|file| steps.iter().any(|step| file.below(step.path()).is_some()))
        {
            return Err(PlanError::Unsaved(file).into());
        }
        if !approval.approve(&ApprovalRequest::new(
            Action::ApplyEdits,
            &self.title,
            &diff::unified(&steps, snapshot),
        )) {
            return Err(PlanError::NotApproved.into());
        }

        // The user may have taken minutes. From here on, stopping would only do harm.
        let mut done = Applied::default();
        for step in check::steps(self, snapshot, task)? {
            if let Err(source) = write(&step, writer, &mut done) {
                return Err(PlanError::Write {
                    path: step.path().clone(),
                    source,
                    done: done.into(),
                }
                .into());
            }
        }
        Ok(done)
    }
}

fn write(step: &Step, writer: &dyn Writer, done: &mut Applied) -> io::Result<()> {
    match step {
        Step::Replace { path, old, new } => {
            writer.replace(path, &old.encode(new)).map(|()| done.edited.push(path.clone()))
        }
        Step::Move { from, to } => {
            writer.rename(from, to).map(|()| done.moved.push((from.clone(), to.clone())))
        }
        Step::Create { path, text } => {
            writer.create(path, text.as_bytes()).map(|()| done.created.push(path.clone()))
        }
        Step::Delete { path, .. } => writer.remove(path).map(|()| done.deleted.push(path.clone())),
    }
}
