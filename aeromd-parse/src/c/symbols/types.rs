//! Written types, and names with their qualifiers.

use super::Reader;
use super::declarations::{Head, is_tagged};
use super::declarators::{Declarator, split_name, token_of};
use crate::UseKind;
use crate::symbols::{Expr, ExprId, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    pub(super) fn written(&mut self, node: Node<'_>) -> ExprId {
        self.type_as(node, UseKind::Type)
    }

    /// Reads a type, whose own name is used in this way.
    pub(super) fn type_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        self.nested(node, |reader| match node.kind() {
            "type_identifier" | "template_type" | "qualified_identifier" => {
                reader.name_as(node, kind, None)
            }
            "type_descriptor" => {
                let base = reader.declared_type(node).unwrap_or_default();
                reader.declared_by(base, &Declarator::new(node.field("declarator")), true)
            }
            "dependent_type" => node.first().map_or(ExprId::UNKNOWN, |it| reader.type_as(it, kind)),
            "decltype" => {
                let value = reader.children(node);
                reader.out.add(Expr::TypeOf(value))
            }
            _ if is_tagged(node) => reader.class(node, &Head::of(node), None, false),
            _ => {
                reader.expression(node);
                ExprId::UNKNOWN
            }
        })
    }

    /// Reads a name with its qualifiers and its template arguments, perhaps as a member of a receiver.
    pub(super) fn name_as(
        &mut self,
        name: Node<'_>,
        kind: UseKind,
        receiver: Option<ExprId>,
    ) -> ExprId {
        let (mut parts, last) = split_name(name);
        match last.kind() {
            "nested_namespace_specifier" => {
                parts.extend(last.descendants().filter(|it| it.kind() == "namespace_identifier"));
            }
            _ => parts.push(last),
        }
        let mut latest = name.text().starts_with("::").then(|| self.out.module(""));
        for (place, &part) in parts.iter().enumerate() {
            let token = match token_of(part) {
                destructor if destructor.kind() == "destructor_name" => {
                    return destructor.first().map_or(ExprId::UNKNOWN, |it| {
                        self.out.use_name(it, UseKind::Type);
                        ExprId::UNKNOWN
                    });
                }
                token if token.kind() == "decltype" => {
                    latest = Some(self.written(token));
                    continue;
                }
                token => token,
            };
            let named = match (latest, receiver.filter(|_| parts.len() == 1)) {
                (Some(parent), _) => self.out.qualified(parent, token.text()),
                (None, Some(receiver)) => self.out.member(receiver, token.text()),
                (None, None) => self.out.named(token.text(), token.span().start),
            };
            match place + 1 == parts.len() {
                true if kind == UseKind::Construction => self.out.used_type(token, named, kind),
                true => self.out.used(token, named, kind),
                false => self.out.used(token, named, UseKind::Type),
            };
            latest = Some(self.applied(named, part));
        }
        latest.unwrap_or_default()
    }

    /// A name with the template arguments that its node has.
    pub(super) fn applied(&mut self, base: ExprId, name: Node<'_>) -> ExprId {
        let name =
            if name.kind() == "dependent_name" { name.first().unwrap_or(name) } else { name };
        let Some(list) = name.child("template_argument_list") else { return base };
        let arguments = self.template_arguments(list);
        self.out.with_type_arguments(base, arguments)
    }

    pub(super) fn template_arguments(&mut self, list: Node<'_>) -> Vec<ExprId> {
        list.children().map(|it| self.written(it)).collect()
    }

    /// The type that a declaration writes, unless that is `auto`.
    pub(super) fn declared_type(&mut self, node: Node<'_>) -> Option<ExprId> {
        node.field("type").filter(|it| !it.text().ends_with("auto")).map(|it| self.written(it))
    }

    pub(super) fn pointer_to(&mut self, pointee: ExprId, count: usize) -> ExprId {
        (0..count).fold(pointee, |inner, _| self.out.standard("__Pointer", &[inner]))
    }

    /// The type that a declarator makes of the one before it. A pointer to a function is the function.
    pub(super) fn declared_by(
        &mut self,
        base: ExprId,
        declarator: &Declarator<'_>,
        has_parameters: bool,
    ) -> ExprId {
        declarator.lengths.iter().for_each(|&it| _ = self.read(it));
        let result = self.pointer_to(base, declarator.pointers);
        let Some(part) = declarator.function.filter(|_| has_parameters) else { return result };
        let (outer, function) = (self.out.at, self.out.anonymous(Kind::Function, part));
        self.out.enter_function(function);
        self.nested(part, |reader| reader.signature(function, part).unwrap_or_default());
        (self.out.at, self.out.file[function].annotation) = (outer, Some(result));
        let value = self.out.add(Expr::Declared(function));
        let written = self.out.add(Expr::TypeOf(value));
        self.pointer_to(written, declarator.function_pointers.saturating_sub(1))
    }
}
