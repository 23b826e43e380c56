//! Which commit wrote a line, and which removed one.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Git, GitError, GitHandle, Repository};

/// A commit, without its files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamped {
    /// Its full id, or nothing for what is not committed.
    pub id: String,
    /// When it was committed, in seconds since the Unix epoch.
    pub time: i64,
    /// The first line of its message.
    pub summary: String,
}

/// A line that a commit took out of a file.
#[derive(Clone, Copy, Debug)]
pub struct Removal<'a> {
    /// The commit.
    pub commit: &'a Stamped,
    /// The file, from the root.
    pub path: &'a str,
    /// The line's text.
    pub line: &'a str,
}

impl Stamped {
    /// What is not committed is later than any commit.
    fn uncommitted() -> Self {
        Self { time: i64::MAX, ..Self::default() }
    }
}

impl<G: GitHandle> Repository<G> {
    /// For each line of `text`, which the file at `path` now has, the commit that last changed more
    /// than its spaces.
    ///
    /// # Errors
    /// If Git fails, or the task is stopped.
    pub fn blame(&self, path: &str, text: &str) -> Result<Vec<Arc<Stamped>>, GitError> {
        let uncommitted = Arc::new(Stamped::uncommitted());
        let mut lines = vec![uncommitted; text.lines().count()];
        let command = [
            "blame",
            "--incremental",
            "-w",
            "--no-textconv",
            "--no-ignore-revs-file",
            "--encoding=UTF-8",
            "--contents=-",
            "--",
            path,
        ];
        let arguments = self.arguments(&command);
        let listed = match self.git.run(&self.root, &arguments, text.as_bytes(), &self.task) {
            Err(error) if error.to_string().contains("no such path") => return Ok(lines),
            other => other?,
        };

        // An entry is a commit with its lines, then that commit's fields if it is new, then `filename`.
        let (listed, mut commits) = (String::from_utf8_lossy(&listed), HashMap::new());
        let mut rows = listed.lines();
        while let Some(row) = rows.next() {
            let [id, _, first, count] = row.split(' ').collect::<Vec<_>>()[..] else { continue };
            let mut commit = Stamped { id: id.into(), ..Stamped::default() };
            for field in rows.by_ref().take_while(|it| !it.starts_with("filename ")) {
                match field.split_once(' ') {
                    Some(("committer-time", time)) => commit.time = time.parse().unwrap_or(0),
                    Some(("summary", summary)) => commit.summary = summary.into(),
                    _ => {}
                }
            }
            if id.bytes().any(|digit| digit != b'0') {
                let commit = commits.entry(id).or_insert_with(|| Arc::new(commit));
                let [first, count] = [first, count].map(|it| it.parse().unwrap_or(0_usize));
                let blamed = lines.iter_mut().skip(first.saturating_sub(1)).take(count);
                blamed.for_each(|line| *line = commit.clone());
            }
        }
        Ok(lines)
    }

    /// Visits the lines that the latest `limit` commits removed from the files with some
    /// extensions, latest first, and gives the number of those commits.
    ///
    /// # Errors
    /// If Git fails, or the task is stopped.
    pub fn removals(
        &self,
        extensions: &[&str],
        limit: usize,
        mut visit: impl FnMut(Removal<'_>),
    ) -> Result<usize, GitError> {
        let limit = format!("--max-count={limit}");
        let patterns: Vec<_> = extensions.iter().map(|it| format!("*.{it}")).collect();
        let mut command = vec!["--no-literal-pathspecs", "-c", "core.quotePath=false", "log"];
        command.extend(["--format=%x01%H %ct %s", "--encoding=UTF-8", "--no-notes", "--no-merges"]);
        command.extend(["--patch", "--unified=0", "--no-prefix", "--no-renames", "--relative"]);
        command.extend(["--no-ext-diff", "--no-textconv", "--no-color", &limit, "HEAD", "--"]);
        command.extend(patterns.iter().map(String::as_str));
        let listed = self.text(&command)?;

        let (mut commit, mut count, mut path, mut is_in_hunk) = (Stamped::default(), 0, "", false);
        for row in listed.lines() {
            if let Some(head) = row.strip_prefix('\x01') {
                let mut fields = head.splitn(3, ' ').map(String::from);
                let [id, time, summary] = [(); 3].map(|()| fields.next().unwrap_or_default());
                (commit, count) =
                    (Stamped { id, time: time.parse().unwrap_or(0), summary }, count + 1);
            } else if row.starts_with("diff ") || row.starts_with("@@") {
                is_in_hunk = row.starts_with('@');
            } else if let Some(line) = row.strip_prefix('-') {
                match line.strip_prefix("-- ").filter(|_| !is_in_hunk) {
                    Some(name) => path = name.trim_end_matches('\t'),
                    None => visit(Removal { commit: &commit, path, line }),
                }
            }
        }
        Ok(count)
    }
}
