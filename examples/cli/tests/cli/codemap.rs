//! Scripted models on loopback, in both wire protocols.

use std::collections::VecDeque;
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::fake::{Asked, Fake, reply};
use crate::{Outcome, Repository};

const KEY: &str = "sk-s3cr3t-key";
const BACKENDS: [&str; 2] = ["openai", "anthropic"];

#[derive(Clone)]
enum Turn {
    Say(String),
    Cut(&'static str),
    Fail(u16, &'static str),
    /// A 400 or a 429 with this `error`.
    Complain(u16, Value),
    Refuse,
    HangUp,
    Stall,
}

fn say(value: impl std::fmt::Display) -> Turn {
    Turn::Say(value.to_string())
}

fn done() -> Turn {
    say(json!({"action": "done"}))
}

fn no_quota() -> Turn {
    Turn::Complain(429, json!({"message": "You exceeded your quota", "code": "insufficient_quota"}))
}

fn score(score: f64) -> Turn {
    say(json!({"score": score}))
}

fn map(file: &str, child_of_second: &[&str]) -> Turn {
    let at = |file, start, end| json!([{"file": file, "start_line": start, "end_line": end}]);
    let map = json!({
        "overview": "It adds [t1], then taxes [t2].",
        "traces": [
            {"id": "t1", "title": "total", "summary": "Is $@frac{a}{b} @times @sum x$.", "locations": at("cart.py", 2, 3), "children": ["t2"]},
            {"id": "t2", "title": "rate", "summary": "Is fixed.", "locations": at(file, 1, 2), "children": child_of_second,
             "confidence": {"location_verified": true}},
        ],
        "edges": [{"from": "t1", "to": "t2", "label": "calls"}],
        "diagram": "flowchart (((",
    });
    // One backslash, as models write TeX.
    say(format!(
        "<think>{{}}</think>Here it is:\n```json\n{}\n```",
        map.to_string().replace('@', "\\")
    ))
}

fn shop() -> Repository {
    Repository::new(&[
        ("cart.py", "from tax import rate\ndef total(items):\n    return sum(items) * rate()\n"),
        ("tax.py", "def rate():\n    return 1.2\n"),
        ("bill.py", "import tax"),
        (".gitignore", ".env"),
        (".env", "PASSWORD=hunter2"),
    ])
}

/// A server that holds requests to the backend's protocol, and plays `turns` in order.
fn model(backend: &'static str, turns: &[Turn]) -> Fake {
    let turns = Mutex::new(VecDeque::from(turns.to_vec()));
    Fake::serve(move |asked, _| {
        let turn = turns.lock().unwrap().pop_front().filter(|_| is_proper(backend, asked))?;
        let said = |text: &str, is_cut| match backend {
            "anthropic" => json!({
                "content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": text}],
                "stop_reason": if is_cut { "max_tokens" } else { "end_turn" },
            }),
            _ => {
                json!({"choices": [{"message": {"content": text}, "finish_reason": if is_cut { "length" } else { "stop" }}]})
            }
        };
        Some(match turn {
            Turn::Say(text) => reply(200, "", &said(&text, false)),
            Turn::Cut(text) => reply(200, "", &said(text, true)),
            Turn::Fail(status, headers) => {
                reply(status, headers, &json!({"error": {"message": format!("no, {KEY}")}}))
            }
            Turn::Complain(status, error) => reply(status, "", &json!({"error": error})),
            Turn::Refuse if backend == "anthropic" => {
                reply(200, "", &json!({"content": [], "stop_reason": "refusal"}))
            }
            Turn::Refuse => {
                let message = json!({"content": null, "refusal": "I cannot."});
                reply(200, "", &json!({"choices": [{"message": message, "finish_reason": "stop"}]}))
            }
            Turn::HangUp => String::new(),
            Turn::Stall => {
                std::thread::sleep(std::time::Duration::from_secs(20));
                String::new()
            }
        })
    })
}

fn is_proper(backend: &str, asked: &Asked) -> bool {
    let messages = asked.body["messages"].as_array().unwrap();
    let turns = &messages[usize::from(backend != "anthropic")..];
    let alternate = turns
        .iter()
        .zip(["user", "assistant"].iter().cycle())
        .all(|(it, role)| it["role"] == *role && it["content"] != "");
    let fits = if backend == "anthropic" {
        asked.line == "POST /v1/messages"
            && asked.header("x-api-key") == Some(KEY)
            && asked.header("anthropic-version") == Some("2023-06-01")
            && asked.body["system"].is_string()
            && asked.body["max_tokens"].is_u64()
    } else {
        asked.line == "POST /v1/chat/completions"
            && asked.header("authorization") == Some(&format!("Bearer {KEY}"))
            && messages[0]["role"] == "system"
    };
    fits && alternate && turns.len() % 2 == 1 && asked.body["model"] == "m"
}

fn run(repository: &Repository, backend: &str, fake: &Fake, arguments: &[&str]) -> Outcome {
    let mut command = repository.command(arguments);
    command.args(["--backend", backend, "--model", "m", "--model-url", &fake.address]);
    // Nothing for loopback may go through a proxy.
    let proxy = Fake::serve(|_, _| None);
    command.env("ALL_PROXY", &proxy.address).env_remove("NO_PROXY").env_remove("no_proxy");
    let outcome = Outcome::from(
        command.env(format!("{}_API_KEY", backend.to_uppercase()), KEY).output().unwrap(),
    );
    assert!(!outcome.stdout.contains(KEY) && !outcome.stderr.contains(KEY));
    outcome
}

/// The envelope of a generation in each protocol, which must use every turn, and what was sent.
fn generations(turns: &[Turn], options: &[&str]) -> [(Value, String); 2] {
    BACKENDS.map(|backend| {
        let fake = model(backend, turns);
        let call = [
            "tool",
            "aeromd_generate_codemap",
            "--input",
            r#"{"query": "How is the total taxed?"}"#,
        ];
        let envelope = run(&shop(), backend, &fake, &[&call, options].concat()).json();
        assert_eq!(fake.asked().len(), turns.len(), "{envelope}");
        (envelope, fake.asked().iter().map(|it| it.body.to_string()).collect())
    })
}

#[test]
fn research_and_synthesis_end_in_a_verified_graded_map() {
    let actions = [
        json!({"action": "grep", "pattern": "def r.te"}),
        json!({"action": "find", "glob": "*.py"}),
        json!({"action": "list", "path": "."}),
        json!({"action": "outline", "path": "cart.py"}),
        json!({"action": "graph", "path": "tax.py"}),
        json!({"action": "read", "path": "cart.py", "start_line": 3, "end_line": 99}),
    ];
    let turns =
        [&actions.map(say)[..], &[done(), map("tax.py", &[]), score(0.9), score(0.2), score(0.5)]]
            .concat();
    for (envelope, sent) in generations(&turns, &[]) {
        for shown in [
            "tax.py:1: def rate():",
            "2-3: Function total",
            "is used by bill.py",
            "3:     return sum",
        ] {
            assert!(sent.contains(shown), "{shown}");
        }
        let (data, first) = (&envelope["data"], &envelope["data"]["codemap"]["traces"][0]);
        assert_eq!([&data["supported"], &data["doubted"]], [1, 2]);
        assert_eq!(first["summary"], r"Is $\frac{a}{b} \times \sum x$.");
        assert_eq!(
            first["confidence"],
            json!({"location_verified": true, "location_evidence": "symbol", "summary_grounded": 0.9})
        );
        assert_eq!(
            (&data["steps"][1]["label"], &data["diagram"]["nodes"]["t2"]["file"]),
            (&json!("1a"), &json!("tax.py"))
        );
        assert!(
            data["codemap"]["diagram"]["content"]
                .as_str()
                .unwrap()
                .ends_with("t1 ==>|\"calls\"| t2\n")
        );
        assert_eq!(
            (data["codemap"]["log"].as_array().unwrap().len(), &data["warnings"]),
            (7, &json!([]))
        );
    }
}

#[test]
fn a_model_reaches_neither_ignored_files_nor_outside() {
    let actions = [
        json!({"action": "read", "path": ".env"}),
        json!({"action": "read", "path": "../outside.txt"}),
        json!({"action": "grep", "pattern": "PASSWORD", "glob": ".env"}),
    ];
    let turns = [
        &actions.map(say)[..],
        &[done(), map(".env", &[]), map(".env", &[]), score(1.0), score(1.0)],
    ]
    .concat();
    for (envelope, sent) in generations(&turns, &[]) {
        assert!(!sent.contains("hunter2") && sent.contains("is outside the workspace"));
        let second = &envelope["data"]["codemap"]["traces"][1];
        assert_eq!(
            (&second["locations"][0]["file"], &second["confidence"]["location_verified"]),
            (&json!(".env"), &json!(false))
        );
        assert!(envelope["data"]["diagram"].to_string().contains("claimed calls"));
    }
}

#[test]
fn a_faulty_map_is_sent_back_once() {
    for (fault, complaint) in [
        (say("The cart adds things up."), "holds no JSON"),
        (Turn::Cut(r#"{"traces": [{"id": "t1", "ti"#), "was cut off"),
        (map("invented.py", &[]), "`invented.py` is not a file"),
        (map("tax.py", &["t1"]), "`t1` is its own ancestor"),
    ] {
        for (envelope, sent) in generations(
            &[done(), fault.clone(), map("tax.py", &[]), score(1.0), score(1.0), score(1.0)],
            &[],
        ) {
            assert!(sent.contains(complaint), "{complaint}");
            assert_eq!(envelope["data"]["verified"], 2);
        }
    }
}

#[test]
fn a_fault_that_stays_gives_an_error_or_a_warning() {
    for (envelope, _) in generations(&[say("Hello."), say(""), say("Hello."), Turn::Cut("{")], &[])
    {
        assert_eq!(envelope["error"]["code"], "PROVIDER_ERROR");
        assert!(envelope["error"]["message"].as_str().unwrap().contains("raise the reply limit"));
    }
    let turns = [done(), map("tax.py", &["t1"]), say("Sorry."), score(7.0), Turn::Fail(400, "")];
    for (envelope, _) in generations(&turns, &[]) {
        let data = &envelope["data"];
        assert_eq!(
            (&data["verified"], &data["codemap"]["traces"][1]["children"]),
            (&json!(2), &Value::Null)
        );
        assert_eq!(data["warnings"].as_array().unwrap().len(), 4, "{data}");
        assert!(!data.to_string().contains("summary_grounded"));
    }
}

#[test]
fn research_stops_at_its_turns_its_size_and_its_time() {
    let look = say(json!({"action": "list"}));
    let ending = [map("tax.py", &[]), score(1.0), score(1.0), score(1.0)];
    for (research, options, reason) in [
        (vec![look; 14], &[][..], "its turns ran out"),
        (
            vec![say(format!(r#"{{"action": "list"}}{}"#, "x".repeat(600))); 3],
            &["--model-context", "2000"],
            "its size limit was reached",
        ),
        (vec![Turn::Stall], &["--timeout", "8"], "its time ran out"),
    ] {
        for (envelope, _) in generations(&[&research[..], &ending].concat(), options) {
            assert_eq!(
                envelope["data"]["warnings"],
                json!([format!("research stopped early: {reason}")])
            );
        }
    }
}

#[test]
fn failures_of_the_service_are_retried_twice_at_most_and_hide_the_key() {
    let limited = Turn::Fail(429, "retry-after: 0\r\n");
    let recovering = [
        limited.clone(),
        Turn::HangUp,
        done(),
        Turn::Fail(529, ""),
        map("tax.py", &[]),
        score(1.0),
        score(1.0),
        score(1.0),
    ];
    assert!(
        generations(&recovering, &[]).iter().all(|(envelope, _)| envelope["data"]["verified"] == 2)
    );
    for (turns, options, code) in [
        (vec![limited; 3], &[][..], "RATE_LIMITED"),
        (vec![Turn::Fail(429, "retry-after: 3600\r\n")], &[], "RATE_LIMITED"),
        (vec![Turn::Fail(401, "")], &[], "UNAUTHORIZED"),
        (vec![no_quota()], &[], "UNAUTHORIZED"),
        (vec![Turn::Refuse], &[], "PROVIDER_ERROR"),
        (vec![Turn::Fail(307, "location: /elsewhere\r\n")], &[], "REMOTE_ERROR"),
        (vec![Turn::Fail(200, "")], &[], "REMOTE_ERROR"),
        (vec![done(), Turn::Stall], &["--timeout", "3"], "TIMEOUT"),
    ] {
        assert!(
            generations(&turns, options)
                .iter()
                .all(|(envelope, _)| envelope["error"]["code"] == code),
            "{code}"
        );
    }
}

#[test]
fn research_outlasts_a_failed_request() {
    let action = json!({"action": "read", "path": "tax.py"});
    let call = json!({"name": "JSON", "arguments": action}).to_string();
    let as_a_tool =
        Turn::Complain(400, json!({"code": "tool_use_failed", "failed_generation": call}));
    let ending = [map("tax.py", &[]), score(1.0), score(1.0), score(1.0)];
    for (failure, reason) in [(Turn::Refuse, "refused to answer"), (Turn::Fail(400, ""), "400")] {
        let turns = [&[as_a_tool.clone(), failure][..], &ending].concat();
        for (envelope, sent) in generations(&turns, &[]) {
            assert!(envelope["data"]["warnings"][0].as_str().unwrap().contains(reason));
            assert!(sent.contains("2:     return 1.2"));
        }
    }

    // Another process takes it up, on the files as they are by then, and only once.
    let turns = [&[say(action), no_quota(), done()][..], &ending, &[no_quota()]].concat();
    let (repository, fake) = (shop(), model("openai", &turns));
    let generate = || run(&repository, "openai", &fake, &["codemap", "generate", "Total"]);
    assert!(generate().stderr.contains("no credit left"));
    repository.write("tax.py", "def rate():\n    return 1.3\n");
    assert_eq!((generate().code, generate().code), (Some(0), Some(2)));
    let shown = [2, 3, 7].map(|turn| fake.asked()[turn].body.to_string().contains("return 1.3"));
    assert_eq!(shown, [true, true, false]);
}

#[test]
fn the_reply_limit_can_be_raised_within_the_context() {
    for (_, sent) in generations(&[Turn::Refuse], &["--model-reply", "32000"]) {
        assert!(sent.contains("_tokens\":32000"), "{sent}");
    }
    let options = ["codemap", "generate", "a", "--model-reply=9000", "--model-context=9000"];
    let refused = run(&shop(), "openai", &model("openai", &[]), &options);
    assert!(refused.stderr.contains("raise `--model-context`"), "{}", refused.stderr);
}

#[test]
fn a_map_is_generated_studied_and_deleted_on_the_command_line() {
    let turns = [
        say(json!({"queries": ["How is tax worked out?"]})),
        done(),
        map("tax.py", &[]),
        score(0.9),
        score(0.2),
        score(0.0),
        say("By a rate [t2], not [t7]."),
        say(json!({"recall": "partial", "feedback": "Half."})),
    ];
    let (repository, fake) = (shop(), model("openai", &turns));
    let run = |arguments: &[&str]| run(&repository, "openai", &fake, arguments);
    assert_eq!(run(&["codemap", "suggest"]).stdout, "How is tax worked out?\n");
    let generated = run(&["codemap", "generate", "The", "total"]);
    assert!(
        generated.stdout.contains("### 1a. rate\n\n**This summary is in doubt.**"),
        "{}",
        generated.stdout
    );
    let id = generated.stderr.trim().strip_prefix("saved as ").unwrap();

    let call = |tool, input: Value| {
        run(&["tool", tool, "--input", &input.to_string()]).json()["data"].take()
    };
    assert!(run(&["codemap", "show", id]).stdout.contains("**This overview is in doubt.**"));
    let answer = call("aeromd_ask_codemap", json!({"id": id, "question": "How?"}));
    assert_eq!(answer["citations"], json!(["t2"]));
    assert_eq!(answer["answer"], r"By a rate [\[1a\]](tax.py#L1-L2), not [t7].");
    let quiz = call(
        "aeromd_quiz_codemap",
        json!({"id": id, "answers": [{"trace": "t1", "answer": "It sums."}]}),
    );
    assert_eq!((quiz["questions"].as_array().unwrap().len(), &quiz["score"]), (1, &json!(0.5)));

    repository.write("tax.py", "def rate():\n    return 2\n");
    assert_eq!(
        run(&["codemap", "list"]).stdout,
        format!("{id}  lines: 1/2 verified, 1 stale  claims: 1 supported, 0 in doubt  The total\n")
    );
    assert_eq!(run(&["codemap", "show", id]).code, Some(1));
    assert_eq!(run(&["codemap", "delete", id]).code, Some(0));
    assert_eq!(run(&["codemap", "list"]).stdout, "");
}

#[test]
fn a_tools_input_cannot_choose_the_model() {
    let generate =
        |input| shop().run(&["tool", "aeromd_generate_codemap", "--input", input]).json();
    assert_eq!(generate(r#"{"query": "a"}"#)["error"]["code"], "BACKEND_UNAVAILABLE");
    assert_eq!(
        generate(r#"{"query": "a", "backend": "ollama"}"#)["error"]["code"],
        "INVALID_INPUT"
    );
}

#[test]
#[ignore = "needs Node and `npm install`"]
fn a_generated_map_fits_the_published_schema() {
    let [(envelope, _), _] =
        generations(&[done(), map("tax.py", &[]), score(1.0), score(0.0), score(0.0)], &[]);
    let mut node = std::process::Command::new("node");
    node.args(["tests/clients/schema.mjs", "../../aeromd-codemap/codemap.schema.json"]);
    let faults = Outcome::from(node.arg(envelope["data"]["codemap"].to_string()).output().unwrap());
    assert_eq!(faults.json(), json!([]));
}

#[test]
fn a_map_follows_git_mv() {
    let repository = Repository::checkout(&[("tax.py", "def rate():\n    return 1.2\n")]);
    let saved = repository.run(&["codemap", "trace", "rate", "--save"]).stderr;
    repository.git(&["mv", "tax.py", "vat.py"]);
    let shown =
        repository.run(&["codemap", "show", saved.trim().strip_prefix("saved as ").unwrap()]);
    assert!(shown.stdout.contains("(vat.py#L1-L2), moved from tax.py:1-2"), "{}", shown.stdout);
}
