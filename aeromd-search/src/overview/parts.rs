//! The packages or main folders of a repository, and how they depend on one another.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Language, LanguageInfo, Order, WorkspacePath};
use aeromd_graph::Snapshot;
use serde::Serialize;

use super::counted;

const MOST_PARTS: usize = 16;
const USES_SHOWN: usize = 4;
/// A folder with fewer files is not worth dividing.
const FEWEST_FILES: usize = 12;

/// A package, or a main folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "RepositoryPart"))]
#[non_exhaustive]
pub struct Part {
    /// Its folder. It holds the files there that are in no other part.
    pub folder: WorkspacePath,
    /// The name of its manifest, if it is a package.
    pub manifest: Option<String>,
    /// How many files of code it has, or of pages if there is no code.
    pub files: usize,
    /// The four parts that it refers to most, each with the number of edges.
    pub uses: Vec<(WorkspacePath, usize)>,
}

/// Each folder that has a manifest, with that file's name.
fn packages(files: &[&WorkspacePath]) -> BTreeMap<WorkspacePath, String> {
    let is_manifest = |name: &str| {
        let mut manifests = Language::ALL.iter().flat_map(|it| it.info().manifests);
        manifests.any(|it| *it == name) && !name.contains("config")
    };
    let manifests = files.iter().filter(|it| is_manifest(it.name()));
    manifests.filter_map(|it| Some((it.parent()?, it.name().into()))).collect()
}

pub(super) fn of(
    snapshot: &Snapshot,
    files: &[&WorkspacePath],
    all: &[&WorkspacePath],
) -> Vec<Part> {
    let packages = packages(all);
    let mut groups = BTreeMap::<WorkspacePath, Vec<&WorkspacePath>>::new();
    for &file in files {
        let package = file.ancestors().find(|it| packages.contains_key(it));
        groups.entry(package.unwrap_or_else(|| file.root())).or_default().push(file);
    }
    // The largest part is divided by its subfolders, for as long as it outweighs the rest.
    let mut whole = BTreeSet::new();
    let is_large = |size: usize| size >= FEWEST_FILES && size * 3 > files.len();
    while let Some(folder) = groups
        .iter()
        .find(|(it, files)| is_large(files.len()) && !whole.contains(*it))
        .map(|it| it.0.clone())
    {
        let inside = groups.remove(&folder).unwrap_or_default();
        let subfolder = |file: &WorkspacePath| folder.join(file.below(&folder)?.split_once('/')?.0);
        let mut largest = counted(inside.iter().filter_map(|it| subfolder(it)));
        largest.retain(|it| it.1 > 1);
        largest.truncate(MOST_PARTS.saturating_sub(groups.len()).max(1));
        for file in inside {
            let home = subfolder(file).filter(|home| largest.iter().any(|it| it.0 == *home));
            groups.entry(home.unwrap_or_else(|| folder.clone())).or_default().push(file);
        }
        whole.insert(folder);
    }

    let homes: BTreeMap<_, _> = groups
        .iter()
        .flat_map(|(folder, files)| files.iter().map(move |&it| (it, folder)))
        .collect();
    let part = |(folder, files): (&WorkspacePath, &Vec<&WorkspacePath>)| {
        let targets = files.iter().flat_map(|file| snapshot.targets(file));
        let mut uses = counted(
            targets.filter_map(|it| homes.get(&it).copied().filter(|&it| it != folder).cloned()),
        );
        uses.truncate(USES_SHOWN);
        Part {
            folder: folder.clone(),
            manifest: packages.get(folder).cloned(),
            files: files.len(),
            uses,
        }
    };
    let mut parts: Vec<_> = groups.iter().map(part).collect();
    parts.order_by_key(|it| Reverse(it.files));
    parts
}

/// Programs, then the files that stand for a whole package, and then scripts.
pub(super) fn entry_points(code: &[&WorkspacePath], all: &[&WorkspacePath]) -> Vec<WorkspacePath> {
    let packages = packages(all);
    let entries: BTreeSet<_> = code
        .iter()
        .filter(|it| LanguageInfo::is_entry(it.name()))
        .filter_map(|it| it.parent())
        .collect();
    let rank = |file: &WorkspacePath| {
        let (folder, stem) = (file.parent()?, file.name().split('.').next()?);
        let is_program = matches!(stem, "main" | "__main__" | "Main" | "cli" | "manage");
        let is_near_top =
            folder.ancestors().take(3).any(|it| packages.contains_key(&it) || it.is_root());
        let is_outermost = folder
            .ancestors()
            .skip(1)
            .all(|it| !entries.contains(&it) || packages.contains_key(&it));
        let is_library =
            LanguageInfo::is_entry(file.name()) && stem != "mod" && is_near_top && is_outermost;
        let kind = [is_program, is_library, folder.name() == "bin"].iter().position(|&it| it)?;
        Some((kind, file.ancestors().count(), file.clone()))
    };
    BTreeSet::from_iter(code.iter().filter_map(|it| rank(it))).into_iter().map(|it| it.2).collect()
}
