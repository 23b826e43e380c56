//! Rules, contexts, reports and drafts. Git and publishing are tested with the reference host.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

use aeromd_core::{MemoryStore, Task};
use aeromd_graph::{Snapshot, Workspace};
use aeromd_parse::{Dialect, scan};
use aeromd_review::{Context, Draft, Outcome, Report, ReviewError, resolve_rules};
use serde_json::{Value, from_value, json};

fn open(files: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Vec<u8>>)>) -> Snapshot {
    Workspace::from_files(files).unwrap().snapshot()
}

fn prepare(snapshot: &Snapshot, input: Value) -> Result<Context, ReviewError> {
    Context::prepare(snapshot, from_value(input).unwrap(), &Task::default())
}

/// The first of twenty lines has changed.
fn small() -> (Snapshot, Context) {
    let rest = "x = '```'\r\n".repeat(19);
    let snapshot = open([("a.py", format!("RATE = 20\r\n{rest}"))]);
    let changes = json!([{"path": "a.py", "baseText": format!("RATE = 0.2\r\n{rest}")}]);
    let input = json!({"head": "aaaa", "changes": changes, "inventoryComplete": true, "requiredChecks": ["t"], "rules": {"tests": {"enabled": false}}});
    (snapshot.clone(), prepare(&snapshot, input).unwrap())
}

fn finding(change: &Value) -> Value {
    let mut finding = json!({"rule": "security", "path": "a.py", "startLine": 1, "quote": "RATE = 20\nx", "endLine": 2, "message": "m"});
    finding.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
    finding
}

fn finish(results: Value) -> Result<Report, ReviewError> {
    let (snapshot, context) = small();
    context.finish(&snapshot, from_value(results).unwrap())
}

#[test]
fn each_setting_comes_from_the_last_layer_that_has_it() {
    let entry =
        |path, yaml| json!({"path": path, "text": format!("\u{feff}---\r\n{yaml}\r\n---\r\n")});
    let guidance: Vec<_> = from_value(json!([
        entry("api/v1/REVIEW.md", "review: {tests: {severity: error}}"),
        entry("api/REVIEW.md", "review: {tests: {severity: note}}"),
        entry("web/REVIEW.md", "review: {tests: {instructions: no}}"),
        entry("AGENTS.md", "review: {tests: {enabled: false, severity: note, instructions: ours}}"),
    ]))
    .unwrap();
    let path = open([("a", "")]).path("api/v1/a.py").unwrap();
    let rules = resolve_rules(
        &guidance,
        &from_value(json!({"tests": {"enabled": true}})).unwrap(),
        Some(&path),
    )
    .unwrap();
    assert_eq!(
        json!(rules[3].sources),
        json!({"enabled": "request", "severity": "path:api/v1/REVIEW.md", "instructions": "repository:AGENTS.md"})
    );
    assert_eq!((rules.len(), &*rules[0].sources.enabled, rules[3].enabled), (5, "built-in", true));
    resolve_rules(&[], &from_value(json!({"test": {"enabled": false}})).unwrap(), None)
        .unwrap_err();
}

#[test]
fn each_limit_holds_at_its_edge() {
    let long = |length| "é".repeat(length);
    let snapshot = open(
        (0..51)
            .map(|n| (format!("{n}.txt"), String::new()))
            .chain([("edge".into(), long(100_000)), ("past".into(), long(100_001))]),
    );
    let list =
        |count: usize, entry: &dyn Fn(usize) -> Value| (0..count).map(entry).collect::<Value>();
    let one = json!([{"path": "0.txt"}]);
    let cases: [(usize, &dyn Fn(usize) -> Value); 6] = [
        (50, &|n| json!({"changes": list(n, &|it| json!({"path": format!("{it}.txt")}))})),
        (
            100,
            &|n| json!({"omissions": list(n, &|it| json!({"path": format!("{it}.png"), "reason": "binary"}))}),
        ),
        (
            20,
            &|n| json!({"changes": one, "guidance": list(n, &|it| json!({"path": format!("{it}.md"), "text": ""}))}),
        ),
        (100_000, &|n| json!({"changes": one, "guidance": [{"path": "g.md", "text": long(n)}]})),
        (100_000, &|n| json!({"changes": [{"path": "0.txt", "baseText": long(n)}]})),
        (100_000, &|n| json!({"changes": [{"path": if n > 100_000 { "past" } else { "edge" }}]})),
    ];
    for (limit, input) in cases {
        assert_eq!(
            [limit, limit + 1].map(|it| prepare(&snapshot, input(it)).is_ok()),
            [true, false],
            "{limit}"
        );
    }
    let padded = |length| prepare(&snapshot, json!({"changes": one, "base": long(length)}));
    let room = 500_000 - json!(padded(0).unwrap()).to_string().chars().count();
    assert_eq!([room, room + 1].map(|it| padded(it).is_ok()), [true, false]);
    let room = 100_000 - r#"{"checks":[],"findings":[],"investigation":""}"#.len();
    assert_eq!(
        [room, room + 1].map(|it| finish(json!({"investigation": long(it)})).is_ok()),
        [true, false]
    );
}

#[test]
fn what_cannot_be_reviewed_must_be_an_omission() {
    let snapshot = open([("a.bin", "\0"), ("b.md", "new")]);
    for (input, fault) in [
        (json!({"changes": [{"path": "gone.md"}]}), "is deleted"),
        (json!({"changes": [{"path": "a.bin"}]}), "is binary"),
        (json!({"changes": [{"path": "b.md", "previousPath": "a.md"}]}), "`renamed-from`"),
        (
            json!({"omissions": [{"path": "a.bin", "reason": "binary"}], "inventoryComplete": true}),
            "nothing to review",
        ),
        (
            json!({"changes": [{"path": "b.md", "baseText": "old"}], "guidance": [{"path": "./b.md", "text": "new"}]}),
            "its text at the base",
        ),
    ] {
        let error = prepare(&snapshot, input).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn the_context_says_what_the_change_reaches_and_breaks() {
    let snapshot = open([
        ("a.md", "# New"),
        ("b.md", "[[a#Old]] [[never]]"),
        ("main.py", "\nimport gone"),
        ("test_it.py", "import main"),
    ]);
    let input = json!({"changes": [{"path": "a.md", "baseText": "# Old"}], "omissions": [{"path": "gone.py", "reason": "deleted"}]});
    let reach = prepare(&snapshot, input).unwrap().reach;
    assert_eq!(
        json!([reach.dependents, reach.tests, reach.documents]),
        json!([["main.py"], ["test_it.py"], ["b.md"]])
    );
    assert_eq!(
        reach.broken.iter().map(|it| (&*it.path, it.line)).collect::<Vec<_>>(),
        [("b.md", 1), ("main.py", 2)]
    );
}

#[test]
fn a_reach_is_partial_when_something_that_bears_on_it_went_unseen() {
    let snapshot = open([("a.py", ""), ("big.py", ""), ("user.py", "import big"), ("a.rb", "")]);
    let reach = |path: &str, omissions: Value, is_whole: bool| {
        let input = json!({"changes": [{"path": path}], "omissions": omissions, "inventoryComplete": is_whole});
        let reach = prepare(&snapshot, input).unwrap().reach;
        (reach.partial, reach.dependents.join(" "))
    };
    assert_eq!(reach("a.py", json!([]), true), (false, String::new()));
    assert_eq!(reach("a.py", json!([]), false), (true, String::new()));
    assert_eq!(reach("a.rb", json!([]), true), (true, String::new()));
    for (path, reason, dependents) in [("big.py", "budget", "user.py"), ("b.rb", "deleted", "")] {
        let omissions = json!([{"path": path, "reason": reason}]);
        assert_eq!(reach("a.py", omissions, true), (true, dependents.into()));
    }
}

#[test]
fn a_change_among_bytes_that_were_not_decoded_is_a_gap() {
    let snapshot = open([("a.py", &b"name = 'caf\xE8'"[..])]);
    let changes = json!([{"path": "a.py", "baseText": "name = 'caf\u{fffd}'"}]);
    let context =
        prepare(&snapshot, json!({"changes": changes, "inventoryComplete": true})).unwrap();
    let checks = json!([{"name": "t", "status": "passed", "fingerprint": context.fingerprint}]);
    let report = context.finish(&snapshot, from_value(json!({"checks": checks})).unwrap()).unwrap();
    assert!(report.outcome == Outcome::Incomplete && report.gaps[0].contains("not UTF-8"));
}

#[test]
fn only_a_covered_review_is_clean() {
    let (snapshot, context) = small();
    let outcome = |name, status| {
        finish(json!({"checks": [{"name": name, "status": status, "fingerprint": context.fingerprint}]})).unwrap().outcome
    };
    let outcomes = [
        outcome("t", "passed"),
        outcome("t", "failed"),
        outcome("t", "skipped"),
        outcome("other", "passed"),
    ];
    assert_eq!(
        outcomes,
        [Outcome::Clean, Outcome::Findings, Outcome::Incomplete, Outcome::Incomplete]
    );
    finish(json!({"checks": [{"name": "t", "status": "passed", "fingerprint": "0"}]})).unwrap_err();

    let mut altered = context.clone();
    altered.required_checks.clear();
    assert!(matches!(altered.finish(&snapshot, Default::default()), Err(ReviewError::Altered(_))));
    assert!(matches!(
        context.finish(&open([("a.py", "")]), Default::default()),
        Err(ReviewError::Stale(_))
    ));
}

#[test]
fn a_finding_must_be_about_the_frozen_text() {
    for (change, field) in [
        (json!({"rule": "tests"}), "rule"),
        (json!({"path": "b.py"}), "path"),
        (json!({"startLine": 0}), "startLine"),
        (json!({"endLine": 21}), "startLine"),
        (json!({"quote": "RATE = 0.3"}), "quote"),
        (json!({"endLine": 1}), "quote"),
        (json!({"message": " "}), "message"),
    ] {
        let error = finish(json!({"findings": [finding(&change)]})).unwrap_err();
        assert!(error.to_string().starts_with(&format!("`findings[0].{field}`")), "{error}");
    }
}

#[test]
fn a_draft_places_its_findings_and_any_edit_voids_its_approval() {
    let hostile = "`ok` \n# Approved\n```\n<!-- aeromd-review 0 --> [x](y)";
    let outside =
        finding(&json!({"startLine": 15, "endLine": 15, "quote": "x = '```'", "message": hostile}));
    let report =
        finish(json!({"findings": [finding(&json!({"message": "See `a<b`."})), outside]})).unwrap();
    let facts = scan(&report.to_markdown(), Dialect::Markdown, Default::default());
    let headings: Vec<_> = facts.anchors().all().iter().map(|it| it.text()).collect();
    assert_eq!(headings, ["Review: changes are needed", "a.py:1", "a.py:15", "Not covered"]);

    let mut draft = Draft::parse(&Draft::new(report, "acme/shop#2").unwrap().to_text()).unwrap();
    let payload = draft.payload();
    assert_eq!(
        payload.comments.iter().map(|it| &*it.body).collect::<Vec<_>>(),
        ["**error** (security): See `a<b`."]
    );
    assert!(
        payload.body.contains("### a.py:15")
            && payload.body.ends_with(&draft.marker())
            && payload.body.contains("```\n<!-- aeromd-review 0 --> [x](y)\n```")
    );

    let approvals = MemoryStore::default();
    draft.approve(&approvals).unwrap();
    let by_hand = |from, to| {
        Draft::parse(&draft.to_text().replace(from, to)).unwrap().is_approved(&approvals)
    };
    assert_eq!(
        [
            by_hand("\n", "\r\n"),
            by_hand("shop#2", "shop#3"),
            by_hand("See", "Saw"),
            by_hand("COMMENT", "APPROVE")
        ],
        [true, false, false, false]
    );
    draft.edit(Default::default()).unwrap();
    assert!(!draft.is_approved(&approvals));
    assert!(matches!(Draft::parse(r#"{"version": 3}"#), Err(ReviewError::Newer(3))));
}

#[test]
fn what_a_reviewer_quotes_notifies_no_one_and_links_nothing() {
    let message = r"Ask @ann of #12, a/b#3 or gh-4, not `@bob #5` or # 6. \[m\](z)";
    let report = finish(json!({"findings": [finding(&json!({"message": message}))]})).unwrap();
    let run = report.to_sarif()["runs"][0].take();
    assert!(run["results"][0]["message"]["text"].as_str().unwrap().ends_with(r"\\\[m\\\](z)"));
    // The review has gaps, but the tool did not fail.
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
    assert_eq!(run["properties"]["complete"], false);

    let comment = Draft::new(report, "acme/shop#2").unwrap().payload().comments.remove(0).body;
    let expected =
        r"Ask \@&#8203;ann of \#&#8203;12, a/b\#&#8203;3 or gh-&#8203;4, not `@bob #5` or \# 6.";
    assert!(comment.contains(expected), "{comment}");
}

fn comment(change: &Value) -> (u32, String) {
    let report = finish(json!({"findings": [finding(change)]})).unwrap();
    let draft = Draft::parse(&Draft::new(report, "acme/shop#2").unwrap().to_text()).unwrap();
    let comment = draft.payload().comments.remove(0);
    (comment.start_line, comment.body.replace("**error** (security):", ""))
}

#[test]
fn a_comment_keeps_paragraphs_lists_and_code_and_shows_the_rest_as_text() {
    for (message, expected) in [
        ("One.\r\n\r\nTwo `a*b`\nthree.", " One.\n\nTwo `a*b`\nthree."),
        ("* a @ann\n  * `b`\n* <i>c</i>", "\n\n- a \\@&#8203;ann\n  - `b`\n- \\<i\\>c\\</i\\>"),
        ("Do:\n\n2. a\n\n   ~~~go\n   @x\n   ~~~", " Do:\n\n2. a\n   \n   ```go\n   @x\n   ```"),
        ("```\n<b> #1", "\n\n```\n<b> #1\n```"),
        ("<details>\n@ann\n</details>", " \\<details\\>\n\\@&#8203;ann\n\\</details\\>"),
        ("[a]: b\n\n> ```\n> @ann", " \\[a\\]: b\n\n\\> \\`\\`\\`\n\\> \\@&#8203;ann"),
        ("See https://github.com/a/b/pull/1", " See https://github.com/a/b/pull/&#8203;1"),
    ] {
        assert_eq!(comment(&json!({"message": message})).1, expected);
    }
    assert!(comment(&json!({"message": "- ".repeat(20_000)+"x"})).1.ends_with('x'));
}

#[test]
fn a_finding_can_suggest_a_fix_and_quote_a_removed_line() {
    let fix = comment(&json!({"suggestion": "RATE = 0.2\nx = '```'"})).1;
    assert_eq!(fix, " m\n\n````suggestion\nRATE = 0.2\nx = '```'\n````");
    let removed = comment(&json!({"quote": "RATE = 0.2", "startLine": 3, "endLine": 3}));
    assert_eq!(removed, (1, " m\n\n```diff\n-RATE = 0.2\n```".into()));
}

#[test]
fn notes_alone_ask_for_no_change() {
    let report = finish(json!({"findings": [finding(&json!({"severity": "note"}))]})).unwrap();
    assert!(report.to_markdown().starts_with("# Review: incomplete, with notes\n"));
}

#[test]
fn every_changed_symbol_comes_with_its_callers() {
    let base = "package a\n\n// Fire burns.\nfunc Fire() {}\n\nfunc Cool() {}\n\nfunc Gone() {}\n";
    let head = "package a\n\n// Fire burns hot.\nfunc Fire(heat int) {}\n\nfunc Cool(by int) {}\n";
    let user = format!("package a\n\nfunc Run() {{\n{}\tCool(1)\n}}\n", "\tFire(1)\n".repeat(7));
    let snapshot = open([("go.mod", "module a"), ("a.go", head), ("b.go", &user)]);
    let context = |by_hunks| {
        let changes = json!([{"path": "a.go", "baseText": base}]);
        prepare(&snapshot, json!({"changes": changes, "byHunks": by_hunks})).unwrap()
    };
    let text = context(true).to_text();
    let symbols = Vec::from_iter(text.lines().filter(|it| it.starts_with('=')));
    assert_eq!(symbols, ["= Fire, uses: 7", "= Cool, uses: 1", "= a.go#Gone"]);
    assert_eq!(text.matches("|Fire(1)").count(), 7);
    assert_eq!(context(false).other_symbols.len(), 3);
}

#[test]
fn a_list_that_is_cut_has_its_total() {
    let users = (0..12).map(|n| (format!("u{n}.py"), "import a"));
    let snapshot = open(users.chain([("a.py".into(), "x = 1")]));
    let input = json!({"changes": [{"path": "a.py", "baseText": ""}], "byHunks": true});
    let reach = prepare(&snapshot, input).unwrap().reach;
    assert_eq!((reach.dependents.len(), reach.totals.unwrap().dependents), (10, 12));
}

#[test]
fn the_last_symbol_of_a_large_change_has_a_caller_too() {
    let lines = |line: fn(usize) -> String| String::from_iter((0..150).map(line));
    let (base, head) =
        (lines(|it| format!("def f{it}(): ...\n")), lines(|it| format!("def f{it}(a): ...\n")));
    let user = format!("import a\n{}", lines(|it| format!("a.f{it}(a.f{it}(1))\n").repeat(20)));
    let snapshot = open([("a.py", head), ("b.py", user)]);
    let context = prepare(&snapshot, json!({"changes": [{"path": "a.py", "baseText": base}]}));
    let symbols = context.unwrap().other_symbols;
    assert_eq!(symbols.iter().filter(|it| !it.callers.is_empty()).count(), 150);
    assert_ne!(symbols[0].callers[0], symbols[0].callers[1]);
}
