//! Resolves Go's imports to folders, and its names to the files that declare them. The rules are
//! set out in `docs/resolution.md`.

mod describe;
mod embed;
mod modules;
mod package;

use std::sync::Arc;

use aeromd_core::WorkspacePath;
use aeromd_parse::{Facts, Notation, Reference};
use modules::Modules;
use package::{Folder, Package, is_test};

use super::{Origin, Outcome, Probe, Resolver, Respelling, Rule, Sought};

pub(super) struct Go;

impl Resolver for Go {
    fn is_manifest(&self, name: &str) -> bool {
        name == "go.mod"
    }

    fn package(&self, probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<crate::Package> {
        describe::package(probe, folder)
    }

    /// Only a path that starts with a host is not the standard library's.
    fn outside_package<'r>(&self, import: &'r Reference) -> Option<&'r str> {
        let has_host = import.target().split('/').next()?.contains('.');
        (import.notation() == Notation::GoImport && has_host).then_some(import.target())
    }

    fn reads(&self, notation: Notation) -> bool {
        use Notation::{GoEmbed, GoImport, GoName, GoPackage, GoReceiver, GoType};
        matches!(notation, GoPackage | GoImport | GoName | GoType | GoReceiver | GoEmbed)
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        let file = Source::at(probe, origin);
        for (place, reference) in references.iter().enumerate() {
            let target = reference.target();
            let outcomes = match reference.notation() {
                Notation::GoImport => file.imported(&Import::new(probe, origin, reference)),
                Notation::GoEmbed => embed::files(probe, &origin.folder, target),
                Notation::GoType => file.beside(|it| it.extending(target)),
                Notation::GoPackage if is_test(origin.path) => file.beside(Package::starting),
                Notation::GoPackage => Vec::new(),
                _ => file.named(probe, target),
            };
            for outcome in outcomes {
                let is_excused =
                    matches!(outcome, Outcome::Missing) && modules::is_ignored(probe, origin.path);
                add(place, None, if is_excused { Outcome::Unchecked } else { outcome });
            }
        }
    }

    fn spell(&self, probe: &mut Probe<'_>, request: &Respelling<'_>) -> Vec<String> {
        let folder = &request.origin.folder;
        match request.reference.notation() {
            Notation::GoImport => Modules::around(probe, folder).paths_of(request.new),
            Notation::GoEmbed => Vec::from_iter(request.new.below(folder).map(String::from)),
            _ => Vec::new(),
        }
    }

    fn suggest(
        &self,
        _: &mut Probe<'_>,
        origin: &Origin<'_>,
        reference: &Reference,
        text: &str,
    ) -> Option<Sought> {
        let path =
            origin.folder.join(text).filter(|_| reference.notation() == Notation::GoEmbed)?;
        Some(Sought { path, rule: Rule::Relative, could_be: |_, _| true })
    }

    fn missing_code(&self, reference: &Reference) -> crate::ProblemCode {
        match reference.notation() {
            Notation::GoName => crate::ProblemCode::MissingName,
            _ => crate::ProblemCode::Missing,
        }
    }

    fn fault(&self, reference: &Reference) -> &'static str {
        match reference.notation() {
            Notation::GoName => "is not declared in its package",
            Notation::GoEmbed => "matches no file",
            _ => "is no package of its module",
        }
    }

    /// Its package, its names, and the types that it gives methods to.
    fn interface<'f>(&self, facts: &'f Facts) -> Vec<&'f str> {
        let parts = |reference: &'f Reference| {
            let opener = match reference.notation() {
                Notation::GoPackage => "package",
                Notation::GoReceiver => "func",
                _ => return None,
            };
            let names = reference.names().iter().map(|name| name.as_str());
            Some([opener, reference.target()].into_iter().chain(names))
        };
        facts.references().iter().filter_map(parts).flatten().collect()
    }
}

/// What one file can see.
struct Source {
    path: WorkspacePath,
    folder: Arc<Folder>,
    package: Box<str>,
    imports: Vec<Import>,
}

struct Import {
    /// What the file calls it: a name, `.` or `_`.
    name: Box<str>,
    found: Result<Arc<Folder>, Outcome>,
}

impl Import {
    fn new(probe: &mut Probe<'_>, origin: &Origin<'_>, reference: &Reference) -> Self {
        let found =
            Modules::around(probe, &origin.folder).find(probe, &origin.folder, reference.target());
        let declared = found.as_ref().ok().and_then(|it| it.imported()).map(|it| &*it.name);
        let alias = reference.names().first().map(|it| it.as_str());
        let name = alias.or(declared).unwrap_or_else(|| usual_name(reference.target())).into();
        Self { name, found }
    }
}

impl Source {
    fn at(probe: &mut Probe<'_>, origin: &Origin<'_>) -> Arc<Self> {
        probe.remember(origin.path, |probe| {
            let references = probe.all_facts(origin.path).map_or(&[][..], Facts::references);
            let written = |notation| references.iter().filter(move |it| it.notation() == notation);
            Self {
                path: origin.path.clone(),
                folder: Folder::at(probe, &origin.folder),
                package: written(Notation::GoPackage).next().map_or("", Reference::target).into(),
                imports: written(Notation::GoImport)
                    .map(|it| Import::new(probe, origin, it))
                    .collect(),
            }
        })
    }

    /// The package's folder, and the files that run because it is imported.
    fn imported(&self, import: &Import) -> Vec<Outcome> {
        let folder = match &import.found {
            Ok(folder) => folder,
            Err(outcome) => return vec![outcome.clone()],
        };
        let run = if &*import.name == "_" { Package::files } else { Package::starting };
        let files = self.seen(folder, folder.imported().map_or(&[][..], run), Rule::GoModule);
        folder.id.map(|id| Outcome::resolved(id, Rule::GoModule)).into_iter().chain(files).collect()
    }

    /// A name, or one with the name after its dot. `name.` alone asks for the import of that name.
    fn named(&self, probe: &mut Probe<'_>, target: &str) -> Vec<Outcome> {
        let (first, member) =
            target.split_once('.').map_or((target, None), |it| (it.0, Some(it.1)));
        let called = |name: &str| self.imports.iter().find(|it| *it.name == *name);
        let through = |folder: &Folder, name: &str| {
            self.seen(
                folder,
                folder.imported().map_or(&[][..], |it| it.declaring(name)),
                Rule::GoModule,
            )
        };
        let Some((import, member)) = called(first).zip(member) else {
            if member == Some("") {
                return Vec::new();
            }
            let mut found = self.beside(|it| it.declaring(first));
            if found.is_empty() && first.starts_with(char::is_uppercase) {
                let dotted = self.imports.iter().filter(|it| &*it.name == ".");
                let folders = dotted.filter_map(|it| it.found.as_ref().ok());
                found.extend(folders.flat_map(|folder| through(folder, first)));
            }
            return found;
        };
        match &import.found {
            _ if member.is_empty() => self.imported(import),
            Err(Outcome::External) => vec![Outcome::External],
            // The import has said what is wrong.
            Err(_) => Vec::new(),
            Ok(folder) => match through(folder, member) {
                found if !found.is_empty() => found,
                _ if folder.may_have_more(probe) || self.is_for_gccgo(probe) => {
                    vec![Outcome::Unchecked]
                }
                _ => vec![Outcome::Missing],
            },
        }
    }

    /// That compiler has a standard library of its own.
    fn is_for_gccgo(&self, probe: &mut Probe<'_>) -> bool {
        matches!(probe.text(&self.path), Some(Ok(text)) if text.contains("//go:build gccgo"))
    }

    /// Some of the other files of its own package.
    fn beside(&self, pick: impl FnOnce(&Package) -> &[package::File]) -> Vec<Outcome> {
        let files = self.folder.package(&self.package).map_or(&[][..], pick);
        self.seen(&self.folder, files, Rule::SamePackage)
    }

    /// Tests are seen only by the tests beside them.
    fn seen(&self, folder: &Folder, files: &[package::File], rule: Rule) -> Vec<Outcome> {
        let sees_tests = is_test(&self.path) && folder.path == self.folder.path;
        let seen =
            files.iter().filter(|(_, path)| *path != self.path && (sees_tests || !is_test(path)));
        seen.map(|&(id, _)| Outcome::resolved(id, rule)).collect()
    }
}

/// The name that a package most likely has, by the conventions of import paths.
fn usual_name(path: &str) -> &str {
    let is_version = |it: &str| it.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|it| !is_version(it)).unwrap_or(path);
    last.split(['.', '-']).find(|it| *it != "go").unwrap_or(last)
}
