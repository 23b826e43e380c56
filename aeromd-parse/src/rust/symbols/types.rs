//! Written types, bounds and type parameters.

use super::Reader;
use crate::symbols::{DeclId, Expr, ExprId, Kind, Node, UseKind};

impl Reader<'_, '_> {
    pub(super) fn annotation(&mut self, node: Option<Node<'_>>) -> Option<ExprId> {
        node.map(|node| self.type_as(node, UseKind::Type))
    }

    pub(super) fn bounds(&mut self, list: Option<Node<'_>>, kind: UseKind) -> Vec<ExprId> {
        let is_type = |child: &Node<'_>| {
            !matches!(
                child.kind(),
                "lifetime" | "removed_trait_bound" | "use_bounds" | "attribute_item"
            )
        };
        list.into_iter()
            .flat_map(Node::children)
            .filter(is_type)
            .map(|it| self.type_as(it, kind))
            .collect()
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
        let mut inner =
            |child: Option<Node<'_>>| child.map_or(ExprId::UNKNOWN, |it| self.type_as(it, kind));
        match node.kind() {
            "type_identifier" if node.text() == "_" => ExprId::UNKNOWN,
            "type_identifier" | "identifier" | "scoped_type_identifier" | "scoped_identifier" => {
                self.path(node, kind)
            }
            "reference_type" | "pointer_type" | "higher_ranked_trait_bound" => {
                inner(node.field("type"))
            }
            "abstract_type" | "dynamic_type" => inner(node.field("trait")),
            "bracketed_type" => inner(node.first()),
            "qualified_type" => {
                inner(node.field("alias"));
                inner(node.field("type"))
            }
            "generic_type" | "generic_type_with_turbofish" => {
                let base = inner(node.field("type"));
                self.applied(base, node)
            }
            "type_binding" => {
                let value = inner(node.field("type"));
                let name = self.out.name(node.field("name").map_or("", Node::text));
                self.out.add(Expr::Named { name, value })
            }
            "array_type" => {
                let element = inner(node.field("element"));
                self.maybe(node.field("length"));
                self.out.standard("Slice", &[element])
            }
            "primitive_type" => self.out.standard(node.text(), &[]),
            "never_type" | "unit_type" => ExprId::NOTHING,
            "tuple_type" | "bounded_type" => match &self.bounds(Some(node), UseKind::Type)[..] {
                &[only] if !node.has(",") => only,
                parts if node.kind() == "tuple_type" => self.out.add(Expr::Tuple(parts.into())),
                parts => self.out.add(Expr::Intersection(parts.into())),
            },
            "function_type" => self.function_type(node),
            _ => {
                self.read(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let id = self.out.anonymous(Kind::Function, node);
        let declare = |written: Node<'_>| {
            let parameter = self.out.anonymous(Kind::Parameter, written);
            let written =
                written.field("type").filter(|_| written.kind() == "parameter").unwrap_or(written);
            self.out.file[parameter].annotation = self.annotation(Some(written));
            parameter
        };
        let written = node.field("parameters").into_iter().flat_map(Node::children);
        self.out.file[id].parameters = written.map(declare).collect();
        self.out.file[id].annotation =
            self.annotation(node.field("return_type")).or(Some(ExprId::NOTHING));
        self.out.add(Expr::Declared(id))
    }

    /// `base` with the type arguments of `node`.
    pub(super) fn applied(&mut self, base: ExprId, node: Node<'_>) -> ExprId {
        let arguments = self.bounds(node.field("type_arguments"), UseKind::Type).into();
        self.out.add(Expr::Apply { base, arguments })
    }

    /// Opens a scope for the type parameters of an item, and reads its `where` clause.
    pub(super) fn type_parameters(&mut self, owner: DeclId, node: Node<'_>) {
        let mut declared = Vec::new();
        if let Some(list) = node.field("type_parameters") {
            self.out.open_scope();
            for parameter in list
                .children()
                .filter(|it| matches!(it.kind(), "type_parameter" | "const_parameter"))
            {
                let Some(name) = parameter.field("name") else { continue };
                let id = self.out.declare(self.out.at.scope, name, Kind::TypeParameter, parameter);
                self.out.file[id].bases =
                    self.bounds(parameter.field("bounds"), UseKind::Type).into();
                self.out.file[id].value = self.annotation(parameter.field("default_type"));
                declared.push(id);
            }
        }
        for predicate in node.child("where_clause").into_iter().flat_map(Node::children) {
            let left = predicate.field("left");
            self.annotation(left);
            let bounds = self.bounds(predicate.field("bounds"), UseKind::Type);
            let mut scopes = self.out.file.outwards(self.out.at.scope);
            let bounded = scopes.find_map(|scope| self.out.latest(scope, left?.text()));
            drop(scopes);
            if let Some(id) = bounded.filter(|&it| self.out.file[it].kind == Kind::TypeParameter) {
                self.out.file[id].bases = [&self.out.file[id].bases[..], &bounds].concat().into();
            }
        }
        self.out.file[owner].type_parameters = declared.into();
    }
}
