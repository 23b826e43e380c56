//! Cyclomatic complexity: one, plus the decisions in a function. Python's is counted as radon 6
//! counts it, and the others likewise: branches, loops, cases, `catch` and logical operators.

use aeromd_core::{LineIndex, Range, SyntaxLimits, Task};
use serde::Serialize;
use tree_sitter::Node;

use crate::outline::{self, javascript, tree};
use crate::{Dialect, OutlineError};

/// One function of a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Function {
    /// Its name, after those of the classes and functions that hold it: `Cart.add`.
    pub name: String,
    /// Its complexity, without that of the functions inside it.
    pub complexity: u32,
    /// Its whole declaration.
    pub range: Range,
}

/// The functions of a text of code, in order.
///
/// ```
/// let text = "def sign(n):\n    return 1 if n > 0 or n == 0 else -1\n";
/// let found = aeromd_parse::functions(text, aeromd_parse::Dialect::Python, Default::default(), &Default::default())?;
/// assert_eq!((&*found[0].name, found[0].complexity), ("sign", 3));
/// # Ok::<(), aeromd_parse::OutlineError>(())
/// ```
pub fn functions(
    text: &str,
    dialect: Dialect,
    limits: SyntaxLimits,
    task: &Task,
) -> Result<Vec<Function>, OutlineError> {
    let (tree, lines) = (tree::parse(text, dialect, limits, task)?, LineIndex::new(text));
    let is_python = matches!(dialect, Dialect::Python | Dialect::PythonStub);
    let (mut found, mut open) = (Vec::<Function>::new(), Vec::<Holder>::new());
    tree::find_all(&tree, |node, above| -> Option<()> {
        while open.pop_if(|holder| holder.end <= node.start_byte()).is_some() {}
        let role = match dialect {
            _ if is_python => python(node, above, text),
            Dialect::Rust => rust(node, above, text),
            _ => script(node, above, text),
        };
        let mut holder =
            Holder { name: String::new(), end: node.end_byte(), counted: 0..0, function: None };
        let full_name = |name: &str| {
            // Generated code can nest without end.
            let outer = open.last().map(|it| &it.name).filter(|it| (1..200).contains(&it.len()));
            outer.map_or(name.into(), |outer| format!("{outer}.{name}"))
        };
        match role {
            Role::Decisions(0) => return None,
            Role::Decisions(count) => {
                found[open
                    .last()
                    .filter(|it| it.counted.contains(&node.start_byte()))?
                    .function?]
                    .complexity += count;
                return None;
            }
            Role::Assertion => {
                if let Some(place) = open.last().and_then(|it| it.function) {
                    found[place].complexity += 1;
                }
            }
            Role::Class(name) => holder.name = full_name(name),
            Role::Function(name) => {
                let counted = if is_python { node.child_by_field_name("body")? } else { node };
                holder = Holder {
                    name: full_name(name),
                    counted: counted.byte_range(),
                    function: Some(found.len()),
                    ..holder
                };
                found.push(Function {
                    name: holder.name.clone(),
                    complexity: 1,
                    range: lines.range(node.byte_range().into()),
                });
            }
        }
        open.push(holder);
        None
    });
    Ok(found)
}

/// Something whose decisions are not those of the function around it.
struct Holder {
    name: String,
    end: usize,
    counted: std::ops::Range<usize>,
    function: Option<usize>,
}

enum Role<'a> {
    Function(&'a str),
    Class(&'a str),
    /// It is one decision, whatever it holds.
    Assertion,
    Decisions(u32),
}

fn python<'a>(node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
    let source = |node: Node<'_>| text.get(node.byte_range()).unwrap_or_default();
    let name = || node.child_by_field_name("name").map_or("", source);
    let parent = above.last().map_or("", Node::kind);
    let is_group = |clause: Node<'_>| {
        clause.kind() == "except_clause"
            && source(clause).trim_start_matches("except").trim_start().starts_with('*')
    };
    let counts = match node.kind() {
        "function_definition" => return Role::Function(name()),
        "class_definition" => return Role::Class(name()),
        "assert_statement" => return Role::Assertion,
        "match_statement" => return Role::Decisions(cases(node, text)),
        "if_statement"
        | "elif_clause"
        | "conditional_expression"
        | "boolean_operator"
        | "for_statement"
        | "while_statement"
        | "for_in_clause" => true,
        "if_clause" => parent != "case_clause",
        "except_clause" => !is_group(node),
        "else_clause" => {
            parent != "if_statement" && !node.prev_named_sibling().is_some_and(is_group)
        }
        _ => false,
    };
    Role::Decisions(counts.into())
}

/// The cases of a `match`, less one if any is a bare name or `_`.
fn cases(statement: Node<'_>, text: &str) -> u32 {
    let Some(body) = statement.child_by_field_name("body") else { return 0 };
    let clauses: Vec<_> =
        body.named_children(&mut body.walk()).filter(|it| it.kind() == "case_clause").collect();
    let catches_all = |clause: &Node<'_>| {
        let patterns: Vec<_> = clause
            .named_children(&mut clause.walk())
            .filter(|it| it.kind() == "case_pattern")
            .collect();
        let is_name = |it: &str| {
            it.starts_with(|c: char| !c.is_numeric())
                && it.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        matches!(patterns[..], [only] if text.get(only.byte_range()).is_some_and(|it| is_name(it) && !matches!(it, "None" | "True" | "False")))
    };
    clauses.len() as u32 - u32::from(clauses.iter().any(catches_all))
}

fn script<'a>(node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
    let name = || {
        let by_holder = || {
            above
                .split_last()
                .and_then(|(&parent, above)| javascript::kind_and_name(parent, above))
                .filter(|it| {
                    it.1.end_byte() <= node.start_byte()
                        && above.last().is_some_and(|it| it.kind() != "internal_module")
                })
        };
        let name = node.child_by_field_name("name").or_else(|| by_holder().map(|(_, name)| name));
        name.and_then(|name| text.get(name.byte_range())).unwrap_or("(anonymous)")
    };
    let operator = || node.child_by_field_name("operator").map_or("", |it| it.kind());
    let counts = match node.kind() {
        "function_declaration"
        | "function_expression"
        | "generator_function_declaration"
        | "generator_function"
        | "arrow_function"
        | "method_definition" => return Role::Function(name()),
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

fn rust<'a>(node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
    let name = || {
        let declared = outline::rust::kind_and_name(node, above);
        declared.and_then(|(_, name)| text.get(name.byte_range())).unwrap_or_default()
    };
    let count = |holder: Node<'_>, kind| {
        holder.children(&mut holder.walk()).filter(|it| it.kind() == kind).count() as u32
    };
    Role::Decisions(match node.kind() {
        "function_item" => return Role::Function(name()),
        "impl_item" | "trait_item" => return Role::Class(name()),
        "if_expression" | "while_expression" | "for_expression" | "loop_expression" => 1,
        "let_declaration" => count(node, "else"),
        "match_pattern" => count(node, "if"),
        "match_block" => count(node, "match_arm").saturating_sub(1),
        "binary_expression" | "let_chain" => count(node, "&&") + count(node, "||"),
        _ => 0,
    })
}
