//! `aeromd dead` and `aeromd diff --api` as gates.

use crate::Repository;

const SCRIPT: &str = "def old(): ...\ndef used(): ...\nif __name__ == '__main__':\n    used()\n";

#[test]
fn only_new_dead_code_fails_with_a_revision_or_a_baseline() {
    let repository = Repository::checkout(&[("tool.py", SCRIPT), ("a.md", "[gone](b.md)\n")]);
    assert_eq!(repository.run(&["dead"]).code, Some(1));
    repository.run(&["dead", "--write-baseline", "known"]);
    // The two commands share the file, and neither drops the other's lines.
    repository.run(&["check", "--write-baseline", "known"]);
    assert_eq!(repository.run(&["check", "--baseline", "known"]).code, Some(0));
    let gates = [["dead", "--since", "HEAD"], ["dead", "--baseline", "known"]];
    gates.iter().for_each(|it| assert_eq!(repository.run(it).code, Some(0)));

    repository.write("tool.py", &SCRIPT.replace("    used()", "    pass"));
    for outcome in gates.map(|it| repository.run(&it)) {
        assert_eq!(
            (outcome.code, &*outcome.stdout),
            (Some(1), "Dead\n  tool.py:2:1: function `used`\n")
        );
    }
    repository.run(&["dead", "--since", "HEAD", "--delete", "--write"]);
    assert_eq!(
        repository.text("tool.py"),
        "def old(): ...\nif __name__ == '__main__':\n    pass\n"
    );
}

#[test]
fn a_project_with_no_entry_is_told_how_to_name_one() {
    let outcome = Repository::new(&[("tax.py", "def rate(): ...\n")]).run(&["dead"]);
    assert_eq!((outcome.code, &*outcome.stdout), (Some(2), ""));
    assert!(outcome.stderr.contains("`entries = ["), "{}", outcome.stderr);
}

#[test]
fn a_break_exits_with_one_and_has_markdown() {
    let repository = Repository::checkout(&[
        ("pyproject.toml", "[project]\nname = \"kiln\"\n"),
        ("kiln/__init__.py", "def fire(): ...\n"),
    ]);
    assert_eq!(repository.run(&["diff", "--api"]).code, Some(0));
    repository.write("kiln/__init__.py", "def bake(): ...\n");
    let outcome = repository.run(&["diff", "--api", "--format", "markdown"]);
    let notes = "## kiln\n\n### Breaks\n\n- `kiln.fire` was removed.\n\n### Additions\n\n- `kiln.bake` is new.\n";
    assert_eq!((outcome.code, &*outcome.stdout), (Some(1), notes));
}
