#[cfg(feature = "disk")]
mod disk;
#[cfg(feature = "disk")]
mod lock;
mod memory;

use std::io;

#[cfg(feature = "disk")]
pub use disk::DiskWriter;

use crate::{SourceText, WorkspacePath};

/// The file whose lock stands for its whole folder.
const FOLDER_LOCK: &str = ".aeromd-lock";

/// How the name of a file starts that waits to take another's place. Discovery leaves it out.
pub(crate) const STAGED: &str = ".aeromd-staged-";

/// Changes the files of a workspace's roots. Each call happens whole or not at all, makes the
/// folders that it needs, and refuses a path that passes through a link.
pub trait Writer: Send + Sync {
    /// Replaces the bytes of a file, and keeps its permissions.
    ///
    /// # Errors
    /// If the file system refuses.
    fn replace(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()>;

    /// Makes a file.
    ///
    /// # Errors
    /// If something is there, or the file system refuses.
    fn create(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()>;

    /// Moves a file or a folder.
    ///
    /// # Errors
    /// If something is at `to`, or the file system refuses.
    fn rename(&self, from: &WorkspacePath, to: &WorkspacePath) -> io::Result<()>;

    /// A file's bytes as they are now, discovered or not. Reading may stop after `limit + 1`.
    ///
    /// # Errors
    /// If the file is not there, or cannot be read.
    fn read(&self, file: &WorkspacePath, limit: usize) -> io::Result<Vec<u8>>;

    /// Deletes a file.
    ///
    /// # Errors
    /// If the file system refuses.
    fn remove(&self, file: &WorkspacePath) -> io::Result<()>;

    /// Takes the file's lock until the result is dropped, or gives `None` if anyone in any process
    /// holds it. The file need not exist.
    ///
    /// # Errors
    /// If a lock cannot be made.
    fn try_lock(&self, file: &WorkspacePath) -> io::Result<Option<Box<dyn Send>>>;

    /// Takes the locks of all these roots, or gives `None` if someone holds one. A plan is written
    /// under them. The default locks the name `.aeromd-lock` in each.
    ///
    /// # Errors
    /// If a lock cannot be made.
    fn try_lock_roots(&self, roots: &[WorkspacePath]) -> io::Result<Option<Box<dyn Send>>> {
        let files = roots.iter().filter_map(|root| root.join(FOLDER_LOCK));
        let locks: io::Result<Option<Vec<_>>> = files.map(|file| self.try_lock(&file)).collect();
        Ok(locks?.map(|all| Box::new(all) as _))
    }

    /// Looks for what would stop a file from being replaced.
    ///
    /// # Errors
    /// If that can be told beforehand.
    fn check_replace(&self, file: &WorkspacePath) -> io::Result<()>;

    /// Looks for what would stop a name from being made, or taken away.
    ///
    /// # Errors
    /// If that can be told beforehand.
    fn check_name(&self, path: &WorkspacePath) -> io::Result<()>;

    /// Removes what a call that was killed has left in a folder.
    ///
    /// # Errors
    /// If the file system refuses.
    fn sweep(&self, folder: &WorkspacePath) -> io::Result<()>;

    /// Removes a folder that a call made.
    ///
    /// # Errors
    /// If the folder is not empty, or the file system refuses.
    fn remove_folder(&self, folder: &WorkspacePath) -> io::Result<()>;

    /// Whether a file exists, and has this text now.
    ///
    /// # Errors
    /// If the file is there and cannot be read.
    fn holds(&self, file: &WorkspacePath, text: &SourceText) -> io::Result<bool> {
        is_text(|limit| self.read(file, limit), text)
    }

    /// Replaces a file if it still [holds](Self::holds) `old`, and says whether it did. The look
    /// should come as close to the replacing as it can.
    ///
    /// # Errors
    /// If the file cannot be read or replaced.
    fn replace_unchanged(
        &self,
        file: &WorkspacePath,
        old: &SourceText,
        bytes: &[u8],
    ) -> io::Result<bool> {
        if self.holds(file, old)? { self.replace(file, bytes).map(|()| true) } else { Ok(false) }
    }
}

fn is_text(read: impl FnOnce(usize) -> io::Result<Vec<u8>>, text: &SourceText) -> io::Result<bool> {
    // As UTF-16, a text is at most twice as long, after its byte-order mark.
    match read(2 * text.as_str().len() + 3) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        bytes => Ok(SourceText::decode(&bytes?).is_ok_and(|found| found == *text)),
    }
}
