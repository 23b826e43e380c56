use super::Reader;
use crate::UseKind;
use crate::symbols::{ELEMENT, Expr, ExprId, KEY, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "selector_expression" => self.named_as(node, UseKind::Read),
            "nil" => ExprId::NOTHING,
            "call_expression" => self.call(node),
            "index_expression" => self.indexed(node, UseKind::Read),
            "composite_literal" => {
                let Some((written, body)) = node.field("type").zip(node.field("body")) else {
                    return self.children(node);
                };
                let ty = self.type_as(written, UseKind::Construction);
                let value = self.out.add(Expr::Typed(ty));
                self.literal(body, value, Some(written));
                value
            }
            "func_literal" => {
                let id = self.out.anonymous(Kind::Function, node);
                self.function(id, node);
                self.out.add(Expr::Declared(id))
            }
            "type_assertion_expression" | "type_conversion_expression" => self.conversion(node),
            "unary_expression" if node.has("<-") => {
                let channel = self.children(node);
                self.out.lookup(channel, ELEMENT)
            }
            "slice_expression" => {
                let parts: Vec<_> = node.children().map(|it| self.read(it)).collect();
                parts.first().copied().unwrap_or_default()
            }
            "binary_expression" => {
                let (left, right) =
                    (self.maybe(node.field("left")), self.maybe(node.field("right")));
                match node.field("operator").map_or("", Node::kind) {
                    "==" | "!=" | "<" | "<=" | ">" | ">=" => ExprId::UNKNOWN,
                    "<<" | ">>" => left,
                    _ if left == ExprId::UNKNOWN => right,
                    _ => left,
                }
            }
            "type_identifier" | "type_instantiation_expression" => self.type_as_value(node),
            kind if kind.ends_with("_type") && node.first().is_some() => self.type_as_value(node),
            _ => self.children(node),
        }
    }

    fn type_as_value(&mut self, node: Node<'_>) -> ExprId {
        let written = self.written(node);
        self.out.add(Expr::ClassOf(written))
    }

    /// Reads an expression whose last name, if it ends in one, is used in this way.
    pub(super) fn named_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        match (node.kind(), node.field("field")) {
            ("identifier" | "type_identifier", _) if node.text() == "_" => ExprId::UNKNOWN,
            ("identifier" | "type_identifier", _) => self.out.use_name(node, kind),
            ("selector_expression" | "qualified_type", field) => {
                let receiver = match node.field("package") {
                    Some(package) => self.out.named(package.text(), package.span().start),
                    None => self.maybe(node.field("operand")),
                };
                let Some(name) = field.or(node.field("name")) else { return ExprId::UNKNOWN };
                let member = self.out.member(receiver, name.text());
                self.out.used(name, member, kind)
            }
            ("index_expression" | "generic_type", _) => {
                self.nested(node, |it| it.indexed(node, kind))
            }
            _ => self.read(node),
        }
    }

    /// An element, or something generic with its type arguments: only its base can tell.
    fn indexed(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        let Some(base) = node.first() else { return ExprId::UNKNOWN };
        let base = self.named_as(base, kind);
        let arguments = match node.field("type_arguments") {
            Some(list) => list.children().map(|it| self.written(it)).collect(),
            None => node.fields("index").map(|it| self.written(it)).collect(),
        };
        self.out.add(Expr::Apply { base, arguments })
    }

    /// The grammar takes `f[T](x)` for a conversion.
    fn conversion(&mut self, node: Node<'_>) -> ExprId {
        let operand = self.maybe(node.field("operand"));
        match node.field("type") {
            Some(callee)
                if callee.kind() == "generic_type"
                    && node.kind() == "type_conversion_expression" =>
            {
                let callee = self.named_as(callee, UseKind::Call);
                self.out.call(callee, &[operand], false)
            }
            Some(written) => {
                let written = self.written(written);
                self.out.add(Expr::Typed(written))
            }
            None => ExprId::UNKNOWN,
        }
    }

    fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else { return self.children(node) };
        let mut callee = self.named_as(function, UseKind::Call);
        if let Some(list) = node.field("type_arguments") {
            let arguments = list.children().map(|it| self.written(it)).collect();
            callee = self.out.add(Expr::Apply { base: callee, arguments });
        }
        let mut written = node.field("arguments").into_iter().flat_map(Node::children);
        let made = matches!(function.text(), "make" | "new").then(|| written.next()).flatten();
        let made = made.map(|it| self.written(it));
        let arguments: Vec<_> = written
            .map(|argument| match (self.read(argument), argument.kind()) {
                (_, "variadic_argument") => self.out.add(Expr::Spread),
                (value, _) => value,
            })
            .collect();
        match made {
            Some(made) => self.out.add(Expr::Typed(made)),
            None => self.out.call(callee, &arguments, false),
        }
    }

    /// The braces that make `value`, whose type is `written` there or around them.
    fn literal(&mut self, body: Node<'_>, value: ExprId, written: Option<Node<'_>>) {
        let inner = written.and_then(|it| it.field("element").or(it.field("value")));
        for element in body.children() {
            let key = element.field("key").and_then(Node::first);
            match key {
                Some(key) if key.kind() == "identifier" && inner.is_none() => {
                    let field = self.out.member(value, key.text());
                    let variable = self.out.named(key.text(), key.span().start);
                    self.out.used(key, field, UseKind::Write);
                    self.out.amend(|it| it.as_variable = Some(variable));
                }
                Some(key) if key.kind() == "literal_value" => {
                    let made = self.out.implicit_calls(value, &[KEY]);
                    self.inner_literal(key, made, written.and_then(|it| it.field("key")));
                }
                _ => _ = self.maybe(key),
            }
            match element.field("value").unwrap_or(element).first() {
                Some(part) if part.kind() == "literal_value" => {
                    let made = self.out.lookup(value, ELEMENT);
                    self.inner_literal(part, made, inner);
                }
                part => _ = self.maybe(part),
            }
        }
    }

    fn inner_literal(&mut self, body: Node<'_>, value: ExprId, written: Option<Node<'_>>) {
        self.nested(body, |reader| {
            reader.literal(body, value, written);
            value
        });
    }
}
