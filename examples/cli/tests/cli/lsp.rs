use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::Repository;

pub(crate) struct Editor {
    pub(crate) repository: Repository,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The parameters of each notification that has come.
    heard: Vec<Value>,
    pop_ups: usize,
}

impl Editor {
    fn start(files: &[(&str, &str)], capabilities: &Value) -> Self {
        Self::start_with(&["lsp"], files, capabilities)
    }

    pub(crate) fn start_with(
        arguments: &[&str],
        files: &[(&str, &str)],
        capabilities: &Value,
    ) -> Self {
        let mut capabilities = capabilities.clone();
        if capabilities["textDocument"].is_null() {
            capabilities["textDocument"] = json!({
                "hover": {"contentFormat": ["markdown"]},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
                "codeAction": {"codeActionLiteralSupport": {}},
            });
        }
        let repository = Repository::new(files);
        let mut command = repository.command(arguments);
        let elsewhere = repository.0.path().join("elsewhere");
        std::fs::create_dir(&elsewhere).unwrap();
        let mut server = command
            .current_dir(elsewhere)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { repository, server, output, heard: Vec::new(), pop_ups: 0 };
        assert_eq!(editor.ask("shutdown", Value::Null), Err(-32002));
        let folders = ["absent", ""].map(|it| json!({"uri": editor.uri(it)}));
        editor
            .ask("initialize", json!({"workspaceFolders": folders, "capabilities": capabilities}))
            .unwrap();
        assert!(
            editor.heard.remove(0)["message"].as_str().unwrap().starts_with("`absent` is left out")
        );
        editor.tell("initialized", json!({}));
        editor
    }

    pub(crate) fn uri(&self, path: &str) -> String {
        format!("file://{}/{path}", self.repository.0.path().display())
    }

    pub(crate) fn tell(&mut self, method: &str, params: impl serde::Serialize) {
        self.send_bytes(
            json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes(),
        );
    }

    fn send_bytes(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.server.stdin.as_mut().unwrap().write_all(&[header.as_bytes(), body].concat()).unwrap();
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has gone");
        }
        let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        serde_json::from_reader(self.output.by_ref().take(length)).unwrap()
    }

    pub(crate) fn open(&mut self, path: &str, text: &str) {
        self.tell(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(path), "version": 1, "text": text}}),
        );
    }

    /// The answer, with the root taken out of its URIs.
    fn ask(&mut self, method: &str, params: impl serde::Serialize) -> Result<Value, i32> {
        self.send_bytes(
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
                .to_string()
                .as_bytes(),
        );
        let short = |editor: &Self, value: Value| {
            serde_json::from_str(&value.to_string().replace(&editor.uri(""), "")).unwrap()
        };
        loop {
            let message = self.receive();
            if let Some(code) = message["error"]["code"].as_i64() {
                return Err(code as i32);
            } else if let Some(result) = message.get("result") {
                return Ok(short(self, result.clone()));
            }
            self.pop_ups += usize::from(message["method"] == "window/showMessage");
            self.heard.push(short(self, message["params"].clone()));
        }
    }

    pub(crate) fn ask_at(
        &mut self,
        method: &str,
        path: &str,
        line: u32,
        character: u32,
    ) -> Result<Value, i32> {
        let position = json!({"line": line, "character": character});
        let params = json!({"textDocument": {"uri": self.uri(path)}, "position": position, "newName": "New"});
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// The codes of the problems that a file shows once the server has caught up.
    pub(crate) fn problems(&mut self, path: &str) -> Value {
        assert_eq!(self.ask("unknown", json!({})), Err(-32601));
        let last = self.heard.iter().rfind(|it| it["uri"] == path).unwrap();
        last["diagnostics"].as_array().unwrap().iter().map(|it| it["code"].clone()).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

const FILES: &[(&str, &str)] = &[
    ("a.md", "😀 [[b#Part]]"),
    ("b.md", "# B\n## Part"),
    ("app.ts", "import './lib'"),
    ("lib.ts", ""),
];

#[test]
fn every_request_is_answered_in_the_editors_columns() {
    for (encoding, start) in [("utf-16", 3), ("utf-8", 5)] {
        let mut editor =
            Editor::start(FILES, &json!({"general": {"positionEncodings": ["utf-32", encoding]}}));
        let link = range(0, start, start + 10);
        assert_eq!(
            editor.ask_at("definition", "a.md", 0, start),
            Ok(json!([{"uri": "b.md", "range": range(1, 0, 7)}]))
        );
        assert_eq!(
            editor.ask_at("references", "b.md", 1, 4),
            Ok(json!([{"uri": "a.md", "range": link}]))
        );
        assert_eq!(
            editor.ask_at("documentLink", "a.md", 0, 0),
            Ok(json!([{"target": "b.md#L2", "range": link}]))
        );
        assert_eq!(editor.ask_at("hover", "a.md", 0, start).unwrap()["range"], link);
        assert_eq!(
            editor.ask_at("documentSymbol", "b.md", 0, 0).unwrap()[0]["children"][0]["name"],
            "Part"
        );
        assert_eq!(
            editor.ask("workspace/symbol", json!({"query": "par"})).unwrap()[0]["location"]["uri"],
            "b.md"
        );
        assert_eq!(
            editor.ask_at("prepareRename", "a.md", 0, start),
            Ok(json!({"range": link, "placeholder": "Part"}))
        );

        let fragment = range(0, start + 4, start + 8);
        let completions = editor.ask_at("completion", "a.md", 0, start + 5).unwrap();
        assert_eq!(
            completions["items"][0]["textEdit"],
            json!({"range": fragment, "newText": "Part"})
        );
        let renamed = editor.ask_at("rename", "b.md", 1, 4).unwrap();
        assert_eq!(renamed["changes"]["a.md"], json!([{"range": fragment, "newText": "New"}]));

        let files = [("b.md", "c.md"), ("lib.ts", "x/lib.ts")]
            .map(|(old, new)| json!({"oldUri": editor.uri(old), "newUri": editor.uri(new)}));
        let repaired = editor.ask("workspace/willRenameFiles", json!({"files": files})).unwrap();
        let texts = ["a.md", "app.ts"].map(|path| repaired["changes"][path][0]["newText"].clone());
        assert_eq!(texts, ["c", "./x/lib"]);

        assert_eq!(editor.ask("shutdown", Value::Null), Ok(Value::Null));
        editor.tell("exit", Value::Null);
        assert!(editor.server.wait().unwrap().success());
    }
}

#[test]
fn diagnostics_follow_other_buffers_the_disk_and_the_roots() {
    let mut editor = Editor::start(FILES, &json!({}));
    editor.open("a.md", "[[b#Part]] [[c]] [[far]]");
    assert_eq!(editor.problems("a.md"), json!(["missing", "missing"]));
    editor.open("b.md", "# B");
    editor.repository.write("c.md", "");
    assert_eq!(editor.problems("a.md"), json!(["missing-anchor", "missing"]));
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("b.md")}}));
    let other = Repository::new(&[("far.md", "")]);
    let added = json!([{"uri": format!("file://{}", other.0.path().display())}]);
    editor.tell(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": added, "removed": []}}),
    );
    assert_eq!(editor.problems("a.md"), json!([]));
    editor.tell(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [], "removed": added}}),
    );
    assert_eq!(editor.problems("a.md"), json!(["missing"]));
}

#[test]
fn bad_input_gets_an_error_or_nothing_and_spoils_no_buffer() {
    let mut editor =
        Editor::start(FILES, &json!({"workspace": {"workspaceEdit": {"documentChanges": true}}}));
    editor.open("a.md", FILES[0].1);

    editor.tell(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": "untitled:1.md", "version": 1, "text": "[[b]]"}}),
    );

    assert_eq!(
        editor.ask_at("references", "b.md", 0, 0),
        Ok(json!([{"uri": "a.md", "range": range(0, 3, 13)}]))
    );
    assert_eq!(editor.heard.iter().filter(|it| it["type"] == 1).count(), 1, "{:?}", editor.heard);
    for (path, line, character) in [("a.md", 0, 1), ("../outside.md", 0, 0), ("gone.md", 0, 0)] {
        assert_eq!(editor.ask_at("definition", path, line, character), Ok(Value::Null));
    }
    assert_eq!(editor.ask("textDocument/hover", json!({"position": -1})), Err(-32602));

    editor.tell(
        "textDocument/didSave",
        json!({"textDocument": {"uri": editor.uri("a.md")}, "text": FILES[0].1}),
    );
    let renamed = editor.ask_at("rename", "b.md", 1, 4).unwrap();
    assert_eq!(renamed["documentChanges"][0]["textDocument"], json!({"uri": "a.md", "version": 1}));
}

#[test]
fn no_edit_is_dropped_whatever_its_version_or_its_range() {
    let mut editor = Editor::start(FILES, &json!({}));
    editor.open("a.md", "[[x]]\n");
    // The first is no newer than its buffer, the second runs past its line, and the third has no buffer.
    for (path, version, range, text) in [
        ("a.md", 1, range(0, 2, 3), "b"),
        ("a.md", 0, range(0, 99, 999), " [[b#New]]"),
        ("b.md", 2, range(1, 3, 7), "New"),
    ] {
        let document = json!({"uri": editor.uri(path), "version": version});
        editor.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"range": range, "text": text}]}),
        );
    }
    assert_eq!(
        editor.ask_at("references", "b.md", 1, 99),
        Ok(json!([{"uri": "a.md", "range": range(0, 6, 15)}]))
    );
    assert_eq!(editor.problems("a.md"), json!([]));
}

#[test]
fn a_file_outside_every_root_is_served_from_its_own_project() {
    let (mut editor, other) = (
        Editor::start(FILES, &json!({})),
        Repository::new(&[("far.md", "# Far"), ("note.md", "")]),
    );
    let uri = |path| format!("file://{}/{path}", other.0.path().display());
    let note = json!({"uri": uri("note.md"), "version": 1, "text": "[[far]] [[nowhere]]"});
    editor.tell("textDocument/didOpen", json!({"textDocument": note}));
    assert_eq!(editor.problems(&uri("note.md")), json!(["missing"]));
    let asked = json!({"textDocument": note, "position": {"line": 0, "character": 3}});
    assert_eq!(editor.ask("textDocument/definition", asked).unwrap()[0]["uri"], uri("far.md"));

    // Its text stays when its folder comes and goes.
    let folder = json!([{"uri": uri("")}]);
    for event in [json!({"added": folder, "removed": []}), json!({"added": [], "removed": folder})]
    {
        editor.tell("workspace/didChangeWorkspaceFolders", json!({"event": event}));
        assert_eq!(editor.problems(&uri("note.md")), json!(["missing"]));
    }
    editor.tell("textDocument/didClose", json!({"textDocument": note}));
    assert_eq!(editor.problems(&uri("note.md")), json!([]));
}

#[test]
fn an_editor_gets_only_what_it_says_that_it_takes() {
    let files = [("a.md", "# A\n## B\n`Pot` [[gone]]"), ("lib.rs", "pub struct Pot;")];
    let mut editor = Editor::start(&files, &json!({"textDocument": {}}));
    let outline = editor.ask_at("documentSymbol", "a.md", 0, 0).unwrap();
    assert_eq!(
        (&outline[1]["containerName"], &outline[1]["location"]["uri"]),
        (&json!("A"), &json!("a.md"))
    );
    assert_eq!(editor.ask_at("documentSymbol", "lib.rs", 0, 0).unwrap()[0]["kind"], 5);
    let hover = editor.ask_at("hover", "a.md", 2, 2).unwrap()["contents"].take();
    assert!(hover["kind"] == "plaintext" && !hover.to_string().contains("```"), "{hover}");
    let asked = |editor: &Editor, only| json!({"textDocument": {"uri": editor.uri("a.md")}, "range": range(2, 8, 8), "context": {"only": [only]}});
    assert_eq!(editor.ask("textDocument/codeAction", asked(&editor, "quickfix")), Ok(json!([])));

    let mut editor = Editor::start(&files, &json!({}));
    assert_ne!(editor.ask("textDocument/codeAction", asked(&editor, "quickfix")), Ok(json!([])));
    assert_eq!(editor.ask("textDocument/codeAction", asked(&editor, "source")), Ok(json!([])));
}

#[test]
fn a_refused_configuration_is_a_problem_in_its_file() {
    let mut editor = Editor::start(&[("aeromd.toml", "nonsense = 1")], &json!({}));
    assert_eq!(editor.problems("aeromd.toml"), json!(["config"]));
    editor.repository.write("aeromd.toml", "");
    assert_eq!(editor.problems("aeromd.toml"), json!([]));
}

#[test]
fn a_message_that_cannot_be_parsed_costs_only_itself() {
    let mut editor = Editor::start(FILES, &json!({}));
    // Half of a pair takes one column, and an escaped backslash starts no escape.
    let document =
        json!({"uri": editor.uri("a.md"), "version": 1, "text": "HALF \\ud800 PAIR [[b]]"});
    let open = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}});
    let open = open.to_string().replace("HALF", "\\ud83d").replace("PAIR", "\\ud83d\\ude00");
    editor.send_bytes(open.as_bytes());
    let backlinks = Ok(json!([{"uri": "a.md", "range": range(0, 12, 17)}]));
    assert_eq!(editor.ask_at("references", "b.md", 0, 0), backlinks);

    let deep =
        format!(r#"{{"method": "x", "params": {}{}, "id": 7}}"#, "[".repeat(500), "]".repeat(500));
    for (body, id, code) in [
        (&b"{\"id\": 7, \"method\": \"x\", \"params\": {"[..], json!(7), -32700),
        (deep.as_bytes(), json!(7), -32700),
        (b"\xff", Value::Null, -32700),
        (b"", Value::Null, -32700),
        (b"[]", Value::Null, -32600),
        (b"{\"id\": 1.5, \"method\": \"x\"}", json!(1.5), -32600),
    ] {
        editor.server.stdin.as_mut().unwrap().write_all(b"no header\r\n\r\n").unwrap();
        editor.send_bytes(body);
        let mut header = String::new();
        (0..2).for_each(|_| drop(editor.output.read_line(&mut header)));
        let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        let reply: Value = serde_json::from_reader(editor.output.by_ref().take(length)).unwrap();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{reply}");
    }
    assert_eq!(editor.ask_at("references", "b.md", 0, 0), backlinks);
}

fn taking_file_operations() -> Value {
    json!({"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create", "rename"]}}})
}

#[test]
fn a_function_can_be_moved_to_a_file_of_its_own() {
    let files = [("tax.py", "def rate():\n    return 1\n\n\ndef total():\n    return rate()\n")];
    let mut editor = Editor::start(&files, &taking_file_operations());
    let asked = json!({"textDocument": {"uri": editor.uri("tax.py")}, "range": range(0, 5, 5), "context": {}});
    let actions = editor.ask("textDocument/codeAction", asked).unwrap();
    assert_eq!(actions[0]["kind"], "refactor.move");
    let changes = actions[0]["edit"]["documentChanges"].to_string();
    assert!(changes.contains("from rate import rate") && changes.contains("rate.py"), "{changes}");
}

#[test]
fn quick_fixes_and_renames_create_and_move_files_where_the_editor_can() {
    let files = [("a.md", "[[Refnuds]] [[Refunds]]"), ("Refunds.md", "")];
    for (capabilities, count) in [(taking_file_operations(), 3), (json!({}), 2)] {
        let mut editor = Editor::start(&files, &capabilities);
        let asked = json!({"textDocument": {"uri": editor.uri("a.md")}, "range": range(0, 0, 0), "context": {}});
        let actions = editor.ask("textDocument/codeAction", asked).unwrap();
        assert_eq!(
            (actions.as_array().unwrap().len(), &actions[0]["isPreferred"]),
            (count, &json!(true))
        );
        let renamed = editor.ask_at("rename", "a.md", 0, 15);
        if count == 2 {
            assert_eq!(renamed, Err(-32803));
            continue;
        }
        assert_eq!(
            actions[1]["edit"]["documentChanges"][0],
            json!({"kind": "create", "uri": "Refnuds.md"})
        );
        let steps = &renamed.unwrap()["documentChanges"];
        assert_eq!(steps[0]["edits"][0]["newText"], "New");
        assert_eq!(steps[1], json!({"kind": "rename", "oldUri": "Refunds.md", "newUri": "New.md"}));
    }
}

const SHOP: &[(&str, &str)] = &[
    ("guide.md", "Call `add_item` first."),
    ("cart.py", "def add_item(x):\n    \"Adds.\"\n"),
    ("shop.py", "from cart import add_item\ndef buy():\n    add_item(1)\n"),
];

#[test]
fn prose_and_code_lead_to_one_another() {
    let mut editor = Editor::start(SHOP, &json!({}));
    let (declared, mentioned) = (
        json!([{"uri": "cart.py", "range": range(0, 4, 12)}]),
        json!([{"uri": "guide.md", "range": range(0, 6, 14)}]),
    );
    assert_eq!(editor.ask_at("definition", "guide.md", 0, 8), Ok(declared));
    assert_eq!(editor.ask_at("references", "cart.py", 0, 5), Ok(mentioned));
    assert!(
        editor.ask_at("hover", "guide.md", 0, 8).unwrap()["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("def add_item(x)")
    );
    for method in ["definition", "prepareRename", "rename"] {
        assert_eq!(
            editor.ask_at(method, "shop.py", 2, 5),
            Ok(Value::Null),
            "{method} is another server's"
        );
    }

    let item = editor.ask_at("prepareCallHierarchy", "shop.py", 2, 5).unwrap()[0].take();
    let caller =
        editor.ask("callHierarchy/incomingCalls", json!({"item": item})).unwrap()[0].take();
    assert_eq!(
        (&caller["from"]["name"], &caller["fromRanges"]),
        (&json!("buy"), &json!([range(2, 4, 12)]))
    );
    assert_eq!(
        editor.ask("callHierarchy/outgoingCalls", json!({"item": caller["from"]})).unwrap()[0]["to"],
        item
    );
}

#[test]
fn a_folder_inside_a_project_opens_the_whole_project() {
    let files = [(".git/HEAD", ""), ("a.md", "[b](docs/b.md)"), ("docs/b.md", "# B")];
    let mut editor = Editor::start(&files, &json!({}));
    let [top, inner] = ["", "docs"].map(|it| json!([{"uri": editor.uri(it), "name": ""}]));
    editor.tell(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"removed": top, "added": inner}}),
    );
    assert_eq!(editor.ask_at("references", "docs/b.md", 0, 2).unwrap()[0]["uri"], "a.md");
}

#[test]
fn code_is_served_for_those_who_ask() {
    let mut editor = Editor::start_with(&["lsp", "--code"], SHOP, &json!({}));
    assert_eq!(editor.ask_at("definition", "shop.py", 2, 5).unwrap()[0]["uri"], "cart.py");
    assert_eq!(editor.ask_at("references", "shop.py", 2, 5).unwrap().as_array().unwrap().len(), 3);
    assert_eq!(
        editor.ask_at("prepareRename", "cart.py", 0, 5),
        Ok(json!({"range": range(0, 4, 12), "placeholder": "add_item"}))
    );
    let changes = editor.ask_at("rename", "shop.py", 2, 5).unwrap()["changes"].take();
    assert_eq!(
        Vec::from_iter(changes.as_object().unwrap().keys()),
        ["cart.py", "guide.md", "shop.py"]
    );
}

#[test]
fn a_yaml_file_that_is_none_of_ours_raises_no_pop_up() {
    let files = [
        ("a.md", "[[b]]"),
        ("b.md", "# B"),
        ("ci.yml", "steps: [b, {"),
        ("pnpm-workspace.yaml", "{{ template"),
        (".gitignore", "out"),
    ];
    let mut editor = Editor::start(&files, &taking_file_operations());
    editor.repository.write("out/x.yml", "");
    editor.open("ci.yml", files[2].1);
    for method in [
        "definition",
        "references",
        "hover",
        "completion",
        "documentLink",
        "documentSymbol",
        "codeAction",
        "prepareRename",
    ] {
        assert!(editor.ask_at(method, "ci.yml", 0, 1).is_ok(), "{method}");
    }
    for (old, new) in [("b.md", "c.md"), ("ci.yml", "cd.yml"), ("out/x.yml", "out/y.yml")] {
        let files = json!([{"oldUri": editor.uri(old), "newUri": editor.uri(new)}]);
        assert!(editor.ask("workspace/willRenameFiles", json!({"files": files})).is_ok(), "{old}");
    }
    assert_eq!(editor.pop_ups, 0, "{:?}", editor.heard);
}

#[test]
fn a_buffer_follows_its_file_through_a_rename_and_a_deletion() {
    let mut editor = Editor::start(&[("a.md", "[[b]] [[c]]"), ("b.md", "")], &json!({}));
    let root = editor.repository.0.path().to_owned();
    editor.open("a.md", "[[b]] [[c]]");
    editor.open("b.md", "Unsaved");
    std::fs::rename(root.join("b.md"), root.join("c.md")).unwrap();
    let renamed = json!({"oldUri": editor.uri("b.md"), "newUri": editor.uri("c.md")});
    editor.tell("workspace/didRenameFiles", json!({"files": [renamed]}));
    assert_eq!(editor.problems("a.md"), json!(["missing"]));
    assert!(editor.ask_at("hover", "a.md", 0, 8).unwrap().to_string().contains("Unsaved"));

    std::fs::remove_file(root.join("c.md")).unwrap();
    editor.tell("workspace/didDeleteFiles", json!({"files": [{"uri": editor.uri("c.md")}]}));
    assert_eq!(editor.problems("a.md"), json!(["missing", "missing"]));
}
