use aeromd_core::{CancelToken, Interrupted, MemoryFiles, ReadError, Root, Task};
use aeromd_graph::{Change, Error, Workspace};

use crate::{arrows, edges};

fn live(files: &[(&str, &str)]) -> (MemoryFiles, Workspace) {
    let files = MemoryFiles::from_iter(files.iter().copied());
    (files.clone(), Workspace::builder().root(Root::new("", files)).open().unwrap())
}

#[test]
fn a_better_candidate_moves_the_edge_and_the_old_snapshot_stays() {
    let (_, mut workspace) = live(&[("m.ts", "import './util'"), ("util/index.ts", "")]);
    let before = workspace.snapshot();
    let delta = workspace.apply(Change::write("util.ts", "")).unwrap();
    assert_eq!(delta.added_nodes[0].id, "util.ts");
    assert_eq!(arrows(&delta.added_edges), ["m.ts -> util.ts"]);
    assert_eq!(arrows(&delta.removed_edges), ["m.ts -> util/index.ts"]);
    assert_eq!(edges(&before), ["m.ts -> util/index.ts"]);
}

#[test]
fn renaming_a_heading_changes_the_problems_of_other_files() {
    let (_, mut workspace) = live(&[("a.md", "[[t#One]]"), ("b.md", "[[t]]"), ("t.md", "# One")]);
    let delta = workspace.apply(Change::write("t.md", "# Two")).unwrap();
    assert_eq!(delta.changed_nodes, ["t.md"]);
    assert_eq!(delta.problems_changed, ["a.md"]);
    assert!(workspace.apply(Change::write("t.md", "# Two")).unwrap().is_empty());
}

#[test]
fn configuration_takes_effect_unsaved() {
    let (_, mut workspace) = live(&[("m.ts", "import '~/a'"), ("src/a.ts", "")]);
    let config = r#"{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}"#;
    let delta = workspace.apply(Change::write("tsconfig.json", config)).unwrap();
    assert_eq!(arrows(&delta.added_edges), ["m.ts -> src/a.ts"]);
    let delta = workspace.apply(Change::write(".gitignore", "src")).unwrap();
    assert_eq!(delta.removed_nodes, ["src/a.ts"]);
    workspace.apply(Change::discard(".gitignore")).unwrap();
    assert_eq!(edges(&workspace.snapshot()), ["m.ts -> src/a.ts"]);
}

#[test]
fn a_buffer_stays_over_the_saved_file_until_it_is_discarded() {
    let (files, mut workspace) = live(&[("s.md", ""), ("a.md", ""), ("b.md", "")]);
    workspace.apply(Change::write("s.md", "[[a]]")).unwrap();
    files.insert("s.md", "[[b]]");
    workspace.refresh(&Task::default()).unwrap();
    assert_eq!(edges(&workspace.snapshot()), ["s.md -> a.md"]);
    workspace.apply(Change::discard("s.md")).unwrap();
    assert_eq!(edges(&workspace.snapshot()), ["s.md -> b.md"]);
}

#[test]
fn a_rename_can_be_reported_after_it_was_made() {
    let (files, mut workspace) = live(&[("old/a.md", ""), ("s.md", "[[a]]")]);
    workspace.apply(Change::write("old/draft.md", "[[a]]")).unwrap();
    files.insert("new/a.md", files.remove("old/a.md").unwrap());
    workspace.apply(Change::rename("old", "new")).unwrap();
    assert_eq!(edges(&workspace.snapshot()), ["new/draft.md -> new/a.md", "s.md -> new/a.md"]);

    files.insert("old/b.md", "");
    assert_eq!(workspace.apply(Change::reload("old/b.md")).unwrap().added_nodes.len(), 1);
}

#[test]
fn text_that_changed_behind_a_snapshot_is_stale() {
    let (files, workspace) = live(&[("a.md", "one")]);
    assert_eq!(workspace.snapshot().read("a.md").unwrap().as_str(), "one");
    files.insert("a.md", "two");
    let error = workspace.snapshot().read("a.md").unwrap_err();
    assert!(matches!(error, Error::Read { source: ReadError::Stale, .. }), "{error}");
}

#[test]
fn a_failed_or_cancelled_batch_changes_nothing() {
    let (_, mut workspace) = live(&[("a.md", "")]);
    for bad in
        [Change::write("../x.md", ""), Change::write("a.md/x", ""), Change::rename("no", "x")]
    {
        workspace.apply_all([Change::write("b.md", ""), bad], &Task::default()).unwrap_err();
    }
    let token = CancelToken::default();
    token.cancel();
    let result =
        workspace.apply_all([Change::write("b.md", "")], &Task::default().cancelled_by(token));
    assert!(matches!(result, Err(Error::Interrupted(Interrupted::Cancelled))));
    assert!(workspace.refresh(&Task::default()).unwrap().is_empty());
    assert_eq!(workspace.snapshot().files(), ["a.md"]);
}

#[test]
fn roots_come_go_and_swap_with_their_buffers() {
    let root = |name, files: &[(&str, &str)]| {
        Root::new(name, MemoryFiles::from_iter(files.iter().copied()))
    };
    let (one, two) = (root("one", &[("a.md", "")]), root("two", &[("a.md", ""), ("b.md", "")]));
    let (mut workspace, task) =
        (Workspace::builder().root(one.clone()).open().unwrap(), Task::default());
    workspace.apply(Change::write("a.md", "[[b]]")).unwrap();

    let delta = workspace.set_roots([one.clone(), two.clone()], &task).unwrap();
    assert_eq!(delta.removed_nodes, ["a.md"]);
    assert_eq!(arrows(&delta.added_edges), ["0:a.md -> 1:b.md"]);
    workspace.set_roots([two.clone(), one], &task).unwrap();
    assert_eq!(edges(&workspace.snapshot()), ["1:a.md -> 0:b.md"]);
    workspace.set_roots([two], &task).unwrap();
    assert_eq!(workspace.snapshot().files(), ["a.md", "b.md"]);
    assert!(edges(&workspace.snapshot()).is_empty());
}

#[test]
fn references_cross_between_roots() {
    let app =
        MemoryFiles::from_iter([("a.md", "[x](../lib/b.md)"), ("m.py", "from lib import tools")]);
    let lib = MemoryFiles::from_iter([("b.md", ""), ("__init__.py", ""), ("tools.py", "")]);
    let workspace = Workspace::builder()
        .root(Root::new("app", app).located_at("/w/app"))
        .root(Root::new("lib", lib).located_at("/w/lib"))
        .open();
    assert_eq!(edges(&workspace.unwrap().snapshot()), ["0:a.md -> 1:b.md", "0:m.py -> 1:tools.py"]);
}

#[test]
fn numbered_folders_are_told_apart() {
    let files = [("ch1/a.md", ""), ("ch2/b.md", ""), ("ch2.md", ""), ("ch3.md", "")];
    let mut workspace = Workspace::from_files(files).unwrap();
    assert!(workspace.refresh(&Default::default()).unwrap().is_empty());
    workspace.apply(Change::rename("ch1", "one")).unwrap();
    assert_eq!(workspace.snapshot().files(), ["ch2.md", "ch2/b.md", "ch3.md", "one/a.md"]);
}
