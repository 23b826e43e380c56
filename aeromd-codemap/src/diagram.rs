//! Draws a map. The picture is made from the traces, so no model can break it.

use std::collections::BTreeMap;

use aeromd_core::{Position, Range, Task};
use aeromd_parse::{SymbolKind, UseKind, escape_mermaid};
use aeromd_symbols::SymbolGraph;
use serde::Serialize;

use crate::cited::{self, Files};
use crate::{Codemap, Edge, Location, Step, Trace, TraceStatus, prose};

/// A Mermaid flowchart with a node for each trace. A dotted line joins a trace to its parent, and a
/// thick arrow is one that the symbol graph confirms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Flowchart {
    /// The diagram, without a code fence.
    pub content: String,
    /// Where a click on each verified node leads, by the node's name in the diagram.
    pub nodes: BTreeMap<String, Location>,
}

/// So that a map at its limits is still checked quickly.
const LOOKED_AT: usize = 4;

/// The ends of a trace's edges whose lines are in, or hold, a symbol that its own lines certainly use.
pub(crate) fn confirmed(
    graph: &SymbolGraph,
    map: &Codemap,
    from: &Trace,
    task: &Task,
) -> Vec<String> {
    let ends =
        map.edges.iter().filter(|it| it.from == from.id && it.to != from.id && from.is_verified());
    let ends: Vec<_> = ends
        .filter_map(|edge| map.traces.iter().find(|it| it.id == edge.to && it.is_verified()))
        .collect();
    let used = from.locations.iter().take(if ends.is_empty() { 0 } else { LOOKED_AT }).flat_map(
        |location| {
            let range = Range {
                start: Position::new(location.start_line - 1, 0),
                end: Position::new(location.end_line, 0),
            };
            cited::path_of(graph.snapshot(), &location.file)
                .map(|path| graph.used_in(&path, range, task))
                .unwrap_or_default()
        },
    );
    // To name a class is not to reach each of its methods.
    let used: Vec<_> = used.collect();
    let reaches = |location: &Location| {
        used.iter().any(|(kind, symbol)| {
            let declared = symbol.selection_range.start.line + 1;
            let last = if *kind == UseKind::Call { symbol.range.end.line + 1 } else { declared };
            cited::path_of(graph.snapshot(), &location.file).is_ok_and(|it| it == symbol.path)
                && location.start_line <= last
                && declared <= location.end_line
        })
    };
    ends.into_iter()
        .filter(|it| it.locations.iter().take(LOOKED_AT).any(reaches))
        .map(|it| it.id.clone())
        .collect()
}

pub(crate) fn is_confirmed(steps: &[Step], edge: &Edge) -> bool {
    steps.iter().any(|step| step.id == edge.from && step.confirmed.contains(&edge.to))
}

/// Whether both traces are verified, and the code shows a way from the first to the second.
pub(crate) fn is_supported(files: &mut Files<'_>, map: &Codemap, edge: &Edge) -> bool {
    let trace =
        |id: &String| map.traces.iter().find(|it| it.id == *id).filter(|it| it.is_verified());
    let Some((from, to)) = trace(&edge.from).zip(trace(&edge.to)) else { return false };
    let [mut from, to] = [from, to].map(|it| it.locations.iter().take(LOOKED_AT));
    edge.from != edge.to && from.any(|from| to.clone().any(|to| leads(files, from, to)))
}

/// The first names what the second declares, they are parts of one function, or the first's file
/// refers to the second's.
fn leads(files: &mut Files<'_>, from: &Location, to: &Location) -> bool {
    let (Ok(source), Ok(target)) = (files.get(&from.file), files.get(&to.file)) else {
        return false;
    };
    let (here, there) = (files.symbols_at(from), files.symbols_at(to));
    let is_same_file = source.path == target.path;
    let is_reached = |symbol: &aeromd_parse::Symbol| match is_same_file && here.contains(symbol) {
        true => matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method),
        false => source.lines(from.lines()).any(|(_, line)| cited::names(line, &symbol.name)),
    };
    let refers = || {
        let references = files.snapshot.references(&source.path).map_or(Vec::new(), |it| it.items);
        references.iter().any(|it| it.resolution.target() == Some(&target.path))
    };
    there.iter().any(is_reached) || (!is_same_file && refers())
}

pub(crate) fn draw(map: &Codemap, steps: &[Step], edges: &[Edge]) -> Flowchart {
    // Viewers look a node up by its trace's id, so that is its name wherever Mermaid allows.
    let node = |id: &str| match steps.iter().position(|it| it.id == id) {
        Some(place) if !prose::is_usual_id(id) => format!("n{place}"),
        _ => id.to_owned(),
    };
    let mut chart = Flowchart { content: "flowchart TD\n".into(), nodes: BTreeMap::new() };
    for step in steps {
        let Trace { title, locations, .. } = &map.traces[step.place];
        let (name, title) = (node(&step.id), label(&format!("{}: {title}", step.label)));
        let place = locations.first().filter(|_| step.standing == TraceStatus::Verified);
        chart.content += &match place {
            // A whole path would wrap, and `nodes` has it.
            Some(place) => {
                let place = place.to_string();
                format!(
                    "  {name}[\"{title}<br>{}\"]\n",
                    label(place.rsplit('/').next().unwrap_or(&place))
                )
            }
            None => format!(
                "  {name}[\"{title}<br>not verified\"]\n  style {name} stroke-dasharray:4 4\n"
            ),
        };
        chart.nodes.extend(place.map(|place| (name, place.clone())));
    }
    for step in steps {
        let has_arrow =
            |parent: &&String| edges.iter().any(|it| it.from == **parent && it.to == step.id);
        if let Some(parent) = step.parent.as_ref().filter(|parent| !has_arrow(parent)) {
            chart.content += &format!("  {} -.- {}\n", node(parent), node(&step.id));
        }
    }
    for edge in edges {
        let words: Vec<_> = edge
            .label
            .iter()
            .chain(&edge.condition)
            .map(|it| it.trim())
            .filter(|it| !it.is_empty())
            .collect();
        let words = if words.is_empty() {
            String::new()
        } else {
            format!("|\"{}\"|", label(&words.join(", ")))
        };
        let arrow = if is_confirmed(steps, edge) { "==>" } else { "-->" };
        chart.content += &format!("  {} {arrow}{words} {}\n", node(&edge.from), node(&edge.to));
    }
    chart
}

fn label(text: &str) -> String {
    escape_mermaid(&text[..text.floor_char_boundary(120)])
}
