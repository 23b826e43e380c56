//! Keeps the packages and the classes of Java files in step with their folders and names.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Language, LanguageInfo, Scope, WorkspacePath};
use aeromd_parse::{Notation, Reference};
use aeromd_symbols::Subject;

use aeromd_parse::Facts;

use crate::mentions::occurrences;
use crate::moves::{Mover, Repairs};
use crate::rename::Renaming;
use crate::text::{Text, line_start, next_line};
use crate::{EditError, Include};

/// The new package of each file that gets one.
type Packages = BTreeMap<WorkspacePath, String>;

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
    let mut packages = Packages::new();
    for file in mover.files_in(Language::Java) {
        let Some(clause) = mover.before.facts(&file).ok().and_then(Facts::package_clause) else {
            continue;
        };
        rename_class(mover, &file, clause, repairs)?;
        match new_package(mover, &file, clause.target()) {
            Some(package) if package == clause.target() => {}
            Some(package)
                if !package.is_empty()
                    && package.split('.').all(|it| mover.graph.is_identifier(&file, it)) =>
            {
                let is_new = clause.target().is_empty();
                let text = if is_new { format!("package {package};\n\n") } else { package.clone() };
                repairs.edits.add(&file, clause.span().bytes(), text);
                packages.insert(file, package);
            }
            None if file.parent() == mover.moved(&file).parent() => {}
            _ => repairs.leave(
                &file,
                clause.range(),
                "its new folder tells no package, so it keeps this one; check it",
            ),
        }
    }
    if !packages.is_empty() {
        respell_qualified_names(mover, &packages, repairs)?;
        add_imports(mover, &packages, repairs)?;
    }
    packages.keys().try_for_each(|file| report_ties_to_package(mover, file, &packages, repairs))
}

/// Outside a named module a sealed type and its heirs share a package, and a resource with no
/// leading slash is looked for in the package of its class.
fn report_ties_to_package(
    mover: Mover<'_>,
    file: &WorkspacePath,
    packages: &Packages,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let source = mover.before.read(file)?;
    let text = Text::new(mover.before, file, source.as_str(), mover.task);
    let permits = |sealed: &WorkspacePath, heir: &WorkspacePath| {
        let declares = |text: &str| {
            let mut lists = text.split("permits").skip(1).filter_map(|it| it.split('{').next());
            lists.any(|list| occurrences(list, stem(heir)).next().is_some())
        };
        mover.before.read(sealed).is_ok_and(|it| declares(it.as_str()))
    };
    let neighbours = java_files(mover)
        .filter(|it| it.parent() == file.parent() && packages.get(it) != packages.get(file));
    let is_in_module = || java_files(mover).any(|it| it.name() == "module-info.java");
    for other in neighbours.filter(|it| (permits(it, file) || permits(file, it)) && !is_in_module())
    {
        let message = format!(
            "it must stay in the package of `{}`, since one of them is sealed; move both",
            stem(&other)
        );
        repairs.leave(file, None, message);
    }
    let takes_resources =
        mover.moves.iter().any(|(from, _)| from.ancestors().any(|it| it.name() == "resources"));
    for opener in
        ["getResource(\"", "getResourceAsStream(\""].into_iter().filter(|_| !takes_resources)
    {
        for (start, _) in text.text.match_indices(opener) {
            let name = start + opener.len()..start + opener.len();
            if !text.text[name.end..].starts_with('/') && !text.text[..start].ends_with("Loader().")
            {
                repairs.leave(
                    file,
                    text.range(&name),
                    "this resource is looked for in the new package; move it there",
                );
            }
        }
    }
    Ok(())
}

fn stem(file: &WorkspacePath) -> &str {
    file.name().trim_end_matches(".java")
}

fn rename_class(
    mover: Mover<'_>,
    file: &WorkspacePath,
    clause: &Reference,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let new = mover.moved(file);
    let class = clause.names().iter().find(|it| it.as_str() == stem(file));
    let Some(class) = class.filter(|_| stem(&new) != stem(file)) else { return Ok(()) };
    let renaming =
        Renaming::new(mover.graph, Subject::At(file, class.range().start), stem(&new), mover.task)?;
    renaming.edit(&Include::None, &mut repairs.edits, &mut repairs.draft)
}

/// The new folder, from the top of its sources.
fn new_package(mover: Mover<'_>, file: &WorkspacePath, old: &str) -> Option<String> {
    let (folder, new) = (file.parent()?, mover.moved(file).parent()?);
    let top = folder.ancestors().nth(old.split('.').filter(|it| !it.is_empty()).count())?;
    (folder.below(&top)? == old.replace('.', "/")).then_some(())?;
    let is_top = |folder: &WorkspacePath| {
        folder.name() == "java" && folder.ancestors().nth(2).is_some_and(|it| it.name() == "src")
    };
    let new_top =
        new.ancestors().find(is_top).filter(|_| is_top(&top)).unwrap_or_else(|| mover.moved(&top));
    Some(new.below(&new_top)?.replace('/', "."))
}

fn java_files(mover: Mover<'_>) -> impl Iterator<Item = WorkspacePath> {
    mover.before.files().into_iter().filter(|it| Language::of(it.name()) == Some(Language::Java))
}

/// Wherever a package stands before one of its types that move. If all of it moves, also where it
/// stands alone, as in `import a.*` and in a module's `exports`.
fn respell_qualified_names(
    mover: Mover<'_>,
    packages: &Packages,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let mut types = BTreeMap::<&str, BTreeMap<&str, &str>>::new();
    for (file, new) in packages {
        let Some(clause) = mover
            .before
            .facts(file)
            .ok()
            .and_then(Facts::package_clause)
            .filter(|it| !it.target().is_empty())
        else {
            continue;
        };
        let names = clause.names().iter().map(|it| (it.as_str(), &**new));
        types.entry(clause.target()).or_default().extend(names);
    }
    let staying = java_files(mover).filter(|it| !packages.contains_key(it));
    let staying: BTreeSet<_> = staying
        .filter_map(|it| {
            Some(mover.before.facts(&it).ok().and_then(Facts::package_clause)?.target())
        })
        .collect();

    let found = mover.before.select(&Scope::default(), mover.task)?.search(mover.task, |text| {
        let path = text.path;
        let mut edits = Vec::new();
        for (&old, moved) in &types {
            let goes_as_one =
                !staying.contains(old) && BTreeSet::from_iter(moved.values()).len() == 1;
            for bytes in
                occurrences(text.text, old).filter(|it| !text.text[..it.start].ends_with('.'))
            {
                let (before, after) = text.around(&bytes);
                let next = after
                    .strip_prefix('.')
                    .and_then(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_').next());
                let is_alone = !before.trim_start().starts_with("package ")
                    && (after.starts_with(".*")
                        || (next.is_none() && old.contains('.'))
                        || before.trim().ends_with("exports"));
                let whole = moved.values().next().filter(|_| goes_as_one && is_alone);
                // In a build file, a package's name is as likely that of an artifact.
                let is_sure = Language::of(path.name()) == Some(Language::Java)
                    || LanguageInfo::is_page(path.name());
                match (next.and_then(|it| moved.get(it)), whole) {
                    (Some(&new), _) => {
                        edits.push((crate::Mention::at(text, &bytes), bytes, Some(new)))
                    }
                    (None, Some(&new)) => edits.push((
                        crate::Mention::at(text, &bytes),
                        bytes,
                        is_sure.then_some(new),
                    )),
                    (None, None) => {}
                }
            }
        }
        edits
    })?;
    for (mention, bytes, new) in found.items {
        match new {
            Some(new) => repairs.edits.add(&mention.path, bytes, new),
            None => repairs.leave(
                &mention.path,
                mention.range,
                format!("`{}` may name the package that moves; check it", mention.text),
            ),
        }
    }
    Ok(())
}

/// For each type that a file named with no import of its own, and that will be in another package.
fn add_imports(
    mover: Mover<'_>,
    packages: &Packages,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let clause =
        |file: &WorkspacePath| mover.before.facts(file).ok().and_then(Facts::package_clause);
    let package = |file: &WorkspacePath| {
        packages.get(file).map(String::as_str).or(Some(clause(file)?.target()))
    };
    let types: BTreeSet<_> = packages
        .keys()
        .filter_map(clause)
        .flat_map(Reference::names)
        .map(|it| it.as_str())
        .collect();
    let users = types
        .iter()
        .flat_map(|name| mover.graph.holders(name, mover.task))
        .cloned()
        .chain(packages.keys().cloned());
    let users = Vec::from_iter(users.filter(|it| clause(it).is_some()).collect::<BTreeSet<_>>());
    let is_wanted = |file: &WorkspacePath, name: &str| {
        types.contains(name)
            || (packages.contains_key(file) && name.starts_with(char::is_uppercase))
    };

    for (file, uses) in users.iter().zip(mover.graph.meanings(&users, is_wanted, mover.task)?) {
        let (source, facts) = (mover.before.read(file)?, mover.before.facts(file)?);
        let text = Text::new(mover.before, file, source.as_str(), mover.task);
        let imports: Vec<_> =
            facts.references().iter().filter(|it| it.notation() == Notation::JavaImport).collect();
        let mut needed = BTreeSet::new();
        for (meant, target) in uses.iter().filter_map(|it| Some((it, it.targets.first()?))) {
            let (home, name) = (&target.path, &*meant.name);
            let is_at_the_top = clause(home)
                .is_some_and(|it| it.names().iter().any(|it| Some(it.range()) == target.range));
            let is_qualified = text.text[..text.bytes(meant.range).start].trim_end().ends_with('.');
            let is_imported = imports.iter().any(|it| it.target().rsplit('.').next() == Some(name));
            let has_moved = packages.contains_key(file) || packages.contains_key(home);
            let Some(theirs) =
                package(home).filter(|&it| Some(it) != package(file) && !it.is_empty())
            else {
                continue;
            };
            // An import of a whole package may have been respelled to cover it.
            let is_covered = imports.iter().any(|import| {
                let is_respelled = repairs.edits.overlap(file, &import.span().bytes());
                let covered =
                    if is_respelled { clause(home).map(Reference::target) } else { Some(theirs) };
                import.target().strip_suffix(".*") == covered
            });
            if is_at_the_top && has_moved && !is_qualified && !is_imported && !is_covered {
                let moved = mover.moved(home);
                needed.insert(format!(
                    "{theirs}.{}",
                    if name == stem(home) { stem(&moved) } else { name }
                ));
            }
        }
        let line_of = |import: &Reference| line_start(text.text, import.span().bytes().start);
        let plain: Vec<_> = imports
            .iter()
            .filter(|it| !text.text[line_of(it)..].starts_with("import static"))
            .collect();
        let after_clause = clause(file)
            .filter(|it| !it.target().is_empty())
            .map_or(0, |it| next_line(text.text, it.span().bytes().end));
        let end = plain
            .last()
            .copied()
            .or(imports.last())
            .map(|it| next_line(text.text, it.span().bytes().end));
        if end.is_none() && !needed.is_empty() && after_clause > 0 {
            repairs.edits.add(file, after_clause..after_clause, "\n");
        }
        for name in needed {
            let next = plain.iter().find(|it| it.target() > &*name).map(|it| line_of(it));
            let at = next.or(end).unwrap_or(after_clause);
            repairs.edits.add(file, at..at, format!("import {name};\n"));
        }
    }
    Ok(())
}
