//! How to change files without breaking what refers to them: renames, moves, replacements and fixes.
//!
//! A change is first an [`EditPlan`], a value that is bound to the texts it was made from. Its
//! [`Preview`] says what it would break. A [`Journal`] writes it, with the host's approval.
//!
//! ```
//! use aeromd_core::Task;
//! use aeromd_graph::Workspace;
//!
//! let mut workspace = Workspace::from_files([("home.md", "[Set up](setup.md#linux)"), ("setup.md", "# Linux")])?;
//! let (snapshot, task) = (workspace.snapshot(), Task::default());
//!
//! let preview = aeromd_edit::plan_moves(&snapshot, &[("setup.md", "guides/install.md")], &task)?;
//! assert!(preview.diff.contains("+[Set up](guides/install.md#linux)"));
//!
//! // This tries the plan in memory.
//! workspace.apply_all(preview.plan.changes(&snapshot, &task)?, &task)?;
//! assert_eq!(workspace.snapshot().graph().edges[0].target, "guides/install.md");
//! # Ok::<(), aeromd_edit::EditError>(())
//! ```
//!
//! A planner takes a snapshot, or a symbol graph whose work is then shared.

mod concern;
mod dead;
mod error;
mod extent;
mod fixes;
mod heading;
mod languages;
mod links;
mod location;
mod mentions;
mod moves;
mod plan;
mod relocation;
mod rename;
mod replacement;
mod rewriter;
mod symbol_edit;
mod text;

pub use concern::{Category, Concern, ConcernCode};
pub use dead::plan_deletion;
pub use error::EditError;
pub use fixes::{QuickFix, plan_fixes, plan_unsafe_fixes, quick_fixes};
pub use heading::{Heading, plan_heading_rename};
pub use links::{LinkStyle, Speller, link_fragment, link_text};
pub use location::{Document, Location};
pub use mentions::Mention;
pub use moves::{plan_made_moves, plan_moves, plan_redirected_moves};
pub use plan::{
    Applied, Creation, Deletion, Doubts, Draft, EditPlan, FileEdit, Journal, Move, PlanCache,
    PlanError, Preview, Settlement, TextEdit, Unfinished,
};
pub use relocation::{new_file_for, plan_symbol_moves};
pub use rename::{Include, plan_rename};
pub use replacement::{Replacement, plan_replacements};
pub use symbol_edit::{Placement, plan_symbol_edit};
