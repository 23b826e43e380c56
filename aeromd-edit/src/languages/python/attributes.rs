//! Repairs uses of a module that is reached as an attribute of its package, as `shop.tax` is
//! after a plain `import shop`.

use std::collections::BTreeMap;

use aeromd_core::{Language, LineIndex, WorkspacePath};
use aeromd_parse::{Facts, PythonSyntax};

use super::imports::{alias_after, alias_name};
use super::names::{dotted, module_path};
use crate::moves::{Mover, Repairs};
use crate::{EditError, mentions};

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
    mover.moves.iter().try_for_each(|(from, to)| repair_one(mover, (from, to), repairs))
}

fn repair_one(
    mover: Mover<'_>,
    (from, to): (&WorkspacePath, &WorkspacePath),
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let is_python = |path: &WorkspacePath| {
        Language::of(path.name()).is_some_and(|it| it.info().family == Language::Python)
    };
    let is_module = is_python(from) || !from.name().contains('.');
    let Some((old, new)) = module_path(from).zip(module_path(to)).filter(|_| is_module) else {
        return Ok(());
    };
    if old == new || is_rebound(mover, &old) {
        return Ok(());
    }
    let found = mentions::find(mover.before, &[old.name()], is_python, mover.task)?;
    for same_file in found.chunk_by(|a, b| a.path == b.path) {
        let file = &same_file[0].path;
        let (facts, source) = (mover.before.facts(file)?, mover.before.read(file)?);
        let (text, packages) =
            (source.as_str(), bound_packages(mover, file, facts, source.as_str()));
        if !text.contains(&format!(".{}", old.name()))
            || !packages.values().any(|it| old.below(it).is_some_and(|rest| !rest.is_empty()))
        {
            continue;
        }
        // A file too large to parse shows among the mentions.
        let syntax =
            PythonSyntax::new(file.name(), text, mover.before.budgets().syntax, mover.task)
                .unwrap_or_default();
        let lines = LineIndex::new(text);
        for span in syntax.dotted_names {
            let written = &text[span.bytes()];
            let Some((first, package)) =
                written.split('.').next().and_then(|first| packages.get_key_value(first))
            else {
                continue;
            };
            let is_imported = |import: &aeromd_parse::Reference| {
                import.names().is_empty()
                    && import.target() == written
                    && alias_after(text, import.span().bytes().end).is_empty()
            };
            if package.join(&written[first.len()..].replace('.', "/")).as_ref() != Some(&old)
                || facts.references().iter().any(is_imported)
                || repairs.edits.overlap(file, &span.bytes())
            {
                continue;
            }
            match dotted(&new, package) {
                Some(rest) => repairs.edits.add(file, span.bytes(), format!("{first}.{rest}")),
                None => {
                    let message = format!(
                        "`{written}` leaves the package `{first}`; import it by its new name"
                    );
                    repairs.leave(file, lines.range(span), message);
                }
            }
        }
    }
    Ok(())
}

/// Whether the package imports something under the module's name, which then stays bound.
pub(super) fn is_rebound(mover: Mover<'_>, module: &WorkspacePath) -> bool {
    let facts = module.join("../__init__.py").and_then(|init| mover.before.facts(init).ok());
    let mut names = facts.iter().flat_map(|it| it.references()).flat_map(|it| it.names());
    names.any(|name| name.as_str() == module.name())
}

/// The names that a file's imports bind to packages, with the packages' folders.
fn bound_packages<'a>(
    mover: Mover<'_>,
    file: &WorkspacePath,
    facts: &'a Facts,
    text: &'a str,
) -> BTreeMap<&'a str, WorkspacePath> {
    let alias = |end: u32| alias_name(text, end);
    let mut bound = BTreeMap::new();
    for import in facts.references() {
        for target in mover.before.resolve(file, import) {
            let Some(module) = target.resolution.target().and_then(module_path) else { continue };
            bound.extend(
                match (target.name.map(|place| &import.names()[place]), alias(import.span().end)) {
                    (Some(name), _) => {
                        Some((alias(name.span().end).unwrap_or(name.as_str()), module))
                    }
                    (None, _) if !import.names().is_empty() => None,
                    (None, Some(alias)) => Some((alias, module)),
                    (None, None) => import
                        .target()
                        .split('.')
                        .next()
                        .zip(module.ancestors().nth(import.target().matches('.').count())),
                },
            );
        }
    }
    bound
}
