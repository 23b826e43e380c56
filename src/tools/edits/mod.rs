mod apply_edit_plan;
mod plan_move;
mod plan_refactor;
mod plan_rename;
mod plan_symbol_edit;
mod undo_edit_plan;

use serde::Serialize;

use super::navigation::{ConcernSummary, Detail, SampledConcern};
use super::output::Page;
use super::{Context, ToolError};
use crate::ide::{ConcernCode, EditPlan, Location, Mention, Preview};

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<plan_symbol_edit::PlanSymbolEdit>();
    registry.add_built_in::<plan_rename::PlanRename>();
    registry.add_built_in::<plan_move::PlanMove>();
    registry.add_built_in::<plan_refactor::PlanRefactor>();
    registry.add_built_in::<apply_edit_plan::ApplyEditPlan>();
    registry.add_built_in::<undo_edit_plan::UndoEditPlan>();
}

/// A change that is planned and not yet made.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Planned {
    /// What to give `aeromd_apply_edit_plan`.
    id: String,
    /// The plan itself, which can be given at any time. It is never cut.
    plan: EditPlan,
    /// The plan as a unified diff. It is never cut.
    diff: String,
    /// The references that the change breaks, and that the plan does not mend.
    unrepaired: Vec<SampledConcern>,
    total_unrepaired: usize,
    /// Sites with the same name that could not be resolved, and are left as they are.
    unconfirmed: Vec<Location>,
    total_unconfirmed: usize,
    /// Other text that spells the old name or path, and is left as it is.
    mentions: Vec<Mention>,
    total_mentions: usize,
    /// Whether a list was cut.
    truncated: bool,
    analysis: ConcernSummary,
}

pub(super) fn previewed(
    context: &Context,
    preview: Preview,
    detail: Detail,
) -> Result<Planned, ToolError> {
    let Preview { plan, diff, concerns, unconfirmed, mentions, .. } = preview;
    let cap = context.limits().references;
    let unrepaired = concerns
        .iter()
        .filter(|it| matches!(it.code, ConcernCode::Unrepaired | ConcernCode::Shadowing));
    let unrepaired = super::navigation::sample(unrepaired.collect(), cap);
    let (unconfirmed, mentions) = (Page::of(unconfirmed, cap), Page::of(mentions, cap));
    let unread = context.coverage().analysis.unread;
    context.keep_plan(&plan)?;
    Ok(Planned {
        id: plan.id().into(),
        plan,
        diff,
        truncated: unrepaired.is_truncated()
            || unconfirmed.is_truncated()
            || mentions.is_truncated(),
        unrepaired: unrepaired.items,
        total_unrepaired: unrepaired.total,
        unconfirmed: unconfirmed.items,
        total_unconfirmed: unconfirmed.total,
        mentions: mentions.items,
        total_mentions: mentions.total,
        analysis: detail.analysis(concerns.is_empty(), &concerns, unread),
    })
}
