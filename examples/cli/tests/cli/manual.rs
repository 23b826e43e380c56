//! Follows the manual as a reader would. `UPDATE_DOCS=1` writes the present output into its pages.
//!
//! A code block after a line such as `` `a.md`: `` is that file's text, and each `$` line of a
//! `console` block is run.

use std::path::Path;

use crate::{Outcome, Repository};

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)).unwrap()
}

/// The text, with what its commands print now.
pub(crate) fn followed(text: &str, repository: &Repository) -> String {
    let (mut lines, mut result, mut file) = (text.split_inclusive('\n'), String::new(), None);
    while let Some(line) = lines.next() {
        result += line;
        if let Some(language) = line.strip_prefix("```") {
            let block: String = lines.by_ref().take_while(|it| !it.starts_with("```")).collect();
            file.take().inspect(|&path| repository.write(path, &block));
            result += &if language == "console\n" { transcript(&block, repository) } else { block };
            result += "```\n";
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
        let Outcome { code, stdout, stderr } = command.output().unwrap().into();
        assert!(
            code == Some(0) || (code == Some(1) && ["check", "dead"].contains(&&*words[1])),
            "{line}: {stderr}"
        );
        format!("$ {line}\n{stdout}{stderr}")
    };
    block.lines().filter_map(|it| it.strip_prefix("$ ")).map(run).collect()
}

fn hold(name: &str, now: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name), now)
            .unwrap();
    }
    assert!(now.contains("\n$ aeromd "));
    assert_eq!(page(name), now, "{name} is out of date; run the tests with UPDATE_DOCS=1");
}

#[test]
fn the_first_steps_and_the_readme_show_real_output() {
    let (steps, shop) = (page("docs/first-steps.md"), Repository::new(&[]));
    followed(steps.split("\n## Find ").next().unwrap(), &shop);
    hold("README.md", &followed(&page("README.md"), &shop));
    hold("docs/first-steps.md", &followed(&steps, &shop));
}

#[test]
fn each_recipe_works_in_a_folder_of_its_own() {
    let recipes = page("docs/recipes.md");
    let each = recipes
        .split("\n\n## ")
        .map(|it| followed(&format!("{}\n", it.trim_end()), &Repository::new(&[])));
    hold("docs/recipes.md", &Vec::from_iter(each).join("\n## "));
}

#[test]
fn the_adapter_guide_is_the_example() {
    let example = page("examples/adapter.rs");
    assert!(example.lines().count() < 100);
    assert!(page("docs/adapters.md").contains(example.split_once("\n\n").unwrap().1));
}

#[test]
fn the_page_on_dead_code_shows_real_output() {
    let repository = Repository::new(&[("shop/__init__.py", "")]);
    hold("docs/dead-code.md", &followed(&page("docs/dead-code.md"), &repository));
}
