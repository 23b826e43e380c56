use aeromd_core::{Coverage, Language, MemoryFiles, Root, Scope, SkipReason, Task};
use aeromd_graph::{Change, CheckOptions, Direction, Traversal, Workspace};

use crate::open;

fn unread(coverage: &Coverage) -> Vec<String> {
    coverage.analysis.unread.iter().map(ToString::to_string).collect()
}

#[test]
fn the_whole_workspace_names_what_is_unread_and_passes_a_strict_check() {
    let files = [("a.rb", ""), ("b.RB", ""), ("c.adoc", ""), ("d.json", ""), ("e.png", "")];
    let mut workspace = Workspace::from_files(files).unwrap();
    let report = workspace.snapshot().check(&CheckOptions::default().strict(true));
    assert!(report.passed);
    assert_eq!(report.coverage.to_string(), "coverage is complete; not read: 2 .rb, 1 .adoc");

    workspace.apply(Change::rename("c.adoc", "c.md")).unwrap();
    assert_eq!(unread(&workspace.snapshot().coverage()), ["2 .rb"]);
}

#[test]
fn an_answer_about_an_unread_file_is_never_complete() {
    let snapshot = open(&[("a.kt", ""), ("b.py", "")]);
    let everything = snapshot.select(&Scope::default(), &Task::default()).unwrap();
    for coverage in [
        snapshot.backlinks("a.kt").unwrap().coverage,
        snapshot.references("a.kt").unwrap().coverage,
        snapshot.references_with_mentions("a.kt").unwrap().coverage,
        snapshot.problems("a.kt").unwrap().coverage,
        snapshot.dependents(["a.kt"], Traversal::default()).unwrap().coverage,
        everything.backlinks("a.kt", &Task::default()).unwrap().found.coverage,
    ] {
        let gaps: Vec<_> = coverage.skipped().map(|it| (it.path.as_str(), it.reason)).collect();
        assert_eq!(gaps, [("a.kt", SkipReason::Unread)]);
        assert_eq!(unread(&coverage), ["1 .kt"]);
    }
    assert!(snapshot.backlinks("b.py").unwrap().coverage.is_complete());
}

#[test]
fn an_unread_file_casts_doubt_only_on_what_it_could_refer_to() {
    for (unread, doubted) in [
        ("x.adoc", &["a.java", "a.md", "a.png", "a.py", "a.ts"][..]),
        ("x.html", &["a.md", "a.png", "a.ts"]),
        ("x.pyx", &["a.png", "a.py"]),
        ("x.css", &["a.png"]),
        ("x.kt", &["a.java"]),
        ("x.rb", &[]),
    ] {
        let subjects = ["a.java", "a.md", "a.png", "a.py", "a.ts"];
        let snapshot = open(&Vec::from_iter(subjects.iter().chain([&unread]).map(|&it| (it, ""))));
        let is_doubted = |it: &&str| !snapshot.backlinks(it).unwrap().coverage.is_complete();
        assert_eq!(Vec::from_iter(subjects.into_iter().filter(is_doubted)), doubted, "{unread}");
    }
}

#[test]
fn a_search_is_in_doubt_wherever_it_looks_backwards() {
    let snapshot = open(&[("a.py", ""), ("b.md", "[a](a.py)"), ("c.html", "")]);
    assert!(!snapshot.dependents(["a.py"], Traversal::default()).unwrap().coverage.is_complete());
    let around = |way| snapshot.neighborhood("b.md", Traversal::default().direction(way)).unwrap();
    assert!(around(Direction::Outgoing).graph.coverage.is_complete());
    assert!(!around(Direction::Incoming).graph.coverage.is_complete());
}

#[test]
fn a_language_that_the_host_turned_off_is_unread() {
    let files = MemoryFiles::from_iter([("a.md", "[b](b.py)"), ("b.py", "")]);
    let builder = Workspace::builder().root(Root::new("", files)).languages(&[Language::Python]);
    let found = builder.open().unwrap().snapshot().backlinks("b.py").unwrap();
    assert!(found.items.is_empty() && !found.coverage.is_complete());
    assert_eq!(unread(&found.coverage), ["1 .md"]);
}

#[test]
fn a_malformed_pyproject_is_a_gap() {
    let snapshot = open(&[("pyproject.toml", "[project\n"), ("a.py", "import b")]);
    let coverage = snapshot.coverage();
    let gaps: Vec<_> = coverage.skipped().map(|it| (it.path.as_str(), it.reason)).collect();
    assert_eq!(gaps, [("pyproject.toml", SkipReason::Config)]);
}
