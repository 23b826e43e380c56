//! The tools that need Git or GitHub.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use aeromd::MemoryStore;
use aeromd::review::Draft;
use serde_json::json;

use super::Tour;
use super::fakes::{Forge, github};

fn connect(tour: &mut Tour) -> (Arc<Forge>, Arc<MemoryStore>) {
    let forge = Arc::new(Forge { head: tour.git(&["rev-parse", "HEAD"]), ..Forge::default() });
    let github = github(forge.clone());
    let approvals = Arc::new(MemoryStore::default());
    let store = approvals.clone();
    tour.equip(move |context| {
        context
            .github(github.clone())
            .repository(0, "acme/shop".parse().unwrap())
            .review_approvals(store.clone())
    });
    (forge, approvals)
}

pub(super) fn related_work(tour: &mut Tour) {
    for rate in 1..4 {
        tour.write("tax.py", format!("def rate():\n    return {rate}\n"));
        tour.write("half.py", format!("HALF = {rate}\n"));
        tour.commit();
    }
    tour.call("analyze_hotspots", json!({}));

    let (forge, _) = connect(tour);
    tour.call("get_related_work", json!({"path": "tax.py"}));
    tour.call("get_impact", json!({"path": "tax.py"}));
    tour.call("get_graph", json!({}));
    forge.is_down.store(true, Ordering::Relaxed);
    tour.call("get_related_work", json!({"path": "tax.py", "refresh": true}));
}

pub(super) fn work_documents(tour: &mut Tour) {
    connect(tour);
    let set = json!({
        "groups": [{"name": "all", "repositories": ["acme/shop"]}],
        "ticketPrefixes": [{"prefix": "SHOP", "url": "https://tickets.example/{id}"}],
        "links": [
            {"from": "acme/shop#1", "kind": "blocks", "to": "acme/shop#2"},
            {"from": "acme/shop#1", "kind": "chat", "to": "https://chat.example/1", "title": "Talk"},
            {"from": "acme/web#3", "kind": "blocks", "to": "acme/web#4"},
            {"from": "acme/web#4", "kind": "blocks", "to": "acme/web#3"},
            {"from": "acme/web#4", "kind": "blocks", "to": "acme/web#5"},
        ],
        "estimates": [
            {"item": "acme/shop#1", "days": 1.5, "start": "2026-01-06"},
            {"item": "acme/shop#2", "days": 2, "sprint": 2},
        ],
        "schedule": {"start": "2026-01-05", "sprintDays": 10},
    });
    let snapshot = json!({
        "repository": "acme/web", "source": "agent", "fetchedAt": "2026-01-07T10:00:00Z", "notes": ["cut"],
        "items": [{
            "number": 3, "kind": "pull-request", "title": "Move", "state": "open",
            "files": [{"path": "new.py", "previousPath": "old.py"}],
        }],
    });
    for home in ["saved_work", "work"] {
        let (path, tool) = (format!("{home}.aerowork.json"), |name| format!("{home}_{name}"));
        let changes = [
            ("create", json!({"title": "Shop", "repositories": ["acme/shop", "acme/web"]})),
            ("refresh", json!({})),
            ("import", json!({"snapshot": snapshot})),
            ("update", json!({"set": set})),
            ("update", json!({})),
        ];
        for (name, mut input) in changes {
            input["path"] = json!(path);
            if name != "create" {
                input["version"] =
                    tour.call(&tool("inspect"), json!({"path": path}))["version"].take();
            }
            let plan = tour.call(&tool(name), input)["plan"].clone();
            if plan.is_object() {
                tour.call("apply_edit_plan", json!({"plan": plan}));
            }
        }
        for view in ["table", "schedule"] {
            tour.call(&tool("inspect"), json!({"path": path, "view": view}));
        }
        tour.call(&tool("inspect"), json!({"path": path, "item": "acme/shop#1"}));
        for item in ["acme/shop#2", "acme/web#3"] {
            tour.call(&tool("inspect"), json!({"path": path, "item": item}));
            tour.call(&tool("export"), json!({"path": path, "pullRequest": item}));
        }
    }
}

pub(super) fn review(tour: &mut Tour) {
    const DRAFT: &str = "pr.aeroreview.json";
    tour.call("resolve_review_rules", json!({}));
    let changes = json!({"changes": [{"path": "tax.py"}]});
    let unanchored = tour.call("prepare_review", changes)["context"].take();
    tour.call("finish_review", json!({"context": unanchored}));

    tour.write("REVIEW.md", "Be strict.");
    tour.commit();
    tour.git(&["mv", "guide.md", "manual.md"]);
    tour.write("tax.py", "def rate():\n    return 20\n");
    tour.write("logo.png", "\0\0");
    tour.commit();
    let (_, approvals) = connect(tour);
    let input = json!({"range": "HEAD~1..HEAD", "requiredChecks": ["tests"]});
    let context = tour.call("prepare_review", input)["context"].take();
    let results = json!({
        "context": context,
        "checks": [{"name": "tests", "status": "passed", "fingerprint": context["fingerprint"]}],
        "findings": [{
            "rule": "correctness", "path": "tax.py", "startLine": 2, "quote": "    return 20",
            "message": "It is no percentage.",
        }],
    });
    let report = tour.call("finish_review", results)["report"].take();
    let save =
        json!({"action": "save", "path": DRAFT, "report": report, "pullRequest": "acme/shop#2"});
    tour.call("review_draft", save);
    tour.fail("submit_review", json!({"path": DRAFT}));

    let draft = Draft::parse(&std::fs::read_to_string(tour.root().join(DRAFT)).unwrap()).unwrap();
    draft.approve(&*approvals).unwrap();
    tour.call("submit_review", json!({"path": DRAFT}));
    tour.call("review_draft", json!({"action": "show", "path": DRAFT}));
}

pub(super) fn changes(tour: &mut Tour) {
    tour.git(&["mv", "guide.md", "manual.md"]);
    tour.write(
        "tax.py",
        "def rate(year):\n    return 1.2\nclass Range:\n    def holds(self): ...\n",
    );
    tour.call("get_changes", json!({}));
    tour.call("get_change_impact", json!({}));
    tour.call("check", json!({"since": "HEAD"}));
    tour.call("get_stale_documents", json!({}));
    tour.call("get_changes", json!({"api": true}));
    tour.call("prepare_review", json!({"range": "HEAD", "byHunks": true}));

    tour.write(
        "app/package.json",
        r#"{"private": true, "main": "a.js", "dependencies": {"left": "1"}}"#,
    );
    tour.write("app/a.js", "import { used } from './b.js';\nimport 'right';\nused();\n");
    tour.write("app/b.js", "export function used() { inner(); }\nexport function inner() {}\nfunction spare() {}\nexport function tried() {}\nfunction named() {}\n");
    tour.write("app/b.test.js", "import { tried } from './b.js';\ntest('it', tried);\n");
    tour.write("app/hooks.yml", "run: named\n");
    tour.write("app/README.md", "Call `spare()`.\n");
    tour.call("get_dead_code", json!({"since": "HEAD", "doubtful": true}));
    tour.call("get_dead_code", json!({"glob": "app/**", "why": "inner", "planDeletion": true}));
}
