//! The steps through a syntax tree that several readers share.

use crate::symbols::{Builder, ExprId, Node};

pub(crate) trait Walk<'b>: Sized {
    fn out(&mut self) -> &mut Builder<'b>;

    /// Reads a declaration, a statement or an expression, and gives its value.
    fn read(&mut self, node: Node<'_>) -> ExprId;

    /// Enters a node, unless it nests too deeply.
    fn nested(&mut self, node: Node<'_>, read: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        if !self.out().descend(node) {
            return ExprId::UNKNOWN;
        }
        let value = read(self);
        self.out().ascend();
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
        let outer = self.out().at;
        self.out().open_scope();
        let result = read(self);
        self.out().at = outer;
        result
    }
}
