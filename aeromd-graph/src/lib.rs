//! The live graph of a repository: its documents and code, joined by their links and imports.
//!
//! A host tells a [`Workspace`] what changed and asks a [`Snapshot`] what is true.
//!
//! ```
//! use aeromd_graph::{Change, Workspace};
//!
//! let mut workspace = Workspace::from_files([("docs/home.md", "See [[setup]].")])?;
//! let broken = workspace.snapshot().problems("docs/home.md")?;
//! assert_eq!(broken.items[0].message, "`setup` does not exist");
//!
//! // A new file heals the link, and the delta says so.
//! let delta = workspace.apply(Change::write("guides/setup.md", "# Setup"))?;
//! assert_eq!(delta.problems_changed, ["docs/home.md"]);
//!
//! let backlinks = workspace.snapshot().backlinks("guides/setup.md")?;
//! assert_eq!(backlinks.items[0].source, "docs/home.md");
//! assert!(backlinks.coverage.is_complete());
//! # Ok::<(), aeromd_graph::Error>(())
//! ```

mod check;
mod config;
mod error;
mod export;
mod extensions;
mod index;
mod name;
mod occurrences;
mod package;
mod past;
mod query;
mod resolve;
mod selection;
mod setup;
mod snapshot;
mod workspace;

pub use check::{
    Baseline, BaselineError, CheckOptions, CheckReport, Earlier, Problem, ProblemCode, Severity,
};
pub use config::{Config, ConfigError};
pub use error::Error;
#[doc(hidden)]
pub use export::sarif;
pub use export::{Mermaid, MermaidStyle};
pub use extensions::{HostPath, HostRule, RuleResult};
pub use index::caseless;
pub use name::UnknownName;
pub use occurrences::{
    Doubt, FileOccurrences, Loader, Occurrence, PackageGraph, Text, Verdict, is_configuration,
    is_record,
};
pub use package::{Audience, Dependency, ImpliedImport, Package};
pub use past::Past;
/// The version that [`Graph::to_petgraph`] is for.
pub use petgraph;
pub use query::{
    Attempt, Backlinks, Cycle, Dependents, Destination, Direction, Edge, Evidence, Explanation,
    FileCategory, Graph, Hub, IndirectImport, KindSet, Neighborhood, Node, PathPattern,
    PathReference, Reached, Role, TagUse, TagUses, Traversal, Unreached,
};
pub use resolve::site::{NoRedirects, Redirect, Site};
pub use resolve::{Resolution, Rule, encode_path};
pub use selection::Selection;
pub use snapshot::Snapshot;
pub use workspace::{Change, Delta, Workspace, WorkspaceBuilder};
