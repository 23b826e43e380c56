use std::collections::BTreeSet;
use std::{fmt, io};

use aeromd_core::{Action, Approval, ApprovalRequest, SourceText, Task, WorkspacePath, Writer};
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
    /// first write, and each file again as it is replaced. Plans for one root are written one at a
    /// time, whichever process holds them.
    ///
    /// If a file changes meanwhile, it is left alone and the edits before it are taken back. If a
    /// write fails, those before it stay.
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

        let _lock = lock_roots(&steps, writer, task)?;
        // The user may have taken minutes, and another plan may have held the lock.
        let steps = check::steps(self, snapshot, task)?;
        // From here on, stopping would only do harm.
        let mut done = Applied::default();
        for step in &steps {
            let source = match write(step, writer, &mut done) {
                Ok(true) => continue,
                Ok(false) => {
                    undo_edits(&steps, writer, &mut done);
                    if done == Applied::default() {
                        return Err(PlanError::Stale(step.path().to_string()).into());
                    }
                    io::Error::other("it changed while the plan was being written")
                }
                Err(source) => source,
            };
            let path = step.path().clone();
            return Err(PlanError::Write { path, source, done: done.into() }.into());
        }
        Ok(done)
    }
}

/// Waits until no other plan is being written in the roots that these steps change.
fn lock_roots(steps: &[Step], writer: &dyn Writer, task: &Task) -> Result<Box<dyn Send>, IdeError> {
    let roots = BTreeSet::from_iter(steps.iter().map(|step| step.path().root()));
    let roots = Vec::from_iter(roots);
    match task.wait_for(|| writer.try_lock_roots(&roots).transpose())? {
        Ok(lock) => Ok(lock),
        // Where there are no locks, the look at each file still holds.
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Box::new(())),
        Err(source) => {
            let path = steps.first().ok_or(PlanError::Empty)?.path().clone();
            Err(PlanError::Write { path, source, done: Box::default() }.into())
        }
    }
}

/// Takes a step, unless its file has changed, and says whether it did.
fn write(step: &Step, writer: &dyn Writer, done: &mut Applied) -> io::Result<bool> {
    match step {
        Step::Replace { path, old, new } => {
            if !writer.replace_unchanged(path, old, &old.encode(new))? {
                return Ok(false);
            }
            done.edited.push(path.clone());
        }
        Step::Move { from, to } => {
            writer.rename(from, to)?;
            done.moved.push((from.clone(), to.clone()));
        }
        Step::Create { path, text } => {
            writer.create(path, text.as_bytes())?;
            done.created.push(path.clone());
        }
        Step::Delete { path, old } => {
            if !writer.holds(path, old)? {
                return Ok(false);
            }
            writer.remove(path)?;
            done.deleted.push(path.clone());
        }
    }
    Ok(true)
}

/// Puts back the old texts, if nothing but texts has changed. A file that someone has saved over
/// since is theirs, and stays in `done`.
fn undo_edits(steps: &[Step], writer: &dyn Writer, done: &mut Applied) {
    if !(done.moved.is_empty() && done.created.is_empty() && done.deleted.is_empty()) {
        return;
    }
    let is_undone = |step: &Step| {
        let Step::Replace { path, old, new } = step else { return false };
        SourceText::decode(&old.encode(new)).is_ok_and(|written| {
            writer.replace_unchanged(path, &written, &old.encode(old.as_str())).unwrap_or(false)
        })
    };
    // Edits are the first steps.
    let edits = steps.iter().take(done.edited.len());
    done.edited = edits.filter(|step| !is_undone(step)).map(|step| step.path().clone()).collect();
}
