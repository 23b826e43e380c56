//! The one handle: buffers, deltas, old snapshots, plans and explanations.

use std::sync::Arc;

use aeromd::ide::PlanError;
use aeromd::{
    Attempt, BufferEdit, Change, CheckOptions, Edit, Error, MemoryStore, Position,
    PositionEncoding, ProblemCode, Range, Resolution, Task, Workspace,
};

use crate::{folder_of, open, text};

const SHOP: &[(&str, &str)] =
    &[("cart.py", "from tax import rate\nrate()\n"), ("tax.py", "def rate(): ...\n")];

fn range(start: (u32, u32), end: (u32, u32)) -> Range {
    Range { start: Position::new(start.0, start.1), end: Position::new(end.0, end.1) }
}

#[test]
fn a_delta_names_the_files_whose_missing_names_changed() {
    let mut workspace = Workspace::from_files(SHOP.iter().copied()).unwrap();
    let before = workspace.snapshot();
    let delta = workspace.apply(Change::write("tax.py", "def vat(): ...\n")).unwrap();
    assert_eq!(delta.problems_changed, ["cart.py"]);
    let snapshot = workspace.snapshot();
    assert_eq!(snapshot.changes_since(&before), delta);
    assert_eq!(snapshot.problems("cart.py").unwrap().items[0].code, ProblemCode::MissingName);
    assert!(
        !snapshot.check(&CheckOptions::default()).passed
            && before.check(&CheckOptions::default()).passed
    );

    let delta = workspace.apply(Change::write("tax.py", "def vat(): return 1\n")).unwrap();
    assert!(delta.problems_changed.is_empty());
    assert_eq!(workspace.apply(Change::discard("tax.py")).unwrap().problems_changed, ["cart.py"]);
}

#[test]
fn a_buffers_edits_count_in_order_and_in_its_editors_units() {
    for (encoding, after_emoji) in [(PositionEncoding::Utf16, 2), (PositionEncoding::Utf8, 4)] {
        let mut workspace = Workspace::from_files([("a.md", "saved")]).unwrap();
        let insert = |line, column| BufferEdit::new(range((line, column), (line, column)), "x");
        let edit = |version, edits| Change::edit("a.md", version, edits, encoding);
        assert!(workspace.apply(edit(1, vec![insert(0, 0)])).is_err());

        workspace.apply(Change::open("a.md", 1, "😀\r\nb\n")).unwrap();
        let join = BufferEdit::new(range((0, after_emoji + 1), (1, 0)), "");
        workspace.apply(edit(3, vec![insert(0, after_emoji), join, insert(1, 0)])).unwrap();
        assert!(workspace.apply(edit(2, vec![insert(0, 0)])).is_err());
        workspace.apply(edit(4, vec![insert(0, 99)])).unwrap();
        assert_eq!(text(&workspace.snapshot(), "a.md"), "😀xbx\nx");

        workspace.apply(Change::close("a.md")).unwrap();
        assert_eq!(text(&workspace.snapshot(), "a.md"), "saved");
    }
}

#[test]
fn a_renamed_buffer_leaves_no_ghost() {
    let folder = folder_of(&[("a.md", "old")]);
    let mut workspace = Workspace::open(&folder).unwrap();
    workspace.apply(Change::open("a.md", 1, "typed")).unwrap();
    std::fs::rename(folder.path().join("a.md"), folder.path().join("b.md")).unwrap();
    workspace.apply(Change::rename("a.md", "b.md")).unwrap();
    assert_eq!(text(&workspace.snapshot(), "b.md"), "typed");
    workspace.sync(&Task::default()).unwrap();

    std::fs::write(folder.path().join("a.md"), "another").unwrap();
    workspace.apply_all([Change::close("b.md"), Change::reload("a.md")], &Task::default()).unwrap();
    assert_eq!(["a.md", "b.md"].map(|it| text(&workspace.snapshot(), it)), ["another", "old"]);
}

#[test]
fn an_open_buffer_follows_a_plan_unless_it_has_unsaved_changes() {
    let folder = folder_of(SHOP);
    let mut workspace = Workspace::open(&folder).unwrap();
    workspace.apply(Change::open("cart.py", 1, SHOP[0].1)).unwrap();
    let preview = workspace.snapshot().plan(Edit::rename("rate", "vat")).unwrap();
    assert_eq!(workspace.write(&preview.plan).unwrap().delta.changed_nodes, ["cart.py", "tax.py"]);
    assert_eq!(text(&workspace.snapshot(), "cart.py"), "from tax import vat\nvat()\n");

    let preview = workspace.snapshot().plan(Edit::moves([("cart.py", "basket.py")])).unwrap();
    workspace.write(&preview.plan).unwrap();
    let snapshot = workspace.snapshot();
    assert_eq!(snapshot.files(), ["basket.py", "tax.py"]);
    assert_eq!(snapshot.buffer_version(&snapshot.files()[0]), Some(1));
    workspace.undo().unwrap();

    workspace.apply(Change::open("tax.py", 1, "def vat(): return 1\n")).unwrap();
    let preview = workspace.snapshot().plan(Edit::rename("vat", "levy")).unwrap();
    assert!(matches!(workspace.write(&preview.plan), Err(Error::Plan(PlanError::Unsaved(_)))));
}

#[test]
fn an_old_snapshot_never_answers_from_a_new_text() {
    let folder = folder_of(&[
        ("a.py", "class A:\n    def go(self): ...\n"),
        ("b.py", "from a import A\nA().go()\n"),
    ]);
    let mut workspace = Workspace::open(&folder).unwrap();
    let old = workspace.snapshot();
    std::fs::write(folder.path().join("a.py"), "class B: ...\n").unwrap();
    assert!(matches!(old.uses("A.go"), Err(Error::Stale(path)) if path == "a.py"));
    let report = old.check(&CheckOptions::default());
    assert!(!report.passed && !report.coverage.is_complete());

    let delta = workspace.apply(Change::reload("a.py")).unwrap();
    assert!(delta.problems_changed.iter().any(|it| it == "b.py"));
    assert!(matches!(workspace.snapshot().compared_with(&old), Err(Error::Stale(_))));
    assert_eq!(workspace.snapshot().problems("b.py").unwrap().items.len(), 1);
}

#[test]
fn a_kept_plan_is_written_by_a_later_workspace_with_the_same_store() {
    let (folder, store) = (folder_of(SHOP), Arc::new(MemoryStore::default()));
    let reopen =
        || Workspace::builder().folder(&folder).unwrap().store(store.clone()).open().unwrap();
    let plan = reopen().snapshot().plan(Edit::rename("rate", "vat")).unwrap().plan;
    reopen().snapshot().keep_plan(&plan).unwrap();

    reopen().write(&reopen().snapshot().kept_plan(plan.id()).unwrap()).unwrap();
    assert_eq!(text(&reopen().snapshot(), "tax.py"), "def vat(): ...\n");
    reopen().undo().unwrap();
    assert_eq!(text(&reopen().snapshot(), "tax.py"), SHOP[1].1);
}

#[test]
fn a_path_that_is_no_files_is_refused() {
    for paths in [&["../a.md"][..], &["/a.md"], &[""], &["a", "a/b.md"]] {
        assert!(Workspace::from_files(paths.iter().map(|path| (path, ""))).is_err(), "{paths:?}");
    }
}

#[test]
fn an_explanation_has_the_settings_and_each_path_that_was_tried() {
    let snapshot = open(&[
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./app/*"]}}}"#),
        ("a.ts", "import '@/lib/x'\nimport '@/y'"),
        ("app/y.ts", ""),
    ]);
    let [failed] = &snapshot.explain("a.ts:1").unwrap()[..] else { panic!("one reference") };
    assert!(matches!(failed.reference.resolution, Resolution::Missing));
    assert_eq!(failed.configuration, ["tsconfig.json"]);
    assert!(failed.tried.contains(&Attempt::Path("app/lib/x".into())), "{:?}", failed.tried);
    assert_eq!(
        snapshot.explain("a.ts:2:10").unwrap()[0].reference.resolution.target().unwrap(),
        "app/y.ts"
    );
    assert_eq!(snapshot.explain("a.ts").unwrap().len(), 2);
}

#[test]
fn settings_are_read_by_their_meaning_and_not_by_their_layout() {
    for nav in [
        "nav: [a.md, {B: 'b.md'}, gone.md]",
        "x: &pages\n- a.md\n- B:\n    b.md\n- gone.md\nnav: *pages",
    ] {
        let settings = format!(
            "# toc:\n# slugify: !!python/name:pymdownx.slugs.uslugify\nsite_name: x\n{nav}\n"
        );
        let snapshot = open(&[
            ("mkdocs.yml", &settings),
            ("docs/a.md", "[x](b.md#cafe)"),
            ("docs/b.md", "# Café"),
        ]);
        let problems = snapshot.check(&CheckOptions::default()).problems;
        assert_eq!(
            Vec::from_iter(problems.iter().map(|it| &*it.message)),
            ["`gone.md` does not exist"],
            "{nav}"
        );
    }
}
