//! Classes, structs, unions, enums and template parameters.

use super::Reader;
use super::declarations::Head;
use super::declarators::{split_name, token_of};
use crate::UseKind;
use crate::symbols::{DeclId, Expr, ExprId, Flag, Kind, Node, ScopeId};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a type with a tag, and gives it. A typedef can give it its `own_name`. If it
    /// `stands_alone`, nothing else is declared with it.
    pub(super) fn class<'t>(
        &mut self,
        node: Node<'t>,
        head: &Head<'t>,
        own_name: Option<Node<'t>>,
        stands_alone: bool,
    ) -> ExprId {
        let (name, body) = (node.field("name").or(own_name), node.field("body"));
        let kind = match node.kind() {
            "class_specifier" => Kind::Class,
            "enum_specifier" => Kind::Enum,
            _ => Kind::Struct,
        };
        if body.is_none() && (!stands_alone || head.is_friend) {
            return name.map_or(ExprId::UNKNOWN, |it| self.written(it));
        }
        // The members of a union with no name are those of the type around it.
        if name.is_none() && stands_alone && kind != Kind::Enum {
            self.maybe(body);
            return ExprId::UNKNOWN;
        }
        let outer = self.out.at;
        let specialized = name.filter(|&it| split_name(it).1.kind() == "template_type");
        let id = match name.filter(|_| specialized.is_none()) {
            Some(name) => {
                let token = self.enter_qualifiers(name, head);
                self.declare(self.home_of_tags(), token, kind, head)
            }
            None => self.out.imply(self.home_of_tags(), "", kind, head.whole),
        };
        self.out.file[id].set(Flag::Prototype, body.is_none());
        self.out.open_scope();
        self.template_parameters(id, head);
        let mut bases = Vec::new();
        for base in node.child("base_class_clause").into_iter().flat_map(Node::children) {
            bases.extend(
                (base.kind() != "access_specifier").then(|| self.type_as(base, UseKind::Extends)),
            );
        }
        // A specialization's members must keep the names of its template's.
        bases.extend(specialized.map(|it| self.written(it)));
        self.out.file[id].bases = bases.into();
        node.field("base").map(|it| self.written(it));
        if let Some(body) = body {
            self.out.ends_signature(id, body);
            match kind {
                Kind::Enum => self.enumerators(id, body, node.has("class") || node.has("struct")),
                _ => self.members(id, body),
            }
        }
        self.out.at = outer;
        let class = self.out.add(Expr::Declared(id));
        let instance = self.out.add(Expr::InstanceOf(class));
        self.out.add(Expr::TypeOf(instance))
    }

    /// In C, a struct inside another is declared beside it.
    fn home_of_tags(&self) -> ScopeId {
        let is_top = !self.masks.is_cpp && self.out.at.function.is_none();
        if is_top { ScopeId::TOP } else { self.out.at.scope }
    }

    fn members(&mut self, id: DeclId, body: Node<'_>) {
        self.out.enter_class(id);
        let (scope, bytes) = (self.out.at.scope, body.span().bytes());
        let was_hidden =
            std::mem::replace(&mut self.is_hidden, self.out.file[id].kind == Kind::Class);
        let next = self.masks.macros.partition_point(|it| it.start < bytes.start);
        let has_macros = self.masks.macros.get(next).is_some_and(|it| it.start < bytes.end);
        self.out.file[scope].is_open = body.has("ERROR") || (has_macros && !self.masks.is_cpp);
        self.read(body);
        self.is_hidden = was_hidden;
    }

    /// Those of a plain enum are declared beside it.
    fn enumerators(&mut self, id: DeclId, list: Node<'_>, is_scoped: bool) {
        let beside = self.out.file[id].scope;
        self.out.enter_class(id);
        let scope = if is_scoped { self.out.at.scope } else { beside };
        for entry in list.children() {
            let Some(name) = entry.field("name") else {
                self.read(entry);
                continue;
            };
            self.declare(scope, name, Kind::Variant, &Head::of(entry));
            self.maybe(entry.field("value"));
        }
    }

    pub(super) fn template_parameters(&mut self, owner: DeclId, head: &Head<'_>) {
        let mut found = Vec::new();
        for list in &head.templates {
            found.clear();
            for node in list.children() {
                let node =
                    node.last().filter(|_| node.kind().starts_with("template_")).unwrap_or(node);
                if !node.kind().ends_with("type_parameter_declaration") {
                    self.parameter(node);
                    found.push(self.out.anonymous(Kind::TypeParameter, node));
                    continue;
                }
                let default = node.field("default_type").map(|it| self.written(it));
                let id = match node.first().filter(|it| it.role() != "default_type") {
                    Some(name) => self.out.declare(
                        self.out.at.scope,
                        token_of(name),
                        Kind::TypeParameter,
                        node,
                    ),
                    None => self.out.anonymous(Kind::TypeParameter, node),
                };
                self.out.file[id].value = default;
                found.push(id);
            }
        }
        self.out.file[owner].type_parameters = found.into();
    }
}
