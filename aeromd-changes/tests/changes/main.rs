//! Each case is a tiny workspace, some edits and the expected answer. What needs Git is tried
//! through the command line.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod api;
mod broken;
mod diff;
mod impact;

use aeromd_changes::Changes;
use aeromd_graph::{Change, Workspace};

/// A path, a part of its text and what takes that part's place. No part makes a new file, and no
/// part with no replacement deletes one.
type Replacement<'a> = (&'a str, &'a str, &'a str);

fn changes(files: &[(&str, &str)], edits: &[Replacement<'_>]) -> Changes {
    let mut workspace = Workspace::from_files(files.iter().copied()).unwrap();
    let base = workspace.snapshot();
    for &(path, old, new) in edits {
        let change = match (old, new) {
            ("", "") => Change::delete(path),
            ("", text) => Change::write(path, text),
            _ => {
                let text = workspace.snapshot().read(path).unwrap().into_string();
                assert!(text.contains(old), "{path} lacks {old}");
                Change::write(path, text.replace(old, new))
            }
        };
        workspace.apply(change).unwrap();
    }
    Changes::between(&base, &workspace.snapshot(), &Default::default()).unwrap()
}
