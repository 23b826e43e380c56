//! Moves Go declarations between files and packages.

use std::collections::BTreeSet;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::symbols::{Kind, module_reference};
use aeromd_parse::{Facts, Import, Notation};
use aeromd_symbols::SymbolGraph;

use super::Go;
use super::moves::constraints;
use crate::EditError;
use crate::languages::{Relocating, Wanted};
use crate::relocation::Relocation;
use crate::text::next_line;

pub(super) fn statements(imports: &[Import]) -> String {
    let entry = |it: &Import| {
        if it.local == it.name {
            format!("\"{}\"", it.module)
        } else {
            format!("{} \"{}\"", it.local, it.module)
        }
    };
    let mut sorted = Vec::from_iter(imports);
    sorted.sort_by_key(|it| &it.module);
    match &sorted[..] {
        [] => String::new(),
        [only] => format!("import {}", entry(only)),
        all => format!(
            "import (\n{})",
            String::from_iter(all.iter().map(|it| format!("\t{}\n", entry(it))))
        ),
    }
}

/// All up to the package clause.
pub(super) fn header_length(text: &str) -> usize {
    let clause = if text.starts_with("package ") {
        Some(0)
    } else {
        text.find("\npackage ").map(|it| it + 1)
    };
    clause.map_or(0, |it| next_line(text, it))
}

fn sources_in(snapshot: &Snapshot, folder: Option<&WorkspacePath>) -> Vec<WorkspacePath> {
    let mut files = snapshot.files();
    files.retain(|it| {
        it.parent().as_ref() == folder && Language::of(it.name()) == Some(Language::Go)
    });
    files
}

fn package_name<'a>(snapshot: &'a Snapshot, file: &WorkspacePath) -> Option<&'a str> {
    snapshot.facts(file).ok().and_then(Facts::package_clause).map(|it| it.target())
}

fn folder_of(snapshot: &Snapshot, file: &WorkspacePath, module: &str) -> Option<WorkspacePath> {
    snapshot
        .resolve(file, &module_reference(Notation::GoImport, module))
        .pop()?
        .resolution
        .target()
        .cloned()
}

/// Its `name` becomes that of its package, which for one from outside is a guess from its path.
pub(super) fn complete(snapshot: &Snapshot, file: &WorkspacePath, import: &mut Import) {
    let files = folder_of(snapshot, file, &import.module)
        .map(|it| sources_in(snapshot, Some(&it)))
        .unwrap_or_default();
    let known = files
        .iter()
        .filter_map(|it| package_name(snapshot, it))
        .find(|it| !it.ends_with("_test") && *it != "main");
    let is_version = |it: &&str| it.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let last = import.module.rsplit('/').find(|it| !is_version(it)).unwrap_or_default();
    let guess = last
        .trim_start_matches("go-")
        .trim_end_matches("-go")
        .split('.')
        .next()
        .unwrap_or_default()
        .replace('-', "");
    import.name = known.map_or(guess, String::from);
    if import.local.is_empty() {
        import.local = import.name.clone();
    }
}

fn build_line(text: &str) -> Option<&str> {
    text[..header_length(text)].lines().find(|it| it.starts_with("//go:build"))
}

impl Relocating for Go {
    fn family(&self) -> Language {
        Language::Go
    }

    fn reference(
        &self,
        relocation: &Relocation<'_>,
        wanted: &Wanted<'_>,
    ) -> Option<(String, Option<Import>)> {
        let (snapshot, Wanted { user, home, name, .. }) = (relocation.graph.snapshot(), *wanted);
        let package = package_name(snapshot, home)?;
        if user.parent() == home.parent() && package_name(snapshot, user) == Some(package) {
            return Some((name.into(), None));
        }
        let (folder, packages) = (home.parent()?, snapshot.packages());
        let own = packages
            .iter()
            .rfind(|it| it.family == Language::Go && folder.below(&it.folder()).is_some())?;
        let module = format!("{}/{}", own.name, folder.below(&own.folder())?)
            .trim_end_matches('/')
            .to_owned();
        let known =
            relocation.rewriters.files.get(user)?.kept_imports().find(|it| it.module == module);
        let wall = folder.ancestors().find(|it| it.name() == "internal").and_then(|it| it.parent());
        let is_in_reach = name.starts_with(char::is_uppercase)
            && package != "main"
            && wall.is_none_or(|it| user.below(&it).is_some());
        is_in_reach.then(|| match known {
            Some(import) if import.local == "." => (name.into(), None),
            Some(import) => (format!("{}.{name}", import.local), None),
            None => (format!("{package}.{name}"), Some(Import::new("", &module, package))),
        })
    }

    fn carried_module(
        &self,
        _: &Relocation<'_>,
        _: &WorkspacePath,
        import: &Import,
    ) -> Option<String> {
        Some(import.module.clone())
    }

    fn place_words(&self) -> &'static [(&'static str, bool)] {
        &[("//go:embed", true), ("func init(", false), ("func main(", true), ("C.", false)]
    }

    fn closes_a_cycle(&self, graph: &SymbolGraph, file: &WorkspacePath, module: &str) -> bool {
        let snapshot = graph.snapshot();
        let (mut waiting, mut seen) =
            (Vec::from_iter(folder_of(snapshot, file, module)), BTreeSet::new());
        while let Some(folder) = waiting.pop() {
            for source in sources_in(snapshot, Some(&folder))
                .iter()
                .filter(|it| !it.name().ends_with("_test.go"))
            {
                let imported = snapshot.targets(source).into_iter().filter_map(|it| it.parent());
                waiting.extend(imported.filter(|it| seen.insert(it.clone())));
            }
        }
        file.parent().is_some_and(|it| seen.contains(&it))
            && package_name(snapshot, file).is_some_and(|it| !it.ends_with("_test"))
    }

    fn finish(&self, relocation: &mut Relocation<'_>) -> Result<(), EditError> {
        let (from, to, snapshot) =
            (relocation.from.clone(), relocation.to.clone(), relocation.graph.snapshot());
        if constraints(&from) != constraints(&to)
            || build_line(relocation.text_of(&from)) != build_line(relocation.text_of(&to))
        {
            relocation.doubt(
                &to,
                0..0,
                "it is built under other conditions than the old file; check each build",
            );
        }
        let names = relocation.names();
        for file in self
            .package_files(snapshot, &from)
            .iter()
            .filter(|it| **it != from && from.parent() != to.parent())
        {
            let Some(parsed) = relocation.graph.parsed(file, relocation.task) else { continue };
            for (_, methods) in parsed
                .declarations()
                .filter(|it| it.1.kind == Kind::Extension && names.contains(&*parsed[it.1.name]))
            {
                relocation.doubt(
                    file,
                    methods.signature.bytes(),
                    "a method must be in the package of its type; move it to the type's file first",
                );
            }
        }
        Ok(())
    }

    fn header(&self, snapshot: &Snapshot, from: &WorkspacePath, to: &WorkspacePath) -> String {
        let (beside, text) = (
            sources_in(snapshot, to.parent().as_ref()),
            snapshot.read(from).map(|it| it.into_string()).unwrap_or_default(),
        );
        let own = package_name(snapshot, from).filter(|_| from.parent() == to.parent());
        let name = own.or_else(|| {
            beside
                .iter()
                .filter_map(|it| package_name(snapshot, it))
                .find(|it| !it.ends_with("_test"))
        });
        let folder = to.parent().map(|it| it.name().replace(['-', '.'], "")).unwrap_or_default();
        format!(
            "{}package {}\n",
            build_line(&text).map(|it| format!("{it}\n\n")).unwrap_or_default(),
            name.unwrap_or(&folder)
        )
    }

    fn goes_along(&self, relocation: &Relocation<'_>, import: &Import) -> bool {
        let text = relocation.text_of(&relocation.from);
        import.module == "embed"
            && import.local == "_"
            && text.match_indices("//go:embed").any(|it| relocation.moves(it.0))
    }

    fn is_own_package(&self, relocation: &Relocation<'_>, import: &Import) -> bool {
        let snapshot = relocation.graph.snapshot();
        folder_of(snapshot, &relocation.from, &import.module) == relocation.to.parent()
            && package_name(snapshot, &relocation.to) == Some(&import.name)
    }

    fn package_files(&self, snapshot: &Snapshot, file: &WorkspacePath) -> Vec<WorkspacePath> {
        let mut files = sources_in(snapshot, file.parent().as_ref());
        files.retain(|it| package_name(snapshot, it) == package_name(snapshot, file));
        files
    }
}
