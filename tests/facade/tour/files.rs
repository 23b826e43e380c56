//! The tools that need only files, and a host's providers.

use std::sync::Arc;

use aeromd::editor::{DocumentState, EditorAccess, TextSelection};
use aeromd::search::{Searcher, Semantic};
use aeromd::{Language, MemoryStore, Position, Watcher};
use serde_json::{Value, json};

use super::Tour;
use super::fakes::{FlatEmbedder, Provider};

pub(super) fn repository(tour: &mut Tour) {
    tour.call("list_files", json!({}));
    tour.call("read_file", json!({"uri": "tax.py"}));
    tour.call("read_file", json!({"nodeId": "b/same.md"}));
    tour.fail("read_file", json!({"path": "tax.py", "startLine": 9}));
    tour.fail("no_such_tool", json!({}));
    for path in ["README.md", "a/same.md", "cart.py", "notes.txt"] {
        tour.call("inspect_file", json!({"path": path}));
        tour.call("get_references", json!({"path": path}));
    }
    tour.call("get_backlinks", json!({"path": "guide.md"}));
    tour.call("get_backlinks", json!({"path": "tax.py"}));
    tour.call("explain", json!({"target": "README.md"}));
    for watcher in [None, Some(Watcher::default()), Some(Watcher::default().max_watches(0))] {
        tour.watcher = watcher;
        tour.call("get_index_status", json!({}));
    }
    tour.budgets.files = 4;
    tour.call("list_files", json!({}));
    tour.call("get_index_status", json!({}));
    tour.call("get_backlinks", json!({"path": "guide.md"}));
}

pub(super) fn graph(tour: &mut Tour) {
    tour.call("get_graph", json!({"path": "tax.py", "layout": "grouped"}));
    tour.call("get_graph", json!({"fold": true, "maxResults": 4}));
    tour.call("get_neighborhood", json!({"path": "tax.py"}));
    tour.call("find_path", json!({"from": "guide.md", "to": "tax.py"}));
    tour.call("find_path", json!({"from": "guide.md", "to": "b/same.md"}));
    tour.call("get_impact", json!({"paths": ["tax.py", "gone.py"]}));
    tour.call("get_hubs", json!({}));
    tour.call("check", json!({}));
    tour.call("export_mermaid", json!({}));
    (0..600).for_each(|number| tour.write(&format!("many/{number}.md"), "[[guide]]"));
    tour.call("export_mermaid", json!({}));
}

pub(super) fn search(tour: &mut Tour) {
    for query in ["rate", "refunds", "same"] {
        tour.call("search", json!({"query": query, "mode": "hybrid"}));
    }
    tour.call("search", json!({"query": "tax", "mode": "graph"}));
    tour.call("search_text", json!({"query": "rate", "contextLines": 1}));
    tour.call("search_metadata", json!({"key": "tags"}));
    tour.call("find_symbols", json!({"query": "rate"}));
    tour.call("find_symbols", json!({"query": "holds"}));
    for path in ["guide.md", "tax.py", "half.py"] {
        tour.call("get_document_symbols", json!({"path": path}));
    }
    let searcher = Searcher::default().with_semantic(Semantic::new(Arc::new(FlatEmbedder)));
    tour.equip(move |it| it.searcher(searcher.clone()));
    tour.call("search", json!({"query": "rate", "mode": "semantic"}));
}

fn use_provider(tour: &mut Tour) {
    tour.equip(|it| it.provider(Language::Python, Arc::new(Provider)));
}

/// The input for a line of `tax.py`, with more fields.
fn at(line: u32, mut input: Value) -> Value {
    (input["path"], input["position"]) = (json!("tax.py"), json!({"line": line, "character": 4}));
    input
}

pub(super) fn navigation(tour: &mut Tour) {
    let text = "class A:\n    def go(self): ...\nclass B(A):\n    def go(self): ...\ndef run(a: A, b):\n    a.go()\n    b.go()\n";
    tour.write("calls.py", text);
    let callers = tour.call("get_callers", json!({"symbol": "B.go"}));
    assert_eq!(
        (&callers["calls"][0]["through"], &callers["totalUnresolved"]),
        (&json!("calls.py#A.go"), &json!(1))
    );
    assert_eq!(tour.call("get_callees", json!({"symbol": "run"}))["calls"][0]["line"], "a.go()");
    assert_eq!(tour.call("get_callees", json!({"symbol": "run", "to": "B.go"}))["totalCalls"], 1);
    assert_eq!(tour.call("get_callers", json!({"symbol": "go"}))["totalCalls"], 1);
    tour.fail("get_callers", json!({"symbol": "rate"}));

    use_provider(tour);
    for tool in ["get_definition", "get_symbol_references", "get_implementations"] {
        tour.call(tool, at(0, json!({})));
        tour.call(tool, at(1, json!({})));
    }
    tour.call("get_symbol_references", at(0, json!({"includeAnalysisDetails": true})));
    tour.call("get_diagnostics", json!({"path": "tax.py"}));
    tour.call("get_diagnostics", json!({"path": "cart.py"}));
}

pub(super) fn edits(tour: &mut Tour) {
    tour.write("half.py", "import absent\nclass A:\n    rate = 1\ndef f(band):\n    band.rate()\n");
    tour.call("plan_rename", at(0, json!({"newName": "vat"})));

    use_provider(tour);
    tour.call("plan_symbol_edit", at(0, json!({"newText": "def rate(): ..."})));
    tour.call("plan_rename", at(0, json!({"newName": "vat"})));
    tour.fail("plan_rename", at(0, json!({"newName": "Band"})));
    tour.write("fast.pyx", "import tax\n");
    tour.call("plan_move", json!({"from": "tax.py", "to": "not-a-module/tax.py"}));
    tour.call("plan_move", json!({"from": "guide.md", "to": "docs/manual.md"}));
    tour.call("plan_refactor", at(0, json!({})));
    tour.call("plan_refactor", at(1, json!({})));
    let planned = tour.call("plan_refactor", at(0, json!({"action": "split"})));
    tour.call("apply_edit_plan", json!({"plan": planned["plan"]}));
    tour.fail("apply_edit_plan", json!({"plan": planned["plan"]}));

    let store = Arc::new(MemoryStore::default());
    tour.equip(move |it| it.store(store.clone()));
    let planned = tour.call("plan_rename", json!({"symbol": "total", "newName": "sum_up"}));
    tour.fail("apply_edit_plan", json!({"id": "0"}));
    assert_eq!(
        tour.call("apply_edit_plan", json!({"id": planned["id"]}))["changed"],
        json!(["cart.py"])
    );
    assert_eq!(tour.call("undo_edit_plan", json!({}))["changed"], json!(["cart.py"]));
    tour.fail("undo_edit_plan", json!({}));
}

pub(super) fn editor(tour: &mut Tour) {
    const URI: &str = "file:///shop/tax.py";
    let (editor, mut state) = (EditorAccess::default(), DocumentState::new("python", 1));
    let shared = editor.clone();
    tour.equip(move |it| it.editor(shared.clone()));
    tour.fail("webmcp_get_editor_context", json!({}));

    let cursor = Position::new(0, 4);
    state.selections.push(TextSelection { anchor: cursor, active: cursor });
    editor.open_tab(URI, state);
    assert!(editor.approve(editor.request_folder("file:///shop")));
    assert!(editor.approve(editor.request_document(URI)));
    for focused in [None, Some(URI)] {
        editor.focus(focused);
        tour.call("webmcp_get_editor_context", json!({}));
    }
}
