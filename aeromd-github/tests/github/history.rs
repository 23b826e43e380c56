use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use aeromd_core::{GitCommand, Task};
use aeromd_github::Checkout;
use aeromd_github::hotspots::{self, Options, Report};
use aeromd_graph::Workspace;
use serde_json::json;

use crate::fake::{Fake, TOKEN, reply, sample};
use crate::{connect, shop};

pub(crate) fn git(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command.current_dir(folder).env("GIT_CONFIG_GLOBAL", "/dev/null").args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
    ]);
    let output = command.args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn commit(folder: &Path, files: &[(&str, &str)]) {
    for (path, more) in files {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap_or_default() + more).unwrap();
    }
    git(folder, &["add", "--all"]);
    git(folder, &["commit", "--message", "/a\t1\t/change"]);
}

const ODD: &str = if cfg!(windows) { "src/é {a = b}.md" } else { "src/é \"{a => b}\"\n.md" };

/// A file is renamed on one branch while another changes it under its old name.
pub(crate) fn history() -> tempfile::TempDir {
    let repository = tempfile::tempdir().unwrap();
    let folder = repository.path();
    git(folder, &["init", "--initial-branch=main"]);
    let code = "def f(a):\n    return 1 if a else 2\n".repeat(10);
    commit(
        folder,
        &[
            ("src/old.py", &code),
            ("gone.py", "x\n"),
            ("logo.png", "\0"),
            (ODD, "a\n"),
            ("src/user.py", "import new\n"),
        ],
    );
    git(folder, &["branch", "side"]);
    git(folder, &["mv", "src/old.py", "src/new.py"]);
    git(folder, &["rm", "gone.py"]);
    commit(folder, &[("logo.png", "\0")]);
    git(folder, &["checkout", "side"]);
    commit(folder, &[("src/old.py", "side = 1\n")]);
    git(folder, &["checkout", "main"]);
    git(folder, &["merge", "side", "--no-edit"]);
    (0..3).for_each(|_| {
        commit(folder, &[("src/new.py", "x = 1\n"), (ODD, "b\n"), ("src/user.py", "y = 1\n")])
    });
    repository
}

pub(crate) fn report(folder: &Path, revision: &str) -> Result<Report, hotspots::HotspotError> {
    let mut options = Options::default();
    options.revision = revision.into();
    hotspots::from_git(
        &Workspace::open(folder).unwrap().snapshot(),
        &GitCommand,
        &options,
        &Task::default(),
    )
}

fn churn(report: &Report) -> Vec<(&str, usize, u64)> {
    report
        .files
        .iter()
        .map(|it| (it.path.as_str(), it.commits, it.additions + it.deletions))
        .collect()
}

#[test]
fn churn_follows_renames_and_leaves_out_merges_and_deleted_files() {
    let repository = history();
    for setting in [
        ["diff.renames", "false"],
        ["log.showRoot", "false"],
        ["color.ui", "always"],
        ["diff.external", "false"],
    ] {
        git(repository.path(), &["config", setting[0], setting[1]]);
    }
    let found = report(repository.path(), "HEAD").unwrap();
    assert_eq!(
        churn(&found),
        [("src/new.py", 6, 24), ("src/user.py", 4, 4), (ODD, 4, 4), ("logo.png", 2, 0)]
    );
    let numstat = git(
        repository.path(),
        &[
            "log",
            "--root",
            "--numstat",
            "--format=",
            "--no-merges",
            "-M",
            "--",
            "src/old.py",
            "src/new.py",
        ],
    );
    assert_eq!(
        numstat.split(['\t', '\n']).filter_map(|it| it.parse::<u64>().ok()).sum::<u64>(),
        24
    );

    let top = &found.files[0];
    assert_eq!((found.complete, top.total_functions, top.functions[0].complexity), (true, 10, 2));
    assert_eq!(top.weeks.iter().map(|it| it.commits).sum::<usize>(), 6);
    assert_eq!(
        top.changes_with.iter().map(|it| it.path.as_str()).collect::<Vec<_>>(),
        [ODD],
        "an importer is linked"
    );
    assert_eq!(churn(&report(repository.path(), "side").unwrap())[0], ("src/old.py", 2, 21));
    assert_eq!(
        churn(&report(&repository.path().join("src"), "HEAD").unwrap())[0],
        ("new.py", 6, 24)
    );
    let snapshot = Workspace::open(repository.path()).unwrap().snapshot();
    for (since, commits) in [("2001-01-01", 6), ("2099-01-01", 0)] {
        let mut options = Options::default();
        options.since = Some(since.parse().unwrap());
        assert_eq!(
            hotspots::from_git(&snapshot, &GitCommand, &options, &Task::default())
                .unwrap()
                .total_commits,
            commits
        );
    }
    for revision in ["nope", "--output=x"] {
        assert!(
            report(repository.path(), revision).unwrap_err().to_string().contains("is no commit")
        );
    }
}

#[test]
fn code_that_was_ranked_without_its_complexity_is_named() {
    let repository = history();
    commit(repository.path(), &[("a.css", "a {}"), ("a.rst", "A")]);
    assert!(report(repository.path(), "HEAD").unwrap().complete);
    commit(repository.path(), &[("main.rb", "def main; end")]);
    let found = report(repository.path(), "HEAD").unwrap();
    assert!(!found.complete && found.notes[0].starts_with("`.rb` files are not read"));
}

#[test]
fn a_shallow_clone_is_flagged_and_not_inflated() {
    let (repository, clone) = (history(), tempfile::tempdir().unwrap());
    git(
        clone.path(),
        &["clone", "--depth=2", &format!("file://{}", repository.path().display()), "."],
    );
    let found = report(clone.path(), "HEAD").unwrap();
    assert!(!found.complete && found.notes[0].contains("shallow"));
    assert_eq!(churn(&found)[0], ("src/new.py", 1, 1));
}

#[test]
fn a_root_in_a_worktree_finds_its_repository() {
    let (repository, elsewhere) = (history(), tempfile::tempdir().unwrap());
    for (name, url) in [
        ("origin", "git@github.com:fork/shop.git"),
        ("upstream", "https://github.com/Acme/Shop"),
        ("github", "https://lab.test/a/b"),
    ] {
        git(repository.path(), &["remote", "add", name, url]);
    }
    git(repository.path(), &["worktree", "add", elsewhere.path().to_str().unwrap(), "side"]);
    let snapshot = Workspace::open(elsewhere.path().join("src")).unwrap().snapshot();
    let detect = |overrides: &[_]| {
        Checkout::detect(
            &snapshot,
            &GitCommand,
            overrides,
            |it| it.host() == "github.com",
            &Task::default(),
        )
        .unwrap()
        .remove(0)
    };
    let found = detect(&[]);
    assert_eq!((&found.repository, &*found.prefix), (&shop(), "src/"));
    assert_eq!(
        [found.id(&snapshot, "src/old.py"), found.id(&snapshot, "gone.py")],
        [snapshot.path("old.py").ok(), None]
    );
    assert_eq!(detect(&[(0, "a/b".parse().unwrap())]).repository.to_string(), "a/b");
    for (stored, expected) in [("base", "fork/shop"), ("Parent/Shop", "parent/shop")] {
        git(repository.path(), &["config", "remote.origin.gh-resolved", stored]);
        assert_eq!(detect(&[]).repository.to_string(), expected);
    }
}

#[test]
fn without_a_checkout_the_api_gives_history_within_a_budget() {
    let fake = Fake::start(|asked, _| {
        let body = match asked.line.strip_prefix("GET /repos/acme/shop/")? {
            "commits/HEAD" | "commits/aaaa" => sample("repos/get-commit"),
            "git/trees/aaaa?recursive=1" => sample("git/get-tree"),
            "commits?sha=aaaa&per_page=100" => json!(vec![sample("repos/get-commit"); 100]),
            "git/blobs/cccc" => json!("def f(a): return a or 1"),
            _ => return None,
        };
        Some(reply(200, "", &body))
    });
    let (snapshot, github) = (
        Workspace::from_files([("tax.py", "")]).unwrap().snapshot(),
        connect(&fake, TOKEN, &Arc::default()),
    );
    let found = hotspots::from_api(
        &snapshot,
        &github,
        &Checkout::new(0, shop()),
        &Options::default(),
        &Task::default(),
    )
    .unwrap();
    assert_eq!(
        (churn(&found), found.files[0].functions[0].complexity),
        (vec![("tax.py", 72, 288)], 2)
    );
    assert_eq!(found.files[0].weeks[0].start.to_string(), "2026-01-05");
    assert!(!found.complete && found.notes[0].starts_with("only the latest 72 commits"));
}
