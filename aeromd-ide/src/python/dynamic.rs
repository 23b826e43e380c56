//! Uses of a name that only show at run time.

use ruff_python_ast::{AnyNodeRef as Node, Expr};
use ruff_text_size::TextRange;

use super::module::Module;
use super::session::Session;

/// The key of a look-up by a string: `getattr(owner, key)`, `patch.object(owner, key)` or `vars(owner)[key]`.
fn lookup(node: Node<'_>) -> Option<&Expr> {
    match node {
        Node::ExprCall(call) => match (last_name(&call.func)?, &*call.arguments.args) {
            ("getattr" | "setattr" | "hasattr" | "delattr" | "object", [_, key, ..]) => Some(key),
            ("get" | "pop" | "setdefault", [key, ..]) => {
                is_namespace(&call.func.as_attribute_expr()?.value).then_some(key)
            }
            ("eval" | "exec", [key]) if call.func.is_name_expr() => Some(key),
            _ => None,
        },
        Node::ExprSubscript(it) => is_namespace(&it.value).then_some(&it.slice),
        _ => None,
    }
}

fn is_namespace(value: &Expr) -> bool {
    match value {
        Expr::Attribute(it) => it.attr.id == "__dict__",
        Expr::Call(call) => matches!(last_name(&call.func), Some("globals" | "locals" | "vars")),
        _ => false,
    }
}

fn last_name(callee: &Expr) -> Option<&str> {
    callee
        .as_name_expr()
        .map(|it| it.id.as_str())
        .or_else(|| Some(callee.as_attribute_expr()?.attr.as_str()))
}

fn literal(key: &Expr) -> Option<&str> {
    Some(key.as_string_literal_expr()?.value.to_str())
}

impl<'db> Session<'db> {
    /// The strings by which a module looks `name` up, on anything.
    pub(super) fn named_in_strings(&self, module: &Module<'db>, name: &str) -> Vec<TextRange> {
        let mut found = Vec::new();
        module.walk(|node, _| {
            let key = lookup(node).filter(|key| literal(key) == Some(name));
            found.extend(key.and_then(|key| {
                Some(key.as_string_literal_expr()?.as_single_part_string()?.content_range())
            }));
        });
        found
    }
}
