//! The problems of the page.

use std::collections::BTreeMap;

use crate::Tree;
use aeromd_graph::{Evidence, Snapshot};

use super::data::Problem;
use super::quotes::Quotes;

/// Gives each problem its line, and the node that its reference leads to.
pub(super) fn placed(
    snapshot: &Snapshot,
    problems: &[aeromd_graph::Problem],
    tree: &Tree,
    quotes: &mut Quotes,
) -> Vec<Problem> {
    let target =
        |it: Evidence| Some((it.range.start, tree.position(it.resolution.target()?.as_str())?));
    let mut placed = Vec::new();
    for in_file in problems.chunk_by(|a, b| a.path == b.path) {
        let path = &in_file[0].path;
        let references = snapshot.references(path).into_iter().flat_map(|found| found.items);
        let targets: BTreeMap<_, _> = references.filter_map(target).collect();
        for problem in in_file {
            if let Some(file) = tree.position(path.as_str()) {
                quotes.want(file, problem.range);
            }
            placed.push(Problem {
                path: path.clone(),
                line: problem.range.start.line + 1,
                code: problem.code,
                severity: problem.severity,
                message: problem.message.clone(),
                target: targets.get(&problem.range.start).copied(),
            });
        }
    }
    placed
}
