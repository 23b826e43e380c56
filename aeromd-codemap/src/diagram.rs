//! Draws a map. The picture is made from the traces, so no model can break it.

use std::collections::BTreeMap;

use aeromd_parse::{SymbolKind, escape_mermaid};
use serde::Serialize;

use crate::cited::{self, Files};
use crate::{Codemap, Edge, Location, Standing, Step, Trace, prose};

/// A Mermaid flowchart with a node for each trace. A dotted line joins a trace to its parent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Flowchart {
    /// The diagram, without a code fence.
    pub content: String,
    /// Where a click on each verified node leads, by the node's name in the diagram.
    pub nodes: BTreeMap<String, Location>,
}

/// Whether both traces are verified, and the code shows a way from the first to the second.
pub(crate) fn is_supported(files: &mut Files<'_>, map: &Codemap, edge: &Edge) -> bool {
    /// So that a map at its limits is still checked quickly.
    const LOOKED_AT: usize = 4;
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
        let place = locations.first().filter(|_| step.standing == Standing::Verified);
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
        chart.content += &format!("  {} -->{words} {}\n", node(&edge.from), node(&edge.to));
    }
    chart
}

fn label(text: &str) -> String {
    escape_mermaid(&text[..text.floor_char_boundary(120)])
}
