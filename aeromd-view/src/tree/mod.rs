//! A view's nodes in their folders, so that a drawing can go from the whole to one file.

mod levels;
mod opening;
mod runs;

use std::collections::BTreeMap;
use std::sync::Arc;

use aeromd_core::{FileKind, WorkspacePath};
pub(crate) use levels::Level;
use rustc_hash::FxHashMap;

use super::{NodeKind, View, ViewNode};
use aeromd_graph::{FileCategory, Role, Snapshot, caseless};

/// The nodes of a [`View`], nested in folders.
///
/// ```
/// use aeromd_graph::Workspace;
/// use aeromd_view::{Tree, View};
///
/// let snapshot = Workspace::from_files([("a.md", ""), ("src/shop/cart.py", "")])?.snapshot();
/// let tree = Tree::new(&snapshot, &View::from(&snapshot.graph()), 3000);
/// let labels: Vec<_> = tree.parts()[1..].iter().map(|part| &*part.label).collect();
/// assert_eq!(labels, ["src/shop", "cart.py", "a.md"]);
/// # Ok::<(), aeromd_graph::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    parts: Vec<Part>,
    positions: FxHashMap<Arc<str>, usize>,
    /// For each part, what joins its children.
    levels: Vec<Level>,
}

/// A folder of a [`Tree`], or a node of its view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// A node's id, or a folder's path and `/`. The ids of the top, of a run of names and of the
    /// folder for issues and pull requests are no paths.
    pub id: Arc<str>,
    /// Its name within its parent. Folders that hold nothing but one another are one part: `src/shop`.
    pub label: Arc<str>,
    /// What it is.
    pub kind: NodeKind,
    /// The place of its folder in [`Tree::parts`]. The top has none.
    pub parent: Option<usize>,
    /// The places of what it holds: folders first, and then by name.
    pub children: Vec<usize>,
    /// How many nodes it stands for.
    pub nodes: usize,
    /// Whether it is a file of tests.
    pub is_test: bool,
    /// Why it is a file that a reader may want out of the way, by its path or its first comment.
    pub aside: Option<FileCategory>,
    /// Whether it is a run of the names in a crowded folder, and no folder of its own.
    pub is_run: bool,
    /// Whether it is the top, or a folder that holds some of the repository's main parts.
    pub is_main: bool,
}

/// A part before it has a place.
struct Draft {
    id: Arc<str>,
    label: Arc<str>,
    kind: NodeKind,
    is_run: bool,
    children: Vec<Draft>,
}

impl Draft {
    fn folder(id: &str, label: &str, mut children: Vec<Self>) -> Self {
        children.sort_by_cached_key(|it| (it.kind != NodeKind::Folder, caseless(&it.label)));
        let (id, label) = (id.into(), label.into());
        Self { id, label, kind: NodeKind::Folder, is_run: false, children }
    }

    fn node(node: &ViewNode, label: &str) -> Self {
        let (id, kind) = (node.id.clone(), node.kind);
        Self { id, label: label.into(), kind, is_run: false, children: Vec::new() }
    }
}

impl Tree {
    /// Nests a view of a snapshot. A folder with more than `max_children`, or with hundreds of
    /// files that few edges join, is cut into runs of names, as an index is.
    pub fn new(snapshot: &Snapshot, view: &View, max_children: usize) -> Self {
        let (mut parts, mut waiting) = (Vec::<Part>::new(), vec![(draft(snapshot, view), None)]);
        let crowding = runs::Crowding::new(view, max_children);
        while let Some((mut draft, parent)) = waiting.pop() {
            crowding.relieve(&mut draft);
            let Draft { id, label, kind, is_run, children } = draft;
            let place = parts.len();
            waiting.extend(children.into_iter().rev().map(|child| (child, Some(place))));
            if let Some(parent) = parent {
                parts[parent].children.push(place);
            }
            let path = snapshot.path(&id).ok().filter(|_| matches!(kind, NodeKind::File(_)));
            parts.push(Part {
                id,
                label,
                kind,
                parent,
                children: Vec::new(),
                nodes: usize::from(kind != NodeKind::Folder),
                is_test: path.as_ref().is_some_and(|path| Role::of(path) == Role::Test),
                aside: path.and_then(|path| aside(snapshot, &path, kind)),
                is_run,
                is_main: false,
            });
        }
        for place in (0..parts.len()).rev() {
            if let Some(parent) = parts[place].parent {
                parts[parent].nodes += parts[place].nodes;
            }
        }
        opening::mark_main_folders(&mut parts);
        let positions = parts.iter().enumerate().map(|(at, part)| (part.id.clone(), at)).collect();
        let mut tree = Self { parts, positions, levels: Vec::new() };
        tree.levels = levels::levels(&tree, view);
        tree
    }

    /// The top, and then each part before those that it holds.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The place of a part in [`parts`](Self::parts).
    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub(crate) fn level(&self, folder: usize) -> &Level {
        &self.levels[folder]
    }
}

fn aside(snapshot: &Snapshot, path: &WorkspacePath, kind: NodeKind) -> Option<FileCategory> {
    let is_marked = || {
        matches!(kind, NodeKind::File(language) if language.info().kind == FileKind::Code)
            && snapshot.read(path).is_ok_and(|it| FileCategory::is_marked_as_generated(it.as_str()))
    };
    FileCategory::of(path).or_else(|| is_marked().then_some(FileCategory::Generated))
}

/// The top, with all that it holds.
fn draft(snapshot: &Snapshot, view: &View) -> Draft {
    let (mut folders, mut work) = (BTreeMap::<WorkspacePath, Vec<Draft>>::new(), Vec::new());
    for node in view.nodes() {
        let path = snapshot.path(&node.id).ok().filter(|_| matches!(node.kind, NodeKind::File(_)));
        match path.and_then(|path| Some((path.parent()?, path))) {
            Some((folder, path)) => {
                folders.entry(folder).or_default().push(Draft::node(node, path.name()));
            }
            None => work.push(Draft::node(node, &node.label)),
        }
    }

    let names: Vec<_> = snapshot.roots().map(|root| root.name()).collect();
    let mut top = Vec::new();
    // A folder sorts before all that it holds, so this goes from the leaves up.
    while let Some((path, mut children)) = folders.pop_last() {
        let id = format!("{path}/");
        match path.parent() {
            None if names.len() == 1 => top = children,
            None => top.push(Draft::folder(&id, names[path.root_index()], children)),
            Some(parent) => {
                let is_alone = children.len() == 1;
                let folder = match children.pop_if(|it| is_alone && it.kind == NodeKind::Folder) {
                    Some(only) => {
                        Draft { label: format!("{}/{}", path.name(), only.label).into(), ..only }
                    }
                    None => Draft::folder(&id, path.name(), children),
                };
                folders.entry(parent).or_default().push(folder);
            }
        }
    }
    if !work.is_empty() {
        top.push(Draft::folder("/work/", "Issues and pull requests", work));
    }
    Draft::folder("/", &names.join(", "), top)
}
