//! Our side of the `layout` suite: `force GRAPH.json` settles a graph export and prints its places.

use std::io::Write;
use std::time::Instant;

use aeromd::Workspace;
use aeromd::view::{Preset, Simulation, View, ViewEdge};
use serde::Deserialize;

#[derive(Default, Deserialize)]
struct Export {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
}

#[derive(Deserialize)]
struct Edge {
    source: String,
    target: String,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let export: Export = match std::env::args().skip(1).find(|argument| argument != "--bench") {
        Some(path) => serde_json::from_slice(&std::fs::read(path)?)?,
        None => Export::default(),
    };
    let files = Workspace::from_files(export.nodes.iter().map(|node| (&node.id, "")))?;
    let edges = export.edges.iter().map(|edge| ViewEdge::new(&edge.source, &edge.target, []));
    let view = View::from(&files.snapshot().graph()).extended([], edges);

    let started = Instant::now();
    let layout = Simulation::new(&view, Preset::Balanced).settle();
    let seconds = started.elapsed().as_secs_f64();
    let places =
        view.nodes().iter().zip(layout.points()).map(|(node, point)| (&node.id, point.rounded()));
    let result = serde_json::json!({"seconds": seconds, "places": places.collect::<Vec<_>>()});
    Ok(writeln!(std::io::stdout(), "{result}")?)
}
