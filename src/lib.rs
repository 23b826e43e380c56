//! One live model of a repository for any host: its documents and code as a graph
//! that can be asked questions and kept current edit by edit.
//!
//! ```
//! use aeromd::{Change, CheckOptions, Workspace};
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
//! let impact = snapshot.impact(["shop/tax.py"])?;
//! assert_eq!(impact.code[0].path, "shop/cart.py");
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
//! | `grammars` | yes | Outlines and symbols. It is `c` (with C++), `csharp`, `go`, `java`, `javascript`, `markdown`, `python-grammar`, `rust` and `typescript` |
//! | `review`, `github`, `codemap` | yes | Those modules and their tools |
//! | `http` | no | `HttpClient`, for hosts that bring no [`Transport`](http::Transport) |
//! | `python` | no | Python definitions, references and diagnostics for [`ide`], with no Python installed |
//! | `lsp` | no | A provider that asks a language server |
//! | `schema` | no | The JSON Schemas of the [`tools`]' results, and `schemars::JsonSchema` for the types in them |
//! | `semantic` | no | A local embedding model for [`search`] |
//!
//! With none, the crate builds for `wasm32-unknown-unknown` and works on files in memory.

pub mod editor;
mod error;
pub mod skills;
mod snapshot;
mod target;
pub mod tools;
#[cfg(feature = "watch")]
mod watch;
mod workspace;

/// Plans and their parts, and what a cursor asks.
pub mod ide {
    pub use aeromd_edit::*;
    pub use aeromd_ide::*;
}

pub use aeromd_changes as changes;
#[cfg(feature = "codemap")]
pub use aeromd_codemap as codemap;
#[cfg(feature = "git")]
pub use aeromd_core::GitCommand;
pub use aeromd_core::{
    Action, Analysis, Approval, ApprovalRequest, Budgets, BufferEdit, CancelToken, Cap, Clock,
    Content, ContentVersion, Coverage, Discovery, DiscoveryRules, EntryKind, FileKind, Files,
    FolderEntry, Found, FrontmatterLimits, Git, GlobError, Interrupted, Language, LanguageInfo,
    LineIndex, LineRange, MemoryFiles, MemoryStore, OuterIgnoreFile, OverlayError, PathError,
    Position, PositionEncoding, Progress, ProviderError, Range, ReadError, ResponseLimits, Root,
    SavedError, SavedFile, Scope, SkipReason, Skipped, SourceText, Span, Stamp, Store,
    SyntaxLimits, Task, Unread, WorkspacePath, Writer, git, http,
};
#[cfg(feature = "disk")]
pub use aeromd_core::{DiskFiles, DiskStore, DiskWriter, SystemClock};
#[cfg(feature = "github")]
pub use aeromd_github as github;
pub use aeromd_graph::{
    Attempt, Backlinks, Baseline, BaselineError, Change, CheckOptions, CheckReport, Config,
    ConfigError, Cycle, Delta, Dependents, Destination, Direction, Doubt, Edge,
    Error as WorkspaceError, Evidence, Explanation, FileCategory, Graph, HostPath, HostRule, Hub,
    KindSet, Loader, Mermaid, MermaidStyle, Neighborhood, Node, Occurrence, PackageGraph, Past,
    PathReference, Problem, ProblemCode, Reached, Resolution, Role, Rule, RuleResult, Selection,
    Severity, Site, Snapshot as FileGraph, TagUse, TagUses, Traversal, UnknownName, Unreached,
    Verdict, petgraph,
};
pub use aeromd_parse as parse;
pub use aeromd_parse::{Generator, ReferenceKind};
#[cfg(feature = "review")]
pub use aeromd_review as review;
pub use aeromd_search as search;
pub use aeromd_symbols as symbols;
pub use aeromd_view as view;
pub use error::Error;
#[cfg(feature = "github")]
pub use snapshot::{CaptureFailure, Fetch};
pub use snapshot::{Comparison, Edit, Snapshot};
pub use target::{Cursor, Declarations, Item, Target};
#[cfg(feature = "watch")]
pub use watch::Watcher;
pub use workspace::{Freshness, Workspace, WorkspaceBuilder, Written};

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

#[cfg(all(doctest, feature = "grammars"))]
#[doc = include_str!("../docs/editing.md")]
struct EditingGuide;

#[cfg(all(doctest, feature = "disk", feature = "git"))]
#[doc = include_str!("../docs/changes.md")]
struct ChangeGuide;

#[cfg(all(doctest, feature = "grammars"))]
#[doc = include_str!("../docs/symbols.md")]
struct SymbolGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/extending.md")]
struct ExtensionGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/views.md")]
struct ViewGuide;
