//! The files that Java finds by the name of a package or of a class.

use aeromd_core::WorkspacePath;
use aeromd_graph::Snapshot;

use crate::languages::Move;

pub(super) fn package_of<'a>(snapshot: &'a Snapshot, file: &WorkspacePath) -> Option<&'a str> {
    Some(snapshot.facts(file).ok()?.package_clause()?.target())
}

/// The `java` folder of a source set, and the path below it.
fn in_sources(path: &WorkspacePath) -> Option<(WorkspacePath, &str)> {
    let is_top = |it: &WorkspacePath| {
        it.name() == "java" && it.ancestors().nth(2).is_some_and(|it| it.name() == "src")
    };
    let top = path.ancestors().skip(1).find(is_top)?;
    Some((top.clone(), path.below(&top)?))
}

/// A package's folder of resources, and the lists of providers of the services that move.
pub(super) fn companions(
    snapshot: &Snapshot,
    from: &WorkspacePath,
    to: &WorkspacePath,
) -> Vec<Move> {
    let Some((old, new)) = in_sources(from).zip(in_sources(to)) else { return Vec::new() };
    let resources = |(top, path): &(WorkspacePath, &str)| top.join(&format!("../resources/{path}"));
    let folder = resources(&old).zip(resources(&new)).filter(|it| snapshot.is_folder(&it.0));
    let dotted = |path: &str| path.trim_end_matches(".java").replace('/', ".");
    folder.into_iter().chain(service_lists(snapshot, &dotted(old.1), &dotted(new.1))).collect()
}

/// The files of `META-INF/services` that are called after a class, or after one in a package.
pub(super) fn service_lists(snapshot: &Snapshot, old: &str, new: &str) -> Vec<Move> {
    let renamed = |list: WorkspacePath| {
        let rest = list
            .name()
            .strip_prefix(old)
            .filter(|it| it.is_empty() || it.starts_with(['.', '$']))?;
        let to = list.join(&format!("../{new}{rest}")).filter(|it| *it != list)?;
        list.split().0.ends_with("META-INF/services").then_some((list, to))
    };
    snapshot.files().into_iter().filter_map(renamed).collect()
}
