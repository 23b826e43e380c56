use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::Covered;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Budgets, Freshness, Language};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetIndexStatus {}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct IndexStatus {
    /// Always 2.
    repository_tools_version: u32,
    roots: Vec<RootSummary>,
    total_files: usize,
    total_nodes: usize,
    total_edges: usize,
    /// The number of nodes of each language.
    #[cfg_attr(feature = "schema", schemars(with = "BTreeMap<String, usize>"))]
    nodes_by_kind: BTreeMap<Language, usize>,
    freshness: Freshness,
    budgets: Budgets,
    #[serde(flatten)]
    coverage: Covered,
}

/// One root of the workspace.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct RootSummary {
    name: String,
    /// Its absolute path, if it has one.
    location: Option<String>,
}

impl Tool for GetIndexStatus {
    const NAME: &str = "aeromd_get_index_status";
    const TITLE: &str = "Index status";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str = "\
        Reports the roots, the size of the graph, the limits in force and what could not be \
        indexed.";
    type Output = IndexStatus;

    fn run(self, context: &Context) -> Result<IndexStatus, ToolError> {
        let snapshot = context.snapshot();
        let graph = snapshot.graph();
        let roots = snapshot.roots().map(|root| RootSummary {
            name: root.name().into(),
            location: root.location().map(String::from),
        });
        let count = |kind| graph.nodes.iter().filter(|node| node.kind == kind).count();
        Ok(IndexStatus {
            repository_tools_version: REPOSITORY_TOOLS_VERSION,
            roots: roots.collect(),
            total_files: graph.coverage.discovery.files,
            total_nodes: graph.nodes.len(),
            total_edges: graph.edges.len(),
            nodes_by_kind: Language::ALL.iter().map(|&kind| (kind, count(kind))).collect(),
            freshness: context.freshness().clone(),
            budgets: *snapshot.budgets(),
            coverage: context.covered(&graph.coverage),
        })
    }
}

/// Version 2 reports discovery and text analysis apart.
const REPOSITORY_TOOLS_VERSION: u32 = 2;
