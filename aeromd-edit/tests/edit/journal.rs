//! A plan that fails or is killed at each of its writes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, panic};

use aeromd_core::{ApprovalRequest, DiskWriter, MemoryStore, Range, Task, WorkspacePath, Writer};
use aeromd_edit::{Applied, Draft, EditError, EditPlan, Journal, PlanError};
use aeromd_graph::{Snapshot, Workspace};

use crate::on_disk;

/// How many writes the plan takes.
const WRITES: usize = 7;

/// Every file and folder.
type Contents = BTreeMap<PathBuf, Option<Vec<u8>>>;

struct Scene {
    folder: tempfile::TempDir,
    plan: EditPlan,
    journal: Journal,
}

fn yes(_: &ApprovalRequest<'_>) -> bool {
    true
}

impl Scene {
    fn new() -> Self {
        let utf16: Vec<_> = "\u{feff}é".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let files = [
            ("a.md", &b"\xEF\xBB\xBFa\r\n"[..]),
            ("b.md", &utf16),
            ("d/c.md", b"c"),
            ("e.png", b"\0"),
            ("gone.md", &utf16),
        ];
        let (folder, workspace) = on_disk(&files);
        let (snapshot, mut draft) = (workspace.snapshot(), Draft::default());
        let path = |id| snapshot.path(id).unwrap();
        ["a.md", "b.md", "d/c.md"]
            .into_iter()
            .for_each(|it| draft.edit(&path(it), Range::default(), "x"));
        draft.rename(path("d"), path("x/y/d"));
        draft.rename(path("e.png"), path("f.png"));
        draft.create(path("z/new.md"), "new");
        draft.delete(path("gone.md"));
        let plan = draft.preview(&snapshot, "All", &Task::default()).unwrap().plan;
        Self { folder, plan, journal: Journal::new(Arc::new(MemoryStore::default())) }
    }

    /// As a new process finds it.
    fn open(&self) -> (Snapshot, DiskWriter) {
        let snapshot = Workspace::open(self.folder.path()).unwrap().snapshot();
        let writer = DiskWriter::new(snapshot.roots());
        (snapshot, writer)
    }

    fn apply(&self, fails: impl Fn(usize) -> bool + Send + Sync) -> Result<Applied, EditError> {
        let (snapshot, writer) = self.open();
        let writer = Failing(writer, AtomicUsize::new(0), fails);
        self.journal.apply(&self.plan, &snapshot, &writer, &yes, &Task::default())
    }

    fn undo(&self, fails: impl Fn(usize) -> bool + Send + Sync) -> Result<Applied, EditError> {
        let (snapshot, writer) = self.open();
        self.journal.undo(
            &snapshot,
            &Failing(writer, AtomicUsize::new(0), fails),
            &yes,
            &Task::default(),
        )
    }

    /// Stops at a write with no chance to tidy, and leaves a staged file as a kill would.
    fn kill(&self, write: usize, is_undoing: bool) {
        let dies = |number| number == write && panic::resume_unwind(Box::new(()));
        let act = || if is_undoing { self.undo(dies) } else { self.apply(dies) };
        assert!(panic::catch_unwind(panic::AssertUnwindSafe(act)).is_err());
        fs::write(self.folder.path().join(".aeromd-staged-0"), "half").unwrap();
        assert!(self.is_unfinished());
        assert!(self.open().0.files().iter().all(|it| !it.name().starts_with('.')));
    }

    fn is_unfinished(&self) -> bool {
        let (snapshot, writer) = self.open();
        self.journal.unfinished(&snapshot, &writer).unwrap().is_some()
    }

    fn contents(&self) -> Contents {
        let (mut found, mut waiting) = (BTreeMap::new(), vec![self.folder.path().to_owned()]);
        while let Some(path) = waiting.pop() {
            waiting.extend(fs::read_dir(&path).into_iter().flatten().map(|it| it.unwrap().path()));
            found.insert(
                path.strip_prefix(self.folder.path()).unwrap().into(),
                fs::read(&path).ok(),
            );
        }
        found
    }
}

/// Asks before each write, by its number, whether it fails.
struct Failing<F>(DiskWriter, AtomicUsize, F);

impl<F: Fn(usize) -> bool> Failing<F> {
    fn disk(&self) -> io::Result<&DiskWriter> {
        let fails = self.2(self.1.fetch_add(1, Ordering::Relaxed));
        if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(&self.0) }
    }
}

impl<F: Fn(usize) -> bool + Send + Sync> Writer for Failing<F> {
    fn replace(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        self.disk()?.replace(file, bytes)
    }
    fn create(&self, file: &WorkspacePath, bytes: &[u8]) -> io::Result<()> {
        self.disk()?.create(file, bytes)
    }
    fn rename(&self, from: &WorkspacePath, to: &WorkspacePath) -> io::Result<()> {
        self.disk()?.rename(from, to)
    }
    fn remove(&self, file: &WorkspacePath) -> io::Result<()> {
        self.disk()?.remove(file)
    }
    fn read(&self, file: &WorkspacePath, limit: usize) -> io::Result<Vec<u8>> {
        self.0.read(file, limit)
    }
    fn try_lock(&self, file: &WorkspacePath) -> io::Result<Option<Box<dyn Send>>> {
        self.0.try_lock(file)
    }
    fn check_replace(&self, file: &WorkspacePath) -> io::Result<()> {
        self.0.check_replace(file)
    }
    fn check_name(&self, path: &WorkspacePath) -> io::Result<()> {
        self.0.check_name(path)
    }
    fn sweep(&self, folder: &WorkspacePath) -> io::Result<()> {
        self.0.sweep(folder)
    }
    fn remove_folder(&self, folder: &WorkspacePath) -> io::Result<()> {
        self.0.remove_folder(folder)
    }
}

fn ends() -> [Contents; 2] {
    let scene = Scene::new();
    let before = scene.contents();
    scene.apply(|number| number >= WRITES).unwrap();
    [before, scene.contents()]
}

#[test]
fn a_failure_of_any_write_changes_nothing() {
    let [before, _] = ends();
    for write in 0..WRITES {
        let scene = Scene::new();
        let error = scene.apply(|number| number == write).unwrap_err();
        assert!(error.to_string().contains("no file was changed"), "{error}");
        assert_eq!((scene.contents(), scene.is_unfinished()), (before.clone(), false));

        // On a disk that stays full, taking back fails too.
        scene.apply(|number| number >= write).unwrap_err();
        assert_eq!(scene.is_unfinished(), write > 0);
        scene.undo(|_| false).ok();
        assert_eq!(scene.contents(), before);
    }
}

#[test]
fn after_a_kill_at_any_write_the_plan_can_be_finished_or_undone() {
    let [before, after] = ends();
    for (write, is_undoing, finishes) in
        (0..WRITES * 4).map(|it| (it / 4, it & 1 == 1, it & 2 == 2))
    {
        let scene = Scene::new();
        if is_undoing {
            scene.apply(|_| false).unwrap();
        }
        scene.kill(write, is_undoing);
        if finishes { scene.apply(|_| false) } else { scene.undo(|_| false) }.unwrap();
        assert_eq!(
            &scene.contents(),
            if finishes { &after } else { &before },
            "{write}, {is_undoing}"
        );
        assert!(!scene.is_unfinished());
    }
}

#[test]
fn an_unfinished_plan_holds_up_others_and_keeps_what_was_saved_since() {
    let scene = Scene::new();
    scene.kill(2, false);
    let ((snapshot, writer), task) = (scene.open(), Task::default());
    let other = crate::plan_move(&snapshot, "e.png", "g.png", &task).unwrap().plan;
    let refused = scene.journal.apply(&other, &snapshot, &writer, &yes, &task);
    assert!(matches!(refused, Err(EditError::Plan(PlanError::Unfinished { .. }))));

    fs::write(scene.folder.path().join("a.md"), "mine").unwrap();
    assert_eq!(scene.undo(|_| false).unwrap().kept, ["a.md"]);
    assert_eq!(fs::read(scene.folder.path().join("a.md")).unwrap(), b"mine");
}

#[test]
fn the_last_plan_is_undone_once_and_only_while_its_files_are_unchanged() {
    let (scene, [before, after]) = (Scene::new(), ends());
    scene.apply(|_| false).unwrap();
    let moved = scene.folder.path().join("x/y/d/c.md");
    fs::write(&moved, "mine").unwrap();
    assert!(matches!(scene.undo(|_| false), Err(EditError::Plan(PlanError::Stale(_)))));
    fs::write(&moved, "xc").unwrap();
    assert_eq!(scene.contents(), after);
    scene.undo(|_| false).unwrap();
    assert_eq!(scene.contents(), before);
    assert!(matches!(scene.undo(|_| false), Err(EditError::Plan(PlanError::NoRecord))));
}
