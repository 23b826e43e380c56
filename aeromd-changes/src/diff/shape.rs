//! One version of a file, as hashes of what each of its symbols says.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use aeromd_core::{Span, SyntaxLimits, Task, WorkspacePath};
use aeromd_parse::Dialect;
use aeromd_parse::symbols::{DeclId, FileSymbols, Flag, Kind, Leaf, leaves};
use aeromd_symbols::{Symbol, SymbolGraph};
use rustc_hash::FxBuildHasher;

use super::Edit;

#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub(crate) text: String,
    /// Its symbols that are in no function, in order.
    pub(crate) parts: Vec<Part>,
    /// The qualified names of all its symbols, imports and exports, each with its last part.
    pub(crate) names: BTreeSet<(String, String)>,
    /// Of all of it, if it is code.
    whole: Option<Digests>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) symbol: Symbol,
    /// The place of the part that holds it.
    pub(crate) holder: Option<usize>,
    /// Of what is not in another part, and with its own name left out.
    pub(crate) digests: Digests,
    /// Of the names of the parts that it holds.
    pub(crate) members: u64,
    /// With its doc comment.
    span: Span,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Digests {
    pub(crate) signature: Digest,
    pub(crate) body: Digest,
    comments: Digest,
    /// Of the very text, unless it holds parts.
    text: u64,
}

/// A hash of leaves, which their being indented together leaves alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Digest {
    pub(crate) hash: u64,
    first_depth: Option<u32>,
}

impl Digest {
    fn add(&mut self, digest: u64, depth: u32) {
        let depth = depth.wrapping_sub(*self.first_depth.get_or_insert(depth));
        self.hash = FxBuildHasher.hash_one((self.hash, digest, depth, true));
    }
}

impl Digests {
    pub(crate) fn edit(&self, later: &Self) -> Option<Edit> {
        let differences = [
            (self.signature.hash != later.signature.hash, Edit::Signature),
            (self.body.hash != later.body.hash, Edit::Body),
            (self.comments.hash != later.comments.hash, Edit::Comments),
            (self.text != later.text && self.text != 0 && later.text != 0, Edit::Formatting),
        ];
        differences.into_iter().find_map(|(differs, edit)| differs.then_some(edit))
    }

    fn add(&mut self, leaf: Leaf, is_in_signature: bool) {
        match (leaf.is_comment, is_in_signature) {
            (true, _) => self.comments.add(leaf.digest, 0),
            (false, true) => self.signature.add(leaf.digest, leaf.depth),
            (false, false) => self.body.add(leaf.digest, leaf.depth),
        }
    }
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl Shape {
    pub(super) fn of(graph: &SymbolGraph, path: &WorkspacePath, text: String, task: &Task) -> Self {
        let mut shape = Self { text, ..Self::default() };
        let mut limits = SyntaxLimits::default();
        (limits.bytes, limits.nodes) = (graph.snapshot().budgets().file_bytes, usize::MAX);
        if let Some((parsed, symbols)) = graph.declarations(path, task)
            && let Some(dialect) = Dialect::of(path.name())
            && let Ok(leaves) = leaves(&shape.text, dialect, limits, task)
        {
            shape.name(parsed);
            let ids = shape.divide(parsed, symbols);
            shape.digest(parsed, &ids, leaves);
        }
        shape
    }

    /// How a later version differs. What is no code has only a body, apart from its line endings.
    pub(super) fn edit(&self, later: &Self) -> Option<Edit> {
        match self.whole.zip(later.whole) {
            _ if self.text == later.text => None,
            Some((before, after)) => before.edit(&after).or(Some(Edit::Formatting)),
            None if self.text.lines().eq(later.text.lines()) => Some(Edit::Formatting),
            None => Some(Edit::Body),
        }
    }

    /// The text of a symbol, with its doc comment.
    pub(crate) fn text_of(&self, part: &Part) -> &str {
        self.text.get(part.span.bytes()).unwrap_or_default()
    }

    fn name(&mut self, parsed: &FileSymbols) {
        let named =
            parsed.declarations().filter(|(_, it)| it.ordinal.is_some() || it.kind == Kind::Alias);
        self.names.extend(named.map(|(id, declaration)| {
            let mark = if declaration.scope == parsed.exports { "export " } else { "" };
            (format!("{mark}{}", parsed.qualified_name(id)), parsed[declaration.name].to_string())
        }));
    }

    /// Makes the parts, and gives the declaration of each.
    fn divide(&mut self, parsed: &FileSymbols, symbols: Vec<Symbol>) -> Vec<DeclId> {
        let (mut ids, mut open) = (Vec::new(), Vec::<usize>::new());
        for (&id, symbol) in
            parsed.symbols.iter().zip(symbols).filter(|(id, _)| !parsed[**id].is(Flag::InBody))
        {
            let declaration = &parsed[id];
            let start =
                declaration.doc.map_or(u32::MAX, |doc| doc.start).min(declaration.span.start);
            let span = Span { start, ..declaration.span };
            while open.pop_if(|&mut holder| !holds(self.parts[holder].span, span)).is_some() {}
            let holder = open.last().copied();
            if let Some(holder) = holder.map(|it| &mut self.parts[it]) {
                // A constructor can be named for its class.
                let name = Some(&symbol.name).filter(|&name| *name != holder.symbol.name);
                holder.members = FxBuildHasher.hash_one((holder.members, name, true));
            }
            open.push(self.parts.len());
            self.parts.push(Part { symbol, holder, digests: Digests::default(), members: 0, span });
            ids.push(id);
        }
        ids
    }

    fn digest(&mut self, parsed: &FileSymbols, ids: &[DeclId], leaves: Vec<Leaf>) {
        let (mut whole, mut open, mut next) = (Digests::default(), Vec::new(), 0);
        let mut docs = BTreeSet::from_iter(parsed.declarations().filter_map(|(_, it)| it.doc))
            .into_iter()
            .peekable();
        for mut leaf in leaves {
            while docs.next_if(|doc| doc.end <= leaf.span.start).is_some() {}
            leaf.is_comment |= docs.peek().is_some_and(|&doc| holds(doc, leaf.span));
            whole.add(leaf, false);

            while self.parts.get(next).is_some_and(|it| it.span.start <= leaf.span.start) {
                open.push(next);
                next += 1;
            }
            while open.pop_if(|&mut part| self.parts[part].span.end <= leaf.span.start).is_some() {}
            let Some(&place) = open.last() else { continue };
            let part = &mut self.parts[place];
            if self.text.get(leaf.span.bytes()) == Some(&part.symbol.name) {
                leaf.digest = 0;
            }
            part.digests.add(leaf, leaf.span.end <= parsed[ids[place]].signature.end);
        }
        for part in self.parts.iter_mut().filter(|it| it.members == 0) {
            let text = self.text.get(part.span.bytes()).unwrap_or_default();
            part.digests.text =
                FxBuildHasher.hash_one(Vec::from_iter(text.split(&part.symbol.name)));
        }
        self.whole = Some(whole);
    }
}
