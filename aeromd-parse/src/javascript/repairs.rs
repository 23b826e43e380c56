//! Rewrites the valid TypeScript that the grammar misreads, keeping every offset.

use crate::bytes::{is_name_byte, skip_while};

/// Blanks the modifiers of `<in out T>`. The grammar predates them, and loses whole declarations.
pub(super) fn blank_variance(source: &mut [u8]) {
    let mut at = 0;
    while let Some(found) = memchr::memchr2(b'<', b',', &source[at..]) {
        at += found + 1;
        for modifier in [&b"in "[..], b"out "] {
            let start = skip_while(source, at, |byte| byte <= b' ');
            let end = start + modifier.len();
            let name = &source[end.min(source.len())..skip_while(source, end, is_name_byte)];
            // A parameter or a variable can be called `out`.
            let is_operator =
                matches!(name, b"" | b"as" | b"in" | b"extends" | b"instanceof" | b"satisfies");
            if source[start..].starts_with(modifier) && !is_operator {
                source[start..end].fill(b' ');
            }
        }
    }
}

/// Puts a semicolon before a line that starts a generic call signature, `<T>(item: T): void`. The
/// grammar takes it for the type arguments of the line above.
pub(super) fn separate_signatures(source: &mut [u8]) {
    let (mut start, mut follows_a_type) = (0, false);
    while start < source.len() {
        let end = memchr::memchr(b'\n', &source[start..]).map_or(source.len(), |it| start + it);
        let first = skip_while(source, start, |byte| byte == b' ' || byte == b'\t').min(end);
        if follows_a_type && first > start && starts_a_signature(&source[first..]) {
            source[first - 1] = b';';
        }
        let line = source[first..end].trim_ascii_end();
        if !matches!(line, [] | [b'*', ..] | [b'/', b'/' | b'*', ..]) {
            let is_open = [&b"=>"[..], b"return", b"default", b" as", b"extends", b"async"]
                .iter()
                .any(|it| line.ends_with(it));
            follows_a_type = !is_open
                && line.last().is_some_and(|&it| is_name_byte(it) || b">])}\"'".contains(&it));
        }
        start = end + 1;
    }
}

fn starts_a_signature(code: &[u8]) -> bool {
    const LONGEST: usize = 2000;
    if !matches!(code, [b'<', next, ..] if next.is_ascii_uppercase() || b"c\r\n".contains(next)) {
        return false;
    }
    let mut open = 0;
    for at in 0..code.len().min(LONGEST) {
        match code[at] {
            b'<' => open += 1,
            b'>' if code[at - 1] == b'=' => {}
            b'>' if open == 1 => return code.get(at + 1) == Some(&b'('),
            b'>' => open -= 1,
            _ => {}
        }
    }
    false
}

/// Blanks the `type` of `export type * from`, which the grammar predates.
pub(super) fn blank_type_of_star(source: &mut [u8]) {
    const WRITTEN: &[u8] = b"export type *";
    let mut at = 0;
    while let Some(found) = memchr::memmem::find(&source[at..], WRITTEN) {
        at += found + WRITTEN.len();
        source[at - WRITTEN.len()..at].copy_from_slice(b"export      *");
    }
}

/// The grammar ends a template literal type at an escaped backtick, and takes code for a string.
pub(super) fn blank_escaped_backticks(source: &mut [u8]) {
    let mut at = 0;
    while let Some(found) = source.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found + 2;
        if let Some(escape) = source.get_mut(at - 2..at).filter(|it| it[1] == b'`') {
            escape.fill(b' ');
        }
    }
}
