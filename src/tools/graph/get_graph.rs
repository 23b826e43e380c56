use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::github::ItemFilter;
use crate::tools::input::{Bounded, Choice, Glob};
use crate::tools::{Area, Context, Fetch, Tool, ToolError};
use crate::view::{Arrangement, Layout, Lens, NodeKind, Preset, Simulation, View};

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

impl Tool for GetGraph {
    const NAME: &str = "aeromd_get_graph";
    const TITLE: &str = "The graph";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Returns an overview: the best-connected files, or folders, and the edges between them. \
        For the surroundings of one file, use aeromd_get_neighborhood.";

    fn run(self, context: &Context) -> Result<Value, ToolError> {
        let only: Vec<_> = self.only.iter().map(|it| it.0).collect();
        let mut lens = Lens::default()
            .only(&only)
            .hide(self.hide.iter().map(|it| it.0))
            .filter(&self.query)
            .fold(self.fold)
            .max_nodes(self.max_results.0)
            .max_edges(self.max_edges.0)
            .max_bytes(context.limits().graph_bytes);
        let mut snapshot =
            context.snapshot().select(&self.glob.0, context.task())?.snapshot().clone();
        if let Some(path) = &self.path {
            snapshot = snapshot.including(path, context.task())?;
            snapshot.facts(path)?;
            lens = lens.active(snapshot.path(path)?);
        }
        let graph = snapshot.graph().within(&self.glob.0);
        let (work, _) = context.work_graph(ItemFilter::Open, Fetch::Never).unwrap_or_default();
        let projection = work.extend(View::from(&graph)).project(&lens);

        let view = &projection.view;
        let mut data = json!({
            "nodes": view.nodes(),
            "edges": view.edges(),
            "totalNodes": projection.total_nodes,
            "totalEdges": projection.total_edges,
            "omitted": projection.omitted,
            "truncated": projection.is_truncated(),
        });
        if let Some(Choice(arrangement)) = self.layout {
            let layout = match arrangement {
                Arrangement::Network => Simulation::new(view, self.preset.0).settle(),
                still => Layout::new(view, still),
            };
            for (place, point) in layout.points().iter().enumerate() {
                let [x, y] = point.rounded();
                data["nodes"][place]["x"] = x.into();
                data["nodes"][place]["y"] = y.into();
            }
        }
        Ok(context.with_coverage(data, &graph.coverage))
    }
}
