use std::sync::{Barrier, Mutex};
use std::{fs, io, thread};

use aeromd_core::{
    ApprovalRequest, CancelToken, DiskWriter, Interrupted, Position, Range, SavedError, SavedFile,
    Task, WorkspacePath, Writer,
};
use aeromd_edit::{Applied, Draft, EditError, EditPlan, PlanError};
use aeromd_graph::{Change, Error, Snapshot, Workspace};
use serde_json::json;

use crate::{on_disk, plan_move, write};

fn apply(plan: &EditPlan, snapshot: &Snapshot) -> Result<Applied, EditError> {
    write(
        plan,
        snapshot,
        &DiskWriter::new(snapshot.roots()),
        &|_: &ApprovalRequest<'_>| true,
        &Task::default(),
    )
}

fn moving(snapshot: &Snapshot) -> EditPlan {
    plan_move(snapshot, "b.md", "d/c.md", &Task::default()).unwrap().plan
}

const FILES: &[(&str, &str)] = &[("a.md", "[[b]]"), ("b.md", "text"), ("z.md", "[[b]]")];

fn contents(folder: &tempfile::TempDir) -> Vec<(String, String)> {
    let snapshot = Workspace::open(folder.path()).unwrap().snapshot();
    snapshot
        .files()
        .iter()
        .map(|path| (path.to_string(), crate::text(&snapshot, path.as_str())))
        .collect()
}

#[test]
fn a_stored_plan_is_applied_later_and_keeps_how_each_file_was_saved() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let (folder, workspace) = on_disk(&[
        ("a.md", b"\xEF\xBB\xBFx\r\n[[b]]\r\n".to_vec()),
        ("b.md", vec![]),
        ("z.md", utf16("é [[b]]")),
    ]);
    let path = |name| folder.path().join(name);
    #[cfg(unix)]
    fs::set_permissions(path("a.md"), std::os::unix::fs::PermissionsExt::from_mode(0o751)).unwrap();
    let permissions = fs::metadata(path("a.md")).unwrap().permissions();

    let plan = EditPlan::from_json(&json!(moving(&workspace.snapshot()))).unwrap();
    let applied = apply(&plan, &Workspace::open(folder.path()).unwrap().snapshot()).unwrap();
    assert_eq!(applied.to_string(), "4 were changed (a.md, b.md, d/c.md, z.md)");
    assert_eq!(fs::read(path("a.md")).unwrap(), b"\xEF\xBB\xBFx\r\n[[c]]\r\n");
    assert_eq!(fs::read(path("z.md")).unwrap(), utf16("é [[c]]"));
    assert_eq!(fs::metadata(path("a.md")).unwrap().permissions(), permissions);
}

#[test]
fn a_plan_that_no_longer_fits_changes_nothing() {
    for (path, fault) in [
        ("z.md", "`z.md` changed"),
        ("b.md", "`b.md` changed"),
        ("d/c.md", "already exists"),
        ("d", "not a folder"),
    ] {
        let (folder, workspace) = on_disk(FILES);
        let snapshot = workspace.snapshot();
        let plan = moving(&snapshot);
        // The change comes at the last moment: while the user looks at the diff.
        let meddle = |request: &ApprovalRequest<'_>| {
            fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
            fs::write(folder.path().join(path), "theirs").unwrap();
            request.content.contains("rename to d/c.md")
        };
        let error =
            write(&plan, &snapshot, &DiskWriter::new(snapshot.roots()), &meddle, &Task::default())
                .unwrap_err();
        assert!(error.to_string().contains(fault), "{error}");
        assert_eq!(contents(&folder)[0], ("a.md".into(), "[[b]]".into()));
    }
}

#[test]
fn a_damaged_refused_or_unsaved_plan_changes_nothing() {
    let (folder, mut workspace) = on_disk(FILES);
    let (snapshot, before) = (workspace.snapshot(), contents(&folder));
    let plan = moving(&snapshot);
    for (pointer, value) in [
        ("/edits/0/edits/0/newText", json!("x")),
        ("/moves/0/to", json!("e.md")),
        ("/moves", json!([])),
        ("/version", json!(0)),
    ] {
        let mut damaged = json!(plan);
        *damaged.pointer_mut(pointer).unwrap() = value;
        assert!(matches!(
            apply(&EditPlan::from_json(&damaged).unwrap(), &snapshot),
            Err(EditError::Plan(PlanError::Damaged(_)))
        ));
    }
    assert!(matches!(EditPlan::from_json(&json!({"version": 2})), Err(PlanError::Newer(2))));
    let refused = write(
        &plan,
        &snapshot,
        &DiskWriter::new(snapshot.roots()),
        &|_: &ApprovalRequest<'_>| false,
        &Task::default(),
    );
    assert!(matches!(refused, Err(EditError::Plan(PlanError::NotApproved))));

    for path in ["never-saved.md", "z.md"] {
        workspace.apply(Change::write(path, "unsaved [[b]]")).unwrap();
        let snapshot = workspace.snapshot();
        let refused = apply(&moving(&snapshot), &snapshot);
        assert!(matches!(refused, Err(EditError::Plan(PlanError::Unsaved(_)))), "{refused:?}");
    }
    assert_eq!(contents(&folder), before);
}

#[test]
fn a_plan_stays_within_what_discovery_finds() {
    let (folder, mut workspace) = on_disk(
        &[FILES, &[(".gitignore", "out/"), (".git/config", ""), ("node_modules/m.md", "")]]
            .concat(),
    );
    let mut refused = vec![
        ("b.md", ".git/b.md"),
        ("b.md", ".GIT/b.md"),
        ("b.md", "out/b.md"),
        ("b.md", "node_modules/b.md"),
        ("b.md", "../b.md"),
        ("b.md", "a.md"),
    ];
    let long = "n".repeat(300);
    refused.extend([
        ("b.md", &*long),
        (".git/config", "c.md"),
        ("node_modules/m.md", "m.md"),
        ("node_modules", "m"),
        ("gone.md", "c.md"),
        ("", "c"),
    ]);
    let elsewhere = tempfile::tempdir().unwrap();
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_dir as symlink;
    symlink(elsewhere.path(), folder.path().join("link")).unwrap();
    refused.extend([("b.md", "link/b.md"), ("link", "c")]);
    workspace.refresh(&Task::default()).unwrap();
    for (from, to) in refused {
        assert!(
            plan_move(&workspace.snapshot(), from, to, &Task::default()).is_err(),
            "{from} to {to}"
        );
    }
    let (snapshot, mut draft) = (workspace.snapshot(), Draft::default());
    draft.edit(&snapshot.path(".git/config").unwrap(), Range::default(), "x");
    assert!(matches!(
        draft.preview(&snapshot, "", &Task::default()),
        Err(EditError::Workspace(Error::Excluded(_)))
    ));
}

#[test]
fn overlapping_edits_and_lossy_files_are_refused() {
    let (_folder, workspace) = on_disk(&[("a.md", &b"abcd"[..]), ("latin.md", b"caf\xE9")]);
    let snapshot = workspace.snapshot();
    let error = |path, columns: &[(u32, u32)]| {
        let mut draft = Draft::default();
        for &(start, end) in columns {
            draft.edit(
                &snapshot.path(path).unwrap(),
                Range { start: Position::new(0, start), end: Position::new(0, end) },
                "x",
            );
        }
        draft.preview(&snapshot, "", &Task::default()).unwrap_err()
    };
    assert!(matches!(error("a.md", &[(0, 2), (1, 3)]), EditError::Plan(PlanError::Overlap(_))));
    assert!(matches!(error("latin.md", &[(0, 1)]), EditError::Plan(PlanError::Encoding(_))));
}

#[test]
fn a_read_only_file_is_found_before_the_first_write() {
    let (folder, workspace) = on_disk(FILES);
    let mut permissions = fs::metadata(folder.path().join("z.md")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path().join("z.md"), permissions).unwrap();
    let snapshot = workspace.snapshot();
    let Err(EditError::Plan(PlanError::Write { path, done, .. })) =
        apply(&moving(&snapshot), &snapshot)
    else {
        panic!()
    };
    assert_eq!((path.as_str(), done.paths()), ("z.md", vec![]));
    assert_eq!(
        contents(&folder).iter().map(|it| &*it.1).collect::<Vec<_>>(),
        ["[[b]]", "text", "[[b]]"]
    );
}

#[test]
fn git_applies_the_diff_to_the_same_result() {
    let files = [
        ("d/a b.md", "[x](../z.md)\n"),
        ("d/e.md", "same\n"),
        ("z.md", "one\r\n[x](d/a%20b.md)"),
        ("old.md", "bye\n"),
    ];
    let ((ours, workspace), (theirs, _)) = (on_disk(&files), on_disk(&files));
    let (snapshot, mut draft) = (workspace.snapshot(), Draft::default());
    draft.delete(snapshot.path("old.md").unwrap());
    draft.create(snapshot.path("new\nline.md").unwrap(), "hello\n");
    for preview in [
        plan_move(&snapshot, "d", "x/y", &Task::default()),
        draft.preview(&snapshot, "", &Task::default()),
    ] {
        let preview = preview.unwrap();
        apply(&preview.plan, &Workspace::open(ours.path()).unwrap().snapshot()).unwrap();
        let patch = tempfile::NamedTempFile::new().unwrap();
        fs::write(&patch, &preview.diff).unwrap();
        let git = std::process::Command::new("git")
            .current_dir(theirs.path())
            .arg("apply")
            .arg(patch.path())
            .output()
            .unwrap();
        assert!(git.status.success(), "{}\n{}", preview.diff, String::from_utf8_lossy(&git.stderr));
    }
    assert_eq!(contents(&ours), contents(&theirs));
}

/// A host's writer with only the methods that it must have. It calls back after each replacement.
struct Hosted<F>(DiskWriter, F);

impl<F: Fn(&WorkspacePath) + Send + Sync> Writer for Hosted<F> {
    fn replace(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        self.0.replace(file, bytes).map(|()| self.1(file))
    }

    fn create(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        self.0.create(file, bytes)
    }

    fn rename(&self, from: &WorkspacePath, to: &WorkspacePath) -> io::Result<()> {
        self.0.rename(from, to)
    }

    fn read(&self, file: &WorkspacePath, limit: usize) -> io::Result<Vec<u8>> {
        self.0.read(file, limit)
    }

    fn try_lock(&self, file: &WorkspacePath) -> io::Result<Option<Box<dyn Send>>> {
        self.0.try_lock(file)
    }

    fn check_replace(&self, _: &WorkspacePath) -> io::Result<()> {
        Ok(())
    }

    fn check_name(&self, _: &WorkspacePath) -> io::Result<()> {
        Ok(())
    }

    fn sweep(&self, folder: &WorkspacePath) -> io::Result<()> {
        self.0.sweep(folder)
    }

    fn remove_folder(&self, folder: &WorkspacePath) -> io::Result<()> {
        self.0.remove_folder(folder)
    }

    fn remove(&self, file: &WorkspacePath) -> io::Result<()> {
        self.0.remove(file)
    }
}

#[test]
fn of_two_plans_for_one_text_only_one_is_written() {
    for round in 0..30 {
        let (folder, workspace) =
            on_disk(&[("a.md", ""), ("b.md", ""), ("note.md", "[a](a.md) [b](b.md)")]);
        let (snapshot, task, together) = (workspace.snapshot(), Task::default(), Barrier::new(2));
        let approve = |_: &ApprovalRequest<'_>| (together.wait(), true).1;
        let disk = DiskWriter::new(snapshot.roots());
        let hosted = Hosted(disk.clone(), |_: &WorkspacePath| {});
        let writer: &dyn Writer = if round % 2 == 0 { &disk } else { &hosted };
        let apply = |from, to| {
            let plan = plan_move(&snapshot, from, to, &task).unwrap().plan;
            write(&plan, &snapshot, writer, &approve, &task)
        };
        let results = thread::scope(|scope| {
            let other = scope.spawn(|| apply("a.md", "x.md"));
            [apply("b.md", "y.md"), other.join().unwrap()]
        });
        let errors: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        assert!(matches!(errors[..], [EditError::Plan(PlanError::Stale(_))]), "{errors:?}");
        assert_eq!(Workspace::open(folder.path()).unwrap().snapshot().graph().edges.len(), 2);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}

#[test]
fn a_save_made_while_a_plan_is_written_is_kept_and_the_plan_is_taken_back() {
    let (folder, workspace) = on_disk(FILES);
    let snapshot = workspace.snapshot();
    let save = |_: &WorkspacePath| fs::write(folder.path().join("z.md"), "[[b]] mine").unwrap();
    let writer = Hosted(DiskWriter::new(snapshot.roots()), save);
    let result = write(
        &moving(&snapshot),
        &snapshot,
        &writer,
        &|_: &ApprovalRequest<'_>| true,
        &Task::default(),
    );
    assert!(matches!(result, Err(EditError::Plan(PlanError::Stale(path))) if path == "z.md"));
    assert_eq!(
        contents(&folder).iter().map(|it| &*it.1).collect::<Vec<_>>(),
        ["[[b]]", "text", "[[b]] mine"]
    );
}

#[test]
fn a_saved_document_does_not_overwrite_a_persons_edit() {
    let (folder, workspace) = on_disk(FILES);
    let snapshot = workspace.snapshot();
    let (writer, path) = (DiskWriter::new(snapshot.roots()), snapshot.path("b.md").unwrap());
    let mut file = SavedFile::open(&writer, &path, ".md").unwrap();
    fs::write(folder.path().join("b.md"), "mine").unwrap();
    assert!(matches!(file.write("ours"), Err(SavedError::Changed(_))));
    drop(file);
    assert_eq!(
        contents(&folder).iter().map(|it| &*it.1).collect::<Vec<_>>(),
        ["[[b]]", "mine", "[[b]]"]
    );
}

#[test]
fn waiting_for_a_lock_ends_with_the_task() {
    let (folder, outer) = on_disk(&[("docs/a.md", "[[b]]"), ("docs/b.md", "")]);
    let inner = Workspace::open(folder.path().join("docs")).unwrap().snapshot();
    let writer = DiskWriter::new(inner.roots());
    // A plan for a root also waits for one for a folder above, where folders can be locked.
    for holder in [inner.clone()].into_iter().chain(cfg!(unix).then(|| outer.snapshot())) {
        let root = [holder.path("").unwrap()];
        let _held = DiskWriter::new(holder.roots()).try_lock_roots(&root).unwrap().unwrap();
        let token = CancelToken::default();
        let task = Task::default().cancelled_by(token.clone());
        let cancel = |_: &ApprovalRequest<'_>| (token.cancel(), true).1;
        let error = write(&moving(&inner), &inner, &writer, &cancel, &task).unwrap_err();
        assert_eq!(error.interrupted(), Some(Interrupted::Cancelled));
        assert!(writer.try_lock_roots(&root).unwrap().is_none());

        let mutex = Mutex::new(());
        let _guard = task.lock(&mutex).unwrap();
        assert_eq!(task.lock(&mutex).unwrap_err(), Interrupted::Cancelled);

        let path = holder.path("a.md").unwrap();
        let writer = DiskWriter::new(holder.roots());
        let error = SavedFile::open_within(&writer, &path, ".md", &task).unwrap_err();
        assert_eq!(error.interrupted(), Some(Interrupted::Cancelled));
    }
}
