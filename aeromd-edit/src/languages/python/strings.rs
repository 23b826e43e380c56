//! Repairs a module's dotted name outside imports: in entry points, settings, mocks and pages.

use std::ops::Range as Bytes;

use aeromd_core::{Language, LanguageInfo, Scope, WorkspacePath};
use aeromd_parse::symbols::Passage;

use super::attributes::is_rebound;
use super::names::{dotted, module_path};
use super::runtime::{hiding_package, is_source_root};
use crate::mentions::{self, is_word, occurrences};
use crate::moves::{Mover, Repairs};
use crate::text::Text;
use crate::{EditError, Mention};

/// What stands before a string, or before the list that holds it, if it is the name of a module.
const BEFORE_A_MODULE: &[&str] =
    &["APPS", "import_module", "__import__", "importorskip", "modules", "plugins"];

enum Verdict {
    Module,
    Perhaps,
    Other,
}

pub(super) fn repair(mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
    for (from, to) in mover.moves.iter() {
        let mut names = names(mover, from, to);
        names.retain(|(old, new)| new.as_ref() != Some(old));
        for (old, new) in &names {
            let found =
                mover.before.select(&Scope::default(), mover.task)?.search(mover.task, |text| {
                    let judged = occurrences(text.text, old)
                        .map(|it| (judge(mover, from, text, &it), Mention::at(text, &it), it));
                    judged.filter(|it| !matches!(it.0, Verdict::Other)).collect()
                })?;
            for (verdict, mention, bytes) in found.items {
                match (verdict, new) {
                    _ if repairs.edits.overlap(&mention.path, &bytes) => {}
                    (Verdict::Module, Some(new)) => repairs.edits.add(&mention.path, bytes, new),
                    _ => leave(mention, repairs),
                }
            }
        }
        if !names.is_empty() {
            names_within_package(mover, from)?.into_iter().for_each(|it| leave(it, repairs));
        }
    }
    Ok(())
}

/// Each dotted name of what moves, with the name that it will have, if that can be told.
fn names(
    mover: Mover<'_>,
    from: &WorkspacePath,
    to: &WorkspacePath,
) -> Vec<(String, Option<String>)> {
    let is_package = |folder: &WorkspacePath| mover.before.is_python_package(folder);
    let has_modules = || !from.name().contains('.') && !mover.files_in(Language::Python).is_empty();
    let is_module = from.name().ends_with(".py") || is_package(from);
    let Some(old) = module_path(from) else { return Vec::new() };
    // A folder with no `__init__.py` is a package too, if one above it has that file.
    let outermost = old.ancestors().skip(1).filter(is_package).last().and_then(|it| it.parent());
    let outermost = outermost.filter(|_| is_module || has_modules());
    let nearest = old.ancestors().skip(1).find(|it| !is_package(it)).filter(|_| is_module);
    let mut bases = Vec::from_iter(outermost.into_iter().chain(nearest));
    bases.dedup();

    let new = module_path(to).filter(|_| hiding_package(mover.before, from).is_none());
    let new_name = |base: &WorkspacePath| {
        let new = new.as_ref()?;
        let is_base = |folder: &WorkspacePath| {
            folder == base
                || (is_source_root(mover.after, folder) && !mover.after.is_python_package(folder))
        };
        dotted(new, &new.ancestors().skip(1).find(is_base)?)
    };
    bases.iter().filter_map(|base| Some((dotted(&old, base)?, new_name(base)))).collect()
}

fn leave(mention: Mention, repairs: &mut Repairs) {
    if !LanguageInfo::is_page(mention.path.name()) {
        repairs.draft.doubt(
            &mention.path,
            mention.range,
            &mention.text,
            aeromd_graph::Doubt::String,
        );
    }
    repairs.draft.mentions.push(mention);
}

fn judge(
    mover: Mover<'_>,
    module: &WorkspacePath,
    text: &Text<'_>,
    bytes: &Bytes<usize>,
) -> Verdict {
    let (before, after) = text.around(bytes);
    let is_python =
        LanguageInfo::of(text.path.name()).is_some_and(|it| it.family == Language::Python);
    let is_code =
        is_python && matches!(text.passage(bytes.start).0, Passage::Name | Passage::Inert);
    let member = after
        .strip_prefix(['.', ':'])
        .and_then(|it| it.split(|c| !is_word(c)).next())
        .filter(|it| !it.is_empty());
    let is_a_file = after.starts_with(['/', '-'])
        || member.is_some_and(|it| ["py", "pyi", "md", "rst", "html", "txt"].contains(&it));
    if is_code || is_a_file || before.ends_with(['.', '/', '-', '@']) {
        return Verdict::Other;
    }
    let is_imported = ["import ", "from "]
        .iter()
        .any(|it| before.trim_start_matches([' ', '>', '"', '\'']) == *it);
    let holds = |name: &str| {
        let is_a_child = [name.to_owned(), format!("{name}.py")]
            .iter()
            .filter_map(|it| module.join(it))
            .any(|it| mover.before.exists(&it));
        let init = module
            .join("__init__.py")
            .filter(|it| mover.before.exists(it))
            .unwrap_or_else(|| module.clone());
        is_a_child || mover.graph.shared_names(&init, mover.task).iter().any(|it| it == name)
    };
    let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
    // This search can run back through the whole text, and only a quoted name needs it.
    let earlier = if is_quoted { &text.text[..bytes.start] } else { "" };
    let opener = memchr::memrchr2(b'=', b'(', earlier.as_bytes());
    let statement = earlier[..opener.unwrap_or(0)].trim_end();
    // The names in a template's tag or a format's field are those that it is given.
    let is_filled_in = !LanguageInfo::is_page(text.path.name())
        && (before.ends_with('{')
            || (text.is_in_tag(bytes.start) && !before.ends_with(['"', '\''])));
    let is_dotted = text.text[bytes.clone()].contains('.');
    match member {
        _ if is_dotted && is_filled_in => Verdict::Perhaps,
        _ if is_dotted => Verdict::Module,
        // The uses of a bare name in an example would have to change with it.
        _ if is_imported && after.starts_with(" import") => Verdict::Module,
        Some(member)
            if before.ends_with(['"', '\'', '`', '~', ' ', '['])
                && !is_in_example(text, bytes)
                && holds(member) =>
        {
            if is_filled_in {
                Verdict::Perhaps
            } else {
                Verdict::Module
            }
        }
        _ if is_quoted && BEFORE_A_MODULE.iter().any(|it| statement.ends_with(it)) => {
            Verdict::Module
        }
        _ if is_imported || (is_quoted && !statement.ends_with("name")) => Verdict::Perhaps,
        _ => Verdict::Other,
    }
}

fn is_in_example(text: &Text<'_>, bytes: &Bytes<usize>) -> bool {
    text.around(bytes).0.trim_start().starts_with(">>>") || text.is_in_fence(bytes.start)
}

/// A module's bare name among the strings of its `__init__.py`, and `".name"` beside it.
fn names_within_package(mover: Mover<'_>, from: &WorkspacePath) -> Result<Vec<Mention>, EditError> {
    let Some(module) = module_path(from) else { return Ok(Vec::new()) };
    let is_beside =
        |path: &WorkspacePath| path.parent() == module.parent() && path.name().ends_with(".py");
    let quoted =
        |dot: &str| ['"', '\''].map(|quote| format!("{quote}{dot}{}{quote}", module.name()));
    let [double, single] = quoted(".");
    let mut found = mentions::find(mover.before, &[&double, &single], is_beside, mover.task)?;
    if !is_rebound(mover, &module) {
        let (is_init, [double, single]) =
            (|path: &WorkspacePath| is_beside(path) && path.name() == "__init__.py", quoted(""));
        found.extend(mentions::find(mover.before, &[&double, &single], is_init, mover.task)?);
    }
    Ok(found)
}
