//! Reads code that has no syntax tree, such as a macro's body, for its names alone.

use std::ops::Range;

use aeromd_core::Span;

use crate::UseKind;
use crate::facts::Collector;
use crate::symbols::{Builder, Expr, ExprId, POINTEE, ScopeId};
use crate::tokens::Token::{Symbol, Word};
use crate::tokens::{Lexicon, Tokens};

pub(crate) struct Words {
    lexicon: &'static Lexicon,
    is_keyword: fn(&str) -> bool,
    /// Each offset from which on another scope is the innermost.
    scopes: Vec<(u32, ScopeId)>,
}

impl Words {
    pub(crate) fn new(lexicon: &'static Lexicon, is_keyword: fn(&str) -> bool) -> Self {
        Self { lexicon, is_keyword, scopes: Vec::new() }
    }

    /// Notes the scope that holds the text from an offset on.
    pub(crate) fn note_scope(&mut self, from: u32, scope: ScopeId) {
        if self.scopes.last().is_none_or(|it| it.0 <= from && it.1 != scope) {
            self.scopes.push((from, scope));
        }
    }

    pub(crate) fn scope_at(&self, offset: usize) -> ScopeId {
        let passed = &self.scopes[..self.scopes.partition_point(|it| it.0 as usize <= offset)];
        passed.last().map_or(ScopeId::TOP, |it| it.1)
    }

    /// Reads a stretch in the scope that it stands in. Since it can declare what it uses, a name
    /// that is not found is unknown.
    pub(crate) fn read_in_place(&self, out: &mut Builder<'_>, stretch: Range<usize>) {
        let outer = out.at;
        out.at.scope = self.scope_at(stretch.start);
        out.open_scope();
        let scope = out.at.scope;
        out.file[scope].is_open = true;
        self.read(out, stretch);
        out.at = outer;
    }

    /// Reads a stretch in the present scope.
    pub(crate) fn read(&self, out: &mut Builder<'_>, stretch: Range<usize>) {
        let text = out.text().get(stretch.clone()).unwrap_or_default();
        let tokens = Tokens::new(text, self.lexicon, &mut Collector::default());
        // The latest name, with the place after it.
        let mut latest = (usize::MAX, ExprId::UNKNOWN);
        for place in 0..tokens.len() {
            let Word(word) = tokens.at(place) else { continue };
            let before = [2, 1].map(|distance| tokens.before(place, distance));
            let after = [1, 2].map(|distance| tokens.at(place + distance));
            let bytes = tokens.span(place);
            let span = Span::from(stretch.start + bytes.start..stretch.start + bytes.end);
            if (self.is_keyword)(word) || word == "$" {
                continue;
            }
            let receiver =
                |width| if latest.0 == place - width { latest.1 } else { ExprId::UNKNOWN };
            let named = match before {
                _ if before == [Symbol(b'#'); 2] || after == [Symbol(b'#'); 2] => ExprId::NOTHING,
                [_, Symbol(b'.')] => {
                    let (receiver, name) = (receiver(1), out.qualifies(receiver(1), word));
                    out.add(Expr::Member { receiver, name })
                }
                [Symbol(b'-'), Symbol(b'>')] => {
                    let pointee = out.member(receiver(2), POINTEE);
                    out.member(pointee, word)
                }
                [Symbol(b':'), Symbol(b':')] => out.qualified(receiver(2), word),
                _ => out.named(word, span.start),
            };
            let is_called = after[0] == Symbol(b'(');
            let is_made = before[1] == Word("new");
            if is_called && !is_made {
                let any = out.add(Expr::Spread);
                out.invoke(named, &[any]);
            }
            let kind = match (is_made, is_called) {
                (true, _) => UseKind::Construction,
                (_, true) => UseKind::Call,
                _ => UseKind::Read,
            };
            out.used_at(word, span, named, kind);
            out.amend(|it| it.space = crate::symbols::Space::Any);
            latest = (place + 1, named);
        }
    }
}
