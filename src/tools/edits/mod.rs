mod apply_edit_plan;
mod error;
mod plan_move;
mod plan_refactor;
mod plan_rename;
mod plan_symbol_edit;

use serde_json::{Value, json};

use super::Context;
use super::navigation::Detail;
use super::output::Page;
use crate::ide::{ConcernCode, Preview};

pub(super) fn add_to(registry: &mut super::Registry) {
    registry.add_built_in::<plan_symbol_edit::PlanSymbolEdit>();
    registry.add_built_in::<plan_rename::PlanRename>();
    registry.add_built_in::<plan_move::PlanMove>();
    registry.add_built_in::<plan_refactor::PlanRefactor>();
    registry.add_built_in::<apply_edit_plan::ApplyEditPlan>();
}

/// The plan and its diff are never cut: what is shown must be what is applied.
fn previewed(context: &Context, preview: &Preview, detail: Detail) -> Value {
    let cap = context.limits().references;
    let unrepaired = preview.concerns.iter().filter(|it| it.code == ConcernCode::Unrepaired);
    let unrepaired = super::navigation::sample(unrepaired.collect(), cap);
    let (unconfirmed, mentions) =
        (Page::of(&preview.unconfirmed, cap), Page::of(&preview.mentions, cap));
    json!({
        "plan": preview.plan,
        "diff": preview.diff,
        "truncated": unrepaired.is_truncated() || unconfirmed.is_truncated() || mentions.is_truncated(),
        "unrepaired": unrepaired.items,
        "totalUnrepaired": unrepaired.total,
        "unconfirmed": unconfirmed.items,
        "totalUnconfirmed": unconfirmed.total,
        "mentions": mentions.items,
        "totalMentions": mentions.total,
        "analysis": detail.analysis(preview.concerns.is_empty(), &preview.concerns),
    })
}
