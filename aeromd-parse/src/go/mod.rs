//! Finds what a Go file declares, what it imports, and the first use of each name that it takes
//! from another file. Every build constraint counts as true.

mod body;
mod complexity;
mod signature;
mod symbols;
mod syntax;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;
pub(crate) use syntax::Go;

use crate::facts::{Collector, Flaw};
use crate::tokens::Token::{self, LineEnd, Quoted, Symbol, Word};
use crate::tokens::{Lexicon, Tokens};
use crate::{ImportedName, Notation, Reference, ReferenceKind};

static LEXICON: Lexicon = Lexicon {
    long_string: ("`", false),
    lines_end_statements: true,
    directive: Some("//go:embed"),
    openers: &["func", "type", "var", "const", "import"],
    preprocessed: None,
};

fn scan(text: &str, found: &mut Collector) {
    let tokens = &Tokens::new(text, &LEXICON, found);
    let (package, declared, receivers, locals, hidden, uses) = Default::default();
    let mut scanner =
        Scanner { tokens, found, package, declared, receivers, locals, hidden, uses, depth: 0 };
    scanner.file();
    scanner.finish();
    for directive in &tokens.directives {
        found.references.extend(embedded(text, directive.clone()));
    }
}

struct Scanner<'a, 's> {
    tokens: &'s Tokens<'a>,
    found: &'s mut Collector,
    /// The place of the package's name.
    package: Option<usize>,
    /// The places of the names that the file gives to its package.
    declared: Vec<usize>,
    receivers: FxHashSet<&'a str>,
    /// The local names in scope, innermost last, and how often each is among them.
    locals: Vec<&'a str>,
    hidden: FxHashMap<&'a str, u32>,
    /// Where each name first stands that is not local, by it and the name after its dot.
    uses: FxHashMap<(&'a str, &'a str), usize>,
    depth: usize,
}

impl<'a> Scanner<'a, '_> {
    fn file(&mut self) {
        let (tokens, mut start) = (self.tokens, 0);
        while start < tokens.len() {
            let mut end = tokens.after(start);
            if !ends_statement(tokens.at(start)) {
                while end < tokens.len()
                    && !ends_statement(tokens.at(end))
                    && !tokens.is_opener(end)
                {
                    end = tokens.after(end);
                }
                self.scoped(|it| it.declaration(start..end));
            }
            start = end;
        }
    }

    fn declaration(&mut self, whole: Range<usize>) {
        let rest = whole.start + 1..whole.end;
        match self.tokens.at(whole.start) {
            Word("package") => {
                self.package = self.package.or(self.name(rest.start).map(|_| rest.start))
            }
            Word("import") if rest.is_empty() => self.import(rest),
            Word("import") => self.specs(rest, Self::import),
            Word("var" | "const") => self.specs(rest, |scanner, spec| {
                let names = scanner.names(spec.clone());
                scanner.declared.extend(names.clone().step_by(2));
                scanner.expression(names.end..spec.end);
            }),
            Word("type") => self.specs(rest, |scanner, spec| {
                scanner.declared.push(spec.start);
                scanner.refer(ReferenceKind::Module, Notation::GoType, spec.start);
                scanner.type_spec(spec);
            }),
            Word("func") => self.function(rest),
            _ => self.expression(whole),
        }
    }

    /// Reads what follows a keyword such as `var`: one declaration, or several in parentheses.
    fn specs(&mut self, rest: Range<usize>, read: impl Fn(&mut Self, Range<usize>)) {
        let tokens = self.tokens;
        let is_group = tokens.at(rest.start) == Symbol(b'(');
        let all = if is_group { tokens.inside(rest.start) } else { rest };
        tokens.split(all, ends_statement).for_each(|spec| read(self, spec));
    }

    fn import(&mut self, spec: Range<usize>) {
        let tokens = self.tokens;
        let alias = match tokens.at(spec.start) {
            Word(alias) => Some(alias),
            Symbol(b'.') => Some("."),
            _ => None,
        };
        let place = spec.start + usize::from(alias.is_some());
        let (Quoted(path), span) = (tokens.at(place), tokens.span(place)) else {
            return self.found.flaw(Flaw::Import, tokens.span(spec.start).start);
        };
        let inside = span.start + 1..span.end - 1;
        let alias = alias.map(|it| ImportedName::new(it, tokens.span(spec.start).into()));
        let import = Reference::new(ReferenceKind::Import, Notation::GoImport, path, span, inside);
        self.found.references.push(import.importing(Vec::from_iter(alias)));
    }

    fn function(&mut self, rest: Range<usize>) {
        let (tokens, mut place) = (self.tokens, rest.start);
        let is_method = tokens.at(place) == Symbol(b'(');
        if is_method {
            self.receiver(tokens.inside(place));
            place = tokens.after(place);
        }
        if self.name(place).is_some() {
            self.declared.extend((!is_method).then_some(place));
            place += 1;
        }
        if tokens.at(place) == Symbol(b'[') {
            self.type_parameters(tokens.inside(place));
            place = tokens.after(place);
        }
        let end = self.signature(place..rest.end, true);
        self.expression(end..rest.end);
    }

    /// As in `s *Stack[T]`, where all but `Stack` is local.
    fn receiver(&mut self, inside: Range<usize>) {
        let tokens = self.tokens;
        let arguments = tokens.find(inside.clone(), |it| it == Symbol(b'['));
        let owner = (inside.start..arguments).rev().find_map(|at| Some((at, self.name(at)?)));
        let Some((owner, name)) = owner else { return };
        if self.receivers.insert(name) {
            self.refer(ReferenceKind::Import, Notation::GoReceiver, owner);
        }
        inside.filter(|&place| place != owner).for_each(|place| self.declare(place));
    }

    /// The name at a place, unless that is a keyword or the blank.
    fn name(&self, place: usize) -> Option<&'a str> {
        match self.tokens.at(place) {
            Word(word) if word != "_" && !is_keyword(word) => Some(word),
            _ => None,
        }
    }

    /// The list of names, between commas, that a stretch starts with.
    fn names(&self, within: Range<usize>) -> Range<usize> {
        let mut end = within.start;
        while end < within.end && matches!(self.tokens.at(end), Word(word) if !is_keyword(word)) {
            end += 1;
            if self.tokens.at(end) != Symbol(b',') {
                break;
            }
            end += 1;
        }
        within.start..end.min(within.end)
    }

    fn refer(&mut self, kind: ReferenceKind, notation: Notation, place: usize) {
        let (name, span) = (self.name(place), self.tokens.span(place));
        let reference = name.map(|name| Reference::new(kind, notation, name, span.clone(), span));
        self.found.references.extend(reference);
    }

    fn finish(self) {
        let tokens = self.tokens;
        let declared = self.declared.iter().filter_map(|&at| Some((self.name(at)?, at)));
        let declared: Vec<_> = declared.collect();
        let own: FxHashSet<_> = declared.iter().map(|&(name, _)| name).collect();
        let names =
            declared.iter().map(|&(name, at)| ImportedName::new(name, tokens.span(at).into()));
        if let Some((name, place)) = self.package.and_then(|at| Some((self.name(at)?, at))) {
            let span = tokens.span(place);
            let clause = Reference::new(
                ReferenceKind::Module,
                Notation::GoPackage,
                name,
                span.clone(),
                span,
            );
            self.found.references.push(clause.importing(names.collect()));
        }
        for (&(name, member), &place) in self.uses.iter().filter(|it| !own.contains(it.0.0)) {
            let (target, last) = match member {
                "" => (name.into(), place),
                _ => (format_smolstr!("{name}.{member}"), place + 2),
            };
            let span = tokens.span(place).start..tokens.span(last).end;
            let used =
                Reference::new(ReferenceKind::Import, Notation::GoName, target, span.clone(), span);
            self.found.references.push(used);
        }
    }
}

/// The patterns of a `//go:embed`, which can be quoted.
fn embedded(text: &str, mut rest: Range<usize>) -> impl Iterator<Item = Reference> {
    std::iter::from_fn(move || {
        let written = text[rest.clone()].strip_prefix([' ', '\t'])?.trim_start();
        let (start, first) = (rest.end - written.len(), written.chars().next()?);
        let pattern = match first {
            '"' | '`' => start + 1..start + 1 + written[1..].find(first)?,
            _ => start..start + written.find([' ', '\t']).unwrap_or(written.len()),
        };
        rest.start = pattern.end + (pattern.start - start);
        Some(Reference::written(ReferenceKind::Resource, Notation::GoEmbed, text, pattern))
    })
}

fn ends_statement(token: Token<'_>) -> bool {
    matches!(token, LineEnd | Symbol(b';'))
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word, "break" | "case" | "chan" | "const" | "continue" | "default" | "defer" | "else"
        | "fallthrough" | "for" | "func" | "go" | "goto" | "if" | "import" | "interface" | "map"
        | "package" | "range" | "return" | "select" | "struct" | "switch" | "type" | "var")
}
