//! The statements that give names their values.

use super::{Reader, last_name};
use crate::symbols::{
    DeclId, ELEMENT, Expr, ExprId, Flag, GUARD, Kind, Node, ScopeId, Tests, UseKind,
};
use crate::walk::Conditions;

impl Reader<'_, '_> {
    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), right) = (node.field("left"), node.field("right")) else {
            return self.children(node);
        };
        let written = node.field("type");
        if let Some(right) = right.filter(|_| left.kind() == "identifier") {
            self.quoted_names(left.text(), right);
            if written.and_then(Node::first).is_some_and(|it| last_name(it) == "TypeAlias") {
                self.annotation(written);
                let id = self.declare(left, Kind::TypeAlias, node);
                self.out.file[id].annotation = self.annotation(Some(right));
                return ExprId::UNKNOWN;
            }
            if right.kind() == "call" && last_name(right) == "TypeVar" {
                let id = self.declare(left, Kind::TypeParameter, node);
                self.type_variable(id, right);
                return ExprId::UNKNOWN;
            }
        }
        let is_bare = written
            .and_then(Node::first)
            .is_some_and(|it| matches!(last_name(it), "Final" | "ClassVar"));
        let annotation = self.annotation(written).filter(|_| !is_bare);
        let value = right.map(|it| self.read(it));
        if let Some((value, annotation)) = value.zip(annotation) {
            self.out.expect(value, Expr::Typed(annotation));
        }
        if let Some(id) = self.target(left, value, node) {
            self.out.file[id].annotation = self.out.file[id].annotation.or(annotation);
            // In `a = b = 1`, the second name is no part of the first.
            if right.is_some_and(|it| it.kind() == "assignment")
                && self.out.file[id].span == node.span()
            {
                self.out.file[id].span = left.span();
            }
        }
        value.unwrap_or_default()
    }

    /// The strings of a value that name a declaration: in `__all__` and `__slots__`, and the first
    /// argument in `T = TypeVar("T")`.
    pub(super) fn quoted_names(&mut self, target: &str, value: Node<'_>) {
        #[rustfmt::skip]
        const TOLD_THEIR_NAME: &[&str] = &[
            "Enum", "IntEnum", "NamedTuple", "NewType", "ParamSpec", "TypeAliasType", "TypeVar",
            "TypeVarTuple", "TypedDict", "namedtuple",
        ];
        let strings = |node| Node::descendants(node).filter(|it| it.kind() == "string_content");
        let names: Vec<_> = match (target, value.field("arguments")) {
            ("__all__" | "__slots__", _) => strings(value).collect(),
            (_, Some(list)) if TOLD_THEIR_NAME.contains(&last_name(value)) => {
                strings(list).take(1).filter(|it| it.text() == target).collect()
            }
            _ => return,
        };
        for name in names {
            let named = match self.out.at.class.filter(|_| target == "__slots__") {
                Some(class) => {
                    let instance = self.out.add(Expr::This(class));
                    self.out.member(instance, name.text())
                }
                None => self.out.named(name.text(), u32::MAX),
            };
            self.out.used(name, named, UseKind::Mention);
        }
    }

    /// Gives a target its value at the end of `whole`. It returns the variable, if there is one.
    pub(super) fn target(
        &mut self,
        node: Node<'_>,
        value: Option<ExprId>,
        whole: Node<'_>,
    ) -> Option<DeclId> {
        match node.kind() {
            "identifier" => self.variable(self.scope_of(node.text()), (node, node), value, whole),
            "attribute" if let Some((members, name)) = self.own_field(node) => {
                self.variable(members, (name, node), value, whole)
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list"
            | "expression_list"
                if self.out.descend(node) =>
            {
                let mut is_counted = true;
                for (place, part) in node.children().enumerate() {
                    let (of, is_rest) =
                        (value.unwrap_or_default(), part.kind().starts_with("list_splat"));
                    is_counted &= !is_rest;
                    let mut element = self
                        .out
                        .lookup(of, &if is_counted { place.to_string() } else { ELEMENT.into() });
                    if is_rest {
                        element = self.out.standard("list", &[element]);
                    }
                    let part = part.first().filter(|_| is_rest).unwrap_or(part);
                    self.target(part, Some(element), whole);
                }
                self.out.ascend();
                None
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list"
            | "expression_list" => None,
            _ => {
                self.reference(node, UseKind::Write);
                None
            }
        }
    }

    /// The scope and the name of `self.total` in a method.
    fn own_field<'t>(&self, node: Node<'t>) -> Option<(ScopeId, Node<'t>)> {
        let (receiver, members) = self.receiver?;
        node.field("object").filter(|it| self.out.file[receiver] == it.text())?;
        Some((members, node.field("attribute")?))
    }

    /// The first assignment to a name declares it. `target` is the name, or `self.name`.
    fn variable(
        &mut self,
        scope: ScopeId,
        (name, target): (Node<'_>, Node<'_>),
        value: Option<ExprId>,
        whole: Node<'_>,
    ) -> Option<DeclId> {
        let is_field = target.kind() == "attribute";
        let earlier = self.out.latest(scope, name.text());
        let variable = earlier.filter(|&it| self.out.file[it].kind.is_variable());
        // `except ImportError: yaml = None` makes no second `yaml`.
        if variable.is_some() || (earlier.is_some() && (is_field || value == Some(ExprId::NOTHING)))
        {
            self.reference(target, UseKind::Write);
            value.inspect(|&value| self.out.assign(scope, name.text(), value, whole.span().end));
            return variable;
        }
        let id = match is_field || scope != self.scope_of(name.text()) {
            true => self.out.declare(
                scope,
                name,
                if is_field { Kind::Field } else { Kind::Variable },
                whole,
            ),
            false => self.declare(name, Kind::Variable, whole),
        };
        if is_field {
            self.out.file[id].visible_from = u32::MAX;
        }
        self.out.file[id].value = value;
        let is_lambda = whole.field("right").is_some_and(|it| it.kind() == "lambda");
        self.out.file[id].set(Flag::Callable, is_lambda);
        Some(id)
    }

    /// The head of a loop or of a comprehension's clause, whose variables go to `scope`.
    pub(super) fn iterate(&mut self, node: Node<'_>, scope: ScopeId) {
        let (list, hoisted) = (node.field("right"), self.out.at.hoisted);
        let value = self.maybe(list);
        let steps =
            if node.has("async") { ["__aiter__", "__anext__"] } else { ["__iter__", "__next__"] };
        let element = self.out.implicit_calls(value, &steps);
        if let Some(left) = node.field("left") {
            self.out.at.hoisted = if node.kind() == "for_in_clause" { scope } else { hoisted };
            self.target(left, Some(element), left);
            self.out.at.hoisted = hoisted;
        }
    }

    /// Splits `value as name`.
    fn aliased<'t>(node: Node<'t>) -> (Option<Node<'t>>, Option<Node<'t>>) {
        match node.first() {
            Some(inner) if inner.kind() == "as_pattern" => {
                (inner.first(), inner.field("alias").and_then(Node::first))
            }
            other => (other.filter(|it| it.kind() != "block"), node.field("alias")),
        }
    }

    pub(super) fn with_item(&mut self, node: Node<'_>, is_async: bool) {
        let (manager, name) = Self::aliased(node);
        let manager = self.maybe(manager);
        if let Some(name) = name {
            let enter = if is_async { "__aenter__" } else { "__enter__" };
            let value = self.out.implicit_calls(manager, &[enter]);
            self.target(name, Some(value), node);
        }
    }

    pub(super) fn handler(&mut self, node: Node<'_>) {
        self.out.branch(node, false);
        let (class, name) = Self::aliased(node);
        let class = self.maybe(class);
        if let Some(name) = name {
            let error = self.instance_of(class);
            self.target(name, Some(error), name);
        }
        self.maybe(node.child("block"));
    }

    pub(super) fn cases(&mut self, node: Node<'_>) {
        let subject = node.field("subject");
        let values: Vec<_> = node.fields("subject").map(|it| self.read(it)).collect();
        let value = if let [only] = values[..] { only } else { ExprId::UNKNOWN };
        for case in node.field("body").into_iter().flat_map(Node::children) {
            let (outer, mut tests) = (self.out.at, Tests::default());
            self.out.branch(case, false);
            for pattern in case.children().filter(|it| it.kind() == "case_pattern") {
                let matched = self.case_pattern(pattern, value);
                if let Some(subject) = subject.filter(|_| matched != value) {
                    let test = self.out.standard(GUARD, &[matched]);
                    tests = self.out.test(subject, test);
                }
            }
            self.given(&tests, true, case.field("guard"));
            self.given(&tests, true, case.field("consequence"));
            self.out.at = outer;
        }
    }

    /// Reads a pattern that `value` is matched against, and gives what a match shows it to be.
    fn case_pattern(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        if !self.out.descend(node) {
            return value;
        }
        let mut parts = node.children();
        let matched = match (node.kind(), parts.next()) {
            ("dotted_name" | "splat_pattern", Some(name)) if node.children().count() == 1 => {
                self.target(name, Some(value), name);
                value
            }
            ("dotted_name", _) => self.dotted(node),
            ("case_pattern", Some(inner)) => self.case_pattern(inner, value),
            ("as_pattern", Some(inner)) => {
                let matched = self.case_pattern(inner, value);
                parts.for_each(|name| _ = self.target(name, Some(matched), name));
                matched
            }
            ("class_pattern", Some(class)) => {
                let class = self.dotted(class);
                let instance = self.instance_of(class);
                for part in parts {
                    let keyword = part.first().filter(|it| it.kind() == "keyword_pattern");
                    self.case_pattern(part, keyword.map_or(ExprId::UNKNOWN, |_| instance));
                }
                instance
            }
            ("keyword_pattern", Some(key)) => {
                let field = self.out.member(value, key.text());
                self.out.used(key, field, UseKind::Read);
                parts.for_each(|part| _ = self.case_pattern(part, field));
                value
            }
            ("union_pattern", _) => {
                let choices = node.children().map(|it| self.case_pattern(it, value)).collect();
                self.out.union(choices)
            }
            _ => {
                node.children().for_each(|part| _ = self.case_pattern(part, ExprId::UNKNOWN));
                value
            }
        };
        self.out.ascend();
        matched
    }

    fn dotted(&mut self, node: Node<'_>) -> ExprId {
        let Some(first) = node.first() else { return ExprId::UNKNOWN };
        let first = self.out.use_name(first, UseKind::Read);
        node.children().skip(1).fold(first, |receiver, name| {
            let member = self.out.member(receiver, name.text());
            self.out.used(name, member, UseKind::Read)
        })
    }
}
