//! Web addresses that stand in prose with no link around them.

use std::ops::Range;

use memchr::memmem;

use crate::facts::Collector;
use crate::{Notation, Reference, ReferenceKind};

/// Adds those in the stretches of prose that no reference holds, if the flavor asks for them.
pub(crate) fn add_bare(text: &str, prose: &[Range<usize>], found: &mut Collector) {
    if !found.flavor.has_bare_urls {
        return;
    }
    let mut taken: Vec<_> = found.references.iter().map(|it| it.span().bytes()).collect();
    taken.sort_by_key(|it| it.start);
    for stretch in prose {
        let mut end = 0;
        for start in memmem::find_iter(text[stretch.clone()].as_bytes(), "http") {
            let start = stretch.start + start;
            let before = taken[..taken.partition_point(|it| it.start <= start)].last();
            let is_free = end <= start && before.is_none_or(|it| it.end <= start);
            if let Some(address) = is_free.then(|| address_at(&text[start..stretch.end])).flatten()
            {
                end = start + address.len();
                let link = Reference::written(ReferenceKind::Link, Notation::Url, text, start..end);
                found.references.push(link);
            }
        }
    }
}

/// Punctuation at the end belongs to the sentence, as does a bracket that the address did not open.
fn address_at(text: &str) -> Option<&str> {
    let host = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let ends = |c: char| c.is_whitespace() || "<>\"`|]，。、）".contains(c);
    let mut address =
        text.split(ends).next().filter(|_| host.starts_with(char::is_alphanumeric))?;
    let mut unopened = address.matches(')').count().saturating_sub(address.matches('(').count());
    loop {
        address = address.trim_end_matches(['.', ',', ':', ';', '!', '?', '*', '_', '~', '\'']);
        match address.strip_suffix(')').filter(|_| unopened > 0) {
            Some(shorter) => (address, unopened) = (shorter, unopened - 1),
            None => return Some(address),
        }
    }
}
