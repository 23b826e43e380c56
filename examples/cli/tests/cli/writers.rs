//! A writer's commands, `check --fix`, and what a terminal shows.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::Repository;

const VAULT: &[(&str, &str)] = &[
    (".obsidian/app.json", "{}"),
    (".git/HEAD", ""),
    ("README.md", "[[setup#Linux]] #draft\n\nSee https://example.com/a."),
    ("notes/setup.md", "# Linux\n![[used.png]] #draft"),
    ("notes/lost.md", ""),
    ("img/used.png", ""),
    ("img/spare.png", ""),
    ("img/back.png", ""),
    ("img/old.png", ""),
    ("theme.css", "a { background: url(img/back.png) } /* old.png */"),
];

#[test]
fn each_list_is_printed_whole_and_as_json() {
    let vault = Repository::new(VAULT);
    for (arguments, expected) in [
        (&["backlinks", "./notes/setup.md"][..], "README.md:1:1: [[setup#Linux]] #draft\n"),
        (&["backlinks", "notes/setup.md#Linux"], "README.md:1:1: [[setup#Linux]] #draft\n"),
        (
            &["backlinks", "img/"],
            "notes/setup.md:2:1: ![[used.png]] #draft\ntheme.css:1:21: a { background: url(img/back.png) } /* old.png */\n",
        ),
        (
            &["backlinks", "--tag", "draft"],
            "README.md:1:18: [[setup#Linux]] #draft\nnotes/setup.md:2:16: ![[used.png]] #draft\n",
        ),
        (&["orphans"], "notes/lost.md\n"),
        (&["orphans", "img"], ""),
        (&["unused"], "img/spare.png\n"),
        (&["tags"], "     2 #draft\n"),
        (&["urls"], "README.md:3:5: https://example.com/a\n"),
    ] {
        let outcome = vault.run(arguments);
        assert_eq!((outcome.code, &*outcome.stdout), (Some(0), expected), "{}", outcome.stderr);
        assert!(vault.run(&[arguments, &["--format", "json"]].concat()).json()["items"].is_array());
    }
    assert!(
        vault
            .run(&["unused"])
            .stderr
            .contains("img/old.png: note: nothing links to it, but theme.css names it")
    );

    let from_inside = |arguments: &[&str]| {
        crate::Outcome::from(
            vault.command(arguments).current_dir(vault.0.path().join("notes")).output().unwrap(),
        )
    };
    assert!(from_inside(&["backlinks", "setup.md"]).stdout.starts_with("../README.md:1:1"));
    let unused = from_inside(&["unused", "../img/", "--format", "json"]).json();
    assert_eq!(
        unused["items"][0],
        json!({"path": "../img/old.png", "namedIn": ["../theme.css"], "listedBy": null})
    );
}

#[test]
fn a_path_that_does_not_exist_suggests_the_nearest() {
    let vault = Repository::new(VAULT);
    for command in [&["backlinks"][..], &["urls"], &["check"], &["graph", "--around"]] {
        let outcome = vault.run(&[command, &["notes/stup.md"]].concat());
        assert_eq!(outcome.code, Some(2));
        assert!(outcome.stderr.contains("did you mean notes/setup.md"), "{}", outcome.stderr);
    }
}

#[test]
fn a_tool_that_cuts_a_list_gives_the_rest_by_offset() {
    let repository = Repository::new(&[("a.md", &"[[b]] [[gone]]\n".repeat(300)), ("b.md", "")]);
    for (tool, input, list) in [
        ("aeromd_get_backlinks", json!({"path": "b.md"}), "references"),
        ("aeromd_check", json!({}), "problems"),
        ("aeromd_search_text", json!({"query": "gone"}), "matches"),
    ] {
        let (mut input, mut seen) = (input, Vec::new());
        loop {
            input["offset"] = seen.len().into();
            let data =
                repository.run(&["tool", tool, "--input", &input.to_string()]).json()["data"]
                    .take();
            seen.extend(data[list].as_array().unwrap().iter().map(ToString::to_string));
            if data["truncated"] == false {
                break;
            }
        }
        assert_eq!(
            (seen.len(), std::collections::BTreeSet::from_iter(&seen).len()),
            (300, 300),
            "{tool}"
        );
    }
}

#[test]
fn fix_follows_what_git_saw_whether_or_not_it_is_committed() {
    for is_committed in [false, true] {
        let repository = Repository::checkout(&[
            ("README.md", "[a](docs/setup.md#on-linux) [b](docs/faq.md) [c](docs/setup.md#old)\n"),
            (
                "docs/setup.md",
                "# Setup\n\n[home](../README.md)\n\n## On Linux\n\nRun it.\n\n## Old\n\nGone.\n\n## Rest\n\nA\nB\nC\nD\n",
            ),
            ("docs/faq.md", "# Questions\n"),
            ("other/faq.md", "# Others\n"),
            ("other/install.md", "# Another\n"),
        ]);
        repository.write("guide/a/.keep", "");
        repository.git(&["mv", "docs/setup.md", "guide/a/install.md"]);
        repository.git(&["rm", "docs/faq.md"]);
        let edited = repository
            .text("guide/a/install.md")
            .replace("On Linux", "Debian")
            .replace("Old\n\nGone", "New\n\nFresh");
        repository.write("guide/a/install.md", &edited);
        if is_committed {
            repository.git(&["commit", "-am", "Move"]);
        }

        let shown = repository.run(&["check", "--diff"]);
        assert_eq!(shown.code, Some(1));
        assert!(shown.stdout.contains("+[home](../../README.md)"), "{}", shown.stdout);
        assert_eq!(repository.text("guide/a/install.md"), edited);

        let fixed = repository.run(&["check", "--fix", "--severity", "orphan=off"]);
        let expected =
            "[a](guide/a/install.md#debian) [b](docs/faq.md) [c](guide/a/install.md#old)\n";
        assert_eq!(repository.text("README.md"), expected);
        assert_eq!((fixed.code, fixed.stdout.lines().count()), (Some(1), 2), "{}", fixed.stdout);
        assert_eq!(repository.run(&["check", "--diff"]).code, Some(0));
    }
}

#[test]
fn fix_mends_a_link_that_a_move_has_silently_turned_elsewhere() {
    let page = "[here](README.md#no) [top](../README.md)\n[x](x.md) <!-- aeromd-ignore -->\n";
    let repository = Repository::checkout(&[
        ("README.md", ""),
        ("a/README.md", "A"),
        ("a/x.md", ""),
        ("a/page.md", page),
        ("a/b/README.md", "B"),
    ]);
    repository.git(&["mv", "a/page.md", "a/b/"]);
    for _ in 0..2 {
        repository.run(&["check", "--fix"]);
        let expected =
            "[here](../README.md#no) [top](../../README.md)\n[x](x.md) <!-- aeromd-ignore -->\n";
        assert_eq!(repository.text("a/b/page.md"), expected);
    }
}

#[test]
fn fix_takes_no_other_file_or_section_for_one_that_is_gone() {
    let page = "[a](old/index.md) [b](first.md) [c](code.md#old)\n";
    let repository = Repository::checkout(&[
        ("README.md", page),
        ("old/index.md", "# Billing\n"),
        ("first.md", "# First\n"),
        ("code.md", "# Old\n\n```sh\nstop\n```\n"),
    ]);
    for step in [&["mv", "first.md", "second.md"][..], &["rm", "second.md"]] {
        repository.git(step);
        repository.git(&["commit", "-am", "Step"]);
    }
    repository.write("second.md", "# Another\n");
    repository.write("code.md", "# New\n\n```sh\nstart\n```\n");
    repository.git(&["rm", "old/index.md"]);
    repository.write("new/index.md", "# Travel\n");

    assert_eq!(repository.run(&["check", "--fix"]).code, Some(1));
    assert_eq!(repository.text("README.md"), page);
}

#[test]
fn the_full_form_shows_each_cause_once_and_says_what_to_do() {
    let repository = Repository::new(&[
        ("a.md", "é\u{1b}[31m [x](./setup.md)"),
        ("b.md", "[x](./setup.md) [a](a.md)"),
        ("d/setup.md", "[a](../a.md)"),
    ]);
    let outcome = repository.run(&["check", "--format", "full"]);
    let expected = "\
error[missing]: `./setup.md` does not exist
 --> a.md:1:8
  |
1 | é␛[31m [x](./setup.md)
  |        ^^^^^^^^^^^^^^^ did you mean `./d/setup.md`?
  |
  = also: b.md:1:1

";
    assert_eq!(outcome.stdout, expected);
    assert!(outcome.stderr.contains("`aeromd check --fix` repairs what Git saw move."));
    let coloured = repository
        .command(&["check", "--format", "full"])
        .env_remove("NO_COLOR")
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    assert!(coloured.stdout.contains(&0x1b));
}

#[test]
fn watch_reports_again_after_a_change_and_ends_with_its_reader() {
    let repository = Repository::new(&[("a.md", "[[one]]")]);
    let mut command = repository.command(&["check", "--watch", "--severity", "orphan=off"]);
    let mut watching = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(watching.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("`one`"));
    repository.write("a.md", "[[two]]");
    assert!(lines.next().unwrap().unwrap().contains("`two`"));
    drop(lines);
    repository.write("a.md", "[[three]]");
    assert!(watching.wait().unwrap().success());
}

#[test]
fn help_lists_every_command_in_a_group_and_the_bare_command_suggests_three() {
    let vault = Repository::new(VAULT);
    let (help, script) =
        (vault.run(&["--help"]).stdout, vault.run(&["completions", "fish"]).stdout);
    let top = script.lines().filter(|it| it.contains("needs_command\" -f -a"));
    let commands: Vec<_> =
        top.map(|it| it.split('"').nth(3).unwrap()).filter(|it| *it != "help").collect();
    assert!(commands.len() > 30, "{script}");
    for command in commands {
        let own = vault.run(&[command, "--help"]).stdout;
        let entry = format!("\n  {command:<12} {}", own.split(' ').next().unwrap());
        assert!(help.contains(&entry), "{command} is in no group, or describes itself otherwise");
    }
    let welcome = vault.run(&[]).stdout;
    assert!(welcome.starts_with("Found 3 pages and 0 files of code (Obsidian in .)"), "{welcome}");
    assert!(welcome.contains("aeromd backlinks notes/setup.md"));
    assert_eq!(welcome.matches("\n  aeromd ").count(), 3);
}

#[test]
fn a_stored_document_that_is_refused_names_the_field() {
    let work = include_str!("../../../../tests/stored/plan.aerowork.json");
    let mut document: serde_json::Value = serde_json::from_str(work).unwrap();
    document["ticketPrefixes"][0]["url"] = 7.into();
    let repository = Repository::new(&[("a.aerowork.json", &document.to_string())]);
    let refusal = repository.run(&["work", "a.aerowork.json"]).stderr;
    assert!(
        refusal
            .contains("in `ticketPrefixes[0].url`, invalid type: integer `7`, expected a string"),
        "{refusal}"
    );
}
