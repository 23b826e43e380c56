//! The workspace as it was at an earlier commit.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::git::{GitError, Repository};
use aeromd_core::{
    EntryKind, Files, Git, MemoryFiles, ReadError, SourceText, Task, WorkspacePath,
    is_binary_format,
};

use crate::{Change, Error, Snapshot};

/// What [`Snapshot::past`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Past {
    /// The workspace as it was. What Git ignores is as it is now.
    pub snapshot: Snapshot,
    /// The files that may differ, by their old paths and their new ones.
    pub changed: BTreeSet<WorkspacePath>,
    /// The new path of each file that Git saw renamed.
    pub renamed: BTreeMap<WorkspacePath, WorkspacePath>,
}

type Checkout<'a> = Repository<&'a dyn Git>;

impl Snapshot {
    /// This workspace at the commit where `HEAD` branched off from a revision. Only the files that
    /// differ, on the disk or in an unsaved buffer, are read from Git and parsed. Before the first
    /// commit, `HEAD` is an empty workspace.
    ///
    /// # Errors
    /// If the revision is unknown, Git cannot read it, or the task is stopped.
    pub fn past(&self, git: &dyn Git, revision: &str, task: &Task) -> Result<Past, Error> {
        self.going_back(git, None, task, |checkout| match checkout.merge_base(revision, "HEAD") {
            Err(GitError::UnknownRevision { .. }) if revision == "HEAD" => Ok(None),
            found => found.map(Some),
        })
    }

    /// This workspace at exactly one commit, with no checkout.
    ///
    /// # Errors
    /// If the revision is unknown, Git cannot read it, or the task is stopped.
    pub fn at(&self, git: &dyn Git, revision: &str, task: &Task) -> Result<Self, Error> {
        Ok(self.going_back(git, None, task, |it| it.commit(revision).map(Some))?.snapshot)
    }

    /// This workspace at two commits: the first as the past of the second.
    ///
    /// # Errors
    /// If a revision is unknown, Git cannot read it, or the task is stopped.
    pub fn revisions(
        &self,
        git: &dyn Git,
        [base, head]: [&str; 2],
        task: &Task,
    ) -> Result<(Past, Self), Error> {
        let later = self.at(git, head, task)?;
        Ok((later.going_back(git, Some(head), task, |it| it.commit(base).map(Some))?, later))
    }

    /// Undoes what differs from the commit that `choose` gives. This snapshot is at `head`, or else
    /// it is the working tree.
    fn going_back(
        &self,
        git: &dyn Git,
        head: Option<&str>,
        task: &Task,
        choose: impl Fn(&Checkout<'_>) -> Result<Option<String>, GitError>,
    ) -> Result<Past, Error> {
        let (mut changed, mut renamed) = (BTreeSet::new(), BTreeMap::new());
        let (mut deletions, mut writes) = (Vec::new(), Vec::new());
        for (root, top) in self.roots().zip(self.sources().root_paths()) {
            let checkout = Repository::open(git, root, task)?;
            let mut paths = BTreeSet::new();
            let files: Box<dyn Files> = match choose(&checkout)? {
                Some(base) => {
                    for change in checkout.changes(&base, head)? {
                        let new = top.join(&change.path);
                        let old = change.previous_path.and_then(|path| top.join(&path));
                        renamed.extend(old.clone().zip(new.clone()));
                        paths.extend(new.into_iter().chain(old));
                    }
                    Box::new(checkout.files(&base)?)
                }
                None => {
                    paths.extend(self.files().into_iter().filter(|it| it.root() == top));
                    Box::new(MemoryFiles::default())
                }
            };
            if head.is_none() {
                paths.extend(self.unsaved_files(&top, &*files));
            }
            for path in &paths {
                task.check()?;
                let (deletion, write) = self.undoing(path, &*files)?;
                deletions.extend(deletion);
                writes.extend(write);
            }
            changed.append(&mut paths);
        }
        let snapshot = self.with_changes(deletions.into_iter().chain(writes), task)?;
        Ok(Past { snapshot, changed, renamed })
    }

    /// The files, now or in `past`, that a change which Git cannot see has written, moved or deleted.
    fn unsaved_files(&self, top: &WorkspacePath, past: &dyn Files) -> Vec<WorkspacePath> {
        let (mut waiting, mut files) = (self.sources().unsaved_paths(top), Vec::new());
        while let Some(path) = waiting.pop() {
            let listings = [self.sources().list(&path), past.list(path.relative())];
            let entries: BTreeSet<_> =
                listings.into_iter().flatten().flatten().map(|it| it.name).collect();
            waiting.extend(entries.iter().filter_map(|name| path.join(name)));
            files.extend(entries.is_empty().then_some(path));
        }
        files
    }

    /// What to delete, and then to write, for a path to be as `past` has it.
    fn undoing(
        &self,
        path: &WorkspacePath,
        past: &dyn Files,
    ) -> Result<(Option<Change>, Option<Change>), Error> {
        let text = match past.kind(path.relative()) {
            Some(EntryKind::File) if !is_binary_format(path.name()) => {
                let unread =
                    |error| Error::Read { path: path.clone(), source: ReadError::Io(error) };
                let content =
                    past.read(path.relative(), self.budgets().file_bytes).map_err(unread)?;
                // Of a binary file, only its being there matters.
                SourceText::decode(&content.bytes).map(SourceText::into_string).unwrap_or_default()
            }
            Some(EntryKind::Folder) if self.exists(path) => {
                let is_file_now = self.sources().kind(path) == Some(EntryKind::File);
                return Ok((is_file_now.then(|| Change::delete(path)), None));
            }
            // The same goes for a link or a submodule.
            Some(_) => String::new(),
            None => {
                let is_new =
                    |it: &WorkspacePath| !it.is_root() && past.kind(it.relative()).is_none();
                return Ok((path.ancestors().take_while(is_new).last().map(Change::delete), None));
            }
        };
        Ok((Some(Change::delete(path)), Some(Change::write(path, text))))
    }
}
