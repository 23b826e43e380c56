//! `aeromd hook`, and installing it.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Outcome, Repository};

fn shop() -> Repository {
    Repository::checkout(&[
        ("tax.py", "def get_rate():\n    return 1\n"),
        ("cart.py", "from tax import get_rate\n"),
        ("test_tax.py", "import tax\ndef test_it():\n    tax.get_rate()\n"),
        ("guide.md", "# Tax\nCall `get_rate`. [Old](gone.md)\n"),
    ])
}

/// What the hook prints. It never fails, and never complains.
fn send(repository: &Repository, client: &str, event: &str) -> String {
    let mut command = repository.command(&["hook", client]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(event.as_bytes()).unwrap();
    let outcome = Outcome::from(child.wait_with_output().unwrap());
    assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""));
    assert!(outcome.stdout.len() < 1024);
    outcome.stdout
}

const EDITED: &str = r#"{"hook_event_name": "PostToolUse"}"#;

#[test]
fn it_says_once_what_an_edit_broke() {
    let repository = shop();
    repository.write("tax.py", "def get_rate():\n    return 2\n");
    assert_eq!(send(&repository, "claude-code", EDITED), "");
    repository.write("cart.py", "from tax import get_rate, levy\n");
    assert!(send(&repository, "codex", EDITED).contains("- cart.py:1: `levy` is not in"));

    repository.write("tax.py", "def levy():\n    return 2\n");
    let said: Value = send(&repository, "claude-code", EDITED).parse().unwrap();
    let said = said["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(said.contains("- test_tax.py:3: ") && !said.contains("gone.md"), "{said}");
    assert_eq!(send(&repository, "claude-code", EDITED), "");
}

#[test]
fn many_problems_are_counted() {
    let repository = shop();
    let links: String = (0..100).map(|it| format!("[a](page-{it}.md)\n")).collect();
    repository.write("guide.md", &links);
    let said = send(&repository, "cursor", r#"{"hook_event_name": "postToolUse"}"#);
    assert!(said.starts_with("{\"additional_context\"") && said.contains(" more; "), "{said}");
}

#[test]
fn before_a_stop_it_names_tests_and_pages_and_holds_the_agent_once() {
    let (repository, stop) = (shop(), r#"{"hook_event_name": "Stop"}"#);
    assert_eq!(send(&repository, "claude-code", stop), "");
    repository.write("tax.py", "def get_rate():\n    return 2\n");
    let held = r#"{"hook_event_name": "Stop", "stop_hook_active": true}"#;
    assert_eq!(send(&repository, "claude-code", held), "");
    let said: Value = send(&repository, "claude-code", stop).parse().unwrap();
    let reason = said["reason"].as_str().unwrap();
    assert_eq!(said["decision"], "block");
    assert!(reason.contains("`test_tax.py`") && reason.contains("`guide.md`"), "{reason}");
    assert_eq!(send(&repository, "claude-code", stop), "");
}

#[test]
fn it_is_silent_about_what_it_cannot_judge() {
    let repository = shop();
    repository.write("tax.py", "");
    let elsewhere = json!({"hook_event_name": "Stop", "cwd": repository.0.path().join("gone")});
    for event in ["", "[1", r#"{"hook_event_name": "New"}"#, &elsewhere.to_string()] {
        assert_eq!(send(&repository, "gemini", event), "", "{event}");
    }
    assert_eq!(send(&Repository::new(&[("a.md", "[a](b.md)")]), "codex", EDITED), "");
}

#[test]
fn setup_adds_it_once_beside_other_hooks() {
    let own = r#"{"hooks": {"Stop": [{"hooks": []}]}, "model": "x"}"#;
    let repository = Repository::new(&[(".claude/settings.json", own)]);
    for client in ["claude-code", "claude-code", "codex", "cursor", "gemini", "vscode"] {
        assert_eq!(repository.run(&["setup", client, "--hooks", "--write"]).code, Some(0));
    }
    let settings = |path| repository.text(path).parse::<Value>().unwrap();
    let ours = json!({"hooks": [{"type": "command", "command": "aeromd hook claude-code"}]});
    assert_eq!(settings(".claude/settings.json")["hooks"]["Stop"], json!([{"hooks": []}, ours]));
    assert_eq!(settings(".cursor/hooks.json")["version"], 1);
    let gemini = settings(".gemini/settings.json");
    assert!(gemini["mcpServers"].is_object() && gemini["hooks"]["AfterTool"].is_array());
    assert!(settings(".codex/hooks.json")["hooks"]["PostToolUse"].is_array());
    assert!(settings(".github/hooks/aeromd.json")["hooks"]["Stop"].is_array());
    assert_eq!(repository.run(&["setup", "claude-desktop", "--hooks"]).code, Some(2));
}
