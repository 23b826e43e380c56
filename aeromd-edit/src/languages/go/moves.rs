//! Keeps the `package` lines of Go files in step with their folders. The resolver spells imports.

use std::collections::{BTreeMap, BTreeSet};

use aeromd_core::{Language, WorkspacePath};
use aeromd_parse::symbols::Passage;
use aeromd_parse::{Notation, Reference};

use aeromd_parse::Facts;

use crate::EditError;
use crate::mentions::occurrences;
use crate::moves::{Mover, Repairs};
use crate::text::Text;

/// The last words of a file's name that decide when it is built.
const CONSTRAINTS: &str = "386 aix amd64 android arm arm64 darwin dragonfly freebsd illumos ios js linux \
    loong64 mips mips64 netbsd openbsd plan9 ppc64 ppc64le riscv64 s390x solaris test wasip1 wasm windows";

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for file in mover.files_in(Language::Go) {
        let new = mover.moved(&file);
        if constraints(&file) != constraints(&new) {
            repairs.leave(
                &file,
                None,
                "its new name changes when it is built; check that this is meant",
            );
        }
        if let Some(folders) = file.parent().zip(new.parent()).filter(|(old, new)| old != new) {
            by_folder.entry(folders).or_default().push(file);
        }
    }
    for ((old, new), files) in by_folder {
        check_internal(mover, &old, &new, &files, repairs);
        if mover.moves.takes(&old) {
            rename_package(mover, (&old, &new), &files, repairs)?;
        } else {
            files.iter().for_each(|file| join_package(mover, file, &new, repairs));
        }
    }
    Ok(())
}

pub(super) fn constraints(file: &WorkspacePath) -> (bool, Vec<&str>) {
    let mut words: Vec<_> = file.name().trim_end_matches(".go").split('_').skip(1).collect();
    let count =
        words.iter().rev().take_while(|word| CONSTRAINTS.split(' ').any(|it| it == **word)).count();
    (
        file.name().starts_with(['_', '.']) || !file.name().ends_with(".go"),
        words.split_off(words.len() - count),
    )
}

fn imports<'a>(
    mover: Mover<'a>,
    file: &WorkspacePath,
) -> impl Iterator<Item = (&'a Reference, WorkspacePath)> {
    let references = mover.before.facts(file).map_or(&[][..], |it| it.references());
    references.iter().filter(|it| it.notation() == Notation::GoImport).filter_map(move |import| {
        Some((import, mover.before.resolve(file, import).first()?.resolution.target()?.clone()))
    })
}

fn go_files(mover: Mover<'_>) -> impl Iterator<Item = WorkspacePath> {
    mover.before.files().into_iter().filter(|it| Language::of(it.name()) == Some(Language::Go))
}

/// A package that is called after its folder stays so, and its importers follow.
fn rename_package(
    mover: Mover<'_>,
    (old, new): (&WorkspacePath, &WorkspacePath),
    files: &[WorkspacePath],
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let clauses = files.iter().filter_map(|file| {
        Some((file, mover.before.facts(file).ok().and_then(Facts::package_clause)?))
    });
    let clauses: Vec<_> =
        clauses.filter(|(_, it)| it.target().trim_end_matches("_test") == old.name()).collect();
    let can_be_named = |file| {
        mover.graph.is_identifier(file, new.name()) && ![old.name(), "main"].contains(&new.name())
    };
    if old.name() == "main" || !clauses.first().is_some_and(|(file, _)| can_be_named(file)) {
        return Ok(());
    }
    for (file, clause) in clauses {
        let start = clause.span().bytes().start;
        repairs.edits.add(file, start..start + old.name().len(), new.name());
        let source = mover.before.read(file)?;
        if let Some(doc) = source.as_str()[..start].find(&format!("// Package {} ", old.name())) {
            let start = doc + "// Package ".len();
            repairs.edits.add(file, start..start + old.name().len(), new.name());
        }
    }
    let all = Vec::from_iter(go_files(mover));
    let declares_it = |file: &WorkspacePath| {
        let clause = mover.before.facts(file).ok().and_then(Facts::package_clause);
        clause.is_some_and(|it| it.names().iter().any(|it| it.as_str() == new.name()))
    };
    let with_namesake: BTreeSet<_> =
        all.iter().filter(|it| declares_it(it)).map(WorkspacePath::parent).collect();
    for file in all {
        let mut own = imports(mover, &file)
            .filter(|(import, folder)| folder == old && import.names().is_empty());
        let Some((import, _)) = own.next() else { continue };
        let source = mover.before.read(&file)?;
        let text = Text::new(mover.before, &file, source.as_str(), mover.task);
        let is_code = |at: usize| matches!(text.passage(at).0, Passage::Name | Passage::Inert);
        if with_namesake.contains(&file.parent())
            || occurrences(text.text, new.name()).any(|it| is_code(it.start))
        {
            let start = import.span().bytes().start;
            repairs.edits.add(&file, start..start, format!("{} ", old.name()));
            continue;
        }
        let meant = mover
            .graph
            .meanings(std::slice::from_ref(&file), |_, name| name == old.name(), mover.task)?
            .concat();
        for bytes in occurrences(text.text, old.name()).filter(|it| is_code(it.start)) {
            let (before, after) = text.around(&bytes);
            let is_local =
                meant.iter().any(|it| it.range == text.range(&bytes) && !it.targets.is_empty());
            if after.starts_with('.')
                && (!before.ends_with('.') || before.ends_with("..."))
                && !is_local
            {
                repairs.edits.add(&file, bytes, new.name());
            }
        }
    }
    Ok(())
}

/// A file that leaves its package takes the name of the one that it comes to.
fn join_package(
    mover: Mover<'_>,
    file: &WorkspacePath,
    folder: &WorkspacePath,
    repairs: &mut Repairs,
) {
    let Some(clause) = mover.before.facts(file).ok().and_then(Facts::package_clause) else {
        return;
    };
    let beside: Vec<_> =
        go_files(mover).filter(|it| it.parent().as_ref() == Some(folder)).collect();
    let clauses = || {
        beside.iter().filter_map(|it| mover.before.facts(it).ok().and_then(Facts::package_clause))
    };
    let named = clauses().map(|it| it.target().trim_end_matches("_test")).next();
    let own = Some(folder.name())
        .filter(|it| clause.target() != "main" && mover.graph.is_identifier(file, it));
    if let Some(name) = named.or(own) {
        let start = clause.span().bytes().start;
        repairs.edits.add(
            file,
            start..start + clause.target().trim_end_matches("_test").len(),
            name,
        );
    }
    for declared in clause.names().iter().filter(|it| it.as_str() != "init") {
        if clauses().flat_map(Reference::names).any(|it| it.as_str() == declared.as_str()) {
            repairs.leave(
                file,
                declared.range(),
                format!("`{folder}` already has a `{}`; rename one", declared.as_str()),
            );
        }
    }
    if let Some((import, _)) = imports(mover, file).next().filter(|_| !beside.is_empty()) {
        repairs.leave(
            file,
            import.range(),
            format!("its imports become those of `{folder}`; check for a cycle"),
        );
    }
    if clause.names().iter().any(|it| it.as_str() == "init") {
        repairs.leave(
            file,
            None,
            "its `init` will run for another package; check that this is meant",
        );
    }
}

/// Only what lies beside a folder called `internal` may import from it.
fn check_internal(
    mover: Mover<'_>,
    old: &WorkspacePath,
    new: &WorkspacePath,
    files: &[WorkspacePath],
    repairs: &mut Repairs,
) {
    let is_hidden = |folder: &WorkspacePath, user: &WorkspacePath| {
        let wall = folder.ancestors().find(|it| it.name() == "internal").and_then(|it| it.parent());
        wall.is_some_and(|it| user.below(&it).is_none())
    };
    let enters_one = new.ancestors().any(|it| it.name() == "internal");
    for file in if enters_one { go_files(mover).collect() } else { files.to_vec() } {
        for (import, folder) in
            imports(mover, &file).filter(|(_, it)| it == old || files.contains(&file))
        {
            if is_hidden(&mover.moved(&folder), &mover.moved(&file)) && !is_hidden(&folder, &file) {
                repairs.leave(
                    &file,
                    import.range(),
                    "this package will be internal to another folder; move one",
                );
            }
        }
    }
}
