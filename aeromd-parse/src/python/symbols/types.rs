//! Annotations, and the special forms of `typing`.

use super::expressions::is_typing;
use super::{Reader, last_name};
use crate::Dialect;
use crate::symbols::{DeclId, Expr, ExprId, Flag, Fragment, Kind, Node, UseKind};

/// What these are subscripted with is a type, wherever they stand.
#[rustfmt::skip]
const CONTAINERS: &[&str] = &[
    "Awaitable", "Dict", "Iterable", "Iterator", "List", "Mapping", "Sequence", "Set", "dict", "list", "set",
];

impl Reader<'_, '_> {
    pub(super) fn annotation(&mut self, node: Option<Node<'_>>) -> Option<ExprId> {
        node.map(|node| self.type_as(node, UseKind::Type))
    }

    fn types(&mut self, nodes: &[Node<'_>]) -> Vec<ExprId> {
        nodes.iter().map(|&it| self.type_as(it, UseKind::Type)).collect()
    }

    /// Reads a type, whose own name is a use of this kind.
    pub(super) fn type_as(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        if !self.out.descend(node) {
            return ExprId::UNKNOWN;
        }
        let written = match (node.kind(), node.first()) {
            ("identifier" | "attribute", _) => {
                let named = self.reference(node, kind);
                match self.out.at.class.filter(|_| last_name(node) == "Self") {
                    Some(class) => self.out.add(Expr::This(class)),
                    None => named,
                }
            }
            ("type" | "parenthesized_expression", Some(inner)) => self.type_as(inner, kind),
            ("member_type", Some(parent)) if let Some(name) = node.children().nth(1) => {
                let parent = self.type_as(parent, kind);
                let path = self.out.path(parent, name.text());
                self.out.used(name, path, kind)
            }
            ("subscript" | "generic_type", _) => self.subscript(node, kind),
            ("union_type" | "binary_operator", _) => {
                let parts = self.types(&Vec::from_iter(node.children()));
                self.out.union(parts)
            }
            ("string", _) => self.quoted(node).unwrap_or_default(),
            _ => self.read(node),
        };
        self.out.ascend();
        written
    }

    fn quoted(&mut self, string: Node<'_>) -> Option<ExprId> {
        let content = string.child("string_content")?;
        let start = content.span().start;
        let fragment =
            Fragment::parse(["(", content.text(), ")"], start, Dialect::Python, self.out.task)?;
        fragment.is_whole().then(|| fragment.read(|root| self.annotation(root.first()?.first())))?
    }

    /// `list[int]` or `items[0]`. Only what is subscripted can tell which, unless it is a special form.
    pub(super) fn subscript(&mut self, node: Node<'_>, kind: UseKind) -> ExprId {
        let Some(head) = node.first() else { return ExprId::UNKNOWN };
        let base = if kind == UseKind::Read { self.read(head) } else { self.reference(head, kind) };
        let listed = node.child("type_parameter").map_or_else(
            || node.children().skip(1).collect(),
            |list| list.children().map(|it| it.first().unwrap_or(it)).collect::<Vec<_>>(),
        );
        let form = if is_typing(Some(head)) { last_name(head) } else { "" };
        let expression = match (form, &listed[..]) {
            ("Union" | "Optional", _) => Expr::Union(self.types(&listed).into()),
            (
                "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "InitVar",
                [first, rest @ ..],
            ) => {
                rest.iter().for_each(|&it| _ = self.read(it));
                return self.type_as(*first, kind.max(UseKind::Type));
            }
            ("Literal", _) => {
                let values = listed.iter().map(|&it| self.read(it)).collect();
                let values = self.out.union(values);
                Expr::TypeOf(values)
            }
            ("type" | "Type", &[class]) => Expr::ClassOf(self.type_as(class, UseKind::Type)),
            ("tuple" | "Tuple", &[element, more]) if more.kind() == "ellipsis" => {
                let element = self.type_as(element, UseKind::Type);
                return self.out.standard("list", &[element]);
            }
            ("tuple" | "Tuple", _) => Expr::Tuple(self.types(&listed).into()),
            ("Callable", &[parameters, result]) => {
                Expr::Declared(self.callable(node, parameters, result))
            }
            _ if kind != UseKind::Read || CONTAINERS.contains(&form) => {
                Expr::Apply { base, arguments: self.types(&listed).into() }
            }
            (_, &[index]) if index.kind() == "integer" => {
                return self.out.lookup(base, index.text());
            }
            // In an alias, the string is a type.
            (_, &[key]) if key.kind() == "string" => {
                self.read(key);
                Expr::Apply { base, arguments: [ExprId::UNKNOWN].into() }
            }
            (_, &[slice]) if slice.kind() == "slice" => {
                self.read(slice);
                return base;
            }
            _ => Expr::Apply { base, arguments: listed.iter().map(|&it| self.read(it)).collect() },
        };
        self.out.add(expression)
    }

    fn callable(&mut self, whole: Node<'_>, parameters: Node<'_>, result: Node<'_>) -> DeclId {
        let id = self.out.anonymous(Kind::Function, whole);
        let is_listed = parameters.kind() == "list";
        let written = if is_listed { parameters.children().collect() } else { vec![parameters] };
        let declare = |node: Node<'_>| {
            let parameter = self.out.anonymous(Kind::Parameter, node);
            self.out.file[parameter].annotation = self.annotation(Some(node));
            self.out.file[parameter].set(Flag::Rest, !is_listed);
            parameter
        };
        self.out.file[id].parameters = written.into_iter().map(declare).collect();
        self.out.file[id].annotation = self.annotation(Some(result));
        id
    }

    /// `TypeVar("T", bound=Base)`.
    pub(super) fn type_variable(&mut self, id: DeclId, call: Node<'_>) {
        call.field("function").map(|it| self.reference(it, UseKind::Call));
        for argument in call.field("arguments").into_iter().flat_map(Node::children).skip(1) {
            let written = self.annotation(argument.field("value").or(Some(argument)));
            match argument.field("name").map(Node::text) {
                Some("bound") => self.out.file[id].bases = written.into_iter().collect(),
                Some("default") => self.out.file[id].value = written,
                _ => {}
            }
        }
    }

    /// Opens a scope for `[T: Base]`, if there is such a list.
    pub(super) fn type_parameters(&mut self, owner: DeclId, list: Option<Node<'_>>) {
        let Some(list) = list else { return };
        self.out.open_scope();
        let declare = |node: Node<'_>| {
            let name = node.descendants().find(|it| it.kind() == "identifier")?;
            let id = self.out.declare(self.out.at.scope, name, Kind::TypeParameter, node);
            let bound = node.child("constrained_type").and_then(Node::last);
            self.out.file[id].bases = self.annotation(bound).into_iter().collect();
            Some(id)
        };
        self.out.file[owner].type_parameters = list.children().filter_map(declare).collect();
    }

    /// `type Pair[T] = tuple[T, T]`.
    pub(super) fn type_alias(&mut self, node: Node<'_>) {
        let Some(left) = node.field("left").and_then(Node::first) else { return };
        let id = self.declare(left.first().unwrap_or(left), Kind::TypeAlias, node);
        self.type_parameters(id, left.child("type_parameter"));
        self.out.file[id].annotation = self.annotation(node.field("right"));
    }
}
