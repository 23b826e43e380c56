use crate::Repository;

fn read(repository: &Repository, path: &str) -> String {
    std::fs::read_to_string(repository.0.path().join(path)).unwrap()
}

#[test]
fn a_rename_is_shown_then_written_then_undone() {
    let user = "from a import A\ndef f(a: A, b):\n    a.go()\n    b.go()\n";
    let repository =
        Repository::new(&[("a.py", "class A:\n    def go(self): ...\n"), ("b.py", user)]);
    let shown = repository.run(&["rename", "A.go", "walk"]);
    assert!(shown.stdout.contains("+    a.walk()") && shown.stderr.contains("b.py:4:7: warning"));
    assert_eq!(read(&repository, "b.py"), user);

    let written = repository.run(&[
        "rename",
        "A.go",
        "walk",
        "--include=b.py:4",
        "--write",
        "--format",
        "json",
    ]);
    assert_eq!(written.json()["complete"], true);
    assert_eq!(read(&repository, "b.py"), user.replace("go", "walk"));
    assert!(repository.run(&["undo"]).stdout.contains("+    a.go()"));
    assert_eq!(repository.run(&["undo", "--write"]).code, Some(0));
    assert_eq!(read(&repository, "b.py"), user);
    assert_eq!(repository.run(&["rename", "A.go", "class"]).code, Some(2));
}

#[test]
fn a_move_is_made_from_a_subfolder_or_repaired_afterwards() {
    let repository =
        Repository::checkout(&[("a.md", "[b](d/b.md)\n"), ("d/b.md", "[a](../a.md)\n")]);
    let mut from_below = repository.command(&["mv", "b.md", "e/", "--write"]);
    assert!(
        from_below.current_dir(repository.0.path().join("d")).output().unwrap().status.success()
    );
    assert_eq!(read(&repository, "a.md"), "[b](d/e/b.md)\n");

    repository.git(&["mv", "a.md", "d/c.md"]);
    assert_eq!(repository.run(&["mv", "a.md", "d/c.md", "--write"]).code, Some(0));
    assert_eq!(
        [read(&repository, "d/c.md"), read(&repository, "d/e/b.md")],
        ["[b](e/b.md)\n", "[a](../c.md)\n"]
    );
}
