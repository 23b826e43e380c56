use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::{Content, EntryKind, Files, FolderEntry};
use crate::{PathError, WorkspacePath};

type Tree = BTreeMap<String, Vec<u8>>;

/// Files held in memory. A folder exists while it holds a file.
///
/// Clones share their files, so a host can keep one, change it as it would a disk, and tell the
/// workspace to reload.
///
/// ```
/// use aeromd_core::{EntryKind, Files, MemoryFiles};
///
/// let files = MemoryFiles::from_iter([("docs/home.md", "See [[setup]].")]);
/// assert_eq!(files.kind("docs"), Some(EntryKind::Folder));
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(Arc<RwLock<Tree>>);

impl MemoryFiles {
    /// Files from paths and contents, of which none is lost.
    ///
    /// # Errors
    /// If a path leaves the root or is empty, is given twice, or is also the folder of another.
    pub fn checked<P: AsRef<str>, B: Into<Vec<u8>>>(
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Result<Self, PathError> {
        let all = Self::default();
        files.into_iter().try_for_each(|(path, bytes)| all.add(path.as_ref(), bytes.into()))?;
        Ok(all)
    }

    fn add(&self, written: &str, bytes: Vec<u8>) -> Result<(), PathError> {
        let path = WorkspacePath::parse(written, 1)?;
        let is_file = |folder: WorkspacePath| self.tree().contains_key(folder.as_str());
        if self.kind(path.as_str()).is_some() || path.ancestors().any(is_file) {
            return Err(PathError::Taken(written.into()));
        }
        self.insert(path.as_str(), bytes);
        Ok(())
    }

    /// Creates or replaces a file. Empty and `.` segments in the path are dropped.
    pub fn insert(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.tree_mut().insert(tidy(path), bytes.into());
    }

    /// The paths of the files at and below a path.
    pub(crate) fn paths_below(&self, path: &str) -> Vec<String> {
        let is_below = |file: &&String| {
            file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.tree().keys().filter(is_below).cloned().collect()
    }

    /// Removes a file, and returns its bytes if it existed.
    pub fn remove(&self, path: &str) -> Option<Vec<u8>> {
        self.tree_mut().remove(&tidy(path))
    }

    fn tree(&self) -> RwLockReadGuard<'_, Tree> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn tree_mut(&self) -> RwLockWriteGuard<'_, Tree> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

fn tidy(path: &str) -> String {
    path.split('/').filter(|segment| !matches!(*segment, "" | ".")).collect::<Vec<_>>().join("/")
}

/// The first path from `from` on, without `prefix`, if it has that prefix.
fn next_below<'a>(tree: &'a Tree, prefix: &str, from: &str) -> Option<&'a str> {
    let (path, _) = tree.range::<str, _>((Bound::Included(from), Bound::Unbounded)).next()?;
    path.strip_prefix(prefix)
}

impl<P: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let tree = files.into_iter().map(|(path, bytes)| (tidy(path.as_ref()), bytes.into()));
        Self(Arc::new(RwLock::new(tree.collect())))
    }
}

impl Files for MemoryFiles {
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        let tree = self.tree();
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut entries = Vec::new();
        let mut from = prefix.clone();
        while let Some(rest) = next_below(&tree, &prefix, &from) {
            // `0` follows `/`, so it skips a folder's contents; NUL skips only the file itself.
            let (name, kind, skip) = match rest.split_once('/') {
                Some((name, _)) => (name, EntryKind::Folder, '0'),
                None => (rest, EntryKind::File, '\0'),
            };
            from = format!("{prefix}{name}{skip}");
            entries.push(FolderEntry::new(name, kind));
        }
        Ok(entries)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        let tree = self.tree();
        let prefix = format!("{path}/");
        if path.is_empty() || next_below(&tree, &prefix, &prefix).is_some() {
            return Some(EntryKind::Folder);
        }
        tree.contains_key(path).then_some(EntryKind::File)
    }

    fn read(&self, file: &str, limit: usize) -> io::Result<Content> {
        let tree = self.tree();
        let bytes = tree.get(file).ok_or(io::ErrorKind::NotFound)?;
        Ok(Content::new(bytes[..bytes.len().min(limit.saturating_add(1))].to_vec(), None))
    }
}
