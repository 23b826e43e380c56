//! The hook of the pre-commit framework, which runs in three modes and names only one of them.

use std::collections::BTreeSet;

use aeromd::git::Repository;
use aeromd::{Change, CheckOptions, CheckReport, Error, GitCommand, Scope, Snapshot};

use crate::failure::Failure;

/// `files` are those that the framework passes. With no history, a baseline says what is known.
pub(super) fn check(
    snapshot: &Snapshot,
    files: &[String],
    options: &CheckOptions,
    is_against_history: bool,
) -> Result<CheckReport, Failure> {
    let variable = |name| std::env::var(name).ok().filter(|it| !it.is_empty());
    let comparison = match variable("PRE_COMMIT_FROM_REF").zip(variable("PRE_COMMIT_TO_REF")) {
        Some((from, to)) => snapshot.between(&branch_point(snapshot, &from, &to)?, &to)?,
        None => {
            let (past, staged) = snapshot.staged(&GitCommand, "HEAD", snapshot.task())?;
            let named = BTreeSet::from_iter(files.iter().filter_map(|it| snapshot.path(it).ok()));
            // Before a commit it passes only staged files, so any other means `--all-files` or `--files`.
            if !named.is_subset(&past.changed) {
                let untracked = snapshot
                    .files()
                    .into_iter()
                    .filter(|it| !staged.is_file(it) && !named.contains(it));
                let tracked =
                    snapshot.with_changes(untracked.map(Change::delete), snapshot.task())?;
                let scope = named.iter().fold(Scope::default(), Scope::with);
                return Ok(tracked.try_check(&options.clone().scope(scope))?);
            }
            snapshot.staged_since("HEAD")?
        }
    };
    Ok(if is_against_history {
        comparison.check(options)?
    } else {
        comparison.head().try_check(options)?
    })
}

/// The framework means the commits of `from...to`.
fn branch_point(snapshot: &Snapshot, from: &str, to: &str) -> Result<String, Error> {
    let Some(root) = snapshot.roots().next() else { return Ok(from.into()) };
    let base =
        Repository::open(&GitCommand, root, snapshot.task()).and_then(|it| it.merge_base(from, to));
    Ok(base.map_err(aeromd::WorkspaceError::from)?)
}
