//! Which files a check reports on.

use aeromd::{GitCommand, Past, Scope, Snapshot, Task, WorkspaceError};

use crate::failure::Failure;
use crate::output;
use crate::working_directory::WorkingDirectory;

/// The files that were named, and those that referred to one of them before it changed.
///
/// A mistyped path would check nothing and pass, so it is refused. One that is left out or was
/// deleted is no mistake: a commit hook passes every changed file.
pub(super) fn scope(
    snapshot: &Snapshot,
    mut past: Option<Past>,
    working_directory: &WorkingDirectory,
    paths: &[String],
) -> Result<Scope, Failure> {
    if snapshot.files().is_empty() {
        output::note(
            "warning: there is no file to check; see `-C`, `--scope` and the ignore files",
        );
    }
    let mut patterns = working_directory.patterns(snapshot, paths);
    let files = snapshot.files();
    for (pattern, typed) in patterns.iter().zip(paths).filter(|(it, _)| !it.starts_with('!')) {
        let scope = Scope::new([pattern])?;
        if files.iter().any(|file| scope.contains(file)) {
            continue;
        }
        if let Err(excluded @ WorkspaceError::Excluded(_)) = snapshot.facts(pattern) {
            output::note(format_args!("warning: {excluded}"));
            continue;
        }
        past = past.or_else(|| snapshot.past(&GitCommand, "HEAD", &Task::default()).ok());
        if !past.iter().flat_map(|past| &past.changed).any(|file| scope.contains(file)) {
            return Err(working_directory.no_match(snapshot, typed));
        }
    }
    if let Some(past) = past.filter(|_| paths.iter().any(|path| !path.starts_with('!'))) {
        let named = Scope::new(&patterns)?;
        let changed = past.changed.iter().filter(|file| named.contains(file));
        let links =
            changed.filter_map(|it| past.snapshot.backlinks(it).ok()).flat_map(|it| it.items);
        let sources: std::collections::BTreeSet<_> = links.map(|link| link.source).collect();
        patterns.extend(sources.iter().map(|source| format!("./{source}")));
    }
    Ok(Scope::new(patterns)?)
}
