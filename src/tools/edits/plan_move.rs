use schemars::JsonSchema;
use serde::Deserialize;

use super::Planned;
use crate::ide::plan_move;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PlanMove {
    /// The file or folder, from the root.
    from: String,
    /// Its whole new path, where nothing is yet.
    to: String,
}

impl Tool for PlanMove {
    const NAME: &str = "aeromd_plan_move";
    const TITLE: &str = "Plan a move";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "\
        Plans to move or rename a file or folder, and to repair the links and imports into and \
        out of it. See `unrepaired` and `mentions` for what is left to do by hand.";
    type Output = Planned;

    fn run(self, context: &Context) -> Result<Planned, ToolError> {
        let preview = plan_move(context.snapshot(), &self.from, &self.to, context.task())?;
        Ok(super::previewed(context, preview, Default::default()))
    }
}
