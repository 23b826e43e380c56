//! The few kinds of token that an import is made of.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use crate::bytes::{is_name_byte, line_end, skip_quoted, skip_while};
use crate::{Notation, Reference, ReferenceKind};

pub(super) struct Source<'a> {
    pub(super) text: &'a str,
    /// Known once, so that many unclosed comments do not each search to the end.
    last_comment_end: OnceCell<Option<usize>>,
}

impl<'a> Source<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, last_comment_end: OnceCell::new() }
    }

    /// The offset after the block comment that opens at `start`.
    pub(super) fn comment_end(&self, start: usize) -> Option<usize> {
        static CLOSER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("*/"));
        let bytes = self.text.as_bytes();
        let last = (*self.last_comment_end.get_or_init(|| memmem::rfind(bytes, b"*/")))?;
        CLOSER.find(bytes.get(start + 2..last + 2)?).map(|at| start + at + 4)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// A string, or a template without substitutions, with its quotes.
    Quoted(Range<usize>),
    Symbol(u8),
    End,
}

/// Looks ahead from an offset, past comments.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    source: &'a Source<'a>,
    pub(super) at: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source<'a>, at: usize) -> Self {
        Self { source, at }
    }

    pub(super) fn next(&mut self) -> Token<'a> {
        let text = self.source.text;
        let bytes = text.as_bytes();
        loop {
            let start = skip_while(bytes, self.at, |byte| byte <= b' ');
            let (end, token) = match bytes[start..] {
                [] => return Token::End,
                [b'/', b'/', ..] => (Some(line_end(bytes, start)), None),
                [b'/', b'*', ..] => (self.source.comment_end(start), None),
                [quote @ (b'\'' | b'"' | b'`'), ..] => {
                    let end = skip_quoted(bytes, start).ok();
                    let end = end.filter(|&end| quote != b'`' || !text[start..end].contains("${"));
                    (end, end.map(|end| Token::Quoted(start..end)))
                }
                [byte, ..] if is_name_byte(byte) => {
                    let end = skip_while(bytes, start, is_name_byte);
                    (Some(end), text.get(start..end).map(Token::Word))
                }
                [byte, ..] => (Some(start + 1), Some(Token::Symbol(byte))),
            };
            let Some(end) = end else { return Token::End };
            self.at = end;
            if let Some(token) = token {
                return token;
            }
        }
    }

    /// Moves past the next token only if it is `expected`.
    pub(super) fn accept(&mut self, expected: &Token<'_>) -> bool {
        let mut ahead = self.clone();
        let found = ahead.next() == *expected;
        if found {
            *self = ahead;
        }
        found
    }

    pub(super) fn quoted(&mut self) -> Option<Range<usize>> {
        match self.next() {
            Token::Quoted(span) => Some(span),
            _ => None,
        }
    }

    /// The first argument of a call, if it is a lone string. It stops after the `)` or `,`.
    pub(super) fn string_argument(&mut self) -> Option<Range<usize>> {
        self.accept(&Token::Symbol(b'(')).then_some(())?;
        let argument = self.quoted()?;
        matches!(self.next(), Token::Symbol(b')' | b',')).then_some(argument)
    }
}

/// The reference that the quoted specifier at `span` makes.
pub(super) fn specifier(text: &str, kind: ReferenceKind, span: Range<usize>) -> Reference {
    let inside = span.start + 1..span.end - 1;
    Reference::new(kind, Notation::Specifier, &text[inside.clone()], span, inside)
}
