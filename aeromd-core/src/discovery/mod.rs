//! Finds a workspace's files, the same way on a disk, in memory and under unsaved buffers.

mod rules;
mod walker;

pub use rules::{DiscoveryRules, FolderRules};
pub use walker::{Entry, Status, Walker};
