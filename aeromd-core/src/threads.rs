use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use crate::{Interrupted, Task};

/// How many threads a call may use. Results never depend on it.
///
/// Threads live only as long as the call, so an idle workspace owns none. Without the `threads`
/// feature the count is always one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads(usize);

/// Items that a thread takes at once. Less work than this is not worth starting a thread.
const BATCH: usize = 32;

impl Threads {
    /// At most `count` threads, the caller's included.
    pub fn at_most(count: usize) -> Self {
        Self(if cfg!(feature = "threads") { count.max(1) } else { 1 })
    }

    /// Maps `items` in order.
    pub fn map<T: Sync, R: Send>(self, items: &[T], each: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.gather(items.len(), &|number| Some(each(&items[number])))
    }

    /// The results for the numbers below `count`, in order. It is compiled once for each type of result.
    fn gather<R: Send>(self, count: usize, each: &(dyn Fn(usize) -> Option<R> + Sync)) -> Vec<R> {
        let mut batches = Vec::new();
        batches.resize_with(count.div_ceil(BATCH), Mutex::default);
        self.share(batches.len(), &|batch| {
            let mut done = Vec::with_capacity(BATCH);
            for number in batch * BATCH..count.min((batch + 1) * BATCH) {
                let Some(result) = each(number) else { break };
                done.push(result);
            }
            *batches[batch].lock().unwrap_or_else(PoisonError::into_inner) = done;
        });
        let mut results = Vec::with_capacity(count);
        for batch in batches {
            results.append(&mut batch.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
        results
    }

    /// Does the jobs with the numbers below `count`. It is not generic, so that starting threads is
    /// compiled once, and not for each caller.
    fn share(self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            numbers.take_while(|&number| number < count).for_each(job);
        };
        thread::scope(|scope| {
            // If the system has no thread to spare, the others take its share.
            let helpers: Vec<_> = (1..self.0.min(count))
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            work();
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        });
    }

    /// Maps `items` in order as one `stage` of `task`, which can stop it and hears its progress.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn run<T: Sync, R: Send>(
        self,
        task: &Task,
        stage: &'static str,
        items: &[T],
        each: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>, Interrupted> {
        let (finished, stopped) = (AtomicUsize::new(0), OnceLock::new());
        let results = self.gather(items.len(), &|number| {
            task.check().map_err(|cause| stopped.set(cause)).ok()?;
            let result = each(&items[number]);
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            if done.is_multiple_of(BATCH) || done == items.len() {
                task.report(stage, done, Some(items.len()));
            }
            Some(result)
        });
        stopped.into_inner().map_or(Ok(results), Err)
    }
}

impl Default for Threads {
    /// One for each core.
    fn default() -> Self {
        Self::at_most(thread::available_parallelism().map_or(1, usize::from))
    }
}
