//! Decides which folders are source roots: the places where absolute imports start.

use std::sync::Arc;

use aeromd_core::WorkspacePath;

use super::modules::{is_package, module_file};
use super::project::named_roots;
use crate::index::{Question, stem};
use crate::resolve::Probe;

/// Where the files of one folder look first.
pub(super) struct SearchPath {
    /// The source roots that contain the folder, nearest first, and then those that projects around it name.
    pub(super) source_roots: Vec<WorkspacePath>,
    /// The folder itself, if it is neither a package nor a source root.
    pub(super) script_folder: Option<WorkspacePath>,
    /// The packages whose folders have other names than they do, the nearest project's first.
    pub(super) packages: Vec<(String, WorkspacePath)>,
}

impl SearchPath {
    pub(super) fn of(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Arc<Self> {
        probe.remember(folder, |probe| {
            let mut source_roots: Vec<_> =
                folder.ancestors().filter(|it| offer(probe, it) != Offer::Nothing).collect();
            for named in folder.ancestors().flat_map(|it| named_roots(probe, &it).roots.clone()) {
                source_roots.extend((!source_roots.contains(&named)).then_some(named));
            }
            let is_script_folder = !source_roots.contains(folder) && !is_package(probe, folder);
            let packages = folder
                .ancestors()
                .flat_map(|it| named_roots(probe, &it).packages.clone())
                .collect();
            Self { source_roots, packages, script_folder: is_script_folder.then(|| folder.clone()) }
        })
    }
}

/// What a folder offers to importers outside it.
#[derive(Clone, Copy, PartialEq)]
enum Offer {
    Nothing,
    Packages,
    Everything,
}

fn offer(probe: &mut Probe<'_>, folder: &WorkspacePath) -> Offer {
    *probe.remember(folder, |probe| {
        if is_declared(probe, folder) {
            Offer::Everything
        } else if !is_package(probe, folder)
            && module_file(probe.under(Question::PackagesIn(folder.as_str()))).is_some()
        {
            Offer::Packages
        } else {
            Offer::Nothing
        }
    })
}

/// Whether a folder is a project's, the `src` of one, or named by one above it.
pub(super) fn is_declared(probe: &mut Probe<'_>, folder: &WorkspacePath) -> bool {
    let project = folder.parent().filter(|_| folder.name() == "src");
    is_project(probe, folder)
        || project.is_some_and(|it| is_project(probe, &it))
        || folder.ancestors().any(|it| named_roots(probe, &it).roots.contains(folder))
}

fn is_project(probe: &mut Probe<'_>, folder: &WorkspacePath) -> bool {
    folder.is_root()
        || probe.holds(folder, "pyproject.toml")
        || probe.holds(folder, "setup.cfg")
        || (probe.holds(folder, "setup.py") && !is_package(probe, folder))
}

/// The regular package called `name` that is this project's own, as seen from an importer's folder.
/// A fixture that merely has a library's name is not.
pub(super) fn own_package(
    probe: &mut Probe<'_>,
    path: &SearchPath,
    folder: &WorkspacePath,
    name: &str,
) -> Option<WorkspacePath> {
    let others = offering(probe, name);
    let roots = path.source_roots.iter().chain(others.iter().filter(|_| others.len() == 1));
    let (root, package) = roots
        .filter_map(|root| Some((root, root.join(name)?)))
        .find(|(_, it)| is_package(probe, it))?;
    // Elsewhere a package can be a stand-in for a library of its name.
    let holds_sources = matches!(root.name(), "lib" | "libs" | "packages" | "python" | "src")
        && package.join("__init__.py").is_some_and(|it| {
            crate::FileCategory::of(&it).is_none() && crate::Role::of(&it) == crate::Role::Code
        });
    (offer(probe, root) == Offer::Everything || folder.below(&package).is_some() || holds_sources)
        .then_some(package)
}

/// The source roots that offer the top-level `name` to everyone. Those below a package are
/// fixtures or vendored copies, and do not.
pub(super) fn offering(probe: &mut Probe<'_>, name: &str) -> Vec<WorkspacePath> {
    let mut roots = Vec::new();
    for (_, record) in
        probe.under(Question::Ending(name)).filter(|(_, it)| stem(it.path().name()) == name)
    {
        let Some(folder) = record.path().parent() else { continue };
        let is_offered = match offer(probe, &folder) {
            Offer::Everything => true,
            Offer::Packages => record.is_folder() && is_package(probe, record.path()),
            Offer::Nothing => false,
        };
        if is_offered
            && !folder.ancestors().skip(1).any(|it| !it.is_root() && is_package(probe, &it))
        {
            roots.push(folder);
        }
    }
    roots.sort_unstable();
    roots.dedup();
    roots
}
