#[cfg(feature = "disk")]
mod checkout;
#[cfg(feature = "disk")]
mod disk;
mod memory;

use std::io;

#[cfg(feature = "disk")]
pub(crate) use checkout::git_directory;
#[cfg(feature = "disk")]
pub use disk::DiskFiles;
pub use memory::MemoryFiles;

/// The files below one root, read-only.
///
/// Paths are relative, use `/`, and have no `.` or `..` segment. The root itself is `""`.
/// Symbolic links are reported and never followed.
pub trait Files: Send + Sync {
    /// The entries of a folder, in any order.
    ///
    /// # Errors
    /// If the folder is not there, or cannot be listed.
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>>;

    /// What is at `path`, if anything. A path that passes through a link is a link.
    fn kind(&self, path: &str) -> Option<EntryKind>;

    /// A regular file's bytes. Reading may stop after `limit + 1` bytes, which shows that it is
    /// too large. It must fail for a path that passes through a link.
    ///
    /// # Errors
    /// If the file is not there, or cannot be read.
    fn read(&self, file: &str, limit: usize) -> io::Result<Content>;

    /// The file's current stamp. With `None`, a refresh reads the file to see if it changed.
    fn stamp(&self, _file: &str) -> Option<Stamp> {
        None
    }

    /// What a symbolic link says. With `None`, no move can tell whether it breaks the link.
    fn link_target(&self, _link: &str) -> Option<String> {
        None
    }

    /// The ignore files that rule a folder and have no path below the root, the weakest first.
    /// Discovery asks for the root and for each folder that has a `.git`, and gives the
    /// [`names`](crate::DiscoveryRules::ignore_files) that count.
    ///
    /// # Errors
    /// If one is there and cannot be read.
    fn outer_ignore_files(
        &self,
        _folder: &str,
        _names: &[String],
    ) -> io::Result<Vec<OuterIgnoreFile>> {
        Ok(Vec::new())
    }
}

/// An ignore file that rules a folder from outside the root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OuterIgnoreFile {
    /// Which of the [`ignore_files`](crate::DiscoveryRules::ignore_files) it counts as.
    pub name: String,
    /// The way down to the ruled folder from where the patterns start. It is empty if they start there.
    pub prefix: String,
    /// The patterns.
    pub text: String,
}

/// What a folder entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A pipe, socket or device.
    Special,
    /// A file or a folder that the project has and that is not here, as in a sparse checkout.
    Absent,
    /// Something whose name is not Unicode, and so cannot be given an id.
    InvalidName,
}

/// One entry of a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FolderEntry {
    /// The name, without its folder.
    pub name: String,
    /// What it is.
    pub kind: EntryKind,
}

impl FolderEntry {
    /// An entry called `name`.
    pub fn new(name: impl Into<String>, kind: EntryKind) -> Self {
        Self { name: name.into(), kind }
    }
}

/// A file's bytes, with the stamp that they had before they were read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Content {
    /// The bytes.
    pub bytes: Vec<u8>,
    /// The stamp, if the source has a trustworthy one.
    pub stamp: Option<Stamp>,
}

impl Content {
    /// Pairs bytes with their stamp.
    pub fn new(bytes: Vec<u8>, stamp: Option<Stamp>) -> Self {
        Self { bytes, stamp }
    }
}

/// A cheap sign of change, such as a hash of size and time. Equal stamps mean equal content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp(pub u64);
