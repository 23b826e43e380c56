//! The readers of declarations and uses, the binding of what they find, and the impact of a cut.
#![no_main]

use aeromd::changes::Changes;
use aeromd::symbols::SymbolGraph;
use aeromd::{LineIndex, Scope, Task, Workspace};

const NAMES: [&str; 12] = [
    "a.py", "a.js", "a.ts", "a.tsx", "lib.rs", "a.go", "A.java", "A.cs", "a.c", "a.h", "a.cc",
    "a.md",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let snapshot = Workspace::from_files(NAMES.map(|name| (name, text))).unwrap().snapshot();
    let (graph, task) = (SymbolGraph::new(&snapshot), Task::default());
    let all = graph.inventory(&Scope::default(), &task).unwrap();
    if let Ok(source) = snapshot.read(NAMES[0]) {
        let lines = LineIndex::new(source.as_str());
        let ranges = all.symbols.iter().map(|it| it.range);
        for range in ranges.chain(all.uses.iter().map(|it| it.range)) {
            assert!(lines.span(range).is_some(), "{range:?}");
        }
    }
    for symbol in all.symbols.iter().take(4) {
        graph.references(symbol, &task).ok();
        graph.implementations(symbol, &task).ok();
    }
    graph.missing_names(&Scope::default(), &task).unwrap();

    // It takes far longer than the rest.
    if !text.len().is_multiple_of(16) {
        return;
    }
    let rest = &text[text.floor_char_boundary(text.len() / 3)..];
    let later = Workspace::from_files(NAMES.map(|name| (name, rest))).unwrap().snapshot();
    let changes = Changes::between(&snapshot, graph.at(&later), &task).unwrap();
    changes.diff().to_markdown();
    changes.impact(&Default::default(), &task).unwrap();
});
