//! What the server knows once the editor has introduced itself.

use std::collections::BTreeSet;

use aeromd::{Change, Error, PositionEncoding, Task, Workspace, WorkspacePath};
use serde_json::{Value, json};

use crate::Host;
use crate::wire::{self, Fault, notification, params};

pub(crate) struct Session {
    /// The URIs of the editor's folders.
    pub(crate) folders: Vec<String>,
    pub(crate) workspace: Workspace,
    pub(crate) client: Client,
    /// The URIs that the editor shows problems for.
    pub(crate) published: BTreeSet<String>,
    /// The files whose problems are yet to be sent.
    pub(crate) unpublished: BTreeSet<WorkspacePath>,
    pub(crate) outbox: Vec<Value>,
}

/// What the editor takes, and wants.
#[derive(Clone, Copy)]
pub(crate) struct Client {
    pub(crate) encoding: PositionEncoding,
    /// Whether it takes edits that name the version of their buffer.
    pub(crate) takes_versions: bool,
    /// Whether it takes edits that create and rename files.
    pub(crate) takes_file_operations: bool,
    /// Whether names in code are ours to answer for.
    pub(crate) wants_code: bool,
}

impl Session {
    pub(crate) fn start(host: &impl Host, input: &Value, serves_code: bool) -> Result<Self, Fault> {
        let wire::Initialize { root_uri, workspace_folders, capabilities, initialization_options } =
            params(input)?;
        let folders = workspace_folders.filter(|it| !it.is_empty());
        let folders = folders
            .map_or(Vec::from_iter(root_uri), |all| all.into_iter().map(|it| it.uri).collect());

        let offered = capabilities["general"]["positionEncodings"].as_array().into_iter().flatten();
        let preferred =
            offered.filter_map(Value::as_str).find(|it| matches!(*it, "utf-8" | "utf-16"));
        let edits = &capabilities["workspace"]["workspaceEdit"];
        let takes = |kind: &str| {
            edits["resourceOperations"].as_array().is_some_and(|it| it.contains(&kind.into()))
        };
        let client = Client {
            encoding: if preferred == Some("utf-8") {
                PositionEncoding::Utf8
            } else {
                PositionEncoding::Utf16
            },
            takes_versions: edits["documentChanges"] == true,
            takes_file_operations: takes("create") && takes("rename"),
            wants_code: serves_code || initialization_options["code"] == true,
        };
        let (workspace, (published, unpublished, outbox)) =
            (host.open(&folders)?, Default::default());
        Ok(Self { folders, workspace, client, published, unpublished, outbox })
    }

    pub(crate) fn capabilities(&self) -> Value {
        let any_file = json!({"filters": [{"scheme": "file", "pattern": {"glob": "**/*"}}]});
        json!({
            "serverInfo": {"name": "aeromd", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": if self.client.encoding == PositionEncoding::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": {"openClose": true, "change": 2, "save": {"includeText": true}},
                "definitionProvider": true,
                "referencesProvider": true,
                "hoverProvider": true,
                "completionProvider": {"triggerCharacters": ["[", "(", "#", "/", "`"]},
                "codeActionProvider": {"codeActionKinds": ["quickfix", "refactor.move"]},
                "callHierarchyProvider": true,
                "documentLinkProvider": {},
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "renameProvider": {"prepareProvider": true},
                "workspace": {
                    "workspaceFolders": {"supported": true, "changeNotifications": true},
                    "fileOperations": {"willRename": any_file, "didRename": any_file, "didDelete": any_file},
                },
            },
        })
    }

    /// Takes in every write that other programs have finished.
    pub(crate) fn sync(&mut self) -> Result<(), Fault> {
        let delta = self.workspace.sync(&Task::default())?;
        self.publish(delta.problems_changed)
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

    /// A notification has no answer to carry its error, so that goes to the log.
    pub(crate) fn messages_after(&mut self, what: &str, result: Result<(), Fault>) -> Vec<Value> {
        if let Err(fault) = result {
            let message = format!("{what}: {fault}");
            self.outbox
                .push(notification("window/logMessage", &json!({"type": 1, "message": message})));
        }
        std::mem::take(&mut self.outbox)
    }
}
