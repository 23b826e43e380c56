use schemars::JsonSchema;
use serde::Deserialize;

use super::Planned;
use crate::Edit;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PlanMove {
    /// The file or folder, from the root.
    from: String,
    /// Its whole new path, where nothing is yet.
    to: String,
    /// Further moves for the same plan.
    #[serde(default)]
    more: Vec<OneMove>,
    /// The files have moved already, so only repair.
    #[serde(default)]
    already_moved: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneMove {
    from: String,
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
        let more = self.more.into_iter().map(|it| (it.from, it.to));
        let moves = [(self.from, self.to)].into_iter().chain(more);
        let edit = if self.already_moved { Edit::made_moves(moves) } else { Edit::moves(moves) };
        super::previewed(context, context.plan(edit)?, Default::default())
    }
}
