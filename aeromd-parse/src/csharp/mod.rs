//! Finds a C# file's namespaces with what it gives them, its `using` directives, and the first use
//! of each name that can be a type or an extension method of another file.

mod complexity;
mod lexicon;
mod symbols;
mod syntax;

use std::ops::Range;

use lexicon::{LEXICON, is_keyword, is_predefined_type};
use rustc_hash::FxHashSet;
pub(crate) use syntax::CSharp;

use crate::facts::Collector;
use crate::preprocessor::Branches;
use crate::tokens::Token::{End, Quoted, Symbol, Word};
use crate::tokens::Tokens;
use crate::{ImportedName, Notation, Reference, ReferenceKind};

/// No name has more parts, and no list of type parameters more tokens.
const LONGEST: usize = 128;
/// Deeper namespaces count as the one around them.
const DEEPEST: usize = 32;

fn scan(text: &str, found: &mut Collector) {
    let mut flaws = Collector::default();
    let tokens = &Tokens::new(text, &LEXICON, &mut flaws);
    let branches = Branches::new(text, tokens);
    // Two branches can open one bracket.
    found.first_flaw = flaws.first_flaw.filter(|_| branches.dropped.is_empty());
    let (seen, closed) = Default::default();
    let open = vec![Namespace::default()];
    let mut scanner = Scanner { tokens, branches, found, seen, open, closed, depth: 0 };
    scanner.run();
    scanner.finish();
}

#[derive(Default)]
struct Namespace {
    name: String,
    span: Range<usize>,
    /// How many braces are around its types.
    depth: usize,
    names: Vec<ImportedName>,
}

struct Scanner<'a, 's> {
    tokens: &'s Tokens<'a>,
    branches: Branches<'a>,
    found: &'s mut Collector,
    seen: FxHashSet<String>,
    open: Vec<Namespace>,
    closed: Vec<Namespace>,
    depth: usize,
}

impl<'a> Scanner<'a, '_> {
    fn run(&mut self) {
        let (tokens, mut place) = (self.tokens, 0);
        while place < tokens.len() {
            let mut next = place + 1;
            let is_at_the_top = self.open.last().is_some_and(|it| it.depth == self.depth);
            match tokens.at(place) {
                Symbol(b'{' | b'}') if self.branches.is_dropped(tokens.span(place).start) => {}
                Symbol(b'{') => self.depth += 1,
                Symbol(b'}') => {
                    self.depth = self.depth.saturating_sub(1);
                    self.closed.extend(self.open.pop_if(|it| it.depth > self.depth));
                }
                Quoted(inside)
                    if [1, 2].iter().any(|&it| tokens.before(place, it) == Word("$")) =>
                {
                    self.holes(inside, tokens.span(place).start + 1);
                }
                Word("namespace") if is_at_the_top => next = self.namespace(next),
                Word("using") if is_at_the_top => next = self.using(place),
                Word("class" | "struct" | "interface" | "enum" | "record") if is_at_the_top => {
                    self.declare(next);
                    // Only the name of a partial type leads elsewhere, to its other parts.
                    let is_partial =
                        [1, 2].iter().any(|&it| tokens.before(place, it) == Word("partial"));
                    if let Some(name) = self.word(next) {
                        if is_partial {
                            self.add(name.into(), tokens.span(next));
                        }
                        next += 1;
                    }
                }
                Word("delegate") if is_at_the_top => {
                    let end = tokens.find(next..next + LONGEST, |it| it == Symbol(b';'));
                    let list = (next..end).rfind(|&it| tokens.after(it) == end);
                    list.inspect(|&it| self.declare(self.name_before(it)));
                }
                Word("extension") if matches!(tokens.at(next), Symbol(b'(' | b'<')) => {
                    self.extension_block(next);
                }
                Word("this") if self.opens_parameters(place) => {
                    let open = (0..place).rev().take(LONGEST).find(|&it| tokens.after(it) > place);
                    open.inspect(|&it| self.declare(self.name_before(it)));
                }
                Word(word) if !is_keyword(word) => next = self.name(place),
                _ => {}
            }
            place = next;
        }
    }

    fn word(&self, place: usize) -> Option<&'a str> {
        match self.tokens.at(place) {
            Word(word) if !is_keyword(word) => Some(word),
            _ => None,
        }
    }

    /// The names and dots from a place on, and their text.
    fn dotted(&self, start: usize) -> (usize, String) {
        let (mut end, mut text) = (start + 1, String::from(self.word(start).unwrap_or_default()));
        while end - start < LONGEST
            && self.tokens.at(end) == Symbol(b'.')
            && let Some(word) = self.word(end + 1)
        {
            text.extend([".", word]);
            end += 2;
        }
        (end, text)
    }

    fn span(&self, places: Range<usize>) -> Range<usize> {
        self.tokens.span(places.start).start..self.tokens.span(places.end - 1).end
    }

    /// Whether `this` marks the receiver of an extension method.
    fn opens_parameters(&self, this: usize) -> bool {
        matches!(self.tokens.before(this, 1), Symbol(b'(' | b']') | Word("ref" | "in"))
            && matches!(self.tokens.at(this + 1), Word(word) if !matches!(word, "is" | "as"))
    }

    /// The place of the name before a list of parameters, and before any type parameters.
    fn name_before(&self, list: usize) -> usize {
        let is_generic = self.tokens.before(list, 1) == Symbol(b'>');
        let opener = (0..list).rev().take(LONGEST).find(|&it| self.tokens.at(it) == Symbol(b'<'));
        opener.filter(|_| is_generic).unwrap_or(list).saturating_sub(1)
    }

    fn declare(&mut self, place: usize) {
        if let Some((name, namespace)) = self.word(place).zip(self.open.last_mut()) {
            namespace.names.push(ImportedName::new(name, self.tokens.span(place).into()));
        }
    }

    /// Declares the members of `extension(Cart cart) { ... }`.
    fn extension_block(&mut self, start: usize) {
        let tokens = self.tokens;
        let body =
            tokens.find(start..start + LONGEST, |it| matches!(it, Symbol(b'{' | b';') | End));
        let inside = tokens.inside(body);
        let members = std::iter::successors(Some(inside.start), |&it| Some(tokens.after(it)));
        for place in members.take_while(|it| inside.contains(it)) {
            if matches!(tokens.at(place), Symbol(b'(' | b'{' | b'='))
                && self.is_declared(self.name_before(place))
            {
                self.declare(self.name_before(place));
            }
        }
    }

    /// Whether a word follows a type.
    fn is_declared(&self, place: usize) -> bool {
        match self.tokens.before(place, 1) {
            Word(word) => !is_keyword(word) || is_predefined_type(word),
            Symbol(b'>') => self.tokens.before(place, 2) != Symbol(b'='),
            Symbol(b']' | b'?') => true,
            _ => false,
        }
    }

    fn namespace(&mut self, start: usize) -> usize {
        let (end, name) = self.dotted(start);
        let outer = self.open.last().map_or("", |it| &it.name);
        let name = if outer.is_empty() { name } else { format!("{outer}.{name}") };
        let has_braces = self.tokens.at(end) == Symbol(b'{');
        if !self.branches.is_dropped(self.tokens.span(start).start) && self.open.len() < DEEPEST {
            let (span, depth) = (self.span(start..end), self.depth + usize::from(has_braces));
            self.open.push(Namespace { name, span, depth, names: Vec::new() });
        }
        end
    }

    /// Returns the place after the directive's name.
    fn using(&mut self, keyword: usize) -> usize {
        let (tokens, first) = (self.tokens, keyword + 1);
        let (marker, mut start) = match [tokens.at(first), tokens.at(first + 1)] {
            [Word("static"), _] => (Some("static"), first + 1),
            [Word(alias), Symbol(b'=')] => (Some(alias), first + 2),
            _ => (None, first),
        };
        if [tokens.at(start), tokens.at(start + 1)] == [Word("global"), Symbol(b':')] {
            start += 3;
        }
        let (end, target) = self.dotted(start);
        if target.is_empty() || !matches!(tokens.at(end), Symbol(b';' | b'<')) {
            return first;
        }
        let notation = match tokens.before(keyword, 1) {
            Word("global") => Notation::CSharpGlobalUsing,
            _ => Notation::CSharpUsing,
        };
        let (span, marker) = (
            self.span(start..end),
            marker.map(|it| ImportedName::new(it, tokens.span(first).into())),
        );
        let using = Reference::new(ReferenceKind::Import, notation, target, span.clone(), span);
        self.found.references.push(using.importing(Vec::from_iter(marker)));
        end
    }

    /// Returns the place after what it has read.
    fn name(&mut self, start: usize) -> usize {
        let tokens = self.tokens;
        let word = self.word(start).unwrap_or_default();
        let is_called = |place| matches!(tokens.at(place + 1), Symbol(b'(' | b'<'));
        if tokens.before(start, 1) == Symbol(b'.') {
            if is_called(start) {
                self.add(format!(".{word}"), tokens.span(start));
            }
            return start + 1;
        }
        let (mut end, mut name) = self.dotted(start);
        let can_be_made =
            matches!(tokens.before(start, 1), Word("new") | Symbol(b'[' | b',' | b':'));
        let is_other = match tokens.at(end) {
            Symbol(b'(') => !can_be_made,
            Symbol(b'=') => true,
            Symbol(b'{' | b';' | b',' | b')') => end == start + 1 && self.is_declared(start),
            _ => false,
        };
        if is_other {
            name.truncate(name.rfind('.').unwrap_or(0));
            end = (end - 1).saturating_sub(1);
        }
        if !name.is_empty() && !word.starts_with(|c: char| c.is_lowercase() || "_$".contains(c)) {
            self.add(name, self.span(start..end));
        }
        start + 1
    }

    /// The types that stand before a dot in the holes of an interpolated string.
    fn holes(&mut self, inside: &str, offset: usize) {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        for (brace, _) in inside.match_indices('{') {
            let rest = &inside[brace + 1..];
            let word = &rest[..rest.find(|c| !is_in_name(c)).unwrap_or(0)];
            if word.starts_with(char::is_uppercase) && rest[word.len()..].starts_with('.') {
                self.add(word.into(), offset + brace + 1..offset + brace + 1 + word.len());
            }
        }
    }

    fn add(&mut self, name: String, span: Range<usize>) {
        if !self.seen.contains(&name) {
            let (kind, notation) = (ReferenceKind::Import, Notation::CSharpName);
            self.found.references.push(Reference::new(kind, notation, &*name, span.clone(), span));
            self.seen.insert(name);
        }
    }

    fn finish(self) {
        for Namespace { name, span, names, .. } in self.open.into_iter().chain(self.closed) {
            let (kind, notation) = (ReferenceKind::Module, Notation::CSharpNamespace);
            let clause = Reference::new(kind, notation, name, span.clone(), span);
            self.found.references.push(clause.importing(names));
        }
    }
}
