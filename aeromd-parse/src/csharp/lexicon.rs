//! The strings and the keywords of C#.

use crate::bytes::{line_end, skip_escape, skip_quoted, skip_while};
use crate::tokens::Lexicon;

pub(super) static LEXICON: Lexicon = Lexicon {
    long_string: ("\"\"\"", false),
    lines_end_statements: false,
    directive: None,
    openers: &["namespace"],
    preprocessed: Some(|bytes, start| skip_string(bytes, start, 0)),
};

/// Strings in one another's holes are followed so far.
const DEEPEST: usize = 16;

fn skip_string(bytes: &[u8], start: usize, depth: usize) -> Result<usize, usize> {
    let prefix = &bytes[start.saturating_sub(2)..start];
    let has = |mark| prefix.iter().rev().take_while(|it| b"$@".contains(it)).any(|&it| it == mark);
    let (is_verbatim, has_holes) = (has(b'@'), has(b'$') && depth < DEEPEST);
    let quotes = skip_while(bytes, start, |it| it == b'"');
    if quotes - start >= 3 && !is_verbatim {
        let closer = memchr::memmem::find(&bytes[quotes..], &bytes[start..quotes]);
        return closer.map(|it| quotes + it + quotes - start).ok_or(bytes.len());
    }
    let (mut at, mut braces) = (start + 1, 0_usize);
    loop {
        at = match &bytes[at..] {
            [] => return Err(at),
            [b'"', ..] if braces > 0 => skip_string(bytes, at, depth + 1)?,
            [b'\'', ..] if braces > 0 => skip_quoted(bytes, at).unwrap_or(at + 1),
            [b'"', b'"', ..] if is_verbatim => at + 2,
            [b'"', ..] => return Ok(at + 1),
            [b'\\', ..] if !is_verbatim => skip_escape(bytes, at),
            [b'\n' | b'\r', ..] if !is_verbatim && braces == 0 => return Err(line_end(bytes, at)),
            [b'{', b'{', ..] if braces == 0 => at + 2,
            [brace @ (b'{' | b'}'), ..] if has_holes => {
                braces = if *brace == b'{' { braces + 1 } else { braces.saturating_sub(1) };
                at + 1
            }
            _ => at + 1,
        };
    }
}

#[rustfmt::skip]
pub(super) fn is_predefined_type(word: &str) -> bool {
    matches!(word, "bool" | "byte" | "char" | "decimal" | "double" | "float" | "int" | "long" | "object"
        | "sbyte" | "short" | "string" | "uint" | "ulong" | "ushort" | "var" | "void")
}

#[rustfmt::skip]
pub(super) fn is_keyword(word: &str) -> bool {
    is_predefined_type(word) || matches!(word, "abstract" | "and" | "as" | "async" | "await" | "base"
        | "break" | "case" | "catch" | "checked" | "class" | "const" | "continue" | "default" | "delegate"
        | "do" | "else" | "enum" | "event" | "explicit" | "extern" | "false" | "finally" | "fixed" | "for"
        | "foreach" | "goto" | "if" | "implicit" | "in" | "interface" | "internal" | "is" | "lock"
        | "namespace" | "new" | "not" | "null" | "operator" | "or" | "out" | "override" | "params"
        | "partial" | "private" | "protected" | "public" | "readonly" | "ref" | "required" | "return"
        | "sealed" | "sizeof" | "stackalloc" | "static" | "struct" | "switch" | "this" | "throw" | "true"
        | "try" | "typeof" | "unchecked" | "unsafe" | "using" | "virtual" | "volatile" | "when" | "where"
        | "while")
}
