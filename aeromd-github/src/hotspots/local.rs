//! History from a checkout.

use aeromd_core::Git;
use aeromd_core::git::{GitError, Repository};

use super::{Commit, History, Options};
use crate::Timestamp;

pub(super) fn history(
    repository: &Repository<&dyn Git>,
    options: &Options,
) -> Result<History, GitError> {
    let revision = repository.commit(&options.revision)?;
    let log = repository.log(&revision, options.since.map(|it| it.0), options.max_commits)?;
    let notes = [
        log.is_cut.then(|| {
            "the clone is shallow, so older history is missing; run `git fetch --unshallow`".into()
        }),
        log.lacks_texts.then(|| {
            "the clone is partial or lacks a text, so no lines were counted and only exact renames \
             were followed; use a whole clone, without `--filter`"
                .into()
        }),
        (log.commits.len() == options.max_commits).then(|| {
            format!("only the latest {} commits were read; give `since`", options.max_commits)
        }),
    ];
    let commits = log.commits.into_iter().filter(|it| !it.changes.is_empty()).map(|commit| {
        (
            Commit { id: commit.id, time: Timestamp(commit.time), summary: commit.summary },
            commit.changes,
        )
    });
    let files = repository.paths(&revision)?.into_iter().map(|path| (path.clone(), path));
    Ok(History {
        source: "git",
        revision,
        commits: commits.collect(),
        files: files.collect(),
        notes: notes.into_iter().flatten().collect(),
    })
}
