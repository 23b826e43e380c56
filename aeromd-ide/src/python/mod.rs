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
use db::Database;
use salsa::{Database as _, Durability};
use session::Session;
use worker::{Halt, Workers};

use crate::{Diagnostics, IdeError, LanguageProvider, Located, Place};

/// Type-aware navigation and diagnostics for Python. It needs no Python installed, and sees the
/// workspace and the standard library, but no installed package.
///
/// What it has worked out is kept across edits, until a Python file comes or goes.
#[derive(Default)]
pub struct BundledPython {
    spare: Arc<Mutex<Option<Database>>>,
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
            let kept = spare().take().and_then(|db| db.updated(&snapshot));
            let mut db = kept.map_or_else(|| Database::new(&snapshot), Ok)?;
            let session = Session::new(&db, &snapshot, &own_task);
            let answer = worker::catch(|| work(&session)).map_err(|halt| match halt {
                Halt::Abandoned => Interrupted::Cancelled.into(),
                Halt::TooDeep => too_deep(session.last_opened.take()),
            });
            // What was finished is kept, so a call that ran out of time gets further the next time.
            if answer.is_err() {
                db.synthetic_write(Durability::LOW);
            }
            *spare() = Some(db);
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
}

impl fmt::Debug for BundledPython {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BundledPython").finish_non_exhaustive()
    }
}
