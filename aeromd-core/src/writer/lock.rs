//! Locks on folders, which hold across processes. The system lets go of them when a process dies,
//! and they leave nothing behind. Each call gives `None` if someone else is in the way.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// Locks one folder.
#[cfg(not(windows))]
pub(super) fn exclusive(folder: &Path) -> io::Result<Option<File>> {
    take(folder, File::try_lock)
}

/// Windows cannot lock a folder. A file in it stands for it: no one else can open that file, and
/// the system deletes it once it is closed.
#[cfg(windows)]
pub(super) fn exclusive(folder: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    match options.open(folder.join(super::FOLDER_LOCK)) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Locks all of these folders or none, and shuts out anyone who locks a folder above one.
pub(super) fn trees(folders: &BTreeSet<PathBuf>) -> io::Result<Option<Vec<File>>> {
    let own = folders.iter().map(|folder| exclusive(folder));
    #[cfg(not(windows))]
    let own = {
        let above = folders.iter().flat_map(|folder| folder.ancestors());
        let above = above.filter(|&folder| !folders.contains(folder));
        // A folder that cannot be opened is no root of this user's.
        above.filter_map(|folder| take(folder, File::try_lock_shared).ok()).map(Ok).chain(own)
    };
    own.collect()
}

#[cfg(not(windows))]
fn take(
    folder: &Path,
    lock: fn(&File) -> Result<(), std::fs::TryLockError>,
) -> io::Result<Option<File>> {
    let folder = File::open(folder)?;
    match lock(&folder) {
        Ok(()) => Ok(Some(folder)),
        Err(std::fs::TryLockError::WouldBlock) => Ok(None),
        Err(std::fs::TryLockError::Error(error)) => Err(error),
    }
}
