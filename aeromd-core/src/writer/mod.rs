#[cfg(feature = "disk")]
mod disk;

use std::io;

#[cfg(feature = "disk")]
pub use disk::DiskWriter;

use crate::WorkspacePath;

/// Changes the files of a workspace's roots. Each call happens whole or not at all, makes the
/// folders that it needs, and refuses a path that passes through a link.
pub trait Writer: Send + Sync {
    /// Replaces the bytes of a file, and keeps its permissions.
    fn replace(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()>;

    /// Makes a file. It fails if anything is there.
    fn create(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()>;

    /// Moves a file or a folder. It fails if anything is at `to`.
    fn rename(&self, from: &WorkspacePath, to: &WorkspacePath) -> io::Result<()>;

    /// Deletes a file.
    fn remove(&self, file: &WorkspacePath) -> io::Result<()>;
}
