//! Shows a snapshot's Python files to ty, and reads each only when ty asks.

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::Snapshot;
use ruff_db::system::walk_directory::WalkDirectoryBuilder;
use ruff_db::system::{
    DirectoryEntry, InMemorySystem, Metadata, System, SystemPath, SystemPathBuf, SystemVirtualPath,
    WhichResult, WritableSystem,
};
use ruff_notebook::{Notebook, NotebookError};

use super::gauge;

#[derive(Clone, Debug)]
pub(super) struct SnapshotSystem {
    pub(super) snapshot: Snapshot,
    /// The tree of folders and files, all empty.
    tree: InMemorySystem,
    ids: Arc<BTreeMap<SystemPathBuf, WorkspacePath>>,
    /// The files that ty asked for and did not get, with the reason.
    withheld: Arc<Mutex<BTreeMap<WorkspacePath, String>>>,
}

impl SnapshotSystem {
    pub(super) fn new(snapshot: &Snapshot) -> io::Result<Self> {
        let files = snapshot
            .files()
            .into_iter()
            .filter(|it| Language::of(it.name()) == Some(Language::Python));
        let ids: BTreeMap<_, _> = files.map(|id| (mounted(snapshot, &id), id)).collect();
        let tree = InMemorySystem::default();
        tree.fs().write_files_all(ids.keys().map(|path| (path, "")))?;
        Ok(Self { snapshot: snapshot.clone(), tree, ids: ids.into(), withheld: Arc::default() })
    }

    pub(super) fn id(&self, path: &SystemPath) -> Option<&WorkspacePath> {
        self.ids.get(path)
    }

    pub(super) fn withheld(&self) -> BTreeMap<WorkspacePath, String> {
        self.withheld.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn text(&self, id: &WorkspacePath) -> Result<String, String> {
        let text = self.snapshot.read(id).map_err(|error| error.to_string())?.into_string();
        match gauge::excess(&text) {
            Some(excess) => Err(format!("`{id}` {excess}; split it, or ignore the file")),
            None => Ok(text),
        }
    }
}

/// Each root lies under its own name, by which a root that is a package is imported.
pub(super) fn mounted(snapshot: &Snapshot, id: &WorkspacePath) -> SystemPathBuf {
    let name = snapshot
        .roots()
        .nth(id.root_index())
        .map(|root| root.name())
        .filter(|name| !name.is_empty());
    format!("/{}/{}/{}", id.root_index(), name.unwrap_or("root"), id.relative())
        .trim_end_matches('/')
        .into()
}

impl System for SnapshotSystem {
    fn read_to_string(&self, path: &SystemPath) -> io::Result<String> {
        let id = self.id(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(self.text(id).unwrap_or_else(|reason| {
            self.withheld.lock().unwrap_or_else(PoisonError::into_inner).insert(id.clone(), reason);
            String::new()
        }))
    }

    fn path_metadata(&self, path: &SystemPath) -> io::Result<Metadata> {
        self.tree.path_metadata(path)
    }

    fn canonicalize_path(&self, path: &SystemPath) -> io::Result<SystemPathBuf> {
        self.tree.canonicalize_path(path)
    }

    fn is_same_file(&self, first: &SystemPath, second: &SystemPath) -> io::Result<bool> {
        self.tree.is_same_file(first, second)
    }

    fn which(&self, name: &str) -> WhichResult {
        self.tree.which(name)
    }

    fn read_to_notebook(&self, path: &SystemPath) -> Result<Notebook, NotebookError> {
        self.tree.read_to_notebook(path)
    }

    fn read_virtual_path_to_string(&self, path: &SystemVirtualPath) -> io::Result<String> {
        self.tree.read_virtual_path_to_string(path)
    }

    fn read_virtual_path_to_notebook(
        &self,
        path: &SystemVirtualPath,
    ) -> Result<Notebook, NotebookError> {
        self.tree.read_virtual_path_to_notebook(path)
    }

    fn current_directory(&self) -> &SystemPath {
        self.tree.current_directory()
    }

    fn user_config_directory(&self) -> Option<SystemPathBuf> {
        None
    }

    fn cache_dir(&self) -> Option<SystemPathBuf> {
        None
    }

    fn read_directory<'a>(
        &'a self,
        path: &SystemPath,
    ) -> io::Result<Box<dyn Iterator<Item = io::Result<DirectoryEntry>> + 'a>> {
        self.tree.read_directory(path)
    }

    fn walk_directory(&self, path: &SystemPath) -> WalkDirectoryBuilder {
        self.tree.walk_directory(path)
    }

    fn as_writable(&self) -> Option<&dyn WritableSystem> {
        None
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn dyn_clone(&self) -> Box<dyn System> {
        Box::new(self.clone())
    }
}
