use aeromd_core::{Task, WorkspacePath};
use aeromd_graph::{Change, Error, Resolution, Snapshot};
use aeromd_symbols::SymbolGraph;

use super::Moves;
use crate::{Concern, Draft, EditError, Mention, PlanError, Preview, TextEdit};

/// Plans the repairs of [moves](crate::plan_moves) that were already made, as by `git mv` or a file
/// manager. A reference that has been mended since is left alone.
///
/// # Errors
/// If a file is still at its old path, or is not at its new one.
pub fn plan_made_moves(
    graph: impl Into<SymbolGraph>,
    moves: &[(impl AsRef<str>, impl AsRef<str>)],
    task: &Task,
) -> Result<Preview, EditError> {
    let graph = graph.into();
    let snapshot = graph.snapshot();
    let made = Moves::parse(snapshot, moves)?;
    for (from, to) in made.iter() {
        if !snapshot.exists(to) {
            return Err(Error::NotFound(to.clone()).into());
        } else if snapshot.exists(from) {
            return Err(PlanError::Exists(from.clone()).into());
        }
    }
    let past =
        snapshot.with_changes(made.iter().map(|(from, to)| Change::rename(to, from)), task)?;
    let whole = super::plan(&graph.at(&past), made.clone(), task)?;

    let now = |path: &WorkspacePath| made.moved(path);
    let mut draft = Draft::default();
    for file in &whole.plan.edits {
        let old = past.path(&file.path)?;
        let path = now(&old);
        let is_mended = |edit: &TextEdit| {
            leads_somewhere(snapshot, &path, edit) && !leads_somewhere(&past, &old, edit)
        };
        for edit in file.edits.iter().filter(|it| !is_mended(it)) {
            draft.edit(&path, edit.range, &edit.new_text);
        }
    }
    for companion in whole.plan.moves.iter().skip(made.iter().count()) {
        draft.rename(past.path(&companion.from)?, past.path(&companion.to)?);
    }
    for created in &whole.plan.creations {
        draft.create(past.path(&created.path)?, &created.text);
    }
    draft
        .concerns
        .extend(whole.concerns.into_iter().map(|it| Concern { path: now(&it.path), ..it }));
    draft
        .mentions
        .extend(whole.mentions.into_iter().map(|it| Mention { path: now(&it.path), ..it }));
    if !draft.has_edits()
        && whole.plan.moves.len() == made.iter().count()
        && !draft.concerns.is_empty()
    {
        return Err(EditError::Refused { blockers: draft.concerns });
    }
    draft.unproved(snapshot, &format!("Repair after: {}", made.title()), task)
}

/// Whether what an edit would replace is a reference that holds, or a path to something.
fn leads_somewhere(snapshot: &Snapshot, file: &WorkspacePath, edit: &TextEdit) -> bool {
    let links = snapshot.references(file).map(|it| it.items).unwrap_or_default();
    let mut around = links
        .iter()
        .filter(|it| it.range.start <= edit.range.start && edit.range.end <= it.range.end);
    let target = file.parent().and_then(|folder| folder.join(&edit.old_text));
    around.any(|it| !matches!(it.resolution, Resolution::Missing | Resolution::Outside))
        || target.is_some_and(|it| snapshot.exists(&it))
}
