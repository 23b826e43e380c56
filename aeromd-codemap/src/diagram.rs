//! Draws a map. The picture is made from the traces, so no model can break it.

use std::collections::BTreeMap;

use aeromd_core::{Position, Range, Task};
use aeromd_parse::{SymbolKind, escape_mermaid};
use aeromd_symbols::{Symbol, SymbolGraph};
use serde::Serialize;

use crate::cited;
use crate::{Codemap, Edge, Location, Step, Trace, TraceStatus, prose};

/// A Mermaid flowchart with a node for each trace. A dotted line joins a trace to its parent, a
/// thick arrow is a call that the symbol graph confirms, and a dotted arrow is only the writer's claim.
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

/// The ends of a trace's edges whose lines are in, or hold, a symbol that its own lines certainly call.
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
    let called = Vec::from_iter(used.filter(|(kind, _)| kind.is_call()));
    let reaches = |location: &Location| {
        let Ok(path) = cited::path_of(graph.snapshot(), &location.file) else { return false };
        let is_there = |symbol: &Symbol, is_whole: bool| {
            let declared = symbol.selection_range.start.line + 1;
            let last = if is_whole { symbol.range.end.line + 1 } else { declared };
            symbol.path == path && location.start_line <= last && declared <= location.end_line
        };
        // A method is also called through the one that it overrides.
        let overrides_a_called = || {
            let declared = graph.declarations(&path, task).into_iter().flat_map(|it| it.1);
            let methods = declared.filter(|it| it.kind == SymbolKind::Method && is_there(it, true));
            let mut bases = methods.flat_map(|it| graph.bases(&it, task)).flat_map(|it| it.symbols);
            bases.any(|base| called.iter().any(|(_, it)| it.id == base.id))
        };
        // To make an object is not to reach each of its methods.
        called.iter().any(|(_, it)| is_there(it, it.kind != SymbolKind::Class))
            || overrides_a_called()
    };
    ends.into_iter()
        .filter(|it| it.locations.iter().take(LOOKED_AT).any(reaches))
        .map(|it| it.id.clone())
        .collect()
}

fn is_confirmed(steps: &[Step], edge: &Edge) -> bool {
    steps.iter().any(|step| step.id == edge.from && step.confirmed.contains(&edge.to))
}

pub(crate) fn draw(map: &Codemap, steps: &[Step]) -> Flowchart {
    let is_known = |id: &String| steps.iter().any(|it| it.id == *id);
    let edges =
        Vec::from_iter(map.edges.iter().filter(|it| is_known(&it.from) && is_known(&it.to)));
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
        let (arrow, words) = match (is_confirmed(steps, edge), words.join(", ")) {
            (true, words) if words.is_empty() => ("==>", words),
            (true, words) => ("==>", format!("|\"{}\"|", label(&words))),
            (false, words) => {
                ("-.->", format!("|\"{}\"|", label(format!("claimed {words}").trim())))
            }
        };
        chart.content += &format!("  {} {arrow}{words} {}\n", node(&edge.from), node(&edge.to));
    }
    chart
}

fn label(text: &str) -> String {
    escape_mermaid(&text[..text.floor_char_boundary(120)])
}
