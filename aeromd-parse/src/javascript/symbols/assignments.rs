//! Assignments, some of which declare a member.

use super::{Reader, is_function};
use crate::symbols::{DeclId, Expr, ExprId, Flag, Kind, Name, Node, ScopeId, UseKind};

impl Reader<'_, '_> {
    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return self.children(node);
        };
        if let Some(id) = self
            .common_js_export(node, left, right)
            .or_else(|| self.added_member(node, left, right))
        {
            return self.out.add(Expr::Declared(id));
        }
        let value = self.read(right);
        if let Some(name) = left.field("property").filter(|_| self.own_field(left).is_none()) {
            self.label(name, value, node);
        }
        if left.kind().ends_with("_pattern") {
            self.pattern(left, value, None);
        } else {
            let target = self.write(left, value, node);
            self.out.expect(value, Expr::TypeOf(target));
        }
        value
    }

    /// Lets an outline list the function or the class in `window.onload = () => {}`, which declares nothing.
    pub(super) fn label(&mut self, name: Node<'_>, value: ExprId, whole: Node<'_>) {
        let Expr::Declared(value) = self.out.file[value] else { return };
        if self.out.file[value].name != Name::NONE {
            self.out.file[value].span = whole.span();
        } else if self.out.file[value].kind == Kind::Function {
            let nowhere = self.out.new_scope(None);
            let id = self.out.declare(nowhere, name, Kind::Variable, whole);
            self.out.file[id].set(Flag::Callable, true);
            self.out.file[id].set(Flag::Implied, true);
        }
    }

    /// Gives a variable or a member a value, at the end of `whole`.
    pub(super) fn write(&mut self, target: Node<'_>, value: ExprId, whole: Node<'_>) -> ExprId {
        match self.own_field(target) {
            Some((members, name)) if self.out.latest(members, name.text()).is_some() => {
                self.out.assign(members, name.text(), value, whole.span().end);
            }
            Some((members, name)) => {
                let id = self.out.declare(members, name, Kind::Field, whole);
                self.out.file[id].value = Some(value);
                self.out.file[id]
                    .set(Flag::Callable, whole.field("right").is_some_and(is_function));
                return ExprId::UNKNOWN;
            }
            None if target.first().is_none() => {
                self.out.assign(self.out.at.scope, target.text(), value, whole.span().end);
            }
            None => {}
        }
        self.reference(target, UseKind::Write)
    }

    /// The scope and the name of `this.total` in a class. TypeScript's fields are all declared.
    fn own_field<'t>(&self, target: Node<'t>) -> Option<(ScopeId, Node<'t>)> {
        target.field("object").filter(|it| it.kind() == "this" && !self.is_typed)?;
        let Expr::This(class) = self.out.file[self.out.at.this] else { return None };
        Some((self.out.file[class].members?, target.field("property")?))
    }

    /// `Cart.prototype.add = function () {}` and `Cart.empty = () => {}`, outside any function.
    fn added_member(&mut self, whole: Node<'_>, left: Node<'_>, right: Node<'_>) -> Option<DeclId> {
        let (object, name) = (left.field("object")?, left.field("property")?);
        let prototype = object.field("property").filter(|it| it.text() == "prototype");
        let owner = if prototype.is_some() { object.field("object")? } else { object };
        let is_own = owner.kind() == "identifier"
            && self.out.latest(self.out.at.scope, owner.text()).is_some();
        if !is_function(right)
            || !is_own
            || (self.is_typed && prototype.is_none() && self.out.at.function.is_some())
        {
            return None;
        }
        let (outer, class) = (self.out.at, self.reference(owner, UseKind::Read));
        let extension = self.out.declare(outer.scope, owner, Kind::Extension, whole);
        let instance = self.out.add(Expr::InstanceOf(class));
        self.out.file[extension].annotation = Some(instance);
        let members = self.out.new_scope(Some(extension));
        let id = self.documented(members, name, Kind::Function, whole);
        self.out.file[id].set(Flag::Static, prototype.is_none());
        let this = if prototype.is_some() { instance } else { class };
        self.documented_function(
            id,
            right,
            if right.kind() == "arrow_function" { outer.this } else { this },
        );
        Some(id)
    }
}
