//! Reads what follows the words `import`, `export` and `require`.

use std::ops::Range;

use super::tokens::Token::{Quoted, Symbol, Word};
use super::tokens::{Tokens, specifier};
use super::{Previous, Scanner, bindings};
use crate::facts::Flaw;
use crate::{Dialect, ReferenceKind};

/// What stands between `import` or `export` and the specifier.
#[derive(Default)]
struct Clause {
    has_types: bool,
    has_values: bool,
}

impl<'a> Scanner<'a> {
    pub(super) fn import(&mut self, start: usize) -> Previous {
        let mut tokens = self.tokens();
        match tokens.clone().next() {
            Symbol(b'(') => self.import_call(tokens),
            Symbol(b'.') => drop(self.glob(tokens)),
            Quoted(span) => return self.statement(ReferenceKind::Import, span),
            Word(_) | Symbol(b'{' | b'*') => match import_clause(&mut tokens) {
                Some(Some((kind, span))) => return self.statement(kind, span),
                Some(None) => {}
                None => self.found.flaw(Flaw::Import, start),
            },
            _ => {}
        }
        Previous::Value
    }

    pub(super) fn export(&mut self) -> Previous {
        match export_clause(&mut self.tokens()) {
            Some((kind, span)) => self.statement(kind, span),
            None => Previous::Value,
        }
    }

    pub(super) fn require(&mut self, start: usize) -> Previous {
        self.is_bundle |= self.bytes[self.at..].starts_with(b",module,exports){");
        if let Some(span) = self.tokens().string_argument().filter(|_| !self.is_bundle) {
            let mut required = specifier(self.source.text, ReferenceKind::Require, span);
            required.manner.is_deferred = self.is_in_function() || self.follows_arrow(start);
            required.manner.is_guarded = self.is_in_try();
            self.found.references.push(required);
        }
        Previous::Value
    }

    /// Only the innermost few blocks are looked at, so that time stays linear.
    fn is_in_try(&self) -> bool {
        self.open
            .iter()
            .rev()
            .take(4)
            .any(|&(_, at)| self.bytes[..at].trim_ascii_end().ends_with(b"try"))
    }

    /// `import("x")` is a promise, unless TypeScript takes a type from it.
    fn import_call(&mut self, mut tokens: Tokens<'_>) {
        let Some(span) = tokens.string_argument() else { return };
        let takes_a_member = tokens.accept(&Symbol(b'.'))
            && !matches!(tokens.next(), Word("then" | "catch" | "finally"));
        let is_type = self.dialect != Dialect::JavaScript
            && (self.previous == Previous::Typeof
                || (takes_a_member && self.previous != Previous::Await));
        self.add(
            if is_type { ReferenceKind::TypeImport } else { ReferenceKind::DynamicImport },
            span,
        );
    }

    pub(super) fn tokens(&self) -> Tokens<'a> {
        Tokens::new(self.source, self.at)
    }

    fn add(&mut self, kind: ReferenceKind, span: Range<usize>) {
        self.found.references.push(specifier(self.source.text, kind, span));
    }

    /// Adds a statement's specifier and moves past it, and past the `)` of `= require(...)`.
    fn statement(&mut self, kind: ReferenceKind, span: Range<usize>) -> Previous {
        if let Some(out) = &mut self.found.bindings
            && kind != ReferenceKind::Require
        {
            bindings::read(Tokens::new(self.source, self.at), span.start, out);
        }
        self.at = span.end;
        self.add(kind, span);
        let mut tokens = self.tokens();
        if tokens.accept(&Symbol(b')')) {
            self.at = tokens.at;
        }
        Previous::Operator
    }
}

/// It is `Some(None)` for an alias such as `import A = B.C`, and `None` for broken syntax.
fn import_clause(tokens: &mut Tokens<'_>) -> Option<Option<(ReferenceKind, Range<usize>)>> {
    /// As in `type name, * as other from`.
    const LONGEST_CLAUSE: usize = 8;
    let is_type_only = type_modifier(tokens);
    let mut clause = Clause::default();
    for _ in 0..LONGEST_CLAUSE {
        match tokens.next() {
            Word("from") if matches!(tokens.clone().next(), Quoted(_)) => {
                let kind = clause.kind(is_type_only, ReferenceKind::Import);
                return Some(Some((kind, tokens.quoted()?)));
            }
            Symbol(b'=') => {
                let kind = clause.kind(is_type_only, ReferenceKind::Require);
                let required = tokens.accept(&Word("require")).then(|| tokens.string_argument());
                return Some(required.flatten().map(|span| (kind, span)));
            }
            Word("import" | "export") => return None,
            Word(_) | Symbol(b'*') => clause.has_values = true,
            Symbol(b'{') => clause.read_list(tokens)?,
            Symbol(b',') => {}
            _ => return None,
        }
    }
    None
}

fn export_clause(tokens: &mut Tokens<'_>) -> Option<(ReferenceKind, Range<usize>)> {
    let is_type_only = tokens.accept(&Word("type"));
    let mut clause = Clause::default();
    match tokens.next() {
        Symbol(b'{') => clause.read_list(tokens)?,
        Symbol(b'*') if tokens.accept(&Word("as")) => drop(tokens.next()),
        Symbol(b'*') => {}
        _ => return None,
    }
    tokens.accept(&Word("from")).then_some(())?;
    Some((clause.kind(is_type_only, ReferenceKind::ReExport), tokens.quoted()?))
}

/// Moves past `type` or Flow's `typeof`, unless it is the name that is being imported.
fn type_modifier(tokens: &mut Tokens<'_>) -> bool {
    let mut ahead = tokens.clone();
    let is_modifier = matches!(ahead.next(), Word("type" | "typeof"))
        && !matches!(
            (ahead.next(), ahead.next()),
            (Symbol(b',' | b'='), _) | (Word("from"), Quoted(_))
        );
    if is_modifier {
        tokens.next();
    }
    is_modifier
}

impl Clause {
    /// Reads `a, type B, c as d }`.
    fn read_list(&mut self, tokens: &mut Tokens<'_>) -> Option<()> {
        let (mut words, mut starts_with_type) = (0, false);
        loop {
            match tokens.next() {
                Symbol(end @ (b',' | b'}')) => {
                    // An odd count is `name` or `name as alias`, even if the name is `type`.
                    self.has_types |= starts_with_type && words % 2 == 0;
                    self.has_values |= words % 2 == 1;
                    if end == b'}' {
                        return Some(());
                    }
                    (words, starts_with_type) = (0, false);
                }
                token @ (Word(_) | Quoted(_)) if words < 4 => {
                    starts_with_type |= words == 0 && token == Word("type");
                    words += 1;
                }
                _ => return None,
            }
        }
    }

    fn kind(&self, is_type_only: bool, otherwise: ReferenceKind) -> ReferenceKind {
        let only_types = is_type_only || (self.has_types && !self.has_values);
        if only_types { ReferenceKind::TypeImport } else { otherwise }
    }
}
