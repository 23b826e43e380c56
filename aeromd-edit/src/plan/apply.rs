//! Writes steps, all or none.

use std::collections::BTreeSet;
use std::{fmt, io};

use aeromd_core::{Action, Approval, ApprovalRequest, Task, WorkspacePath, Writer};
use aeromd_graph::{Change, Snapshot};
use serde::Serialize;

use super::step::Step;
use super::{EditPlan, PlanError, check, diff};
use crate::EditError;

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
    /// What an interrupted plan now leaves alone, because someone has changed it since.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<WorkspacePath>,
}

impl Applied {
    fn of<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Self {
        let mut done = Self::default();
        for step in steps {
            match step {
                Step::Replace { path, .. } => done.edited.push(path.clone()),
                Step::Move { from, to } => done.moved.push((from.clone(), to.clone())),
                Step::Create { path, .. } => done.created.push(path.clone()),
                Step::Delete { path, .. } => done.deleted.push(path.clone()),
            }
        }
        done
    }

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
    ///
    /// # Errors
    /// If the plan is damaged, or a file is no longer what it was made from.
    pub fn changes(&self, snapshot: &Snapshot, task: &Task) -> Result<Vec<Change>, EditError> {
        Ok(check::steps(self, snapshot, task)?.iter().map(Step::change).collect())
    }
}

/// Asks the user, unless an unsaved buffer is in the way, or the writer can tell that a step would fail.
pub(super) fn approve(
    steps: &[Step],
    title: &str,
    (snapshot, writer): (&Snapshot, &dyn Writer),
    approval: &dyn Approval,
    task: &Task,
) -> Result<(), EditError> {
    let mut unsaved = snapshot.files().into_iter().filter(|file| snapshot.is_unsaved(file));
    if let Some(file) =
        unsaved.find(|file| steps.iter().any(|step| file.below(step.path()).is_some()))
    {
        return Err(PlanError::Unsaved(file).into());
    }
    steps.iter().try_for_each(|step| step.check(writer).map_err(|source| failed(step, source)))?;
    let diff = diff::unified(steps, snapshot, task)?;
    let request = ApprovalRequest::new(Action::ApplyEdits, title, &diff);
    approval.approve(&request).then_some(()).ok_or(PlanError::NotApproved.into())
}

pub(super) fn roots(steps: &[Step]) -> Vec<WorkspacePath> {
    Vec::from_iter(BTreeSet::from_iter(steps.iter().map(|step| step.path().root())))
}

/// Waits until no other plan is being written in the roots that these steps change.
pub(super) fn lock_roots(
    steps: &[Step],
    writer: &dyn Writer,
    task: &Task,
) -> Result<Box<dyn Send>, EditError> {
    let roots = roots(steps);
    match task.wait_for(|| writer.try_lock_roots(&roots).transpose())? {
        Ok(lock) => Ok(lock),
        // Where there are no locks, the look at each file still holds.
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Box::new(())),
        Err(source) => Err(failed(steps.first().ok_or(PlanError::Empty)?, source).into()),
    }
}

fn failed(step: &Step, source: io::Error) -> PlanError {
    PlanError::Write { path: step.path().clone(), source, done: Box::default() }
}

/// Takes every step, or else takes back those that it took.
pub(super) fn write_all(steps: &[Step], writer: &dyn Writer) -> Result<Applied, PlanError> {
    for (count, step) in steps.iter().enumerate() {
        let failure = match step.take(writer) {
            Ok(true) => continue,
            Ok(false) => None,
            Err(source) => Some(source),
        };
        // A file that someone has saved over since is theirs, and stays.
        let stays = |it: &&Step| !it.reversed().take(writer).unwrap_or(false);
        let done = Applied::of(steps[..count].iter().rev().filter(stays));
        let source = match failure {
            Some(source) => source,
            None if done == Applied::default() => {
                return Err(PlanError::Stale(step.path().to_string()));
            }
            None => io::Error::other("it changed while the plan was being written"),
        };
        return Err(PlanError::Write { path: step.path().clone(), source, done: done.into() });
    }
    Ok(Applied::of(steps))
}
