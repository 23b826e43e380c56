use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Hub;
use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Glob, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetHubs {
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: Bounded<1, 6, 500>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Hubs {
    /// The most imported first.
    hubs: Vec<Hub>,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetHubs {
    const NAME: &str = "aeromd_get_hubs";
    const TITLE: &str = "Central files";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Lists the code files with the most importers, without barrels and type-only files. Use it \
        to find where to start reading.";
    type Output = Hubs;

    fn run(self, context: &Context) -> Result<Hubs, ToolError> {
        let count = self.max_results.0;
        let hubs = context.hubs(&self.glob.0, self.offset.get() + count + 1, context.task())?;
        let page = Page::at(self.offset, hubs.items, context.list_cap(count));
        Ok(Hubs {
            truncated: page.is_truncated(),
            hubs: page.items,
            coverage: context.covered(&hubs.coverage),
        })
    }
}
