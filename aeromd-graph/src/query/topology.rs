use aeromd_parse::Reference;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use rustc_hash::FxHashMap;

use super::graph::adjacency;
use super::{Edge, KindSet, Node};
use crate::Snapshot;
use crate::index::FileId;

/// The graph in petgraph's form, derived once per snapshot when an algorithm needs it. Nodes and
/// edges are numbered in path order, so comparing indexes compares paths.
pub(crate) struct Topology {
    pub(crate) graph: DiGraph<Node, KindSet>,
    nodes: FxHashMap<FileId, NodeIndex>,
}

impl Topology {
    pub(crate) fn new(snapshot: &Snapshot, counted: fn(&Reference) -> bool) -> Self {
        let (records, edges) = adjacency(snapshot, counted);
        let mut graph = DiGraph::with_capacity(records.len(), edges.iter().map(Vec::len).sum());
        let nodes = records
            .iter()
            .filter_map(|&(id, record)| Some((id, graph.add_node(Node::of(record)?))))
            .collect();
        for (targets, source) in edges.into_iter().zip(graph.node_indices()) {
            for (target, kinds) in targets {
                graph.add_edge(source, target.into(), kinds);
            }
        }
        Self { graph, nodes }
    }

    pub(super) fn node(&self, id: FileId) -> Option<NodeIndex> {
        self.nodes.get(&id).copied()
    }

    pub(super) fn edge(&self, edge: EdgeIndex) -> Option<Edge> {
        let (source, target) = self.graph.edge_endpoints(edge)?;
        let [source, target] = [source, target].map(|node| self.graph[node].id.clone());
        Some(Edge { source, target, kinds: self.graph[edge] })
    }
}
