//! Expressions.

use super::{Reader, unquoted};
use crate::symbols::{DeclId, ELEMENT, Expr, ExprId, Kind, Node, UseKind};
use crate::walk::Conditions;

impl Reader<'_, '_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "member_expression" => {
                let value = self.reference(node, UseKind::Read);
                self.out.narrowed(node, value)
            }
            "this" => self.out.narrowed(node, self.out.at.this),
            "super" => {
                self.out.at.class.map_or(ExprId::UNKNOWN, |it| self.out.add(Expr::Super(it)))
            }
            "null" | "undefined" => ExprId::NOTHING,
            "number" => self.out.standard("Number", &[]),
            "true" | "false" => self.out.standard("Boolean", &[]),
            "regex" => self.out.standard("RegExp", &[]),
            "string" => self.out.standard("String", &[]),
            "template_string" => {
                self.children(node);
                self.out.standard("String", &[])
            }
            "array" => self.array(node),
            "object" => self.object(node),
            "call_expression" | "new_expression" => self.call(node, UseKind::Call),
            "decorator" => match node.first() {
                Some(call) if call.kind() == "call_expression" => {
                    self.call(call, UseKind::Decorator)
                }
                other => other.map_or(ExprId::UNKNOWN, |it| self.reference(it, UseKind::Decorator)),
            },
            "subscript_expression" => self.subscript(node),
            "arrow_function" => self.function_value(node, self.out.at.this),
            "function_expression" | "generator_function" => {
                self.function_value(node, ExprId::UNKNOWN)
            }
            "class" => self.in_place(node, Kind::Class, |reader, id| reader.class(id, node)),
            "assignment_expression" => self.assignment(node),
            "augmented_assignment_expression" => {
                let (left, value) = (node.field("left"), self.maybe(node.field("right")));
                let old = left.map_or(value, |left| self.reference(left, UseKind::Write));
                self.out.union(vec![old, value])
            }
            "update_expression" => {
                node.first().map_or(ExprId::UNKNOWN, |it| self.reference(it, UseKind::Write))
            }
            "await_expression" => {
                let value = self.children(node);
                self.out.add(Expr::Awaited(value))
            }
            "ternary_expression" => {
                let (_, tests) = self.condition(node.field("condition"));
                let first = self.given(&tests, true, node.field("consequence"));
                let second = self.given(&tests, false, node.field("alternative"));
                self.out.union(vec![first, second])
            }
            "binary_expression" => match node.field("operator").map(Node::text) {
                Some("&&" | "||") => self.condition(Some(node)).0,
                operator => {
                    let sides = node.children().map(|it| self.read(it)).collect();
                    if operator == Some("??") { self.out.union(sides) } else { ExprId::UNKNOWN }
                }
            },
            "as_expression" | "satisfies_expression" => {
                self.cast(node, node.first(), node.children().nth(1))
            }
            "type_assertion" => self.cast(node, node.last(), node.first().and_then(Node::first)),
            "instantiation_expression" => {
                let value = self.maybe(node.first());
                self.applied(value, node)
            }
            "parenthesized_expression"
            | "non_null_expression"
            | "sequence_expression"
            | "jsx_expression" => self.children(node),
            "jsx_opening_element" | "jsx_self_closing_element" | "jsx_closing_element" => {
                self.element(node)
            }
            "type_annotation" | "type_arguments" | "type_identifier" => {
                self.type_as(node, UseKind::Type)
            }
            _ => {
                self.children(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// Reads a name or a member as a use of a kind, and anything else as usual.
    pub(super) fn reference(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        match (node.kind(), node.field("property")) {
            (
                "identifier"
                | "shorthand_property_identifier"
                | "shorthand_property_identifier_pattern",
                _,
            ) => self.out.use_name(node, kind),
            ("member_expression" | "nested_identifier", Some(property)) => {
                let receiver = self.maybe(node.field("object"));
                let member = self.out.member(receiver, property.text());
                self.out.used(property, member, kind)
            }
            ("member_expression", None) => self.unknown(node.field("object")),
            _ => self.read(node),
        }
    }

    /// The member that a pattern's key takes from a value.
    pub(super) fn taken(&mut self, value: ExprId, key: Node<'_>) -> ExprId {
        let member = self.out.member(value, key.text());
        self.out.used(key, member, UseKind::Read)
    }

    fn call(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        if let Some(module) = self.loaded_module(node) {
            return module;
        }
        let is_new = node.kind() == "new_expression";
        let kind = if is_new { UseKind::Construction } else { kind };
        let callee = node.field("function").or(node.field("constructor"));
        let loader = callee.and_then(|it| it.field("function")).filter(|it| it.text() == "require");
        let callee = callee.map_or(ExprId::UNKNOWN, |it| self.reference(it, kind));
        // In `require("m")()` no other token stands for what is called.
        loader.map(|token| self.out.used(token, callee, kind));
        let callee = self.applied(callee, node);
        let arguments: Vec<_> = match node.field("arguments") {
            Some(list) if list.kind() == "arguments" => {
                list.children().map(|it| self.argument(it)).collect()
            }
            Some(template) => vec![self.unknown(Some(template)), self.out.add(Expr::Spread)],
            None => Vec::new(),
        };
        let call = self.out.call(callee, &arguments, is_new);
        self.mock_factory(node, &arguments);
        call
    }

    fn argument(&mut self, node: Node<'_>) -> ExprId {
        let value = self.read(node);
        if node.kind() == "spread_element" { self.out.add(Expr::Spread) } else { value }
    }

    fn subscript(&mut self, node: Node<'_>) -> ExprId {
        let (object, index) = (self.maybe(node.field("object")), node.field("index"));
        self.maybe(index);
        self.quoted_member(object, index);
        let literal = index.filter(|it| matches!(it.kind(), "string" | "number"));
        self.out.lookup(object, literal.map_or(ELEMENT, unquoted))
    }

    /// The use of a member in `cart["total"]`.
    pub(super) fn quoted_member(&mut self, value: ExprId, key: Option<Node<'_>>) {
        let name = key.filter(|it| it.kind() == "string").and_then(Node::first);
        if let Some(name) = name.filter(|it| Some(it.text()) == key.map(unquoted)) {
            self.taken(value, name);
            self.out.amend(|found| found.is_tentative = true);
        }
    }

    fn cast(
        &mut self,
        node: Node<'_>,
        value: Option<Node<'_>>,
        written: Option<Node<'_>>,
    ) -> ExprId {
        let value = self.maybe(value);
        let Some(written) = self.annotation(written.filter(|it| it.text() != "const")) else {
            return value;
        };
        self.out.expect(value, Expr::Typed(written));
        if node.has("satisfies") { value } else { self.out.add(Expr::Typed(written)) }
    }

    fn array(&mut self, node: Node<'_>) -> ExprId {
        let element = |item: Node<'_>| match item.kind() {
            "spread_element" => {
                let list = self.children(item);
                self.out.lookup(list, ELEMENT)
            }
            _ => self.read(item),
        };
        let elements: Vec<_> = node.children().map(element).collect();
        let element = if elements.is_empty() { ExprId::UNKNOWN } else { self.out.union(elements) };
        self.out.standard("Array", &[element])
    }

    fn object(&mut self, node: Node<'_>) -> ExprId {
        let (outer, id) = (self.out.at, self.out.anonymous(Kind::Shape, node));
        let (scope, object) = (self.out.new_scope(Some(id)), self.out.add(Expr::Declared(id)));
        let (wanted, mut spread) = (self.out.add(Expr::Expected(id)), Vec::new());
        for part in node.children() {
            let key = part.field("key").or(part.field("name")).unwrap_or(part);
            let name = self
                .out
                .name(unquoted(key).get(..).filter(|_| is_plain_key(key)).unwrap_or_default());
            let wanted = Expr::Member { receiver: wanted, name };
            match (part.kind(), part.field("value")) {
                ("spread_element", _) => {
                    let value = self.children(part);
                    spread.push(self.out.add(Expr::TypeOf(value)));
                }
                ("shorthand_property_identifier", _) => {
                    let value = self.reference(part, UseKind::Read);
                    self.out.alias(scope, part, value);
                }
                ("method_definition", _) => {
                    self.out.at.this = object;
                    if let Some(method) = self.member(scope, part) {
                        self.out.file[method].expected = Some(self.out.add(wanted));
                    }
                    self.out.at = outer;
                }
                ("pair", value) if is_plain_key(key) => {
                    let field = self.valued((scope, key, Kind::Field), (None, value), part);
                    self.out.expect(self.out.file[field].value.unwrap_or_default(), wanted.clone());
                    if key.kind() == "property_identifier" {
                        let wanted = self.out.add(wanted);
                        self.out.used(key, wanted, UseKind::Write);
                        self.out.amend(|found| found.is_tentative = true);
                    }
                }
                _ => {
                    let value = self.children(part);
                    self.label(key, value, part);
                }
            }
        }
        self.out.file[id].bases = spread.into_iter().rev().collect();
        object
    }

    pub(super) fn function_value(&mut self, node: Node<'_>, this: ExprId) -> ExprId {
        self.in_place(node, Kind::Function, |reader, id| reader.function(id, node, this))
    }

    /// A function or a class as a value. Its own name, if it has one, counts only inside it.
    fn in_place(
        &mut self,
        node: Node<'_>,
        kind: Kind,
        read: impl FnOnce(&mut Self, DeclId),
    ) -> ExprId {
        let outer = self.out.at;
        let id = match node.field("name") {
            Some(name) => {
                self.out.open_scope();
                self.out.declare(self.out.at.scope, name, kind, node)
            }
            None => self.out.anonymous(kind, node),
        };
        read(self, id);
        self.out.at = outer;
        self.out.add(Expr::Declared(id))
    }

    fn element(&mut self, node: Node<'_>) -> ExprId {
        let is_component =
            |it: &Node<'_>| it.kind() != "identifier" || !it.text().starts_with(char::is_lowercase);
        let kind = if node.kind() == "jsx_closing_element" { UseKind::Read } else { UseKind::Jsx };
        let component = node.field("name").filter(is_component).map(|it| self.reference(it, kind));
        self.applied(ExprId::UNKNOWN, node);
        let properties = component.filter(|_| node.field("attribute").is_some()).map(|callee| {
            let call = self.out.add(Expr::Call { callee, arguments: [ExprId::UNKNOWN].into() });
            self.out.add(Expr::Argument { call, index: 0 })
        });
        for attribute in node.fields("attribute") {
            let value = self.children(attribute);
            let key = attribute.first().filter(|it| it.kind() == "property_identifier");
            if let Some((properties, key)) = properties.zip(key) {
                let wanted = self.out.member(properties, key.text());
                self.out.expect(value, self.out.file[wanted].clone());
                self.out.used(key, wanted, UseKind::Write);
                self.out.amend(|found| found.is_tentative = true);
            }
        }
        ExprId::UNKNOWN
    }
}

fn is_plain_key(key: Node<'_>) -> bool {
    matches!(key.kind(), "property_identifier" | "string" | "number")
}
