//! What counts towards cyclomatic complexity.

use tree_sitter::Node;

use crate::complexity::Role;

pub(super) fn role<'a>(node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
    let name = || {
        let name = node.child_by_field_name("name").or_else(|| name_by_holder(node, above));
        name.and_then(|name| text.get(name.byte_range())).unwrap_or("(anonymous)")
    };
    let operator = || node.child_by_field_name("operator").map_or("", |it| it.kind());
    let counts = match node.kind() {
        "function_declaration"
        | "function_expression"
        | "generator_function_declaration"
        | "generator_function"
        | "arrow_function"
        | "method_definition" => return Role::Function(name(), node.byte_range()),
        "class_declaration" | "abstract_class_declaration" | "class" => return Role::Class(name()),
        "if_statement" | "ternary_expression" | "for_statement" | "for_in_statement"
        | "while_statement" | "do_statement" | "catch_clause" | "switch_case" => true,
        "binary_expression" | "augmented_assignment_expression" => {
            matches!(operator().trim_end_matches('='), "&&" | "||" | "??")
        }
        _ => false,
    };
    Role::Decisions(counts.into())
}

/// The name of the variable, the member or the export whose value a function or a class is.
fn name_by_holder<'t>(node: Node<'t>, above: &[Node<'t>]) -> Option<Node<'t>> {
    let [.., outer, holder] = *above else { return None };
    let field = |name| holder.child_by_field_name(name);
    let name = match holder.kind() {
        "variable_declarator" => field("name").filter(|it| it.kind() == "identifier"),
        "public_field_definition" | "field_definition" => field("name").or(field("property")),
        "pair" => field("key"),
        "assignment_expression" if outer.kind() == "expression_statement" => {
            field("left")?.child_by_field_name("property")
        }
        "export_statement" => holder.children(&mut holder.walk()).find(|it| it.kind() == "default"),
        _ => None,
    };
    name.filter(|it| it.end_byte() <= node.start_byte())
}
