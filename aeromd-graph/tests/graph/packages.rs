//! Go and Java, where a name is found by what other files declare.

use std::collections::BTreeMap;

use aeromd_core::{MemoryFiles, Root, SkipReason, WorkspacePath};
use aeromd_graph::{Change, CheckOptions, Role, Snapshot, Workspace};
use proptest::prelude::*;
use proptest::sample::select;

const FOLDERS: &[&str] =
    &["", "p/", "q/", "p/q/", "p/testdata/", "vendor/", "src/main/java/p/", "q/src/test/java/p/"];

#[rustfmt::skip]
const FILES: &[(&[&str], &[&str])] = &[
    (&["a.go", "b.go", "a_test.go"], &[
        "package p\nvar A, B int", "package p\nvar A int\nfunc init() {}", "package p\ntype T int\nvar _ = A + B",
        "package p\nfunc (T) M() {}\n//go:generate x", "package q\nvar B int\n(", "package p_test\nimport . \"k/p\"\nvar _ = A",
        "package q\nimport (\"k/p\"; _ \"k/q\"; _ \"n/q\"; _ \"k/vendor\")\nvar _ = p.A + p.B + q.B", "package p\n//go:embed q p/*.java",
    ]),
    (&["go.mod"], &["module k", "module n", "module k\nreplace n => ./p", "module ("]),
    (&["go.work"], &["use (\n.\n./p\n)", "use ./q"]),
    (&["A.java", "B.java"], &[
        "package p; class A { B b; C c; }", "package p; class B {} class C {}", "package p.q; import p.*; class B { A a; }",
        "package q; import p.A; import p.q.B; import p.R; class A { p.C c; }", "class A { B b; {", "class B {}",
    ]),
    (&["pom.xml"], &["<project><artifactId>one</artifactId></project>", "<project>protoc</project>", "<project>"]),
    (&["build.gradle"], &["android", "api 'p:one'", "project(':q')"]),
    (&["A.kt", "a.proto"], &[""]),
    (&[".gitignore"], &["q", "*.pb.go", "B.java"]),
];

fn file() -> impl Strategy<Value = (String, &'static str)> {
    let kinds = prop_oneof![select(FILES), Just(FILES[0]), Just(FILES[3])];
    let parts =
        kinds.prop_flat_map(|(names, texts)| (select(FOLDERS), select(names), select(texts)));
    parts.prop_map(|(folder, name, text)| (format!("{folder}{name}"), text))
}

fn build(tree: &BTreeMap<String, &str>, hash_bits: u32) -> Workspace {
    let files = MemoryFiles::from_iter(tree.iter().map(|(path, text)| (path.as_str(), *text)));
    Workspace::builder().root(Root::new("", files)).hash_bits(hash_bits).open().unwrap()
}

fn observe(snapshot: &Snapshot) -> impl PartialEq + std::fmt::Debug + use<> {
    let references = snapshot.files().into_iter().map(|it| snapshot.references(it).unwrap().items);
    (Vec::from_iter(references), snapshot.graph(), snapshot.check(&CheckOptions::default()))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn changes_equal_a_fresh_build(
        files in proptest::collection::vec(file(), 0..24),
        steps in proptest::collection::vec((file(), proptest::bool::weighted(0.3)), 1..10),
        hash_bits in select(&[64, 64, 2][..]),
    ) {
        let mut tree = BTreeMap::from_iter(files);
        let mut workspace = build(&tree, hash_bits);
        for (place, ((path, text), deletes)) in steps.into_iter().enumerate() {
            let doomed = tree.keys().nth(place * 7 % tree.len().max(1)).filter(|_| deletes).cloned();
            let change = doomed.as_ref().map_or_else(|| Change::write(&path, text), Change::delete);
            workspace.apply(change).unwrap();
            match doomed {
                Some(doomed) => tree.remove(&doomed),
                None => tree.insert(path, text),
            };
            prop_assert_eq!(observe(&workspace.snapshot()), observe(&build(&tree, 64).snapshot()));
        }
    }
}

#[test]
fn a_malformed_manifest_is_a_gap() {
    for (manifest, text, source) in [
        ("go.mod", "module k\nrequire (", "a.go"),
        ("go.mod", "go 1.22", "a.go"),
        ("go.mod", "module k\n<<<<<<< HEAD", "a.go"),
        ("pom.xml", "<project><a></project>", "A.java"),
        ("pom.xml", "words", "A.java"),
        ("pom.xml", &"<a>".repeat(100_000), "A.java"),
    ] {
        let code = if source == "a.go" { "package k\nimport \"fmt\"" } else { "class A { B b; }" };
        let coverage = crate::open(&[(manifest, text), (source, code)]).coverage();
        let gaps: Vec<_> = coverage.skipped().map(|it| (it.path.as_str(), it.reason)).collect();
        assert_eq!(gaps, [(manifest, SkipReason::Config)]);
    }
}

#[test]
fn tests_are_known_by_their_names_and_their_source_sets() {
    for (path, role) in [
        ("a/cart_test.go", Role::Test),
        ("a/latest.go", Role::Code),
        ("k/CartTest.java", Role::Test),
        ("app/src/integrationTest/java/k/Fake.java", Role::Test),
        ("src/main/java/k/spec/LoadTest.java", Role::Code),
    ] {
        assert_eq!(Role::of(&WorkspacePath::parse(path, 1).unwrap()), role, "{path}");
    }
}
