//! Resolves Rust's `mod` declarations, and its paths to the most specific module that they name.

mod manifest;
mod tree;

use aeromd_core::WorkspacePath;
use aeromd_parse::{Notation, Reference};
use tree::{Home, ModuleId, Tree};

use super::{Outcome, Probe, Rule};

/// A path leads to several files where `cfg` chooses among modules of one name.
pub(super) fn link(
    probe: &mut Probe<'_>,
    source: &WorkspacePath,
    folder: &WorkspacePath,
    reference: &Reference,
) -> Vec<Outcome> {
    let tree = Tree::around(probe, folder);
    let own = tree.by_file.get(source).copied();
    if reference.notation() != Notation::RustPath {
        let home = own.map_or_else(|| Home::guessed(source), |id| tree.modules[id].home.clone());
        return vec![home.declared(probe, reference)];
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
        _ => match declaring(root).filter(|_| tree.is_2015) {
            None => return vec![Outcome::External],
            root => (root, &segments[..]),
        },
    };
    // A file that no crate declares is not compiled, and has no parent to speak of.
    start.map_or(Vec::new(), |start| descend(probe, &tree, start, path, Rule::ModuleTree))
}

/// Follows `path` for as long as it names modules. The rest names an item.
fn descend(
    probe: &mut Probe<'_>,
    tree: &Tree,
    start: ModuleId,
    path: &[&str],
    rule: Rule,
) -> Vec<Outcome> {
    let mut reached = vec![start];
    for &name in path.iter().filter(|name| **name != "self") {
        let step = |&id: &ModuleId| match name {
            "super" => tree.modules[id].parent.as_slice(),
            _ => tree.modules[id].children.get(name).map_or(&[][..], Vec::as_slice),
        };
        let mut next: Vec<_> = reached.iter().flat_map(step).copied().collect();
        next.sort_unstable();
        next.dedup();
        if next.is_empty() {
            break;
        }
        reached = next;
    }
    reached.iter().filter_map(|&id| probe.file(&tree.modules[id].home.file, rule)).collect()
}
