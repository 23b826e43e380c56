//! Python semantics in this process, on the crates of Astral's ty.

mod db;
mod dynamic;
mod gauge;
mod module;
mod navigate;

mod session;
mod sites;
mod system;
mod worker;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use aeromd_core::{Interrupted, Language, ProviderError, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_symbols::{Subject, SymbolGraph};
use db::Database;
use salsa::{Database as _, Durability};
use session::Session;
use worker::{Halt, Workers};

use crate::rename::Renaming;
use crate::{Diagnostics, Draft, IdeError, Include, LanguageProvider, Located, Place};

/// Type-aware navigation and diagnostics for Python. It needs no Python installed, and sees the
/// workspace and the standard library, but no installed package.
///
/// What it has worked out is kept until a Python file changes.
#[derive(Default)]
pub struct BundledPython {
    spare: Arc<Mutex<Option<(Snapshot, Database)>>>,
    workers: Workers,
}

impl BundledPython {
    fn run<T: Send + 'static>(
        &self,
        snapshot: &Snapshot,
        task: &Task,
        work: impl FnOnce(&Session<'_>) -> Result<T, IdeError> + Send + 'static,
    ) -> Result<T, IdeError> {
        let (spare, snapshot, own_task) = (self.spare.clone(), snapshot.clone(), task.clone());
        self.workers.run(task, move || {
            let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
            let kept = spare().take().filter(|(old, db)| {
                db.system.withheld().is_empty() && has_same_python(old, &snapshot)
            });
            let mut db = kept.map_or_else(|| Database::new(&snapshot), |(_, db)| Ok(db))?;
            let session = Session::new(&db, &snapshot, &own_task);
            let answer = worker::catch(|| work(&session)).map_err(|halt| match halt {
                Halt::Abandoned => Interrupted::Cancelled.into(),
                Halt::TooDeep => too_deep(session.last_opened.take()),
            });
            // What was finished is kept, so a call that ran out of time gets further the next time.
            if answer.is_err() {
                db.synthetic_write(Durability::LOW);
            }
            *spare() = Some((snapshot, db));
            answer?
        })?
    }
}

fn too_deep(file: Option<WorkspacePath>) -> ProviderError {
    let place = file.map_or("the workspace".into(), |file| format!("`{file}`"));
    ProviderError::Failed(format!(
        "a name in {place} rests on a chain of definitions that is too long to follow; annotate \
         some of them with their types, or ignore the file"
    ))
}

/// A changed manifest shows as a changed edge.
fn has_same_python(old: &Snapshot, new: &Snapshot) -> bool {
    let delta = new.changes_since(old);
    let edges = delta.added_edges.iter().chain(&delta.removed_edges).map(|edge| &edge.source);
    let nodes = delta
        .added_nodes
        .iter()
        .map(|node| &node.id)
        .chain(&delta.removed_nodes)
        .chain(&delta.changed_nodes);
    !nodes.chain(edges).any(is_python)
        && old.roots().map(|it| it.name()).eq(new.roots().map(|it| it.name()))
}

fn is_python(path: &WorkspacePath) -> bool {
    Language::of(path.name()) == Some(Language::Python)
}

impl LanguageProvider for BundledPython {
    fn name(&self) -> &str {
        session::ENGINE
    }

    fn definitions(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        let place = at.clone();
        self.run(&at.snapshot, task, move |session| session.definitions(&place))
    }

    fn references(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        let place = at.clone();
        self.run(&at.snapshot, task, move |session| session.references(&place))
    }

    fn implementations(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        let place = at.clone();
        self.run(&at.snapshot, task, move |session| session.implementations(&place))
    }

    fn diagnostics(
        &self,
        snapshot: &Snapshot,
        file: &WorkspacePath,
        task: &Task,
    ) -> Result<Diagnostics, IdeError> {
        let file = file.clone();
        self.run(snapshot, task, move |session| session.diagnostics(&file))
    }

    fn renames(&self) -> bool {
        false
    }

    fn rename(&self, at: &Place, new_name: &str, task: &Task) -> Result<Draft, IdeError> {
        let (graph, subject) = (SymbolGraph::new(&at.snapshot), Subject::At(&at.path, at.position));
        Renaming::new(&graph, subject, new_name, task)?.draft(&Include::None)
    }
}

impl fmt::Debug for BundledPython {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BundledPython").finish_non_exhaustive()
    }
}
