use schemars::JsonSchema;
use serde::Deserialize;

use super::apply_edit_plan::AppliedPlan;
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct UndoEditPlan {}

impl Tool for UndoEditPlan {
    const NAME: &str = "aeromd_undo_edit_plan";
    const TITLE: &str = "Undo a plan";
    const AREA: Area = Area::Edits;
    const EFFECT: Effect = Effect::Writes;
    const DESCRIPTION: &str =
        "Takes back the last plan while its files are unchanged, or one that was interrupted.";
    type Output = AppliedPlan;

    fn run(self, context: &Context) -> Result<AppliedPlan, ToolError> {
        let (writer, approval) = (context.writer()?, context.approval()?);
        Ok(context.journal.undo(context.snapshot(), writer, approval, context.task())?.into())
    }
}
