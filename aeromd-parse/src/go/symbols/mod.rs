//! Lowers Go to declarations and uses. Pointers are left out: `*T` has the members of `T`. Imports
//! declare nothing, since only the imported package knows its name.

mod declarations;
mod expressions;
mod statements;
mod types;

use rustc_hash::FxHashMap;

use crate::symbols::{Builder, ExprId, Node, ScopeId};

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

impl Reader<'_, '_> {
    /// Reads a declaration, a statement or an expression, and gives its value.
    fn read(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node, |it| match it.declaration(node) || it.statement(node) {
            true => ExprId::NOTHING,
            false => it.expression(node),
        })
    }

    fn nested(&mut self, node: Node<'_>, read: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        if !self.out.descend(node) {
            return ExprId::UNKNOWN;
        }
        let value = read(self);
        self.out.ascend();
        value
    }

    fn maybe(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.read(node))
    }

    /// Reads each child, and gives the value of the last.
    fn children(&mut self, node: Node<'_>) -> ExprId {
        node.children().fold(ExprId::UNKNOWN, |_, child| self.read(child))
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.out.at;
        self.out.open_scope();
        let result = read(self);
        self.out.at = outer;
        result
    }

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
