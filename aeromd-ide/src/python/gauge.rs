//! Turns away the files that ty could not be stopped in.
//!
//! It walks a syntax tree, and works out a file's control flow, without a query in between.

use ruff_python_ast::AnyNodeRef as Node;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};

/// ty recurses over the syntax tree, and an overflow would end the process.
const DEEPEST: usize = 400;
/// It also recurses over a type, which each assignment can make deeper.
const MOST_ASSIGNMENTS: usize = 8000;
/// Control flow takes time by the square of a scope's branches. A file may take as much as one
/// scope with this many, which is a few seconds.
const MOST_BRANCHES: u64 = 4000;

/// What is too much in a text, if anything.
pub(super) fn excess(text: &str) -> Option<String> {
    let mut gauge = Gauge::default();
    gauge.visit_body(ruff_python_parser::parse_unchecked_source(text, Default::default()).suite());
    if gauge.deepest > DEEPEST {
        Some(format!("nests or chains more than {DEEPEST} levels deep"))
    } else if gauge.assignments > MOST_ASSIGNMENTS {
        Some(format!("has more than {MOST_ASSIGNMENTS} assignments"))
    } else if gauge.flow > MOST_BRANCHES.pow(2) {
        Some("has too many branches or conditions in one place".into())
    } else {
        None
    }
}

#[derive(Default)]
struct Gauge {
    depth: usize,
    deepest: usize,
    assignments: usize,
    /// The branches so far of the innermost scope, and of those around it.
    branches: u64,
    outer_branches: Vec<u64>,
    /// The sum of the squares of every scope's branches.
    flow: u64,
}

fn is_scope(node: Node<'_>) -> bool {
    node.is_stmt_function_def() || node.is_stmt_class_def()
}

impl<'a> SourceOrderVisitor<'a> for Gauge {
    fn enter_node(&mut self, node: Node<'a>) -> TraversalSignal {
        let mut branches = 0;
        match node {
            Node::StmtAssign(_)
            | Node::StmtAugAssign(_)
            | Node::StmtAnnAssign(_)
            | Node::ExprNamed(_) => self.assignments += 1,
            Node::StmtIf(_)
            | Node::ElifElseClause(_)
            | Node::MatchCase(_)
            | Node::StmtFor(_)
            | Node::StmtWhile(_)
            | Node::ExceptHandlerExceptHandler(_)
            | Node::ExprIf(_) => branches = 1,
            // The operands of one `and` or `or` take time by their cube.
            Node::ExprBoolOp(chain) => {
                branches = chain.values.len() as u64;
                self.flow = self.flow.saturating_add(branches.saturating_pow(3));
            }
            _ if is_scope(node) => self.outer_branches.push(std::mem::take(&mut self.branches)),
            _ => {}
        }
        self.flow = self.flow.saturating_add(branches * (2 * self.branches + branches));
        self.branches += branches;
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.deepest > DEEPEST { TraversalSignal::Skip } else { TraversalSignal::Traverse }
    }

    fn leave_node(&mut self, node: Node<'a>) {
        self.depth -= 1;
        if is_scope(node) {
            self.branches = self.outer_branches.pop().unwrap_or_default();
        }
    }
}
