//! Keeps a record of a plan while it is written, and afterwards.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use aeromd_core::{Approval, Store, Task, Writer};
use aeromd_graph::Snapshot;
use aeromd_symbols::SymbolGraph;

use super::apply::{self, lock_roots, write_all};
use super::record::{Goal, Record, Remainder};
use super::step::Step;
use super::{Applied, EditPlan, PlanError, check, diff, undo};
use crate::{Concern, EditError};

/// The record from before a plan's first write until after its last.
const UNFINISHED: &str = "unfinished-plan.json";
const LAST: &str = "last-plan.json";

/// Applies plans so that a kill loses nothing, and undoes the last one.
///
/// Its store must serve one workspace, and lie outside it.
#[derive(Clone)]
pub struct Journal(Arc<dyn Store>);

/// A plan that was only partly written, or partly undone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unfinished {
    /// Its [id](EditPlan::id).
    pub id: String,
    /// What it does, in a line.
    pub title: String,
}

/// What undoing or finishing a plan would do.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Settlement {
    /// What it does, in a line.
    pub title: String,
    /// What it changes, as a unified diff.
    pub diff: String,
    /// What it would break.
    pub concerns: Vec<Concern>,
}

impl Journal {
    /// The journal in a store.
    pub fn new(store: Arc<dyn Store>) -> Self {
        Self(store)
    }

    /// Asks for approval and writes a plan. Every version and old text is checked before the first
    /// write, and each file again as it is replaced. If a write fails, those before it are taken
    /// back. Plans for one root are written one at a time, whichever process holds them.
    ///
    /// It refuses while another plan is [unfinished](Self::unfinished), and finishes this one if it is
    /// that plan.
    ///
    /// # Errors
    /// If the plan is stale or not approved, a file has unsaved changes, or a write or the store fails.
    pub fn apply(
        &self,
        plan: &EditPlan,
        snapshot: &Snapshot,
        writer: &dyn Writer,
        approval: &dyn Approval,
        task: &Task,
    ) -> Result<Applied, EditError> {
        if self.unfinished(snapshot, writer)?.is_some_and(|it| it.id == plan.id()) {
            return self.finish(snapshot, writer, approval, task);
        }
        let steps = check::steps(plan, snapshot, task)?;
        apply::approve(&steps, &plan.title, (snapshot, writer), approval, task)?;
        let _lock = lock_roots(&steps, writer, task)?;
        if let Some(Record { id, title, .. }) = self.read(UNFINISHED)? {
            return Err(PlanError::Unfinished { id, title }.into());
        }
        // The user may have taken minutes, and another plan may have held the lock.
        let steps = check::steps(plan, snapshot, task)?;

        // From here on, stopping would only do harm.
        let record = Record::new(plan, &steps, snapshot);
        let result = self.write_recorded(&record, &steps, writer);
        match result {
            Ok(_) => self.close(&record, Goal::Finished),
            Err(_) => record.remove_new_folders(snapshot, writer),
        }
        Ok(result?)
    }

    /// The plan that a kill or a failure has left partly written. Ask when a host starts.
    ///
    /// # Errors
    /// If the record of a plan cannot be read.
    pub fn unfinished(
        &self,
        snapshot: &Snapshot,
        writer: &dyn Writer,
    ) -> Result<Option<Unfinished>, EditError> {
        let Some(record) = self.read(UNFINISHED)? else { return Ok(None) };
        // Whoever holds the lock is still writing it.
        let lock = writer.try_lock_roots(&apply::roots(&record.steps(snapshot)?));
        let record = if matches!(lock, Ok(None)) { None } else { self.read(UNFINISHED)? };
        Ok(record.map(|Record { id, title, .. }| Unfinished { id, title }))
    }

    /// Writes the rest of the unfinished plan. A file that someone has changed since is kept.
    ///
    /// # Errors
    /// If no plan is unfinished, or a write fails.
    pub fn finish(
        &self,
        snapshot: &Snapshot,
        writer: &dyn Writer,
        approval: &dyn Approval,
        task: &Task,
    ) -> Result<Applied, EditError> {
        self.settle(Goal::Finished, snapshot, writer, approval, task)
    }

    /// Takes back the unfinished plan, or else the last one, while its files are as it left them.
    ///
    /// # Errors
    /// If there is no plan to undo, one of its files has changed, or a write fails. It is
    /// [refused](EditError::Refused) if its [preview](Self::preview_undo) has concerns.
    pub fn undo(
        &self,
        graph: impl Into<SymbolGraph>,
        writer: &dyn Writer,
        approval: &dyn Approval,
        task: &Task,
    ) -> Result<Applied, EditError> {
        let graph = graph.into();
        let blockers = self.preview_undo(&graph, writer, task)?.concerns;
        if !blockers.is_empty() {
            return Err(EditError::Refused { blockers });
        }
        self.undo_unproved(graph.snapshot(), writer, approval, task)
    }

    /// What an undo would change, and what that would break, such as a newer file that uses the new name.
    ///
    /// # Errors
    /// If there is no plan to undo, or one of its files has changed.
    pub fn preview_undo(
        &self,
        graph: &SymbolGraph,
        writer: &dyn Writer,
        task: &Task,
    ) -> Result<Settlement, EditError> {
        self.preview(Goal::Undone, graph, writer, task)
    }

    /// What finishing the unfinished plan would change.
    ///
    /// # Errors
    /// If no plan is unfinished.
    pub fn preview_finish(
        &self,
        graph: &SymbolGraph,
        writer: &dyn Writer,
        task: &Task,
    ) -> Result<Settlement, EditError> {
        self.preview(Goal::Finished, graph, writer, task)
    }

    fn preview(
        &self,
        goal: Goal,
        graph: &SymbolGraph,
        writer: &dyn Writer,
        task: &Task,
    ) -> Result<Settlement, EditError> {
        let (record, was_finished, left) = self.remainder(goal, graph.snapshot(), writer)?;
        Ok(Settlement {
            title: goal.title(&record),
            diff: diff::unified(&left.steps, graph.snapshot(), task)?,
            // A plan that is half written is broken already.
            concerns: if was_finished {
                undo::concerns(&left.steps, graph, task)?
            } else {
                Vec::new()
            },
        })
    }

    /// As [`undo`](Self::undo), whatever that breaks.
    ///
    /// # Errors
    /// If there is no plan to undo, one of its files has changed, or a write fails.
    pub fn undo_unproved(
        &self,
        snapshot: &Snapshot,
        writer: &dyn Writer,
        approval: &dyn Approval,
        task: &Task,
    ) -> Result<Applied, EditError> {
        self.settle(Goal::Undone, snapshot, writer, approval, task)
    }

    fn settle(
        &self,
        goal: Goal,
        snapshot: &Snapshot,
        writer: &dyn Writer,
        approval: &dyn Approval,
        task: &Task,
    ) -> Result<Applied, EditError> {
        let (shown, _, left) = self.remainder(goal, snapshot, writer)?;
        apply::approve(&left.steps, &goal.title(&shown), (snapshot, writer), approval, task)?;
        let all = shown.steps(snapshot)?;
        let _lock = lock_roots(&all, writer, task)?;
        let (record, was_finished, left) = self.remainder(goal, snapshot, writer)?;
        if record.id != shown.id {
            return Err(PlanError::StaleScope.into());
        }
        let paths = left.steps.iter().map(Step::path).chain(&left.settled).chain(&left.changed);
        for folder in BTreeSet::from_iter(paths.filter_map(|it| it.parent())) {
            writer.sweep(&folder).ok();
        }
        let applied = match was_finished {
            true => self.write_recorded(&record, &left.steps, writer)?,
            false => write_all(&left.steps, writer)?,
        };
        if goal == Goal::Undone {
            record.remove_new_folders(snapshot, writer);
        }
        self.close(&record, goal);
        Ok(Applied { kept: left.changed, ..applied })
    }

    /// The record to act on, whether its plan was finished, and what is left to do.
    fn remainder(
        &self,
        goal: Goal,
        snapshot: &Snapshot,
        writer: &dyn Writer,
    ) -> Result<(Record, bool, Remainder), EditError> {
        let (record, was_finished) = match self.read(UNFINISHED)? {
            Some(record) => (record, false),
            None => (
                self.read(LAST)?.filter(|_| goal == Goal::Undone).ok_or(PlanError::NoRecord)?,
                true,
            ),
        };
        let left = record.remainder(goal, snapshot, writer)?;
        match left.changed.iter().chain(&left.settled).next().filter(|_| was_finished) {
            Some(changed) => Err(PlanError::Stale(changed.to_string()).into()),
            None => Ok((record, was_finished, left)),
        }
    }

    /// The record stays only if the steps were neither all taken nor all taken back.
    fn write_recorded(
        &self,
        record: &Record,
        steps: &[Step],
        writer: &dyn Writer,
    ) -> Result<Applied, PlanError> {
        self.write(UNFINISHED, record)?;
        write_all(steps, writer).inspect_err(|error| {
            if !matches!(error, PlanError::Write { done, .. } if **done != Applied::default()) {
                self.0.remove(UNFINISHED).ok();
            }
        })
    }

    /// The files are right by now, so a store that fails costs at most the undo.
    fn close(&self, record: &Record, goal: Goal) {
        let is_last =
            || self.read(LAST).is_ok_and(|last| last.is_some_and(|it| it.id == record.id));
        let is_outdated = match goal {
            Goal::Finished => self.write(LAST, record).is_err(),
            Goal::Undone => is_last(),
        };
        if is_outdated {
            self.0.remove(LAST).ok();
        }
        self.0.remove(UNFINISHED).ok();
    }

    fn read(&self, name: &str) -> Result<Option<Record>, PlanError> {
        self.0.read(name).map_err(PlanError::Store)?.map(|it| Record::parse(&it)).transpose()
    }

    fn write(&self, name: &str, record: &Record) -> Result<(), PlanError> {
        let json = serde_json::to_vec(record).map_err(std::io::Error::from);
        json.and_then(|it| self.0.write(name, &it)).map_err(PlanError::Store)
    }
}

impl fmt::Debug for Journal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Journal").finish_non_exhaustive()
    }
}
