//! Declarations and headings by a part of their name.

use aeromd_core::{
    ContentVersion, Coverage, Language, Range, Scope, SkipReason, Skipped, SourceText, Task,
    WorkspacePath,
};
use aeromd_graph::{Role, Snapshot, caseless};
use aeromd_parse::{Dialect, Outline, OutlineError, SymbolKind};
use regex::RegexBuilder;
use serde::Serialize;

use crate::SearchError;
use crate::error::check_length;
use crate::passages::definitions;
use crate::text::literal;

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
    /// Looks for names that hold `name`, in any letter case.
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
    /// What was read. The files past the budget are one gap.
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
pub fn find_symbols(
    snapshot: &Snapshot,
    query: &SymbolQuery,
    task: &Task,
) -> Result<SymbolMatches, SearchError> {
    check_length(&query.name)?;
    let folded = caseless(&query.name);
    let fit = |name: &str| match caseless(name) {
        _ if name == query.name => Some(Fit::Exact),
        name if name == folded => Some(Fit::OtherCase),
        name => name.find(&folded).map(|at| if at == 0 { Fit::Start } else { Fit::Part }),
    };
    let rank = |fit, path: &WorkspacePath| (fit, Role::of(path) == Role::Test, path.clone());

    let is_wanted = |language| query.language.is_none_or(|wanted| wanted == language);
    let selection = snapshot
        .select(&query.scope, task)?
        .retain(|path| Language::of(path.name()).is_some_and(is_wanted));
    let snapshot = selection.snapshot();
    let needle = RegexBuilder::new(&literal(&query.name))
        .case_insensitive(true)
        .build()
        .map_err(|it| SearchError::of_regex(&it))?;
    let mut candidates = selection.scan(task, |path, text| {
        let (text, is_markdown) = (text.as_str(), Role::of(path) == Role::Document);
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
            let rank = rank(fit(&symbol.name)?, path);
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
        Ok(Some((Vec::from_iter(fitting), file)))
    })?;

    let (symbols, files): (Vec<_>, _) = parsed.items.into_iter().unzip();
    let mut symbols = symbols.concat();
    symbols.sort_by(|a, b| a.0.cmp(&b.0));
    let past_budget = unparsed.first().map(|(.., path)| {
        let message = format!(
            "was not parsed, as one of {} files past the budget that hold the name; narrow the \
             search or allow more files",
            unparsed.len()
        );
        Skipped::new(path.clone(), SkipReason::ScanBudget, message)
    });
    let mut coverage = candidates.coverage;
    coverage.analysis =
        coverage.analysis.skipping(parsed.coverage.analysis.skipped).skipping(past_budget);
    Ok(SymbolMatches { symbols: symbols.into_iter().map(|(_, it)| it).collect(), files, coverage })
}

fn outline(
    snapshot: &Snapshot,
    path: &WorkspacePath,
    text: &SourceText,
    task: &Task,
) -> Result<Option<Outline>, Skipped> {
    let parse =
        |dialect| aeromd_parse::outline(text.as_str(), dialect, snapshot.budgets().syntax, task);
    Dialect::of(path.name()).map(parse).transpose().map_err(|error| {
        let is_large = matches!(error, OutlineError::TooLarge(_) | OutlineError::TooManyNodes(_));
        Skipped::new(
            path.clone(),
            if is_large { SkipReason::TooLarge } else { SkipReason::Syntax },
            error,
        )
    })
}
