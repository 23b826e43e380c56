//! Guided review. The reviewer, a person or an agent, judges; this crate freezes what is judged,
//! checks each finding against it, and says what the review did not cover. It runs no model and
//! knows no forge.
//!
//! ```
//! use aeromd_review::{Context, FileChange, Finding, Input, Outcome, Results};
//!
//! let snapshot = aeromd_graph::Workspace::from_files([("tax.py", "RATE = 20\n")])?.snapshot();
//! let mut input = Input::default();
//! input.changes.push(FileChange::new("tax.py", Some("RATE = 0.2\n")));
//! input.inventory_complete = true;
//! let context = Context::prepare(&snapshot, input, &Default::default())?;
//!
//! let mut results = Results::default();
//! results.findings.push(Finding::new("correctness", "tax.py", 1, "RATE = 20", "Callers expect a fraction."));
//! let report = context.finish(&snapshot, results)?;
//! assert_eq!(report.outcome, Outcome::Findings);
//! assert_eq!(report.gaps, ["no check was run"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod approval;
mod context;
mod draft;
mod error;
mod export;
mod finding;
mod git;
mod hunks;
mod input;
mod reach;
mod report;
mod rules;
mod symbols;
mod text;

pub use context::{Context, FrozenFile, RuleSet};
pub use draft::{Attempt, AttemptStatus, Comment, Draft, Edit, Event, FILE_ENDING, Payload};
pub use error::ReviewError;
pub use finding::Finding;
pub use hunks::{FileDiff, Hunk};
pub use input::{FileChange, Input, Omission, OmissionReason};
pub use reach::{Broken, Reach, Totals};
pub use report::{Check, CheckStatus, Outcome, Report, Results, Source};
pub use rules::{Guidance, Level, Origins, Override, Rule, resolve_rules};
pub use symbols::{Caller, ChangedSymbol};

/// The latest version of a context. Each has the earliest version that can hold it: 1 for whole files
/// that are checked out, 2 with hunks or a detached head, and 3 with other symbols or totals.
const CONTEXT_VERSION: u64 = 3;
/// The same for a report and a draft, which take 2 for a suggestion or a removed line.
const REPORT_VERSION: u64 = 2;

/// A hash of a value's JSON. It shows damage, and is no defence against forgery.
fn fingerprint(value: &impl serde::Serialize) -> String {
    aeromd_core::ContentVersion::of(&serde_json::to_string(value).unwrap_or_default()).to_string()
}

fn json_characters(value: &impl serde::Serialize) -> usize {
    serde_json::to_string(value).map_or(usize::MAX, |json| json.chars().count())
}
