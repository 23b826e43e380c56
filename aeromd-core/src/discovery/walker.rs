use std::collections::VecDeque;

use super::{DiscoveryRules, FolderRules};
use crate::{
    Budgets, EntryKind, Interrupted, Language, ReadError, Scope, SkipReason, Skipped, Sources,
    Task, Threads, WorkspacePath,
};

/// One thing that a walk met.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its id.
    pub path: WorkspacePath,
    /// What became of it.
    pub status: Status,
    /// The gap in coverage that starts here, if any.
    pub gap: Option<Box<Skipped>>,
}

/// What became of an [`Entry`].
#[derive(Clone, Debug)]
pub enum Status {
    /// A discovered file.
    File,
    /// A folder that was entered, with the rules inside it.
    Folder(FolderRules),
    /// It exists, but a rule, the scope or a budget left it out. Nothing below it was listed.
    LeftOut,
}

impl Entry {
    fn new(path: WorkspacePath, status: Status) -> Self {
        Self { path, status, gap: None }
    }

    fn skip(&mut self, reason: SkipReason, message: impl std::fmt::Display) {
        self.status = Status::LeftOut;
        self.gap = Some(Box::new(Skipped::new(self.path.clone(), reason, message)));
    }
}

/// Walks level by level in name order, so a budget cuts the deepest files, and always the same
/// ones.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Walker {
    /// What to leave out.
    pub rules: DiscoveryRules,
    /// A file must be in every one of these. They apply before the file budget.
    pub scopes: Vec<Scope>,
    /// For each root, what its configuration leaves out. A folder goes with all that is in it.
    pub excluded: Vec<Option<Scope>>,
    /// The languages whose files become graph nodes, unless all do.
    pub languages: Option<Vec<Language>>,
    /// When to stop.
    pub budgets: Budgets,
    /// How many folders to list at once.
    pub threads: Threads,
}

/// Folders that are listed before the budgets are looked at again.
const FOLDERS_PER_ROUND: usize = 512;

/// The state of one walk.
#[derive(Default)]
struct Walk {
    found: Vec<Entry>,
    /// Folders to enter, each still with the rules of its parent.
    waiting: VecDeque<Entry>,
    files: usize,
    folders: usize,
    entries: usize,
    out_of_budget: bool,
}

impl Walker {
    /// Walks every root.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn walk(&self, sources: &Sources, task: &Task) -> Result<Vec<Entry>, Interrupted> {
        let root = |path| Entry::new(path, Status::Folder(FolderRules::default()));
        self.walk_entries(sources, sources.root_paths().map(root), task)
    }

    /// Walks `start` and all below it, given the rules of the folder that holds it.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn walk_from(
        &self,
        sources: &Sources,
        start: &WorkspacePath,
        within: &FolderRules,
        task: &Task,
    ) -> Result<Vec<Entry>, Interrupted> {
        // A root that has vanished is a gap, not an empty workspace.
        let kind = if start.is_root() { Some(EntryKind::Folder) } else { sources.kind(start) };
        let start = kind.map(|kind| self.judge(sources, start.clone(), kind, within));
        self.walk_entries(sources, start, task)
    }

    /// Walks `start` and all below it. It finds nothing if a folder above is left out.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn walk_below(
        &self,
        sources: &Sources,
        start: &WorkspacePath,
        task: &Task,
    ) -> Result<Vec<Entry>, Interrupted> {
        let within =
            start.parent().map_or(Some(FolderRules::default()), |it| self.rules_in(sources, &it));
        within.map_or(Ok(Vec::new()), |within| self.walk_from(sources, start, &within, task))
    }

    /// The rules inside a folder, unless it is left out. Only the folders on the way are listed.
    pub fn rules_in(&self, sources: &Sources, folder: &WorkspacePath) -> Option<FolderRules> {
        let mut way_down = Vec::from_iter(folder.ancestors()).into_iter().rev();
        way_down.try_fold(FolderRules::default(), |outer, folder| {
            let folder = self.judge(sources, folder, EntryKind::Folder, &outer);
            match self.enter(sources, &folder).0.status {
                Status::Folder(rules) => Some(rules),
                Status::File | Status::LeftOut => None,
            }
        })
    }

    fn walk_entries(
        &self,
        sources: &Sources,
        starts: impl IntoIterator<Item = Entry>,
        task: &Task,
    ) -> Result<Vec<Entry>, Interrupted> {
        let mut walk = Walk::default();
        starts.into_iter().for_each(|entry| walk.take(entry, &self.budgets));
        while !walk.waiting.is_empty() && !walk.out_of_budget {
            task.check()?;
            let count = walk.waiting.len().min(FOLDERS_PER_ROUND);
            let round: Vec<_> = walk.waiting.drain(..count).collect();
            for (folder, children) in self.threads.map(&round, |folder| self.enter(sources, folder))
            {
                walk.take_folder(folder, children, &self.budgets);
            }
            task.report("discover", walk.files, None);
        }
        let unvisited =
            walk.waiting.into_iter().map(|entry| Entry::new(entry.path, Status::LeftOut));
        walk.found.extend(unvisited);
        Ok(walk.found)
    }

    fn enter(&self, sources: &Sources, folder: &Entry) -> (Entry, Vec<Entry>) {
        let Entry { path, status: Status::Folder(outer), .. } = folder else {
            return (folder.clone(), Vec::new());
        };
        let mut listing = match sources.list(path) {
            Ok(listing) => listing,
            Err(error) => {
                let mut unreadable = folder.clone();
                unreadable.skip(SkipReason::Unreadable, ReadError::Io(error));
                return (unreadable, Vec::new());
            }
        };
        if listing.is_empty() && sources.is_absent_submodule(path) {
            return (Entry::new(path.clone(), Status::LeftOut), Vec::new());
        }
        listing
            .retain(|entry| !matches!(&*entry.name, "" | "." | "..") && !entry.name.contains('/'));
        listing.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        listing.dedup_by(|a, b| a.name == b.name);
        let rules = match self.rules.enter(sources, path, &listing, outer, self.budgets.file_bytes)
        {
            Ok(rules) => rules,
            Err(gap) => {
                let closed = Entry::new(path.clone(), Status::LeftOut);
                return (Entry { gap: Some(gap.into()), ..closed }, Vec::new());
            }
        };
        let children = listing
            .iter()
            .filter_map(|it| Some(self.judge(sources, path.join(&it.name)?, it.kind, &rules)))
            .collect();
        (Entry::new(path.clone(), Status::Folder(rules)), children)
    }

    fn excludes(&self, path: &WorkspacePath) -> bool {
        let excluded = self.excluded.get(path.root_index()).and_then(Option::as_ref);
        excluded.is_some_and(|scope| scope.contains(path))
    }

    fn judge(
        &self,
        sources: &Sources,
        path: WorkspacePath,
        kind: EntryKind,
        within: &FolderRules,
    ) -> Entry {
        let is_folder = kind == EntryKind::Folder;
        let in_scope =
            |scope: &Scope| if is_folder { scope.reaches(&path) } else { scope.contains(&path) };
        let wanted = path.is_root()
            || (self.scopes.iter().all(in_scope)
                && !self.excludes(&path)
                && !self.rules.leaves_out(&path, is_folder, within));
        let mut entry = Entry::new(path, Status::LeftOut);
        match kind {
            _ if !wanted => {}
            EntryKind::File if DiscoveryRules::leaves_out_by_content(sources, &entry.path) => {}
            EntryKind::File => entry.status = Status::File,
            EntryKind::Folder => entry.status = Status::Folder(within.clone()),
            EntryKind::Absent => {
                entry.skip(
                    SkipReason::PartOfProject,
                    "is not checked out; widen the sparse checkout",
                );
            }
            EntryKind::InvalidName => {
                entry.skip(SkipReason::InvalidName, "has a name that is not UTF-8; rename it");
            }
            EntryKind::Special if Language::of(entry.path.name()).is_some() => {
                entry.skip(
                    SkipReason::Unreadable,
                    "is a pipe, socket or device; ignore or remove it",
                );
            }
            EntryKind::Special | EntryKind::Link => {}
        }
        entry
    }
}

impl Walk {
    fn take_folder(&mut self, mut folder: Entry, children: Vec<Entry>, budgets: &Budgets) {
        self.folders += 1;
        self.entries += children.len();
        if self.folders > budgets.folders {
            self.run_out(&mut folder, SkipReason::FolderBudget, budgets.folders, "folders");
        } else if self.entries > budgets.entries {
            self.run_out(&mut folder, SkipReason::EntryBudget, budgets.entries, "folder entries");
        }
        if self.out_of_budget {
            folder.status = Status::LeftOut;
            self.found.push(folder);
        } else {
            self.found.push(folder);
            children.into_iter().for_each(|child| self.take(child, budgets));
        }
    }

    fn take(&mut self, mut entry: Entry, budgets: &Budgets) {
        match entry.status {
            Status::Folder(_) => return self.waiting.push_back(entry),
            Status::File if self.files == budgets.files => {
                self.run_out(&mut entry, SkipReason::FileBudget, budgets.files, "files");
            }
            Status::File => self.files += 1,
            Status::LeftOut => {}
        }
        self.found.push(entry);
    }

    /// Only the first entry past a budget is named: it stands for all the rest.
    fn run_out(&mut self, entry: &mut Entry, reason: SkipReason, limit: usize, unit: &str) {
        entry.status = Status::LeftOut;
        if !std::mem::replace(&mut self.out_of_budget, true) {
            let remedy = "narrow the scope with a glob or raise the budget";
            entry.skip(reason, format!("discovery stopped here, at {limit} {unit}; {remedy}"));
        }
    }
}
