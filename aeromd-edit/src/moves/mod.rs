//! Moves files and folders, and repairs what refers to them and what they refer to.
//!
//! Configuration is repaired first, since one edit there can mend many imports. The moves are then
//! tried in memory. A reference that no longer leads where it did is spelled anew, in its author's
//! style first, and the resolver has the last word on each spelling.

mod gaps;
mod ignores;
mod list;
mod made;
mod paths;
mod references;
mod undiscovered;

use std::collections::BTreeMap;

use aeromd_core::{Language, Order, Range, Task, WorkspacePath};
use aeromd_graph::{Change, Snapshot};
use aeromd_symbols::SymbolGraph;
pub(crate) use ignores::is_ignore_file;
pub(crate) use list::Moves;
pub use made::plan_made_moves;
pub(crate) use references::{Edit, Source, tells_of_the_past};
pub(crate) use undiscovered::{files_below, undiscovered_below};

use crate::plan::Promise;
use crate::text::Edits;
use crate::{Concern, ConcernCode, Draft, EditError, PlanError, Preview, languages};

const SOURCE: &str = "aeromd-move";

/// Plans some moves as one. Each is an old path and the new path in full, where nothing may be.
///
/// The preview's concerns are the references that could not be repaired.
///
/// # Errors
/// If there is nothing to move, something is in the way, or the task is stopped.
pub fn plan_moves(
    graph: impl Into<SymbolGraph>,
    moves: &[(impl AsRef<str>, impl AsRef<str>)],
    task: &Task,
) -> Result<Preview, EditError> {
    let graph = graph.into();
    let moves = Moves::parse(graph.snapshot(), moves)?;
    plan_if_possible(&graph, moves, task)
}

/// The same, with a redirect from the old address of each published page.
///
/// # Errors
/// As for [`plan_moves`].
pub fn plan_redirected_moves(
    graph: impl Into<SymbolGraph>,
    moves: &[(impl AsRef<str>, impl AsRef<str>)],
    task: &Task,
) -> Result<Preview, EditError> {
    let graph = graph.into();
    let mut moves = Moves::parse(graph.snapshot(), moves)?;
    moves.adds_redirects = true;
    plan_if_possible(&graph, moves, task)
}

fn plan_if_possible(graph: &SymbolGraph, moves: Moves, task: &Task) -> Result<Preview, EditError> {
    match undiscovered::moved_checkouts(graph.snapshot(), &moves) {
        blockers if blockers.is_empty() => plan(graph, moves, task),
        blockers => Err(EditError::Refused { blockers }),
    }
}

pub(crate) fn plan(graph: &SymbolGraph, moves: Moves, task: &Task) -> Result<Preview, EditError> {
    let (before, title) = (graph.snapshot(), moves.title());
    let moves = moves.with_companions(before);
    if let Some((_, taken)) = moves.iter().find(|(_, to)| before.exists(to)) {
        return Err(PlanError::Exists(taken.clone()).into());
    }
    let mut repairs = Repairs::default();
    for (from, to) in moves.iter() {
        repairs.draft.rename(from.clone(), to.clone());
    }

    let renames = || moves.iter().map(|(from, to)| Change::rename(from, to));

    let bare = before.with_changes(renames(), task)?;
    let mover = Mover { graph, before, after: &bare, moves: &moves, task };
    for language in languages::ALL {
        language.repair_declarations(mover, &mut repairs)?;
    }
    ignores::repair(mover, &mut repairs);
    let leftovers = paths::repair(mover, &mut repairs)?;

    let configured = match repairs.edits.changes(before)? {
        none if none.is_empty() => bare.clone(),
        edits => before.with_changes(edits.into_iter().chain(renames()), task)?,
    };
    let mover = Mover { after: &configured, ..mover };
    references::repair(mover, &mut repairs)?;
    for language in languages::ALL {
        language.repair_uses(mover, &mut repairs)?;
    }
    if moves.adds_redirects {
        add_redirects(mover, &mut repairs);
    }
    leftovers.report(mover, &mut repairs)?;
    gaps::report(mover, &leftovers.found, &mut repairs);

    let Repairs { edits, mut draft } = repairs;
    edits.add_to(&mut draft, before)?;
    draft.mentions.order_by(|a, b| (&a.path, a.range.start).cmp(&(&b.path, b.range.start)));
    draft
        .mentions
        .dedup_by(|next, kept| next.path == kept.path && next.range.start < kept.range.end);
    draft.prove(graph, &title, Promise::KeepsAll, task)
}

fn add_redirects(mover: Mover<'_>, repairs: &mut Repairs) {
    let mut insertions = BTreeMap::<_, String>::new();
    for page in mover.moves.files(mover.before) {
        match mover.before.redirect(mover.after, (&page, &mover.moved(&page))) {
            Ok(None) => {}
            Ok(Some(it)) => *insertions.entry((it.file, it.offset)).or_default() += &it.text,
            Err(error) => repairs.leave(&page, None, error),
        }
    }
    for ((file, offset), text) in insertions {
        repairs.edits.add(&file, offset..offset, text);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Mover<'a> {
    pub(crate) graph: &'a SymbolGraph,
    pub(crate) before: &'a Snapshot,
    /// The workspace with the moves made.
    pub(crate) after: &'a Snapshot,
    pub(crate) moves: &'a Moves,
    pub(crate) task: &'a Task,
}

impl Mover<'_> {
    pub(crate) fn moved(&self, path: &WorkspacePath) -> WorkspacePath {
        self.moves.moved(path)
    }

    /// The files of one language that move.
    pub(crate) fn files_in(&self, language: Language) -> Vec<WorkspacePath> {
        let mut files = self.moves.files(self.before);
        files.retain(|it| Language::of(it.name()) == Some(language));
        files
    }
}

#[derive(Default)]
pub(crate) struct Repairs {
    pub(crate) edits: Edits,
    /// All but the edits.
    pub(crate) draft: Draft,
}

impl Repairs {
    pub(crate) fn leave(
        &mut self,
        file: &WorkspacePath,
        range: impl Into<Option<Range>>,
        message: impl std::fmt::Display,
    ) {
        let concern = Concern::new(ConcernCode::Unrepaired, file, range, message);
        self.draft.concerns.push(concern.noticed_by(SOURCE));
    }
}
