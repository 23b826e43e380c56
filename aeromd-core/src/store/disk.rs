use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use super::Store;

/// A [`Store`] that is one folder, which is made on the first write.
#[derive(Clone, Debug)]
pub struct DiskStore(PathBuf);

impl DiskStore {
    /// The store in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    fn path(&self, name: &str) -> io::Result<PathBuf> {
        is_name(name).then(|| self.0.join(name)).ok_or(io::ErrorKind::InvalidFilename.into())
    }
}

/// A write in progress starts with a dot.
fn is_name(name: &str) -> bool {
    name.starts_with(|first| first != '.')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

impl Store for DiskStore {
    fn names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in unless_missing(fs::read_dir(&self.0))?.into_iter().flatten() {
            names.extend(entry?.file_name().into_string().ok().filter(|name| is_name(name)));
        }
        Ok(names)
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        unless_missing(fs::read(self.path(name)?))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.path(name)?;
        fs::create_dir_all(&self.0)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        unless_missing(fs::remove_file(self.path(name)?)).map(drop)
    }
}
