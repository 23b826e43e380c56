//! Types, and the members that hold values.

use super::{Reader, has_modifier};
use crate::UseKind;
use crate::symbols::{DeclId, Expr, ExprId, Flag, Kind, Node, Space};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a node if it is a declaration.
    pub(super) fn declaration(&mut self, node: Node<'_>) -> bool {
        let kind = node.kind();
        if !kind.ends_with("_declaration") {
            match kind {
                "using_directive" => self.using(node),
                "local_function_statement" => self.method(node),
                "attribute" => self.attribute(node),
                _ => return false,
            }
            return true;
        }
        match (kind, node.field("name")) {
            ("namespace_declaration" | "file_scoped_namespace_declaration", Some(name)) => {
                self.namespace(node, name);
            }
            ("class_declaration" | "record_declaration", Some(name)) => {
                self.class(node, name, Kind::Class);
            }
            ("struct_declaration" | "union_declaration", Some(name)) => {
                self.class(node, name, Kind::Struct);
            }
            ("interface_declaration", Some(name)) => self.class(node, name, Kind::Interface),
            ("enum_declaration", Some(name)) => self.class(node, name, Kind::Enum),
            ("delegate_declaration", Some(name)) => self.delegate(node, name),
            ("extension_declaration", _) => self.extension_block(node),
            ("enum_member_declaration", Some(name)) => {
                let id = self.declare(name, Kind::Variant, node);
                self.out.file[id].set(Flag::Unbound, true);
                self.preamble(id, node);
                self.maybe(node.field("value"));
            }
            ("property_declaration" | "event_declaration", Some(name)) => self.property(node, name),
            ("field_declaration" | "event_field_declaration", _) => {
                node.child("variable_declaration").inspect(|&it| self.fields(node, it));
            }
            ("variable_declaration", _) => self.variables(node),
            (
                "method_declaration"
                | "constructor_declaration"
                | "destructor_declaration"
                | "indexer_declaration"
                | "operator_declaration"
                | "conversion_operator_declaration",
                _,
            ) => self.method(node),
            _ => return false,
        }
        true
    }

    pub(super) fn declare(&mut self, name: Node<'_>, kind: Kind, node: Node<'_>) -> DeclId {
        let id = self.out.declare(self.out.at.scope, name, kind, node);
        self.describe(id, node);
        id
    }

    /// Gives a declaration what the modifiers and the comments of a node say.
    pub(super) fn describe(&mut self, id: DeclId, node: Node<'_>) {
        let owner = self.out.file[self.out.at.scope].owner.map(|it| self.out.file[it].kind);
        let has = |modifier| has_modifier(node, modifier);
        let is_explicit = node.has("explicit_interface_specifier");
        let is_offered = has("public")
            || has("protected")
            || (matches!(owner, Some(Kind::Interface | Kind::Enum)) && !has("private"));
        let is_private = !is_offered && !is_explicit && !has("internal");
        let doc =
            self.out.comments_above(node, |it| it.starts_with("///") || it.starts_with("/**"));
        let declaration = &mut self.out.file[id];
        declaration.set(Flag::Internal, !is_offered);
        declaration.set(Flag::Private, is_private && owner.is_some_and(Kind::has_instances));
        declaration.set(Flag::Explicit, is_explicit);
        declaration.set(Flag::Partial, has("partial"));
        declaration.set(Flag::Unbound, has("static") || has("const"));
        declaration.doc = doc;
        let plain = node.tokens().find(|it| it.kind() != "attribute_list" && !it.is_comment());
        if declaration.span == node.span() {
            declaration.signature.start = plain.unwrap_or(node).span().start;
        }
    }

    /// Reads the doc comment and the attributes of a declaration, and the interface that it names.
    pub(super) fn preamble(&mut self, id: DeclId, node: Node<'_>) {
        self.out.file[id].doc.inspect(|&it| self.doc_links(it));
        for child in node.children() {
            match (child.kind(), child.first()) {
                ("attribute_list", _) => _ = self.children(child),
                ("explicit_interface_specifier", Some(interface)) => _ = self.written(interface),
                _ => {}
            }
        }
    }

    /// `[Audit]` names the class `AuditAttribute`.
    fn attribute(&mut self, node: Node<'_>) {
        let Some(written) = node.field("name") else { return };
        let last = written.field("name").unwrap_or(written);
        let token = last.first().unwrap_or(last);
        let name = format!("{}Attribute", token.text().trim_end_matches("Attribute"));
        let named = match written.field("qualifier") {
            Some(qualifier) => {
                let parent = self.written(qualifier);
                self.out.qualified(parent, &name)
            }
            None => self.out.named(&name, token.span().start),
        };
        self.out.used_at(&name, token.span(), named, UseKind::Decorator);
        self.out.amend(|it| it.space = Space::Type);
        let written = self.applied(named, last);
        let class = self.out.add(Expr::ClassOf(written));
        self.arguments(class, node.child("attribute_argument_list"), true);
    }

    fn class(&mut self, node: Node<'_>, name: Node<'_>, kind: Kind) {
        let id = self.declare(name, kind, node);
        self.scoped(|reader| {
            reader.type_parameters(id, node);
            let (mut bases, mut arguments) = (Vec::new(), None);
            for base in node.child("base_list").into_iter().flat_map(Node::children) {
                if base.kind() == "argument_list" {
                    arguments = Some(base);
                    continue;
                }
                let is_called = base.kind() == "primary_constructor_base_type";
                arguments = arguments.or(base.child("argument_list"));
                let written = base.field("type").filter(|_| is_called).unwrap_or(base);
                let extends = kind == Kind::Interface
                    || (kind == Kind::Class && bases.is_empty() && !looks_like_interface(written));
                let usage = if extends { UseKind::Extends } else { UseKind::Implements };
                bases.push(reader.type_as(written, usage));
            }
            if kind == Kind::Enum {
                bases = vec![reader.out.standard("Enum", &[])];
            }
            let first_base = bases.first().copied().unwrap_or_default();
            reader.out.file[id].bases = bases.into();
            reader.out.enter_class(id);
            node.child("parameter_list").inspect(|&it| reader.primary_constructor(id, node, it));
            reader.preamble(id, node);
            if arguments.is_some() {
                let class = reader.out.add(Expr::ClassOf(first_base));
                reader.arguments(class, arguments, true);
            }
            let Some(body) = node.field("body") else { return };
            reader.out.ends_signature(id, body);
            let scope = reader.out.at.scope;
            reader.out.file[scope].is_open |= body.has("ERROR");
            reader.read(body);
        });
    }

    /// A record's parameters are its properties, and a class's can be used as its fields are.
    fn primary_constructor(&mut self, class: DeclId, node: Node<'_>, list: Node<'_>) {
        let (scope, name) = (self.out.at.scope, self.out.file[class].name);
        let name = self.out.file[name].clone();
        let constructor = self.out.imply(scope, &name, Kind::Function, list);
        let (apart, mut parameters) = (self.out.new_scope(None), Vec::new());
        for parameter in list.children().filter(|it| it.kind() == "parameter") {
            let Some(name) = parameter.field("name") else { continue };
            let field = self.out.declare(scope, name, Kind::Field, parameter);
            let annotation = self.parameter_parts(parameter);
            self.out.file[field].annotation = annotation;
            self.out.file[field].set(Flag::Private, node.kind() != "record_declaration");
            // It has no name, so that a named argument means the field.
            let twin = self.out.imply(apart, "", Kind::Parameter, parameter);
            self.out.file[twin].annotation = annotation;
            self.out.file[twin].set(Flag::Optional, parameter.has("="));
            parameters.push(twin);
        }
        self.out.file[constructor].parameters = parameters.into();
        self.out.file[constructor].set(Flag::Wrapped, true);
    }

    pub(super) fn type_parameters(&mut self, owner: DeclId, node: Node<'_>) {
        let written = node.child("type_parameter_list").into_iter().flat_map(Node::children);
        let scope = self.out.at.scope;
        let declare = |parameter: Node<'_>| {
            parameter.child("attribute_list").map(|it| self.children(it));
            Some(self.out.declare(scope, parameter.field("name")?, Kind::TypeParameter, parameter))
        };
        self.out.file[owner].type_parameters = written.filter_map(declare).collect();
        for clause in node.children().filter(|it| it.kind() == "type_parameter_constraints_clause")
        {
            let Some(name) = clause.first() else { continue };
            self.written(name);
            let bounds = clause.children().filter_map(|it| it.field("type"));
            let bounds = bounds.map(|it| self.written(it)).collect();
            if let Some(parameter) = self.out.latest(scope, name.text()) {
                self.out.file[parameter].bases = bounds;
            }
        }
    }

    fn property(&mut self, node: Node<'_>, name: Node<'_>) {
        let id = self.declare(name, Kind::Field, node);
        self.preamble(id, node);
        let written = node.field("type").map_or(ExprId::UNKNOWN, |it| self.written(it));
        self.out.file[id].annotation = Some(written);
        if let Some(first) = node.field("accessors").or(node.field("value")) {
            self.out.ends_signature(id, first);
        }
        self.accessors(node, written);
    }

    /// Reads the accessors and the value of a property, an event or an indexer.
    pub(super) fn accessors(&mut self, node: Node<'_>, written: ExprId) {
        let accessors = node.field("accessors").into_iter().flat_map(Node::children);
        for accessor in accessors.chain(node.field("value")) {
            accessor.child("attribute_list").map(|it| self.children(it));
            let is_value = accessor.role() == "value";
            let Some(body) =
                accessor.field("body").filter(|_| !is_value).or(is_value.then_some(accessor))
            else {
                continue;
            };
            let (outer, function) = (self.out.at, self.out.anonymous(Kind::Function, accessor));
            self.out.file[function].annotation = Some(written);
            self.out.enter_function(function);
            if !is_value && !accessor.has("get") {
                let value = self.out.imply(self.out.at.scope, "value", Kind::Parameter, accessor);
                self.out.file[value].annotation = Some(written);
            }
            self.body(function, body);
            self.out.at = outer;
        }
    }

    fn fields(&mut self, node: Node<'_>, list: Node<'_>) {
        let written = list.field("type").map_or(ExprId::UNKNOWN, |it| self.written(it));
        let declarators = list.children().filter(|it| it.kind() == "variable_declarator");
        for (place, declarator) in declarators.enumerate() {
            let Some(name) = declarator.field("name") else { continue };
            let whole = if list.has(",") { declarator } else { node };
            let id = self.out.declare(self.out.at.scope, name, Kind::Field, whole);
            self.describe(id, node);
            if place == 0 {
                self.preamble(id, node);
            }
            self.initialize(id, Some(written), declarator);
        }
    }

    fn variables(&mut self, list: Node<'_>) {
        let written = self.declared_type(list);
        for declarator in list.children().filter(|it| it.kind() == "variable_declarator") {
            if let Some(name) = declarator.field("name") {
                let id = self.local(name, None, ExprId::UNKNOWN);
                self.initialize(id, written, declarator);
            }
        }
    }

    fn initialize(&mut self, id: DeclId, annotation: Option<ExprId>, declarator: Node<'_>) {
        let parts = declarator.children().filter(|it| it.role() != "name");
        let value =
            parts.chain(declarator.child("this")).fold(ExprId::UNKNOWN, |_, it| self.read(it));
        annotation.inspect(|&it| self.out.expect(value, Expr::Typed(it)));
        (self.out.file[id].annotation, self.out.file[id].value) = (annotation, Some(value));
    }

    pub(super) fn local(
        &mut self,
        name: Node<'_>,
        written: Option<ExprId>,
        value: ExprId,
    ) -> DeclId {
        let id = self.out.declare(self.out.at.scope, name, Kind::Variable, name);
        let local = &mut self.out.file[id];
        (local.annotation, local.value, local.visible_from) =
            (written, Some(value), name.span().start);
        id
    }
}

/// Only the custom of a leading `I` tells an interface from a class in a list of bases.
fn looks_like_interface(written: Node<'_>) -> bool {
    let name = written.field("name").unwrap_or(written).text();
    name.strip_prefix('I').is_some_and(|it| it.starts_with(char::is_uppercase))
}
