//! What an editor asks of a workspace: where a link leads and how to finish one, where a name is
//! defined and used, and how to change files without breaking what refers to them.
//!
//! A change is first an [`EditPlan`], a value that is bound to the texts it was made from.
//! Applying it is a separate call, which needs the host's approval.
//!
//! ```
//! use aeromd_core::Task;
//! use aeromd_graph::Workspace;
//!
//! let mut workspace = Workspace::from_files([("home.md", "[Set up](setup.md#linux)"), ("setup.md", "# Linux")])?;
//! let (snapshot, task) = (workspace.snapshot(), Task::default());
//!
//! let preview = aeromd_ide::plan_move(&snapshot, "setup.md", "guides/install.md", &task)?;
//! assert!(preview.diff.contains("+[Set up](guides/install.md#linux)"));
//!
//! // This tries the plan in memory. `EditPlan::apply` writes it.
//! workspace.apply_all(preview.plan.changes(&snapshot, &task)?, &task)?;
//! assert_eq!(workspace.snapshot().graph().edges[0].target, "guides/install.md");
//! # Ok::<(), aeromd_ide::IdeError>(())
//! ```

mod buffers;
mod columns;
mod concern;
mod error;
mod fixes;
mod links;
#[cfg(feature = "lsp")]
mod lsp;
mod mentions;
mod moves;
mod navigator;
mod plan;
#[doc(hidden)]
pub mod protocol;
mod provider;
#[cfg(feature = "python")]
mod python;
mod rename;
mod replacement;
mod symbol_edit;
mod symbol_provider;
mod symbols;
mod text;

pub use buffers::{BufferEdit, Buffers};
pub use columns::{Columns, PositionEncoding};
pub use concern::{Category, Concern, ConcernCode};
pub use error::IdeError;
pub use fixes::{QuickFix, plan_fixes, plan_unsafe_fixes, quick_fixes};
pub use links::{
    Backlink, Completion, CompletionKind, Completions, Heading, Hover, LinkStyle, RenameTarget,
    backlinks, backlinks_at, complete, heading_at, hover, hover_on_symbol, link_text,
    plan_heading_rename, plan_rename_in_page, reference_at, renamed_at, tag_at,
};
#[cfg(feature = "lsp")]
pub use lsp::LanguageServer;
pub use mentions::Mention;
pub use moves::{plan_made_moves, plan_move, plan_moves};
pub use navigator::Navigator;
pub use plan::{
    Applied, Creation, Deletion, Draft, EditPlan, FileEdit, Journal, Move, PlanError, PlanShelf,
    Preview, TextEdit, Unfinished,
};
pub use provider::{
    Diagnostic, Diagnostics, Document, LanguageProvider, Located, Location, Place, Refactor,
};
#[cfg(feature = "python")]
pub use python::BundledPython;
pub use rename::{Include, plan_rename};
pub use replacement::{Replacement, plan_replacements};
pub use symbol_edit::{Placement, Selector, plan_symbol_edit};
pub use symbols::{WorkspaceSymbol, workspace_symbols};
