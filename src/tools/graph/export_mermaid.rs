use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::coverage::Covered;
use crate::tools::input::Bounded;
use crate::tools::output::json_bytes;
use crate::tools::{Area, Context, ErrorCode, Tool, ToolError};
use crate::{MermaidStyle, Traversal};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ExportMermaid {
    /// Draw only the surroundings of this file.
    #[serde(alias = "uri", alias = "nodeId")]
    path: Option<String>,
    /// How many edges from that file to go.
    #[serde(default)]
    depth: Bounded<1, 1, 10>,
    /// Add each file's folder to its label.
    #[serde(default)]
    verbose: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(super) struct MermaidExport {
    /// The flowchart.
    mermaid: String,
    /// Set if it is past Mermaid's own limits.
    warning: Option<String>,
    total_nodes: usize,
    total_edges: usize,
    #[serde(flatten)]
    coverage: Covered,
}

impl Tool for ExportMermaid {
    const NAME: &str = "aeromd_export_mermaid";
    const TITLE: &str = "Mermaid diagram";
    const AREA: Area = Area::Graph;
    const DESCRIPTION: &str = "\
        Draws the graph, or one file's surroundings, as a Mermaid flowchart to put in Markdown.";
    type Output = MermaidExport;

    fn run(self, context: &Context) -> Result<MermaidExport, ToolError> {
        let graph = match &self.path {
            Some(path) => {
                let (snapshot, path) = context.file(path)?;
                snapshot.neighborhood(path, Traversal::default().depth(self.depth.0))?.graph
            }
            None => context.graph(),
        };
        let mermaid = graph.to_mermaid(if self.verbose {
            MermaidStyle::Verbose
        } else {
            MermaidStyle::Plain
        });
        // A diagram that was cut would look whole, so it is refused.
        let limit = context.limits().graph_bytes;
        if json_bytes(&mermaid.text) > limit {
            let message = format!(
                "the diagram is larger than {limit} bytes; give a `path`, or a smaller `depth`"
            );
            return Err(ToolError::new(ErrorCode::TooLarge, message));
        }
        Ok(MermaidExport {
            mermaid: mermaid.text,
            warning: mermaid.warning,
            total_nodes: graph.nodes.len(),
            total_edges: graph.edges.len(),
            coverage: context.covered(&graph.coverage),
        })
    }
}
