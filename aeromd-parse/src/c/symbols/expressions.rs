use super::Reader;
use super::declarations::{Head, is_tagged};
use super::declarators::token_of;
use crate::UseKind;
use crate::symbols::{Expr, ExprId, Kind, Node, POINTEE};
use crate::walk::Walk;

impl Reader<'_, '_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "qualified_identifier" | "template_function" | "field_expression" => {
                self.named_as(node, UseKind::Read)
            }
            // Outside its place, as in a part that could not be parsed, nothing tells whose it is.
            "field_identifier" => {
                let member = self.out.member(ExprId::UNKNOWN, node.text());
                self.out.used(node, member, UseKind::Read)
            }
            "this" => self.pointer_to(self.out.at.this, 1),
            "call_expression" => self.call(node),
            "assignment_expression" => {
                let target = node.field("left").map(|it| self.named_as(it, UseKind::Write));
                node.field("right").map(|it| self.initializer(it, target.unwrap_or_default()));
                target.unwrap_or_default()
            }
            "update_expression" => {
                node.first().map_or(ExprId::UNKNOWN, |it| self.named_as(it, UseKind::Write))
            }
            "pointer_expression" => match self.children(node) {
                value if node.has("&") => self.pointer_to(value, 1),
                pointer => self.out.invoke_member(pointer, "operator*", &[]),
            },
            "subscript_expression" => {
                let list = self.maybe(node.field("argument"));
                self.maybe(node.field("index").or(node.field("indices")));
                self.element_of(list)
            }
            "cast_expression" | "compound_literal_expression" => {
                let kind = match node.field("type").map(Node::kind) {
                    Some("type_descriptor") => UseKind::Type,
                    _ => UseKind::Construction,
                };
                let written =
                    node.field("type").map_or(ExprId::UNKNOWN, |it| self.type_as(it, kind));
                let typed = self.out.add(Expr::Typed(written));
                node.field("value").map(|it| self.initializer(it, typed));
                typed
            }
            "new_expression" => {
                let written = node.field("type").map(|it| self.type_as(it, UseKind::Construction));
                let made = self.out.add(Expr::Typed(written.unwrap_or_default()));
                node.children()
                    .filter(|it| it.role() != "type")
                    .for_each(|it| _ = self.initializer(it, made));
                self.pointer_to(made, 1)
            }
            "offsetof_expression" => {
                let written = self.declared_type(node).unwrap_or_default();
                let instance = self.out.add(Expr::Typed(written));
                node.field("member").map(|it| self.name_as(it, UseKind::Read, Some(instance)));
                ExprId::UNKNOWN
            }
            "conditional_expression" => {
                self.maybe(node.field("condition"));
                let choices = ["consequence", "alternative"].map(|it| self.maybe(node.field(it)));
                self.out.union(choices.into())
            }
            "binary_expression" => self.binary(node),
            "lambda_expression" => self.lambda(node),
            "initializer_list" => self.initializer(node, ExprId::UNKNOWN),
            "parenthesized_expression" | "comma_expression" => self.children(node),
            "null" => ExprId::NOTHING,
            "type_descriptor" | "type_identifier" | "template_type" => {
                self.written(node);
                ExprId::UNKNOWN
            }
            "macro_type_specifier" => {
                self.words.read(self.out, node.span().bytes());
                ExprId::UNKNOWN
            }
            "attribute" => {
                node.fields("name").for_each(|it| self.out.dismiss(it));
                self.maybe(node.child("argument_list"))
            }
            _ if is_tagged(node) => self.class(node, &Head::of(node), None, false),
            _ => {
                self.children(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// Reads an expression whose last name, if it ends in one, is used in this way.
    fn named_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        match (node.kind(), node.field("field")) {
            ("identifier", _) => self.out.use_name(node, kind),
            ("qualified_identifier" | "template_function", _) => self.name_as(node, kind, None),
            ("field_expression", Some(field)) => {
                let mut receiver = self.maybe(node.field("argument"));
                if node.has("->") {
                    receiver = self.out.member(receiver, POINTEE);
                }
                self.name_as(field, kind, Some(receiver))
            }
            ("field_expression", None) => self.children(node),
            _ => self.read(node),
        }
    }

    pub(super) fn element_of(&mut self, list: ExprId) -> ExprId {
        self.out.invoke_member(list, "operator[]", &[ExprId::UNKNOWN])
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else { return self.children(node) };
        let cast = function.field("arguments").filter(|_| {
            matches!(
                token_of(function).text(),
                "static_cast" | "dynamic_cast" | "reinterpret_cast" | "const_cast"
            )
        });
        if let Some(list) = cast {
            let written = self.template_arguments(list).first().copied().unwrap_or_default();
            self.maybe(node.field("arguments"));
            return self.out.add(Expr::Typed(written));
        }
        // `(*handler)(event)` and `(total)(items)` call what is in the brackets.
        let inside = function.first().filter(|_| function.kind() == "parenthesized_expression");
        let inside = inside.map(|it| it.field("argument").filter(|_| it.has("*")).unwrap_or(it));
        let callee = self.named_as(inside.unwrap_or(function), UseKind::Call);
        let arguments = node.field("arguments").into_iter().flat_map(Node::children);
        let arguments = arguments.map(|it| match (self.read(it), it.kind()) {
            (_, "parameter_pack_expansion" | "ERROR") => self.out.add(Expr::Spread),
            (value, _) => value,
        });
        let arguments = Vec::from_iter(arguments);
        self.out.invoke(callee, &arguments)
    }

    /// Reads a value that is given to a target, whose fields a list can name.
    pub(super) fn initializer(&mut self, node: Node<'_>, target: ExprId) -> ExprId {
        if node.kind() != "initializer_list" {
            return self.read(node);
        }
        self.nested(node, |reader| {
            let mut element = None;
            for entry in node.children() {
                let mut part = target;
                for designator in entry.fields("designator") {
                    part = match designator.first().unwrap_or(designator) {
                        name if name.kind() == "field_identifier" => {
                            reader.name_as(name, UseKind::Write, Some(part))
                        }
                        _ => {
                            reader.children(designator);
                            reader.element_of(part)
                        }
                    };
                }
                let value = entry.field("value").filter(|_| entry.kind() == "initializer_pair");
                if entry.kind() == "initializer_list" {
                    part = *element.get_or_insert_with(|| reader.element_of(target));
                }
                reader.initializer(value.unwrap_or(entry), part);
            }
            target
        })
    }

    /// A sum of a pointer and a number is a pointer. A chain of operators can be very long.
    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let is_chained = |it: &Node<'_>| it.kind() == "binary_expression";
        let chain = Vec::from_iter(std::iter::successors(Some(node), |it| {
            it.field("left").filter(is_chained)
        }));
        let first = self.maybe(chain.last().and_then(|it| it.field("left")));
        chain.iter().rev().fold(first, |left, link| {
            self.maybe(link.field("right"));
            if link.has("+") || link.has("-") { left } else { ExprId::UNKNOWN }
        })
    }

    fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let (outer, id) = (self.out.at, self.out.anonymous(Kind::Function, node));
        let mut captured = Vec::new();
        for capture in node.field("captures").into_iter().flat_map(Node::children) {
            let value = self.maybe(capture.field("right").or(Some(capture)));
            captured.extend(capture.field("left").map(|name| (name, value)));
        }
        self.out.enter_function(id);
        for (name, value) in captured {
            let variable = self.declare(self.out.at.scope, name, Kind::Variable, &Head::of(name));
            (self.out.file[variable].value, self.out.file[variable].visible_from) =
                (Some(value), 0);
        }
        let templates = Vec::from_iter(node.field("template_parameters"));
        self.template_parameters(id, &Head { templates, ..Head::of(node) });
        self.out.file[id].annotation =
            node.field("declarator").and_then(|it| self.signature(id, it));
        node.field("body").inspect(|&it| self.body(id, it));
        self.out.at = outer;
        self.out.add(Expr::Declared(id))
    }
}
