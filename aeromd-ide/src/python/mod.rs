//! Python semantics in this process, on the crates of Astral's ty.

mod blockers;
mod db;
mod dynamic;
mod module;
mod navigate;
mod rename;
mod session;
mod sites;
mod system;

use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use aeromd_core::{Language, ProviderError, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use db::Database;
use session::Session;

use crate::{Diagnostics, Draft, IdeError, LanguageProvider, Located, Place};

/// Inference recurses from definition to definition. Only the part that is used takes memory.
const STACK_BYTES: usize = 512 << 20;

/// Type-aware navigation and rename for Python. It needs no Python installed, and sees the
/// workspace and the standard library, but no installed package.
///
/// What it has worked out is kept until a Python file changes.
#[derive(Default)]
pub struct BundledPython {
    spare: Arc<Mutex<Option<(Snapshot, Database)>>>,
}

impl BundledPython {
    /// Runs `work` on a thread with a large stack. At the deadline the caller goes on, and the
    /// thread stops before its next file.
    fn run<T: Send + 'static>(
        &self,
        snapshot: &Snapshot,
        task: &Task,
        work: impl FnOnce(&Session<'_>) -> Result<T, IdeError> + Send + 'static,
    ) -> Result<T, IdeError> {
        let (spare, snapshot, own_task) = (self.spare.clone(), snapshot.clone(), task.clone());
        let analyse = move || {
            let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
            let kept = spare().take().filter(|(old, db)| {
                db.system.withheld().is_empty() && has_same_python(old, &snapshot)
            });
            let db = kept.map_or_else(|| Database::new(&snapshot), |(_, db)| Ok(db))?;
            let answer = work(&Session::new(&db, &snapshot, &own_task));
            *spare() = Some((snapshot, db));
            answer
        };
        let (send, answer) = mpsc::channel();
        let thread =
            std::thread::Builder::new().name("aeromd-python".into()).stack_size(STACK_BYTES);
        let failed = |cause: &dyn fmt::Display| {
            ProviderError::Failed(format!(
                "Python analysis failed: {cause}; use a language server instead"
            ))
        };
        thread.spawn(move || send.send(analyse()).is_ok()).map_err(|error| failed(&error))?;
        loop {
            match answer.recv_timeout(Duration::from_millis(10)) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Timeout) => task.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(failed(&"ty met code that it cannot handle").into());
                }
            }
        }
    }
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

    fn rename(&self, at: &Place, new_name: &str, task: &Task) -> Result<Draft, IdeError> {
        let (place, new_name) = (at.clone(), new_name.to_owned());
        self.run(&at.snapshot, task, move |session| session.rename(&place, &new_name))
    }
}

impl fmt::Debug for BundledPython {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BundledPython").finish_non_exhaustive()
    }
}
