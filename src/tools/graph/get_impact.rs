use std::collections::BTreeMap;

use aeromd_core::Order;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::Covered;
#[cfg(feature = "github")]
use crate::tools::github::open_work::{OpenWork, open_work};
use crate::tools::input::{Choice, MaxResults, Offset, Ordinal, following};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Cap, Reached, ReferenceKind, WorkspacePath};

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
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Dependents {
    code: Vec<Reached>,
    tests: Vec<Reached>,
    documents: Vec<Reached>,
    /// The changed paths that are no discovered file.
    unknown: Vec<WorkspacePath>,
    /// Null unless a capture from GitHub is cached.
    #[cfg(feature = "github")]
    work: Option<OpenWork>,
    total_code: usize,
    total_tests: usize,
    total_documents: usize,
    total_unknown: usize,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetImpact {
    const NAME: &str = "aeromd_get_impact";
    const TITLE: &str = "Impact of a change";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Lists the code, tests and documents that depend on some files, directly or not: tests \
        likeliest first, and the rest nearest first. After an edit, use `aeromd_get_change_impact`.";
    type Output = Dependents;

    fn run(self, context: &Context) -> Result<Dependents, ToolError> {
        let changed: Vec<_> = self.paths.iter().chain(&self.path).collect();
        if changed.is_empty() {
            return Err(ToolError::invalid("paths", "expected at least one changed file"));
        }
        let traversal =
            following(&self.kinds).depth(self.depth.map_or(usize::MAX, |depth| depth.0));
        let mut impact = context.dependents(&changed, traversal)?;
        let is_known =
            |path: &&String| context.path(path).is_ok_and(|it| !impact.unknown.contains(&it));
        let known: Vec<_> = changed.iter().copied().filter(is_known).cloned().collect();
        if impact.tests.len() > 1 {
            let ranked = context.impact(known)?.tests;
            let places: BTreeMap<_, _> = ranked.iter().map(|it| &it.path).zip(0..).collect();
            impact.tests.order_by_key(|it| places.get(&it.id).copied().unwrap_or(usize::MAX));
        }
        #[cfg(feature = "github")]
        let work = {
            let reached = impact
                .code
                .iter()
                .chain(&impact.tests)
                .chain(&impact.documents)
                .map(|it| it.id.clone());
            open_work(
                context,
                &Vec::from_iter(
                    changed.iter().filter_map(|it| context.path(it).ok()).chain(reached),
                ),
            )
        };
        let cap = Cap { entries: self.max_results.0, bytes: context.limits().list_bytes / 3 };
        let [code, tests, documents] =
            [impact.code, impact.tests, impact.documents].map(|it| Page::at(self.offset, it, cap));
        let unknown = Page::of(impact.unknown, context.limits().diagnostics);
        Ok(Dependents {
            truncated: [&code, &tests, &documents].into_iter().any(Page::is_truncated)
                || unknown.is_truncated(),
            code: code.items,
            tests: tests.items,
            documents: documents.items,
            unknown: unknown.items,
            #[cfg(feature = "github")]
            work,
            total_code: code.total,
            total_tests: tests.total,
            total_documents: documents.total,
            total_unknown: unknown.total,
            coverage: context.covered(&impact.coverage),
        })
    }
}
