//! Tells the comments, strings and names of a text apart, for the words that no use accounts for.

use aeromd_core::{Span, SyntaxLimits, Task};
use tree_sitter::Node;

use crate::{Dialect, OutlineError, tree};

/// What a stretch of a file of code is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    /// An identifier that can stand for a declaration.
    Name,
    /// A comment or a docstring.
    Comment,
    /// What stands between a string's quotes, without the code that it takes in.
    String,
    /// What surrounds the code of a component or a notebook.
    Markup,
    /// Keywords, labels, the text of JSX, and the paths of modules and packages.
    Inert,
}

/// The passages of one text.
#[derive(Debug, Default)]
pub struct Passages {
    code: Vec<Span>,
    /// In order, and none holds another.
    passages: Vec<(Span, Passage)>,
}

impl Passages {
    /// Parses the code of a text.
    ///
    /// # Errors
    /// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
    /// stopped.
    pub fn read(
        text: &str,
        dialect: Dialect,
        limits: SyntaxLimits,
        task: &Task,
    ) -> Result<Self, OutlineError> {
        let mut found = Self::default();
        for region in dialect.syntax().regions(text, dialect).iter().filter(|it| it.is_code()) {
            let tree = tree::parse(&region.text, region.dialect, limits, task)?;
            found.code.push(region.in_file((0..region.text.len()).into()));
            found.passages.extend(tree::find_all(&tree, |node, above| {
                Some((region.in_file(node.byte_range().into()), passage(node, above)?))
            }));
        }
        Ok(found)
    }

    /// The passage that holds a byte, and its whole stretch.
    pub fn at(&self, offset: usize) -> (Passage, Span) {
        let holds = |span: &Span| span.bytes().contains(&offset);
        let next = self.passages.partition_point(|(span, _)| span.bytes().end <= offset);
        match self.passages.get(next).filter(|(span, _)| holds(span)) {
            Some(&(span, passage)) => (passage, span),
            None if self.code.iter().any(holds) => (Passage::Inert, (offset..offset).into()),
            None => (Passage::Markup, (offset..offset).into()),
        }
    }
}

fn passage(node: Node<'_>, above: &[Node<'_>]) -> Option<Passage> {
    #[rustfmt::skip]
    const STRINGS: &[&str] = &[
        "string_content", "string_fragment", "multiline_string_fragment",
        "interpreted_string_literal_content", "raw_string_literal_content", "string_literal_content",
        "raw_string_content",
    ];
    const NO_NAMES: &[&str] = &["statement_identifier", "package_identifier"];
    #[rustfmt::skip]
    const HOLD_NO_NAMES: &[&str] = &[
        "label", "lifetime", "labeled_statement", "break_statement", "continue_statement", "dotted_name",
        "jsx_attribute", "jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element",
        "index_signature",
    ];
    let kind = node.kind();
    let ancestor = |distance: usize| above.iter().rev().nth(distance).map_or("", Node::kind);
    let is_inside = |kind: &str| above.iter().rev().take(16).any(|it| it.kind() == kind);
    if kind.ends_with("comment") {
        (!ancestor(0).ends_with("comment")).then_some(Passage::Comment)
    } else if STRINGS.contains(&kind) {
        Some(match (ancestor(0), ancestor(1)) {
            ("string", "expression_statement") => Passage::Comment,
            // A macro reads the strings of its attribute as code, as in `default = "make"`.
            _ if is_inside("attribute_item") => Passage::Name,
            _ => Passage::String,
        })
    } else {
        let is_name = kind.contains("identifier") && node.child_count() == 0;
        let is_inert = || {
            NO_NAMES.contains(&kind)
                || HOLD_NO_NAMES.contains(&ancestor(0))
                || is_inside("package_declaration")
        };
        (is_name && !is_inert()).then_some(Passage::Name)
    }
}
