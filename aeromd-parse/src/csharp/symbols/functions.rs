//! Methods, lambdas, delegates and their parameters.

use super::{Reader, has_modifier};
use crate::UseKind;
use crate::symbols::{CONVERSION, DeclId, Expr, ExprId, Flag, Kind, Node};
use crate::walk::Walk;

impl Reader<'_, '_> {
    /// Reads a member with parameters, or a local function.
    pub(super) fn method(&mut self, node: Node<'_>) {
        let name = node.field("name").or(node.child("this"));
        let is_special =
            matches!(node.kind(), "constructor_declaration" | "destructor_declaration");
        if let Some((name, class)) = name.zip(self.out.at.class).filter(|_| is_special) {
            let class = self.out.add(Expr::Declared(class));
            self.out.used(name, class, UseKind::Type);
        }
        let id = match name.filter(|_| node.kind() != "destructor_declaration") {
            Some(name) => self.out.declare(self.out.at.scope, name, Kind::Function, node),
            None if node.has("implicit") => {
                self.out.imply(self.out.at.scope, CONVERSION, Kind::Function, node)
            }
            None => self.out.anonymous(Kind::Function, node),
        };
        self.describe(id, node);
        let outer = self.out.at;
        self.signature(id, node);
        self.preamble(id, node);
        if let Some(initializer) = node.child("constructor_initializer") {
            let class = self.out.at.class.map_or(ExprId::UNKNOWN, |class| {
                let base = self.out.file[class].bases.first().copied().unwrap_or_default();
                let is_base = initializer.has("base");
                self.out.add(if is_base { Expr::ClassOf(base) } else { Expr::Declared(class) })
            });
            self.arguments(class, initializer.child("argument_list"), true);
        }
        node.field("body").inspect(|&it| self.body(id, it));
        if let Some(first) = node.field("accessors").or(node.field("value")) {
            self.out.ends_signature(id, first);
            self.accessors(node, self.out.file[id].annotation.unwrap_or_default());
        }
        self.out.at = outer;
    }

    /// Enters a function, and reads its parameters and its result.
    fn signature(&mut self, id: DeclId, node: Node<'_>) {
        let is_added = self.out.file[self.out.at.scope].owner.is_some();
        self.out.enter_function(id);
        self.type_parameters(id, node);
        let mut parameters = Vec::new();
        if let Some(extended) = self.extended.filter(|_| is_added) {
            let receiver = self.out.imply(self.out.at.scope, "", Kind::Parameter, node);
            self.out.file[receiver].annotation = Some(extended);
            self.out.file[receiver].set(Flag::Receiver, true);
            parameters.push(receiver);
        }
        for list in node.fields("parameters") {
            self.parameters(list, &mut parameters);
        }
        self.out.file[id].parameters = parameters.into();
        let result = node.field("returns").or(node.field("type")).map(|it| self.written(it));
        let is_lambda = node.kind().ends_with("_expression");
        self.out.file[id].annotation = result.or((!is_lambda).then_some(ExprId::NOTHING));
    }

    fn parameters(&mut self, list: Node<'_>, found: &mut Vec<DeclId>) {
        let scope = self.out.at.scope;
        if list.kind() == "implicit_parameter" {
            return found.push(self.out.declare(scope, list, Kind::Parameter, list));
        }
        for child in list.children() {
            // The grammar puts the parts of a `params` parameter directly into the list.
            let (node, name) = match (child.kind(), child.field("name")) {
                ("parameter", Some(name)) => (child, name),
                _ if child.role() == "name" => (list, child),
                _ => continue,
            };
            let id = self.out.declare(scope, name, Kind::Parameter, child);
            let annotation = self.parameter_parts(node);
            let parameter = &mut self.out.file[id];
            parameter.annotation = annotation;
            parameter.set(Flag::Rest, node.has("params") || has_modifier(node, "params"));
            parameter.set(Flag::Optional, node.has("="));
            parameter.set(Flag::Receiver, has_modifier(node, "this"));
            found.push(id);
        }
    }

    /// Reads a parameter's attributes and default, and gives its type.
    pub(super) fn parameter_parts(&mut self, node: Node<'_>) -> Option<ExprId> {
        let others = node.children().filter(|it| it.role().is_empty() && it.kind() != "parameter");
        others.for_each(|it| _ = self.read(it));
        self.declared_type(node)
    }

    pub(super) fn body(&mut self, function: DeclId, body: Node<'_>) {
        self.out.enter_body(function, body);
        let value = self.read(body);
        if body.kind() != "block" {
            self.out.returns(value);
        }
        self.out.file[function].value = Some(self.out.result(function));
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let (outer, id) = (self.out.at, self.out.anonymous(Kind::Function, node));
        self.signature(id, node);
        node.child("attribute_list").map(|it| self.children(it));
        node.field("body").or(node.child("block")).inspect(|&it| self.body(id, it));
        if has_modifier(node, "async") {
            let result = self.out.file[id].value.unwrap_or_default();
            self.out.file[id].value = Some(self.out.standard("ValueTask", &[result]));
        }
        // `delegate { }` takes any arguments.
        self.out.file[id].set(Flag::Rest, node.field("parameters").is_none());
        self.out.at = outer;
        self.out.add(Expr::Declared(id))
    }

    /// A delegate is an interface with one method.
    pub(super) fn delegate(&mut self, node: Node<'_>, name: Node<'_>) {
        let id = self.declare(name, Kind::Interface, node);
        self.out.file[id].set(Flag::Callable, true);
        self.scoped(|reader| {
            reader.type_parameters(id, node);
            reader.out.file[id].bases = [reader.out.standard("Delegate", &[])].into();
            reader.out.enter_class(id);
            let invoke = reader.out.imply(reader.out.at.scope, "Invoke", Kind::Function, node);
            reader.out.enter_function(invoke);
            let mut parameters = Vec::new();
            node.field("parameters").inspect(|&it| reader.parameters(it, &mut parameters));
            reader.out.file[invoke].parameters = parameters.into();
            reader.out.file[invoke].annotation = reader.declared_type(node);
            reader.preamble(id, node);
        });
    }

    /// The members of `extension(Cart cart) { ... }` belong to the class around it.
    pub(super) fn extension_block(&mut self, node: Node<'_>) {
        let (scope, receiver) = (self.out.at.scope, node.child("receiver_parameter"));
        let block = self.out.anonymous(Kind::Shape, node);
        self.type_parameters(block, node);
        self.extended = Some(receiver.and_then(|it| self.declared_type(it)).unwrap_or_default());
        if let Some(name) = receiver.and_then(|it| it.field("name")) {
            let id = self.out.declare(scope, name, Kind::Parameter, name);
            self.out.file[id].annotation = self.extended;
        }
        self.maybe(node.child("extension_body"));
        self.extended = None;
    }

    /// Reads a list of arguments, and gives the call.
    pub(super) fn arguments(
        &mut self,
        callee: ExprId,
        list: Option<Node<'_>>,
        is_new: bool,
    ) -> ExprId {
        let (mut values, mut variables) = (Vec::new(), Vec::new());
        for (index, argument) in (0..).zip(list.into_iter().flat_map(Node::children)) {
            let first = self.out.count();
            let value = match argument.child("this").or(argument.last()) {
                Some(value) if argument.has("out") => self.named_as(value, UseKind::Write),
                value => self.maybe(value),
            };
            if argument.last().is_some_and(|it| it.kind() == "declaration_expression") {
                variables.extend(self.out.declared_since(first).last().map(|it| (it, index)));
            }
            let Some(keyword) = argument.field("name") else {
                values.push(value);
                continue;
            };
            let instance = self.out.add(Expr::InstanceOf(callee));
            let parameter = self.out.member(instance, keyword.text());
            self.out.used(keyword, parameter, UseKind::Write);
            // In an attribute, `Name = 1` sets a property.
            if !argument.has("=") {
                self.out.amend(|it| it.is_tentative = true);
                let name = self.out.name(keyword.text());
                values.push(self.out.add(Expr::Named { name, value }));
            }
        }
        let call = if is_new {
            self.out.call(callee, &values, true)
        } else {
            self.out.invoke(callee, &values)
        };
        for (variable, index) in variables {
            self.out.file[variable].value = Some(self.out.add(Expr::Argument { call, index }));
        }
        call
    }
}
