use std::sync::Arc;
use std::time::Duration;

use aeromd_core::{CancelToken, Interrupted, Language, ProviderError, SystemClock, Task};
use aeromd_graph::Change;
use aeromd_ide::{IdeError, LanguageServer, Navigator};
use serde_json::json;

use crate::{after, lines, on_disk, place, text};

const PROJECT: &[(&str, &str)] = &[
    ("tsconfig.json", "{}"),
    ("tax.ts", "export function rate(n: number) {\n  return n * 2 + 1;\n}\n"),
    ("my cart.ts", "import { rate } from './tax';\nconst s: string = rate(Math.PI);\n"),
];

fn navigator(program: &str, arguments: &[&str]) -> Navigator {
    Navigator::default().with_provider(
        Language::TypeScript,
        Arc::new(LanguageServer::new(program, arguments.iter().copied())),
    )
}

#[test]
fn a_server_that_is_missing_dies_or_babbles_gives_its_error() {
    let (_folder, workspace) = on_disk(&[("a.ts", "x")]);
    let ask = |navigator: Navigator| {
        navigator.definitions(&place(&workspace.snapshot(), "a.ts", "x"), &Task::default())
    };
    assert!(matches!(
        ask(navigator("./no-such-server", &[])),
        Err(IdeError::Provider(ProviderError::Unavailable(_)))
    ));
    for script in [
        "exit 3",
        "echo hello; cat",
        r"printf 'Content-Length: 99999999999\r\n\r\n'; cat",
        r"printf 'Content-Length: 2\r\n\r\n{['; cat",
    ] {
        assert!(
            matches!(
                ask(navigator("sh", &["-c", script])),
                Err(IdeError::Provider(ProviderError::Failed(_)))
            ),
            "{script}"
        );
    }
}

#[test]
fn a_server_that_hangs_is_given_up_on_and_leaves_no_helper() {
    let (folder, workspace) = on_disk(&[("a.ts", "x")]);
    // The pipe is open for as long as the helper lives.
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let (navigator, cancel) =
        (navigator("sh", &["-c", "sleep 600 > pipe & sleep 600"]), CancelToken::default());
    let task = Task::default().cancelled_by(cancel.clone());
    let helper = std::thread::spawn(move || std::fs::File::open(pipe).inspect(|_| cancel.cancel()));

    let at = place(&workspace.snapshot(), "a.ts", "x");
    let hurried = Task::default().timeout(Arc::new(SystemClock), Duration::from_millis(50));
    for (task, expected) in [(task, Interrupted::Cancelled), (hurried, Interrupted::TimedOut)] {
        assert!(
            matches!(navigator.definitions(&at, &task), Err(IdeError::Provider(ProviderError::Interrupted(it))) if it == expected)
        );
    }
    drop(navigator);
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
    let (_folder, workspace) = on_disk(&[("a.ts", "x"), ("answers", &frames.concat())]);
    let (snapshot, server) =
        (workspace.snapshot(), navigator("sh", &["-c", "cat answers; cat > /dev/null"]));
    let found = server.diagnostics(&snapshot, "a.ts", &Task::default());
    assert_eq!(found.unwrap().items[0].message, "Wrong.");
}

mod slow {
    use super::*;

    #[test]
    #[ignore = "needs the `tsc` of TypeScript 7 on the PATH"]
    fn typescripts_own_server_navigates_and_gives_diagnostics() {
        let (_folder, mut workspace) = on_disk(PROJECT);
        let navigator = navigator("tsc", &["--lsp", "--stdio"]);
        let task = Task::default().timeout(Arc::new(SystemClock), Duration::from_mins(2));
        let snapshot = workspace.snapshot();
        let (rate, cart) =
            (place(&snapshot, "tax.ts", "rate"), snapshot.path("my cart.ts").unwrap());
        let found = navigator.references(&rate, &task).unwrap();
        assert_eq!(lines(&found.locations), "my cart.ts:1 my cart.ts:2 tax.ts:1");
        let renamed = after(&snapshot, &navigator.plan_rename(&rate, "levy", &task).unwrap());
        assert!(text(&renamed, "my cart.ts").contains("= levy("));

        let codes = |snapshot| {
            let found = navigator.diagnostics(&snapshot, &cart, &task).unwrap().items;
            found.into_iter().filter_map(|it| it.code).collect::<Vec<_>>()
        };
        assert!(codes(snapshot).contains(&"2322".into()));
        workspace.apply(Change::write("tax.ts", "export const rate = String;")).unwrap();
        assert!(!codes(workspace.snapshot()).contains(&"2322".into()));
    }
}

#[test]
#[ignore = "needs typescript-language-server, from `npm install`"]
fn the_typescript_server_navigates_and_refactors() {
    let (_folder, mut workspace) = on_disk(PROJECT);
    let navigator = navigator("typescript-language-server", &["--stdio"]);
    let task = Task::default().timeout(Arc::new(SystemClock), Duration::from_mins(2));
    let snapshot = workspace.snapshot();
    let definitions = |name| {
        lines(
            &navigator.definitions(&place(&snapshot, "my cart.ts", name), &task).unwrap().locations,
        )
    };
    assert_eq!(definitions("rate("), "tax.ts:1");
    assert!(definitions("PI").starts_with("file:///"));
    let cart = snapshot.path("my cart.ts").unwrap();
    assert_eq!(navigator.outline(&snapshot, &cart, &task).unwrap().1, "typescript-language-server");

    workspace
        .apply(Change::write("unsaved.ts", "import * as tax from './tax';\ntax.rate(1);"))
        .unwrap();
    let snapshot = workspace.snapshot();
    let rate = place(&snapshot, "tax.ts", "rate");
    assert_eq!(
        lines(&navigator.references(&rate, &task).unwrap().locations),
        "my cart.ts:1 my cart.ts:2 tax.ts:1 unsaved.ts:2"
    );
    assert!(
        text(
            &after(&snapshot, &navigator.plan_rename(&rate, "levy", &task).unwrap()),
            "unsaved.ts"
        )
        .ends_with("tax.levy(1);")
    );

    let (start, end) =
        (place(&snapshot, "tax.ts", "n * 2"), place(&snapshot, "tax.ts", " + 1").position);
    let offered = navigator.refactors(&start, end, &task).unwrap();
    let extract = offered
        .iter()
        .find(|it| it.title.contains("constant in enclosing") && it.limitation.is_none())
        .unwrap();
    let preview = navigator.plan_refactor(&start, end, &extract.id, &task).unwrap();
    assert!(
        text(&after(&snapshot, &preview), "tax.ts").contains("const newLocal = n * 2;"),
        "{}",
        preview.diff
    );
    while navigator
        .diagnostics(&snapshot, &cart, &task)
        .unwrap()
        .items
        .iter()
        .all(|it| it.code.as_deref() != Some("2322"))
    {}
}
