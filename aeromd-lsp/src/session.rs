//! One workspace, and what the editor has been told of it.

use std::collections::BTreeSet;

use aeromd::{Change, Error, Task, Workspace, WorkspacePath};
use serde_json::Value;

use crate::client::Client;
use crate::wire::{self, Fault};

pub(crate) struct Session {
    pub(crate) workspace: Workspace,
    pub(crate) client: Client,
    /// Whether files can change with no word from the host.
    pub(crate) looks_for_changes: bool,
    /// The URIs that the editor shows problems for.
    pub(crate) published: BTreeSet<String>,
    /// The files whose problems are yet to be sent.
    pub(crate) unpublished: BTreeSet<WorkspacePath>,
    pub(crate) outbox: Vec<Value>,
}

impl Session {
    pub(crate) fn new(workspace: Workspace, client: Client, looks_for_changes: bool) -> Self {
        let (published, unpublished, outbox) = Default::default();
        Self { workspace, client, looks_for_changes, published, unpublished, outbox }
    }

    pub(crate) fn path(&self, uri: &str) -> Option<WorkspacePath> {
        self.workspace.snapshot().path(wire::file(uri).ok()?).ok()
    }

    /// Whether a URI lies in one of its roots.
    pub(crate) fn holds(&self, uri: &str) -> bool {
        self.path(uri).is_some()
    }

    /// Takes in every write that other programs have finished.
    pub(crate) fn sync(&mut self) -> Result<(), Fault> {
        let delta =
            self.looks_for_changes.then(|| self.workspace.sync(&Task::default())).transpose()?;
        self.publish(delta.into_iter().flat_map(|it| it.problems_changed))
    }

    /// A file can change on the disk before the watcher says so. It is then read again.
    pub(crate) fn retrying<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        const RETRIES: usize = 3;
        for _ in 0..RETRIES {
            match attempt(self) {
                Err(Fault::Library(Error::Stale(path))) => {
                    let deltas = [
                        self.workspace.apply(Change::reload(path))?,
                        self.workspace.sync(&Task::default())?,
                    ];
                    self.unpublished.extend(deltas.into_iter().flat_map(|it| it.problems_changed));
                }
                result => return result,
            }
        }
        attempt(self)
    }
}
