//! Lowers C and C++ to declarations and uses. A pointer and an array are the prelude's `__Pointer`,
//! and a reference is what it refers to.

mod classes;
mod declarations;
mod declarators;
mod expressions;
mod macros;
mod statements;
mod types;

use std::collections::BTreeSet;

use declarations::Head;

use super::lexicon::{LEXICON, is_keyword};
use super::masks::Masks;
use crate::Dialect;
use crate::preprocessor::Words;
use crate::symbols::{Builder, ExprId, Flag, Node};
use crate::walk::Walk;

pub(super) fn lower(root: Node<'_>, dialect: Dialect, out: &mut Builder<'_>) {
    let (masks, words) = (Masks::new(out.text(), dialect), Words::new(&LEXICON, is_keyword));
    let mut reader = Reader { out, masks: &masks, words, is_hidden: false, is_anonymous: false };
    reader.children(root);
    reader.directives();
    for stretch in masks.macros.iter().chain(&masks.branches.dropped) {
        reader.words.read_in_place(reader.out, stretch.clone());
    }
    // The name that a macro gives to a block is no use of something else.
    let blocks = reader.out.file.declarations().filter(|it| it.1.is(Flag::Wrapped));
    let names = BTreeSet::from_iter(blocks.map(|it| it.1.name_range.start));
    reader.out.file.uses.retain(|it| !names.contains(&it.range.start));
    masks.branches.mark(reader.out);
}

struct Reader<'a, 'b> {
    out: &'a mut Builder<'b>,
    masks: &'a Masks<'a>,
    words: Words,
    /// Whether the present members of a class are private.
    is_hidden: bool,
    /// Whether it is in a namespace with no name, which other files cannot link to.
    is_anonymous: bool,
}

impl<'b> Walk<'b> for Reader<'_, 'b> {
    fn out(&mut self) -> &mut Builder<'b> {
        self.out
    }

    fn read(&mut self, node: Node<'_>) -> ExprId {
        self.words.note_scope(node.span().start, self.out.at.scope);
        let value = self.nested(node, |reader| {
            match reader.declaration(node, &Head::of(node)) || reader.statement(node) {
                true => ExprId::UNKNOWN,
                false => reader.expression(node),
            }
        });
        self.words.note_scope(node.span().end, self.out.at.scope);
        value
    }
}
