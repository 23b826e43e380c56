use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Cap;
use crate::tools::input::{Glob, MaxResults};
use crate::tools::output::{Page, evidence};
use crate::tools::{Area, Context, Tool, ToolError};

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
}

impl Tool for GetBacklinks {
    const NAME: &str = "aeromd_get_backlinks";
    const TITLE: &str = "Backlinks";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str = "\
        Lists the links, imports and path mentions that point at one file, with their positions. \
        None is proof only if discovery, resolutionDiscovery and analysis are all complete. For \
        indirect dependents, use aeromd_get_impact.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let path = context.snapshot().path(&self.path)?;
        let sources = context.snapshot().select(&self.glob.0, context.task())?;
        let found = sources.backlinks_with_mentions(&path, context.task())?;
        let cap = Cap { entries: self.max_results.0, ..context.limits().references };
        let page = Page::of(found.items.iter().map(evidence), cap);
        let data = json!({
            "path": path,
            "references": page.items,
            "totalReferences": page.total,
            "truncated": page.is_truncated(),
            "resolutionDiscovery": context.discovery(&context.snapshot().coverage().discovery),
        });
        Ok(context.with_coverage(data, &found.coverage))
    }
}
