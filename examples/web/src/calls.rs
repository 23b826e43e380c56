//! The calls that JavaScript can make.

use aeromd::ide::EditPlan;
use aeromd::search::Embedder;
use aeromd::tools::{Context, ErrorCode, Registry, ToolError};
use aeromd::view::{View, page};
use aeromd::{BufferEdit, Change, Delta, PositionEncoding, Snapshot, Task};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::editor::EditorEvent;
use crate::engine::{Engine, RootOptions};
use crate::locked;
use crate::server::Served;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "camelCase")]
pub(crate) enum Call {
    Tools,
    Invoke {
        name: String,
        input: Value,
    },
    Apply {
        changes: Vec<HostChange>,
    },
    SetRoots {
        roots: Vec<RootOptions>,
    },
    /// What has changed since the last report. An editor is sent the problems that differ.
    Report,
    CheckPlan {
        plan: Value,
    },
    Embed {
        limit: usize,
    },
    /// The viewer's data, or its whole page.
    View {
        page: bool,
    },
    StartServer {
        code: bool,
    },
    Receive {
        message: Value,
    },
    Editor {
        event: EditorEvent,
    },
    #[cfg(feature = "full")]
    Online {
        online: crate::online::Call,
    },
}

#[derive(Deserialize)]
pub(crate) struct HostChange {
    path: String,
    #[serde(flatten)]
    kind: ChangeKind,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum ChangeKind {
    Write { text: String },
    Delete,
    Rename { to: String },
    Discard,
    Reload,
    Open { version: i32, text: String },
    Edit { version: i32, edits: Vec<BufferEdit> },
    Save,
    Close,
}

impl From<HostChange> for Change {
    fn from(HostChange { path, kind }: HostChange) -> Self {
        match kind {
            ChangeKind::Write { text } => Self::write(path, text),
            ChangeKind::Delete => Self::delete(path),
            ChangeKind::Rename { to } => Self::rename(path, to),
            ChangeKind::Discard => Self::discard(path),
            ChangeKind::Reload => Self::reload(path),
            ChangeKind::Open { version, text } => Self::open(path, version, text),
            ChangeKind::Edit { version, edits } => {
                Self::edit(path, version, edits, PositionEncoding::Utf16)
            }
            ChangeKind::Save => Self::save(path),
            ChangeKind::Close => Self::close(path),
        }
    }
}

impl Call {
    pub(crate) fn needs_graph(&self, registry: &Registry) -> bool {
        match self {
            Self::Invoke { name, .. } => {
                registry.descriptors().any(|it| it.name == *name && it.uses_graph)
            }
            Self::Apply { changes } => {
                changes.iter().any(|it| !matches!(it.kind, ChangeKind::Reload))
            }
            Self::CheckPlan { .. }
            | Self::Embed { .. }
            | Self::View { .. }
            | Self::StartServer { .. } => true,
            _ => false,
        }
    }

    /// Whether it changes the workspace, which then makes up for what the attempt lacked.
    pub(crate) fn is_made_once(&self) -> bool {
        match self {
            Self::Apply { .. } | Self::SetRoots { .. } => true,
            Self::Receive { message } => message.get("id").is_none(),
            _ => false,
        }
    }
}

impl Engine {
    pub(crate) fn answer(&mut self, call: Call, task: &Task) -> Result<Value, ToolError> {
        let snapshot = self.snapshot(task)?;
        match call {
            Call::Tools => return Ok(json!(Vec::from_iter(self.registry.descriptors()))),
            Call::Invoke { name, input } => {
                return Ok(self.registry.invoke(&name, input, &Context::new(snapshot)).to_json());
            }
            Call::Apply { changes } => {
                for change in changes
                    .iter()
                    .filter(|it| matches!(it.kind, ChangeKind::Reload | ChangeKind::Save))
                {
                    self.forget(&snapshot, &change.path)?;
                }
                self.with_workspace(|it| {
                    it.apply_all(changes.into_iter().map(Change::from), &Task::default())
                })?;
            }
            Call::SetRoots { roots } => {
                self.options.roots = roots;
                let roots = self.roots();
                self.with_workspace(|it| it.set_roots(roots, &Task::default()))?;
            }
            Call::Report => return Ok(json!(self.report(snapshot))),
            Call::CheckPlan { plan } => return new_texts(&EditPlan::from_json(&plan)?, &snapshot),
            Call::Embed { limit } => return self.embed(&snapshot, limit),
            Call::View { page } => {
                let view = View::whole(&snapshot, task).map_err(aeromd::Error::from)?;
                #[cfg(feature = "full")]
                let view = crate::online::with_work(view, &snapshot, &mut self.viewer)?;
                let data = self.viewer.data(&snapshot, &view, None, task)?;
                return Ok(if page { page::html(&data) } else { data }.into());
            }
            Call::StartServer { code } => {
                let served = self.served.take().and_then(Served::restarted);
                self.served = served.map(|it| it.serving_code(code));
            }
            Call::Receive { message } => self.receive(&message, &snapshot)?,
            Call::Editor { event } => return Ok(self.editor.follow(event)),
            #[cfg(feature = "full")]
            Call::Online { online } => return self.answer_online(online, &snapshot),
        }
        Ok(Value::Null)
    }

    fn forget(&self, snapshot: &Snapshot, path: &str) -> Result<(), ToolError> {
        let path = snapshot.path(path)?;
        locked(&self.writer.roots)
            .get(path.root_index())
            .inspect(|root| root.forget(path.relative()));
        Ok(())
    }

    fn receive(&mut self, message: &Value, snapshot: &Snapshot) -> Result<(), ToolError> {
        let (input, is_saved) = (&message["params"], message["method"] == "textDocument/didSave");
        let is_of_files = message.get("id").is_none();
        let changed = ["changes", "files"]
            .into_iter()
            .filter(|_| is_of_files)
            .filter_map(|it| input[it].as_array())
            .flatten();
        let changed = changed.chain(is_saved.then_some(&input["textDocument"]));
        for uri in
            changed.flat_map(|it| ["uri", "oldUri", "newUri"].map(|key| it[key].as_str())).flatten()
        {
            // An editor also reports files that are in no root.
            self.forget(snapshot, uri).ok();
        }
        let messages =
            self.served.as_mut().map(|it| it.server.receive(message)).unwrap_or_default();
        if is_of_files && !self.exchange.is_lacking() {
            self.reported = Some(self.snapshot(&Task::default())?);
        }
        self.send(messages);
        Ok(())
    }

    /// What was worked out while a file was lacking may be wrong, and is worked out again.
    fn send(&mut self, messages: Vec<Value>) {
        if !self.exchange.is_lacking() {
            return self.outbox.extend(messages);
        }
        self.unpublished.extend(
            messages.iter().filter_map(|it| Some(it["params"]["uri"].as_str()?.to_owned())),
        );
    }

    fn report(&mut self, snapshot: Snapshot) -> Delta {
        let delta = self.reported.as_ref().map(|it| snapshot.changes_since(it)).unwrap_or_default();
        let unpublished = std::mem::take(&mut self.unpublished)
            .into_iter()
            .filter_map(|it| snapshot.path(it).ok());
        let paths = delta.problems_changed.iter().cloned().chain(unpublished);
        let messages = self.served.as_mut().map(|it| it.server.publish(paths)).unwrap_or_default();
        self.send(messages);
        if self.has_graph && !self.exchange.is_lacking() {
            self.reported = Some(snapshot.with_task(Task::default()));
        }
        delta
    }

    /// It gives how many passages were embedded.
    fn embed(&self, snapshot: &Snapshot, limit: usize) -> Result<Value, ToolError> {
        let remedy = "this workspace has no embedding model; open it with an `embedder`";
        let semantic = self
            .semantic
            .as_ref()
            .ok_or_else(|| ToolError::new(ErrorCode::BackendUnavailable, remedy))?;
        let passages = snapshot.searcher().unembedded(snapshot, limit, snapshot.task())?;
        let texts = Vec::from_iter(passages.iter().map(|it| it.text.clone()));
        if !texts.is_empty() {
            semantic.insert(&passages, self.exchange.embed(&texts, snapshot.task())?)?;
        }
        Ok(texts.len().into())
    }
}

/// The whole new text of each file that a plan edits, if the plan still holds.
fn new_texts(plan: &EditPlan, snapshot: &Snapshot) -> Result<Value, ToolError> {
    let edits = plan.changes(snapshot, snapshot.task())?.into_iter().take(plan.edits.len());
    let edited = snapshot.with_changes(edits, snapshot.task())?;
    let text = |path: &String| Ok(json!({"path": path, "text": edited.read(path)?.as_str()}));
    plan.edits.iter().map(|it| text(&it.path)).collect()
}
