use super::Reader;
use crate::symbols::{ExprId, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a node if it is a statement or a clause that needs more than its children read.
    pub(super) fn statement(&mut self, node: Node<'_>) -> bool {
        match node.kind() {
            "block" | "for_statement" | "while_statement" | "using_statement"
            | "fixed_statement" => {
                self.scoped(|it| it.children(node));
            }
            "if_statement" => node.if_parts().for_each(|it| _ = self.read(it)),
            "catch_clause" => self.scoped(|reader| {
                node.children().for_each(|it| _ = reader.pattern(it, ExprId::UNKNOWN));
            }),
            "foreach_statement" => self.scoped(|reader| {
                let collection = reader.maybe(node.field("right"));
                let (element, written) =
                    (reader.element_of(collection), reader.declared_type(node));
                match node.field("left") {
                    Some(name) if name.kind() == "identifier" => {
                        reader.local(name, written, element);
                    }
                    left => _ = left.map(|it| reader.pattern(it, element)),
                }
                reader.maybe(node.field("body"));
            }),
            "switch_statement" => {
                let subject = self.maybe(node.field("value"));
                let outer = std::mem::replace(&mut self.subject, subject);
                self.scoped(|it| it.maybe(node.field("body")));
                self.subject = outer;
            }
            // A section's variables serve the later ones, and the latest of a name counts.
            "switch_section" => node.children().for_each(|it| _ = self.pattern(it, self.subject)),
            "return_statement" => {
                let value = self.value_inside(node);
                self.out.returns(value);
            }
            "labeled_statement" => _ = self.maybe(node.last()),
            "goto_statement" if !node.has("case") => {
                node.children().for_each(|it| self.out.dismiss(it))
            }
            _ => return false,
        }
        true
    }

    pub(super) fn query(&mut self, node: Node<'_>) -> ExprId {
        self.scoped(|reader| {
            let mut selected = ExprId::UNKNOWN;
            for clause in node.children() {
                match clause.kind() {
                    "from_clause" | "join_clause" | "let_clause" => reader.range_variable(clause),
                    "identifier" => _ = reader.local(clause, None, selected),
                    "select_clause" => selected = reader.children(clause),
                    _ => {
                        reader.children(clause);
                        selected = ExprId::UNKNOWN;
                    }
                }
            }
            reader.out.standard("IEnumerable", &[selected])
        })
    }

    fn range_variable(&mut self, clause: Node<'_>) {
        let written = self.declared_type(clause);
        let mut parts = clause.children().filter(|it| it.role().is_empty());
        let mut value = self.maybe(parts.next());
        if clause.kind() != "let_clause" {
            value = self.element_of(value);
        }
        clause.field("name").map(|it| self.local(it, written, value));
        for part in parts {
            match part.field("name").filter(|_| part.kind() == "join_into_clause") {
                Some(name) => {
                    let group = self.out.standard("IEnumerable", &[value]);
                    self.local(name, None, group);
                }
                None => _ = self.read(part),
            }
        }
    }
}
