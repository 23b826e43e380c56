//! Moves files and folders, and repairs what refers to them and what they refer to.
//!
//! Configuration is repaired first, since one edit there can mend many imports. The moves are then
//! tried in memory. A reference that no longer leads where it did is spelled anew, in its author's
//! style first, and the resolver has the last word on each spelling.

mod gaps;
mod go;
mod ignores;
mod java;
mod list;
mod made;
mod paths;
mod python;
mod references;
mod rust;
mod undiscovered;

use aeromd_core::{Language, LanguageInfo, Order, Range, Task, WorkspacePath};
use aeromd_graph::{Change, Snapshot};
use aeromd_parse::{Notation, Reference};
use aeromd_symbols::SymbolGraph;
pub(crate) use ignores::is_ignore_file;
pub(crate) use list::Moves;
pub use made::plan_made_moves;
pub(crate) use python::names::in_package;
#[cfg(feature = "python")]
pub(crate) use python::names::module_path;
pub(crate) use python::runtime::hiding_package;
pub(crate) use rust::module_folder;
pub(crate) use undiscovered::{files_below, undiscovered_below};

use crate::plan::Promise;
use crate::text::Edits;
use crate::{Concern, ConcernCode, Draft, IdeError, PlanError, Preview};

const SOURCE: &str = "aeromd-move";

/// Plans a move. `to` is the new path in full, where nothing may be.
///
/// The preview's concerns are the references that could not be repaired.
///
/// # Errors
/// If there is nothing to move, something is in the way, or the task is stopped.
pub fn plan_move(
    snapshot: &Snapshot,
    from: impl AsRef<str>,
    to: impl AsRef<str>,
    task: &Task,
) -> Result<Preview, IdeError> {
    plan_moves(snapshot, &[(from, to)], task)
}

/// Plans several [moves](plan_move) as one, as when an editor's user drags a selection of files.
///
/// # Errors
/// If there is nothing to move, something is in the way, or the task is stopped.
pub fn plan_moves(
    snapshot: &Snapshot,
    moves: &[(impl AsRef<str>, impl AsRef<str>)],
    task: &Task,
) -> Result<Preview, IdeError> {
    let moves = Moves::parse(snapshot, moves)?;
    match undiscovered::moved_checkouts(snapshot, &moves) {
        blockers if blockers.is_empty() => plan(&SymbolGraph::new(snapshot), moves, task),
        blockers => Err(IdeError::Refused { blockers }),
    }
}

pub(crate) fn plan(graph: &SymbolGraph, moves: Moves, task: &Task) -> Result<Preview, IdeError> {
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
    rust::repair(mover, &mut repairs)?;
    java::repair(mover, &mut repairs)?;
    go::repair(mover, &mut repairs)?;
    python::strings::repair(mover, &mut repairs)?;
    ignores::repair(mover, &mut repairs);
    paths::repair(mover, &mut repairs)?;

    let configured = match repairs.edits.changes(before)? {
        none if none.is_empty() => bare.clone(),
        edits => before.with_changes(edits.into_iter().chain(renames()), task)?,
    };
    let mover = Mover { after: &configured, ..mover };
    references::repair(mover, &mut repairs)?;
    python::attributes::repair(mover, &mut repairs)?;
    python::runtime::report_scripts(mover, &mut repairs);
    gaps::report(mover, &mut repairs)?;

    let Repairs { edits, mut draft } = repairs;
    edits.add_to(&mut draft, before)?;
    draft.mentions.order_by(|a, b| (&a.path, a.range.start).cmp(&(&b.path, b.range.start)));
    draft
        .mentions
        .dedup_by(|next, kept| next.path == kept.path && next.range.start < kept.range.end);
    draft.prove(graph, &title, Promise::KeepsAll, task)
}

#[derive(Clone, Copy)]
struct Mover<'a> {
    graph: &'a SymbolGraph,
    before: &'a Snapshot,
    /// The workspace with the moves made.
    after: &'a Snapshot,
    moves: &'a Moves,
    task: &'a Task,
}

impl Mover<'_> {
    fn moved(&self, path: &WorkspacePath) -> WorkspacePath {
        self.moves.moved(path)
    }

    /// The files of one language that move.
    fn files_in(&self, language: Language) -> Vec<WorkspacePath> {
        let mut files = self.moves.files(self.before);
        files.retain(|it| Language::of(it.name()) == Some(language));
        files
    }
}

#[derive(Default)]
struct Repairs {
    edits: Edits,
    /// All but the edits.
    draft: Draft,
}

impl Repairs {
    fn leave(
        &mut self,
        file: &WorkspacePath,
        range: impl Into<Option<Range>>,
        message: impl std::fmt::Display,
    ) {
        let concern = Concern::new(ConcernCode::Unrepaired, file, range, message);
        self.draft.concerns.push(concern.noticed_by(SOURCE));
    }
}

/// The `package` line of a Go or a Java file.
pub(crate) fn package_clause<'a>(
    snapshot: &'a Snapshot,
    file: &WorkspacePath,
) -> Option<&'a Reference> {
    let mut references = snapshot.facts(file).ok()?.references().iter();
    references.find(|it| matches!(it.notation(), Notation::GoPackage | Notation::JavaPackage))
}

/// Whether a file is JavaScript, TypeScript or a component.
pub(crate) fn is_script(file: &WorkspacePath) -> bool {
    LanguageInfo::of(file.name()).is_some_and(|it| it.family == Language::JavaScript)
}
