use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use std::time::Duration;

use crate::Clock;

/// The pauses between tries at a lock double from the first of these to the second.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

/// Stops a running call from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// Asks every call that holds this token to stop at its next check.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Why a call stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Interrupted {
    /// The caller cancelled.
    #[error("the call was cancelled; call again to start over")]
    Cancelled,
    /// The deadline passed.
    #[error("the call ran past its deadline; narrow its scope or allow more time")]
    TimedOut,
}

/// How far a long call has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, such as `discover` or `parse`.
    pub stage: &'static str,
    /// Items finished in this stage.
    pub done: usize,
    /// Items in this stage, if known.
    pub total: Option<usize>,
}

/// The caller's hold on a long call: cancellation, a deadline and progress. The default has none.
#[derive(Clone, Default)]
pub struct Task {
    cancel: CancelToken,
    deadline: Option<(Arc<dyn Clock>, Duration)>,
    on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Task {
    /// Stops the call when `token` is cancelled.
    #[must_use]
    pub fn cancelled_by(self, token: CancelToken) -> Self {
        Self { cancel: token, ..self }
    }

    /// Stops the call once `limit` has passed on `clock`, or at an earlier deadline already set.
    #[must_use]
    pub fn timeout(self, clock: Arc<dyn Clock>, limit: Duration) -> Self {
        let left = self.time_left();
        let end = clock.now().saturating_add(left.map_or(limit, |left| left.min(limit)));
        Self { deadline: Some((clock, end)), ..self }
    }

    /// Calls `report` as work proceeds, possibly from several threads.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(report)), ..self }
    }

    /// The same task without its progress, for a step that its caller reports as a whole.
    #[must_use]
    pub fn silent(&self) -> Self {
        Self { on_progress: None, ..self.clone() }
    }

    /// How long it is until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.as_ref().map(|(clock, end)| end.saturating_sub(clock.now()))
    }

    /// Asks whether the call may go on.
    ///
    /// # Errors
    /// If the task is cancelled, or past its deadline.
    pub fn check(&self) -> Result<(), Interrupted> {
        if self.cancel.is_cancelled() {
            return Err(Interrupted::Cancelled);
        }
        match &self.deadline {
            Some((clock, end)) if clock.now() >= *end => Err(Interrupted::TimedOut),
            _ => Ok(()),
        }
    }

    /// Locks a mutex, unless the call should stop while it waits. A poisoned mutex is locked too.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn lock<'a, T>(&self, mutex: &'a Mutex<T>) -> Result<MutexGuard<'a, T>, Interrupted> {
        self.wait_for(|| match mutex.try_lock() {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        })
    }

    /// Repeats `attempt` until it gives a value, or the call should stop.
    ///
    /// # Errors
    /// If the task is stopped first.
    pub fn wait_for<T>(&self, mut attempt: impl FnMut() -> Option<T>) -> Result<T, Interrupted> {
        let mut pause = SHORTEST_PAUSE;
        loop {
            if let Some(value) = attempt() {
                return Ok(value);
            }
            self.check()?;
            std::thread::sleep(pause);
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    /// Tells the caller how far a stage has come.
    pub fn report(&self, stage: &'static str, done: usize, total: Option<usize>) {
        if let Some(report) = &self.on_progress {
            report(Progress { stage, done, total });
        }
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}
