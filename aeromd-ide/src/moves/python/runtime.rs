//! Where Python, when it runs, reads an import otherwise than the graph does.

use aeromd_core::WorkspacePath;
use aeromd_graph::{Snapshot, Target};
use aeromd_parse::{Notation, Reference};

use super::alias_name;
use super::names::module_path;
use crate::mentions::word_at;
use crate::moves::Mover;

/// The `__init__.py` that binds a module's name to something else, as `from .glob import glob` does.
pub(crate) fn hiding_package(snapshot: &Snapshot, module: &WorkspacePath) -> Option<WorkspacePath> {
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
pub(in crate::moves) fn needs_new_root(
    mover: Mover<'_>,
    file: &WorkspacePath,
    reference: &Reference,
    target: &Target,
) -> bool {
    if reference.notation() != Notation::PythonModule || reference.target().starts_with('.') {
        return false;
    }
    let levels = reference.target().split('.').count() + usize::from(target.name.is_some());
    let base = |path: &WorkspacePath| module_path(path)?.ancestors().nth(levels);
    let bases = target.resolution.target().and_then(|it| base(it).zip(base(&mover.moved(it))));
    let is_root = |folder: &WorkspacePath| {
        folder.name() == "src"
            || mover.moved(file).parent().as_ref() == Some(folder)
            || mover.after.is_python_root(folder)
    };
    bases.is_some_and(|(old, new)| {
        mover.moved(&old) != new && new.below(&old).is_some() && !is_root(&new)
    })
}
