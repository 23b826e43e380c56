//! Finds `[[name#heading|alias]]`.

use std::ops::Range;

use memchr::memmem;

use crate::bytes::{line_end, skip_while};
use crate::{Notation, Reference, ReferenceKind};

pub(super) struct Link {
    pub(super) kind: ReferenceKind,
    pub(super) span: Range<usize>,
    /// All that is between the brackets.
    pub(super) inside: Range<usize>,
    /// The name and fragment, trimmed.
    pub(super) target: Range<usize>,
}

impl Link {
    pub(super) fn reference(&self, text: &str) -> Reference {
        let Self { kind, span, target, .. } = self;
        Reference::new(
            *kind,
            Notation::WikiName,
            &text[target.clone()],
            span.clone(),
            target.clone(),
        )
    }
}

/// The links that open in `prose`, the stretches of plain text. The name is read from the source,
/// so `[[__init__]]` is not taken for emphasis.
pub(super) fn scan_prose(text: &str, prose: &[Range<usize>]) -> Vec<Link> {
    let openers = prose.iter().flat_map(|stretch| {
        memchr::memchr_iter(b'[', &text.as_bytes()[stretch.clone()]).map(|at| stretch.start + at)
    });
    openers
        .filter(|&open| text[..open].bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 0)
        .filter_map(|open| read(text, open))
        .filter(|link| super::covers(prose, link.span.end - 1))
        .collect()
}

/// Adds the links in the quoted strings of a YAML block. Unquoted, `[[a]]` is a nested list.
pub(super) fn scan_frontmatter(text: &str, yaml: Range<usize>, out: &mut Vec<Reference>) {
    let bytes = &text.as_bytes()[..yaml.end];
    let mut at = yaml.start;
    while let Some(&byte) = bytes.get(at) {
        let starts_a_token = bytes[..at].last().is_none_or(|last| b" \t\r\n[{,:".contains(last));
        at = match byte {
            b'#' if bytes[..at].last().is_none_or(u8::is_ascii_whitespace) => line_end(bytes, at),
            b'"' | b'\'' if starts_a_token => {
                let end = string_end(bytes, at);
                let openers = memmem::find_iter(&bytes[at..end], "[[").map(|found| at + found);
                for link in openers.filter_map(|open| read(&text[..end], open)) {
                    out.push(Link { kind: ReferenceKind::Frontmatter, ..link }.reference(text));
                }
                end + 1
            }
            _ => at + 1,
        };
    }
}

/// The closing quote of a YAML string, or the end of its line.
fn string_end(bytes: &[u8], open: usize) -> usize {
    let quote = bytes[open];
    let mut at = open + 1;
    loop {
        match (quote, &bytes[at..]) {
            (b'"', [b'\\', b'"' | b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (_, [byte, ..]) if ![quote, b'\n', b'\r'].contains(byte) => at += 1,
            _ => return at,
        }
    }
}

fn read(text: &str, open: usize) -> Option<Link> {
    let start = text[open..].starts_with("[[").then_some(open + 2)?;
    let end = skip_while(text.as_bytes(), start, |byte| !b"[]\n\r".contains(&byte));
    text[end..].starts_with("]]").then_some(())?;

    let inside = &text[start..end];
    // In a table the pipe is written `\|`.
    let written = inside.split_once('|').map_or(inside, |(name, _)| name.trim_end_matches('\\'));
    let target_start = start + written.len() - written.trim_start().len();
    let target = target_start..target_start + written.trim().len();
    let (kind, open) = match text[..open].strip_suffix('!') {
        Some(before) if !before.ends_with('\\') => (ReferenceKind::Embed, open - 1),
        _ => (ReferenceKind::Wiki, open),
    };
    (!target.is_empty()).then_some(Link { kind, span: open..end + 2, inside: start..end, target })
}
