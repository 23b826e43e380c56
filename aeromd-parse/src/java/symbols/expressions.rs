use super::Reader;
use super::types::is_type;
use crate::UseKind;
use crate::symbols::{ELEMENT, Expr, ExprId, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "field_access" => self.named_as(node, UseKind::Read),
            "this" => self.out.at.this,
            "super" => {
                self.out.at.class.map_or(ExprId::UNKNOWN, |it| self.out.add(Expr::Super(it)))
            }
            "method_invocation" => self.invocation(node),
            "method_reference" => self.method_reference(node),
            "object_creation_expression" => self.creation(node),
            "annotation" | "marker_annotation" => self.annotation(node),
            "lambda_expression" => {
                let id = self.out.anonymous(Kind::Function, node);
                self.function(id, node);
                self.out.add(Expr::Declared(id))
            }
            "assignment_expression" => {
                let target = node.field("left").map(|it| self.named_as(it, UseKind::Write));
                let value = self.maybe(node.field("right"));
                self.expect_like(value, target.unwrap_or_default());
                target.unwrap_or_default()
            }
            "update_expression" => {
                node.first().map_or(ExprId::UNKNOWN, |it| self.named_as(it, UseKind::Write))
            }
            "cast_expression" => {
                let parts = node.fields("type").map(|it| self.written(it)).collect();
                let written = self.out.add(Expr::Intersection(parts));
                let (typed, value) =
                    (self.out.add(Expr::Typed(written)), self.maybe(node.field("value")));
                self.expect_like(value, typed);
                typed
            }
            "instanceof_expression" if node.field("name").is_some() => {
                self.maybe(node.field("left"));
                self.local(node, Kind::Variable, None);
                self.primitive("boolean")
            }
            "instanceof_expression" => {
                self.children(node);
                self.primitive("boolean")
            }
            "ternary_expression" => {
                self.maybe(node.field("condition"));
                let choices = ["consequence", "alternative"].map(|it| self.maybe(node.field(it)));
                self.out.union(choices.into())
            }
            "binary_expression" => self.binary(node),
            "array_access" => {
                let (array, _) = (self.maybe(node.field("array")), self.maybe(node.field("index")));
                self.out.lookup(array, ELEMENT)
            }
            "array_creation_expression" => {
                let written = self.declared_type(node).unwrap_or_default();
                node.children().filter(|it| it.role() != "type").for_each(|it| _ = self.read(it));
                self.out.add(Expr::Typed(written))
            }
            "class_literal" => {
                let written = node.first().map_or(ExprId::UNKNOWN, |it| self.written(it));
                let class = self.out.standard("Class", &[written]);
                self.out.add(Expr::Typed(class))
            }
            "null_literal" => ExprId::NOTHING,
            "string_literal" => self.out.standard("String", &[]),
            "character_literal" => self.primitive("char"),
            "true" | "false" => self.primitive("boolean"),
            kind if kind.ends_with("integer_literal") => {
                self.primitive(if node.text().ends_with(['l', 'L']) { "long" } else { "int" })
            }
            kind if kind.ends_with("point_literal") => {
                self.primitive(if node.text().ends_with(['f', 'F']) { "float" } else { "double" })
            }
            kind if kind == "scoped_identifier" || is_type(node) => {
                let written = self.written(node);
                self.out.add(Expr::ClassOf(written))
            }
            _ => self.children(node),
        }
    }

    /// Reads an expression whose last name, if it ends in one, is used in this way.
    fn named_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        match (node.kind(), node.field("object").zip(node.field("field"))) {
            ("identifier", _) => self.out.use_name(node, kind),
            ("field_access", Some((outer, field))) if field.kind() == "this" => {
                let written = self.written(outer);
                self.out.add(Expr::Typed(written))
            }
            ("field_access", Some((object, field))) => {
                let (receiver, name) = (self.read(object), self.out.name(field.text()));
                let named = self.out.add(Expr::Field { receiver, name });
                self.out.used(field, named, kind)
            }
            ("field_access", None) => self.children(node),
            _ => self.read(node),
        }
    }

    fn arguments(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.field("arguments")
            .into_iter()
            .flat_map(Node::children)
            .map(|it| self.read(it))
            .collect()
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let Some(name) = node.field("name") else { return self.children(node) };
        let receiver = match node.field("object") {
            Some(object) => self.read(object),
            None => self.out.add(Expr::Scope(self.out.at.scope)),
        };
        let method = self.out.member(receiver, name.text());
        let mut callee = self.out.used(name, method, UseKind::Call);
        if let Some(list) = node.field("type_arguments") {
            let arguments = list.children().map(|it| self.written(it)).collect();
            callee = self.out.add(Expr::Apply { base: callee, arguments });
        }
        let arguments = self.arguments(node);
        self.out.call(callee, &arguments, false)
    }

    fn method_reference(&mut self, node: Node<'_>) -> ExprId {
        let Some((first, last)) = node.first().zip(node.last()) else { return ExprId::UNKNOWN };
        if node.has("new") {
            let written = self.type_as(first, UseKind::Construction);
            return self.out.add(Expr::ClassOf(written));
        }
        let receiver = self.read(first);
        let method = self.out.member(receiver, last.text());
        self.out.used(last, method, UseKind::Read)
    }

    fn creation(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field("type") else { return self.children(node) };
        // In `outer.new Inner()` the class is a member of the outer instance.
        let outer = node.tokens().next().filter(|it| it.kind() != "new").map(|it| self.read(it));
        let class = match outer.filter(|_| written.kind() == "type_identifier") {
            Some(outer) => {
                let outer = self.out.add(Expr::TypeOf(outer));
                let inner = self.out.path(outer, written.text());
                self.out.used(written, inner, UseKind::Construction);
                self.out.amend(|it| it.space = crate::symbols::Space::Type);
                inner
            }
            None => self.type_as(written, UseKind::Construction),
        };
        let made = self.construct(class, node);
        node.child("class_body").map_or(made, |body| self.anonymous_class(class, body))
    }

    /// Passes a node's arguments to a constructor of a type.
    pub(super) fn construct(&mut self, written: ExprId, node: Node<'_>) -> ExprId {
        let (class, arguments) = (self.out.add(Expr::ClassOf(written)), self.arguments(node));
        self.out.call(class, &arguments, true)
    }

    fn annotation(&mut self, node: Node<'_>) -> ExprId {
        let written =
            node.field("name").map_or(ExprId::UNKNOWN, |it| self.type_as(it, UseKind::Decorator));
        for argument in node.field("arguments").into_iter().flat_map(Node::children) {
            if let Some(key) = argument.field("key") {
                let instance = self.out.add(Expr::Typed(written));
                let element = self.out.member(instance, key.text());
                self.out.used(key, element, UseKind::Write);
            }
            self.read(argument.field("key").and(argument.field("value")).unwrap_or(argument));
        }
        ExprId::UNKNOWN
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let sides = ["left", "right"].map(|it| self.maybe(node.field(it)));
        let string = self.out.standard("String", &[]);
        match node.field("operator").map_or("", Node::kind) {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => self.primitive("boolean"),
            "+" if sides.contains(&string) => string,
            _ => ExprId::UNKNOWN,
        }
    }
}
