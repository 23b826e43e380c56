//! The map as a model writes it. Fields that it adds are passed over, its own confidence among them.

use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;

use crate::tree::{Tree, check_size};
use crate::{Codemap, CodemapError, Edge, Location, Trace, schema};

pub(super) const INSTRUCTIONS: &str = r#"You write a codemap: the steps by which some code does something, each tied to its lines. Reply with one JSON object and nothing else:
{"overview": "A short plain answer that cites steps, as in [t1].",
 "traces": [{"id": "t1", "title": "A few words that name the function", "summary": "What these lines do.", "locations": ["path/from/root:1-9"], "children": ["t2"]}],
 "edges": [{"from": "t1", "to": "t2", "label": "calls"}]}
Write 3 to 12 traces, in the order of the flow. The list is flat, and `children` holds the ids of sub-steps. Cite only files and line numbers that you were shown, and say only what those lines show. Put names of code between backticks, and use only those that the step's own lines have. Add an edge only where one step's lines lead to the other's, and label it `calls` only for a call. Maths goes between dollar signs."#;

/// A map whose every location is one of `choices` or other lines of `files`, if there are any. Each
/// step's lines come before what is said of them, and the steps before the answer.
pub(super) fn schema(choices: &[String], files: &BTreeSet<&str>) -> String {
    const MOST_TRACES: usize = 12;
    let most = if choices.is_empty() { MOST_TRACES } else { choices.len().min(MOST_TRACES) };
    let id = || schema::choice((1..=most).map(|it| format!("t{it}")));
    let location = if choices.is_empty() {
        schema::text(200)
    } else {
        let lines = [
            ("file", schema::choice(files)),
            ("start_line", schema::line()),
            ("end_line", schema::line()),
        ];
        schema::any_of(&[schema::choice(choices), schema::object(&lines)])
    };
    let trace = schema::object(&[
        ("id", id()),
        ("locations", schema::list(&location, 1, 3)),
        ("title", schema::text(80)),
        ("summary", schema::text(400)),
        ("children", schema::list(&id(), 0, most - 1)),
    ]);
    let edge = schema::object(&[("from", id()), ("to", id()), ("label", schema::text(30))]);
    schema::object(&[
        ("traces", schema::list(&trace, most.min(3), most)),
        ("edges", schema::list(&edge, 0, 2 * (most - 1))),
        ("overview", schema::text(600)),
    ])
}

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
#[serde(untagged, expecting = "a location such as \"src/a.py:3-9\"")]
enum DraftLocation {
    Written(String),
    InFields {
        file: String,
        #[serde(alias = "startLine", alias = "line")]
        start_line: u32,
        #[serde(alias = "endLine")]
        end_line: Option<u32>,
    },
}

impl From<DraftLocation> for Location {
    /// One with no lines gets line 0, which verification refuses.
    fn from(draft: DraftLocation) -> Self {
        match draft {
            DraftLocation::InFields { file, start_line, end_line } => {
                Self::new(&file, start_line, end_line.unwrap_or(start_line))
            }
            DraftLocation::Written(text) => {
                let (file, lines) = text.rsplit_once(':').unwrap_or((&text, ""));
                let (start, end) = lines.split_once('-').unwrap_or((lines, lines));
                Self::new(file, start.trim().parse().unwrap_or(0), end.trim().parse().unwrap_or(0))
            }
        }
    }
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
        let locations = locations.into_iter().flatten().map(Location::from);
        let children = children.unwrap_or_default();
        Self {
            motivation,
            details,
            children,
            ..Self::new(&id, &title, &summary, locations.collect())
        }
    }
}
