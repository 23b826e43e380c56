//! The IDE crate's tests, in one binary so that they link once.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod apply;
mod links;
#[cfg(all(feature = "lsp", unix))]
mod lsp;
mod moves;
mod providers;
#[cfg(feature = "python")]
mod python;
mod symbol_edits;

use aeromd_core::{LineIndex, Task};
use aeromd_graph::{Snapshot, Workspace};
use aeromd_ide::{Document, Location, Place, Preview};

type Files<'a> = &'a [(&'a str, &'a str)];

fn open(files: Files<'_>) -> Snapshot {
    Workspace::from_files(files.iter().copied()).unwrap().snapshot()
}

fn on_disk(files: &[(&str, impl AsRef<[u8]>)]) -> (tempfile::TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let workspace = Workspace::open(folder.path()).unwrap();
    (folder, workspace)
}

/// The place where `text` first starts in a file.
fn place(snapshot: &Snapshot, path: &str, text: &str) -> Place {
    let source = snapshot.read(path).unwrap();
    let offset = source.as_str().find(text).unwrap() as u32;
    Place::new(snapshot, path, LineIndex::new(source.as_str()).position(offset)).unwrap()
}

/// The workspace with a plan laid over it.
fn after(snapshot: &Snapshot, preview: &Preview) -> Snapshot {
    let task = Task::default();
    snapshot.with_changes(preview.plan.changes(snapshot, &task).unwrap(), &task).unwrap()
}

fn text(snapshot: &Snapshot, path: &str) -> String {
    snapshot.read(path).unwrap().into_string()
}

/// `a.py:1 b.py:3`, counting lines from one.
fn lines(locations: &[Location]) -> String {
    let line = |it: &Location| match &it.document {
        Document::Path(path) => format!("{path}:{}", it.range.start.line + 1),
        Document::Uri(uri) => uri.clone(),
    };
    locations.iter().map(line).collect::<Vec<_>>().join(" ")
}
