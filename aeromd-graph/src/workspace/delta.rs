use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::WorkspacePath;
use serde::Serialize;

use crate::check::Checker;
use crate::check::includes::{is_include, with_hosts, with_parts};
use crate::index::{Index, Question, Record};
use crate::query::edges_from;
use crate::{Edge, Node, Snapshot};

/// What a change did to the graph: enough to update a view in place. Every list is in path order.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Delta {
    /// Nodes that did not exist before.
    pub added_nodes: Vec<Node>,
    /// Nodes that no longer exist.
    pub removed_nodes: Vec<WorkspacePath>,
    /// Nodes whose text changed.
    pub changed_nodes: Vec<WorkspacePath>,
    /// Edges that did not exist before.
    pub added_edges: Vec<Edge>,
    /// Edges that no longer exist, with the kinds that they had.
    pub removed_edges: Vec<Edge>,
    /// Edges that remain with other kinds, with their new kinds.
    pub changed_edges: Vec<Edge>,
    /// Files whose [`problems`](crate::Snapshot::problems) differ in more than their suggestions.
    /// It includes a deleted file that had any.
    pub problems_changed: Vec<WorkspacePath>,
}

impl Delta {
    /// Whether the graph and its problems are as they were.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Compares two snapshots at the `touched` paths, outside which their nodes must be equal.
    pub(super) fn between(
        earlier: &Snapshot,
        later: &Snapshot,
        touched: BTreeSet<WorkspacePath>,
    ) -> Self {
        let (before, after, mut delta) = (earlier.index(), later.index(), Self::default());
        let refused = [earlier, later].into_iter().flat_map(|it| &it.setup().refused);
        let mut to_check: BTreeSet<_> = refused.map(|(file, _)| file.clone()).collect();
        for path in touched {
            let (old, new) = (node_at(before, &path), node_at(after, &path));
            delta.compare_nodes(&path, old, new);
            delta.compare_edges(
                old.map(|it| edges_from(before, it)),
                new.map(|it| edges_from(after, it)),
            );
            if anchor_names(old) != anchor_names(new)
                || includes(before, old) != includes(after, new)
            {
                to_check.extend(
                    [before, after]
                        .into_iter()
                        .flat_map(|index| depending_on_anchors(index, &path)),
                );
            }
            to_check.insert(path);
        }
        let problems = |snapshot, path: &WorkspacePath| {
            (Checker::plain(snapshot).file(path), snapshot.host_problems(path))
        };
        delta.problems_changed = to_check
            .into_iter()
            .filter(|it| problems(earlier, it) != problems(later, it))
            .collect();
        delta
    }

    fn compare_nodes(&mut self, path: &WorkspacePath, old: Option<&Record>, new: Option<&Record>) {
        let version = |record: &Record| record.node.as_ref().map(|node| node.parsed.version);
        match (old, new) {
            (None, Some(new)) => self.added_nodes.extend(Node::of(new)),
            (Some(_), None) => self.removed_nodes.push(path.clone()),
            (Some(old), Some(new)) if version(old) != version(new) => {
                self.changed_nodes.push(path.clone())
            }
            _ => {}
        }
    }

    fn compare_edges(&mut self, old: Option<Vec<Edge>>, new: Option<Vec<Edge>>) {
        let mut old: BTreeMap<_, _> =
            old.into_iter().flatten().map(|it| (it.target.clone(), it)).collect();
        for edge in new.into_iter().flatten() {
            match old.remove(&edge.target) {
                None => self.added_edges.push(edge),
                Some(was) if was.kinds != edge.kinds => self.changed_edges.push(edge),
                Some(_) => {}
            }
        }
        self.removed_edges.extend(old.into_values());
    }
}

fn node_at<'a>(index: &'a Index, path: &WorkspacePath) -> Option<&'a Record> {
    index.find(path.as_str()).map(|(_, record)| record).filter(|record| record.node.is_some())
}

/// The pages that a file shares its anchors with, and all that links to one of them.
fn depending_on_anchors(index: &Index, path: &WorkspacePath) -> Vec<WorkspacePath> {
    let Some((id, _)) = index.find(path.as_str()) else { return Vec::new() };
    let around = |id| index.under(Question::Backlinks(id)).map(|(_, it)| it).chain(index.get(id));
    with_parts(index, with_hosts(index, id))
        .into_iter()
        .flat_map(around)
        .map(|it| it.path().clone())
        .collect()
}

fn includes<'a>(index: &'a Index, record: Option<&Record>) -> Vec<(&'a WorkspacePath, bool)> {
    let links =
        record.into_iter().flat_map(Record::links).filter(|(reference, _)| is_include(reference));
    links
        .filter_map(|(reference, link)| {
            Some((index.get(link.outcome.target()?)?.path(), reference.includes_whole()))
        })
        .collect()
}

/// All that a link's fragment can depend on. An unreadable file has no answer at all.
fn anchor_names(record: Option<&Record>) -> Option<Vec<(&str, &str)>> {
    let parsed = &record?.node.as_ref()?.parsed;
    parsed.version?;
    Some(parsed.facts.anchors().all().iter().map(|it| (it.id(), it.text())).collect())
}
