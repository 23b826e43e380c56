//! What a language's reader writes to.

use aeromd_core::{LineIndex, Span, Task};
use rustc_hash::FxHashMap;

use super::narrowing::Assumption;
use super::{
    Assignment, DeclId, Expr, ExprId, FileSymbols, Name, Node, Scope, ScopeId, Space, Use, UseKind,
};

/// Readers recurse, so what nests more deeply than this is only searched for names.
const DEEPEST: u32 = 160;

pub(crate) struct Builder<'a> {
    pub(crate) file: FileSymbols,
    pub(crate) at: Context,
    pub(crate) task: &'a Task,
    pub(super) lines: &'a LineIndex<'a>,
    pub(super) assumptions: Vec<Assumption>,
    /// The latest declaration of each name in each scope.
    pub(super) latest: FxHashMap<(ScopeId, Name), DeclId>,
    /// Assignments by scope and name, since the variable can be declared further on.
    pub(super) assigned: Vec<(ScopeId, Name, Assignment)>,
    pub(super) bodies: Vec<Span>,
    /// What the open functions return.
    pub(super) returned: Vec<(DeclId, ExprId)>,
    literals: FxHashMap<Name, ExprId>,
    depth: u32,
}

/// Where the reader is. It keeps a copy on entering something, and puts that back on leaving.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    pub(crate) scope: ScopeId,
    /// The scope of the whole function or module.
    pub(crate) hoisted: ScopeId,
    pub(crate) function: Option<DeclId>,
    pub(crate) class: Option<DeclId>,
    /// The value of `this`.
    pub(crate) this: ExprId,
    /// Where the code ends that runs whenever the present code does.
    pub(crate) branch_end: u32,
    pub(crate) loop_start: Option<u32>,
    pub(super) is_in_body: bool,
    pub(super) assumed: usize,
}

impl<'a> Builder<'a> {
    pub(super) fn new(lines: &'a LineIndex<'a>, task: &'a Task) -> Self {
        let file = FileSymbols {
            scopes: vec![Scope::default()],
            expressions: vec![Expr::Unknown, Expr::Nothing],
            ..FileSymbols::default()
        };
        let at = Context { branch_end: u32::MAX, ..Context::default() };
        let (assumptions, latest, assigned, bodies, returned, literals) = Default::default();
        let mut builder = Self {
            file,
            at,
            task,
            lines,
            assumptions,
            latest,
            assigned,
            bodies,
            returned,
            literals,
            depth: 0,
        };
        builder.name("");
        builder
    }

    /// Whether a tree is all the code of its file, and not a component's script or a cell.
    pub(crate) fn is_whole_file(&self, root: Node<'_>) -> bool {
        root.text().trim() == self.lines.text().trim()
    }

    /// Whether the reader may enter a node. If so it must [`ascend`](Self::ascend) afterwards.
    pub(crate) fn descend(&mut self, node: Node<'_>) -> bool {
        if self.depth < DEEPEST {
            self.depth += 1;
            return true;
        }
        if node.descendants().any(|it| it.role() == "name") {
            self.file.recovered_at.get_or_insert(self.lines.range(node.span()));
        }
        let is_name = |it: &Node<'_>| it.kind().ends_with("identifier") && it.first().is_none();
        for name in node.descendants().filter(is_name) {
            self.used(name, ExprId::UNKNOWN, UseKind::Read);
        }
        false
    }

    pub(crate) fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub(crate) fn name(&mut self, text: &str) -> Name {
        self.file.name(text).unwrap_or_else(|| {
            let name = Name(self.file.names.len() as u32);
            self.file.names.push(text.into());
            self.file.name_ids.insert(text.into(), name);
            name
        })
    }

    pub(crate) fn add(&mut self, expression: Expr) -> ExprId {
        self.file.expressions.push(expression);
        ExprId(self.file.expressions.len() as u32 - 1)
    }

    /// What a name means here.
    pub(crate) fn named(&mut self, text: &str, at: u32) -> ExprId {
        let name = self.name(text);
        self.add(Expr::Name { name, scope: self.at.scope, at })
    }

    pub(crate) fn member(&mut self, receiver: ExprId, name: &str) -> ExprId {
        let name = self.name(name);
        self.add(Expr::Member { receiver, name })
    }

    pub(crate) fn path(&mut self, parent: ExprId, name: &str) -> ExprId {
        let name = self.name(name);
        self.add(Expr::Path { parent, name })
    }

    pub(crate) fn lookup(&mut self, of: ExprId, name: &str) -> ExprId {
        let name = self.name(name);
        self.add(Expr::Lookup { of, name })
    }

    pub(crate) fn module(&mut self, spelling: &str) -> ExprId {
        let name = self.name(spelling);
        self.add(Expr::Module(name))
    }

    pub(crate) fn standard(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let name = self.name(name);
        if let Some(&literal) = self.literals.get(&name).filter(|_| arguments.is_empty()) {
            return literal;
        }
        let added = self.add(Expr::Standard { name, arguments: arguments.into() });
        self.literals.extend(arguments.is_empty().then_some((name, added)));
        added
    }

    pub(crate) fn union(&mut self, mut parts: Vec<ExprId>) -> ExprId {
        parts.dedup();
        match parts[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => self.add(Expr::Union(parts.into())),
        }
    }

    /// The calls that the language makes for its own syntax, one on the result of another.
    pub(crate) fn implicit_calls(&mut self, receiver: ExprId, methods: &[&str]) -> ExprId {
        methods.iter().fold(receiver, |receiver, method| {
            let callee = self.member(receiver, method);
            self.add(Expr::Call { callee, arguments: Box::default() })
        })
    }

    pub(crate) fn call(&mut self, callee: ExprId, arguments: &[ExprId], is_new: bool) -> ExprId {
        let call = self.add(match is_new {
            true => Expr::New { callee, arguments: arguments.into() },
            false => Expr::Call { callee, arguments: arguments.into() },
        });
        for (index, &argument) in (0..).zip(arguments) {
            self.expect(argument, Expr::Argument { call, index });
        }
        call
    }

    /// Notes what is wanted of a value, if the types in it depend on that.
    pub(crate) fn expect(&mut self, value: ExprId, wanted: Expr) {
        let values = match &self.file[value] {
            Expr::Named { value, .. } => vec![*value],
            Expr::Union(parts) => parts.to_vec(),
            _ if self.file.takes_context(value) => vec![value],
            _ => return,
        };
        let wanted = self.add(wanted);
        for value in values {
            match self.file[value] {
                Expr::Declared(id) => self.file[id].expected = Some(wanted),
                _ if self.file.takes_context(value) => _ = self.file.expected.insert(value, wanted),
                _ => {}
            }
        }
    }

    /// Records that a token names what `expression` does, and gives that back.
    pub(crate) fn used(&mut self, token: Node<'_>, expression: ExprId, kind: UseKind) -> ExprId {
        self.used_at(token.text(), token.span(), expression, kind);
        expression
    }

    pub(crate) fn used_at(&mut self, text: &str, span: Span, expression: ExprId, kind: UseKind) {
        let space = match kind {
            UseKind::Type | UseKind::Extends | UseKind::Implements => Space::Type,
            UseKind::Import | UseKind::Mention => Space::Any,
            _ => Space::Value,
        };
        let (name, range) = (self.name(text), self.lines.range(span));
        let (is_tentative, call, within) = (kind == UseKind::Mention, None, None);
        self.file.uses.push(Use {
            range,
            name,
            kind,
            space,
            is_tentative,
            expression,
            as_variable: None,
            call,
            within,
        });
    }

    /// A token that is a name by itself.
    pub(crate) fn use_name(&mut self, token: Node<'_>, kind: UseKind) -> ExprId {
        let expression = self.named(token.text(), token.span().start);
        self.used(token, expression, kind)
    }

    /// Changes the use that was recorded last.
    pub(crate) fn amend(&mut self, change: impl FnOnce(&mut Use)) {
        self.file.uses.last_mut().map(change);
    }

    /// Records a link in a doc comment, such as `Cart::add`, that starts at `start` in its text.
    pub(crate) fn doc_link(
        &mut self,
        comment: Node<'_>,
        (start, link): (usize, &str),
        parent: Option<ExprId>,
        separator: &str,
    ) {
        let (mut at, mut expression) = (start, parent);
        for name in link.split(separator) {
            let span = comment.span_of(at..at + name.len());
            at += name.len() + separator.len();
            let named = match expression {
                Some(parent) => self.path(parent, name),
                None => self.named(name, span.start),
            };
            expression = Some(named);
            self.used_at(name, span, named, UseKind::Mention);
        }
    }
}
