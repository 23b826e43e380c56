//! The edit crate's tests, in one binary so that they link once.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod apply;
mod c_family;
mod dead;
mod declarations;
mod doubts;
mod fixes;
mod harm;
mod journal;
mod letter_case;
mod moves;
mod python;
mod renames;
mod repairs;
mod sites;
mod workspaces;

use std::collections::BTreeMap;

use std::sync::Arc;

use aeromd_core::{Approval, LineIndex, MemoryStore, Position, Task, Writer};
use aeromd_edit::{Applied, Concern, Document, EditError, EditPlan, Journal, Location, Preview};
use aeromd_graph::{Snapshot, Workspace};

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

/// Where `text` first starts in a file.
fn position(snapshot: &Snapshot, path: &str, text: &str) -> Position {
    let source = snapshot.read(path).unwrap();
    LineIndex::new(source.as_str()).position(source.as_str().find(text).unwrap() as u32)
}

fn plan_move(snapshot: &Snapshot, from: &str, to: &str, task: &Task) -> Result<Preview, EditError> {
    aeromd_edit::plan_moves(snapshot, &[(from, to)], task)
}

/// Writes a plan, with a journal of its own.
fn write(
    plan: &EditPlan,
    snapshot: &Snapshot,
    writer: &dyn Writer,
    approval: &dyn Approval,
    task: &Task,
) -> Result<Applied, EditError> {
    Journal::new(Arc::new(MemoryStore::default())).apply(plan, snapshot, writer, approval, task)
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
    let line = |location: &Location| match &location.document {
        Document::Path(path) => format!("{path}:{}", location.range.start.line + 1),
        Document::Uri(uri) => uri.clone(),
    };
    locations.iter().map(line).collect::<Vec<_>>().join(" ")
}

/// A workspace before and after an edit, from one text. Each file starts with `--- path`, and what
/// changes, in a path too, is written `«old→new»`.
struct Sketch {
    before: Snapshot,
    after: BTreeMap<String, String>,
}

impl Sketch {
    fn new(sketch: &str) -> Self {
        let side = |place: usize| {
            let parts = sketch.split(['«', '»']).enumerate();
            let whole: String =
                parts.map(|(at, it)| it.split('→').nth(place * (at % 2)).unwrap()).collect();
            let files = whole.split("--- ").skip(1).map(|it| it.split_once('\n').unwrap());
            let files = files.filter(|(path, _)| !path.is_empty());
            BTreeMap::from_iter(files.map(|(path, text)| (path.to_owned(), text.to_owned())))
        };
        Self { before: Workspace::from_files(side(0)).unwrap().snapshot(), after: side(1) }
    }

    /// Holds a plan to the sketch, and gives the place of each concern, as in `a.py:2`.
    #[track_caller]
    fn check(&self, preview: &Preview) -> Vec<String> {
        let edited = after(&self.before, preview);
        let found =
            edited.files().into_iter().map(|it| (it.to_string(), text(&edited, it.as_str())));
        assert_eq!(BTreeMap::from_iter(found), self.after, "{:?}", preview.concerns);
        places(&preview.concerns)
    }
}

fn places(concerns: &[Concern]) -> Vec<String> {
    concerns
        .iter()
        .map(|it| format!("{}:{}", it.path, it.range.map_or(0, |it| it.start.line + 1)))
        .collect()
}
