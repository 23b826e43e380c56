use std::process::Command;

use crate::{Outcome, Repository};

fn shop() -> Repository {
    Repository::new(&[
        ("home.md", "[[cart.py]] [[gone]] [x](%3C/script%3E%3Cimg%20onerror=x%3E.md)"),
        ("</script><img onerror=x>.md", "[[home]]"),
        ("cart.py", "import tax"),
        ("tax.py", ""),
        ("app.ts", ""),
        ("old.js", ""),
    ])
}

#[test]
fn a_file_name_stays_text_in_the_page_and_the_picture() {
    let repository = shop();
    let page = repository.run(&["view", "-o", "-"]).stdout;
    assert_eq!((page.matches("</script").count(), page.contains("<img")), (2, false));
    for layout in ["grouped", "network", "radial", "hierarchical"] {
        let svg = repository.run(&["graph", "--format", "svg", "--layout", layout]).stdout;
        assert!(
            svg.contains("&#60;/script&#62;&#60;img")
                && !svg.contains("<img")
                && !svg.contains("NaN")
        );
    }
}

#[test]
fn a_drawing_past_its_budget_says_so() {
    let outcome = shop().run(&["view", "-o", "-", "--max-nodes", "4"]);
    assert!(
        outcome.stderr.contains("3 nodes and 1 edge are folded or left out"),
        "{}",
        outcome.stderr
    );
}

#[test]
#[ignore = "needs Chromium, Node and `npm install`"]
fn every_control_works_in_chromium() {
    let repositories = [shop(), Repository::new(&[]), Repository::new(&[("a.md", "")])];
    let mut command = Command::new("node");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/viewer.mjs"));
    for repository in &repositories {
        assert_eq!(repository.run(&["view"]).code, Some(0));
        command.arg(repository.0.path().join("aeromd-graph.html"));
    }
    let outcome = Outcome::from(command.output().unwrap());
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
}
