//! Chooses what of a view to show.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aeromd_core::Order;
use serde::Serialize;

use super::{NodeKind, View, ViewEdge, ViewNode, groups, walk};
use aeromd_graph::caseless;

/// What to show of a [`View`], and how much. The default shows everything.
#[derive(Clone, Debug)]
#[must_use]
pub struct Lens {
    hidden: Vec<NodeKind>,
    text: String,
    active: Option<String>,
    highlight: usize,
    fold: bool,
    max_nodes: usize,
    max_edges: usize,
    max_bytes: usize,
}

impl Default for Lens {
    fn default() -> Self {
        let (hidden, text, active, fold) = Default::default();
        let [max_nodes, max_edges, max_bytes] = [usize::MAX; 3];
        Self { hidden, text, active, highlight: 1, fold, max_nodes, max_edges, max_bytes }
    }
}

impl Lens {
    /// Hides the nodes of these kinds.
    pub fn hide(mut self, kinds: impl IntoIterator<Item = NodeKind>) -> Self {
        self.hidden.extend(kinds);
        self
    }

    /// Hides every other kind. An empty list hides nothing.
    pub fn only(self, kinds: &[NodeKind]) -> Self {
        self.hide(NodeKind::all().filter(|kind| !kinds.is_empty() && !kinds.contains(kind)))
    }

    /// Keeps the nodes whose id or label holds each word of `text`, in any letter case.
    pub fn filter(self, text: &str) -> Self {
        Self { text: caseless(text), ..self }
    }

    /// Highlights around this node, and keeps its surroundings first when a budget runs out.
    pub fn active(self, id: impl AsRef<str>) -> Self {
        Self { active: Some(id.as_ref().into()), ..self }
    }

    /// Sets how many edges from the active node count as its surroundings. The default is 1.
    pub fn highlight(self, highlight: usize) -> Self {
        Self { highlight, ..self }
    }

    /// Folds the files that do not fit into nodes for their folders, instead of dropping them.
    pub fn fold(self, fold: bool) -> Self {
        Self { fold, ..self }
    }

    /// Shows at most this many nodes.
    pub fn max_nodes(self, max_nodes: usize) -> Self {
        Self { max_nodes, ..self }
    }

    /// Shows at most this many edges.
    pub fn max_edges(self, max_edges: usize) -> Self {
        Self { max_edges, ..self }
    }

    /// Keeps the JSON of the nodes and edges within this size, with room for coordinates.
    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }
}

/// What a [`Lens`] shows, and what it leaves out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection {
    /// What is shown.
    pub view: View,
    /// The nodes that pass the lens's kinds and text, before any budget.
    pub total_nodes: usize,
    /// The edges between those.
    pub total_edges: usize,
    /// What is not shown, and why.
    pub omitted: Omitted,
}

/// Counts of what a [`Projection`] does not show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Omitted {
    /// Nodes of a hidden kind.
    pub hidden: usize,
    /// Other nodes that do not hold the text.
    pub filtered: usize,
    /// Files that a folder's node stands for.
    pub folded: usize,
    /// Nodes that a budget left out.
    pub nodes: usize,
    /// Edges that are not shown as themselves because of a budget.
    pub edges: usize,
}

impl Projection {
    /// Whether a budget left anything out or folded it.
    pub fn is_truncated(&self) -> bool {
        self.omitted.folded + self.omitted.nodes + self.omitted.edges > 0
    }
}

impl View {
    /// Applies a lens. Over budget, it keeps the active node's surroundings, and then the
    /// best-connected nodes.
    pub fn project(&self, lens: &Lens) -> Projection {
        let mut nodes: Vec<_> =
            self.nodes.iter().filter(|it| !lens.hidden.contains(&it.kind)).cloned().collect();
        let hidden = self.nodes.len() - nodes.len();
        let holds = |node: &ViewNode, word| {
            caseless(&node.id).contains(word) || caseless(&node.label).contains(word)
        };
        nodes.retain(|node| lens.text.split_whitespace().all(|word| holds(node, word)));
        let filtered = self.nodes.len() - hidden - nodes.len();
        let mut passing = Self::assemble(nodes, self.edges.clone());
        passing.highlight(lens);

        let mut limits = (lens.max_nodes.min(passing.nodes.len()), lens.max_edges);
        let view = loop {
            let view = passing.cut(limits, lens.fold);
            let bytes = if lens.max_bytes == usize::MAX { 0 } else { view.json_bytes() };
            if bytes <= lens.max_bytes || view.nodes.is_empty() {
                break view;
            }
            // Edges go first, for as long as they are many beside the nodes.
            let shrunk = |count: usize| {
                (count as f64 * (lens.max_bytes as f64 / bytes as f64).min(0.98)) as usize
            };
            let (nodes, edges) = (view.nodes.len(), view.edges.len());
            limits = if edges > 2 * nodes {
                (nodes, shrunk(edges).max(2 * nodes))
            } else {
                (shrunk(nodes), shrunk(edges))
            };
        };

        let is_folder = |place: usize| view.nodes[place].files.is_some();
        let folded: usize = view.nodes.iter().filter_map(|node| node.files).sum();
        let own_nodes = (0..view.nodes.len()).filter(|&place| !is_folder(place)).count();
        let own_edges = view.ends.iter().filter(|&&(a, b)| !is_folder(a) && !is_folder(b)).count();
        let (total_nodes, total_edges) = (passing.nodes.len(), passing.edges.len());
        let nodes = total_nodes.saturating_sub(own_nodes + folded);
        let omitted = Omitted { hidden, filtered, folded, nodes, edges: total_edges - own_edges };
        Projection { view, total_nodes, total_edges, omitted }
    }

    fn highlight(&mut self, lens: &Lens) {
        self.nodes.iter_mut().for_each(|node| node.distance = None);
        let Some(active) = lens.active.as_ref().and_then(|id| self.position(id)) else { return };
        for step in walk(&self.neighbors(), active, &mut vec![false; self.nodes.len()]) {
            self.nodes[step.node].distance = Some(step.distance).filter(|&it| it <= lens.highlight);
        }
    }

    fn cut(&self, (max_nodes, max_edges): (usize, usize), fold: bool) -> Self {
        let mut ranked: Vec<_> = self.nodes.iter().collect();
        ranked.order_by_key(|node| (node.distance.unwrap_or(usize::MAX), Reverse(node.degree)));
        let mut view = if fold && max_nodes >= 4 && ranked.len() > max_nodes {
            self.folded(&ranked, max_nodes)
        } else {
            Self::assemble(
                ranked.into_iter().take(max_nodes).cloned().collect(),
                self.edges.clone(),
            )
        };

        // Each node keeps one edge before any keeps a second, so that few are left afloat.
        let mut kept = vec![0; view.nodes.len()];
        let mut edges: Vec<_> = view.ends.iter().zip(std::mem::take(&mut view.edges)).collect();
        edges.sort_by_cached_key(|&(&(a, b), _)| {
            let turn = kept[a].min(kept[b]);
            kept[a] += 1;
            kept[b] += 1;
            (![a, b].iter().any(|&end| view.nodes[end].distance == Some(0)), turn)
        });
        let edges = edges.into_iter().take(max_edges).map(|(_, edge)| edge).collect();
        Self::assemble(view.nodes, edges)
    }

    /// Up to half of the nodes go to folders, and the rest to the best of `ranked`.
    fn folded(&self, ranked: &[&ViewNode], max_nodes: usize) -> Self {
        let is_file = |node: &&ViewNode| matches!(node.kind, NodeKind::File(_));
        let paths: Vec<_> = ranked.iter().copied().filter(is_file).map(|node| &*node.id).collect();
        let folders = groups::by_folder(&paths, paths.len().div_ceil(max_nodes / 2 - 1));
        let mut stand_ins: BTreeMap<_, _> = paths.into_iter().zip(folders).collect();
        let folder_count = std::collections::BTreeSet::from_iter(stand_ins.values()).len();
        let (kept, rest) = ranked.split_at(max_nodes - folder_count);
        for node in kept {
            stand_ins.remove(&*node.id);
        }

        let id_of = |folder: &str| format!("{}/", if folder.is_empty() { "." } else { folder });
        let mut folders = BTreeMap::new();
        for (file, &folder) in
            rest.iter().filter_map(|file| Some((file, stand_ins.get(&*file.id)?)))
        {
            let name = id_of(folder.rsplit('/').next().unwrap_or(folder));
            let node = folders.entry(folder).or_insert_with(|| {
                ViewNode::new(&id_of(folder), NodeKind::Folder, &name, &file.group)
            });
            *node.files.get_or_insert(0) += 1;
            node.degree += file.degree;
        }
        let end = |id: &str| stand_ins.get(id).map_or(id.into(), |folder| id_of(folder));
        let edges = self
            .edges
            .iter()
            .map(|it| ViewEdge::new(&end(&it.source), &end(&it.target), it.kinds.clone()));
        Self::assemble(
            kept.iter().copied().cloned().chain(folders.into_values()).collect(),
            edges.collect(),
        )
    }

    fn json_bytes(&self) -> usize {
        const COORDINATES: usize = r#","x":-1234567.5,"y":-1234567.5"#.len();
        serde_json::to_vec(self)
            .map_or(usize::MAX, |json| json.len() + COORDINATES * self.nodes.len())
    }
}
