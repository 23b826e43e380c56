//! From a folder to a checked graph: `cargo run --example summary -- FOLDER`.
#![expect(clippy::print_stdout, reason = "an example prints what it finds")]

use aeromd::{CheckOptions, Workspace};

fn main() -> Result<(), aeromd::Error> {
    let folder = std::env::args().nth(1).unwrap_or_else(|| ".".into());
    let snapshot = Workspace::open(folder)?.snapshot();

    let graph = snapshot.graph();
    println!("{} files, {} edges; {}", graph.nodes.len(), graph.edges.len(), graph.coverage);
    for (node, sources) in graph.most_linked(5) {
        println!("{sources:>6}  {}", node.id);
    }
    for problem in snapshot.check(&CheckOptions::default()).problems {
        println!("{problem}");
    }
    Ok(())
}
