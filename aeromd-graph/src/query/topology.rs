use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use rustc_hash::FxHashMap;

use super::graph::merged_targets;
use super::{Edge, KindSet, Node};
use crate::index::{FileId, Index};

/// The graph in petgraph's form, derived once per snapshot when an algorithm needs it. Nodes and
/// edges are numbered in path order, so comparing indexes compares paths.
pub(crate) struct Topology {
    pub(crate) graph: DiGraph<Node, KindSet>,
    nodes: FxHashMap<FileId, NodeIndex>,
}

impl Topology {
    pub(crate) fn new(index: &Index) -> Self {
        let mut records: Vec<_> = index.records().filter(|(_, it)| it.node.is_some()).collect();
        records.sort_unstable_by_key(|(_, record)| record.path());

        let mut graph = DiGraph::with_capacity(records.len(), 0);
        let nodes: FxHashMap<_, _> = records
            .iter()
            .filter_map(|&(id, record)| Some((id, graph.add_node(Node::of(record)?))))
            .collect();
        for ((_, record), source) in records.iter().zip(graph.node_indices()) {
            let other_node = |id| nodes.get(&id).copied().filter(|&target| target != source);
            for (target, kinds) in merged_targets(record, other_node) {
                graph.add_edge(source, target, kinds);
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
