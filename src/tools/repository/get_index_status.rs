use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Language;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetIndexStatus {}

impl Tool for GetIndexStatus {
    const NAME: &str = "aeromd_get_index_status";
    const TITLE: &str = "Index status";
    const AREA: Area = Area::Repository;
    const DESCRIPTION: &str = "\
        Reports the roots, the size of the graph, the limits in force and what could not be \
        indexed.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let snapshot = context.snapshot();
        let graph = snapshot.graph();
        let roots =
            snapshot.roots().map(|root| json!({"name": root.name(), "location": root.location()}));
        let count = |kind| graph.nodes.iter().filter(|node| node.kind == kind).count();
        let by_kind: BTreeMap<_, _> =
            Language::ALL.iter().map(|&kind| (kind, count(kind))).collect();
        let data = json!({
            "repositoryToolsVersion": REPOSITORY_TOOLS_VERSION,
            "roots": roots.collect::<Vec<_>>(),
            "totalFiles": graph.coverage.discovery.files,
            "totalNodes": graph.nodes.len(),
            "totalEdges": graph.edges.len(),
            "nodesByKind": by_kind,
            "freshness": context.freshness,
            "budgets": snapshot.budgets(),
        });
        Ok(context.with_coverage(data, &graph.coverage))
    }
}

/// Version 2 reports discovery and text analysis apart.
const REPOSITORY_TOOLS_VERSION: u32 = 2;
