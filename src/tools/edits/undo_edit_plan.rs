use schemars::JsonSchema;
use serde::Deserialize;

use super::apply_edit_plan::AppliedPlan;
use crate::tools::{Area, Context, Effect, Tool, ToolError};
use crate::workspace::Writing;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct UndoEditPlan {
    /// Undo it even if that breaks a file which has come to rely on it.
    #[serde(default)]
    allow_incomplete: bool,
}

impl Tool for UndoEditPlan {
    const NAME: &str = "aeromd_undo_edit_plan";
    const TITLE: &str = "Undo a plan";
    const AREA: Area = Area::Edits;
    const EFFECT: Effect = Effect::Writes;
    const DESCRIPTION: &str =
        "Takes back the last plan while its files are unchanged, or one that was interrupted.";
    type Output = AppliedPlan;

    fn run(self, context: &Context) -> Result<AppliedPlan, ToolError> {
        Ok(context
            .write(if self.allow_incomplete { Writing::UndoUnproved } else { Writing::Undo })?
            .into())
    }
}
