//! Maps that the symbol graph writes, with no model.

use aeromd_core::Task;
use aeromd_symbols::{Certainty, Symbol, SymbolGraph, UseSite};

use crate::cited::spelled;
use crate::{Codemap, CodemapError, Edge, Location, Mode, ModelInfo, Report, Trace, verify};

/// A map with more steps explains nothing.
const MOST_TRACES: usize = 30;
const LONGEST_PATH: u32 = 12;
const LONGEST_SUMMARY: usize = 300;

/// The calls that a [symbol](aeromd_symbols::Subject::Named) makes, to a depth and nearest first.
/// Each summary is the start of a doc comment, or else a signature.
///
/// # Errors
/// If no symbol fits or several do, or the task is stopped.
pub fn map_calls(
    graph: &SymbolGraph,
    entry: &str,
    depth: u32,
    task: &Task,
) -> Result<Report, CodemapError> {
    let found = graph.callees(entry, depth, task)?;
    let Some(start) = found.symbols.first() else {
        return Err(CodemapError::NotFound(entry.into()));
    };
    let mut report =
        drawn(graph, &format!("What does {} call?", start.id.name()), start, &found.sites, task)?;
    let unknown = found.unresolved.len();
    report
        .warnings
        .extend((unknown > 0).then(|| format!("the targets of {unknown} calls are not known")));
    Ok(report)
}

/// A shortest chain of calls from one symbol to another.
///
/// # Errors
/// If an end fits no symbol or several, or no chain is known.
pub fn map_call_path(
    graph: &SymbolGraph,
    from: &str,
    to: &str,
    task: &Task,
) -> Result<Report, CodemapError> {
    let found = graph.call_path(from, to, LONGEST_PATH, task)?;
    let ([start, .., end], [_, ..]) = (&found.symbols[..], &found.sites[..]) else {
        return Err(CodemapError::NoPath {
            from: from.into(),
            to: to.into(),
            unresolved: found.unresolved.len(),
        });
    };
    drawn(
        graph,
        &format!("How does {} come to call {}?", start.id.name(), end.id.name()),
        start,
        &found.sites,
        task,
    )
}

fn drawn(
    graph: &SymbolGraph,
    query: &str,
    start: &Symbol,
    calls: &[UseSite],
    task: &Task,
) -> Result<Report, CodemapError> {
    let mut map = Codemap::new(query, vec![step(graph, start, 0, task)]);
    map.model = ModelInfo::new("aeromd", "the symbol graph", Mode::Local);
    let (mut symbols, mut is_cut) = (vec![start.clone()], false);
    for call in calls {
        let holds = |symbol: &Symbol| {
            symbol.path == call.path
                && (symbol.range.start..symbol.range.end).contains(&call.range.start)
        };
        // A call of a base's method, or of a class, goes on in what it was followed to.
        let within = || call.within.as_ref().and_then(|id| graph.find(id, task).ok()?.items.pop());
        let caller = symbols.iter().rposition(holds).or_else(|| {
            let (inner, last) = (within()?, symbols.len() - 1);
            link(&mut map, &mut symbols, last, inner, graph, task)
        });
        let Some((caller, target)) = caller.zip(call.targets.first()) else { continue };
        let Some(callee) = graph.find(target, task)?.items.into_iter().find(|it| it.id == *target)
        else {
            continue;
        };
        let edges = map.edges.len();
        is_cut |= link(&mut map, &mut symbols, caller, callee, graph, task).is_none();
        if let Some(edge) = map.edges.get_mut(edges).filter(|_| call.certainty != Certainty::Exact)
        {
            edge.label = Some("may call".into());
        }
    }
    let mut report = verify(graph.snapshot(), map, task)?;
    report
        .warnings
        .extend(is_cut.then(|| format!("only the nearest {MOST_TRACES} functions are shown")));
    Ok(report)
}

/// Adds an edge, and a trace for its end if that is new. It gives the end's place, unless there is no room.
fn link(
    map: &mut Codemap,
    symbols: &mut Vec<Symbol>,
    caller: usize,
    callee: Symbol,
    graph: &SymbolGraph,
    task: &Task,
) -> Option<usize> {
    let place = symbols.iter().position(|it| it.id == callee.id).unwrap_or(symbols.len());
    if place == MOST_TRACES {
        return None;
    }
    if place == symbols.len() {
        let trace = step(graph, &callee, place, task);
        map.traces[caller].children.push(trace.id.clone());
        map.traces.push(trace);
        symbols.push(callee);
    }
    let edge = Edge::new(&map.traces[caller].id, &map.traces[place].id);
    if place != caller && map.edges.iter().all(|it| (&it.from, &it.to) != (&edge.from, &edge.to)) {
        map.edges.push(edge);
    }
    Some(place)
}

fn step(graph: &SymbolGraph, symbol: &Symbol, place: usize, task: &Task) -> Trace {
    let summary = graph.describe(symbol, task).map(|described| {
        let lines = described
            .doc
            .iter()
            .flat_map(|it| it.lines())
            .map(|it| it.trim_matches(['/', '*', '"', '\'', '!', ' ', '\t']));
        let opening = lines
            .skip_while(|it| it.is_empty())
            .take_while(|it| !it.is_empty() && !it.starts_with('@'));
        let signature =
            || format!("`{}`", Vec::from_iter(described.signature.split_whitespace()).join(" "));
        Some(Vec::from_iter(opening).join(" "))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(signature)
    });
    let summary = summary.unwrap_or_default();
    let location = Location::new(
        spelled(&symbol.path),
        symbol.range.start.line + 1,
        symbol.range.end.line + 1,
    );
    // Half a name would be one that the lines do not have.
    let start = &summary[..summary.floor_char_boundary(LONGEST_SUMMARY)];
    let summary = if start.len() < summary.len() {
        start.rsplit_once(' ').map_or(start, |it| it.0)
    } else {
        start
    };
    Trace::new(&format!("t{}", place + 1), symbol.id.name(), summary, vec![location])
}
