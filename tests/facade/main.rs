//! The facade's tests, in one binary so that they link once.
#![expect(clippy::panic, clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod coverage;
mod cursor;
mod declarations;
mod editor;
mod extensions;
#[cfg(all(feature = "lsp", unix))]
mod language_server;
mod limits;
mod providers;
mod reference;
mod registry;
#[cfg(feature = "schema")]
mod result_reference;
#[cfg(feature = "full")]
mod schemas;
mod seam;
mod search;
mod stored;
mod tools;
#[cfg(feature = "full")]
mod tour;
#[cfg(feature = "watch")]
mod watch;
mod workspace;

use aeromd::ide::{Document, Location, Place, Preview};
use aeromd::tools::{Context, Registry, ToolError};
use aeromd::{Budgets, LineIndex, MemoryFiles, Root, Snapshot, Workspace, WorkspaceBuilder};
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
        Self::of(builder(files).budgets(budgets))
    }

    fn of(builder: WorkspaceBuilder) -> Self {
        Self {
            registry: Registry::new(),
            context: Context::new(builder.open().unwrap().snapshot()),
        }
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

fn builder(
    files: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Vec<u8>>)>,
) -> WorkspaceBuilder {
    Workspace::builder().root(Root::new("repo", MemoryFiles::from_iter(files)).located_at("/repo"))
}

fn open(files: &[(&str, &str)]) -> Snapshot {
    Workspace::from_files(files.iter().copied()).unwrap().snapshot()
}

fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, text)| std::fs::write(folder.path().join(path), text).unwrap());
    folder
}

/// The place where `text` first starts in a file.
fn place(snapshot: &Snapshot, path: &str, text: &str) -> Place {
    let source = snapshot.read(path).unwrap();
    let offset = source.as_str().find(text).unwrap() as u32;
    Place::new(snapshot, path, LineIndex::new(source.as_str()).position(offset)).unwrap()
}

/// The workspace with a plan laid over it.
fn after(snapshot: &Snapshot, preview: &Preview) -> Snapshot {
    let task = snapshot.task();
    snapshot.with_changes(preview.plan.changes(snapshot, task).unwrap(), task).unwrap()
}

fn text(snapshot: &Snapshot, path: &str) -> String {
    snapshot.read(path).unwrap().into_string()
}

/// `a.py:1 b.py:3`, counting lines from one.
fn lines(locations: &[Location]) -> String {
    let line = |location: &Location| match &location.document {
        Document::Path(path) => format!("{path}:{}", location.range.start.line + 1),
        Document::Uri(uri) => uri.clone(),
    };
    locations.iter().map(line).collect::<Vec<_>>().join(" ")
}

/// One field of each object in a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
