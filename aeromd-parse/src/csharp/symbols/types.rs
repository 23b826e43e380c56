//! Written types.

use super::Reader;
use crate::UseKind;
use crate::csharp::is_predefined_type;
use crate::symbols::{Expr, ExprId, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    pub(super) fn written(&mut self, node: Node<'_>) -> ExprId {
        self.type_as(node, UseKind::Type)
    }

    /// Reads a type, whose own name is used in this way.
    pub(super) fn type_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        self.nested(node, |reader| reader.type_parts(node, kind).unwrap_or_default())
    }

    fn type_parts(&mut self, node: Node<'_>, kind: UseKind) -> Option<ExprId> {
        Some(match node.kind() {
            "identifier" if node.text() == "dynamic" => ExprId::UNKNOWN,
            "identifier" | "generic_name" => {
                let token = node.first().unwrap_or(node);
                let named = self.out.named(token.text(), token.span().start);
                self.out.used_type(token, named, kind);
                self.applied(named, node)
            }
            "qualified_name" | "alias_qualified_name" | "member_access_expression" => {
                let (qualifier, last) = (node.first()?, node.field("name")?);
                let parent = match qualifier.text() {
                    "global" => self.out.module(""),
                    _ => self.written(qualifier),
                };
                let token = last.first().unwrap_or(last);
                let named = self.out.qualified(parent, token.text());
                self.out.used_type(token, named, kind);
                self.applied(named, last)
            }
            "predefined_type" => self.predefined(node.text()),
            "array_type" => {
                let element = self.written(node.field("type")?);
                self.maybe(node.field("rank"));
                self.array_of(element)
            }
            "nullable_type"
                if let Some(name) =
                    node.field("type").map(Node::text).filter(|it| is_primitive(it)) =>
            {
                self.predefined(&format!("{name}_or_null"))
            }
            "nullable_type" | "pointer_type" | "ref_type" | "scoped_type" => {
                self.type_as(node.field("type")?, kind)
            }
            "tuple_type" => {
                let element = |it: Node<'_>| self.declared_type(it).unwrap_or_default();
                let types = Vec::from_iter(node.children().map(element));
                let values = types.iter().map(|&it| self.out.add(Expr::Typed(it))).collect();
                let tuple = self.tuple(node, values);
                self.out.add(Expr::TypeOf(tuple))
            }
            _ => {
                self.children(node);
                ExprId::UNKNOWN
            }
        })
    }

    /// A name with the type arguments that its node has.
    pub(super) fn applied(&mut self, base: ExprId, name: Node<'_>) -> ExprId {
        let Some(list) = name.child("type_argument_list") else { return base };
        let mut arguments = Vec::from_iter(list.children().map(|it| self.written(it)));
        // `typeof(Map<,>)` leaves them out.
        arguments.resize(list.tokens().filter(|it| it.kind() == ",").count() + 1, ExprId::UNKNOWN);
        let applied = self.out.with_type_arguments(base, arguments.clone());
        // A lambda is written for an expression tree as for the delegate itself.
        match (name.first().map(Node::text), &arguments[..]) {
            (Some("Expression" | "Nullable"), &[only]) => only,
            _ => applied,
        }
    }

    pub(super) fn predefined(&mut self, keyword: &str) -> ExprId {
        match keyword {
            "void" => ExprId::NOTHING,
            "string" => self.out.standard("String", &[]),
            "object" => self.out.standard("Object", &[]),
            _ => self.out.standard(&format!("__{keyword}"), &[]),
        }
    }

    pub(super) fn array_of(&mut self, element: ExprId) -> ExprId {
        self.out.standard("__Array", &[element])
    }

    /// The type that a declaration writes, unless that is `var`.
    pub(super) fn declared_type(&mut self, node: Node<'_>) -> Option<ExprId> {
        node.field("type").filter(|it| it.text() != "var").map(|it| self.written(it))
    }

    /// A tuple with these values. Each is a field by its place and, if it has one, by its name.
    pub(super) fn tuple(&mut self, node: Node<'_>, values: Vec<ExprId>) -> ExprId {
        let id = self.out.anonymous(Kind::Struct, node);
        let members = self.out.new_scope(Some(id));
        for (place, (element, value)) in node.children().zip(values).enumerate() {
            let written = element.field("name").inspect(|&it| self.out.dismiss(it));
            for name in [&*format!("Item{}", place + 1)].into_iter().chain(written.map(Node::text))
            {
                let field = self.out.imply(members, name, Kind::Variable, element);
                self.out.file[field].value = Some(value);
            }
        }
        let class = self.out.add(Expr::Declared(id));
        self.out.add(Expr::InstanceOf(class))
    }
}

fn is_primitive(name: &str) -> bool {
    is_predefined_type(name) && !matches!(name, "object" | "string" | "var" | "void")
}
