use std::io;

use aeromd_core::WorkspacePath;

use super::Applied;

/// Why a plan was not made or applied. Only [`Write`](Self::Write) can leave anything changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// A choice of doubts matches none.
    #[error("the plan has no doubt {0}; choose among those that it lists")]
    NoSuchDoubt(String),
    /// The plan is not as it was made.
    #[error("the plan is damaged: {0}; pass it exactly as it was returned, or plan again")]
    Damaged(String),
    /// A later release made the plan.
    #[error(
        "the plan has format version {0}, which this release cannot read; upgrade, or plan again"
    )]
    Newer(u64),
    /// Two parts of the plan touch the same text or file.
    #[error("two changes overlap in `{0}`; make them in separate plans")]
    Overlap(WorkspacePath),
    /// There is nothing to do.
    #[error("the plan would change nothing; check the position and the new text")]
    Empty,
    /// A file is no longer what the plan was made from.
    #[error("`{0}` changed after the plan was made; plan again")]
    Stale(String),
    /// A file that the plan depends on, without editing it, came, went or changed.
    #[error("a source file was added, changed or removed after the plan was made; plan again")]
    StaleScope,
    /// Something is in the way of a new name.
    #[error("`{0}` already exists; choose another name")]
    Exists(WorkspacePath),
    /// The file has an unsaved buffer.
    #[error("`{0}` has unsaved changes; save it, or let the editor apply the plan")]
    Unsaved(WorkspacePath),
    /// Writing the file would lose bytes that could not be decoded.
    #[error("`{0}` has bytes that are not UTF-8, which an edit would lose; save it as UTF-8")]
    Encoding(WorkspacePath),
    /// The host's user said no.
    #[error("the plan was not approved; ask the user what to change")]
    NotApproved,
    /// A file system would refuse the name.
    #[error("a name in `{0}` is longer than 255 bytes; choose a shorter one")]
    TooLong(WorkspacePath),
    /// No plan is kept under this id.
    #[error("no plan is kept under the id `{0}`; plan again, or pass the whole plan")]
    UnknownId(String),
    /// An earlier plan was only partly written.
    #[error("the plan `{id}` ({title}) was only partly written; finish it or undo it first")]
    #[non_exhaustive]
    Unfinished {
        /// Its id.
        id: String,
        /// Its title.
        title: String,
    },
    /// There is no plan to undo or to finish.
    #[error("no such plan is on record; only the last one is, until it is undone")]
    NoRecord,
    /// The host's store failed.
    #[error("cannot keep the record that makes a plan safe to write: {0}; mend the host's store")]
    Store(#[source] io::Error),
    /// A write failed. Those before it were taken back, unless that failed too.
    #[error("cannot write `{path}`: {source}; {done}, so mend the cause and try again")]
    #[non_exhaustive]
    Write {
        /// The file that failed, which is unchanged.
        path: WorkspacePath,
        /// The cause.
        source: io::Error,
        /// What could not be taken back.
        done: Box<Applied>,
    },
}
