//! What an edit must know of a Python text, from its syntax tree.

use aeromd_core::{Span, SyntaxLimits, Task};
use tree_sitter::Node;

use crate::{Dialect, OutlineError, tree};

/// The parts of a Python text that a move must treat with care.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct PythonSyntax {
    /// Each expression that is only dotted names, such as `os.path`, and `os.path.join` after it.
    pub dotted_names: Vec<Span>,
    /// Each name that is bound or looked up in a scope, outside the module paths of imports.
    pub variables: Vec<Span>,
}

impl PythonSyntax {
    /// Parses `text`, under the limits of an outline.
    ///
    /// # Errors
    /// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
    /// stopped.
    pub fn new(text: &str, limits: SyntaxLimits, task: &Task) -> Result<Self, OutlineError> {
        let tree = tree::parse(text, Dialect::Python, limits, task)?;
        let is_dotted = |node: Node<'_>| {
            let objects = std::iter::successors(Some(node), |it| it.child_by_field_name("object"));
            node.kind() == "attribute"
                && objects.take(64).last().is_some_and(|first| first.kind() == "identifier")
        };
        let is_variable = |node: Node<'_>, above: &[Node<'_>]| {
            node.kind() == "identifier"
                && above.last().is_some_and(|parent| match parent.kind() {
                    "attribute" => parent.start_byte() == node.start_byte(),
                    "keyword_argument" => parent.start_byte() != node.start_byte(),
                    kind => kind != "dotted_name",
                })
        };
        Ok(Self {
            variables: tree::find_all(&tree, |node, above| {
                is_variable(node, above).then(|| node.byte_range().into())
            }),
            dotted_names: tree::find_all(&tree, |node, _| {
                is_dotted(node).then(|| node.byte_range().into())
            }),
        })
    }
}
