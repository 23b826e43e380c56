use super::Reader;
use crate::UseKind;
use crate::symbols::{Expr, ExprId, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier"
            | "generic_name"
            | "member_access_expression"
            | "member_binding_expression" => self.named_as(node, UseKind::Read),
            "invocation_expression" => self.invocation(node),
            "conditional_access_expression" => {
                let receiver = self.maybe(node.field("condition"));
                let outer = std::mem::replace(&mut self.receiver, receiver);
                let value = self.maybe(node.last().filter(|it| it.role() != "condition"));
                self.receiver = outer;
                value
            }
            "element_access_expression" => {
                let list = self.maybe(node.field("expression"));
                let indexer = self.out.member(list, "this");
                let element = self.arguments(indexer, node.field("subscript"), false);
                let is_range = node.field("subscript").is_some_and(|it| it.text().contains(".."));
                if is_range { list } else { element }
            }
            "element_binding_expression" => {
                let indexer = self.out.member(self.receiver, "this");
                self.arguments(indexer, Some(node), false)
            }
            "lambda_expression" | "anonymous_method_expression" => self.lambda(node),
            "assignment_expression" => self.assignment(node),
            "declaration_expression" => self.pattern(node, ExprId::UNKNOWN),
            "await_expression" => {
                let task = self.children(node);
                self.out.add(Expr::Awaited(task))
            }
            "cast_expression" | "as_expression" | "default_expression" => {
                let written = node.field("type").or(node.field("right")).map(|it| self.written(it));
                let value = self.maybe(node.field("value").or(node.field("left")));
                let typed = Expr::Typed(written.unwrap_or_default());
                self.out.expect(value, typed.clone());
                self.out.add(typed)
            }
            "typeof_expression" => {
                self.declared_type(node);
                self.out.standard("Type", &[])
            }
            "is_expression" | "is_pattern_expression" => {
                let subject = self.maybe(node.first());
                self.pattern(node.last().unwrap_or(node), subject);
                self.predefined("bool")
            }
            "conditional_expression" => {
                self.maybe(node.field("condition"));
                let choices = ["consequence", "alternative"].map(|it| self.maybe(node.field(it)));
                self.out.union(choices.into())
            }
            "switch_expression" => self.switch_expression(node),
            "query_expression" => self.query(node),
            "binary_expression" => self.binary(node),
            "prefix_unary_expression" | "postfix_unary_expression" => match node.first() {
                Some(operand) if node.has("++") || node.has("--") => {
                    self.named_as(operand, UseKind::Write)
                }
                _ => self.value_inside(node),
            },
            "parenthesized_expression" => self.value_inside(node),
            "throw_expression" => {
                self.children(node);
                ExprId::NOTHING
            }
            "null_literal" => ExprId::NOTHING,
            "boolean_literal" => self.predefined("bool"),
            "character_literal" => self.predefined("char"),
            "integer_literal" if node.text().ends_with(['l', 'L']) => self.predefined("long"),
            "integer_literal" => self.predefined("int"),
            "real_literal" => self.predefined(match node.text().chars().last() {
                Some('f' | 'F') => "float",
                Some('m' | 'M') => "decimal",
                _ => "double",
            }),
            "interpolated_string_expression" => {
                self.children(node);
                self.predefined("string")
            }
            kind if kind.ends_with("string_literal") => self.predefined("string"),
            kind if kind.ends_with("_type") || kind.ends_with("qualified_name") => {
                let written = self.written(node);
                self.out.add(Expr::ClassOf(written))
            }
            _ if let Some(value) = self.own_instance(node).or_else(|| self.object(node)) => value,
            _ => self.children(node),
        }
    }

    /// `this` and `base` are keywords, and no nodes with names.
    fn own_instance(&mut self, node: Node<'_>) -> Option<ExprId> {
        match node.kind() {
            "this" => Some(self.out.at.this),
            "base" => Some(self.out.add(Expr::Super(self.out.at.class?))),
            _ => None,
        }
    }

    /// The value of the one expression in a node.
    pub(super) fn value_inside(&mut self, node: Node<'_>) -> ExprId {
        match node.child("this") {
            Some(_) => self.out.at.this,
            None => self.children(node),
        }
    }

    /// Reads an expression whose last name, if it ends in one, is used in this way.
    pub(super) fn named_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        let (receiver, name) = match (node.kind(), node.field("name")) {
            ("identifier", _) if node.text() == "_" && kind == UseKind::Write => {
                return ExprId::UNKNOWN;
            }
            ("identifier" | "generic_name", _) => (None, node),
            ("member_access_expression", Some(name)) => {
                (Some(self.maybe(node.field("expression"))), name)
            }
            ("member_binding_expression", Some(name)) => (Some(self.receiver), name),
            _ => return self.read(node),
        };
        let token = name.first().unwrap_or(name);
        let named = match receiver {
            Some(receiver) => {
                let name = self.out.qualifies(receiver, token.text());
                self.out.add(Expr::Member { receiver, name })
            }
            None => self.out.named(token.text(), token.span().start),
        };
        self.out.used(token, named, kind);
        self.applied(named, name)
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else { return self.children(node) };
        if function.text() == "nameof" {
            self.maybe(node.field("arguments"));
            return self.predefined("string");
        }
        let callee = self.named_as(function, UseKind::Call);
        self.arguments(callee, node.field("arguments"), false)
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), right) = (node.field("left"), node.field("right")) else {
            return self.children(node);
        };
        if matches!(left.kind(), "declaration_expression" | "tuple_expression") {
            let value = self.maybe(right);
            self.pattern(left, value);
            return value;
        }
        let (target, value) = (self.named_as(left, UseKind::Write), self.maybe(right));
        self.out.expect(value, Expr::Union([target].into()));
        target
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let sides = ["left", "right"].map(|it| self.maybe(node.field(it)));
        let string = self.predefined("string");
        match node.field("operator").map_or("", Node::kind) {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => self.predefined("bool"),
            "??" => {
                self.out.expect(sides[1], Expr::Union([sides[0]].into()));
                sides[0]
            }
            "+" if sides.contains(&string) => string,
            "|" | "&" | "^" | "<<" | ">>" => sides[0],
            _ => ExprId::UNKNOWN,
        }
    }
}
