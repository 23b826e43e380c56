//! Builds a review's input from a checkout.

use std::collections::BTreeSet;

use aeromd_changes::Changes;
use aeromd_core::git::{ChangeKind, ChangedPath, Repository, RevisionFiles};
use aeromd_core::{EntryKind, Files, Git, Order, ReadError, Root, SourceText, Task, WorkspacePath};
use aeromd_graph::{Error, Snapshot};

use crate::context::has_same_lines;
use crate::error::{invalid, within};
use crate::input::{LARGEST_CONTEXT, LONGEST_TEXT, MOST_FILES, MOST_GUIDANCE, MOST_OMISSIONS};
use crate::{
    Context, FILE_ENDING, FileChange, Guidance, Input, Omission, OmissionReason as Reason,
    ReviewError, json_characters,
};

const BROKEN_LINK: &str = "This is a link to something outside the base commit, so its guidance is missing from this review.";
const GUIDANCE_NAMES: [&str; 2] = ["AGENTS.md", "REVIEW.md"];
/// What is kept free in a context for its rules, omissions, symbols and reach.
const RESERVE: usize = 120_000;
/// No text of a review takes more bytes than this, in any encoding.
const LONGEST_FILE: usize = 4 * (LONGEST_TEXT + 1);

/// The revision that a range starts from, and the one that it ends at, unless that is the working tree.
fn ends(range: &str) -> (&str, Option<&str>) {
    let named = |name| Some(name).filter(|it: &&str| !it.is_empty()).unwrap_or("HEAD");
    match range.split_once("..") {
        Some((start, end)) => (named(start), Some(named(end.trim_start_matches('.')))),
        None => (named(range), None),
    }
}

fn only_root(snapshot: &Snapshot) -> Result<&Root, ReviewError> {
    match snapshot.roots().collect::<Vec<_>>()[..] {
        [root] => Ok(root),
        _ => Err(invalid("range", "a range needs a workspace with one root; open that root alone")),
    }
}

impl Context {
    /// Freezes the change of a range, as [`Input::from_git`] reads it, and needs no checkout of its
    /// end. Of `request`, it takes `rules`, `required_checks` and `by_hunks`.
    ///
    /// # Errors
    /// If Git cannot read the range, or the change is past a limit.
    pub fn of_range(
        workspace: &Snapshot,
        git: &dyn Git,
        range: &str,
        request: Input,
        task: &Task,
    ) -> Result<Self, ReviewError> {
        let repository = Repository::open(git, only_root(workspace)?, task)?;
        let (start, end) = ends(range);
        let base = repository.merge_base(start, end.unwrap_or("HEAD"))?;
        let (past, head) = match end {
            Some(end) => workspace.revisions(git, [&base, end], task)?,
            None => (workspace.past(git, &base, task)?, workspace.clone()),
        };
        let Input { rules, required_checks, by_hunks, .. } = request;
        let input =
            Input { rules, required_checks, ..Input::read(&head, git, range, by_hunks, task)? };
        let mut context =
            Self::unsealed(&head, input, Some((Changes::since(&past, &head, task)?, git)), task)?;
        let version = |snapshot: &Snapshot, path| snapshot.read(path).ok().map(|it| it.version());
        let mut citable = context.rule_sets.iter().flat_map(|it| &it.paths);
        context.detached = citable.any(|path| version(workspace, path) != version(&head, path));
        context.sealed()
    }
}

impl Input {
    /// The change from where `range` branched off. `main` compares with the working tree,
    /// untracked files and unsaved buffers included. `main..topic` ends at `topic`, which `snapshot` must have.
    ///
    /// Guidance is each `AGENTS.md` and `REVIEW.md` above a changed file, at the base. What does
    /// not fit the limits becomes an omission.
    ///
    /// # Errors
    /// If Git cannot read the range, or the change is past a limit.
    pub fn from_git(
        snapshot: &Snapshot,
        git: &dyn Git,
        range: &str,
        task: &Task,
    ) -> Result<Self, ReviewError> {
        Self::read(snapshot, git, range, false, task)
    }

    fn read(
        snapshot: &Snapshot,
        git: &dyn Git,
        range: &str,
        by_hunks: bool,
        task: &Task,
    ) -> Result<Self, ReviewError> {
        let repository = Repository::open(git, only_root(snapshot)?, task)?;
        let (start, end) = ends(range);
        let (is_working_tree, end) = (end.is_none(), end.unwrap_or("HEAD"));
        let largest = if by_hunks { snapshot.budgets().file_bytes } else { LONGEST_FILE };
        let (tip, base) = (repository.commit(end)?, repository.merge_base(start, end)?);
        let (at_base, at_tip) = (repository.files(&base)?, repository.files(&tip)?);
        let (entries, is_committed) = if is_working_tree {
            let is_committed = uncommitted(snapshot, &repository, &tip, &at_tip)?.is_empty();
            (uncommitted(snapshot, &repository, &base, &at_base)?, is_committed)
        } else {
            (repository.changes(&base, Some(&tip))?.into_iter().map(Entry::from).collect(), true)
        };
        let sparse_files = repository.sparse_files()?;

        let mut input = Self {
            guidance: guidance(&at_base, &entries)?,
            head: is_committed.then_some(tip),
            prefix: repository.prefix().into(),
            by_hunks,
            is_sparse: !sparse_files.is_empty(),
            ..Self::default()
        };
        let mut room = LARGEST_CONTEXT.saturating_sub(RESERVE + json_characters(&input.guidance));
        for Entry { kind, path, previous_path } in entries {
            input.omissions.extend(
                previous_path.clone().map(|path| Omission { path, reason: Reason::RenamedFrom }),
            );
            let read = || {
                let base_text = (kind != ChangeKind::Added)
                    .then(|| committed(&at_base, previous_path.as_ref().unwrap_or(&path), largest))
                    .transpose()?;
                let head_text = match in_workspace(snapshot, &path) {
                    // Preparing holds the commit's text to the workspace's.
                    Ok(_) | Err(Reason::Deleted) if !is_working_tree => {
                        committed(&at_tip, &path, largest)?
                    }
                    found => found?,
                };
                let is_oversized = base_text
                    .iter()
                    .chain([&head_text])
                    .any(|it| it.chars().count() > LONGEST_TEXT);
                if is_oversized && !by_hunks {
                    Err(Reason::Oversized)
                } else {
                    Ok((base_text, Some(head_text)))
                }
            };
            let texts = match kind {
                ChangeKind::Deleted => Err(Reason::Deleted),
                _ if sparse_files.binary_search(&path).is_ok() => Err(Reason::Other),
                _ if input.changes.len() == MOST_FILES => Err(Reason::Budget),
                _ if by_hunks => read(),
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
        input.omissions.order_by_key(|omission| {
            !input
                .changes
                .iter()
                .any(|change| change.previous_path.as_ref() == Some(&omission.path))
        });
        input.omissions.truncate(MOST_OMISSIONS);
        Ok(Self { base: Some(base), ..input })
    }
}

struct Entry {
    kind: ChangeKind,
    path: String,
    previous_path: Option<String>,
}

impl From<ChangedPath> for Entry {
    fn from(ChangedPath { kind, path, previous_path, .. }: ChangedPath) -> Self {
        Self { kind, path, previous_path }
    }
}

/// What differs from a commit in the working tree, or in a buffer that Git cannot see.
fn uncommitted(
    snapshot: &Snapshot,
    repository: &Repository<&dyn Git>,
    commit: &str,
    files: &dyn Files,
) -> Result<Vec<Entry>, ReviewError> {
    let saved = repository.changes(commit, None)?.into_iter().map(Entry::from);
    let saved =
        saved.filter(|it| !(it.kind == ChangeKind::Added && it.path.ends_with(FILE_ENDING)));
    let differs = |path: &WorkspacePath| {
        let texts =
            committed(files, path.as_str(), LONGEST_FILE).ok().zip(snapshot.read(path).ok());
        texts.is_none_or(|(old, new)| !has_same_lines(&old, new.as_str()))
    };
    let unsaved = snapshot.files().into_iter().filter(|it| snapshot.is_unsaved(it) && differs(it));
    let unsaved = unsaved.map(|path| Entry {
        kind: files.kind(path.as_str()).map_or(ChangeKind::Added, |_| ChangeKind::Modified),
        path: path.to_string(),
        previous_path: None,
    });
    let mut entries: Vec<_> = saved.chain(unsaved).collect();
    entries.order_by(|a, b| a.path.cmp(&b.path));
    entries.dedup_by(|a, b| a.path == b.path);
    Ok(entries)
}

fn in_workspace(snapshot: &Snapshot, path: &str) -> Result<String, Reason> {
    snapshot.read(path).map(SourceText::into_string).map_err(|error| match error {
        Error::NotFound(_) => Reason::Deleted,
        Error::Read { source: ReadError::Binary, .. } => Reason::Binary,
        Error::Read { source: ReadError::TooLarge { .. }, .. } => Reason::Oversized,
        _ => Reason::Other,
    })
}

fn committed(files: &dyn Files, path: &str, largest: usize) -> Result<String, Reason> {
    decoded(&files.read(path, largest).map_err(|_| Reason::Other)?.bytes, largest)
}

fn decoded(bytes: &[u8], largest: usize) -> Result<String, Reason> {
    let text = SourceText::decode(bytes).map_err(|_| Reason::Binary)?;
    if bytes.len() > largest { Err(Reason::Oversized) } else { Ok(text.into_string()) }
}

fn guidance(
    base: &RevisionFiles<&dyn Git>,
    entries: &[Entry],
) -> Result<Vec<Guidance>, ReviewError> {
    let folders: BTreeSet<_> = entries
        .iter()
        .flat_map(|Entry { path, .. }| {
            let ends = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
            ends.enumerate().map(|(depth, end)| (depth, &path[..end]))
        })
        .collect();
    let paths = folders.iter().flat_map(|(_, it)| GUIDANCE_NAMES.map(|name| format!("{it}{name}")));
    let found = paths.filter(|it| matches!(base.kind(it), Some(EntryKind::File | EntryKind::Link)));
    // Below a folder that was a link, every name looks like one.
    let is_in_link = |path: &str| {
        path.rsplit_once('/').is_some_and(|it| base.kind(it.0) == Some(EntryKind::Link))
    };
    let applying: Vec<_> = found.filter(|it| !is_in_link(it)).collect();
    within("the number of guidance files", applying.len(), MOST_GUIDANCE)?;
    let read = |path: String| {
        let bytes = base.read_through_links(&path, LONGEST_FILE as u64).ok();
        match bytes.and_then(|found| {
            found.map_or(Some(BROKEN_LINK.into()), |it| decoded(&it, LONGEST_FILE).ok())
        }) {
            Some(text) => Ok(Guidance { path, text }),
            None => Err(invalid(
                "guidance",
                format!(
                    "`{path}` is no short text at the base, or this clone lacks it; give the guidance yourself"
                ),
            )),
        }
    };
    applying.into_iter().map(read).collect()
}
