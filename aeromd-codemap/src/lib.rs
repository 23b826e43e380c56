//! Codemaps: nested traces of how something in a repository works, each tied to lines of code.
//!
//! A [`Mapper`] has a [`Model`] research the workspace and write a map. Whoever wrote it,
//! [`verify`] checks a map against the workspace with no model, and a [`Library`] keeps it and
//! tells what has gone stale.
//!
//! ```
//! use aeromd_codemap::{Codemap, Evidence, Location, Trace, verify};
//! use aeromd_graph::Workspace;
//!
//! let snapshot = Workspace::from_files([("cart.py", "def total(items):\n    return sum(items)\n")])?.snapshot();
//! let map = Codemap::new("How is a cart priced?", vec![
//!     Trace::new("t1", "The total", "Adds the items up.", vec![Location::new("cart.py", 1, 2)]),
//!     Trace::new("t2", "Tax", "Adds tax.", vec![Location::new("cart.py", 3, 9)]),
//! ]);
//!
//! let report = verify(&snapshot, map, &Default::default())?;
//! let evidence: Vec<_> = report.codemap().traces.iter().map(Trace::evidence).collect();
//! assert_eq!(evidence, [Evidence::Symbol, Evidence::None]);
//! assert!(report.to_markdown("").contains("[cart.py:1-2](cart.py#L1-L2)"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anchors;
mod calls;
mod cited;
mod claims;
mod compare;
mod diagram;
mod drift;
mod error;
mod flows;
mod format;
mod generate;
mod library;
mod mapper;
mod markdown;
mod model;
mod prose;
mod quiz;
mod reply;
mod report;
mod schema;
mod suggest;
mod tree;
mod verify;

pub use calls::{map_call_path, map_calls};
pub use claims::{Claim, Support};
pub use compare::{Comparison, Match, Side, compare};
pub use diagram::Flowchart;
pub use drift::Drift;
pub use error::CodemapError;
pub use format::{
    Codemap, Confidence, Diagram, Edge, Evidence, FORMAT_VERSION, Location, LogEntry, Mode,
    ModelInfo, Repo, Trace,
};
pub use library::{Library, Listing, Summary};
pub use mapper::{Answer, Limits, Mapper};
pub use model::{Backend, ChatModel, Message, Model, ModelError, Prompt, Reply, Speaker};
pub use quiz::{Grade, Question, QuestionKind, Recall};
pub use report::{Check, Report, Step, TraceStatus};
pub use suggest::{Suggestion, suggest};
pub use verify::verify;
