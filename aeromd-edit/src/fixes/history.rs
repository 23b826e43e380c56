//! What Git knows of the files' earlier paths and texts.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::git::{ChangeKind, ChangedPath, GitError, Repository};
use aeromd_core::{Files, Git, LanguageInfo, SourceText, Task, WorkspacePath};
use aeromd_graph::{Error, Snapshot};

const COMMITS_READ: usize = 300;
const VERSIONS_READ: usize = 10;

/// With no Git or no commit it is empty.
#[derive(Default)]
pub(super) struct History<'a> {
    checkouts: BTreeMap<usize, Repository<&'a dyn Git>>,
    /// Where each path that is gone has moved to.
    pub(super) moved: BTreeMap<WorkspacePath, WorkspacePath>,
    /// The paths that are gone for good.
    pub(super) deleted: BTreeSet<WorkspacePath>,
    /// The old path of each file that has moved since the last commit.
    pub(super) just_moved: BTreeMap<WorkspacePath, WorkspacePath>,
    /// The revision and the path of each file before each of its changes, latest first.
    versions: BTreeMap<WorkspacePath, Vec<(String, WorkspacePath)>>,
}

impl<'a> History<'a> {
    pub(super) fn read(
        snapshot: &Snapshot,
        git: Option<&'a dyn Git>,
        task: &Task,
    ) -> Result<Self, Error> {
        let mut history = Self::default();
        for (root, top) in snapshot.roots().zip(snapshot.sources().root_paths()) {
            let Some(git) = git else { break };
            let read = || {
                let checkout = Repository::open(git, root, task)?;
                Ok((
                    checkout.changes("HEAD", None)?,
                    checkout.latest_changes(COMMITS_READ, true)?,
                    checkout,
                ))
            };
            let (uncommitted, commits, checkout) = match read() {
                Err(GitError::NoCheckout(_) | GitError::UnknownRevision { .. }) => continue,
                Err(GitError::Provider(aeromd_core::ProviderError::Unavailable(_))) => continue,
                other => other?,
            };
            let limit = snapshot.budgets().file_bytes;
            let text_at = |revision: &str, path: &str| {
                SourceText::decode(&checkout.files(revision).ok()?.read(path, limit).ok()?.bytes)
                    .ok()
            };
            let committed = checkout.files("HEAD").ok();
            let texts = |old: &str, new: &str| {
                let old = SourceText::decode(&committed.as_ref()?.read(old, limit).ok()?.bytes);
                old.ok().zip(snapshot.read(top.join(new)?).ok())
            };
            let just_moved = history.go_back("HEAD", &top, &uncommitted, texts);
            history.just_moved.extend(just_moved);
            for (commit, changes) in commits {
                let before = format!("{commit}^");
                let texts = |old: &str, new: &str| text_at(&before, old).zip(text_at(&commit, new));
                history.go_back(&before, &top, &changes, texts);
            }
            history.checkouts.insert(top.root_index(), checkout);
        }
        history.moved.retain(|old, new| !snapshot.exists(old) && snapshot.exists(new));
        Ok(history)
    }

    /// Takes in what one step changed, and gives the new and the old path of what it moved.
    fn go_back(
        &mut self,
        before: &str,
        top: &WorkspacePath,
        changes: &[ChangedPath],
        texts: impl Fn(&str, &str) -> Option<(SourceText, SourceText)>,
    ) -> Vec<(WorkspacePath, WorkspacePath)> {
        // A file that is untracked or was rewritten shows as deleted and added, under one name.
        let mut by_name = BTreeMap::<&str, [Vec<&str>; 2]>::new();
        for change in changes.iter().filter(|it| it.kind != ChangeKind::Modified) {
            let sides =
                by_name.entry(change.path.rsplit('/').next().unwrap_or_default()).or_default();
            sides[usize::from(change.kind == ChangeKind::Added)].push(&change.path);
        }
        let mut steps = Vec::new();
        for (name, [deleted, added]) in by_name {
            let is_one_file = |old, new| match texts(old, new) {
                Some((old, new)) => are_alike(old.as_str(), new.as_str()),
                None => !LanguageInfo::is_entry(name),
            };
            match (&deleted[..], &added[..]) {
                (&[old], &[new]) if is_one_file(old, new) => steps.push((old, new)),
                _ => self.deleted.extend(deleted.iter().filter_map(|it| top.join(it))),
            }
        }
        let modified = changes.iter().filter(|it| it.kind == ChangeKind::Modified);
        steps.extend(
            modified.map(|it| (it.previous_path.as_deref().unwrap_or(&it.path), &*it.path)),
        );

        let mut moves = Vec::new();
        for (old, new) in
            steps.into_iter().filter_map(|(old, new)| top.join(old).zip(top.join(new)))
        {
            // Whatever is at that path now is another file.
            if self.deleted.contains(&new) {
                self.deleted.insert(old);
                continue;
            }
            let now = self.moved.get(&new).unwrap_or(&new).clone();
            self.versions.entry(now.clone()).or_default().push((before.into(), old.clone()));
            if old != new && !self.deleted.contains(&old) {
                self.moved.entry(old.clone()).or_insert_with(|| now.clone());
                moves.push((now, old));
            }
        }
        moves
    }

    /// The paths that a file has had.
    pub(super) fn earlier_paths(&self, file: &WorkspacePath) -> BTreeSet<&WorkspacePath> {
        self.versions
            .get(file)
            .into_iter()
            .flatten()
            .map(|it| &it.1)
            .filter(|&it| it != file)
            .collect()
    }

    /// A file's last few texts, latest first.
    pub(super) fn earlier_texts(
        &self,
        file: &WorkspacePath,
        limit: usize,
    ) -> impl Iterator<Item = SourceText> {
        let versions = self.versions.get(file).into_iter().flatten().take(VERSIONS_READ);
        versions.filter_map(move |(revision, path)| {
            let files = self.checkouts.get(&path.root_index())?.files(revision).ok()?;
            SourceText::decode(&files.read(path.relative(), limit).ok()?.bytes).ok()
        })
    }
}

/// Whether two texts share a third of their words.
fn are_alike(old: &str, new: &str) -> bool {
    let words = |text| {
        BTreeSet::from_iter(
            str::split(text, |c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()),
        )
    };
    let (old, new): (BTreeSet<&str>, _) = (words(old), words(new));
    3 * old.intersection(&new).count() >= old.len().max(new.len())
}
