//! Parsing, resolution, updates and queries, in process: `cargo bench --bench micro`.
#![expect(clippy::unwrap_used, reason = "a failed step should stop the benchmark")]

use aeromd::parse::{Dialect, outline, scan};
use aeromd::search::{Query, Searcher};
use aeromd::{Change, CheckOptions, Task, Traversal, Workspace};
use divan::Bencher;
use divan::counter::BytesCount;

fn main() {
    divan::main();
}

const DIALECTS: [Dialect; 4] =
    [Dialect::Markdown, Dialect::Python, Dialect::JavaScript, Dialect::Rust];
const MODULES: usize = 2_000;

fn sample(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Markdown => include_str!("../docs/resolution.md"),
        Dialect::Python => include_str!("graph.py"),
        Dialect::JavaScript => include_str!("../aeromd-view/viewer/draw.js"),
        _ => include_str!("../src/tools/context.rs"),
    }
}

/// A note, a Python module and a TypeScript module for each number, each with two references.
fn workspace() -> Workspace {
    let files = (0..MODULES).flat_map(|n| {
        let (next, far) = ((n + 1) % MODULES, n / 2);
        [
            (format!("notes/n{n}.md"), format!("# Note {n}\n[[n{next}]] [code](../app/m{far}.py)")),
            (format!("app/m{n}.py"), format!("from . import m{next}\nimport app.m{far}")),
            (format!("web/m{n}.ts"), format!("import './m{next}'\nexport * from './m{far}'")),
        ]
    });
    Workspace::from_files(files).unwrap()
}

#[divan::bench(args = DIALECTS)]
fn parse_references(bencher: Bencher<'_, '_>, dialect: Dialect) {
    let text = sample(dialect);
    bencher.counter(BytesCount::of_str(text)).bench(|| scan(text, dialect, Default::default()));
}

#[divan::bench(args = DIALECTS)]
fn parse_outline(bencher: Bencher<'_, '_>, dialect: Dialect) {
    let (text, task) = (sample(dialect), Task::default());
    bencher
        .counter(BytesCount::of_str(text))
        .bench(|| outline(text, dialect, Default::default(), &task));
}

#[divan::bench(args = ["notes/n7.md", "app/m7.py", "web/m7.ts"])]
fn resolve_a_reference(bencher: Bencher<'_, '_>, file: &str) {
    let snapshot = workspace().snapshot();
    let (path, reference) =
        (snapshot.path(file).unwrap(), &snapshot.facts(file).unwrap().references()[0]);
    bencher.bench(|| snapshot.resolve(&path, reference));
}

#[divan::bench(sample_count = 10)]
fn build() -> Workspace {
    workspace()
}

#[divan::bench(args = ["notes/n7.md", "notes/new.md"])]
fn update_and_undo(bencher: Bencher<'_, '_>, file: &str) {
    let mut workspace = workspace();
    bencher.bench_local(|| {
        [Change::write(file, "[[n9]]"), Change::discard(file)]
            .map(|it| workspace.apply(it).unwrap())
    });
}

#[divan::bench]
fn query_backlinks(bencher: Bencher<'_, '_>) {
    let snapshot = workspace().snapshot();
    bencher.bench(|| snapshot.backlinks("app/m7.py").unwrap());
}

#[divan::bench]
fn query_impact(bencher: Bencher<'_, '_>) {
    let snapshot = workspace().snapshot();
    bencher.bench(|| snapshot.dependents(["app/m7.py"], Traversal::default()).unwrap());
}

#[divan::bench]
fn query_check(bencher: Bencher<'_, '_>) {
    let snapshot = workspace().snapshot();
    bencher.bench(|| snapshot.check(&CheckOptions::default()));
}

#[divan::bench]
fn query_search(bencher: Bencher<'_, '_>) {
    let (snapshot, searcher, task) = (workspace().snapshot(), Searcher::default(), Task::default());
    let search = || searcher.search(&snapshot, &Query::new("note 7"), &task).unwrap();
    search();
    bencher.bench(search);
}
