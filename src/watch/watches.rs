//! The system's watches. Linux has one for each discovered folder, and other systems one for each root.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{
    Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher, WatcherKind,
};

use super::Wake;
use super::inbox::{Inbox, News, SENTINEL};

/// Why the system's reports cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum WatchError {
    #[error("the file watcher failed: {0}; on Linux, raise the `fs.inotify` limits")]
    System(#[from] notify::Error),
    #[error("the watcher's temporary folder cannot be used: {0}; make it writable")]
    Sentinel(#[from] std::io::Error),
    #[error("the workspace has more than {0} folders to watch; raise that limit")]
    TooMany(usize),
}

pub(super) struct Watches {
    system: RecommendedWatcher,
    inbox: Arc<Inbox>,
    folders: BTreeSet<PathBuf>,
    /// Which folder each root's path led to, when news was last taken.
    roots: BTreeMap<PathBuf, Option<Identity>>,
    queue: Queue,
    sentinels: tempfile::TempDir,
    /// Whether the last news had any change.
    was_busy: bool,
}

/// What a sentinel proves on a system, once its event has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Queue {
    /// All earlier events have come, since every watch shares one ordered queue.
    Shared,
    /// The same holds within the root that it was made in.
    ForEachRoot,
    /// Events can be overtaken while the system is busy, so it only proves a silence.
    Unordered,
    /// Nothing.
    Unknown,
}

impl Default for Queue {
    fn default() -> Self {
        match RecommendedWatcher::kind() {
            WatcherKind::Inotify => Self::Shared,
            WatcherKind::ReadDirectoryChangesWatcher => Self::ForEachRoot,
            WatcherKind::Fsevent => Self::Unordered,
            _ => Self::Unknown,
        }
    }
}

/// What tells a folder from another that takes its path.
#[cfg(unix)]
type Identity = (u64, u64);
#[cfg(not(unix))]
type Identity = std::time::SystemTime;

fn identity(folder: &Path) -> Option<Identity> {
    let metadata = folder.metadata().ok()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        Some((metadata.dev(), metadata.ino()))
    }
    #[cfg(not(unix))]
    metadata.created().ok()
}

impl Watches {
    pub(super) fn new(wake: Option<Wake>, queue: Queue) -> Result<Self, WatchError> {
        let sentinels = tempfile::Builder::new().prefix("aeromd-watch").tempdir()?;
        let inbox = Arc::new(Inbox::default());
        let listener = inbox.clone();
        let hear = move |event| {
            if listener.hear(event)
                && let Some(wake) = &wake
            {
                wake();
            }
        };
        let mut system =
            RecommendedWatcher::new(hear, Config::default().with_event_kinds(EventKindMask::CORE))?;
        system.watch(sentinels.path(), RecursiveMode::NonRecursive)?;
        let (folders, roots) = Default::default();
        Ok(Self { system, inbox, folders, roots, queue, sentinels, was_busy: false })
    }

    /// Waits for the event of a file that is made in a folder.
    fn pass_sentinel(&self, folder: &Path) -> std::io::Result<()> {
        let sentinel =
            tempfile::Builder::new().prefix(SENTINEL).tempfile_in(folder)?.path().to_owned();
        self.inbox.wait_for(&sentinel);
        Ok(())
    }

    /// What has happened, and whether that is surely all that happened before this call.
    pub(super) fn news(&mut self, roots: &[PathBuf]) -> Result<(News, bool), WatchError> {
        // In `.git`, no other tool takes the sentinel for a change.
        let place = |root: &PathBuf| {
            Some(root.join(".git")).filter(|it| it.is_dir()).unwrap_or_else(|| root.clone())
        };
        let has_passed = match self.queue {
            Queue::Shared => self.pass_sentinel(self.sentinels.path()).map(|()| true)?,
            Queue::Unknown => false,
            // A root that cannot be written is swept.
            _ => roots
                .iter()
                .all(|root| self.holds(root) && self.pass_sentinel(&place(root)).is_ok()),
        };
        let mut news = self.inbox.take();
        let was_busy = std::mem::replace(&mut self.was_busy, news.is_any());
        let may_lag = self.queue == Queue::Unordered && (was_busy || self.was_busy);
        let is_known = |path: &PathBuf| {
            path.starts_with(self.sentinels.path())
                || roots.iter().any(|root| path.starts_with(root))
        };
        // A system can report a root under another of its paths.
        let is_clear = self.queue == Queue::Shared || news.changed.iter().all(is_known);
        // A watch follows its folder, and hears nothing when a folder above that is renamed.
        let now = roots.iter().map(|root| (root.clone(), identity(root))).collect();
        let before = std::mem::replace(&mut self.roots, now);
        let swapped = roots.iter().filter(|&root| before.get(root) != self.roots.get(root));
        news.replaced.extend(swapped.cloned());
        if news.overflowed || !news.replaced.is_empty() {
            self.forget(|folder| {
                news.overflowed || folder.ancestors().any(|it| news.replaced.contains(it))
            });
        }
        let is_whole = has_passed
            && is_clear
            && !may_lag
            && !news.overflowed
            && roots.iter().all(|it| self.holds(it));
        Ok((news, is_whole))
    }

    fn holds(&self, folder: &Path) -> bool {
        self.folders.contains(folder)
    }

    /// Watches exactly `wanted`, and returns the folders that were not watched before.
    pub(super) fn cover(
        &mut self,
        wanted: &BTreeSet<PathBuf>,
        limit: usize,
    ) -> Result<Vec<PathBuf>, WatchError> {
        if wanted.len() > limit {
            return Err(WatchError::TooMany(limit));
        }
        self.forget(|folder| !wanted.contains(folder));
        let mode = if self.queue == Queue::Shared {
            RecursiveMode::NonRecursive
        } else {
            RecursiveMode::Recursive
        };
        let mut added = Vec::new();
        for folder in wanted.difference(&self.folders) {
            match self.system.watch(folder, mode) {
                Ok(()) => added.push(folder.clone()),
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    return Err(error.into());
                }
                // It has just gone, which the watch on its parent reports, or it was never saved.
                Err(_) if !folder.is_dir() => {}
                Err(error) => return Err(error.into()),
            }
        }
        self.folders.extend(added.iter().cloned());
        Ok(added)
    }

    fn forget(&mut self, is_lost: impl Fn(&Path) -> bool) {
        for folder in self.folders.extract_if(.., |folder| is_lost(folder)) {
            // The system has already dropped the watch of a folder that is gone.
            self.system.unwatch(&folder).ok();
        }
    }
}
