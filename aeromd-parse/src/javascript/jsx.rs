//! Skips JSX, whose text may hold quotes, `/*` and the word `import`.
//!
//! A `<` where an expression can start opens an element, or type parameters as in
//! `<T,>(x: T) => x`. We guess an element. If what follows cannot be JSX, we go back and read it
//! as code, which also recovers from an element that is half-typed.

use super::{Open, Previous, Scanner};
use crate::bytes::{is_name_byte, line_end, skip_while};
use crate::facts::Flaw;

/// The elements that have been guessed and have not closed yet.
pub(super) struct Guesses {
    pending: Vec<Guess>,
    /// Bytes that may still be read a second time. At zero we stop guessing, so time stays linear.
    allowance: usize,
}

struct Guess {
    start: usize,
    depth: usize,
    references: usize,
    first_flaw: Option<(Flaw, usize)>,
}

impl Guesses {
    pub(super) fn new(has_jsx: bool, text_length: usize) -> Self {
        Self { pending: Vec::new(), allowance: if has_jsx { text_length * 8 + 65_536 } else { 0 } }
    }
}

impl Scanner<'_> {
    pub(super) fn guess_element(&mut self, start: usize) -> bool {
        let could_be_tag = self.bytes.get(self.at).is_some_and(|&b| b == b'>' || is_name_byte(b));
        if !could_be_tag || self.guesses.allowance == 0 {
            return false;
        }
        self.guesses.pending.push(Guess {
            start,
            depth: self.open.len(),
            references: self.found.references.len(),
            first_flaw: self.found.first_flaw,
        });
        self.enter(Open::JsxTag);
        true
    }

    /// Goes back to the innermost guess, if there is one, and takes its `<` for an operator.
    pub(super) fn retract_guess(&mut self) -> bool {
        let Guesses { pending, allowance } = &mut self.guesses;
        let Some(innermost) = pending.pop() else { return false };
        *allowance = allowance.saturating_sub(self.at - innermost.start);
        let outermost = if *allowance == 0 { pending.drain(..).next() } else { None };
        let guess = outermost.unwrap_or(innermost);

        self.at = guess.start + 1;
        self.previous = Previous::Operator;
        self.open.truncate(guess.depth);
        self.found.references.truncate(guess.references);
        self.found.first_flaw = guess.first_flaw;
        if *allowance == 0 {
            self.found.flaw(Flaw::Bracket, guess.start);
        }
        true
    }

    /// Takes one step inside an opening tag. It is `None` if this cannot be a tag.
    pub(super) fn jsx_tag(&mut self) -> Option<()> {
        let is_plain = |byte| byte <= b' ' || is_name_byte(byte) || b"-.:=".contains(&byte);
        let start = skip_while(self.bytes, self.at, is_plain);
        self.at = start;
        match self.bytes[start..] {
            [quote @ (b'"' | b'\''), ..] => self.skip_past(start + 1, quote)?,
            [b'/', b'/', ..] => self.at = line_end(self.bytes, start),
            [b'/', b'*', ..] => self.at = self.source.comment_end(start)?,
            [b'/', ..] => {
                let end = skip_while(self.bytes, start + 1, |byte| byte <= b' ');
                (self.bytes.get(end) == Some(&b'>')).then_some(())?;
                self.at = end + 1;
                self.close_element();
            }
            [b'>', ..] => {
                self.at += 1;
                self.open.last_mut()?.0 = Open::JsxChildren;
            }
            [b'{', ..] => self.enter_expression(),
            [b'<', ..] => self.skip_type_arguments()?,
            _ => return None,
        }
        Some(())
    }

    /// Takes one step between an element's tags. It is `None` if this cannot be JSX text.
    pub(super) fn jsx_children(&mut self) -> Option<()> {
        let start = skip_while(self.bytes, self.at, |byte| !b"<{}=".contains(&byte));
        self.at = start;
        match self.bytes[start..] {
            [] | [b'}', ..] | [b'=', b'>', ..] => return None,
            [b'{', ..] => self.enter_expression(),
            [b'<', b'/', ..] => {
                self.skip_past(start, b'>')?;
                self.close_element();
            }
            [b'<', ..] => {
                self.at += 1;
                self.enter(Open::JsxTag);
            }
            _ => self.at += 1,
        }
        Some(())
    }

    fn enter_expression(&mut self) {
        self.at += 1;
        self.previous = self.enter(Open::Brace);
    }

    fn close_element(&mut self) {
        self.open.pop();
        self.guesses.pending.pop_if(|guess| guess.depth == self.open.len());
        self.previous = Previous::Value;
    }

    /// A failed search moves to the end, so that going back is charged for it.
    fn skip_past(&mut self, from: usize, byte: u8) -> Option<()> {
        let found = memchr::memchr(byte, &self.bytes[from..]);
        self.at = found.map_or(self.bytes.len(), |at| from + at + 1);
        found.map(drop)
    }

    /// As in `<List<Map<K, () => V>> />`.
    fn skip_type_arguments(&mut self) -> Option<()> {
        let mut depth = 0_usize;
        loop {
            match self.bytes[self.at..] {
                [] => return None,
                [b'<', b'/', ..] => return None,
                [b'<', ..] => depth += 1,
                [b'=', b'>', ..] => self.at += 1,
                [b'>', ..] => depth -= 1,
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                return Some(());
            }
        }
    }
}
