//! The strings and the keywords of C and C++.

use crate::bytes::{is_name_byte, skip_quoted, skip_while};
use crate::tokens::Lexicon;

pub(super) static LEXICON: Lexicon = Lexicon {
    long_string: ("\"\"\"", true),
    lines_end_statements: false,
    directive: None,
    openers: &[],
    preprocessed: Some(skip_string),
};

/// No raw string has a longer delimiter.
const LONGEST_DELIMITER: usize = 16;

fn skip_string(bytes: &[u8], start: usize) -> Result<usize, usize> {
    let prefix = bytes[..start].rsplit(|&it| !is_name_byte(it)).next().unwrap_or_default();
    if !matches!(prefix, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") {
        return skip_quoted(bytes, start);
    }
    let head = &bytes[..bytes.len().min(start + 1 + LONGEST_DELIMITER)];
    let open = skip_while(head, start + 1, |it| it != b'(');
    if bytes.get(open) != Some(&b'(') {
        return skip_quoted(bytes, start);
    }
    let closer = [b")", &bytes[start + 1..open], b"\""].concat();
    let length = memchr::memmem::find(&bytes[open..], &closer);
    length.map(|it| open + it + closer.len()).ok_or(bytes.len())
}

#[rustfmt::skip]
pub(super) fn is_type_keyword(word: &str) -> bool {
    matches!(word, "auto" | "bool" | "char" | "double" | "float" | "int" | "long" | "short" | "signed"
        | "unsigned" | "void")
}

/// Whether a word can stand before a declaration's type, and is none itself.
#[rustfmt::skip]
pub(super) fn is_specifier(word: &str) -> bool {
    matches!(word, "class" | "const" | "consteval" | "constexpr" | "enum" | "explicit" | "extern" | "friend"
        | "inline" | "mutable" | "namespace" | "private" | "protected" | "public" | "register" | "static"
        | "struct" | "template" | "thread_local" | "typedef" | "typename" | "union" | "using" | "virtual"
        | "volatile")
}

#[rustfmt::skip]
pub(super) fn is_keyword(word: &str) -> bool {
    is_type_keyword(word) || is_specifier(word) || matches!(word, "alignas" | "alignof" | "asm" | "break"
        | "case" | "catch" | "co_await" | "co_return" | "continue" | "decltype" | "default" | "defined"
        | "delete" | "do" | "else" | "false" | "final" | "for" | "goto" | "if" | "new" | "noexcept"
        | "nullptr" | "operator" | "override" | "requires" | "return" | "sizeof" | "static_assert"
        | "switch" | "this" | "throw" | "true" | "try" | "typeof" | "while" | "_Alignas" | "_Generic"
        | "__asm" | "__asm__" | "__attribute__" | "__declspec" | "__except" | "__extension__" | "__finally"
        | "__try" | "__typeof" | "__typeof__" | "__VA_ARGS__" | "__VA_OPT__")
}
