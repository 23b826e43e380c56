//! Keeps a workspace on the disk current.

mod inbox;
mod watches;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use watches::{Queue, WatchError, Watches};

use crate::{Change, Delta, Error, Freshness, OuterIgnoreFile, Snapshot, Task, Workspace};

type Wake = Arc<dyn Fn() + Send + Sync>;

/// Follows the changes that other programs make to a workspace's roots.
///
/// Events arrive late, so the watcher changes nothing by itself. Call [`Workspace::sync`] before
/// answering a question, and whenever [`on_change`](Self::on_change) fires.
///
/// ```
/// use aeromd::{Task, Watcher, Workspace};
///
/// let folder = tempfile::tempdir()?;
/// let mut workspace = Workspace::open(&folder)?;
/// workspace.watch(Watcher::default());
/// workspace.sync(&Task::default())?;
///
/// std::fs::write(folder.path().join("new.md"), "# New")?;
/// let delta = workspace.sync(&Task::default())?;
/// assert_eq!(delta.added_nodes[0].id, "new.md");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Excluded folders are not watched, so a link into one turns between `missing` and `excluded`
/// only at a [`Workspace::refresh`] or when its own file changes.
#[derive(Default)]
pub struct Watcher {
    wake: Option<Wake>,
    limit: Option<usize>,
    queue: Queue,
    state: State,
    /// The last sync ended early, and the news that it took is lost.
    is_behind: bool,
    /// Each root's ignore files from outside it, as they were at the last sync. No watch covers them.
    outer_ignore_files: Vec<Option<Vec<OuterIgnoreFile>>>,
}

#[derive(Default)]
enum State {
    #[default]
    Unstarted,
    Watching(Watches),
    Failed(WatchError),
}

impl Watcher {
    /// Calls `wake` on another thread when there is something to sync, once between two syncs.
    /// It is not called once watching has failed: see [`freshness`](Self::freshness).
    #[must_use]
    pub fn on_change(self, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { wake: Some(Arc::new(wake)), ..self }
    }

    /// Watches at most this many folders, since all of a user's programs share the system's limit.
    #[must_use]
    pub fn max_watches(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// A barrier: afterwards the workspace holds every write that finished before this call.
    /// The first call starts the watching.
    ///
    /// It makes a sentinel file, and waits for its event. It sweeps the sizes and times of all files
    /// if that proves too little: after an overflow, if watches run out, and on macOS after any event.
    ///
    /// # Errors
    /// If the changes cannot be applied, or the task is stopped.
    pub fn sync(&mut self, workspace: &mut Workspace, task: &Task) -> Result<Delta, Error> {
        let before = workspace.snapshot();
        if matches!(self.state, State::Unstarted) {
            self.state = Watches::new(self.wake.clone(), self.queue)
                .map_or_else(State::Failed, State::Watching);
        }
        let outer_ignore_files = outer_ignore_files(&before);
        let is_behind = std::mem::replace(&mut self.is_behind, true)
            || outer_ignore_files != self.outer_ignore_files;
        self.outer_ignore_files = outer_ignore_files;
        let roots = root_folders(&before);
        let mut stale = match self.with_watches(|watches| watches.news(&roots)) {
            Some((news, true)) if !is_behind => Vec::from_iter(news.changed),
            _ => {
                self.cover(&before);
                roots
            }
        };

        // A folder can change between being listed and being watched, so it is listed again.
        let mut deltas = Vec::new();
        while !stale.is_empty() {
            let snapshot = workspace.snapshot();
            // A name that is not UTF-8 has no id, so its folder is listed again.
            let named = stale.iter().filter_map(|path| path.ancestors().find_map(Path::to_str));
            let paths = named.filter_map(|path| snapshot.path(path).ok());
            deltas.push(workspace.apply_all(paths.map(Change::reload), task)?);
            stale = self.cover(&workspace.snapshot());
        }
        self.is_behind = false;
        deltas.retain(|delta| !delta.is_empty());
        Ok(match deltas.len() {
            0 | 1 => deltas.pop().unwrap_or_default(),
            _ => workspace.snapshot().changes_since(&before),
        })
    }

    /// Whether the watcher is watching or sweeping, and why.
    pub fn freshness(&self) -> Freshness {
        match &self.state {
            State::Unstarted => Freshness::Manual,
            State::Watching(_) if self.queue != Queue::Unknown => Freshness::Watching,
            State::Watching(_) => {
                Freshness::Sweeping { reason: "this system does not order its file events".into() }
            }
            State::Failed(error) => Freshness::Sweeping { reason: error.to_string() },
        }
    }

    /// Watches the snapshot's folders, and returns those that must be listed again.
    fn cover(&mut self, snapshot: &Snapshot) -> Vec<PathBuf> {
        let limit = self.limit.unwrap_or(usize::MAX);
        let was_watching = matches!(self.state, State::Watching(_));
        let folders = folders_to_watch(snapshot, self.queue);
        let added = self.with_watches(|watches| watches.cover(&folders, limit));
        added.unwrap_or_else(|| if was_watching { root_folders(snapshot) } else { Vec::new() })
    }

    /// After a failure the watches are given back to the system, and every sync sweeps.
    fn with_watches<T>(
        &mut self,
        act: impl FnOnce(&mut Watches) -> Result<T, WatchError>,
    ) -> Option<T> {
        let State::Watching(watches) = &mut self.state else { return None };
        act(watches).map_err(|error| self.state = State::Failed(error)).ok()
    }
}

fn root_folders(snapshot: &Snapshot) -> Vec<PathBuf> {
    let locations = snapshot.roots().filter_map(|root| root.location());
    locations.map(|location| Path::new(&format!("{location}/")).components().collect()).collect()
}

/// A file that cannot be read is reported by the walk that this leads to.
fn outer_ignore_files(snapshot: &Snapshot) -> Vec<Option<Vec<OuterIgnoreFile>>> {
    let (sources, names) = (snapshot.sources(), &snapshot.discovery_rules().ignore_files);
    sources.root_paths().map(|root| sources.outer_ignore_files(&root, names).ok()).collect()
}

fn folders_to_watch(snapshot: &Snapshot, queue: Queue) -> BTreeSet<PathBuf> {
    let roots = root_folders(snapshot);
    if queue != Queue::Shared {
        return roots.into_iter().collect();
    }
    let discovered = snapshot
        .folders()
        .into_iter()
        .chain(snapshot.absent_submodules())
        .filter_map(|folder| snapshot.location(&folder));
    // `.git` is excluded, but a change to the ignore file in it should wake the host.
    let git_info = roots.iter().map(|root| root.join(".git/info"));
    discovered.map(|location| Path::new(&location).components().collect()).chain(git_info).collect()
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Watcher").field(&self.freshness()).finish()
    }
}

/// Linux stands in for the other systems here, with one recursive watch for each root.
#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn a_sentinel_in_the_root_is_a_barrier_and_spares_the_sweep() {
        for queue in [Queue::ForEachRoot, Queue::Unordered] {
            let folder = tempfile::tempdir().unwrap();
            let mut workspace = Workspace::open(&folder).unwrap();
            workspace.watch(Watcher { queue, ..Watcher::default() });
            for round in 0..50 {
                let inner = folder.path().join((round / 5).to_string());
                std::fs::create_dir_all(&inner).unwrap();
                std::fs::write(inner.join(format!("{round}.md")), "").unwrap();
                workspace.sync(&Task::default()).unwrap();
                assert_eq!(workspace.snapshot().files().len(), round + 1, "{queue:?}");
            }

            workspace.sync(&Task::default()).unwrap();
            let has_walked = Arc::new(AtomicBool::new(false));
            let flag = has_walked.clone();
            workspace
                .sync(&Task::default().on_progress(move |_| flag.store(true, Ordering::Relaxed)))
                .unwrap();
            assert!(!has_walked.load(Ordering::Relaxed), "{queue:?}");
        }
    }
}
