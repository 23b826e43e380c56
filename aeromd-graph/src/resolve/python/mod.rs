//! Resolves Python imports to the most specific module that they name.

mod modules;
mod roots;
mod stdlib;

use std::sync::Arc;

use aeromd_core::WorkspacePath;
use aeromd_parse::Reference;
use modules::{Import, Targets};
use roots::SearchPath;

use super::{Outcome, Probe, Rule};
use crate::index::Key;

/// Resolves the imports of one file.
pub(super) struct Importer<'a> {
    folder: &'a WorkspacePath,
    search_path: Option<Arc<SearchPath>>,
}

impl<'a> Importer<'a> {
    pub(super) fn new(folder: &'a WorkspacePath) -> Self {
        Self { folder, search_path: None }
    }

    pub(super) fn import(&mut self, probe: &mut Probe<'_>, reference: &Reference) -> Targets {
        let module = reference.target().trim_start_matches('.');
        let import = Import { module, names: reference.names() };
        match reference.target().len() - module.len() {
            0 => self.absolute(probe, import).unwrap_or_else(|| vec![(None, Outcome::External)]),
            dots => self.relative(probe, dots, import),
        }
    }

    fn relative(&self, probe: &mut Probe<'_>, dots: usize, import: Import<'_>) -> Targets {
        match self.folder.ancestors().nth(dots - 1) {
            Some(base) => import.relative_to(probe, &base),
            None => vec![(None, Outcome::Outside)],
        }
    }

    fn absolute(&mut self, probe: &mut Probe<'_>, import: Import<'_>) -> Option<Targets> {
        if stdlib::contains(import.top_level()) {
            return None;
        }
        let path = self.search_path.get_or_insert_with(|| SearchPath::of(probe, self.folder));
        path.source_roots
            .iter()
            .find_map(|root| import.found_in(probe, root, Rule::SourceRoot))
            .or_else(|| in_named_root(probe, import, &self.folder.root(), Rule::SourceRoot))
            .or_else(|| import.found_in(probe, path.script_folder.as_ref()?, Rule::ScriptFolder))
            .or_else(|| in_other_roots(probe, import))
    }
}

/// A workspace root that is a package can be imported by its name.
fn in_named_root(
    probe: &mut Probe<'_>,
    import: Import<'_>,
    root: &WorkspacePath,
    rule: Rule,
) -> Option<Targets> {
    let (_, name) = probe.roots().nth(root.root_index())?;
    if name != import.top_level() || !modules::is_package(probe, root) {
        return None;
    }
    let module = import.module.split_once('.').map_or("", |(_, rest)| rest);
    Import { module, ..import }.found_in(probe, root, rule)
}

/// The answer is the same for every importer, so it is remembered.
fn in_other_roots(probe: &mut Probe<'_>, import: Import<'_>) -> Option<Targets> {
    struct InOtherRoots(Option<Targets>);

    let top_level = import.top_level();
    let has_namesake = probe.under(Key::ending(top_level)).next().is_some();
    if !has_namesake && !probe.roots().any(|(_, name)| name == top_level) {
        return None;
    }
    let names = import.names.iter().map(|name| name.as_str());
    let statement = std::iter::once(import.module).chain(names).collect::<Vec<_>>().join(" ");
    let remembered = probe.remember(statement, |probe| {
        let rule = Rule::OtherSourceRoot;
        let mut found: Vec<Targets> = roots::offering(probe, top_level)
            .iter()
            .filter_map(|root| import.found_in(probe, root, rule))
            .collect();
        found.extend(
            probe.roots().filter_map(|(root, _)| in_named_root(probe, import, &root, rule)),
        );
        InOtherRoots(if found.len() > 1 { Some(tie(probe, &found)) } else { found.pop() })
    });
    remembered.0.clone()
}

fn tie(probe: &Probe<'_>, found: &[Targets]) -> Targets {
    let mut candidates = Vec::new();
    for (_, outcome) in found.iter().flatten() {
        match outcome {
            Outcome::Ambiguous(paths) => candidates.extend(paths.iter().cloned()),
            other => candidates.extend(other.target().and_then(|id| probe.path_of(id)).cloned()),
        }
    }
    vec![(
        None,
        if candidates.is_empty() { Outcome::Excluded } else { Outcome::ambiguous(candidates) },
    )]
}
