//! Follows what the editor does to its buffers, files and folders.

use aeromd::{Change, Config, Task, WorkspacePath};
use serde_json::Value;

use crate::Host;
use crate::session::Session;
use crate::wire::{self, Fault, params};

impl Session {
    pub(crate) fn notified(
        &mut self,
        method: &str,
        input: &Value,
        host: &impl Host,
    ) -> Result<(), Fault> {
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
            "workspace/didChangeWorkspaceFolders" => {
                self.follow_folders(&params::<wire::Folders>(input)?.event, host)
            }
            _ if method.starts_with("textDocument/did") => {
                self.follow_buffer(method, params(input)?)
            }
            _ => Ok(()),
        }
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

    fn follow_folders(
        &mut self,
        event: &wire::FolderChange,
        host: &impl Host,
    ) -> Result<(), Fault> {
        let is_kept = |uri: &&String| {
            event.removed.iter().all(|it| it.uri.trim_end_matches('/') != uri.trim_end_matches('/'))
        };
        let added = event.added.iter().map(|it| &it.uri);
        let folders: Vec<_> = self.folders.iter().filter(is_kept).chain(added).cloned().collect();
        let delta = self.workspace.set_roots(host.roots(&folders)?, &Task::default())?;
        self.folders = folders;
        self.publish(delta.problems_changed)
    }

    fn follow_buffer(&mut self, method: &str, input: wire::Synced) -> Result<(), Fault> {
        let (snapshot, document) = (self.workspace.snapshot(), input.text_document);
        let path = snapshot.path(wire::file(&document.uri)?)?;
        let version = document.version.or(snapshot.buffer_version(&path));
        let opened = version
            .zip(document.text.or(input.text))
            .map(|(version, text)| Change::open(&path, version, text));
        let changes = match (method, version) {
            ("textDocument/didChange", Some(version)) => {
                vec![Change::edit(&path, version, input.content_changes, self.client.encoding)]
            }
            ("textDocument/didOpen", _) => Vec::from_iter(opened),
            ("textDocument/didSave", _) => {
                opened.into_iter().chain([Change::save(&path)]).collect()
            }
            ("textDocument/didClose", _) => vec![Change::close(&path)],
            _ => return Ok(()),
        };
        self.apply(changes, [path])
    }
}
