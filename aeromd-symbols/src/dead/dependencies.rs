//! Compares what manifests declare with what code imports.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::words::is_word;
use aeromd_core::{FileKind, LineIndex, Range, WorkspacePath};
use aeromd_graph::{Dependency, FileCategory, Package, Resolution, Role, Text};

use aeromd_parse::ReferenceKind;

use super::reach::{Node, Reached};
use super::units::Purpose;
use super::{Analysis, DeadItem, ItemKind, Life};
use crate::SymbolError;

/// One import, as it is written.
struct Import<'a> {
    file: &'a WorkspacePath,
    module: &'a str,
    range: Range,
    life: Life,
    /// The name to declare for it, if it leaves the workspace and must not fail.
    needs: Option<&'a str>,
}

impl Analysis<'_> {
    /// Those that nothing uses, those that only tests use, and the imports that nothing declares.
    pub(super) fn dependencies(
        &self,
        alive: &Reached,
        tested: &Reached,
    ) -> Result<[Vec<DeadItem>; 3], SymbolError> {
        let packages = Vec::from_iter(self.packages.iter().filter(|it| {
            FileCategory::of(&it.manifest).is_none() && Role::of(&it.manifest) != Role::Test
        }));
        let imports = self.imports(alive, tested);
        let inside = |package: &Package| {
            let (folder, family) = (package.folder(), package.family);
            let all = imports.iter().filter(move |it| it.0 == family).map(|it| &it.1);
            all.filter(move |it| it.file.below(&folder).is_some())
        };
        let (mut unimported, mut only_tests, mut undeclared) = (Vec::new(), Vec::new(), Vec::new());
        for &package in &packages {
            let mut lives = BTreeMap::<&str, Life>::new();
            inside(package).for_each(|it| {
                _ = lives
                    .entry(it.module)
                    .and_modify(|life| *life = it.life.min(*life))
                    .or_insert(it.life)
            });
            let first = unimported.len();
            for dependency in &package.dependencies {
                match lives.iter().filter(|it| dependency.provides(it.0)).map(|it| *it.1).min() {
                    None | Some(Life::Dead) => unimported.push((package, dependency, false)),
                    Some(Life::OnlyTests)
                        if !dependency.is_for_development && !dependency.is_implicit =>
                    {
                        only_tests.push(self.item(package, dependency, None)?)
                    }
                    Some(_) => {}
                }
            }
            let around = packages.iter().filter(|it| {
                it.family == package.family && package.manifest.below(&it.folder()).is_some()
            });
            let declared = Vec::from_iter(around.flat_map(|it| &it.dependencies));
            let is_own = |file| {
                self.world
                    .find(file)
                    .and_then(|it| self.package_of(it))
                    .is_some_and(|it| it.manifest == package.manifest)
            };
            let (mut seen, has_unknown_provider) =
                (BTreeSet::new(), unimported[first..].iter().any(|it| !it.1.is_for_development));
            for import in inside(package).filter(|it| it.life != Life::Dead) {
                let Some(name) =
                    import.needs.filter(|it| *it != package.name && !seen.contains(it))
                else {
                    continue;
                };
                if is_own(import.file)
                    && seen.insert(name)
                    && !declared.iter().any(|it| it.provides(import.module))
                {
                    let item = DeadItem::new(
                        import.file,
                        Some(name.into()),
                        ItemKind::Dependency,
                        import.range,
                    );
                    let is_known = package.has_exact_names
                        || (!has_unknown_provider
                            && !declared.is_empty()
                            && self
                                .world
                                .find(import.file)
                                .is_some_and(|it| self.world.rules(it).naming.is_dynamic));
                    undeclared.push((
                        package,
                        item.doubted(
                            (!is_known)
                                .then(|| "a dependency of another name may supply it".into()),
                        ),
                    ));
                    // What supplies it could be any of those that seem unused.
                    unimported[first..].iter_mut().for_each(|it| it.2 |= !package.has_exact_names);
                }
            }
        }

        let mut names = Vec::from_iter(unimported.iter().flat_map(|&(package, dependency, _)| {
            let names = dependency.imported_as.iter().chain([&dependency.name]);
            names.map(move |it| (it.as_str(), package))
        }));
        names.extend(
            undeclared.iter().filter_map(|(package, it)| Some((it.name.as_deref()?, *package))),
        );
        let everything = self.world.snapshot.select(&Default::default(), self.task)?;
        let spelled =
            everything.search(self.task, |text| self.spelled_packages(text, &names, tested))?.items;
        let is_spelled = |name: &str, package: &Package, only_in_settings: bool| {
            spelled.iter().any(|&(place, is_code)| {
                !(only_in_settings && is_code)
                    && names[place].0 == name
                    && names[place].1.manifest == package.manifest
            })
        };
        let mut unused = Vec::new();
        for &(package, dependency, may_supply) in &unimported {
            let is_named = dependency
                .imported_as
                .iter()
                .chain([&dependency.name])
                .any(|it| is_spelled(it, package, false));
            let doubt = match () {
                () if is_named => continue,
                () if dependency.is_implicit => {
                    Some("it can be needed with no import, as a plugin, a peer or a command is")
                }
                () if may_supply => Some("it may supply an import of another name"),
                () => self
                    .may_be_a_command(package, dependency)
                    .then_some("it may supply a command that a script runs"),
            };
            unused.push(self.item(package, dependency, doubt)?);
        }
        // A name that a configuration spells can be an alias, or a module that a build makes.
        let is_configured = |(package, item): &(&Package, DeadItem)| {
            item.name.as_ref().is_some_and(|it| is_spelled(it, package, true))
        };
        let undeclared = undeclared.iter().map(|it| match is_configured(it) {
            true => it.1.clone().doubted(Some("a configuration names it".into())),
            false => it.1.clone(),
        });
        Ok([unused, only_tests, undeclared.collect()])
    }

    fn imports(
        &self,
        alive: &Reached,
        tested: &Reached,
    ) -> Vec<(aeromd_core::Language, Import<'_>)> {
        let (snapshot, mut found) = (&self.world.snapshot, Vec::new());
        let scripts = self.world.holders("script", self.task);
        for id in self.world.all() {
            let (file, node) = (self.path(id), Node::File(id));
            let life = match () {
                () if self.world.is_page(id) || alive.contains_key(&node) => Life::Alive,
                () if tested.contains_key(&node) => Life::OnlyTests,
                () => Life::Dead,
            };
            let links = snapshot.references(file).map(|it| it.items).unwrap_or_default();
            let outside = BTreeSet::from_iter(
                links
                    .iter()
                    .filter(|it| it.resolution == Resolution::External)
                    .map(|it| it.range.start),
            );
            let is_judged = !self.world.is_page(id)
                && FileCategory::of(file).is_none()
                && (self.units[id.place()].purpose != Purpose::Tool
                    || aeromd_graph::is_configuration(file))
                // Such a Python script lists its own dependencies.
                && !(scripts.binary_search(&id).is_ok()
                    && snapshot.read(file).is_ok_and(|it| it.as_str().contains("# /// script")));
            for reference in snapshot
                .facts(file)
                .map_or(&[][..], |it| it.references())
                .iter()
                .filter(|it| !self.world.is_page(id) || it.kind().is_import())
            {
                let is_needed = is_judged
                    && reference.kind().is_import()
                    && !reference.is_guarded()
                    && outside.contains(&reference.range().start);
                let is_only_for_types = reference.kind() == ReferenceKind::TypeImport
                    && self.world.rules(id).submodule.is_some();
                let needs = snapshot
                    .outside_package(reference)
                    .filter(|it| is_needed && !is_only_for_types && !it.starts_with('_'));
                let Some(language) = aeromd_core::LanguageInfo::of(self.path(id).name()) else {
                    continue;
                };
                found.push((
                    language.imported_family(),
                    Import {
                        file,
                        module: reference.target(),
                        range: reference.range(),
                        life,
                        needs,
                    },
                ));
            }
        }
        found
    }

    /// The places among `names` of those that a text spells outside prose and outside its own lists of
    /// dependencies, each with whether the text is code other than a configuration.
    fn spelled_packages(
        &self,
        text: &Text<'_>,
        names: &[(&str, &Package)],
        reached: &Reached,
    ) -> Vec<(usize, bool)> {
        let file = self.world.find(text.path).filter(|&it| !self.world.is_page(it));
        if text.is_record()
            || text.kind() == Some(FileKind::Page)
            || file.is_some_and(|it| !reached.contains_key(&Node::File(it)))
        {
            return Vec::new();
        }
        let is_part = |c: char| is_word(c) || c == '-';
        let entries = Vec::from_iter(
            self.packages.iter().flat_map(|it| &it.dependencies).filter(|it| it.file == *text.path),
        );
        let is_a_list = text.path.name().contains("requirements")
            || text.path.name().starts_with("pnpm-workspace");
        let is_spelled = |name: &str| {
            let mut places = text.text.match_indices(name).map(|(at, _)| at..at + name.len());
            places.any(|bytes| {
                !text.text[..bytes.start].ends_with(is_part)
                    && !text.text[bytes.end..].starts_with(is_part)
                    && !entries.iter().any(|it| it.span.bytes().contains(&bytes.start))
                    && (text.is_in_code_example(&bytes) || !text.is_prose(&bytes))
            })
        };
        let is_near = |package: &Package| {
            text.path.below(&package.folder()).is_some() || (file.is_none() && entries.is_empty())
        };
        let is_code = file.is_some() && !aeromd_graph::is_configuration(text.path);
        let found = names
            .iter()
            .enumerate()
            .filter(|(_, (name, package))| !is_a_list && is_near(package) && is_spelled(name));
        found.map(|it| (it.0, is_code)).collect()
    }

    /// Whether a script of a manifest runs a command that a dependency could supply.
    fn may_be_a_command(&self, package: &Package, dependency: &Dependency) -> bool {
        const KNOWN: &str = "bash bun cd cp curl docker echo exit git make mkdir mv node npm npx pnpm rm sh test true tsc yarn";
        let Ok(text) = self.world.snapshot.read(&package.manifest) else { return false };
        let data = aeromd_parse::data::Format::of(package.manifest.name())
            .map(|it| it.read(text.as_str()).value)
            .unwrap_or_default();
        let scripts = data.field("scripts").entries().filter_map(|it| it.1.text());
        let mut commands = scripts
            .flat_map(|it| it.split(['&', '|', ';']))
            .filter_map(|it| it.split_whitespace().find(|it| !it.contains('=')));
        // Most commands come from development dependencies, where there are any.
        let has_tools = package.dependencies.iter().any(|it| it.is_for_development);
        let is_unknown =
            |command: &str| !package.dependencies.iter().any(|it| it.name.contains(command));
        commands.any(|it| {
            !crate::languages::is_among(KNOWN, it)
                && (dependency.name.contains(it) || (!has_tools && is_unknown(it)))
        })
    }

    fn item(
        &self,
        package: &Package,
        dependency: &Dependency,
        doubt: Option<&str>,
    ) -> Result<DeadItem, SymbolError> {
        let range = LineIndex::new(self.world.snapshot.read(&dependency.file)?.as_str())
            .range(dependency.span);
        let item = DeadItem::new(
            &dependency.file,
            Some(dependency.name.clone()),
            ItemKind::Dependency,
            range,
        );
        let kept = package.lock_file.as_ref().map(|it| {
            format!("`{}` must change with it; remove it with the package manager", it.name())
        });
        Ok(DeadItem { kept, ..item.doubted(doubt.map(String::from)) })
    }
}
