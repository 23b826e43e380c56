//! Finds each place where a file spells a name, and what it means there.

use aeromd_core::Order;
use ruff_db::parsed::parsed_module;
use ruff_python_ast::visitor::source_order::SourceOrderVisitor;
use ruff_python_ast::{self as ast, AnyNodeRef as Node};
use ruff_text_size::{Ranged, TextRange, TextSize};
use ty_python_semantic::ImportAliasResolution::ResolveAliases;
use ty_python_semantic::types::ide_support::{
    definitions_for_keyword_argument, static_member_type_for_attribute,
};
use ty_python_semantic::types::{Type, TypeDefinition};
use ty_python_semantic::{
    HasType, ResolvedDefinition, SemanticModel, definitions_for_attribute,
    definitions_for_imported_symbol, definitions_for_name,
};

use super::module::{Module, Walk};
use aeromd_core::words::occurrences;

pub(super) struct Site<'db> {
    pub(super) range: TextRange,
    pub(super) form: Form,
    /// What it may mean. It is empty if that is unknown.
    pub(super) meanings: Vec<ResolvedDefinition<'db>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A name in a scope, where it is bound or used.
    Name,
    /// What follows a dot.
    Attribute,
    /// The name of an argument.
    Keyword,
    /// What an import asks another module for.
    Imported,
    /// An entry of `__all__`.
    Export,
}

/// The sites of `name` in a module, in order.
pub(super) fn sites<'db>(module: &Module<'db>, name: &str) -> Vec<Site<'db>> {
    let mut finder = Finder { text: &module.text, name, found: Vec::new() };
    module.walk(|node, above| finder.visit(&module.model, node, above));
    finder.found.order_by_key(|site| site.range.start());
    finder.found
}

struct Finder<'a, 'db> {
    text: &'a str,
    name: &'a str,

    found: Vec<Site<'db>>,
}

impl<'db> Finder<'_, 'db> {
    fn visit(&mut self, model: &SemanticModel<'db>, node: Node<'_>, above: &[Node<'_>]) {
        let name = self.name;
        match (node, above) {
            (Node::ExprName(it), _) if it.id == name => {
                self.scoped(model, it.range, Form::Name, node)
            }
            (Node::StmtFunctionDef(it), _) if it.name.id == name => {
                self.scoped(model, it.name.range, Form::Name, node)
            }
            (Node::StmtClassDef(it), _) if it.name.id == name => {
                self.scoped(model, it.name.range, Form::Name, node)
            }
            (Node::Parameter(it), _) if it.name.id == name => {
                self.scoped(model, it.name.range, Form::Name, node)
            }
            (Node::TypeParamTypeVar(it), _) if it.name.id == name => {
                self.scoped(model, it.name.range, Form::Name, node)
            }
            (Node::ExprAttribute(it), _) if it.attr.id == name => {
                self.add(it.attr.range, Form::Attribute, member(model, it))
            }
            (Node::Identifier(it), [.., parent]) if it.id == name => {
                self.identifier(model, it, *parent)
            }
            (Node::ExprCall(call), _) => self.keywords(model, call),
            (Node::Alias(alias), [.., statement]) => self.alias(model, alias, *statement),
            (Node::ExprStringLiteral(it), _)
                if occurrences(it.value.to_str(), name).next().is_some() =>
            {
                self.string(model, it, above)
            }
            _ => {}
        }
        if let Node::StmtImportFrom(import) = node
            && let Some(module) = &import.module
        {
            self.module_segments(model, module, import.level);
        }
    }

    fn identifier(&mut self, model: &SemanticModel<'db>, it: &ast::Identifier, parent: Node<'_>) {
        match parent {
            Node::StmtGlobal(_)
            | Node::StmtNonlocal(_)
            | Node::PatternMatchAs(_)
            | Node::PatternMatchStar(_)
            | Node::PatternMatchMapping(_) => {
                self.scoped(model, it.range, Form::Name, it.into());
            }
            Node::ExceptHandlerExceptHandler(_) => self.scoped(model, it.range, Form::Name, parent),
            Node::PatternKeyword(_) => self.add(it.range, Form::Attribute, Vec::new()),
            _ => {}
        }
    }

    fn keywords(&mut self, model: &SemanticModel<'db>, call: &ast::ExprCall) {
        for keyword in &call.arguments.keywords {
            if let Some(argument) = keyword.arg.as_ref().filter(|it| it.id == self.name) {
                self.add(
                    argument.range,
                    Form::Keyword,
                    definitions_for_keyword_argument(model, keyword, call),
                );
            }
        }
    }

    fn alias(&mut self, model: &SemanticModel<'db>, alias: &ast::Alias, statement: Node<'_>) {
        let bound = alias.asname.as_ref().unwrap_or(&alias.name);
        let imported =
            |import| definitions_for_imported_symbol(model, import, &alias.name, ResolveAliases);
        let meanings = |finder: &Self| match statement {
            Node::StmtImportFrom(import) => imported(import),
            _ => finder.module(model, &alias.name, 0),
        };
        match statement {
            Node::StmtImportFrom(_) if alias.name.id == self.name => {
                self.add(alias.name.range, Form::Imported, meanings(self))
            }
            Node::StmtImportFrom(_) => {}
            _ => self.module_segments(model, &alias.name, 0),
        }
        if bound.id == self.name && alias.asname.is_some() {
            self.add(bound.range, Form::Imported, meanings(self));
        }
    }

    fn module_segments(
        &mut self,
        model: &SemanticModel<'db>,
        dotted: &ast::Identifier,
        level: u32,
    ) {
        let written = &self.text[dotted.range];
        for bytes in occurrences(written, self.name) {
            let meanings = self.module(model, &written[..bytes.end], level);
            self.add(within(dotted.range, bytes), Form::Imported, meanings);
        }
    }

    fn module(
        &self,
        model: &SemanticModel<'db>,
        dotted: &str,
        level: u32,
    ) -> Vec<ResolvedDefinition<'db>> {
        let file =
            model.resolve_module(Some(dotted), level).and_then(|module| module.file(model.db()));
        Vec::from_iter(file.map(|file| ResolvedDefinition::Module(model.db().program_file(file))))
    }

    fn string(
        &mut self,
        model: &SemanticModel<'db>,
        literal: &ast::ExprStringLiteral,
        above: &[Node<'_>],
    ) {
        let statement = above.iter().rfind(|node| node.is_statement());
        if literal.value.to_str() == self.name
            && statement.is_some_and(|it| self.text[it.range()].starts_with("__all__"))
        {
            let content = literal.as_single_part_string().map(ast::StringLiteral::content_range);
            content
                .into_iter()
                .for_each(|range| self.scoped(model, range, Form::Export, literal.into()));
        } else if !matches!(above.last(), Some(Node::StmtExpr(_)))
            && let Some((annotation, inner)) = model.enter_string_annotation(literal)
        {
            Walk {
                above: Vec::new(),
                visit: |node, above: &[Node<'_>]| self.visit(&inner, node, above),
            }
            .visit_expr(annotation.expr());
        }
    }

    fn scoped(&mut self, model: &SemanticModel<'db>, range: TextRange, form: Form, node: Node<'_>) {
        self.add(range, form, definitions_for_name(model, self.name, node, ResolveAliases));
    }

    fn add(&mut self, range: TextRange, form: Form, meanings: Vec<ResolvedDefinition<'db>>) {
        self.found.push(Site { range, form, meanings });
    }
}

/// What an attribute means. ty's own look-up is completed in three cases.
fn member<'db>(
    model: &SemanticModel<'db>,
    attribute: &ast::ExprAttribute,
) -> Vec<ResolvedDefinition<'db>> {
    let db = model.db();
    let declaration_of =
        |value: Option<Type<'db>>| match value?.definition(db, &model.program_environment())? {
            TypeDefinition::Module(module) => {
                Some(ResolvedDefinition::Module(db.program_file(module.file(db)?)))
            }
            other => other
                .definition()
                .filter(|it| it.name(db).as_deref() == Some(&attribute.attr))
                .map(|&it| ResolvedDefinition::Definition(it)),
        };
    let mut found = definitions_for_attribute(model, attribute);
    // It stops at `self.x = ...` in a subclass, where that sets an inherited property.
    if found.iter().any(|it| it.definition().is_some_and(|it| it.place(db).is_member())) {
        let property =
            static_member_type_for_attribute(model, attribute).and_then(Type::as_property_instance);
        found.extend(declaration_of(property.and_then(|it| it.getter(db))));
    }
    // It does not look through `super()` or at a submodule.
    if found.is_empty() {
        found.extend(declaration_of(attribute.inferred_type(model)));
    }
    // It has no types in code that it takes to be unreachable.
    if let Some(owner) = attribute.value.as_name_expr().filter(|_| found.is_empty())
        && let [ResolvedDefinition::Module(file)] =
            definitions_for_name(model, &owner.id, owner.into(), ResolveAliases)[..]
    {
        let (inside, parsed) =
            (SemanticModel::new(db, file), parsed_module(db, file.python_file(db)).load(db));
        found =
            definitions_for_name(&inside, &attribute.attr, parsed.syntax().into(), ResolveAliases);
    }
    found
}

fn within(outer: TextRange, bytes: std::ops::Range<usize>) -> TextRange {
    TextRange::new(TextSize::new(bytes.start as u32), TextSize::new(bytes.end as u32))
        + outer.start()
}
