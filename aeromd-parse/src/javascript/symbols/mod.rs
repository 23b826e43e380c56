//! Lowers JavaScript and TypeScript to declarations and uses.

mod assignments;
mod declarations;
mod expressions;
mod jsdoc;
mod modules;
mod types;

use crate::Dialect;
use crate::symbols::{Builder, DeclId, ELEMENT, Expr, ExprId, GUARD, Kind, Node, ScopeId, Tests};
use crate::walk::Conditions;

pub(super) fn lower(root: Node<'_>, dialect: Dialect, out: &mut Builder<'_>) {
    let mut reader = Reader {
        out,
        is_typed: dialect != Dialect::JavaScript,
        tags: Default::default(),
        keys_of: None,
    };
    reader.start_module(root, dialect);
    reader.children(root);
    for comment in root.descendants().filter(|it| it.is_comment()) {
        reader.doc_links(comment);
        reader.doc_types(comment);
        reader.imported_types(comment);
    }
}

struct Reader<'a, 'b> {
    out: &'a mut Builder<'b>,
    is_typed: bool,
    /// The types that the doc comment of each open declaration gives.
    tags: rustc_hash::FxHashMap<DeclId, Vec<jsdoc::Tag>>,
    /// The type after the last `keyof`.
    keys_of: Option<ExprId>,
}

impl Reader<'_, '_> {
    /// Reads a statement or an expression, and gives its value.
    fn read(&mut self, node: Node<'_>) -> ExprId {
        if !self.out.descend(node) {
            return ExprId::UNKNOWN;
        }
        let is_statement = self.statement(node) || self.declaration(node, node);
        let value = if is_statement { ExprId::UNKNOWN } else { self.expression(node) };
        self.out.ascend();
        value
    }

    fn maybe(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.read(node))
    }

    /// Reads each child, and gives the value of the last.
    fn children(&mut self, node: Node<'_>) -> ExprId {
        node.children().fold(ExprId::UNKNOWN, |_, child| self.read(child))
    }

    fn statement(&mut self, node: Node<'_>) -> bool {
        let outer = self.out.at;
        match node.kind() {
            "import_statement" => self.import(node),
            "import_alias" => self.import_alias(node),
            "export_statement" => self.export(node),
            "return_statement" => {
                let value = node.first().map_or(ExprId::NOTHING, |value| self.read(value));
                self.out.returns(value);
            }
            "if_statement" => {
                let (_, tests) = self.condition(node.field("condition"));
                let consequence = node.field("consequence");
                self.given(&tests, true, consequence);
                self.alternatives(node, &tests);
                if consequence.is_some_and(leaves) {
                    self.out.assume(&tests, false);
                }
                return true;
            }
            "for_in_statement" => self.for_each(node),
            "catch_clause" => {
                self.out.open_scope();
                self.out.branch(node, false);
                if let Some(parameter) = node.field("parameter") {
                    self.pattern(parameter, ExprId::UNKNOWN, Some((self.out.at.scope, parameter)));
                }
                self.maybe(node.field("body"));
            }
            "for_statement" | "while_statement" | "do_statement" => {
                self.out.open_scope();
                self.out.branch(node, true);
                self.children(node);
            }
            "statement_block" | "switch_body" => {
                self.out.open_scope();
                self.children(node);
            }
            "switch_case" | "switch_default" | "try_statement" => {
                self.out.branch(node, false);
                self.children(node);
            }
            _ => return false,
        }
        self.out.at = outer;
        true
    }

    fn for_each(&mut self, node: Node<'_>) {
        let list = self.maybe(node.field("right"));
        let value = match node.has("of") {
            true => self.out.lookup(list, ELEMENT),
            false => self.out.standard("String", &[]),
        };
        self.out.open_scope();
        self.out.branch(node, true);
        if let Some(left) = node.field("left") {
            let scope = if node.has("var") { self.out.at.hoisted } else { self.out.at.scope };
            self.pattern(left, value, node.field("kind").map(|_| (scope, left)));
        }
        self.maybe(node.field("body"));
    }

    /// Reads all that follows the first `else` of an `if` with these tests.
    fn alternatives(&mut self, statement: Node<'_>, tests: &Tests) {
        let outer = self.out.at;
        self.out.branch(statement, false);
        self.out.assume(tests, false);
        for link in statement.if_chain().skip(1) {
            let (_, tests) = self.condition(link.field("condition"));
            self.given(&tests, true, link.field("consequence"));
            self.out.assume(&tests, false);
        }
        self.maybe(statement.last_else());
        self.out.at = outer;
    }

    /// Gives the names of a pattern their parts of `value`. With a scope and the whole declaration
    /// it declares them, and otherwise it assigns to them.
    fn pattern(&mut self, node: Node<'_>, value: ExprId, declared: Option<(ScopeId, Node<'_>)>) {
        if !self.out.descend(node) {
            return;
        }
        let inner = declared.map(|(scope, _)| (scope, node));
        match (node.kind(), declared) {
            ("identifier" | "shorthand_property_identifier_pattern", Some((scope, _))) => {
                let id = self.out.declare(scope, node, Kind::Variable, node);
                self.out.file[id].value = Some(value);
            }
            ("object_pattern", _) => {
                for part in node.children() {
                    let key = match part.kind() {
                        "pair_pattern" => part.field("key"),
                        "object_assignment_pattern" => part.field("left"),
                        _ => Some(part),
                    };
                    let taken = match key {
                        Some(key) if key.kind().contains("property_identifier") => {
                            self.taken(value, key)
                        }
                        Some(key) if key.kind() == "rest_pattern" => value,
                        _ => self.unknown(key),
                    };
                    self.pattern(part.field("value").unwrap_or(part), taken, inner);
                }
            }
            ("array_pattern", _) => {
                let mut place = 0_usize;
                for part in node.tokens().filter(|it| !it.is_comment()) {
                    match part.kind() {
                        "," => place += 1,
                        "[" | "]" => {}
                        "rest_pattern" => self.pattern(part, value, inner),
                        _ => {
                            let element = self.out.lookup(value, &place.to_string());
                            self.pattern(part, element, inner);
                        }
                    }
                }
            }
            ("assignment_pattern" | "object_assignment_pattern", _) => {
                self.maybe(node.field("right"));
                node.field("left").inspect(|&left| self.pattern(left, value, inner));
            }
            ("rest_pattern", _) => node.children().for_each(|it| self.pattern(it, value, inner)),
            _ => _ = self.write(node, value, node),
        }
        self.out.ascend();
    }

    /// Reads something whose value does not matter.
    fn unknown(&mut self, node: Option<Node<'_>>) -> ExprId {
        self.maybe(node);
        ExprId::UNKNOWN
    }

    /// The names in the types of JSDoc's tags, as in `@param {Cart[]} carts`.
    fn doc_types(&mut self, comment: Node<'_>) {
        let (text, is_part) = (comment.text(), |c: char| c.is_alphanumeric() || "_$.".contains(c));
        let mut at = 0;
        for tag in text.split_inclusive('@') {
            let opened = tag.trim_start_matches(char::is_alphabetic).strip_prefix(" {");
            let written =
                opened.filter(|_| at > 0).and_then(|it| Some((it.len(), it.split_once('}')?.0)));
            if let Some((left, written)) = written {
                let mut start = at + tag.len() - left;
                for piece in written.split_inclusive(|c| !is_part(c)) {
                    let name = piece.trim_end_matches(|c| !is_part(c));
                    let is_type =
                        name.starts_with(char::is_uppercase) && !piece.ends_with([':', '"', '\'']);
                    if is_type {
                        self.out.doc_link(comment, (start, name.trim_end_matches('.')), None, ".");
                    }
                    start += piece.len();
                }
            }
            at += tag.len();
        }
    }

    /// The `{@link Cart.add}` tags of a comment.
    fn doc_links(&mut self, comment: Node<'_>) {
        let text = comment.text();
        for (at, opener) in text.match_indices("{@link ") {
            let rest = &text[at + opener.len()..];
            let is_part = |c: char| c.is_alphanumeric() || "_$.".contains(c);
            let (link, after) = rest.split_at(rest.find(|c| !is_part(c)).unwrap_or(rest.len()));
            if !link.is_empty() && after.starts_with(['}', ' ', '|']) {
                self.out.doc_link(comment, (at + opener.len(), link), None, ".");
            }
        }
    }
}

/// Whether the code after a statement is never reached through it.
fn leaves(statement: Node<'_>) -> bool {
    let last =
        if statement.kind() == "statement_block" { statement.last() } else { Some(statement) };
    let kind = last.map(Node::kind).unwrap_or_default();
    matches!(
        kind,
        "return_statement" | "throw_statement" | "continue_statement" | "break_statement"
    )
}

fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// The text of a string literal.
fn unquoted(node: Node<'_>) -> &str {
    node.text().trim_matches(['"', '\'', '`'])
}

impl<'b> Conditions<'b> for Reader<'_, 'b> {
    fn out(&mut self) -> &mut Builder<'b> {
        self.out
    }

    fn condition(&mut self, node: Option<Node<'_>>) -> (ExprId, Tests) {
        let Some(node) = node.filter(|&it| self.out.descend(it)) else { return Default::default() };
        let (left, right) = (node.field("left"), node.field("right"));
        let found = match (node.kind(), node.field("operator").map(Node::text)) {
            ("parenthesized_expression", _) => self.condition(node.first()),
            ("unary_expression", Some("!")) => {
                (ExprId::UNKNOWN, self.condition(node.field("argument")).1.negated())
            }
            ("binary_expression", Some(operator @ ("&&" | "||"))) => {
                let (is_and, (first, tests)) = (operator == "&&", self.condition(left));
                let (second, more) = self.condition_given(&tests, is_and, right);
                let value = if is_and { second } else { self.out.union(vec![first, second]) };
                (value, tests.joined(more, is_and))
            }
            ("binary_expression", Some("instanceof")) => {
                let (_, class) = (self.maybe(left), self.maybe(right));
                let instance = self.out.add(Expr::InstanceOf(class));
                let test = self.out.standard(GUARD, &[instance]);
                (test, left.map(|it| self.out.test(it, test)).unwrap_or_default())
            }
            _ => {
                let value = self.read(node);
                self.call_as_condition(node, value)
            }
        };
        self.out.ascend();
        found
    }
}
