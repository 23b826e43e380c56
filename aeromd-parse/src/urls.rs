//! Web addresses that stand in prose with no link around them.

use std::ops::Range;

use aeromd_core::Order;
use memchr::memmem;

use crate::facts::Collector;
use crate::{Notation, Reference, ReferenceKind};

/// Adds those in the stretches of prose that no reference holds, if the flavor asks for them.
pub(crate) fn add_bare(text: &str, prose: &[Range<usize>], found: &mut Collector) {
    if !found.flavor.has_bare_urls {
        return;
    }
    let mut taken: Vec<_> = found.references.iter().map(|it| it.span().bytes()).collect();
    taken.order_by_key(|it| it.start);
    for stretch in prose {
        let mut end = 0;
        for start in address_starts(&text[stretch.clone()]).map(|it| stretch.start + it) {
            let before = taken[..taken.partition_point(|it| it.start <= start)].last();
            if end <= start && before.is_none_or(|it| it.end <= start) {
                let address = address_at(&text[start..stretch.end]);
                end = start + address.len();
                let link = Reference::written(ReferenceKind::Link, Notation::Url, text, start..end);
                found.references.push(link);
            }
        }
    }
}

/// Where a word starts with `http://` or `https://`, in any case, and a host follows.
pub fn address_starts(text: &str) -> impl Iterator<Item = usize> {
    memmem::find_iter(text.as_bytes(), "://").filter_map(|colon| {
        let before = text[..colon].trim_end_matches(|c: char| c.is_ascii_alphanumeric());
        let is_web =
            ["http", "https"].iter().any(|it| it.eq_ignore_ascii_case(&text[before.len()..colon]));
        (is_web && text[colon + 3..].starts_with(char::is_alphanumeric)).then_some(before.len())
    })
}

/// Punctuation at the end belongs to the sentence, as does a bracket that the address did not open.
fn address_at(text: &str) -> &str {
    let (mut round, mut square) = (0_usize, 0_usize);
    let ends = |c: char| {
        let depth = if matches!(c, '(' | ')') { &mut round } else { &mut square };
        match c {
            '(' | '[' => *depth += 1,
            ')' | ']' if *depth == 0 => return true,
            ')' | ']' => *depth -= 1,
            _ => {}
        }
        c.is_whitespace() || "<>\"`|，。、）".contains(c)
    };
    let address = text.split(ends).next().unwrap_or(text);
    address.trim_end_matches(['.', ',', ':', ';', '!', '?', '*', '_', '~', '\'', '\\'])
}
