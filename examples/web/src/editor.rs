//! What the host tells of its tabs, and what its user shares of them.

use std::collections::BTreeMap;

use aeromd::Position;
use aeromd::editor::{DocumentState, EditorAccess, Request, TextSelection};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum EditorEvent {
    OpenTab {
        uri: String,
        state: State,
    },
    Update {
        uri: String,
        state: State,
    },
    Focus {
        uri: Option<String>,
    },
    CloseTab {
        uri: String,
    },
    RequestFolder {
        uri: String,
    },
    RequestDocument {
        uri: String,
    },
    /// The user's answer to the request of this number.
    Answer {
        request: usize,
        agrees: bool,
    },
    Revoke {
        uri: String,
    },
    Disable,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct State {
    language_id: String,
    version: i64,
    dirty: bool,
    selections: Vec<Selection>,
}

#[derive(Deserialize)]
struct Selection {
    anchor: Position,
    active: Position,
}

impl From<State> for DocumentState {
    fn from(given: State) -> Self {
        let mut state = Self::new(&given.language_id, given.version);
        let selections = given
            .selections
            .into_iter()
            .map(|Selection { anchor, active }| TextSelection { anchor, active });
        (state.dirty, state.selections) = (given.dirty, selections.collect());
        state
    }
}

#[derive(Default)]
pub(crate) struct Editor {
    pub(crate) access: EditorAccess,
    requests: BTreeMap<usize, Request>,
    asked: usize,
}

impl Editor {
    /// A request gives its number, and an answer whether it counted.
    pub(crate) fn follow(&mut self, event: EditorEvent) -> Value {
        match event {
            EditorEvent::OpenTab { uri, state } => self.access.open_tab(&uri, state.into()),
            EditorEvent::Update { uri, state } => self.access.update(&uri, state.into()),
            EditorEvent::Focus { uri } => self.access.focus(uri.as_deref()),
            EditorEvent::CloseTab { uri } => self.access.close_tab(&uri),
            EditorEvent::RequestFolder { uri } => {
                return self.keep(self.access.request_folder(&uri));
            }
            EditorEvent::RequestDocument { uri } => {
                return self.keep(self.access.request_document(&uri));
            }
            EditorEvent::Answer { request, agrees } => {
                return self
                    .requests
                    .remove(&request)
                    .is_some_and(|it| agrees && self.access.approve(it))
                    .into();
            }
            EditorEvent::Revoke { uri } => self.access.revoke(&uri),
            EditorEvent::Disable => self.access.disable(),
        }
        Value::Null
    }

    fn keep(&mut self, request: Request) -> Value {
        self.asked += 1;
        self.requests.insert(self.asked, request);
        self.asked.into()
    }
}
