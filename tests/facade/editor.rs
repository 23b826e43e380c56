use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use aeromd::Position;
use aeromd::editor::{DocumentState, EditorAccess, Operation, Request, TextSelection};
use aeromd::tools::ErrorCode;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::Host;

fn ask(host: &Host, editor: &EditorAccess) -> Value {
    let context = Host::of(crate::builder([("a.md", "")]).editor(editor.clone())).context;
    host.registry.invoke("webmcp_get_editor_context", json!({}), &context).to_json()
}

#[test]
fn a_granted_document_is_shared_and_the_log_has_only_outcomes() {
    let (host, log) = (Host::new(&[]), Arc::new(Mutex::new(Vec::new())));
    let sink = log.clone();
    let editor = EditorAccess::default()
        .with_log(move |it| sink.lock().unwrap().push((it.operation, it.succeeded)));
    assert_eq!(ask(&host, &editor)["error"]["code"], ErrorCode::AccessDisabled.as_str());

    let mut state = DocumentState::new("markdown", 7);
    state.dirty = true;
    state
        .selections
        .push(TextSelection { anchor: Position::new(1, 0), active: Position::new(1, 4) });
    editor.open_tab("file:///w/a.md", state);
    editor.focus(Some("file:///w/a.md"));
    assert!(editor.approve(editor.request_folder("file:///w")));
    assert!(editor.approve(editor.request_document("file:///w/a.md")));

    let data = &ask(&host, &editor)["data"];
    assert_eq!(
        (&data["folder"], &data["activeDocument"]),
        (&json!("file:///w"), &json!("file:///w/a.md"))
    );
    let selection =
        json!({"anchor": {"line": 1, "character": 0}, "active": {"line": 1, "character": 4}});
    assert_eq!(
        data["documents"],
        json!([{"uri": "file:///w/a.md", "languageId": "markdown", "version": 7, "dirty": true, "selections": [selection]}])
    );
    let expected = [
        (Operation::Read, false),
        (Operation::Enable, true),
        (Operation::Grant, true),
        (Operation::Read, true),
    ];
    assert_eq!(*log.lock().unwrap(), expected);
}

const DOCUMENTS: &[&str] = &["secret-a", "secret-b"];

#[derive(Clone, Debug)]
enum Event {
    Open(&'static str),
    Close(&'static str),
    Focus(&'static str),
    Revoke(&'static str),
    AskFolder,
    AskDocument(&'static str),
    Approve(Index),
    Disable,
    Dispose,
}

fn event() -> impl Strategy<Value = Event> {
    let document = || select(DOCUMENTS);
    prop_oneof![
        8 => document().prop_map(Event::Open),
        6 => document().prop_map(Event::Close),
        4 => document().prop_map(Event::Focus),
        2 => document().prop_map(Event::Revoke),
        6 => Just(Event::AskFolder),
        16 => document().prop_map(Event::AskDocument),
        24 => any::<Index>().prop_map(Event::Approve),
        2 => Just(Event::Disable),
        1 => Just(Event::Dispose),
    ]
}

/// The rules again, told as a list of open questions that events strike out.
#[derive(Default)]
struct Model {
    tabs: Vec<&'static str>,
    granted: BTreeSet<&'static str>,
    /// Each question, its document if it has one, and whether an answer would still count.
    questions: Vec<(Request, Option<&'static str>, bool)>,
    enabled: bool,
    disposed: bool,
}

impl Model {
    fn end(&mut self, document: Option<&'static str>) {
        self.granted.retain(|granted| document.is_some_and(|it| it != *granted));
        for (_, subject, counts) in &mut self.questions {
            *counts &= document.is_some() && *subject != document;
        }
    }

    fn play(&mut self, editor: &EditorAccess, event: &Event) {
        match *event {
            Event::Open(uri) => {
                editor.open_tab(uri, DocumentState::new("text", 1));
                self.tabs.push(uri);
            }
            Event::Close(uri) => {
                editor.close_tab(uri);
                self.tabs.iter().position(|tab| *tab == uri).map(|at| self.tabs.remove(at));
                if !self.tabs.contains(&uri) {
                    self.end(Some(uri));
                }
            }
            Event::Focus(uri) => editor.focus(Some(uri)),
            Event::Revoke(uri) => {
                editor.revoke(uri);
                self.end(Some(uri));
            }
            Event::AskFolder => self.questions.push((editor.request_folder("folder"), None, true)),
            Event::AskDocument(uri) => {
                self.questions.push((
                    editor.request_document(uri),
                    Some(uri),
                    self.enabled && self.tabs.contains(&uri),
                ));
            }
            Event::Approve(_) if self.questions.is_empty() => {}
            Event::Approve(ref which) => {
                let (request, document, counts) =
                    self.questions.remove(which.index(self.questions.len()));
                assert_eq!(editor.approve(request), counts && !self.disposed);
                match document {
                    _ if !counts || self.disposed => {}
                    Some(uri) => drop(self.granted.insert(uri)),
                    None => {
                        self.end(None);
                        self.enabled = true;
                    }
                }
            }
            Event::Disable | Event::Dispose => {
                self.disposed |= matches!(event, Event::Dispose);
                if self.disposed {
                    editor.dispose()
                } else {
                    editor.disable()
                }
                self.end(None);
                self.enabled = false;
            }
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(512))]

    #[test]
    fn exactly_the_granted_documents_are_ever_seen(events in proptest::collection::vec(event(), 0..60)) {
        let (host, editor, mut model) = (Host::new(&[]), EditorAccess::default(), Model::default());
        for event in &events {
            model.play(&editor, event);
            let envelope = ask(&host, &editor);
            prop_assert_eq!(&envelope["ok"], model.enabled);
            for uri in DOCUMENTS {
                prop_assert_eq!(envelope.to_string().contains(uri), model.granted.contains(uri));
            }
        }
    }
}
