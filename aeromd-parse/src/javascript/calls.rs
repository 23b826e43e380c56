//! Reads the calls and comments that name a file without importing it.

use std::ops::Range;

use super::tokens::Token::{Quoted, Symbol, Word};
use super::tokens::{Tokens, specifier};
use super::{Previous, Scanner};
use crate::bytes::{line_end, skip_quoted};
use crate::{ImportedName, Notation, Reference, ReferenceKind};

impl Scanner<'_> {
    /// `new URL("./a.js", import.meta.url)`.
    pub(super) fn url(&mut self) -> Previous {
        let mut tokens = self.tokens();
        let base = [Word("import"), Symbol(b'.'), Word("meta"), Symbol(b'.'), Word("url")];
        if let Some(span) =
            tokens.string_argument().filter(|_| base.iter().all(|it| tokens.accept(it)))
        {
            self.add_path(ReferenceKind::Resource, Notation::ScriptPath, span);
        }
        Previous::Value
    }

    /// `vi.mock("./a")` and its like.
    pub(super) fn mock(&mut self) -> Previous {
        let mut tokens = self.tokens();
        let names = [
            "mock",
            "doMock",
            "unmock",
            "importActual",
            "requireActual",
            "requireMock",
            "unstable_mockModule",
        ];
        if tokens.accept(&Symbol(b'.'))
            && matches!(tokens.next(), Word(name) if names.contains(&name))
            && let Some(span) = tokens.string_argument()
        {
            let mut mock = specifier(self.source.text, ReferenceKind::Mock, span);
            // With a factory, a module that does not exist can be mocked.
            mock.manner.is_guarded = self.bytes[..tokens.at].ends_with(b",");
            self.found.references.push(mock);
        }
        Previous::Value
    }

    /// `import.meta.glob("./*.js")`, with one pattern or a list.
    pub(super) fn glob(&mut self, mut tokens: Tokens<'_>) -> Option<()> {
        const MOST_PATTERNS: usize = 32;
        let opening = [Symbol(b'.'), Word("meta"), Symbol(b'.'), Word("glob")];
        opening.iter().all(|it| tokens.accept(it)).then_some(())?;
        if tokens.accept(&Symbol(b'<')) {
            std::iter::repeat_with(|| tokens.next()).take(64).find(|it| *it == Symbol(b'('))?;
        } else {
            tokens.accept(&Symbol(b'(')).then_some(())?;
        }
        let most = if tokens.accept(&Symbol(b'[')) { MOST_PATTERNS } else { 1 };
        let next = || match tokens.next() {
            Quoted(span) => Some((span, tokens.accept(&Symbol(b','))).0),
            _ => None,
        };
        let (left_out, wanted): (Vec<_>, Vec<_>) =
            std::iter::from_fn(next).take(most).partition(|it| self.bytes[it.start + 1] == b'!');
        let name = |quoted: &Range<usize>| {
            ImportedName::new(
                &self.source.text[quoted.start + 2..quoted.end - 1],
                (quoted.start + 2..quoted.end - 1).into(),
            )
        };
        let names: Vec<_> = left_out.iter().map(name).collect();
        for span in wanted {
            let mut pattern = specifier(self.source.text, ReferenceKind::DynamicImport, span);
            pattern.notation = Notation::ScriptGlob;
            self.found.references.push(pattern.importing(names.clone()));
        }
        Some(())
    }

    /// Moves past a line comment, which can be `/// <reference path="a.d.ts" />`.
    pub(super) fn line_comment(&mut self, start: usize) {
        self.at = line_end(self.bytes, start);
        let Some(tag) = self.bytes[start..self.at].strip_prefix(b"///") else { return };
        let Some(attribute) = tag.trim_ascii_start().strip_prefix(b"<reference ") else { return };
        let attribute = attribute.trim_ascii_start();
        let value = attribute
            .strip_prefix(b"path=")
            .or(attribute.strip_prefix(b"types=").filter(|it| it.get(1) == Some(&b'.')));
        if let Some(open) =
            value.filter(|it| matches!(it.first(), Some(b'"' | b'\''))).map(|it| self.at - it.len())
            && let Ok(end) = skip_quoted(self.bytes, open)
        {
            self.add_path(ReferenceKind::TypeImport, Notation::ScriptPath, open..end);
        }
    }

    fn add_path(&mut self, kind: ReferenceKind, notation: Notation, span: Range<usize>) {
        let inside = span.start + 1..span.end - 1;
        self.found.references.push(Reference::new(
            kind,
            notation,
            &self.source.text[inside.clone()],
            span,
            inside,
        ));
    }
}
