//! Rewrites Python imports. A name that the file binds stays bound, so its uses need no edit,
//! except those of `import a.b`, which spell the module.

use std::ops::Range as Bytes;

use aeromd_core::WorkspacePath;
use aeromd_graph::Destination;
use aeromd_parse::{Dialect, Facts, PythonSyntax, Reference};

use super::names::{self, module_path};
use super::runtime::hiding_package;
use crate::moves::{Edit, Source};
use crate::text::{line_start, next_line};

pub(super) fn repair(
    source: &Source<'_>,
    facts: &Facts,
    reference: &Reference,
    targets: &[Destination],
) -> Option<Vec<Edit>> {
    let target_of = |name| targets.iter().find(|target| target.name == name);
    if reference.names().is_empty() {
        return plain_import(source, facts, reference, target_of(None)?.resolution.target()?);
    }
    let items = (0..reference.names().len()).map(|place| {
        let own = target_of(Some(place));
        let target = own.or(target_of(None))?.resolution.target()?;
        let package = own.and_then(|_| hiding_package(source.mover.before, target));
        package
            .and_then(|package| item(source, reference, place, &package, false))
            .or_else(|| item(source, reference, place, target, own.is_some()))
    });
    Some(from_import(source, reference, &items.collect::<Option<Vec<_>>>()?))
}

/// One name of a `from` import, as it must now be written.
struct Item {
    /// The name and its `as` part.
    bytes: Bytes<usize>,
    module: String,
    text: String,
}

fn item(
    source: &Source<'_>,
    reference: &Reference,
    place: usize,
    target: &WorkspacePath,
    is_module: bool,
) -> Option<Item> {
    let name = &reference.names()[place];
    let (bytes, old) = (name.span().bytes(), name.as_str());
    let alias = alias_after(source.text, bytes.end);
    let moved = source.mover.moved(target);
    if is_module && moved != *target && hiding_package(source.mover.before, &moved).is_some() {
        return None;
    }
    let spellings = spellings(source, reference, target, usize::from(is_module));
    let (module, new) = spellings.into_iter().find_map(|dotted| {
        let (module, new) = match dotted.rfind('.') {
            _ if !is_module => (&*dotted, old),
            None => ("", &*dotted),
            Some(dot) if dotted[..dot].trim_matches('.').is_empty() => dotted.split_at(dot + 1),
            Some(dot) => (&dotted[..dot], &dotted[dot + 1..]),
        };
        (!new.is_empty() && leads_to(source, &statement(module, new), target))
            .then(|| (module.to_owned(), new.to_owned()))
    })?;
    let text = match alias {
        "" if new != old => format!("{new} as {old}"),
        _ => new + alias,
    };
    Some(Item { bytes: bytes.start..bytes.end + alias.len(), module, text })
}

fn statement(module: &str, names: &str) -> String {
    if module.is_empty() {
        format!("import {names}")
    } else {
        format!("from {module} import {names}")
    }
}

/// Some names stay in the statement. The others get statements of their own above it, and take
/// their comments along.
fn from_import(source: &Source<'_>, reference: &Reference, items: &[Item]) -> Vec<Edit> {
    let (text, module) = (source.text, reference.target_span().bytes());
    let start = text[..module.start].rfind("from").unwrap_or(module.start);
    let before = &text[line_start(text, start)..start];
    let starts_its_line = before.trim().is_empty();
    let separator = if starts_its_line { format!("\n{before}") } else { "; ".into() };
    let comment =
        |item: &Item| own_line(text, item).filter(|_| starts_its_line).map_or("", |it| it.1);
    let statements = |items: &[&Item]| {
        let groups = items.chunk_by(|a, b| {
            a.module == b.module && comment(a).is_empty() && comment(b).is_empty()
        });
        let written = groups.map(|group| {
            let names: Vec<_> = group.iter().map(|it| &*it.text).collect();
            statement(&group[0].module, &names.join(", ")) + comment(group[0])
        });
        written.collect::<Vec<_>>().join(&separator)
    };
    let staying = items
        .iter()
        .find(|it| it.module == reference.target())
        .or_else(|| items.iter().find(|it| !it.module.is_empty()));
    let Some(kept) = staying.map(|it| &it.module) else {
        let end = items.last().map_or(module.end, |it| it.bytes.end);
        let code_after = |line: &str| line.split('#').next().and_then(|code| code.find(')'));
        let mut lines = text[end..]
            .split_inclusive('\n')
            .scan(end, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
        let closing = text[module.end..end]
            .contains('(')
            .then(|| lines.find_map(|(at, line)| Some(at + code_after(line)? + 1)));
        let whole = start..closing.flatten().unwrap_or(end);
        let comments =
            text[whole.clone()].lines().filter_map(|line| Some(&line[line.find('#')?..]));
        let loose = comments
            .filter(|it| starts_its_line && items.iter().all(|item| comment(item).trim() != *it));
        let loose: String = loose.map(|it| format!("{it}{separator}")).collect();
        return vec![(whole.into(), loose + &statements(&Vec::from_iter(items)))];
    };

    let mut edits = vec![(module.into(), kept.clone())];
    let leaving: Vec<_> = items.iter().filter(|it| it.module != *kept).collect();
    if !leaving.is_empty() {
        edits.push(((start..start).into(), statements(&leaving) + &separator));
    }
    let last_kept = items.iter().rposition(|it| it.module == *kept).unwrap_or(0);
    for (place, item) in items.iter().enumerate() {
        let after = text[item.bytes.end..].trim_start_matches([' ', '\t']);
        let with_comma = after
            .strip_prefix(',')
            .map(|rest| text.len() - rest.trim_start_matches([' ', '\t']).len());
        let gone = match own_line(text, item) {
            _ if item.module == *kept => {
                edits.push((item.bytes.clone().into(), item.text.clone()));
                continue;
            }
            Some((line, _)) => line,
            None if place > last_kept
                && !text[items[place - 1].bytes.end..item.bytes.start].contains('\n') =>
            {
                items[place - 1].bytes.end..item.bytes.end
            }
            None => item.bytes.start..with_comma.unwrap_or(item.bytes.end),
        };
        edits.push((gone.into(), String::new()));
    }
    edits
}

/// The line that a name has to itself, and the comment at its end with the space before that.
fn own_line<'t>(text: &'t str, item: &Item) -> Option<(Bytes<usize>, &'t str)> {
    let line = line_start(text, item.bytes.start)..next_line(text, item.bytes.end);
    let after = text[item.bytes.end..line.end].trim_end().trim_start_matches(',');
    let is_alone = text[line.start..item.bytes.start].trim().is_empty()
        && !text[..line.start].trim_end().ends_with('\\')
        && (after.is_empty() || after.trim_start().starts_with('#'));
    is_alone.then_some((line, after))
}

fn plain_import(
    source: &Source<'_>,
    facts: &Facts,
    reference: &Reference,
    target: &WorkspacePath,
) -> Option<Vec<Edit>> {
    let (old, span) = (reference.target(), reference.target_span());
    let new = spellings(source, reference, target, 0)
        .into_iter()
        .find(|it| leads_to(source, &statement("", it), target))?;
    if !alias_after(source.text, span.bytes().end).is_empty() {
        return Some(vec![(span, new)]);
    }
    let plain = facts.references().iter().filter(|it| it.names().is_empty());
    let plain: Vec<_> = plain
        .filter(|it| alias_after(source.text, it.target_span().bytes().end).is_empty())
        .map(Reference::target)
        .collect();
    let Some((top, _)) = old.split_once('.') else {
        return Some(vec![(span, format!("{new} as {old}"))]);
    };

    let syntax = PythonSyntax::new(
        source.old.name(),
        source.text,
        source.mover.before.budgets().syntax,
        source.mover.task,
    )
    .ok()?;
    let uses: Vec<_> =
        syntax.dotted_names.iter().map(|&span| (span, &source.text[span.bytes()])).collect();
    let is_below = |name: &str, module: &str| {
        name.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    // The statement now binds another top-level name, which the file may have a use for.
    let new_top = new.split('.').next()?;
    let imported = facts.references().iter().flat_map(Reference::names).map(|it| it.span());
    let mut bound = syntax.variables.iter().copied().chain(imported);
    if !plain.iter().any(|it| is_below(it, new_top))
        && bound.any(|span| &source.text[span.bytes()] == new_top)
    {
        return None;
    }
    let starts_with = |start: u32, module: &str| {
        uses.iter().any(|&(span, name)| span.start == start && name == module)
    };
    // A use of a deeper module that is imported too is that import's to repair.
    let deeper: Vec<_> = plain.iter().filter(|&&it| it != old && is_below(it, old)).collect();
    let own = uses.iter().filter(|&&(span, name)| {
        name == old && !deeper.iter().any(|it| starts_with(span.start, it))
    });
    let mut edits: Vec<_> = own.map(|&(span, _)| (span, new.clone())).collect();

    // The statement also bound the top-level package, which other code may rely on.
    let is_other_use = |span: &&aeromd_core::Span| {
        &source.text[span.bytes()] == top
            && !plain.iter().any(|it| it.contains('.') && starts_with(span.start, it))
    };
    let other_uses = syntax
        .variables
        .iter()
        .filter(is_other_use)
        .filter(|_| !is_below(&new, top) && !plain.contains(&top));
    let mut other_uses = other_uses.peekable();
    let top_folder = module_path(target)?.ancestors().nth(old.matches('.').count())?;
    match new.strip_suffix(&old[top.len()..]).filter(|_| source.mover.moves.takes(&top_folder)) {
        Some(moved_top) => {
            edits.extend(other_uses.map(|&span| (span, moved_top.to_owned())));
            edits.push((span, new.clone()));
        }
        None if other_uses.peek().is_some() => edits.push((span, format!("{top}, {new}"))),
        None => edits.push((span, new)),
    }
    Some(edits)
}

/// Dotted names for the moved `target`, in the style of `reference` first. It is `extra` levels
/// below the module that the reference spells.
fn spellings(
    source: &Source<'_>,
    reference: &Reference,
    target: &WorkspacePath,
    extra: usize,
) -> Vec<String> {
    let (after, written) = (source.mover.after, reference.target());
    let Some((old, new)) = module_path(target).zip(module_path(&source.mover.moved(target))) else {
        return Vec::new();
    };
    let is_relative = written.starts_with('.');
    let old_base = old.ancestors().nth(written.split('.').count() + extra).filter(|_| !is_relative);
    // A package's folder can have another name than the package, so what is written for it stays.
    let under_another_name = old_base.as_ref().and_then(|base| {
        let (top, folder) =
            (written.split('.').next()?, base.join(old.below(base)?.split('/').next()?)?);
        (folder.name() != top).then_some(format!("{top}.{}", names::dotted(&new, &folder)?))
    });
    let absolute = Vec::from_iter(under_another_name.into_iter().chain(names::absolute(
        after,
        &new,
        old_base.as_ref(),
    )));
    let relative = names::relative(after, &new, &source.new);
    match is_relative {
        true => relative.into_iter().chain(absolute).collect(),
        false => {
            absolute.into_iter().chain(relative.filter(|_| !reference.names().is_empty())).collect()
        }
    }
}

fn leads_to(source: &Source<'_>, statement: &str, target: &WorkspacePath) -> bool {
    let facts = aeromd_parse::scan(statement, Dialect::Python, Default::default());
    let found =
        facts.references().iter().flat_map(|it| source.mover.after.resolve(&source.new, it));
    matches!(&found.collect::<Vec<_>>()[..], [only] if only.resolution.target() == Some(&source.mover.moved(target)))
}

/// ` as name`, if that follows the byte `at`.
pub(super) fn alias_after(text: &str, at: usize) -> &str {
    let is_gap = |c: char| c.is_whitespace() || c == '\\';
    let name = text[at..]
        .trim_start_matches(is_gap)
        .strip_prefix("as")
        .filter(|rest| rest.starts_with(is_gap));
    let rest = name.map(|after| {
        after
            .trim_start_matches(is_gap)
            .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
    });
    rest.map_or("", |rest| &text[at..text.len() - rest.len()])
}

/// The name in that ` as name`.
pub(super) fn alias_name(text: &str, at: u32) -> Option<&str> {
    alias_after(text, at as usize).split_whitespace().next_back()
}
