//! The workspace as it was at an earlier commit.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::git::Repository;
use aeromd_core::{EntryKind, Files, Git, ReadError, SourceText, Task, WorkspacePath};

use crate::{Baseline, Change, CheckReport, Error, Problem, Snapshot};

/// What [`Snapshot::past`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Past {
    /// The workspace as it was. What Git ignores is as it is now.
    pub snapshot: Snapshot,
    /// The files that differ, by their old paths and their new ones.
    pub changed: BTreeSet<WorkspacePath>,
    /// The new path of each file that was renamed.
    pub renamed: BTreeMap<WorkspacePath, WorkspacePath>,
}

impl Past {
    /// The problems in a check of its snapshot, each under the path that its file has now.
    pub fn baseline(&self, report: &CheckReport) -> Baseline {
        let moved = |problem: &Problem| {
            let path = self.renamed.get(&problem.path).unwrap_or(&problem.path).clone();
            Problem { path, ..problem.clone() }
        };
        report.problems.iter().map(moved).collect::<Vec<_>>().iter().collect()
    }
}

impl Snapshot {
    /// This workspace at the commit where `HEAD` branched off from a revision. Only the files that
    /// differ on the disk are read from Git and parsed.
    pub fn past(&self, git: &dyn Git, revision: &str, task: &Task) -> Result<Past, Error> {
        let (mut changed, mut renamed) = (BTreeSet::new(), BTreeMap::new());
        let (mut deletions, mut writes) = (Vec::new(), Vec::new());
        for (root, top) in self.roots().zip(self.sources().root_paths()) {
            let repository = Repository::open(git, root, task)?;
            let base = repository.merge_base(revision, "HEAD")?;
            let files = repository.files(&base)?;
            for change in repository.changes(&base, None)? {
                task.check()?;
                let new = top.join(&change.path);
                let old = change.previous_path.and_then(|path| top.join(&path));
                renamed.extend(old.clone().zip(new.clone()));
                for path in new.into_iter().chain(old) {
                    let (deletion, write) = self.undoing(&path, &files)?;
                    deletions.extend(deletion);
                    writes.extend(write);
                    changed.insert(path);
                }
            }
        }
        let snapshot = self.with_changes(deletions.into_iter().chain(writes), task)?;
        Ok(Past { snapshot, changed, renamed })
    }

    /// What to delete, and then to write, for a path to be as `past` has it.
    fn undoing(
        &self,
        path: &WorkspacePath,
        past: &dyn Files,
    ) -> Result<(Option<Change>, Option<Change>), Error> {
        let text = match past.kind(path.relative()) {
            Some(EntryKind::File) => {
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
