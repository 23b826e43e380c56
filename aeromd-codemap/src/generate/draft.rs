//! The map as a model writes it. Fields that it adds are passed over, its own confidence among them.

use std::collections::HashSet;

use serde::Deserialize;

use crate::tree::{Tree, check_size};
use crate::{Codemap, CodemapError, Edge, Location, Trace};

pub(super) const INSTRUCTIONS: &str = r#"You write a codemap: the steps by which some code does something, each tied to its lines. Reply with one JSON object and nothing else:
{"overview": "A short plain answer that cites steps, as in [t1].",
 "traces": [{"id": "t1", "title": "A few words that name the function", "summary": "What these lines do.", "locations": [{"file": "path/from/root", "start_line": 1, "end_line": 9}], "children": ["t2"]}],
 "edges": [{"from": "t1", "to": "t2", "label": "calls"}]}
Write 3 to 12 traces, in the order of the flow. The list is flat, and `children` holds the ids of sub-steps. Cite only files and line numbers that you were shown, and say only what those lines show. Add an edge only where one step's lines lead to the other's. Maths goes between dollar signs."#;

#[derive(Deserialize)]
pub(super) struct Draft {
    overview: Option<String>,
    traces: Vec<DraftTrace>,
    edges: Option<Vec<DraftEdge>>,
}

#[derive(Deserialize)]
struct DraftTrace {
    id: String,
    title: String,
    summary: String,
    motivation: Option<String>,
    details: Option<String>,
    locations: Option<Vec<DraftLocation>>,
    children: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct DraftLocation {
    file: String,
    #[serde(alias = "startLine", alias = "line")]
    start_line: u32,
    #[serde(alias = "endLine")]
    end_line: Option<u32>,
}

#[derive(Deserialize)]
struct DraftEdge {
    from: String,
    to: String,
    label: Option<String>,
    condition: Option<String>,
}

impl Draft {
    /// The map, made into a tree, and what had kept it from being one.
    pub(super) fn into_map(self, query: &str) -> Result<(Codemap, Vec<String>), CodemapError> {
        let edges = self.edges.into_iter().flatten();
        let edges = edges.map(|DraftEdge { from, to, label, condition }| Edge {
            from,
            to,
            label,
            condition,
        });
        let traces = self.traces.into_iter().map(Trace::from).collect();
        let mut map = Codemap {
            overview: self.overview,
            edges: edges.collect(),
            ..Codemap::new(query, traces)
        };
        check_size(&map).map_err(|error| CodemapError::Reply(format!("is refused: {error}")))?;
        if map.traces.is_empty() {
            return Err(CodemapError::Reply("has no traces".into()));
        }
        let tree = Tree::new(&map.traces);
        let mut taken = HashSet::new();
        for trace in &mut map.traces {
            while !taken.insert(trace.id.clone()) {
                trace.id.push('x');
            }
        }
        tree.prune(&mut map.traces);
        Ok((map, tree.faults))
    }
}

impl From<DraftTrace> for Trace {
    fn from(draft: DraftTrace) -> Self {
        let DraftTrace { id, title, summary, motivation, details, locations, children } = draft;
        let locations = locations.into_iter().flatten();
        let locations = locations
            .map(|it| Location::new(&it.file, it.start_line, it.end_line.unwrap_or(it.start_line)));
        let children = children.unwrap_or_default();
        Self {
            motivation,
            details,
            children,
            ..Self::new(&id, &title, &summary, locations.collect())
        }
    }
}
