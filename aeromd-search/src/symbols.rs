//! Declarations and headings by a part of their name.

use aeromd_core::{
    ContentVersion, Coverage, Language, LineIndex, Order, Range, Scope, SkipReason, Skipped,
    SourceText, Task, WorkspacePath,
};
use aeromd_graph::{Role, Snapshot, caseless};
use aeromd_parse::{Dialect, Outline, OutlineError, Symbol, SymbolKind};
use regex::{Regex, RegexBuilder};
use serde::Serialize;

use crate::error::check_length;
use crate::passages::definitions;
use crate::text::literal;
use crate::{SearchError, unread};

/// What [`find_symbols`] looks for.
#[derive(Clone, Debug)]
#[must_use]
pub struct SymbolQuery {
    name: String,
    language: Option<Language>,
    scope: Scope,
    max_files: usize,
}

impl SymbolQuery {
    /// Looks for names that hold `name`, in any letter case. `Cart.add` looks for `add` in `Cart`.
    pub fn new(name: &str) -> Self {
        Self { name: name.trim().into(), language: None, scope: Scope::default(), max_files: 100 }
    }

    /// Looks only in one language.
    pub fn language(self, language: impl Into<Option<Language>>) -> Self {
        Self { language: language.into(), ..self }
    }

    /// Looks only in these files.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Parses at most this many files. The default is 100.
    pub fn max_files(self, max_files: usize) -> Self {
        Self { max_files, ..self }
    }
}

/// The symbols that fit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SymbolMatches {
    /// Exact names first, then those that start with the query. Tests come after other files.
    pub symbols: Vec<SymbolMatch>,
    /// The files that were parsed, by path.
    pub files: Vec<ParsedFile>,
    /// What was read. The files past the budget are one gap, and so are unread files that hold the name.
    pub coverage: Coverage,
}

/// A declaration or a heading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SymbolMatch {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// The name of the symbol that holds it.
    pub container: Option<String>,
    /// Its file.
    pub path: WorkspacePath,
    /// The version of that file's text.
    pub version: ContentVersion,
    /// The whole declaration, or the heading.
    pub range: Range,
    /// The name.
    pub selection_range: Range,
}

/// A file that a symbol search parsed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ParsedFile {
    /// Its id.
    pub path: WorkspacePath,
    /// The version of its text.
    pub version: ContentVersion,
    /// Whether the parser had to recover from an error, so that symbols may be missing.
    pub parse_recovery: bool,
}

/// How well a name fits the query, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    OtherCase,
    Start,
    Part,
    /// The file holds the text, but a quick look found no such declaration.
    Unseen,
}

/// Searches the outlines of the files that hold the name. The file budget goes first to those
/// that seem to declare it.
///
/// # Errors
/// If the name is empty or too long, or the task is stopped.
pub fn find_symbols(
    snapshot: &Snapshot,
    query: &SymbolQuery,
    task: &Task,
) -> Result<SymbolMatches, SearchError> {
    check_length(&query.name)?;
    let (holders, own_name) = qualified(&query.name);
    let (whole, last) = (fit_to(&query.name), fit_to(own_name));
    let fit = |name: &str| whole(name).or_else(|| last(name).filter(|_| !holders.is_empty()));
    let rank = |fit, path: &WorkspacePath| (fit, Role::of(path) == Role::Test, path.clone());

    let is_wanted = |language| query.language.is_none_or(|wanted| wanted == language);
    let in_scope = snapshot.select(&query.scope, task)?;
    let selection =
        in_scope.clone().retain(|path| Language::of(path.name()).is_some_and(is_wanted));
    let snapshot = selection.snapshot();
    let needle = RegexBuilder::new(&literal(own_name))
        .case_insensitive(true)
        .build()
        .map_err(|it| SearchError::of_regex(&it))?;
    let mut candidates = selection.scan(task, |path, text| {
        let text = text.as_str();
        let is_markdown = Role::of(path) == Role::Document && snapshot.facts(path).is_ok();
        // Markup can split a heading's text, so Markdown is judged by its headings alone.
        if !is_markdown && !needle.is_match(text) {
            return Ok(None);
        }
        let best = definitions(snapshot, path, text).iter().filter_map(|it| fit(it.name)).min();
        Ok(best.or((!is_markdown).then_some(Fit::Unseen)).map(|fit| rank(fit, path)))
    })?;
    candidates.items.sort_unstable();
    let unparsed = candidates.items.split_off(query.max_files.min(candidates.items.len()));

    let chosen = snapshot.select_files(candidates.items.into_iter().map(|(.., path)| path));
    let parsed = chosen.scan(task, |path, text| {
        let Some(outline) = outline(snapshot, path, text, task)? else { return Ok(None) };
        let parse_recovery = outline.recovered_at.is_some();
        let file = ParsedFile { path: path.clone(), version: text.version(), parse_recovery };
        let fitting = outline.symbols.iter().filter_map(|symbol| {
            let fit = whole(&symbol.name)
                .or_else(|| fit(&symbol.name).filter(|_| is_in(&outline, symbol, &holders, path)));
            let rank = rank(fit?, path);
            let found = SymbolMatch {
                name: symbol.name.clone(),
                kind: symbol.kind,
                container: symbol.parent.map(|parent| outline.symbols[parent].name.clone()),
                path: path.clone(),
                version: file.version,
                range: symbol.range,
                selection_range: symbol.selection_range,
            };
            Some((rank, found))
        });
        let gap = outline.recovered_at.and_then(|error| hidden_by(error, path, text, &needle));
        Ok(Some((Vec::from_iter(fitting), file, gap)))
    })?;

    let (symbols, files, hidden): (Vec<_>, _, Vec<_>) = parsed.items.into_iter().collect();
    let mut symbols = symbols.concat();
    symbols.order_by(|a, b| a.0.cmp(&b.0));
    let past_budget = unparsed.first().map(|(.., path)| {
        let message = format!(
            "was not parsed, as one of {} files past the budget that hold the name; narrow the \
             search or allow more files",
            unparsed.len()
        );
        Skipped::new(path.clone(), SkipReason::ScanBudget, message)
    });
    let mut coverage = candidates.coverage;
    let gaps =
        hidden.into_iter().flatten().chain(past_budget).chain(parsed.coverage.analysis.skipped);
    let left_out = in_scope.retain(|path| Language::of(path.name()).is_none());
    coverage.analysis =
        unread::admit(coverage.analysis.skipping(gaps), &left_out, task, |_, text| {
            query.language.is_none() && needle.is_match(text)
        })?;
    Ok(SymbolMatches { symbols: symbols.into_iter().map(|(_, it)| it).collect(), files, coverage })
}

/// How well names fit one text.
fn fit_to(wanted: &str) -> impl Fn(&str) -> Option<Fit> {
    let folded = caseless(wanted);
    move |name| match caseless(name) {
        _ if name == wanted => Some(Fit::Exact),
        name if name == folded => Some(Fit::OtherCase),
        name => name.find(&*folded).map(|at| if at == 0 { Fit::Start } else { Fit::Part }),
    }
}

/// The holders in `shop::Cart.add`, and its last name. Any other text is one name.
fn qualified(text: &str) -> (Vec<&str>, &str) {
    let mut names: Vec<_> = text.split("::").flat_map(|it| it.split('.')).collect();
    let is_path = names.iter().all(|name| !name.is_empty() && !name.contains(' '));
    names.pop().filter(|_| is_path).map_or((Vec::new(), text), |last| (names, last))
}

/// Whether a declaration is in these symbols, the outermost of which can be its file and folders.
fn is_in(outline: &Outline, symbol: &Symbol, holders: &[&str], path: &WorkspacePath) -> bool {
    let parents = std::iter::successors(symbol.parent, |&it| outline.symbols[it].parent);
    let places = path.relative().rsplit('/').filter_map(|it| it.split('.').next());
    let mut around = parents.map(|it| &*outline.symbols[it].name).chain(places);
    symbol.kind != SymbolKind::Heading
        && holders.iter().rev().all(|holder| around.any(|it| caseless(it) == caseless(holder)))
}

/// The gap that a syntax error leaves, if the name stands where the parser may have lost its way.
fn hidden_by(
    error: Range,
    path: &WorkspacePath,
    text: &SourceText,
    name: &Regex,
) -> Option<Skipped> {
    let line = LineIndex::new(text.as_str()).line_span(error.start.line)?;
    let message = format!(
        "could not be parsed at line {}, which can hide a declaration; search its text",
        error.start.line + 1
    );
    let is_at_risk = name.is_match_at(text.as_str(), line.bytes().start);
    is_at_risk.then(|| Skipped::new(path.clone(), SkipReason::Syntax, message))
}

fn outline(
    snapshot: &Snapshot,
    path: &WorkspacePath,
    text: &SourceText,
    task: &Task,
) -> Result<Option<Outline>, Skipped> {
    let parse = |dialect| {
        aeromd_parse::outline(text.as_str(), dialect, snapshot.budgets().syntax.for_symbols(), task)
    };
    Dialect::of(path.name()).map(parse).transpose().map_err(|error| {
        let is_large = matches!(error, OutlineError::TooLarge(_) | OutlineError::TooManyNodes(_));
        Skipped::new(
            path.clone(),
            if is_large { SkipReason::TooLarge } else { SkipReason::Syntax },
            error,
        )
    })
}
