//! Finds what might be a path in any text. Only a look-up can tell which of them are.
//!
//! ```
//! use aeromd_parse::paths::{self, Reading};
//!
//! let found = paths::scan("run: python $ROOT/tools/gen.py", Reading::Words, |_| false);
//! assert_eq!(Vec::from_iter(found.iter().map(|it| &it.path)), ["tools/gen.py"]);
//! ```

mod joined;
mod placeholders;
mod starts;

use std::ops::Range;

use aeromd_core::Span;
pub use joined::own_folder_uses;
use placeholders::{is_path_char, placeholder};
use starts::Starts;

const LONGEST: usize = 512;

/// Where a text can hold a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// In any word or string, as a script or a configuration can.
    Words,
    /// In a string or in a link of a comment, as a program can.
    Strings,
}

/// A word or a string that might be a path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenPath {
    /// The bytes that spell [`path`](Self::path).
    pub span: Span,
    /// The path, with no query or fragment. Of a pattern, the folders before its first wildcard.
    pub path: String,
    /// What it is added to.
    pub start: Start,
    /// What follows the fixed part, if something does.
    pub rest: Option<Rest>,
    /// Whether it is all that stands between two quotes.
    pub is_quoted: bool,
    /// What stands between its parts, if it is several strings as in `join(root, "a", "b")`.
    pub separator: Option<String>,
}

/// What a [`WrittenPath`] is added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// Nothing that is written.
    Unstated,
    /// A variable, as in `$ROOT/a.txt` and `root / "a.txt"`.
    Variable,
    /// The folder of its own file, as in `join(__dirname, "a.txt")`.
    OwnFolder,
}

/// The part of a [`WrittenPath`] that is not fixed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rest {
    /// Wildcards.
    Glob,
    /// Values that are put in when it runs. This is the whole path, with `*` for each of them.
    Computed(String),
}

/// The words and strings of a text that might be paths, in order. A string comes before the words
/// in it.
///
/// Most words have no slash or extension. Such a one is only taken if `is_cued` says
/// that what stands around it makes it a path.
pub fn scan(text: &str, reading: Reading, is_cued: impl Fn(Span) -> bool) -> Vec<WrittenPath> {
    scan_near(text, reading, std::slice::from_ref(&(0..text.len())), is_cued)
}

/// The same, and far quicker, if only a word that starts in one of some stretches can be cued. They
/// must be in the order of their starts.
pub fn scan_near(
    text: &str,
    reading: Reading,
    stretches: &[Range<usize>],
    is_cued: impl Fn(Span) -> bool,
) -> Vec<WrittenPath> {
    let is_candidate =
        |bytes: Range<usize>| has_mark_of_a_path(&text[bytes.clone()]) || is_cued(bytes.into());
    let mut starts = Starts::new(text, reading, stretches);
    let (mut found, mut at, mut closing_quote) = (Vec::new(), 0, None);
    loop {
        at = starts.next(at);
        let Some(first) = text[at..].chars().next() else { return found };
        if closing_quote != Some(at)
            && let Some(inside) = quoted(text, at)
        {
            let (written, end) = joined::read(text, inside.clone(), is_candidate);
            found.extend(written);
            let can_hold_more = |byte| matches!(byte, b'"' | b'\'' | b'(' | b':');
            if reading == Reading::Strings && !text[inside.clone()].bytes().any(can_hold_more) {
                at = end + 1;
                continue;
            }
            // An inner string ends before the outer one does.
            closing_quote = Some(inside.end);
        }
        let is_word = starts.can_be_a_word(at) && !matches!(first, '"' | ' ' | '\n');
        let length = if is_word { word_length(&text[at..]) } else { 0 };
        if length > 0 && is_candidate(at..at + length) {
            let is_known = found.last().is_some_and(|it| it.span.bytes() == (at..at + length));
            found.extend(WrittenPath::read(text, at..at + length).filter(|_| !is_known));
        }
        // A placeholder can hold a string of its own, as `{{ asset("a.png") }}` does.
        let has_string = text[at..at + length].bytes().any(|it| matches!(it, b'"' | b'\''));
        at += if length == 0 || has_string { first.len_utf8() } else { length };
    }
}

/// A full stop that ends a sentence is no such mark.
fn has_mark_of_a_path(word: &str) -> bool {
    let bytes = word.as_bytes();
    memchr::memchr2_iter(b'.', b'/', bytes)
        .any(|at| at == 0 || !matches!(bytes[at..], [b'.'] | [b'.', b' ', ..]))
}

/// The inside of the string that opens at a byte, if it ends on its line.
fn quoted(text: &str, open: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let quote = Some(*bytes.get(open)?).filter(|byte| matches!(byte, b'"' | b'\'' | b'`'))?;
    let is_apostrophe = quote == b'\'' && text[..open].ends_with(['n', 't', 'e', 's']);
    let rest = &bytes[open + 1..bytes.len().min(open + 1 + LONGEST)];
    let end = open + 1 + memchr::memchr2(quote, b'\n', rest)?;
    (bytes[end] == quote && !is_apostrophe).then_some(open + 1..end)
}

/// How much of the start of a text is the characters of a path, wildcards and placeholders.
fn word_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        length += text[length..].bytes().take_while(u8::is_ascii_alphanumeric).count();
        let rest = &text[length..];
        let Some(next) = rest.chars().next() else { break };
        // Thymeleaf puts a path between such braces.
        if rest.starts_with("~{") || rest.starts_with("@{") {
            break;
        }
        // Braces alone are code or data, unless a path has begun.
        let is_block = length == 0 && next == '{' && !rest.starts_with("{{");
        length += match placeholder(rest).filter(|_| !is_block) {
            Some(placeholder) => placeholder,
            None if is_path_char(next) || next == '*' => next.len_utf8(),
            None => break,
        };
    }
    length
}

impl WrittenPath {
    /// One that is just these bytes of a text, if they are some.
    pub fn exact(text: &str, span: Span) -> Option<Self> {
        let path =
            text.get(span.bytes()).filter(|it| !it.is_empty() && it.len() <= LONGEST)?.into();
        Some(Self {
            span,
            path,
            start: Start::Unstated,
            rest: None,
            is_quoted: true,
            separator: None,
        })
    }

    fn read(text: &str, mut bytes: Range<usize>) -> Option<Self> {
        let is_in_address =
            text[..bytes.start].ends_with(':') && text[bytes.clone()].starts_with("//");
        let is_inline = text[bytes.start..].starts_with("data:");
        if bytes.len() > LONGEST
            || is_in_address
            || is_inline
            || text[bytes.clone()].contains("://")
        {
            return None;
        }
        let is_quoted = text[..bytes.start].ends_with(['"', '\'', '`'])
            && text[bytes.end..].starts_with(['"', '\'', '`']);
        let mut start = Start::Unstated;
        let variable = placeholder(&text[bytes.clone()]);
        if let Some(length) = variable.filter(|&it| text[bytes.start + it..].starts_with('/')) {
            (start, bytes.start) = (Start::Variable, (bytes.start + length + 1).min(bytes.end));
        }
        let written = &text[bytes.clone()];
        let (path, rest) = match placeholders::split(written) {
            // A full stop after a path ends the sentence.
            (path, None) if !is_quoted && !path.ends_with("..") && path != "." => {
                (path.trim_end_matches('.'), None)
            }
            parts => parts,
        };
        let span = (bytes.start..bytes.start + path.len()).into();
        let is_something = !path.is_empty() || matches!(rest, Some(Rest::Computed(_)));
        is_something.then(|| Self {
            span,
            path: path.into(),
            start,
            rest,
            is_quoted,
            separator: None,
        })
    }
}
