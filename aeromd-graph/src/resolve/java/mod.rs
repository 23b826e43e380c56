//! Resolves Java's imports and names to the files that declare their types. The rules are set out
//! in `docs/resolution.md`.

mod absent;
mod build;
mod describe;
mod package;

use aeromd_core::{Order, WorkspacePath};
use aeromd_parse::{Facts, Notation, Reference};
use build::Module;
use package::{Package, Unit};

use super::{Origin, Outcome, Probe, Resolver, Rule, Sought};

/// It spells nothing, since a file that moves keeps its package.
pub(super) struct Java;

impl Resolver for Java {
    fn is_manifest(&self, name: &str) -> bool {
        build::BUILD_FILES.contains(&name)
    }

    fn package(&self, probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<crate::Package> {
        describe::package(probe, folder)
    }

    fn reads(&self, notation: Notation) -> bool {
        matches!(notation, Notation::JavaImport | Notation::JavaName)
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        let facts = probe.facts(origin.path);
        let imports = facts
            .into_iter()
            .flat_map(Facts::references)
            .filter(|it| it.notation() == Notation::JavaImport);
        let wildcards =
            imports.filter_map(|it| it.target().strip_suffix(".*")).chain(["java.lang"]);
        let file = Source {
            origin,
            package: facts.and_then(clause).map_or("", Reference::target),
            wildcards: wildcards.collect(),
            module: Module::around(probe, &origin.folder),
        };
        for (place, reference) in references.iter().enumerate() {
            let outcomes = match reference.notation() {
                Notation::JavaImport => file.imported(probe, reference.target()),
                _ => file.named(probe, reference.target()),
            };
            outcomes.into_iter().for_each(|outcome| add(place, None, outcome));
        }
    }

    fn suggest(&self, _: &mut Probe<'_>, _: &Origin<'_>, _: &Reference, _: &str) -> Option<Sought> {
        None
    }

    /// Its package, and the types at its top.
    fn interface<'f>(&self, facts: &'f Facts) -> Vec<&'f str> {
        let Some(clause) = clause(facts) else { return Vec::new() };
        clause.names().iter().map(|it| it.as_str()).chain([clause.target()]).collect()
    }
}

fn clause(facts: &Facts) -> Option<&Reference> {
    facts.references().iter().find(|it| it.notation() == Notation::JavaPackage)
}

/// What one file can see.
struct Source<'a> {
    origin: &'a Origin<'a>,
    package: &'a str,
    wildcards: Vec<&'a str>,
    module: std::sync::Arc<Module>,
}

impl Source<'_> {
    fn imported(&self, probe: &mut Probe<'_>, target: &str) -> Vec<Outcome> {
        let found = self.qualified(probe, target);
        if !found.is_empty() {
            return found;
        }
        let wildcard = target.strip_suffix(".*").map(|it| Package::named(probe, it));
        let folder = wildcard.and_then(|it| probe.find(it.units.first()?.path.split().0));
        vec![match folder {
            Some((id, _)) => Outcome::resolved(id, Rule::JavaPackage),
            None => absent::import(probe, self, target),
        }]
    }

    fn named(&self, probe: &mut Probe<'_>, target: &str) -> Vec<Outcome> {
        let first = target.split('.').next().unwrap_or(target);
        let own = Package::around(probe, &self.origin.folder, self.package);
        let namesakes = package::files_named(probe, first);
        let units =
            own.declaring(first).chain(namesakes.iter().filter(|it| *it.package == *self.package));
        // Each module has a nameless package of its own.
        let units =
            units.filter(|it| !self.package.is_empty() || it.module.folder == self.module.folder);
        let mut found = self.nearest(units, Rule::SamePackage);
        if found.is_empty() {
            let units = namesakes.iter().filter(|it| self.wildcards.contains(&&*it.package));
            found = self.nearest(units, Rule::JavaPackage);
        }
        if found.is_empty() { self.qualified(probe, target) } else { found }
    }

    /// The first part of a dotted name that is a type in the package of the parts before it.
    fn qualified(&self, probe: &mut Probe<'_>, target: &str) -> Vec<Outcome> {
        let mut parts = target
            .match_indices('.')
            .filter_map(|(dot, _)| Some((&target[..dot], target[dot + 1..].split('.').next()?)));
        let found = parts.find_map(|(package, name)| {
            let namesakes = package::files_named(probe, name);
            // A type that is not public need not have a file of its own.
            let own = (package == self.package)
                .then(|| Package::around(probe, &self.origin.folder, package));
            let units = namesakes.iter().filter(|it| *it.package == *package);
            let mut found = self.nearest(
                units.chain(own.iter().flat_map(|it| it.declaring(name))),
                Rule::JavaPackage,
            );
            if found.is_empty() && !name.starts_with(char::is_lowercase) {
                found =
                    self.nearest(Package::named(probe, package).declaring(name), Rule::JavaPackage);
            }
            Some(found).filter(|it| !it.is_empty())
        });
        found.unwrap_or_default()
    }

    /// Of the files that declare one type, those that the compiler is likeliest to be given.
    fn nearest<'u>(&self, units: impl Iterator<Item = &'u Unit>, rule: Rule) -> Vec<Outcome> {
        let rank = |unit: &Unit| {
            let (own, other) = (self.origin.path.as_str(), unit.path.as_str());
            let shared = own.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count();
            let is_inside = unit.module.folder == self.module.folder;
            (is_inside, is_inside || self.module.depends_on(&unit.module), shared)
        };
        let mut units: Vec<_> = units.filter(|it| self.sees(&it.path)).collect();
        let best = units.iter().map(|it| rank(it)).max();
        units.retain(|it| Some(rank(it)) == best);
        units.order_by_key(|it| &it.path);
        units.dedup_by_key(|it| it.id);
        units.iter().map(|it| Outcome::resolved(it.id, rule)).collect()
    }

    /// Main sources do not see tests.
    fn sees(&self, other: &WorkspacePath) -> bool {
        source_set(self.origin.path) != Some("main") || source_set(other) != Some("test")
    }
}

/// The name between `src` and `java` in a path, such as `main` or `integrationTest`.
pub(crate) fn source_set(path: &WorkspacePath) -> Option<&str> {
    let folders = || path.relative().split('/');
    path.relative().contains("/java").then_some(())?;
    let triples = folders().zip(folders().skip(1)).zip(folders().skip(2));
    let roots = triples.filter(|&((first, _), last)| first == "src" && last == "java");
    roots.last().map(|((_, set), _)| set)
}
