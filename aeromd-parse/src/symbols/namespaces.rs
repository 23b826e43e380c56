//! The part of a [`Builder`] for languages whose namespaces span files, and in which the meaning
//! of a name depends on what follows it.

use aeromd_core::Span;

use super::{Builder, DeclId, Expr, ExprId, Kind, Name, Node, ScopeId, Space, Usage, UseKind};

impl<'a> Builder<'a> {
    /// All of the file.
    pub(crate) fn text(&self) -> &'a str {
        self.lines.text()
    }

    /// Enters a namespace, which is no symbol since no one file declares it.
    pub(crate) fn enter_namespace(&mut self, dotted_name: &str, whole: Node<'_>) {
        let id = self.imply(self.at.scope, dotted_name, Kind::Namespace, whole);
        self.at.scope = self.new_scope(Some(id));
        self.file.namespaces.push(self.file.namespace(self.at.scope));
    }

    pub(crate) fn enter_class(&mut self, id: DeclId) {
        self.at.scope = self.new_scope(Some(id));
        (self.at.class, self.at.this) = (Some(id), self.add(Expr::This(id)));
    }

    /// A scope in the place of the present one, without its directives, which do not see one another.
    pub(crate) fn without_directives(&mut self) -> ScopeId {
        let (present, twin) = (self.at.scope, self.new_scope(None));
        if self.file.is_namespace(present) {
            let (parent, owner) = (self.file[present].parent, self.file[present].owner);
            (self.file[twin].parent, self.file[twin].owner) = (parent, owner);
        }
        twin
    }

    /// Records a token that spells a name and means no symbol.
    pub(crate) fn dismiss(&mut self, token: Node<'_>) {
        self.used(token, ExprId::NOTHING, UseKind::Read);
    }

    /// Records a token that names a type, whatever is done with it.
    pub(crate) fn used_type(&mut self, token: Node<'_>, named: ExprId, kind: UseKind) -> ExprId {
        self.used(token, named, kind);
        self.amend(|it| it.space = Space::Type);
        named
    }

    /// The usage of the name in an expression, if it is one.
    fn usage(&mut self, expression: ExprId) -> Option<&mut Usage> {
        let name = match self.file[expression] {
            Expr::Apply { base, .. } => base,
            _ => expression,
        };
        self.file[name].name()?;
        Some(self.file.usages.entry(name).or_default())
    }

    pub(crate) fn with_type_arguments(&mut self, base: ExprId, arguments: Vec<ExprId>) -> ExprId {
        if let Some(usage) = self.usage(base) {
            usage.type_arguments = arguments.len();
        }
        self.add(Expr::Apply { base, arguments: arguments.into() })
    }

    /// Notes that an expression stands before a member's name, so that it can be a namespace.
    pub(crate) fn qualifies(&mut self, qualifier: ExprId, member: &str) -> Name {
        let name = self.name(member);
        if let Some(usage) = self.usage(qualifier) {
            usage.member = Some(name);
        }
        name
    }

    pub(crate) fn qualified(&mut self, parent: ExprId, name: &str) -> ExprId {
        let name = self.qualifies(parent, name);
        self.add(Expr::Path { parent, name })
    }

    /// A call whose arguments choose what its callee means.
    pub(crate) fn invoke(&mut self, callee: ExprId, arguments: &[ExprId]) -> ExprId {
        let (call, scope) = (self.call(callee, arguments, false), self.at.scope);
        if let Some(usage) = self.usage(callee) {
            usage.call = Some((call, scope));
        }
        call
    }

    /// A call of a member that the language makes for its own syntax.
    pub(crate) fn invoke_member(&mut self, of: ExprId, name: &str, arguments: &[ExprId]) -> ExprId {
        let callee = self.member(of, name);
        self.invoke(callee, arguments)
    }

    /// The comments that stand directly above a node on lines of their own, and that `is_doc` accepts.
    pub(crate) fn comments_above(&self, node: Node<'_>, is_doc: fn(&str) -> bool) -> Option<Span> {
        let (text, mut found) = (self.text(), None::<Span>);
        for comment in node.earlier().take_while(|it| it.is_comment() && is_doc(it.text())) {
            let (span, next) = (comment.span(), found.unwrap_or(node.span()).start);
            let between = text.get(span.end as usize..next as usize).unwrap_or_default();
            let before = text[..span.bytes().start].trim_end_matches([' ', '\t']);
            if between.matches('\n').count() > 1 || !(before.is_empty() || before.ends_with('\n')) {
                break;
            }
            found = Some(Span { start: span.start, end: found.unwrap_or(span).end });
        }
        found
    }
}
