use std::collections::BTreeSet;
use std::sync::Arc;

use aeromd_core::{Language, LanguageInfo, Order, Task, WorkspacePath, is_attachment};
use serde::Serialize;

use crate::{Group, NodeKind, groups};
use aeromd_graph::{Error, Graph, Snapshot};

/// Nodes and edges to draw. A node need not be a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct View {
    pub(crate) nodes: Vec<ViewNode>,
    pub(crate) edges: Vec<ViewEdge>,
    #[serde(skip)]
    pub(crate) ends: Vec<(usize, usize)>,
    #[serde(skip)]
    pub(crate) groups: Vec<Group>,
}

/// A file, a folder that stands for its files, an issue or a pull request.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ViewNode {
    /// What names it. A file's is its path, and a folder's ends in `/`.
    pub id: Arc<str>,
    /// What it is.
    pub kind: NodeKind,
    /// A short name to draw.
    pub label: Arc<str>,
    /// The region that it is drawn in: for a file, the nearest folder that holds a fair share.
    pub group: Arc<str>,
    /// How many edges it has, counting those that a projection left out.
    pub degree: usize,
    /// How many edges it is from the active file, if it is near enough to highlight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<usize>,
    /// How many files a folder stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<usize>,
}

impl ViewNode {
    /// A node of a host's own.
    pub fn new(id: &str, kind: NodeKind, label: &str, group: &str) -> Self {
        Self {
            id: id.into(),
            kind,
            label: label.into(),
            group: group.into(),
            degree: 0,
            distance: None,
            files: None,
        }
    }

    /// The radius that the layouts leave room for.
    pub fn radius(&self) -> f32 {
        (3.0 + 0.7 * (self.degree as f32).sqrt()).min(12.0)
    }
}

/// All that leads from one node to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ViewEdge {
    /// Where it starts.
    pub source: Arc<str>,
    /// Where it ends.
    pub target: Arc<str>,
    /// The names of its kinds, such as `import`.
    pub kinds: Vec<&'static str>,
}

impl ViewEdge {
    /// An edge of a host's own.
    pub fn new(source: &str, target: &str, kinds: impl IntoIterator<Item = &'static str>) -> Self {
        Self { source: source.into(), target: target.into(), kinds: kinds.into_iter().collect() }
    }
}

impl From<&Graph> for View {
    fn from(graph: &Graph) -> Self {
        /// About this many regions can be told apart.
        const REGIONS: usize = 70;
        let ids: Vec<_> = graph.nodes.iter().map(|node| node.id.as_str()).collect();
        let groups = groups::by_folder(&ids, (ids.len() / REGIONS).max(3));
        let nodes = graph.nodes.iter().zip(groups).map(|(node, group)| {
            ViewNode::new(node.id.as_str(), NodeKind::File(node.kind), &label(&node.id), group)
        });
        let edges = graph.edges.iter().map(|edge| {
            ViewEdge::new(
                edge.source.as_str(),
                edge.target.as_str(),
                edge.kinds.iter().map(|it| it.as_str()),
            )
        });
        Self::default().extended(nodes, edges)
    }
}

/// A file's name, with its folder's where many files share that name.
pub(crate) fn label(path: &WorkspacePath) -> String {
    let is_common = LanguageInfo::is_entry(path.name());
    match path.parent().filter(|folder| is_common && !folder.is_root()) {
        Some(folder) => format!("{}/{}", folder.name(), path.name()),
        None => path.name().into(),
    }
}

impl View {
    /// The [whole graph](Snapshot::whole_graph), with its templates, styles and configuration, and
    /// without its pictures and attachments.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn whole(snapshot: &Snapshot, task: &Task) -> Result<Self, Error> {
        let mut graph = snapshot.whole_graph(task)?;
        graph.edges.retain(|it| !is_attachment(it.target.name()));
        let ends = BTreeSet::from_iter(graph.edges.iter().flat_map(|it| [&it.source, &it.target]));
        graph.nodes.retain(|it| it.kind != Language::Other || ends.contains(&it.id));
        Ok(Self::from(&graph))
    }

    /// This view with more in it. A node whose id is taken and an edge that joins no two nodes
    /// are dropped, and edges with the same ends are merged.
    #[must_use]
    pub fn extended(
        mut self,
        nodes: impl IntoIterator<Item = ViewNode>,
        edges: impl IntoIterator<Item = ViewEdge>,
    ) -> Self {
        self.nodes.extend(nodes);
        self.edges.extend(edges);
        let mut view = Self::assemble(self.nodes, self.edges);
        view.nodes.iter_mut().for_each(|node| node.degree = 0);
        for &(source, target) in &view.ends {
            view.nodes[source].degree += 1;
            view.nodes[target].degree += 1;
        }
        view
    }

    /// The nodes, by id.
    pub fn nodes(&self) -> &[ViewNode] {
        &self.nodes
    }

    /// The edges, by source and then by target.
    pub fn edges(&self) -> &[ViewEdge] {
        &self.edges
    }

    /// The ends of each edge, as places in [`nodes`](Self::nodes).
    pub fn ends(&self) -> &[(usize, usize)] {
        &self.ends
    }

    /// The groups that have a name, by name.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The place of a node in [`nodes`](Self::nodes).
    pub fn position(&self, id: &str) -> Option<usize> {
        self.nodes.binary_search_by(|node| (*node.id).cmp(id)).ok()
    }

    /// The nodes at the other end of each node's edges, whichever way those run.
    pub(crate) fn neighbors(&self) -> Vec<Vec<usize>> {
        let mut neighbors = vec![Vec::new(); self.nodes.len()];
        for &(source, target) in &self.ends {
            neighbors[source].push(target);
            neighbors[target].push(source);
        }
        for list in &mut neighbors {
            list.sort_unstable();
            list.dedup();
        }
        neighbors
    }

    pub(crate) fn assemble(mut nodes: Vec<ViewNode>, edges: Vec<ViewEdge>) -> Self {
        nodes.order_by(|a, b| a.id.cmp(&b.id));
        nodes.dedup_by(|later, first| later.id == first.id);
        let mut view = Self { groups: Group::all(&nodes), nodes, ..Self::default() };
        let numbered = edges
            .into_iter()
            .filter_map(|it| Some(((view.position(&it.source)?, view.position(&it.target)?), it)));
        let mut numbered: Vec<_> =
            numbered.filter(|((source, target), _)| source != target).collect();
        numbered.order_by_key(|&(ends, _)| ends);
        numbered.dedup_by(|(ends, later), (first_ends, first)| {
            if ends == first_ends {
                later.kinds.retain(|kind| !first.kinds.contains(kind));
                first.kinds.append(&mut later.kinds);
            }
            ends == first_ends
        });
        (view.ends, view.edges) = numbered.into_iter().unzip();
        view
    }
}

/// A breadth-first walk: each node that `start` reaches, nearest first, with its distance and the
/// node that it was reached from. Nodes that are `seen` are passed over.
pub(crate) fn walk(neighbors: &[Vec<usize>], start: usize, seen: &mut [bool]) -> Vec<Step> {
    let mut steps = vec![Step { node: start, distance: 0, from: start }];
    seen[start] = true;
    let mut next = 0;
    while let Some(&Step { node: from, distance, .. }) = steps.get(next) {
        let unseen =
            neighbors[from].iter().filter(|&&node| !std::mem::replace(&mut seen[node], true));
        steps.extend(unseen.map(|&node| Step { node, distance: distance + 1, from }));
        next += 1;
    }
    steps
}

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) node: usize,
    pub(crate) distance: usize,
    pub(crate) from: usize,
}
