//! The graph crate's tests, in one binary so that they link once.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod bad_input;
mod cases;
mod changes;
mod check;
mod config;
mod coverage;
mod discovery;
mod exports;
mod gates;
mod hubs;
mod lists;
mod packages;
mod paths;
mod properties;
mod queries;
mod sites;

use aeromd_graph::{Snapshot, Workspace};
use proptest::test_runner::{Config, RngSeed};

fn open(files: &[(&str, &str)]) -> Snapshot {
    Workspace::from_files(files.iter().copied()).unwrap().snapshot()
}

/// Every edge, as `source -> target`.
fn edges(snapshot: &Snapshot) -> Vec<String> {
    arrows(&snapshot.graph().edges)
}

fn arrows(edges: &[aeromd_graph::Edge]) -> Vec<String> {
    edges.iter().map(|edge| format!("{} -> {}", edge.source, edge.target)).collect()
}

fn on_disk(
    files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path.as_ref());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
