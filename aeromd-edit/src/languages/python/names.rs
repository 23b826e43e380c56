//! The dotted names by which a Python module can be imported.

use aeromd_core::WorkspacePath;
use aeromd_graph::Snapshot;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
    "def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in",
    "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
];

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !KEYWORDS.contains(&name)
}

/// A module's path without its extension, or a package's folder.
pub(super) fn module_path(file: &WorkspacePath) -> Option<WorkspacePath> {
    match file.name().split('.').next()? {
        "__init__" => file.parent(),
        stem => file.parent()?.join(stem),
    }
}

/// The name of `module` from `base`, if each part of it is an identifier.
pub(super) fn dotted(module: &WorkspacePath, base: &WorkspacePath) -> Option<String> {
    let rest = module.below(base)?;
    (rest.is_empty() || rest.split('/').all(is_identifier)).then(|| rest.replace('/', "."))
}

/// The absolute names of `module`: from `old_base`, from above its outermost package, and then
/// from any folder that is no package.
pub(super) fn absolute(
    snapshot: &Snapshot,
    module: &WorkspacePath,
    old_base: Option<&WorkspacePath>,
) -> Vec<String> {
    let outermost = module
        .ancestors()
        .filter(|it| snapshot.is_python_package(it))
        .last()
        .unwrap_or_else(|| module.clone());
    let bases = old_base.cloned().into_iter().chain(outermost.ancestors().skip(1));
    // A root that is a package has its own name.
    let root = snapshot.roots().nth(module.root_index()).filter(|_| outermost.is_root());
    let named = root
        .zip(dotted(module, &outermost))
        .map(|(root, rest)| [root.name(), &rest].join(".").trim_end_matches('.').into());
    bases.filter_map(|base| dotted(module, &base)).chain(named).collect()
}

/// The name of `module` with leading dots. Python allows it only within one top-level package.
pub(super) fn relative(
    snapshot: &Snapshot,
    module: &WorkspacePath,
    importer: &WorkspacePath,
) -> Option<String> {
    let (level, common) = importer
        .ancestors()
        .enumerate()
        .skip(1)
        .find(|(_, folder)| module.below(folder).is_some())?;
    let is_inside = common.ancestors().any(|folder| snapshot.is_python_package(&folder));
    Some(".".repeat(level) + &dotted(module, &common)?).filter(|_| is_inside)
}
