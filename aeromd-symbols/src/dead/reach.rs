//! The graph of what keeps what alive, and the walk through it.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use aeromd_core::Language;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::world::{Decl, FileId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Node {
    /// Where the product starts.
    Entry,
    /// Where its configurations, scripts and examples start.
    Tool,
    /// Where its tests start.
    Test,
    /// The code at the top of a file.
    File(FileId),
    /// All that a file exports.
    Exports(FileId),
    /// A unit, an import or an export.
    Decl(Decl),
    /// Whatever has a name, for a use whose meaning is not known.
    Name(u64),
}

impl Node {
    pub(super) fn named(family: Language, name: &str, is_member: bool) -> Self {
        Self::Name(FxBuildHasher.hash_one((family, name, is_member)))
    }
}

pub(super) struct Edge {
    pub(super) from: Node,
    pub(super) to: Node,
    /// A phrase whose subject is `to`.
    pub(super) reason: Cow<'static, str>,
    pub(super) is_doubt: bool,
    /// What must be reached too, as the type of a member that something may call.
    pub(super) needs: Option<Node>,
}

impl Edge {
    pub(super) fn new(from: Node, to: Node, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { from, to, reason: reason.into(), is_doubt: false, needs: None }
    }

    pub(super) fn doubt(from: Node, to: Node, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { is_doubt: true, ..Self::new(from, to, reason) }
    }

    pub(super) fn needing(self, owner: Option<Decl>) -> Self {
        Self { needs: owner.map(Node::Decl), ..self }
    }
}

#[derive(Default)]
pub(super) struct Edges {
    pub(super) all: Vec<Edge>,
    from: FxHashMap<Node, Vec<usize>>,
}

/// Each node that was reached, with the place of the edge that led there.
pub(super) type Reached = FxHashMap<Node, Option<usize>>;

impl Extend<Edge> for Edges {
    fn extend<I: IntoIterator<Item = Edge>>(&mut self, edges: I) {
        for edge in edges.into_iter().filter(|it| it.from != it.to) {
            self.from.entry(edge.from).or_default().push(self.all.len());
            self.all.push(edge);
        }
    }
}

impl Edges {
    pub(super) fn leave(&self, node: Node) -> bool {
        self.from.contains_key(&node)
    }

    /// Walks breadth first, and takes a doubt only when no certain edge is left.
    pub(super) fn reach(&self, starts: &[Node], takes_doubts: bool) -> Reached {
        let mut reached = Reached::from_iter(starts.iter().map(|&it| (it, None)));
        let leaving = |node: &Node| self.from.get(node).into_iter().flatten().copied();
        let mut certain = VecDeque::from_iter(starts.iter().flat_map(leaving));
        let (mut doubts, mut parked) = (VecDeque::new(), FxHashMap::<Node, Vec<usize>>::default());
        loop {
            let next = certain.pop_front();
            let Some(place) = next.or_else(|| doubts.pop_front()) else { return reached };
            let edge = &self.all[place];
            if edge.is_doubt && next.is_some() {
                doubts.extend(takes_doubts.then_some(place));
            } else if let Some(owner) = edge.needs.filter(|it| !reached.contains_key(it)) {
                parked.entry(owner).or_default().push(place);
            } else if let Entry::Vacant(slot) = reached.entry(edge.to) {
                slot.insert(Some(place));
                certain
                    .extend(leaving(&edge.to).chain(parked.remove(&edge.to).into_iter().flatten()));
            }
        }
    }

    /// The edges that led to a node, the last first.
    pub(super) fn way_back<'a>(
        &'a self,
        reached: &'a Reached,
        node: Node,
    ) -> impl Iterator<Item = &'a Edge> {
        let into = |node: &Node| Some(&self.all[(*reached.get(node)?)?]);
        std::iter::successors(into(&node), move |edge| into(&edge.from))
    }
}
