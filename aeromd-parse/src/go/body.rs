//! Reads statements and expressions just well enough to tell local names from the package's.

use std::ops::Range;

use super::{Scanner, ends_statement};
use crate::tokens::Token::{Define, LineEnd, Symbol, Word};

/// In what nests more deeply, every name counts as a use.
const DEEPEST: usize = 200;

impl Scanner<'_, '_> {
    /// Forgets afterwards the local names that `read` declares.
    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        self.forget(outer);
        result
    }

    fn forget(&mut self, kept: usize) {
        for name in self.locals.drain(kept..) {
            self.hidden.entry(name).and_modify(|count| *count -= 1);
        }
    }

    pub(super) fn declare(&mut self, place: usize) {
        if let Some(name) = self.name(place) {
            self.locals.push(name);
            *self.hidden.entry(name).or_default() += 1;
        }
    }

    fn used(&mut self, place: usize) {
        let Word(name) = self.tokens.at(place) else { return };
        // Most names are members or locals, so those are told first.
        if self.tokens.before(place, 1) == Symbol(b'.')
            || self.hidden.get(name).is_some_and(|&count| count > 0)
            || self.name(place).is_none()
        {
            return;
        }
        let member = (self.tokens.at(place + 1) == Symbol(b'.')).then(|| self.name(place + 2));
        let first = self.uses.entry((name, member.flatten().unwrap_or_default())).or_insert(place);
        *first = place.min(*first);
    }

    pub(super) fn block(&mut self, inside: Range<usize>) {
        if self.depth > DEEPEST {
            return self.expression(inside);
        }
        let (tokens, outer, mut start) = (self.tokens, self.locals.len(), inside.start);
        while start < inside.end {
            let (first, rest) = (tokens.at(start), start..inside.end);
            let end = match first {
                Word("case" | "default") => {
                    let end = tokens.find(rest, |it| matches!(it, Symbol(b':') | LineEnd));
                    self.forget(outer);
                    self.simple(start + 1..end);
                    end
                }
                Word("if" | "for" | "switch" | "select") => self.scoped(|it| it.control(rest)),
                Word(_) if tokens.at(start + 1) == Symbol(b':') => start + 1,
                _ => {
                    let end = tokens.find(rest, ends_statement);
                    self.statement(start..end);
                    end
                }
            };
            start = end + 1;
        }
    }

    fn statement(&mut self, whole: Range<usize>) {
        let rest = whole.start + 1..whole.end;
        match self.tokens.at(whole.start) {
            Word("break" | "continue" | "goto") => {}
            Word("var" | "const") => self.specs(rest, |scanner, spec| {
                let names = scanner.names(spec.clone());
                scanner.expression(names.end..spec.end);
                names.for_each(|place| scanner.declare(place));
            }),
            Word("type") => self.specs(rest, |scanner, spec| {
                scanner.declare(spec.start);
                scanner.type_spec(spec);
            }),
            Symbol(b'{') => self.scoped(|it| it.block(it.tokens.inside(whole.start))),
            _ => self.simple(whole),
        }
    }

    /// An `if` with all its branches, a `for`, a `switch` or a `select`. Returns where it ends.
    fn control(&mut self, rest: Range<usize>) -> usize {
        let (tokens, mut header, mut place) = (self.tokens, rest.start, rest.start);
        let mut has_clauses = false;
        while place < rest.end && tokens.at(place) != LineEnd {
            let next = tokens.after(place);
            match tokens.at(place) {
                Word("if" | "for" | "switch" | "select" | "else") => header = next,
                Symbol(b';') => {
                    self.simple(header..place);
                    (header, has_clauses) = (next, true);
                }
                // Any other brace is part of a literal in the header.
                Symbol(b'{')
                    if next >= rest.end
                        || matches!(tokens.at(next), LineEnd | Word("else"))
                        || (tokens.at(next) == Symbol(b';')
                            && (has_clauses || !self.assigns(header..place))) =>
                {
                    self.simple(header..place);
                    self.scoped(|it| it.block(tokens.inside(place)));
                    if tokens.at(next) != Word("else") {
                        return next;
                    }
                    (header, has_clauses) = (next, false);
                }
                _ => {}
            }
            place = next;
        }
        self.simple(header..place.min(rest.end));
        place
    }

    /// Whether a header is a statement that more must follow.
    fn assigns(&self, header: Range<usize>) -> bool {
        let sign = self.names(header).end;
        matches!(self.tokens.at(sign), Define | Symbol(b'='))
            && !matches!(self.tokens.at(sign + 1), Word("range") | Symbol(b'='))
    }

    fn simple(&mut self, whole: Range<usize>) {
        let names = self.names(whole.clone());
        if self.tokens.at(names.end) != Define {
            return self.expression(whole);
        }
        self.expression(names.end..whole.end);
        names.for_each(|place| self.declare(place));
    }

    /// Reads expressions and types.
    pub(super) fn expression(&mut self, whole: Range<usize>) {
        if self.depth > DEEPEST {
            return whole.for_each(|place| self.used(place));
        }
        let (tokens, mut place) = (self.tokens, whole.start);
        // Whether a literal here would be a map, a slice or an array, whose keys are no fields.
        let mut is_indexed = false;
        while place < whole.end {
            let (inside, previous) = (tokens.inside(place), tokens.before(place, 1));
            let mut next = tokens.after(place);
            match tokens.at(place) {
                Word("func") => {
                    next = self.scoped(|it| it.signature(next..whole.end, !is_indexed));
                }
                Word(_) => self.used(place),
                Symbol(b'{') if previous == Word("struct") => self.scoped(|it| it.fields(inside)),
                Symbol(b'{') if previous == Word("interface") => {
                    self.scoped(|it| it.methods(inside))
                }
                Symbol(b'{') => {
                    self.scoped(|it| it.literal(inside, is_indexed));
                    is_indexed = false;
                }
                Symbol(b'[') => {
                    let follows_operand = self.name(place.wrapping_sub(1)).is_some()
                        || matches!(previous, Symbol(b')' | b']' | b'}'));
                    is_indexed |= !follows_operand;
                    self.scoped(|it| it.expression(inside));
                }
                Symbol(b'(') => {
                    is_indexed = false;
                    self.scoped(|it| it.expression(inside));
                }
                Symbol(b',' | b'=' | b':') => is_indexed = false,
                _ => {}
            }
            place = next;
        }
    }

    fn literal(&mut self, inside: Range<usize>, is_indexed: bool) {
        let tokens = self.tokens;
        for element in tokens.split(inside, |it| it == Symbol(b',')) {
            let has_field = !is_indexed && tokens.at(element.start + 1) == Symbol(b':');
            self.expression(element.start + usize::from(has_field)..element.end);
        }
    }
}
