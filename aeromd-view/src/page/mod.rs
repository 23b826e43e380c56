//! A workspace as one interactive HTML page, which needs no server.
//!
//! ```
//! use aeromd_view::View;
//! use aeromd_view::page::{Options, Viewer, html};
//!
//! let snapshot = aeromd_graph::Workspace::from_files([("a.md", "[[b]]"), ("b.md", "")])?.snapshot();
//! let view = View::from(&snapshot.graph());
//! let data = Viewer::new(Options::default()).data(&snapshot, &view, None, &Default::default())?;
//! assert!(html(&data).contains("a.md"));
//! # Ok::<(), aeromd_changes::ChangeError>(())
//! ```

mod change;
mod data;
mod dead;
mod doubts;
mod html;
mod options;
mod problems;
mod quotes;
mod symbols;

use std::collections::{BTreeMap, BTreeSet};

use aeromd_changes::ChangeError;
use aeromd_core::{Coverage, Scope, Task, WorkspacePath};
use aeromd_graph::{CheckOptions, Error, ProblemCode, Severity, Snapshot};
use aeromd_symbols::SymbolGraph;
use change::Change;
pub use change::ShownChange;
use data::{Cycle, Data, Edge, Part, Start};
use dead::Dead;
pub use html::html;
pub use options::{History, Hotspot, Links, Options, WorkItem};
use quotes::Quotes;
use symbols::Symbols;

use crate::{Arrangement, NestedLayout, Tree, View};

const MOST_USED: usize = 100;

/// Makes the page's data, and carries its layouts from one snapshot to the next.
#[derive(Debug)]
pub struct Viewer {
    options: Options,
    layouts: Vec<NestedLayout>,
}

impl Viewer {
    /// A viewer that has placed nothing yet.
    pub fn new(options: Options) -> Self {
        Self { options, layouts: Vec::new() }
    }

    /// Its options, for those that follow the workspace, such as its work items.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// The page's data for a view of a snapshot, as JSON. Whatever the last call placed stays in its place.
    ///
    /// # Errors
    /// If a file has changed since the snapshot was taken, or the task is stopped.
    pub fn data(
        &mut self,
        graph: impl Into<SymbolGraph>,
        view: &View,
        change: Option<ShownChange<'_>>,
        task: &Task,
    ) -> Result<String, ChangeError> {
        let graph = graph.into();
        let snapshot = graph.snapshot();
        let tree = Tree::new(snapshot, view, self.options.max_nodes);
        self.layouts = match &self.layouts[..] {
            [] => Arrangement::ALL.iter().map(|&it| NestedLayout::new(&tree, it)).collect(),
            earlier => earlier.iter().map(|layout| layout.updated(&tree)).collect(),
        };

        let (mut notes, mut quotes) = (gaps(&snapshot.coverage()), Quotes::default());
        // A drawing shows by itself what has no edges.
        let check = CheckOptions::default().severity(ProblemCode::Orphan, Severity::Off);
        let problems = graph.check(&check, task)?.problems;
        let problems = problems::placed(snapshot, &problems, &tree, &mut quotes);

        let edges = edges(snapshot, view, &tree, &mut quotes, task)?;
        let limit = self.options.max_symbol_files;
        let Symbols { symbols, uses, doubts, numbers } =
            Symbols::read(&graph, &tree, limit, &mut quotes, &mut notes, task)?;
        let change = change.map(|shown| Change::new(&shown, &tree, &numbers, &mut quotes));
        let mut parts: Vec<_> = tree.parts().iter().map(Part::from).collect();
        for (part, node) in parts.iter_mut().zip(tree.parts()) {
            part.work = self.options.work.get(&*node.id).cloned();
        }

        let kinds: BTreeSet<_> = view.nodes().iter().map(|node| node.kind).collect();
        let names = Arrangement::ALL.iter().map(Arrangement::to_string);
        let most_used = snapshot.most_used(MOST_USED, task)?.into_iter();
        let data = Data {
            start: Start {
                layout: self.options.layout,
                active: self.options.active.as_ref(),
                is_served: self.options.is_served,
                is_mounted: self.options.is_mounted,
            },
            links: self.options.links.as_ref(),
            kinds: kinds.into_iter().map(Into::into).collect(),
            layouts: names.zip(self.layouts.iter().map(Into::into)).collect(),
            quotes: quotes.read(snapshot, &tree, &mut notes),
            cycles: cycles(snapshot, &tree),
            most_used: most_used
                .filter_map(|(path, users)| Some((tree.position(path.as_str())?, users)))
                .collect(),
            indirect: indirect_imports(snapshot, &tree, task)?,
            dead: Dead::read(&graph, &tree, &numbers, task)?,
            history: &self.options.history,
            notes,
            parts,
            edges,
            symbols,
            uses,
            doubts,
            problems,
            change,
        };
        // Every key is a string or a number, so this cannot fail.
        Ok(serde_json::to_string(&data).unwrap_or_default())
    }
}

fn gaps(coverage: &Coverage) -> Vec<String> {
    let incomplete = (!coverage.is_complete()).then(|| format!("Of files, {coverage}."));
    let formats: Vec<_> = coverage.analysis.unread.iter().map(ToString::to_string).collect();
    let unread = (!formats.is_empty())
        .then(|| format!("Only paths are read in these formats: {}.", formats.join(", ")));
    incomplete.or(unread).into_iter().collect()
}

fn edges(
    snapshot: &Snapshot,
    view: &View,
    tree: &Tree,
    quotes: &mut Quotes,
    task: &Task,
) -> Result<Vec<Edge>, Error> {
    let mut paths = BTreeMap::<_, Vec<_>>::new();
    for found in snapshot.path_references(&Scope::default(), task)?.items {
        paths
            .entry(tree.position(found.evidence.source.as_str()))
            .or_default()
            .push(found.evidence);
    }
    let mut edges = Vec::with_capacity(view.edges().len());
    for outgoing in view.edges().chunk_by(|a, b| a.source == b.source) {
        let Some(source) = tree.position(&outgoing[0].source) else { continue };
        // An issue or a pull request is no file, and has no lines.
        let references = snapshot.references(&outgoing[0].source).into_iter();
        let mut lines = BTreeMap::<_, BTreeSet<_>>::new();
        let paths = paths.remove(&Some(source)).unwrap_or_default();
        for reference in references.flat_map(|found| found.items).chain(paths) {
            let target = reference.resolution.target().and_then(|it| tree.position(it.as_str()));
            if let Some(target) = target.filter(|&target| target != source) {
                lines.entry(target).or_default().insert(quotes.want(source, reference.range));
            }
        }
        edges.extend(outgoing.iter().filter_map(|edge| {
            let target = tree.position(&edge.target)?;
            let lines = lines.remove(&target).unwrap_or_default();
            Some(Edge(source, target, edge.kinds.join(", "), lines))
        }));
    }
    Ok(edges)
}

fn indirect_imports(
    snapshot: &Snapshot,
    tree: &Tree,
    task: &Task,
) -> Result<Vec<[usize; 3]>, Error> {
    let node = |path: &WorkspacePath| tree.position(path.as_str());
    let all = snapshot.indirect_imports(task)?.into_iter();
    Ok(all
        .filter_map(|it| Some([node(&it.source)?, node(&it.target)?, node(&it.barrel)?]))
        .collect())
}

fn cycles(snapshot: &Snapshot, tree: &Tree) -> Vec<Cycle> {
    let node = |path: &WorkspacePath| tree.position(path.as_str());
    let cycle = |cycle: &aeromd_graph::Cycle| Cycle {
        files: cycle.files.iter().filter_map(node).collect(),
        example: cycle.example.iter().filter_map(|edge| node(&edge.source)).collect(),
    };
    snapshot.cycles().items.iter().map(cycle).collect()
}
