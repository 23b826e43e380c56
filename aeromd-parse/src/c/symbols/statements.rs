use super::Reader;
use super::declarations::Head;
use super::declarators::Declarator;
use crate::symbols::Node;
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a node if it is a statement or a clause that needs more than its children read.
    pub(super) fn statement(&mut self, node: Node<'_>) -> bool {
        match node.kind() {
            "compound_statement" if self.out.at.function.is_none() => self.block_after_macro(node),
            "compound_statement" | "for_statement" | "while_statement" | "switch_statement" => {
                self.scoped(|it| it.children(node));
            }
            // A chain of `else if` is long, and not deep.
            "if_statement" => {
                self.scoped(|reader| node.if_parts().for_each(|it| _ = reader.read(it)))
            }
            "catch_clause" => self.scoped(|reader| {
                let parameters = node.field("parameters").into_iter().flat_map(Node::children);
                parameters.for_each(|it| _ = reader.parameter(it));
                reader.maybe(node.field("body"));
            }),
            "for_range_loop" => self.scoped(|reader| reader.range_loop(node)),
            "return_statement" => {
                let value = self.children(node);
                self.out.returns(value);
            }
            _ => return false,
        }
        true
    }

    fn range_loop(&mut self, node: Node<'_>) {
        self.maybe(node.field("initializer"));
        let range = self.maybe(node.field("right"));
        let iterator = self.out.invoke_member(range, "begin", &[]);
        let element = self.out.invoke_member(iterator, "operator*", &[]);
        let (base, declarator) =
            (self.declared_type(node), Declarator::new(node.field("declarator")));
        match declarator.name {
            Some(list) if list.kind() == "structured_binding_declarator" => {
                self.bindings(list, element)
            }
            Some(name)
                if let Some(id) = self.variable(node, &declarator, base, &Head::of(name)) =>
            {
                self.out.file[id].value = Some(element);
            }
            _ => {}
        }
        self.maybe(node.field("body"));
    }
}
