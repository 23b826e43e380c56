//! The steps through a syntax tree that several readers share.

use crate::symbols::{Builder, ExprId, Node, Tests};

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

/// The reading of a language in which a condition can narrow a type.
pub(crate) trait Conditions<'b> {
    fn out(&mut self) -> &mut Builder<'b>;

    /// Reads a condition, and gives its value and what it tests.
    fn condition(&mut self, node: Option<Node<'_>>) -> (ExprId, Tests);

    /// What a condition with this value tests, if it is a call such as `is_text(name)`.
    fn call_as_condition(&mut self, node: Node<'_>, value: ExprId) -> (ExprId, Tests) {
        let subject = node.field("arguments").and_then(Node::first);
        (value, subject.map(|it| self.out().test(it, value)).unwrap_or_default())
    }

    /// Reads code that runs only if a condition had this outcome.
    fn given(&mut self, tests: &Tests, outcome: bool, node: Option<Node<'_>>) -> ExprId {
        self.condition_given(tests, outcome, node).0
    }

    fn condition_given(
        &mut self,
        tests: &Tests,
        outcome: bool,
        node: Option<Node<'_>>,
    ) -> (ExprId, Tests) {
        let outer = self.out().at;
        node.inspect(|&node| self.out().branch(node, false));
        self.out().assume(tests, outcome);
        let found = self.condition(node);
        self.out().at = outer;
        found
    }
}
