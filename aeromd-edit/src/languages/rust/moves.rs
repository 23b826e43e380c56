//! Keeps Rust's `mod` lines and paths in step with the files.

use std::ops::Range as Bytes;

use super::paths;
use super::tree::{self, Declaration, ModulePath, module_folder, owner_of};
use aeromd_core::{Language, LanguageInfo, WorkspacePath};
use aeromd_parse::ReferenceKind;
use aeromd_symbols::Subject;

use crate::moves::{Mover, Repairs};
use crate::rename::Renaming;
use crate::text::{line_start, next_line};
use crate::{EditError, Include};

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
    for file in mover.files_in(Language::Rust) {
        let declarations = Vec::from_iter(Declaration::all(mover.before, &file));
        if declarations.is_empty() {
            check_root(mover, &file, repairs)?;
            list_names_in_macros(mover, &file, repairs)?;
        }
        declarations.iter().try_for_each(|it| repair_declaration(mover, &file, it, repairs))?;
    }
    Ok(())
}

fn repair_declaration(
    mover: Mover<'_>,
    file: &WorkspacePath,
    declared: &Declaration<'_>,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let (new, parent) = (mover.moved(file), mover.moved(&declared.parent));
    let found = mover.after.resolve(&parent, declared.reference);
    let (old_place, new_place) = (module_folder(file), module_folder(&new));
    if found.first().is_some_and(|it| it.resolution.target() == Some(&new))
        || !mover.graph.is_identifier(file, new_place.name())
        || !new.name().ends_with(".rs")
    {
        return Ok(());
    }
    let stays_in_place = old_place.parent() == new_place.parent()
        && (declared.is_inline() || parent == declared.parent);
    let has_same_parent = stays_in_place || new_place.parent() == Some(module_folder(&parent));
    let subject = Subject::At(&declared.parent, declared.reference.range().start);
    if has_same_parent && old_place.name() != new_place.name() {
        let renaming = Renaming::new(mover.graph, subject, new_place.name(), mover.task)?;
        renaming.edit(&Include::None, &mut repairs.edits, &mut repairs.draft)?;
    } else if !has_same_parent && !declared.is_inline() {
        reparent(mover, file, declared, repairs)?;
    }
    Ok(())
}

/// A file that no `mod` line names can be declared by a macro that is given its name.
fn list_names_in_macros(
    mover: Mover<'_>,
    file: &WorkspacePath,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let place = module_folder(file);
    let Some(folder) = place.parent().filter(|_| place != module_folder(&mover.moved(file))) else {
        return Ok(());
    };
    let could_own_it =
        |it: &WorkspacePath| it.name().ends_with(".rs") && module_folder(it) == folder;
    for mention in crate::mentions::find(mover.before, &[place.name()], could_own_it, mover.task)? {
        repairs.draft.doubt(
            &mention.path,
            mention.range,
            place.name(),
            aeromd_graph::Doubt::Unresolved,
        );
    }
    Ok(())
}

/// Cargo finds the roots of its crates by their places.
fn check_root(
    mover: Mover<'_>,
    file: &WorkspacePath,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let has_manifest =
        |it: &WorkspacePath| it.join("Cargo.toml").is_some_and(|it| mover.before.exists(&it));
    let Some(package) = file.ancestors().find(has_manifest) else { return Ok(()) };
    let (new, new_package) = (mover.moved(file), mover.moved(&package));
    let kind = |path: &str| match path.rsplit_once('/') {
        Some((folder @ ("tests" | "examples" | "benches" | "src/bin"), _)) => {
            Some(folder.to_owned())
        }
        _ => (path == "build.rs" || path.ends_with("/main.rs") || path == "src/lib.rs")
            .then(|| path.into()),
    };
    let Some(old_kind) = file.below(&package).and_then(kind) else { return Ok(()) };
    if new.below(&new_package).and_then(kind) != Some(old_kind) {
        repairs.leave(
            file,
            None,
            "Cargo finds this crate by its place; check that the manifest names the new one",
        );
    } else if file.name() != new.name() {
        list_target_names(mover, file, &package, repairs)?;
    }
    Ok(())
}

/// A target has the name of its file, unless the manifest gives its path.
fn list_target_names(
    mover: Mover<'_>,
    file: &WorkspacePath,
    package: &WorkspacePath,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let Some((manifest, path)) = package.join("Cargo.toml").zip(file.below(package)) else {
        return Ok(());
    };
    if mover.before.read(&manifest)?.as_str().contains(path) {
        return Ok(());
    }
    let name = file.name().trim_end_matches(".rs");
    let quoted = ['"', '\''].map(|quote| format!("{quote}{name}{quote}"));
    let asked_for =
        ["--bench ", "--bin ", "--example ", "--test ", "CARGO_BIN_EXE_", "cargo_bin(\""]
            .map(|start| format!("{start}{name}"));
    let find = |words: &[String], is_searched: &(dyn Fn(&WorkspacePath) -> bool + Sync)| {
        let words = Vec::from_iter(words.iter().map(String::as_str));
        crate::mentions::find(mover.before, &words, is_searched, mover.task)
    };
    for mention in [find(&quoted, &|it| *it == manifest)?, find(&asked_for, &|_| true)?].concat() {
        if !LanguageInfo::is_page(mention.path.name()) {
            repairs.draft.doubt(&mention.path, mention.range, name, aeromd_graph::Doubt::Setting);
        }
        repairs.draft.mentions.push(mention);
    }
    Ok(())
}

/// Moves a module's declaration to the module that owns its new folder.
fn reparent(
    mover: Mover<'_>,
    file: &WorkspacePath,
    declared: &Declaration<'_>,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    let (old, place) = (ModulePath::of(mover.before, file), module_folder(&mover.moved(file)));
    let owner =
        |folder: &WorkspacePath| Some((owner_of(mover.before, folder, &old.root)?, folder.clone()));
    let nearest = place.ancestors().skip(1).find_map(|it| owner(&it));
    let Some((parent, folder)) = nearest.filter(|(it, _)| !mover.moves.takes(it)) else {
        return Ok(());
    };
    let between = place.below(&folder).unwrap_or_default().split('/');
    if !between.clone().all(|it| mover.graph.is_identifier(file, it)) {
        return Ok(());
    }
    let known = tree::conditions(mover.before, file);
    if let Some(condition) =
        tree::conditions(mover.before, &parent).into_iter().find(|it| !known.contains(it))
    {
        repairs.leave(
            file,
            None,
            format!("it will only be built if `{condition}` holds; check that its users are too"),
        );
    }
    let mut new = ModulePath::of(mover.before, &parent);
    new.names.extend(between.map(String::from));

    let source = mover.before.read(&declared.parent)?;
    let (text, name) = (source.as_str(), declared.reference.span().bytes());
    let Some(lines) = lines_of_item(text, &name) else { return Ok(()) };
    let keyword = line_start(text, name.start);
    let (attributes, visibility) =
        (&text[lines.start..keyword], text[keyword..name.start].trim_end().trim_end_matches("mod"));
    let visibility = if visibility.trim() == "pub" { "pub " } else { "pub(crate) " };
    if attributes.contains("macro_use") || text[..lines.start].contains("macro_rules!") {
        repairs.leave(
            &declared.parent,
            declared.reference.range(),
            "macros are in scope by the order of `mod` lines; check that order",
        );
    }
    repairs.edits.add(&declared.parent, lines.clone(), "");

    // Each folder on the way that is no module yet becomes one.
    let mut line = format!(
        "{attributes}{visibility}mod {}{}\n",
        place.name(),
        text[name.end..lines.end].trim_end()
    );
    for between in place.ancestors().skip(1).take_while(|it| *it != folder) {
        repairs.draft.create(between.join("mod.rs").unwrap_or_else(|| between.clone()), &line);
        line = format!("{visibility}mod {};\n", between.name());
    }
    let parent_text = mover.before.read(&parent)?;
    let at = place_for_a_module(mover, &parent, parent_text.as_str());
    let is_unended = at > 0 && !parent_text.as_str()[..at].ends_with('\n');
    repairs.edits.add(&parent, at..at, if is_unended { format!("\n{line}") } else { line });

    let family = mover.graph.family(
        Subject::At(&declared.parent, declared.reference.range().start),
        None,
        mover.task,
    )?;
    let is_public = paths::repair_uses(mover, &family, (&old, &new), repairs)?
        && !tree::is_public(mover.before, &parent);
    if is_public {
        repairs.leave(
            &parent,
            None,
            "another crate uses the module that moves here; check that this one is public",
        );
    }
    paths::repair_supers(mover, file, &old, repairs)
}

/// The lines of `mod name;` with its attributes and doc comment, if it has them to itself.
fn lines_of_item(text: &str, name: &Bytes<usize>) -> Option<Bytes<usize>> {
    let (first, end) = (line_start(text, name.start), next_line(text, name.end));
    let before = text[first..name.start].trim();
    let after = text[name.end..end].trim().strip_prefix(';')?.trim();
    let is_alone = (before == "mod" || before.starts_with("pub"))
        && !before.contains(';')
        && (after.is_empty() || after.starts_with("//"));
    let above = text[..first]
        .split_inclusive('\n')
        .rev()
        .take_while(|it| it.trim_start().starts_with("#[") || it.trim_start().starts_with("///"));
    is_alone.then(|| first - above.map(str::len).sum::<usize>()..end)
}

/// After the last `mod` line of a file, or else after its own comments and attributes.
fn place_for_a_module(mover: Mover<'_>, file: &WorkspacePath, text: &str) -> usize {
    let references = mover.before.facts(file).map_or(&[][..], |it| it.references());
    let last =
        references.iter().rfind(|it| it.kind() == ReferenceKind::Module && it.names().len() == 1);
    let mut at = last.map_or(0, |it| next_line(text, it.span().bytes().end));
    while last.is_none() {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        let end = match rest {
            _ if rest.starts_with("/*") && !rest.starts_with("/**") => rest.find("*/"),
            _ if rest.starts_with("#![") => rest.find("]\n").or(rest.find("]\r")),
            _ if rest.starts_with("//") && !rest.starts_with("///") => Some(0),
            _ => None,
        };
        let Some(end) = end else { return line_start(text, start) };
        at = next_line(text, start + end);
    }
    at
}
