//! Asks the library all that the page shows.

use std::collections::{BTreeMap, BTreeSet};

use aeromd::github::WorkGraph;
use aeromd::symbols::SymbolIndex;
use aeromd::view::{Arrangement, NestedLayout, Tree, View};
use aeromd::{CheckOptions, Coverage, ProblemCode, Severity, Snapshot, Task, WorkspacePath};

use super::change::Change;
use super::data::{Cycle, Data, Edge, Links, Part, Start};
use super::history::History;
use super::quotes::Quotes;
use super::symbols::Symbols;
use super::{Options, problems, work};
use crate::failure::Failure;
use crate::standpoint::Standpoint;
use crate::{output, workspace};

const MOST_USED: usize = 100;

/// What is asked once, and what is carried from one snapshot to the next.
pub(super) struct Survey {
    options: Options,
    active: Option<WorkspacePath>,
    work: WorkGraph,
    history: History,
    symbols: SymbolIndex,
    layouts: Vec<NestedLayout>,
}

impl Survey {
    pub(super) fn new(
        workspace: &workspace::Options,
        snapshot: &Snapshot,
        standpoint: &Standpoint,
        options: &Options,
    ) -> Result<Self, Failure> {
        output::warn_if_incomplete(&snapshot.coverage());
        let node = |typed: &String| {
            let path = standpoint.target(snapshot, typed);
            snapshot.facts(&path).and_then(|_| snapshot.path(&path))
        };
        Ok(Self {
            options: options.clone(),
            active: options.active.as_ref().map(node).transpose()?,
            work: options.work.graph(workspace, snapshot)?,
            history: History::read(snapshot, options.max_commits),
            symbols: SymbolIndex::default(),
            layouts: Vec::new(),
        })
    }

    /// The page's data. Whatever the last call placed stays in its place.
    pub(super) fn json(&mut self, snapshot: &Snapshot) -> Result<String, Failure> {
        let (graph, task) = (snapshot.graph(), Task::default());
        let view = self.work.extend(View::from(&graph));
        let tree = Tree::new(snapshot, &view, self.options.max_nodes);
        self.layouts = match &self.layouts[..] {
            [] => Arrangement::ALL.iter().map(|&it| NestedLayout::new(&tree, it)).collect(),
            earlier => earlier.iter().map(|layout| layout.updated(&tree)).collect(),
        };

        let symbol_graph = self.symbols.graph(snapshot);
        let (mut notes, mut quotes) = (gaps(&graph.coverage), Quotes::default());
        // A drawing shows by itself what has no edges.
        let check = CheckOptions::default().severity(ProblemCode::Orphan, Severity::Off);
        let problems = symbol_graph.check(&check, &task)?.problems;
        let problems = problems::placed(snapshot, &problems, &tree, &mut quotes);
        let since = self.options.since.as_deref();
        let change =
            since.map(|it| Change::read(&symbol_graph, it, &tree, &mut quotes)).transpose()?;
        let edges = edges(snapshot, &view, &tree, &mut quotes);
        let limit = self.options.max_symbol_files;
        let Symbols { symbols, uses } =
            Symbols::read(&symbol_graph, &tree, limit, &mut quotes, &mut notes)?;
        let mut parts: Vec<_> = tree.parts().iter().map(Part::from).collect();
        work::describe(&self.work, &tree, &mut parts);

        let kinds: BTreeSet<_> = view.nodes().iter().map(|node| node.kind).collect();
        let names = Arrangement::ALL.iter().map(Arrangement::to_string);
        let most_used = snapshot.most_used(MOST_USED, &task)?.into_iter();
        let data = Data {
            start: Start {
                layout: self.options.layout,
                active: self.active.as_ref(),
                is_served: self.options.serve,
            },
            links: links(snapshot, &self.options),
            kinds: kinds.into_iter().map(Into::into).collect(),
            layouts: names.zip(self.layouts.iter().map(Into::into)).collect(),
            quotes: quotes.read(snapshot, &tree, &mut notes),
            cycles: cycles(snapshot, &tree),
            most_used: most_used
                .filter_map(|(path, users)| Some((tree.position(path.as_str())?, users)))
                .collect(),
            history: &self.history,
            notes,
            parts,
            edges,
            symbols,
            uses,
            problems,
            change,
        };
        Ok(serde_json::to_string(&data).map_err(std::io::Error::from)?)
    }
}

fn gaps(coverage: &Coverage) -> Vec<String> {
    let incomplete = (!coverage.is_complete()).then(|| format!("Of files, {coverage}."));
    let unread = output::unread(coverage).map(|it| format!("Not read, so not drawn: {it}."));
    incomplete.or(unread).into_iter().collect()
}

fn edges(snapshot: &Snapshot, view: &View, tree: &Tree, quotes: &mut Quotes) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(view.edges().len());
    for outgoing in view.edges().chunk_by(|a, b| a.source == b.source) {
        let Some(source) = tree.position(&outgoing[0].source) else { continue };
        // An issue or a pull request is no file, and has no lines.
        let references = snapshot.references(&outgoing[0].source).into_iter();
        let mut lines = BTreeMap::<_, BTreeSet<_>>::new();
        for reference in references.flat_map(|found| found.items) {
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
    edges
}

fn cycles(snapshot: &Snapshot, tree: &Tree) -> Vec<Cycle> {
    let node = |path: &WorkspacePath| tree.position(path.as_str());
    let cycle = |cycle: &aeromd::Cycle| Cycle {
        files: cycle.files.iter().filter_map(node).collect(),
        example: cycle.example.iter().filter_map(|edge| node(&edge.source)).collect(),
    };
    snapshot.cycles().items.iter().map(cycle).collect()
}

fn links(snapshot: &Snapshot, options: &Options) -> Option<Links> {
    let count = snapshot.roots().len();
    let as_folder = |url: &str| format!("{}/", url.trim_end_matches('/'));
    if let Some(url) = &options.publish {
        // One address cannot stand for several roots.
        let url = url.as_ref().filter(|_| count == 1)?;
        return Some(Links { roots: vec![as_folder(url)], before_line: Some("#L") });
    }
    let Some(prefix) = &options.open_with else {
        return Some(Links { roots: vec![way_to_root(snapshot, options)?], before_line: None });
    };
    let root = |index| {
        let uri = snapshot.uri(&WorkspacePath::of_root(index, count))?;
        Some(as_folder(&uri).replacen("file://", prefix, 1))
    };
    let before_line = prefix.ends_with("://file").then_some(":");
    Some(Links { roots: (0..count).map(root).collect::<Option<_>>()?, before_line })
}

/// The way up from a page that is written inside the one root. From anywhere else, the way would
/// name the folders above that root.
fn way_to_root(snapshot: &Snapshot, options: &Options) -> Option<String> {
    let is_a_file = !options.serve && options.output.as_os_str() != "-";
    let file = std::path::absolute(&options.output)
        .ok()
        .filter(|_| is_a_file && snapshot.roots().len() == 1)?;
    let depth = snapshot.path(file.to_str()?).ok()?.relative().matches('/').count();
    Some(format!("./{}", "../".repeat(depth)))
}
