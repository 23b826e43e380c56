//! Resolves C#'s names to the files that declare their types. The rules are set out in
//! `docs/resolution.md`.

mod index;
mod project;

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::{Facts, Notation, Reference};
use index::{Unit, View, as_import, outwards};
use project::Project;

use super::{Origin, Outcome, Probe, Resolver, Rule, Sought};
use crate::{ImpliedImport, Package, Role};

/// It spells nothing, since a file that moves keeps its namespace.
pub(super) struct CSharp;

impl Resolver for CSharp {
    fn reads(&self, notation: Notation) -> bool {
        matches!(
            notation,
            Notation::CSharpUsing | Notation::CSharpGlobalUsing | Notation::CSharpName
        )
    }

    fn resolve(
        &self,
        probe: &mut Probe<'_>,
        origin: &Origin<'_>,
        references: &[Reference],
        add: &mut dyn FnMut(usize, Option<u32>, Outcome),
    ) {
        let (view, facts) = (View::from(probe, &origin.folder), probe.facts(origin.path));
        let file = std::cell::LazyCell::new(|| Source::new(&view, facts));
        for (place, reference) in references.iter().enumerate() {
            let target = reference.target();
            let units = match (target.strip_prefix('*'), target.strip_suffix('.')) {
                // The symbol graph asks for a name in any namespace or in its own project, and
                // whether a namespace exists.
                (Some(name), _) => view.declaring(name, |_| true),
                (_, Some(namespace)) => Vec::from_iter(view.in_namespace(namespace)),
                _ if let Some(name) = target.strip_prefix('=') => Vec::from_iter(
                    view.declaring(name, |_| true).into_iter().filter(|it| view.compiles(it)),
                ),
                _ => Vec::from_iter(
                    file.named(target).into_iter().filter(|it| it.path != *origin.path),
                ),
            };
            let is_directive = reference.notation() != Notation::CSharpName;
            if is_directive && units.is_empty() && !file.has_namespace(target) {
                add(place, None, Outcome::External);
            }
            units
                .iter()
                .for_each(|unit| add(place, None, Outcome::resolved(unit.id, Rule::Namespace)));
        }
    }

    fn suggest(&self, _: &mut Probe<'_>, _: &Origin<'_>, _: &Reference, _: &str) -> Option<Sought> {
        None
    }

    /// Its namespaces with what it gives them, and its global usings.
    fn interface<'f>(&self, facts: &'f Facts) -> Vec<&'f str> {
        let is_shared = |it: &&Reference| {
            matches!(it.notation(), Notation::CSharpNamespace | Notation::CSharpGlobalUsing)
        };
        let parts = |shared: &'f Reference| {
            shared
                .names()
                .iter()
                .map(|it| it.as_str())
                .chain([shared.kind().as_str(), shared.target()])
        };
        facts.references().iter().filter(is_shared).flat_map(parts).collect()
    }

    fn implied_imports(&self, probe: &mut Probe<'_>, file: &WorkspacePath) -> Vec<ImpliedImport> {
        let folder = file.parent().filter(|_| Language::of(file.name()) == Some(Language::CSharp));
        folder.map(|it| View::from(probe, &it).usings.clone()).unwrap_or_default()
    }

    fn is_manifest(&self, name: &str) -> bool {
        project::is_project_file(name)
    }

    fn package(&self, probe: &mut Probe<'_>, folder: &WorkspacePath) -> Option<Package> {
        let project = Project::around(probe, folder);
        let manifest = project.file.clone().filter(|it| it.parent().as_ref() == Some(folder))?;
        let name = manifest.name().trim_end_matches(".csproj");
        let mut package = Package::new(manifest.clone(), Language::CSharp, Some(name));
        for (_, record) in probe.files_below(folder) {
            let file = record.path();
            let is_own = file.name().ends_with(".cs")
                && Role::of(file) != Role::Test
                && Project::around(probe, &file.parent()?).file == project.file;
            match project.is_program {
                true if is_own && file.name() == "Program.cs" => {
                    package.programs.push(file.clone())
                }
                false if is_own => package.modules.push((String::new(), file.clone())),
                _ => {}
            }
        }
        Some(package)
    }
}

/// What one file can see. Its namespaces and its directives all hold for all of it.
struct Source<'a> {
    view: &'a View,
    /// The namespaces around its code, innermost first.
    around: Vec<&'a str>,
    imports: Vec<ImpliedImport>,
}

impl<'a> Source<'a> {
    fn new(view: &'a View, facts: Option<&'a Facts>) -> Self {
        let of = |notation| {
            facts
                .into_iter()
                .flat_map(Facts::references)
                .filter(move |it| it.notation() == notation)
        };
        let namespaces = of(Notation::CSharpNamespace).flat_map(|it| outwards(it.target()));
        let mut around = Vec::from_iter(namespaces.chain([""]));
        around.sort_by_key(|it| (std::cmp::Reverse(it.len()), *it));
        around.dedup();
        Self { view, around, imports: of(Notation::CSharpUsing).map(as_import).collect() }
    }

    fn has_namespace(&self, name: &str) -> bool {
        self.around.iter().any(|outer| self.view.in_namespace(&joined(outer, name)).is_some())
    }

    fn imports(&self, namespace: &str) -> bool {
        self.imports.iter().chain(&self.view.usings).any(|import| match import {
            // A directive inside a namespace can start from there.
            ImpliedImport::Namespace(target) => {
                namespace.strip_suffix(target).is_some_and(|outer| {
                    outer.is_empty()
                        || outer.strip_suffix('.').is_some_and(|it| self.around.contains(&it))
                })
            }
            ImpliedImport::Members(target) => {
                target.rsplit_once('.').is_some_and(|it| it.0 == namespace)
            }
            ImpliedImport::Alias { .. } => false,
        })
    }

    /// The files of the first part of a dotted name that is a type, or of an extension method.
    fn named(&self, dotted: &str) -> Vec<&'a Unit> {
        if let Some(method) = dotted.strip_prefix('.') {
            return self.view.declaring(method, |it| self.around.contains(&it) || self.imports(it));
        }
        let first = dotted.split('.').next().unwrap_or_default();
        let aliased = self.view.usings.iter().find_map(|import| match import {
            ImpliedImport::Alias { name, target } if name == first => {
                Some(format!("{target}{}", &dotted[first.len()..]))
            }
            _ => None,
        });
        let dotted = aliased.as_deref().unwrap_or(dotted);
        let mut qualifier = 0;
        for name in dotted.split('.') {
            let written = dotted[..qualifier].trim_end_matches('.');
            let found = self.in_reach(written, name);
            if !found.is_empty() {
                return found;
            }
            qualifier += name.len() + 1;
        }
        self.in_reach("", &format!("{first}Attribute"))
    }

    fn in_reach(&self, qualifier: &str, name: &str) -> Vec<&'a Unit> {
        if !self.view.has(name) {
            return Vec::new();
        }
        let near = self.around.iter().map(|outer| joined(outer, qualifier));
        let mut near = near.map(|namespace| self.view.declaring(name, |it| it == namespace));
        let imported = || self.view.declaring(name, |it| qualifier.is_empty() && self.imports(it));
        let mut found = near.find(|it| !it.is_empty()).unwrap_or_else(imported);
        if found.iter().any(|it| self.view.compiles(it)) {
            found.retain(|it| self.view.compiles(it));
        }
        found
    }
}

fn joined(outer: &str, inner: &str) -> String {
    [outer, inner].join(if outer.is_empty() || inner.is_empty() { "" } else { "." })
}
