//! Patterns, which declare variables and take values apart.

use super::Reader;
use crate::symbols::{ELEMENT, Expr, ExprId, Flag, Kind, Node, Space, UseKind};

impl Reader<'_, '_> {
    /// Declares the names of a pattern, from the offset `from` on, as their parts of `value`.
    pub(super) fn pattern(&mut self, node: Node<'_>, value: ExprId, from: u32) {
        if !self.out.descend(node) {
            return;
        }
        match node.kind() {
            "identifier" | "shorthand_field_identifier"
                if !node.text().starts_with(char::is_uppercase) =>
            {
                let id = self.out.declare(self.out.at.scope, node, Kind::Variable, node);
                let variable = &mut self.out.file[id];
                (variable.value, variable.visible_from) = (Some(value), from);
                variable.set(Flag::Shadows, true);
            }
            "identifier" | "scoped_identifier" => _ = self.path(node, UseKind::Read),
            "tuple_pattern" | "tuple_struct_pattern" => {
                let variant = node.field("type").map(|it| self.type_as(it, UseKind::Read));
                let mut place = Some(0_usize);
                for part in node.tokens().filter(|it| it.role() != "type" && !it.is_comment()) {
                    match part.kind() {
                        "," => place = place.map(|it| it + 1),
                        "remaining_field_pattern" => place = None,
                        "(" | ")" | "_" => {}
                        _ => {
                            let field =
                                place.map(|it| self.field_of(value, variant, &it.to_string()));
                            self.pattern(part, field.unwrap_or_default(), from);
                        }
                    }
                }
            }
            "struct_pattern" => {
                let variant = self.annotation(node.field("type"));
                for (part, name) in node.children().filter_map(|it| Some((it, it.field("name")?))) {
                    if part.kind() == "field_pattern" {
                        let field = self.field_of(value, variant, name.text());
                        self.field_use(name, field, UseKind::Read);
                        self.pattern(part.field("pattern").unwrap_or(name), field, from);
                    }
                }
            }
            "slice_pattern" => {
                let element = self.out.lookup(value, ELEMENT);
                for part in node.children() {
                    self.pattern(
                        part,
                        if part.text().ends_with("..") { value } else { element },
                        from,
                    );
                }
            }
            "macro_invocation" | "const_block" => _ = self.read(node),
            _ => node.children().for_each(|part| self.pattern(part, value, from)),
        }
        self.out.ascend();
    }

    /// A field of a tuple, or of a value that is taken for a variant or a struct.
    pub(super) fn field_of(
        &mut self,
        subject: ExprId,
        variant: Option<ExprId>,
        name: &str,
    ) -> ExprId {
        let name = self.out.name(name);
        self.out.add(match variant {
            Some(variant) => Expr::Payload { subject, variant, name },
            None => Expr::Field { receiver: subject, name },
        })
    }

    pub(super) fn field_use(&mut self, token: Node<'_>, field: ExprId, kind: UseKind) {
        if token.kind() != "integer_literal" {
            self.out.used(token, field, kind);
            self.out.amend(|found| found.space = Space::Field);
        }
    }
}
