//! Functions and classes.

use super::{Reader, last_name};
use crate::symbols::{DeclId, Expr, ExprId, Flag, Kind, Node, ScopeId, UseKind};

/// The decorators that leave a function's parameters as they are.
const TRANSPARENT: [&str; 8] = [
    "abstractmethod",
    "cache",
    "classmethod",
    "final",
    "lru_cache",
    "overload",
    "override",
    "staticmethod",
];

impl Reader<'_, '_> {
    /// Reads a `def` or a `class`. `whole` is it with its decorators.
    pub(super) fn definition(&mut self, node: Node<'_>, whole: Node<'_>) {
        let Some(name) = node.field("name") else {
            self.children(node);
            return;
        };
        let decorators =
            whole.children().filter(|it| it.kind() == "decorator").filter_map(Node::first);
        let decorators: Vec<_> =
            decorators.inspect(|&it| self.decorator(it)).map(last_name).collect();
        let is_class = node.kind() == "class_definition";
        let id = self.declare(name, if is_class { Kind::Class } else { Kind::Function }, whole);
        self.out.file[id].set(Flag::Wrapped, decorators.iter().any(|it| !TRANSPARENT.contains(it)));
        self.out.file[id].signature.start = node.span().start;
        let first = node.field("body").and_then(Node::first).and_then(Node::first);
        self.out.file[id].doc = first.filter(|it| it.kind() == "string").map(Node::span);

        let receiver = self.receiver;
        self.type_parameters(id, node.field("type_parameters"));
        if is_class {
            self.class(id, node);
        } else {
            self.function(id, node, &decorators);
        }
        self.receiver = receiver;
        self.out.file[ScopeId::TOP].is_open |= decorators.contains(&"global_enum");
    }

    /// Declares a name where an assignment to it would go.
    pub(super) fn declare(&mut self, name: Node<'_>, kind: Kind, whole: Node<'_>) -> DeclId {
        let scope = self.scope_of(name.text());
        let is_member = self.out.file[scope].owner.is_some();
        let kind = if is_member && kind == Kind::Variable { Kind::Field } else { kind };
        let id = self.out.declare(scope, name, kind, whole);
        // In `date: date` a class's own name does not hide the module's.
        self.out.file[id].visible_from = if is_member { whole.span().end } else { 0 };
        self.out.file[scope].is_open |= matches!(name.text(), "__getattr__" | "__path__");
        id
    }

    fn decorator(&mut self, node: Node<'_>) {
        match node.kind() {
            "call" => self.call(node, UseKind::Decorator),
            _ => self.reference(node, UseKind::Decorator),
        };
    }

    fn class(&mut self, id: DeclId, node: Node<'_>) {
        let arguments = node.field("superclasses").into_iter().flat_map(Node::children);
        let (keywords, bases): (Vec<_>, Vec<_>) =
            arguments.partition(|it| it.kind() == "keyword_argument");
        let bases: Vec<_> =
            bases.into_iter().map(|it| self.type_as(it, UseKind::Extends)).collect();
        for keyword in keywords {
            let base = self.out.add(Expr::ClassOf(bases.first().copied().unwrap_or_default()));
            let callee = self.out.member(base, "__init_subclass__");
            match keyword.field("name").map(Node::text) {
                Some("metaclass") => self.read(keyword),
                _ => self.argument(keyword, callee),
            };
        }
        self.out.file[id].bases = bases.into();
        let members = self.out.new_scope(Some(id));
        (self.out.at.scope, self.out.at.hoisted, self.out.at.class) = (members, members, Some(id));
        if let Some(body) = node.field("body") {
            self.out.ends_signature(id, body);
            self.children(body);
        }
    }

    /// Reads a `def` or a `lambda`.
    pub(super) fn function(&mut self, id: DeclId, node: Node<'_>, decorators: &[&str]) {
        let has = |names: &[&str]| decorators.iter().any(|it| names.contains(it));
        let name = node.field("name").map_or("", Node::text);
        let (is_fixture, scope) = (has(&["fixture"]), self.out.file[id].scope);
        let function = &mut self.out.file[id];
        let is_property = |it: &&str| it.to_ascii_lowercase().ends_with("property");
        function.set(Flag::Getter, decorators.iter().any(is_property) || has(&["getter", "reify"]));
        function.set(Flag::Setter, has(&["setter", "deleter"]));
        function.set(Flag::Bodiless, has(&["overload"]));
        function.set(Flag::Fixture, is_fixture);

        // Annotations and defaults are in the scope around the function.
        self.out.file[id].annotation = self.annotation(node.field("return_type"));
        let written = node.field("parameters").into_iter().flat_map(Node::children);
        let written: Vec<_> = written
            .map(|statement| {
                (
                    statement,
                    self.annotation(statement.field("type")),
                    statement.field("value").map(|it| self.read(it)),
                )
            })
            .collect();
        self.out.enter_function(id);
        let (mut parameters, mut is_keyword) = (Vec::new(), false);
        for (parameter, annotation, default) in written {
            parameters.extend(self.parameter(parameter, (annotation, default), is_keyword));
            is_keyword |= parameter.text().starts_with('*');
        }

        let class =
            self.out.file[scope].owner.filter(|_| !name.is_empty() && !has(&["staticmethod"]));
        if let Some((class, &first)) =
            class.zip(parameters.first()).filter(|it| !self.out.file[*it.1].is(Flag::Rest))
        {
            let is_of_class = has(&["classmethod"])
                || matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
            let this = self.out.add(Expr::This(class));
            let this = if is_of_class { self.out.add(Expr::ClassOf(this)) } else { this };
            self.out.file[id].set(Flag::Static, is_of_class);
            self.out.file[first].set(Flag::Receiver, true);
            self.out.file[first].annotation.get_or_insert(this);
            self.receiver = Some((self.out.file[first].name, scope));
        }
        if is_fixture || name.starts_with("test") {
            parameters.iter().for_each(|&it| self.ask_for_fixture(it, id));
        }
        self.out.file[id].parameters = parameters.into();
        if let Some(body) = node.field("body") {
            self.body(id, body, is_fixture);
        }
    }

    fn body(&mut self, id: DeclId, body: Node<'_>, is_fixture: bool) {
        self.out.enter_body(id, body);
        let outer_yields = std::mem::take(&mut self.yielded);
        let value = self.read(body);
        // A body that only raises or passes leaves its result to an override.
        let is_stub = body.children().nth(2).is_none()
            && body.last().is_some_and(|it| it.kind() != "return_statement");
        if body.kind() != "block" || is_stub {
            self.out.returns(value);
        }
        let (mut result, yielded) =
            (self.out.result(id), std::mem::replace(&mut self.yielded, outer_yields));
        if !yielded.is_empty() {
            let element = self.out.union(yielded);
            result = if is_fixture { element } else { self.out.standard("Generator", &[element]) };
            if let Some(generator) = self.out.file[id].annotation.filter(|_| is_fixture) {
                let generator = self.out.add(Expr::Typed(generator));
                let element = self.out.implicit_calls(generator, &["__iter__", "__next__"]);
                self.out.file[id].annotation = Some(self.out.add(Expr::TypeOf(element)));
            }
        }
        self.out.file[id].value = Some(result);
    }

    fn parameter(
        &mut self,
        node: Node<'_>,
        (annotation, default): (Option<ExprId>, Option<ExprId>),
        is_keyword: bool,
    ) -> Option<DeclId> {
        let name = std::iter::successors(Some(node), |it| it.first())
            .find(|it| it.kind() == "identifier")?;
        let stars = node.text().bytes().take_while(|&byte| byte == b'*').count();
        let element = annotation.unwrap_or_default();
        let annotation = match stars {
            0 => annotation,
            1 => Some(self.out.standard("list", &[element])),
            _ => Some(self.out.standard("dict", &[ExprId::UNKNOWN, element])),
        };
        let id = self.out.declare(self.out.at.scope, name, Kind::Parameter, name);
        let parameter = &mut self.out.file[id];
        parameter.annotation = annotation;
        parameter.set(Flag::Optional, default.is_some());
        parameter.set(Flag::Rest, stars > 0);
        parameter.set(Flag::Keyword, is_keyword || stars > 1);
        Some(id)
    }

    /// pytest gives a test, or a fixture, the fixtures that its parameters name.
    fn ask_for_fixture(&mut self, parameter: DeclId, function: DeclId) {
        let declared = &self.out.file[parameter];
        if [Flag::Receiver, Flag::Rest, Flag::Optional].iter().any(|&flag| declared.is(flag)) {
            return;
        }
        let (name, span) = (declared.name, declared.span);
        let fixture = self.out.add(Expr::Fixture { name, function });
        self.out.used_at(&self.out.file[name].clone(), span, fixture, UseKind::Read);
        self.out.amend(|found| found.is_tentative = true);
        self.out.file[parameter].value = Some(self.out.call(fixture, &[], false));
    }
}
