//! The tokens of a text, without what a formatter changes.

use std::hash::BuildHasher;

use aeromd_core::{Span, SyntaxLimits, Task};
use rustc_hash::FxBuildHasher;
use tree_sitter::Node;

use crate::{Dialect, OutlineError, tree};

/// A token or a comment.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    /// Where it stands.
    pub span: Span,
    /// How deeply it nests. This holds what indentation and precedence say.
    pub depth: u32,
    /// A hash of what it says.
    pub digest: u64,
    /// Whether it is a comment.
    pub is_comment: bool,
}

/// The leaves of a file of code, in order. They leave out spaces, the style of quotes, needless
/// parentheses, and commas and semicolons at an end. What is no code, as a component's template,
/// counts by its words.
///
/// # Errors
/// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
/// stopped.
pub fn leaves(
    text: &str,
    dialect: Dialect,
    limits: SyntaxLimits,
    task: &Task,
) -> Result<Vec<Leaf>, OutlineError> {
    let mut found = Leaves { text, leaves: Vec::new(), end: 0 };
    for region in dialect.syntax().regions(text, dialect).iter().filter(|it| it.is_code()) {
        let tree = tree::parse(&region.text, region.dialect, limits, task)?;
        // The kind and the end of each ancestor, with the depth inside it.
        let (mut cursor, mut above) = (tree.walk(), Vec::<(&str, usize, u32)>::new());
        'tree: loop {
            let node = cursor.node();
            let (parent, parent_end, depth) = above.last().copied().unwrap_or_default();
            if !is_whole(node) && cursor.goto_first_child() {
                let inside = depth + u32::from(node.kind() != "parenthesized_expression");
                above.push((node.kind(), node.end_byte(), inside));
                continue;
            }
            let is_last = node.end_byte() == parent_end;
            let after = region.text.get(node.end_byte()..).unwrap_or_default();
            let is_style = match node.kind() {
                "(" | ")" => matches!(parent, "parenthesized_expression" | "import_from_statement"),
                "," => is_last || after.trim_start().starts_with([')', ']', '}', '>']),
                ";" => is_last || matches!(parent, "class_body" | "interface_body"),
                kind => matches!(kind, "'" | "\"" | "string_end"),
            };
            let span = region.in_file(node.byte_range().into());
            found.pass(span.start);
            found.end = found.end.max(span.end);
            if !is_style {
                found.add(node, span, depth);
            }
            while !cursor.goto_next_sibling() {
                if above.pop().is_none() || !cursor.goto_parent() {
                    break 'tree;
                }
            }
        }
    }
    found.pass(Span::from(0..text.len()).end);
    Ok(found.leaves)
}

fn is_whole(node: Node<'_>) -> bool {
    (node.is_extra() && !node.is_error()) || node.kind() == "string_content"
}

struct Leaves<'t> {
    text: &'t str,
    leaves: Vec<Leaf>,
    /// How far the text has been read.
    end: u32,
}

impl Leaves<'_> {
    fn add(&mut self, node: Node<'_>, span: Span, depth: u32) {
        let text = self.text.get(span.bytes()).unwrap_or_default();
        let is_comment = node.is_extra() && !node.is_error();
        let digest = match node.kind() {
            _ if is_comment => digest(text.split(|c: char| !c.is_alphanumeric())),
            "jsx_text" => digest(text.split_whitespace()),
            "string_start" => digest([text.trim_end_matches(['"', '\''])].into_iter()),
            _ => digest([&*text.replace('\r', "")].into_iter()),
        };
        self.leaves.extend(digest.map(|digest| Leaf { span, depth, digest, is_comment }));
    }

    /// Takes the text up to `start`, which no token holds.
    fn pass(&mut self, start: u32) {
        let span = Span { start: self.end, end: start };
        let digest = digest(self.text.get(span.bytes()).unwrap_or_default().split_whitespace());
        self.leaves.extend(digest.map(|digest| Leaf { span, depth: 0, digest, is_comment: false }));
    }
}

/// A hash of some words, if there are any.
fn digest<'t>(words: impl Iterator<Item = &'t str>) -> Option<u64> {
    let words = words.filter(|word| !word.is_empty());
    words.fold(None, |before, word| Some(FxBuildHasher.hash_one((before, word))))
}
