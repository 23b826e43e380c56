//! Reads `use` trees and qualified paths, and spells each from its file's own module.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tokens::Token::{Separator, Symbol, Word};
use super::tokens::Tokens;
use crate::{Binding, Notation, Reference, ReferenceKind};

/// Each leaf of a tree repeats its prefix, so a path's length is bounded.
pub(super) const LONGEST: usize = 32;

/// One path, or one leaf of a `use` tree.
pub(super) struct Path<'a> {
    pub(super) segments: Vec<&'a str>,
    pub(super) span: Range<usize>,
    /// The name that a `use` gives it. A path in an expression or a type has none.
    pub(super) local: Option<&'a str>,
    pub(super) kind: ReferenceKind,
}

/// Reads the tree after `use`. Of an unfinished one, what has been typed is still added.
pub(super) fn use_tree<'a>(
    tokens: &mut Tokens<'a>,
    kind: ReferenceKind,
    out: &mut Vec<Path<'a>>,
) -> Option<()> {
    let (mut segments, mut groups) = (Vec::new(), Vec::new());
    loop {
        tokens.accept(Separator);
        let mut span = tokens.span.start..tokens.span.start;
        let mut opens_group = true;
        while opens_group && let Some((name, place)) = segment(tokens) {
            (segments.len() < LONGEST).then(|| segments.push(name))?;
            (span.end, opens_group) = (place.end, tokens.accept(Separator));
        }
        if opens_group && tokens.accept(Symbol(b'{')) {
            groups.push(segments.len());
            continue;
        }
        if !span.is_empty() {
            let mut segments = segments.clone();
            if segments.len() > 1 {
                segments.pop_if(|last| *last == "self");
            }
            let alias = tokens.accept(Word("as")).then(|| tokens.name()).flatten();
            let local = alias.map(|(name, _)| name).or(segments.last().copied());
            out.push(Path { segments, span, local, kind });
        }
        while !groups.is_empty() && tokens.accept(Symbol(b'}')) {
            groups.pop();
        }
        let Some(&prefix) = groups.last() else {
            return tokens.accept(Symbol(b';')).then_some(());
        };
        tokens.accept(Symbol(b',')).then_some(())?;
        segments.truncate(prefix);
    }
}

fn segment<'a>(tokens: &mut Tokens<'a>) -> Option<(&'a str, Range<usize>)> {
    if tokens.current == Symbol(b'*') { Some(("*", tokens.take().1)) } else { tokens.name() }
}

/// Reads the rest of a path that starts with `first::`, up to its first type.
pub(super) fn qualified<'a>(
    tokens: &mut Tokens<'a>,
    first: &'a str,
    mut span: Range<usize>,
) -> Option<Path<'a>> {
    let mut segments = vec![first];
    while segments.len() < LONGEST && !is_type(segments.last()?) && tokens.accept(Separator) {
        let Some((name, place)) = tokens.name() else { break };
        segments.push(name);
        span.end = place.end;
    }
    (segments.len() > 1).then_some(Path {
        segments,
        span,
        local: None,
        kind: ReferenceKind::Import,
    })
}

fn is_type(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl<'a> Path<'a> {
    /// Respells `self` and `super`, written inside the `inline` modules, from the file's module.
    pub(super) fn written_in(mut self, inline: impl ExactSizeIterator<Item = &'a str>) -> Self {
        if self.segments[0] == "$crate" {
            self.segments[0] = "crate";
        }
        let own = usize::from(self.segments[0] == "self");
        let ups = self.segments[own..].iter().take_while(|it| **it == "super").count();
        let depth = inline.len();
        if ups > depth {
            self.segments.drain(..own + depth);
        } else if own + ups > 0 {
            let within = std::iter::once("self").chain(inline.take(depth - ups));
            self.segments.splice(..own + ups, within);
        }
        self
    }

    /// The item that it takes from a module: its first type, or else its last name.
    fn item(&self) -> &'a str {
        let first_type = self.segments.iter().find(|it| is_type(it));
        first_type.or(self.segments.last()).copied().unwrap_or_default()
    }

    pub(super) fn binding(&self) -> Binding {
        Binding::new(self.span.start, self.item(), self.local.unwrap_or_default())
    }

    pub(super) fn reference(&self) -> Reference {
        let (target, span) = (self.segments.join("::"), &self.span);
        Reference::new(self.kind, Notation::RustPath, target, span.clone(), span.clone())
    }
}

/// Spells out the paths that start with a name from a `use`, and drops those that name no module
/// or are only a use of the standard library in passing.
pub(super) fn expand(paths: &mut Vec<Path<'_>>) {
    let bound: FxHashMap<_, _> = paths
        .iter()
        .filter_map(|path| {
            Some((path.local.filter(|&name| name != path.segments[0])?, path.segments.clone()))
        })
        .collect();
    paths.retain_mut(|path| {
        if let Some(full) = bound.get(path.segments[0]) {
            path.segments.splice(..1, full.iter().copied());
        }
        let first = path.segments[0];
        let is_in_passing = path.local.is_none() && is_built_in(first);
        !is_in_passing
            && !first.starts_with(|c: char| c.is_uppercase() || c.is_numeric() || c == '$')
    });
}

#[rustfmt::skip]
fn is_built_in(name: &str) -> bool {
    matches!(name, "std" | "core" | "alloc" | "bool" | "char" | "str" | "f32" | "f64" | "isize" | "usize"
        | "i8" | "i16" | "i32" | "i64" | "i128" | "u8" | "u16" | "u32" | "u64" | "u128")
}
