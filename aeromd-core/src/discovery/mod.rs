//! Finds a workspace's files, the same way on a disk, in memory and under unsaved buffers.

mod ignores;
mod rules;
mod walker;

#[cfg(feature = "disk")]
pub(crate) use ignores::CLONE_EXCLUDES;
pub use ignores::{GIT_IGNORE_FILES, Patterns, PatternsError};
pub use rules::{DiscoveryRules, FolderRules};
pub use walker::{Entry, Status, Walker};
