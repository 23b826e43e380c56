//! The resolution rules, as tiny workspaces. To add a case, add one entry to a table:
//!
//! ```text
//! name: ["path" = "text", ...] => ["source -> target", "path: problem-code", "path: excluded"];
//! ```
//!
//! The right side lists every edge, every reference problem and every excluded reference, sorted.

use aeromd_graph::Resolution;

macro_rules! cases {
    ($($name:ident: [$($path:literal = $text:literal),* $(,)?] => [$($line:literal),* $(,)?];)*) => {
        $(#[test]
        fn $name() {
            super::check(&[$(($path, $text)),*], &[$($line),*]);
        })*
    };
}

mod discovery;
mod javascript;
mod markdown;
mod python;
mod rust;

fn check(files: &[(&str, &str)], expected: &[&str]) {
    let snapshot = crate::open(files);
    let mut found = crate::edges(&snapshot);
    for path in snapshot.files() {
        let problems = snapshot.problems(&path).unwrap().items;
        found.extend(problems.iter().map(|problem| format!("{path}: {}", problem.code)));
        let references = snapshot.references(&path).unwrap().items;
        let excluded = references.iter().filter(|it| it.resolution == Resolution::Excluded);
        found.extend(excluded.map(|_| format!("{path}: excluded")));
    }
    found.sort();
    assert_eq!(found, expected);
}
