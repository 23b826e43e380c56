//! The files that a sparse checkout keeps off the disk.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use super::{Git, Repository};
use crate::files::git_directory;
use crate::{Content, EntryKind, Files, FolderEntry, OuterIgnoreFile, Root, Stamp, Task};

type Paths = Arc<BTreeSet<String>>;

/// A root's files, and as [`EntryKind::Absent`] those that only Git's index has.
struct SparseFiles {
    root: Root,
    git: Arc<dyn Git>,
    index: PathBuf,
    /// What Git last said, with the time that its index had then.
    absent: Mutex<Option<(Option<SystemTime>, Paths)>>,
}

impl Root {
    /// In a sparse checkout on the disk, the same root with what is not checked out. A reference
    /// to such a file is then excluded, and not missing. Git is run only for such a checkout.
    #[must_use]
    pub fn knowing_sparse_files(self, git: Arc<dyn Git>) -> Self {
        let folder = self.location().filter(|_| self.is_on_disk()).map(Path::new);
        let top = folder.and_then(|it| it.ancestors().find(|it| it.join(".git").exists()));
        let directory = top.and_then(|top| git_directory(top).ok());
        let Some(directory) = directory.filter(|it| it.join("info/sparse-checkout").exists())
        else {
            return self;
        };
        let (index, absent) = (directory.join("index"), Mutex::default());
        self.with_files(Arc::new(SparseFiles { root: self.clone(), git, index, absent }))
    }
}

impl SparseFiles {
    fn absent(&self) -> io::Result<Paths> {
        let time = self.index.metadata().and_then(|it| it.modified()).ok();
        let mut known = self.absent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, paths)) = known.as_ref().filter(|it| it.0 == time) {
            return Ok(paths.clone());
        }
        let listed = Repository::open(&*self.git, &self.root, &Task::default())
            .and_then(|it| it.sparse_files());
        let paths = Arc::new(BTreeSet::from_iter(listed.map_err(io::Error::other)?));
        Ok(known.insert((time, paths)).1.clone())
    }
}

/// The rest of each path that lies below a folder.
fn below<'a>(paths: &'a Paths, folder: &str) -> impl Iterator<Item = &'a str> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    paths.range(prefix.clone()..).map_while(move |path| path.strip_prefix(&prefix))
}

impl Files for SparseFiles {
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        let (mut entries, absent) = (self.root.files().list(folder)?, self.absent()?);
        let mut names =
            BTreeSet::from_iter(below(&absent, folder).filter_map(|it| it.split('/').next()));
        entries.iter().for_each(|entry| _ = names.remove(&*entry.name));
        entries.extend(names.into_iter().map(|name| FolderEntry::new(name, EntryKind::Absent)));
        Ok(entries)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.root.files().kind(path).or_else(|| {
            // The listing of the root reports a failure of Git.
            let absent = self.absent().ok()?;
            (absent.contains(path) || below(&absent, path).next().is_some())
                .then_some(EntryKind::Absent)
        })
    }

    fn read(&self, file: &str, limit: usize) -> io::Result<Content> {
        self.root.files().read(file, limit)
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        self.root.files().stamp(file)
    }

    fn link_target(&self, link: &str) -> Option<String> {
        self.root.files().link_target(link)
    }

    fn outer_ignore_files(
        &self,
        folder: &str,
        names: &[String],
    ) -> io::Result<Vec<OuterIgnoreFile>> {
        self.root.files().outer_ignore_files(folder, names)
    }
}
