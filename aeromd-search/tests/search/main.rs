//! The search tests, in one binary so that they link once.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod exact;
#[cfg(feature = "semantic")]
mod model;
mod packs;
mod ranked;
mod semantic;

use aeromd_graph::{Snapshot, Workspace};
use aeromd_search::Ranking;
use proptest::test_runner::{Config, RngSeed};

fn snapshot(files: &[(&str, &str)]) -> Snapshot {
    Workspace::from_files(files.iter().copied()).unwrap().snapshot()
}

fn ids(ranking: &Ranking) -> Vec<&str> {
    ranking.hits.iter().map(|hit| hit.id.as_str()).collect()
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
