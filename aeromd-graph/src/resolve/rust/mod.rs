//! Resolves Rust's `mod` declarations, and its paths to the most specific module that they name.

mod describe;
mod manifest;
mod tree;

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{Facts, Notation, Reference, ReferenceKind};
use tree::{Home, ModuleId, Tree};

use super::{Origin, Outcome, Probe, Resolver, Rule, Sought};

/// It spells nothing: a module's name stands in many paths, which the symbol graph finds.
pub(super) struct Rust;

impl Resolver for Rust {
    fn is_manifest(&self, name: &str) -> bool {
        name == manifest::FILE
    }

    fn package(&self, probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<crate::Package> {
        describe::package(probe, folder)
    }

    fn outside_package<'r>(&self, import: &'r Reference) -> Option<&'r str> {
        const OWN: &[&str] =
            &["alloc", "core", "crate", "proc_macro", "self", "std", "super", "test"];
        let name = import.target().split("::").find(|it| !it.is_empty())?;
        (import.notation() == Notation::RustPath && !OWN.contains(&name)).then_some(name)
    }

    fn reads(&self, notation: Notation) -> bool {
        use Notation::{RustFallback, RustFile, RustModule, RustPath};
        matches!(notation, RustPath | RustModule | RustFile | RustFallback)
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        for (place, reference) in references.iter().enumerate() {
            for outcome in link(probe, origin.path, &origin.folder, reference) {
                add(place, None, outcome);
            }
        }
    }

    fn suggest(
        &self,
        _: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        text: &str,
    ) -> Option<Sought> {
        Some(Sought {
            path: origin
                .folder
                .join(text)
                .filter(|_| reference.notation() == Notation::RustFile)?,
            rule: Rule::Relative,
            could_be: |_, name| Language::of(name) == Some(Language::Rust),
        })
    }

    /// Its `mod` declarations.
    fn interface<'f>(&self, facts: &'f Facts) -> Vec<&'f str> {
        let declared = facts.references().iter().filter(|it| it.kind() == ReferenceKind::Module);
        let parts = |module: &'f Reference| {
            let opener = if module.notation() == Notation::RustFile { "#[path]" } else { "mod" };
            [opener, module.target()].into_iter().chain(module.names().iter().map(|it| it.as_str()))
        };
        declared.flat_map(parts).collect()
    }
}

/// A path leads to several files where `cfg` chooses among modules of one name.
fn link(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    folder: &WorkspacePath,
    reference: &Reference,
) -> Vec<Outcome> {
    let tree = Tree::around(probe, folder);
    let own = tree.by_file.get(source).copied();
    if reference.notation() != Notation::RustPath {
        let home = own.map_or_else(|| Home::guessed(source), |id| tree.modules[id].home.clone());
        // An undeclared file may be the text of an `include!`, whose modules are its includer's.
        let must_exist = own.is_some() && reference.notation() != Notation::RustFallback;
        let outcome = Some(home.declared(probe, reference));
        return Vec::from_iter(outcome.filter(|it| must_exist || !matches!(it, Outcome::Missing)));
    }

    let segments: Vec<_> = reference.target().split("::").collect();
    let (first, rest) = (segments[0], &segments[1..]);
    let root = own.map(|id| tree.modules[id].root).or((!tree.modules.is_empty()).then_some(0));
    let declaring =
        |id: Option<ModuleId>| id.filter(|&id| tree.modules[id].children.contains_key(first));
    let (start, path) = match (first, tree.crates.get(first)) {
        ("crate", _) => (root, rest),
        ("self" | "super", _) => (own, &segments[..]),
        _ if declaring(own).is_some() => (own, &segments[..]),
        (_, Some(None)) => return vec![Outcome::Outside],
        (_, Some(Some(package))) => {
            let other = Tree::at(probe, package);
            let Some(library) = other.library else { return vec![Outcome::External] };
            return descend(probe, &other, library, rest, Rule::WorkspacePackage);
        }
        _ => {
            let references = probe.facts(source).map_or(&[][..], Facts::references);
            let globbed = globbed(&tree, references, own, root).into_iter().map(Some);
            match globbed.chain([root.filter(|_| tree.is_2015)]).find_map(declaring) {
                None => return vec![Outcome::External],
                holder => (holder, &segments[..]),
            }
        }
    };
    // A file that no crate declares is not compiled, and has no parent to speak of.
    start.map_or(Vec::new(), |start| descend(probe, &tree, start, path, Rule::ModuleTree))
}

/// The crate's own modules that a file imports with `*`, among its first references.
fn globbed(
    tree: &Tree,
    references: &[Reference],
    own: Option<ModuleId>,
    root: Option<ModuleId>,
) -> Vec<ModuleId> {
    const LOOKED_AT: usize = 100;
    let paths = references.iter().take(LOOKED_AT).filter_map(|it| it.target().strip_suffix("::*"));
    let modules = paths.filter_map(|path| {
        let (start, path) = path.strip_prefix("crate").map_or((own, path), |rest| (root, rest));
        let (reached, is_whole) = walk(tree, start?, path.split("::").filter(|it| !it.is_empty()));
        is_whole.then_some(reached)
    });
    modules.flatten().collect()
}

fn descend(
    probe: &mut Probe<'_>,
    tree: &Tree,
    start: ModuleId,
    path: &[&str],
    rule: Rule,
) -> Vec<Outcome> {
    let (reached, _) = walk(tree, start, path.iter().copied());
    reached.iter().filter_map(|&id| probe.file(&tree.modules[id].home.file, rule)).collect()
}

/// Follows a path for as long as it names modules, and says whether that was to its end.
fn walk<'a>(
    tree: &Tree,
    start: ModuleId,
    path: impl Iterator<Item = &'a str>,
) -> (Vec<ModuleId>, bool) {
    let mut reached = vec![start];
    for name in path.filter(|name| *name != "self") {
        let step = |&id: &ModuleId| match name {
            "super" => tree.modules[id].parent.as_slice(),
            _ => tree.modules[id].children.get(name).map_or(&[][..], Vec::as_slice),
        };
        let mut next: Vec<_> = reached.iter().flat_map(step).copied().collect();
        next.sort_unstable();
        next.dedup();
        if next.is_empty() {
            return (reached, false);
        }
        reached = next;
    }
    (reached, true)
}
