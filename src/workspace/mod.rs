mod builder;
mod services;
mod writing;

use std::fmt;

pub use builder::WorkspaceBuilder;
use serde::Serialize;
pub(crate) use services::Services;
pub(crate) use writing::Writing;
pub use writing::Written;

use crate::{Change, Delta, Error, MemoryFiles, Root, Snapshot, Task};

/// The one handle that a host keeps. Changes go through it, and questions go to its [`Snapshot`].
///
/// It owns the buffers, the watcher, the caches, the providers, the plans and the journal. A change
/// costs in proportion to what it can affect, and leaves the same state as a fresh build would.
pub struct Workspace {
    files: aeromd_graph::Workspace,
    current: Snapshot,
    #[cfg(feature = "watch")]
    watcher: Option<crate::Watcher>,
}

/// How a workspace is kept current.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "mode", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Freshness {
    /// The host reports changes itself, or opens the workspace for each call.
    #[default]
    Manual,
    /// The system reports changes.
    Watching,
    /// Every file's size and time are looked at.
    Sweeping {
        /// Why the system's reports cannot be used.
        reason: String,
    },
}

impl Workspace {
    fn new(files: aeromd_graph::Workspace, services: Services) -> Self {
        Self {
            current: Snapshot::new(files.snapshot(), services),
            files,
            #[cfg(feature = "watch")]
            watcher: None,
        }
    }

    /// Opens a folder on the disk.
    ///
    /// # Errors
    /// If the path is no folder, or its `aeromd.toml` is refused.
    #[cfg(feature = "disk")]
    pub fn open(folder: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::builder().folder(folder)?.open()
    }

    /// Opens files held in memory, given as paths and contents.
    ///
    /// # Errors
    /// If a path is not one of a file below a root, or the `aeromd.toml` among them is refused.
    pub fn from_files<P: AsRef<str>, B: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Result<Self, Error> {
        let files = MemoryFiles::checked(files)?;
        let mut builder = Self::builder().root(Root::new("", files.clone()));
        builder.services.memory = Some(files);
        builder.open()
    }

    /// Starts a workspace with options.
    pub fn builder() -> WorkspaceBuilder {
        WorkspaceBuilder::default()
    }

    /// The workspace as it is now. Taking one is cheap, and it can be sent to another thread.
    pub fn snapshot(&self) -> Snapshot {
        self.current.clone()
    }

    /// Applies one change. Nothing is written.
    ///
    /// # Errors
    /// If the change has an invalid path, or does not fit the files.
    pub fn apply(&mut self, change: Change) -> Result<Delta, Error> {
        self.apply_all([change], &Task::default())
    }

    /// Applies changes in order, as one step. After an error none of them has taken effect.
    ///
    /// # Errors
    /// If a change has an invalid path or does not fit the files, or the task is stopped.
    pub fn apply_all(
        &mut self,
        changes: impl IntoIterator<Item = Change>,
        task: &Task,
    ) -> Result<Delta, Error> {
        let delta = self.files.apply_all(changes, task)?;
        Ok(self.advance(delta))
    }

    /// Looks at every root again, and reads the files that may have changed.
    ///
    /// # Errors
    /// If the task is stopped. Then nothing has changed.
    pub fn refresh(&mut self, task: &Task) -> Result<Delta, Error> {
        let delta = self.files.refresh(task)?;
        Ok(self.advance(delta))
    }

    /// Adds, removes or reorders roots. A root that stays keeps its unsaved changes.
    ///
    /// Ids follow the order of the roots, so the delta can remove and add every node.
    ///
    /// # Errors
    /// If the task is stopped. Then nothing has changed.
    pub fn set_roots(
        &mut self,
        roots: impl IntoIterator<Item = Root>,
        task: &Task,
    ) -> Result<Delta, Error> {
        let roots = roots.into_iter().map(|root| self.current.services.complete(root));
        let delta = self.files.set_roots(roots, task)?;
        // They were the first root, which may now be another.
        std::sync::Arc::make_mut(&mut self.current.services).memory = None;
        Ok(self.advance(delta))
    }

    /// Lets a watcher tell [`sync`](Self::sync) which files to look at.
    #[cfg(feature = "watch")]
    pub fn watch(&mut self, watcher: crate::Watcher) {
        self.watcher = Some(watcher);
    }

    /// Takes in every write that other programs have finished. Call it before a question. Without
    /// a watcher, it is a [`refresh`](Self::refresh).
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn sync(&mut self, task: &Task) -> Result<Delta, Error> {
        #[cfg(feature = "watch")]
        if let Some(mut watcher) = self.watcher.take() {
            let delta = watcher.sync(self, task);
            self.current.freshness = watcher.freshness();
            self.watcher = Some(watcher);
            return delta;
        }
        self.refresh(task)
    }

    fn advance(&mut self, delta: Delta) -> Delta {
        let later = self.current.showing(self.files.snapshot());
        let earlier = std::mem::replace(&mut self.current, later);
        self.current.with_missing_names(delta, &earlier)
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Workspace").field(&self.current).finish()
    }
}
