use std::io::{self, Write};

use aeromd_core::{Coverage, Language, Scope, WorkspacePath};
use aeromd_parse::Reference;
use serde::Serialize;

use super::KindSet;
use crate::Snapshot;
use crate::index::{FileId, Index, Record};

/// A file in a supported language.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Node {
    /// Its path.
    pub id: WorkspacePath,
    /// Its language.
    pub kind: Language,
}

impl Node {
    pub(crate) fn of(record: &Record) -> Option<Self> {
        Some(Self { id: record.path().clone(), kind: record.node.as_ref()?.language })
    }
}

/// All the references from one node to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Edge {
    /// The file that refers.
    pub source: WorkspacePath,
    /// The file that is referred to. It is never the source.
    pub target: WorkspacePath,
    /// The kinds of those references.
    pub kinds: KindSet,
}

/// Nodes and the edges between them, as plain data. Its `Serialize` form is the JSON export.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Graph {
    /// The nodes, by path.
    pub nodes: Vec<Node>,
    /// The edges, by source and then by target.
    pub edges: Vec<Edge>,
    /// What the graph was built from.
    #[serde(flatten)]
    pub coverage: Coverage,
}

impl Graph {
    /// The place of a node in [`nodes`](Self::nodes).
    pub fn position(&self, id: &WorkspacePath) -> Option<usize> {
        self.nodes.binary_search_by(|node| node.id.cmp(id)).ok()
    }

    /// The nodes in `scope`, and the edges between them.
    #[must_use]
    pub fn within(mut self, scope: &Scope) -> Self {
        self.nodes.retain(|node| scope.contains(&node.id));
        self.edges.retain(|edge| scope.contains(&edge.source) && scope.contains(&edge.target));
        self
    }

    /// Up to `count` nodes that others refer to, each with how many do, most first.
    pub fn most_linked(&self, count: usize) -> Vec<(&Node, usize)> {
        let mut linked: Vec<_> = self.nodes.iter().map(|node| (node, 0)).collect();
        self.numbered_edges().for_each(|(_, target, _)| linked[target].1 += 1);
        linked.retain(|&(_, sources)| sources > 0);
        linked.sort_by_key(|&(_, sources)| std::cmp::Reverse(sources));
        linked.truncate(count);
        linked
    }

    /// Writes its `Serialize` form as one line of JSON. It needs no buffer around `out`.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        aeromd_core::write_json_line(self, out)
    }

    /// The same graph for petgraph's algorithms. Indexes follow the order of the nodes.
    pub fn to_petgraph(&self) -> petgraph::graph::DiGraph<Node, KindSet> {
        let mut graph = petgraph::graph::DiGraph::with_capacity(self.nodes.len(), self.edges.len());
        let indexes: Vec<_> = self.nodes.iter().map(|node| graph.add_node(node.clone())).collect();
        for (source, target, kinds) in self.numbered_edges() {
            graph.add_edge(indexes[source], indexes[target], kinds);
        }
        graph
    }

    /// Each edge, with its ends as places in `nodes`.
    pub(crate) fn numbered_edges(&self) -> impl Iterator<Item = (usize, usize, KindSet)> {
        let number =
            |it: &Edge| Some((self.position(&it.source)?, self.position(&it.target)?, it.kinds));
        self.edges.iter().filter_map(number)
    }
}

impl Snapshot {
    /// The whole graph.
    pub fn graph(&self) -> Graph {
        let (records, edges) = adjacency(self, |_| true);
        let path = |place: u32| records[place as usize].1.path().clone();
        let mut all = Vec::with_capacity(edges.iter().map(Vec::len).sum());
        for (targets, source) in edges.into_iter().zip(0..) {
            all.extend(targets.into_iter().map(|(target, kinds)| Edge {
                source: path(source),
                target: path(target),
                kinds,
            }));
        }
        let nodes = records.iter().filter_map(|(_, record)| Node::of(record)).collect();
        Graph { nodes, edges: all, coverage: self.coverage() }
    }
}

/// One node's edges, each with its target's place in path order.
pub(super) type Targets = Vec<(u32, KindSet)>;

/// The nodes in path order, and the edges that the `counted` references of each make.
pub(super) fn adjacency(
    snapshot: &Snapshot,
    counted: fn(&Reference) -> bool,
) -> (Vec<(FileId, &Record)>, Vec<Targets>) {
    let mut records: Vec<_> =
        snapshot.index().records().filter(|(_, it)| it.node.is_some()).collect();
    // Ids mostly follow the walk, whose sorted runs a stable sort makes use of.
    records.sort_by_key(|(_, record)| record.path());
    let mut places = vec![None; records.iter().map(|(id, _)| id.index() + 1).max().unwrap_or(0)];
    records.iter().zip(0..).for_each(|((id, _), place)| places[id.index()] = Some(place));
    let edges = snapshot.walker().threads.map(&records, |&(own, record)| {
        merged_targets(record, counted, |id| *places.get(id.index()).filter(|_| id != own)?)
    });
    (records, edges)
}

/// A node's edges, by target.
pub(crate) fn edges_from(index: &Index, source: &Record) -> Vec<Edge> {
    let node_path = |id| index.get(id).filter(|it| it.node.is_some()).map(Record::path);
    let targets =
        merged_targets(source, |_| true, |id| node_path(id).filter(|path| *path != source.path()));
    let edge = |(target, kinds): (&WorkspacePath, _)| Edge {
        source: source.path().clone(),
        target: target.clone(),
        kinds,
    };
    targets.into_iter().map(edge).collect()
}

/// The kinds by which `source` refers to each target that `name` gives a name, in order of name.
fn merged_targets<T: Ord>(
    source: &Record,
    counted: fn(&Reference) -> bool,
    name: impl Fn(FileId) -> Option<T>,
) -> Vec<(T, KindSet)> {
    let mut targets: Vec<(T, KindSet)> = source
        .links()
        .filter(|(reference, _)| counted(reference))
        .filter_map(|(reference, link)| {
            Some((name(link.outcome.target()?)?, reference.kind().into()))
        })
        .collect();
    targets.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    targets.dedup_by(|later, first| {
        let same = later.0 == first.0;
        if same {
            first.1.add(later.1);
        }
        same
    });
    targets
}
