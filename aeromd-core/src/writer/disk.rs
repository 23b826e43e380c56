use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{STAGED, Writer, lock};
use crate::{DiskFiles, EntryKind, Files, Root, SourceText, WorkspacePath};

/// A [`Writer`] for roots on the disk.
#[derive(Clone, Debug)]
pub struct DiskWriter {
    locations: Vec<Option<String>>,
}

impl DiskWriter {
    /// Writes where these roots are located, in the workspace's order.
    pub fn new<'a>(roots: impl IntoIterator<Item = &'a Root>) -> Self {
        Self {
            locations: roots
                .into_iter()
                .map(|root| root.location().map(|it| format!("{it}/")))
                .collect(),
        }
    }

    fn root_of(&self, path: &WorkspacePath) -> io::Result<DiskFiles> {
        let location = self.locations.get(path.root_index()).and_then(Option::as_ref);
        DiskFiles::open(location.ok_or_else(|| io::Error::other("its root is not on the disk"))?)
    }

    fn native(&self, path: &WorkspacePath) -> io::Result<PathBuf> {
        let files = self.root_of(path)?;
        if path.is_root() || files.kind(path.relative()) == Some(EntryKind::Link) {
            return Err(io::Error::other("it is a root, or passes through a link"));
        }
        files.native(path.relative())
    }
}

fn folder_for(file: &Path) -> io::Result<&Path> {
    let folder = file.parent().ok_or(ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder).map(|()| folder)
}

/// Whether its folder has exactly this name.
fn is_listed(file: &Path) -> io::Result<bool> {
    let mut entries = fs::read_dir(file.parent().ok_or(ErrorKind::InvalidFilename)?)?.flatten();
    Ok(entries.any(|entry| Some(&*entry.file_name()) == file.file_name()))
}

/// A file beside `file` that holds `bytes`, ready to take its name.
fn staged(file: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let open = |path: &Path| fs::File::create_new(path);
    let mut staged = tempfile::Builder::new().prefix(STAGED).make_in(folder_for(file)?, open)?;
    staged.write_all(bytes)?;
    staged.as_file().sync_all().map(|()| staged)
}

/// Makes a new name last through a power cut, where folders can be flushed.
fn flush_folder(file: &Path) {
    file.parent().and_then(|folder| fs::File::open(folder).ok()?.sync_all().ok());
}

/// Renaming over a file would get round its own protection.
fn writable(file: &Path) -> io::Result<fs::Metadata> {
    match fs::metadata(file)? {
        it if it.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        it => Ok(it),
    }
}

/// A staged file with the owner and the permissions of the one that it is to replace.
fn successor(file: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let old = writable(file)?;
    let staged = staged(file, bytes)?;
    #[cfg(unix)]
    {
        // Only root can give a file away, and only root needs to.
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(staged.as_file(), Some(old.uid()), Some(old.gid())).ok();
    }
    staged.as_file().set_permissions(old.permissions()).map(|()| staged)
}

/// Puts `staged` in the place of `file`, which held `old` a moment ago, and says whether it stayed.
fn put_in_place(staged: NamedTempFile, file: &Path, old: &SourceText) -> io::Result<bool> {
    // Linux can swap the two, which shows a save that came even in that moment.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        let swap = || renameat_with(CWD, staged.path(), CWD, file, RenameFlags::EXCHANGE);
        if swap().is_ok() {
            let was_unchanged = super::is_text(|_| fs::read(staged.path()), old).unwrap_or(false);
            return Ok(was_unchanged || swap().map(|()| false)?);
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = old;
    Ok(staged.persist(file).map(|_| true)?)
}

impl Writer for DiskWriter {
    fn replace(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        let file = self.native(file)?;
        Ok(successor(&file, bytes)?.persist(&file).map(|_| flush_folder(&file))?)
    }

    fn replace_unchanged(
        &self,
        file: &WorkspacePath,
        old: &SourceText,
        bytes: &[u8],
    ) -> io::Result<bool> {
        let native = self.native(file)?;
        // Staging is the slow part, so the look comes after it.
        let staged = match successor(&native, bytes) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            staged => staged?,
        };
        let is_replaced = self.holds(file, old)? && put_in_place(staged, &native, old)?;
        flush_folder(&native);
        Ok(is_replaced)
    }

    fn create(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        let file = self.native(file)?;
        Ok(staged(&file, bytes)?.persist_noclobber(file).map(drop)?)
    }

    fn rename(&self, from: &WorkspacePath, to: &WorkspacePath) -> io::Result<()> {
        let is_respelling = from.split().0 == to.split().0
            && from.name().to_lowercase() == to.name().to_lowercase();
        let (from, to) = (self.native(from)?, self.native(to)?);
        folder_for(&to)?;
        // Where letter case is ignored, what seems to be at the new name is the file itself.
        if is_respelling && to.symlink_metadata().is_ok() && !is_listed(&to)? {
            fs::rename(from, &to)?;
            let unchanged = || {
                io::Error::other(
                    "this file system keeps a name's letter case; move it to another name first",
                )
            };
            return is_listed(&to)?.then_some(()).ok_or_else(unchanged);
        }
        // Linux refuses in the same call, on the file systems that can.
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            match renameat_with(CWD, &from, CWD, &to, RenameFlags::NOREPLACE) {
                Err(rustix::io::Errno::INVAL | rustix::io::Errno::NOSYS) => {}
                result => return Ok(result?),
            }
        }
        if to.symlink_metadata().is_ok() {
            Err(ErrorKind::AlreadyExists.into())
        } else {
            fs::rename(from, to)
        }
    }

    fn read(&self, file: &WorkspacePath, limit: usize) -> io::Result<Vec<u8>> {
        Ok(self.root_of(file)?.read(file.relative(), limit)?.bytes)
    }

    /// A file is replaced by another, so the lock is on its folder, or the nearest that exists.
    fn try_lock(&self, file: &WorkspacePath) -> io::Result<Option<Box<dyn Send>>> {
        let file = self.native(file)?;
        let folder = file.ancestors().skip(1).find(|it| it.is_dir()).unwrap_or(&file);
        Ok(lock::exclusive(folder)?.map(|held| Box::new(held) as _))
    }

    fn try_lock_roots(&self, roots: &[WorkspacePath]) -> io::Result<Option<Box<dyn Send>>> {
        let folders = roots.iter().map(|root| Ok(self.root_of(root)?.root().to_owned()));
        Ok(lock::trees(&folders.collect::<io::Result<_>>()?)?.map(|held| Box::new(held) as _))
    }

    fn check_replace(&self, file: &WorkspacePath) -> io::Result<()> {
        writable(&self.native(file)?)?;
        self.check_name(file)
    }

    fn check_name(&self, path: &WorkspacePath) -> io::Result<()> {
        let path = self.native(path)?;
        if let Err(error) = path.symlink_metadata()
            && error.kind() != ErrorKind::NotFound
        {
            return Err(error);
        }
        #[cfg(target_os = "linux")]
        if let Some(folder) = path.ancestors().skip(1).find(|it| it.is_dir()) {
            rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?;
        }
        Ok(())
    }

    fn sweep(&self, folder: &WorkspacePath) -> io::Result<()> {
        let any_name = folder.join(STAGED).ok_or(ErrorKind::InvalidFilename)?;
        let any_name = self.native(&any_name)?;
        for entry in fs::read_dir(any_name.parent().ok_or(ErrorKind::InvalidFilename)?)? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(STAGED) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    fn remove_folder(&self, folder: &WorkspacePath) -> io::Result<()> {
        fs::remove_dir(self.native(folder)?)
    }

    fn remove(&self, file: &WorkspacePath) -> io::Result<()> {
        fs::remove_file(self.native(file)?)
    }
}
