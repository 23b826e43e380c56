//! Which files' missing names a change has altered, at the cost of those that it can reach.

use std::collections::BTreeSet;

use aeromd_core::{Interrupted, Task, WorkspacePath};
use aeromd_graph::{Delta, Problem};
use aeromd_parse::symbols::{DeclId, Kind};
use aeromd_parse::{Dialect, ReferenceKind};

use crate::SymbolGraph;
use crate::languages::Packages;
use crate::world::{FileId, World};

/// Past this many new texts, comparing every file costs less than parsing both versions of each.
const MOST_PARSED: usize = 64;

impl SymbolGraph {
    /// The files whose reported missing names differ from those of an earlier graph, by path.
    /// `delta` must be what differs between the two snapshots.
    ///
    /// Where a module's earlier text can no longer be read, its importers are taken to differ.
    ///
    /// # Errors
    /// If the task is stopped.
    pub fn missing_names_changed(
        &self,
        earlier: &Self,
        delta: &Delta,
        task: &Task,
    ) -> Result<BTreeSet<WorkspacePath>, Interrupted> {
        let comparison = Comparison { worlds: [&earlier.world, &self.world], task };
        let mut changed = BTreeSet::new();
        let mut waiting = comparison.starts(delta, &mut changed);
        let mut seen = BTreeSet::new();
        while let Some((path, reach)) = waiting.pop() {
            task.check()?;
            if !seen.insert((path.clone(), reach)) {
                continue;
            }
            let is_page = comparison.files(&path).any(|(world, file)| world.is_page(file));
            let mut differs = false;
            if reach != Reach::Distant || is_page {
                let [old, new] = comparison.worlds.map(|world| comparison.names(world, &path));
                differs = old != new;
                if earlier.snapshot().reported(old) != self.snapshot().reported(new) {
                    changed.insert(path.clone());
                }
            }
            let onwards = match reach {
                _ if is_page => continue,
                Reach::Own => continue,
                Reach::Exports => Reach::Imports,
                Reach::Imports if differs || comparison.passes_names_on(&path) => Reach::Imports,
                Reach::Imports | Reach::Distant => Reach::Distant,
            };
            waiting.extend(comparison.referrers(&path).map(|it| (it.clone(), onwards)));
        }
        task.check().map(|()| changed)
    }
}

/// How a change reaches a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// Only what the file itself lacks can differ.
    Own,
    /// What it gives to other files can differ.
    Exports,
    /// What it takes from another file can differ.
    Imports,
    /// It takes the same names, but a page can name the members of those.
    Distant,
}

struct Comparison<'a> {
    /// The earlier one, and the later.
    worlds: [&'a World; 2],
    task: &'a Task,
}

impl<'a> Comparison<'a> {
    /// Where to start. The importers of a text that is lost are added to `changed`.
    fn starts(
        &self,
        delta: &Delta,
        changed: &mut BTreeSet<WorkspacePath>,
    ) -> Vec<(WorkspacePath, Reach)> {
        let [earlier, later] = self.worlds;
        let came_or_went = delta.added_nodes.iter().map(|it| &it.id).chain(&delta.removed_nodes);
        let texts: Vec<_> = delta.changed_nodes.iter().chain(came_or_went.clone()).collect();
        let is_code = |path: &&WorkspacePath| self.files(path).any(|it| !it.0.is_page(it.1));
        let code: Vec<_> = texts.iter().copied().filter(is_code).collect();
        changed.extend(code.iter().flat_map(|path| self.importers_if_lost(path)));

        let mut folders = later.snapshot.sources().root_paths();
        let is_configured_anew =
            folders.any(|root| earlier.snapshot.config(&root) != later.snapshot.config(&root));
        if is_configured_anew || code.len() > MOST_PARSED {
            let all = self.worlds.iter().flat_map(|world| world.all().map(|it| world.file(it)));
            return all.map(|file| (file.path.clone(), Reach::Own)).collect();
        }

        let mut starts: Vec<_> = texts.iter().map(|&path| (path.clone(), Reach::Own)).collect();
        for path in code.into_iter().filter(|path| !self.has_same_interface(path)) {
            starts.push((path.clone(), Reach::Exports));
            starts.extend(self.described_by(path).into_iter().map(|it| (it, Reach::Imports)));
        }
        // A stub that comes or goes decides what the module beside it has.
        let beside = came_or_went.flat_map(|path| self.modules_beside(path));
        let edges = [&delta.added_edges, &delta.removed_edges, &delta.changed_edges];
        let resolved_anew = edges.into_iter().flatten().map(|edge| &edge.source);
        let is_unedited = |path: &&WorkspacePath| delta.changed_nodes.binary_search(path).is_err();
        let resolved_anew = resolved_anew.chain(delta.problems_changed.iter().filter(is_unedited));
        starts.extend(beside.chain(resolved_anew.cloned()).map(|path| (path, Reach::Exports)));
        starts
    }

    /// A file in each world that has it.
    fn files(&self, path: &WorkspacePath) -> impl Iterator<Item = (&'a World, FileId)> + use<'a> {
        self.worlds.map(|world| Some((world, world.find(path)?))).into_iter().flatten()
    }

    fn referrers<'p>(&'p self, path: &'p WorkspacePath) -> impl Iterator<Item = &'p WorkspacePath> {
        self.worlds.iter().flat_map(|world| world.snapshot.referrers(path))
    }

    fn names(&self, world: &World, path: &WorkspacePath) -> Vec<Problem> {
        world.find(path).map(|file| world.missing_in(file, self.task)).unwrap_or_default()
    }

    fn importers_if_lost(&self, path: &WorkspacePath) -> Vec<WorkspacePath> {
        let earlier = self.worlds[0];
        let is_lost =
            |&module: &FileId| earlier.glance(module).is_none() && earlier.is_stale(module);
        let Some(module) = earlier.find(path).filter(is_lost) else { return Vec::new() };
        let takes_a_name = |importer: &&WorkspacePath| {
            let links = earlier.find(importer).map(|file| earlier.links(file));
            links.is_some_and(|links| links.taken.iter().any(|taken| taken.0 == module))
        };
        earlier.snapshot.referrers(path).filter(takes_a_name).chain([path]).cloned().collect()
    }

    fn has_same_interface(&self, path: &WorkspacePath) -> bool {
        let [old, new] = self.worlds.map(|world| {
            let file = world.find(path)?;
            let interface = world.symbols(file, self.task).interface;
            (!world.is_stale(file)).then(|| (interface, world.glance(file).map(|it| &it.declared)))
        });
        old.is_some() && old == new
    }

    /// Whether another file can reach a module's names through this one, with no import here by name.
    fn passes_names_on(&self, path: &WorkspacePath) -> bool {
        self.files(path).any(|(world, file)| {
            let rules = world.rules(file);
            let mut references =
                world.snapshot.facts(path).into_iter().flat_map(|it| it.references());
            rules.names_packages
                || rules.packages != Packages::None
                || !world.links(file).globs.is_empty()
                || references.any(|reference| reference.kind() == ReferenceKind::ReExport)
        })
    }

    /// The files that spell a name which this one declares on behalf of other modules.
    fn described_by(&self, path: &WorkspacePath) -> Vec<WorkspacePath> {
        let only_declares = Dialect::of(path.name()).is_some_and(Dialect::only_declares);
        let mut holders = Vec::new();
        for (world, file) in self.files(path).filter(|it| it.0.rules(it.1).merges_declarations) {
            let symbols = world.symbols(file, self.task);
            let is_in_namespace = |id: DeclId| {
                symbols[id].parent.is_some_and(|it| symbols[it].kind == Kind::Namespace)
            };
            let ambient =
                symbols.symbols.iter().filter(|&&id| only_declares || is_in_namespace(id));
            let words = ambient.filter_map(|&id| crate::text::Word::of(&symbols[symbols[id].name]));
            let words = Vec::from_iter(words);
            if !words.is_empty() {
                let files = world.holders_of_any(&words, self.task);
                holders.extend(files.into_iter().map(|it| world.file(it).path.clone()));
            }
        }
        holders
    }

    fn modules_beside(&self, stub: &WorkspacePath) -> Vec<WorkspacePath> {
        let Some((world, file)) = self.files(stub).next() else { return Vec::new() };
        let rules = world.rules(file);
        let stem = rules.stub_endings.iter().find_map(|ending| stub.name().strip_suffix(ending));
        let extensions = rules.family.relatives().flat_map(|language| language.info().extensions);
        extensions
            .filter_map(|(extension, _)| stub.join(&format!("../{}.{extension}", stem?)))
            .collect()
    }
}
