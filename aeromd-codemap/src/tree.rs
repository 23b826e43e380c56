//! Arranges the flat list of traces as the tree that their `children` describe.

use std::collections::HashMap;

use crate::{Codemap, CodemapError, FORMAT_VERSION, Trace};

const MOST_TRACES: usize = 200;
const MOST_LOCATIONS: usize = 50;
const MOST_EDGES: usize = 1000;

/// A trace's place in the tree.
pub(crate) struct Placed {
    /// Its place in the list.
    pub(crate) trace: usize,
    pub(crate) parent: Option<usize>,
    pub(crate) label: String,
}

#[derive(Default)]
pub(crate) struct Tree {
    /// Every trace once, each before its children.
    pub(crate) order: Vec<Placed>,
    /// What keeps the traces from being a tree.
    pub(crate) faults: Vec<String>,
}

/// Refuses a map of another version, or one past the limits.
pub(crate) fn check_size(map: &Codemap) -> Result<(), CodemapError> {
    let fault = if map.version != FORMAT_VERSION {
        format!(
            "has format version `{}`; only {FORMAT_VERSION} is read, so upgrade or convert it",
            map.version
        )
    } else if map.traces.len() > MOST_TRACES || map.edges.len() > MOST_EDGES {
        format!("has more than {MOST_TRACES} traces or {MOST_EDGES} edges; split it")
    } else if map.traces.iter().any(|it| it.locations.len() > MOST_LOCATIONS) {
        format!("has a trace with more than {MOST_LOCATIONS} locations; split that")
    } else {
        return Ok(());
    };
    Err(CodemapError::Invalid(fault))
}

impl Tree {
    /// A child stays with the first parent that names it, and a link that would close a loop is dropped.
    pub(crate) fn new(traces: &[Trace]) -> Self {
        let (mut tree, mut by_id) = (Self::default(), HashMap::new());
        for (place, trace) in traces.iter().enumerate() {
            if *by_id.entry(&trace.id).or_insert(place) != place {
                tree.faults.push(format!("two traces have the id `{}`", trace.id));
            }
        }
        let (mut parents, mut children) =
            (vec![None; traces.len()], vec![Vec::new(); traces.len()]);
        for (place, trace) in traces.iter().enumerate() {
            for &child in trace.children.iter().filter_map(|id| by_id.get(id)) {
                if std::iter::successors(Some(place), |&it| parents[it]).any(|it| it == child) {
                    tree.faults.push(format!("`{}` is its own ancestor", traces[child].id));
                } else if parents[child].is_none() {
                    parents[child] = Some(place);
                    children[place].push(child);
                }
            }
        }
        tree.faults.dedup();

        let tops: Vec<_> = (0..traces.len()).filter(|&it| parents[it].is_none()).collect();
        let labelled = |siblings: &[usize], above: &str| -> Vec<_> {
            siblings.iter().enumerate().rev().map(|(at, &it)| (it, label(above, at))).collect()
        };
        let mut waiting = labelled(&tops, "");
        while let Some((trace, label)) = waiting.pop() {
            waiting.extend(labelled(&children[trace], &label));
            tree.order.push(Placed { trace, parent: parents[trace], label });
        }
        tree
    }

    /// Leaves each trace with the children that it has in this tree.
    pub(crate) fn prune(&self, traces: &mut [Trace]) {
        traces.iter_mut().for_each(|it| it.children.clear());
        for Placed { trace, parent, .. } in &self.order {
            let id = traces[*trace].id.clone();
            parent.iter().for_each(|&parent| traces[parent].children.push(id.clone()));
        }
    }
}

/// Numbers and letters take turns: 1, 1a, 1a1. After `z` comes `za`.
fn label(above: &str, sibling: usize) -> String {
    if above.ends_with(|c: char| c.is_ascii_digit()) {
        format!("{above}{}{}", "z".repeat(sibling / 26), char::from(b'a' + (sibling % 26) as u8))
    } else {
        format!("{above}{}", sibling + 1)
    }
}
