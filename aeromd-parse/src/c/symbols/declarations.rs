//! Functions, variables, aliases and namespaces.

use aeromd_core::Span;

use super::Reader;
use super::declarators::{Declarator, split_name, token_of};
use crate::UseKind;
use crate::symbols::{CONVERSION, DeclId, Expr, ExprId, Flag, Kind, Node, ScopeId};
use crate::walk::Walk;

/// What stands around a declaration.
#[derive(Clone)]
pub(super) struct Head<'t> {
    /// All of it, with `template` or `friend`.
    pub(super) whole: Node<'t>,
    /// Its lists of template parameters.
    pub(super) templates: Vec<Node<'t>>,
    pub(super) is_friend: bool,
}

impl<'t> Head<'t> {
    pub(super) fn of(whole: Node<'t>) -> Self {
        Self { whole, templates: Vec::new(), is_friend: false }
    }
}

impl Reader<'_, '_> {
    /// Reads a node if it is a declaration.
    pub(super) fn declaration<'t>(&mut self, node: Node<'t>, head: &Head<'t>) -> bool {
        match node.kind() {
            "declaration" | "field_declaration" | "function_definition" | "type_definition" => {
                self.declarators(node, head);
            }
            "template_declaration" | "friend_declaration" => {
                let mut head = head.clone();
                head.templates.extend(node.field("parameters"));
                head.is_friend |= node.kind() == "friend_declaration";
                for inner in node.children().filter(|it| it.role() != "parameters") {
                    self.nested(inner, |reader| match reader.declaration(inner, &head) {
                        true => ExprId::UNKNOWN,
                        false => reader.expression(inner),
                    });
                }
            }
            _ if is_tagged(node) => _ = self.class(node, head, None, true),
            "alias_declaration" | "concept_definition" => {
                let Some(name) = node.field("name") else { return false };
                let id = self.declare(self.out.at.scope, name, Kind::TypeAlias, head);
                self.scoped(|reader| {
                    reader.template_parameters(id, head);
                    reader.out.file[id].annotation = node.last().map(|it| reader.written(it));
                });
            }
            "namespace_definition" => self.namespace(node),
            "using_declaration" | "namespace_alias_definition" => self.using(node),
            "access_specifier" => self.is_hidden = node.text().starts_with("private"),
            _ => return false,
        }
        true
    }

    pub(super) fn declare(
        &mut self,
        scope: ScopeId,
        name: Node<'_>,
        kind: Kind,
        head: &Head<'_>,
    ) -> DeclId {
        // `operator ==` is `operator==`, and a conversion's name ends before its parameters.
        let written = match name.kind() {
            "operator_cast" => name.text().split('(').next().unwrap_or_default(),
            _ => name.text(),
        };
        let spelled = match name.kind() {
            "operator_name" | "destructor_name" => written.replace(' ', ""),
            _ => written.into(),
        };
        let whole = self.with_macros_before(head.whole.span());
        let id =
            self.out.declare_at(scope, (&spelled, name.span_of(0..written.len())), kind, whole);
        let is_internal = self.is_anonymous && self.out.file.is_namespace(scope);
        let doc = self.out.comments_above(head.whole, |_| true);
        let declaration = &mut self.out.file[id];
        declaration.set(Flag::Internal, self.is_hidden);
        declaration.set(Flag::Private, is_internal);
        declaration.doc = doc;
        if self.out.file[scope].owner.is_none() && scope != ScopeId::TOP {
            self.out.file[id].visible_from = name.span().start;
        }
        id
    }

    /// A declaration's span, with the macros that were hidden before it on its line.
    fn with_macros_before(&self, mut span: Span) -> Span {
        let earlier = self.masks.macros.partition_point(|it| it.end <= span.bytes().start);
        for hidden in self.masks.macros[..earlier].iter().rev() {
            let between = &self.out.text()[hidden.end - 1..span.bytes().start];
            if between.starts_with(';') || between.bytes().skip(1).any(|it| it != b' ') {
                break;
            }
            span.start = hidden.start as u32;
        }
        span
    }

    fn namespace(&mut self, node: Node<'_>) {
        let name = node.field("name").into_iter().flat_map(Node::descendants);
        let parts = Vec::from_iter(name.filter(|it| it.kind() == "namespace_identifier"));
        parts.iter().for_each(|&it| self.out.dismiss(it));
        let (outer, was_anonymous) = (self.out.at, self.is_anonymous);
        // What an inline namespace holds is found in the one around it.
        let kept = parts.iter().filter(|_| !node.has("inline")).map(|it| it.text());
        self.is_anonymous |= parts.is_empty();
        self.out.enter_namespace(&Vec::from_iter(kept).join("."), node);
        self.maybe(node.field("body"));
        (self.out.at, self.is_anonymous) = (outer, was_anonymous);
    }

    fn using(&mut self, node: Node<'_>) {
        let (Some(target), scope) = (node.last(), self.out.at.scope) else { return };
        let is_namespace = node.has("namespace");
        if is_namespace {
            self.out.at.scope = self.out.without_directives();
        }
        let value = self.name_as(target, UseKind::Import, None);
        self.out.at.scope = scope;
        if is_namespace {
            self.out.qualifies(value, "");
        }
        let (qualifiers, last) = split_name(target);
        // `using Base::Base` takes over the constructors.
        let is_constructor =
            qualifiers.last().is_some_and(|&it| token_of(it).text() == last.text());
        match node.field("name") {
            Some(alias) => _ = self.out.alias(scope, alias, value),
            None if is_namespace || node.has("enum") => self.out.file[scope].globs.push(value),
            None if is_constructor => {}
            None => _ = self.out.alias(scope, last, value),
        }
    }

    /// Reads a type and all that is declared with it.
    fn declarators<'t>(&mut self, node: Node<'t>, head: &Head<'t>) {
        let all = Vec::from_iter(
            node.fields("declarator").filter(|it| it.kind() != "gnu_asm_expression"),
        );
        let (written, first) = (node.field("type"), Declarator::new(all.first().copied()));
        let is_class = written.is_some_and(|it| is_tagged(it));
        if first.is_function()
            && all.len() == 1
            && node.kind() != "type_definition"
            && !self.makes_a_variable(node)
        {
            return self.function(node, &first, head);
        }
        // `typedef struct { } Point` is the struct `Point`.
        let own_name = first.name.filter(|&it| {
            node.kind() == "type_definition"
                && all.first().is_some_and(|whole| whole.span() == it.span())
                && is_class
                && written.is_some_and(|it| it.field("name").is_none())
        });
        let mut base = None;
        if let Some(class) = written.filter(|_| is_class) {
            let whole =
                if all.is_empty() || own_name.is_some() { head.clone() } else { Head::of(class) };
            base = Some(self.class(class, &whole, own_name, all.is_empty()));
        } else if head.templates.is_empty() {
            base = self.declared_type(node);
        }
        for &outermost in &all[usize::from(own_name.is_some())..] {
            let has_a_body = is_class
                && written.is_some_and(|it| it.field("name").and(it.field("body")).is_some());
            let whole = if all.len() > 1 || has_a_body {
                Head { whole: outermost, ..head.clone() }
            } else {
                head.clone()
            };
            let declarator = Declarator::new(Some(outermost));
            self.variable(node, &declarator, base, &whole);
        }
        node.children().filter(|it| it.role().is_empty()).for_each(|it| _ = self.read(it));
    }

    /// In a function of C++, `Cart cart(items);` is far likelier to make a variable than a prototype.
    fn makes_a_variable(&self, node: Node<'_>) -> bool {
        self.masks.is_cpp
            && node.kind() == "declaration"
            && self.out.at.function.is_some()
            && self.out.file[self.out.at.scope].owner.is_none()
            && !has_storage(node, "extern")
    }

    pub(super) fn variable<'t>(
        &mut self,
        node: Node<'t>,
        declarator: &Declarator<'t>,
        base: Option<ExprId>,
        head: &Head<'t>,
    ) -> Option<DeclId> {
        let name = declarator.name?;
        let value = declarator.value.or(node.field("value")).or(node.field("default_value"));
        if name.kind() == "structured_binding_declarator" {
            let pair = self.maybe(value);
            self.bindings(name, pair);
            return None;
        }
        let outer = self.out.at;
        let token = self.enter_qualifiers(name, head);
        let is_member = self.out.file[self.out.at.scope].owner.is_some()
            && !self.out.file.is_namespace(self.out.at.scope);
        let is_prototype = declarator.is_function() && !self.makes_a_variable(node);
        let kind = match node.kind() {
            "type_definition" => Kind::TypeAlias,
            kind if kind.ends_with("parameter_declaration") => Kind::Parameter,
            _ if is_prototype => Kind::Function,
            _ if is_member => Kind::Field,
            _ => Kind::Variable,
        };
        let is_extern = has_storage(node, "extern");
        let scope = if is_extern || kind == Kind::Function {
            self.linked_scope(false)
        } else {
            self.out.at.scope
        };
        let id = self.declare(scope, token, kind, head);
        self.link(id, node, (is_extern && value.is_none()) || kind == Kind::Function);
        let mut base = base;
        if !head.templates.is_empty() {
            self.out.open_scope();
            self.template_parameters(id, head);
            base = base.or_else(|| self.declared_type(node));
        }
        let is_called_with = declarator.is_function() && kind == Kind::Variable;
        if let Some(list) =
            declarator.function.and_then(|it| it.field("parameters")).filter(|_| is_called_with)
        {
            self.words.read(self.out, list.span().bytes());
        }
        let annotation = base.map(|it| self.declared_by(it, declarator, !is_called_with));
        // `typedef struct point point` only announces the struct.
        let tag = node.field("type").and_then(|it| it.field("name")).map(Node::text);
        self.out.file[id]
            .set(Flag::Prototype, kind == Kind::TypeAlias && tag == Some(token.text()));
        self.out.file[id].annotation = annotation.filter(|_| kind != Kind::Function);
        if let Some(value) = value {
            let target = self.out.add(Expr::Typed(annotation.unwrap_or_default()));
            self.out.file[id].value = Some(self.initializer(value, target));
        }
        self.out.at = outer;
        Some(id)
    }

    /// Declares the names in `auto [key, value]`.
    pub(super) fn bindings(&mut self, list: Node<'_>, pair: ExprId) {
        let count = list.children().count();
        for (place, name) in list.children().enumerate() {
            let id = self.declare(self.out.at.scope, name, Kind::Variable, &Head::of(name));
            let part = self.out.member(pair, if place == 0 { "first" } else { "second" });
            self.out.file[id].value = Some(if count == 2 { part } else { ExprId::UNKNOWN });
        }
    }

    /// Says what other files can make of a declaration.
    fn link(&mut self, id: DeclId, node: Node<'_>, is_prototype: bool) {
        let is_at_the_top = self.out.file.is_namespace(self.out.file[id].scope);
        let declaration = &mut self.out.file[id];
        declaration.set(Flag::Private, is_at_the_top && has_storage(node, "static"));
        declaration.set(Flag::Prototype, is_prototype);
    }

    /// The scope of a function that is declared here. A friend and a local prototype are in the
    /// namespace around them.
    fn linked_scope(&self, is_friend: bool) -> ScopeId {
        let (file, present) = (&self.out.file, self.out.at.scope);
        let stays =
            file[present].owner.is_some_and(|it| !is_friend || file[it].kind == Kind::Extension);
        let around = file.outwards(present).find(|&it| file.is_namespace(it));
        around.filter(|_| !stays).unwrap_or(present)
    }

    /// Enters the class or the namespace that a declared name is qualified with, and gives its token.
    pub(super) fn enter_qualifiers<'t>(&mut self, name: Node<'t>, head: &Head<'_>) -> Node<'t> {
        let (qualifiers, last) = split_name(name);
        let mut holder = None;
        for token in qualifiers.iter().map(|&it| token_of(it)) {
            let named = match holder {
                Some(parent) => self.out.qualified(parent, token.text()),
                None => self.out.named(token.text(), token.span().start),
            };
            holder = Some(self.out.used_type(token, named, UseKind::Type));
        }
        if let Some((holder, &written)) = holder.zip(qualifiers.last()) {
            self.out.qualifies(holder, "");
            let apart = self.out.new_scope(None);
            let whole = self.with_macros_before(head.whole.span());
            let token = token_of(written);
            let id =
                self.out.declare_at(apart, (token.text(), token.span()), Kind::Extension, whole);
            self.out.file[id].annotation = Some(holder);
            self.out.enter_class(id);
        }
        token_of(last)
    }

    fn function<'t>(&mut self, node: Node<'t>, declarator: &Declarator<'t>, head: &Head<'t>) {
        let Some((name, part)) = declarator.name.zip(declarator.function) else { return };
        let (outer, token) = (self.out.at, self.enter_qualifiers(name, head));
        let (holder, class) = (self.out.at.scope, self.out.at.class);
        let id = self.declare(self.linked_scope(head.is_friend), token, Kind::Function, head);
        let body = node.field("body");
        self.link(id, node, node.kind() != "function_definition");
        self.out.enter_function(id);
        self.template_parameters(id, head);
        for arguments in
            name.descendants().filter(|it| it.kind() == "template_argument_list").take(8)
        {
            self.template_arguments(arguments);
        }
        // A constructor and a destructor spell the name of their class.
        let is_special = node.field("type").is_none() && token.kind().ends_with("identifier");
        let spelled = token
            .first()
            .filter(|_| token.kind() == "destructor_name")
            .or(is_special.then_some(token));
        if let Some((spelled, class)) = spelled.zip(class) {
            let declared = self.out.add(Expr::Declared(class));
            let is_outside = self.out.file[class].kind == Kind::Extension;
            let class = self.out.file[class].annotation.filter(|_| is_outside).unwrap_or(declared);
            self.out.used_type(spelled, class, UseKind::Type);
        }
        if (is_special && !node.has("explicit_function_specifier"))
            || token.kind() == "operator_cast"
        {
            self.out.imply(holder, CONVERSION, Kind::Variable, token);
        }
        let result = self.declared_type(if token.kind() == "operator_cast" { token } else { node });
        let result = result.map(|it| self.pointer_to(it, declarator.pointers));
        self.out.file[id].annotation = self.signature(id, part).or(result);
        for other in node.children().filter(|it| it.role().is_empty()) {
            match other.kind() {
                "field_initializer_list" => self.member_initializers(other, holder),
                _ => _ = self.read(other),
            }
        }
        body.inspect(|&it| self.body(id, it));
        self.out.at = outer;
    }

    /// Reads the parameters and what follows them, and gives the result that is written there.
    pub(super) fn signature(&mut self, function: DeclId, part: Node<'_>) -> Option<ExprId> {
        let list = part.field("parameters")?;
        let mut parameters = Vec::new();
        for node in list.children().filter(|it| it.text() != "void") {
            let id = self.parameter(node);
            self.out.file[id].set(Flag::Optional, node.field("default_value").is_some());
            self.out.file[id].set(Flag::Rest, node.kind().starts_with("variadic"));
            parameters.push(id);
        }
        // In C, an empty list says nothing of the parameters.
        if list.has("...") || (list.first().is_none() && !self.masks.is_cpp) {
            let rest = self.out.imply(self.out.at.scope, "", Kind::Parameter, list);
            self.out.file[rest].set(Flag::Rest, true);
            parameters.push(rest);
        }
        self.out.file[function].parameters = parameters.into();
        let others = part.children().filter(|it| it.role().is_empty());
        others.fold(None, |result, other| match other.kind() {
            "trailing_return_type" => other.first().map(|it| self.written(it)),
            _ => {
                self.read(other);
                result
            }
        })
    }

    pub(super) fn parameter(&mut self, node: Node<'_>) -> DeclId {
        let (base, declarator) =
            (self.declared_type(node), Declarator::new(node.field("declarator")));
        if node.kind() == "identifier" {
            return self.declare(self.out.at.scope, node, Kind::Parameter, &Head::of(node));
        }
        self.variable(node, &declarator, base, &Head::of(node)).unwrap_or_else(|| {
            let id = self.out.imply(self.out.at.scope, "", Kind::Parameter, node);
            self.out.file[id].annotation = base.map(|it| self.declared_by(it, &declarator, true));
            self.maybe(node.field("default_value"));
            id
        })
    }

    /// In `Cart(int total) : total(total)`, the first name is looked for among the members.
    fn member_initializers(&mut self, list: Node<'_>, members: ScopeId) {
        for initializer in list.children() {
            let (Some(name), scope) = (initializer.first(), self.out.at.scope) else { continue };
            let token = token_of(name);
            let target = match name.kind() {
                "qualified_identifier" => self.written(name),
                _ => {
                    self.out.at.scope = members;
                    let named = self.out.use_name(token, UseKind::Write);
                    self.out.at.scope = scope;
                    self.applied(named, name)
                }
            };
            initializer.last().map(|it| self.initializer(it, target));
        }
    }

    pub(super) fn body(&mut self, function: DeclId, body: Node<'_>) {
        self.out.enter_body(function, body);
        let was_hidden = std::mem::take(&mut self.is_hidden);
        self.read(body);
        self.is_hidden = was_hidden;
        self.out.file[function].value = Some(self.out.result(function));
    }
}

pub(super) fn is_tagged(written: Node<'_>) -> bool {
    matches!(
        written.kind(),
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier"
    )
}

fn has_storage(node: Node<'_>, class: &str) -> bool {
    node.children().any(|it| it.kind() == "storage_class_specifier" && it.text() == class)
}
