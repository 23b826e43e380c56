//! The half of a [`Builder`] that opens scopes and declares names in them.

use aeromd_core::Span;

use super::{
    Assignment, Builder, DeclId, Declaration, Expr, ExprId, Flag, Kind, Node, Scope, ScopeId,
};

impl Builder<'_> {
    /// Opens a scope inside the present one.
    pub(crate) fn open_scope(&mut self) {
        self.at.scope = self.new_scope(None);
    }

    pub(crate) fn new_scope(&mut self, owner: Option<DeclId>) -> ScopeId {
        let (parent, function) = (Some(self.at.scope), self.at.function);
        self.file.scopes.push(Scope { parent, owner, function, ..Scope::default() });
        let scope = ScopeId(self.file.scopes.len() as u32 - 1);
        if let Some(owner) = owner {
            self.file[owner].members = Some(scope);
        }
        scope
    }

    /// Enters code that may not run, or may run again.
    pub(crate) fn branch(&mut self, node: Node<'_>, is_loop: bool) {
        self.at.branch_end = node.span().end;
        self.at.loop_start = self.at.loop_start.or(is_loop.then(|| node.span().start));
    }

    /// Opens the scope of a function's parameters.
    pub(crate) fn enter_function(&mut self, function: DeclId) {
        (self.at.function, self.at.loop_start) = (Some(function), None);
        self.at.branch_end = self.file[function].span.end;
        self.open_scope();
        self.at.hoisted = self.at.scope;
    }

    pub(crate) fn enter_body(&mut self, function: DeclId, body: Node<'_>) {
        self.ends_signature(function, body);
        self.bodies.extend((!self.at.is_in_body).then(|| body.span()));
        self.at.is_in_body = true;
    }

    pub(crate) fn ends_signature(&mut self, id: DeclId, body: Node<'_>) {
        self.file[id].signature.end = body.span().start;
    }

    pub(crate) fn returns(&mut self, value: ExprId) {
        if let Some(function) = self.at.function {
            self.expect(value, Expr::Returned(function));
            self.returned.push((function, value));
        }
    }

    /// All that a function returns, once its body has been read.
    pub(crate) fn result(&mut self, function: DeclId) -> ExprId {
        let own = std::iter::from_fn(|| self.returned.pop_if(|it| it.0 == function));
        let values = own.map(|it| it.1).collect();
        self.union(values)
    }

    pub(crate) fn declare(
        &mut self,
        scope: ScopeId,
        name: Node<'_>,
        kind: Kind,
        whole: Node<'_>,
    ) -> DeclId {
        let text = name.text().trim_matches(['"', '\'']);
        self.declare_at(scope, (text, name.span()), kind, whole.span())
    }

    /// Declares what has no name, or a name that no token spells.
    pub(crate) fn imply(
        &mut self,
        scope: ScopeId,
        name: &str,
        kind: Kind,
        whole: Node<'_>,
    ) -> DeclId {
        let span = whole.span();
        let id = self.declare_at(scope, (name, Span { end: span.start, ..span }), kind, span);
        self.file[id].set(Flag::Implied, true);
        id
    }

    pub(crate) fn anonymous(&mut self, kind: Kind, whole: Node<'_>) -> DeclId {
        self.imply(self.at.scope, "", kind, whole)
    }

    pub(crate) fn declare_at(
        &mut self,
        scope: ScopeId,
        name: (&str, Span),
        kind: Kind,
        span: Span,
    ) -> DeclId {
        let id = DeclId(self.file.declarations.len() as u32);
        let mut declaration = Declaration::default();
        (declaration.name, declaration.kind, declaration.scope) = (self.name(name.0), kind, scope);
        (declaration.span, declaration.signature) = (span, span);
        declaration.name_range = self.lines.range(name.1);
        declaration.set(Flag::InBody, self.at.is_in_body);
        self.forget(declaration.name);
        self.latest.insert((scope, declaration.name), id);
        self.file.declarations.push(declaration);
        id
    }

    /// Declares another name for `value`.
    pub(crate) fn alias(&mut self, scope: ScopeId, name: Node<'_>, value: ExprId) -> DeclId {
        let id = self.declare(scope, name, Kind::Alias, name);
        self.file[id].value = Some(value);
        id
    }

    pub(crate) fn latest(&self, scope: ScopeId, name: &str) -> Option<DeclId> {
        self.latest.get(&(scope, self.file.name(name)?)).copied()
    }

    /// The declarations that have been made so far, from the one numbered `first` on.
    pub(crate) fn declared_since(&self, first: usize) -> impl Iterator<Item = DeclId> + use<> {
        (first as u32..self.count() as u32).map(DeclId)
    }

    pub(crate) fn count(&self) -> usize {
        self.file.declarations.len()
    }

    /// Gives a value, from the offset `from` on, to the variable that `name` means in `scope`.
    pub(crate) fn assign(&mut self, scope: ScopeId, name: &str, value: ExprId, from: u32) {
        let name = self.name(name);
        self.forget(name);
        let dominates = Span { start: from, end: self.at.branch_end };
        let (variable, loop_start) = (DeclId::default(), self.at.loop_start);
        self.assigned.push((scope, name, Assignment { variable, value, dominates, loop_start }));
    }
}
