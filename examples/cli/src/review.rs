//! `aeromd review`: starting one, and the one step that no tool can take.

use std::io::{self, Write};
use std::process::ExitCode;

use aeromd::review::{AttemptStatus, Context, Draft, FILE_ENDING, Input, Payload};
use aeromd::{DiskWriter, GitCommand, SavedFile, Task};
use clap::Subcommand;

use crate::failure::Failure;
use crate::output::{self, printable};
use crate::{cache, workspace};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Freeze a change, and print its context as JSON
    Prepare {
        /// `main..topic`, or one revision to compare with the working tree
        #[arg(default_value = "HEAD")]
        range: String,
        /// Give the changed lines with their callers and tests, and not whole files
        #[arg(long)]
        hunks: bool,
    },
    /// Show exactly what a draft would publish, and ask whether to allow that
    Approve {
        /// The draft, from where you stand or from the root
        file: String,
        /// Do not ask
        #[arg(long)]
        yes: bool,
    },
}

pub(crate) fn run(workspace: &workspace::Options, command: &Command) -> Result<ExitCode, Failure> {
    let ((snapshot, working_directory), task) = (workspace.project()?, Task::default());
    match command {
        Command::Prepare { range, hunks } => {
            let mut request = Input::default();
            request.by_hunks = *hunks;
            let context = Context::of_range(&snapshot, &GitCommand, range, request, &task);
            output::print_json(&context?)?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Approve { file, yes } => {
            let (writer, path) = (
                DiskWriter::new(snapshot.roots()),
                snapshot.path(working_directory.target(&snapshot, file))?,
            );
            let draft = Draft::parse(SavedFile::open(&writer, &path, FILE_ENDING)?.text()?)?;
            approve(&draft, *yes)
        }
    }
}

fn approve(draft: &Draft, yes: bool) -> Result<ExitCode, Failure> {
    output::print(|out| write_payload(out, &draft.payload()))?;
    match draft.attempt() {
        Some(it) if it.standing == AttemptStatus::Published => {
            output::note(format_args!("note: it is already published at {}", it.detail))
        }
        Some(it) if it.standing == AttemptStatus::Uncertain => output::note(
            "warning: an earlier attempt may still appear; look at the pull request first",
        ),
        _ => {}
    }
    let mut answer = String::new();
    if !yes {
        output::note("Allow this to be published? [y/N]");
        io::stdin().read_line(&mut answer)?;
    }
    if !yes && !matches!(&*answer.trim().to_lowercase(), "y" | "yes") {
        output::note("not approved");
        return Ok(ExitCode::FAILURE);
    }
    draft.approve(&cache::approvals()?).map_err(Failure::Cache)?;
    output::note("approved; `aeromd_submit_review` publishes it");
    Ok(ExitCode::SUCCESS)
}

fn write_payload(out: &mut dyn Write, payload: &Payload) -> io::Result<()> {
    let heading = format!("{:?} on {} at {}", payload.event, payload.target, payload.commit);
    let comments = payload
        .comments
        .iter()
        .map(|it| (format!("{}:{}-{}", it.path, it.start_line, it.end_line), &it.body));
    for (heading, text) in std::iter::once((heading, &payload.body)).chain(comments) {
        writeln!(out, "{}", printable(heading))?;
        text.lines().try_for_each(|line| writeln!(out, "  | {}", printable(line)))?;
    }
    Ok(())
}
