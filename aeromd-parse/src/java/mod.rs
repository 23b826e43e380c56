//! Finds a Java file's package, its imports, the types at its top, and the first use of each name
//! that can be a type of another file.

mod complexity;
mod symbols;
mod syntax;

use std::ops::Range;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
pub(crate) use syntax::Java;

use crate::facts::{Collector, Flaw};
use crate::tokens::Token::{End, Symbol, Word};
use crate::tokens::{Lexicon, Tokens};
use crate::{ImportedName, Notation, Reference, ReferenceKind};

static LEXICON: Lexicon = Lexicon {
    long_string: ("\"\"\"", true),
    lines_end_statements: false,
    directive: None,
    openers: &["abstract", "class", "enum", "final", "import", "interface", "public", "record"],
    preprocessed: None,
};

/// No name has more parts, and no list of type parameters more tokens.
const LONGEST: usize = 256;

fn scan(text: &str, found: &mut Collector) {
    let tokens = &Tokens::new(text, &LEXICON, found);
    let (package, top, own, uses) = Default::default();
    let mut scanner = Scanner { tokens, found, package, top, own, uses };
    scanner.run();
    scanner.finish();
}

struct Scanner<'a, 's> {
    tokens: &'s Tokens<'a>,
    found: &'s mut Collector,
    package: Option<Range<usize>>,
    /// The types that the file gives to its package.
    top: Vec<ImportedName>,
    /// Those, its other types, its type parameters, and the names that it imports one by one.
    own: FxHashSet<&'a str>,
    uses: Vec<Range<usize>>,
}

impl<'a> Scanner<'a, '_> {
    fn run(&mut self) {
        let (tokens, mut place, mut nested_until) = (self.tokens, 0, 0);
        while place < tokens.len() {
            let mut next = place + 1;
            match tokens.at(place) {
                Symbol(b'{') => nested_until = tokens.after(place).max(nested_until),
                Symbol(b'<') if self.opens_type_parameters(place) => self.type_parameters(next),
                Word(_) if self.is_member(place) => {}
                Word("package") if self.package.is_none() => {
                    next = self.package.insert(self.dotted(next)).end;
                }
                Word("import") => next = self.import(place),
                Word(_) if let Some(name) = self.declared_at(next) => {
                    let span = tokens.span(next).into();
                    self.top.extend((place >= nested_until).then(|| ImportedName::new(name, span)));
                    self.own.insert(name);
                    next += 1;
                }
                Word(word) if !is_keyword(word) => {
                    let name = self.dotted(place);
                    next = name.end;
                    self.uses.extend(self.type_in(name));
                }
                _ => {}
            }
            place = next;
        }
    }

    /// Whether a word follows `.` or `::`.
    fn is_member(&self, place: usize) -> bool {
        let before = [2, 1].map(|distance| self.tokens.before(place, distance));
        matches!(before, [_, Symbol(b'.')] | [Symbol(b':'), Symbol(b':')])
            && !self.tokens.is_opener(place)
    }

    /// The name at a place, if a type is declared by it.
    fn declared_at(&self, place: usize) -> Option<&'a str> {
        let declares = match self.tokens.before(place, 1) {
            Word("class" | "interface" | "enum") => true,
            Word("record") => matches!(self.tokens.at(place + 1), Symbol(b'(' | b'<')),
            _ => false,
        };
        self.name(place).filter(|_| declares)
    }

    fn name(&self, place: usize) -> Option<&'a str> {
        match self.tokens.at(place) {
            Word(word) if !is_keyword(word) => Some(word),
            _ => None,
        }
    }

    /// The names and dots from a place on.
    fn dotted(&self, start: usize) -> Range<usize> {
        let mut end = start + usize::from(self.name(start).is_some());
        while (1..LONGEST).contains(&(end - start))
            && self.tokens.at(end) == Symbol(b'.')
            && self.name(end + 1).is_some()
        {
            end += 2;
        }
        start..end
    }

    /// The start of a dotted name, up to the first part that can be a type.
    fn type_in(&self, name: Range<usize>) -> Option<Range<usize>> {
        let tokens = self.tokens;
        let (previous, next) = (tokens.before(name.start, 1), tokens.at(name.end));
        let is_type =
            matches!(previous, Word("new" | "extends" | "implements" | "throws") | Symbol(b'@'))
                || self.name(name.end).is_some();
        let is_other = match next {
            Symbol(b'(' | b'=') => !is_type,
            Symbol(b':' | b'-' | b',') => previous == Word("case"),
            _ => false,
        };
        let mut parts = (name.start..name.end - usize::from(is_other)).step_by(2);
        let is_capital =
            |&it: &usize| self.name(it).is_some_and(|it| !it.starts_with(char::is_lowercase));
        match parts.find(is_capital) {
            Some(last) => Some(name.start..last + 1),
            None => is_type.then_some(name),
        }
    }

    fn opens_type_parameters(&self, place: usize) -> bool {
        self.declared_at(place.wrapping_sub(1)).is_some()
            || matches!(self.tokens.before(place, 1), Symbol(b';' | b'{' | b'}'))
            || matches!(self.tokens.before(place, 1), Word(word) if is_modifier(word))
    }

    fn type_parameters(&mut self, start: usize) {
        let mut depth = 0;
        for place in start..start + LONGEST {
            match self.tokens.at(place) {
                Symbol(b'<') => depth += 1,
                Symbol(b'>') if depth > 0 => depth -= 1,
                Symbol(b'>' | b'(' | b'{' | b';') | End => break,
                Word(name)
                    if depth == 0 && matches!(self.tokens.at(place - 1), Symbol(b'<' | b',')) =>
                {
                    self.own.insert(name);
                }
                _ => {}
            }
        }
    }

    /// Returns the place after it.
    fn import(&mut self, keyword: usize) -> usize {
        let tokens = self.tokens;
        let is_static = tokens.at(keyword + 1) == Word("static");
        let is_module =
            tokens.at(keyword + 1) == Word("module") && self.name(keyword + 2).is_some();
        let mut name = self.dotted(keyword + 1 + usize::from(is_static || is_module));
        if [name.end, name.end + 1].map(|it| tokens.at(it)) == [Symbol(b'.'), Symbol(b'*')] {
            name.end += 2;
        }
        let is_finished = tokens.at(name.end) == Symbol(b';');
        if !is_finished {
            self.found.flaw(Flaw::Import, tokens.span(keyword).start);
        }
        if name.len() > 1 && !is_module && tokens.at(name.end) != Symbol(b'.') {
            self.own.extend(self.name(name.end - 1));
            let import = self.reference(ReferenceKind::Import, Notation::JavaImport, name.clone());
            self.found.references.push(import);
        }
        name.end
    }

    fn reference(&self, kind: ReferenceKind, notation: Notation, name: Range<usize>) -> Reference {
        let tokens = self.tokens;
        let part = |place| match tokens.at(place) {
            Word(word) => word,
            Symbol(b'*') => "*",
            _ => ".",
        };
        let span = match name.clone().last() {
            Some(last) => tokens.span(name.start).start..tokens.span(last).end,
            None => 0..0,
        };
        Reference::new(kind, notation, SmolStr::from_iter(name.map(part)), span.clone(), span)
    }

    fn finish(mut self) {
        let package = self.package.take().unwrap_or_default();
        let clause = self.reference(ReferenceKind::Module, Notation::JavaPackage, package);
        let mut references = vec![clause.importing(std::mem::take(&mut self.top))];
        let mut seen = FxHashSet::default();
        for name in &self.uses {
            if self.name(name.start).is_some_and(|first| !self.own.contains(first)) {
                let used = self.reference(ReferenceKind::Import, Notation::JavaName, name.clone());
                references.extend(seen.insert(SmolStr::from(used.target())).then_some(used));
            }
        }
        self.found.references.append(&mut references);
    }
}

#[rustfmt::skip]
fn is_modifier(word: &str) -> bool {
    matches!(word, "abstract" | "default" | "final" | "native" | "private" | "protected" | "public"
        | "static" | "strictfp" | "synchronized" | "transient" | "volatile")
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    is_modifier(word) || matches!(word, "assert" | "boolean" | "break" | "byte" | "case" | "catch"
        | "char" | "class" | "continue" | "do" | "double" | "else" | "enum" | "extends" | "false"
        | "finally" | "float" | "for" | "if" | "implements" | "import" | "instanceof" | "int"
        | "interface" | "long" | "new" | "null" | "package" | "return" | "short" | "super" | "switch"
        | "this" | "throw" | "throws" | "true" | "try" | "void" | "while")
}
