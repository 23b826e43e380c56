//! What may have been meant by a path or a name that is not there.

use aeromd_core::{Order, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_symbols::SymbolGraph;

use crate::{Query, Searcher};

const SHOWN: usize = 5;
const FILES_PARSED: usize = 12;
const LEAST_LIKENESS: f64 = 0.8;
const LONGEST_NAME: usize = 256;

/// Up to five files whose paths are spelled most like `missing`, nearest first.
pub fn nearest_paths(snapshot: &Snapshot, missing: &str) -> Vec<WorkspacePath> {
    let missing = &missing[..missing.floor_char_boundary(LONGEST_NAME)];
    nearest(missing, files_like(snapshot, missing))
        .iter()
        .filter_map(|it| snapshot.path(it).ok())
        .collect()
}

impl Searcher {
    /// The same with the ids of symbols among them.
    pub fn nearest_names(&self, graph: &SymbolGraph, missing: &str, task: &Task) -> Vec<String> {
        let (snapshot, missing) =
            (graph.snapshot(), &missing[..missing.floor_char_boundary(LONGEST_NAME)]);
        let word = missing.rsplit(['/', '.', ':', '#']).next().unwrap_or(missing);
        let hits = self
            .search(snapshot, &Query::new(missing).max_results(FILES_PARSED), task)
            .map(|it| it.hits);
        let symbols = hits
            .iter()
            .flatten()
            .filter_map(|it| graph.declarations(&it.id, task))
            .flat_map(|it| it.1);
        let symbols = symbols.map(|it| (likeness(word, &it.name), it.id.to_string()));
        nearest(missing, files_like(snapshot, missing).chain(symbols))
    }
}

fn likeness(typed: &str, known: &str) -> f64 {
    strsim::jaro_winkler(&typed.to_lowercase(), &known.to_lowercase())
}

fn files_like(snapshot: &Snapshot, missing: &str) -> impl Iterator<Item = (f64, String)> {
    let name = missing.rsplit('/').next().unwrap_or(missing);
    snapshot.files().into_iter().map(move |it| (likeness(name, it.name()), it.to_string()))
}

fn nearest(missing: &str, known: impl Iterator<Item = (f64, String)>) -> Vec<String> {
    let near = known.filter(|it| it.0 >= LEAST_LIKENESS);
    // Among namesakes, the rest of what was typed decides.
    let mut near: Vec<_> =
        near.map(|(last, id)| (last + strsim::sorensen_dice(missing, &id) / 10.0, id)).collect();
    near.order_by(|a, b| b.0.total_cmp(&a.0));
    near.into_iter().take(SHOWN).map(|it| it.1).collect()
}
