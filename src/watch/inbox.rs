//! What the watcher's thread has heard since it was last asked.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::{Event, EventKind, ModifyKind};

/// How the name of a sentinel starts, whichever process made it. Discovery leaves such a file out.
pub(super) const SENTINEL: &str = ".aeromd-staged-sentinel";

/// Past this, one sweep is cheaper than looking at each path.
const MOST_PATHS: usize = 4096;

/// How long a sentinel may take before its queue is taken for broken.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct News {
    pub(super) changed: BTreeSet<PathBuf>,
    /// Paths that came, went or moved. A watch on such a folder no longer holds.
    pub(super) replaced: BTreeSet<PathBuf>,
    /// Events were dropped, so anything may have changed.
    pub(super) overflowed: bool,
    /// The names of the sentinels that have come.
    sentinels: BTreeSet<OsString>,
}

#[derive(Default)]
pub(super) struct Inbox {
    news: Mutex<News>,
    arrived: Condvar,
}

impl Inbox {
    /// Files an event, and says whether it is the first news since the last [`take`](Self::take).
    pub(super) fn hear(&self, event: notify::Result<Event>) -> bool {
        let mut news = self.news();
        let had_news = news.is_any();
        match event {
            Ok(event) if !event.need_rescan() && news.changed.len() < MOST_PATHS => {
                let is_edit = matches!(
                    event.kind,
                    EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_))
                );
                for path in event.paths {
                    if let Some(name) =
                        path.file_name().filter(|it| it.to_string_lossy().starts_with(SENTINEL))
                    {
                        news.sentinels.insert(name.into());
                        continue;
                    }
                    if !is_edit {
                        news.replaced.insert(path.clone());
                    }
                    news.changed.insert(path);
                }
            }
            _ => news.overflowed = true,
        }
        self.arrived.notify_all();
        news.is_any() && !had_news
    }

    /// Waits until all that happened before `sentinel` was made has been heard.
    pub(super) fn wait_for(&self, sentinel: &Path) {
        let is_waiting = |news: &mut News| {
            !news.overflowed && sentinel.file_name().is_some_and(|it| !news.sentinels.contains(it))
        };
        let waited = self.arrived.wait_timeout_while(self.news(), PATIENCE, is_waiting);
        let (mut news, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        news.overflowed |= wait.timed_out();
    }

    pub(super) fn take(&self) -> News {
        std::mem::take(&mut self.news())
    }

    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl News {
    pub(super) fn is_any(&self) -> bool {
        self.overflowed || !self.changed.is_empty()
    }
}
