//! The facade's tests, in one binary so that they link once.
#![expect(clippy::panic, clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod coverage;
mod editor;
mod limits;
mod reference;
mod registry;
#[cfg(feature = "full")]
mod released;
#[cfg(feature = "schema")]
mod result_reference;
#[cfg(feature = "full")]
mod schemas;
mod search;
mod stored;
mod tools;
#[cfg(feature = "full")]
mod tour;
#[cfg(feature = "watch")]
mod watch;

use aeromd::tools::{Context, Registry, ToolError};
use aeromd::{Budgets, MemoryFiles, Root, Workspace};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// A workspace in memory at `/repo`, with the built-in tools.
struct Host {
    registry: Registry,
    context: Context,
}

impl Host {
    fn new(files: &[(&str, &str)]) -> Self {
        Self::with_budgets(files.iter().copied(), Budgets::default())
    }

    fn with_budgets(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Vec<u8>>)>,
        budgets: Budgets,
    ) -> Self {
        let root = Root::new("repo", MemoryFiles::from_iter(files)).located_at("/repo");
        let workspace = Workspace::builder().root(root).budgets(budgets).open().unwrap();
        Self { registry: Registry::new(), context: Context::new(workspace.snapshot()) }
    }

    fn try_call(&self, tool: &str, input: Value) -> Result<Value, ToolError> {
        self.registry.invoke(&format!("aeromd_{tool}"), input, &self.context).result
    }

    fn call(&self, tool: &str, input: Value) -> Value {
        self.try_call(tool, input).unwrap()
    }

    fn error(&self, tool: &str, input: Value) -> ToolError {
        self.try_call(tool, input).unwrap_err()
    }
}

/// One field of each object in a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
