mod builder;
mod change;
mod commit;
mod delta;
mod survey;
mod watchers;

use std::fmt;
use std::sync::Arc;

use aeromd_core::discovery::{Entry, Walker};
use aeromd_core::{MemoryFiles, Root, Sources, Task, WorkspacePath};
pub use builder::WorkspaceBuilder;
pub use change::Change;
use commit::Resolver;
pub use delta::Delta;
use survey::Surveyor;

use crate::index::Index;
use crate::{Error, Snapshot};

/// The handle through which a workspace changes. Questions go to a [`Snapshot`].
///
/// A change costs in proportion to its file and the references that it can affect, and leaves the
/// same graph as a fresh build would.
pub struct Workspace {
    current: Snapshot,
    resolver: Resolver,
}

impl Workspace {
    /// Opens a folder on the disk.
    #[cfg(feature = "disk")]
    pub fn open(folder: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::builder().folder(folder)?.open()
    }

    /// Opens files held in memory, given as paths and contents.
    pub fn from_files<P: AsRef<str>, B: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Result<Self, Error> {
        Self::builder().root(Root::new("", MemoryFiles::from_iter(files))).open()
    }

    /// Starts a workspace with options.
    pub fn builder() -> WorkspaceBuilder {
        WorkspaceBuilder::default()
    }

    /// The workspace as it is now. Taking one is as cheap as cloning an `Arc`.
    pub fn snapshot(&self) -> Snapshot {
        self.current.clone()
    }

    /// Applies one change.
    pub fn apply(&mut self, change: Change) -> Result<Delta, Error> {
        self.apply_all([change], &Task::default())
    }

    /// Applies changes in order, as one step. After an error none of them has taken effect.
    pub fn apply_all(
        &mut self,
        changes: impl IntoIterator<Item = Change>,
        task: &Task,
    ) -> Result<Delta, Error> {
        let before = self.snapshot();
        let (mut sources, walker) = (before.sources().clone(), before.walker());
        let mut touched = Vec::new();
        for change in changes {
            touched.extend(change.lay_over(&mut sources)?);
        }
        let survey =
            Surveyor { index: before.index(), sources: &sources, walker, task }.around(&touched)?;

        let mut index = before.index().clone();
        let touched = self.resolver.commit(&mut index, survey, &sources, walker).paths(&index);
        let delta = Delta::between(before.index(), &index, touched);
        self.current = Snapshot::new(index, sources, walker.clone());
        Ok(delta)
    }

    /// Looks at every root again, and reads the files that may have changed.
    pub fn refresh(&mut self, task: &Task) -> Result<Delta, Error> {
        self.apply_all(self.current.sources().root_paths().map(Change::reload), task)
    }

    /// Adds, removes or reorders roots. A root that stays keeps its unsaved changes.
    ///
    /// Ids follow the order of the roots, so the delta can remove and add every node.
    pub fn set_roots(
        &mut self,
        roots: impl IntoIterator<Item = Root>,
        task: &Task,
    ) -> Result<Delta, Error> {
        let before = self.snapshot();
        *self = Self::build(before.sources().with_roots(roots), before.walker().clone(), task)?;
        Ok(self.current.changes_since(&before))
    }

    fn build(sources: Sources, walker: Arc<Walker>, task: &Task) -> Result<Self, Error> {
        let (mut index, mut resolver) = (Index::default(), Resolver::default());
        let survey =
            Surveyor { index: &index, sources: &sources, walker: &walker, task }.everything()?;
        task.report("resolve", 0, None);
        resolver.commit(&mut index, survey, &sources, &walker);
        Ok(Self { current: Snapshot::new(index, sources, walker), resolver })
    }
}

impl Snapshot {
    /// What differs from an earlier snapshot. It passes over all that the two share, so it is
    /// cheap for snapshots of one workspace.
    pub fn changes_since(&self, earlier: &Self) -> Delta {
        Delta::between(earlier.index(), self.index(), self.index().unshared(earlier.index()))
    }

    /// The nodes that were added or removed, or whose text differs, by path. It is the cheapest
    /// way for an index of texts to follow a workspace.
    pub fn nodes_changed_since(&self, earlier: &Self) -> Vec<WorkspacePath> {
        let text = |snapshot: &Self, path: &WorkspacePath| {
            Some(snapshot.index().find(path.as_str())?.1.node.as_ref()?.parsed.clone())
        };
        let paths = self.index().unshared(earlier.index()).into_iter();
        paths.filter(|path| text(self, path) != text(earlier, path)).collect()
    }

    /// The workspace as it would be after some changes. It resolves everything again, and parses
    /// only what differs.
    pub fn with_changes(
        &self,
        changes: impl IntoIterator<Item = Change>,
        task: &Task,
    ) -> Result<Self, Error> {
        let mut sources = self.sources().clone();
        for change in changes {
            change.lay_over(&mut sources)?;
        }
        self.rebuilt_from(self.walker().walk(&sources, task)?, sources, task)
    }

    /// A snapshot of `sources` that holds `entries`. Nothing can change it afterwards.
    pub(crate) fn rebuilt_from(
        &self,
        entries: Vec<Entry>,
        sources: Sources,
        task: &Task,
    ) -> Result<Self, Error> {
        let walker = self.walker();
        let survey = Surveyor { index: self.index(), sources: &sources, walker, task }
            .load(Vec::new(), entries)?;
        let mut index = Index::default();
        Resolver::default().commit(&mut index, survey, &sources, walker);
        Ok(Self::new(index, sources, walker.clone()))
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Workspace").field(&self.current).finish()
    }
}
