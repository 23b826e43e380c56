use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::channel;

use aeromd::Freshness;
use aeromd::{CancelToken, Delta, Task, Watcher, Workspace};

struct Watched {
    folder: tempfile::TempDir,
    workspace: Workspace,
    watcher: Watcher,
}

impl Watched {
    fn new(watcher: Watcher) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join(".git/info")).unwrap();
        fs::create_dir_all(folder.path().join("node_modules")).unwrap();
        let mut watched = Self { workspace: Workspace::open(&folder).unwrap(), folder, watcher };
        watched.write("home.md", "[[a]] [[b]]");
        watched.write("docs/deep/a.md", "");
        watched.sync();
        watched
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Passes the barrier, and compares the result with a fresh build.
    fn sync(&mut self) -> Delta {
        let before = self.workspace.snapshot();
        let delta = self.watcher.sync(&mut self.workspace, &Task::default()).unwrap();
        let fresh = Workspace::open(&self.folder).unwrap().snapshot();
        assert_eq!(self.workspace.snapshot().graph(), fresh.graph());
        assert_eq!(delta, fresh.changes_since(&before));
        delta
    }

    fn live_through_a_working_day(&mut self) {
        // An atomic save.
        self.write("home.md~", "[[b]] [[a]]");
        self.rename("home.md~", "home.md");
        assert_eq!(self.sync().changed_nodes, ["home.md"]);

        // A folder is renamed, and then changed under its new name.
        self.rename("docs", "guide");
        assert_eq!(self.sync().added_nodes[0].id, "guide/deep/a.md");
        self.write("guide/deep/b.md", "");
        assert_eq!(self.sync().added_edges.len(), 1);

        // A branch switch replaces a folder by one of the same name, which must be watched anew.
        fs::remove_dir_all(self.path("guide")).unwrap();
        self.write("guide/deep/a.md", "[[home]]");
        self.write("new/er/b.md", "");
        self.sync();
        self.write("guide/deep/a.md", "[[b]]   ");
        assert_eq!(self.sync().changed_nodes, ["guide/deep/a.md"]);

        // A folder is ignored and then taken back.
        self.write(".git/info/exclude", "new");
        assert_eq!(self.sync().removed_nodes, ["new/er/b.md"]);
        self.write(".git/info/exclude", "");
        self.sync();
        self.write("new/er/c.md", "");
        assert_eq!(self.sync().added_nodes.len(), 1);
        assert!(self.sync().is_empty());
    }
}

#[test]
fn every_write_before_the_barrier_is_seen() {
    let mut watched = Watched::new(Watcher::default());
    watched.live_through_a_working_day();
    assert_eq!(watched.watcher.freshness() == Freshness::Watching, cfg!(target_os = "linux"));
}

#[test]
fn when_watches_run_out_it_sweeps_and_says_so() {
    let mut watched = Watched::new(Watcher::default().max_watches(4));
    watched.live_through_a_working_day();
    assert!(matches!(watched.watcher.freshness(), Freshness::Sweeping { .. }));
}

#[test]
fn a_flood_of_events_ends_in_the_right_graph() {
    // While the callback blocks, the system's queue fills and then drops events.
    let (release, blocked) = channel::<()>();
    let blocked = Mutex::new(blocked);
    let mut watched = Watched::new(
        Watcher::default().on_change(move || blocked.lock().unwrap().recv().unwrap_or_default()),
    );
    for round in 0..10_000 {
        watched.write(&format!("docs/{}.md", round % 5000), "[[home]]");
    }
    watched.write("late/b.md", "");
    drop(release);
    assert_eq!(watched.sync().added_nodes.len(), 5001);
    watched.write("late/c.md", "");
    assert_eq!(watched.sync().added_nodes.len(), 1);
}

#[test]
fn a_root_is_followed_by_its_path_when_a_folder_above_is_replaced() {
    let top = tempfile::tempdir().unwrap();
    let (parent, root) = (top.path().join("parent"), top.path().join("parent/root"));
    let write = |name: &str| {
        fs::create_dir_all(root.join("docs")).unwrap();
        fs::write(root.join("docs").join(name), "").unwrap();
    };
    write("old.md");
    let (mut workspace, mut watcher) = (Workspace::open(&root).unwrap(), Watcher::default());
    let mut sync = || {
        watcher.sync(&mut workspace, &Task::default()).unwrap();
        (workspace.snapshot().files(), workspace.snapshot().coverage().is_complete())
    };
    assert_eq!(sync().0, ["docs/old.md"]);
    for is_seen_gone in [false, true] {
        fs::rename(&parent, top.path().join(format!("{is_seen_gone}"))).unwrap();
        if is_seen_gone {
            assert_eq!(sync(), (Vec::new(), false));
        }
        write("new.md");
        assert_eq!(sync().0, ["docs/new.md"]);
        write("newer.md");
        assert_eq!(sync().0, ["docs/new.md", "docs/newer.md"]);
    }
}

#[test]
fn a_cancelled_sync_loses_no_change() {
    let mut watched = Watched::new(Watcher::default());
    watched.write("b.md", "");
    let token = CancelToken::default();
    token.cancel();
    watched.watcher.sync(&mut watched.workspace, &Task::default().cancelled_by(token)).unwrap_err();
    assert_eq!(watched.sync().added_nodes[0].id, "b.md");
}

#[cfg(target_os = "linux")]
#[test]
fn excluded_folders_are_not_watched() {
    let (wake, woken) = channel();
    let mut watched = Watched::new(Watcher::default().on_change(move || wake.send(()).unwrap()));
    watched.write("node_modules/a.md", "");
    watched.sync();
    assert!(woken.try_recv().is_err());
    watched.write("b.md", "");
    woken.recv().unwrap();
}

#[test]
fn an_ignore_file_above_the_root_is_followed() {
    let (mut watched, task) = (Watched::new(Watcher::default()), Task::default());
    let mut inner = Workspace::open(watched.path("docs")).unwrap();
    watched.watcher = Watcher::default();
    watched.watcher.sync(&mut inner, &task).unwrap();
    watched.write(".gitignore", "/docs/deep");
    assert_eq!(watched.watcher.sync(&mut inner, &task).unwrap().removed_nodes.len(), 1);
}
