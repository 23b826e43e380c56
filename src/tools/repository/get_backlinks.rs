use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::{Covered, DiscoverySummary};
use crate::tools::input::{Glob, MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::reference::Reference;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Cap, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetBacklinks {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Backlinks {
    path: WorkspacePath,
    /// The links and imports, and then the mentions.
    references: Vec<Reference>,
    total_references: usize,
    /// Whether a list was cut.
    truncated: bool,
    /// The listing of the whole workspace, against which targets resolve.
    resolution_discovery: DiscoverySummary,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetBacklinks {
    const NAME: &str = "aeromd_get_backlinks";
    const TITLE: &str = "Backlinks";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str = "\
        Lists the links, imports and path mentions that point at one file, with their positions. \
        None is proof only if discovery, resolutionDiscovery and analysis are all complete. For \
        indirect dependents, use aeromd_get_impact.";
    type Output = Backlinks;

    fn run(self, context: &Context) -> Result<Backlinks, ToolError> {
        let path = context.path(&self.path)?;
        let sources = context.select(&self.glob.0, context.task())?;
        let found = crate::Found::from(sources.backlinks(&path, context.task())?);
        let cap = Cap { entries: self.max_results.0, ..context.limits().references };
        let page = Page::at(self.offset, found.items.into_iter().map(Reference::from), cap);
        Ok(Backlinks {
            path,
            total_references: page.total,
            truncated: page.is_truncated(),
            references: page.items,
            resolution_discovery: context.discovery(&context.coverage().discovery),
            coverage: context.covered(&found.coverage),
        })
    }
}
