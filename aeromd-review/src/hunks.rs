//! A change as its hunks, each with what the symbol graph knows of it.

use std::collections::BTreeMap;

use aeromd_core::{ContentVersion, Order, Task};
use aeromd_graph::{FileCategory, Role};
use aeromd_symbols::{SymbolGraph, SymbolId, UseKind, UseSite};
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::{FrozenFile, Omission, OmissionReason};

/// The most characters that the hunks of a context take, as JSON.
const BUDGET: usize = 60_000;
const LISTED: usize = 5;
/// The uses of further symbols are not sought.
const MOST_SYMBOLS: usize = 50;
pub(crate) const LINES_AROUND: usize = 3;

/// A changed file, as its hunks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct FileDiff {
    /// Its id.
    pub path: String,
    /// Its id at the base, if that differs.
    pub previous_path: Option<String>,
    /// The version of its text at the head.
    pub version: ContentVersion,
    /// In order.
    pub hunks: Vec<Hunk>,
}

/// Some changed lines, with three on each side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Hunk {
    /// Its first line at the head, counted from one.
    pub start_line: u32,
    /// Its last.
    pub end_line: u32,
    /// Its lines, each after a space, `-` or `+`.
    pub diff: String,
    /// The id of the symbol around its first changed line.
    pub symbol: Option<String>,
    /// The first five uses of that symbol in code. Only a symbol's first hunk lists them.
    pub callers: Vec<Caller>,
    /// The same in tests.
    pub tests: Vec<Caller>,
    /// How many uses there are of both kinds, if they were sought.
    pub total_uses: Option<usize>,
}

/// A use of a changed symbol.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Caller {
    /// Its file.
    pub path: String,
    /// Its line, counted from one.
    pub line: u32,
    /// That line.
    pub text: String,
}

/// The diffs of the files that fit the budget, and an omission for each of the rest.
pub(crate) fn diffs(
    graph: &SymbolGraph,
    files: &[FrozenFile],
    task: &Task,
) -> (Vec<FileDiff>, Vec<Omission>) {
    let mut files = Vec::from_iter(files);
    files.order_by_key(|file| {
        graph.snapshot().path(&file.path).ok().and_then(|it| FileCategory::of(&it)).is_some()
    });
    let mut reader = Reader { graph, task, totals: BTreeMap::new() };
    let (mut diffs, mut omissions, mut room) = (Vec::new(), Vec::new(), BUDGET);
    for file in files {
        let diff = reader.file(file);
        match room.checked_sub(crate::json_characters(&diff)) {
            Some(left) => {
                room = left;
                diffs.push(diff);
            }
            None => omissions.push(Omission::new(&file.path, OmissionReason::Budget)),
        }
    }
    diffs.order_by(|a, b| a.path.cmp(&b.path));
    (diffs, omissions)
}

struct Reader<'a> {
    graph: &'a SymbolGraph,
    task: &'a Task,
    /// How many uses each symbol has whose uses are listed.
    totals: BTreeMap<SymbolId, usize>,
}

impl Reader<'_> {
    fn file(&mut self, file: &FrozenFile) -> FileDiff {
        let path = self.graph.snapshot().path(&file.path).ok();
        let symbols = path
            .and_then(|it| self.graph.declarations(&it, self.task))
            .map(|it| it.1)
            .unwrap_or_default();
        let [base, head] = file.plain_texts();
        let (diff, mut hunks) = (TextDiff::from_lines(&base, &head), Vec::new());
        for group in diff.grouped_ops(LINES_AROUND) {
            let Some((first, last)) = group.first().zip(group.last()) else { continue };
            let edit = group.iter().find(|it| it.tag() != similar::DiffTag::Equal).unwrap_or(first);
            let lines = group.iter().flat_map(|op| diff.iter_changes(op));
            let lines =
                lines.map(|it| format!("{}{}\n", it.tag(), it.value().trim_end_matches('\n')));
            // A variable that a function declares, as `self.total` is, says less than the function.
            let line = edit.new_range().start as u32;
            let around = symbols
                .iter()
                .filter(|it| (it.range.start.line..=it.range.end.line).contains(&line));
            let symbol = around
                .clone()
                .rfind(|it| it.range.start.line < it.range.end.line)
                .or(around.clone().next_back());
            let mut hunk = Hunk {
                start_line: first.new_range().start as u32 + 1,
                end_line: last.new_range().end as u32,
                diff: lines.collect(),
                symbol: symbol.map(|it| it.id.to_string()),
                callers: Vec::new(),
                tests: Vec::new(),
                total_uses: None,
            };
            symbol.into_iter().for_each(|symbol| self.add_uses(&mut hunk, &symbol.id));
            hunks.push(hunk);
        }
        let FrozenFile { path, previous_path, version, .. } = file;
        FileDiff {
            path: path.clone(),
            previous_path: previous_path.clone(),
            version: *version,
            hunks,
        }
    }

    fn add_uses(&mut self, hunk: &mut Hunk, symbol: &SymbolId) {
        hunk.total_uses = self.totals.get(symbol).copied();
        if hunk.total_uses.is_some() || self.totals.len() == MOST_SYMBOLS {
            return;
        }
        let Ok(mut found) = self.graph.bound_references(symbol, self.task) else { return };
        found.sites.retain(|it| !matches!(it.kind, UseKind::Import | UseKind::Mention));
        let caller = |site: &UseSite| Caller {
            path: site.path.to_string(),
            line: site.range.start.line + 1,
            text: site.line.clone().unwrap_or_default(),
        };
        let of = |role| {
            found
                .sites
                .iter()
                .filter(|it| Role::of(&it.path) == role)
                .take(LISTED)
                .map(caller)
                .collect()
        };
        (hunk.callers, hunk.tests, hunk.total_uses) =
            (of(Role::Code), of(Role::Test), Some(found.sites.len()));
        self.totals.insert(symbol.clone(), found.sites.len());
    }
}
