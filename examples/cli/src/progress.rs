use aeromd::{Snapshot, Task};
use indicatif::{ProgressBar, ProgressStyle};

/// A progress bar on standard error, if that is a terminal. It is cleared when dropped.
pub(crate) struct Bar {
    bar: ProgressBar,
    task: Task,
}

impl Bar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:>9} {wide_bar} {percent:>3}% {eta:>4}");
        let bar =
            ProgressBar::no_length().with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let drawn = bar.clone();
        let task = Task::default().on_progress(move |step| {
            drawn.set_length(step.total.unwrap_or(0) as u64);
            drawn.set_message(step.stage);
            drawn.set_position(step.done as u64);
        });
        Self { bar, task }
    }

    /// Asks a snapshot, with a bar for as long as that takes.
    pub(crate) fn during<T>(snapshot: &Snapshot, ask: impl FnOnce(&Snapshot) -> T) -> T {
        let bar = Self::new();
        ask(&snapshot.clone().with_task(bar.task.clone()))
    }

    pub(crate) fn task(&self) -> &Task {
        &self.task
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
