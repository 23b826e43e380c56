//! The SCIP index, as the format's own crate reads it.

use std::collections::BTreeSet;

use aeromd_core::{MemoryFiles, Root, Scope, Task};
use aeromd_graph::Workspace;
use aeromd_symbols::SymbolGraph;
use protobuf::Message;
use scip::symbol::{format_symbol, parse_symbol};
use scip::types::Index;
use scip::types::symbol_information::Kind;

const SHOP: &str = "class Base:\n    def add(self): ...\nclass Cart(Base):\n    def add(self):\n        \"\"\"Adds one.\"\"\"\nCart().add()\n";

fn index(graph: &SymbolGraph) -> Index {
    Index::parse_from_bytes(&graph.to_scip(&Scope::default(), &Task::default()).unwrap()).unwrap()
}

#[test]
fn every_name_survives_the_round_trip_and_is_defined_once() {
    let index = index(&crate::graph(&[
        ("my shop/cart.py", SHOP),
        (
            "a.ts",
            "export function f(a: 1): void\nexport function f(a: any) {}\nclass É { #x = 1; 'a`b'() { f(this.#x) } }\ninterface I {}\ninterface I {}",
        ),
        (
            "lib.rs",
            "mod m { pub struct S; impl S { fn new() {} } impl Default for S { fn default() -> S { S } } }\nmacro_rules! go { () => {} }",
        ),
        (
            "a.go",
            "package a\ntype T struct{ n int }\nfunc (t T) Get() int { return t.n }\nfunc init() {}\nfunc init() {}",
        ),
        ("A.java", "class A { A() {} int n; void f() { f(n); } void f(int a) {} }"),
    ]));
    let defined =
        Vec::from_iter(index.documents.iter().flat_map(|it| &it.symbols).map(|it| &it.symbol));
    assert_eq!(BTreeSet::from_iter(&defined).len(), defined.len(), "{defined:#?}");
    assert!(defined.len() > 20);
    for occurrence in index.documents.iter().flat_map(|it| &it.occurrences) {
        assert_eq!(format_symbol(parse_symbol(&occurrence.symbol).unwrap()), occurrence.symbol);
        assert!(defined.contains(&&occurrence.symbol), "{}", occurrence.symbol);
    }
}

#[test]
fn a_symbol_has_its_kind_its_documentation_and_its_bases() {
    let document = index(&crate::graph(&[("cart.py", SHOP)])).documents.remove(0);
    let [_, _, class, method] = &document.symbols[..] else { panic!("{document:?}") };
    assert_eq!(method.symbol, "aeromd . . . `cart.py`/Cart#add().");
    assert_eq!((class.kind, method.kind), (Kind::Class.into(), Kind::Method.into()));
    assert_eq!(
        (&*method.documentation[0], &*method.signature_documentation.text),
        ("Adds one.", "def add(self)")
    );
    for (symbol, base, shares_uses) in [(class, "Base#", false), (method, "Base#add().", true)] {
        let relationship = &symbol.relationships[0];
        assert!(relationship.symbol.ends_with(base) && relationship.is_implementation);
        assert_eq!(relationship.is_reference, shares_uses);
    }
    let uses = document.occurrences.iter().filter(|it| it.symbol == method.symbol);
    assert_eq!(Vec::from_iter(uses.map(|it| (it.range[0], it.symbol_roles))), [(3, 1), (5, 0)]);
}

#[test]
fn two_roots_are_two_packages_below_one_folder() {
    let root = |place| {
        Root::new("app", MemoryFiles::from_iter([("a.py", "def go(): ...")])).located_at(place)
    };
    let workspace = Workspace::builder()
        .root(root("/my work/old/app"))
        .root(root("/my work/app"))
        .open()
        .unwrap();
    let index = index(&SymbolGraph::new(&workspace.snapshot()));
    assert_eq!(index.metadata.project_root, "file:///my%20work/");
    let found =
        index.documents.iter().map(|it| format!("{}: {}", it.relative_path, it.symbols[0].symbol));
    assert_eq!(
        Vec::from_iter(found),
        ["old/app/a.py: aeromd . old/app . `a.py`/go().", "app/a.py: aeromd . app . `a.py`/go()."]
    );
}
