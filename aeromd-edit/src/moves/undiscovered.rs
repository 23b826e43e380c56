//! What goes along with a folder although discovery left it out.

use aeromd_core::discovery::{Status, Walker};
use aeromd_core::{DiscoveryRules, EntryKind, Interrupted, Task, WorkspacePath};
use aeromd_graph::Snapshot;

use super::Moves;
use crate::{Concern, ConcernCode};

pub(super) const SUBMODULES: &str = ".gitmodules";

/// The files at and below a path that other rules than the workspace's would find.
pub(crate) fn files_below(
    snapshot: &Snapshot,
    path: &WorkspacePath,
    rules: &DiscoveryRules,
    task: &Task,
) -> Result<Vec<WorkspacePath>, Interrupted> {
    let mut walker = Walker::default();
    walker.rules = rules.clone();
    let budgets = &mut walker.budgets;
    [budgets.files, budgets.folders, budgets.entries] = [usize::MAX; 3];
    let entries = walker.walk_below(snapshot.sources(), path, task)?.into_iter();
    Ok(entries.filter(|it| matches!(it.status, Status::File)).map(|it| it.path).collect())
}

/// The files below a path that discovery left out.
pub(crate) fn undiscovered_below(
    snapshot: &Snapshot,
    path: &WorkspacePath,
    task: &Task,
) -> Result<Vec<WorkspacePath>, Interrupted> {
    if snapshot.left_out().iter().all(|it| it.below(path).is_none()) {
        return Ok(Vec::new());
    }
    let discovered = snapshot.files();
    let mut all = files_below(snapshot, path, &DiscoveryRules::only(&[]), task)?;
    all.retain(|file| discovered.binary_search(file).is_err());
    Ok(all)
}

/// Git knows a submodule or a linked worktree by its place, in files that no plan may edit.
pub(super) fn moved_checkouts(snapshot: &Snapshot, moves: &Moves) -> Vec<Concern> {
    let is_pointer = |path: &WorkspacePath| {
        path.name() == ".git" && snapshot.sources().kind(path) == Some(EntryKind::File)
    };
    let mut checkouts: Vec<_> =
        snapshot.left_out().into_iter().filter(is_pointer).filter_map(|it| it.parent()).collect();
    // A submodule that is not checked out is only an empty folder.
    for list in snapshot.files().iter().filter(|it| it.name() == SUBMODULES && !moves.takes(it)) {
        let Ok(text) = snapshot.read(list) else { continue };
        let settings = text.as_str().lines().filter_map(|line| line.split_once('='));
        let paths = settings.filter(|(key, _)| key.trim() == "path");
        checkouts
            .extend(paths.filter_map(|(_, it)| list.parent()?.join(it.trim().trim_matches('"'))));
    }
    let message = "only Git can move a submodule or a worktree; move it with Git, and then repair after that move";
    let moved = checkouts.iter().filter(|it| moves.takes(it));
    Concern::one_for_each_place(
        moved.map(|it| Concern::new(ConcernCode::UnsupportedTarget, it, None, message)).collect(),
    )
}
