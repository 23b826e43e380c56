//! Reads the lists in which names are declared beside types: parameters, fields and methods.

use std::ops::Range;

use super::{Scanner, ends_statement, is_keyword};
use crate::tokens::Token::{Quoted, Symbol, Word};

impl Scanner<'_, '_> {
    /// Reads parameters, results and, if it can have one, a body. Returns the place after them.
    pub(super) fn signature(&mut self, rest: Range<usize>, can_have_body: bool) -> usize {
        let tokens = self.tokens;
        if tokens.at(rest.start) != Symbol(b'(') {
            return rest.start;
        }
        let mut names = self.parameters(tokens.inside(rest.start));
        let results = tokens.after(rest.start);
        let end = self.type_end(results..rest.end);
        if tokens.at(results) == Symbol(b'(') {
            names.extend(self.parameters(tokens.inside(results)));
        } else {
            self.expression(results..end);
        }
        if !can_have_body || end >= rest.end || tokens.at(end) != Symbol(b'{') {
            return end;
        }
        names.into_iter().for_each(|place| self.declare(place));
        self.block(tokens.inside(end));
        tokens.after(end)
    }

    /// Reads the types, and returns the places of the names. Either all have one or none has.
    fn parameters(&mut self, inside: Range<usize>) -> Vec<usize> {
        let tokens = self.tokens;
        let each = || tokens.split(inside.clone(), |it| it == Symbol(b','));
        let are_named = each().any(|it| self.is_named(it));
        each().for_each(|it| self.expression(it.start + usize::from(are_named)..it.end));
        each().filter(|_| are_named).map(|it| it.start).collect()
    }

    pub(super) fn type_parameters(&mut self, inside: Range<usize>) {
        let each = self.tokens.split(inside.clone(), |it| it == Symbol(b','));
        each.for_each(|parameter| self.declare(parameter.start));
        self.expression(inside);
    }

    /// Reads what follows the name of a type.
    pub(super) fn type_spec(&mut self, spec: Range<usize>) {
        let (tokens, mut place) = (self.tokens, spec.start + 1);
        self.scoped(|scanner| {
            // The length of an array has an operator where a parameter has a constraint.
            if tokens.at(place) == Symbol(b'[')
                && matches!(tokens.at(place + 1), Word(_))
                && matches!(tokens.at(place + 2), Word(_) | Symbol(b',' | b'~' | b'['))
            {
                scanner.type_parameters(tokens.inside(place));
                place = tokens.after(place);
            }
            scanner.expression(place..spec.end);
        });
    }

    pub(super) fn fields(&mut self, inside: Range<usize>) {
        for field in self.tokens.split(inside, ends_statement) {
            let names = self.names(field.clone());
            let is_named = names.len() > 1 || self.is_named(field.clone());
            self.expression(if is_named { names.end..field.end } else { field });
        }
    }

    pub(super) fn methods(&mut self, inside: Range<usize>) {
        let tokens = self.tokens;
        for element in tokens.split(inside, ends_statement) {
            if tokens.at(element.start + 1) == Symbol(b'(') {
                self.signature(element.start + 1..element.end, false);
            } else {
                self.expression(element);
            }
        }
    }

    /// Whether a name stands before the type, as in `a []T` and not in `a[T]` or `a.T`.
    fn is_named(&self, element: Range<usize>) -> bool {
        let (tokens, second) = (self.tokens, element.start + 1);
        let is_type_at = |place: usize| {
            place < element.end && !matches!(tokens.at(place), Quoted(_) | Symbol(b'.'))
        };
        matches!(tokens.at(element.start), Word(word) if !is_keyword(word))
            && is_type_at(second)
            && (tokens.at(second) != Symbol(b'[') || is_type_at(tokens.after(second)))
    }

    /// Where the type ends that a stretch starts with, if it starts with one.
    fn type_end(&self, within: Range<usize>) -> usize {
        let (tokens, mut place) = (self.tokens, within.start);
        while place < within.end {
            place = match tokens.at(place) {
                Symbol(b'*' | b'<' | b'-' | b'[') | Word("chan" | "map") => tokens.after(place),
                Word("func") => tokens.after(place + 1),
                Word("struct" | "interface") => return tokens.after(place + 1).min(within.end),
                Symbol(b'(') => return tokens.after(place),
                Word(_) => {
                    let end = place + if tokens.at(place + 1) == Symbol(b'.') { 3 } else { 1 };
                    let end = if tokens.at(end) == Symbol(b'[') { tokens.after(end) } else { end };
                    return end.min(within.end);
                }
                _ => break,
            };
        }
        place.min(within.end).max(within.start)
    }
}
