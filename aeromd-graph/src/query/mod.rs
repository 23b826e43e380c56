//! The questions that a snapshot answers. Each module adds its methods to [`crate::Snapshot`].

mod barrels;
mod coverage;
mod declarations;
mod dependents;
mod explain;
mod graph;
mod hubs;
mod kinds;
mod mentions;
mod paths;
mod references;
mod resolve;
mod role;
mod structure;
mod tags;
mod topology;
mod traversal;
mod unreached;
mod urls;

pub use dependents::Dependents;
pub use explain::{Attempt, Explanation};
pub(crate) use graph::edges_from;
pub use graph::{Edge, Graph, Node};
pub use hubs::{Hub, IndirectImport};
pub use kinds::KindSet;
pub use mentions::Backlinks;
pub use paths::{PathPattern, PathReference};
pub use references::Evidence;
pub(crate) use references::range_of;
pub use resolve::Destination;
pub use role::{FileCategory, Role};
pub use structure::Cycle;
pub use tags::{TagUse, TagUses};
pub(crate) use topology::Topology;
pub use traversal::{Direction, Neighborhood, Reached, Traversal};
pub use unreached::Unreached;
