//! Resolves Python imports to the most specific module that they name.

mod absent;
mod describe;
mod modules;
mod project;
mod roots;
mod stdlib;

use std::sync::Arc;

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{Notation, Reference};
use modules::{Import, Targets};
use roots::SearchPath;

use super::{Origin, Outcome, Probe, Resolver, Respelling, Rule, Sought};
use crate::Snapshot;
use crate::index::{Question, stem};

pub(super) struct Python;

impl Resolver for Python {
    fn is_manifest(&self, name: &str) -> bool {
        describe::MANIFESTS.contains(&name)
    }

    fn package(&self, probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<crate::Package> {
        describe::package(probe, folder)
    }

    fn outside_package<'r>(&self, import: &'r Reference) -> Option<&'r str> {
        import.target().split('.').next().filter(|it| !it.is_empty() && !stdlib::contains(it))
    }

    fn reads(&self, notation: Notation) -> bool {
        notation == Notation::PythonModule
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        let mut importer = Importer::new(origin);
        for (place, reference) in references.iter().enumerate() {
            for (name, outcome) in importer.import(probe, reference) {
                add(place, name, outcome);
            }
        }
    }

    /// With dots if the old name had them, and from each folder above the module.
    fn spell(&self, _: &mut Probe<'_>, request: &Respelling<'_>) -> Vec<String> {
        let module = stem(request.new.as_str()).trim_end_matches("/__init__");
        let from = |folder: &WorkspacePath| {
            request.new.below(folder)?;
            Some(module.get(folder.as_str().len()..)?.trim_start_matches('/').replace('/', "."))
        };
        let mut ancestors = request.origin.folder.ancestors().enumerate();
        let relative =
            ancestors.find_map(|(up, folder)| Some(".".repeat(up + 1) + &from(&folder)?));
        let absolute = request.new.ancestors().skip(1).filter_map(|folder| from(&folder));
        let is_relative = request.reference.target().starts_with('.');
        relative.filter(|_| is_relative).into_iter().chain(absolute).collect()
    }

    fn suggest(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        _: &Reference,
        text: &str,
    ) -> Option<Sought> {
        let name = text.trim_start_matches('.');
        let up = "../".repeat((text.len() - name.len()).saturating_sub(1));
        let path = SearchPath::of(probe, &origin.folder);
        let package = roots::own_package(probe, &path, &origin.folder, name.split('.').next()?)
            .filter(|_| name == text);
        let base = package.and_then(|it| it.parent()).unwrap_or_else(|| origin.folder.clone());
        Some(Sought {
            path: base.join(&(up + &name.replace('.', "/")))?,
            rule: Rule::Relative,
            could_be: |_, name| Language::of(name) == Some(Language::Python),
        })
    }
}

impl Snapshot {
    /// Whether a folder is a regular Python package.
    pub fn is_python_package(&self, folder: &WorkspacePath) -> bool {
        modules::is_package(&mut self.probe(), folder)
    }

    /// Whether Python's absolute imports start in a folder, whatever it holds.
    pub fn is_python_root(&self, folder: &WorkspacePath) -> bool {
        roots::is_declared(&mut self.probe(), folder)
    }
}

/// Resolves the imports of one file.
struct Importer<'a> {
    folder: &'a WorkspacePath,
    module: &'a str,
    search_path: Option<Arc<SearchPath>>,
}

impl<'a> Importer<'a> {
    fn new(origin: &'a Origin<'_>) -> Self {
        Self { folder: &origin.folder, module: stem(origin.path.name()), search_path: None }
    }

    fn import(&mut self, probe: &mut Probe<'_>, reference: &Reference) -> Targets {
        let module = reference.target().trim_start_matches('.');
        let import = Import { module, names: reference.names() };
        match reference.target().len() - module.len() {
            0 => match self.absolute(probe, import) {
                Some(targets) => targets,
                None => vec![(None, self.unmatched(probe, reference))],
            },
            dots => {
                let mut targets = self.relative(probe, dots, import);
                for (name, outcome) in
                    targets.iter_mut().filter(|(_, it)| matches!(it, Outcome::Missing))
                {
                    let name = name
                        .and_then(|place| import.names.get(place as usize))
                        .map_or("", |it| it.as_str());
                    let base = self.folder.ancestors().nth(dots - 1);
                    *outcome = base.map_or(Outcome::Missing, |base| {
                        absent::module(probe, &base, &format!("{module}.{name}"), reference)
                    });
                }
                targets
            }
        }
    }

    /// An absolute import that matches no file is another project's, unless it starts in a package of this one.
    fn unmatched(&self, probe: &mut Probe<'_>, reference: &Reference) -> Outcome {
        let own = reference
            .target()
            .split_once('.')
            .filter(|(top, _)| !stdlib::contains(top))
            .zip(self.search_path.as_ref())
            .and_then(|((top, rest), path)| {
                Some((roots::own_package(probe, path, self.folder, top)?, rest))
            });
        own.map_or(Outcome::External, |(package, rest)| {
            absent::module(probe, &package, rest, reference)
        })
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
            .or_else(|| {
                path.packages.iter().find_map(|(name, folder)| {
                    let rest = import
                        .module
                        .strip_prefix(name)
                        .filter(|it| it.is_empty() || it.starts_with('.'))?;
                    Import { module: rest.trim_start_matches('.'), ..import }.found_in(
                        probe,
                        folder,
                        Rule::SourceRoot,
                    )
                })
            })
            .or_else(|| in_named_root(probe, import, &self.folder.root(), Rule::SourceRoot))
            .or_else(|| match path.script_folder.as_ref()? {
                // It gets itself if it is run by its path, and else the library that it is named for.
                _ if import.top_level() == self.module => {
                    in_other_roots(probe, import).or(Some(vec![(None, Outcome::Unchecked)]))
                }
                folder => import.found_in(probe, folder, Rule::ScriptFolder),
            })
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
    let has_namesake = probe.under(Question::Ending(top_level)).next().is_some();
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
