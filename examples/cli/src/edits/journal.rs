//! `aeromd undo` and `aeromd finish`, and where this host records its plans.

use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use aeromd::ide::{Applied, Concern, IdeError, Journal, PlanError};
use aeromd::{Approval, ApprovalRequest, DiskWriter, MemoryStore, Snapshot, Store, Task, Writer};
use serde_json::json;

use super::Outcome;
use crate::failure::Failure;
use crate::output::{self, Format, counted};
use crate::{cache, workspace};

/// With no cache folder that can be written, a plan is still taken back if a write fails.
pub(crate) fn for_writing(snapshot: &Snapshot) -> Journal {
    const TRIAL: &str = "trial";
    let is_usable = |store: &aeromd::DiskStore| {
        store.write(TRIAL, b"").and_then(|()| store.remove(TRIAL)).is_ok()
    };
    let store = cache::of_workspace(snapshot).ok().filter(is_usable);
    if store.is_none() {
        output::note(
            "warning: the cache folder cannot be written, so there is no undo; set `AEROMD_CACHE`",
        );
    }
    Journal::new(
        store.map_or_else(|| Arc::new(MemoryStore::default()) as _, |it| Arc::new(it) as _),
    )
}

pub(crate) fn warn_if_unfinished(snapshot: &Snapshot) {
    let Ok(store) = cache::of_workspace(snapshot) else { return };
    let unfinished =
        Journal::new(Arc::new(store)).unfinished(snapshot, &DiskWriter::new(snapshot.roots()));
    if let Ok(Some(plan)) = unfinished {
        output::note(format_args!(
            "warning: a plan was only partly written ({}); run `aeromd finish --write` or `aeromd undo --write`",
            plan.title
        ));
    }
}

pub(crate) fn undo(workspace: &workspace::Options, outcome: &Outcome) -> Result<ExitCode, Failure> {
    settle(workspace, outcome, Journal::undo_concerns, Journal::undo_unproved)
}

pub(crate) fn finish(
    workspace: &workspace::Options,
    outcome: &Outcome,
) -> Result<ExitCode, Failure> {
    settle(workspace, outcome, |_, _, _, _| Ok(Vec::new()), Journal::finish)
}

type Prove = fn(&Journal, &Snapshot, &dyn Writer, &Task) -> Result<Vec<Concern>, IdeError>;
type Settle =
    fn(&Journal, &Snapshot, &dyn Writer, &dyn Approval, &Task) -> Result<Applied, IdeError>;

fn settle(
    workspace: &workspace::Options,
    outcome: &Outcome,
    prove: Prove,
    settle: Settle,
) -> Result<ExitCode, Failure> {
    let (snapshot, standpoint) = workspace.project()?;
    let (journal, writer) = (
        Journal::new(Arc::new(cache::of_workspace(&snapshot)?)),
        DiskWriter::new(snapshot.roots()),
    );
    let concerns = match outcome.allow_incomplete {
        true => Vec::new(),
        false => prove(&journal, &snapshot, &writer, &Task::default())?,
    };
    let shown = OnceLock::new();
    let approval = |request: &ApprovalRequest<'_>| {
        shown.get_or_init(|| (request.title.to_owned(), request.content.to_owned()));
        outcome.write && concerns.is_empty()
    };
    let applied = match settle(&journal, &snapshot, &writer, &approval, &Task::default()) {
        Err(IdeError::Plan(PlanError::NotApproved)) => None,
        result => Some(result?),
    };
    let (title, diff) = shown.into_inner().unwrap_or_default();
    match outcome.format {
        Format::Json => output::print_json(
            &json!({"title": title, "diff": diff, "concerns": concerns, "applied": applied}),
        )?,
        Format::Text => super::print_diff(&diff)?,
    }
    super::print_concerns(&concerns, &standpoint);
    for kept in applied.iter().flat_map(|it| &it.kept) {
        output::note(format_args!("{kept}: warning: it has changed since, and is left as it is"));
    }
    output::note(match applied {
        Some(applied) => format!("{title}: changed {}", counted(applied.paths().len(), "path")),
        None => format!("{title}: {}", outcome.how_to_write(&concerns)),
    });
    Ok(if outcome.refuses(&concerns) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
