//! With no option given, a command shows no ignored file, damages none, and answers for the whole project.

use crate::Repository;

const SEARCH: [&str; 6] =
    ["tool", "search", "--profile", "agent", "--input", r#"{"query": "KEY"}"#];

#[test]
fn what_git_ignores_is_not_shown() {
    let files = [(".gitignore", "above.txt"), ("app/above.txt", "KEY"), ("app/a.py", "KEY = 1")];
    let repository = Repository::checkout(&files);
    repository.write(".git/settings/git/ignore", "usual.txt");
    repository.write("app/usual.txt", "KEY");
    let shown = |folder, arguments: &[&str]| {
        let found = repository.run_in(folder, &[arguments, &SEARCH].concat()).stdout;
        assert!(found.contains("a.py"), "{found}");
        found.matches(".txt").count()
    };
    assert_eq!([shown("", &[]), shown("app", &[]), shown("", &["-C", "app"])], [0; 3]);

    repository.write(".git/configured", "usual.txt\nother.txt");
    repository.write("app/other.txt", "KEY");
    repository.git(&["config", "core.excludesFile", ".git/configured"]);
    assert_eq!([shown("", &[]), shown("", &["-C", "app"])], [0; 2]);

    repository.git(&["worktree", "add", ".git/linked"]);
    repository.write(".git/info/exclude", "clone.txt");
    repository.write(".git/linked/clone.txt", "KEY");
    assert_eq!(shown(".git/linked", &[]), 0);
}

#[test]
fn a_moved_folders_secret_stays_ignored() {
    let files = [(".gitignore", "backend/.env\n"), ("backend/.env", "KEY=1"), ("backend/a.py", "")];
    let repository = Repository::checkout(&files);
    repository.write(".git/planned.diff", &repository.run(&["mv", "backend", "server"]).stdout);
    repository.git(&["apply", "--check", ".git/planned.diff"]);
    assert_eq!(repository.run(&["mv", "backend", "server", "--write"]).code, Some(0));
    assert_eq!(repository.git(&["check-ignore", "server/.env"]), "server/.env");
}

#[test]
fn an_incomplete_plan_or_undo_is_written_only_if_allowed() {
    let oven = "class Oven:\n    def fire(self): ...\n";
    let repository =
        Repository::new(&[("oven.py", oven), ("use.py", "def f(it):\n    it.fire()\n")]);
    let rename = ["rename", "Oven.fire", "bake", "--write"];
    assert_eq!((repository.run(&rename).code, &*repository.text("oven.py")), (Some(1), oven));
    assert_eq!(repository.run(&[&rename[..], &["--allow-incomplete"]].concat()).code, Some(0));

    repository.write("new.py", "from oven import Oven\nOven().bake()\n");
    let refused = repository.run(&["undo", "--write"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("new.py:2:8: warning"));
    assert!(repository.text("oven.py").contains("bake"));
    assert_eq!(repository.run(&["undo", "--write", "--allow-incomplete"]).code, Some(0));
    assert_eq!(repository.text("oven.py"), oven);
}

#[test]
fn a_name_alone_repairs_nothing_unless_asked() {
    let repository = Repository::checkout(&[("a.md", "![](IMG/pot.png)"), ("static/pot.png", "")]);
    assert_eq!(repository.run(&["check", "--fix"]).code, Some(1));
    assert_eq!(repository.text("a.md"), "![](IMG/pot.png)");
    assert_eq!(repository.run(&["check", "--fix", "--unsafe-fixes"]).code, Some(0));
    assert_eq!(repository.text("a.md"), "![](static/pot.png)");
}

#[test]
fn a_move_that_git_saw_is_followed_in_each_links_own_style() {
    let repository = Repository::checkout(&[
        ("help/a.md", "[b](b/)"),
        ("help/b.md", "# B"),
        ("web/next.config.mjs", ""),
        ("web/content/a.mdx", "[b](/b) [c](/c) [own](/made-by-code)"),
        ("web/content/b.mdx", "# Bowls"),
        ("web/content/c.mdx", "---\nslug: c\n---\n# Cups"),
    ]);
    for (folder, name) in [("help", "b.md"), ("web/content", "b.mdx"), ("web/content", "c.mdx")] {
        std::fs::create_dir_all(repository.0.path().join(folder).join("old")).unwrap();
        repository.git(&["mv", &format!("{folder}/{name}"), &format!("{folder}/old")]);
    }
    repository.run(&["check", "--fix"]);
    assert_eq!(repository.text("help/a.md"), "[b](old/b/)");
    assert_eq!(repository.text("web/content/a.mdx"), "[b](/old/b) [c](/c) [own](/made-by-code)");
}

#[test]
fn a_renamed_heading_is_linked_by_the_id_that_it_spells() {
    let repository =
        Repository::checkout(&[("a.md", "[x](b.md#slip)"), ("b.md", "# Slip\n\nMix it.")]);
    repository.write("b.md", "# Slip [#glaze]\n\nMix it.");
    assert_eq!(repository.run(&["check", "--fix"]).code, Some(0));
    assert_eq!(repository.text("a.md"), "[x](b.md#glaze)");
}

#[test]
fn only_what_the_host_wrote_is_replaced() {
    let repository =
        Repository::checkout(&[("README.md", "# Mine [x](gone.md)"), ("b/c.md", "[x](gone.md)")]);
    for arguments in [["view", "-o", "README.md"], ["check", "--write-baseline", "README.md"]] {
        assert_eq!(repository.run(&arguments).code, Some(2));
    }
    assert_eq!(repository.text("README.md"), "# Mine [x](gone.md)");

    for _ in 0..2 {
        assert_eq!(repository.run(&["view", "-o", "b/map.html"]).code, Some(0));
    }
    assert!(repository.text("b/map.html").contains(r#""roots":["./../"]"#));
    assert_eq!(repository.run(&["graph", "--format", "json"]).json()["discovery"]["files"], 2);

    repository.run(&["check", "--write-baseline", "known"]);
    repository.write("b/c.md", "[x](../README.md)");
    repository.run(&["check", "b", "--write-baseline", "known"]);
    let known = repository.text("known");
    assert!(known.contains(r#"["README.md","missing","gone.md"]"#) && !known.contains("b/c.md"));

    assert_eq!([0, 1].map(|_| repository.run(&["skills", "s"]).code), [Some(0); 2]);
    repository.write("s/aeromd-review/SKILL.md", "Mine");
    assert_eq!(repository.run(&["skills", "s"]).code, Some(1));
    assert_eq!(repository.text("s/aeromd-review/SKILL.md"), "Mine");
}

const SHOP: [(&str, &str); 2] =
    [("lib/tax.py", "def rate(): ...\n"), ("app/main.py", "from lib.tax import rate\nrate()\n")];

#[test]
fn a_subfolder_answers_for_its_project() {
    let unversioned = Repository::new(&[SHOP[0], SHOP[1], ("pyproject.toml", "")]);
    for repository in [Repository::checkout(&SHOP), unversioned] {
        assert!(
            repository
                .run_in("lib", &["refs", "tax.py#rate"])
                .stdout
                .contains("\n../app/main.py:2|")
        );
        let rename = [
            "tool",
            "rename",
            "--profile",
            "agent",
            "--input",
            r#"{"symbol": "rate", "to": "levy"}"#,
        ];
        assert!(repository.run_in("lib", &rename).stdout.contains("app/main.py"));
    }
}

#[test]
fn a_root_below_the_top_says_so() {
    let repository = Repository::checkout(&SHOP);
    let found = repository.run(&["-C", "lib", "refs", "rate", "--format", "json"]).json();
    assert_eq!(found["discovery"]["skipped"][0]["reason"], "part-of-project");
    assert_eq!(repository.run(&["-C", "lib", "rename", "rate", "levy", "--write"]).code, Some(1));
    assert_eq!(repository.run(&["-C", "lib", "check", "--strict"]).code, Some(0));
}

#[cfg(unix)]
#[test]
fn a_checkout_of_the_home_folder_is_no_project_around_a_folder() {
    let home = Repository::checkout(&SHOP);
    let mut command = home.command(&["graph", "--format", "json"]);
    let output = command.current_dir(home.0.path().join("lib")).env("HOME", home.0.path()).output();
    let graph = crate::Outcome::from(output.unwrap()).json();
    assert_eq!(
        (&graph["discovery"]["files"], &graph["discovery"]["complete"]),
        (&1.into(), &true.into())
    );
}
