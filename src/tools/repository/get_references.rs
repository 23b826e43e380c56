use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Offset};
use crate::tools::output::Page;
use crate::tools::reference::Reference;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Cap, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetReferences {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    #[serde(default)]
    max_results: Bounded<1, 200, 500>,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct References {
    path: WorkspacePath,
    /// The links and imports, and then the mentions.
    references: Vec<Reference>,
    total_references: usize,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetReferences {
    const NAME: &str = "aeromd_get_references";
    const TITLE: &str = "Outgoing references";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str = "\
        Lists what one file links to, imports or mentions, and whether each resolves. For what \
        points at a file, use aeromd_get_backlinks.";
    type Output = References;

    fn run(self, context: &Context) -> Result<References, ToolError> {
        let (snapshot, path) = context.file(&self.path)?;
        let found = snapshot.references_with_mentions(&path)?;
        let limit = context.limits().references;
        let cap = Cap { entries: limit.entries.min(self.max_results.0), ..limit };
        let page = Page::at(self.offset, found.items.into_iter().map(Reference::from), cap);
        Ok(References {
            path,
            total_references: page.total,
            truncated: page.is_truncated(),
            references: page.items,
            coverage: context.covered(&found.coverage),
        })
    }
}
