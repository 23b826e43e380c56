//! Joins captured work to the workspace's files.

use std::collections::BTreeSet;

use std::collections::BTreeMap;

use aeromd_core::WorkspacePath;
use aeromd_graph::Snapshot;
use aeromd_view::page::WorkItem;
use aeromd_view::{NodeKind, View, ViewEdge, ViewNode};

use crate::{Capture, Checkout, Item, ItemId, ItemKind, Link, Relation};

/// Pull requests joined to the files that they change, and to issues. Nothing is guessed: a file
/// must have the exact path, in a root that shows that very repository.
#[derive(Clone, Debug, Default)]
pub struct WorkGraph {
    captures: Vec<Capture>,
    files: BTreeSet<(ItemId, WorkspacePath)>,
    unmatched: Vec<(ItemId, String, &'static str)>,
}

/// A pull request that changes some of the files that were asked about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch<'a> {
    /// Its id.
    pub id: ItemId,
    /// What was captured of it.
    pub item: &'a Item,
    /// Those files.
    pub paths: Vec<&'a WorkspacePath>,
}

impl WorkGraph {
    /// Joins captures to the roots that show their repositories.
    pub fn new(snapshot: &Snapshot, checkouts: &[Checkout], captures: Vec<Capture>) -> Self {
        let (mut work, known) = (Self::default(), snapshot.files());
        for capture in &captures {
            let roots: Vec<_> =
                checkouts.iter().filter(|it| capture.is_of(&it.repository)).collect();
            let find = |path: &str| {
                roots
                    .iter()
                    .filter_map(|it| it.id(snapshot, path))
                    .filter(|id| known.binary_search(id).is_ok())
                    .collect::<Vec<_>>()
            };
            for (item, file) in capture
                .items
                .iter()
                .flat_map(|item| item.files.iter().map(move |file| (item, file)))
            {
                let id = capture.repository.item(item.number);
                let mut found =
                    std::iter::once(&file.path).chain(&file.previous_path).map(|path| find(path));
                match found.find(|ids| !ids.is_empty()).as_deref() {
                    Some([only]) => work.files.extend([(id, only.clone())]),
                    Some(_) => work.unmatched.push((id, file.path.clone(), "ambiguous")),
                    None => work.unmatched.push((id, file.path.clone(), "missing")),
                }
            }
        }
        Self { captures, ..work }
    }

    /// What it was made from.
    pub fn captures(&self) -> &[Capture] {
        &self.captures
    }

    /// Every captured item.
    pub fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> {
        self.captures
            .iter()
            .flat_map(|it| it.items.iter().map(|item| (it.repository.item(item.number), item)))
    }

    /// One item, if it was captured.
    pub fn item(&self, id: &ItemId) -> Option<&Item> {
        let mut items =
            self.captures.iter().filter(|it| it.is_of(&id.repository)).flat_map(|it| &it.items);
        items.find(|item| item.number == id.number)
    }

    /// The workspace's files that a pull request changes.
    pub fn files_of(&self, id: &ItemId) -> Vec<&WorkspacePath> {
        self.files.iter().filter(|(other, _)| other == id).map(|(_, path)| path).collect()
    }

    /// The pull requests that change any of `paths`, or anything in them.
    pub fn touching(&self, paths: &[WorkspacePath]) -> Vec<Touch<'_>> {
        let wanted: BTreeSet<_> = paths.iter().collect();
        let touches = self.items().map(|(id, item)| {
            let mut paths = self.files_of(&id);
            paths.retain(|path| path.ancestors().any(|it| wanted.contains(&it)));
            Touch { id, item, paths }
        });
        touches.filter(|touch| !touch.paths.is_empty()).collect()
    }

    /// The links from and to an item, each with the item that holds it.
    pub fn links_of(&self, id: &ItemId) -> Vec<(ItemId, &Link)> {
        let all = self
            .items()
            .flat_map(|(holder, item)| item.links.iter().map(move |link| (holder.clone(), link)));
        all.filter(|(holder, link)| holder == id || link.item == *id).collect()
    }

    /// The changed files that are `missing` from the workspace, or `ambiguous` between roots.
    pub fn unmatched_files(&self) -> impl Iterator<Item = UnmatchedFile<'_>> {
        self.unmatched.iter().map(|(id, path, reason)| UnmatchedFile { id, path, reason })
    }

    /// The mentions of items that were not captured, and so may not exist.
    pub fn unverified_mentions(&self) -> Vec<(ItemId, &Link)> {
        let all = self
            .items()
            .flat_map(|(holder, item)| item.links.iter().map(move |link| (holder.clone(), link)));
        all.filter(|(_, link)| {
            link.relation == Relation::Mention && self.item(&link.item).is_none()
        })
        .collect()
    }

    /// A view with the items as nodes, whose ids are theirs.
    #[must_use]
    pub fn extend(&self, view: View) -> View {
        let nodes = self.items().map(|(id, item)| {
            let kind =
                if item.kind == ItemKind::Issue { NodeKind::Issue } else { NodeKind::PullRequest };
            let title: String = item.title.chars().take(40).collect();
            ViewNode::new(&id.to_string(), kind, &format!("#{} {title}", item.number), "")
        });
        let to_files = self
            .files
            .iter()
            .map(|(id, path)| ViewEdge::new(&id.to_string(), path.as_str(), ["changes"]));
        let links = self
            .items()
            .flat_map(|(id, item)| item.links.iter().map(move |link| (id.to_string(), link)));
        let to_items = links.map(|(own, link)| match (link.relation, link.item.to_string()) {
            (Relation::CrossReference, other) => {
                ViewEdge::new(&other, &own, [link.relation.as_str()])
            }
            (relation, other) => ViewEdge::new(&own, &other, [relation.as_str()]),
        });
        view.extended(nodes, to_files.chain(to_items))
    }
}

/// A file that a pull request changes, and that is no one file here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct UnmatchedFile<'a> {
    /// The pull request.
    pub id: &'a ItemId,
    /// The path from the top of its repository.
    pub path: &'a str,
    /// `missing` or `ambiguous`.
    pub reason: &'static str,
}

impl WorkGraph {
    /// What the viewer shows of each issue and pull request.
    pub fn described(&self) -> BTreeMap<String, WorkItem> {
        let mut items = BTreeMap::new();
        for capture in self.captures() {
            for item in &capture.items {
                let id = capture.repository.item(item.number);
                let state = format!("{:?}, as of {}", item.state, capture.fetched_at);
                let links = self.links_of(&id).into_iter().map(|(holder, link)| {
                    format!("{holder} {} {}: {}", link.relation.as_str(), link.item, link.evidence)
                });
                let unmatched = self
                    .unmatched_files()
                    .filter(|it| *it.id == id)
                    .map(|it| format!("{} is {} here", it.path, it.reason));
                let details = [item.title.clone(), state]
                    .into_iter()
                    .chain(item.attention().map(String::from))
                    .chain(item.labels.iter().map(|it| format!("Label: {it}")));
                let details = details.chain(links).chain(unmatched).collect();
                items.insert(id.to_string(), WorkItem { url: id.url(), details });
            }
        }
        items
    }
}
