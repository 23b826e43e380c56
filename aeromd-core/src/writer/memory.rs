use std::io::{self, ErrorKind};

use super::Writer;
use crate::{Files, MemoryFiles, WorkspacePath};

/// Writes to a workspace whose one root is these files.
impl Writer for MemoryFiles {
    fn replace(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        self.check_replace(file).map(|()| self.insert(file.relative(), bytes))
    }

    fn create(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        self.check_free(file).map(|()| self.insert(file.relative(), bytes))
    }

    fn rename(&self, from: &WorkspacePath, to: &WorkspacePath) -> io::Result<()> {
        self.check_free(to)?;
        for old in self.paths_below(from.relative()) {
            let new = format!("{}{}", to.relative(), &old[from.relative().len()..]);
            self.insert(&new, Self::remove(self, &old).ok_or(ErrorKind::NotFound)?);
        }
        Ok(())
    }

    fn read(&self, file: &WorkspacePath, limit: usize) -> io::Result<Vec<u8>> {
        Ok(Files::read(self, file.relative(), limit)?.bytes)
    }

    fn remove(&self, file: &WorkspacePath) -> io::Result<()> {
        Self::remove(self, file.relative()).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    /// No other process can reach these files, and each one is compared as it is replaced.
    fn try_lock(&self, _: &WorkspacePath) -> io::Result<Option<Box<dyn Send>>> {
        Ok(Some(Box::new(())))
    }

    fn check_replace(&self, file: &WorkspacePath) -> io::Result<()> {
        self.kind(file.relative()).map(drop).ok_or(ErrorKind::NotFound.into())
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

impl MemoryFiles {
    fn check_free(&self, path: &WorkspacePath) -> io::Result<()> {
        self.kind(path.relative()).map_or(Ok(()), |_| Err(ErrorKind::AlreadyExists.into()))
    }
}
