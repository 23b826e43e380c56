use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use aeromd::codemap::{Mode, Model, ModelError, ModelInfo, Prompt, Reply};
use aeromd::github::{Access, GitHub};
use aeromd::http::{Request, Response, Transport, TransportError};
use aeromd::ide::{
    Concern, ConcernCode, Diagnostic, Diagnostics, Document, Draft, EditError, IdeError,
    LanguageProvider, Located, Location, Place, Refactor,
};
use aeromd::search::Embedder;
use aeromd::{Clock, FileGraph, Position, ProviderError, Range, Severity, Task, WorkspacePath};
use serde_json::{Value, json};

/// It is always 8 January 2026.
pub(super) struct StoppedClock;

impl Clock for StoppedClock {
    fn now(&self) -> Duration {
        Duration::from_secs(1_767_866_400)
    }
}

/// Knows `rate` in `tax.py`, and has every kind of doubt.
pub(super) struct Provider;

const RATE: Range =
    Range { start: Position { line: 0, character: 4 }, end: Position { line: 0, character: 8 } };

fn sites(at: &Place) -> Vec<Location> {
    [Document::Path(at.path.clone()), Document::Uri("file:///lib/rates.py".into())]
        .map(|document| Location::new(document, RATE))
        .into()
}

fn concerns(at: &Place) -> Vec<Concern> {
    use ConcernCode::{DynamicUse, SyntaxError, Unrepaired, UnresolvedImport};
    let both = |code| [Some(RATE), None].map(|range| Concern::new(code, &at.path, range, "doubt"));
    [DynamicUse, SyntaxError, UnresolvedImport, Unrepaired].into_iter().flat_map(both).collect()
}

impl LanguageProvider for Provider {
    fn name(&self) -> &str {
        "fake"
    }

    fn definitions(&self, at: &Place, _: &Task) -> Result<Located, IdeError> {
        let mut found = Located::default();
        if at.position.line == 0 {
            (found.locations, found.unconfirmed) = (sites(at), sites(at));
            found.concerns = concerns(at);
        }
        Ok(found)
    }

    fn references(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        self.definitions(at, task)
    }

    fn implementations(&self, at: &Place, task: &Task) -> Result<Located, IdeError> {
        self.definitions(at, task)
    }

    fn diagnostics(
        &self,
        _: &FileGraph,
        file: &WorkspacePath,
        _: &Task,
    ) -> Result<Diagnostics, IdeError> {
        let fault = |code| Diagnostic::new(RATE, Severity::Error, code, "wrong".into());
        Ok(Diagnostics::new(vec![fault(None), fault(Some("E1".into()))], *file == "tax.py"))
    }

    fn rename(&self, at: &Place, new_name: &str, _: &Task) -> Result<Draft, IdeError> {
        if new_name == "Band" {
            return Err(EditError::Refused { blockers: concerns(at) }.into());
        }
        let mut draft = Draft::default();
        draft.edit(&at.path, RATE, new_name);
        Ok(draft)
    }

    fn refactors(&self, at: &Place, _: Position, _: &Task) -> Result<Vec<Refactor>, IdeError> {
        let plain = Refactor::new("split".into(), "Split".into());
        let mut limited = Refactor::new("run".into(), "Run".into());
        (limited.kind, limited.limitation) = (Some("refactor".into()), Some("a command".into()));
        Ok(if at.position.line == 0 { vec![plain, limited] } else { Vec::new() })
    }

    fn refactor(&self, at: &Place, _: Position, _: &str, task: &Task) -> Result<Draft, IdeError> {
        let (mut draft, path) = (self.rename(at, "vat", task)?, |id| at.snapshot.path(id));
        draft.create(path("new.py")?, "");
        draft.rename(path("half.py")?, path("whole.py")?);
        draft.delete(path("notes.txt")?);
        Ok(draft)
    }
}

/// Gives every text the same vector.
pub(super) struct FlatEmbedder;

impl Embedder for FlatEmbedder {
    fn id(&self) -> &str {
        "flat"
    }

    fn embed(&self, texts: &[String], _: &Task) -> Result<Vec<Vec<f32>>, ProviderError> {
        Ok(vec![vec![1.0]; texts.len()])
    }
}

/// Has one reply for every prompt, in which each reader finds its own fields.
pub(super) struct Parrot(pub(super) Value);

impl Model for Parrot {
    fn info(&self) -> ModelInfo {
        ModelInfo::new("fake", "parrot", Mode::Local)
    }

    fn complete(&self, _: &Prompt, _: &Task) -> Result<Reply, ModelError> {
        Ok(Reply::new(self.0.to_string(), false))
    }
}

/// GitHub, with issue 1 and pull request 2 of `acme/shop`.
#[derive(Default)]
pub(crate) struct Forge {
    pub(super) head: String,
    pub(super) is_down: AtomicBool,
}

impl Transport for Forge {
    fn send(&self, request: &Request) -> Result<Response, TransportError> {
        let replies = include_str!("../../../aeromd-github/tests/replies.json");
        let replies: Value = serde_json::from_str(replies).unwrap();
        let body = request.body.as_ref().map(|it| serde_json::from_slice::<Value>(it).unwrap());
        let last_step = request.url.split('?').next().unwrap().rsplit('/').next().unwrap();
        let (status, reply) = match (last_step, body) {
            _ if self.is_down.load(Ordering::Relaxed) => (404, json!({})),
            ("graphql", Some(body)) if body["variables"]["name"] == "shop" => {
                (200, replies["graphql"].clone())
            }
            ("user", None) => (200, json!({"login": "reviewer"})),
            ("2", None) => (200, json!({"head": {"sha": self.head}, "user": {"login": "author"}})),
            ("files", None) => (200, json!([{"filename": "tax.py", "patch": "@@ -1,2 +1,2 @@"}])),
            ("reviews", None) => (200, json!([])),
            ("reviews", Some(_)) => (200, replies["pulls/create-review"].clone()),
            _ => (404, json!({})),
        };
        Ok(Response::new(status, Vec::new(), Cursor::new(reply.to_string())))
    }
}

pub(crate) fn github(forge: Arc<Forge>) -> GitHub {
    let access = |_: &str| Some(Access::at("http://127.0.0.1").token("token"));
    GitHub::new(forge, Arc::new(access), Arc::new(StoppedClock))
}
