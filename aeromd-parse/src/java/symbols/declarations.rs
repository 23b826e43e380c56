use super::Reader;
use crate::UseKind;
use crate::symbols::{CALL, DeclId, Expr, ExprId, Flag, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a node if it is a declaration.
    pub(super) fn declaration(&mut self, node: Node<'_>) -> bool {
        match (node.kind(), node.field("name")) {
            ("package_declaration" | "requires_module_directive", _) => {}
            ("exports_module_directive" | "opens_module_directive", _) => {}
            ("module_declaration", _) => _ = self.maybe(node.field("body")),
            ("import_declaration", _) => self.import(node),
            ("class_declaration" | "record_declaration", Some(name)) => {
                self.class(node, name, Kind::Class)
            }
            ("interface_declaration" | "annotation_type_declaration", Some(name)) => {
                self.class(node, name, Kind::Interface);
            }
            ("enum_declaration", Some(name)) => self.class(node, name, Kind::Enum),
            ("method_declaration" | "annotation_type_element_declaration", Some(name)) => {
                self.method(node, name)
            }
            ("constructor_declaration" | "compact_constructor_declaration", Some(name)) => {
                self.type_as(name, UseKind::Type);
                self.method(node, name);
            }
            ("field_declaration" | "constant_declaration", _) => self.variables(node, Kind::Field),
            ("local_variable_declaration", _) => self.variables(node, Kind::Variable),
            ("enum_constant", Some(name)) => self.constant(node, name),
            _ => return false,
        }
        true
    }

    fn declare(&mut self, name: Node<'_>, kind: Kind, node: Node<'_>) -> DeclId {
        let id = self.out.declare(self.out.at.scope, name, kind, node);
        let owner = self.out.file[self.out.at.scope].owner.map(|it| self.out.file[it].kind);
        let (declaration, modifiers) = (&mut self.out.file[id], node.child("modifiers"));
        let is_public = modifiers.is_some_and(|it| it.has("public"))
            || owner == Some(Kind::Interface)
            || matches!(node.kind(), "enum_constant" | "formal_parameter");
        declaration.set(Flag::Internal, !is_public);
        declaration.set(Flag::Protected, modifiers.is_some_and(|it| it.has("protected")));
        declaration.doc = doc_of(node).map(Node::span);
        declaration.set(Flag::Apart, kind == Kind::Field);
        declaration.set(Flag::Private, modifiers.is_some_and(|it| it.has("private")));
        let first = modifiers.into_iter().flat_map(Node::tokens).chain(node.tokens());
        let mut plain =
            first.filter(|it| !it.kind().ends_with("annotation") && it.kind() != "modifiers");
        declaration.signature.start =
            plain.find(|it| !it.is_comment()).unwrap_or(node).span().start;
        id
    }

    /// Reads what stands before a declaration: its doc comment and its annotations.
    fn preamble(&mut self, node: Node<'_>) {
        doc_of(node).inspect(|&it| self.doc_links(it));
        self.maybe(node.child("modifiers"));
    }

    fn class(&mut self, node: Node<'_>, name: Node<'_>, kind: Kind) {
        let id = self.declare(name, kind, node);
        self.scoped(|reader| {
            reader.type_parameters(id, node);
            let mut bases = Vec::new();
            for clause in node.children() {
                let (kind, list) = match clause.kind() {
                    "superclass" => (UseKind::Extends, Some(clause)),
                    "extends_interfaces" => (UseKind::Extends, clause.first()),
                    "super_interfaces" => (UseKind::Implements, clause.first()),
                    _ => continue,
                };
                bases.extend(
                    list.into_iter().flat_map(Node::children).map(|it| reader.type_as(it, kind)),
                );
            }
            if kind == Kind::Enum {
                bases.insert(0, reader.out.standard("Enum", &[]));
            }
            reader.out.file[id].bases = bases.into();
            reader.out.enter_class(id);
            reader.preamble(node);
            reader.maybe(node.field("permits"));
            let Some(body) = node.field("body") else { return };
            reader.out.ends_signature(id, body);
            reader.members(body);
            match kind {
                Kind::Enum => reader.enum_methods(id, node),
                Kind::Interface => reader.functional(body),
                _ => node
                    .field("parameters")
                    .into_iter()
                    .flat_map(Node::children)
                    .for_each(|it| reader.component(it)),
            }
        });
    }

    fn members(&mut self, body: Node<'_>) {
        let scope = self.out.at.scope;
        self.out.file[scope].is_open |= body.has("ERROR");
        self.children(body);
    }

    /// A class with no name, as after `new Base()`. It gives an instance.
    pub(super) fn anonymous_class(&mut self, base: ExprId, body: Node<'_>) -> ExprId {
        let id = self.out.anonymous(Kind::Class, body);
        self.out.file[id].bases = [base].into();
        self.scoped(|reader| {
            reader.out.enter_class(id);
            reader.members(body);
        });
        let class = self.out.add(Expr::Declared(id));
        self.out.add(Expr::InstanceOf(class))
    }

    /// The type of the class that is being read.
    pub(super) fn own_type(&mut self) -> ExprId {
        let class =
            self.out.at.class.map_or(ExprId::UNKNOWN, |it| self.out.add(Expr::Declared(it)));
        self.out.add(Expr::InstanceOf(class))
    }

    fn constant(&mut self, node: Node<'_>, name: Node<'_>) {
        let (id, own) = (self.declare(name, Kind::Field, node), self.own_type());
        self.out.file[id].annotation = Some(own);
        self.preamble(node);
        self.construct(own, node);
        if let Some(body) = node.field("body") {
            self.out.ends_signature(id, body);
            self.anonymous_class(own, body);
        }
    }

    fn enum_methods(&mut self, id: DeclId, node: Node<'_>) {
        let (scope, own) = (self.out.file[id].members.unwrap_or_default(), self.own_type());
        for (name, result) in [("values", self.array_of(own)), ("valueOf", own)] {
            let method = self.out.imply(scope, name, Kind::Function, node);
            self.out.file[method].annotation = Some(result);
        }
    }

    /// A component of a record is a field and, unless the body has one, a method.
    fn component(&mut self, node: Node<'_>) {
        let Some(name) = name_of(node) else { return };
        let (annotation, scope) = (self.declared_type(node), self.out.at.scope);
        let written = self
            .out
            .latest(scope, name.text())
            .filter(|&it| self.out.file[it].parameters.is_empty());
        for kind in [Kind::Field].into_iter().chain(written.is_none().then_some(Kind::Function)) {
            let id = self.declare(name, kind, node);
            self.out.file[id].annotation = annotation;
        }
    }

    /// An interface with one abstract method can be called, as far as a lambda is concerned.
    fn functional(&mut self, body: Node<'_>) {
        let is_abstract =
            |it: &Node<'_>| it.kind() == "method_declaration" && it.field("body").is_none();
        let mut methods = body
            .children()
            .filter(is_abstract)
            .filter(|it| it.field("name").is_some_and(|it| it.text() != "equals"));
        let (Some(only), None) = (methods.next(), methods.next()) else { return };
        let scope = self.out.at.scope;
        let last = self.out.latest(scope, only.field("name").map_or("", Node::text));
        let Some(method) = last.filter(|&it| self.out.file[it].span == only.span()) else { return };
        let call = self.out.imply(scope, CALL, Kind::Function, only);
        self.out.file[call].parameters = self.out.file[method].parameters.clone();
        self.out.file[call].annotation = self.out.file[method].annotation;
    }

    fn type_parameters(&mut self, owner: DeclId, node: Node<'_>) {
        let written = node.field("type_parameters").into_iter().flat_map(Node::children);
        let declare = |parameter: Node<'_>| {
            let name = parameter.child("type_identifier")?;
            let id = self.out.declare(self.out.at.scope, name, Kind::TypeParameter, parameter);
            let bounds = parameter.child("type_bound").into_iter().flat_map(Node::children);
            self.out.file[id].bases = bounds.map(|it| self.written(it)).collect();
            Some(id)
        };
        self.out.file[owner].type_parameters = written.filter_map(declare).collect();
    }

    fn method(&mut self, node: Node<'_>, name: Node<'_>) {
        let id = self.declare(name, Kind::Function, node);
        self.preamble(node);
        self.function(id, node);
    }

    /// Reads a method, a constructor or a lambda.
    pub(super) fn function(&mut self, id: DeclId, node: Node<'_>) {
        let outer = self.out.at;
        self.out.enter_function(id);
        self.type_parameters(id, node);
        let written: Vec<_> = match node.field("parameters") {
            Some(only) if only.kind() == "identifier" => vec![only],
            list => list.into_iter().flat_map(Node::children).collect(),
        };
        let parameters = written.into_iter().filter(|it| it.kind() != "receiver_parameter");
        self.out.file[id].parameters =
            parameters.filter_map(|it| self.local(it, Kind::Parameter, None)).collect();
        if node.kind() != "lambda_expression" {
            self.out.file[id].annotation = self.declared_type(node).or(Some(ExprId::NOTHING));
        }
        self.maybe(node.child("throws"));
        self.maybe(node.field("value"));
        if let Some(body) = node.field("body") {
            self.out.enter_body(id, body);
            let value = self.read(body);
            if !matches!(body.kind(), "block" | "constructor_body") {
                self.out.returns(value);
            }
            self.out.file[id].value = Some(self.out.result(id));
        }
        self.out.at = outer;
    }

    /// Declares the one name of a parameter, a resource, a loop or a pattern.
    pub(super) fn local(
        &mut self,
        node: Node<'_>,
        kind: Kind,
        value: Option<ExprId>,
    ) -> Option<DeclId> {
        self.maybe(node.child("modifiers"));
        let (annotation, name) = (self.declared_type(node), name_of(node)?);
        let id = self.out.declare(self.out.at.scope, name, kind, name);
        let local = &mut self.out.file[id];
        (local.annotation, local.value, local.visible_from) =
            (annotation, value, name.span().start);
        local.set(Flag::Rest, node.kind() == "spread_parameter");
        Some(id)
    }

    fn variables(&mut self, node: Node<'_>, kind: Kind) {
        self.preamble(node);
        let (written, is_alone) = (self.declared_type(node), !node.has(","));
        for declarator in node.fields("declarator") {
            let Some(name) = declarator.field("name") else { continue };
            let id = self.declare(name, kind, if is_alone { node } else { declarator });
            let annotation = written.map(|it| self.with_dimensions(it, declarator));
            let value = self.maybe(declarator.field("value"));
            annotation.inspect(|&it| self.out.expect(value, Expr::Typed(it)));
            let variable = &mut self.out.file[id];
            (variable.annotation, variable.value) = (annotation, Some(value));
            variable.visible_from = if kind == Kind::Field { 0 } else { name.span().start };
        }
    }
}

fn doc_of(node: Node<'_>) -> Option<Node<'_>> {
    node.earlier().take_while(|it| it.is_comment()).find(|it| it.text().starts_with("/**"))
}

fn name_of(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "identifier" => Some(node),
        _ => node
            .child("variable_declarator")
            .unwrap_or(node)
            .field("name")
            .or(node.child("identifier")),
    }
}
