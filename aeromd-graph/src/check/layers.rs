//! The layer rules that take the whole graph to judge.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Order, Range, Scope, WorkspacePath};
use aeromd_parse::{Reference, ReferenceKind};
use petgraph::algo::{greedy_feedback_arc_set, kosaraju_scc};
use petgraph::graph::{DiGraph, EdgeReference};
use petgraph::visit::EdgeRef;

use super::{Problem, ProblemCode};
use crate::query::range_of;
use crate::{Config, Evidence, Snapshot};

/// Whether the rules apply. Rust's `mod` only says where a module is kept.
pub(super) fn is_import(reference: &Reference) -> bool {
    let kind = reference.kind();
    kind.loads_code() || matches!(kind, ReferenceKind::TypeImport | ReferenceKind::Jsdoc)
}

impl Snapshot {
    /// The cycles among folders, and the rules that check nothing.
    pub(super) fn layer_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for root in self.sources().root_paths() {
            let config = self.config(&root);
            let folders = config.acyclic.iter().filter_map(|folder| root.join(&folder.0));
            problems.extend(folders.flat_map(|folder| self.cycles_in(&folder)));
            let globs: BTreeSet<_> = config.rule_globs().collect();
            problems.extend(globs.into_iter().filter_map(|glob| self.dead_rule(&root, glob)));
        }
        problems
    }

    /// A mistyped or outdated glob would let every import pass.
    fn dead_rule(&self, root: &WorkspacePath, glob: &str) -> Option<Problem> {
        let (scope, file) = (Scope::new([glob]).ok()?, root.join(Config::FILE)?);
        let mut nodes = self.index().records().filter(|(_, it)| it.node.is_some());
        let is_dead = self.walker().scopes.iter().all(Scope::is_everything)
            && !nodes.any(|(_, it)| scope.contains(it.path()));
        is_dead.then(|| {
            let message =
                format!("`{glob}` matches no code, so its rule checks nothing; correct it");
            Problem::at(&file, Range::default(), ProblemCode::Layer, message, glob.into())
        })
    }

    /// Few imports without which the folders in `parent` would have no cycle.
    fn cycles_in(&self, parent: &WorkspacePath) -> Vec<Problem> {
        let index = self.index();
        let folder_of = |file: &WorkspacePath| parent.join(file.below(parent)?.split_once('/')?.0);
        let mut sources: Vec<_> = index.records().map(|(_, it)| it).collect();
        sources.order_by_key(|source| source.path());

        let (mut graph, mut nodes) = (DiGraph::<WorkspacePath, _>::new(), BTreeMap::new());
        for source in sources {
            let Some(from) = folder_of(source.path()) else { continue };
            for (reference, link) in source.links().filter(|(it, _)| is_import(it)) {
                let target = link.outcome.target().and_then(|id| index.get(id));
                let to = target.and_then(|it| folder_of(it.path())).filter(|to| *to != from);
                let Some(to) = to else { continue };
                let [from, to] = [from.clone(), to].map(|folder| {
                    *nodes.entry(folder.clone()).or_insert_with(|| graph.add_node(folder))
                });
                graph.add_edge(from, to, (source.path(), reference, link));
            }
        }
        let groups = kosaraju_scc(&graph).into_iter().enumerate();
        let group_of: BTreeMap<_, _> = groups
            .flat_map(|(group, nodes)| nodes.into_iter().map(move |it| (it, group)))
            .collect();
        graph.retain_edges(|graph, edge| {
            graph.edge_endpoints(edge).is_some_and(|(from, to)| group_of[&from] == group_of[&to])
        });

        let problem = |edge: EdgeReference<'_, _>| {
            let (source, reference, link) = *edge.weight();
            let (from, to) = (&graph[edge.source()], &graph[edge.target()]);
            let text = Evidence::written(reference, link);
            let message = format!("`{text}` closes a cycle of folders: `{to}` depends on `{from}`");
            Problem::at(source, range_of(reference, link), ProblemCode::Layer, message, text)
        };
        greedy_feedback_arc_set(&graph).map(problem).collect()
    }
}
