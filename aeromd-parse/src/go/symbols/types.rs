use super::Reader;
use crate::UseKind;
use crate::symbols::{DeclId, Expr, ExprId, Kind, Node, ScopeId};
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
        Some(match node.kind() {
            "type_identifier" => self.out.use_name(node, kind),
            "qualified_type" => {
                let (package, name) = (node.field("package")?, node.field("name")?);
                let package = self.out.named(package.text(), package.span().start);
                let named = self.out.path(package, name.text());
                self.out.used(name, named, kind)
            }
            "generic_type" | "type_instantiation_expression" => {
                let base = self.type_as(node.field("type")?, kind);
                let written = node.field("type_arguments").unwrap_or(node).children();
                let arguments =
                    written.filter(|it| it.role() != "type").map(|it| self.written(it)).collect();
                self.out.add(Expr::Apply { base, arguments })
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                self.maybe(node.field("length"));
                let element = self.written(node.field("element")?);
                self.out.standard("__Slice", &[element])
            }
            "map_type" => {
                let parts = [self.written(node.field("key")?), self.written(node.field("value")?)];
                self.out.standard("__Map", &parts)
            }
            "channel_type" => {
                let element = self.written(node.field("value")?);
                self.out.standard("__Map", &[element, element])
            }
            "function_type" => {
                let id = self.out.anonymous(Kind::Function, node);
                self.function(id, node);
                self.out.add(Expr::Declared(id))
            }
            "struct_type" | "interface_type" => {
                let id = self.out.anonymous(Kind::Shape, node);
                let members = self.out.new_scope(Some(id));
                self.members(id, members, node);
                self.out.add(Expr::Declared(id))
            }
            "pointer_type" | "parenthesized_type" | "negated_type" => {
                self.type_as(node.first()?, kind)
            }
            "type_elem" | "type_constraint" => {
                let kind = if node.has("|") { UseKind::Type } else { kind };
                let choices = node.children().map(|it| self.type_as(it, kind)).collect();
                self.out.union(choices)
            }
            // The grammar cannot always tell a type from an expression.
            _ => self.expression(node),
        })
    }

    /// The fields or the methods of a struct or an interface. What it embeds are its bases.
    pub(super) fn members(&mut self, owner: DeclId, scope: ScopeId, node: Node<'_>) {
        let body = node.child("field_declaration_list").unwrap_or(node);
        if let Some(brace) = body.child("{") {
            self.out.ends_signature(owner, brace);
        }
        let mut bases = Vec::new();
        for member in body.children() {
            match (member.kind(), member.field("name"), member.field("type")) {
                ("method_elem", Some(name), _) => {
                    let id = self.declare(scope, name, Kind::Function, member);
                    self.function(id, member);
                }
                ("field_declaration", Some(_), Some(written)) => {
                    let (annotation, is_alone) = (self.written(written), !member.has(","));
                    for name in member.fields("name") {
                        let id = self.declare(
                            scope,
                            name,
                            Kind::Field,
                            if is_alone { member } else { name },
                        );
                        self.out.file[id].annotation = Some(annotation);
                    }
                }
                ("field_declaration", None, Some(written)) => {
                    let embedded = self.type_as(written, UseKind::Extends);
                    let name = written.descendants().find(|it| it.kind() == "type_identifier");
                    let id =
                        self.out.imply(scope, name.map_or("", Node::text), Kind::Field, member);
                    self.out.file[id].annotation = Some(embedded);
                    bases.push(embedded);
                }
                ("type_elem", ..) => bases.push(self.type_as(member, UseKind::Extends)),
                _ => {
                    self.out.file[scope].is_open = true;
                    self.read(member);
                }
            }
        }
        self.out.file[owner].bases = bases.into();
    }
}
