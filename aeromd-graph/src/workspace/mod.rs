mod builder;
mod change;
mod commit;
mod delta;
mod survey;
mod watchers;

use std::fmt;
use std::sync::Arc;

use aeromd_core::discovery::Entry;
use aeromd_core::{MemoryFiles, Root, Sources, Task, WorkspacePath};
pub use builder::WorkspaceBuilder;
pub use change::Change;
use commit::Ledger;
pub use delta::Delta;
use survey::Surveyor;

use crate::index::Index;
use crate::resolve::site::Sites;
use crate::setup::Setup;
use crate::{Error, Snapshot};

/// The handle through which a workspace changes. Questions go to a [`Snapshot`].
///
/// A change costs in proportion to its file and the references that it can affect, and leaves the
/// same graph as a fresh build would.
pub struct Workspace {
    current: Snapshot,
    ledger: Ledger,
}

impl Workspace {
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
        Self::builder().root(Root::new("", MemoryFiles::checked(files)?)).open()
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
    ///
    /// # Errors
    /// If a change has an invalid path, or does not fit the files.
    pub fn apply(&mut self, change: Change) -> Result<Delta, Error> {
        self.apply_all([change], &Task::default())
    }

    /// Applies changes in order, as one step. After an error none of them has taken effect.
    ///
    /// # Errors
    /// If a change has an invalid path, or does not fit the files.
    pub fn apply_all(
        &mut self,
        changes: impl IntoIterator<Item = Change>,
        task: &Task,
    ) -> Result<Delta, Error> {
        let before = self.snapshot();
        let (sources, mut setup, touched) = before.under(changes)?;
        if setup.configs != before.setup().configs {
            return self.start_over(sources, &setup, task);
        }
        let survey = Surveyor { index: before.index(), sources: &sources, setup: &setup, task }
            .around(&touched)?;
        let old: Vec<_> =
            survey.old.iter().filter_map(|&id| Some(&before.index().get(id)?.entry)).collect();
        match setup.sites.after(&old, &survey.entries, &sources, &setup) {
            Some(sites) if sites.is_same_as(&setup.sites) => setup = setup.with_sites(sites),
            Some(_) => return self.start_over(sources, &setup, task),
            None => {}
        }

        // A host's rule can find a problem in a file that is no node.
        let entries = old.into_iter().chain(&survey.entries).map(|it| it.path.clone());
        let ruled = Vec::from_iter(entries.filter(|_| !setup.extensions.rules.is_empty()));
        let mut index = before.index().clone();
        let mut touched = self.ledger.commit(&mut index, survey, &sources, &setup).paths(&index);
        touched.extend(ruled);
        self.current = Snapshot::new(index, sources, setup);
        Ok(Delta::between(&before, &self.current, touched))
    }

    /// Looks at every root again, and reads the files that may have changed.
    ///
    /// # Errors
    /// If the task is stopped. Then nothing has changed.
    pub fn refresh(&mut self, task: &Task) -> Result<Delta, Error> {
        self.apply_all(self.current.sources().root_paths().map(Change::reload), task)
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
        let sources = self.current.sources().with_roots(roots);
        let setup = Setup { configs: Vec::new(), ..Setup::clone(self.current.setup()) };
        let setup = setup.reread(&sources);
        self.start_over(sources, &setup, task)
    }

    /// Resolves everything again, and parses only what differs.
    fn start_over(&mut self, sources: Sources, setup: &Setup, task: &Task) -> Result<Delta, Error> {
        let before = self.snapshot();
        // With other roots an id means another file, whatever its stamp.
        let has_same_roots = before.sources().has_roots_of(&sources);
        *self = Self::build(Some(&before).filter(|_| has_same_roots), sources, setup, task)?;
        Ok(self.current.changes_since(&before))
    }

    fn build(
        earlier: Option<&Snapshot>,
        sources: Sources,
        setup: &Setup,
        task: &Task,
    ) -> Result<Self, Error> {
        Self::assemble(earlier, setup.walker.walk(&sources, task)?, sources, setup, task)
    }

    /// A workspace that holds `entries`. What an `earlier` snapshot has parsed is not parsed again.
    pub(crate) fn assemble(
        earlier: Option<&Snapshot>,
        entries: Vec<Entry>,
        sources: Sources,
        setup: &Setup,
        task: &Task,
    ) -> Result<Self, Error> {
        let setup = setup.with_sites(Sites::find(&entries, &sources, setup));
        let (mut index, mut ledger) = (Index::new(setup.hash_bits), Ledger::default());
        let known = earlier.map_or(&index, Snapshot::index);
        let survey = Surveyor { index: known, sources: &sources, setup: &setup, task }
            .load(Vec::new(), entries)?;
        task.report("resolve", 0, None);
        ledger.commit(&mut index, survey, &sources, &setup);
        Ok(Self { current: Snapshot::new(index, sources, setup), ledger })
    }
}

impl Snapshot {
    /// What differs from an earlier snapshot. It passes over all that the two share, so it is
    /// cheap for snapshots of one workspace.
    pub fn changes_since(&self, earlier: &Self) -> Delta {
        Delta::between(earlier, self, self.index().unshared(earlier.index()))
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
    ///
    /// # Errors
    /// If a change has an invalid path, or does not fit the files.
    pub fn with_changes(
        &self,
        changes: impl IntoIterator<Item = Change>,
        task: &Task,
    ) -> Result<Self, Error> {
        let (sources, setup, _) = self.under(changes)?;
        Ok(Workspace::build(Some(self), sources, &setup, task)?.current)
    }

    /// The files and the set-up with changes laid over them, and the paths that those touch.
    fn under(
        &self,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<(Sources, Arc<Setup>, Vec<WorkspacePath>), Error> {
        let (mut sources, mut touched) = (self.sources().clone(), Vec::new());
        for change in changes {
            touched.extend(change.lay_over(&mut sources)?);
        }
        let setup = match touched.iter().any(Setup::is_configured_at) {
            true => self.setup().reread(&sources).into(),
            false => self.setup().clone(),
        };
        Ok((sources, setup, touched))
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Workspace").field(&self.current).finish()
    }
}
