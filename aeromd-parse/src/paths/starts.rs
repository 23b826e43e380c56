//! Passes over the stretches of a text in which no path can start.

use std::ops::Range;

use memchr::memmem;

use super::placeholders::is_path_char;
use super::{Reading, joined};
use crate::bytes::{byte_set, skip_while};
use crate::marks::{Marks, is_any};

/// What a path can follow in a comment of a program, or in a longer string.
const LINK_OPENERS: [&str; 4] = ["](", "](<", "]: ", "classpath:"];
/// The bytes that open a string, a placeholder or a wildcard, or that show a word to be a path.
static QUOTES_AND_MARKS: [bool; 256] = byte_set(b"\"'`./${%<*");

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
    /// The next sign of a path in any other text, likewise.
    sign: Option<usize>,
    signs: Marks<'a>,
    /// The end of the lines that the signs so far have made worth a look.
    telling_end: usize,
}

impl<'a> Starts<'a> {
    pub(super) fn new(text: &'a str, reading: Reading, cued: &'a [Range<usize>]) -> Self {
        let mut links = Vec::new();
        for opener in LINK_OPENERS.iter().filter(|_| reading == Reading::Strings) {
            links.extend(memmem::find_iter(text.as_bytes(), opener).map(|at| at + opener.len()));
        }
        links.sort_unstable();
        // No byte stands before the first, so that counts as a sign.
        let (sign, signs) = (Some(0), Marks::new(text.as_bytes()));
        Self { text, reading, cued, links, quote: None, sign, signs, telling_end: 0 }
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
        let from = self.telling_line(from, limit);
        let stop = skip_while(&bytes[..limit], from, |it| !QUOTES_AND_MARKS[usize::from(it)]);
        if stop == from || stop == bytes.len() || matches!(bytes[stop], b'"' | b'\'' | b'`') {
            return stop;
        }
        let passed = &self.text[from..self.text.floor_char_boundary(stop)];
        let passed = passed.strip_suffix('#').unwrap_or(passed);
        from + passed.trim_end_matches(is_path_char).len()
    }

    /// Passes over the lines before `limit` that have no sign of a path, as most lines of data have none.
    fn telling_line(&mut self, from: usize, limit: usize) -> usize {
        let bytes = self.text.as_bytes();
        if from < self.telling_end {
            return from;
        }
        let search = || self.signs.next(from.saturating_sub(1), is_before_a_sign) + 1;
        let sign = self.sign.filter(|&it| it >= from).unwrap_or_else(search);
        self.sign = Some(sign);
        let sign = sign.min(limit);
        let reach = if bytes.get(sign) == Some(&b'(') { joined::FARTHEST } else { "+\r\n".len() };
        let later = bytes.len().min(sign + reach);
        self.telling_end =
            memchr::memchr(b'\n', &bytes[later..]).map_or(bytes.len(), |it| later + it);
        // An operator that starts a line joins what ends the line before.
        let before = bytes[from..sign.max(from)].trim_ascii_end();
        from + memchr::memrchr(b'\n', before).map_or(0, |it| it + 1)
    }
}

/// Whether a byte is followed by a slash, by a dot that ends no sentence, or by what can join strings.
fn is_before_a_sign(before: u8, byte: u8, after: u8) -> bool {
    let ends_a_sentence = !is_any(before, b"\"'`. ") & is_any(after, b" \"\r\n");
    is_any(byte, b"/+") | ((byte == b'.') & !ends_a_sentence) | ((byte == b'(') & (before != b' '))
}
