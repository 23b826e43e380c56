use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::Covered;
use crate::tools::input::{Bounded, Choice, Glob};
use crate::tools::{Area, Context, Tool, ToolError};
use crate::view::{
    Arrangement, Layout, Lens, NodeKind, Omitted, Preset, Simulation, View, ViewEdge, ViewNode,
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct GetGraph {
    #[serde(default)]
    glob: Glob,
    /// Keep only the nodes whose path holds these words.
    #[serde(default)]
    query: String,
    /// Keep only these kinds of node.
    #[serde(default)]
    only: Vec<Choice<NodeKind>>,
    /// Leave out these kinds of node.
    #[serde(default)]
    hide: Vec<Choice<NodeKind>>,
    /// The active file, whose surroundings are kept first.
    #[serde(alias = "uri", alias = "nodeId")]
    path: Option<String>,
    /// Show the files that do not fit as one node for each folder.
    #[serde(default)]
    fold: bool,
    /// Add `x` and `y` to each node, in this arrangement.
    layout: Option<Choice<Arrangement>>,
    /// For the `network` layout.
    #[serde(default)]
    preset: Choice<Preset>,
    /// The most nodes.
    #[serde(default)]
    max_results: Bounded<1, 100, 2000>,
    #[serde(default)]
    max_edges: Bounded<0, 500, 10_000>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct GraphView {
    nodes: Vec<PlacedNode>,
    edges: Vec<ViewEdge>,
    total_nodes: usize,
    total_edges: usize,
    omitted: Omitted,
    /// Whether a list was cut.
    truncated: bool,
    #[serde(flatten)]
    coverage: Covered,
}

/// A file, a folder, an issue or a pull request.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct PlacedNode {
    #[serde(flatten)]
    node: ViewNode,
    /// Only with a `layout`.
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<f64>,
    /// Only with a `layout`.
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<f64>,
}

impl Tool for GetGraph {
    const NAME: &str = "aeromd_get_graph";
    const TITLE: &str = "The graph";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Returns an overview: the best-connected files, or folders, and the edges between them. \
        For the surroundings of one file, use aeromd_get_neighborhood.";
    type Output = GraphView;

    fn run(self, context: &Context) -> Result<GraphView, ToolError> {
        let only: Vec<_> = self.only.iter().map(|it| it.0).collect();
        let mut lens = Lens::default()
            .only(&only)
            .hide(self.hide.iter().map(|it| it.0))
            .filter(&self.query)
            .fold(self.fold)
            .max_nodes(self.max_results.0)
            .max_edges(self.max_edges.0)
            .max_bytes(context.limits().graph_bytes);
        let mut snapshot = context.select(&self.glob.0, context.task())?.snapshot().clone();
        if let Some(path) = &self.path {
            snapshot = snapshot.including(path, context.task())?;
            snapshot.facts(path)?;
            lens = lens.active(snapshot.path(path)?);
        }
        let graph = snapshot.graph().within(&self.glob.0);
        let whole = View::from(&graph);
        #[cfg(feature = "github")]
        let whole = match context.work_graph(crate::github::ItemFilter::Open, crate::Fetch::Never) {
            Ok((work, _)) => work.extend(whole),
            // A host with no connection has no capture either.
            Err(_) => whole,
        };
        let projection = whole.project(&lens);

        let view = &projection.view;
        let layout = self.layout.map(|Choice(arrangement)| match arrangement {
            Arrangement::Network => Simulation::new(view, self.preset.0).settle(),
            still => Layout::new(view, still),
        });
        let nodes = view.nodes().iter().enumerate().map(|(place, node)| {
            let point = layout.as_ref().map(|it| it.points()[place].rounded());
            PlacedNode { node: node.clone(), x: point.map(|[x, _]| x), y: point.map(|[_, y]| y) }
        });
        Ok(GraphView {
            nodes: nodes.collect(),
            edges: view.edges().into(),
            total_nodes: projection.total_nodes,
            total_edges: projection.total_edges,
            omitted: projection.omitted,
            truncated: projection.is_truncated(),
            coverage: context.covered(&graph.coverage),
        })
    }
}
