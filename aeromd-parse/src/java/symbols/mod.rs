//! Lowers Java to declarations and uses. Methods have names of their own, so a method is always a
//! [`Member`](Expr::Member), of a [`Scope`](Expr::Scope) if it has no receiver, and all else after
//! a dot is a [`Field`](Expr::Field).

mod declarations;
mod expressions;
mod statements;
mod types;

use crate::UseKind;
use crate::symbols::{Builder, Expr, ExprId, Node, ScopeId};
use crate::walk::Walk;

pub(super) fn lower(root: Node<'_>, out: &mut Builder<'_>) {
    Reader { out, subject: ExprId::UNKNOWN }.children(root);
}

struct Reader<'a, 'b> {
    out: &'a mut Builder<'b>,
    /// What the innermost `switch` is about.
    subject: ExprId,
}

impl<'b> Walk<'b> for Reader<'_, 'b> {
    fn out(&mut self) -> &mut Builder<'b> {
        self.out
    }

    fn read(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node, |reader| match reader.declaration(node) || reader.statement(node) {
            true => ExprId::UNKNOWN,
            false => reader.expression(node),
        })
    }
}

impl Reader<'_, '_> {
    fn import(&mut self, node: Node<'_>) {
        let mut names = node.descendants().filter(|it| it.kind() == "identifier");
        let Some(first) = names.next() else { return };
        let (mut value, mut last) = (self.out.module(first.text()), first);
        for name in names {
            let path = self.out.path(value, name.text());
            (value, last) = (self.out.used(name, path, UseKind::Import), name);
        }
        if node.has("asterisk") {
            self.out.file[ScopeId::TOP].globs.push(value);
        } else {
            self.out.alias(ScopeId::TOP, last, value);
        }
    }

    /// The links in a doc comment, such as `{@link Cart#add}`.
    fn doc_links(&mut self, comment: Node<'_>) {
        let text = comment.text();
        for (at, _) in text.match_indices('@') {
            let tags = ["@link ", "@linkplain ", "@see ", "@throws ", "@value "];
            let Some(rest) = tags.iter().find_map(|tag| text[at..].strip_prefix(tag)) else {
                continue;
            };
            let rest = rest.trim_start_matches([' ', '\r', '\n', '*']);
            let own = rest.strip_prefix('#');
            let (parent, rest) = (own.map(|_| self.out.at.this), own.unwrap_or(rest));
            let is_part = |c: char| c.is_alphanumeric() || "_$.#".contains(c);
            let link = rest[..rest.find(|c| !is_part(c)).unwrap_or(0)].trim_end_matches(['.', '#']);
            if !link.is_empty() {
                self.out.doc_link(
                    comment,
                    (text.len() - rest.len(), &link.replace('#', ".")),
                    parent,
                    ".",
                );
            }
        }
    }

    /// Says that a value, such as a lambda, is to have the type of another.
    fn expect_like(&mut self, value: ExprId, model: ExprId) {
        self.out.expect(value, Expr::Union([model].into()));
    }
}
