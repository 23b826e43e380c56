use super::Reader;
use crate::UseKind;
use crate::symbols::{Expr, ExprId, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a node if it is a statement or a clause that needs more than its children read.
    pub(super) fn statement(&mut self, node: Node<'_>) -> bool {
        match node.kind() {
            "block" | "constructor_body" | "for_statement" | "catch_clause" => {
                self.scoped(|it| it.children(node));
            }
            "if_statement" => node.if_parts().for_each(|it| _ = self.read(it)),
            "try_with_resources_statement" | "switch_rule" => {
                _ = self.scoped(|it| it.children(node))
            }
            "enhanced_for_statement" => self.scoped(|reader| {
                let over = reader.maybe(node.field("value"));
                let element = reader.out.implicit_calls(over, &["iterator", "next"]);
                reader.local(node, Kind::Variable, Some(element));
                reader.maybe(node.field("body"));
            }),
            "resource" if node.field("name").is_some() => {
                let value = self.maybe(node.field("value"));
                self.local(node, Kind::Variable, Some(value));
            }
            "catch_formal_parameter" | "type_pattern" | "record_pattern_component" => {
                self.local(node, Kind::Variable, Some(ExprId::UNKNOWN));
            }
            "record_pattern" => {
                node.first().map(|it| self.written(it));
                self.maybe(node.child("record_pattern_body"));
            }
            "switch_expression" => {
                let subject = self.maybe(node.field("condition"));
                let outer = std::mem::replace(&mut self.subject, subject);
                self.scoped(|it| it.maybe(node.field("body")));
                self.subject = outer;
            }
            "switch_label" => node.children().for_each(|it| self.label(it)),
            "return_statement" => {
                let value = self.children(node);
                self.out.returns(value);
            }
            "explicit_constructor_invocation" => {
                self.maybe(node.field("object"));
                let class = if node.has("super") { self.base_class() } else { self.own_type() };
                self.construct(class, node);
            }
            "labeled_statement" => _ = self.maybe(node.last()),
            "break_statement" | "continue_statement" => {}
            _ => return false,
        }
        true
    }

    /// A bare name is a constant of the subject's enum, and failing that means what it does around it.
    fn label(&mut self, node: Node<'_>) {
        if node.kind() != "identifier" {
            self.read(node);
            return;
        }
        let (variant, name) =
            (self.out.named(node.text(), node.span().start), self.out.name(node.text()));
        let constant = self.out.add(Expr::Payload { subject: self.subject, variant, name });
        self.out.used(node, constant, UseKind::Read);
    }

    fn base_class(&self) -> ExprId {
        self.out
            .at
            .class
            .and_then(|it| self.out.file[it].bases.first().copied())
            .unwrap_or_default()
    }
}
