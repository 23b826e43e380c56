//! An editor that has introduced itself: its folders, its documents, and the workspace that serves each.

use std::collections::BTreeMap;

use aeromd::{Budgets, Change, Freshness, Task, Workspace};
use serde_json::{Value, json};

use crate::Host;
use crate::client::Client;
use crate::session::Session;
use crate::wire::{self, Fault, notification, params};

pub(crate) struct Connection {
    /// The URIs of the editor's folders.
    folders: Vec<String>,
    /// The editor's own texts, by URI. They are kept whatever a workspace makes of them.
    documents: BTreeMap<String, Document>,
    pub(crate) main: Session,
    /// One for each project that holds an open document and is in no root.
    others: Vec<Session>,
    pub(crate) outbox: Vec<Value>,
}

#[derive(Clone, Default)]
struct Document {
    version: i32,
    text: String,
}

impl Connection {
    pub(crate) fn start(host: &impl Host, input: &Value, serves_code: bool) -> Result<Self, Fault> {
        let wire::Initialize { root_uri, workspace_folders, capabilities, initialization_options } =
            params(input)?;
        let client =
            Client::new(&capabilities, serves_code || initialization_options["code"] == true);
        let folders = workspace_folders.filter(|it| !it.is_empty());
        let folders = folders
            .map_or(Vec::from_iter(root_uri), |all| all.into_iter().map(|it| it.uri).collect());
        let mut outbox = Vec::new();
        let folders = usable(host, folders, &mut outbox);
        let main = Session::new(host.open(&folders)?, client, !host.reports_changes());
        Ok(Self { folders, documents: BTreeMap::new(), main, others: Vec::new(), outbox })
    }

    pub(crate) fn answer(&mut self, method: &str, input: &Value) -> Result<Value, Fault> {
        let uri = input["textDocument"]["uri"].as_str().or(input["item"]["uri"].as_str());
        let other = uri
            .filter(|it| !self.main.holds(it))
            .and_then(|uri| self.others.iter_mut().find(|it| it.holds(uri)));
        let session = other.unwrap_or(&mut self.main);
        session.sync()?;
        session.retrying(|session| session.answer(method, input))
    }

    pub(crate) fn notified(
        &mut self,
        method: &str,
        input: &Value,
        host: &impl Host,
    ) -> Result<(), Fault> {
        match method {
            "initialized" => {
                self.main.notified(method, input)?;
                self.ask_for_file_events();
                Ok(())
            }
            "workspace/didChangeWorkspaceFolders" => {
                self.follow_folders(&params::<wire::Folders>(input)?.event, host)
            }
            _ if method.starts_with("textDocument/did") => {
                self.follow_document(method, params(input)?, host)
            }
            _ => {
                if method == "workspace/didRenameFiles" {
                    params::<wire::Renames>(input)?
                        .files
                        .iter()
                        .for_each(|it| self.rename_documents(it));
                }
                self.sessions().try_for_each(|session| session.notified(method, input))
            }
        }
    }

    /// What is waiting to be sent.
    pub(crate) fn take_messages(&mut self) -> Vec<Value> {
        let mut messages = std::mem::take(&mut self.outbox);
        self.sessions().for_each(|session| messages.append(&mut session.outbox));
        messages
    }

    /// A notification has no answer to carry its error, so that goes to the log.
    pub(crate) fn messages_after(&mut self, what: &str, result: Result<(), Fault>) -> Vec<Value> {
        self.outbox.extend(result.err().map(|fault| logged(&format!("{what}: {fault}"))));
        self.take_messages()
    }

    fn sessions(&mut self) -> impl Iterator<Item = &mut Session> {
        [&mut self.main].into_iter().chain(&mut self.others)
    }

    fn ask_for_file_events(&mut self) {
        let has_a_watcher = *self.main.workspace.snapshot().freshness() == Freshness::Watching;
        if self.main.client.can_watch && self.main.looks_for_changes && !has_a_watcher {
            let options = json!({"watchers": [{"globPattern": "**/*"}]});
            let wanted = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
            let mut request =
                notification("client/registerCapability", &json!({"registrations": [wanted]}));
            request["id"] = "watch".into();
            self.outbox.push(request);
        }
    }

    fn follow_document(
        &mut self,
        method: &str,
        input: wire::Synced,
        host: &impl Host,
    ) -> Result<(), Fault> {
        let wire::Synced {
            text_document: wire::Document { uri, version, text },
            content_changes,
            text: saved,
        } = input;
        wire::file(&uri)?;
        if method == "textDocument/didClose" {
            self.documents.remove(&uri);
            let closed = self
                .sessions()
                .filter(|it| it.holds(&uri))
                .try_for_each(|it| it.follow(&uri, [Change::close(&uri)]));
            self.drop_others(false);
            return closed;
        }
        let known = self.documents.get(&uri).cloned();
        let (is_saved, is_open) = (method == "textDocument/didSave", known.is_some());
        let mut document = match (known, text.or(saved)) {
            (known, Some(text)) => Document { text, ..known.unwrap_or_default() },
            (Some(known), None) => known,
            // An editor that never opened the document has edited the text of its file.
            (None, None) => {
                let snapshot = self.session_for(&uri, host)?.workspace.snapshot();
                Document {
                    version: 0,
                    text: snapshot.read(&uri).map(|it| it.into_string()).unwrap_or_default(),
                }
            }
        };
        content_changes
            .iter()
            .for_each(|edit| edit.apply(&mut document.text, self.main.client.encoding));
        document.version = version.unwrap_or(document.version);
        let opened =
            (is_open || !is_saved).then(|| Change::open(&uri, document.version, &*document.text));
        self.documents.extend(opened.is_some().then(|| (uri.clone(), document)));
        let changes = opened.into_iter().chain(is_saved.then(|| Change::save(&uri)));
        self.session_for(&uri, host)?.follow(&uri, changes)
    }

    /// A file in no root is served from the project around it, within an editor's budgets.
    fn session_for(&mut self, uri: &str, host: &impl Host) -> Result<&mut Session, Fault> {
        if self.main.holds(uri) {
            return Ok(&mut self.main);
        } else if let Some(place) = self.others.iter().position(|it| it.holds(uri)) {
            return Ok(&mut self.others[place]);
        }
        let folder = uri.rsplit_once('/').map_or(uri, |it| it.0);
        let builder = host
            .roots(&[folder.into()])?
            .into_iter()
            .fold(Workspace::builder(), |it, root| it.root(root));
        let builder = builder.budgets(Budgets::editor()).tolerate_bad_config();
        let mut workspace = builder.clone().open()?;
        let path = workspace.snapshot().path(uri)?;
        // A link to what a budget has cut off would look broken.
        if !workspace.snapshot().coverage().discovery.complete {
            workspace = builder.scope(aeromd::Scope::default().with(&path)).open()?;
        }
        Ok(self.others.push_mut(Session::new(workspace, self.main.client, true)))
    }

    /// Ends the other sessions: all of them, or those that have no document left.
    fn drop_others(&mut self, is_for_all: bool) {
        let is_idle = |session: &mut Session| {
            is_for_all || self.documents.keys().all(|uri| !session.holds(uri))
        };
        for mut session in self.others.extract_if(.., is_idle) {
            self.outbox.append(&mut session.outbox);
            self.outbox
                .extend(session.published.iter().map(|uri| crate::diagnostics::cleared(uri)));
        }
    }

    fn rename_documents(&mut self, rename: &wire::Rename) {
        let rest = |uri: &str| {
            uri.strip_prefix(&rename.old_uri)
                .filter(|it| it.is_empty() || it.starts_with('/'))
                .map(String::from)
        };
        for (uri, document) in
            Vec::from_iter(self.documents.extract_if(.., |uri, _| rest(uri).is_some()))
        {
            self.documents
                .entry(format!("{}{}", rename.new_uri, rest(&uri).unwrap_or_default()))
                .or_insert(document);
        }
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
        let folders = usable(
            host,
            self.folders.iter().filter(is_kept).chain(added).cloned().collect(),
            &mut self.outbox,
        );
        let delta = self.main.workspace.set_roots(host.roots(&folders)?, &Task::default())?;
        self.folders = folders;
        self.drop_others(true);
        self.main.publish(delta.problems_changed)?;

        // A document can have come into a root, or have left one.
        let mut result = Ok(());
        for (uri, Document { version, text }) in self.documents.clone() {
            let opened = self
                .session_for(&uri, host)
                .and_then(|it| it.follow(&uri, [Change::open(&uri, version, text)]));
            result = result.and(opened);
        }
        result
    }
}

/// The folders that the host can open. One that is absent must not cost the editor the rest.
fn usable(host: &impl Host, mut folders: Vec<String>, outbox: &mut Vec<Value>) -> Vec<String> {
    folders.retain(|folder| {
        let failure = host.roots(std::slice::from_ref(folder)).err();
        outbox.extend(failure.iter().map(|it| logged(&format!("`{folder}` is left out: {it}"))));
        failure.is_none()
    });
    folders
}

fn logged(message: &str) -> Value {
    notification("window/logMessage", &json!({"type": 1, "message": message}))
}
