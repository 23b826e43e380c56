use std::collections::BTreeMap;

use aeromd_core::{Language, Order, WorkspacePath};
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use serde::{Deserialize, Serialize};

use super::{Edge, Graph, KindSet, Topology};
use crate::{Error, Snapshot};

/// Which way edges are followed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From a file to what it refers to.
    Outgoing,
    /// From a file to what refers to it.
    Incoming,
    /// Either way.
    #[default]
    Both,
}

/// Which edges a search follows, and how far. The default follows all, both ways, to any depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Traversal {
    depth: usize,
    direction: Direction,
    kinds: KindSet,
}

impl Default for Traversal {
    fn default() -> Self {
        Self { depth: usize::MAX, direction: Direction::Both, kinds: KindSet::ALL }
    }
}

impl Traversal {
    /// Goes at most this many edges from the start.
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Follows edges only this way.
    pub fn direction(self, direction: Direction) -> Self {
        Self { direction, ..self }
    }

    /// Follows only edges that have one of these kinds.
    pub fn kinds(self, kinds: impl Into<KindSet>) -> Self {
        Self { kinds: kinds.into(), ..self }
    }

    pub(super) fn follows(&self, kinds: KindSet) -> bool {
        self.depth > 0 && self.kinds.intersects(kinds)
    }
}

/// A node that a search reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reached {
    /// Its path.
    pub id: WorkspacePath,
    /// Its language.
    pub kind: Language,
    /// The fewest edges between it and a start.
    pub distance: usize,
    /// The file that it was reached from, unless it is a start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<WorkspacePath>,
}

impl Reached {
    /// A file of any kind that is reached from another.
    pub fn new(id: WorkspacePath, distance: usize, via: WorkspacePath) -> Self {
        Self {
            kind: Language::of(id.name()).unwrap_or(Language::Other),
            id,
            distance,
            via: Some(via),
        }
    }
}

/// The surroundings of one node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighborhood {
    /// The node itself and all that it reaches, nearest first and then by path.
    pub reached: Vec<Reached>,
    /// Those nodes, with every edge of the chosen kinds between them.
    pub graph: Graph,
}

/// How a search arrived at a node.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) distance: usize,
    pub(super) from: Option<(NodeIndex, EdgeIndex)>,
}

pub(super) type Arrivals = BTreeMap<NodeIndex, Arrival>;

impl Topology {
    /// Searches breadth first through the nodes that `admits`. Each start has its own distance.
    /// Every level is taken in path order, so ties always break the same way.
    pub(super) fn spread(
        &self,
        starts: &[(NodeIndex, usize)],
        traversal: Traversal,
        admits: &dyn Fn(NodeIndex) -> bool,
    ) -> Arrivals {
        let directions = match traversal.direction {
            Direction::Outgoing => &[Outgoing][..],
            Direction::Incoming => &[Incoming],
            Direction::Both => &[Outgoing, Incoming],
        };
        let mut arrivals = Arrivals::new();
        let mut queue = BTreeMap::new();
        queue.extend(starts.iter().map(|&(node, distance)| ((distance, node), None)));
        while let Some(((distance, node), from)) = queue.pop_first() {
            if arrivals.contains_key(&node) {
                continue;
            }
            arrivals.insert(node, Arrival { distance, from });
            for edge in directions.iter().flat_map(|&way| self.graph.edges_directed(node, way)) {
                let next = if edge.source() == node { edge.target() } else { edge.source() };
                let is_open = distance < traversal.depth && traversal.follows(*edge.weight());
                if is_open && admits(next) && !arrivals.contains_key(&next) {
                    queue.entry((distance + 1, next)).or_insert(Some((node, edge.id())));
                }
            }
        }
        arrivals
    }

    /// The edges from a start to `end`.
    pub(super) fn route(&self, arrivals: &Arrivals, end: NodeIndex) -> Option<Vec<Edge>> {
        let steps =
            std::iter::successors(arrivals.get(&end)?.from, |(node, _)| arrivals.get(node)?.from);
        let mut route: Vec<_> = steps.filter_map(|(_, edge)| self.edge(edge)).collect();
        route.reverse();
        Some(route)
    }

    pub(super) fn reached(&self, arrivals: &Arrivals) -> Vec<Reached> {
        let describe = |(&node, arrival): (&NodeIndex, &Arrival)| Reached {
            id: self.graph[node].id.clone(),
            kind: self.graph[node].kind,
            distance: arrival.distance,
            via: arrival.from.map(|(from, _)| self.graph[from].id.clone()),
        };
        let mut reached: Vec<_> = arrivals.iter().map(describe).collect();
        reached.order_by_key(|it| it.distance);
        reached
    }
}

impl Snapshot {
    /// The nodes around one node.
    ///
    /// # Errors
    /// If a path is no node.
    pub fn neighborhood(
        &self,
        path: impl AsRef<str>,
        traversal: Traversal,
    ) -> Result<Neighborhood, Error> {
        Ok(self.around(self.node_index(path.as_ref())?, traversal))
    }

    fn around(&self, start: NodeIndex, traversal: Traversal) -> Neighborhood {
        let topology = self.topology();
        let arrivals = topology.spread(&[(start, 0)], traversal, &|_| true);
        let mut edges: Vec<_> = arrivals
            .keys()
            .flat_map(|&node| topology.graph.edges(node))
            .filter(|edge| {
                arrivals.contains_key(&edge.target()) && traversal.follows(*edge.weight())
            })
            .map(|edge| edge.id())
            .collect();
        edges.sort_unstable();
        // What is not read has no edges out, so only a search that goes backwards can miss it.
        let inner = arrivals.iter().filter(|(_, arrival)| {
            traversal.direction != Direction::Outgoing && arrival.distance < traversal.depth
        });
        let graph = Graph {
            nodes: arrivals.keys().map(|&node| topology.graph[node].clone()).collect(),
            edges: edges.into_iter().filter_map(|edge| topology.edge(edge)).collect(),
            coverage: self.coverage_about(inner.map(|(&node, _)| &topology.graph[node].id)),
        };
        Neighborhood { reached: topology.reached(&arrivals), graph }
    }

    /// The edges of a shortest path between two nodes, in order. An edge that was followed
    /// backwards keeps its own direction. `None` proves that there is no path only if
    /// the [coverage about](Self::coverage_about) both is complete.
    ///
    /// # Errors
    /// If a path is no node.
    pub fn shortest_path(
        &self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        traversal: Traversal,
    ) -> Result<Option<Vec<Edge>>, Error> {
        let (from, to) = (self.node_index(from.as_ref())?, self.node_index(to.as_ref())?);
        let topology = self.topology();
        Ok(topology.route(&topology.spread(&[(from, 0)], traversal, &|_| true), to))
    }

    fn node_index(&self, path: &str) -> Result<NodeIndex, Error> {
        let (id, record) = self.file(path)?;
        self.topology().node(id).ok_or_else(|| Error::NotANode(record.path().clone()))
    }
}
