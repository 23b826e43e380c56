//! Checkouts as Git really leaves them.

use crate::{Outcome, Repository};

/// The targets of the errors and warnings.
#[track_caller]
fn faults(outcome: &Outcome) -> Vec<String> {
    assert_ne!(outcome.code, Some(2), "{}", outcome.stderr);
    let report = outcome.json();
    let faults =
        report["problems"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
    faults.map(|it| it["target"].as_str().unwrap().into()).collect()
}

#[track_caller]
fn check(repository: &Repository, arguments: &[&str]) -> Vec<String> {
    faults(&repository.run(&[&["check", "--format", "json"], arguments].concat()))
}

const USER_OF_LIB: &[(&str, &str)] = &[
    ("README.md", "[g](lib/guide.md#use) [[guide]] [all](lib) [x](gone.md)\n"),
    ("app.ts", "import { heat } from './lib/oven';\nheat();\n"),
    ("app.py", "from lib.tax import rate\n"),
];
const LIB: &[(&str, &str)] = &[
    ("guide.md", "# Use\n[old](lost.md)\n"),
    ("oven.ts", "export function heat() {}\n"),
    ("tax.py", "rate = 1\n"),
];

fn with_submodule() -> Repository {
    let (library, repository) = (Repository::checkout(LIB), Repository::checkout(USER_OF_LIB));
    repository.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        library.0.path().to_str().unwrap(),
        "lib",
    ]);
    repository.git(&["commit", "-m", "Add the library"]);
    repository
}

#[test]
fn a_submodule_that_is_not_checked_out_breaks_no_path() {
    let repository = with_submodule();
    repository.git(&["submodule", "deinit", "--force", "lib"]);
    assert_eq!(check(&repository, &[]), ["gone.md"]);
}

#[test]
fn a_submodules_new_commit_can_break_a_link() {
    let repository = with_submodule();
    repository.write("lib/guide.md", "# Usage\n[old](lost.md)\n");
    repository.git(&["-C", "lib", "commit", "-am", "Rename a heading"]);
    assert_eq!(check(&repository, &["--since", "HEAD"]), ["lib/guide.md#use"]);
    assert_eq!(check(&repository, &["--staged"]), [""; 0]);
    repository.git(&["add", "lib"]);
    assert_eq!(check(&repository, &["--staged"]), ["lib/guide.md#use"]);
}

#[test]
fn a_sparse_checkout_lacks_no_tracked_file_and_completes_no_plan() {
    let repository = Repository::checkout(USER_OF_LIB);
    LIB.iter().for_each(|(path, text)| repository.write(&format!("lib/{path}"), text));
    repository.write("docs/a.md", "[typo](../lib/giude.md)\n");
    repository.git(&["add", "."]);
    repository.git(&["commit", "-m", "Add the library"]);
    repository.git(&["sparse-checkout", "set", "docs"]);
    assert_eq!(check(&repository, &[]), ["gone.md", "../lib/giude.md"]);
    assert_eq!(check(&repository, &["--since", "HEAD"]), [""; 0]);
    assert_eq!(repository.run(&["mv", "app.py", "main.py", "--write"]).code, Some(1));
}

#[test]
fn a_file_that_lfs_has_not_fetched_is_a_gap_and_no_error() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
    let files = [
        ("a.md", "[b](b.md#part) [c](c.png)"),
        ("b.md", pointer),
        ("c.png", pointer),
        ("d.py", "from e import f"),
        ("e.py", pointer),
    ];
    let outcome = Repository::new(&files).run(&["check", "--format", "json"]);
    assert_eq!(faults(&outcome), [""; 0]);
    assert!(outcome.stderr.contains("git lfs pull"), "{}", outcome.stderr);
}

#[test]
fn converted_line_ends_are_no_change() {
    let text = "def kept():\n    return 0\ndef edited():\n    return 1\n";
    let repository = Repository::checkout(&[("a.py", text)]);
    repository.git(&["config", "core.autocrlf", "true"]);
    repository.write("a.py", &text.replace('1', "2").replace('\n', "\r\n"));
    let diff = repository.run(&["diff", "--format", "json"]).json();
    assert_eq!(diff["symbols"].as_array().unwrap().len(), 1, "{diff}");
}

#[test]
fn a_hooks_variables_do_not_move_the_top() {
    let repository = Repository::checkout(&[
        ("docs/aeromd.toml", ""),
        ("docs/a.md", "[x](gone.md) [b](b.md)"),
        ("docs/b.md", ""),
    ]);
    repository.git(&["rm", "docs/b.md"]);
    for git_dir in [".git".into(), repository.0.path().join(".git")] {
        let mut command =
            repository.command(&["-C", "docs", "check", "--staged", "--format", "json"]);
        command.env("GIT_DIR", git_dir).env("GIT_INDEX_FILE", ".git/index");
        assert_eq!(faults(&command.output().unwrap().into()), ["b.md"]);
    }
}

#[test]
fn the_staged_files_are_what_a_commit_is_judged_by() {
    let repository = Repository::checkout(&[("a.md", "[x](old.md)\n"), ("b.md", "")]);
    repository.write("scratch.md", "[t](todo.md)\n");
    repository.write("b.md", "[s](scratch.md)\n");
    assert_eq!(check(&repository, &["--staged"]), [""; 0]);

    // `git commit --all` stages into an index of its own.
    let index = repository.0.path().join(".git/next-index");
    std::fs::copy(repository.0.path().join(".git/index"), &index).unwrap();
    assert!(
        repository
            .git_command(&["add", "b.md"])
            .env("GIT_INDEX_FILE", &index)
            .status()
            .unwrap()
            .success()
    );
    repository.write("b.md", "Mended, and not staged.\n");
    let mut command = repository.command(&["check", "--staged", "--format", "json"]);
    assert_eq!(
        faults(&command.env("GIT_INDEX_FILE", &index).output().unwrap().into()),
        ["scratch.md"]
    );
}
