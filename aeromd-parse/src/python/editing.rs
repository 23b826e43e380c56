//! What an edit must know of a Python text, from its syntax tree.

use aeromd_core::{Span, SyntaxLimits, Task};
use tree_sitter::{Node, Tree};

use crate::syntax::Region;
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
    /// Parses the Python in the `text` of the file called `name`, under the limits of an outline.
    ///
    /// # Errors
    /// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
    /// stopped.
    pub fn new(
        name: &str,
        text: &str,
        limits: SyntaxLimits,
        task: &Task,
    ) -> Result<Self, OutlineError> {
        let (dialect, mut found) = (Dialect::of(name).unwrap_or(Dialect::Python), Self::default());
        for region in dialect.syntax().regions(text, dialect) {
            if region.dialect == Dialect::Python {
                found.add(&region, &tree::parse(&region.text, Dialect::Python, limits, task)?);
            }
        }
        Ok(found)
    }

    fn add(&mut self, region: &Region<'_>, tree: &Tree) {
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
        let span = |node: Node<'_>| region.in_file(node.byte_range().into());
        self.variables.extend(tree::find_all(tree, |node, above| {
            is_variable(node, above).then(|| span(node))
        }));
        self.dotted_names
            .extend(tree::find_all(tree, |node, _| is_dotted(node).then(|| span(node))));
    }
}
