#[cfg(feature = "disk")]
mod disk;

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[cfg(feature = "disk")]
pub use disk::DiskStore;

/// Where a host lets AeroMD keep what outlives a process, as named runs of bytes.
///
/// Names are made of ASCII letters, digits, `-`, `_` and `.`.
pub trait Store: Send + Sync {
    /// Every name, in any order.
    ///
    /// # Errors
    /// If the store fails.
    fn names(&self) -> io::Result<Vec<String>>;

    /// The bytes under a name, if there are any.
    ///
    /// # Errors
    /// If the store fails.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the bytes under a name. A reader sees the old ones or the new, never a mixture.
    ///
    /// # Errors
    /// If the store fails.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Forgets a name, if it is there.
    ///
    /// # Errors
    /// If the store fails.
    fn remove(&self, name: &str) -> io::Result<()>;
}

/// A [`Store`] in memory. Clones share their contents.
#[derive(Clone, Debug, Default)]
pub struct MemoryStore(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

impl MemoryStore {
    fn entries(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for MemoryStore {
    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.entries().keys().cloned().collect())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.entries().get(name).cloned())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.entries().insert(name.into(), bytes.into());
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.entries().remove(name);
        Ok(())
    }
}
