//! Which packages of a workspace depend on which.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::words::occurrences;
use aeromd_core::{Language, LanguageInfo, WorkspacePath};
use aeromd_parse::data::Format;

use crate::Snapshot;

/// The folders that have a manifest, and those that each depends on. One depends on another if a
/// file of it refers to a file of the other, or its manifest spells the other's name or folder.
#[derive(Clone, Debug, Default)]
pub struct PackageGraph {
    dependencies: BTreeMap<WorkspacePath, BTreeSet<WorkspacePath>>,
}

impl Snapshot {
    /// The packages of one family of languages, or with `None` of all.
    pub fn package_graph(&self, family: Option<Language>) -> PackageGraph {
        let rules = self.discovery_rules();
        let is_manifest = |name: &str| {
            rules.manifests.iter().any(|it| it == name)
                && family.is_none_or(|it| it.info().manifests.contains(&name))
        };
        let manifests = self.paths(|it| it.is_file() && is_manifest(it.path().name()));
        let folders = manifests.iter().filter_map(WorkspacePath::parent);
        let mut graph =
            PackageGraph { dependencies: folders.map(|it| (it, BTreeSet::new())).collect() };
        if graph.dependencies.len() < 2 {
            return graph;
        }
        let mut edges = BTreeSet::new();
        for (_, source) in self.index().records() {
            let is_code = LanguageInfo::of(source.path().name())
                .is_some_and(|it| it.kind == aeromd_core::FileKind::Code);
            let Some(user) = graph.package_of(source.path()).filter(|_| is_code) else { continue };
            let targets =
                source.links().filter_map(|(_, link)| self.index().get(link.outcome.target()?));
            edges.extend(
                targets.filter_map(|it| Some((user.clone(), graph.package_of(it.path())?.clone()))),
            );
        }
        let texts: Vec<_> = manifests
            .iter()
            .filter_map(|it| Some((it, it.parent()?, self.read(it).ok()?)))
            .collect();
        let mut by_name = BTreeMap::<String, Vec<&WorkspacePath>>::new();
        for (manifest, folder, text) in &texts {
            let data = Format::of(manifest.name())
                .map(|it| it.read(text.as_str()).value)
                .unwrap_or_default();
            let keys =
                ["name", "project.name", "package.name", "tool.poetry.name", "metadata.name"];
            // A manifest that is no data is known by its folder.
            let name = keys.iter().find_map(|key| data.get(key).text()).unwrap_or(folder.name());
            by_name.entry(name.into()).or_default().push(folder);
        }
        for (_, user, text) in &texts {
            let words = text.as_str().split(|c: char| !c.is_alphanumeric() && !"@/._-".contains(c));
            let names = words.flat_map(|word| [word, word.rsplit('/').next().unwrap_or_default()]);
            let used = names.filter_map(|it| by_name.get(it)).flatten();
            edges.extend(used.map(|&it| (user.clone(), it.clone())));
            let is_linked = |folder: &&WorkspacePath| {
                let path = folder.relative_to(user).filter(|it| it.starts_with(".."));
                path.is_some_and(|it| {
                    occurrences(text.as_str(), it.trim_end_matches('/')).next().is_some()
                })
            };
            let linked = graph
                .dependencies
                .keys()
                .filter(|_| text.as_str().contains("../"))
                .filter(is_linked);
            edges.extend(linked.map(|it| (user.clone(), it.clone())));
        }
        for (user, used) in edges.into_iter().filter(|(user, used)| user != used) {
            graph.dependencies.entry(user).or_default().insert(used);
        }
        graph
    }
}

impl PackageGraph {
    /// The nearest package around a file.
    pub fn package_of(&self, file: &WorkspacePath) -> Option<&WorkspacePath> {
        file.ancestors().find_map(|it| self.dependencies.get_key_value(&it)).map(|it| it.0)
    }

    /// The packages of some files, and all that depend on them.
    pub fn dependents<'a>(
        &self,
        files: impl IntoIterator<Item = &'a WorkspacePath>,
    ) -> BTreeSet<&WorkspacePath> {
        let mut found: BTreeSet<_> =
            files.into_iter().filter_map(|it| self.package_of(it)).collect();
        loop {
            let users = self.dependencies.iter().filter(|(user, used)| {
                !found.contains(user) && used.iter().any(|it| found.contains(it))
            });
            let users = Vec::from_iter(users.map(|it| it.0));
            if users.is_empty() {
                return found;
            }
            found.extend(users);
        }
    }

    /// The packages that have nothing to do with a file: they do not depend on its package, hold
    /// it, or lie in it.
    pub fn unrelated_to(&self, file: &WorkspacePath) -> BTreeSet<WorkspacePath> {
        self.out_of_reach(&[file], false)
    }

    /// The packages whose code cannot come to hold something that these files declare. If it
    /// `can_be_passed`, a package that uses it can hand it on to any other that it uses.
    pub fn out_of_reach(
        &self,
        homes: &[&WorkspacePath],
        can_be_passed: bool,
    ) -> BTreeSet<WorkspacePath> {
        let own: Option<Vec<_>> = homes.iter().map(|it| self.package_of(it)).collect();
        let Some(own) = own else { return BTreeSet::new() };
        let mut reached = self.dependents(homes.iter().copied());
        // The root of a monorepo lists every package, and hands nothing from one to another.
        let is_above = |package: &WorkspacePath| {
            own.iter().any(|it| *it != package && it.below(package).is_some())
        };
        let mut waiting =
            Vec::from_iter(reached.iter().copied().filter(|it| can_be_passed && !is_above(it)));
        while let Some(package) = waiting.pop() {
            let used = self.dependencies.get(package).into_iter().flatten();
            waiting.extend(used.filter(|it| reached.insert(it) && !is_above(it)));
        }
        let is_nested = |package: &WorkspacePath| {
            is_above(package) || own.iter().any(|it| package.below(it).is_some())
        };
        self.dependencies
            .keys()
            .filter(|it| !reached.contains(it) && !is_nested(it))
            .cloned()
            .collect()
    }
}
