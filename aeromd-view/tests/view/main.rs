//! The view crate's tests, in one binary so that they link once.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod trees;
mod views;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn open(files: &[(&str, &str)]) -> aeromd_graph::Snapshot {
    aeromd_graph::Workspace::from_files(files.iter().copied()).unwrap().snapshot()
}
