//! The import statements of a text, name by name, for an edit that adds or removes one.

use aeromd_core::{Span, SyntaxLimits, Task};

use crate::symbols::{Node, Nodes};
use crate::{Dialect, OutlineError, tree};

/// One name that a statement imports or passes on. It is closed, so that an edit can make one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Import {
    /// The module, as it is spelled. An export of the file's own name has none.
    pub module: String,
    /// The name in that module. It is empty for the module itself, and `*` for all of its names.
    pub name: String,
    /// The name that the file gives it.
    pub local: String,
    /// The statement's words before its list, such as `import type` or `pub use`, with its conditions.
    pub lead: String,
    /// Whether other files take the name from this one by it.
    pub is_export: bool,
    /// Whether it stands at the top of its file, in no block.
    pub is_top: bool,
    /// The whole statement.
    pub statement: Span,
    /// The groups around its entry, outermost first, and then the entry.
    pub entries: Vec<Span>,
}

impl Import {
    /// One to be written, which keeps its name.
    pub fn new(lead: &str, module: &str, name: &str) -> Self {
        let (lead, module) = (lead.into(), module.into());
        Self {
            lead,
            module,
            name: name.into(),
            local: name.into(),
            is_top: true,
            ..Self::default()
        }
    }

    /// One entry of a statement. It is at the top if that is one of `top`.
    pub(crate) fn within(statement: Node<'_>, entry: Node<'_>, top: &[Span]) -> Self {
        let is_top = top.binary_search(&statement.span()).is_ok();
        Self { statement: statement.span(), entries: vec![entry.span()], is_top, ..Self::default() }
    }
}

/// The imports of a text, in order.
///
/// # Errors
/// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
/// stopped.
pub fn imports(
    text: &str,
    dialect: Dialect,
    limits: SyntaxLimits,
    task: &Task,
) -> Result<Vec<Import>, OutlineError> {
    let mut found = Vec::new();
    for region in dialect.syntax().regions(text, dialect).iter().filter(|it| it.is_code()) {
        let tree = tree::parse(&region.text, region.dialect, limits, task)?;
        let place = |span| region.in_file(span);
        let nodes = Nodes::new(&tree, &region.text, &place);
        let top = Vec::from_iter(nodes.root().children().map(Node::span));
        for node in nodes.root().descendants() {
            found.extend(region.dialect.syntax().imports(node, &top));
        }
    }
    Ok(found)
}
