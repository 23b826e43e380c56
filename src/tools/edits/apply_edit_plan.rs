use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::WorkspacePath;
use crate::ide::{Applied, EditPlan};
use crate::tools::{Area, Context, Effect, Tool, ToolError};
use crate::workspace::Writing;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ApplyEditPlan {
    /// The `id` that a planning tool returned. Give this or `plan`.
    id: Option<String>,
    /// The `plan` that it returned, unchanged.
    plan: Option<Map<String, Value>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct AppliedPlan {
    /// Every path that was edited, moved from or to, created or deleted.
    changed: Vec<WorkspacePath>,
    #[serde(flatten)]
    applied: Applied,
}

impl From<Applied> for AppliedPlan {
    fn from(applied: Applied) -> Self {
        Self { changed: applied.paths().into_iter().cloned().collect(), applied }
    }
}

impl Tool for ApplyEditPlan {
    const NAME: &str = "aeromd_apply_edit_plan";
    const TITLE: &str = "Apply a plan";
    const AREA: Area = Area::Edits;
    const EFFECT: Effect = Effect::Writes;
    const DESCRIPTION: &str = "\
        Writes a plan to the files, all or none, once the user has agreed to its diff. If a file has changed \
        since the plan was made, it changes nothing.";
    type Output = AppliedPlan;

    fn run(self, context: &Context) -> Result<AppliedPlan, ToolError> {
        let plan = match (self.id, self.plan) {
            (_, Some(plan)) => EditPlan::from_json(&plan.into())?,
            (Some(id), None) => {
                context.writer()?;
                if context.unfinished()?.is_some_and(|it| it.id == id) {
                    return Ok(context.write(Writing::Finish)?.into());
                }
                context.kept_plan(&id)?
            }
            (None, None) => return Err(ToolError::invalid("plan", "give either `id` or `plan`")),
        };
        Ok(context.write(Writing::Plan(&plan))?.into())
    }
}
