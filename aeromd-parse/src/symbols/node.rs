//! A syntax tree as one list. Tree-sitter searches a node's children anew for every question, and
//! a reader asks many.

use aeromd_core::{Span, SyntaxLimits, Task};
use tree_sitter::Tree;

use crate::{Dialect, tree};

pub(crate) struct Nodes<'t> {
    text: &'t str,
    /// From a stretch of the text to its place in the file.
    place: &'t dyn Fn(Span) -> Span,
    entries: Vec<Entry<'t>>,
}

/// The entries after one are its descendants, up to its `end`.
struct Entry<'t> {
    kind: &'t str,
    field: &'t str,
    span: Span,
    end: u32,
    previous: Option<u32>,
    is_named: bool,
    is_extra: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    nodes: &'t Nodes<'t>,
    index: u32,
}

impl<'t> Nodes<'t> {
    pub(crate) fn new(tree: &'t Tree, text: &'t str, place: &'t dyn Fn(Span) -> Span) -> Self {
        let mut entries: Vec<Entry<'t>> = Vec::with_capacity(tree.root_node().descendant_count());
        let (mut kinds, mut fields) = (Vec::new(), Vec::new());
        let (mut cursor, mut open, mut previous) = (tree.walk(), Vec::new(), None);
        loop {
            let (node, index) = (cursor.node(), entries.len() as u32);
            let (kind, is_named) =
                cached(&mut kinds, node.kind_id(), || (node.kind(), node.is_named()));
            let name_of =
                |id: u16| cached(&mut fields, id, || cursor.field_name().unwrap_or_default());
            let field = cursor.field_id().map(u16::from).map_or("", name_of);
            let span = Span::from(node.byte_range());
            // A token that the parser made up, to recover from an error, has no text.
            let is_named = is_named && span.start < span.end;
            let is_extra = is_named && node.is_extra() && !node.is_error();
            entries.push(Entry { kind, field, span, end: index + 1, previous, is_named, is_extra });
            previous = Some(index);
            if cursor.goto_first_child() {
                open.push(index);
                previous = None;
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return Self { text, place, entries } };
                cursor.goto_parent();
                entries[parent as usize].end = entries.len() as u32;
                previous = Some(parent);
            }
        }
    }

    pub(crate) fn root(&'t self) -> Node<'t> {
        Node { nodes: self, index: 0 }
    }
}

fn cached<T: Copy>(table: &mut Vec<Option<T>>, id: u16, find: impl FnOnce() -> T) -> T {
    // An error's id is the largest that there is.
    let id = usize::from(id.wrapping_add(1));
    if table.len() <= id {
        table.resize(id + 1, None);
    }
    *table[id].get_or_insert_with(find)
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry<'t> {
        &self.nodes.entries[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    pub(crate) fn kind(self) -> &'t str {
        self.entry().kind
    }

    /// The field of its parent that it fills, or nothing.
    pub(crate) fn role(self) -> &'t str {
        self.entry().field
    }

    pub(crate) fn text(self) -> &'t str {
        self.nodes.text.get(self.entry().span.bytes()).unwrap_or_default()
    }

    /// The text before it and the text after it.
    pub(crate) fn surroundings(self) -> (&'t str, &'t str) {
        let (text, bytes) = (self.nodes.text, self.entry().span.bytes());
        (text.get(..bytes.start).unwrap_or_default(), text.get(bytes.end..).unwrap_or_default())
    }

    /// Its place in the file.
    pub(crate) fn span(self) -> Span {
        (self.nodes.place)(self.entry().span)
    }

    /// The place in the file of a part of its text.
    pub(crate) fn span_of(self, part: std::ops::Range<usize>) -> Span {
        let start = self.entry().span.start as usize;
        (self.nodes.place)((start + part.start..start + part.end).into())
    }

    pub(crate) fn is_comment(self) -> bool {
        self.entry().is_extra
    }

    /// Its children, with keywords, punctuation and comments.
    pub(crate) fn tokens(self) -> impl Iterator<Item = Self> {
        let within = move |index: u32| (index < self.entry().end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |it| within(it.entry().end))
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.tokens().filter(|it| it.entry().is_named && !it.is_comment())
    }

    /// Its named descendants and itself, comments too, in order.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().end).map(move |it| self.at(it)).filter(|it| it.entry().is_named)
    }

    /// An `if` and each `else if` after it. They nest, and a long chain is too deep to recurse into.
    pub(crate) fn if_chain(self) -> impl Iterator<Item = Self> {
        let next = |link: &Self| {
            let other = link.field("alternative")?;
            let other = if other.kind() == "else_clause" { other.last()? } else { other };
            (other.kind() == link.kind()).then_some(other)
        };
        std::iter::successors(Some(self), next)
    }

    /// The conditions and branches of an [`if_chain`](Self::if_chain), in order.
    pub(crate) fn if_parts(self) -> impl Iterator<Item = Self> {
        let parts =
            self.if_chain().flat_map(Self::children).filter(|it| it.role() != "alternative");
        parts.chain(self.last_else())
    }

    pub(crate) fn last_else(self) -> Option<Self> {
        self.if_chain().last()?.field("alternative")
    }

    /// The siblings before it, nearest first.
    pub(crate) fn earlier(self) -> impl Iterator<Item = Self> {
        let previous = move |node: &Self| node.entry().previous.map(|index| self.at(index));
        std::iter::successors(previous(&self), previous)
    }

    pub(crate) fn first(self) -> Option<Self> {
        self.children().next()
    }

    pub(crate) fn last(self) -> Option<Self> {
        self.children().last()
    }

    pub(crate) fn fields(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |it| it.role() == name)
    }

    pub(crate) fn field(self, name: &str) -> Option<Self> {
        self.tokens().find(|it| it.role() == name && !it.text().is_empty())
    }

    /// Its first child or keyword of a kind.
    pub(crate) fn child(self, kind: &str) -> Option<Self> {
        self.tokens().find(|it| it.kind() == kind)
    }

    pub(crate) fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }
}

/// Code that the grammar took for a string or for mere tokens, parsed by itself.
pub(crate) struct Fragment {
    tree: Tree,
    text: String,
    /// Where the code starts in the text, and in the file.
    starts: (u32, u32),
}

impl Fragment {
    /// Parses `code`, which is at `start` in the file, between two texts that make it a program.
    pub(crate) fn parse(
        [before, code, after]: [&str; 3],
        start: u32,
        dialect: Dialect,
        task: &Task,
    ) -> Option<Self> {
        let text = [before, code, after].concat();
        let tree = tree::parse(&text, dialect, SyntaxLimits::default(), task).ok()?;
        Some(Self { tree, text, starts: (before.len() as u32, start) })
    }

    pub(crate) fn is_whole(&self) -> bool {
        !self.tree.root_node().has_error()
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(Node<'_>) -> T) -> T {
        let shift = |at: u32| (at + self.starts.1).saturating_sub(self.starts.0);
        let place = |span: Span| Span { start: shift(span.start), end: shift(span.end) };
        read(Nodes::new(&self.tree, &self.text, &place).root())
    }
}
