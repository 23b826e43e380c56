//! The places and the symbols that a text names outright.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use aeromd_core::{LineRange, Task, WorkspacePath};
use aeromd_graph::{FileCategory, Role, Snapshot};
use aeromd_symbols::{Symbol, SymbolGraph, SymbolKind};
use regex::Regex;

use super::Candidate;
use super::shelf::{lines_of, name_of};
use crate::Ranking;

const MOST_CLUES: usize = 12;
const LINES_AROUND: u32 = 6;
/// Of a longer declaration, only the start is given for its name's sake.
const MOST_LINES: u32 = 40;
/// A name that more files hold is not worth parsing them all for.
pub(super) const MOST_HOLDERS: usize = 80;

/// `src/a.ts:12`, `(A.java:12)` and `File "a.py", line 12`.
static FRAME: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"([A-Za-z0-9_@./\\-]+\.[a-z]+)(?::|", line |#L|\()([0-9]{1,7})"#).ok()
});

/// The lines of a stack trace that are in the workspace, innermost first.
pub(super) fn frames(snapshot: &Snapshot, text: &str) -> Vec<Candidate> {
    let mut frames: Vec<_> =
        FRAME.iter().flat_map(|it| it.captures_iter(text)).map(|it| it.extract().1).collect();
    if text.contains("most recent call last") {
        frames.reverse();
    }
    let files = if frames.is_empty() { Vec::new() } else { snapshot.files() };
    let found = frames.into_iter().take(20 * MOST_CLUES).filter_map(|[written, line]| {
        let (path, line) = (file_of(&files, written)?.clone(), line.parse::<u32>().ok()?);
        let lines = LineRange {
            start_line: line.saturating_sub(LINES_AROUND).max(1),
            end_line: line + LINES_AROUND,
        };
        Some(Candidate {
            path,
            lines,
            symbol: None,
            reason: format!("the query gives line {line}"),
        })
    });
    found.take(MOST_CLUES).collect()
}

/// The one file that ends most like a path from another machine. A folder must fit too, if both have one.
fn file_of<'a>(files: &'a [WorkspacePath], written: &str) -> Option<&'a WorkspacePath> {
    let steps = || written.rsplit(['/', '\\']);
    let shared = |file: &WorkspacePath| {
        file.relative().rsplit('/').zip(steps()).take_while(|(a, b)| a == b).count()
    };
    let fits = |file: &&WorkspacePath| {
        shared(file) >= steps().count().min(file.relative().split('/').count()).min(2)
    };
    let mut choices: Vec<_> = files
        .iter()
        .filter(fits)
        .map(|it| (shared(it), FileCategory::of(it).is_none(), it))
        .collect();
    choices.sort();
    let (count, is_own, best) = choices.pop()?;
    choices.last().is_none_or(|next| (next.0, next.1) < (count, is_own)).then_some(best)
}

/// The declarations of the names that are written as code, or of all if the text has few words.
pub(super) fn named(
    graph: &SymbolGraph,
    text: &str,
    ranking: &Ranking,
    task: &Task,
) -> Vec<Candidate> {
    let is_list = text.split_whitespace().nth(1).is_none();
    let is_inside = |c: char| c.is_alphanumeric() || "_.:`($".contains(c);
    let is_code = |word: &&str| {
        let has_hump =
            word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
        is_list
            || has_hump
            || word
                .trim_end_matches(['.', ':'])
                .trim_start_matches('(')
                .contains(['_', '.', ':', '`', '('])
    };
    let words = text.split(|c| !is_inside(c)).filter(is_code).flat_map(|it| it.split(['`', '(']));
    let (mut seen, place) =
        (BTreeSet::new(), |it: &Symbol| ranking.hits.iter().position(|hit| hit.id == it.path));
    let names =
        words.map(|it| it.trim_matches(['.', ':'])).filter(|it| it.len() > 1 && seen.insert(*it));
    let declared = names.take(MOST_CLUES).filter_map(|name| {
        let holders = graph.holders(name.rsplit(['.', ':']).next()?, task);
        let mut found = match holders.len() {
            ..=MOST_HOLDERS => graph.find(name, task).ok()?.items,
            // The best files are likely to have it.
            _ => {
                let best =
                    ranking.hits.iter().take(5).filter_map(|it| graph.declarations(&it.id, task));
                best.flat_map(|it| it.1)
                    .filter(|it| format!(".{}", name_of(it)).ends_with(&format!(".{name}")))
                    .collect()
            }
        };
        found.retain(|it| Role::of(&it.path) == Role::Code && it.kind != SymbolKind::Impl);
        found
            .into_iter()
            .min_by_key(|it| (FileCategory::of(&it.path), place(it).unwrap_or(usize::MAX)))
    });
    declared.map(|symbol| declaration(&symbol, MOST_LINES, "the query names it".into())).collect()
}

/// A declaration, or its first lines.
pub(super) fn declaration(symbol: &Symbol, most_lines: u32, reason: String) -> Candidate {
    let LineRange { start_line, end_line } = lines_of(symbol);
    let start = if end_line - start_line < most_lines {
        end_line
    } else {
        symbol.selection_range.start.line + most_lines / 4
    };
    let lines = LineRange { start_line, end_line: end_line.min(start) };
    Candidate { path: symbol.path.clone(), lines, symbol: Some(name_of(symbol).into()), reason }
}
