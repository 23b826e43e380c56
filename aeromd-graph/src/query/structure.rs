use aeromd_core::{Found, WorkspacePath};
use aeromd_parse::Reference;
use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeFiltered, EdgeRef};
use serde::Serialize;

use super::{Direction, Edge, Topology, Traversal};
use crate::Snapshot;

/// Files that all import one another while they load, directly or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cycle {
    /// All of them, by path.
    pub files: Vec<WorkspacePath>,
    /// A shortest loop from one of them back to itself.
    pub example: Vec<Edge>,
}

impl Snapshot {
    /// The import cycles, by first file. An import that is lazy, inside a function or only for types makes none.
    /// Nor does Rust, whose modules are compiled together.
    pub fn cycles(&self) -> Found<Cycle> {
        Found::new(self.cycles_through(|_| true), self.coverage())
    }

    /// The cycles with a file that is `wanted`. Each example starts at the first such file.
    pub(crate) fn cycles_through(&self, wanted: impl Fn(&WorkspacePath) -> bool) -> Vec<Cycle> {
        let topology = &Topology::new(self, Reference::loads_at_start);
        let path = |node: NodeIndex| &topology.graph[node].id;
        // Unlike Tarjan's, petgraph's Kosaraju does not recurse, so a long chain cannot overflow.
        let mut groups = kosaraju_scc(&EdgeFiltered::from_fn(&topology.graph, |edge| {
            topology.graph[edge.source()].kind.info().loads_in_order
        }));
        groups.retain(|group| group.len() > 1);
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort_unstable();
        let cycle = |group: Vec<NodeIndex>| {
            let start = *group.iter().find(|&&node| wanted(path(node)))?;
            let example = shortest_loop(topology, start, &group)?;
            Some(Cycle { files: group.iter().map(|&node| path(node).clone()).collect(), example })
        };
        groups.into_iter().filter_map(cycle).collect()
    }
}

fn shortest_loop(topology: &Topology, start: NodeIndex, group: &[NodeIndex]) -> Option<Vec<Edge>> {
    let traversal = Traversal::default().direction(Direction::Outgoing);
    let arrivals =
        topology.spread(&[(start, 0)], traversal, &|node| group.binary_search(&node).is_ok());
    let (_, last, closing) = topology
        .graph
        .edges_directed(start, Incoming)
        .filter_map(|edge| Some((arrivals.get(&edge.source())?.distance, edge.source(), edge.id())))
        .min()?;
    let mut edges = topology.route(&arrivals, last)?;
    edges.push(topology.edge(closing)?);
    Some(edges)
}
