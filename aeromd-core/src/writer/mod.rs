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

    /// A file's bytes as they are now, discovered or not. Reading may stop after `limit + 1`.
    fn read(&self, file: &WorkspacePath, limit: usize) -> io::Result<Vec<u8>>;

    /// Waits until no one else, in any process, holds the file's lock, and holds it until the
    /// result is dropped. The file need not exist.
    fn lock(&self, file: &WorkspacePath) -> io::Result<Box<dyn Send>>;

    /// Deletes a file.
    fn remove(&self, file: &WorkspacePath) -> io::Result<()>;
}
