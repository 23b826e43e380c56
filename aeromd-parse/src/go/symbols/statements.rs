use super::Reader;
use crate::UseKind;
use crate::symbols::{ELEMENT, Expr, ExprId, Flag, KEY, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a node if it is a statement that declares or assigns.
    pub(super) fn statement(&mut self, node: Node<'_>) -> bool {
        let targets = || Vec::from_iter(node.field("left").into_iter().flat_map(Node::children));
        match node.kind() {
            "if_statement" => self.scoped(|reader| {
                for link in node.if_chain() {
                    if link.field("initializer").is_some() {
                        reader.out.open_scope();
                    }
                    let parts = link.children().filter(|it| it.role() != "alternative");
                    parts.for_each(|it| _ = reader.read(it));
                }
                reader.maybe(node.last_else());
            }),
            "block" | "for_statement" | "expression_switch_statement" => {
                self.scoped(|it| it.children(node));
            }
            "expression_case" | "default_case" | "communication_case" => {
                self.scoped(|it| it.children(node));
            }
            "type_switch_statement" => self.scoped(|it| it.type_switch(node)),
            "short_var_declaration" | "assignment_statement" | "receive_statement" => {
                let values = self.values(node.field("right"), targets().len());
                self.assign(node, targets(), &values);
            }
            "range_clause" => {
                let over = self.maybe(node.field("right"));
                let values =
                    [self.out.implicit_calls(over, &[KEY]), self.out.lookup(over, ELEMENT)];
                self.assign(node, targets(), &values);
            }
            "inc_statement" | "dec_statement" => self.assign(node, node.children().collect(), &[]),
            _ => return false,
        }
        true
    }

    /// The values that a list of expressions gives to so many names. One call can give several.
    pub(super) fn values(&mut self, list: Option<Node<'_>>, count: usize) -> Vec<ExprId> {
        let Some(list) = list else { return Vec::new() };
        let values = match list.kind() {
            "expression_list" => list.children().map(|it| self.read(it)).collect(),
            _ => vec![self.read(list)],
        };
        match values[..] {
            [call]
                if count > 1 && list.first().is_some_and(|it| it.kind() == "call_expression") =>
            {
                (0..count).map(|place| self.out.lookup(call, &place.to_string())).collect()
            }
            _ => values,
        }
    }

    fn assign(&mut self, node: Node<'_>, targets: Vec<Node<'_>>, values: &[ExprId]) {
        let (scope, declares) = (self.out.at.scope, node.has(":="));
        for (place, target) in targets.into_iter().enumerate() {
            match target.kind() {
                _ if target.text() == "_" => {}
                "identifier" if declares && self.out.latest(scope, target.text()).is_none() => {
                    self.local(
                        target,
                        values.get(place).copied().unwrap_or_default(),
                        node.span().end,
                    );
                }
                "identifier" | "selector_expression" => _ = self.named_as(target, UseKind::Write),
                _ => _ = self.read(target),
            }
        }
    }

    fn local(&mut self, name: Node<'_>, value: ExprId, from: u32) {
        let id = self.out.declare(self.out.at.scope, name, Kind::Variable, name);
        let variable = &mut self.out.file[id];
        (variable.value, variable.visible_from) = (Some(value), from);
        variable.set(Flag::Shadows, true);
    }

    /// A case of one type gives the switch's variable that type.
    fn type_switch(&mut self, node: Node<'_>) {
        self.maybe(node.field("initializer"));
        let (subject, alias) =
            (self.maybe(node.field("value")), node.field("alias").and_then(Node::first));
        for case in node.children().filter(|it| it.role().is_empty()) {
            self.scoped(|reader| {
                let types: Vec<_> = case.fields("type").map(|it| reader.written(it)).collect();
                let value = if let [only] = types[..] {
                    reader.out.add(Expr::Typed(only))
                } else {
                    subject
                };
                if let Some(alias) = alias {
                    reader.local(alias, value, case.child(":").unwrap_or(case).span().start);
                }
                case.children().filter(|it| it.role() != "type").for_each(|it| _ = reader.read(it));
            });
        }
    }
}
