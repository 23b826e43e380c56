//! Skips Python strings. Since 3.12 the fields of an f-string can hold its own kind of quote.

use crate::bytes::{is_name_byte, line_end, skip_escape, skip_quoted, skip_while};

/// Deeper than anyone nests strings and fields, and far short of the stack's end.
const MAX_NESTING: usize = 32;

#[derive(Default)]
pub(super) struct Strings {
    /// An unclosed field is searched to the end of the text, which must happen only once.
    fields_are_broken: bool,
}

impl Strings {
    /// The offset after the string that opens at `at`, or `Err` with the place to carry on from.
    pub(super) fn skip(&mut self, bytes: &[u8], at: usize) -> Result<usize, usize> {
        if !self.fields_are_broken && has_fields(bytes, at) {
            match skip_with_fields(bytes, at, 0) {
                Some(end) => return Ok(end),
                None => self.fields_are_broken = true,
            }
        }
        skip_plain(bytes, at)
    }
}

fn has_fields(bytes: &[u8], quote: usize) -> bool {
    let length =
        bytes[..quote].iter().rev().take(3).take_while(|&&byte| is_name_byte(byte)).count();
    let prefix = &bytes[quote - length..quote];
    ["f", "t", "rf", "fr", "rt", "tr"]
        .iter()
        .any(|known| prefix.eq_ignore_ascii_case(known.as_bytes()))
}

fn delimiter(bytes: &[u8], at: usize) -> &[u8] {
    let is_triple = bytes[at..].starts_with(&[bytes[at]; 3]);
    &bytes[at..at + if is_triple { 3 } else { 1 }]
}

fn skip_plain(bytes: &[u8], open: usize) -> Result<usize, usize> {
    let delimiter = delimiter(bytes, open);
    if delimiter.len() == 1 {
        return skip_quoted(bytes, open);
    }
    let mut at = open + 3;
    loop {
        at += memchr::memchr2(delimiter[0], b'\\', &bytes[at..]).ok_or(open + 3)?;
        if bytes[at..].starts_with(delimiter) {
            return Ok(at + 3);
        }
        at = if bytes[at] == b'\\' { skip_escape(bytes, at) } else { at + 1 };
    }
}

fn skip_with_fields(bytes: &[u8], open: usize, nesting: usize) -> Option<usize> {
    let delimiter = delimiter(bytes, open);
    let mut at = open + delimiter.len();
    loop {
        at = match bytes[at..] {
            [] => return None,
            [b'\n' | b'\r', ..] if delimiter.len() == 1 => return None,
            [b'{', b'{', ..] => at + 2,
            [b'{', ..] => skip_field(bytes, at, nesting + 1)?,
            [b'\\', b'{', ..] => at + 1,
            [b'\\', ..] => skip_escape(bytes, at),
            [first, ..] if first == delimiter[0] && bytes[at..].starts_with(delimiter) => {
                return Some(at + delimiter.len());
            }
            _ => at + 1,
        };
    }
}

fn skip_field(bytes: &[u8], open: usize, nesting: usize) -> Option<usize> {
    if nesting > MAX_NESTING {
        return None;
    }
    let (mut at, mut depth) = (open + 1, 0_usize);
    loop {
        at = match bytes.get(at)? {
            b'}' if depth == 0 => return Some(at + 1),
            b':' if depth == 0 => return skip_format_spec(bytes, at, nesting),
            b'\'' | b'"' if has_fields(bytes, at) => skip_with_fields(bytes, at, nesting + 1)?,
            b'\'' | b'"' => skip_plain(bytes, at).ok()?,
            b'#' => line_end(bytes, at),
            b'(' | b'[' | b'{' => {
                depth += 1;
                at + 1
            }
            b')' | b']' | b'}' => {
                depth = depth.checked_sub(1)?;
                at + 1
            }
            _ => at + 1,
        };
    }
}

/// After its `:` a field is text again, in which quotes and `#` mean nothing.
fn skip_format_spec(bytes: &[u8], mut at: usize, nesting: usize) -> Option<usize> {
    loop {
        at = skip_while(bytes, at, |byte| !matches!(byte, b'{' | b'}'));
        match bytes.get(at)? {
            b'{' => at = skip_field(bytes, at, nesting + 1)?,
            _ => return Some(at + 1),
        }
    }
}
