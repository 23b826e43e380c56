//! The commands that compare the workspace with its history.

pub(crate) mod diff;
pub(crate) mod impact;
pub(crate) mod stale;
