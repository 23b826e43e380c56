use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Cap;
use crate::tools::input::Bounded;
use crate::tools::output::{Page, evidence};
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetReferences {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    #[serde(default)]
    max_results: Bounded<1, 200, 500>,
}

impl Tool for GetReferences {
    const NAME: &str = "aeromd_get_references";
    const TITLE: &str = "Outgoing references";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str = "\
        Lists what one file links to, imports or mentions, and whether each resolves. For what \
        points at a file, use aeromd_get_backlinks.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let (snapshot, path) = context.file(&self.path)?;
        let found = snapshot.references_with_mentions(&path)?;
        let limit = context.limits().references;
        let cap = Cap { entries: limit.entries.min(self.max_results.0), ..limit };
        let page = Page::of(found.items.iter().map(evidence), cap);
        let data = json!({
            "path": path,
            "references": page.items,
            "totalReferences": page.total,
            "truncated": page.is_truncated(),
        });
        Ok(context.with_coverage(data, &found.coverage))
    }
}
