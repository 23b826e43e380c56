//! A conversation with one running server.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use aeromd_core::{ContentVersion, ProviderError, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use serde_json::{Value, json};

use super::process::{Message, Process};
use super::wire::{self, uri};
use crate::IdeError;

const POLL: Duration = Duration::from_millis(10);
const METHOD_NOT_FOUND: i64 = -32601;
/// `ContentModified` and `ServerCancelled`: the server's state changed under the request.
const ASK_AGAIN: [i64; 2] = [-32801, -32802];
/// With a growing pause, these take some four seconds, apart from work that the server reports.
const MOST_ATTEMPTS: u32 = 30;

pub(super) struct Connection {
    process: Process,
    name: String,
    last_id: u64,
    /// Nothing else may be sent until the first request is answered.
    is_initialized: bool,
    pub(super) is_broken: bool,
    /// Whether it gives diagnostics when asked, and so may never publish any.
    pub(super) offers_diagnostics: bool,
    /// The snapshot that the server was last told of.
    seen: Snapshot,
    open: BTreeMap<WorkspacePath, ContentVersion>,
    /// The tokens of work that the server has begun and not ended.
    busy: BTreeSet<String>,
    pub(super) published: BTreeMap<WorkspacePath, Value>,
    /// The edits that the server asked for and was refused.
    pub(super) proposed: Vec<Value>,
}

impl Connection {
    pub(super) fn new(process: Process, name: &str, snapshot: &Snapshot, options: &Value) -> Self {
        process.send(
            json!({"id": 0, "method": "initialize", "params": wire::initialize(snapshot, options)}),
        );
        let (open, busy, published, proposed) = Default::default();
        Self {
            process,
            name: name.into(),
            last_id: 0,
            is_initialized: false,
            is_broken: false,
            offers_diagnostics: false,
            seen: snapshot.clone(),
            open,
            busy,
            published,
            proposed,
        }
    }

    pub(super) fn has_roots_of(&self, snapshot: &Snapshot) -> bool {
        self.seen.roots().map(|it| it.location()).eq(snapshot.roots().map(|it| it.location()))
    }

    /// Tells the server of all that differs, and opens `files` and the unsaved buffers.
    pub(super) fn catch_up(
        &mut self,
        snapshot: &Snapshot,
        files: &[WorkspacePath],
        task: &Task,
    ) -> Result<(), IdeError> {
        if !self.is_initialized {
            let answer = self.answer_to(0, task)?;
            self.offers_diagnostics =
                self.result_of(answer)?["capabilities"]["diagnosticProvider"].is_object();
            self.is_initialized = true;
            self.notify("initialized", json!({}));
        }
        let changed = snapshot.nodes_changed_since(&self.seen);
        let events = changed.iter().map(|path| {
            let kind = if snapshot.facts(path).is_err() {
                3
            } else {
                1 + u8::from(self.seen.facts(path).is_ok())
            };
            json!({"uri": uri(snapshot, path), "type": kind})
        });
        if !changed.is_empty() {
            self.notify(
                "workspace/didChangeWatchedFiles",
                json!({"changes": events.collect::<Vec<_>>()}),
            );
        }
        self.seen = snapshot.clone();

        // A server may watch the disk itself, and learn late. An open text it must take as given.
        let unsaved = snapshot.files().into_iter().filter(|path| snapshot.is_unsaved(path));
        let family = |path: &WorkspacePath| wire::language_id(path).map(|it| it.contains("script"));
        let wanted = unsaved
            .chain(changed)
            .chain(files.iter().cloned())
            .filter(|it| family(it) == files.first().and_then(family));
        for path in wanted.chain(self.open.keys().cloned()).collect::<BTreeSet<_>>() {
            let version = snapshot.version(&path);
            if self.open.get(&path) == version.as_ref() {
                continue;
            }
            let uri = uri(snapshot, &path);
            self.published.remove(&path);
            if self.open.remove(&path).is_some() {
                self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
            }
            if let Some(version) = version {
                let text = snapshot.read(&path)?.into_string();
                let document = json!({"uri": uri, "languageId": wire::language_id(&path), "version": 1, "text": text});
                self.notify("textDocument/didOpen", json!({"textDocument": document}));
                self.open.insert(path, version);
            }
        }
        Ok(())
    }

    /// An answer given while the server was still indexing may be partial, so it is asked again.
    pub(super) fn ask_when_idle(
        &mut self,
        method: &str,
        params: &Value,
        task: &Task,
    ) -> Result<Value, ProviderError> {
        loop {
            let answer = self.request(method, params, task)?;
            if self.busy.is_empty() {
                return Ok(answer);
            }
            self.listen_until(task, |it| it.busy.is_empty())?;
        }
    }

    pub(super) fn request(
        &mut self,
        method: &str,
        params: &Value,
        task: &Task,
    ) -> Result<Value, ProviderError> {
        let mut attempts = 0;
        loop {
            (self.last_id, attempts) = (self.last_id + 1, attempts + 1);
            self.process.send(json!({"id": self.last_id, "method": method, "params": params}));
            let answer = self.answer_to(self.last_id, task);
            if answer.as_ref().is_err_and(|error| error.interrupted().is_some()) {
                self.notify("$/cancelRequest", json!({"id": self.last_id}));
            }
            let answer = answer?;
            let code = answer.error.as_ref().and_then(|error| error["code"].as_i64());
            if attempts == MOST_ATTEMPTS || !code.is_some_and(|it| ASK_AGAIN.contains(&it)) {
                return self.result_of(answer);
            }
            self.listen_until(task, |it| it.busy.is_empty())?;
            std::thread::sleep(POLL * attempts);
        }
    }

    pub(super) fn listen_until(
        &mut self,
        task: &Task,
        mut is_done: impl FnMut(&Self) -> bool,
    ) -> Result<(), ProviderError> {
        while !is_done(self) {
            self.next_answer(task)?;
        }
        Ok(())
    }

    fn answer_to(&mut self, id: u64, task: &Task) -> Result<Message, ProviderError> {
        loop {
            if let Some(answer) = self.next_answer(task)?.filter(|it| it.id == Some(id.into())) {
                return Ok(answer);
            }
        }
    }

    fn result_of(&mut self, answer: Message) -> Result<Value, ProviderError> {
        let Some(error) = answer.error else { return Ok(answer.result) };
        self.is_broken = !self.is_initialized;
        let (name, cause) = (&self.name, error["message"].as_str().unwrap_or_default());
        Err(match error["code"].as_i64() {
            Some(METHOD_NOT_FOUND) => ProviderError::Unavailable(format!(
                "`{name}` does not offer this ({cause}); use a server that does"
            )),
            _ => ProviderError::Failed(format!("`{name}` answered: {cause}")),
        })
    }

    /// Waits a moment for a message. It deals with any that is no answer itself.
    fn next_answer(&mut self, task: &Task) -> Result<Option<Message>, ProviderError> {
        task.check()?;
        let received = self.process.receive(POLL).map_err(|cause| {
            self.is_broken = true;
            ProviderError::Failed(format!("the language server `{}` failed: {cause}; check its command, and call again to restart it", self.name))
        })?;
        let Some(Message { id, method: Some(method), params, .. }) = &received else {
            return Ok(received);
        };
        let mut result = Value::Null;
        match method.as_str() {
            "$/progress" if params["value"]["kind"] == "begin" => {
                self.busy.insert(params["token"].to_string());
            }
            "$/progress" if params["value"]["kind"] == "end" => {
                self.busy.remove(&params["token"].to_string());
            }
            "textDocument/publishDiagnostics" => {
                let path = params["uri"].as_str().and_then(|uri| self.seen.path(uri).ok());
                self.published.extend(path.map(|path| (path, params["diagnostics"].clone())));
            }
            "workspace/configuration" => {
                result =
                    params["items"].as_array().into_iter().flatten().map(|_| json!({})).collect()
            }
            "workspace/applyEdit" => {
                self.proposed.push(params["edit"].clone());
                result = json!({"applied": false, "failureReason": "it is kept for review"});
            }
            _ => {}
        }
        // A server stalls until its requests are answered.
        if let Some(id) = id {
            self.process.send(json!({"id": id, "result": result}));
        }
        Ok(None)
    }

    fn notify(&self, method: &str, params: Value) {
        self.process.send(Value::from_iter([("method", method.into()), ("params", params)]));
    }
}
