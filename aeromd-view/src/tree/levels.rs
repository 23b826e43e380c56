//! Lifts each edge to the one folder in which its ends part ways.

use std::collections::BTreeMap;

use super::Tree;
use crate::View;

/// How many edges lead from one child of a folder to another. Children count from zero.
pub(crate) type Level = BTreeMap<(usize, usize), usize>;

pub(super) fn levels(tree: &Tree, view: &View) -> Vec<Level> {
    let parts = tree.parts();
    let mut ranks = vec![0; parts.len()];
    for part in parts {
        part.children.iter().enumerate().for_each(|(rank, &child)| ranks[child] = rank);
    }
    let mut levels = vec![Level::new(); parts.len()];
    for edge in view.edges() {
        let ends = tree.position(&edge.source).zip(tree.position(&edge.target));
        let Some((mut source, mut target)) = ends else { continue };
        while let Some((a, b)) = parts[source].parent.zip(parts[target].parent) {
            // A folder comes before all that it holds, so the later of two cannot hold both ends.
            match a.cmp(&b) {
                std::cmp::Ordering::Greater => source = a,
                std::cmp::Ordering::Less => target = b,
                std::cmp::Ordering::Equal => {
                    *levels[a].entry((ranks[source], ranks[target])).or_default() += 1;
                    break;
                }
            }
        }
    }
    levels
}
