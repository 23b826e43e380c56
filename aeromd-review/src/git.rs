//! Builds a review's input from a checkout.

use std::collections::BTreeSet;

use aeromd_core::{Git, ProviderError, ReadError, Root, SourceText, Task};
use aeromd_graph::{Error, Snapshot};

use crate::error::invalid;
use crate::input::{LARGEST_CONTEXT, LONGEST_TEXT, MOST_FILES, MOST_GUIDANCE, MOST_OMISSIONS};
use crate::{
    FILE_ENDING, FileChange, Guidance, Input, Omission, OmissionReason as Reason, ReviewError,
    json_characters,
};

const GUIDANCE_NAMES: [&str; 2] = ["AGENTS.md", "REVIEW.md"];
/// What is kept free in a context for its rules, omissions and reach.
const RESERVE: usize = 60_000;

struct Reader<'a> {
    git: &'a dyn Git,
    root: &'a Root,
    task: &'a Task,
}

impl Input {
    /// The change from where `range` branched off. `main` compares with the working tree,
    /// untracked files included. `main..topic` ends at `topic`, which must be checked out.
    ///
    /// Guidance is each `AGENTS.md` and `REVIEW.md` above a changed file, at the base. What does
    /// not fit the limits becomes an omission.
    pub fn from_git(
        snapshot: &Snapshot,
        git: &dyn Git,
        range: &str,
        task: &Task,
    ) -> Result<Self, ReviewError> {
        let [root] = snapshot.roots().collect::<Vec<_>>()[..] else {
            return Err(invalid(
                "range",
                "a range needs a workspace with one root; open that root alone",
            ));
        };
        let reader = Reader { git, root, task };
        let (start, end) = range
            .split_once("..")
            .map_or((range, None), |(start, end)| (start, Some(end.trim_start_matches('.'))));
        let commit =
            |name: &str| git.commit(root, if name.is_empty() { "HEAD" } else { name }, task);
        let (tip, is_working_tree) = (commit(end.unwrap_or("HEAD"))?, end.is_none());
        let base = reader.text(&["merge-base", &commit(start)?, &tip])?;
        let entries = reader.changes(&base, (!is_working_tree).then_some(&tip))?;
        let is_committed = !is_working_tree || reader.changes(&tip, None)?.is_empty();

        let prefix = reader.text(&["rev-parse", "--show-prefix"])?;
        let mut input = Self {
            guidance: reader.guidance(&base, &entries)?,
            head: is_committed.then(|| tip.clone()),
            prefix,
            ..Self::default()
        };
        let mut room = LARGEST_CONTEXT.saturating_sub(RESERVE + json_characters(&input.guidance));
        for Entry { status, path, previous_path } in entries {
            input.omissions.extend(
                previous_path.clone().map(|path| Omission { path, reason: Reason::RenamedFrom }),
            );
            let read = || {
                let base_text = (status != 'A')
                    .then(|| reader.file(&base, previous_path.as_ref().unwrap_or(&path)))
                    .transpose()?;
                let head_text = match in_workspace(snapshot, &path) {
                    // Preparing holds the commit's text to the workspace's.
                    Ok(_) | Err(Reason::Deleted) if !is_working_tree => reader.file(&tip, &path)?,
                    found => found?,
                };
                let is_oversized = base_text
                    .iter()
                    .chain([&head_text])
                    .any(|it| it.chars().count() > LONGEST_TEXT);
                if is_oversized { Err(Reason::Oversized) } else { Ok((base_text, Some(head_text))) }
            };
            let texts = match status {
                'D' => Err(Reason::Deleted),
                _ if input.changes.len() == MOST_FILES => Err(Reason::Budget),
                _ => read().and_then(|texts| {
                    room = room
                        .checked_sub(json_characters(&(&texts, &path, &path)) + 100)
                        .ok_or(Reason::Budget)?;
                    Ok(texts)
                }),
            };
            task.check().map_err(Error::from)?;
            match texts {
                Ok((base_text, head_text)) => {
                    input.changes.push(FileChange { path, base_text, head_text, previous_path })
                }
                Err(reason) => input.omissions.push(Omission { path, reason }),
            }
        }
        input.inventory_complete =
            !input.changes.is_empty() && input.omissions.len() <= MOST_OMISSIONS;
        input.omissions.sort_by_key(|it| {
            !input.changes.iter().any(|change| change.previous_path.as_ref() == Some(&it.path))
        });
        input.omissions.truncate(MOST_OMISSIONS);
        Ok(Self { base: Some(base), ..input })
    }
}

struct Entry {
    status: char,
    path: String,
    previous_path: Option<String>,
}

fn in_workspace(snapshot: &Snapshot, path: &str) -> Result<String, Reason> {
    snapshot.read(path).map(SourceText::into_string).map_err(|error| match error {
        Error::NotFound(_) => Reason::Deleted,
        Error::Read { source: ReadError::Binary, .. } => Reason::Binary,
        Error::Read { source: ReadError::TooLarge { .. }, .. } => Reason::Oversized,
        _ => Reason::Other,
    })
}

impl Reader<'_> {
    fn text(&self, arguments: &[&str]) -> Result<String, ProviderError> {
        self.git.text(self.root, arguments, self.task)
    }

    fn file(&self, commit: &str, path: &str) -> Result<String, Reason> {
        let bytes = self
            .git
            .run(self.root, &["cat-file", "blob", &format!("{commit}:./{path}")], &[], self.task)
            .map_err(|_| Reason::Other)?;
        SourceText::decode(&bytes).map(SourceText::into_string).map_err(|_| Reason::Binary)
    }

    /// What differs from `base` in a commit, or in the working tree.
    fn changes(&self, base: &str, head: Option<&str>) -> Result<Vec<Entry>, ProviderError> {
        let mut arguments = vec![
            "diff",
            "-z",
            "--name-status",
            "--find-renames",
            "--relative",
            "--no-ext-diff",
            "--no-color",
            base,
        ];
        arguments.extend(head.into_iter().chain(["--"]));
        let (listed, mut entries) = (self.text(&arguments)?, Vec::new());
        let mut fields = listed.split('\0').map(String::from);
        while let Some(status) = fields.next().and_then(|it| it.chars().next()) {
            let previous_path = (status == 'R').then(|| fields.next()).flatten();
            entries.extend(fields.next().map(|path| Entry { status, path, previous_path }));
        }
        if head.is_none() {
            let untracked = self.text(&["ls-files", "-z", "--others", "--exclude-standard"])?;
            let untracked =
                untracked.split_terminator('\0').filter(|path| !path.ends_with(FILE_ENDING));
            entries.extend(untracked.map(|path| Entry {
                status: 'A',
                path: path.into(),
                previous_path: None,
            }));
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries.dedup_by(|a, b| a.path == b.path);
        Ok(entries)
    }

    fn guidance(&self, base: &str, entries: &[Entry]) -> Result<Vec<Guidance>, ReviewError> {
        let tree = self.text(&["ls-tree", "-r", "-z", "--name-only", base])?;
        let applying = tree.split('\0').filter(|path| {
            let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            GUIDANCE_NAMES.contains(&name) && entries.iter().any(|it| it.path.starts_with(folder))
        });
        let applying: BTreeSet<_> =
            applying.map(|path| (path.matches('/').count(), path)).collect();
        crate::error::within("the number of guidance files", applying.len(), MOST_GUIDANCE)?;
        let unreadable = |path| {
            invalid(
                "guidance",
                format!("`{path}` is not text at the base; give the guidance yourself"),
            )
        };
        applying
            .into_iter()
            .map(|(_, path)| {
                Ok(Guidance {
                    text: self.file(base, path).map_err(|_| unreadable(path))?,
                    path: path.into(),
                })
            })
            .collect()
    }
}
