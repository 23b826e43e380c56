//! `aeromd read`, and how a command prints the text of an agent's tool.

use std::process::ExitCode;

use aeromd::tools::{Context, Registry};
use aeromd::{Snapshot, WorkspacePath};
use clap::Args;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::progress::Bar;
use crate::working_directory::WorkingDirectory;
use crate::{output, workspace};

#[derive(Args)]
pub(crate) struct ReadOptions {
    /// Symbols, files, `FILE:FIRST-LAST`, `PAGE#HEADING` or folders
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    /// List a file's declarations or headings, as a large file does anyway
    #[arg(long)]
    outline: bool,
}

pub(crate) fn read(
    workspace: &workspace::Options,
    options: &ReadOptions,
) -> Result<ExitCode, Failure> {
    let (snapshot, here) = workspace.project()?;
    let targets = Vec::from_iter(options.targets.iter().map(|it| here.target(&snapshot, it)));
    print("read", json!({"targets": targets, "outline": options.outline}), &snapshot, &here)
}

pub(crate) fn context(snapshot: &Snapshot, here: &WorkingDirectory) -> Context {
    let folder = here.0.clone().unwrap_or_else(|| WorkspacePath::of_root(0, 1));
    Context::new(snapshot.clone()).for_shell(folder)
}

/// The totals that end an answer go to standard error, so that a pipe gets only its lines.
pub(crate) fn print(
    tool: &str,
    input: Value,
    snapshot: &Snapshot,
    here: &WorkingDirectory,
) -> Result<ExitCode, Failure> {
    let answer =
        Bar::during(snapshot, |it| Registry::agent().invoke(tool, input, &context(it, here)));
    let answer = answer.result?;
    let text = answer.as_str().unwrap_or_default();
    let (lines, totals) = text.split_at(text.rfind('\n').map_or(0, |it| it + 1));
    output::print(|out| out.write_all(lines.as_bytes()))?;
    if !totals.is_empty() {
        output::note(totals);
    }
    Ok(ExitCode::SUCCESS)
}
