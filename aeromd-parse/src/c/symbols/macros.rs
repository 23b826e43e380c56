//! Macros, the names in conditions, and the functions that a macro heads.

use aeromd_core::Span;

use super::Reader;
use crate::bytes::{is_name_byte, skip_while};
use crate::c::lexicon::is_keyword;
use crate::preprocessor::Directive;
use crate::symbols::{Flag, Kind, Node, ScopeId, Space};

impl Reader<'_, '_> {
    pub(super) fn directives(&mut self) {
        let (text, mut previous) = (self.out.text(), None::<&Directive<'_>>);
        for directive in &self.masks.branches.directives {
            match directive.keyword {
                "define" if !directive.name.is_empty() => {
                    let name = &text[directive.name.clone()];
                    let is_conditional =
                        self.masks.branches.branch_at(directive.span.start).is_some();
                    let fills_in =
                        previous.is_some_and(|it| it.undefined_macro(text) == Some(name));
                    self.define(directive, fills_in && is_conditional);
                }
                "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "undef" => {
                    self.macro_names(directive);
                }
                "include" if !directive.name.is_empty() => self.macro_names(directive),
                _ => {}
            }
            previous = Some(directive);
        }
    }

    fn macro_names(&mut self, directive: &Directive<'_>) {
        let first = self.out.file.uses.len();
        self.words.read(self.out, directive.name.start..directive.span.end);
        self.out.file.uses[first..].iter_mut().for_each(|it| it.space = Space::Macro);
    }

    /// Declares a macro. If it `fills_in`, it is defined only where nothing else has defined it.
    fn define(&mut self, directive: &Directive<'_>, fills_in: bool) {
        let (text, outer, end) = (self.out.text(), self.out.at, directive.span.end);
        let name = (&text[directive.name.clone()], directive.name.clone().into());
        let id =
            self.out.declare_at(ScopeId::TOP, name, Kind::Macro, directive.span.clone().into());
        self.out.file[id].set(Flag::Optional, fills_in);
        // Its names are most likely those of the place where it stands.
        let around = self.words.scope_at(directive.span.start);
        let file = &self.out.file;
        self.out.at.scope =
            file.outwards(around).find(|&it| file.is_namespace(it)).unwrap_or_default();
        self.out.enter_function(id);
        let (scope, mut body) = (self.out.at.scope, directive.name.end);
        self.out.file[scope].is_open = true;
        if let Some((list, _)) = text[body..end].strip_prefix('(').and_then(|it| it.split_once(')'))
        {
            let (bytes, mut at) = (&text.as_bytes()[..body + 1 + list.len()], body + 1);
            while at < bytes.len() {
                let start = skip_while(bytes, at, |it| !is_name_byte(it));
                at = skip_while(bytes, start, is_name_byte);
                if start < at {
                    let span = Span::from(start..at);
                    self.out.declare_at(scope, (&text[start..at], span), Kind::Parameter, span);
                }
            }
            body = bytes.len() + 1;
            // Any arguments will do, since a comma can hide in one of them.
            let any = self.out.declare_at(
                scope,
                ("", (body..body).into()),
                Kind::Parameter,
                (body..body).into(),
            );
            [Flag::Rest, Flag::Implied].into_iter().for_each(|it| self.out.file[any].set(it, true));
            self.out.file[id].parameters = [any].into();
        }
        self.out.file[id].signature.end = body as u32;
        self.words.read(self.out, body..end);
        self.out.at = outer;
    }

    /// Reads a block at the top of a file, such as a test. After `TEST_F(CartTest, Adds)` it is the
    /// function `Adds`, which has the members of `CartTest`.
    pub(super) fn block_after_macro(&mut self, block: Node<'_>) {
        let (text, start) = (self.out.text(), block.span().bytes().start);
        let earlier = &self.masks.macros[..self.masks.macros.partition_point(|it| it.end <= start)];
        let call = earlier.last().filter(|it| text[it.end..start].trim().is_empty());
        let call = call.cloned().unwrap_or(start..start);
        let (opener, list) = text[call.clone()].split_once('(').unwrap_or_default();
        let arguments = Vec::from_iter(list.trim_end_matches(')').split(',').map(str::trim));
        let is_name = |it: &&str| it.bytes().all(is_name_byte) && !it.is_empty() && !is_keyword(it);

        let outer = self.out.at;
        let has_fixture =
            ["_F", "_P", "TYPED_TEST", "_METHOD"].iter().any(|it| opener.trim().ends_with(it));
        if let Some(fixture) = arguments.first().copied().filter(|it| has_fixture && is_name(it)) {
            let class = self.out.anonymous(Kind::Class, block);
            self.out.file[class].bases = [self.out.named(fixture, block.span().start)].into();
            self.out.enter_class(class);
        }
        // It has a scope to itself, since nothing can call it by that name.
        let apart = self.out.new_scope(None);
        let id = match arguments.last().copied().filter(is_name) {
            Some(name) => {
                let at = call.start + text[call.clone()].rfind(name).unwrap_or_default();
                let whole = Span::from(call.start..block.span().bytes().end);
                let name = (name, Span::from(at..at + name.len()));
                self.out.declare_at(apart, name, Kind::Function, whole)
            }
            None => self.out.anonymous(Kind::Function, block),
        };
        self.out.file[id].set(Flag::Wrapped, true);
        self.out.enter_function(id);
        self.body(id, block);
        self.out.at = outer;
    }
}
