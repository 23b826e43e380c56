//! `aeromd-ignore` comments.

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::{LineIndex, Order, Range, Span, SyntaxLimits, Task};
use memchr::memmem;

use crate::syntax::Region;
use crate::{Dialect, markdown, tree};

const MARKER: &str = "aeromd-ignore";
const IN_CODE: &[&str] = &["//", "/*", "#"];
const IN_PAGES: &[&str] = &["<!--", "{/*", "%%", ".."];

/// A comment that silences the problems of one line, or of its whole file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ignore {
    codes: Vec<String>,
    range: Range,
    line: Option<Range>,
}

impl Ignore {
    /// The problem codes that it names. With none, it silences any.
    pub fn codes(&self) -> &[String] {
        &self.codes
    }

    /// Where its first word stands.
    pub fn range(&self) -> Range {
        self.range
    }

    /// The line that it silences, unless it is for the whole file.
    pub fn line(&self) -> Option<Range> {
        self.line
    }
}

/// An [`Ignore`] whose places are still in bytes.
pub(crate) struct Written {
    codes: Vec<String>,
    span: Span,
    line: Option<Span>,
}

/// Those for the whole file come first, and the rest by the line that they silence.
pub(crate) fn located(written: Vec<Written>, text: &str) -> Box<[Ignore]> {
    if written.is_empty() {
        return Box::default();
    }
    let lines = LineIndex::new(text);
    let locate = |Written { codes, span, line }| Ignore {
        codes,
        range: lines.range(span),
        line: line.map(|line| lines.range(line)),
    };
    let mut ignores: Box<[_]> = written.into_iter().map(locate).collect();
    ignores.order_by_key(|ignore| ignore.line.map(|line| line.start));
    ignores
}

/// The comments of a region that start with the marker. A line has at most one.
pub(crate) fn scan(region: &Region<'_>) -> Vec<Written> {
    let text = &*region.text;
    let is_page = !region.is_code() && region.dialect != Dialect::Navigation;
    let openers = if is_page { IN_PAGES } else { IN_CODE };
    let opened = |marker: usize| {
        let before = text[..marker].trim_end_matches([' ', '\t']);
        Some((openers.iter().find_map(|it| before.strip_suffix(it))?.len(), marker))
    };
    let mut found: Vec<_> = memmem::find_iter(text.as_bytes(), MARKER).filter_map(opened).collect();
    if found.is_empty() {
        return Vec::new();
    }
    if is_page {
        let code = markdown::literal_code(text);
        let around = |at: usize| code.get(code.partition_point(|it| it.end <= at));
        found.retain(|&(start, _)| around(start).is_none_or(|it| !it.contains(&start)));
    } else if let Some(comments) = comment_starts(region) {
        found.retain(|(start, _)| comments.contains(start));
    }
    found.dedup_by(|(later, _), (first, _)| *later < line_end(text, *first));
    found.into_iter().map(|(start, marker)| read(region, start, marker)).collect()
}

/// Only a tree tells a comment from a string, and only a file with the marker pays for one.
fn comment_starts(region: &Region<'_>) -> Option<BTreeSet<usize>> {
    let limits = SyntaxLimits::default();
    let tree = tree::parse(&region.text, region.dialect, limits, &Task::default()).ok()?;
    let starts =
        tree::find_all(&tree, |it, _| it.kind().ends_with("comment").then(|| it.start_byte()));
    Some(starts.into_iter().collect())
}

fn read(region: &Region<'_>, start: usize, marker: usize) -> Written {
    let text = &*region.text;
    let own = line_around(text, start);
    let after = &text[marker + MARKER.len()..own.end];
    let (is_for_file, after) = after.strip_prefix("-file").map_or((false, after), |it| (true, it));
    let line = if text[own.start..start].trim().is_empty() {
        line_around(text, text.len() - text[own.end..].trim_start().len())
    } else {
        own.clone()
    };
    Written {
        codes: after.strip_prefix(':').map(codes).unwrap_or_default(),
        span: region.in_file((marker..own.end - after.len()).into()),
        line: (!is_for_file).then(|| region.in_file(line.into())),
    }
}

/// The list at the start of `missing, inexact (it is written by the build) -->`.
fn codes(list: &str) -> Vec<String> {
    let mut codes = Vec::new();
    for item in list.split(',').map(str::trim) {
        let rest = item.trim_start_matches(|c: char| c.is_alphanumeric() || "-/".contains(c));
        codes.push(item[..item.len() - rest.len()].trim_end_matches(['-', '/']).to_lowercase());
        if !rest.is_empty() {
            break;
        }
    }
    codes
}

fn line_around(text: &str, at: usize) -> Bytes<usize> {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)..line_end(text, at)
}

fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}
