//! Patterns, and whatever else takes a value apart.

use super::Reader;
use crate::UseKind;
use crate::symbols::{Expr, ExprId, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Declares the variables of a pattern that a subject is matched with, and gives the subject as
    /// the pattern has it.
    pub(super) fn pattern(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        self.nested(node, |reader| reader.pattern_parts(node, subject))
    }

    fn pattern_parts(&mut self, node: Node<'_>, subject: ExprId) -> ExprId {
        match node.kind() {
            "declaration_pattern"
            | "declaration_expression"
            | "recursive_pattern"
            | "var_pattern"
            | "type_pattern"
            | "catch_declaration" => {
                let written = self.declared_type(node);
                let value = written.map_or(subject, |it| self.out.add(Expr::Typed(it)));
                for part in node.children().filter(|it| it.role() != "type") {
                    self.pattern(part, value);
                }
                return value;
            }
            "identifier" if node.role() == "name" => _ = self.local(node, None, subject),
            "parenthesized_variable_designation"
            | "tuple_expression"
            | "positional_pattern_clause" => {
                for (place, part) in node.children().enumerate() {
                    let item = self.out.member(subject, &format!("Item{}", place + 1));
                    let is_wrapped = matches!(part.kind(), "argument" | "subpattern");
                    self.pattern(part.last().filter(|_| is_wrapped).unwrap_or(part), item);
                }
            }
            "subpattern" => {
                let path = node.first().into_iter().flat_map(Node::descendants);
                let names = path.filter(|it| it.kind() == "identifier" && node.has(":"));
                let value = names.fold(subject, |holder, name| {
                    let member = self.out.member(holder, name.text());
                    self.out.used(name, member, UseKind::Read)
                });
                node.last().map(|it| self.pattern(it, value));
            }
            "list_pattern" => {
                let element = self.element_of(subject);
                for part in node.children() {
                    let is_whole = part.role() == "name" || part.kind() == "slice_pattern";
                    self.pattern(part, if is_whole { subject } else { element });
                }
            }
            "property_pattern_clause"
            | "slice_pattern"
            | "and_pattern"
            | "or_pattern"
            | "negated_pattern"
            | "parenthesized_pattern" => {
                return node.children().fold(subject, |subject, part| {
                    let narrowed = self.pattern(part, subject);
                    if node.kind() == "and_pattern" { narrowed } else { subject }
                });
            }
            // It can be a type or a constant, so it is read as a value, which can be either.
            "qualified_name" => {
                let Some((qualifier, name)) = node.first().zip(node.field("name")) else {
                    return subject;
                };
                if name.kind() != "identifier" {
                    self.written(node);
                    return subject;
                }
                let parent = self.written(qualifier);
                let named = self.out.qualified(parent, name.text());
                self.out.used(name, named, UseKind::Read);
            }
            _ => _ = self.read(node),
        }
        subject
    }

    pub(super) fn switch_expression(&mut self, node: Node<'_>) -> ExprId {
        let subject = self.maybe(node.tokens().next());
        let arms = node.children().filter(|it| it.kind() == "switch_expression_arm");
        let values = arms.map(|arm| {
            self.scoped(|reader| {
                let mut parts = arm.children();
                parts.next().map(|it| reader.pattern(it, subject));
                parts.fold(ExprId::UNKNOWN, |_, part| reader.read(part))
            })
        });
        let values = values.collect();
        self.out.union(values)
    }
}
