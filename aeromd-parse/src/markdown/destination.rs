//! Finds where a link's destination is written, which pulldown-cmark does not report.

use std::ops::Range;

use crate::bytes::skip_while;

/// The destination of an inline link, given the stretch from the end of its label to its end.
pub(super) fn inline(text: &str, tail: Range<usize>) -> Range<usize> {
    after_marker(text, tail, b'(')
}

/// The destination in the definition at `span`.
pub(super) fn defined(text: &str, span: Range<usize>) -> Range<usize> {
    after_marker(text, span, b':')
}

/// What follows the first `]` that has `marker` after it.
fn after_marker(text: &str, span: Range<usize>, marker: u8) -> Range<usize> {
    let within = text.as_bytes().get(span.clone()).unwrap_or_default();
    let Some(found) = within.windows(2).position(|pair| pair == [b']', marker]) else {
        return span.end..span.end;
    };
    let bytes = &text.as_bytes()[..span.end];
    let mut start = skip_while(bytes, span.start + found + 2, |b| b == b' ' || b == b'\t');
    if matches!(bytes.get(start), Some(b'\n' | b'\r')) {
        // On a new line, the marks of a block quote come first.
        start = skip_while(bytes, start, |byte| byte <= b' ' || byte == b'>');
    }
    let is_bracketed = bytes.get(start) == Some(&b'<');
    start += usize::from(is_bracketed);

    let (mut end, mut depth) = (start, 0_usize);
    loop {
        end = skip_while(bytes, end, |byte| byte > b')' && byte != b'>' && byte != b'\\');
        match bytes[end..] {
            [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => end += 1,
            [] => break,
            [b'>', ..] if is_bracketed => break,
            _ if is_bracketed => {}
            [b'(', ..] => depth += 1,
            [b')', ..] if depth > 0 => depth -= 1,
            [b')' | 0..=b' ', ..] => break,
            _ => {}
        }
        end += 1;
    }
    start..end
}
