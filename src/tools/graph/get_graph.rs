use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::get_neighborhood::edges_among;
use crate::tools::input::{Glob, MaxResults};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetGraph {
    #[serde(default)]
    glob: Glob,
    #[serde(default)]
    max_results: MaxResults,
}

impl Tool for GetGraph {
    const NAME: &str = "aeromd_get_graph";
    const TITLE: &str = "The graph";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Returns the best-connected files and the edges between them, as an overview. For the \
        surroundings of one file, use aeromd_get_neighborhood.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let graph = context.snapshot().graph();
        let mut degrees = BTreeMap::new();
        for end in graph.edges.iter().flat_map(|edge| [&edge.source, &edge.target]) {
            *degrees.entry(end).or_insert(0) += 1;
        }
        let mut ranked: Vec<_> =
            graph.nodes.iter().filter(|it| self.glob.0.contains(&it.id)).collect();
        let in_scope = edges_among(&graph.edges, ranked.iter().map(|node| &node.id)).len();
        ranked.sort_by_key(|node| Reverse(degrees.get(&node.id)));
        let nodes = Page::of(&ranked, context.list_cap(self.max_results.0));
        let shown = ranked[..nodes.items.len()].iter().map(|node| &node.id);
        let edges = Page::of(edges_among(&graph.edges, shown), context.list_cap(usize::MAX));
        let data = json!({
            "nodes": nodes.items,
            "edges": edges.items,
            "totalNodes": nodes.total,
            "totalEdges": in_scope,
            "truncated": nodes.is_truncated() || edges.is_truncated(),
        });
        Ok(context.with_coverage(data, &graph.coverage))
    }
}
