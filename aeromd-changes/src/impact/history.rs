//! Which files have changed together with the changed ones.

use std::collections::BTreeMap;

use aeromd_core::git::Repository;
use aeromd_core::{Git, Task, WorkspacePath};
use aeromd_graph::{Role, Snapshot};

use super::Subject;

const COMMITS_SEARCHED: usize = 1500;
const MOST_PATHS: usize = 40;
/// A larger commit is a sweep, and says nothing of what belongs together.
const WIDEST_COMMIT: usize = 40;
/// What is left of a commit's weight for each later one.
const FADING: f64 = 0.95;

/// How a test has changed with a changed file.
#[derive(Clone)]
pub(super) struct CoChanges {
    pub(super) file: WorkspacePath,
    pub(super) commits: usize,
    /// Its part, from zero to one, of all the tests' changes.
    pub(super) share: f64,
}

/// What history cannot tell only leaves the ranking to the other signs.
pub(super) fn companions(
    snapshot: &Snapshot,
    subject: &Subject,
    git: &dyn Git,
    task: &Task,
) -> BTreeMap<WorkspacePath, CoChanges> {
    let (mut companions, mut total) = (BTreeMap::<_, CoChanges>::new(), 1.0);
    for (root, top) in snapshot.roots().zip(snapshot.sources().root_paths()) {
        let sources =
            subject.files.keys().filter(|it| it.root() == top && Role::of(it) == Role::Code);
        let paths: Vec<_> = sources.take(MOST_PATHS).map(WorkspacePath::relative).collect();
        let read = || Repository::open(git, root, task)?.changed_with(&paths, COMMITS_SEARCHED);
        let commits = if paths.is_empty() { Vec::new() } else { read().unwrap_or_default() };
        let mut freshness = 1.0;
        for files in commits.iter().filter(|it| it.len() <= WIDEST_COMMIT) {
            let files = files.iter().filter_map(|it| top.join(it));
            let (tests, others): (Vec<_>, Vec<_>) =
                files.partition(|it| Role::of(it) == Role::Test);
            let shared = others.iter().filter(|it| paths.contains(&it.relative()));
            let Some(file) = shared.clone().next().filter(|_| !tests.is_empty()) else { continue };
            // A commit says more, the more of it is the changed files.
            let weight = freshness * (shared.count() as f64 / others.len() as f64).sqrt();
            for test in &tests {
                let fresh = || CoChanges { file: file.clone(), commits: 0, share: 0.0 };
                let company = companions.entry(test.clone()).or_insert_with(fresh);
                company.commits += 1;
                company.share += weight / tests.len() as f64;
            }
            (total, freshness) = (total + weight, freshness * FADING);
        }
    }
    companions.values_mut().for_each(|it| it.share /= total);
    companions
}
