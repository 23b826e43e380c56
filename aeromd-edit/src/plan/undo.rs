//! Proves the steps that take a plan back, since other files may have come to rely on that plan.

use std::collections::BTreeSet;

use aeromd_core::{LineIndex, Task, WorkspacePath};
use aeromd_symbols::SymbolGraph;
use similar::{DiffTag, TextDiff};

use super::step::Step;
use super::{Draft, Promise};
use crate::moves::{self, Moves};
use crate::{Concern, ConcernCode, EditError};

/// What the steps break in the files whose old texts they do not bring back.
pub(super) fn concerns(
    steps: &[Step],
    graph: &SymbolGraph,
    task: &Task,
) -> Result<Vec<Concern>, EditError> {
    let (mut draft, mut moves, mut restored) = (Draft::default(), Vec::new(), BTreeSet::new());
    for step in steps {
        match step {
            Step::Replace { path, old, new } => {
                replace_lines(&mut draft, path, old.as_str(), new.as_str())
            }
            Step::Create { path, text } => draft.create(path.clone(), text.as_str()),
            Step::Delete { path, .. } => draft.delete(path.clone()),
            Step::Move { from, to } => {
                draft.rename(from.clone(), to.clone());
                moves.push((from.clone(), to.clone()));
                continue;
            }
        }
        restored.insert(step.path());
    }
    let mut found = draft.prove(graph, "Undo", Promise::KeepsTheRest, task)?.concerns;
    if !moves.is_empty() {
        found.extend(stale_paths(graph, &Moves::new(moves), task)?);
    }
    // The plan was accepted for the part of the project that is open, so its undoing is too.
    found.retain(|it| !restored.contains(&it.path) && !it.path.is_root());
    Ok(Concern::one_for_each_place(found))
}

fn replace_lines(draft: &mut Draft, path: &WorkspacePath, old: &str, new: &str) {
    let (diff, lines) = (TextDiff::from_lines(old, new), LineIndex::new(old));
    let mut start = 0;
    for change in diff.ops() {
        let end = start
            + change.old_range().filter_map(|it| diff.old_slice(it)).map(str::len).sum::<usize>();
        if change.tag() != DiffTag::Equal {
            let text: String = change.new_range().filter_map(|it| diff.new_slice(it)).collect();
            draft.edit(path, lines.range((start..end).into()), text);
        }
        start = end;
    }
}

/// The paths in strings and settings that a fresh plan of these moves would repair or list.
fn stale_paths(graph: &SymbolGraph, moves: &Moves, task: &Task) -> Result<Vec<Concern>, EditError> {
    let fresh = moves::plan(graph, moves.clone(), task)?;
    let is_stale = |concern: &Concern| {
        let mut mentions = fresh.mentions.iter();
        mentions.any(|it| it.path == concern.path && Some(it.range) == concern.range)
    };
    let mut found: Vec<_> = fresh.concerns.iter().filter(|it| is_stale(it)).cloned().collect();
    for file in &fresh.plan.edits {
        let path = graph.snapshot().path(&file.path)?;
        found.extend(file.edits.iter().map(|edit| {
            let message =
                format!("`{}` names what will move back; mend it afterwards", edit.old_text);
            Concern::new(ConcernCode::Unrepaired, &path, edit.range, message)
        }));
    }
    found.retain(|it| !moves.takes(&it.path));
    Ok(found)
}
