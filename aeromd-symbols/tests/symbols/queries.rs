use aeromd_core::Task;
use aeromd_symbols::{Sites, SymbolError, SymbolGraph, UseSite};

use crate::graph;

fn sessions() -> SymbolGraph {
    graph(&[
        (
            "base.py",
            "class Store:\n    def open(self):\n        \"\"\"Opens it.\"\"\"\n\ndef load(store: Store):\n    store.open()\n",
        ),
        (
            "cookies.py",
            "from base import Store, load\nclass Cookies(Store):\n    def __init__(self): ...\n    def open(self): ...\nclass Signed(Cookies): ...\n",
        ),
        (
            "app.py",
            "from base import load as read\nfrom cookies import Cookies\ndef serve(other):\n    read(Cookies())\n    other.open()\ndef main():\n    serve(1)\n",
        ),
        ("README.md", "Override `Cookies.open`."),
    ])
}

fn shown(sites: &[UseSite]) -> Vec<String> {
    let show = |site: &UseSite| {
        let through = site.through.as_ref().map(|id| format!(" through {id}")).unwrap_or_default();
        format!("{}:{} {}{through}", site.path, site.range.start.line + 1, site.kind.as_str())
    };
    sites.iter().map(show).collect()
}

fn ids(found: &Sites) -> Vec<&str> {
    found.symbols.iter().map(|it| &*it.id).collect()
}

#[test]
fn an_override_is_used_through_its_base_and_doubts_are_listed() {
    let found = sessions().references("Cookies.open", &Task::default()).unwrap();
    assert_eq!(
        shown(&found.sites),
        ["README.md:1 mention", "base.py:6 call through base.py#Store.open"]
    );
    assert_eq!(shown(&found.unresolved), ["app.py:5 call"]);
    assert_eq!(found.sites[1].line.as_deref(), Some("store.open()"));
    assert_eq!(found.sites[1].within.as_deref(), Some("base.py#load"));
}

#[test]
fn a_constructor_is_called_through_its_class() {
    let found = sessions().callers("Cookies.__init__", 1, &Task::default()).unwrap();
    assert_eq!(shown(&found.sites), ["app.py:4 construction through cookies.py#Cookies"]);
}

#[test]
fn calls_are_followed_to_a_depth_and_under_other_names() {
    let (graph, task) = (sessions(), Task::default());
    assert_eq!(shown(&graph.callers("load", 1, &task).unwrap().sites), ["app.py:4 call"]);
    assert_eq!(
        shown(&graph.callers("load", 9, &task).unwrap().sites),
        ["app.py:4 call", "app.py:7 call"]
    );
    let callees = graph.callees("serve", 2, &task).unwrap();
    assert_eq!(shown(&callees.sites), ["app.py:4 call", "app.py:4 construction", "base.py:6 call"]);
    assert_eq!(shown(&callees.unresolved), ["app.py:5 call"]);

    let path = graph.call_path("main", "Cookies.open", 8, &task).unwrap();
    assert_eq!(
        shown(&path.sites),
        ["app.py:7 call", "app.py:4 call", "base.py:6 call through base.py#Store.open"]
    );
    assert_eq!(graph.call_path("main", "Cookies.open", 2, &task).unwrap().sites, []);
}

#[test]
fn a_default_export_is_found_under_its_importers_names() {
    let graph = graph(&[
        ("a.ts", "export default function fire() {}"),
        ("index.ts", "export { default } from './a'"),
        ("b.ts", "import burn from './index'\nburn()"),
        ("c.js", "function cool() {}\nmodule.exports = cool"),
        ("d.js", "const chill = require('./c')\nchill()"),
    ]);
    assert_eq!(shown(&graph.callers("fire", 1, &Task::default()).unwrap().sites), ["b.ts:2 call"]);
    assert_eq!(shown(&graph.callers("cool", 1, &Task::default()).unwrap().sites), ["d.js:2 call"]);
}

#[test]
fn implementations_and_bases() {
    let (graph, task) = (sessions(), Task::default());
    assert_eq!(
        ids(&graph.implementations("Store", &task).unwrap()),
        ["cookies.py#Cookies", "cookies.py#Signed"]
    );
    assert_eq!(
        ids(&graph.implementations("Store.open", &task).unwrap()),
        ["cookies.py#Cookies.open"]
    );
    assert_eq!(
        ids(&graph.bases("Signed", &task).unwrap()),
        ["cookies.py#Cookies", "base.py#Store"]
    );

    let rust = crate::graph(&[(
        "lib.rs",
        "trait Fire { fn go(); }\nstruct Kiln;\nimpl Fire for Kiln { fn go() {} }",
    )]);
    assert_eq!(ids(&rust.implementations("Fire", &task).unwrap()), ["lib.rs#impl Kiln"]);
    assert_eq!(ids(&rust.implementations("Fire::go", &task).unwrap()), ["lib.rs#Kiln.go"]);
}

#[test]
fn a_subject_is_an_id_a_name_or_a_place() {
    let (graph, task) = (sessions(), Task::default());
    for subject in
        ["base.py#Store.open", "Store.open", "base.Store.open", "base.py:2:9", "base.py:6:11"]
    {
        assert_eq!(
            ids(&graph.references(subject, &task).unwrap()),
            ["base.py#Store.open"],
            "{subject}"
        );
    }
    assert_eq!(ids(&graph.references("Signed.open", &task).unwrap()), ["cookies.py#Cookies.open"]);
    let local = graph.references("base.py:6:5", &task).unwrap();
    assert_eq!((ids(&local), local.sites.len()), (vec!["base.py#load.store@5:10"], 1));
    assert_eq!(graph.references(&local.symbols[0], &task).unwrap(), local);

    let ambiguous = graph.references("open", &task).unwrap_err().to_string();
    assert_eq!(
        ambiguous,
        "`open` fits 2 symbols; give one of their ids: base.py#Store.open, cookies.py#Cookies.open"
    );
    for unknown in ["", "shut", "other.Store", "base.py#", "base.py:99:1"] {
        assert!(
            matches!(graph.references(unknown, &task), Err(SymbolError::NotFound(_))),
            "{unknown}"
        );
    }
}

#[test]
fn a_symbol_has_its_signature_and_its_doc_comment() {
    let task = Task::default();
    let graph = graph(&[
        ("a.py", "@cache\ndef one(a: int) -> int:\n    '''Doc.'''"),
        ("b.ts", "/** Doc. */\nexport function two(a: number) {}"),
        ("c.rs", "/// Doc.\n#[inline]\npub fn three(a: u8) {}"),
    ]);
    for (name, signature, doc) in [
        ("one", "def one(a: int) -> int", "'''Doc.'''"),
        ("two", "export function two(a: number)", "/** Doc. */"),
        ("three", "pub fn three(a: u8)", "/// Doc."),
    ] {
        let found = graph.describe(&graph.find(name, &task).unwrap().items[0], &task).unwrap();
        assert_eq!((&*found.signature, found.doc.as_deref()), (signature, Some(doc)));
    }
}

#[test]
fn a_chain_can_start_in_a_function_that_is_declared_inside() {
    let source = "function send() {}\nfunction post() { send() }\nfunction link() { return { fetch() { post() } } }";
    let found = crate::graph(&[("a.ts", source)])
        .call_path("link", "send", 8, &Default::default())
        .unwrap();
    assert_eq!(Vec::from_iter(found.sites.iter().map(|it| it.range.start.line)), [2, 1]);
}
