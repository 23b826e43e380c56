//! Statements and expressions.

use super::Reader;
use crate::symbols::{ELEMENT, Expr, ExprId, Kind, Node, UseKind};

/// The field through which the standard `Option` and `Result` give what `?` takes from them.
const SUCCESS: &str = "__success";

impl Reader<'_, '_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "scoped_identifier" | "field_expression" | "generic_function" => {
                self.reference(node, UseKind::Read)
            }
            "self" => self.out.named("self", node.span().start),
            "string_literal" | "raw_string_literal" => self.out.standard("str", &[]),
            "integer_literal" | "float_literal" | "boolean_literal" | "char_literal" => {
                self.out.standard("Scalar", &[])
            }
            "call_expression" => self.call(node),
            "macro_invocation" => self.macro_call(node),
            "struct_expression" => self.structure(node),
            "let_declaration" | "let_condition" => self.binding(node),
            "closure_expression" => {
                let (outer, id) = (self.out.at, self.out.anonymous(Kind::Function, node));
                self.function(id, node);
                self.out.at = outer;
                self.out.add(Expr::Declared(id))
            }
            "block" | "if_expression" | "while_expression" | "for_expression"
            | "match_expression" => {
                let outer = self.out.at;
                self.out.open_scope();
                let value = self.scoped(node);
                self.out.at = outer;
                value
            }
            "expression_statement" => {
                let value = self.children(node);
                if node.has(";") { ExprId::NOTHING } else { value }
            }
            "return_expression" => {
                let value = self.children(node);
                self.out.returns(value);
                ExprId::NOTHING
            }
            "break_expression" | "continue_expression" | "unit_expression" => {
                self.children(node);
                ExprId::NOTHING
            }
            "assignment_expression" | "compound_assignment_expr" => {
                let (left, value) = (node.field("left"), self.maybe(node.field("right")));
                left.map(|it| self.reference(it, UseKind::Write));
                if let Some(name) = left.filter(|it| it.kind() == "identifier" && node.has("=")) {
                    self.out.assign(self.out.at.scope, name.text(), value, node.span().end);
                }
                ExprId::NOTHING
            }
            "try_expression" => {
                let value = self.children(node);
                self.field_of(value, None, SUCCESS)
            }
            "await_expression" => {
                let value = self.children(node);
                self.out.add(Expr::Awaited(value))
            }
            "index_expression" => {
                let (list, index) = (self.maybe(node.first()), node.children().nth(1));
                self.maybe(index);
                let is_slice = index.is_some_and(|it| it.kind() == "range_expression");
                if is_slice { list } else { self.out.lookup(list, ELEMENT) }
            }
            "type_cast_expression" => {
                self.maybe(node.field("value"));
                let written = self.annotation(node.field("type")).unwrap_or_default();
                self.out.add(Expr::Typed(written))
            }
            "tuple_expression" => {
                let parts = node.children().map(|it| self.read(it)).collect();
                self.out.add(Expr::Tuple(parts))
            }
            "array_expression" => {
                let element = self.elements(node);
                self.out.standard("Slice", &[element])
            }
            "reference_expression"
            | "parenthesized_expression"
            | "unary_expression"
            | "else_clause"
            | "unsafe_block"
            | "async_block"
            | "const_block" => self.children(node),
            "type_identifier" | "generic_type" | "scoped_type_identifier" => {
                self.type_as(node, UseKind::Type)
            }
            _ => {
                self.children(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// Reads all the elements of an array, and gives the first.
    pub(super) fn elements(&mut self, array: Node<'_>) -> ExprId {
        array.children().map(|it| self.read(it)).reduce(|first, _| first).unwrap_or_default()
    }

    /// What has a scope of its own, which is open.
    fn scoped(&mut self, node: Node<'_>) -> ExprId {
        let scope = self.out.at.scope;
        let branches = match node.kind() {
            "block" => return self.statements(node),
            "if_expression" => {
                let outer = self.out.file[scope].parent.unwrap_or(scope);
                let mut values = Vec::new();
                for link in node.if_chain() {
                    if !values.is_empty() {
                        self.out.open_scope();
                    }
                    self.maybe(link.field("condition"));
                    values.push(self.maybe(link.field("consequence")));
                    self.out.at.scope = outer;
                }
                values.push(node.last_else().map_or(ExprId::NOTHING, |it| self.read(it)));
                values
            }
            "match_expression" => {
                let subject = self.maybe(node.field("value"));
                let arms = node.field("body").into_iter().flat_map(Node::children);
                let read_arm = |arm: Node<'_>| {
                    let Some(pattern) = arm.field("pattern") else { return self.read(arm) };
                    self.out.open_scope();
                    pattern
                        .children()
                        .filter(|it| it.role() != "condition")
                        .for_each(|it| self.pattern(it, subject, 0));
                    self.maybe(pattern.field("condition"));
                    let value = self.maybe(arm.field("value"));
                    self.out.at.scope = scope;
                    value
                };
                arms.map(read_arm).collect()
            }
            _ => {
                self.maybe(node.field("condition"));
                if let Some((pattern, list)) = node.field("pattern").zip(node.field("value")) {
                    let value = self.read(list);
                    let next = self.out.implicit_calls(value, &["into_iter", "next"]);
                    let element = self.field_of(next, None, SUCCESS);
                    self.pattern(pattern, element, list.span().end);
                }
                self.maybe(node.field("body"));
                Vec::new()
            }
        };
        self.out.union(branches)
    }

    fn binding(&mut self, node: Node<'_>) -> ExprId {
        let annotation = self.annotation(node.field("type"));
        let mut value = node.field("value").map_or(ExprId::NOTHING, |it| self.read(it));
        if let Some(annotation) = annotation {
            self.out.expect(value, Expr::Typed(annotation));
            value = self.out.add(Expr::Ascribed { value, annotation });
        }
        self.maybe(node.field("alternative"));
        let first = self.out.count();
        node.field("pattern").inspect(|&pattern| self.pattern(pattern, value, node.span().end));
        self.mark_conditions(node, first);
        ExprId::NOTHING
    }

    /// Reads a path, a field or a method as a use of a kind, and anything else as usual.
    fn reference(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        match (node.kind(), node.field("field"), node.field("function")) {
            ("identifier", ..) if node.text() == "Self" => {
                let this = self.path(node, kind);
                self.out.add(Expr::ClassOf(this))
            }
            ("identifier" | "scoped_identifier", ..) => self.path(node, kind),
            ("field_expression", Some(name), _) => {
                let receiver = self.maybe(node.field("value"));
                if kind == UseKind::Call && name.kind() != "integer_literal" {
                    let method = self.out.member(receiver, name.text());
                    return self.out.used(name, method, kind);
                }
                let field = self.field_of(receiver, None, name.text());
                self.field_use(name, field, kind);
                field
            }
            ("generic_function", _, Some(function)) => {
                let function = self.reference(function, kind);
                self.applied(function, node)
            }
            ("field_expression" | "generic_function", ..) => self.children(node),
            _ => self.read(node),
        }
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let callee =
            node.field("function").map_or(ExprId::UNKNOWN, |it| self.reference(it, UseKind::Call));
        let written = node.field("arguments").into_iter().flat_map(Node::children);
        let arguments: Vec<_> =
            written.filter(|it| it.kind() != "attribute_item").map(|it| self.read(it)).collect();
        self.out.call(callee, &arguments, false)
    }

    fn structure(&mut self, node: Node<'_>) -> ExprId {
        let written = node
            .field("name")
            .map_or(ExprId::UNKNOWN, |it| self.type_as(it, UseKind::Construction));
        let (instance, mut fields) = (self.out.add(Expr::Typed(written)), Vec::new());
        for part in node.field("body").into_iter().flat_map(Node::children) {
            let value = self.children(part);
            let shorthand =
                part.child("identifier").filter(|_| part.kind() == "shorthand_field_initializer");
            if let Some(key) = part.field("field").or(shorthand) {
                let field = self.field_of(instance, Some(written), key.text());
                self.field_use(key, field, UseKind::Write);
                self.out.expect(value, Expr::TypeOf(field));
                let name = self.out.name(key.text());
                fields.push(self.out.add(Expr::Named { name, value }));
            }
        }
        let class = self.out.add(Expr::ClassOf(written));
        self.out.add(Expr::New { callee: class, arguments: fields.into() })
    }
}
