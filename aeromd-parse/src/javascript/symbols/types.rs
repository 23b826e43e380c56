//! TypeScript's written types.

use super::{Reader, unquoted};
use crate::symbols::{CONSTRUCT, DeclId, ELEMENT, Expr, ExprId, GUARD, Kind, Node, UseKind};

impl Reader<'_, '_> {
    pub(super) fn annotation(&mut self, node: Option<Node<'_>>) -> Option<ExprId> {
        node.map(|node| self.type_as(node, UseKind::Type))
    }

    fn inner_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        self.annotation(node).unwrap_or_default()
    }

    fn types(&mut self, list: Node<'_>) -> Vec<ExprId> {
        list.children().map(|it| self.type_as(it, UseKind::Type)).collect()
    }

    /// Reads a type, whose own name is a use of this kind.
    pub(super) fn type_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        if !self.out.descend(node) {
            return ExprId::UNKNOWN;
        }
        let written = self.written(node, kind);
        self.out.ascend();
        written
    }

    fn written(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        match node.kind() {
            "type_identifier" | "identifier" => self.out.use_name(node, kind),
            "nested_type_identifier" | "nested_identifier" | "member_expression" => {
                let parent = self.inner_type(node.first());
                let Some(name) = node.children().nth(1) else { return ExprId::UNKNOWN };
                let path = self.out.path(parent, name.text());
                self.out.used(name, path, kind)
            }
            "generic_type" => {
                let base = node.field("name").map_or(ExprId::UNKNOWN, |it| self.type_as(it, kind));
                self.applied(base, node)
            }
            "predefined_type" => match node.text() {
                "string" => self.out.standard("String", &[]),
                "number" => self.out.standard("Number", &[]),
                "boolean" => self.out.standard("Boolean", &[]),
                "void" | "never" => ExprId::NOTHING,
                _ => ExprId::UNKNOWN,
            },
            "literal_type" => self.children(node),
            "template_literal_type" => {
                self.types(node);
                self.out.standard("String", &[])
            }
            "call_expression" => self.module_as_type(node).unwrap_or_else(|| self.read(node)),
            "this_type" | "this" => {
                self.out.at.class.map_or(ExprId::UNKNOWN, |it| self.out.add(Expr::This(it)))
            }
            "type_query" => {
                let value =
                    node.first().map_or(ExprId::UNKNOWN, |it| self.reference(it, UseKind::Read));
                self.out.add(Expr::TypeOf(value))
            }
            "array_type" => {
                let element = self.inner_type(node.first());
                self.out.standard("Array", &[element])
            }
            "tuple_type" => {
                let parts = self.types(node);
                self.out.add(Expr::Tuple(parts.into()))
            }
            "union_type" => {
                let parts = self.operands(node);
                self.out.union(parts)
            }
            "intersection_type" => {
                let parts = self.operands(node);
                self.out.add(Expr::Intersection(parts.into()))
            }
            "lookup_type" => {
                let (of, key) = (self.inner_type(node.first()), node.children().nth(1));
                self.inner_type(key);
                let value = self.out.add(Expr::Typed(of));
                self.quoted_member(value, key.and_then(Node::first));
                match key {
                    Some(key) if key.kind() == "literal_type" => self.out.lookup(of, unquoted(key)),
                    Some(key) if key.kind() == "predefined_type" => self.out.lookup(of, ELEMENT),
                    _ => ExprId::UNKNOWN,
                }
            }
            "function_type" => {
                let id = self.out.anonymous(Kind::Function, node);
                self.function(id, node, ExprId::UNKNOWN);
                self.out.add(Expr::Declared(id))
            }
            "constructor_type" => {
                let shape = self.out.anonymous(Kind::Shape, node);
                let members = self.out.new_scope(Some(shape));
                let id = self.out.imply(members, CONSTRUCT, Kind::Function, node);
                self.function(id, node, ExprId::UNKNOWN);
                self.out.add(Expr::Declared(shape))
            }
            "object_type" => self.object_type(node),
            "conditional_type" => self.conditional(node),
            "infer_type" => {
                node.first().map(|name| {
                    self.out.declare(self.out.at.scope, name, Kind::TypeParameter, node)
                });
                ExprId::UNKNOWN
            }
            "type_predicate" => {
                self.maybe(node.field("name"));
                let shown = self.inner_type(node.field("type"));
                self.out.standard(GUARD, &[shown])
            }
            "required_parameter" | "optional_parameter" => self.inner_type(node.field("type")),
            "index_type_query" => {
                self.keys_of = self.types(node).pop();
                ExprId::UNKNOWN
            }
            "rest_type" | "asserts" | "ERROR" => {
                self.types(node);
                ExprId::UNKNOWN
            }
            _ => self.types(node).pop().unwrap_or_default(),
        }
    }

    /// The parts of `A | B | C`, which nests to the left however long it is.
    fn operands(&mut self, node: Node<'_>) -> Vec<ExprId> {
        let is_nested = |it: &Node<'_>| it.kind() == node.kind();
        let nested: Vec<_> =
            std::iter::successors(Some(node), |it| it.first().filter(is_nested)).collect();
        let parts = nested.into_iter().rev().flat_map(|part| {
            part.children().skip(part.first().iter().filter(|it| is_nested(it)).count())
        });
        parts.map(|it| self.type_as(it, UseKind::Type)).collect()
    }

    /// The condition is not worked out, so it is either of its branches.
    fn conditional(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.out.at;
        self.out.open_scope();
        let branches = self.types(node).into_iter().skip(2).collect();
        self.out.at = outer;
        self.out.union(branches)
    }

    fn object_type(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.out.at;
        let mapped =
            node.first().and_then(|it| Some((it.child("mapped_type_clause")?, it.field("type")?)));
        let written = if let Some((clause, value)) = mapped {
            self.mapped(clause, value)
        } else {
            let id = self.out.anonymous(Kind::Shape, node);
            self.members(id, node);
            self.out.add(Expr::Declared(id))
        };
        self.out.at = outer;
        written
    }

    /// `{ [K in keyof T]: T[K] }` has the members of `T`. Any other has some type of element.
    fn mapped(&mut self, clause: Node<'_>, value: Node<'_>) -> ExprId {
        self.out.open_scope();
        let key = clause.field("name");
        key.map(|name| self.out.declare(self.out.at.scope, name, Kind::TypeParameter, clause));
        self.inner_type(clause.field("type"));
        let renamed = self.annotation(clause.field("alias"));
        let is_copy = |value: &Node<'_>| {
            value.kind() == "lookup_type" && value.last().map(Node::text) == key.map(Node::text)
        };
        if let Some(copy) = value.first().filter(is_copy).filter(|_| renamed.is_none()) {
            return self.inner_type(copy.first());
        }
        let element = self.inner_type(Some(value));
        self.out.standard("Record", &[ExprId::UNKNOWN, element])
    }

    /// `base` with the type arguments of `node`, if that has any.
    pub(super) fn applied(&mut self, base: ExprId, node: Node<'_>) -> ExprId {
        let Some(list) = node.field("type_arguments") else { return base };
        let arguments: Box<[_]> = self.types(list).into();
        let takes_keys = node.field("name").is_some_and(|it| matches!(it.text(), "Pick" | "Omit"));
        if let Some((&of, keys)) =
            arguments.first().zip(list.children().nth(1)).filter(|_| takes_keys)
        {
            let value = self.out.add(Expr::Typed(of));
            for key in keys.descendants().filter(|it| it.kind() == "string") {
                self.quoted_member(value, Some(key));
            }
        }
        self.out.add(Expr::Apply { base, arguments })
    }

    /// Opens a scope for the type parameters of `node`, if it has any.
    pub(super) fn type_parameters(&mut self, owner: DeclId, node: Node<'_>) {
        let Some(list) = node.field("type_parameters") else { return };
        self.out.open_scope();
        let declare = |parameter: Node<'_>| {
            let id = self.out.declare(
                self.out.at.scope,
                parameter.field("name")?,
                Kind::TypeParameter,
                parameter,
            );
            self.out.file[id].bases =
                self.annotation(parameter.field("constraint")).into_iter().collect();
            self.out.file[id].value = self.annotation(parameter.field("value"));
            Some(id)
        };
        self.out.file[owner].type_parameters = list.children().filter_map(declare).collect();
    }
}
