//! Writes plans, always on record, and follows what was written.

use aeromd_edit::{Applied, EditError, EditPlan, PlanError};

use crate::{Approval, ApprovalRequest, Change, Delta, Error, Snapshot, Task, Workspace};

/// What writing or undoing a plan did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Written {
    /// What was done to the files.
    pub files: Applied,
    /// What that did to the graph and its problems.
    pub delta: Delta,
}

/// One use of the journal.
#[derive(Clone, Copy)]
pub(crate) enum Writing<'a> {
    Plan(&'a EditPlan),
    Undo,
    UndoUnproved,
    Finish,
}

impl Workspace {
    /// Writes a plan, all of it or none, and takes in the result. A buffer that is open and has no
    /// unsaved change follows its file.
    ///
    /// # Errors
    /// If the plan is stale or not approved, one of its files has unsaved changes, or a write fails.
    pub fn write(&mut self, plan: &EditPlan) -> Result<Written, Error> {
        self.carry_out(Writing::Plan(plan))
    }

    /// Takes back the last plan, or one that was interrupted.
    ///
    /// # Errors
    /// If there is none, one of its files has changed, or its [preview](Snapshot::preview_undo)
    /// has concerns.
    pub fn undo(&mut self) -> Result<Written, Error> {
        self.carry_out(Writing::Undo)
    }

    /// As [`undo`](Self::undo), even if that breaks a file which has come to rely on the plan.
    ///
    /// # Errors
    /// If there is no plan to undo, or one of its files has changed.
    pub fn undo_unproved(&mut self) -> Result<Written, Error> {
        self.carry_out(Writing::UndoUnproved)
    }

    /// Writes the rest of the [unfinished](Snapshot::unfinished) plan.
    ///
    /// # Errors
    /// If there is none, or a write fails.
    pub fn finish(&mut self) -> Result<Written, Error> {
        self.carry_out(Writing::Finish)
    }

    fn carry_out(&mut self, writing: Writing<'_>) -> Result<Written, Error> {
        let snapshot = self.snapshot();
        let the_call_itself = |_: &ApprovalRequest<'_>| true;
        let approval = snapshot.services.approval.as_deref().unwrap_or(&the_call_itself);
        match snapshot.carry_out(writing, approval) {
            Ok(files) => Ok(Written { delta: self.follow(&files)?, files }),
            Err(error) => {
                if let Error::Plan(PlanError::Write { done, .. }) = &error {
                    self.follow(done)?;
                }
                Err(error)
            }
        }
    }

    fn follow(&mut self, files: &Applied) -> Result<Delta, Error> {
        let snapshot = &self.current;
        let buffers = snapshot.buffers();
        let moved = files
            .moved
            .iter()
            .filter(|(from, _)| buffers.iter().any(|it| it.below(from).is_some()));
        let mut changes: Vec<_> = moved.map(|(from, to)| Change::rename(from, to)).collect();
        changes.extend(files.deleted.iter().map(Change::close));
        changes.extend(
            files.paths().into_iter().flat_map(|it| [Change::save(it), Change::reload(it)]),
        );
        self.apply_all(changes, &Task::default())
    }
}

impl Snapshot {
    pub(crate) fn carry_out(
        &self,
        writing: Writing<'_>,
        approval: &dyn Approval,
    ) -> Result<Applied, Error> {
        let (journal, writer, task) = (self.journal(), &*self.writer()?, self.task());
        let applied: Result<_, EditError> = match writing {
            Writing::Plan(plan) => journal.apply(plan, self, writer, approval, task),
            Writing::Undo => journal.undo(self, writer, approval, task),
            Writing::UndoUnproved => journal.undo_unproved(self, writer, approval, task),
            Writing::Finish => journal.finish(self, writer, approval, task),
        };
        Ok(applied?)
    }
}
