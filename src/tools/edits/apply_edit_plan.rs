use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::WorkspacePath;
use crate::ide::{Applied, EditPlan};
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ApplyEditPlan {
    /// The `plan` that a planning tool returned, unchanged.
    plan: Map<String, Value>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct AppliedPlan {
    /// Every path that was edited, moved from or to, created or deleted.
    changed: Vec<WorkspacePath>,
    #[serde(flatten)]
    applied: Applied,
}

impl Tool for ApplyEditPlan {
    const NAME: &str = "aeromd_apply_edit_plan";
    const TITLE: &str = "Apply a plan";
    const AREA: Area = Area::Edits;
    const EFFECT: Effect = Effect::Writes;
    const DESCRIPTION: &str = "\
        Writes a plan to the files, once the user has agreed to its diff. If a file has changed \
        since the plan was made, it changes nothing.";
    type Output = AppliedPlan;

    fn run(self, context: &Context) -> Result<AppliedPlan, ToolError> {
        let plan = EditPlan::from_json(self.plan.into())?;
        let applied =
            plan.apply(context.snapshot(), context.writer()?, context.approval()?, context.task())?;
        Ok(AppliedPlan { changed: applied.paths().into_iter().cloned().collect(), applied })
    }
}
