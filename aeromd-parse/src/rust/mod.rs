//! Finds Rust's `mod` declarations, `use` trees and qualified paths. Macros are not expanded, and
//! every `cfg` counts as true.

mod complexity;
mod paths;
mod statements;
mod symbols;
mod syntax;
mod tokens;

use std::ops::Range;

use paths::Path;
pub(crate) use syntax::Rust;
use tokens::Token::{self, End, Quoted, Separator, Symbol, Unclosed, Word};
use tokens::Tokens;

use crate::facts::{Collector, Flaw};
use crate::{ImportedName, Notation, Reference, ReferenceKind};

fn scan(text: &str, found: &mut Collector) {
    let (inline, macro_depth, paths, files) = Default::default();
    let tokens = Tokens::new(text);
    let mut scanner = Scanner {
        tokens,
        depth: 0,
        inline,
        folders: Vec::new(),
        macro_depth,
        paths,
        files,
        has_cfg_attr: false,
        is_public: false,
        found,
    };
    scanner.run();

    let mut paths = scanner.paths;
    paths::expand(&mut paths);
    found.references.extend(paths.iter().map(Path::reference));
    if let Some(bindings) = &mut found.bindings {
        bindings.extend(paths.iter().map(Path::binding));
    }
}

type Name<'a> = (&'a str, Range<usize>);

struct Scanner<'a, 'c> {
    tokens: Tokens<'a>,
    /// How many braces are open.
    depth: usize,
    /// The open `mod name {` blocks, each with the depth outside it.
    inline: Vec<(Name<'a>, usize)>,
    /// The folder of each of those, which a `path` attribute can give.
    folders: Vec<&'a str>,
    /// The depth outside the `macro_rules!` that we are in. Its modules belong to its callers.
    macro_depth: Option<usize>,
    paths: Vec<Path<'a>>,
    /// The `path` attributes of the item that is being read.
    files: Vec<Name<'a>>,
    has_cfg_attr: bool,
    is_public: bool,
    found: &'c mut Collector,
}

impl<'a> Scanner<'a, '_> {
    fn run(&mut self) {
        let (mut previous, mut outermost_brace) = (End, 0);
        loop {
            let (token, span) = self.tokens.take();
            match token {
                End => break,
                Unclosed(flaw) => self.found.flaw(flaw, span.start),
                Symbol(b'#') => self.attribute(),
                Symbol(b'{') if self.depth == 0 => (self.depth, outermost_brace) = (1, span.start),
                Symbol(b'{') => self.depth += 1,
                Symbol(b'}') => self.close_brace(span.start),
                Word("pub") => self.is_public = true,
                Word("macro_rules") => drop(self.macro_depth.get_or_insert(self.depth)),
                Word("mod") if self.macro_depth.is_none() => self.module(),
                Word("use") => self.import(span.start),
                Word("crate") if previous == Word("extern") => self.import(span.start),
                Word(first) => self.qualified(first, span),
                _ => {}
            }
            if matches!(token, Symbol(b';' | b',' | b'{' | b'}') | Word("mod" | "use")) {
                (self.is_public, self.has_cfg_attr) = (false, false);
                self.files.clear();
            }
            previous = token;
        }
        if self.depth > 0 {
            self.found.flaw(Flaw::Bracket, outermost_brace);
        }
    }

    fn close_brace(&mut self, at: usize) {
        if self.depth == 0 {
            self.found.flaw(Flaw::Bracket, at);
        }
        self.depth = self.depth.saturating_sub(1);
        self.macro_depth.take_if(|outside| *outside >= self.depth);
        self.inline.pop_if(|(_, outside)| *outside == self.depth);
        self.folders.truncate(self.inline.len());
    }

    /// Passes over an attribute, whose paths name lints and tools, and keeps its `path = "..."`.
    fn attribute(&mut self) {
        self.tokens.accept(Symbol(b'!'));
        let mut open = usize::from(self.tokens.accept(Symbol(b'[')));
        while open > 0 && !ends_an_attribute(self.tokens.current) {
            match self.tokens.take().0 {
                Symbol(b'[') => open += 1,
                Symbol(b']') => open -= 1,
                Word("cfg_attr") => self.has_cfg_attr = true,
                Word("path") if self.tokens.accept(Symbol(b'=')) => {
                    if let Quoted(file) = self.tokens.current {
                        self.files.push((file, self.tokens.take().1));
                    }
                }
                _ => {}
            }
        }
    }

    fn module(&mut self) {
        let Some((name, span)) = self.tokens.name() else { return };
        if self.inline.len() >= paths::LONGEST {
            return;
        }
        match self.tokens.current {
            Symbol(b'{') => {
                self.folders.push(
                    self.files.first().filter(|_| !self.has_cfg_attr).map_or(name, |it| it.0),
                );
                self.inline.push(((name, span), self.depth));
            }
            Symbol(b';') => {
                let own = (name, span.clone());
                let names = self.inline.iter().map(|(name, _)| name).chain([&own]);
                let names: Vec<_> = names
                    .map(|(name, at)| ImportedName::new(name, (at.end - name.len()..at.end).into()))
                    .collect();
                let has_own_folders =
                    self.inline.iter().zip(&self.folders).any(|(it, folder)| it.0.0 != *folder);
                let detour =
                    format!("{}{}/{name}", "../".repeat(self.inline.len()), self.folders.join("/"));
                let name = if has_own_folders { &detour } else { name };
                let declared = |notation, target: &str, span, inside| {
                    Reference::new(ReferenceKind::Module, notation, target, span, inside)
                        .importing(names.clone())
                };
                let references = &mut self.found.references;
                for (file, span) in &self.files {
                    let inside = span.end - 1 - file.len()..span.end - 1;
                    references.push(declared(Notation::RustFile, file, span.clone(), inside));
                }
                let usual = if self.files.is_empty() {
                    Notation::RustModule
                } else {
                    Notation::RustFallback
                };
                if self.files.is_empty() || self.has_cfg_attr {
                    references.push(declared(usual, name, span.clone(), span));
                }
            }
            _ => {}
        }
    }

    fn import(&mut self, start: usize) {
        // As in `impl Trait + use<'a>`.
        if self.tokens.current == Symbol(b'<') {
            return;
        }
        let kind = if self.is_public { ReferenceKind::ReExport } else { ReferenceKind::Import };
        let mut leaves = Vec::new();
        let is_finished = paths::use_tree(&mut self.tokens, kind, &mut leaves).is_some();
        // A macro's body may hold any tokens, so only an item at the top must be whole.
        if !is_finished && self.depth == 0 {
            self.found.flaw(Flaw::Import, start);
        }
        leaves.into_iter().for_each(|path| self.add(path));
    }

    fn qualified(&mut self, first: &'a str, span: Range<usize>) {
        if self.tokens.current == Separator
            && !is_keyword(first)
            && let Some(path) = paths::qualified(&mut self.tokens, first, span)
        {
            self.add(path);
        }
    }

    fn add(&mut self, path: Path<'a>) {
        self.paths.push(path.written_in(self.inline.iter().map(|((name, _), _)| *name)));
    }
}

/// An attribute that was left open must not hide the imports after it.
fn ends_an_attribute(token: Token<'_>) -> bool {
    matches!(token, End | Unclosed(_) | Word("use" | "mod"))
}

/// The keywords that can stand before a path that starts with `::`.
#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word, "as" | "const" | "dyn" | "for" | "if" | "impl" | "in" | "let" | "match" | "mut" | "return" | "where")
}
