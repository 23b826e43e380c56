//! Where this host keeps what outlives a run.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use aeromd::{ContentVersion, DiskStore, MemoryStore, Root, Store};

use crate::failure::Failure;
use crate::output;

/// `AEROMD_CACHE`, or `aeromd` in the user's cache folder.
pub(crate) fn folder() -> Result<PathBuf, Failure> {
    let set = |name| std::env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let users = || set("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    set("AEROMD_CACHE").or_else(|| Some(users()?.join("aeromd"))).ok_or(Failure::NoCacheFolder)
}

/// The store of one workspace, told apart by its roots.
pub(crate) fn of_workspace<'a>(
    roots: impl IntoIterator<Item = &'a Root>,
) -> Result<DiskStore, Failure> {
    let roots: Vec<_> = roots.into_iter().filter_map(Root::location).collect();
    let name = ContentVersion::of(&roots.join("\n")).to_string();
    Ok(DiskStore::new(folder()?.join("workspaces").join(name)))
}

/// Approvals are kept outside the workspace, where no tool writes.
pub(crate) fn approvals() -> Result<DiskStore, Failure> {
    Ok(DiskStore::new(folder()?.join("approvals")))
}

/// Where plans are recorded. With no cache folder that can be written they are kept in memory, so
/// that one is still taken back if a write fails.
pub(crate) struct PlanStore {
    disk: Option<DiskStore>,
    /// It is chosen at the first write, so that a question leaves nothing behind.
    chosen: OnceLock<Arc<dyn Store>>,
}

impl PlanStore {
    pub(crate) fn new(roots: &[Root]) -> Self {
        Self { disk: of_workspace(roots).ok(), chosen: OnceLock::new() }
    }

    fn for_writing(&self) -> &dyn Store {
        const TRIAL: &str = "trial";
        let is_usable =
            |disk: &DiskStore| disk.write(TRIAL, b"").and_then(|()| disk.remove(TRIAL)).is_ok();
        &**self.chosen.get_or_init(|| match self.disk.clone().filter(is_usable) {
            Some(disk) => Arc::new(disk),
            None => {
                output::note("warning: the cache folder cannot be written, so there is no undo; set `AEROMD_CACHE`");
                Arc::new(MemoryStore::default())
            }
        })
    }

    /// Nothing was recorded in a folder that cannot exist.
    fn read_with<T: Default>(&self, read: impl Fn(&dyn Store) -> io::Result<T>) -> io::Result<T> {
        let disk = self.disk.as_ref().map(|disk| disk as &dyn Store);
        match self.chosen.get().map(|store| &**store).or(disk).map(read) {
            Some(Err(error)) if error.kind() == io::ErrorKind::NotADirectory => Ok(T::default()),
            result => result.unwrap_or_else(|| Ok(T::default())),
        }
    }
}

impl Store for PlanStore {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.read_with(|store| store.read(name))
    }

    fn names(&self) -> io::Result<Vec<String>> {
        self.read_with(|store| store.names())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.for_writing().write(name, bytes)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.for_writing().remove(name)
    }
}
