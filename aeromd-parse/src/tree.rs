//! Builds and walks syntax trees. Nothing here recurses, so no nesting overflows the stack.

use std::ops::ControlFlow;

use aeromd_core::{Span, SyntaxLimits, Task};
use tree_sitter::{Node, ParseOptions, Parser, Tree};

use crate::markdown::with_plain_line_ends;
use crate::{Dialect, OutlineError};

pub(crate) fn parse(
    text: &str,
    dialect: Dialect,
    limits: SyntaxLimits,
    task: &Task,
) -> Result<Tree, OutlineError> {
    if text.len() > limits.bytes {
        return Err(OutlineError::TooLarge(limits.bytes));
    }
    let mut source = with_plain_line_ends(text).into_owned().into_bytes();
    let grammar = dialect.syntax().grammar(dialect, &mut source)?;

    let mut parser = Parser::new();
    parser.set_language(&grammar).map_err(|_| OutlineError::Grammar)?;
    let mut should_stop =
        |_: &_| task.check().map_or(ControlFlow::Break(()), ControlFlow::Continue);
    let options = ParseOptions::new().progress_callback(&mut should_stop);
    let tree = parser.parse_with_options(
        &mut |at, _| source.get(at..).unwrap_or_default(),
        None,
        Some(options),
    );
    task.check()?;
    let tree = tree.ok_or(OutlineError::Grammar)?;
    match tree.root_node().descendant_count() {
        count if count > limits.nodes => Err(OutlineError::TooManyNodes(limits.nodes)),
        _ => Ok(tree),
    }
}

/// What `read` makes of each node, in order. It also gets the node's ancestors, outermost first,
/// because tree-sitter finds a parent by searching from the root.
pub(crate) fn find_all<'t, T>(
    tree: &'t Tree,
    mut read: impl FnMut(Node<'t>, &[Node<'t>]) -> Option<T>,
) -> Vec<T> {
    let (mut cursor, mut above, mut found) = (tree.walk(), Vec::new(), Vec::new());
    loop {
        let node = cursor.node();
        if node.is_named() {
            found.extend(read(node, &above));
        }
        if cursor.goto_first_child() {
            above.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
            above.pop();
        }
    }
}

pub(crate) fn first_error(tree: &Tree) -> Option<Span> {
    let mut node = Some(tree.root_node()).filter(Node::has_error)?;
    while let Some(child) = node.children(&mut tree.walk()).find(Node::has_error) {
        node = child;
    }
    Some(node.byte_range().into())
}
