//! Finds the imports of JavaScript and TypeScript. Of the rest of the language it knows only
//! what can hide or fake one: comments, strings, templates, regular expressions and JSX.

mod bindings;
mod calls;
mod complexity;
mod imports;
mod jsdoc;
mod jsx;
mod repairs;
mod skip;
mod statements;
mod symbols;
mod syntax;
mod tokens;

use crate::Dialect;
use crate::bytes::{is_name_byte, line_end, skip_escape, skip_quoted, skip_while};
use crate::facts::{Collector, Flaw};
use crate::marks::Marks;
pub(crate) use syntax::JavaScript;
use tokens::Source;

fn scan(text: &str, dialect: Dialect, found: &mut Collector) {
    // A no-break space is white space here. Two plain ones take the same bytes.
    let spaced = memchr::memmem::find(text.as_bytes(), "\u{a0}".as_bytes())
        .map(|_| text.replace('\u{a0}', "  "));
    let text = spaced.as_deref().unwrap_or(text);
    let has_jsx = matches!(dialect, Dialect::JavaScript | Dialect::Tsx);
    let mut scanner = Scanner {
        source: &Source::new(text),
        bytes: text.as_bytes(),
        marks: Marks::new(text.as_bytes()),
        dialect,
        at: if text.starts_with("#!") { line_end(text.as_bytes(), 0) } else { 0 },
        previous: Previous::Operator,
        open: Vec::new(),
        guesses: jsx::Guesses::new(has_jsx, text.len()),
        no_regex_before: 0,
        function: None,
        is_bundle: false,
        found,
    };
    scanner.run();
}

/// The last token, as far as it decides what the next one means.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    /// An expression just ended, so `/` divides and `<` compares.
    Value,
    /// An expression may start, so `/` opens a regular expression and `<` an element.
    Operator,
    /// A property or a declared name follows, whatever it is called.
    NameFollows,
    /// `if`, `while` and their like: a statement starts after the parentheses.
    Condition,
    Await,
    Typeof,
}

impl Previous {
    fn allows_expression(self) -> bool {
        !matches!(self, Self::Value | Self::NameFollows)
    }
}

/// Something that has been opened and not yet closed.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Parenthesis,
    Condition,
    Bracket,
    Brace,
    Substitution,
    JsxTag,
    JsxChildren,
}

struct Scanner<'a> {
    source: &'a Source<'a>,
    bytes: &'a [u8],
    marks: Marks<'a>,
    dialect: Dialect,
    at: usize,
    previous: Previous,
    /// Nesting lives here and not on the call stack, so no depth overflows it.
    open: Vec<(Open, usize)>,
    guesses: jsx::Guesses,
    /// A `/` before this offset was searched in vain for its partner.
    no_regex_before: usize,
    /// The place in `open` and the offset of the outermost function body, which may have closed since.
    function: Option<(usize, usize)>,
    /// Whether it has shown itself to be a bundle, whose `require` looks in the file itself.
    is_bundle: bool,
    found: &'a mut Collector,
}

impl Scanner<'_> {
    fn run(&mut self) {
        loop {
            let advanced = match self.innermost() {
                Some(Open::JsxTag) => self.jsx_tag(),
                Some(Open::JsxChildren) => self.jsx_children(),
                _ => self.code(),
            };
            if advanced.is_none() && !self.retract_guess() {
                break;
            }
        }
        if let Some(&(_, offset)) = self.open.last() {
            self.found.flaw(Flaw::Bracket, offset);
        }
    }

    fn innermost(&self) -> Option<Open> {
        self.open.last().map(|&(open, _)| open)
    }

    /// Scans code until JSX starts or resumes. It is `None` at the end of the text.
    fn code(&mut self) -> Option<()> {
        let mut mark = self.approach_mark();
        loop {
            if self.at > mark {
                mark = self.approach_mark();
            }
            let start = skip_while(self.bytes, self.at, |byte| byte <= b' ');
            self.at = start;
            let byte = *self.bytes.get(start)?;
            if is_name_byte(byte) {
                self.word();
                continue;
            }
            self.at += 1;
            let next = self.bytes.get(self.at).copied();
            self.previous = match byte {
                b'(' if self.previous == Previous::Condition => self.enter(Open::Condition),
                b'(' => self.enter(Open::Parenthesis),
                b'[' => self.enter(Open::Bracket),
                b'{' => self.open_brace(start),
                b')' | b']' => self.close_bracket(byte),
                b'}' => {
                    self.previous = self.close_brace();
                    return Some(());
                }
                b'.' if next == Some(b'.') => self.take_rest(b'.', Previous::Operator),
                b'.' | b'#' => Previous::NameFollows,
                b'\'' | b'"' => self.string(start),
                b'`' => self.template(),
                b'/' => self.slash(start, next),
                b'<' if next == Some(b'<') => self.take_rest(b'<', Previous::Operator),
                b'<' if self.previous.allows_expression() && self.guess_element(start) => {
                    return Some(());
                }
                // `i++ / 2` and TypeScript's `x! / 2` still divide.
                b'+' | b'-' if next == Some(byte) => self.take_rest(byte, self.previous),
                b'!' if next != Some(b'=') && self.touches_a_value(start) => Previous::Value,
                b'\\' => {
                    self.at = skip_escape(self.bytes, start);
                    Previous::Value
                }
                _ => Previous::Operator,
            };
        }
    }

    fn word(&mut self) {
        let start = self.at;
        self.at = skip_while(self.bytes, start, is_name_byte);
        if self.previous == Previous::NameFollows {
            self.previous = Previous::Value;
            return;
        }
        self.previous = match &self.bytes[start..self.at] {
            b"import" => self.import(start),
            b"export" => self.export(),
            b"require" => self.require(start),
            b"URL" => self.url(),
            b"vi" | b"jest" => self.mock(),
            b"if" | b"while" | b"for" | b"with" | b"switch" | b"catch" => Previous::Condition,
            b"await" if self.previous == Previous::Condition => Previous::Condition,
            b"await" => Previous::Await,
            b"typeof" => Previous::Typeof,
            b"function" => Previous::NameFollows,
            b"return" | b"case" | b"default" | b"delete" | b"do" | b"else" | b"in" | b"of"
            | b"instanceof" | b"throw" | b"void" | b"yield" | b"try" | b"finally" => {
                Previous::Operator
            }
            _ => Previous::Value,
        };
    }

    fn take_rest(&mut self, byte: u8, then: Previous) -> Previous {
        self.at = skip_while(self.bytes, self.at, |next| next == byte);
        then
    }

    fn touches_a_value(&self, at: usize) -> bool {
        self.previous == Previous::Value && self.bytes[..at].last().is_some_and(|&byte| byte > b' ')
    }

    fn enter(&mut self, open: Open) -> Previous {
        self.open.push((open, self.at - 1));
        Previous::Operator
    }

    /// A brace after a value or an arrow opens the body of a function or a class.
    fn open_brace(&mut self, at: usize) -> Previous {
        if !self.is_in_function() && (self.previous == Previous::Value || self.follows_arrow(at)) {
            self.function = Some((self.open.len(), at));
        }
        self.enter(Open::Brace)
    }

    fn is_in_function(&self) -> bool {
        self.function
            .is_some_and(|(depth, at)| self.open.get(depth).is_some_and(|open| open.1 == at))
    }

    fn follows_arrow(&self, at: usize) -> bool {
        self.bytes[..at].trim_ascii_end().ends_with(b"=>")
    }

    fn close_bracket(&mut self, closer: u8) -> Previous {
        let closes = |&mut (open, _): &mut (Open, usize)| match open {
            Open::Parenthesis | Open::Condition => closer == b')',
            other => other == Open::Bracket && closer == b']',
        };
        match self.open.pop_if(closes) {
            Some((Open::Condition, _)) => Previous::Operator,
            Some(_) => Previous::Value,
            None => {
                self.found.flaw(Flaw::Bracket, self.at - 1);
                Previous::Value
            }
        }
    }

    /// A brace also closes the brackets left open inside it.
    fn close_brace(&mut self) -> Previous {
        while let Some((open, offset)) = self.open.pop() {
            match open {
                Open::Brace => return Previous::Operator,
                Open::Substitution => return self.template(),
                _ => self.found.flaw(Flaw::Bracket, offset),
            }
        }
        self.found.flaw(Flaw::Bracket, self.at - 1);
        Previous::Operator
    }

    fn string(&mut self, start: usize) -> Previous {
        self.at = skip_quoted(self.bytes, start).unwrap_or_else(|line_end| {
            self.found.flaw(Flaw::String, start);
            line_end
        });
        Previous::Value
    }

    /// Skips template text, to its end or its next substitution.
    fn template(&mut self) -> Previous {
        let mut at = self.at;
        while let Some(found) = memchr::memchr3(b'`', b'$', b'\\', &self.bytes[at..]) {
            at += found;
            match self.bytes[at..] {
                [b'`', ..] => {
                    self.at = at + 1;
                    return Previous::Value;
                }
                [b'$', b'{', ..] => {
                    self.at = at + 2;
                    return self.enter(Open::Substitution);
                }
                [b'\\', ..] => at = skip_escape(self.bytes, at),
                _ => at += 1,
            }
        }
        self.found.flaw(Flaw::String, self.at - 1);
        // No template can end from here on, so none of the open ones is searched again.
        self.open.iter_mut().for_each(|(open, _)| {
            if *open == Open::Substitution {
                *open = Open::Brace;
            }
        });
        Previous::Value
    }

    fn slash(&mut self, start: usize, next: Option<u8>) -> Previous {
        match next {
            Some(b'/') => self.line_comment(start),
            Some(b'*') => self.block_comment(start),
            _ if self.previous.allows_expression() && self.regex(start) => return Previous::Value,
            _ => return Previous::Operator,
        }
        self.previous
    }

    fn block_comment(&mut self, start: usize) {
        let Some(end) = self.source.comment_end(start) else {
            return self.found.flaw(Flaw::Comment, start);
        };
        if self.bytes[start..end].starts_with(b"/**") {
            jsdoc::scan(self.source.text, start..end, &mut self.found.references);
        }
        self.at = end;
    }

    fn regex(&mut self, start: usize) -> bool {
        if start < self.no_regex_before {
            return false;
        }
        let (mut at, mut in_class) = (start + 1, false);
        while let Some(byte) = self.bytes.get(at).filter(|byte| !matches!(byte, b'\n' | b'\r')) {
            match byte {
                b'/' if !in_class => {
                    self.at = at + 1;
                    return true;
                }
                b'\\' => at += 1,
                b'[' => in_class = true,
                b']' => in_class = false,
                _ => {}
            }
            at += 1;
        }
        self.no_regex_before = at;
        false
    }
}
