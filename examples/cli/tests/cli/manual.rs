//! Follows the manual as a reader would. `UPDATE_DOCS=1` writes the present output into its pages.
//!
//! A code block after a line such as `` `a.md`: `` is that file's text, and each `$` line of a
//! `console` block is run. An example starts afresh where the text says "In a new folder", or links
//! to "the shop".

use std::path::{Path, PathBuf};

use crate::{Outcome, Repository};

fn place(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

fn page(name: &str) -> String {
    std::fs::read_to_string(place(name)).unwrap()
}

fn page_names() -> impl Iterator<Item = String> {
    let names = std::fs::read_dir(place("docs")).unwrap().map(|it| it.unwrap().file_name());
    let names = names.map(|it| format!("docs/{}", it.display()));
    names.filter(|it| aeromd::LanguageInfo::is_page(it)).chain(["README.md".into()])
}

/// The shop of the first steps, once it has been committed.
fn shop() -> Repository {
    let (steps, mut shop) = (page("docs/first-steps.md"), Repository::new(&[]));
    followed(steps.split_once("\n## Ask ").unwrap().0, &mut shop);
    shop
}

/// The text, with what its commands print now.
pub(crate) fn followed(text: &str, repository: &mut Repository) -> String {
    let (mut lines, mut result, mut file) = (text.split_inclusive('\n'), String::new(), None);
    while let Some(line) = lines.next() {
        result += line;
        if let Some(language) = line.strip_prefix("```") {
            let block: String = lines.by_ref().take_while(|it| !it.starts_with("```")).collect();
            file.take().inspect(|&path| repository.write(path, &block));
            result += &if language == "console\n" { transcript(&block, repository) } else { block };
            result += "```\n";
        } else if line.contains("[the shop](") {
            *repository = shop();
        } else if line.contains("In a new folder") {
            *repository = Repository::new(&[]);
        } else if line != "\n" {
            file = line
                .strip_prefix('`')
                .and_then(|it| it.strip_suffix("`:\n"))
                .filter(|it| !it.contains('`'));
        }
    }
    result
}

fn transcript(block: &str, repository: &Repository) -> String {
    let run = |line: &str| {
        let words = shlex::split(line).unwrap();
        let arguments: Vec<_> = words[1..].iter().map(String::as_str).collect();
        let mut command = if words[0] == "git" {
            repository.git_command(&arguments)
        } else {
            repository.command(&arguments)
        };
        // A commit's id, which some commands print, depends on its dates.
        command
            .envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|it| (it, "2026-01-05T09:00:00Z")));
        let Outcome { code, stdout, stderr } = command.output().unwrap().into();
        assert!(
            code == Some(0) || (code == Some(1) && ["check", "dead", "diff"].contains(&&*words[1])),
            "{line}: {stderr}"
        );
        format!("$ {line}\n{stdout}{stderr}")
    };
    block.lines().filter_map(|it| it.strip_prefix("$ ")).map(run).collect()
}

#[test]
fn every_page_shows_real_output() {
    let mut commands = 0;
    for name in page_names() {
        let now = followed(&page(&name), &mut Repository::new(&[]));
        if std::env::var_os("UPDATE_DOCS").is_some() && now != page(&name) {
            std::fs::write(place(&name), &now).unwrap();
        }
        assert_eq!(page(&name), now, "{name} is out of date; run the tests with UPDATE_DOCS=1");
        commands += now.matches("\n$ aeromd ").count();
    }
    assert!(commands > 40, "{commands}");
}

/// The options before `--help` are parsed, and nothing is done.
#[test]
fn the_commands_that_cannot_be_run_here_are_accepted() {
    let (repository, mut commands) = (Repository::new(&[]), 0);
    for text in page_names().map(|it| page(&it)) {
        let blocks = text.split("```sh").skip(1).filter_map(|it| it.split("```").next());
        for command in blocks.flat_map(|it| it.split("\naeromd ").skip(1)) {
            let words = shlex::split(command).unwrap();
            let own = words
                .iter()
                .map(String::as_str)
                .take_while(|it| !["<", ">", "export"].contains(it));
            let arguments = Vec::from_iter(own.chain(["--help"]));
            let outcome = Outcome::from(repository.command(&arguments).output().unwrap());
            assert_eq!(outcome.code, Some(0), "{command}: {}", outcome.stderr);
            commands += 1;
        }
    }
    assert!(commands > 30, "{commands}");
}

#[test]
fn the_adapter_guide_is_the_example() {
    let example = page("examples/adapter.rs");
    assert!(example.lines().count() < 100);
    assert!(page("docs/adapters.md").contains(example.split_once("\n\n").unwrap().1));
}
