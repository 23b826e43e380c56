use aeromd_core::{Scope, Task};
use aeromd_graph::{Change, Workspace};
use aeromd_symbols::{SymbolGraph, SymbolIndex};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::inventory;

/// Each file's versions, which differ in bodies, in signatures, in imports and in what is declared.
#[rustfmt::skip]
const VERSIONS: &[(&str, &[&str])] = &[
    ("k/a.py", &[
        "class A:\n    def go(self): ...\nclass B:\n    def go(self): ...\ndef make():\n    return A()",
        "class A:\n    def go(self): ...\nclass B:\n    def go(self): ...\ndef make():\n    x = 1\n    return B()",
        "class A:\n    def go(self):\n        self.b = B()\nclass B:\n    def go(self): ...\ndef make():\n    return A()",
        "class A:\n    def go(self):\n        self.b: A = B()\nclass B:\n    def go(self): ...\ndef make():\n    return A()",
        "from k.b import *\ndef make(",
    ]),
    ("k/__init__.py", &["from .a import *", "from .b import make", ""]),
    ("k/b.py", &["from k import make\nmake().go()\nmake().b.go()", "from .a import A\nclass B(A): ...\ndef make() -> B: ..."]),
    ("use.py", &["import k\nk.make().go()\nk.make().b.go()\nk.b.B().go()", "from k import gone"]),
    ("a.ts", &["export const make = () => ({ go() {} })", "export const make = () => ({ stop() {}, go() {} })", "export * from './a/index'"]),
    ("a/index.ts", &["export function make() { return new A() }\nclass A { go() {} }", "export {}"]),
    ("tsconfig.json", &[r#"{"compilerOptions": {"paths": {"@": ["./a.ts"]}}}"#, r#"{"compilerOptions": {"paths": {"@": ["./a/index.ts"]}}}"#]),
    ("b.ts", &["import { make } from '@'\nmake().go()", "import { make } from './a'\nmake().go()"]),
    ("all.ts", &["export * from './a'\nexport * from './c'", "export * from './c'\nexport * from './a/index'"]),
    ("c.ts", &["export function other() {}", "export function other() {}\nexport const late = 1", "export * from './a/index'"]),
    ("d.ts", &["import { make, other, late } from './all'\nmake().go()\nother(late)"]),
    ("lib.rs", &["mod m;\npub struct A;\nfn f(a: A) { a.go() }", "pub struct A;\nfn f(a: A) { a.go() }"]),
    ("m.rs", &["impl crate::A { fn go(&self) {} }", "fn f() { impl crate::A { fn go(&self) {} } }", "fn f() {}"]),
    ("go.mod", &["module x"]),
    ("p/a.go", &["package p\ntype T struct{}\nfunc (T) Go() {}\nfunc Make() T { return T{} }", "package p\ntype T struct{ U }\nfunc Make() T { return T{} }", "package q"]),
    ("p/b.go", &["package p\ntype U struct{}\nfunc (U) Go() {}", "package p\ntype U interface{ Go() }\nfunc Late() { Make().Go() }"]),
    ("main.go", &["package main\nimport \"x/p\"\nfunc main() { p.Make().Go(); p.Late() }"]),
    ("j/A.java", &["package j;\npublic class A { public void go() {} public static A make() { return null; } }", "package j;\npublic class A extends B { public static A make() { return null; } }", "package j;\nclass Other {}"]),
    ("j/B.java", &["package j;\npublic class B { public void go() {} }", "package j;\npublic class B { void f() { A.make().go(); } }"]),
    ("u/U.java", &["package u;\nimport j.*;\nimport static j.A.make;\nclass U { void f(B b) { make().go(); b.go(); } }"]),
    ("a.md", &["`A.go` and `make()`", "::: k.make"]),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edits_give_what_a_fresh_build_does(edits in prop::collection::vec((0..VERSIONS.len(), 0..12_usize), 1..10)) {
        let mut workspace = Workspace::from_files(VERSIONS.iter().map(|(path, texts)| (*path, texts[0]))).unwrap();
        let (index, task) = (SymbolIndex::default(), Task::default());
        inventory(&index.graph(&workspace.snapshot()));
        for (file, choice) in edits {
            let (path, texts) = VERSIONS[file];
            let exists = workspace.snapshot().read(path).is_ok();
            let change = if choice == 0 && exists { Change::delete(path) } else { Change::write(path, texts[choice % texts.len()]) };
            let (earlier, earlier_problems) = (index.graph(&workspace.snapshot()), SymbolGraph::new(&workspace.snapshot()));
            let delta = workspace.apply(change).unwrap();
            let (live, fresh) = (index.graph(&workspace.snapshot()), SymbolGraph::new(&workspace.snapshot()));
            prop_assert_eq!(inventory(&live), inventory(&fresh));
            let missing = |graph: &SymbolGraph| graph.missing_names(&Scope::default(), &task).unwrap();
            prop_assert_eq!(missing(&live), missing(&fresh));

            let named = live.missing_names_changed(&earlier, &delta, &task).unwrap();
            let (old, new) = (missing(&earlier_problems), missing(&fresh));
            let differing = old.iter().filter(|it| !new.contains(it)).chain(new.iter().filter(|it| !old.contains(it)));
            prop_assert_eq!(named, differing.map(|it| it.path.clone()).collect());
        }
    }
}
