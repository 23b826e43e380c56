use serde_json::json;

use crate::Repository;

fn repository() -> Repository {
    Repository::new(&[
        ("docs/a.md", "[[b]] [x](gone.md)"),
        ("docs/b.md", "`src/c.py`"),
        ("src/c.py", ""),
    ])
}

#[test]
fn the_summary_counts_files_edges_and_problems() {
    let outcome = repository().run(&["graph"]);
    assert_eq!((outcome.code, &*outcome.stderr), (Some(0), ""));
    let expected = "Files     3 (2 markdown, 1 python)\nEdges     2 (1 wiki, 1 mention)\nProblems  1 (1 missing)";
    assert!(outcome.stdout.starts_with(expected), "{}", outcome.stdout);
}

#[test]
fn several_roots_number_their_ids() {
    let graph = repository().run(&["-C", "src", "-C", "docs", "graph", "--format", "json"]).json();
    assert_eq!(graph["nodes"][0], json!({"id": "0:c.py", "kind": "python"}));
    assert_eq!(
        graph["edges"],
        json!([{"source": "1:a.md", "target": "1:b.md", "kinds": ["wiki"]}])
    );
}

#[test]
fn an_export_can_be_scoped_to_a_neighbourhood() {
    let mermaid =
        repository().run(&["graph", "--format", "mermaid", "--around", "src/c.py"]).stdout;
    assert!(mermaid.contains("n0(\"b\")\n  n1(\"c.py\")\n  n0 --> n1\n"), "{mermaid}");
}

#[test]
fn check_gates_by_severity_and_path() {
    let repository = repository();
    let outcome = repository.run(&["check"]);
    assert_eq!(outcome.code, Some(1));
    assert_eq!(outcome.stdout, "docs/a.md:1:7: error: `gone.md` does not exist [missing]\n");
    assert_eq!(repository.run(&["check", "--severity", "missing=warning"]).code, Some(0));
    assert_eq!(repository.run(&["check", "docs/b.md", "src/**"]).code, Some(0));
}

#[test]
fn incomplete_coverage_warns_and_fails_only_a_strict_check() {
    let repository = Repository::new(&[("a.md", "\0")]);
    let outcome = repository.run(&["check", "--format", "json"]);
    assert_eq!((outcome.code, &outcome.json()["analysis"]["complete"]), (Some(0), &json!(false)));
    assert!(outcome.stderr.starts_with("warning: coverage is incomplete: a.md: is binary"));
    assert_eq!(repository.run(&["check", "--strict"]).code, Some(1));
}

#[test]
fn link_text_cannot_drive_the_terminal() {
    let outcome = Repository::new(&[("a.md", "[[\u{1b}c]]")]).run(&["check"]);
    assert!(outcome.stdout.contains(r"`\u{1b}c` does not exist"), "{}", outcome.stdout);
}

#[test]
fn wrong_usage_exits_2_and_names_the_cause() {
    for (arguments, cause) in [
        (&["-C", "nowhere", "graph"][..], "cannot open `nowhere`"),
        (&["check", "docs", "doks"], "`doks` matches no file"),
        (&["check", "[a"], "not a valid glob"),
        (&["check", "--severity", "gone=off"], "use one of missing, ambiguous"),
        (&["graph", "--around", "../a.md"], "outside the workspace"),
    ] {
        let outcome = repository().run(arguments);
        assert_eq!(outcome.code, Some(2));
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn summaries_name_what_is_not_read() {
    let repository = Repository::new(&[("a.md", "[b](b.rb)"), ("b.rb", ""), ("c.rb", "")]);
    let summary = repository.run(&["graph"]).stdout;
    assert!(summary.contains("Not read  2 .rb\n") && !summary.contains("complete"), "{summary}");
    let check = repository.run(&["check", "--strict", "--severity", "orphan=off"]);
    assert_eq!(
        (check.code, &*check.stderr),
        (Some(0), "0 errors, 0 warnings, 0 notes; not read: 2 .rb\n")
    );
}

#[test]
fn a_check_in_a_subfolder_resolves_against_the_project_and_prints_from_there() {
    let repository = Repository::new(&[
        ("aeromd.toml", "exclude = ['out']\nseverity = { orphan = 'off', missing = 'warning' }"),
        ("README.md", "# Kiln\n[x](lost.md)"),
        ("docs/deep/a.md", "[r](../../README.md#oven) [g](gone.md)"),
        ("out/b.md", "[g](gone.md)"),
    ]);
    let run = |folder: &str, arguments: &[&str]| {
        let mut command = repository.command(arguments);
        crate::Outcome::from(
            command.current_dir(repository.0.path().join(folder)).output().unwrap(),
        )
    };
    let expected = "deep/a.md:1:1: error: `../README.md` has no `#oven` [missing-anchor]\n\
        deep/a.md:1:27: warning: `gone.md` does not exist [missing]\n";
    for arguments in [&["check"][..], &["check", "deep/a.md"], &["check", "*.md"], &["check", "."]]
    {
        assert_eq!(run("docs", arguments).stdout, expected, "{arguments:?}");
    }
    let above =
        run("docs", &["check", "../README.md", "--format", "json", "--severity", "missing=error"]);
    assert_eq!(
        (above.code, &above.json()["problems"][0]["path"]),
        (Some(1), &json!("../README.md"))
    );
    assert!(
        run("out", &["check"]).stdout.starts_with("b.md:1:1: error"),
        "an excluded folder stands alone"
    );
    assert!(run("docs", &["check", "-C", "."]).stdout.contains("[outside]"));

    repository.write("aeromd.toml", "exlude = []");
    let refused = run("docs", &["check"]);
    assert_eq!(refused.code, Some(2));
    assert!(
        refused.stderr.contains("line 1: `exlude` is no valid key here; did you mean `exclude`?")
    );
}
