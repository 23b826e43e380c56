//! `diff`, `impact`, `stale` and reviews by hunks, on checkouts.

use serde_json::{Value, json};

use crate::Repository;

const TAX: &str = "def get_rate(land):\n    return 1\n\ndef old_rate():\n    return 0\n";

fn shop() -> Repository {
    Repository::checkout(&[
        ("shop/tax.py", TAX),
        ("shop/cart.py", "from . import tax\ndef total():\n    return tax.get_rate('fr')\n"),
        ("shop/__init__.py", ""),
        ("tests/test_a.py", "import shop.cart\ndef test_it(): ...\n"),
        ("tests/test_b.py", "import shop.cart\ndef test_it(): ...\n"),
        (
            "docs/tax.md",
            "# Rates\nCall `get_rate()`.\n# Old\nOr `old_rate()`, not `never_was()`.\n# Cart\nSee `total()`.\n",
        ),
        ("CHANGELOG.md", "Added `get_rate()`.\n"),
        ("logo.png", "\0"),
    ])
}

impl Repository {
    /// Commits all, a day after the commit before.
    fn commit(&self, message: &str) {
        let last: u64 = self.git(&["log", "-1", "--format=%ct"]).parse().unwrap();
        self.git(&["add", "."]);
        let mut git = self.git_command(&["commit", "-m", message]);
        assert!(
            git.env("GIT_COMMITTER_DATE", format!("{} +0000", last + 86_400))
                .output()
                .unwrap()
                .status
                .success()
        );
    }

    fn answer(&self, arguments: &[&str]) -> Value {
        let outcome = self.run(&[arguments, &["--format", "json"]].concat());
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        outcome.json()
    }
}

fn paths(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()).collect()
}

#[test]
fn a_diff_ends_at_the_working_tree_or_at_any_commit() {
    let repository = shop();
    repository
        .write("shop/tax.py", &TAX.replace("land", "land, year").replace("old_rate", "new_rate"));
    repository.write("logo.png", "\0\0");
    let expected = "modified logo.png\nmodified shop/tax.py\n  modified get_rate (signature)\n  renamed  new_rate from old_rate\n";
    assert_eq!(repository.run(&["diff"]).stdout, expected);
    repository.commit("Add a year");
    repository.write("shop/tax.py", "");
    assert_eq!(repository.run(&["diff", "HEAD~1", "HEAD"]).stdout, expected);
    assert!(repository.run(&["diff", "HEAD", "HEAD~1"]).stdout.contains("old_rate from new_rate"));
}

#[test]
fn impact_says_what_broke_from_where_one_stands() {
    let repository = shop();
    repository.write("shop/tax.py", &TAX.replace("land", "land, year"));
    let expected = "Changed
  tax.py: get_rate
Broken
  cart.py:3:16: error: `get_rate` now needs `year`; pass it [arguments]
Code
  cart.py:3 names `get_rate`: total
Tests
  ../tests/test_a.py changed with `shop/tax.py` in 1 commit
  and 1 more; `-n 2` shows them
Documents
  ../CHANGELOG.md:1 names `get_rate`
  and 1 more; `-n 2` shows them
";
    let inside = repository
        .command(&["impact", "-n", "1"])
        .current_dir(repository.0.path().join("shop"))
        .output();
    assert_eq!(String::from_utf8(inside.unwrap().stdout).unwrap(), expected);
    assert_eq!(repository.run(&["check", "--since", "HEAD"]).code, Some(1));
}

#[test]
fn a_test_that_changed_with_a_file_ranks_higher() {
    let repository = shop();
    assert_eq!(
        repository.run(&["impact", "shop/tax.py", "--tests"]).stdout,
        "tests/test_a.py\ntests/test_b.py\n"
    );
    repository.write("shop/tax.py", &TAX.replace('1', "2"));
    repository.write("tests/test_b.py", "import shop.cart\ndef test_is(): ...\n");
    repository.commit("Raise it");
    let first = &repository.answer(&["impact", "shop/tax.py"])["tests"][0];
    assert_eq!(
        *first,
        json!({"path": "tests/test_b.py", "reason": "changed with `shop/tax.py` in 2 commits"})
    );
}

#[test]
fn each_state_of_a_checkout_gets_an_answer_or_its_cause() {
    let new = Repository::new(&[("a.py", "def f(): ...\n")]);
    assert!(new.run(&["impact"]).stderr.contains("not in a Git checkout"));
    assert_eq!(paths(&new.answer(&["impact", "f"])["changed"]), ["a.py"]);
    new.git(&["init"]);
    assert_eq!(new.run(&["diff"]).stdout, "added    a.py\n  added    f\n");
    assert!(new.run(&["stale"]).stderr.contains("`HEAD` is no commit"));

    let merging = shop();
    for (branch, rate) in [("left", "2"), ("right", "3")] {
        merging.git(&["switch", "-c", branch, "main"]);
        merging.write("shop/tax.py", &TAX.replace('1', rate));
        merging.commit(branch);
    }
    assert!(!merging.git_command(&["merge", "left"]).output().unwrap().status.success());
    let found = merging.answer(&["impact"]);
    assert_eq!((&found["broken"], &found["analysis"]["complete"]), (&json!([]), &json!(false)));

    merging.git(&["clone", "--no-local", "--depth=1", ".", ".git/shallow"]);
    let refusal = merging.run(&["-C", ".git/shallow", "diff", "HEAD~1"]).stderr;
    assert!(refusal.contains("git fetch --unshallow"), "{refusal}");
}

#[test]
fn stale_sections_are_those_older_than_their_code() {
    let repository = shop();
    assert_eq!(repository.run(&["stale"]).stdout, "");
    repository.write("shop/tax.py", "def get_rate(land, year):\n    return 1\n");
    repository.commit("Add a year");
    let id = repository.git(&["rev-parse", "--short=8", "HEAD"]);
    let old = format!("docs/tax.md:3: Old\n  line 4: old_rate was removed, in {id} Add a year\n");
    let rates = format!(
        "docs/tax.md:1: Rates\n  line 2: shop/tax.py#get_rate has a new signature, in {id} Add a year\n"
    );
    assert_eq!(repository.run(&["stale"]).stdout, format!("{old}{rates}"));

    repository.write(
        "docs/tax.md",
        "# Rates\nCall `get_rate()` with a year.\n# Old\nOr `old_rate()`, not `never_was()`.\n",
    );
    assert_eq!(repository.run(&["stale"]).stdout, old);
}

#[test]
fn a_saved_codemap_is_a_document() {
    let repository = shop();
    let trace = json!({"id": "t", "title": "Rate", "summary": "", "locations": [{"file": "shop/tax.py", "start_line": 1, "end_line": 2}]});
    let input = json!({"codemap": {"query": "rates", "traces": [trace]}}).to_string();
    assert_eq!(repository.run(&["tool", "aeromd_save_codemap", "--input", &input]).code, Some(0));
    repository.commit("Map it");
    repository.write("shop/tax.py", &TAX.replace('1', "2"));
    for list in
        [&repository.answer(&["impact"])["documents"], &repository.answer(&["stale"])["sections"]]
    {
        assert!(paths(list).iter().any(|it| it.starts_with(".roots/codemaps/rates")), "{list}");
    }
}

#[test]
fn a_past_commit_is_reviewed_by_hunks_with_a_finding_on_the_line_that_it_broke() {
    let repository = shop();
    let padding = "# A line that makes the file too large to be given whole.\n".repeat(3000);
    repository.write("shop/tax.py", &format!("{TAX}{padding}"));
    repository.commit("Pad");
    repository.write("shop/tax.py", &format!("{}{padding}", TAX.replace("land", "land, year")));
    repository.commit("Add a year");
    repository.git(&["rm", "-r", "shop"]);
    repository.commit("Give up");

    let prepared = repository.run(&["review", "prepare", "HEAD~2..HEAD~1", "--hunks"]);
    assert!(prepared.stdout.len() < 4000, "{}", prepared.stdout);
    let context = prepared.json();
    let hunk = &context["diffs"][0]["hunks"][0];
    assert_eq!(hunk["symbol"], "shop/tax.py#get_rate");
    assert_eq!(
        hunk["diff"],
        "-def get_rate(land):\n+def get_rate(land, year):\n     return 1\n \n def old_rate():\n"
    );
    assert_eq!(
        hunk["callers"],
        json!([{"path": "shop/cart.py", "line": 3, "text": "return tax.get_rate('fr')"}])
    );
    assert_eq!(paths(&context["reach"]["broken"]), ["shop/cart.py"]);

    let finish = |path: &str, quote: &str| {
        let finding = json!({"rule": "correctness", "path": path, "startLine": 3, "quote": quote, "message": "No year."});
        let input = json!({"context": context, "findings": [finding]}).to_string();
        repository.run(&["tool", "aeromd_finish_review", "--input", &input]).json()
    };
    assert_eq!(finish("shop/cart.py", "get_rate('fr')")["data"]["report"]["outcome"], "findings");
    assert_eq!(finish("docs/tax.md", "# Old")["error"]["details"]["field"], "findings[0].path");
}

#[test]
fn hotspots_leave_out_generated_files_and_survive_a_missing_text() {
    let repository = Repository::checkout(&[
        ("a.py", "1\n"),
        ("Cargo.lock", "1\n"),
        ("b.go", "// Code generated by x. DO NOT EDIT.\n"),
    ]);
    let object = repository.git(&["rev-parse", "HEAD:a.py"]);
    repository.write("a.py", "2\n");
    repository.commit("More");
    assert_eq!(paths(&repository.answer(&["hotspots"])["files"]), ["a.py"]);
    assert_eq!(paths(&repository.answer(&["hotspots", "--generated"])["files"]).len(), 3);

    std::fs::remove_file(repository.0.path().join(format!(
        ".git/objects/{}/{}",
        &object[..2],
        &object[2..]
    )))
    .unwrap();
    let report = repository.answer(&["hotspots"]);
    assert_eq!((&report["files"][0]["commits"], &report["complete"]), (&json!(2), &json!(false)));
}

#[test]
fn a_map_of_calls_needs_no_model_and_follows_a_renamed_symbol() {
    let app = "from tax import rate\ndef main():\n    \"\"\"Starts it.\n\n    More.\"\"\"\n    total()\ndef total():\n    return rate()\n";
    let repository =
        Repository::checkout(&[("app.py", app), ("tax.py", "def rate():\n    return 1\n")]);
    let map = repository.answer(&["codemap", "trace", "main", "--save"]);
    let summaries = map["codemap"]["traces"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["summary"].as_str().unwrap());
    assert_eq!(Vec::from_iter(summaries), ["Starts it.", "`def total()`", "`def rate()`"]);
    assert!(map["diagram"]["content"].as_str().unwrap().ends_with("  t1 ==> t2\n  t2 ==> t3\n"));
    assert_eq!(
        repository.answer(&["codemap", "trace", "main", "--to", "rate"])["steps"],
        map["steps"]
    );
    assert!(
        repository
            .run(&["codemap", "trace", "rate", "--to", "main"])
            .stderr
            .contains("no chain of calls")
    );

    repository.write("tax.py", "\n\ndef vat():\n    return 1\n");
    let shown = repository.run(&["codemap", "show", map["codemap"]["id"].as_str().unwrap()]).stdout;
    assert!(shown.contains("tax.py\\#rate is now [tax.py\\#vat](tax.py#L3-L4):\n\n```diff\n-def rate():\n+def vat():\n```"), "{shown}");
}

#[test]
fn what_is_stale_goes_by_ancestry_and_not_by_dates() {
    let shop = Repository::checkout(&[
        ("tax.py", "def get_rate(): ...\ndef old_rate(): ...\n"),
        ("tax.md", "# Tax\n`get_rate()` and `old_rate()`\n"),
    ]);
    shop.write("tax.py", "def get_rate(year): ...\n");
    shop.write("old_rate.vue", "");
    shop.git(&["add", "."]);
    let mut commit = shop.git_command(&["commit", "-m", "Add a year"]);
    assert!(
        commit.env("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z").output().unwrap().status.success()
    );
    let said = shop.run(&["stale"]).stdout;
    assert!(said.contains("get_rate has a new signature") && !said.contains("old_rate"), "{said}");
}
