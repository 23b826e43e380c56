use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::github::ItemFilter;
use crate::tools::input::{Choice, MaxResults, Ordinal, following};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Fetch, Tool, ToolError};
use crate::{Cap, ReferenceKind, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetImpact {
    /// The changed files.
    #[serde(default)]
    paths: Vec<String>,
    /// One changed file, in place of `paths`.
    #[serde(alias = "uri", alias = "nodeId")]
    path: Option<String>,
    /// How many edges to go; without it, all the way.
    depth: Option<Ordinal>,
    /// Follow only these kinds of edge.
    #[serde(default)]
    kinds: Vec<Choice<ReferenceKind>>,
    /// For each of code, tests and documents.
    #[serde(default)]
    max_results: MaxResults,
}

impl Tool for GetImpact {
    const NAME: &str = "aeromd_get_impact";
    const TITLE: &str = "Impact of a change";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Lists the code, tests and documents that depend on changed files, directly or not, \
        nearest first. Use it to choose tests to run and docs to update.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let changed: Vec<_> = self.paths.iter().chain(&self.path).collect();
        if changed.is_empty() {
            return Err(ToolError::invalid("paths", "expected at least one changed file"));
        }
        let traversal =
            following(&self.kinds).depth(self.depth.map_or(usize::MAX, |depth| depth.0));
        let impact = context.snapshot().impact(&changed, traversal)?;
        let reached = impact
            .code
            .iter()
            .chain(&impact.tests)
            .chain(&impact.documents)
            .map(|it| it.id.clone());
        let met: Vec<_> = changed
            .iter()
            .filter_map(|it| context.snapshot().path(it).ok())
            .chain(reached)
            .collect();
        let cap = Cap { entries: self.max_results.0, bytes: context.limits().list_bytes / 3 };
        let [code, tests, documents] =
            [&impact.code, &impact.tests, &impact.documents].map(|it| Page::of(it, cap));
        let unknown = Page::of(&impact.unknown, context.limits().diagnostics);
        let data = json!({
            "code": code.items,
            "tests": tests.items,
            "documents": documents.items,
            "unknown": unknown.items,
            "work": open_work(context, &met),
            "totalCode": code.total,
            "totalTests": tests.total,
            "totalDocuments": documents.total,
            "totalUnknown": unknown.total,
            "truncated": ([&code, &tests, &documents, &unknown].into_iter().any(Page::is_truncated)),
        });
        Ok(context.with_coverage(data, &impact.coverage))
    }
}

/// The open pull requests that change any of `paths`, if a capture is cached.
fn open_work(context: &Context, paths: &[WorkspacePath]) -> Option<Value> {
    let (work, _) = context.work_graph(ItemFilter::Open, Fetch::Never).ok()?;
    let fetched_at = work.captures().iter().map(|it| it.fetched_at).min()?;
    let entries = work.touching(paths).into_iter().map(|it| json!({"id": it.id, "title": it.item.title, "author": it.item.author, "paths": it.paths}));
    let page = Page::of(entries, context.limits().diagnostics);
    Some(
        json!({"fetchedAt": fetched_at, "pullRequests": page.items, "totalPullRequests": page.total}),
    )
}
