use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::{Outcome, Repository};

fn call_with_stdin(repository: &Repository, input: &[u8]) -> Outcome {
    let mut command = repository.command(&["tool", "aeromd_read_file", "--input", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn tools_are_listed_by_area() {
    let listed = Repository::new(&[]).run(&["tools", "--read-only", "--tools", "editor"]).json();
    assert_eq!(
        (listed.as_array().unwrap().len(), &listed[0]["name"]),
        (7, &json!("aeromd_work_create"))
    );
    assert_eq!(listed[0]["annotations"]["untrustedContentHint"], true);
}

#[test]
fn result_schemas_are_listed_only_on_request() {
    let repository = Repository::new(&[]);
    assert!(!repository.run(&["tools"]).stdout.contains("resultSchema"));
    let listed = repository.run(&["tools", "--result-schemas", "--tools", "repository"]).json();
    assert_eq!(listed[0]["resultSchema"]["properties"]["totalFiles"]["type"], "integer");
}

#[test]
fn a_call_that_is_not_ok_exits_1_with_its_envelope() {
    let repository = Repository::new(&[("a.md", "text")]);
    for (input, code) in
        [("{", "INVALID_INPUT"), ("[]", "INVALID_INPUT"), (r#"{"path": "b.md"}"#, "NOT_FOUND")]
    {
        let outcome = repository.run(&["tool", "aeromd_read_file", "--input", input]);
        assert_eq!((outcome.code, &outcome.json()["error"]["code"]), (Some(1), &json!(code)));
    }
}

#[test]
fn standard_input_takes_up_to_4_mib() {
    let repository = Repository::new(&[("a.md", "text")]);
    let mut input = Vec::from("\u{feff}{\"path\": \"a.md\"}");
    input.resize(4 << 20, b' ');
    assert_eq!(call_with_stdin(&repository, &input).json()["data"]["content"], "text");
    input.push(b' ');
    assert!(call_with_stdin(&repository, &input).stdout.contains("larger than 4 MiB"));
}

#[test]
fn a_plan_from_one_process_is_applied_by_another_once() {
    let repository = Repository::new(&[("a.md", "[[b]]"), ("b.md", "")]);
    let call = |tool, input: serde_json::Value| {
        repository.run(&["tool", tool, "--input", &input.to_string()]).json()
    };
    let plan =
        call("aeromd_plan_move", json!({"from": "b.md", "to": "c.md"}))["data"]["plan"].take();
    let applied = call("aeromd_apply_edit_plan", json!({"plan": plan}));
    assert_eq!(applied["data"]["changed"], json!(["a.md", "b.md", "c.md"]));
    assert_eq!(call("aeromd_read_file", json!({"path": "a.md"}))["data"]["content"], "[[c]]");
    assert_eq!(
        call("aeromd_apply_edit_plan", json!({"plan": plan}))["error"]["code"],
        "STALE_SOURCE"
    );
    assert!(
        !repository
            .run(&["tools", "--read-only"])
            .stdout
            .contains(r#""name":"aeromd_apply_edit_plan""#)
    );
}
