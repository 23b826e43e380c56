//! Every stored document, and the configuration files that resolution reads.
#![no_main]

use aeromd::codemap::{Library, compare};
use aeromd::github::work::Document;
use aeromd::github::{Capture, WorkGraph};
use aeromd::ide::EditPlan;
use aeromd::review::Draft;
use aeromd::{Task, Workspace};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = [
        ("cart.py", "from tax import rate\ndef total(items):\n    return sum(items) * rate()\n"),
        ("tax.py", "def rate():\n    return 1.2\n"),
        (".roots/codemaps/a.json", text),
        (".roots/codemaps/b.json", include_str!("../../tests/stored/codemap.json")),
        (".roots/aeromd/b.json", text),
        ("a.ts", "import 'a'; import '#a'; import '@/a/b'"),
        ("tsconfig.json", text),
        ("package.json", text),
        ("src/lib.rs", "use a::b;"),
        ("Cargo.toml", text),
    ];
    let (snapshot, task) = (Workspace::from_files(files).unwrap().snapshot(), Task::default());

    if let Ok(document) = Document::parse(text) {
        let repositories = &document.parts().repositories;
        document.table(repositories);
        document.schedule("2026-01-05".parse().unwrap()).to_mermaid();
        document.context(&"acme/shop#2".parse().unwrap()).ok();
        Document::parse(&document.to_text()).unwrap();
    }
    if let Ok(mut draft) = Draft::parse(text) {
        draft.payload();
        draft.revalidate(&snapshot, |_| Vec::new()).ok();
    }
    if let Ok(Ok(plan)) = serde_json::from_str(text).map(|it| EditPlan::from_json(&it)) {
        plan.changes(&snapshot, &task).ok();
    }
    if let Ok(capture) = serde_json::from_str::<Capture>(text) {
        WorkGraph::new(&snapshot, &[], vec![capture]).unverified_mentions();
    }
    for report in ["a", "b"].into_iter().flat_map(|id| Library::new(&snapshot).get(id, &task)) {
        report.to_markdown("");
        compare(&report, &report).unwrap();
    }
});
