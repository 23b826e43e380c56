//! Lays a plan over its workspace, and finds what no longer leads where it did, parses or stays ignored.

mod access;
mod ignores;
mod references;
mod shift;
mod symbolic_links;
mod uses;

pub(crate) use access::is_forbidden;
use aeromd_core::{Range, SkipReason, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_symbols::SymbolGraph;
use shift::Shift;

use super::EditPlan;
use super::step::Step;
use crate::{Concern, ConcernCode, EditError};

/// What a plan sets out to keep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promise {
    /// The meaning of what it does not edit.
    KeepsTheRest,
    /// The meaning of what it respells too, as a rename or a move does.
    KeepsAll,
}

struct Proof<'a> {
    plan: &'a EditPlan,
    before: &'a SymbolGraph,
    after: SymbolGraph,
    shift: Shift,
    promise: Promise,
    task: &'a Task,
}

/// Each concern has its place before the plan.
pub(super) fn broken(
    plan: &EditPlan,
    steps: &[Step],
    before: &SymbolGraph,
    after: &Snapshot,
    promise: Promise,
    task: &Task,
) -> Result<Vec<Concern>, EditError> {
    let shift = Shift::new(plan, before.snapshot())?;
    let proof = Proof { plan, before, after: before.at(after), shift, promise, task };
    let mut found = Vec::new();
    for file in before.snapshot().files() {
        task.check()?;
        found.extend(proof.broken_references(&file));
    }
    // One broken import explains all the uses that go through it.
    let mut uses = proof.broken_uses()?;
    uses.retain(|broken| {
        broken.code != ConcernCode::Unrepaired
            || found.iter().all(|known| known.path != broken.path)
    });
    found.append(&mut uses);
    found.extend(steps.iter().filter_map(broken_format));
    found.extend(proof.broken_symbolic_links());
    found.extend(proof.broken_ignores()?);
    let gaps = before.snapshot().coverage().discovery.skipped;
    found.extend(
        gaps.iter().filter(|it| it.reason == SkipReason::PartOfProject).map(Concern::of_gap),
    );
    Ok(found)
}

fn broken_format(step: &Step) -> Option<Concern> {
    let (old, new) = match step {
        Step::Replace { old, new, .. } => (Some(old.as_str()), new),
        Step::Create { text, .. } => (None, text),
        Step::Move { .. } | Step::Delete { .. } => return None,
    };
    let fault = aeromd_parse::new_format_error(step.path().as_str(), old, new.as_str())?;
    let message = format!("after the plan, it is not {fault}; mend the new text");
    Some(concern(ConcernCode::SyntaxError, step.path(), None, message))
}

fn concern(
    code: ConcernCode,
    path: &WorkspacePath,
    range: impl Into<Option<Range>>,
    message: String,
) -> Concern {
    Concern::new(code, path, range, message).noticed_by("aeromd-proof")
}
