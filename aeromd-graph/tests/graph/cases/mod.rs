//! The resolution rules, as tiny workspaces. To add a case, add one entry to a table:
//!
//! ```text
//! name: ["path" = "text", ...] => ["source -> target", "path: problem-code", "path: excluded"];
//! ```
//!
//! The right side lists every edge, every reference problem and every excluded or unchecked reference, sorted.

use aeromd_core::{MemoryFiles, Root};
use aeromd_graph::{Resolution, Snapshot, Workspace};

macro_rules! cases {
    ($($name:ident: [$($path:literal = $text:literal),* $(,)?] => [$($line:literal),* $(,)?];)*) => {
        $(#[test]
        fn $name() {
            super::check(&[$(($path, $text)),*], &[$($line),*]);
        })*
    };
}

mod c;
mod conventions;
mod csharp;
mod discovery;
mod generators;
mod go;
mod java;
mod javascript;
mod markdown;
mod projects;
mod python;
mod rust;
mod sites;

fn check(files: &[(&str, &str)], expected: &[&str]) {
    // With no bit of hash, every question shares one key.
    for hash_bits in [64, 0] {
        let root = Root::new("", MemoryFiles::from_iter(files.iter().copied()));
        let workspace = Workspace::builder().root(root).hash_bits(hash_bits).open().unwrap();
        assert_eq!(findings(&workspace.snapshot()), expected, "with {hash_bits} bits of hash");
    }
}

fn findings(snapshot: &Snapshot) -> Vec<String> {
    let mut found = crate::edges(snapshot);
    for path in snapshot.files() {
        let problems = snapshot.problems(&path).unwrap().items;
        found.extend(problems.iter().map(|problem| format!("{path}: {}", problem.code)));
        for reference in snapshot.references(&path).unwrap().items {
            match reference.resolution {
                Resolution::Excluded => found.push(format!("{path}: excluded")),
                Resolution::Unchecked => found.push(format!("{path}: unchecked")),
                _ => {}
            }
        }
    }
    found.sort();
    found
}
