//! Plans on a file system that ignores letter case, as those of Windows and macOS do.

use std::io;

use aeromd_core::{
    ApprovalRequest, Content, DiskFiles, DiskWriter, EntryKind, Files, FolderEntry, Root, Task,
};
use aeromd_graph::{Change, Workspace};

use crate::{plan_move, write};

use crate::{on_disk, text};

/// Finds a name in any letter case, and lists it as it was made.
struct CaseBlind(DiskFiles);

impl CaseBlind {
    fn stored(&self, path: &str) -> String {
        let mut stored = Vec::new();
        for name in path.split('/') {
            let mut names = self.0.list(&stored.join("/")).into_iter().flatten().map(|it| it.name);
            stored.push(names.find(|it| it.eq_ignore_ascii_case(name)).unwrap_or(name.into()));
        }
        stored.join("/")
    }
}

impl Files for CaseBlind {
    fn list(&self, folder: &str) -> io::Result<Vec<FolderEntry>> {
        self.0.list(&self.stored(folder))
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.0.kind(&self.stored(path))
    }

    fn read(&self, file: &str, limit: usize) -> io::Result<Content> {
        self.0.read(&self.stored(file), limit)
    }
}

fn open() -> (tempfile::TempDir, Workspace) {
    let (folder, _) = on_disk(&[("home.md", "[a](docs/setup.md)"), ("docs/setup.md", "")]);
    let files = CaseBlind(DiskFiles::open(&folder).unwrap());
    let root = Root::new("root", files).located_at(folder.path().to_str().unwrap());
    (folder, Workspace::builder().root(root).open().unwrap())
}

#[test]
fn a_file_or_a_folder_can_change_its_case_alone() {
    for (from, to, file) in
        [("docs/setup.md", "docs/Setup.md", "docs/Setup.md"), ("docs", "Docs", "Docs/setup.md")]
    {
        let ((_folder, mut workspace), task) = (open(), Task::default());
        let snapshot = workspace.snapshot();
        let plan = plan_move(&snapshot, from, to, &task).unwrap().plan;
        let writer = DiskWriter::new(snapshot.roots());
        let applied =
            write(&plan, &snapshot, &writer, &|_: &ApprovalRequest<'_>| true, &task).unwrap();
        workspace.apply_all(applied.paths().into_iter().map(Change::reload), &task).unwrap();
        assert_eq!(workspace.snapshot().files(), [file, "home.md"]);
        assert_eq!(text(&workspace.snapshot(), "home.md"), format!("[a]({file})"));
    }
}

#[test]
fn another_spelling_of_a_name_that_is_taken_is_refused() {
    let (_folder, workspace) = open();
    for (from, to, taken) in [
        ("home.md", "docs/SETUP.md", "docs/setup.md"),
        ("home.md", "Docs/home.md", "docs"),
        ("docs/setup.md", "Docs/Setup.md", "docs"),
    ] {
        let error = plan_move(&workspace.snapshot(), from, to, &Task::default()).unwrap_err();
        assert!(error.to_string().starts_with(&format!("`{taken}` already exists")), "{error}");
    }
}
