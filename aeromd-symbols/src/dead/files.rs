//! Why a file that nothing imports may be loaded all the same.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::words::occurrences;
use aeromd_core::{LanguageInfo, WorkspacePath};
use aeromd_graph::{Resolution, Verdict};
use aeromd_parse::ReferenceKind;

use super::reach::{Edge, Edges, Node, Reached};
use super::units::Purpose;
use super::{Analysis, Place};
use crate::SymbolError;
use crate::languages::{Packages, is_among};
use crate::world::FileId;

/// The folders whose files frameworks load by their place.
const LOADED_FOLDERS: &str = "addons assets commands controllers extensions functions jobs layouts locale locales \
    migrations pages plugins public routes seeders seeds static tasks templates templatetags theme themes views workers";

impl Analysis<'_> {
    pub(super) fn add_file_doubts(
        &self,
        edges: &mut Edges,
        mentions: &mut BTreeMap<Node, Vec<Place>>,
    ) -> Result<(), SymbolError> {
        let reached = edges.reach(&[Node::Entry, Node::Tool], false);
        let is_unreached = |&file: &FileId| {
            self.units[file.place()].purpose == Purpose::Product
                && !reached.contains_key(&Node::File(file))
        };
        let unreached = Vec::from_iter(self.files.iter().copied().filter(is_unreached));
        let by_path = Vec::from_iter(
            unreached
                .iter()
                .filter(|&&it| self.world.rules(it).packages != Packages::Flat)
                .map(|&it| self.path(it).clone()),
        );
        let everything = self.world.snapshot.select(&Default::default(), self.task)?;
        let spelled = everything.file_occurrences(&by_path, self.task)?;
        for (path, places) in &spelled.others {
            let Some(file) = self.world.find(path) else { continue };
            for place in places.iter().filter(|it| it.path != *path) {
                let source = self.world.find(&place.path).filter(|&it| !self.world.is_page(it));
                let from = source.map_or(self.start_of(&place.path), |it| {
                    self.units[it.place()].node_at(it, place.range.start)
                });
                if let Verdict::Doubt(doubt) = place.verdict {
                    let reason = format!(
                        "is spelled {} at `{}:{}`",
                        doubt.description(),
                        place.path,
                        place.range.start.line + 1
                    );
                    edges.extend([Edge::doubt(from, Node::Exports(file), reason)]);
                }
            }
        }
        let links = unreached
            .iter()
            .filter_map(|&it| self.world.snapshot.backlinks(self.path(it)).ok())
            .flat_map(|it| it.items);
        for link in links
            .chain(spelled.uses.into_iter().map(|it| it.evidence))
            .filter(|it| LanguageInfo::is_page(it.source.name()))
        {
            let Some(file) = link.resolution.target().and_then(|it| self.world.find(it)) else {
                continue;
            };
            mentions
                .entry(Node::File(file))
                .or_default()
                .push(Place { path: link.source, range: link.range });
        }

        let surroundings =
            Surroundings::new(self, &edges.reach(&[Node::Entry, Node::Tool, Node::Test], true));
        let tested = edges.reach(&[Node::Test], false);
        let untested = Vec::from_iter(
            unreached.into_iter().filter(|&it| !tested.contains_key(&Node::File(it))),
        );
        let doubts = self.world.each(&untested, self.task, |file| {
            Some(Edge::doubt(Node::Tool, Node::Exports(file), self.placed(file, &surroundings)?))
        })?;
        edges.extend(doubts.into_iter().flatten());
        Ok(())
    }

    fn placed(&self, file: FileId, around: &Surroundings<'_>) -> Option<&'static str> {
        let (path, rules, units) =
            (self.path(file), self.world.rules(file), &self.units[file.place()]);
        let (folder, package) = (path.parent()?, self.package_of(file));
        let links = self.world.snapshot.backlinks(path).ok()?.items;
        let loads_it = |&loader: &FileId| {
            let home = self.path(loader).parent();
            let names_it = || {
                self.world
                    .read(loader)
                    .is_some_and(|it| occurrences(it.as_str(), folder.name()).next().is_some())
            };
            self.world.rules(loader).family == rules.family
                && (home == Some(folder.clone()) || home == folder.parent() || names_it())
        };
        let (lost, all) =
            around.counts.get(&package.map(|it| &it.manifest)).copied().unwrap_or_default();
        let is_imported = links.iter().any(|it| it.kind.is_import());
        let symbols = self.world.symbols(file, self.task);
        Some(match () {
            () if rules.packages == Packages::None && !rules.naming.is_dynamic => {
                let is_declared = links.iter().any(|it| it.kind == ReferenceKind::Module);
                (!is_declared)
                    .then_some("is declared by no module, and a macro or a build may take it in")?
            }
            () if lost > 3 && lost * 2 > all => {
                "is in a package where most files are not reached, so an entry may be unknown"
            }
            () if around.loaders.iter().any(loads_it) => "may be loaded by a computed name",
            () if !rules.naming.is_dynamic
                || (is_imported && !package.is_some_and(|it| it.is_open)) =>
            {
                return None;
            }
            () if package.is_some_and(|it| it.is_open) => {
                "is in a package whose files others can import by their paths"
            }
            () if around.unknown_modules.contains(stem(path)) => {
                "may be meant by an import that is not understood"
            }
            () if folder.relative().split('/').any(|it| is_among(LOADED_FOLDERS, it)) => {
                "is in a folder whose files are often loaded by their place"
            }
            () if !around.used_folders.contains(&folder) => {
                "is in a folder where nothing is imported, so it may be loaded by its place"
            }
            () if units.acts
                && symbols.members(symbols.exports).iter().all(|&it| {
                    symbols[it].is(aeromd_parse::symbols::Flag::Implied)
                        && &symbols[symbols[it].name] == "default"
                }) =>
            {
                "has an effect and exports no name, as a script does"
            }
            () if self.is_beside_manifest(file) => {
                "stands beside its manifest, where tools look for their settings"
            }
            () => return None,
        })
    }
}

/// What is known of the files that are alive.
struct Surroundings<'a> {
    /// The folders that hold a file which is reached.
    used_folders: BTreeSet<WorkspacePath>,
    /// The files that load modules by computed names.
    loaders: Vec<FileId>,
    /// For each manifest, how many of its files are not reached, and how many it has.
    counts: BTreeMap<Option<&'a WorkspacePath>, (usize, usize)>,
    /// The names in the imports that lead to no file and to no declared dependency.
    unknown_modules: BTreeSet<String>,
}

impl<'a> Surroundings<'a> {
    fn new(analysis: &'a Analysis<'a>, reached: &Reached) -> Self {
        let (used_folders, loaders, counts, unknown_modules) = Default::default();
        let mut around = Self { used_folders, loaders, counts, unknown_modules };
        for &file in &analysis.files {
            let (units, path) = (&analysis.units[file.place()], analysis.path(file));
            let (is_reached, package) =
                (reached.contains_key(&Node::File(file)), analysis.package_of(file));
            if units.purpose == Purpose::Product {
                let count = around.counts.entry(package.map(|it| &it.manifest)).or_default();
                *count = (count.0 + usize::from(!is_reached), count.1 + 1);
                let is_only_a_marker =
                    analysis.world.rules(file).family.info().package_file == Some(path.name());
                around
                    .used_folders
                    .extend(path.parent().filter(|_| is_reached && !is_only_a_marker));
            }
            around.loaders.extend(
                (is_reached && units.loads_by_name && units.purpose != Purpose::Test)
                    .then_some(file),
            );
            let references =
                analysis.world.snapshot.references(path).map(|it| it.items).unwrap_or_default();
            for import in references
                .iter()
                .filter(|it| it.kind.is_import() && it.resolution.target().is_none())
            {
                let is_declared = package
                    .is_some_and(|it| it.dependencies.iter().any(|it| it.provides(&import.text)));
                if !is_declared && import.resolution != Resolution::Excluded {
                    around
                        .unknown_modules
                        .extend(import.text.rsplit(['/', '.']).take(2).map(String::from));
                }
            }
        }
        around
    }
}

/// The name by which an import ends that means a file.
fn stem(path: &WorkspacePath) -> &str {
    let mut names =
        path.relative().rsplit('/').skip(usize::from(LanguageInfo::is_entry(path.name())));
    names.next().and_then(|it| it.split('.').next()).unwrap_or_default()
}
