//! Replaces a Python declaration or a Markdown section, or inserts beside it.

use std::ops::Range as Bytes;

use aeromd_core::{Language, LineIndex, Position, Task};
use aeromd_graph::Snapshot;
use aeromd_parse::{Dialect, OutlineError, PythonSyntax, Symbol};
use serde::{Deserialize, Serialize};

use crate::{Draft, IdeError, Preview};

/// Which symbol of a file is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selector<'a> {
    /// The one with this name, or whose path ends in it: `Cart.add`, or `Setup > Linux`.
    Name(&'a str),
    /// The innermost one that holds this position.
    At(Position),
}

/// Where new text goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Placement {
    /// In place of the whole symbol, with its decorators, or its heading and subsections.
    #[default]
    Replace,
    /// Above the symbol, and above its decorators and comments.
    #[serde(alias = "before", alias = "insert_before")]
    InsertBefore,
    /// Below all that the symbol holds.
    #[serde(alias = "after", alias = "insert_after")]
    InsertAfter,
}

/// Plans new text at a symbol. Python is indented to fit, and must leave the file parsing.
pub fn plan_symbol_edit(
    snapshot: &Snapshot,
    path: impl AsRef<str>,
    selector: Selector<'_>,
    placement: Placement,
    new_text: &str,
    task: &Task,
) -> Result<Preview, IdeError> {
    let path = snapshot.path(path)?;
    let source = snapshot.read(&path)?;
    let (text, lines) = (source.as_str(), LineIndex::new(source.as_str()));
    let (dialect, separator) = match Language::of(path.name()) {
        Some(Language::Python) => (Dialect::Python, "."),
        Some(Language::Markdown) => (Dialect::Markdown, " > "),
        _ => return Err(IdeError::Unsupported(path)),
    };
    let outline = |text: &str| {
        aeromd_parse::outline(text, dialect, snapshot.budgets().syntax, task)
            .map_err(IdeError::outline(&path))
    };
    let before = outline(text)?;
    let symbol = select(&before.symbols, selector, separator)?;

    let whole =
        lines.span(symbol.section_range.unwrap_or(symbol.range)).unwrap_or_default().bytes();
    let start = line_start(text, whole.start);
    let lines_of_symbol = start..start + text[start..whole.end].trim_end().len();
    let new_text = new_text.replace("\r\n", "\n");
    let block = match dialect {
        Dialect::Python => indented(&new_text, indentation(&text[start..]), snapshot, task)
            .map_err(IdeError::outline(&path))?,
        _ => new_text,
    };
    let gap = if dialect == Dialect::Python && start == whole.start { "\n\n\n" } else { "\n\n" };
    let block = block.trim_end().trim_start_matches('\n');
    let (bytes, new) = match placement {
        Placement::Replace => (lines_of_symbol, block.into()),
        Placement::InsertAfter => (lines_of_symbol.end..lines_of_symbol.end, [gap, block].concat()),
        Placement::InsertBefore => {
            let top = if dialect == Dialect::Python { above_comments(text, start) } else { start };
            (top..top, [block, gap].concat())
        }
    };

    if dialect == Dialect::Python && before.recovered_at.is_none() {
        let after = outline(&[&text[..bytes.start], &new, &text[bytes.end..]].concat())?;
        after.recovered_at.map_or(Ok(()), |range| Err(IdeError::Syntax(range.start.line + 1)))?;
    }
    let mut draft = Draft::default();
    draft.edit(&path, lines.range(Bytes::clone(&bytes).into()), new);
    draft.preview(snapshot, &format!("Edit `{}` in `{path}`", symbol.name), task)
}

fn select<'a>(
    symbols: &'a [Symbol],
    selector: Selector<'_>,
    separator: &str,
) -> Result<&'a Symbol, IdeError> {
    const LISTED: usize = 20;
    let full_name = |symbol: &Symbol| {
        let mut names: Vec<_> = std::iter::successors(Some(symbol), |it| symbols.get(it.parent?))
            .map(|it| &*it.name)
            .collect();
        names.reverse();
        names.join(separator)
    };
    let named = |fits: &dyn Fn(&str) -> bool| {
        symbols.iter().filter(|it| fits(&full_name(it))).collect::<Vec<_>>()
    };
    let fitting = match selector {
        Selector::At(position) => {
            let holds = |it: &&Symbol| {
                Some(it.section_range.unwrap_or(it.range))
                    .is_some_and(|it| (it.start..=it.end).contains(&position))
            };
            Vec::from_iter(symbols.iter().rfind(holds))
        }
        Selector::Name(name) => Some(named(&|full| full == name))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| named(&|full| full.ends_with(&[separator, name].concat()))),
    };
    if let [only] = fitting[..] {
        return Ok(only);
    }
    let listed = if fitting.is_empty() { symbols.iter().collect() } else { fitting.clone() };
    let candidates = listed
        .iter()
        .take(LISTED)
        .map(|it| format!("`{}` (line {})", full_name(it), it.range.start.line + 1));
    Err(IdeError::Symbol { fitting: fitting.len(), candidates: candidates.collect() })
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The start of the comment lines that stand right above `start`. Those that open the file are
/// about the file.
fn above_comments(text: &str, start: usize) -> usize {
    let lines = text[..start].split_inclusive('\n').rev();
    let comments = lines.take_while(|line| line.trim_start().starts_with('#'));
    Some(start - comments.map(str::len).sum::<usize>()).filter(|&top| top > 0).unwrap_or(start)
}

/// `code` with `indent` in place of its first line's. Lines inside a string keep their value.
fn indented(
    code: &str,
    indent: &str,
    snapshot: &Snapshot,
    task: &Task,
) -> Result<String, OutlineError> {
    let own = indentation(code.lines().find(|line| !line.trim().is_empty()).unwrap_or_default());
    let strings = PythonSyntax::new(code, snapshot.budgets().syntax, task)?.strings;
    let (mut result, mut at) = (String::new(), 0);
    for line in code.split_inclusive('\n') {
        let is_in_string =
            strings.iter().any(|string| (string.start as usize) < at && at < string.end as usize);
        match line.strip_prefix(own).filter(|_| !is_in_string && !line.trim().is_empty()) {
            Some(rest) => result.extend([indent, rest]),
            None => result.push_str(line),
        }
        at += line.len();
    }
    Ok(result)
}
