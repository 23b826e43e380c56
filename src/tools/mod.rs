//! AeroMD as tools: a host lists [`Descriptor`]s, forwards JSON, and gets an [`Envelope`] back.
//!
//! ```
//! use aeromd::Workspace;
//! use aeromd::tools::{Context, Registry};
//! use serde_json::json;
//!
//! let workspace = Workspace::from_files([("a.md", "[[b]]"), ("b.md", "")])?;
//! let registry = Registry::new();
//! assert!(registry.descriptors().any(|tool| tool.name == "aeromd_get_backlinks"));
//!
//! let context = Context::new(workspace.snapshot());
//! let envelope = registry.invoke("aeromd_get_backlinks", json!({"path": "b.md"}), &context);
//! assert_eq!(envelope.to_json()["data"]["references"][0]["source"], "a.md");
//! # Ok::<(), aeromd::Error>(())
//! ```
//!
//! Each tool is a thin adapter over a typed call, in one file of this module. It adds the
//! [`ResponseLimits`](crate::ResponseLimits), which typed calls do not have.

mod agent;
mod changes;
#[cfg(feature = "codemap")]
mod codemaps;
mod context;
mod coverage;
mod descriptor;
mod editor_context;
mod edits;
mod envelope;
mod error;
mod failures;
#[cfg(feature = "github")]
mod github;
mod graph;
mod input;
mod navigation;
mod output;
mod reference;
mod registry;
mod repository;
#[cfg(feature = "schema")]
mod result_schema;
#[cfg(feature = "review")]
mod review;
mod schema;
mod search;

pub use context::Context;
pub use descriptor::{Annotations, Area, Descriptor};
pub use envelope::Envelope;
pub use error::{ErrorCode, ToolError};
pub use registry::Registry;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A built-in tool. The type is its input, and the doc comments of its fields are their schema's
/// descriptions.
trait Tool: DeserializeOwned + schemars::JsonSchema + 'static {
    const NAME: &str;
    const TITLE: &str;
    const AREA: Area;
    /// When to pick this tool over its neighbours. Every word lands in a model's context.
    const DESCRIPTION: &str;
    const EFFECT: Effect = Effect::Reads;
    const USES_GRAPH: bool = true;

    /// The `data` of its result. The doc comments in it become the reference of results.
    type Output: Data;

    fn run(self, context: &Context) -> Result<Self::Output, ToolError>;
}

/// What a built-in tool can return: with the `schema` feature, only what has a schema.
#[cfg(feature = "schema")]
trait Data: Serialize + schemars::JsonSchema {}
#[cfg(feature = "schema")]
impl<T: Serialize + schemars::JsonSchema> Data for T {}
#[cfg(not(feature = "schema"))]
use Serialize as Data;

/// What a built-in tool does besides answering.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "github"), allow(dead_code, reason = "the tools that fetch are optional"))]
enum Effect {
    Reads,
    Fetches,
    Writes,
    WritesAndFetches,
}

fn add_built_in(registry: &mut Registry) {
    repository::add_to(registry);
    graph::add_to(registry);
    changes::add_to(registry);
    search::add_to(registry);
    navigation::add_to(registry);
    edits::add_to(registry);
    #[cfg(feature = "review")]
    review::add_to(registry);
    #[cfg(feature = "github")]
    github::add_to(registry);
    #[cfg(feature = "codemap")]
    codemaps::add_to(registry);
    registry.add_built_in::<editor_context::GetEditorContext>();
}
