//! Uses of a name that only show at run time.

use ruff_db::files::File;
use ruff_python_ast::{AnyNodeRef as Node, Expr};
use ruff_text_size::{Ranged, TextRange};
use ty_python_semantic::HasType;
use ty_python_semantic::types::TypeDefinition;

use super::module::Module;
use super::session::Session;

/// A look-up by a string: `getattr(owner, key)`, `patch.object(owner, key)` or `vars(owner)[key]`.
struct Lookup<'a> {
    /// Without one, it is in the module's own namespace.
    owner: Option<&'a Expr>,
    key: &'a Expr,
}

fn lookup(node: Node<'_>) -> Option<Lookup<'_>> {
    match node {
        Node::ExprCall(call) => match (last_name(&call.func)?, &*call.arguments.args) {
            ("getattr" | "setattr" | "hasattr" | "delattr" | "object", [owner, key, ..]) => {
                Some(Lookup { owner: Some(owner), key })
            }
            ("get" | "pop" | "setdefault", [key, ..]) => {
                in_namespace(&call.func.as_attribute_expr()?.value, key)
            }
            ("eval" | "exec", [key]) if call.func.is_name_expr() => {
                Some(Lookup { owner: None, key })
            }
            _ => None,
        },
        Node::ExprSubscript(subscript) => in_namespace(&subscript.value, &subscript.slice),
        _ => None,
    }
}

fn in_namespace<'a>(namespace: &'a Expr, key: &'a Expr) -> Option<Lookup<'a>> {
    match namespace {
        Expr::Attribute(it) if it.attr.id == "__dict__" => {
            Some(Lookup { owner: Some(&it.value), key })
        }
        Expr::Call(call) if matches!(last_name(&call.func)?, "globals" | "locals" | "vars") => {
            Some(Lookup { owner: call.arguments.args.first(), key })
        }
        _ => None,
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
            let key = lookup(node).map(|it| it.key).filter(|key| literal(key) == Some(name));
            found.extend(key.and_then(|key| {
                Some(key.as_string_literal_expr()?.as_single_part_string()?.content_range())
            }));
        });
        found
    }

    /// The look-ups that could fetch `name` from one of `holders`.
    pub(super) fn dynamic_uses(
        &self,
        module: &Module<'db>,
        name: &str,
        holders: &[File],
    ) -> Vec<TextRange> {
        let mut found = Vec::new();
        module.walk(|node, _| {
            let Some(Lookup { owner, key }) = lookup(node) else { return };
            let spells_it =
                literal(key).map(|text| crate::mentions::occurrences(text, name).next().is_some());
            let is_on_self = owner
                .and_then(Expr::as_name_expr)
                .is_some_and(|it| it.id == "self" || it.id == "cls");
            if spells_it == Some(false) || is_on_self {
                return;
            }
            let kind = owner.map(|it| {
                it.inferred_type(&module.model)
                    .and_then(|it| it.definition(self.db, &module.model.program_environment()))
            });
            let could_hold = match kind {
                None => holders.contains(&module.model.file()),
                Some(Some(TypeDefinition::Module(it))) => {
                    it.file(self.db).is_some_and(|file| holders.contains(&file))
                }
                // A class of the workspace is no module. Anything else may be one.
                Some(Some(other))
                    if other
                        .definition()
                        .is_some_and(|it| self.db.id(it.file(self.db)).is_some()) =>
                {
                    false
                }
                Some(_) => spells_it.is_some(),
            };
            found.extend(could_hold.then(|| node.range()));
        });
        found
    }
}
