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

/// The way back to an earlier state, while it is gathered.
#[derive(Default)]
struct Undoing {
    changed: BTreeSet<WorkspacePath>,
    renamed: BTreeMap<WorkspacePath, WorkspacePath>,
    deletions: Vec<Change>,
    writes: Vec<Change>,
}

impl Snapshot {
    /// This workspace at the commit where `HEAD` branched off from a revision. Only the files that
    /// differ, on the disk or in an unsaved buffer, are read from Git and parsed. Before the first
    /// commit, `HEAD` is an empty workspace.
    ///
    /// # Errors
    /// If the revision is unknown, Git cannot read it, or the task is stopped.
    pub fn past(&self, git: &dyn Git, revision: &str, task: &Task) -> Result<Past, Error> {
        self.going_back(git, &working_tree, task, |it| branch_point(it, revision))
    }

    /// This workspace at exactly one commit, with no checkout.
    ///
    /// # Errors
    /// If the revision is unknown, Git cannot read it, or the task is stopped.
    pub fn at(&self, git: &dyn Git, revision: &str, task: &Task) -> Result<Self, Error> {
        Ok(self.going_back(git, &working_tree, task, |it| it.commit(revision).map(Some))?.snapshot)
    }

    /// This workspace as the next commit would have it, and its past at the commit where `HEAD`
    /// branched off from a revision.
    ///
    /// # Errors
    /// If a merge has left conflicts, Git cannot read the revision, or the task is stopped.
    pub fn staged(
        &self,
        git: &dyn Git,
        revision: &str,
        task: &Task,
    ) -> Result<(Past, Self), Error> {
        let staged_tree = |checkout: &Checkout<'_>| checkout.staged_tree().map(Some);
        let staged = self.going_back(git, &working_tree, task, staged_tree)?.snapshot;
        Ok((staged.going_back(git, &staged_tree, task, |it| branch_point(it, revision))?, staged))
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
        let head = |checkout: &Checkout<'_>| checkout.commit(head).map(Some);
        Ok((later.going_back(git, &head, task, |it| it.commit(base).map(Some))?, later))
    }

    /// Undoes what differs from the commit that `choose` gives. This snapshot is at the one that
    /// `head` gives, or else it is the working tree.
    fn going_back(
        &self,
        git: &dyn Git,
        head: &dyn Fn(&Checkout<'_>) -> Choice,
        task: &Task,
        choose: impl Fn(&Checkout<'_>) -> Choice,
    ) -> Result<Past, Error> {
        let mut undoing = Undoing::default();
        for (root, top) in self.roots().zip(self.sources().root_paths()) {
            let checkout = Repository::open(git, root, task)?;
            match choose(&checkout)? {
                Some(base) => self.undo_changes(
                    &checkout,
                    &top,
                    (&base, head(&checkout)?.as_deref()),
                    &mut undoing,
                    task,
                )?,
                None => {
                    let (nothing, files) = (MemoryFiles::default(), self.files());
                    let paths = files.into_iter().filter(|it| it.root() == top);
                    self.undo_paths(&top, paths.collect(), &nothing, &mut undoing, task)?;
                }
            }
        }
        let Undoing { changed, renamed, deletions, writes } = undoing;
        let snapshot = self.with_changes(deletions.into_iter().chain(writes), task)?;
        Ok(Past { snapshot, changed, renamed })
    }

    /// Undoes what Git lists for the checkout at `top`, and for each submodule whose commit differs.
    fn undo_changes(
        &self,
        checkout: &Checkout<'_>,
        top: &WorkspacePath,
        (base, head): (&str, Option<&str>),
        undoing: &mut Undoing,
        task: &Task,
    ) -> Result<(), Error> {
        let (past, mut paths) = (checkout.files(base)?, BTreeSet::new());
        for change in checkout.changes(base, head)? {
            let Some(new) = top.join(&change.path) else { continue };
            let old = change.previous_path.and_then(|path| top.join(&path));
            undoing.renamed.extend(old.clone().map(|old| (old, new.clone())));
            if let Some(pinned) =
                past.submodule_commit(&change.path).filter(|_| self.is_folder(&new))
                && let Some(submodule) = checkout.submodule(&change.path)?
            {
                let later = head.map(|it| checkout.files(it)).transpose()?;
                let later = later.and_then(|it| it.submodule_commit(&change.path));
                self.undo_changes(&submodule, &new, (&pinned, later.as_deref()), undoing, task)?;
            }
            paths.extend(old.into_iter().chain([new]));
        }
        if head.is_none() && top.is_root() {
            paths.extend(self.unsaved_files(top, &past));
        }
        self.undo_paths(top, paths, &past, undoing, task)
    }

    fn undo_paths(
        &self,
        top: &WorkspacePath,
        paths: BTreeSet<WorkspacePath>,
        past: &dyn Files,
        undoing: &mut Undoing,
        task: &Task,
    ) -> Result<(), Error> {
        for path in paths {
            task.check()?;
            let (deletion, write) = self.undoing(top, &path, past)?;
            undoing.deletions.extend(deletion);
            undoing.writes.extend(write);
            undoing.changed.insert(path);
        }
        Ok(())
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
        top: &WorkspacePath,
        path: &WorkspacePath,
        past: &dyn Files,
    ) -> Result<(Option<Change>, Option<Change>), Error> {
        let kind = |path: &WorkspacePath| past.kind(path.below(top)?);
        let text = match kind(path) {
            Some(EntryKind::File) if !is_binary_format(path.name()) => {
                let unread =
                    |error| Error::Read { path: path.clone(), source: ReadError::Io(error) };
                let content = past
                    .read(path.below(top).unwrap_or_default(), self.budgets().file_bytes)
                    .map_err(unread)?;
                // Of a binary file, only its being there matters.
                let text = SourceText::decode(&content.bytes).map(SourceText::into_string);
                self.with_present_line_ends(path, text.unwrap_or_default())
            }
            Some(EntryKind::Folder) if self.exists(path) => {
                let is_file_now = self.sources().kind(path) == Some(EntryKind::File);
                return Ok((is_file_now.then(|| Change::delete(path)), None));
            }
            // The same goes for a link or a submodule.
            Some(_) => String::new(),
            None => {
                let is_new = |it: &WorkspacePath| it != top && kind(it).is_none();
                return Ok((path.ancestors().take_while(is_new).last().map(Change::delete), None));
            }
        };
        Ok((Some(Change::delete(path)), Some(Change::write(path, text))))
    }

    /// Under `autocrlf`, Git stores `\n` for the `\r\n` of the working tree, and that is no change.
    fn with_present_line_ends(&self, path: &WorkspacePath, stored: String) -> String {
        let is_converted = |now: SourceText| {
            let count = |end| now.as_str().matches(end).count();
            count("\r\n") > 0 && count("\r\n") == count("\n")
        };
        match !stored.contains('\r') && self.read(path).is_ok_and(is_converted) {
            true => stored.replace('\n', "\r\n"),
            false => stored,
        }
    }
}

/// A commit or a tree, if there is one.
type Choice = Result<Option<String>, GitError>;

fn working_tree(_: &Checkout<'_>) -> Choice {
    Ok(None)
}

fn branch_point(checkout: &Checkout<'_>, revision: &str) -> Choice {
    match checkout.merge_base(revision, "HEAD") {
        Err(GitError::UnknownRevision { .. }) if revision == "HEAD" => Ok(None),
        found => found.map(Some),
    }
}
