//! The tools for saved maps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::VerifiedMap;
use crate::codemap::Summary;
use crate::tools::input::{MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Effect, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ListCodemaps {
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct SavedMaps {
    /// The newest first.
    codemaps: Vec<Summary>,
    total_codemaps: usize,
    /// Why each of the other files is not listed.
    unreadable: Vec<String>,
    /// Whether a list was cut.
    truncated: bool,
}

impl Tool for ListCodemaps {
    const NAME: &str = "aeromd_list_codemaps";
    const TITLE: &str = "List codemaps";
    const AREA: Area = Area::Codemaps;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str =
        "Lists the saved maps, newest first, with how many traces went stale.";
    type Output = SavedMaps;

    fn run(self, context: &Context) -> Result<SavedMaps, ToolError> {
        let listing = context.codemaps().list(context.task())?;
        let maps = Page::at(self.offset, listing.maps, context.list_cap(self.max_results.0));
        let unreadable = Page::of(listing.unreadable, context.limits().diagnostics);
        Ok(SavedMaps {
            total_codemaps: maps.total,
            truncated: maps.is_truncated() || unreadable.is_truncated(),
            codemaps: maps.items,
            unreadable: unreadable.items,
        })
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
    type Output = VerifiedMap;

    fn run(self, context: &Context) -> Result<VerifiedMap, ToolError> {
        let report = context.codemap(&self.id)?;
        let markdown = self.markdown.then(|| report.to_markdown(""));
        Ok(VerifiedMap { markdown, ..context.report(report) })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DeleteCodemap {
    id: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct DeletedMap {
    /// Its id.
    deleted: String,
}

impl Tool for DeleteCodemap {
    const NAME: &str = "aeromd_delete_codemap";
    const TITLE: &str = "Delete a codemap";
    const AREA: Area = Area::Codemaps;
    const EFFECT: Effect = Effect::Writes;
    const USES_GRAPH: bool = false;
    const DESCRIPTION: &str = "Deletes a saved map.";
    type Output = DeletedMap;

    fn run(self, context: &Context) -> Result<DeletedMap, ToolError> {
        context.codemaps().delete(&self.id, &*context.writer()?)?;
        Ok(DeletedMap { deleted: self.id })
    }
}
