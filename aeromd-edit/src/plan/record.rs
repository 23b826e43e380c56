//! A plan as a [`Journal`](super::Journal) stores it: with every text, so that it can go either way.

use std::collections::BTreeSet;

use aeromd_core::{SourceText, WorkspacePath, Writer};
use aeromd_graph::Snapshot;
use serde::{Deserialize, Serialize};

use super::check::decoded;
use super::step::Step;
use super::{EditPlan, PlanError};
use crate::EditError;

const FORMAT_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    version: u64,
    pub(super) id: String,
    pub(super) title: String,
    steps: Vec<StoredStep>,
    /// The folders that the plan makes, each after the one that holds it.
    new_folders: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum StoredStep {
    Replace { path: String, old: StoredText, new: StoredText },
    Move { from: String, to: String },
    Create { path: String, text: StoredText },
    Delete { path: String, old: StoredText },
}

#[derive(Serialize, Deserialize)]
struct StoredText {
    /// The byte-order mark, which tells the encoding.
    mark: Vec<u8>,
    text: String,
}

impl StoredText {
    fn new(text: &SourceText) -> Self {
        Self { mark: text.encode(""), text: text.as_str().into() }
    }

    fn restore(&self) -> Result<SourceText, PlanError> {
        decoded(&decoded(&self.mark)?.encode(&self.text))
    }
}

/// Which end of a recorded plan to bring the files to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    Finished,
    Undone,
}

impl Goal {
    pub(super) fn title(self, record: &Record) -> String {
        format!("{}: {}", if self == Self::Undone { "Undo" } else { "Finish" }, record.title)
    }
}

/// What is left to do to reach a [`Goal`].
#[derive(Default)]
pub(super) struct Remainder {
    pub(super) steps: Vec<Step>,
    /// What is as neither end of the plan has it.
    pub(super) changed: Vec<WorkspacePath>,
    /// What is already as it should be.
    pub(super) settled: Vec<WorkspacePath>,
}

impl Record {
    pub(super) fn new(plan: &EditPlan, steps: &[Step], snapshot: &Snapshot) -> Self {
        let folders =
            steps.iter().filter_map(Step::destination).flat_map(|it| it.ancestors().skip(1));
        let new_folders: BTreeSet<_> = folders.filter(|it| !snapshot.exists(it)).collect();
        let stored = |step: &Step| {
            let path = step.path().to_string();
            match step {
                Step::Replace { old, new, .. } => StoredStep::Replace {
                    path,
                    old: StoredText::new(old),
                    new: StoredText::new(new),
                },
                Step::Move { to, .. } => StoredStep::Move { from: path, to: to.to_string() },
                Step::Create { text, .. } => {
                    StoredStep::Create { path, text: StoredText::new(text) }
                }
                Step::Delete { old, .. } => StoredStep::Delete { path, old: StoredText::new(old) },
            }
        };
        Self {
            version: FORMAT_VERSION,
            id: plan.id().into(),
            title: plan.title.clone(),
            steps: steps.iter().map(stored).collect(),
            new_folders: new_folders.iter().map(ToString::to_string).collect(),
        }
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, PlanError> {
        let damaged = |error| PlanError::Store(std::io::Error::other(error));
        let json: serde_json::Value = serde_json::from_slice(bytes).map_err(damaged)?;
        match json["version"].as_u64() {
            Some(version) if version > FORMAT_VERSION => Err(PlanError::Newer(version)),
            _ => serde_json::from_value(json).map_err(damaged),
        }
    }

    pub(super) fn steps(&self, snapshot: &Snapshot) -> Result<Vec<Step>, EditError> {
        let id = |path: &String| snapshot.path(path);
        let step = |stored: &StoredStep| {
            Ok(match stored {
                StoredStep::Replace { path, old, new } => {
                    Step::Replace { path: id(path)?, old: old.restore()?, new: new.restore()? }
                }
                StoredStep::Move { from, to } => Step::Move { from: id(from)?, to: id(to)? },
                StoredStep::Create { path, text } => {
                    Step::Create { path: id(path)?, text: text.restore()? }
                }
                StoredStep::Delete { path, old } => {
                    Step::Delete { path: id(path)?, old: old.restore()? }
                }
            })
        };
        self.steps.iter().map(step).collect()
    }

    /// No progress is recorded, since the files themselves show how far the plan got.
    pub(super) fn remainder(
        &self,
        goal: Goal,
        snapshot: &Snapshot,
        writer: &dyn Writer,
    ) -> Result<Remainder, EditError> {
        let is_due = |step: &Step| match step {
            Step::Replace { path, old, .. } | Step::Delete { path, old } => {
                writer.holds(path, old).unwrap_or(false)
            }
            Step::Move { from, to } => snapshot.exists(from) && !snapshot.exists(to),
            Step::Create { path, .. } => !snapshot.exists(path),
        };
        let steps = self.steps(snapshot)?;
        let made_moves = steps.iter().filter_map(|step| match step {
            Step::Move { from, to } if is_due(&step.reversed()) => Some((from.clone(), to.clone())),
            _ => None,
        });
        let made_moves: Vec<_> = made_moves.collect();
        let mut left = Remainder::default();
        for mut step in steps {
            if let Step::Replace { path, .. } = &mut step {
                *path =
                    made_moves.iter().fold(path.clone(), |path, (from, to)| path.moved(from, to));
            }
            let step = if goal == Goal::Undone { step.reversed() } else { step };
            match (is_due(&step), is_due(&step.reversed())) {
                (true, _) => left.steps.push(step),
                (false, true) => left.settled.push(step.path().clone()),
                (false, false) => left.changed.push(step.path().clone()),
            }
        }
        Ok(left)
    }

    /// Removes the folders that the plan made, if they are empty again.
    pub(super) fn remove_new_folders(&self, snapshot: &Snapshot, writer: &dyn Writer) {
        for folder in self.new_folders.iter().rev().filter_map(|it| snapshot.path(it).ok()) {
            writer.remove_folder(&folder).ok();
        }
    }
}
