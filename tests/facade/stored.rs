//! What a release stored must open in every later one. Never change a sample: add one for each new
//! version of a format.

use std::sync::Arc;

use aeromd::codemap::{Check, Library};
use aeromd::github::work::Document;
use aeromd::github::{Access, GitHub, ItemFilter};
use aeromd::http::{Request, Response, Transport, TransportError};
use aeromd::ide::EditPlan;
use aeromd::review::Draft;
use aeromd::search::{Searcher, Semantic};
use aeromd::{Clock, MemoryStore, Snapshot, Store, Task, Workspace};
use serde_json::{Value, json};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");
/// The files that the samples were made from.
const CART: &str = "from tax import rate\ndef total(items):\n    return sum(items) * rate()\n";
const TAX: &str = "def rate():\n    return 1.2\n";

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{FOLDER}/{name}")).unwrap()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn shop() -> Snapshot {
    Workspace::from_files([("cart.py", CART), ("tax.py", TAX)]).unwrap().snapshot()
}

fn cache() -> Arc<MemoryStore> {
    let store = MemoryStore::default();
    for entry in std::fs::read_dir(format!("{FOLDER}/cache")).unwrap().map(Result::unwrap) {
        store
            .write(entry.file_name().to_str().unwrap(), &std::fs::read(entry.path()).unwrap())
            .unwrap();
    }
    Arc::new(store)
}

#[test]
fn a_work_document_opens_whole() {
    let text = sample("plan.aerowork.json");
    let document = Document::parse(&text).unwrap();
    assert_eq!((document.parts().estimates.len(), document.captures().count()), (2, 1));
    assert_eq!(parsed(&document.to_text()), parsed(&text));
}

#[test]
fn a_review_draft_opens_whole_and_stays_approved() {
    let text = sample("pr.aeroreview.json");
    let draft = Draft::parse(&text).unwrap();
    assert_eq!(parsed(&draft.to_text()), parsed(&text));
    assert!(draft.is_approved(&*cache()));
}

#[test]
fn an_edit_plan_still_applies() {
    let (plan, task) =
        (EditPlan::from_json(&parsed(&sample("edit-plan.json"))).unwrap(), Task::default());
    let after = shop().with_changes(plan.changes(&shop(), &task).unwrap(), &task).unwrap();
    assert_eq!(after.graph().edges[0].target, "vat.py");
}

#[cfg(feature = "disk")]
#[test]
fn a_recorded_plan_is_still_undone() {
    let (folder, store) = (tempfile::tempdir().unwrap(), MemoryStore::default());
    std::fs::create_dir(folder.path().join("new")).unwrap();
    for (path, text) in
        [("cart.py", "\u{feff}import tax as vat\n"), ("tax.py", ""), ("new/a.md", "a")]
    {
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    store.write("last-plan.json", sample("last-plan.json").as_bytes()).unwrap();
    let snapshot = Workspace::open(folder.path()).unwrap().snapshot();
    let (writer, yes) =
        (aeromd::DiskWriter::new(snapshot.roots()), |_: &aeromd::ApprovalRequest<'_>| true);
    aeromd::ide::Journal::new(Arc::new(store))
        .undo(&snapshot, &writer, &yes, &Task::default())
        .unwrap();
    let undone = Workspace::open(folder.path()).unwrap().snapshot();
    assert_eq!(undone.files(), ["cart.py", "old.md", "vat.py"]);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("cart.py")).unwrap(),
        "\u{feff}import vat\n"
    );
}

#[test]
fn a_codemap_opens_whole_and_follows_its_lines() {
    let open = |cart: String| {
        let stored = [
            (".roots/codemaps/m.json", sample("codemap.json")),
            (".roots/aeromd/m.json", sample("codemap-lines.json")),
        ];
        let files = stored.into_iter().chain([("cart.py", cart), ("tax.py", TAX.into())]);
        Library::new(&Workspace::from_files(files).unwrap().snapshot())
            .get("m", &Task::default())
            .unwrap()
    };
    let mut expected = parsed(&sample("codemap.json"));
    expected["id"] = json!("m");
    assert_eq!(json!(open(CART.into()).codemap()), expected);
    assert!(matches!(open(format!("\n{CART}")).steps()[0].checks[..], [Check::Moved { .. }]));
}

struct Offline;

impl Transport for Offline {
    fn send(&self, _: &Request) -> Result<Response, TransportError> {
        Err(TransportError::NotSent("offline".into()))
    }
}

impl Clock for Offline {
    fn now(&self) -> std::time::Duration {
        Default::default()
    }
}

#[test]
fn a_cached_capture_is_found() {
    let github =
        GitHub::new(Arc::new(Offline), Arc::new(|_: &str| None::<Access>), Arc::new(Offline));
    let capture =
        github.with_store(cache()).cached(&"acme/shop".parse().unwrap(), ItemFilter::Open).unwrap();
    assert_eq!(json!(capture), parsed(&sample("cache/capture-v1-b0386029a31edeec.json")));
}

#[test]
fn cached_vectors_need_no_second_embedding() {
    let unembedded = |semantic| {
        Searcher::default()
            .with_semantic(semantic)
            .unembedded(&shop(), 9, &Task::default())
            .unwrap()
    };
    assert!(!unembedded(Semantic::handed_in("sample")).is_empty());
    assert!(unembedded(Semantic::handed_in("sample").with_store(cache())).is_empty());
}

#[test]
fn a_configuration_keeps_its_meaning() {
    let files = [
        ("aeromd.toml", sample("config.toml")),
        ("docs/a.md", "[b](https://example.org/manual/gone/)".into()),
        ("docs/old/a.md", "[b](gone.md)".into()),
        ("lib/base/a.ts", "import '@app/a'".into()),
        ("lib/app/a.ts", String::new()),
        ("vendor/a.md", "[b](gone.md)".into()),
    ];
    let report = Workspace::from_files(files).unwrap().snapshot().check(&Default::default());
    let found = report.problems.iter().map(|it| format!("{} {} {}", it.path, it.severity, it.code));
    assert_eq!(
        Vec::from_iter(found),
        ["docs/a.md error missing", "docs/old/a.md warning missing", "lib/base/a.ts error layer"]
    );
}

#[test]
fn a_review_context_of_hunks_opens_whole() {
    for (name, version) in [("review-context.json", 2), ("review-context-3.json", 3)] {
        let text = sample(name);
        let context: aeromd::review::Context = serde_json::from_str(&text).unwrap();
        assert_eq!((context.version, json!(context)), (version, parsed(&text)));
        context.finish(&shop(), serde_json::from_value(json!({})).unwrap()).unwrap();
    }
}

#[test]
fn a_review_draft_with_a_suggestion_and_a_removed_line_opens_whole() {
    let text = sample("pr-2.aeroreview.json");
    assert_eq!(parsed(&text)["version"], 2);
    assert_eq!(parsed(&Draft::parse(&text).unwrap().to_text()), parsed(&text));
}
