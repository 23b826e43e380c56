//! `aeromd undo` and `aeromd finish`.

use std::process::ExitCode;

use aeromd::ide::Settlement;
use aeromd::{Error, Snapshot, Workspace, Written};
use serde_json::json;

use super::Outcome;
use crate::failure::Failure;
use crate::output::{self, Format, counted};
use crate::workspace;

pub(crate) fn warn_if_unfinished(snapshot: &Snapshot) {
    match snapshot.unfinished() {
        Ok(None) => {}
        Ok(Some(plan)) => output::note(format_args!(
            "warning: a plan was only partly written ({}); run `aeromd finish --write` or `aeromd undo --write`",
            plan.title
        )),
        Err(error) => output::note(format_args!(
            "warning: the record of the last plan cannot be read: {error}"
        )),
    }
}

pub(crate) fn undo(workspace: &workspace::Options, outcome: &Outcome) -> Result<ExitCode, Failure> {
    settle(workspace, outcome, Snapshot::preview_undo, Workspace::undo_unproved)
}

pub(crate) fn finish(
    workspace: &workspace::Options,
    outcome: &Outcome,
) -> Result<ExitCode, Failure> {
    settle(workspace, outcome, Snapshot::preview_finish, Workspace::finish)
}

fn settle(
    options: &workspace::Options,
    outcome: &Outcome,
    preview: fn(&Snapshot) -> Result<Settlement, Error>,
    write: fn(&mut Workspace) -> Result<Written, Error>,
) -> Result<ExitCode, Failure> {
    let (workspace, working_directory) = options.open()?;
    let Settlement { title, diff, concerns, .. } = preview(&workspace.snapshot())?;
    let is_refused = outcome.refuses(&concerns);
    let applied =
        (outcome.write && !is_refused).then(|| write(workspace)).transpose()?.map(|it| it.files);
    match outcome.format {
        Format::Json => output::print_json(
            &json!({"title": title, "diff": diff, "concerns": concerns, "applied": applied}),
        )?,
        Format::Text => super::print_diff(&diff)?,
    }
    super::doubts::print(&concerns, &working_directory);
    for kept in applied.iter().flat_map(|it| &it.kept) {
        output::note(format_args!("{kept}: warning: it has changed since, and is left as it is"));
    }
    output::note(match applied {
        Some(applied) => format!("{title}: changed {}", counted(applied.paths().len(), "path")),
        None => format!("{title}: {}", outcome.how_to_write(&concerns)),
    });
    Ok(if is_refused { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
