use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::changes::StaleSection;
use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Glob, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetStaleDocuments {
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: Bounded<1, 10, 500>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct StaleDocuments {
    /// Those that are likeliest to be wrong come first.
    sections: Vec<StaleSection>,
    total_sections: usize,
    /// Whether the list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetStaleDocuments {
    const NAME: &str = "aeromd_get_stale_documents";
    const TITLE: &str = "Stale documents";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Lists the sections of pages whose code changed after they did, or that mention a removed \
        name, with the commits. They may be out of date.";
    type Output = StaleDocuments;

    fn run(self, context: &Context) -> Result<StaleDocuments, ToolError> {
        let found = context.stale_sections(&self.glob.0)?;
        let page = Page::at(self.offset, found.items, context.list_cap(self.max_results.0));
        Ok(StaleDocuments {
            total_sections: page.total,
            truncated: page.is_truncated(),
            sections: page.items,
            coverage: context.covered(&found.coverage),
        })
    }
}
