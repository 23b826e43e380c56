use std::process::ExitCode;
use std::time::Instant;

use aeromd::view::{Arrangement, Layout, Lens, View};
use aeromd::{Graph, MermaidStyle, Traversal};
use clap::{Args, ValueEnum};

use crate::failure::Failure;
use crate::{output, summary, workspace};

#[derive(Args)]
pub(crate) struct Options {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Take in templates, styles, manifests, scripts and the files that they name
    #[arg(long, conflicts_with = "around")]
    all: bool,
    /// Keep only this file and its surroundings
    #[arg(long, value_name = "PATH")]
    around: Option<String>,
    /// How many edges from that file to go
    #[arg(long, default_value_t = 1, requires = "around")]
    depth: usize,
    /// How to arrange an SVG: grouped, network, radial or hierarchical
    #[arg(long, default_value_t)]
    layout: Arrangement,
    /// Past this many nodes in an SVG, fold files into their folders
    #[arg(long, value_name = "COUNT", default_value_t = 3000)]
    max_nodes: usize,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Summary,
    Json,
    Mermaid,
    MermaidVerbose,
    Dot,
    Svg,
}

pub(crate) fn run(workspace: &workspace::Options, options: &Options) -> Result<ExitCode, Failure> {
    let started = Instant::now();
    let (snapshot, working_directory) = workspace.project()?;
    let graph = match &options.around {
        Some(path) => {
            snapshot
                .neighborhood(
                    working_directory.target(&snapshot, path),
                    Traversal::default().depth(options.depth),
                )?
                .graph
        }
        None if options.all => snapshot.whole_graph(snapshot.task())?,
        None => snapshot.graph(),
    };
    output::warn_if_incomplete(&graph.coverage);
    match options.format {
        Format::Summary => {
            output::print(|out| summary::write(out, &snapshot, &graph, started.elapsed()))?
        }
        Format::Json => output::print(|out| graph.write_json(out))?,
        Format::Mermaid => print_mermaid(&graph, MermaidStyle::Plain)?,
        Format::MermaidVerbose => print_mermaid(&graph, MermaidStyle::Verbose)?,
        Format::Svg => {
            let view = folded(&graph, options.max_nodes);
            let svg = view.to_svg(&Layout::new(&view, options.layout));
            output::print(|out| out.write_all(svg.as_bytes()))?;
        }
        Format::Dot => output::print(|out| out.write_all(graph.to_dot().as_bytes()))?,
    }
    // As for the workspace, the system reclaims it faster than freeing it would.
    std::mem::forget(graph);
    Ok(ExitCode::SUCCESS)
}

fn folded(graph: &Graph, max_nodes: usize) -> View {
    let lens = Lens::default().fold(true).max_nodes(max_nodes);
    let projection = View::from(graph).project(&lens.max_edges(max_nodes.saturating_mul(8)));
    if projection.is_truncated() {
        let omitted = projection.omitted;
        output::note(format_args!(
            "warning: {} and {} are folded or left out; raise `--max-nodes` or narrow `--scope`",
            output::counted(omitted.folded + omitted.nodes, "node"),
            output::counted(omitted.edges, "edge"),
        ));
    }
    projection.view
}

fn print_mermaid(graph: &Graph, style: MermaidStyle) -> std::io::Result<()> {
    let mermaid = graph.to_mermaid(style);
    if let Some(warning) = &mermaid.warning {
        output::note(format_args!("warning: {warning}, with `--around PATH`"));
    }
    output::print(|out| write!(out, "{mermaid}"))
}
