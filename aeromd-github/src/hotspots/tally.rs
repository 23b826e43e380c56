//! Credits each change to the file that it has become.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use aeromd_core::{Order, WorkspacePath};
use aeromd_graph::Snapshot;

use super::{COMMITS_SHOWN, FileChange, History, Hotspot, Partner, Week};

/// A larger commit is a sweep, and says nothing of what belongs together.
const WIDEST_COMMIT: usize = 30;
const PARTNERS_SHOWN: usize = 5;

pub(super) struct Tally<'a> {
    history: &'a History,
    root: WorkspacePath,
    /// For each file at the revision: the number of each commit, with its change.
    changes: Vec<Vec<(usize, &'a FileChange)>>,
    /// For each commit: the files that it changed.
    touched: Vec<Vec<usize>>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(history: &'a History, root: &WorkspacePath) -> Self {
        let mut changes = vec![Vec::new(); history.files.len()];
        let mut names: HashMap<_, _> = history
            .files
            .iter()
            .enumerate()
            .map(|(file, (path, _))| (path.as_str(), file))
            .collect();
        // A branch can change a file under its old name after another has renamed it.
        let mut homeless: HashMap<&str, Vec<_>> = HashMap::new();
        for (commit, (_, files)) in history.commits.iter().enumerate() {
            let mut renames = Vec::new();
            for change in files {
                match names.get(change.path.as_str()) {
                    Some(&file) => changes[file].push((commit, change)),
                    None => homeless.entry(&change.path).or_default().push((commit, change)),
                }
                if let Some(old) = &change.renamed_from {
                    renames.extend(
                        names.remove(change.path.as_str()).map(|file| (old.as_str(), file)),
                    );
                }
            }
            for (old, file) in renames {
                names.insert(old, file);
                changes[file].extend(homeless.remove(old).unwrap_or_default());
            }
        }
        let mut touched = vec![Vec::new(); history.commits.len()];
        for (file, changes) in changes.iter_mut().enumerate() {
            changes.order_by_key(|&(commit, _)| commit);
            changes.iter().for_each(|&(commit, _)| touched[commit].push(file));
        }
        Self { history, root: root.clone(), changes, touched }
    }

    /// Each file that changed, with its totals and its priority before complexity.
    pub(super) fn hotspots(&self) -> impl Iterator<Item = (usize, Hotspot)> {
        self.changes.iter().enumerate().filter(|(_, changes)| !changes.is_empty()).filter_map(
            |(file, changes)| {
                let additions =
                    changes.iter().map(|(_, it)| it.additions).fold(0, u64::saturating_add);
                let deletions =
                    changes.iter().map(|(_, it)| it.deletions).fold(0, u64::saturating_add);
                let priority =
                    changes.len() as f64 * (1.0 + (additions as f64 + deletions as f64).ln_1p());
                let (weeks, supporting_commits, functions, total_functions, changes_with) =
                    Default::default();
                let (path, commits) = (self.id(file)?, changes.len());
                Some((
                    file,
                    Hotspot {
                        path,
                        priority,
                        commits,
                        additions,
                        deletions,
                        weeks,
                        supporting_commits,
                        functions,
                        total_functions,
                        changes_with,
                    },
                ))
            },
        )
    }

    /// Adds the evidence, which only the files that are shown need.
    pub(super) fn describe(&self, file: usize, hotspot: Hotspot, snapshot: &Snapshot) -> Hotspot {
        let (mut weeks, mut shared) = (BTreeMap::new(), BTreeMap::new());
        for &(commit, change) in &self.changes[file] {
            let start = self.history.commits[commit].0.time.date().monday();
            let week = weeks.entry(start).or_insert(Week { start, commits: 0, churn: 0 });
            week.commits += 1;
            week.churn =
                week.churn.saturating_add(change.additions).saturating_add(change.deletions);
            if self.history.commits[commit].1.len() <= WIDEST_COMMIT {
                self.touched[commit]
                    .iter()
                    .filter(|&&other| other != file)
                    .for_each(|&other| *shared.entry(other).or_insert(0) += 1);
            }
        }
        let refers = |from: &WorkspacePath, to: &WorkspacePath| {
            snapshot
                .references(from)
                .is_ok_and(|it| it.items.iter().any(|it| it.resolution.target() == Some(to)))
        };
        let close = shared
            .into_iter()
            .filter(|&(other, commits)| commits >= 3 && 2 * commits >= self.changes[other].len());
        let mut partners: Vec<_> = close
            .filter_map(|(other, commits)| Some(Partner { path: self.id(other)?, commits }))
            .collect();
        partners.retain(|it| !refers(&hotspot.path, &it.path) && !refers(&it.path, &hotspot.path));
        partners.order_by_key(|it| Reverse(it.commits));
        partners.truncate(PARTNERS_SHOWN);
        Hotspot {
            priority: (hotspot.priority * 100.0).round() / 100.0,
            weeks: weeks.into_values().collect(),
            supporting_commits: self.changes[file]
                .iter()
                .take(COMMITS_SHOWN)
                .map(|&(commit, _)| self.history.commits[commit].0.clone())
                .collect(),
            changes_with: partners,
            ..hotspot
        }
    }

    fn id(&self, file: usize) -> Option<WorkspacePath> {
        self.root.join(&self.history.files[file].0)
    }
}
