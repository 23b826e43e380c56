use schemars::JsonSchema;
use serde::Deserialize;

use super::Planned;
use crate::ide::Place;
use crate::tools::input::{At, Bounded};
use crate::tools::navigation::Detail;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PlanRename {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    position: At,
    new_name: String,
    #[serde(default)]
    timeout_ms: Bounded<1, 30_000, 30_000>,
    #[serde(default)]
    include_analysis_details: Detail,
}

impl Tool for PlanRename {
    const NAME: &str = "aeromd_plan_rename";
    const TITLE: &str = "Plan a rename";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "\
        Plans a new name for the symbol at a position, with its uses, imports and exports, or \
        for a Markdown heading, with its links. It refuses if that could change what the code does.";
    type Output = Planned;

    fn run(self, context: &Context) -> Result<Planned, ToolError> {
        let (task, detail) =
            (context.task_within(self.timeout_ms.duration()), self.include_analysis_details);
        let at = Place::new(context.snapshot(), &self.path, self.position.into())?;
        let preview = context
            .navigator
            .plan_rename(&at, &self.new_name, &task)
            .map_err(|error| ToolError::of_ide(error, detail))?;
        Ok(super::previewed(context, preview, detail))
    }
}
