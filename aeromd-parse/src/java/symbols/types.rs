use super::Reader;
use crate::UseKind;
use crate::symbols::{Expr, ExprId, Node, Space};
use crate::walk::Walk;

impl Reader<'_, '_> {
    pub(super) fn written(&mut self, node: Node<'_>) -> ExprId {
        self.type_as(node, UseKind::Type)
    }

    /// Reads a type, whose own name is used in this way.
    pub(super) fn type_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        self.nested(node, |reader| reader.type_parts(node, kind).unwrap_or(ExprId::UNKNOWN))
    }

    fn type_parts(&mut self, node: Node<'_>, kind: UseKind) -> Option<ExprId> {
        node.children()
            .filter(|it| it.kind().ends_with("annotation"))
            .for_each(|it| _ = self.read(it));
        Some(match node.kind() {
            "type_identifier" | "identifier" => {
                let named = self.out.use_name(node, kind);
                self.out.amend(|it| it.space = Space::Type);
                named
            }
            "scoped_type_identifier" | "scoped_identifier" | "field_access" => {
                let (parent, name) = (self.written(node.first()?), node.last()?);
                let named = self.out.path(parent, name.text());
                self.out.used(name, named, kind);
                self.out.amend(|it| it.space = Space::Type);
                named
            }
            "generic_type" => {
                let base = self.type_as(node.first()?, kind);
                let arguments =
                    node.child("type_arguments")?.children().map(|it| self.written(it)).collect();
                self.out.add(Expr::Apply { base, arguments })
            }
            "array_type" => {
                let element = self.written(node.field("element")?);
                self.with_dimensions(element, node)
            }
            "catch_type" => {
                let choices = node.children().map(|it| self.written(it)).collect();
                self.out.union(choices)
            }
            "annotated_type" | "wildcard" => {
                self.type_as(node.last().filter(|&it| is_type(it))?, kind)
            }
            "void_type" => ExprId::NOTHING,
            "integral_type" | "floating_point_type" | "boolean_type" => self.primitive(node.text()),
            _ => self.children(node),
        })
    }

    pub(super) fn primitive(&mut self, keyword: &str) -> ExprId {
        self.out.standard(&format!("__{keyword}"), &[])
    }

    pub(super) fn array_of(&mut self, element: ExprId) -> ExprId {
        self.out.standard("__Array", &[element])
    }

    /// A type with the `[]` that follow it in a node.
    pub(super) fn with_dimensions(&mut self, element: ExprId, node: Node<'_>) -> ExprId {
        let brackets =
            node.fields("dimensions").flat_map(Node::tokens).filter(|it| it.kind() == "[");
        brackets.fold(element, |inner, _| self.array_of(inner))
    }

    /// The type that a declaration writes, unless that is `var`.
    pub(super) fn declared_type(&mut self, node: Node<'_>) -> Option<ExprId> {
        let written =
            node.field("type").or_else(|| node.children().filter(|&it| is_type(it)).last());
        let written = self.written(written.filter(|it| it.text() != "var")?);
        Some(match node.kind() {
            "spread_parameter" => self.array_of(written),
            _ => self.with_dimensions(written, node),
        })
    }
}

pub(super) fn is_type(node: Node<'_>) -> bool {
    node.kind().ends_with("_type") || node.kind().ends_with("type_identifier")
}
