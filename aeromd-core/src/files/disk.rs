use std::fs::{self, File, FileType, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use super::{Content, EntryKind, Files, FolderEntry, OuterIgnoreFile, Stamp, checkout};

/// A folder on the disk. The ignore files of the checkout around it apply.
#[derive(Clone, Debug)]
pub struct DiskFiles {
    root: PathBuf,
    global_ignore_file: Option<PathBuf>,
}

/// File systems round times, some to two seconds. A younger file can change again unseen.
const SETTLING_TIME: Duration = Duration::from_secs(2);

impl DiskFiles {
    /// Opens a folder. The folder itself may be reached through a link.
    ///
    /// # Errors
    /// If the path is no folder, or cannot be reached.
    pub fn open(folder: impl AsRef<Path>) -> io::Result<Self> {
        let root = fs::canonicalize(folder)?;
        if !root.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(Self { root, global_ignore_file: None })
    }

    /// Applies the user's own ignore file too, which Git calls `core.excludesFile`. It need not
    /// exist. Only the host can tell where it is, since that depends on the environment.
    #[must_use]
    pub fn with_global_ignore_file(self, file: impl Into<PathBuf>) -> Self {
        Self { global_ignore_file: Some(file.into()), ..self }
    }

    /// The folder's absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// On Windows one segment can hold `..\` or a drive, so the native reading is checked too.
    pub(crate) fn native(&self, path: &str) -> io::Result<PathBuf> {
        if Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            Ok(self.root.join(path))
        } else {
            Err(io::ErrorKind::InvalidFilename.into())
        }
    }

    /// A file or a folder above it can become a link or a pipe after it was listed.
    fn open_without_links(&self, file: &str) -> io::Result<File> {
        let native = self.native(file)?;
        // Linux checks the whole path in the one call, unless it is old or sandboxed.
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
            let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK;
            if let Ok(file) = openat2(CWD, &native, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)
            {
                return Ok(file.into());
            }
        }
        match self.kind(file) {
            Some(EntryKind::File) | None => File::open(native),
            Some(_) => Err(not_regular()),
        }
    }
}

fn not_regular() -> io::Error {
    io::Error::other("it is not a regular file")
}

impl Files for DiskFiles {
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(self.native(folder)?)? {
            let entry = entry?;
            let kind = match entry.file_type() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                other => kind_of(other?),
            };
            entries.push(match entry.file_name().into_string() {
                Ok(name) => FolderEntry::new(name, kind),
                Err(name) => FolderEntry::new(name.to_string_lossy(), EntryKind::InvalidName),
            });
        }
        Ok(entries)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        let mut kind = None;
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        for end in ends {
            let metadata = fs::symlink_metadata(self.native(&path[..end]).ok()?).ok()?;
            kind = Some(kind_of(metadata.file_type()));
            if kind == Some(EntryKind::Link) {
                break;
            }
        }
        kind
    }

    fn read(&self, file: &str, limit: usize) -> io::Result<Content> {
        let file = self.open_without_links(file)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(not_regular());
        }
        let limit = (limit as u64).saturating_add(1);
        // To stop at the known length saves the call that would find the end.
        let limit = if metadata.len() == 0 { limit } else { metadata.len().min(limit) };
        let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize);
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(Content::new(bytes, stamp_of(&metadata)))
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        stamp_of(&fs::symlink_metadata(self.native(file).ok()?).ok()?)
    }

    fn link_target(&self, link: &str) -> Option<String> {
        let target = fs::read_link(self.native(link).ok()?).ok()?;
        Some(target.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    fn outer_ignore_files(
        &self,
        folder: &str,
        names: &[String],
    ) -> io::Result<Vec<OuterIgnoreFile>> {
        let global = self.global_ignore_file.as_deref();
        checkout::outer_ignore_files(&self.native(folder)?, names, global)
    }
}

fn kind_of(file_type: FileType) -> EntryKind {
    match file_type {
        _ if file_type.is_file() => EntryKind::File,
        _ if file_type.is_dir() => EntryKind::Folder,
        _ if file_type.is_symlink() => EntryKind::Link,
        _ => EntryKind::Special,
    }
}

fn stamp_of(metadata: &Metadata) -> Option<Stamp> {
    let modified = metadata.modified().ok()?;
    if modified.elapsed().ok()? < SETTLING_TIME {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    (metadata.len(), modified).hash(&mut hasher);
    // Copying tools restore the modification time; they cannot restore these.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
    }
    Some(Stamp(hasher.finish()))
}
