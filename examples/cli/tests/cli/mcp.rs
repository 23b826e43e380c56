use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::{Outcome, Repository};

/// A client that speaks the protocol by hand, so that it can also speak it badly.
pub(crate) struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start(repository: &Repository) -> Self {
        Self::connect(repository.command(&["mcp"]))
    }

    pub(crate) fn connect(mut command: Command) -> Self {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut client =
            Self { replies: BufReader::new(server.stdout.take().unwrap()).lines(), server };
        client.send_line(b"not json");
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        client.send(json!({"id": 0, "method": "initialize", "params": hello}));
        client.wait_for(|reply| reply["id"] == 0);
        client.send(json!({"method": "notifications/initialized"}));
        client
    }

    fn send_line(&mut self, line: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_line(message.to_string().as_bytes());
    }

    fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        self.replies
            .by_ref()
            .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
            .find(wanted)
            .unwrap()
    }

    pub(crate) fn call(&mut self, name: &str, arguments: &Value) -> Value {
        self.send(json!({"id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}));
        self.wait_for(|reply| reply["id"] == 1)["result"].take()
    }

    pub(crate) fn hang_up(mut self) -> Outcome {
        drop(self.server.stdin.take());
        self.server.wait_with_output().unwrap().into()
    }
}

#[test]
fn a_call_sees_every_write_made_before_it() {
    let repository = Repository::new(&[("a.md", "")]);
    let mut client = Client::start(&repository);
    for count in 1..=20 {
        repository.write(&format!("{count}/deep/b.md"), "[[a]]");
        let result = client.call("aeromd_get_backlinks", &json!({"path": "a.md"}));
        assert_eq!(result["structuredContent"]["data"]["totalReferences"], count);
    }
    assert_eq!(client.hang_up().code, Some(0));
}

#[test]
fn a_result_can_be_sent_once_and_may_be_large() {
    let repository = Repository::new(&[("a.md", "a rare word")]);
    let mut client = Client::connect(repository.command(&["mcp", "--send-once"]));
    let found = client.call("aeromd_search_text", &json!({"query": "rare"}));
    assert_eq!(found.to_string().matches("a rare word").count(), 1, "{found}");
    let failed = client.call("nope", &json!({}));
    let envelope: Value =
        serde_json::from_str(failed["content"][0]["text"].as_str().unwrap()).unwrap();
    assert_eq!(
        (&failed["isError"], &envelope["error"]["code"]),
        (&json!(true), &json!("UNKNOWN_TOOL"))
    );

    client.send(json!({"id": 2, "method": "tools/list"}));
    let listed = client.wait_for(|reply| reply["id"] == 2);
    assert_eq!(listed["result"]["tools"][0]["_meta"]["anthropic/maxResultSizeChars"], 500_000);
    assert_eq!(client.hang_up().code, Some(0));
}

#[test]
#[ignore = "needs Node"]
fn a_page_can_offer_results_once_too() {
    let output = Command::new("node").arg("tests/clients/offer.mjs").output().unwrap();
    let expected = json!([{"data": {}, "text": "{}"}, {"data": {}}]);
    assert_eq!(Outcome::from(output).json(), expected);
}

#[test]
fn malformed_lines_do_not_end_the_server() {
    let repository = Repository::new(&[]);
    let mut client = Client::start(&repository);
    for line in [&b"{"[..], b"\xff\xfe", b"[]", b"{\"id\": 5}", "[".repeat(100_000).as_bytes()] {
        client.send_line(line);
    }
    let result = client.call("nope", &json!({}));
    assert_eq!(
        (&result["isError"], &result["structuredContent"]["error"]["code"]),
        (&json!(true), &json!("UNKNOWN_TOOL"))
    );
    assert_eq!(client.hang_up().code, Some(0));
}

#[test]
fn a_request_that_cannot_be_parsed_is_answered() {
    let repository = Repository::new(&[]);
    let mut client = Client::start(&repository);
    let deep = "[".repeat(500) + &"]".repeat(500);
    let long = format!("\"{}\"", "a".repeat(17 << 20));
    for value in
        [&br#""\ud800""#[..], b"\"\xff\"", b"1e999", b"{", deep.as_bytes(), long.as_bytes()]
    {
        let start = br#"{"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": {"name": "#;
        client.send_line(&[start, value, b"}}"].concat());
        // A reply to this would come first if the other had none.
        client.send(json!({"id": 10, "method": "ping"}));
        let reply = client.wait_for(|reply| reply["id"].is_number());
        assert!(reply["id"] == 9 && reply["error"]["code"].is_number(), "{reply}");
        client.wait_for(|reply| reply["id"] == 10);
    }
    client.send_line(br#"{"method": "ping", "params": {"a": "\udc00"}, "id": "last"}"#);
    assert_eq!(client.wait_for(|_| true)["id"], "last");
    assert_eq!(client.hang_up().code, Some(0));
}

#[test]
fn two_servers_do_not_write_over_one_another() {
    for _ in 0..5 {
        let repository =
            Repository::new(&[("a.md", ""), ("b.md", ""), ("note.md", "[a](a.md) [b](b.md)")]);
        let mut clients = [("a.md", "x.md"), ("b.md", "y.md")].map(|(from, to)| {
            let mut client = Client::start(&repository);
            let planned = client.call("aeromd_plan_move", &json!({"from": from, "to": to}));
            (client, json!({"plan": planned["structuredContent"]["data"]["plan"]}))
        });
        for (client, input) in &mut clients {
            let call = json!({"name": "aeromd_apply_edit_plan", "arguments": input});
            client.send(json!({"id": 2, "method": "tools/call", "params": call}));
        }
        let mut codes = clients.map(|(mut client, _)| {
            let reply = client.wait_for(|reply| reply["id"] == 2);
            client.hang_up();
            reply["result"]["structuredContent"]["error"]["code"].as_str().map(String::from)
        });
        codes.sort();
        assert_eq!(codes, [None, Some("STALE_SOURCE".into())]);
        assert_eq!(repository.run(&["check"]).code, Some(0));
    }
}

#[test]
fn a_plan_is_applied_by_its_id_and_whole_though_the_client_hangs_up() {
    let repository = Repository::new(&[("a.md", "")]);
    (0..200).for_each(|number| repository.write(&format!("{number}.md"), "[a](a.md)"));
    let mut client = Client::start(&repository);
    let planned = client.call("aeromd_plan_move", &json!({"from": "a.md", "to": "b.md"}));
    let input = json!({"id": planned["structuredContent"]["data"]["id"].as_str().unwrap()});
    let call = json!({"name": "aeromd_apply_edit_plan", "arguments": input});
    client.send(json!({"id": 2, "method": "tools/call", "params": call}));
    let has_begun = |_| std::fs::read(repository.0.path().join("0.md")).unwrap() == b"[a](b.md)";
    let pauses = std::iter::repeat_with(|| std::thread::sleep(std::time::Duration::from_millis(1)));
    assert!(pauses.take(600_000).any(has_begun));
    client.hang_up();
    assert_eq!(repository.run(&["check"]).code, Some(0));
}

#[test]
fn a_cancelled_call_stops_working() {
    // Hard links make a scan that would go on for minutes, out of one file.
    let repository = Repository::new(&[("a.md", ""), ("0.txt", &"x/a.md ".repeat(10_000))]);
    let path = |n: usize| repository.0.path().join(format!("{n}.txt"));
    (1..900).for_each(|n| std::fs::hard_link(path(0), path(n)).unwrap());

    let mut client = Client::start(&repository);
    let call = json!({"name": "aeromd_get_backlinks", "arguments": {"path": "a.md"}, "_meta": {"progressToken": 1}});
    client.send(json!({"id": 7, "method": "tools/call", "params": call}));
    client.wait_for(|reply| {
        reply["params"]["message"].as_str().is_some_and(|it| it.starts_with("scan"))
    });
    client.send(json!({"method": "notifications/cancelled", "params": {"requestId": 7}}));

    let mut log = BufReader::new(client.server.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(
        log.find(|line| line.starts_with("aeromd_")).unwrap(),
        "aeromd_get_backlinks: CANCELLED"
    );
    assert_eq!(client.call("aeromd_read_file", &json!({"path": "a.md"}))["isError"], false);
    client.hang_up();
}

/// Whether a tool lacks something in this small repository, and so shows how errors travel.
fn fails(tool: &str) -> bool {
    let lacking = ["edit_plan", "webmcp", "work", "hotspots", "finish", "draft", "submit"];
    let is_lacking = lacking
        .iter()
        .chain(&["codemap", "changes", "dead", "stale"])
        .any(|part| tool.contains(part));
    is_lacking
        && !["work_inspect", "suggest", "trace", "verify", "list"]
            .iter()
            .any(|it| tool.contains(it))
}

/// Runs one of the scripts in `tests/clients`, which lists the tools and calls each.
fn assert_client_calls_every_tool(program: &str, script: &str, options: &[&str]) {
    let repository = Repository::new(&[
        ("a.md", "---\ntag: x\n---\n# Alpha\n[[b]]"),
        ("b.md", ""),
        ("c.py", "def go(): ..."),
    ]);
    let file = json!({"path": "a.md"});
    let position = json!({"line": 0, "character": 4});
    let at = json!({"path": "c.py", "position": position, "timeoutMs": 30_000});
    let mut calls = json!({
        "aeromd_list_files": {}, "aeromd_read_file": file, "aeromd_inspect_file": file,
        "aeromd_get_references": file, "aeromd_get_backlinks": file, "aeromd_get_index_status": {},
        "aeromd_get_hubs": {}, "aeromd_get_graph": {}, "aeromd_get_neighborhood": file, "aeromd_get_impact": file,
        "aeromd_find_path": {"from": "a.md", "to": "b.md"}, "aeromd_check": {}, "aeromd_export_mermaid": {},
        "aeromd_search": {"query": "alpha"}, "aeromd_search_text": {"query": "alpha"},
        "aeromd_search_metadata": {"key": "tag"}, "aeromd_find_symbols": {"query": "alpha"},
        "aeromd_get_definition": at, "aeromd_get_symbol_references": at, "aeromd_get_implementations": at,
        "aeromd_get_callers": {"symbol": "go"}, "aeromd_get_callees": {"symbol": "go"},
        "aeromd_get_diagnostics": {"path": "c.py", "timeoutMs": 30_000}, "aeromd_plan_refactor": at,
        "aeromd_plan_symbol_edit": {"path": "a.md", "symbol": "Alpha", "text": "# Beta"},
        "aeromd_plan_rename": {"path": "c.py", "position": position, "newName": "run"},
        "aeromd_plan_move": {"from": "b.md", "to": "d.md"}, "aeromd_apply_edit_plan": {"plan": {}},
        "aeromd_undo_edit_plan": {},
        "aeromd_resolve_review_rules": {}, "aeromd_prepare_review": {"changes": [file]}, "aeromd_finish_review": {},
        "aeromd_review_draft": {"action": "show", "path": "a.aeroreview.json"}, "aeromd_submit_review": {"path": "a.aeroreview.json"},
        "aeromd_get_changes": {}, "aeromd_get_change_impact": {"targets": ["go"]}, "aeromd_get_stale_documents": {},
        "aeromd_get_related_work": file, "aeromd_analyze_hotspots": {},
        "aeromd_get_document_symbols": file, "webmcp_get_editor_context": {},
    });
    let (id, map) = (json!({"id": "a"}), json!({"codemap": {"query": "a", "traces": []}}));
    for (name, input) in [
        ("get_dead_code", &json!({})),
        ("explain", &json!({"target": "a.md"})),
        ("suggest_codemaps", &json!({})),
        ("generate_codemap", &json!({"query": "a"})),
        ("trace_codemap", &json!({"symbol": "go"})),
        ("verify_codemap", &map),
        ("save_codemap", &json!({"codemap": {}})),
        ("list_codemaps", &json!({})),
        ("get_codemap", &id),
        ("delete_codemap", &id),
        ("ask_codemap", &json!({"id": "a", "question": "b"})),
        ("quiz_codemap", &id),
        ("compare_codemaps", &json!({"left": "a", "right": "a"})),
    ] {
        calls[format!("aeromd_{name}")] = input.clone();
    }
    let (path, version) = ("w.aerowork.json", "0");
    for prefix in ["aeromd_work", "aeromd_saved_work"] {
        for (verb, input) in [
            ("create", json!({"path": path})),
            ("inspect", json!({"path": path})),
            ("export", json!({"path": path, "pullRequest": "a/b#1"})),
            ("update", json!({"path": path, "version": version})),
            ("refresh", json!({"path": path, "version": version})),
            ("import", json!({"path": path, "version": version, "snapshot": {}})),
        ] {
            calls[format!("{prefix}_{verb}")] = input;
        }
    }
    repository.write(path, r#"{"version": 1}"#);
    let mut command = Command::new(program);
    command
        .arg(format!("{}/tests/clients/{script}", env!("CARGO_MANIFEST_DIR")))
        .args(options)
        .arg(calls.to_string());
    let outcome = Outcome::from(
        command
            .args([env!("CARGO_BIN_EXE_aeromd"), "mcp", "-C"])
            .arg(repository.0.path())
            .output()
            .unwrap(),
    );
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);

    let report = outcome.json();
    assert_eq!(report["tools"].as_array().unwrap().len(), calls.as_object().unwrap().len());
    for (name, input) in calls.as_object().unwrap() {
        let mut direct = repository.run(&["tool", name, "--input", &input.to_string()]).json();
        let mut served = report["envelopes"][name].clone();
        assert_eq!(served["ok"], !fails(name), "{served}");
        // Only a server watches.
        for envelope in [&mut direct, &mut served] {
            envelope["text"].take();
            envelope["data"]["freshness"].take();
        }
        assert_eq!(served, direct);
    }
}

#[test]
#[ignore = "needs the Python package `mcp`"]
fn the_python_client_calls_every_tool_in_both_lifecycles() {
    for mode in ["legacy", "auto"] {
        assert_client_calls_every_tool("python3", "python_client.py", &[mode]);
    }
}

#[test]
#[ignore = "needs Node and `npm install`"]
fn the_typescript_client_calls_every_tool() {
    assert_client_calls_every_tool("node", "typescript-client.mjs", &[]);
}
