//! The typed call, the command, both profiles and the language server give the same answers.

use std::collections::BTreeSet;

use aeromd::{CheckOptions, Edit, Severity, Task, Workspace};
use serde_json::{Value, json};

use crate::lsp::Editor;

type Places = BTreeSet<(String, u64)>;

const FILES: &[(&str, &str)] = &[
    ("README.md", "See [the rates](guide.md#rates), and `rate()`.\n"),
    ("guide.md", "Intro, from [home](README.md).\n\n## Rates\n"),
    ("cart.py", "from tax import rate\n\ndef total():\n    return rate()\n"),
    ("tax.py", "def rate(): ...\n"),
];

const EDITS: &[(&str, &str)] = &[
    ("till.py", "import tax\ntax.rate()\n"),
    ("cart.py", "from tax import rate, vat\n"),
    ("README.md", "[gone](guide.md#gone)\n[the rates](guide.md#rates)\n"),
    ("tax.py", "def rate(): ...\nvat = 1\n"),
];

struct Hosts {
    workspace: Workspace,
    editor: Editor,
}

impl Hosts {
    fn start() -> Self {
        let editor = Editor::start_with(&["lsp", "--code"], FILES, &json!({}));
        Self { workspace: Workspace::open(editor.repository.0.path()).unwrap(), editor }
    }

    fn write(&mut self, path: &str, text: &str) {
        self.editor.repository.write(path, text);
        self.workspace.sync(&Task::default()).unwrap();
    }

    fn command(&self, arguments: &[&str]) -> Value {
        self.editor.repository.run(&[arguments, &["--format", "json"]].concat()).json()
    }

    fn tool(&self, name: &str, input: &Value) -> Value {
        self.editor
            .repository
            .run(&["tool", &format!("aeromd_{name}"), "--input", &input.to_string()])
            .json()
    }

    fn agent(&self, name: &str, input: &Value) -> String {
        self.editor
            .repository
            .run(&["tool", name, "--profile", "agent", "--input", &input.to_string()])
            .stdout
    }

    fn agree_on_problems(&mut self) {
        let snapshot = self.workspace.snapshot();
        let mut problems = snapshot.check(&CheckOptions::default()).problems;
        problems.retain(|it| it.severity >= Severity::Warning);
        let typed = places(&json!(problems));
        assert_eq!(
            places(&self.command(&["check", "--severity", "orphan=off"])["problems"]),
            typed
        );
        assert_eq!(
            places(&self.tool("check", &json!({"minSeverity": "warning"}))["data"]["problems"]),
            typed
        );
        assert_eq!(places_in_text(&self.agent("check", &json!({}))), typed);
        for path in snapshot.files() {
            let codes =
                Vec::from_iter(problems.iter().filter(|it| it.path == path).map(|it| it.code));
            self.editor.open(path.as_str(), snapshot.read(&path).unwrap().as_str());
            assert_eq!(self.editor.problems(path.as_str()), json!(codes), "{path}");
            let document = json!({"textDocument": {"uri": self.editor.uri(path.as_str())}});
            self.editor.tell("textDocument/didClose", document);
        }
    }

    fn agree_on(&mut self, target: &str, (path, line, character): (&str, u32, u32)) {
        let (snapshot, position) =
            (self.workspace.snapshot(), json!({"line": line, "character": character}));
        let found = snapshot.uses(target).unwrap();
        let typed = places(&json!(found.sites));
        assert!(!typed.is_empty());
        assert_eq!(places(&self.command(&["refs", target])["sites"]), typed);
        assert_eq!(
            places(&self.editor.ask_at("references", path, line, character).unwrap()),
            typed
        );
        let declared = found
            .symbols
            .iter()
            .map(|it| (it.path.to_string(), it.selection_range.start.line.into()));
        let with_declarations: Places = typed.into_iter().chain(declared).collect();
        let at = json!({"path": path, "position": position});
        assert_eq!(
            places(&self.tool("get_symbol_references", &at)["data"]["locations"]),
            with_declarations
        );
        assert_eq!(
            places_in_text(&self.agent("refs", &json!({"target": target}))),
            with_declarations
        );

        let plan = snapshot.plan(Edit::rename(target, "New")).unwrap().plan;
        assert_eq!(self.command(&["rename", target, "New"])["plan"], json!(plan));
        assert_eq!(
            self.tool("plan_rename", &json!({"symbol": target, "newName": "New"}))["data"]["plan"],
            json!(plan)
        );
        assert!(self.agent("rename", &json!({"symbol": target, "to": "New"})).contains(plan.id()));
        let changes =
            self.editor.ask_at("rename", path, line, character).unwrap()["changes"].take();
        let edits = |file: &aeromd::ide::FileEdit| {
            let edits =
                file.edits.iter().map(|it| json!({"range": it.range, "newText": it.new_text}));
            (file.path.clone(), Value::from_iter(edits))
        };
        assert_eq!(changes, Value::Object(plan.edits.iter().map(edits).collect()));
    }
}

fn places(list: &Value) -> Places {
    let place = |it: &Value| {
        let path = it["path"].as_str().or(it["uri"].as_str()).unwrap();
        (path.into(), it["range"]["start"]["line"].as_u64().unwrap())
    };
    list.as_array().unwrap().iter().map(place).collect()
}

fn places_in_text(text: &str) -> Places {
    let place = |line: &str| {
        let (path, number) = line.split([' ', '|']).next()?.split_once(':')?;
        Some((path.into(), number.parse::<u64>().ok()? - 1))
    };
    text.lines().filter_map(place).collect()
}

#[test]
fn every_host_gives_the_same_answers_through_edits() {
    let mut hosts = Hosts::start();
    for (path, text) in EDITS {
        hosts.write(path, text);
        hosts.agree_on_problems();
        hosts.agree_on("rate", ("tax.py", 0, 5));
        hosts.agree_on("guide.md#rates", ("guide.md", 2, 4));
    }
}

#[test]
fn every_host_gives_the_same_error_for_an_unclear_target() {
    let mut hosts = Hosts::start();
    // `refs` answers for a few namesakes at once.
    for file in ["second.py", "third.py", "fourth.py"] {
        hosts.write(file, "def total(): ...\n");
    }
    for target in ["total", "tax.raet", "guide.md#rats", "giude.md"] {
        let message = hosts.workspace.snapshot().uses(target).unwrap_err().to_string();
        assert!(
            message.contains("give one of these: ") || message.contains("did you mean "),
            "{message}"
        );
        assert_eq!(
            hosts.editor.repository.run(&["refs", target]).stderr.trim(),
            format!("error: {message}")
        );
        assert_eq!(
            hosts.tool("get_callers", &json!({"symbol": target}))["error"]["message"],
            message
        );
        assert_eq!(hosts.agent("rename", &json!({"symbol": target, "to": "x"})).trim(), message);
    }
}

#[test]
fn a_later_process_applies_a_plan_by_its_id() {
    let hosts = Hosts::start();
    let id = hosts.tool("plan_rename", &json!({"symbol": "rate", "newName": "vat"}))["data"]["id"]
        .take();
    assert_eq!(hosts.agent("apply", &json!({"id": id})).trim(), "changed 3 paths");
}

#[test]
fn the_summary_counts_a_missing_name_and_explain_lists_what_was_tried() {
    let repository = crate::Repository::checkout(&[
        ("a.py", "from b import gone\n"),
        ("b.py", ""),
        ("c.ts", "import './x'"),
    ]);
    assert!(repository.run(&[]).stdout.contains("2 problems"));
    let explained = repository.run(&["explain", "c.ts:1"]).stdout;
    assert!(
        explained.starts_with("c.ts:1:8: the import `./x` is missing\n  tried  x.ts, x.tsx"),
        "{explained}"
    );
}
