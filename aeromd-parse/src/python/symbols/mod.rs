//! Lowers Python to declarations and uses.

mod declarations;
mod expressions;
mod targets;
mod types;

use rustc_hash::FxHashMap;

use crate::symbols::{Builder, Expr, ExprId, Name, Node, ScopeId, Tests, UseKind};
use crate::walk::Conditions;

pub(super) fn lower(root: Node<'_>, out: &mut Builder<'_>) {
    let (outer_names, receiver, yielded, is_guarded) = Default::default();
    Reader { out, outer_names, receiver, yielded, is_guarded }.children(root);
}

struct Reader<'a, 'b> {
    out: &'a mut Builder<'b>,
    /// The scope that `global` or `nonlocal` sends a function's assignments to a name to.
    outer_names: FxHashMap<(ScopeId, Name), ScopeId>,
    /// The name of the method's `self`, and the scope of its class's members.
    receiver: Option<(Name, ScopeId)>,
    /// What the function has yielded.
    yielded: Vec<ExprId>,
    /// Whether an import here is allowed to fail, or may be for another version of its module.
    is_guarded: bool,
}

impl Reader<'_, '_> {
    /// Reads a statement or an expression, and gives its value.
    fn read(&mut self, node: Node<'_>) -> ExprId {
        if !self.out.descend(node) {
            return ExprId::UNKNOWN;
        }
        let value = if self.statement(node) { ExprId::UNKNOWN } else { self.expression(node) };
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
            "import_statement" | "import_from_statement" => self.import(node),
            "future_import_statement" => {}
            "function_definition" | "class_definition" => self.definition(node, node),
            "decorated_definition" => match node.field("definition") {
                Some(definition) => self.definition(definition, node),
                None => _ = self.children(node),
            },
            "type_alias_statement" => self.type_alias(node),
            "global_statement" | "nonlocal_statement" => self.outer_names(node),
            "return_statement" => {
                let value = node.first().map_or(ExprId::NOTHING, |value| self.read(value));
                self.out.returns(value);
            }
            "if_statement" => {
                self.branches(node);
                return true;
            }
            "assert_statement" => {
                let (_, tests) = self.condition(node.first());
                self.maybe(node.children().nth(1));
                self.out.assume(&tests, true);
                return true;
            }
            "while_statement" => {
                self.out.branch(node, true);
                let (_, tests) = self.condition(node.field("condition"));
                self.given(&tests, true, node.field("body"));
                self.maybe(node.field("alternative"));
            }
            "for_statement" => {
                self.out.branch(node, true);
                self.iterate(node, self.out.at.scope);
                self.maybe(node.field("body"));
                self.maybe(node.field("alternative"));
            }
            "try_statement" | "with_statement" => self.guarding(node),
            "except_clause" | "except_group_clause" => self.handler(node),
            "match_statement" => self.cases(node),
            _ => return false,
        }
        self.out.at = outer;
        true
    }

    fn branches(&mut self, node: Node<'_>) {
        let outer = self.out.at;
        let mut after = Tests::default();
        for clause in std::iter::once(node).chain(node.fields("alternative")) {
            let (_, tests) = self.condition(clause.field("condition"));
            let body = clause.field("consequence").or(clause.field("body"));
            self.given(&tests, true, body);
            self.out.assume(&tests, false);
            if clause.kind() == "if_statement" && body.is_some_and(leaves) {
                after = tests;
            }
        }
        self.out.at = outer;
        self.out.assume(&after, false);
    }

    /// `try`, and `with`, which can swallow an error too.
    fn guarding(&mut self, node: Node<'_>) {
        let is_try = node.kind() == "try_statement";
        let swallows = |item: Node<'_>| {
            ["suppress", "raises", "Raises"].iter().any(|word| item.text().contains(word))
        };
        let guards = node.has("except_clause") || node.child("with_clause").is_some_and(swallows);
        let was_guarded = self.is_guarded;
        self.is_guarded |= guards;
        if is_try {
            self.out.branch(node, false);
        }
        for part in node.children() {
            match part.kind() {
                "with_clause" => {
                    part.children().for_each(|it| self.with_item(it, node.has("async")))
                }
                _ => _ = self.read(part),
            }
        }
        self.is_guarded = was_guarded;
    }

    fn import(&mut self, node: Node<'_>) {
        let spelled = |name: Node<'_>| name.text().split_whitespace().collect::<String>();
        let module = node.field("module_name").map(|it| self.out.module(&spelled(it)));
        let scope = self.out.at.scope;
        self.out.file[scope].globs.extend(module.filter(|_| node.has("wildcard_import")));
        for item in node.fields("name") {
            let (name, alias) = (item.field("name").unwrap_or(item), item.field("alias"));
            let Some(local) = alias.or(name.first()) else { continue };
            let value = match module {
                Some(module) => {
                    let member = self.out.member(module, name.text());
                    self.out.used(name, member, UseKind::Import);
                    let is_guarded = self.is_guarded;
                    self.out.amend(|found| found.is_tentative = is_guarded);
                    member
                }
                // `import a.b` gives a name to `a`.
                None => self.out.module(&spelled(if alias.is_some() { name } else { local })),
            };
            self.out.alias(self.scope_of(local.text()), local, value);
        }
    }

    fn outer_names(&mut self, node: Node<'_>) {
        let scope = self.out.at.scope;
        for name in node.children() {
            let declares = |&it: &ScopeId| self.out.latest(it, name.text()).is_some();
            let nearest = self.out.file.outwards(scope).skip(1).find(declares);
            let outer = nearest.filter(|_| node.has("nonlocal")).unwrap_or(ScopeId::TOP);
            self.outer_names.insert((scope, self.out.name(name.text())), outer);
            self.out.use_name(name, UseKind::Read);
        }
    }

    /// The scope that an assignment to a name goes to.
    fn scope_of(&self, name: &str) -> ScopeId {
        let scope = self.out.at.hoisted;
        let outer = self.out.file.name(name).and_then(|name| self.outer_names.get(&(scope, name)));
        outer.copied().unwrap_or(scope)
    }

    fn instance_of(&mut self, class: ExprId) -> ExprId {
        self.out.add(Expr::InstanceOf(class))
    }
}

/// Whether the code after a block is never reached through it.
fn leaves(block: Node<'_>) -> bool {
    let kind = block.last().map(Node::kind).unwrap_or_default();
    matches!(
        kind,
        "return_statement" | "raise_statement" | "continue_statement" | "break_statement"
    )
}

/// The last name of `typing.Optional`, or of a call of it.
fn last_name(node: Node<'_>) -> &str {
    let node = node.field("function").unwrap_or(node);
    node.field("attribute")
        .or(Some(node).filter(|it| it.kind() == "identifier"))
        .map_or("", Node::text)
}

impl<'b> Conditions<'b> for Reader<'_, 'b> {
    fn out(&mut self) -> &mut Builder<'b> {
        self.out
    }

    fn condition(&mut self, node: Option<Node<'_>>) -> (ExprId, Tests) {
        let Some(node) = node.filter(|&it| self.out.descend(it)) else { return Default::default() };
        let found = match node.kind() {
            "parenthesized_expression" => self.condition(node.first()),
            "not_operator" => (ExprId::UNKNOWN, self.condition(node.first()).1.negated()),
            "boolean_operator" => {
                let (is_and, (first, tests)) =
                    (node.has("and"), self.condition(node.field("left")));
                let (second, more) = self.condition_given(&tests, is_and, node.field("right"));
                let value = if is_and { second } else { self.out.union(vec![first, second]) };
                (value, tests.joined(more, is_and))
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
