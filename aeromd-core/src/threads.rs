use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::{Interrupted, Task};

/// How many threads a call may use. Results never depend on it.
///
/// Threads live only as long as the call, so an idle workspace owns none. Without the `threads`
/// feature the count is always one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Threads(usize);

/// Items that a thread takes at once. Less work than this is not worth starting a thread.
const BATCH: usize = 32;

impl Threads {
    /// At most `count` threads, the caller's included.
    pub fn at_most(count: usize) -> Self {
        Self(if cfg!(feature = "threads") { count.max(1) } else { 1 })
    }

    /// What is left while another job has a thread.
    pub fn less_one(self) -> Self {
        Self::at_most(self.0 - 1)
    }

    /// Maps `items` in order.
    pub fn map<T: Sync, R: Send>(self, items: &[T], each: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let work = || {
            let mut done = Vec::new();
            loop {
                let number = next.fetch_add(1, Ordering::Relaxed);
                let Some(batch) = items.chunks(BATCH).nth(number) else { return done };
                done.push((number, batch.iter().map(&each).collect::<Vec<_>>()));
            }
        };
        let mut batches = thread::scope(|scope| {
            // If the system has no thread to spare, the others take its share.
            let helpers: Vec<_> = (1..self.0.min(items.len().div_ceil(BATCH)))
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            let mut batches = work();
            for helper in helpers {
                batches.extend(helper.join().unwrap_or_else(|p| std::panic::resume_unwind(p)));
            }
            batches
        });
        batches.sort_unstable_by_key(|&(number, _)| number);
        let mut results = Vec::with_capacity(items.len());
        results.extend(batches.into_iter().flat_map(|(_, batch)| batch));
        results
    }

    /// Does two jobs, side by side if `size` items are worth a thread.
    pub fn join(self, size: usize, first: impl FnOnce() + Send, second: impl FnOnce()) {
        let first = Mutex::new(Some(first));
        let run_first = || first.lock().ok().and_then(|mut job| job.take()).map(|job| job());
        thread::scope(|scope| {
            if self.0 > 1 && size > BATCH {
                thread::Builder::new().spawn_scoped(scope, run_first).ok();
            }
            second();
            run_first();
        });
    }

    /// Maps `items` in order as one `stage` of `task`, which can stop it and hears its progress.
    pub fn run<T: Sync, R: Send>(
        self,
        task: &Task,
        stage: &'static str,
        items: &[T],
        each: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>, Interrupted> {
        let finished = AtomicUsize::new(0);
        let results = self.map(items, |item| {
            task.check()?;
            let result = each(item);
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            if done.is_multiple_of(BATCH) || done == items.len() {
                task.report(stage, done, Some(items.len()));
            }
            Ok(result)
        });
        results.into_iter().collect()
    }
}

impl Default for Threads {
    /// One for each core.
    fn default() -> Self {
        Self::at_most(thread::available_parallelism().map_or(1, usize::from))
    }
}
