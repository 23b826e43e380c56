//! Passes over the stretches of a text in which no path can start.

use std::ops::Range;

use memchr::memmem;

use super::placeholders::is_path_char;
use super::{MARKS, Reading};
use crate::bytes::skip_while;

/// What a path can follow in a comment of a program, or in a longer string.
const LINK_OPENERS: [&str; 4] = ["](", "](<", "]: ", "classpath:"];
static QUOTES_AND_MARKS: [bool; 256] = {
    let mut set = MARKS;
    (set[b'"' as usize], set[b'\'' as usize], set[b'`' as usize]) = (true, true, true);
    set
};

/// The places of one text that are worth a look.
pub(super) struct Starts<'a> {
    text: &'a str,
    reading: Reading,
    /// The stretches in which any word can be a path, by their starts.
    cued: &'a [Range<usize>],
    /// Where the targets of a program's links start, in order.
    links: Vec<usize>,
    /// The next quote of a program, once it has been looked for.
    quote: Option<usize>,
}

impl<'a> Starts<'a> {
    pub(super) fn new(text: &'a str, reading: Reading, cued: &'a [Range<usize>]) -> Self {
        let mut links = Vec::new();
        for opener in LINK_OPENERS.iter().filter(|_| reading == Reading::Strings) {
            links.extend(memmem::find_iter(text.as_bytes(), opener).map(|at| at + opener.len()));
        }
        links.sort_unstable();
        Self { text, reading, cued, links, quote: None }
    }

    /// Whether a word that starts at a byte can be a path.
    pub(super) fn can_be_a_word(&self, at: usize) -> bool {
        self.reading == Reading::Words || self.links.binary_search(&at).is_ok()
    }

    /// The first byte from `from` on at which a string or such a word can start, or the end. Each
    /// call must start later than the last.
    pub(super) fn next(&mut self, from: usize) -> usize {
        let bytes = self.text.as_bytes();
        if self.reading == Reading::Strings {
            let quote = self.quote.filter(|&it| it >= from).unwrap_or_else(|| {
                let found = memchr::memchr3(b'"', b'\'', b'`', &bytes[from..]);
                found.map_or(bytes.len(), |it| from + it)
            });
            self.quote = Some(quote);
            let link = self.links.get(self.links.partition_point(|&it| it < from));
            return link.map_or(quote, |&link| link.min(quote));
        }
        while self.cued.first().is_some_and(|it| it.end <= from) {
            self.cued = &self.cued[1..];
        }
        let limit = self.cued.first().map_or(bytes.len(), |it| it.start.clamp(from, bytes.len()));
        let stop = skip_while(&bytes[..limit], from, |it| !QUOTES_AND_MARKS[usize::from(it)]);
        if stop == from || stop == bytes.len() || matches!(bytes[stop], b'"' | b'\'' | b'`') {
            return stop;
        }
        let passed = &self.text[from..self.text.floor_char_boundary(stop)];
        let passed = passed.strip_suffix('#').unwrap_or(passed);
        from + passed.trim_end_matches(is_path_char).len()
    }
}
