//! History from a checkout.

use aeromd_core::{Git, ProviderError, Root, Task};

use super::{Commit, FileChange, History, Options};
use crate::Timestamp;

const MOST_COMMITS: usize = 50_000;

pub(super) fn history(
    git: &dyn Git,
    root: &Root,
    options: &Options,
    task: &Task,
) -> Result<History, ProviderError> {
    let revision = git.commit(root, &options.revision, task)?;
    let is_shallow = git.text(root, &["rev-parse", "--is-shallow-repository"], task)? == "true";
    let (limit, since) = (
        format!("--max-count={MOST_COMMITS}"),
        options.since.map(|it| format!("--max-age={}", it.0)),
    );
    // Each choice that a user's settings could change is made here.
    let mut arguments = vec![
        "log",
        "-z",
        "--numstat",
        "--format=/%H %ct %P/%s",
        "--no-merges",
        "--date-order",
        "--relative",
        "--root",
    ];
    arguments.extend([
        "--find-renames",
        "--diff-algorithm=myers",
        "--no-ext-diff",
        "--no-textconv",
        "--no-color",
        "--no-notes",
        "--encoding=UTF-8",
        &limit,
    ]);
    arguments.extend(since.as_deref().into_iter().chain([&*revision, "--"]));
    let log = git.text(root, &arguments, task)?;

    let (mut commits, mut notes, mut is_boundary) =
        (Vec::<(Commit, Vec<FileChange>)>::new(), Vec::new(), false);
    let mut fields = log.split('\0');
    while let Some(field) = fields.next().map(|it| it.strip_prefix('\n').unwrap_or(it)) {
        if let Some((head, summary)) = field.strip_prefix('/').and_then(|it| it.split_once('/')) {
            let mut head = head.split_whitespace();
            let (id, time) = (
                head.next().unwrap_or_default().into(),
                head.next().and_then(|it| it.parse().ok()),
            );
            // Where a shallow clone ends, Git shows the whole tree as added.
            is_boundary = is_shallow && head.next().is_none();
            if is_boundary {
                notes = vec!["the clone is shallow, so older history is missing; run `git fetch --unshallow`".into()];
            } else {
                commits.push((
                    Commit { id, time: Timestamp(time.unwrap_or(0)), summary: summary.into() },
                    Vec::new(),
                ));
            }
        } else if let Some((change, (_, changes))) =
            change(field, &mut fields).zip(commits.last_mut()).filter(|_| !is_boundary)
        {
            changes.push(change);
        }
    }
    if commits.len() == MOST_COMMITS {
        notes.push(format!("only the latest {MOST_COMMITS} commits were read; give `since`"));
    }
    commits.retain(|(_, changes)| !changes.is_empty());

    let tree = git.text(root, &["ls-tree", "-r", "-z", &revision], task)?;
    let files = tree.split('\0').filter_map(|entry| {
        let (about, path) = entry.split_once('\t')?;
        Some((
            path.into(),
            about.split_once(" blob ").filter(|(mode, _)| mode.starts_with("100"))?.1.into(),
        ))
    });
    Ok(History { source: "git", revision, commits, files: files.collect(), notes })
}

/// A binary file has `-` for its counts. A rename has no path, and its two names follow.
fn change<'a>(field: &'a str, following: &mut impl Iterator<Item = &'a str>) -> Option<FileChange> {
    let mut parts = field.splitn(3, '\t');
    let (additions, deletions) =
        (parts.next()?.parse().unwrap_or(0), parts.next()?.parse().unwrap_or(0));
    let (renamed_from, path) = match parts.next()? {
        "" => (Some(following.next()?.into()), following.next()?),
        path => (None, path),
    };
    Some(FileChange { path: path.into(), renamed_from, additions, deletions })
}

pub(super) fn objects(
    git: &dyn Git,
    root: &Root,
    ids: &[&str],
    task: &Task,
) -> Result<Vec<Option<Vec<u8>>>, ProviderError> {
    let asked: String = ids.iter().flat_map(|id| [id, "\n"]).collect();
    let output = git.run(root, &["cat-file", "--batch=%(objectsize)"], asked.as_bytes(), task)?;
    let mut rest = &output[..];
    let mut next = || {
        let (size, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
        rest = after;
        let (bytes, after) =
            after.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
        rest = after.get(1..)?;
        Some(bytes.to_vec())
    };
    Ok(ids.iter().map(|_| next()).collect())
}
