//! Issues, pull requests and history beside the code.
//!
//! [`GitHub`] makes bounded [`Capture`]s of a repository's work, a [`WorkGraph`] joins them to the
//! workspace's files, [`hotspots`] reads history, and [`work`] is a document to plan in. A host
//! that fetches by itself can hand in captures as JSON:
//!
//! ```
//! use aeromd_github::{Capture, Checkout, WorkGraph};
//! use aeromd_graph::Workspace;
//!
//! let capture: Capture = serde_json::from_str(r#"{
//!     "repository": "acme/shop", "source": "an example", "fetchedAt": "2026-01-05T09:00:00Z",
//!     "items": [{"number": 7, "kind": "pull-request", "title": "Round the tax", "state": "open",
//!                "files": [{"path": "tax.py"}]}]
//! }"#)?;
//! let snapshot = Workspace::from_files([("tax.py", "")])?.snapshot();
//! let work = WorkGraph::new(&snapshot, &[Checkout::new(0, "acme/shop".parse()?)], vec![capture]);
//! assert_eq!(work.touching(&[snapshot.path("tax.py")?])[0].item.title, "Round the tax");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capture;
mod checkout;
mod client;
mod github;
pub mod hotspots;
mod import;
mod mentions;
mod publish;
mod repository;
mod time;
pub mod work;
mod work_graph;

pub use capture::{
    Capture, ChangedFile, Checks, Commit, Item, ItemFilter, ItemKind, Link, Relation, Review, State,
};
pub use checkout::Checkout;
pub use client::{Access, ApiError, Credentials};
pub use github::{Captured, GitHub};
pub use publish::PublishError;
pub use repository::{ItemId, NameError, Repository};
pub use time::{Date, TimeError, Timestamp};
pub use work_graph::{Touch, UnmatchedFile, WorkGraph};

/// Gives a type with `Display` and `FromStr` that text as its JSON.
macro_rules! serde_as_text {
    ($($name:ty),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

serde_as_text!(Date, ItemId, Repository, Timestamp);
