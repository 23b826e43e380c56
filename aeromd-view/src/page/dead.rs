//! The dead code of the page, and what keeps the rest alive.

use std::collections::{BTreeMap, HashMap};

use aeromd_changes::ChangeError;
use aeromd_core::{Position, Task, WorkspacePath};
use aeromd_symbols::dead::{DeadItem, Life, Liveness, Step};
use aeromd_symbols::{SymbolError, SymbolGraph, SymbolId};
use serde::Serialize;

use crate::Tree;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Dead {
    items: Vec<Item>,
    unused_exports: Vec<Item>,
    undeclared: Vec<Item>,
    only_tests: Vec<Item>,
    /// The last step of a shortest way from an entry to each node of code.
    steps: BTreeMap<usize, LastStep>,
    /// Why there is no answer, if there is none.
    failure: Option<String>,
}

#[derive(Serialize)]
struct Item {
    path: WorkspacePath,
    line: u32,
    /// Its symbol, or else its file.
    node: Option<usize>,
    /// Such as ``function `spare` ``.
    text: String,
    doubt: Option<String>,
}

/// How alive a node is, the node before it unless it is an entry, and how that leads to it.
#[derive(Serialize)]
struct LastStep(Life, Option<usize>, String);

/// The nodes of files and of declarations, as answers about dead code name them.
struct Nodes<'a> {
    tree: &'a Tree,
    by_place: HashMap<(WorkspacePath, Position), usize>,
}

impl Nodes<'_> {
    fn at(&self, path: &WorkspacePath, start: Option<Position>) -> Option<usize> {
        let symbol = start.and_then(|it| self.by_place.get(&(path.clone(), it)));
        symbol.copied().or_else(|| self.tree.position(path.as_str()))
    }

    fn of(&self, step: &Step) -> Option<usize> {
        self.at(&step.path, step.name.as_ref().map(|_| step.range.start))
    }

    fn item(&self, item: DeadItem) -> Item {
        Item {
            node: self.at(&item.path, item.name.as_ref().map(|_| item.range.start)),
            line: item.range.start.line + 1,
            text: item.to_string(),
            path: item.path,
            doubt: item.doubt,
        }
    }

    fn last_step(&self, node: usize, life: Life, way: &[Step]) -> LastStep {
        // What a function declares lives and dies with it, and has no step of its own.
        let own = way.iter().position(|it| self.of(it) == Some(node));
        let previous = way[..own.unwrap_or(way.len())].iter().rev().find_map(|it| self.of(it));
        LastStep(life, previous, own.map_or("is part of it", |it| &way[it].reason).into())
    }
}

impl Dead {
    /// `numbers` has the node of each declaration.
    pub(super) fn read(
        graph: &SymbolGraph,
        tree: &Tree,
        numbers: &HashMap<SymbolId, usize>,
        task: &Task,
    ) -> Result<Self, ChangeError> {
        if numbers.is_empty() {
            return Ok(Self::without("the page has no symbols"));
        }
        match graph.liveness(task) {
            Err(error @ SymbolError::NoEntry) => Ok(Self::without(&error.to_string())),
            liveness => Ok(Self::of(&liveness?, tree, numbers, task)),
        }
    }

    fn without(cause: &str) -> Self {
        Self { failure: Some(format!("Dead code was not sought: {cause}.")), ..Self::default() }
    }

    fn of(
        liveness: &Liveness,
        tree: &Tree,
        numbers: &HashMap<SymbolId, usize>,
        task: &Task,
    ) -> Self {
        let graph = liveness.symbol_graph();
        let declared = |path: WorkspacePath| Some((graph.declarations(&path, task)?.1, path));
        let files = Vec::from_iter(graph.snapshot().files().into_iter().filter_map(declared));
        let mut nodes = Nodes { tree, by_place: HashMap::new() };
        for symbol in files.iter().flat_map(|it| &it.0) {
            let Some(&number) = numbers.get(&symbol.id) else { continue };
            for range in [symbol.range, symbol.selection_range] {
                nodes.by_place.entry((symbol.path.clone(), range.start)).or_insert(number);
            }
        }

        let mut best = BTreeMap::new();
        for (symbols, path) in &files {
            let own = tree.position(path.as_str()).zip(liveness.why_file(path));
            let each = symbols.iter().zip(liveness.why_each(path));
            let each = each.filter_map(|(it, way)| Some((*numbers.get(&it.id)?, way)));
            for (node, (life, way)) in own.into_iter().chain(each) {
                // Of overloads, the one that is most alive and nearest to an entry speaks for all.
                let rank = (life, way.len());
                if best.get(&node).is_none_or(|(known, _)| rank < *known) {
                    best.insert(node, (rank, nodes.last_step(node, life, &way)));
                }
            }
        }
        let report = liveness.report();
        let [items, unused_exports, undeclared, only_tests] =
            [report.items, report.unused_exports, report.undeclared, report.only_tests]
                .map(|list| list.into_iter().map(|it| nodes.item(it)).collect());
        let steps = best.into_iter().map(|(node, (_, step))| (node, step)).collect();
        Self { items, unused_exports, undeclared, only_tests, steps, failure: None }
    }
}
