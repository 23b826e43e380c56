//! Expressions.

use aeromd_core::words::is_word;

use super::{Reader, last_name};
use crate::symbols::{Expr, ExprId, Kind, Node, ScopeId, UseKind};
use crate::walk::Conditions;

impl Reader<'_, '_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "attribute" => {
                let value = self.reference(node, UseKind::Read);
                self.out.narrowed(node, value)
            }
            "none" => ExprId::NOTHING,
            "true" | "false" => self.out.standard("bool", &[]),
            "integer" => self.out.standard("int", &[]),
            "float" => self.out.standard("float", &[]),
            "string" | "concatenated_string" => {
                node.children().filter(|it| it.first().is_some()).for_each(|it| _ = self.read(it));
                self.out.standard(if node.text().starts_with('b') { "bytes" } else { "str" }, &[])
            }
            "call" => self.call(node, UseKind::Call),
            "subscript" => self.subscript(node, UseKind::Read),
            "assignment" => self.assignment(node),
            "augmented_assignment" => {
                if let Some((left, right)) = node.field("left").zip(node.field("right")) {
                    self.quoted_names(left.text(), right);
                }
                self.maybe(node.field("right"));
                node.field("left").map_or(ExprId::UNKNOWN, |it| self.reference(it, UseKind::Write))
            }
            "named_expression" => {
                let value = self.maybe(node.field("value"));
                node.field("name").map(|name| self.target(name, Some(value), node));
                value
            }
            "await" => {
                let value = self.children(node);
                self.out.add(Expr::Awaited(value))
            }
            "yield" => {
                let value = self.children(node);
                let steps: &[_] = if node.has("from") { &["__iter__", "__next__"] } else { &[] };
                self.yielded.push(self.out.implicit_calls(value, steps));
                ExprId::UNKNOWN
            }
            "lambda" => {
                let (outer, id) = (self.out.at, self.out.anonymous(Kind::Function, node));
                self.function(id, node, &[]);
                self.out.at = outer;
                self.out.add(Expr::Declared(id))
            }
            "conditional_expression" => {
                let (_, tests) = self.condition(node.children().nth(1));
                let first = self.given(&tests, true, node.first());
                let second = self.given(&tests, false, node.children().nth(2));
                self.out.union(vec![first, second])
            }
            "boolean_operator" => self.condition(Some(node)).0,
            "binary_operator" => self.operation(node),
            "tuple" | "expression_list" if !node.has("list_splat") => {
                let parts = node.children().map(|it| self.read(it)).collect();
                self.out.add(Expr::Tuple(parts))
            }
            "list" | "set" | "tuple" => {
                let elements = node.children().map(|it| self.read(it)).collect();
                self.collection(if node.kind() == "set" { "set" } else { "list" }, elements)
            }
            "dictionary" => {
                let pairs = node.children().map(|it| self.read(it)).collect();
                self.collection("dict", pairs)
            }
            "pair" | "parenthesized_expression" => self.children(node),
            "list_comprehension" | "generator_expression" => self.comprehension(node, "list"),
            "set_comprehension" => self.comprehension(node, "set"),
            "dictionary_comprehension" => self.comprehension(node, "dict"),
            "keyword_argument" => self.maybe(node.field("value")),
            "type" => self.type_as(node, UseKind::Type),
            _ => {
                self.children(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// Reads a name or an attribute as a use of a kind, and anything else as usual.
    pub(super) fn reference(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        match (node.kind(), node.field("attribute")) {
            ("identifier", _) => self.out.use_name(node, kind),
            ("attribute", Some(name)) => {
                // A module that reaches for itself, by `__name__` or its like, can give itself any name.
                let names_itself =
                    || node.surroundings().1.lines().next().is_some_and(|it| it.contains("__"));
                self.out.file[ScopeId::TOP].is_open |=
                    node.text() == "sys.modules" && names_itself();
                let receiver = self.maybe(node.field("object"));
                let member = self.out.member(receiver, name.text());
                self.out.used(name, member, kind)
            }
            ("attribute", None) => self.children(node),
            _ => self.read(node),
        }
    }

    pub(super) fn call(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        let (function, list) = (node.field("function"), node.field("arguments"));
        let callee = function.map_or(ExprId::UNKNOWN, |it| self.reference(it, kind));
        let written: Vec<_> = match list {
            Some(list) if list.kind() == "argument_list" => list.children().collect(),
            other => other.into_iter().collect(),
        };
        let is_at_top = self.out.at.function.is_none();
        match (function.map_or("", Node::text), &written[..]) {
            ("globals" | "exec", _) => self.out.file[ScopeId::TOP].is_open = true,
            ("locals" | "vars", []) if is_at_top => self.out.file[ScopeId::TOP].is_open = true,
            // It is told the module's name, perhaps to fill it.
            (_, [.., last]) if is_at_top && last.text() == "__name__" && written.len() > 1 => {
                self.out.file[ScopeId::TOP].is_open = true;
            }
            (_, &[target, value]) if last_name(node) == "cast" && is_typing(function) => {
                let target = self.type_as(target, UseKind::Type);
                self.read(value);
                return self.out.add(Expr::Typed(target));
            }
            _ => {}
        }
        let arguments: Vec<_> = written.iter().map(|&it| self.argument(it, callee)).collect();
        let template =
            function.filter(|_| last_name(node) == "format").and_then(|it| it.field("object"));
        if let Some(template) =
            template.filter(|it| it.kind() == "string" && !it.has("interpolation"))
        {
            self.format_fields(template, &arguments);
        }
        match self.out.at.class.filter(|_| function.is_some_and(|it| it.text() == "super")) {
            Some(class) => self.out.add(Expr::Super(class)),
            None => self.out.call(callee, &arguments, false),
        }
    }

    /// The attributes in the fields of `"{0.glaze}".format(pot)`.
    fn format_fields(&mut self, template: Node<'_>, arguments: &[ExprId]) {
        let (text, mut unnumbered) = (template.text(), 0..);
        let openers = text.match_indices('{').map(|it| it.0 + 1);
        for start in
            openers.filter(|&at| !text[at..].starts_with('{') && !text[..at].ends_with("{{"))
        {
            let field = text[start..].split(['}', '!', ':', '[']).next().unwrap_or_default();
            let (first, attributes) = field.split_once('.').unwrap_or((field, ""));
            let place = if first.is_empty() { unnumbered.next() } else { first.parse().ok() };
            let by_name = |&argument: &ExprId| match self.out.file[argument] {
                Expr::Named { name, value } if self.out.file[name] == first => Some(value),
                _ => None,
            };
            let value = place.and_then(|it: usize| arguments.get(it).copied());
            let mut value =
                value.or_else(|| arguments.iter().find_map(by_name)).unwrap_or_default();
            let mut at = start + first.len() + 1;
            for name in
                attributes.split('.').take_while(|it| !it.is_empty() && it.chars().all(is_word))
            {
                value = self.out.member(value, name);
                self.out.used_at(name, template.span_of(at..at + name.len()), value, UseKind::Read);
                at += name.len() + 1;
            }
        }
    }

    pub(super) fn argument(&mut self, node: Node<'_>, callee: ExprId) -> ExprId {
        let value = self.read(node);
        match (node.kind(), node.field("name")) {
            ("list_splat" | "dictionary_splat", _) => self.out.add(Expr::Spread),
            ("keyword_argument", Some(key)) => {
                // It names a field, if the callee is a class such as a dataclass.
                let (name, instance) = (self.out.name(key.text()), self.instance_of(callee));
                let field = self.out.add(Expr::Member { receiver: instance, name });
                self.out.used(key, field, UseKind::Write);
                self.out.amend(|found| found.is_tentative = true);
                self.out.add(Expr::Named { name, value })
            }
            _ => value,
        }
    }

    fn operation(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (self.maybe(node.field("left")), self.maybe(node.field("right")));
        let method = match node.field("operator").map_or("", Node::text) {
            // It is more often a union of types than an operation.
            "|" => return self.out.union(vec![left, right]),
            "+" => "__add__",
            "-" => "__sub__",
            "*" => "__mul__",
            "/" => "__truediv__",
            "%" => "__mod__",
            "&" => "__and__",
            _ => return ExprId::UNKNOWN,
        };
        let callee = self.out.member(left, method);
        self.out.call(callee, &[right], false)
    }

    /// For a dictionary, the elements are its values.
    fn collection(&mut self, name: &str, elements: Vec<ExprId>) -> ExprId {
        let element = if elements.is_empty() { ExprId::UNKNOWN } else { self.out.union(elements) };
        self.out.standard(name, &[ExprId::UNKNOWN, element][usize::from(name != "dict")..])
    }

    fn comprehension(&mut self, node: Node<'_>, name: &str) -> ExprId {
        let outer = self.out.at;
        for clause in node.children().filter(|it| it.role() != "body") {
            if clause.kind() == "for_in_clause" {
                let scope = self.out.new_scope(None);
                self.iterate(clause, scope);
                self.out.at.scope = scope;
            } else {
                let (_, tests) = self.condition(clause.first());
                self.out.assume(&tests, true);
            }
        }
        let element = self.maybe(node.field("body"));
        self.out.at = outer;
        self.collection(name, vec![element])
    }
}

/// Whether a name is bare, or is taken from what looks like the `typing` module.
pub(super) fn is_typing(name: Option<Node<'_>>) -> bool {
    let module = name.and_then(|it| it.field("object")).map(Node::text);
    module.is_none_or(|module| {
        matches!(module, "t" | "te" | "tp" | "abc" | "cabc" | "collections.abc")
            || module.contains("typing")
    })
}
