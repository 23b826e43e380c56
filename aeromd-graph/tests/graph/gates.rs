//! Ignore comments, baselines and layer rules.

use aeromd_graph::{
    Baseline, BaselineError, Change, CheckOptions, Config, ProblemCode, Severity, Workspace,
};

use crate::open;

fn options() -> CheckOptions {
    CheckOptions::default().severity(ProblemCode::Orphan, Severity::Off)
}

/// Each problem as `path:line code`.
fn problems(files: &[(&str, &str)]) -> String {
    let problems = open(files).check(&options()).problems.into_iter();
    let brief = problems.map(|it| format!("{}:{} {}", it.path, it.range.start.line + 1, it.code));
    brief.collect::<Vec<_>>().join(", ")
}

fn messages(files: &[(&str, &str)]) -> Vec<String> {
    open(files).check(&options()).problems.into_iter().map(|it| it.message).collect()
}

#[test]
fn a_comment_silences_its_own_line_or_else_the_next() {
    for (file, text, expected) in [
        ("a.md", "[a](x) <!-- aeromd-ignore -->\n[b](y)", "a.md:2 missing"),
        ("a.md", "<!-- aeromd-ignore: missing-->\n\n[a](x)\n[b](y)", "a.md:4 missing"),
        ("a.md", "<!-- aeromd-ignore: inexact, Missing (built, later) -->\r\n[a](x)\r\n", ""),
        ("a.md", "<!-- aeromd-ignore -->\r[a](x)\r[b](y)", "a.md:3 missing"),
        (
            "a.md",
            "[a](x)\n\n[b](#y)\n\n<!-- aeromd-ignore-file: missing -->",
            "a.md:3 missing-anchor",
        ),
        ("a.mdx", "{/* aeromd-ignore */}\n\n[a](./x)\n[b](./y)", "a.mdx:4 missing"),
        ("a.rst", ".. aeromd-ignore\n\n.. image:: x.png\n.. image:: y.png\n", "a.rst:4 missing"),
        ("a.py", "from .x import a  # aeromd-ignore\nfrom .y import b\n", "a.py:2 missing"),
        ("a.ts", "  // aeromd-ignore\nimport './x'\nimport './y'\n", "a.ts:3 missing"),
        (
            "a.vue",
            "<p/>\n<script>\n/* aeromd-ignore */\nimport './x'\nimport './y'\n</script>",
            "a.vue:5 missing",
        ),
        ("lib.rs", "mod x; // aeromd-ignore: missing\nmod y;\n", "lib.rs:2 missing"),
    ] {
        assert_eq!(problems(&[(file, text)]), expected, "{text}");
    }
}

#[test]
fn text_about_the_comment_silences_nothing() {
    for (file, text, expected) in [
        ("a.md", "[a](x) `<!-- aeromd-ignore -->`", "a.md:1 missing"),
        ("a.md", "[a](x)\n```\n<!-- aeromd-ignore-file -->\n```", "a.md:1 missing"),
        ("a.md", "# aeromd-ignore\n[a](x)", "a.md:2 missing"),
        ("a.py", "'''\n# aeromd-ignore-file\n'''\nfrom .x import a\n", "a.py:4 missing"),
        ("a.ts", "import './x'; f('// aeromd-ignore')", "a.ts:1 missing"),
        ("a.ts", "import './x' // as with // aeromd-ignore", "a.ts:1 missing"),
    ] {
        assert_eq!(problems(&[(file, text)]), expected, "{text}");
    }
}

#[test]
fn a_comment_that_silences_nothing_is_noted() {
    let wrong_code = [("a.md", "[a](x) <!-- aeromd-ignore: inexact -->")];
    assert_eq!(problems(&wrong_code), "a.md:1 missing, a.md:1 unused-ignore");
    let mistyped = messages(&[("a.md", "<!-- aeromd-ignore: mising -->")]);
    assert!(mistyped[0].contains("`mising` is not known; use one of missing,"), "{mistyped:?}");
    // The code is off, or only the symbol graph would seek it.
    assert_eq!(problems(&[("a.md", "<!-- aeromd-ignore-file: orphan -->")]), "");
    assert_eq!(problems(&[("a.py", "import os  # aeromd-ignore: missing-name")]), "");
}

#[test]
fn adding_a_comment_changes_the_problems_of_a_live_file() {
    let mut workspace = Workspace::from_files([("a.md", "[a](x)")]).unwrap();
    let delta = workspace.apply(Change::write("a.md", "[a](x) <!-- aeromd-ignore -->")).unwrap();
    assert_eq!(delta.problems_changed, ["a.md"]);
    assert_eq!(workspace.snapshot().problems("a.md").unwrap().items, []);
}

#[test]
fn a_baseline_counts_repeats_and_survives_other_edits() {
    let old = open(&[("a.md", "[a](x) [b](y)")]).check(&options()).problems;
    let now = open(&[("a.md", "# New\n\n[a](x)\n[again](x)"), ("b.md", "[a](y)")]);
    let report = now.check(&options().baseline(old.iter().collect()));
    let places = report.problems.iter().map(|it| (it.path.as_str(), it.range.start.line));
    assert_eq!(places.collect::<Vec<_>>(), [("a.md", 3), ("b.md", 0)]);
    assert_eq!((report.known, report.mended, report.passed), (1, 1, false));
    assert_eq!(report.problems[0].fingerprint, old[0].fingerprint);
    assert_ne!(report.problems[1].fingerprint, old[1].fingerprint);
}

#[test]
fn the_stored_baseline_opens_and_is_written_the_same() {
    let stored = include_str!("../../../tests/stored/baseline.txt");
    let snapshot = open(&[("a.md", "[[say \"é\"]] [b](x) [c](x)"), ("b.md", "")]);
    let options = CheckOptions::default().severity(ProblemCode::Orphan, Severity::Note);
    let report = snapshot.check(&options);
    assert_eq!(Baseline::from_iter(&report.problems).to_string(), stored);
    for text in [stored.into(), stored.replace('\n', " \r\n\r\n")] {
        assert_eq!(snapshot.check(&options.clone().baseline(text.parse().unwrap())).known, 5);
    }
}

#[test]
fn a_baseline_that_cannot_be_trusted_is_refused() {
    for (text, error) in [
        ("", BaselineError::Damaged(1, "it should be `aeromd-baseline 1`".into())),
        ("aeromd-baseline 2\n", BaselineError::Newer(2)),
        (
            "aeromd-baseline 1\n\n[\"a.md\",\"miss",
            BaselineError::Damaged(
                3,
                "in `[1]`, it is not valid JSON: EOF while parsing a string at line 1 column 13"
                    .into(),
            ),
        ),
        ("aeromd-baseline 1\n<<<<<<< HEAD\n", BaselineError::Conflict(2)),
    ] {
        assert_eq!(text.parse::<Baseline>(), Err(error));
    }
}

#[test]
fn a_layer_may_not_import_one_above_it_in_any_language() {
    let files = [
        ("aeromd.toml", "[[layers]]\norder = ['app', ['web', 'jobs'], 'core']"),
        ("app/main.py", "import core.db\n"),
        ("app/main.ts", "import '../web/page'\n"),
        ("core/README.md", "[app](../app/main.py)"),
        ("core/db.py", "import os\ndef later():\n    import app.main\n"),
        ("jobs/mail.ts", "import '../web/page'\n"),
        ("web/page.ts", "\nimport type { A } from '../app/main'\n"),
        ("tool.py", "import app.main\n"),
    ];
    assert_eq!(problems(&files), "core/db.py:3 layer, web/page.ts:2 layer");
    let expected = "`../app/main` breaks a rule: the layer `web, jobs` may not import `app`, which is above it";
    assert_eq!(messages(&files)[1], expected);
}

#[test]
fn a_forbidden_import_is_shown_with_its_reason() {
    let config =
        "[[forbid]]\nfrom = ['src', '!*.test.ts']\nto = 'mocks'\nreason = 'they do not ship'";
    let import = "import '../mocks/db'";
    let files = [
        ("aeromd.toml", config),
        ("src/a.ts", import),
        ("src/a.test.ts", import),
        ("mocks/db.ts", ""),
    ];
    assert_eq!(problems(&files), "src/a.ts:1 layer");
    assert!(messages(&files)[0].ends_with("may not import `mocks`: they do not ship"));
}

#[test]
fn a_cycle_of_folders_is_shown_at_its_weakest_side() {
    let files = [
        ("aeromd.toml", "acyclic = ['src']"),
        ("src/a/one.ts", "import '../b/one'\nimport '../b/two'\nimport '../c/one'"),
        ("src/a/two.ts", ""),
        ("src/b/one.ts", "import './two'"),
        ("src/b/two.ts", "\nimport '../a/two'"),
        ("src/c/one.ts", "import '../index'"),
        ("src/index.ts", "import './a/two'"),
    ];
    assert_eq!(problems(&files), "src/b/two.ts:2 layer");
}

#[test]
fn a_rule_that_matches_nothing_does_not_pass_in_silence() {
    let files = [
        ("aeromd.toml", "[[layers]]\norder = ['app', 'cor']"),
        ("app/a.py", ""),
        ("core/b.py", ""),
    ];
    assert_eq!(messages(&files), ["`cor` matches no code, so its rule checks nothing; correct it"]);
    let error = "[[layers]]\norder = [1]".parse::<Config>().unwrap_err().to_string();
    assert!(error.starts_with("line 2: expected a glob or a list of globs"), "{error}");
}

#[test]
fn a_new_rule_reaches_the_files_of_a_live_workspace() {
    let mut workspace =
        Workspace::from_files([("a/x.ts", "import '../b/y'"), ("b/y.ts", "")]).unwrap();
    let delta =
        workspace.apply(Change::write("aeromd.toml", "[[layers]]\norder = ['b', 'a']")).unwrap();
    assert_eq!(delta.problems_changed, ["a/x.ts"]);
}
