//! Rewrites the paths to a module that gets another parent, and those out of it.

use std::ops::Range as Bytes;

use aeromd_core::{Language, Scope, WorkspacePath};
use aeromd_parse::symbols::Passage;
use aeromd_symbols::SymbolKind;
use aeromd_symbols::edits::Family;

use super::tree::ModulePath;
use crate::EditError;
use crate::mentions::{is_word, occurrences};
use crate::moves::{Mover, Repairs};
use crate::rename::leftovers;
use crate::text::{Text, indentation, line_start, next_line};

/// Says whether one of the uses is in another crate.
pub(super) fn repair_uses(
    mover: Mover<'_>,
    family: &Family,
    (old, new): (&ModulePath, &ModulePath),
    repairs: &mut Repairs,
) -> Result<bool, EditError> {
    let (mut is_used_outside, path) = (false, new.names.join("::"));
    let new_name = new.names.last().map_or("", String::as_str);
    let mut tokens = family.tokens.clone();
    tokens.retain(|it| Language::of(it.path.name()) == Some(Language::Rust));
    for in_file in tokens.chunk_by(|a, b| a.path == b.path) {
        let (file, source) = (&in_file[0].path, mover.before.read(&in_file[0].path)?);
        let text = Text::new(mover.before, file, source.as_str(), mover.task);
        let all = in_file
            .iter()
            .map(|it| text.bytes(it.range))
            .filter(|it| text.text[it.clone()] == family.name);
        let all: Vec<_> = all.filter(|it| !repairs.edits.overlap(file, it)).collect();
        let is_imported = all.iter().any(|it| imports_the_module(text.text, it));
        let is_inside = ModulePath::of(mover.before, file).root == old.root;
        is_used_outside |= !is_inside;
        for name in all {
            let whole = path_start(text.text, name.start)..name.end;
            let first = text.text[whole.clone()].split("::").next().unwrap_or_default();
            let root = |first| if is_inside && first != "$crate" { "crate" } else { first };
            match enclosing_use(text.text, whole.start) {
                Some(statement) => {
                    let first = text.text[statement.tree..].split("::").next().unwrap_or_default();
                    regroup(&text, &statement, (whole, &path), root(first), repairs);
                }
                None if whole == name && is_imported => repairs.edits.add(file, name, new_name),
                None => repairs.edits.add(file, whole, format!("{}::{path}", root(first))),
            }
        }
    }
    leftovers::list(mover.before, family, &repairs.edits, &mut repairs.draft)?;
    Ok(is_used_outside)
}

/// Whether a `use` gives the module at this token a name in its file.
fn imports_the_module(text: &str, name: &Bytes<usize>) -> bool {
    let after = &text[name.end..];
    let takes_itself = after.strip_prefix("::{").is_some_and(|list| {
        list.split([';', '{']).next().is_some_and(|it| occurrences(it, "self").next().is_some())
    });
    let start = path_start(text, name.start);
    let is_in_a_use = text[..start].ends_with("use ") || enclosing_use(text, start).is_some();
    is_in_a_use && (takes_itself || after.trim_start().starts_with([';', ',', '}']))
}

/// Where the `a::b::` before a name starts.
fn path_start(text: &str, mut start: usize) -> usize {
    while let Some(before) = text[..start].strip_suffix("::").filter(|it| it.ends_with(is_word)) {
        start = before.trim_end_matches(is_word).len();
    }
    start
}

/// A `use` with braces.
struct Statement {
    /// Where its first path starts.
    tree: usize,
    /// Where its line starts.
    line: usize,
}

/// The `use` in whose braces a path starts.
fn enclosing_use(text: &str, at: usize) -> Option<Statement> {
    let before = &text[text[..at].rfind(';').map_or(0, |end| end + 1)..at];
    let keyword = occurrences(before, "use").last()?;
    let tree = before[keyword.end..].trim_start();
    let is_tree = tree.chars().all(|c| is_word(c) || c.is_whitespace() || ":{},*".contains(c));
    let start = at - before.len() + keyword.start;
    (is_tree && tree.contains('{'))
        .then(|| Statement { tree: at - tree.len(), line: line_start(text, start) })
}

/// Respells one item of a list: in its place if the list starts at the root, and else in a `use` of its own.
fn regroup(
    text: &Text<'_>,
    statement: &Statement,
    (written, path): (Bytes<usize>, &str),
    root: &str,
    repairs: &mut Repairs,
) {
    let opening = &text.text[statement.tree..written.start];
    let depth = opening.matches('{').count()
        - opening.matches('}').count().min(opening.matches('{').count());
    if depth == 1 && opening.starts_with(&format!("{root}::{{")) {
        return repairs.edits.add(text.path, written, path);
    }
    let mut depth = 0;
    let ends_it = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth < 0 || (depth == 0 && c == ',')
    };
    let Some(end) = text.text[written.end..].find(ends_it).map(|length| written.end + length)
    else {
        return;
    };
    let rest = text.text[written.end..end].trim_end();
    let gone = match text.text[end..].strip_prefix(',') {
        Some(after) => written.start..text.text.len() - after.trim_start().len(),
        None => {
            text.text[..written.start].trim_end().trim_end_matches(',').len()
                ..written.end + rest.len()
        }
    };
    repairs.edits.add(text.path, gone, "");
    let above = text.text[..statement.line]
        .lines()
        .next_back()
        .filter(|it| it.trim_start().starts_with("#[cfg"));
    let (head, at) = (
        &text.text[statement.line..statement.tree],
        next_line(text.text, end + text.text[end..].find(';').unwrap_or(0)),
    );
    let attribute =
        above.map(|it| format!("{}{}\n", indentation(head), it.trim())).unwrap_or_default();
    repairs.edits.add(text.path, at..at, format!("{attribute}{head}{root}::{path}{rest};\n"));
}

/// Each `super` that climbs out of the module becomes a path from the root.
pub(super) fn repair_supers(
    mover: Mover<'_>,
    module: &WorkspacePath,
    old: &ModulePath,
    repairs: &mut Repairs,
) -> Result<(), EditError> {
    for file in mover.files_in(Language::Rust) {
        let own = ModulePath::of(mover.before, &file);
        if own.root != old.root || !own.names.starts_with(&old.names) {
            continue;
        }
        let source = mover.before.read(&file)?;
        let text = Text::new(mover.before, &file, source.as_str(), mover.task);
        let symbols = mover.graph.symbols(&Scope::only(&file), mover.task)?.items;
        let blocks = Vec::from_iter(
            symbols
                .iter()
                .filter(|it| it.kind == SymbolKind::Namespace)
                .map(|it| text.bytes(it.range)),
        );
        for first in occurrences(text.text, "super::")
            .filter(|it| path_start(text.text, it.start) == it.start)
        {
            let count = (1..)
                .take_while(|&count| text.text[first.start..].starts_with(&"super::".repeat(count)))
                .count();
            let depth =
                own.names.len() + blocks.iter().filter(|it| it.contains(&first.start)).count();
            let kept = depth.checked_sub(count).filter(|&kept| {
                kept < old.names.len() && text.passage(first.start).0 != Passage::String
            });
            let Some(kept) = kept else { continue };
            let bytes = first.start..first.start + count * "super::".len();
            if text.text[bytes.end..].starts_with('*') {
                let message = format!(
                    "`*` takes private names only from above, and `{module}` leaves; import them"
                );
                repairs.leave(&file, text.range(&bytes), message);
            }
            let names: String = old.names[..kept].iter().map(|it| format!("{it}::")).collect();
            repairs.edits.add(&file, bytes, format!("crate::{names}"));
        }
    }
    Ok(())
}
