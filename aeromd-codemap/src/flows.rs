//! The functions at which a repository's longest chains of calls start.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Scope, Task, WorkspacePath};
use aeromd_graph::{FileCategory, Role};
use aeromd_symbols::dead::Life;
use aeromd_symbols::{Certainty, Symbol, SymbolError, SymbolGraph, SymbolId, SymbolKind};

const DEEPEST: usize = 4;
/// A flow has at least this many functions besides its first.
const FEWEST_STEPS: usize = 2;

/// A function that no other calls, with the nearest functions that it leads to.
pub(crate) struct Flow {
    pub(crate) start: Symbol,
    pub(crate) steps: Vec<SymbolId>,
}

fn is_own(path: &WorkspacePath) -> bool {
    Role::of(path) == Role::Code && FileCategory::of(path).is_none()
}

/// Up to `count` flows, each of which adds the most functions to those before it.
pub(crate) fn find(
    graph: &SymbolGraph,
    scope: &Scope,
    count: usize,
    task: &Task,
) -> Result<Vec<Flow>, SymbolError> {
    let inventory = graph.inventory(&Scope::default(), task)?;
    let is_function = |it: &&Symbol| {
        matches!(it.kind, SymbolKind::Function | SymbolKind::Method) && is_own(&it.path)
    };
    let functions =
        BTreeMap::from_iter(inventory.symbols.iter().filter(is_function).map(|it| (&it.id, it)));
    let mut callees = BTreeMap::<_, Vec<_>>::new();
    for call in
        inventory.uses.iter().filter(|it| it.kind.is_call() && it.certainty == Certainty::Exact)
    {
        let caller = call.within.as_ref().filter(|it| functions.contains_key(it));
        let callee = call.targets.iter().find(|it| functions.contains_key(it));
        if let Some((caller, callee)) = caller.zip(callee).filter(|(a, b)| a != b) {
            callees.entry(caller).or_default().push(callee);
        }
    }

    let called = BTreeSet::from_iter(callees.values().flatten().copied());
    let starts = callees.keys().filter(|it| !called.contains(*it)).map(|it| functions[it]);
    let flow = |start: &Symbol| Flow { start: start.clone(), steps: reached(&callees, &start.id) };
    let mut flows = Vec::from_iter(starts.filter(|it| scope.contains(&it.path)).map(flow));
    let liveness = match graph.liveness(task) {
        Err(SymbolError::NoEntry) => None,
        found => Some(found?),
    };

    let (mut chosen, mut covered) = (Vec::new(), BTreeSet::new());
    while chosen.len() < count {
        let news = |flow: &Flow| flow.steps.iter().filter(|it| !covered.contains(*it)).count();
        let best = (0..flows.len()).min_by_key(|&it| Reverse(news(&flows[it])));
        let Some(best) = best.filter(|&it| news(&flows[it]) >= FEWEST_STEPS) else { break };
        let flow = flows.remove(best);
        let life = liveness.as_ref().map(|it| it.why(&flow.start, task)).transpose()?;
        if life.is_none_or(|(life, _)| !matches!(life, Life::Dead | Life::OnlyTests)) {
            covered.extend(flow.steps.iter().cloned());
            chosen.push(flow);
        }
    }
    Ok(chosen)
}

/// The functions within a few calls of one, nearest first.
fn reached(callees: &BTreeMap<&SymbolId, Vec<&SymbolId>>, start: &SymbolId) -> Vec<SymbolId> {
    let (mut seen, mut level, mut all) = (BTreeSet::from([start]), vec![start], Vec::new());
    for _ in 0..DEEPEST {
        let next = level.iter().filter_map(|it| callees.get(it)).flatten().copied();
        level = next.filter(|it| seen.insert(it)).collect();
        all.extend(level.iter().copied().cloned());
    }
    all
}
