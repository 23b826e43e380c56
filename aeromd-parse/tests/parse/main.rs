//! The parse crate's tests, in one binary so that they link once.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod complexity;
mod data;
mod frontmatter;
mod hostile;
mod outline;
mod packages;
mod paths;
mod references;
mod regions;
mod whole_parse;

use aeromd_parse::{Dialect, Facts};
use proptest::test_runner::{Config, RngSeed};

const DIALECTS: [Dialect; 6] = [
    Dialect::Markdown,
    Dialect::Python,
    Dialect::JavaScript,
    Dialect::TypeScript,
    Dialect::Tsx,
    Dialect::Rust,
];

fn scan(text: &str, dialect: Dialect) -> Facts {
    aeromd_parse::scan(text, dialect, Default::default())
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
