//! A language server as a provider.

use std::sync::Arc;
use std::time::Duration;

use aeromd::ide::LanguageServer;
use aeromd::{
    CancelToken, Change, Edit, Error, Interrupted, Language, ProviderError, Snapshot, SystemClock,
    Task, Workspace,
};
use serde_json::json;
use tempfile::TempDir;

use crate::{after, folder_of, lines, place, text};

const PROJECT: &[(&str, &str)] = &[
    ("tsconfig.json", "{}"),
    ("tax.ts", "export function rate(n: number) {\n  return n * 2 + 1;\n}\n"),
    ("my cart.ts", "import { rate } from './tax';\nconst s: string = rate(Math.PI);\n"),
];

fn served(folder: &TempDir, program: &str, arguments: &[&str]) -> Workspace {
    let server = Arc::new(LanguageServer::new(program, arguments.iter().copied()));
    Workspace::builder()
        .folder(folder)
        .unwrap()
        .provider(Language::TypeScript, server)
        .open()
        .unwrap()
}

fn patient(workspace: &Workspace) -> Snapshot {
    workspace
        .snapshot()
        .with_task(Task::default().timeout(Arc::new(SystemClock), Duration::from_mins(2)))
}

fn codes(snapshot: &Snapshot) -> Vec<String> {
    snapshot.diagnostics("my cart.ts").unwrap().items.into_iter().filter_map(|it| it.code).collect()
}

fn provided_references(snapshot: &Snapshot) -> String {
    let rate = place(snapshot, "tax.ts", "rate");
    let mut found =
        snapshot.provider(&rate.path).unwrap().references(&rate, snapshot.task()).unwrap();
    found.locations.sort();
    lines(&found.locations)
}

#[test]
fn a_server_that_is_missing_dies_or_babbles_gives_its_error() {
    let folder = folder_of(&[("a.ts", "x")]);
    let ask = |program, arguments: &[&str]| {
        served(&folder, program, arguments).snapshot().definition("a.ts:1:1")
    };
    assert!(matches!(
        ask("./no-such-server", &[]),
        Err(Error::Provider(ProviderError::Unavailable(_)))
    ));
    for script in [
        "exit 3",
        "echo hello; cat",
        r"printf 'Content-Length: 99999999999\r\n\r\n'; cat",
        r"printf 'Content-Length: 2\r\n\r\n{['; cat",
    ] {
        assert!(
            matches!(ask("sh", &["-c", script]), Err(Error::Provider(ProviderError::Failed(_)))),
            "{script}"
        );
    }
}

#[test]
fn a_server_that_hangs_is_given_up_on_and_leaves_no_helper() {
    let folder = folder_of(&[("a.ts", "x")]);
    let workspace = served(&folder, "sh", &["-c", "sleep 600 > pipe & sleep 600"]);
    // The pipe is open for as long as the helper lives.
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let cancel = CancelToken::default();
    let task = Task::default().cancelled_by(cancel.clone());
    let helper = std::thread::spawn(move || std::fs::File::open(pipe).inspect(|_| cancel.cancel()));

    let hurried = Task::default().timeout(Arc::new(SystemClock), Duration::from_millis(50));
    for (task, expected) in [(task, Interrupted::Cancelled), (hurried, Interrupted::TimedOut)] {
        let error = workspace.snapshot().with_task(task).definition("a.ts:1:1").unwrap_err();
        assert_eq!(error.interrupted(), Some(expected));
    }
    drop(workspace);
    assert_eq!(std::io::read_to_string(helper.join().unwrap().unwrap()).unwrap(), "");
}

#[test]
fn diagnostics_are_pulled_and_an_overtaken_request_is_repeated() {
    let start = json!({"line": 0, "character": 0});
    let item = json!({"range": {"start": start, "end": start}, "message": "Wrong."});
    let answers = [
        json!({"id": 0, "result": {"capabilities": {"diagnosticProvider": {}}}}),
        json!({"id": 1, "error": {"code": -32801, "message": "content modified"}}),
        json!({"id": 2, "error": {"code": -32802, "message": "server cancelled"}}),
        json!({"id": 3, "result": {"kind": "full", "items": [item]}}),
    ];
    let frames = answers.map(|it| format!("Content-Length: {}\r\n\r\n{it}", it.to_string().len()));
    let folder = folder_of(&[("a.ts", "x"), ("answers", &frames.concat())]);
    let snapshot = served(&folder, "sh", &["-c", "cat answers; cat > /dev/null"]).snapshot();
    assert_eq!(snapshot.diagnostics("a.ts").unwrap().items[0].message, "Wrong.");
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "needs the `tsc` of TypeScript 7 on the PATH"]
    fn typescripts_own_server_navigates_and_gives_diagnostics() {
        let folder = folder_of(PROJECT);
        let mut workspace = served(&folder, "tsc", &["--lsp", "--stdio"]);
        let snapshot = patient(&workspace);
        assert_eq!(provided_references(&snapshot), "my cart.ts:1 my cart.ts:2 tax.ts:1");
        let renamed = after(&snapshot, &snapshot.plan(Edit::rename("rate", "levy")).unwrap());
        assert!(text(&renamed, "my cart.ts").contains("= levy("));

        assert!(codes(&snapshot).contains(&"2322".into()));
        workspace.apply(Change::write("tax.ts", "export const rate = String;")).unwrap();
        assert!(!codes(&patient(&workspace)).contains(&"2322".into()));
    }
}

#[test]
#[ignore = "needs typescript-language-server, from `npm install`"]
fn the_typescript_server_navigates_and_refactors() {
    let folder = folder_of(PROJECT);
    let mut workspace = served(&folder, "typescript-language-server", &["--stdio"]);
    let snapshot = patient(&workspace);
    let definitions = |name| {
        lines(&snapshot.definition(&place(&snapshot, "my cart.ts", name)).unwrap().locations)
    };
    assert_eq!(definitions("rate("), "tax.ts:1");
    assert!(definitions("PI").starts_with("file:///"));
    assert_eq!(snapshot.outline("my cart.ts").unwrap().1, "typescript-language-server");

    workspace
        .apply(Change::write("unsaved.ts", "import * as tax from './tax';\ntax.rate(1);"))
        .unwrap();
    let snapshot = patient(&workspace);
    assert_eq!(provided_references(&snapshot), "my cart.ts:1 my cart.ts:2 tax.ts:1 unsaved.ts:2");
    let renamed = after(&snapshot, &snapshot.plan(Edit::rename("rate", "levy")).unwrap());
    assert!(text(&renamed, "unsaved.ts").ends_with("tax.levy(1);"));

    let (start, end) =
        (place(&snapshot, "tax.ts", "n * 2"), place(&snapshot, "tax.ts", " + 1").position);
    let offered = snapshot.refactors(&start, end).unwrap();
    let extract = offered
        .iter()
        .find(|it| it.title.contains("constant in enclosing") && it.limitation.is_none());
    let preview = snapshot.plan(Edit::refactor(start, end, &extract.unwrap().id)).unwrap();
    assert!(
        text(&after(&snapshot, &preview), "tax.ts").contains("const newLocal = n * 2;"),
        "{}",
        preview.diff
    );
    while !codes(&snapshot).contains(&"2322".into()) {}
}
