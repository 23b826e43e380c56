//! Lines that hold a literal text or a regular expression.

use std::ops::Range as Bytes;

use aeromd_core::{Coverage, LineIndex, Range, Scope, Task, WorkspacePath};
use aeromd_graph::Snapshot;
use regex::{Regex, RegexBuilder};
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::SearchError;
use crate::error::check_length;
use crate::excerpt::excerpt;

/// The most of one line that a match shows, in bytes.
const LINE_SHOWN: usize = 240;

/// What [`search_text`] looks for. By default it is a literal text in any letter case.
#[derive(Clone, Debug)]
#[must_use]
pub struct TextQuery {
    text: String,
    regex: bool,
    case_sensitive: bool,
    whole_word: bool,
    context_lines: u32,
    scope: Scope,
    max_results: usize,
}

impl TextQuery {
    /// Looks for `text` in every text file.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            regex: false,
            case_sensitive: false,
            whole_word: false,
            context_lines: 0,
            scope: Scope::default(),
            max_results: usize::MAX,
        }
    }

    /// Reads the text as a regular expression, in the syntax of the `regex` crate and ripgrep.
    pub fn regex(self, regex: bool) -> Self {
        Self { regex, ..self }
    }

    /// Tells upper case from lower.
    pub fn case_sensitive(self, case_sensitive: bool) -> Self {
        Self { case_sensitive, ..self }
    }

    /// Keeps only the matches that have no letter, digit or `_` on either side.
    pub fn whole_word(self, whole_word: bool) -> Self {
        Self { whole_word, ..self }
    }

    /// Adds this many lines before and after each match.
    pub fn context_lines(self, context_lines: u32) -> Self {
        Self { context_lines, ..self }
    }

    /// Looks only in these files.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Returns at most this many lines. The rest are still counted.
    pub fn max_results(self, max_results: usize) -> Self {
        Self { max_results, ..self }
    }
}

/// The lines that match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextMatches {
    /// The first of them, by path and line.
    pub matches: Vec<TextMatch>,
    /// How many there are.
    pub total_matches: usize,
    /// How many files hold them.
    pub total_files: usize,
    /// What was read.
    pub coverage: Coverage,
}

/// One line that matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TextMatch {
    /// The file.
    pub path: WorkspacePath,
    /// The line, counted from one.
    pub line: u32,
    /// The first match in the line.
    pub range: Range,
    /// How many matches the line has.
    pub occurrences: usize,
    /// The line, or the part of a long one that is around the match.
    pub text: String,
    /// The lines above, if asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<String>,
    /// The lines below, if asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
}

/// Searches every discovered text file, and unsaved buffers in place of their files.
///
/// # Errors
/// If the query is empty, too long or no valid pattern, or the task is stopped.
pub fn search_text(
    snapshot: &Snapshot,
    query: &TextQuery,
    task: &Task,
) -> Result<TextMatches, SearchError> {
    let matcher = Matcher::new(query)?;
    let selection = snapshot.select(&query.scope, task)?;
    // Counting first keeps memory small when nearly every line matches.
    let counts = selection.scan(task, |path, text| {
        let count = matcher.lines(text.as_str()).count();
        Ok((count > 0).then(|| (path.clone(), count)))
    })?;

    let mut wanted = query.max_results;
    let shown = counts.items.iter().map_while(|(path, count)| {
        (wanted > 0).then(|| {
            wanted = wanted.saturating_sub(*count);
            path.clone()
        })
    });
    let mut found = selection.snapshot().select_files(shown).scan(task, |path, text| {
        let (text, index) = (text.as_str(), LineIndex::new(text.as_str()));
        let lines = matcher.lines(text).take(query.max_results);
        Ok(Vec::from_iter(lines.filter_map(|line| matcher.describe(path, text, &index, line))))
    })?;
    found.items.truncate(query.max_results);

    let mut coverage = counts.coverage;
    coverage.analysis = coverage.analysis.skipping(found.coverage.analysis.skipped);
    Ok(TextMatches {
        matches: found.items,
        total_matches: counts.items.iter().map(|(_, count)| count).sum(),
        total_files: counts.items.len(),
        coverage,
    })
}

struct Matcher {
    /// Finds the lines worth a look. It lacks the word boundaries, which slow a long search.
    candidate: Regex,
    exact: Regex,
    context_lines: u32,
}

impl Matcher {
    fn new(query: &TextQuery) -> Result<Self, SearchError> {
        check_length(&query.text)?;
        if query.text.contains(['\n', '\r']) {
            return Err(SearchError::LineBreak);
        }
        let pattern = if query.regex { query.text.clone() } else { literal(&query.text) };
        let compile = |pattern: &str| {
            let mut builder = RegexBuilder::new(pattern);
            builder.case_insensitive(!query.case_sensitive).multi_line(true).crlf(true);
            builder.build().map_err(|error| SearchError::of_regex(&error))
        };
        let candidate = compile(&pattern)?;
        let exact = match query.whole_word {
            true => compile(&format!(r"\b{{start-half}}(?:{pattern})\b{{end-half}}"))?,
            false => candidate.clone(),
        };
        Ok(Self { candidate, exact, context_lines: query.context_lines })
    }

    /// The matching lines, without their line breaks.
    fn lines(&self, text: &str) -> impl Iterator<Item = Bytes<usize>> {
        let bytes = text.as_bytes();
        // A candidate can span lines. Each of them is tried before the search goes on.
        let (mut next, mut candidate_end) = (0, 0);
        let lines = std::iter::from_fn(move || {
            if next >= candidate_end && next < text.len() {
                let found = self.candidate.find_at(text, next)?;
                let passed = memchr::memrchr2(b'\n', b'\r', &bytes[next..found.start()]);
                next += passed.map_or(0, |at| at + 1);
                candidate_end = found.end();
            }
            let start = Some(next).filter(|&start| start < text.len())?;
            let end =
                memchr::memchr2(b'\n', b'\r', &bytes[start..]).map_or(text.len(), |at| start + at);
            next = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
            Some(start..end)
        });
        lines.filter(move |line| {
            !is_inside_crlf(bytes, line.start) && self.exact.is_match(&text[line.clone()])
        })
    }

    fn describe(
        &self,
        path: &WorkspacePath,
        text: &str,
        index: &LineIndex<'_>,
        line: Bytes<usize>,
    ) -> Option<TextMatch> {
        let mut matches = self.exact.find_iter(&text[line.clone()]);
        let first = matches.next()?;
        let range = index.range((line.start + first.start()..line.start + first.end()).into());
        let number = range.start.line;
        let context = |lines: Bytes<u32>| {
            let spans = lines
                .take_while(|&it| it < index.line_count())
                .filter_map(|it| index.line_span(it));
            spans.map(|span| excerpt(&text[span.bytes()], 0, LINE_SHOWN)).collect()
        };
        Some(TextMatch {
            path: path.clone(),
            line: number + 1,
            range,
            occurrences: 1 + matches.count(),
            text: excerpt(&text[line], first.start(), LINE_SHOWN),
            before: context(number.saturating_sub(self.context_lines)..number),
            after: context(number + 1..(number + 1).saturating_add(self.context_lines)),
        })
    }
}

fn is_inside_crlf(bytes: &[u8], at: usize) -> bool {
    bytes[..at].ends_with(b"\r") && bytes[at..].starts_with(b"\n")
}

/// A pattern for `text`, whether a file stores its accents composed or apart.
pub(crate) fn literal(text: &str) -> String {
    let mut spellings = vec![text.to_owned(), text.nfc().collect(), text.nfd().collect()];
    spellings.sort_unstable();
    spellings.dedup();
    spellings.iter().map(|spelling| regex::escape(spelling)).collect::<Vec<_>>().join("|")
}
