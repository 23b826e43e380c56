//! The agent profile, and setting a client up for it.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Outcome, Repository};

fn shop() -> Repository {
    Repository::checkout(&[
        ("shop/tax.py", "class Band:\n    def get_rate(self):\n        return 1\n"),
        (
            "shop/cart.py",
            "from .tax import Band\ndef total(other):\n    Band().get_rate()\n    other.get_rate()\n",
        ),
        ("shop/__init__.py", ""),
        ("tests/fixtures/cart.py", "def total(): ...\n"),
        ("guide.md", "# Guide\n## Rates\nCall `Band.get_rate`.\n## More\n[gone](gone.md)\n"),
    ])
}

fn call(repository: &Repository, tool: &str, input: &Value) -> String {
    repository.run(&["tool", tool, "--profile", "agent", "--input", &input.to_string()]).stdout
}

#[test]
fn the_profile_is_small() {
    let listed = Repository::new(&[]).run(&["tools", "--profile", "agent"]);
    assert!(listed.json().as_array().unwrap().len() <= 12);
    assert!(listed.stdout.len() + aeromd::tools::Registry::AGENT_INSTRUCTIONS.len() < 8000);
}

#[test]
fn answers_are_lines_with_their_symbols() {
    let repository = shop();
    let uses = "shop/tax.py:2 declares Band.get_rate|def get_rate(self):
shop/cart.py:3 total|Band().get_rate()
guide.md:3|Call `Band.get_rate`.
shop/cart.py:4 ? total|other.get_rate()
2 uses, 1 unresolved; coverage is complete
";
    for (tool, input, expected) in [
        ("refs", json!({"target": "get_rate"}), uses),
        (
            "refs",
            json!({"target": "shop/tax.py"}),
            "shop/cart.py:1|from .tax import Band\n1 use, 0 unresolved; coverage is complete\n",
        ),
        (
            "search",
            json!({"query": "return"}),
            "shop/tax.py:3 Band.get_rate|return 1\n1 line in 1 file; coverage is complete\n",
        ),
        (
            "read",
            json!({"target": "Band.get_rate"}),
            "shop/tax.py:2-3\n2|    def get_rate(self):\n3|        return 1\n",
        ),
        (
            "read",
            json!({"target": "guide.md#rates"}),
            "guide.md:2-3\n2|## Rates\n3|Call `Band.get_rate`.\n",
        ),
        ("read", json!({"target": "tests"}), "tests/fixtures/\n"),
        (
            "read",
            json!({"target": "get_rat"}),
            "`get_rat` is no file, heading or symbol here; did you mean shop/tax.py#Band.get_rate?\n",
        ),
        (
            "read",
            json!({"target": "tax.py"}),
            "`tax.py` is no file, heading or symbol here; did you mean shop/tax.py?\n",
        ),
        (
            "check",
            json!({}),
            "guide.md:5 error: `gone.md` does not exist\n1 problem; coverage is complete\n",
        ),
    ] {
        assert_eq!(call(&repository, tool, &input), expected, "{tool} {input}");
    }
    assert!(
        call(&repository, "read", &json!({"target": "total"})).starts_with("shop/cart.py:2-4\n")
    );
}

#[test]
fn a_large_file_comes_by_parts() {
    let text: String = (0..20_000).map(|it| format!("def f{it}():\n    return {it}\n")).collect();
    let repository = Repository::new(&[("a.py", &text)]);
    let outline = call(&repository, "read", &json!({"target": "a.py"}));
    assert!(
        outline.len() < 8000
            && outline.starts_with("a.py has 40000 lines; read `a.py:FIRST-LAST`\n1-2|f0\n")
    );
    let skip: usize = outline.rsplit('=').next().unwrap().trim().parse().unwrap();
    let next = call(&repository, "read", &json!({"target": "a.py", "skip": skip}));
    assert!(next.lines().next().unwrap().ends_with(&format!("|f{}", skip - 1)));
    assert_eq!(
        call(&repository, "read", &json!({"target": "a.py:40000-"})),
        "a.py:40000-40000\n40000|    return 19999\n"
    );
}

#[test]
fn a_plan_shows_its_doubts_and_is_applied_by_its_id() {
    let repository = shop();
    let mut client =
        crate::mcp::Client::connect(repository.command(&["mcp", "--profile", "agent"]));
    let mut text =
        |tool, input| client.call(tool, &input)["content"][0]["text"].as_str().unwrap().to_owned();
    let doubtful = text("rename", json!({"symbol": "get_rate", "to": "rate"}));
    assert!(
        doubtful.contains("? shop/cart.py:4 unresolved: other.get_rate()\n")
            && doubtful.contains(": incomplete"),
        "{doubtful}"
    );

    let planned = text("rename", json!({"symbol": "Band", "to": "Range"}));
    assert!(planned.contains("shop/tax.py\n1|class Range:\n"), "{planned}");
    let id = planned.rsplit("plan ").next().unwrap().split(':').next().unwrap();
    assert!(text("apply", json!({"id": id})).starts_with("changed "));
    assert!(text("impact", json!({})).contains(" 0 broken, "));
    assert!(text("read", json!({"target": "Range"})).contains("1|class Range:"));
}

#[test]
fn an_edit_of_a_few_words_says_which_calls_it_would_break() {
    let repository = shop();
    let signature = json!({"at": "shop/tax.py", "old": "(self)", "new": "(self, year)"});
    let alone = call(&repository, "edit", &json!({"replace": [signature]}));
    assert!(
        alone.starts_with("would break shop/cart.py:3 error: `get_rate` now needs `year`"),
        "{alone}"
    );

    let caller = |at| json!({"at": at, "old": "get_rate()", "new": "get_rate(2026)"});
    let unclear = call(&repository, "edit", &json!({"replace": [caller("shop/cart.py")]}));
    assert!(unclear.contains("is on the lines [3, 4] of `shop/cart.py`"), "{unclear}");
    let gone = json!({"at": "guide.md", "old": "[gone](gone.md)\n", "new": ""});
    let whole =
        call(&repository, "edit", &json!({"replace": [signature, caller("shop/cart.py:3"), gone]}));
    let expected = "guide.md\n1 lines removed before 5\nshop/cart.py\n3|Band().get_rate(2026)\nshop/tax.py\n2|def get_rate(self, year):\nplan ";
    assert!(whole.starts_with(expected) && whole.contains(": complete"), "{whole}");
}

#[test]
fn setup_keeps_what_a_file_has() {
    let repository = Repository::new(&[
        (".mcp.json", "\u{feff}{\"mcpServers\": {\"other\": {}}}"),
        (".vscode/mcp.json", "// mine\r\n{\r\n\t\"z\": 1,\r\n\t\"a\": 2, // last\r\n}"),
        (".cursor/mcp.json", "{\"mcpServers\": []}"),
    ]);
    let read = |path| std::fs::read_to_string(repository.0.path().join(path)).unwrap();
    for client in ["claude-code", "codex", "codex", "vscode"] {
        assert_eq!(repository.run(&["setup", client, "--write"]).code, Some(0));
    }
    let ours = json!({"command": "aeromd", "args": ["mcp", "--profile", "agent"]});
    assert_eq!(
        read(".mcp.json").strip_prefix('\u{feff}').unwrap().parse::<Value>().unwrap(),
        json!({"mcpServers": {"other": {}, "aeromd": ours}})
    );
    assert_eq!(
        read(".codex/config.toml"),
        "[mcp_servers.aeromd]\ncommand = \"aeromd\"\nargs = [\"mcp\",\"--profile\",\"agent\"]\n"
    );
    let edited = read(".vscode/mcp.json");
    assert!(
        edited.starts_with("// mine\r\n{\r\n\t\"z\": 1,\r\n\t\"a\": 2,\r\n\t\"servers\": {\r\n")
    );
    assert!(edited.ends_with("\r\n\t}, // last\r\n}"), "{edited}");
    assert_eq!(repository.run(&["setup", "cursor", "--write"]).code, Some(2));

    for (client, file, text, code) in [
        (
            "claude-code",
            ".mcp.json",
            r#"{"mcpServers": {"aeromd": {"args": ["--read-only"], "env": {}}}}"#,
            0,
        ),
        ("codex", ".codex/config.toml", "[mcp_servers.\"aeromd\"]\ncommand = 'x'", 0),
        ("codex", ".codex/config.toml", "mcp_servers = { other = {} }", 2),
    ] {
        repository.write(file, text);
        assert_eq!(repository.run(&["setup", client, "--write"]).code, Some(code));
        assert_eq!(read(file), text);
    }
}

#[test]
#[ignore = "needs the Python package `mcp`, and Node with `npm install`"]
fn both_official_clients_drive_the_profile() {
    let repository = shop();
    let calls = json!({
        "overview": {}, "context": {"query": "rate"}, "search": {"query": "rate"}, "read": {"target": "total"},
        "refs": {"target": "Band"}, "impact": {"targets": ["Band"]}, "check": {},
        "rename": {"symbol": "total", "to": "sum_up"}, "move": {"from": "shop/tax.py", "to": "shop/vat.py"},
        "edit": {"symbol": "total", "text": "def total(): ..."}, "apply": {"id": "unknown"},
    });
    let clients =
        [("python3", "python_client.py", &["auto"][..]), ("node", "typescript-client.mjs", &[])];
    for (program, script, options) in clients {
        let mut client = Command::new(program);
        client
            .arg(format!("{}/tests/clients/{script}", env!("CARGO_MANIFEST_DIR")))
            .args(options)
            .arg(calls.to_string());
        client
            .args([env!("CARGO_BIN_EXE_aeromd"), "mcp", "--profile", "agent", "-C"])
            .arg(repository.0.path());
        let report = Outcome::from(client.output().unwrap()).json();
        assert_eq!(report["tools"].as_array().unwrap().len(), calls.as_object().unwrap().len());
        for (tool, input) in calls.as_object().unwrap() {
            assert_eq!(
                report["texts"][tool].as_str().unwrap().trim_end(),
                call(&repository, tool, input).trim_end()
            );
            assert_eq!(report["envelopes"][tool], Value::Null);
        }
    }
}

fn kiln() -> Repository {
    Repository::checkout(&[
        ("pot.rb", "def glaze_twice(pot)\n  pot\nend\n"),
        ("a.py", "from django.utils import timezone\ntimezone.now()\ndatetime.now()\n"),
        ("b.py", "from django.utils.timezone import now\nnow()\n"),
        (
            "shapes.py",
            "class Shape:\n  def area(self): ...\nclass Disc(Shape):\n  def area(self): ...\nDisc().area()\n",
        ),
        (
            "run.py",
            "import os\ndef fire(): ...\ndef cool(): ...\ndef start():\n  os.getcwd()\n  later(fire)\ndef later(job): ...\n",
        ),
    ])
}

#[test]
fn no_answer_is_worse_than_a_search_of_the_text() {
    let repository = kiln();
    for (tool, input, start) in [
        (
            "refs",
            json!({"target": "glaze_twice"}),
            "pot.rb:1 ?|def glaze_twice(pot)\n1 line with the word",
        ),
        (
            "refs",
            json!({"target": "django.utils.timezone.now"}),
            "a.py:2 ?|timezone.now()\nb.py:1 ?|from django.utils.timezone import now\nb.py:2 ?|now()\n3 lines",
        ),
        (
            "search",
            json!({"query": "glaze|slip"}),
            "pot.rb:1|def glaze_twice(pot)\n1 line in 1 file, as a regex",
        ),
        (
            "search",
            json!({"query": "GLAZE"}),
            "pot.rb:1|def glaze_twice(pot)\n1 line in 1 file, in another",
        ),
        (
            "search",
            json!({"query": "pot", "around": 1}),
            "pot.rb:1-3\n1|def glaze_twice(pot)\n2|  pot\n3|end\n2 lines",
        ),
        ("search", json!({"query": "glaze twice", "mode": "topic"}), "pot.rb:1 glaze_twice|def "),
        ("context", json!({"query": "glaze twice"}), "pot.rb:1-3 glaze_twice "),
    ] {
        let answer = call(&repository, tool, &input);
        assert!(answer.starts_with(start) && answer.ends_with("is complete\n"), "{answer}");
    }
    let nowhere = call(&repository, "search", &json!({"query": "a", "glob": "gone"}));
    assert!(nowhere.contains("matches no file"), "{nowhere}");
}

#[test]
fn one_call_does_what_took_several() {
    let repository = kiln();
    for (tool, input, part) in [
        ("refs", json!({"target": "area"}), "|Disc().area()\n1 use"),
        ("read", json!({"target": "area"}), "2|  def area(self): ...\nshapes.py:4-4\n"),
        ("read", json!({"targets": ["gone.py", "fire"]}), "\nrun.py:2-2\n"),
        (
            "refs",
            json!({"target": "start", "kind": "callees"}),
            "run.py: later:7\noutside the workspace: os.getcwd\n",
        ),
        ("refs", json!({"target": "start", "to": "fire"}), "run.py:6 start -> fire|later(fire)\n"),
        ("refs", json!({"target": "start", "to": "cool"}), "start leads as far as run.py#later\n"),
        ("rename", json!({"symbol": "area", "to": "size", "write": true}), "written to 1 path"),
    ] {
        let answer = call(&repository, tool, &input);
        assert!(answer.contains(part), "{answer}");
    }
    assert!(!repository.text("shapes.py").contains("area"));
}

#[test]
fn a_function_is_read_with_its_prototype_and_its_body() {
    let repository = Repository::new(&[
        ("kiln.h", "int fire(void);\nint cool(void);\n"),
        ("kiln.c", "#include \"kiln.h\"\n\nint fire(void) {\n  return 1;\n}\n"),
    ]);
    let answer = call(&repository, "read", &json!({"target": "fire"}));
    assert!(answer.contains("kiln.h:1-1\n") && answer.contains("kiln.c:3-5\n"), "{answer}");
}

#[test]
fn a_plan_is_written_at_once_only_if_no_doubt_is_left() {
    let repository = shop();
    let rename = |include: &[&str]| {
        let input = json!({"symbol": "get_rate", "to": "rate", "write": true, "include": include});
        call(&repository, "rename", &input)
    };
    assert!(rename(&[]).contains("so nothing was written"));
    assert!(rename(&["shop/cart.py:1"]).contains("has no doubt at"));
    assert!(repository.text("shop/cart.py").contains("Band().get_rate()"));
    assert!(rename(&["shop/cart.py:4"]).contains("written to 3 paths"));
    assert!(repository.text("shop/cart.py").contains("other.rate()"));
}

#[test]
fn the_shell_gets_the_same_lines_with_paths_from_its_folder() {
    let repository = shop();
    let found = repository.run_in("shop", &["read", "tax.py:1-1", "../guide.md:1-1"]);
    assert_eq!(found.stdout, "tax.py:1-1\n1|class Band:\n../guide.md:1-1\n1|# Guide\n");
    let found = repository.run_in("shop", &["search", "-F", "return"]);
    assert_eq!(found.stdout, "tax.py:3 Band.get_rate|return 1\n");
    assert_eq!(found.stderr, "1 line in 1 file; coverage is complete\n");
}

#[test]
fn a_call_in_a_page_is_a_use_and_a_rename_changes_it_only_if_it_is_sure() {
    let page = "Use `get_rate(1)`.\n```py\nget_rate(2)\ntax.get_rate(3)\n```\n";
    let repository = Repository::new(&[("tax.py", "def get_rate(a): ...\n"), ("a.md", page)]);
    assert_eq!(repository.run(&["refs", "get_rate"]).stdout.matches("a.md:").count(), 3);
    repository.run(&["rename", "get_rate", "levy", "--write"]);
    assert_eq!(repository.text("a.md"), "Use `levy(1)`.\n```py\nget_rate(2)\ntax.levy(3)\n```\n");
}
