//! The expressions that make objects, arrays and tuples.

use super::Reader;
use crate::UseKind;
use crate::symbols::{Expr, ExprId, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a node if it makes something.
    pub(super) fn object(&mut self, node: Node<'_>) -> Option<ExprId> {
        Some(match node.kind() {
            "object_creation_expression" => {
                let written = self.type_as(node.field("type")?, UseKind::Construction);
                let class = self.out.add(Expr::ClassOf(written));
                self.arguments(class, node.field("arguments"), true);
                let made = self.out.add(Expr::Typed(written));
                node.field("initializer").inspect(|&it| self.initializer(it, made));
                made
            }
            // What these make is what is wanted of them.
            "implicit_object_creation_expression"
            | "collection_expression"
            | "initializer_expression" => {
                let id = self.out.anonymous(Kind::Shape, node);
                let wanted = self.out.add(Expr::Expected(id));
                if let Some(list) = node.child("argument_list") {
                    let written = self.out.add(Expr::TypeOf(wanted));
                    let class = self.out.add(Expr::ClassOf(written));
                    self.arguments(class, Some(list), true);
                    node.child("initializer_expression")
                        .inspect(|&it| self.initializer(it, wanted));
                } else {
                    self.initializer(node, wanted);
                }
                self.out.add(Expr::Declared(id))
            }
            "array_creation_expression" | "stackalloc_expression" => {
                let written = self.declared_type(node)?;
                let made = self.out.add(Expr::Typed(written));
                node.child("initializer_expression").inspect(|&it| self.initializer(it, made));
                made
            }
            "implicit_array_creation_expression" => {
                let elements = Vec::from_iter(node.first()?.children().map(|it| self.read(it)));
                self.array_of(elements.first().copied().unwrap_or_default())
            }
            "with_expression" => {
                let copied = self.maybe(node.child("this").or(node.first()));
                for change in node.children().filter(|it| it.kind() == "with_initializer") {
                    self.set(copied, change.first()?, change.children().nth(1));
                }
                copied
            }
            "anonymous_object_creation_expression" => self.anonymous_object(node),
            "tuple_expression" => {
                let values = node.children().map(|it| self.maybe(it.child("this").or(it.last())));
                let values = values.collect();
                self.tuple(node, values)
            }
            _ => return None,
        })
    }

    /// Reads what is set on an object, or added to a collection, between braces.
    fn initializer(&mut self, list: Node<'_>, object: ExprId) {
        let mut element = None;
        for entry in list.children() {
            match entry.field("left").filter(|_| entry.kind() == "assignment_expression") {
                Some(name) if name.kind() == "identifier" => {
                    self.set(object, name, entry.field("right"))
                }
                _ => {
                    let outer = std::mem::replace(&mut self.receiver, object);
                    let value = self.read(entry);
                    self.receiver = outer;
                    if !self.out.file.takes_context(value) {
                        continue;
                    } else if list.kind() == "initializer_expression" {
                        self.out.invoke_member(object, "Add", &[value]);
                    } else {
                        let wanted = *element.get_or_insert_with(|| self.element_of(object));
                        self.out.expect(value, Expr::Union([wanted].into()));
                    }
                }
            }
        }
    }

    fn set(&mut self, object: ExprId, name: Node<'_>, value: Option<Node<'_>>) {
        let member = self.out.member(object, name.text());
        self.out.used(name, member, UseKind::Write);
        let value = self.maybe(value);
        self.out.expect(value, Expr::Union([member].into()));
    }

    /// What a loop over a value gives.
    pub(super) fn element_of(&mut self, collection: ExprId) -> ExprId {
        let enumerator = self.out.invoke_member(collection, "GetEnumerator", &[]);
        self.out.member(enumerator, "Current")
    }

    /// In `new { cart.Total }` the property takes the name of its value, and follows a rename of that.
    fn anonymous_object(&mut self, node: Node<'_>) -> ExprId {
        let id = self.out.anonymous(Kind::Class, node);
        let members = self.out.new_scope(Some(id));
        let mut tokens = node.tokens().filter(|it| !it.is_comment()).skip(2).peekable();
        while let Some(first) = tokens.next() {
            let is_named = tokens.next_if(|it| it.kind() == "=").is_some();
            let value = self.maybe(if is_named { tokens.next() } else { Some(first) });
            let name = first.descendants().last().filter(|it| it.kind() == "identifier");
            let Some(name) = name else { continue };
            let kind = if is_named { Kind::Variable } else { Kind::Field };
            let field = self.out.imply(members, name.text(), kind, name);
            self.out.file[field].value = Some(value);
            if is_named {
                self.out.dismiss(name);
            }
        }
        let class = self.out.add(Expr::Declared(id));
        self.out.add(Expr::InstanceOf(class))
    }
}
