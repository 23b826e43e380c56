//! Rust's words, `::` and symbols, with its comments and literals set apart.

use std::ops::Range;

use crate::bytes::{is_name_byte, line_end, skip_escape, skip_while};
use crate::facts::Flaw;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A name or a keyword.
    Word(&'a str),
    /// What stands between a string's quotes.
    Quoted(&'a str),
    Separator,
    Symbol(u8),
    Unclosed(Flaw),
    End,
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    /// The token that has not been taken yet, and its place.
    pub(super) current: Token<'a>,
    pub(super) span: Range<usize>,
    /// How many comments and strings were found to be unclosed.
    failed_searches: u8,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, current: Token::End, span: 0..0, failed_searches: 0 };
        tokens.take();
        tokens
    }

    /// Returns the current token, and moves to the next.
    pub(super) fn take(&mut self) -> (Token<'a>, Range<usize>) {
        let taken = (self.current, self.span.clone());
        loop {
            let start = skip_while(self.text.as_bytes(), self.span.end, |byte| byte <= b' ');
            let (token, end) = self.read(start);
            self.span = start..end;
            if let Some(token) = token {
                self.current = token;
                return taken;
            }
        }
    }

    /// Moves past the current token only if it is `expected`.
    pub(super) fn accept(&mut self, expected: Token<'_>) -> bool {
        let found = self.current == expected;
        if found {
            self.take();
        }
        found
    }

    /// Takes a word, without the `r#` that lets a keyword be a name.
    pub(super) fn name(&mut self) -> Option<(&'a str, Range<usize>)> {
        match self.current {
            Token::Word("as" | "use" | "mod" | "pub" | "fn") => None,
            Token::Word(word) => Some((word.trim_start_matches("r#"), self.take().1)),
            _ => None,
        }
    }

    /// The token at `start`, or `None` for a comment, and its end.
    fn read(&mut self, start: usize) -> (Option<Token<'a>>, usize) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let unclosed = |flaw| (Some(Token::Unclosed(flaw)), line_end(bytes, start));
        match bytes[start..] {
            [] => (Some(Token::End), start),
            [b'/', b'/', ..] => (None, line_end(bytes, start)),
            [b'/', b'*', ..] => match self.unless_broken(|| comment_end(bytes, start)) {
                Some(end) => (None, end),
                None => unclosed(Flaw::Comment),
            },
            [b':', b':', ..] => (Some(Token::Separator), start + 2),
            [b'"', ..] => match self.unless_broken(|| string_end(bytes, start)) {
                Some(end) => (Some(Token::Quoted(&text[start + 1..end - 1])), end),
                None => unclosed(Flaw::String),
            },
            [b'\'', ..] => (Some(Token::Symbol(b'\'')), character_end(text, start)),
            [byte, ..] if is_name_byte(byte) => {
                let end = skip_while(bytes, start, is_name_byte);
                let is_raw = matches!(&bytes[start..end], b"r" | b"br" | b"cr");
                let quote = if is_raw { skip_while(bytes, end, |byte| byte == b'#') } else { end };
                if is_raw && bytes.get(quote) == Some(&b'"') {
                    let closer = format!("\"{}", &text[end..quote]);
                    let inside = &text[quote + 1..];
                    let Some(length) = self.unless_broken(|| inside.find(&closer)) else {
                        return unclosed(Flaw::String);
                    };
                    let end = quote + 1 + length + closer.len();
                    return (Some(Token::Quoted(&inside[..length])), end);
                }
                let end = skip_while(bytes, quote, is_name_byte);
                (Some(Token::Word(&text[start..end])), end)
            }
            [byte, ..] => (Some(Token::Symbol(byte)), start + 1),
        }
    }

    /// Gives up after a few searches that reached the end, so that many cannot take quadratic time.
    fn unless_broken(&mut self, search: impl FnOnce() -> Option<usize>) -> Option<usize> {
        const FEW: u8 = 8;
        let found = (self.failed_searches < FEW).then(search).flatten();
        self.failed_searches = self.failed_searches.saturating_add(found.is_none().into());
        found
    }
}

/// Block comments nest.
fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut depth) = (start + 2, 1);
    while depth > 0 {
        at += memchr::memchr2(b'*', b'/', bytes.get(at..)?)?;
        (at, depth) = match bytes[at..] {
            [b'*', b'/', ..] => (at + 2, depth - 1),
            [b'/', b'*', ..] => (at + 2, depth + 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}

fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', &bytes[at..])?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at = skip_escape(bytes, at);
    }
}

/// The end of a character literal, or of the quote that starts a lifetime.
fn character_end(text: &str, start: usize) -> usize {
    let mut rest = text[start + 1..].char_indices();
    let closer = match rest.next() {
        // The longest is `\u{10FFFF}`.
        Some((_, '\\')) => rest.skip(1).take(9).find(|&(_, c)| c == '\''),
        _ => rest.next().filter(|&(_, c)| c == '\''),
    };
    start + 1 + closer.map_or(0, |(at, _)| at + 1)
}
