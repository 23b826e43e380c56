use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ide::Place;
use crate::tools::input::{At, TimeoutMs};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct PlanRefactor {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    position: At,
    /// The end of a selection that starts at `position`.
    end: Option<At>,
    /// The `id` of a listed action, to plan it.
    action: Option<String>,
    #[serde(default)]
    timeout_ms: TimeoutMs,
}

impl Tool for PlanRefactor {
    const NAME: &str = "aeromd_plan_refactor";
    const TITLE: &str = "List or plan refactors";
    const AREA: Area = Area::Edits;
    const DESCRIPTION: &str = "Lists the refactors that a language server offers at a position or selection, or plans one.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let task = context.task_within(self.timeout_ms.duration());
        let at = Place::new(context.snapshot(), &self.path, self.position.into())?;
        let end = self.end.unwrap_or(self.position).into();
        if let Some(id) = &self.action {
            return Ok(super::previewed(
                context,
                &context.navigator.plan_refactor(&at, end, id, &task)?,
                Default::default(),
            ));
        }
        let page = Page::of(context.navigator.refactors(&at, end, &task)?, context.list_cap(100));
        let (result, status) =
            if page.total == 0 { ("empty", "unknown") } else { ("returned", "available") };
        Ok(json!({
            "provider": context.navigator.provider(&at.path)?.name(),
            "result": result,
            "capability": {"status": status},
            "truncated": page.is_truncated(),
            "actions": page.items,
            "totalActions": page.total,
        }))
    }
}
