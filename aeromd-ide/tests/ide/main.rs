//! The IDE crate's tests, in one binary so that they link once.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod links;
#[cfg(feature = "python")]
mod python;

use aeromd_core::LineIndex;
use aeromd_graph::{Snapshot, Workspace};
use aeromd_ide::Place;

type Files<'a> = &'a [(&'a str, &'a str)];

fn open(files: Files<'_>) -> Snapshot {
    Workspace::from_files(files.iter().copied()).unwrap().snapshot()
}

/// The place where `text` first starts in a file.
fn place(snapshot: &Snapshot, path: &str, text: &str) -> Place {
    let source = snapshot.read(path).unwrap();
    let offset = source.as_str().find(text).unwrap() as u32;
    Place::new(snapshot, path, LineIndex::new(source.as_str()).position(offset)).unwrap()
}
