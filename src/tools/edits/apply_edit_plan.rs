use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::ide::EditPlan;
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ApplyEditPlan {
    /// The `plan` that a planning tool returned, unchanged.
    plan: Map<String, Value>,
}

impl Tool for ApplyEditPlan {
    const NAME: &str = "aeromd_apply_edit_plan";
    const TITLE: &str = "Apply a plan";
    const AREA: Area = Area::Edits;
    const EFFECT: Effect = Effect::Writes;
    const DESCRIPTION: &str = "\
        Writes a plan to the files, once the user has agreed to its diff. If a file has changed \
        since the plan was made, it changes nothing.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let plan = EditPlan::from_json(self.plan.into())?;
        let applied =
            plan.apply(context.snapshot(), context.writer()?, context.approval()?, context.task())?;
        let mut data = json!(applied);
        data["changed"] = json!(applied.paths());
        Ok(data)
    }
}
