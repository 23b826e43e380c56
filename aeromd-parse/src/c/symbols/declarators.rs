//! Takes a declarator apart: its name, and what it makes of the type before it.

use crate::symbols::Node;

#[derive(Default)]
pub(super) struct Declarator<'t> {
    /// The name, with its qualifiers. An abstract declarator has none.
    pub(super) name: Option<Node<'t>>,
    /// The pointers and arrays of a variable, or of a function's result.
    pub(super) pointers: usize,
    /// The part with the parameters, for a function or a pointer to one.
    pub(super) function: Option<Node<'t>>,
    /// The pointers and arrays that stand between the name and the parameters.
    pub(super) function_pointers: usize,
    pub(super) value: Option<Node<'t>>,
    /// The lengths of its arrays.
    pub(super) lengths: Vec<Node<'t>>,
}

impl<'t> Declarator<'t> {
    pub(super) fn new(outermost: Option<Node<'t>>) -> Self {
        let (mut found, mut next) = (Self::default(), outermost);
        while let Some(node) = next {
            let kind = node.kind().trim_start_matches("abstract_");
            match kind {
                "init_declarator" => found.value = node.field("value"),
                "pointer_declarator" | "array_declarator" => {
                    found.lengths.extend(node.field("size"));
                    match found.function {
                        Some(_) => found.function_pointers += 1,
                        None => found.pointers += 1,
                    }
                }
                "function_declarator" => {
                    (found.function, found.function_pointers) = (Some(node), 0)
                }
                "operator_cast" => {
                    return Self { name: Some(node), function: node.field("declarator"), ..found };
                }
                _ if kind.ends_with("_declarator") && kind != "structured_binding_declarator" => {}
                _ => return Self { name: Some(node), ..found },
            }
            let is_inner = |it: &Node<'_>| it.role().is_empty() && !is_decoration(it.kind());
            next = node.field("declarator").or_else(|| node.children().find(is_inner));
        }
        found
    }

    pub(super) fn is_function(&self) -> bool {
        self.function.is_some() && self.function_pointers == 0
    }
}

fn is_decoration(kind: &str) -> bool {
    !kind.ends_with("_declarator") && !kind.ends_with("identifier") && !kind.ends_with("_name")
}

/// The qualifiers of a name, outermost first, and its last part.
pub(super) fn split_name(mut name: Node<'_>) -> (Vec<Node<'_>>, Node<'_>) {
    let mut qualifiers = Vec::new();
    while name.kind() == "qualified_identifier"
        && let Some(rest) = name.fields("name").last()
    {
        qualifiers.extend(name.field("scope"));
        name = rest;
    }
    (qualifiers, name)
}

/// The token in a name that has template arguments, or follows `template`.
pub(super) fn token_of(name: Node<'_>) -> Node<'_> {
    let name = if name.kind() == "dependent_name" { name.first().unwrap_or(name) } else { name };
    if name.kind().starts_with("template_") { name.field("name").unwrap_or(name) } else { name }
}
