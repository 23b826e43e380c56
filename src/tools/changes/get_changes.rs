use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Cap;
use crate::changes::{ApiChange, EdgeChange, FileChange, SymbolChange};
use crate::tools::coverage::Covered;
use crate::tools::input::{MaxResults, Offset};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetChanges {
    /// A branch, tag or commit; without it, `HEAD`.
    base: Option<String>,
    /// Another; without it, the workspace as it is.
    head: Option<String>,
    /// Also compare the public names and signatures of each library.
    #[serde(default)]
    api: bool,
    /// For each of files, symbols and edges.
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Differences {
    files: Vec<FileChange>,
    symbols: Vec<SymbolChange>,
    edges: Vec<EdgeChange>,
    /// Breaks first.
    #[serde(skip_serializing_if = "Option::is_none")]
    api: Option<Vec<ApiChange>>,
    total_files: usize,
    total_symbols: usize,
    total_edges: usize,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetChanges {
    const NAME: &str = "aeromd_get_changes";
    const TITLE: &str = "What changed";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Lists the files, symbols and edges that came, went, moved, were renamed or changed since a \
        revision. It tells a changed signature from a changed body, comments or formatting.";
    type Output = Differences;

    fn run(self, context: &Context) -> Result<Differences, ToolError> {
        let base = self.base.as_deref().unwrap_or("HEAD");
        let comparison =
            self.head.map_or_else(|| context.since(base), |head| context.between(base, &head))?;
        let (diff, api) = (comparison.diff(), self.api.then(|| comparison.api()).transpose()?);
        let cap = Cap { entries: self.max_results.0, bytes: context.limits().list_bytes / 3 };
        let (files, symbols, edges) = (
            Page::at(self.offset, diff.files, cap),
            Page::at(self.offset, diff.symbols, cap),
            Page::at(self.offset, diff.edges, cap),
        );
        let api = api.map(|it| Page::at(self.offset, it.changes, cap));
        Ok(Differences {
            truncated: api.as_ref().is_some_and(Page::is_truncated)
                || files.is_truncated()
                || symbols.is_truncated()
                || edges.is_truncated(),
            files: files.items,
            symbols: symbols.items,
            edges: edges.items,
            api: api.map(|it| it.items),
            total_files: files.total,
            total_symbols: symbols.total,
            total_edges: edges.total,
            coverage: context.covered(&diff.coverage),
        })
    }
}
