//! History, read through Git.
//!
//! A [`Repository`] answers questions about the checkout that a root lies in. It fetches nothing,
//! and runs no filter, hook or helper that the repository configures.
//!
//! ```no_run
//! # #[cfg(all(feature = "disk", feature = "git"))] {
//! use aeromd_core::git::{GitCommand, Repository};
//! use aeromd_core::{Root, Task};
//!
//! let root = Root::disk(".")?;
//! let repository = Repository::open(&GitCommand, &root, &Task::default())?;
//! let base = repository.merge_base("main", "HEAD")?;
//! for change in repository.changes(&base, None)? {
//!     println!("{:?} {}", change.kind, change.path);
//! }
//! // A workspace over this root is the workspace as it was.
//! let past = Root::new(root.name(), repository.files(&base)?);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ancestry;
mod blame;
mod changes;
#[cfg(feature = "git")]
mod command;
mod error;
mod log;
mod objects;
mod repository;
mod revision;
#[cfg(feature = "disk")]
mod sparse;

use std::io::{self, Read, Write};
use std::ops::Deref;

pub use ancestry::{Ancestry, Lineage};
pub use blame::{Removal, Stamped};
pub use changes::{ChangeKind, ChangedPath};
#[cfg(feature = "git")]
pub use command::GitCommand;
pub use error::GitError;
pub use log::{Log, LoggedChange, LoggedCommit};
pub use repository::Remote;
pub use repository::Repository;
pub use revision::RevisionFiles;

use crate::{ProviderError, Root, Task};

/// Runs Git for a root. A host without Git gives none, and hands in finished values instead.
pub trait Git: Send + Sync {
    /// Runs `git` with `arguments` in the root's folder, and returns its standard output. A
    /// failure carries what Git said.
    ///
    /// # Errors
    /// If Git cannot be run or fails, or the task is stopped.
    fn run(
        &self,
        root: &Root,
        arguments: &[&str],
        input: &[u8],
        task: &Task,
    ) -> Result<Vec<u8>, ProviderError>;

    /// The same for output that is text, without its last line break.
    ///
    /// # Errors
    /// If Git cannot be run or fails, or the task is stopped.
    fn text(&self, root: &Root, arguments: &[&str], task: &Task) -> Result<String, ProviderError> {
        let output = self.run(root, arguments, &[], task)?;
        Ok(String::from_utf8_lossy(output.strip_suffix(b"\n").unwrap_or(&output)).into())
    }

    /// Starts `git` likewise, and leaves it running until the result is dropped. With the default,
    /// `None`, each object of a revision takes a [`run`](Self::run) of its own.
    ///
    /// # Errors
    /// If Git cannot be started.
    fn start(&self, _root: &Root, _arguments: &[&str]) -> io::Result<Option<Box<dyn Pipe>>> {
        Ok(None)
    }

    /// The host that SSH would connect to for the host of a remote, which may be an alias from the
    /// user's SSH configuration. With the default, `None`, aliases are not understood.
    fn ssh_host_name(&self, _alias: &str, _task: &Task) -> Option<String> {
        None
    }
}

/// The standard input and output of a running Git.
pub trait Pipe: Read + Write + Send {}

/// A way to hold a [`Git`], such as `&GitCommand` or `Arc<dyn Git>`.
pub trait GitHandle: Deref<Target: Git> + Clone + Send + Sync {}

impl<T: Deref<Target: Git> + Clone + Send + Sync> GitHandle for T {}
