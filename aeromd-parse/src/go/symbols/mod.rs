//! Lowers Go to declarations and uses. Pointers are left out: `*T` has the members of `T`. Imports
//! declare nothing, since only the imported package knows its name.

mod declarations;
mod expressions;
mod statements;
mod types;

use rustc_hash::FxHashMap;

use crate::symbols::{Builder, ExprId, Node, ScopeId};
use crate::walk::Walk;

pub(super) fn lower(root: Node<'_>, out: &mut Builder<'_>) {
    let mut reader = Reader { out, method_scopes: FxHashMap::default() };
    for comment in root.tokens().filter(|it| it.is_comment()) {
        reader.doc_links(comment);
    }
    reader.children(root);
}

struct Reader<'a, 'b> {
    out: &'a mut Builder<'b>,
    /// Where the methods of each type go.
    method_scopes: FxHashMap<String, ScopeId>,
}

impl<'b> Walk<'b> for Reader<'_, 'b> {
    fn out(&mut self) -> &mut Builder<'b> {
        self.out
    }

    fn read(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node, |reader| match reader.declaration(node) || reader.statement(node) {
            true => ExprId::NOTHING,
            false => reader.expression(node),
        })
    }
}

impl Reader<'_, '_> {
    /// The links in a doc comment, such as `[Cart.Add]`.
    fn doc_links(&mut self, comment: Node<'_>) {
        let text = comment.text();
        for (at, _) in text.match_indices(" [") {
            let inside = text[at + 2..].trim_start_matches('*');
            let is_part = |c: char| c.is_alphanumeric() || "_.".contains(c);
            let (link, after) = inside.split_at(inside.find(|c| !is_part(c)).unwrap_or(0));
            if link.contains(char::is_uppercase)
                && after.starts_with(']')
                && !after.starts_with("]:")
            {
                self.out.doc_link(comment, (text.len() - inside.len(), link), None, ".");
            }
        }
    }
}
