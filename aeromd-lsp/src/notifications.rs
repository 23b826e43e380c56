//! Follows what the editor does to its buffers and files.

use aeromd::{Change, Config, Task, WorkspacePath};
use serde_json::Value;

use crate::session::Session;
use crate::wire::{self, Fault, params};

impl Session {
    pub(crate) fn notified(&mut self, method: &str, input: &Value) -> Result<(), Fault> {
        let snapshot = self.workspace.snapshot();
        let inside = |uri: &str| snapshot.path(wire::file(uri).ok()?).ok();
        match method {
            "initialized" => {
                // A refused configuration affects every file, so it is shown though it is not open.
                let refused = snapshot.coverage().analysis.skipped.into_iter();
                self.publish(refused.map(|gap| gap.path).filter(|it| it.name() == Config::FILE))?;
                self.sync()
            }
            "workspace/didChangeWatchedFiles" => {
                let wire::Watched { changes } = params(input)?;
                self.apply(changes.iter().filter_map(|it| inside(&it.uri)).map(Change::reload), [])
            }
            "workspace/didRenameFiles" => {
                let wire::Renames { files } = params(input)?;
                let moves =
                    files.iter().filter_map(|it| inside(&it.old_uri).zip(inside(&it.new_uri)));
                moves.into_iter().try_for_each(|(from, to)| self.follow_move(&from, &to))
            }
            // The editor can keep the buffer of a deleted file, which counts again at its next edit.
            "workspace/didDeleteFiles" => {
                let wire::Deletions { files } = params(input)?;
                let paths = files.iter().filter_map(|it| inside(&it.uri));
                self.apply(paths.flat_map(|path| [Change::save(&path), Change::reload(&path)]), [])
            }

            _ => Ok(()),
        }
    }

    /// Applies changes to the buffer of a document, and sends its problems even if they are as before.
    pub(crate) fn follow(
        &mut self,
        uri: &str,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<(), Fault> {
        self.apply(changes, self.path(uri))
    }

    fn apply(
        &mut self,
        changes: impl IntoIterator<Item = Change>,
        buffers: impl IntoIterator<Item = WorkspacePath>,
    ) -> Result<(), Fault> {
        let delta = self.workspace.apply_all(changes, &Task::default())?;
        self.publish(delta.problems_changed.into_iter().chain(buffers))
    }

    /// Some editors close and open the buffers before they say this, and some afterwards.
    fn follow_move(&mut self, from: &WorkspacePath, to: &WorkspacePath) -> Result<(), Fault> {
        let snapshot = self.workspace.snapshot();
        let is_open = |file: &WorkspacePath| {
            file.below(from).is_some() && snapshot.buffer_version(file).is_some()
        };
        let buffers = snapshot.files().iter().any(is_open).then(|| Change::rename(from, to));
        self.apply(buffers.into_iter().chain([Change::reload(from), Change::reload(to)]), [])
    }
}
