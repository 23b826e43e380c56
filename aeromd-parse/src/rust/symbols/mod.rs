//! Lowers Rust to declarations and uses. References are left out: `&T` has the members of `T`.

mod doctests;
mod expressions;
mod items;
mod macros;
mod paths;
mod patterns;
mod types;

use crate::symbols::{Builder, ExprId, Node, ScopeId};

pub(super) fn lower(root: Node<'_>, out: &mut Builder<'_>) {
    let mut reader = Reader { out, modules: Vec::new(), macro_depth: 0 };
    reader.statements(root);
    reader.doctests(root);
}

struct Reader<'a, 'b> {
    out: &'a mut Builder<'b>,
    /// The open `mod name {` blocks.
    modules: Vec<(String, ScopeId)>,
    /// How many macro calls are open.
    macro_depth: usize,
}

impl Reader<'_, '_> {
    /// Reads an item, a statement or an expression, and gives its value.
    fn read(&mut self, node: Node<'_>) -> ExprId {
        if !self.out.descend(node) {
            return ExprId::UNKNOWN;
        }
        let value = match self.item(node, self.out.at.scope) {
            true => ExprId::NOTHING,
            false => self.expression(node),
        };
        self.out.ascend();
        value
    }

    fn maybe(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.read(node))
    }

    /// Reads each child, and gives the value of the last.
    fn children(&mut self, node: Node<'_>) -> ExprId {
        node.children().fold(ExprId::NOTHING, |_, child| self.read(child))
    }

    /// The same for a file, a module or a block, with its doc comments.
    fn statements(&mut self, node: Node<'_>) -> ExprId {
        self.doc_links(node);
        self.children(node)
    }

    /// The links in the doc comments among a node's children, such as ``[`Cart::add`]``.
    fn doc_links(&mut self, node: Node<'_>) {
        for comment in node.tokens().filter(|it| it.is_comment()).filter_map(|it| it.field("doc")) {
            let text = comment.text();
            for (at, _) in text.match_indices(['[', '(']) {
                let is_destination = text[..=at].ends_with("](");
                let inside = text[at + 1..].trim_start_matches('`');
                let is_part = |c: char| c.is_alphanumeric() || "_:".contains(c);
                let (link, after) =
                    inside.split_at(inside.find(|c| !is_part(c)).unwrap_or(inside.len()));
                let after = after.trim_start_matches("()").trim_start_matches(['!', '`']);
                let is_link = match is_destination {
                    true => after.starts_with(')'),
                    false => {
                        text[at..].starts_with("[`")
                            && after.starts_with(']')
                            && !after.starts_with("](")
                    }
                };
                if is_link && !link.is_empty() {
                    self.doc_link(comment, text.len() - inside.len(), link);
                }
            }
        }
    }

    fn doc_link(&mut self, comment: Node<'_>, start: usize, link: &str) {
        let (first, rest) = link.split_once("::").unwrap_or_default();
        match self.keyword_path(first) {
            Some(parent) => self.out.doc_link(
                comment,
                (start + link.len() - rest.len(), rest),
                Some(parent),
                "::",
            ),
            None => self.out.doc_link(comment, (start, link), None, "::"),
        }
    }
}
