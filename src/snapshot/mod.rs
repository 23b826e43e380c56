//! Every question, in one file for each kind.

mod check;
#[cfg(feature = "codemap")]
mod codemaps;
mod dead;
mod files;
#[cfg(feature = "github")]
mod github;
mod history;
mod navigation;
mod overrides;
mod plans;
mod providers;
mod search;

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use aeromd_symbols::SymbolGraph;
use aeromd_symbols::dead::Liveness;
#[cfg(feature = "github")]
pub use github::{CaptureFailure, Fetch};
pub use history::Comparison;
pub use plans::Edit;

use crate::workspace::Services;
use crate::{Change, Error, Freshness, Git, Task};

/// A workspace at one moment, and the only thing that is asked. It is cheap to clone.
///
/// It stays as it was while the workspace changes. If it needs a text that has changed on the disk
/// since, it says [`Error::Stale`] and gives no answer.
///
/// It dereferences to its [`FileGraph`](crate::FileGraph), which adds the plain queries about files.
#[derive(Clone)]
pub struct Snapshot {
    files: aeromd_graph::Snapshot,
    symbols: Arc<OnceLock<SymbolGraph>>,
    liveness: Arc<OnceLock<Liveness>>,
    task: Task,
    pub(crate) services: Arc<Services>,
    pub(crate) freshness: Freshness,
}

impl Snapshot {
    pub(crate) fn new(files: aeromd_graph::Snapshot, services: Services) -> Self {
        let (symbols, liveness, task, freshness) = Default::default();
        Self { files, symbols, liveness, task, services: services.into(), freshness }
    }

    /// Another state of the same workspace.
    pub(crate) fn showing(&self, files: aeromd_graph::Snapshot) -> Self {
        match files.is(&self.files) {
            true => self.clone(),
            false => {
                Self { files, symbols: Arc::default(), liveness: Arc::default(), ..self.clone() }
            }
        }
    }

    /// Gives its questions cancellation, a deadline and progress.
    #[must_use]
    pub fn with_task(self, task: Task) -> Self {
        Self { task, ..self }
    }

    /// The cancellation, deadline and progress of its questions.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// How the workspace was kept current when this was taken.
    pub fn freshness(&self) -> &Freshness {
        &self.freshness
    }

    /// Its symbols, for the calls of the lower crates. All that was parsed for earlier snapshots is reused.
    pub fn symbol_graph(&self) -> &SymbolGraph {
        self.symbols.get_or_init(|| self.services.symbols.graph(&self.files))
    }

    /// The workspace as it would be after some changes.
    ///
    /// # Errors
    /// If a change has an invalid path or does not fit the files, or the task is stopped.
    pub fn with_changes(
        &self,
        changes: impl IntoIterator<Item = Change>,
        task: &Task,
    ) -> Result<Self, Error> {
        Ok(self.showing(self.files.with_changes(changes, task)?))
    }

    /// The workspace as it was at a branch, a tag or a commit.
    ///
    /// # Errors
    /// If the revision cannot be read, or the task is stopped.
    pub fn at(&self, git: &dyn Git, revision: &str, task: &Task) -> Result<Self, Error> {
        Ok(self.showing(self.files.at(git, revision, task)?))
    }

    /// The same with one more file, which a budget of discovery may have left out.
    ///
    /// # Errors
    /// If the text is no path, or the task is stopped.
    pub fn including(&self, path: impl AsRef<str>, task: &Task) -> Result<Self, Error> {
        Ok(self.showing(self.files.including(path, task)?))
    }
}

impl Deref for Snapshot {
    type Target = aeromd_graph::Snapshot;

    fn deref(&self) -> &Self::Target {
        &self.files
    }
}

impl From<&Snapshot> for SymbolGraph {
    fn from(snapshot: &Snapshot) -> Self {
        snapshot.symbol_graph().clone()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.fmt(f)
    }
}
