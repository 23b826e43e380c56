//! Items: functions, types, traits, `impl` blocks and modules.

use super::Reader;
use crate::symbols::{DeclId, Expr, ExprId, Flag, Kind, Node, ScopeId, UseKind};

impl Reader<'_, '_> {
    /// Reads `node` into `scope`, if it is an item.
    pub(super) fn item(&mut self, node: Node<'_>, scope: ScopeId) -> bool {
        let is_in_trait =
            self.out.file[scope].owner.is_some_and(|it| self.out.file[it].kind == Kind::Trait);
        let kind = match node.kind() {
            "function_item" | "function_signature_item" => Kind::Function,
            "struct_item" | "union_item" => Kind::Struct,
            "enum_item" => Kind::Enum,
            "enum_variant" => Kind::Variant,
            "field_declaration" => Kind::Field,
            "trait_item" => Kind::Trait,
            "impl_item" => Kind::Extension,
            "associated_type" | "type_item" if is_in_trait => Kind::TypeParameter,
            "type_item" => Kind::TypeAlias,
            "const_item" | "static_item" => Kind::Variable,
            "mod_item" => Kind::Namespace,
            "macro_definition" => Kind::Macro,
            _ => return self.import_or_attribute(node),
        };
        let name = if kind == Kind::Extension {
            node.field("type").map(type_name)
        } else {
            node.field("name")
        };
        let Some(name) = name else { return false };
        let (outer, id) = (self.out.at, self.declare(scope, name, kind, node));
        self.type_parameters(id, node);
        match kind {
            Kind::Function => self.function(id, node),
            Kind::Extension => self.extension(id, node),
            Kind::Namespace => self.module(id, name, node.field("body")),
            Kind::Macro => {
                node.children().filter_map(|it| it.field("right")).for_each(|it| self.tokens(it))
            }
            Kind::TypeParameter => {
                self.out.file[id].bases = self.bounds(node.field("bounds"), UseKind::Type).into()
            }
            Kind::Field | Kind::TypeAlias | Kind::Variable => {
                self.out.file[id].annotation = self.annotation(node.field("type"));
                node.field("value").inspect(|&value| self.out.ends_signature(id, value));
                self.maybe(node.field("value"));
            }
            _ => {
                self.out.at.class = if kind == Kind::Variant { outer.class } else { Some(id) };
                self.out.file[id].bases =
                    self.bounds(node.field("bounds"), UseKind::Extends).into();
                self.members(id, node.field("body"));
                self.maybe(node.field("value"));
            }
        }
        self.out.at = outer;
        true
    }

    fn import_or_attribute(&mut self, node: Node<'_>) -> bool {
        let scope = self.out.at.scope;
        match node.kind() {
            "use_declaration" => {
                let is_private = !node.has("visibility_modifier");
                let first = self.out.count();
                node.field("argument").inspect(|&tree| self.use_tree(None, tree, is_private));
                self.mark_conditions(node, first);
            }
            "extern_crate_declaration" => {
                let Some(name) = node.field("name") else { return true };
                let module =
                    self.out.module(if name.text() == "self" { "crate" } else { name.text() });
                self.out.alias(scope, node.field("alias").unwrap_or(name), module);
            }
            "attribute_item" => self.out.file[scope].is_open |= can_declare(node),
            "inner_attribute_item" | "visibility_modifier" | "label" | "lifetime" => {}
            _ => return false,
        }
        true
    }

    /// Marks what a statement has declared since the count was `first`, if only some builds have it.
    pub(super) fn mark_conditions(&mut self, statement: Node<'_>, first: usize) {
        let above =
            statement.earlier().take_while(|it| it.is_comment() || it.kind() == "attribute_item");
        let is_conditional = above.into_iter().any(|it| it.text().starts_with("#[cfg("));
        for id in self.out.declared_since(first) {
            self.out.file[id].set(Flag::Conditional, is_conditional);
        }
    }

    /// An item starts at its attributes, and its doc comment stands among them.
    fn declare(&mut self, scope: ScopeId, name: Node<'_>, kind: Kind, node: Node<'_>) -> DeclId {
        let id = self.out.declare(scope, name, kind, node);
        let declaration = &mut self.out.file[id];
        for above in
            node.earlier().take_while(|it| it.is_comment() || it.kind() == "attribute_item")
        {
            if !above.is_comment() {
                declaration.span.start = above.span().start;
            } else if above.field("outer").is_some() {
                declaration.doc.get_or_insert(above.span()).start = above.span().start;
            }
        }
        let visibility = node.child("visibility_modifier").map_or("pub", Node::text);
        declaration.set(Flag::Internal, !matches!(visibility, "pub" | "pub(crate)"));
        declaration.set(Flag::Apart, matches!(kind, Kind::Field | Kind::Namespace));
        declaration.set(Flag::Private, !node.has("visibility_modifier") && kind != Kind::Variant);
        id
    }

    fn members(&mut self, owner: DeclId, body: Option<Node<'_>>) {
        let scope = self.out.new_scope(Some(owner));
        let Some(body) = body else { return };
        if body.kind() == "ordered_field_declaration_list" {
            let declare = |(place, written): (usize, Node<'_>)| {
                let id = self.out.imply(scope, &place.to_string(), Kind::Field, written);
                self.out.file[id].set(Flag::Apart, true);
                self.out.file[id].annotation = self.annotation(Some(written));
                id
            };
            self.out.file[owner].parameters =
                body.fields("type").enumerate().map(declare).collect();
            return;
        }
        self.out.ends_signature(owner, body);
        self.doc_links(body);
        for member in body.children() {
            if self.out.descend(member) {
                if !self.item(member, scope) {
                    self.out.file[scope].is_open = true;
                    self.read(member);
                }
                self.out.ascend();
            }
        }
    }

    fn extension(&mut self, id: DeclId, node: Node<'_>) {
        self.out.file[id].annotation = self.annotation(node.field("type"));
        self.out.at.class = Some(id);
        let implemented = node.field("trait").map(|it| self.type_as(it, UseKind::Implements));
        let first = self.out.count();
        self.members(id, node.field("body"));
        let Some(implemented) = implemented else { return };

        // Its associated types are arguments of the trait, as in `Iterator<Item = T>`.
        let (base, mut arguments) = match &self.out.file[implemented] {
            Expr::Apply { base, arguments } => (*base, arguments.to_vec()),
            _ => (implemented, Vec::new()),
        };
        for member in self.out.declared_since(first) {
            let declared = &self.out.file[member];
            if declared.kind == Kind::TypeAlias && Some(declared.scope) == self.out.file[id].members
            {
                let named = Expr::Named {
                    name: declared.name,
                    value: declared.annotation.unwrap_or_default(),
                };
                arguments.push(self.out.add(named));
            }
        }
        self.out.file[id].bases =
            [self.out.add(Expr::Apply { base, arguments: arguments.into() })].into();
    }

    pub(super) fn module(&mut self, id: DeclId, name: Node<'_>, body: Option<Node<'_>>) {
        let name = name.text().trim_start_matches("r#");
        let Some(body) = body else {
            let inline: String = self.modules.iter().map(|it| format!("{}::", it.0)).collect();
            self.out.file[id].value = Some(self.out.module(&format!("self::{inline}{name}")));
            return;
        };
        self.out.ends_signature(id, body);
        let scope = self.out.new_scope(Some(id));
        self.out.file[scope].parent = None;
        self.out.at.scope = scope;
        self.modules.push((name.into(), scope));
        self.statements(body);
        self.modules.pop();
    }

    /// Reads a function or a closure.
    pub(super) fn function(&mut self, id: DeclId, node: Node<'_>) {
        self.out.enter_function(id);
        let written = node.field("parameters").into_iter().flat_map(Node::tokens);
        let is_parameter = |token: &Node<'_>| {
            !token.is_comment() && !matches!(token.kind(), "(" | ")" | "|" | "," | "attribute_item")
        };
        self.out.file[id].parameters =
            written.filter(is_parameter).map(|it| self.parameter(it)).collect();
        self.out.file[id].annotation = self.annotation(node.field("return_type"));
        if node.kind() != "closure_expression" {
            self.out.file[id].annotation.get_or_insert(ExprId::NOTHING);
        }
        if let Some(body) = node.field("body") {
            self.out.enter_body(id, body);
            let value = self.read(body);
            self.out.returns(value);
            self.out.file[id].value = Some(self.out.result(id));
        }
    }

    fn parameter(&mut self, node: Node<'_>) -> DeclId {
        let is_typed = node.kind() == "parameter";
        let pattern =
            node.field("pattern").filter(|_| is_typed).or(node.child("self")).unwrap_or(node);
        let annotation = match node.kind() {
            "self_parameter" => self.keyword_path("Self"),
            _ => self.annotation(node.field("type").filter(|_| is_typed)),
        };
        let id = if matches!(pattern.kind(), "identifier" | "self") {
            self.out.declare(self.out.at.scope, pattern, Kind::Parameter, node)
        } else {
            let id = self.out.anonymous(Kind::Parameter, node);
            let value = self.out.add(Expr::Declared(id));
            self.pattern(pattern, value, 0);
            id
        };
        self.out.file[id].annotation = annotation;
        self.out.file[id].set(Flag::Receiver, pattern.kind() == "self");
        id
    }
}

/// `&a::Cart<T>` is named `Cart`.
fn type_name(written: Node<'_>) -> Node<'_> {
    let inner =
        |it: &Node<'_>| it.field("type").or(it.field("name")).or(it.field("trait")).is_some();
    let mut node = written;
    while inner(&node) {
        node = node.field("type").or(node.field("name")).or(node.field("trait")).unwrap_or(node);
    }
    node
}

/// Whether an attribute can be a macro that declares further items.
fn can_declare(attribute: Node<'_>) -> bool {
    #[rustfmt::skip]
    const INERT: &[&str] = &[
        "allow", "cfg", "cold", "deny", "deprecated", "doc", "expect", "ignore", "inline", "macro_export",
        "macro_use", "must_use", "non_exhaustive", "path", "repr", "rustfmt", "serde", "should_panic",
        "test", "track_caller", "warn",
    ];
    #[rustfmt::skip]
    const DERIVED: &[&str] = &[
        "Clone", "Copy", "Debug", "Default", "Deserialize", "Eq", "Error", "Hash", "Ord", "PartialEq",
        "PartialOrd", "Serialize", "serde", "thiserror",
    ];
    let mut names = attribute.descendants().filter(|it| it.kind() == "identifier").map(Node::text);
    match names.next() {
        Some("derive") => !names.all(|it| DERIVED.contains(&it)),
        first => !first.is_some_and(|it| INERT.contains(&it)),
    }
}
