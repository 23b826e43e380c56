//! Steps through source bytes that the scanners share.

use std::ops::Range;

/// The offset of the first line break from `from` on, or the end.
pub(crate) fn line_end(bytes: &[u8], from: usize) -> usize {
    let rest = bytes.get(from..).unwrap_or_default();
    memchr::memchr2(b'\n', b'\r', rest).map_or(bytes.len(), |at| from + at)
}

/// The offset of the first byte from `from` on that fails `test`, or the end.
pub(crate) fn skip_while(bytes: &[u8], from: usize, test: impl Fn(u8) -> bool) -> usize {
    let rest = bytes.get(from..).unwrap_or_default();
    rest.iter().position(|&byte| !test(byte)).map_or(bytes.len(), |at| from + at)
}

/// The offset after the spaces at `from`, or after some of them. It has no loop to mispredict.
pub(crate) fn skip_spaces(bytes: &[u8], from: usize) -> usize {
    let Some(&ahead) = bytes.get(from..).and_then(<[u8]>::first_chunk) else { return from };
    let others = u128::from_le_bytes(ahead) ^ u128::from_le_bytes([b' '; 16]);
    from + others.trailing_zeros() as usize / 8
}

/// The offset after a backslash at `at` and what it escapes. `\r\n` counts as one character.
pub(crate) fn skip_escape(bytes: &[u8], at: usize) -> usize {
    let width = if bytes.get(at + 1..at + 3) == Some(b"\r\n") { 3 } else { 2 };
    bytes.len().min(at + width)
}

/// The offset after the one-line string that opens at `at`, or `Err` with the end of its line.
pub(crate) fn skip_quoted(bytes: &[u8], at: usize) -> Result<usize, usize> {
    let quote = bytes[at];
    let mut at = at + 1;
    loop {
        at = skip_while(bytes, at, |byte| byte != quote && !matches!(byte, b'\\' | b'\n' | b'\r'));
        match bytes.get(at) {
            Some(b'\\') => at = skip_escape(bytes, at),
            Some(&byte) if byte == quote => return Ok(at + 1),
            _ => return Err(at),
        }
    }
}

/// A table of the given bytes, for a scanner's inner loop.
pub(crate) const fn byte_set(members: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    let mut index = 0;
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

/// Whether a byte can be part of a name. All of non-ASCII can, so names end on whole characters.
pub(crate) fn is_name_byte(byte: u8) -> bool {
    const ASCII: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";
    static NAME_BYTES: [bool; 256] = byte_set(ASCII);
    NAME_BYTES[usize::from(byte)] || !byte.is_ascii()
}

/// Each line without its break, and its span with it.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, end) = (at, line_end(text.as_bytes(), at));
        at = text.len().min(end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
        (start < text.len()).then(|| (&text[start..end], start..at))
    })
}

/// A stretch without the white space at its ends.
pub(crate) fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let written = &text[span.clone()];
    let start = span.end - written.trim_start().len();
    start..start + written.trim().len()
}
