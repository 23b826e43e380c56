//! Repository Work: one JSON file in which people and agents track and plan several repositories.
//!
//! ```
//! use aeromd_github::work::Document;
//!
//! let document = Document::parse(r#"{
//!     "version": 1, "repositories": ["acme/shop"], "schedule": {"start": "2026-01-08"},
//!     "estimates": [{"item": "acme/shop#1", "days": 3}, {"item": "acme/shop#2", "days": 1}],
//!     "links": [{"from": "acme/shop#1", "kind": "blocks", "to": "acme/shop#2"}]
//! }"#)?;
//! let schedule = document.schedule("2026-01-01".parse()?);
//! assert_eq!(schedule.tasks[1].start.to_string(), "2026-01-13");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod document;
mod gantt;
mod parts;
mod related;
mod schedule;
mod update;

pub use board::{Card, Context, ReviewTarget, Ticket};
pub use document::Document;
pub use parts::{Calendar, Estimate, Group, LinkKind, LocalLink, Parts, TicketPrefix};
pub use related::{Related, Tie};
pub use schedule::{Schedule, ScheduledTask};
pub use update::Removal;

use aeromd_core::Interrupted;

use crate::{ApiError, ItemId, Repository};

/// How the name of a work document ends.
pub const FILE_ENDING: &str = ".aerowork.json";

/// Why a document was not read or changed. It is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkError {
    /// The text is not a work document.
    #[error("the work document is damaged: {0}; mend it by hand")]
    Damaged(String),
    /// A later release wrote it.
    #[error("the work document has format version {0}, which this release cannot read; upgrade")]
    Newer(u64),
    /// A value is not allowed.
    #[error("{0}")]
    Invalid(String),
    /// A repository is not one of the document's.
    #[error("`{0}` is not among the document's repositories; add it first")]
    UnknownRepository(Repository),
    /// No snapshot holds the item as it is needed.
    #[error(
        "no snapshot holds `{0}` as needed; refresh or import its repository, and check the number"
    )]
    UnknownItem(ItemId),
    /// The call was stopped.
    #[error(transparent)]
    Api(#[from] ApiError),
}

impl WorkError {
    /// Why the call stopped, if it was cancelled or ran past its deadline.
    pub fn interrupted(&self) -> Option<Interrupted> {
        match self {
            Self::Api(error) => error.interrupted(),
            _ => None,
        }
    }
}
