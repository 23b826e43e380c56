//! The system's watches: one for each discovered folder, so that excluded folders have none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{
    Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher, WatcherKind,
};

use super::Wake;
use super::inbox::{Inbox, News};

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
    sentinels: tempfile::TempDir,
    sentinel_count: u64,
}

/// Only inotify puts the events of all watches in one queue, in order. Elsewhere a sentinel
/// proves nothing about other folders.
pub(super) fn has_ordered_queue() -> bool {
    RecommendedWatcher::kind() == WatcherKind::Inotify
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
    pub(super) fn new(wake: Option<Wake>) -> Result<Self, WatchError> {
        let sentinels = tempfile::Builder::new().prefix("aeromd-watch").tempdir()?;
        let inbox = Arc::new(Inbox::new(sentinels.path()));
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
        Ok(Self { system, inbox, folders, roots, sentinels, sentinel_count: 0 })
    }

    /// All that happened before this call.
    pub(super) fn news(&mut self, roots: &[PathBuf]) -> Result<News, WatchError> {
        if has_ordered_queue() {
            self.sentinel_count += 1;
            let sentinel = self.sentinels.path().join(self.sentinel_count.to_string());
            std::fs::File::create(&sentinel)?;
            std::fs::remove_file(&sentinel)?;
            self.inbox.wait_for(&sentinel);
        }
        let mut news = self.inbox.take();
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
        Ok(news)
    }

    pub(super) fn holds(&self, folder: &Path) -> bool {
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
        let mode = if has_ordered_queue() {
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
