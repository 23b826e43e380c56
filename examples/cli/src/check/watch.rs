//! `aeromd check --watch`.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use aeromd::{CheckReport, Task, Watcher};

use super::Options;
use crate::failure::Failure;
use crate::{output, workspace};

/// A watcher that has run out of watches wakes no one.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// An editor's save and a checkout are many writes.
const PAUSE: Duration = Duration::from_millis(50);

pub(super) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let (builder, working_directory) = workspace.builder()?;
    let mut workspace = builder.open()?;
    let (wake, woken) = mpsc::channel();
    workspace.watch(Watcher::default().on_change(move || wake.send(()).unwrap_or_default()));
    let mut last = None;
    let mut has_news = true;
    loop {
        has_news |= !workspace.sync(&Task::default())?.is_empty();
        let snapshot = workspace.snapshot();
        match has_news.then(|| options.check(&snapshot, &working_directory)) {
            Some(Ok((report, _)))
                if last.as_ref().is_none_or(|last| !say_the_same(last, &report)) =>
            {
                if std::io::stdout().is_terminal() {
                    output::print_coloured("\x1b[H\x1b[2J")?;
                }
                options.print(&report, &snapshot, &working_directory)?;
                if output::is_closed() {
                    return Ok(ExitCode::SUCCESS);
                }
                output::note("Watching for changes; Ctrl-C ends it.");
                last = Some(report);
            }
            // The watcher is about to report that file.
            Some(Err(Failure::Library(aeromd::Error::Stale(_)))) => {}
            Some(Err(failure)) if last.is_none() => return Err(failure),
            Some(Err(failure)) => output::note(format_args!("error: {failure}")),
            _ => {}
        }
        has_news = woken.recv_timeout(LONGEST_WAIT).is_ok();
        std::thread::sleep(PAUSE);
    }
}

fn say_the_same(a: &CheckReport, b: &CheckReport) -> bool {
    (a.passed, &a.problems) == (b.passed, &b.problems)
        && a.coverage.skipped().eq(b.coverage.skipped())
}
