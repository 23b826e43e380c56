//! Commits, with the files that they change.

use super::changes::{COMPARISON, EXACT_RENAMES};
use super::{ChangedPath, GitError, GitHandle, Repository};

/// The commits that are no merges. None comes before one of its children.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Log {
    /// The commits, with those that change nothing in the root.
    pub commits: Vec<LoggedCommit>,
    /// Whether it reached the place where a shallow clone ends.
    pub is_cut: bool,
    /// Whether the clone lacks some text, so that no lines were counted.
    pub lacks_texts: bool,
}

/// One commit of a [`Log`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoggedCommit {
    /// Its full id.
    pub id: String,
    /// When it was committed, in seconds since the Unix epoch.
    pub time: i64,
    /// The first line of its message.
    pub summary: String,
    /// The files that it changes.
    pub changes: Vec<LoggedChange>,
}

/// What one commit did to one file.
#[derive(Clone, Debug)]
pub struct LoggedChange {
    /// The file's path afterwards.
    pub path: String,
    /// Its path before, if that differs.
    pub renamed_from: Option<String>,
    /// Lines added.
    pub additions: u64,
    /// Lines removed.
    pub deletions: u64,
}

impl<G: GitHandle> Repository<G> {
    /// At most `limit` commits up to a revision, made no earlier than `since`.
    ///
    /// # Errors
    /// If the revision is unknown, Git fails, or the task is stopped.
    pub fn log(&self, revision: &str, since: Option<i64>, limit: usize) -> Result<Log, GitError> {
        let (commit, limit) = (self.commit(revision)?, format!("--max-count={limit}"));
        let since = since.map(|time| format!("--max-age={time}"));
        let list = |form, renames| {
            let mut command = vec!["log", form, renames, "--format=/%H %ct %P/%s", &limit];
            command.extend(["--no-merges", "--date-order", "--root", "--no-notes"]);
            command.extend(["--diff-algorithm=myers", "--encoding=UTF-8"]);
            command.extend(COMPARISON.into_iter().chain(since.as_deref()).chain([&*commit, "--"]));
            self.text(&command)
        };
        let (listed, lacks_texts) = match list("--numstat", "--find-renames") {
            Err(error) if error.may_be_for_a_text() => {
                (list("--name-status", EXACT_RENAMES)?, true)
            }
            other => (other?, false),
        };

        let (mut log, mut is_boundary) = (Log { lacks_texts, ..Log::default() }, false);
        let mut fields = listed.split('\0');
        while let Some(field) = fields.next().map(|it| it.strip_prefix('\n').unwrap_or(it)) {
            if let Some((commit, has_parent)) = LoggedCommit::parse(field) {
                // Where a shallow clone ends, Git shows the whole tree as added.
                is_boundary = self.is_shallow && !has_parent;
                log.is_cut |= is_boundary;
                log.commits.extend((!is_boundary).then_some(commit));
                continue;
            }
            let change = if lacks_texts {
                ChangedPath::parse(field, &mut fields).map(LoggedChange::uncounted)
            } else {
                LoggedChange::parse(field, &mut fields)
            };
            if let Some(commit) = log.commits.last_mut().filter(|_| !is_boundary) {
                commit.changes.extend(change);
            }
        }
        Ok(log)
    }

    /// The id of each of the latest commits, with the files that it adds, changes, moves and deletes.
    /// A file that was moved and edited is deleted and added, unless it `follows_edits`, which is slower.
    ///
    /// # Errors
    /// If Git fails, or the task is stopped.
    pub fn latest_changes(
        &self,
        limit: usize,
        follows_edits: bool,
    ) -> Result<Vec<(String, Vec<ChangedPath>)>, GitError> {
        let limit = format!("--max-count={limit}");
        let list = |renames| {
            let mut command = vec!["log", "--name-status", renames, "--format=/%H", &limit];
            command.extend(["--no-merges", "--date-order", "--no-notes"]);
            command.extend(COMPARISON.into_iter().chain(["HEAD", "--"]));
            self.text(&command)
        };
        let listed = match list(if follows_edits { "--find-renames" } else { EXACT_RENAMES }) {
            Err(error) if error.may_be_for_a_text() => list(EXACT_RENAMES),
            other => other,
        }?;
        let (mut commits, mut fields) = (Vec::<(String, Vec<_>)>::new(), listed.split('\0'));
        while let Some(field) = fields.next().map(|it| it.trim_start_matches('\n')) {
            match (field.strip_prefix('/'), commits.last_mut()) {
                (Some(id), _) => commits.push((id.into(), Vec::new())),
                (None, Some((_, files))) => files.extend(ChangedPath::parse(field, &mut fields)),
                (None, None) => {}
            }
        }
        Ok(commits)
    }

    /// All the files of each commit that changed one of `paths`, latest first. It looks at the
    /// latest `depth` commits, and reads no text.
    ///
    /// # Errors
    /// If Git fails, or the task is stopped.
    pub fn changed_with(&self, paths: &[&str], depth: usize) -> Result<Vec<Vec<String>>, GitError> {
        let skip = format!("--skip={depth}");
        let oldest = self.text(&["rev-list", "--max-count=1", &skip, "HEAD", "--"])?;
        let range = if oldest.is_empty() { "HEAD".into() } else { format!("{oldest}..HEAD") };
        let mut command =
            vec!["log", "--format=tformat:/", "--name-only", "--full-diff", "--no-renames"];
        command.extend(["--no-merges", "--no-notes", "--no-follow", "--max-count=100"]);
        command.extend(COMPARISON.into_iter().chain([&*range, "--"]).chain(paths.iter().copied()));
        let mut commits: Vec<Vec<String>> = Vec::new();
        for field in self.text(&command)?.split_terminator('\0') {
            match (field.trim_start_matches('\n'), commits.last_mut()) {
                ("/", _) => commits.push(Vec::new()),
                (path, Some(files)) => files.push(path.into()),
                (_, None) => {}
            }
        }
        Ok(commits)
    }
}

impl LoggedCommit {
    /// Reads a commit's own line, and says whether it has a parent.
    fn parse(field: &str) -> Option<(Self, bool)> {
        let (head, summary) = field.strip_prefix('/')?.split_once('/')?;
        let mut head = head.split_whitespace();
        let (id, time) = (head.next()?.into(), head.next().and_then(|it| it.parse().ok()));
        let commit =
            Self { id, time: time.unwrap_or(0), summary: summary.into(), changes: Vec::new() };
        Some((commit, head.next().is_some()))
    }
}

impl LoggedChange {
    /// A binary file has `-` for its counts. A rename has no path, and its two names follow.
    fn parse<'a>(field: &'a str, following: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut parts = field.splitn(3, '\t');
        let (additions, deletions) =
            (parts.next()?.parse().unwrap_or(0), parts.next()?.parse().unwrap_or(0));
        let (renamed_from, path) = match parts.next()? {
            "" => (Some(following.next()?.into()), following.next()?),
            path => (None, path),
        };
        Some(Self { path: path.into(), renamed_from, additions, deletions })
    }

    fn uncounted(change: ChangedPath) -> Self {
        Self { path: change.path, renamed_from: change.previous_path, additions: 0, deletions: 0 }
    }
}
