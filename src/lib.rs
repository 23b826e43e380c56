//! One live model of a repository for any host: its documents and code as a graph
//! that can be asked questions and kept current edit by edit.
//!
//! ```
//! use aeromd::{Change, CheckOptions, Traversal, Workspace};
//!
//! // On the disk, this is `Workspace::open("path/to/repo")`.
//! let mut workspace = Workspace::from_files([
//!     ("README.md", "Start in [the cart](shop/cart.py), then read [[billing]]."),
//!     ("shop/cart.py", "from . import tax"),
//!     ("shop/tax.py", "RATE = 0.2"),
//! ])?;
//!
//! // Ask a snapshot.
//! let snapshot = workspace.snapshot();
//! let impact = snapshot.impact(["shop/tax.py"], Traversal::default())?;
//! assert_eq!(impact.documents[0].id, "README.md");
//! let report = snapshot.check(&CheckOptions::default());
//! assert_eq!(
//!     report.problems[0].to_string(),
//!     "README.md:1:46: error: `billing` does not exist [missing]",
//! );
//!
//! // Change the workspace. The older snapshot stays as it was.
//! workspace.apply(Change::write("docs/billing.md", "# Billing"))?;
//! assert!(workspace.snapshot().check(&CheckOptions::default()).passed);
//! assert!(!snapshot.check(&CheckOptions::default()).passed);
//! # Ok::<(), aeromd::Error>(())
//! ```
//!
//! Every answer carries its [`Coverage`]. An empty list proves absence only when that is complete.
//! The same calls are offered to agents as JSON [`tools`].
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `disk` | yes | Roots on the disk, and the system clock |
//! | `git` | yes | `GitCommand`, which reads history with the `git` on the `PATH` |
//! | `threads` | yes | Work spread over the machine's cores |
//! | `watch` | yes | `Watcher`, which follows changes on the disk |
//! | `http` | no | `HttpClient`, for hosts that bring no [`Transport`](http::Transport) |
//! | `python` | no | Python definitions, references and diagnostics for [`ide`], with no Python installed |
//! | `lsp` | no | A provider that asks a language server |
//! | `schema` | no | The JSON Schemas of the [`tools`]' results, and `schemars::JsonSchema` for the types in them |
//! | `semantic` | no | A local embedding model for [`search`] |
//!
//! With none, the crate builds for `wasm32-unknown-unknown` and works on files in memory.

pub mod editor;
pub mod skills;
pub mod tools;
#[cfg(feature = "watch")]
mod watch;

pub use aeromd_changes as changes;
pub use aeromd_codemap as codemap;
#[cfg(feature = "git")]
pub use aeromd_core::GitCommand;
pub use aeromd_core::{
    Action, Analysis, Approval, ApprovalRequest, Budgets, CancelToken, Cap, Clock, Content,
    ContentVersion, Coverage, Discovery, DiscoveryRules, EntryKind, Files, FolderEntry, Found,
    FrontmatterLimits, Git, GlobError, Interrupted, Language, LanguageInfo, LineIndex, LineRange,
    MemoryFiles, MemoryStore, Nature, OuterIgnoreFile, OverlayError, PathError, Position, Progress,
    ProviderError, Range, ReadError, ResponseLimits, Root, SavedError, SavedFile, Scope,
    SkipReason, Skipped, SourceText, Span, Stamp, Store, SyntaxLimits, Task, Unread, WorkspacePath,
    Writer, git, http,
};
#[cfg(feature = "disk")]
pub use aeromd_core::{DiskFiles, DiskStore, DiskWriter, SystemClock};
pub use aeromd_github as github;
pub use aeromd_graph::{
    Aside, Baseline, BaselineError, Change, CheckOptions, CheckReport, Config, ConfigError, Cycle,
    Delta, Direction, Edge, Error, Evidence, Graph, Hub, Impact, KindSet, Mermaid, MermaidStyle,
    Neighborhood, Node, Past, Problem, ProblemCode, Reached, Resolution, Role, Rule, Selection,
    Severity, Site, Snapshot, TagUse, TagUses, Target, Traversal, UnknownName, Unreached,
    Workspace, WorkspaceBuilder, petgraph, view,
};
pub use aeromd_ide as ide;
pub use aeromd_parse as parse;
pub use aeromd_parse::{Generator, ReferenceKind};
pub use aeromd_review as review;
pub use aeromd_search as search;
pub use aeromd_symbols as symbols;
#[cfg(feature = "watch")]
pub use watch::Watcher;

/// Runs the README's example as a test.
#[cfg(all(doctest, feature = "disk"))]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "watch"))]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[cfg(doctest)]
#[doc = include_str!("../docs/adapters.md")]
struct AdapterGuide;

#[cfg(all(doctest, feature = "disk", feature = "git"))]
#[doc = include_str!("../docs/git.md")]
struct GitGuide;

#[cfg(all(doctest, feature = "disk", feature = "git"))]
#[doc = include_str!("../docs/changes.md")]
struct ChangeGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/symbols.md")]
struct SymbolGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/views.md")]
struct ViewGuide;
