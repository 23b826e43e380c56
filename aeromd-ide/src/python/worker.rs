//! The thread that ty runs on, and how it is stopped.
//!
//! ty recurses from each definition to those that it uses, across files and without a limit, and
//! it looks at no deadline. But it goes through a salsa query at every step, and salsa is built to
//! be unwound from there. So that is where both the stack and the task are looked at.

use std::cell::OnceCell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use aeromd_core::{CancelToken, ProviderError, Task};

/// Only the part that is used takes memory.
const STACK_BYTES: usize = 512 << 20;
/// How much of it queries may fill. The rest is for the recursion within one query.
const QUERY_BYTES: usize = STACK_BYTES / 2;

const POLL: Duration = Duration::from_millis(10);
/// How long a caller waits for the thread to reach its next query, and end.
const GRACE: Duration = Duration::from_millis(500);

/// Why work was unwound.
pub(super) enum Halt {
    /// The caller no longer waits.
    Abandoned,
    /// The stack was running out.
    TooDeep,
}

struct Leash {
    stack_start: usize,
    abandoned: CancelToken,
}

thread_local! {
    static LEASH: OnceCell<Leash> = const { OnceCell::new() };
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

/// Starts a thread for each call.
#[derive(Default)]
pub(super) struct Workers {
    /// Threads that were abandoned, and have not yet reached the query at which they end.
    stragglers: Mutex<Vec<JoinHandle<bool>>>,
}

impl Workers {
    /// Runs `work` on a thread with a large stack, until it ends or `task` does.
    pub(super) fn run<T: Send + 'static>(
        &self,
        task: &Task,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ProviderError> {
        // So they cannot pile up, and what they have worked out is not worked out again.
        task.wait_for(|| {
            let mut stragglers = self.stragglers();
            stragglers.retain(|it| !it.is_finished());
            stragglers.is_empty().then_some(())
        })?;
        let (abandoned, (send, answers)) = (CancelToken::default(), mpsc::channel());
        let leash = abandoned.clone();
        let leashed = move || {
            LEASH.with(|it| it.set(Leash { stack_start: stack_position(), abandoned: leash }).ok());
            send.send(work()).is_ok()
        };
        let builder = thread::Builder::new().name("aeromd-python".into()).stack_size(STACK_BYTES);
        let worker = builder.spawn(leashed).map_err(failed)?;
        let answer = loop {
            match (answers.recv_timeout(POLL), task.check()) {
                (Ok(answer), _) => break Ok(answer),
                (Err(RecvTimeoutError::Disconnected), _) => {
                    break Err(failed("ty met code that it cannot handle"));
                }
                (Err(RecvTimeoutError::Timeout), Ok(())) => {}
                (Err(RecvTimeoutError::Timeout), Err(stopped)) => {
                    abandoned.cancel();
                    if answers.recv_timeout(GRACE).is_ok() {
                        break Err(stopped.into());
                    }
                    self.stragglers().push(worker);
                    return Err(stopped.into());
                }
            }
        };
        worker.join().ok();
        answer
    }

    fn stragglers(&self) -> MutexGuard<'_, Vec<JoinHandle<bool>>> {
        self.stragglers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn failed(cause: impl fmt::Display) -> ProviderError {
    ProviderError::Failed(format!("Python analysis failed: {cause}; use a language server instead"))
}

/// Hears salsa's events, and unwinds to [`catch`] when the work must not go on.
#[expect(clippy::needless_pass_by_value, reason = "salsa sets the signature")]
pub(super) fn on_event(event: salsa::Event) {
    if !matches!(event.kind, salsa::EventKind::WillCheckCancellation) || !cfg!(panic = "unwind") {
        return;
    }
    LEASH.with(|leash| match leash.get() {
        Some(it) if it.abandoned.is_cancelled() => panic::resume_unwind(Box::new(Halt::Abandoned)),
        Some(it) if it.stack_start.abs_diff(stack_position()) > QUERY_BYTES => {
            panic::resume_unwind(Box::new(Halt::TooDeep))
        }
        _ => {}
    });
}

/// Runs queries. After a halt, their database needs a new revision before it is asked again.
pub(super) fn catch<T>(queries: impl FnOnce() -> T) -> Result<T, Halt> {
    panic::catch_unwind(AssertUnwindSafe(queries))
        .map_err(|cause| *cause.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
}
