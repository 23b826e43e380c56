//! The tools for saved maps.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::tools::input::MaxResults;
use crate::tools::output::Page;
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ListCodemaps {
    #[serde(default)]
    max_results: MaxResults,
}

impl Tool for ListCodemaps {
    const NAME: &str = "aeromd_list_codemaps";
    const TITLE: &str = "List codemaps";
    const AREA: Area = Area::Codemaps;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str =
        "Lists the saved maps, newest first, with how many traces went stale.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let listing = context.library().list(context.task())?;
        let maps = Page::of(&listing.maps, context.list_cap(self.max_results.0));
        let unreadable = Page::of(&listing.unreadable, context.limits().diagnostics);
        Ok(json!({
            "truncated": maps.is_truncated() || unreadable.is_truncated(),
            "codemaps": maps.items,
            "totalCodemaps": maps.total,
            "unreadable": unreadable.items,
        }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GetCodemap {
    id: String,
    /// Also render it as Markdown.
    #[serde(default)]
    markdown: bool,
}

impl Tool for GetCodemap {
    const NAME: &str = "aeromd_get_codemap";
    const TITLE: &str = "Read a codemap";
    const AREA: Area = Area::Codemaps;
    const DESCRIPTION: &str = "\
        Returns a saved map as it stands now: moved lines are followed, and traces whose lines \
        changed are stale.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let report = context.library().get(&self.id, context.task())?;
        let mut data = context.report(&report);
        if self.markdown {
            data["markdown"] = report.to_markdown("").into();
        }
        Ok(data)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DeleteCodemap {
    id: String,
}

impl Tool for DeleteCodemap {
    const NAME: &str = "aeromd_delete_codemap";
    const TITLE: &str = "Delete a codemap";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::Writes;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "Deletes a saved map.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        context.library().delete(&self.id, context.writer()?)?;
        Ok(json!({"deleted": self.id}))
    }
}
