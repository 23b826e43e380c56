//! A change as its hunks, each with what the symbol graph knows of it.

use aeromd_core::{ContentVersion, Order};
use aeromd_graph::{FileCategory, Snapshot};
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::symbols::Symbols;
use crate::{Caller, ChangedSymbol, FrozenFile, Omission, OmissionReason};

/// The most characters that the hunks of a context take, as JSON.
const BUDGET: usize = 60_000;
const LINES_AROUND: usize = 3;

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
    /// The id of the first symbol that it changes.
    pub symbol: Option<String>,
    /// The first uses of that symbol in code. Only a symbol's first hunk lists them.
    pub callers: Vec<Caller>,
    /// The same in tests.
    pub tests: Vec<Caller>,
    /// How many uses there are of both kinds, if they were sought.
    pub total_uses: Option<usize>,
    /// The same for each further symbol that it changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_symbols: Vec<ChangedSymbol>,
}

impl Hunk {
    /// Each of its lines, with the number that it has at the head, or that the line after it has.
    fn numbered(&self) -> impl Iterator<Item = (u32, &str)> {
        self.diff.split_inclusive('\n').scan(self.start_line, |next, line| {
            let number = *next;
            *next = next.saturating_add(u32::from(!line.starts_with('-')));
            Some((number, line))
        })
    }

    /// Each run of removed lines, with the line that now stands in its place.
    pub(crate) fn removals(&self) -> Vec<(u32, String)> {
        let lines = self.numbered().filter_map(|(at, line)| Some((at, line.strip_prefix('-')?)));
        let run = |run: &[(u32, &str)]| {
            (run[0].0.min(self.end_line).max(1), run.iter().map(|it| it.1).collect())
        };
        Vec::from_iter(lines).chunk_by(|a, b| a.0 == b.0).map(run).collect()
    }

    /// The lines at the head that were added, or that follow removed ones.
    pub(crate) fn edited_lines(&self) -> impl Iterator<Item = u32> {
        self.numbered().filter(|(_, line)| !line.starts_with(' ')).map(|(number, _)| number)
    }

    /// The uses of all its symbols.
    pub(crate) fn uses(&self) -> impl Iterator<Item = &Caller> {
        self.callers
            .iter()
            .chain(&self.tests)
            .chain(self.other_symbols.iter().flat_map(ChangedSymbol::uses))
    }

    fn set_symbols(&mut self, symbols: Vec<ChangedSymbol>) {
        let mut symbols = symbols.into_iter();
        if let Some(ChangedSymbol { symbol, callers, tests, total_uses }) = symbols.next() {
            (self.symbol, self.callers, self.tests) = (Some(symbol), callers, tests);
            (self.total_uses, self.other_symbols) = (total_uses, symbols.collect());
        }
    }
}

/// The hunks of a file, without symbols.
pub(crate) fn of_file(file: &FrozenFile) -> Vec<Hunk> {
    let [base, head] = file.plain_texts();
    let diff = TextDiff::from_lines(&base, &head);
    let hunk = |group: Vec<similar::DiffOp>| {
        let lines = group.iter().flat_map(|op| diff.iter_changes(op));
        let lines = lines.map(|it| format!("{}{}\n", it.tag(), it.value().trim_end_matches('\n')));
        let (symbol, callers, tests, total_uses, other_symbols) = Default::default();
        Some(Hunk {
            start_line: group.first()?.new_range().start as u32 + 1,
            end_line: group.last()?.new_range().end as u32,
            diff: lines.collect(),
            symbol,
            callers,
            tests,
            total_uses,
            other_symbols,
        })
    };
    diff.grouped_ops(LINES_AROUND).into_iter().filter_map(hunk).collect()
}

/// The diffs of the files that fit the budget, and an omission for each of the rest.
pub(crate) fn diffs(
    snapshot: &Snapshot,
    files: &[FrozenFile],
    symbols: &mut Symbols<'_>,
) -> (Vec<FileDiff>, Vec<Omission>) {
    let mut files = Vec::from_iter(files);
    files.order_by_key(|file| {
        snapshot.path(&file.path).ok().and_then(|it| FileCategory::of(&it)).is_some()
    });
    let (mut diffs, mut omissions, mut room) = (Vec::new(), Vec::new(), BUDGET);
    for file in files {
        let FrozenFile { path, previous_path, version, .. } = file;
        let (path, previous_path) = (path.clone(), previous_path.clone());
        let mut diff = FileDiff { path, previous_path, version: *version, hunks: of_file(file) };
        let Some(left) = room.checked_sub(crate::json_characters(&diff)) else {
            omissions.push(Omission::new(&file.path, OmissionReason::Budget));
            continue;
        };
        room = left;
        let held = symbols.in_hunks(&file.path, &diff.hunks);
        diff.hunks.iter_mut().zip(held).for_each(|(hunk, symbols)| hunk.set_symbols(symbols));
        diffs.push(diff);
    }
    diffs.order_by(|a, b| a.path.cmp(&b.path));
    (diffs, omissions)
}
