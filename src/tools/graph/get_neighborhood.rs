use std::collections::BTreeSet;

use aeromd_core::Order;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Choice, MaxResults, Offset, following};
use crate::tools::output::Page;
use crate::tools::{Area, Context, Tool, ToolError};
use crate::{Direction, Edge, Neighborhood, Reached, ReferenceKind, WorkspacePath};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetNeighborhood {
    /// The file, from the root.
    #[serde(alias = "uri", alias = "nodeId")]
    path: String,
    /// How many edges to go.
    #[serde(default)]
    depth: Bounded<1, 1, 10>,
    /// `outgoing` goes to what a file refers to.
    #[serde(default)]
    direction: Choice<Direction>,
    /// Follow only these kinds of edge.
    #[serde(default)]
    kinds: Vec<Choice<ReferenceKind>>,
    #[serde(default)]
    max_results: MaxResults,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct Surroundings {
    path: WorkspacePath,
    /// The file itself, and then the nearest first.
    nodes: Vec<Reached>,
    edges: Vec<Edge>,
    total_nodes: usize,
    total_edges: usize,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for GetNeighborhood {
    const NAME: &str = "aeromd_get_neighborhood";
    const TITLE: &str = "Neighbourhood";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Returns the files within a few links or imports of one file, nearest first, and the \
        edges between them.";
    type Output = Surroundings;

    fn run(self, context: &Context) -> Result<Surroundings, ToolError> {
        let (snapshot, path) = context.file(&self.path)?;
        let traversal = following(&self.kinds).direction(self.direction.0).depth(self.depth.0);
        let Neighborhood { reached, graph, .. } = snapshot.neighborhood(&path, traversal)?;
        let nodes = Page::at(self.offset, reached, context.list_cap(self.max_results.0));
        let shown = nodes.items.iter().map(|node| &node.id).chain([&path]);
        let mut edges = edges_among(&graph.edges, shown);
        // If edges are cut, the file's own should be the last to go.
        edges.order_by_key(|edge| edge.source != path && edge.target != path);
        let edges = Page::of(edges.into_iter().cloned(), context.list_cap(usize::MAX));
        Ok(Surroundings {
            path,
            total_nodes: nodes.total,
            total_edges: graph.edges.len(),
            truncated: nodes.is_truncated() || edges.is_truncated(),
            nodes: nodes.items,
            edges: edges.items,
            coverage: context.covered(&graph.coverage),
        })
    }
}

fn edges_among<'a>(
    edges: &'a [Edge],
    nodes: impl Iterator<Item = &'a WorkspacePath>,
) -> Vec<&'a Edge> {
    let nodes: BTreeSet<_> = nodes.collect();
    edges.iter().filter(|it| nodes.contains(&it.source) && nodes.contains(&it.target)).collect()
}
