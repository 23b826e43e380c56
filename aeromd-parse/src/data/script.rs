//! Reads the literal values of a configuration that is JavaScript, TypeScript or Python.

use aeromd_core::{SyntaxLimits, Task};
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::{DEEPEST, Literal, MOST_VALUES, Value};
use crate::{Dialect, OutlineError, tree};

/// A table of the variables at the top of a script, and of its default export under `default`.
/// It also says whether the script has a syntax error.
///
/// # Errors
/// If the text is too large or too deep to parse, its grammar is not in this build, or the task is
/// stopped.
pub fn literals(text: &str, dialect: Dialect) -> Result<(Literal, bool), OutlineError> {
    let tree = tree::parse(text, dialect, SyntaxLimits::default(), &Task::default())?;
    let bound = tree::find_all(&tree, |node, above| Some((binding(node, text)?, above.len())));
    let (names, arguments) = Default::default();
    let mut reader = Reader { text, names, arguments, values_left: MOST_VALUES };
    for &((name, value), _) in bound.iter().rev() {
        reader.names.insert(name, value);
    }
    // A declaration is in its statement, which may be in an `export`.
    let top = bound.iter().filter(|&&(_, depth)| depth <= 3);
    let entries = top.map(|&((name, value), _)| (name.into(), reader.read(value, 0))).collect();
    Ok((Value::Table(entries).into(), tree.root_node().has_error()))
}

fn binding<'a>(node: Node<'a>, text: &'a str) -> Option<(&'a str, Node<'a>)> {
    let field = |name| node.child_by_field_name(name);
    let (name, value) = match node.kind() {
        "export_statement" => {
            let is_default = node.child(1).is_some_and(|it| it.kind() == "default");
            return Some((
                "default",
                field("value").or(field("declaration")).filter(|_| is_default)?,
            ));
        }
        "variable_declarator" => (field("name")?, field("value")?),
        "function_declaration" => (field("name")?, node),
        "assignment" | "assignment_expression" => (field("left")?, field("right")?),
        _ => return None,
    };
    let name = text.get(name.byte_range())?;
    Some((if name == "module.exports" { "default" } else { name }, value))
}

struct Reader<'a> {
    text: &'a str,
    names: FxHashMap<&'a str, Node<'a>>,
    /// What the parameters of the functions that are being read stand for, innermost last.
    arguments: Vec<(&'a str, Literal)>,
    values_left: usize,
}

impl<'a> Reader<'a> {
    fn source(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn read(&mut self, node: Node<'a>, depth: usize) -> Literal {
        let at = |value| Literal { value, span: node.byte_range().into() };
        self.values_left = self.values_left.saturating_sub(1);
        if depth > DEEPEST || self.values_left == 0 {
            return at(Value::Computed(String::new(), Vec::new()));
        }
        let (source, field) = (self.source(node), |name| node.child_by_field_name(name));
        let computed = |name: &str, parts| {
            at(Value::Computed(name.rsplit('.').next().unwrap_or(name).into(), parts))
        };
        if let Some((_, argument)) = self.arguments.iter().rfind(|(name, _)| *name == source) {
            return argument.clone();
        }
        match node.kind() {
            "string" | "template_string" => self.string(node, depth),
            "number" | "integer" | "string_fragment" | "string_content" => {
                at(Value::Text(source.into()))
            }
            "true" | "false" => at(Value::Flag(node.kind() == "true")),
            "null" | "none" | "undefined" => at(Value::Absent),
            "regex" => at(Value::Pattern(field("pattern").map_or("", |it| self.source(it)).into())),
            "array" | "list" | "tuple" => {
                let items =
                    children(node).into_iter().flat_map(|item| match self.read(item, depth + 1) {
                        Literal { value: Value::List(items), .. } if is_spread(item) => items,
                        other => vec![other],
                    });
                at(Value::List(items.collect()))
            }
            "object" | "dictionary" => at(Value::Table(
                children(node).into_iter().flat_map(|it| self.entries(it, depth + 1)).collect(),
            )),
            "identifier" | "shorthand_property_identifier" => match self.names.get(source) {
                Some(&value) if source != "__dirname" => self.read(value, depth + 1),
                _ => computed(source, Vec::new()),
            },
            "call_expression" | "new_expression" | "call" => {
                let callee = field("function").or(field("constructor"));
                let mut parts = field("arguments").map_or(Vec::new(), |it| self.parts(it, depth));
                let name = callee.map_or("", |it| self.source(it));
                match self.names.get(name) {
                    Some(&function) if parts.is_empty() => {
                        parts.push(self.read(function, depth + 1))
                    }
                    Some(&function) if parts.iter().all(|it| it.text().is_some()) => {
                        let result = self.call(function, &parts, depth + 1);
                        if result.path().is_some() {
                            return result;
                        }
                    }
                    _ => {}
                }
                computed(name, parts)
            }
            "member_expression" => {
                let owner = field("object").filter(|it| it.kind() == "new_expression");
                computed(source, Vec::from_iter(owner.map(|it| self.read(it, depth + 1))))
            }
            "arrow_function"
            | "function_expression"
            | "function_declaration"
            | "method_definition" => {
                let body = field("body");
                let is_return = |it: &Node<'_>| it.kind() == "return_statement";
                let returned = body.and_then(|body| children(body).into_iter().rfind(is_return));
                returned.or(body).map_or(at(Value::Absent), |it| self.read(it, depth + 1))
            }
            "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "await_expression"
            | "spread_element"
            | "list_splat"
            | "return_statement"
            | "template_substitution" => {
                children(node).first().map_or(at(Value::Absent), |&it| self.read(it, depth + 1))
            }
            "binary_expression" | "binary_operator" | "boolean_operator" => {
                let mut parts = self.parts(node, depth);
                match field("operator").map_or("", |it| it.kind()) {
                    // The right side is what holds when nothing else is set.
                    "||" | "??" | "or" => parts.pop().unwrap_or_default(),
                    operator => computed(operator, parts),
                }
            }
            "ternary_expression" => computed("?", self.parts(node, depth)),
            _ => computed("", Vec::new()),
        }
    }

    fn parts(&mut self, node: Node<'a>, depth: usize) -> Vec<Literal> {
        children(node).into_iter().map(|part| self.read(part, depth + 1)).collect()
    }

    fn string(&mut self, node: Node<'a>, depth: usize) -> Literal {
        let is_quote = |it: &Node<'_>| matches!(it.kind(), "string_start" | "string_end");
        let pieces: Vec<_> = children(node).into_iter().filter(|it| !is_quote(it)).collect();
        if pieces.iter().any(|it| matches!(it.kind(), "template_substitution" | "interpolation")) {
            return Literal {
                value: Value::Computed("+".into(), self.parts(node, depth)),
                span: node.byte_range().into(),
            };
        }
        let empty = node.end_byte().saturating_sub(1);
        let inside = pieces.first().map_or(empty, Node::start_byte)
            ..pieces.last().map_or(empty, Node::end_byte);
        let text = self.text.get(inside.clone()).unwrap_or_default().replace("\\\\", "\\");
        Literal { value: Value::Text(text), span: inside.into() }
    }

    /// What one of the script's own functions returns for these arguments.
    fn call(&mut self, function: Node<'a>, arguments: &[Literal], depth: usize) -> Literal {
        let field = |name| function.child_by_field_name(name);
        let parameters = field("parameters").map_or(Vec::from_iter(field("parameter")), children);
        let outer = self.arguments.len();
        for (parameter, argument) in parameters.into_iter().zip(arguments) {
            let name = self.source(parameter.child_by_field_name("pattern").unwrap_or(parameter));
            self.arguments.push((name.trim_start_matches("..."), argument.clone()));
        }
        let result = self.read(function, depth);
        self.arguments.truncate(outer);
        result
    }

    fn entries(&mut self, member: Node<'a>, depth: usize) -> Vec<(String, Literal)> {
        let field = |name| member.child_by_field_name(name);
        let value = self.read(field("value").unwrap_or(member), depth);
        if is_spread(member) {
            return value.entries().map(|(key, it)| (key.into(), it.clone())).collect();
        }
        let key = self.source(field("key").or(field("name")).unwrap_or(member));
        vec![(key.trim_matches(['"', '\'']).replace("\\\\", "\\"), value)]
    }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|it| it.kind() != "comment").collect()
}

fn is_spread(node: Node<'_>) -> bool {
    matches!(node.kind(), "spread_element" | "list_splat")
}
