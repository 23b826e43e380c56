//! Finds `@import ... from "x"` and `{import("x").T}` in a JSDoc comment. An import in an example
//! or in prose is neither.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::tokens::specifier;
use crate::bytes::{is_name_byte, skip_quoted, skip_while};
use crate::{Reference, ReferenceKind};

/// Tags whose braces hold a type.
#[rustfmt::skip]
const TYPED_TAGS: &[&[u8]] = &[
    b"type", b"typedef", b"param", b"arg", b"argument", b"returns", b"return", b"property", b"prop",
    b"template", b"this", b"extends", b"augments", b"implements", b"satisfies", b"throws", b"enum",
    b"yields", b"const", b"constant", b"member", b"var",
];

pub(super) fn scan(text: &str, comment: Range<usize>, out: &mut Vec<Reference>) {
    static IMPORT: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("import"));
    let bytes = &text.as_bytes()[..comment.end];
    let mut at = comment.start;
    if IMPORT.find(&bytes[at..]).is_none() {
        return;
    }
    let mut add = |span| out.push(specifier(text, ReferenceKind::Jsdoc, span));
    while let Some(sign) = memchr::memchr(b'@', &bytes[at..]) {
        let name = at + sign + 1;
        let name_end = skip_while(bytes, name, is_name_byte);
        at = skip_while(bytes, name_end, |byte| byte <= b' ');
        let tag = &bytes[name..name_end];
        if tag == b"import" {
            at = skip_while(bytes, at, |byte| !matches!(byte, b'\'' | b'"' | b'@'));
            if bytes[..at].trim_ascii_end().ends_with(b"from") {
                quoted(bytes, at).map(&mut add);
            }
        } else if bytes.get(at) == Some(&b'{') && TYPED_TAGS.contains(&tag) {
            let end = type_end(bytes, at);
            for keyword in IMPORT.find_iter(&bytes[at..end]).map(|found| at + found) {
                if bytes.get(keyword + 6) == Some(&b'(') {
                    let argument = skip_while(bytes, keyword + 7, |byte| byte <= b' ');
                    quoted(&bytes[..end], argument).map(&mut add);
                }
            }
            at = end;
        }
    }
}

fn quoted(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    matches!(bytes.get(at)?, b'\'' | b'"').then_some(())?;
    skip_quoted(bytes, at).ok().map(|end| at..end)
}

/// The offset of the brace that closes the one at `open`, or the end.
fn type_end(bytes: &[u8], open: usize) -> usize {
    let mut depth = 0_usize;
    let closes = |&byte: &u8| {
        depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
        depth == 0
    };
    bytes[open..].iter().position(closes).map_or(bytes.len(), |length| open + length)
}
