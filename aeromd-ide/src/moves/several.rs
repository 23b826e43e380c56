use std::collections::BTreeMap;

use aeromd_core::{LineIndex, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use similar::{DiffTag, TextDiff};

use super::plan_move;
use crate::{Draft, IdeError, Preview};

/// Plans several [moves](plan_move) as one, as when an editor's user drags a selection of files.
pub fn plan_moves(
    snapshot: &Snapshot,
    moves: &[(impl AsRef<str>, impl AsRef<str>)],
    task: &Task,
) -> Result<Preview, IdeError> {
    if let [(from, to)] = moves {
        return plan_move(snapshot, from, to, task);
    }
    let (mut draft, mut now, mut mentions) = (Draft::default(), snapshot.clone(), Vec::new());
    let mut done: Vec<(WorkspacePath, WorkspacePath)> = Vec::new();
    // Each edited file's first path, with its latest text.
    let mut texts = BTreeMap::new();
    for (from, to) in moves {
        let (from, to) = (now.path(from)?, now.path(to)?);
        let step = plan_move(&now, &from, &to, task)?;
        let next = now.with_changes(step.plan.changes(&now, task)?, task)?;
        let first_path = |path: &WorkspacePath| {
            done.iter().rev().fold(path.clone(), |path, (from, to)| path.moved(to, from))
        };
        for file in &step.plan.edits {
            let path = now.path(&file.path)?;
            texts.insert(first_path(&path), next.read(path.moved(&from, &to))?.into_string());
        }
        draft.concerns.extend(
            step.concerns.into_iter().map(|it| crate::Concern { path: first_path(&it.path), ..it }),
        );
        mentions.extend(
            step.mentions.into_iter().map(|it| crate::Mention { path: first_path(&it.path), ..it }),
        );
        draft.rename(from.clone(), to.clone());
        done.push((from, to));
        now = next;
    }

    for (path, new) in texts {
        let old = snapshot.read(&path)?.into_string();
        let (diff, lines) = (TextDiff::from_lines(&old, &new), LineIndex::new(&old));
        let (old_lines, new_lines): (Vec<_>, Vec<_>) =
            (diff.iter_old_slices().collect(), diff.iter_new_slices().collect());
        let mut start = 0;
        for change in diff.ops() {
            let end =
                start + old_lines[change.old_range()].iter().map(|line| line.len()).sum::<usize>();
            if change.tag() != DiffTag::Equal {
                draft.edit(
                    &path,
                    lines.range((start..end).into()),
                    new_lines[change.new_range()].concat(),
                );
            }
            start = end;
        }
    }
    draft.concerns.sort();
    draft.concerns.dedup();
    Ok(Preview {
        mentions,
        ..draft.preview(snapshot, &format!("Move {} paths", moves.len()), task)?
    })
}
