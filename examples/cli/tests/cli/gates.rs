//! `check` as a commit hook and in CI.

use std::process::Command;

use serde_json::json;

use crate::{Outcome, Repository};

fn manual() -> Repository {
    Repository::checkout(&[
        ("docs/index.md", "[old](gone.md)\n[use](use.md#flags)\n[picture](img/a.png)\n"),
        ("docs/use.md", "# Flags\n[old](lost.md) [home](index.md)\n"),
        ("docs/img/a.png", "\0"),
        ("tax.py", "def rate(): ...\n"),
        ("cart.py", "from tax import rate\n"),
    ])
}

/// Each error or warning as `path target`.
fn faults(repository: &Repository, arguments: &[&str]) -> Vec<String> {
    let outcome = repository.run(&[&["check", "--format", "json"], arguments].concat());
    assert_ne!(outcome.code, Some(2), "{}", outcome.stderr);
    let report = outcome.json();
    let faults =
        report["problems"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
    faults.map(|it| [&it["path"], &it["target"]].map(|it| it.as_str().unwrap()).join(" ")).collect()
}

#[test]
fn since_reports_what_a_change_breaks_in_files_that_it_left_alone() {
    let repository = manual();
    let unchanged = repository.run(&["check", "--since", "HEAD"]);
    assert_eq!((unchanged.code, &*unchanged.stdout), (Some(0), ""));
    assert!(unchanged.stderr.contains("2 known"), "{}", unchanged.stderr);

    repository.write("docs/use.md", "# Options\n\n\n[old](lost.md) [home](index.md)\n");
    repository.write("tax.py", "def vat(): ...\n");
    repository.git(&["rm", "docs/img/a.png"]);
    let expected = ["cart.py rate", "docs/index.md use.md#flags", "docs/index.md img/a.png"];
    assert_eq!(faults(&repository, &["--since", "HEAD"]), expected);
    repository.git(&["commit", "-am", "Change"]);
    assert_eq!(faults(&repository, &["--since", "HEAD~1"]), expected);
    assert_eq!(faults(&repository, &["--since", "HEAD~1", "tax.py"]), ["cart.py rate"]);
}

#[test]
fn since_starts_where_the_branches_parted() {
    let repository = manual();
    repository.git(&["branch", "topic"]);
    repository.write("docs/gone.md", "Mended on main.");
    repository.git(&["add", "."]);
    repository.git(&["commit", "-m", "Mend"]);
    repository.git(&["switch", "topic"]);
    assert_eq!(faults(&repository, &["--since", "main"]), [""; 0]);
}

#[test]
fn a_renamed_file_keeps_its_known_problems() {
    let repository = manual();
    repository.git(&["mv", "docs/use.md", "docs/usage.md"]);
    assert_eq!(faults(&repository, &["--since", "HEAD"]), ["docs/index.md use.md#flags"]);
}

#[test]
fn since_follows_a_file_that_became_a_folder_and_back() {
    let repository =
        Repository::checkout(&[("a.md", "[x](x) [y](y/z.md)"), ("x", ""), ("y/z.md", "")]);
    repository.git(&["rm", "-r", "x", "y"]);
    repository.write("x/new.md", "[a](../a.md)");
    repository.write("y", "");
    assert_eq!(faults(&repository, &["--since", "HEAD"]), ["a.md y/z.md"]);
}

#[test]
fn a_deleted_path_is_no_usage_error_and_a_mistyped_one_is() {
    let repository = manual();
    repository.git(&["rm", "docs/img/a.png"]);
    let expected = ["docs/index.md gone.md", "docs/index.md img/a.png"];
    assert_eq!(faults(&repository, &["docs/img/a.png"]), expected);
    assert_eq!(repository.run(&["check", "docs/img/b.png"]).code, Some(2));
}

#[test]
fn since_names_the_history_that_it_lacks() {
    let refusal = |repository: &Repository, arguments: &[&str]| {
        let outcome = repository.run(&[&["check", "--since", "HEAD~1"], arguments].concat());
        assert_eq!(outcome.code, Some(2));
        outcome.stderr
    };
    let new = Repository::new(&[("a.md", "[a](x)")]);
    assert!(refusal(&new, &[]).contains("not in a Git checkout"));
    new.git(&["init"]);
    assert_eq!(faults(&new, &["--since", "HEAD"]), ["a.md x"]);

    let full = manual();
    full.git(&["commit", "--allow-empty", "-m", "More"]);
    full.git(&["clone", "--no-local", "--depth=1", ".", "shallow"]);
    assert!(refusal(&full, &["-C", "shallow"]).contains("git fetch --unshallow"));
}

#[test]
fn a_written_baseline_lets_only_new_problems_fail() {
    let repository = manual();
    assert_eq!(repository.run(&["check", "--write-baseline", "known"]).code, Some(0));
    repository.write("docs/use.md", "# Flags\n[new](new.md)\n\n[old](lost.md)\n");
    assert_eq!(faults(&repository, &["--baseline", "known"]), ["docs/use.md new.md"]);

    repository.write("known", "aeromd-baseline 9\n");
    let refused = repository.run(&["check", "--baseline", "known"]);
    assert_eq!(refused.code, Some(2));
    assert!(refused.stderr.contains("`known`: it has version 9"), "{}", refused.stderr);
}

#[test]
fn services_get_paths_from_the_top_that_stay_text() {
    let repository = Repository::checkout(&[("docs/a,b %.md", "é [[{x}%0A::stop-commands::]]")]);
    let run = |format| {
        repository.run(&["-C", "docs", "check", "--severity", "orphan=off", "--format", format])
    };
    assert_eq!(
        run("github").stdout,
        "::error file=docs/a%2Cb %25.md,line=1,col=3,title=missing::docs/a,b %25.md:1:3: `{x}%250A::stop-commands::` does not exist\n"
    );
    let result = &run("sarif").json()["runs"][0]["results"][0];
    assert_eq!(result["message"]["text"], "`{{x}}%0A::stop-commands::` does not exist");
    let region = json!({"startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 30});
    let expected = json!({"artifactLocation": {"uri": "docs/a%2Cb%20%25.md"}, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], expected);
}

#[test]
#[ignore = "needs Node and `npm install`"]
fn the_sarif_of_a_check_fits_the_official_schema() {
    let sarif = manual().run(&["check", "--format", "sarif"]).stdout;
    let validator = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/sarif.mjs");
    let outcome = Outcome::from(Command::new("node").args([validator, &sarif]).output().unwrap());
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
}

#[test]
#[ignore = "needs pre-commit"]
fn the_hook_judges_a_commit_a_range_and_all_files() {
    let hooks = include_str!("../../../../.pre-commit-hooks.yaml");
    let (hooks, repository) =
        (Repository::checkout(&[(".pre-commit-hooks.yaml", hooks)]), manual());
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_aeromd")).parent().unwrap();
    let known = std::env::var_os("PATH").unwrap();
    let path =
        std::env::join_paths([binaries.into()].into_iter().chain(std::env::split_paths(&known)));
    let path = path.unwrap();
    let try_hook = |arguments: &[&str]| {
        let mut command = Command::new("pre-commit");
        command
            .arg("try-repo")
            .arg(hooks.0.path())
            .args(arguments)
            .current_dir(repository.0.path());
        command.env("PATH", &path).env("PRE_COMMIT_HOME", hooks.0.path().join(".git/home"));
        Outcome::from(command.output().unwrap())
    };
    let missing = |arguments: &[&str]| {
        let outcome = try_hook(arguments);
        let lines = outcome.stdout.lines().filter(|it| it.contains("does not exist"));
        let targets = Vec::from_iter(lines.filter_map(|it| it.split('`').nth(1))).join(" ");
        assert_eq!(outcome.code, Some(i32::from(!targets.is_empty())), "{}", outcome.stdout);
        targets
    };
    repository.write("scratch.md", "[t](todo.md)\n");
    assert_eq!(missing(&[]), "");
    repository.git(&["rm", "docs/img/a.png"]);
    assert_eq!(missing(&[]), "img/a.png");
    repository.write("new.md", "[s](scratch.md)\n");
    repository.git(&["add", "new.md"]);
    assert_eq!(missing(&[]), "img/a.png scratch.md");

    repository.git(&["commit", "-m", "Break two links"]);
    assert_eq!(missing(&["--from-ref", "HEAD~", "--to-ref", "HEAD"]), "img/a.png scratch.md");
    assert_eq!(missing(&["--all-files"]), "gone.md img/a.png lost.md scratch.md");
}
