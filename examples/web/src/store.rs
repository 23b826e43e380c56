//! What an attempt would keep or write. It takes effect only if the attempt lacked nothing.

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use aeromd::{Files, MemoryStore, Store, WorkspacePath, Writer};

use crate::files::HostFiles;
use crate::locked;

/// New bytes by name, or nothing for what is removed.
pub(crate) type Changed<Name> = BTreeMap<Name, Option<Vec<u8>>>;

#[derive(Default)]
pub(crate) struct PendingStore {
    pub(crate) kept: MemoryStore,
    pending: Mutex<Changed<String>>,
}

impl PendingStore {
    /// Ends an attempt, and gives the changes that it has kept.
    pub(crate) fn settle(&self, keeps: bool) -> io::Result<Changed<String>> {
        let mut changes = std::mem::take(&mut *locked(&self.pending));
        changes.retain(|_, _| keeps);
        for (name, bytes) in &changes {
            bytes
                .as_ref()
                .map_or_else(|| self.kept.remove(name), |it| self.kept.write(name, it))?;
        }
        Ok(changes)
    }
}

impl Store for PendingStore {
    fn names(&self) -> io::Result<Vec<String>> {
        let (mut names, pending) = (self.kept.names()?, locked(&self.pending));
        names.retain(|name| !pending.contains_key(name));
        names.extend(pending.iter().filter(|it| it.1.is_some()).map(|it| it.0.clone()));
        Ok(names)
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        locked(&self.pending).get(name).cloned().map_or_else(|| self.kept.read(name), Ok)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        locked(&self.pending).insert(name.into(), Some(bytes.into()));
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        locked(&self.pending).insert(name.into(), None);
        Ok(())
    }
}

/// Saves AeroMD's own documents. A plan is written by the host.
#[derive(Default)]
pub(crate) struct PendingWriter {
    pub(crate) roots: Mutex<Vec<HostFiles>>,
    pub(crate) pending: Mutex<Changed<WorkspacePath>>,
}

impl Writer for PendingWriter {
    fn replace(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        locked(&self.pending).insert(file.clone(), Some(bytes.into()));
        Ok(())
    }

    fn create(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        match self.read(file, usize::MAX) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.replace(file, bytes),
            found => found.and(Err(io::ErrorKind::AlreadyExists.into())),
        }
    }

    fn rename(&self, _: &WorkspacePath, _: &WorkspacePath) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn read(&self, file: &WorkspacePath, limit: usize) -> io::Result<Vec<u8>> {
        if let Some(bytes) = locked(&self.pending).get(file) {
            return bytes.clone().ok_or(io::ErrorKind::NotFound.into());
        }
        let root = locked(&self.roots).get(file.root_index()).cloned();
        Ok(root.ok_or(io::ErrorKind::NotFound)?.read(file.relative(), limit)?.bytes)
    }

    fn remove(&self, file: &WorkspacePath) -> io::Result<()> {
        locked(&self.pending).insert(file.clone(), None);
        Ok(())
    }

    /// Attempts run one at a time.
    fn try_lock(&self, _: &WorkspacePath) -> io::Result<Option<Box<dyn Send>>> {
        Ok(Some(Box::new(())))
    }

    fn check_replace(&self, _: &WorkspacePath) -> io::Result<()> {
        Ok(())
    }

    fn check_name(&self, _: &WorkspacePath) -> io::Result<()> {
        Ok(())
    }

    fn sweep(&self, _: &WorkspacePath) -> io::Result<()> {
        Ok(())
    }

    fn remove_folder(&self, _: &WorkspacePath) -> io::Result<()> {
        Ok(())
    }
}
