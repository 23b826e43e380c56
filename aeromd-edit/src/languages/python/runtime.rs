//! Where Python, when it runs, reads an import otherwise than the graph does.

use std::collections::BTreeSet;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::{Notation, Reference};

use super::imports::alias_name;
use super::names::module_path;
use crate::mentions::word_at;
use crate::moves::{Mover, Repairs};

/// The `__init__.py` that binds a module's name to something else, as `from .glob import glob` does.
pub(super) fn hiding_package(snapshot: &Snapshot, module: &WorkspacePath) -> Option<WorkspacePath> {
    let (file, module) = (module, module_path(module)?);
    let init = module.join("../__init__.py")?;
    let hides = |import: &Reference| {
        let place = import.names().iter().position(|name| name.as_str() == module.name());
        let text = place.and_then(|_| snapshot.read(&init).ok());
        place.zip(text).is_some_and(|(place, text)| {
            let alias = alias_name(text.as_str(), import.names()[place].span().end);
            alias.is_none_or(|alias| alias == module.name())
                && snapshot.resolve(&init, import).iter().all(|it| it.name != Some(place))
        })
    };
    let hides_by_star = |import: &Reference| {
        let declares = |line: &str| {
            let rest = ["def ", "async def ", "class "].iter().find_map(|it| line.strip_prefix(it));
            rest.is_some_and(|rest| word_at(rest, 0) == module.name())
        };
        import.names().iter().any(|name| name.as_str() == "*")
            && snapshot.resolve(&init, import).iter().any(|it| it.resolution.target() == Some(file))
            && snapshot.read(file).is_ok_and(|text| text.as_str().lines().any(declares))
    };
    let imports = snapshot.facts(&init).ok()?.references();
    imports.iter().any(|it| hides(it) || hides_by_star(it)).then(|| init.clone())
}

/// Whether an absolute import would only go on working if a new folder, below the one that it
/// started from, were put on `sys.path`.
pub(super) fn needs_new_root(
    mover: Mover<'_>,
    file: &WorkspacePath,
    reference: &Reference,
    target: &Destination,
) -> bool {
    let base = |path: &WorkspacePath| import_base(reference, target, path);
    let bases = target.resolution.target().and_then(|it| base(it).zip(base(&mover.moved(it))));
    let is_root = |folder: &WorkspacePath| {
        mover.moved(file).parent().as_ref() == Some(folder) || is_source_root(mover.after, folder)
    };
    bases.is_some_and(|(old, new)| {
        mover.moved(&old) != new && new.below(&old).is_some() && !is_root(&new)
    })
}

/// The folder that an absolute import starts from, if it is to find its module at `path`.
fn import_base(
    reference: &Reference,
    target: &Destination,
    path: &WorkspacePath,
) -> Option<WorkspacePath> {
    if reference.notation() != Notation::PythonModule || reference.target().starts_with('.') {
        return None;
    }
    let levels = reference.target().split('.').count() + usize::from(target.name.is_some());
    module_path(path)?.ancestors().nth(levels)
}

/// Whether imports start in a folder by custom or by the project's settings.
pub(super) fn is_source_root(snapshot: &Snapshot, folder: &WorkspacePath) -> bool {
    folder.name() == "src" || snapshot.is_python_root(folder)
}

/// A script that is run by its path imports from its own folder, so it cannot leave that module behind.
pub(super) fn report_scripts(mover: Mover<'_>, repairs: &mut Repairs) {
    for file in mover.files_in(Language::Python) {
        let (Some(folder), Ok(facts)) = (file.parent(), mover.before.facts(&file)) else {
            continue;
        };
        let is_script = |text: &str| text.starts_with("#!") || text.contains("\nif __name__");
        if !mover.before.read(&file).is_ok_and(|it| is_script(it.as_str())) {
            continue;
        }
        let is_left_behind = |reference: &&Reference| {
            mover.before.resolve(&file, reference).iter().any(|target| {
                target.resolution.target().is_some_and(|module| {
                    let new_folder = mover.moved(&file).parent();
                    import_base(reference, target, module).as_ref() == Some(&folder)
                        && new_folder.is_none_or(|it| mover.moved(module).below(&it).is_none())
                })
            })
        };
        if let Some(import) = facts.references().iter().find(is_left_behind) {
            let message = format!(
                "run by its path, this script will no longer find `{}`; run it with `python -m`",
                import.target()
            );
            repairs.leave(&file, import.range(), message);
        }
    }
}

/// A new folder inside a regular package becomes one too, since packaging tools pass over any other.
pub(super) fn add_package_files(mover: Mover<'_>, repairs: &mut Repairs) {
    const PACKAGE_FILE: &str = "__init__.py";
    let is_package = |folder: &WorkspacePath| {
        folder.join(PACKAGE_FILE).is_some_and(|file| mover.after.exists(&file))
    };
    let was_in_a_package = |file: &WorkspacePath| {
        file.parent()
            .and_then(|it| it.join(PACKAGE_FILE))
            .is_some_and(|it| mover.before.exists(&it))
    };
    let is_packaged = |file: &WorkspacePath| {
        let manifests = |folder: WorkspacePath| {
            ["pyproject.toml", "setup.cfg", "setup.py"].map(|it| folder.join(it))
        };
        file.ancestors().skip(1).flat_map(manifests).flatten().any(|it| mover.before.is_file(&it))
    };
    let mut folders = BTreeSet::new();
    for file in
        mover.files_in(Language::Python).iter().filter(|it| was_in_a_package(it) && is_packaged(it))
    {
        let is_new = |folder: &WorkspacePath| !mover.before.exists(folder);
        let new: Vec<_> = mover.moved(file).ancestors().skip(1).take_while(is_new).collect();
        if new.last().and_then(WorkspacePath::parent).is_some_and(|it| is_package(&it)) {
            folders.extend(new.into_iter().filter(|it| !is_package(it)));
        }
    }
    for file in folders.iter().filter_map(|folder| folder.join(PACKAGE_FILE)) {
        repairs.draft.create(file, "");
    }
}
