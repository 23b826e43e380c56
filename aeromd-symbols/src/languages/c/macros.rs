//! The ways in which a macro can make a name, or take one, that no use shows.

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::Span;
use aeromd_core::words::{fits, is_word, occurrences, words};
use aeromd_parse::symbols::{Expr, Kind};

use crate::edits::{Reach, Role, Search};
use crate::world::{Decl, FileId};

/// Macros that use macros are followed so far.
const DEEPEST: usize = 3;
/// A call's bracket is looked for so far before an argument.
const LONGEST_CALL: usize = 400;

/// The macros of libraries that take a field's name, each with the place of that argument.
const TAKE_FIELDS: &[(&str, usize)] =
    &[("CONTAINING_RECORD", 2), ("container_of", 2), ("offsetof", 1)];

pub(super) fn text_at(search: &Search<'_>, file: FileId, span: Span) -> String {
    search
        .world
        .read(file)
        .and_then(|it| it.as_str().get(span.bytes()).map(String::from))
        .unwrap_or_default()
}

/// The parameters and the body of each macro of a name.
fn definitions(search: &Search<'_>, name: &str) -> Vec<(Vec<String>, String)> {
    let macros = search.world.declared(name, search.task);
    let macros = macros.iter().filter(|&&it| search.declaration(it).kind == Kind::Macro);
    let definition = |&decl: &Decl| {
        let declaration = search.declaration(decl);
        let head = text_at(search, decl.file, declaration.signature);
        let parameters =
            words(head.split_once('(').map_or("", |it| it.1)).map(String::from).collect();
        (
            parameters,
            text_at(
                search,
                decl.file,
                Span { start: declaration.signature.end, ..declaration.span },
            ),
        )
    };
    macros.map(definition).collect()
}

/// The callee and the place of an argument that is just this word.
fn as_argument<'t>(text: &'t str, word: &Bytes<usize>) -> Option<(&'t str, usize)> {
    let before = text[..word.start].trim_end_matches([' ', '\t', '\r', '\n', '\\']);
    (before.ends_with(['(', ',']) && text[word.end..].trim_start().starts_with([',', ')', '.']))
        .then_some(())?;
    let (mut depth, mut place) = (0, 0);
    for (at, character) in before.char_indices().rev().take(LONGEST_CALL) {
        match character {
            ')' => depth += 1,
            '(' if depth > 0 => depth -= 1,
            '(' => {
                let head = before[..at].trim_end();
                return Some((&head[head.trim_end_matches(is_word).len()..], place))
                    .filter(|it| !it.0.is_empty());
            }
            ',' if depth == 0 => place += 1,
            ';' => break,
            _ => {}
        }
    }
    None
}

/// Whether a macro pastes an argument, or puts it after a dot.
fn takes_a_name(search: &Search<'_>, (name, place): (&str, usize), depth: usize) -> bool {
    TAKE_FIELDS.contains(&(name, place))
        || definitions(search, name).iter().any(|(parameters, body)| {
            parameters.get(place).into_iter().flat_map(|it| occurrences(body, it)).any(|bytes| {
                let before = body[..bytes.start].trim_end();
                [".", "->", "::", "##"].iter().any(|it| before.ends_with(it))
                    || body[bytes.end..].trim_start().starts_with("##")
                    || (depth < DEEPEST
                        && as_argument(body, &bytes)
                            .is_some_and(|it| takes_a_name(search, it, depth + 1)))
            })
        })
}

/// The places where a name is an argument that a macro takes as a name.
fn taken<'t>(
    search: &'t Search<'_>,
    text: &'t str,
) -> impl Iterator<Item = (Bytes<usize>, &'t str)> {
    occurrences(text, search.name).filter_map(move |bytes| {
        // The grammar knows `offsetof` itself.
        let call = as_argument(text, &bytes).filter(|it| it.0 != "offsetof")?;
        takes_a_name(search, call, 0).then_some((bytes, call.0))
    })
}

/// The places in a text at which a macro could make the name, or take it for something else.
pub(super) fn making(search: &Search<'_>, text: &str) -> Vec<Bytes<usize>> {
    let mut found = Vec::from_iter(taken(search, text).map(|it| it.0));
    let mut next = 0;
    for (at, _) in text.match_indices("##") {
        if at >= next {
            let chain = chain_at(text, at);
            next = chain.end;
            found.extend(could_paste(search, text, &chain).then_some(chain));
        }
    }
    // `JOIN(cart, total)` can be `cart_total`.
    for (comma, _) in text.match_indices(',') {
        let (before, after) = (&text[..comma], text[comma + 1..].trim_start_matches(' '));
        let first = before.trim_end_matches(is_word).len()..comma;
        let rest = search
            .name
            .strip_prefix(&text[first.clone()])
            .filter(|it| !it.is_empty() && !first.is_empty());
        let second = &after[..after.len() - after.trim_start_matches(is_word).len()];
        if rest.is_some_and(|it| it == second || it.strip_prefix('_') == Some(second))
            && as_argument(text, &first).is_some_and(|it| takes_a_name(search, it, 0))
        {
            found.push(first);
        }
    }
    found
}

/// The words that the `##` at an offset and those after it join.
fn chain_at(text: &str, at: usize) -> Bytes<usize> {
    let start = text[..at].trim_end_matches(' ').trim_end_matches(is_word).len();
    let mut rest = &text[at..];
    while let Some(next) = rest.trim_start_matches(' ').strip_prefix("##") {
        rest = next.trim_start_matches(' ').trim_start_matches(is_word);
    }
    start..text.len() - rest.len()
}

/// Whether the fixed parts of a chain fit the name, and some file has what they leave of it.
fn could_paste(search: &Search<'_>, text: &str, chain: &Bytes<usize>) -> bool {
    let head = text[..chain.start].rsplit_once("define").map_or("", |it| it.1);
    let parameters = head.split_once('(').and_then(|it| it.1.split(')').next()).unwrap_or_default();
    let parts = text[chain.clone()].split("##").map(str::trim);
    let pattern = String::from_iter(
        parts.map(|part| if words(parameters).any(|it| it == part) { "*" } else { part }),
    );
    let fixed = Vec::from_iter(pattern.split('*'));
    fits(&pattern, search.name)
        && match fixed[..] {
            [start, end] => {
                let rest =
                    search.name.get(start.len()..search.name.len() - end.len()).unwrap_or_default();
                rest != search.name
                    && search.world.holders(rest, search.task).into_iter().any(|file| {
                        search.world.read(file).is_some_and(|it| {
                            occurrences(it.as_str(), rest)
                                .any(|bytes| as_argument(it.as_str(), &bytes).is_some())
                        })
                    })
            }
            _ => fixed.concat().trim_matches('_').len() > 1,
        }
}

/// Whether a macro's body uses the symbol, and a file that uses that macro has a local of this name.
pub(super) fn meets_a_local(search: &Search<'_>, local: &str) -> bool {
    let (world, task) = (search.world, search.task);
    let in_macros = search.bound.iter().filter(|it| search.holds(it)).filter_map(|token| {
        let Role::Uses(found, _) = &token.role else { return None };
        let (symbols, within) = (world.symbols(token.file, task), found.within?);
        let is_bare = matches!(symbols[found.expression], Expr::Name { .. });
        (is_bare && symbols[within].kind == Kind::Macro).then(|| &*symbols[symbols[within].name])
    });
    let has_local = |file: FileId| {
        let symbols = world.symbols(file, task);
        let mut namesakes = symbols.declarations().filter(|it| &*symbols[it.1.name] == local);
        namesakes.any(|(id, _)| search.reach(Decl { file, id }) != Reach::Top)
    };
    let (macros, files) = (BTreeSet::from_iter(in_macros), || world.holders(local, task));
    macros
        .into_iter()
        .any(|name| files().into_iter().any(|file| search.has_text(file, name) && has_local(file)))
}

/// A macro that is used in a local variable's function and that spells `name`, or takes the
/// variable as a name.
pub(super) fn reaching_a_local(search: &Search<'_>, local: Decl, name: &str) -> Option<String> {
    let Reach::Local(range) = search.reach(local) else { return None };
    let symbols = search.world.symbols(local.file, search.task);
    let function =
        symbols[symbols[local.id].scope].function.filter(|&it| symbols[it].kind != Kind::Macro)?;
    let code = text_at(search, local.file, symbols[function].span);
    let inside =
        symbols.uses.iter().filter(|it| range.start <= it.range.start && it.range.end <= range.end);
    let mut names = Vec::from_iter(inside.map(|it| &*symbols[it.name]));
    names.sort_unstable();
    names.dedup();
    let taker = taken(search, &code).next().map(|it| it.1).filter(|_| name == search.name);
    taker.or_else(|| names.into_iter().find(|it| spells(search, (it, name), 0))).map(String::from)
}

fn spells(search: &Search<'_>, (name, word): (&str, &str), depth: usize) -> bool {
    definitions(search, name).iter().any(|(parameters, body)| {
        let is_free = |word: &&str| !parameters.iter().any(|it| it == word);
        let is_bare = |bytes: Bytes<usize>| !body[..bytes.start].ends_with(['.', '>']);
        (is_free(&word) && occurrences(body, word).any(is_bare))
            || (depth < DEEPEST
                && words(body)
                    .filter(is_free)
                    .any(|it| it != name && spells(search, (it, word), depth + 1)))
    })
}
