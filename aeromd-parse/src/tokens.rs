//! The tokens of a language with braces, as one list in which each bracket knows where it closes.

use std::ops::Range;

use crate::bytes::{is_name_byte, line_end, skip_escape, skip_quoted, skip_while};
use crate::facts::{Collector, Flaw};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// A name or a keyword.
    Word(&'a str),
    /// What stands between a literal's quotes.
    Quoted(&'a str),
    Number,
    /// `:=`.
    Define,
    Ellipsis,
    /// A line break that ends a statement.
    LineEnd,
    Symbol(u8),
    End,
}

/// The offset after a string, or `Err` with the place at which to go on if it is not closed.
pub(crate) type SkipString = fn(&[u8], usize) -> Result<usize, usize>;

/// What the languages do differently.
pub(crate) struct Lexicon {
    /// What opens and closes a string of several lines, and whether a backslash escapes in it and
    /// in a preprocessor's directive.
    pub(crate) long_string: (&'static str, bool),
    pub(crate) lines_end_statements: bool,
    /// The start of the comments that the compiler reads.
    pub(crate) directive: Option<&'static str>,
    /// The words that, unindented, start a declaration at the top of a file.
    pub(crate) openers: &'static [&'static str],
    /// For a language with a preprocessor, what finds the end of the string that a `"` opens.
    pub(crate) preprocessed: Option<SkipString>,
}

struct Entry<'a> {
    token: Token<'a>,
    start: u32,
    /// For a bracket that opens, the place of the first token that is not inside it.
    close: u32,
}

pub(crate) struct Tokens<'a> {
    text: &'a str,
    lexicon: &'static Lexicon,
    entries: Vec<Entry<'a>>,
    /// The rest of the line of each directive, or all of a preprocessor's.
    pub(crate) directives: Vec<Range<usize>>,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a str, lexicon: &'static Lexicon, found: &mut Collector) -> Self {
        let entries = Vec::with_capacity(text.len() / 6);
        let mut tokens = Self { text, lexicon, entries, directives: Vec::new() };
        let is_balanced = tokens.read(found);
        if !is_balanced && let Some(unmatched) = tokens.pair_broken_brackets() {
            found.flaw(Flaw::Bracket, tokens.span(unmatched).start);
        }
        tokens
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn at(&self, place: usize) -> Token<'a> {
        self.entries.get(place).map_or(Token::End, |entry| entry.token)
    }

    /// The token so many places earlier.
    pub(crate) fn before(&self, place: usize, distance: usize) -> Token<'a> {
        place.checked_sub(distance).map_or(Token::End, |place| self.at(place))
    }

    /// The bytes of a word, or of a one-line literal with its quotes.
    pub(crate) fn span(&self, place: usize) -> Range<usize> {
        let start = self.entries.get(place).map_or(self.text.len(), |it| it.start as usize);
        match self.at(place) {
            Token::Word(word) => start..start + word.len(),
            Token::Quoted(inside) => start..start + inside.len() + 2,
            Token::Symbol(_) => start..start + 1,
            _ => start..start,
        }
    }

    /// The places inside the bracket that opens here.
    pub(crate) fn inside(&self, place: usize) -> Range<usize> {
        let close = self.entries.get(place).map_or(0, |it| it.close as usize);
        place + 1..close.max(place + 1)
    }

    /// The place after a token, or after all of the bracket that it opens.
    pub(crate) fn after(&self, place: usize) -> usize {
        let Some(closer) = closer(self.at(place)) else { return place + 1 };
        let end = self.inside(place).end;
        end + usize::from(self.at(end) == closer)
    }

    /// The first place in a stretch, outside its brackets, whose token fits. Otherwise its end.
    pub(crate) fn find(&self, within: Range<usize>, fits: impl Fn(Token<'a>) -> bool) -> usize {
        let mut place = within.start;
        while place < within.end && !fits(self.at(place)) {
            place = self.after(place);
        }
        place.min(within.end)
    }

    /// The stretches between separators, of which none is empty.
    pub(crate) fn split(
        &self,
        mut within: Range<usize>,
        is_separator: fn(Token<'_>) -> bool,
    ) -> impl Iterator<Item = Range<usize>> {
        let parts = std::iter::from_fn(move || {
            let part = within.start..self.find(within.clone(), is_separator);
            let is_left = !within.is_empty();
            within.start = part.end + 1;
            is_left.then_some(part)
        });
        parts.filter(|part| !part.is_empty())
    }

    /// Whether a token starts both its line and a declaration.
    pub(crate) fn is_opener(&self, place: usize) -> bool {
        matches!(self.at(place), Token::Word(word)
            if self.text[..self.span(place).start].ends_with(['\n', '\r'])
                && self.lexicon.openers.contains(&word))
    }

    /// Returns whether every bracket has found its partner.
    fn read(&mut self, found: &mut Collector) -> bool {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let (fence, has_escapes) = self.lexicon.long_string;
        // What has no closer once has none later, so no search is made twice.
        let (mut comments_close, mut strings_close) = (true, true);
        let (mut start, mut open, mut is_balanced) = (0, Vec::<(u32, u8)>::new(), true);
        while let Some(&byte) = bytes.get(start) {
            let mut unclosed = |flaw| {
                found.flaw(flaw, start);
                (None, line_end(bytes, start))
            };
            let (token, end) = match byte {
                b'\n' | b'\r' => (self.ends_statement().then_some(Token::LineEnd), start + 1),
                ..=b' ' => (None, skip_while(bytes, start + 1, |it| matches!(it, b' ' | b'\t'))),
                b'(' | b'[' | b'{' => {
                    // In ASCII a closer is one or two after its opener.
                    open.push((self.len() as u32, byte + 1 + u8::from(byte != b'(')));
                    (Some(Token::Symbol(byte)), start + 1)
                }
                b')' | b']' | b'}' => {
                    match open.pop().filter(|&(_, closer)| closer == byte) {
                        Some((opener, _)) => {
                            self.entries[opener as usize].close = self.len() as u32
                        }
                        None => is_balanced = false,
                    }
                    (Some(Token::Symbol(byte)), start + 1)
                }
                b'0'..=b'9' => {
                    let has_separators = self.lexicon.preprocessed.is_some();
                    let end = skip_while(bytes, start, |it| {
                        it == b'.' || is_name_byte(it) || (has_separators && it == b'\'')
                    });
                    (Some(Token::Number), end)
                }
                _ if is_name_byte(byte) => {
                    let end = skip_while(bytes, start, is_name_byte);
                    (Some(Token::Word(&text[start..end])), end)
                }
                b'/' if text[start..].starts_with("//") => (None, self.line_comment(start)),
                b'/' if text[start..].starts_with("/*") => {
                    let length = comments_close.then(|| text[start + 2..].find("*/")).flatten();
                    comments_close = length.is_some();
                    length.map_or_else(|| unclosed(Flaw::Comment), |it| (None, start + it + 4))
                }
                b'#' if self.lexicon.preprocessed.is_some() && starts_a_line(text, start) => {
                    let end = directive_end(bytes, start, has_escapes);
                    self.directives.push(start..end);
                    (None, end)
                }
                b'"' if let Some(skip) = self.lexicon.preprocessed => match skip(bytes, start) {
                    Ok(end) => (Some(Token::Quoted(&text[start + 1..end - 1])), end),
                    Err(end) => (unclosed(Flaw::String).0, end),
                },
                b'"' | b'`' if text[start..].starts_with(fence) => {
                    let inside = start + fence.len();
                    let end = strings_close.then(|| fence_after(bytes, inside, fence, has_escapes));
                    strings_close = end.flatten().is_some();
                    match end.flatten() {
                        Some(end) => (Some(Token::Quoted(&text[inside..end])), end + fence.len()),
                        None => unclosed(Flaw::String),
                    }
                }
                b'"' | b'\'' => match skip_quoted(bytes, start) {
                    Ok(end) => (Some(Token::Quoted(&text[start + 1..end - 1])), end),
                    Err(_) => unclosed(Flaw::String),
                },
                b':' if text[start..].starts_with(":=") => (Some(Token::Define), start + 2),
                b'.' if text[start..].starts_with("...") => (Some(Token::Ellipsis), start + 3),
                _ => (Some(Token::Symbol(byte)), start + 1),
            };
            if let Some(token) = token {
                self.entries.push(Entry { token, start: start as u32, close: 0 });
            }
            start = end;
        }
        is_balanced && open.is_empty()
    }

    fn line_comment(&mut self, start: usize) -> usize {
        let end = line_end(self.text.as_bytes(), start);
        let rest = self.lexicon.directive.and_then(|it| self.text[start..end].strip_prefix(it));
        self.directives.extend(rest.map(|rest| end - rest.len()..end));
        end
    }

    fn ends_statement(&self) -> bool {
        self.lexicon.lines_end_statements
            && match self.before(self.len(), 1) {
                Token::Word(_) | Token::Quoted(_) | Token::Number => true,
                Token::Symbol(b')' | b']' | b'}') => true,
                sign @ Token::Symbol(b'+' | b'-') => self.before(self.len(), 2) == sign,
                _ => false,
            }
    }

    /// Returns the first bracket with no partner. A declaration closes all that is open, so that it
    /// is not taken for a part of the one before.
    fn pair_broken_brackets(&mut self) -> Option<usize> {
        let (mut open, mut unmatched) = (Vec::<usize>::new(), None);
        for place in 0..=self.len() {
            let token = self.at(place);
            let is_closer = matches!(token, Token::Symbol(b')' | b']' | b'}'));
            if is_closer || token == Token::End || self.is_opener(place) {
                let is_weak = matches!(token, Token::Symbol(b')' | b']'));
                let mut is_paired = !is_closer;
                while let Some(last) = open.pop_if(|it| !is_weak || self.closes(place, *it)) {
                    self.entries[last].close = place as u32;
                    if self.closes(place, last) {
                        is_paired = true;
                        break;
                    }
                    unmatched.get_or_insert(last);
                }
                unmatched = unmatched.or((!is_paired).then_some(place));
            } else if closer(token).is_some() {
                open.push(place);
            }
        }
        unmatched
    }

    fn closes(&self, place: usize, opener: usize) -> bool {
        closer(self.at(opener)) == Some(self.at(place))
    }
}

fn starts_a_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches([' ', '\t', '\x0c']);
    before.is_empty()
        || (before.ends_with(['\n', '\r'])
            && !before.trim_end_matches(['\n', '\r']).ends_with('\\'))
}

/// The end of the directive at `at`. If it `continues`, a backslash or a comment carries it on.
fn directive_end(bytes: &[u8], mut at: usize, continues: bool) -> usize {
    loop {
        at = match &bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return at,
            _ if !continues => line_end(bytes, at),
            [b'\\', ..] => skip_escape(bytes, at),
            [b'/', b'/', ..] => line_end(bytes, at),
            [b'/', b'*', rest @ ..] => {
                memchr::memmem::find(rest, b"*/").map_or(bytes.len(), |it| at + it + 4)
            }
            [b'"' | b'\'', ..] => skip_quoted(bytes, at).unwrap_or_else(|end| end),
            _ => at + 1,
        };
    }
}

fn closer(opener: Token<'_>) -> Option<Token<'static>> {
    match opener {
        Token::Symbol(b'(') => Some(Token::Symbol(b')')),
        Token::Symbol(b'[') => Some(Token::Symbol(b']')),
        Token::Symbol(b'{') => Some(Token::Symbol(b'}')),
        _ => None,
    }
}

fn fence_after(bytes: &[u8], mut at: usize, fence: &str, has_escapes: bool) -> Option<usize> {
    let fence = fence.as_bytes();
    loop {
        at += memchr::memchr2(fence[0], b'\\', bytes.get(at..)?)?;
        if bytes[at..].starts_with(fence) {
            return Some(at);
        }
        at = if has_escapes && bytes[at] == b'\\' { skip_escape(bytes, at) } else { at + 1 };
    }
}
