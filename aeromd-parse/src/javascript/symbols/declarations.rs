//! Variables, functions, classes and their members.

use super::{Reader, is_function};
use crate::symbols::{
    CALL, CONSTRUCT, DeclId, ELEMENT, Expr, ExprId, Flag, Kind, Node, ScopeId, Space, UseKind,
};

impl Reader<'_, '_> {
    /// Reads `node` if it is a declaration. `whole` is it with its `export` or `declare`.
    pub(super) fn declaration(&mut self, node: Node<'_>, whole: Node<'_>) -> bool {
        let kind = match node.kind() {
            "ambient_declaration" => {
                let inner = node.first().filter(|it| it.kind() != node.kind());
                return inner.is_some_and(|inner| self.declaration(inner, whole));
            }
            "lexical_declaration" | "variable_declaration" => {
                let scope = if node.has("var") { self.out.at.hoisted } else { self.out.at.scope };
                let is_alone = node.children().nth(1).is_none();
                node.children()
                    .for_each(|it| self.variable(it, scope, if is_alone { whole } else { it }));
                return true;
            }
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                Kind::Function
            }
            "class_declaration" | "abstract_class_declaration" => Kind::Class,
            "interface_declaration" => Kind::Interface,
            "type_alias_declaration" => Kind::TypeAlias,
            "enum_declaration" => Kind::Enum,
            "internal_module" | "module" => Kind::Namespace,
            _ => return false,
        };
        let Some(name) = node.field("name") else { return false };
        let id = self.documented(self.out.at.scope, name, kind, whole);
        let outer = self.out.at;
        match kind {
            Kind::Function => self.documented_function(id, node, ExprId::UNKNOWN),
            Kind::Class | Kind::Interface => self.class(id, node),
            Kind::TypeAlias => {
                self.type_parameters(id, node);
                self.out.file[id].annotation = self.annotation(node.field("value"));
            }
            Kind::Enum => self.variants(id, node),
            _ => {
                let members = self.out.new_scope(Some(id));
                (self.out.at.scope, self.out.at.hoisted) = (members, members);
                if let Some(body) = node.field("body") {
                    self.out.ends_signature(id, body);
                    self.children(body);
                    if name.kind() == "string" {
                        self.augment(name, body);
                    }
                }
            }
        }
        self.out.at = outer;
        true
    }

    pub(super) fn documented(
        &mut self,
        scope: ScopeId,
        name: Node<'_>,
        kind: Kind,
        whole: Node<'_>,
    ) -> DeclId {
        let id = self.out.declare(scope, name, kind, whole);
        let above = whole.earlier().find(|it| !matches!(it.kind(), "decorator" | ";"));
        // The decorators of a method stand before its node, and not in it.
        let decorators =
            whole.earlier().take_while(|it| it.kind() == "decorator" || it.is_comment());
        if let Some(first) =
            decorators.filter(|it| !it.is_comment() && whole.kind() == "method_definition").last()
        {
            self.out.file[id].span.start = first.span().start;
        }
        let is_doc = |it: &Node<'_>| it.is_comment() && it.text().starts_with("/**");
        self.out.file[id].doc = above.filter(is_doc).map(Node::span);
        if let Some(comment) = above.filter(|it| is_doc(it) && !self.is_typed) {
            let tags = self.typed_tags(comment);
            self.tags.insert(id, tags);
        }
        id
    }

    fn variable(&mut self, node: Node<'_>, scope: ScopeId, whole: Node<'_>) {
        let (Some(name), value) = (node.field("name"), node.field("value")) else {
            self.read(node);
            return;
        };
        if value.is_some_and(|value| self.required(name, value, scope)) {
            return;
        }
        if name.kind() != "identifier" {
            let (annotation, value) = (self.annotation(node.field("type")), self.maybe(value));
            let value = annotation.map_or(value, |it| self.out.add(Expr::Typed(it)));
            return self.pattern(name, value, Some((scope, whole)));
        }
        self.valued((scope, name, Kind::Variable), (node.field("type"), value), whole);
    }

    /// Declares a variable or a field with its written type and its value.
    pub(super) fn valued(
        &mut self,
        (scope, name, kind): (ScopeId, Node<'_>, Kind),
        (annotation, value): (Option<Node<'_>>, Option<Node<'_>>),
        whole: Node<'_>,
    ) -> DeclId {
        if let Some(class) = value.filter(|it| it.kind() == "class") {
            let id = self.documented(scope, name, Kind::Class, whole);
            self.class(id, class);
            return id;
        }
        let id = self.documented(scope, name, kind, whole);
        if let Some(value) = value {
            self.out.file[id].set(Flag::Callable, is_function(value));
            self.out.ends_signature(id, value.field("body").unwrap_or(value));
        }
        self.keys_of = None;
        let (written, node) = (annotation, value);
        let annotation = self.annotation(annotation);
        self.keys_of_record(written, node);
        let value = value.map(|it| self.read(it));
        let annotation = annotation.or_else(|| self.documented_type(id, value));
        // The comment above `const fire = (heat) => {}` speaks of the function's parameters.
        if let Some(&Expr::Declared(function)) = value.map(|it| &self.out.file[it])
            && self.out.file[id].is(Flag::Callable)
        {
            self.out.file[function].doc = self.out.file[id].doc;
        }
        if let Some((value, annotation)) = value.zip(annotation) {
            self.out.expect(value, Expr::Typed(annotation));
        }
        (self.out.file[id].annotation, self.out.file[id].value) = (annotation, value);
        id
    }

    /// The keys of an object whose type is `Record<keyof T, V>` name the members of `T`.
    fn keys_of_record(&mut self, annotation: Option<Node<'_>>, value: Option<Node<'_>>) {
        let is_record = annotation.is_some_and(|it| {
            it.text().contains("Record<keyof ") && it.text().matches("keyof").count() == 1
        });
        let Some((of, object)) =
            self.keys_of.take().zip(value).filter(|it| is_record && it.1.kind() == "object")
        else {
            return;
        };
        let of = self.out.add(Expr::Typed(of));
        for key in object
            .children()
            .filter_map(|it| it.field("key"))
            .filter(|it| it.kind() == "property_identifier")
        {
            self.taken(of, key);
            self.out.amend(|found| found.is_tentative = true);
        }
    }

    /// Reads the signature and the body of a function, a method or a function type.
    pub(super) fn function(&mut self, id: DeclId, node: Node<'_>, this: ExprId) {
        let outer = self.out.at;
        let is_free = node.kind() != "arrow_function"
            && matches!(self.out.file[this], Expr::Unknown | Expr::Declared(_));
        self.out.at.this = if is_free {
            self.out.add(Expr::Receiver { function: id, otherwise: this })
        } else {
            this
        };
        self.out.enter_function(id);
        self.type_parameters(id, node);
        let listed = node.field("parameters").into_iter().flat_map(Node::children);
        let parameters = listed.chain(node.field("parameter")).filter_map(|it| self.parameter(it));
        self.out.file[id].parameters = parameters.collect();
        self.out.file[id].annotation =
            self.annotation(node.field("return_type").or(node.field("type")));

        let Some(body) = node.field("body") else {
            self.out.file[id].set(Flag::Bodiless, true);
            self.out.at = outer;
            return;
        };
        self.out.enter_body(id, body);
        if body.kind() == "statement_block" {
            self.children(body);
        } else {
            let value = self.read(body);
            self.out.returns(value);
        }
        let result = self.out.result(id);
        self.out.file[id].value = Some(if node.has("*") {
            ExprId::UNKNOWN
        } else if node.has("async") {
            let result = self.out.add(Expr::Awaited(result));
            self.out.standard("Promise", &[result])
        } else {
            result
        });
        self.out.at = outer;
    }

    fn parameter(&mut self, node: Node<'_>) -> Option<DeclId> {
        self.decorators(node);
        let written = node.field("pattern").or(node.field("left")).unwrap_or(node);
        let annotation = self.annotation(node.field("type"));
        if written.kind() == "this" {
            self.out.at.this = self.out.add(Expr::Typed(annotation?));
            let id = self.out.anonymous(Kind::Parameter, node);
            self.out.file[id].annotation = annotation;
            self.out.file[id].set(Flag::Receiver, true);
            return Some(id);
        }
        let (scope, is_rest) = (self.out.at.scope, written.kind() == "rest_pattern");
        let pattern = if is_rest { written.first()? } else { written };
        let default = node.field("value").or(node.field("right")).map(|it| self.read(it));
        let id = if pattern.kind() == "identifier" {
            self.out.declare(scope, pattern, Kind::Parameter, node)
        } else {
            let id = self.out.anonymous(Kind::Parameter, node);
            let value = self.out.add(Expr::Declared(id));
            self.pattern(pattern, value, Some((scope, node)));
            id
        };
        let parameter = &mut self.out.file[id];
        (parameter.annotation, parameter.value) = (annotation, default);
        parameter.set(Flag::Rest, is_rest);
        parameter.set(Flag::Optional, default.is_some() || node.kind() == "optional_parameter");

        if node.has("accessibility_modifier") || node.has("readonly") {
            let members = self.out.at.class.and_then(|class| self.out.file[class].members);
            let field = self.out.declare(members.unwrap_or(scope), pattern, Kind::Field, node);
            (self.out.file[field].annotation, self.out.file[field].value) = (annotation, default);
        }
        Some(id)
    }

    pub(super) fn decorators(&mut self, node: Node<'_>) {
        node.children().filter(|it| it.kind() == "decorator").for_each(|it| _ = self.read(it));
    }

    /// Reads a class or an interface.
    pub(super) fn class(&mut self, id: DeclId, node: Node<'_>) {
        let outer = self.out.at;
        self.decorators(node);
        self.type_parameters(id, node);
        let heritage = node.child("class_heritage");
        let clauses =
            heritage.into_iter().flat_map(Node::children).chain(node.child("extends_type_clause"));
        let mut bases = Vec::new();
        for clause in clauses {
            let kind = match clause.kind() {
                "implements_clause" => UseKind::Implements,
                "extends_type_clause" => UseKind::Extends,
                _ => {
                    bases.push(self.superclass(clause));
                    continue;
                }
            };
            bases.extend(clause.children().map(|it| self.type_as(it, kind)));
        }
        self.out.file[id].bases = bases.into();
        self.out.at.class = Some(id);
        if let Some(body) = node.field("body") {
            self.out.ends_signature(id, body);
            self.members(id, body);
        }
        self.out.at = outer;
    }

    fn superclass(&mut self, clause: Node<'_>) -> ExprId {
        let written = clause.field("value").unwrap_or(clause);
        let class = self.reference(written, UseKind::Extends);
        if matches!(written.kind(), "identifier" | "member_expression") {
            self.out.amend(|found| found.space = Space::Value);
        }
        let class = self.applied(class, clause);
        self.out.add(Expr::InstanceOf(class))
    }

    /// Reads the body of a class, an interface or an object type.
    pub(super) fn members(&mut self, owner: DeclId, body: Node<'_>) {
        let scope = self.out.new_scope(Some(owner));
        let instance = self.out.add(Expr::This(owner));
        let class = self.out.add(Expr::ClassOf(instance));
        // Methods come last, so that `this.total = 0` finds a field that is declared below it.
        let is_method = |it: &Node<'_>| it.kind() == "method_definition";
        for node in
            body.children().filter(|it| !is_method(it)).chain(body.children().filter(is_method))
        {
            let is_static = node.has("static");
            self.out.at.this = if is_static { class } else { instance };
            if let Some(id) = self.member(scope, node) {
                self.out.file[id].set(Flag::Static, is_static);
            }
        }
    }

    pub(super) fn member(&mut self, scope: ScopeId, node: Node<'_>) -> Option<DeclId> {
        let name = node.field("name").or(node.field("property"));
        if let Some(computed) = name.filter(|it| it.kind() == "computed_property_name") {
            self.read(computed);
        }
        let id = match node.kind() {
            "method_definition" | "method_signature" | "abstract_method_signature" => {
                self.documented(scope, name?, Kind::Function, node)
            }
            "call_signature" => self.out.imply(scope, CALL, Kind::Function, node),
            "construct_signature" => self.out.imply(scope, CONSTRUCT, Kind::Function, node),
            "public_field_definition" | "field_definition" | "property_signature" => {
                self.decorators(node);
                let parts = (node.field("type"), node.field("value"));
                return Some(self.valued((scope, name?, Kind::Field), parts, node));
            }
            "index_signature" => {
                let id = self.out.imply(scope, ELEMENT, Kind::Field, node);
                self.annotation(node.field("index_type"));
                self.out.file[id].annotation = self.annotation(node.field("type"));
                return Some(id);
            }
            _ => {
                self.read(node);
                return None;
            }
        };
        self.decorators(node);
        self.out.file[id].set(Flag::Getter, node.has("get"));
        self.out.file[id].set(Flag::Setter, node.has("set"));
        self.documented_function(id, node, self.out.at.this);
        Some(id)
    }

    fn variants(&mut self, id: DeclId, node: Node<'_>) {
        let Some(body) = node.field("body") else { return };
        self.out.ends_signature(id, body);
        self.out.at.scope = self.out.new_scope(Some(id));
        for variant in body.children() {
            let name = variant.field("name").unwrap_or(variant);
            self.documented(self.out.at.scope, name, Kind::Variant, variant);
            self.maybe(variant.field("value"));
        }
    }
}
