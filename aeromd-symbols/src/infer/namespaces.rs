//! Looks names up where namespaces span files: in the function, in the classes around it with
//! their bases, and then in each namespace and in what its directives bring in.

use aeromd_core::words::fits;
use aeromd_graph::ImpliedImport;
use aeromd_parse::symbols::{DeclId, Expr, ExprId, Flag, Kind, POINTEE, ScopeId, Space};

use super::linkage::Holder;
use super::meaning::{Hit, Meaning, Member};
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::languages::Packages;
use crate::world::{Decl, FileId, Question};

/// A name with all that decides what it can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sought<'a> {
    pub(super) file: FileId,
    pub(super) name: &'a str,
    pub(super) space: Space,
    pub(super) type_arguments: usize,
    pub(super) is_called: bool,
    /// Whether a member's name follows, so that it can be a namespace.
    pub(super) is_qualifier: bool,
}

impl<'a> Sought<'a> {
    pub(super) fn plain(file: FileId, name: &'a str, space: Space) -> Self {
        Self { file, name, space, type_arguments: 0, is_called: false, is_qualifier: false }
    }
}

/// One of the namespaces around a place, with the scope whose directives go with it.
pub(super) struct Level {
    pub(super) namespace: String,
    pub(super) scope: Option<ScopeId>,
}

impl<'a> Binder<'a> {
    /// What an expression means, if it looks a name up.
    pub(crate) fn among_namespaces(
        &mut self,
        file: FileId,
        expression: ExprId,
        space: Space,
    ) -> Option<Meaning> {
        let symbols = self.file(file);
        let (name, usage) = (&*symbols[symbols[expression].name()?], symbols.usage(expression));
        let sought = Sought {
            type_arguments: usage.type_arguments,
            is_called: usage.call.is_some(),
            is_qualifier: usage.member.is_some(),
            ..Sought::plain(file, name, space)
        };
        let receiver = match symbols[expression] {
            Expr::Name { scope, at, .. } => {
                let mut found = self.simple_name((scope, at), sought);
                if let Some((call, _)) = usage.call {
                    self.keep_applicable(&mut found, file, call);
                }
                let member = usage.member.filter(|_| space != Space::Type).map(|it| &*symbols[it]);
                return Some(match member {
                    Some(member) => self.or_its_type(found, (scope, at), (sought, member)),
                    None => found,
                });
            }
            Expr::Member { receiver, .. } => self.evaluate(file, receiver, Mode::Value),
            Expr::Path { parent, .. } => {
                let parent = self.evaluate(file, parent, Mode::Type);
                self.class_of(parent)
            }
            _ => return None,
        };
        if name == POINTEE {
            return Some(Meaning::of_value(self.for_each_choice(receiver, Self::pointee)));
        }
        let mut all = Meaning::default();
        for &choice in self.choices(receiver).iter() {
            all.add(self.through_receiver(choice, sought, usage.call));
        }
        Some(all)
    }

    fn simple_name(&mut self, (start, at): (ScopeId, u32), sought: Sought<'a>) -> Meaning {
        let (file, symbols) = (sought.file, self.file(sought.file));
        let (key, mut is_open) = (symbols.name(sought.name).unwrap_or_default(), false);
        for scope in symbols.outwards(start) {
            let found = match symbols[scope].owner {
                _ if symbols.is_namespace(scope) => {
                    let find = |binder: &mut Self| binder.in_namespaces(scope, sought);
                    let found = self.remember(
                        |it| &mut it.outer_names,
                        (scope, sought),
                        Meaning::default,
                        find,
                    );
                    let found = found.unwrap_or_else(Meaning::unknown);
                    match &found.hits[..] {
                        // What is not declared can be a type where a value seems to stand, or the reverse.
                        [Hit::Value(_)] if self.could_be_a_value(&found, sought) => {
                            let value = self
                                .simple_name((start, at), Sought { space: Space::Any, ..sought });
                            return if value.members().next().is_some() { value } else { found };
                        }
                        [Hit::Value(ty)]
                            if matches!(self.shape(*ty), Type::Foreign(_))
                                && is_open
                                && sought.space != Space::Type =>
                        {
                            return Meaning::unknown();
                        }
                        _ => return found,
                    }
                }
                Some(id) => self.in_class_around(Decl { file, id }, sought),
                None => {
                    is_open |= symbols[scope].is_open;
                    let mut ids = symbols.declared(scope, key).iter().rev().copied();
                    let latest = ids.find(|&id| {
                        symbols[id].visible_from <= at && self.is_sought(Decl { file, id }, sought)
                    });
                    let found = self.declared(file, latest.as_slice(), Space::Any);
                    found.or_else(|| self.through_directives(file, scope, sought))
                }
            };
            if found.members().next().is_some()
                || found.hits.iter().any(|it| matches!(it, Hit::Value(_)))
            {
                return found;
            }
            is_open |= found.is_open;
        }
        Meaning::unknown()
    }

    /// Where a parser cannot tell types from values, a name that is no type may be a value.
    fn could_be_a_value(&self, found: &Meaning, sought: Sought<'a>) -> bool {
        self.rules(sought.file).packages == Packages::Included
            && sought.space == Space::Type
            && matches!(found.hits[..], [Hit::Value(ty)] if matches!(self.shape(ty), Type::Foreign(_)))
    }

    /// A member of a class. Code that stands outside its class also sees what is around the class.
    fn in_class_around(&mut self, owner: Decl, sought: Sought<'a>) -> Meaning {
        if self.declaration(owner).kind != Kind::Extension {
            let class = self.own_instance(owner);
            return self.members_in(class, sought);
        }
        let (mut holder, mut fallback) = (self.holder_extended_by(owner), Meaning::default());
        while self.can_afford(4) {
            let found = match &holder {
                Holder::Class(class) => {
                    let class = self.own_instance(*class);
                    self.members_in(class, sought)
                }
                Holder::Namespace(namespace) => self.in_namespace(namespace, sought),
                Holder::Local => break,
            };
            if found.members().next().is_some() {
                return found;
            }
            fallback.add(found);
            holder = match &holder {
                Holder::Class(class) => self.holder_of_declaration(*class),
                Holder::Namespace(name) if let Some((outer, _)) = name.rsplit_once('.') => {
                    Holder::Namespace(outer.into())
                }
                _ => break,
            };
        }
        fallback
    }

    /// The namespaces around a scope, innermost first.
    pub(super) fn levels(&mut self, file: FileId, start: ScopeId) -> Vec<Level> {
        let (symbols, mut levels) = (self.file(file), Vec::new());
        for scope in symbols.outwards(start).filter(|&it| symbols.is_namespace(it)) {
            let namespace = symbols.namespace(scope);
            let outer = symbols[scope].parent.map_or(0, |it| symbols.namespace(it).len());
            let between = namespace.rmatch_indices('.').filter(|it| it.0 > outer);
            let between = Vec::from_iter(
                between.map(|it| Level { namespace: namespace[..it.0].into(), scope: None }),
            );
            levels.push(Level { namespace, scope: Some(scope) });
            levels.extend(between);
        }
        levels
    }

    fn in_namespaces(&mut self, start: ScopeId, sought: Sought<'a>) -> Meaning {
        let (file, symbols) = (sought.file, self.file(sought.file));
        let levels = self.levels(file, start);
        for Level { namespace, scope } in &levels {
            let mut found = self.in_namespace(namespace, sought);
            if let Some(scope) = *scope {
                let ids =
                    symbols.name(sought.name).map_or(&[][..], |it| symbols.declared(scope, it));
                let is_alias =
                    |id: &DeclId| matches!(symbols[*id].kind, Kind::Alias | Kind::TypeAlias);
                let aliases = Vec::from_iter(ids.iter().copied().filter(is_alias));
                found = found
                    .or_else(|| self.declared(file, &aliases, Space::Any))
                    .or_else(|| self.through_directives(file, scope, sought));
            }
            if found.is_found() {
                return self.with_the_one_it_replaces(found, sought);
            }
        }
        self.undeclared(&levels, sought)
    }

    /// What only some builds declare can stand in for something of the library.
    fn with_the_one_it_replaces(&mut self, mut found: Meaning, sought: Sought<'a>) -> Meaning {
        let parts = Vec::from_iter(found.declarations().map(|it| self.declaration(it)));
        let Some(first) = found.declarations().next() else { return found };
        let rules = self.rules(sought.file);
        let is_conditional = parts.iter().all(|it| it.branch.is_some());
        if is_conditional && parts.iter().all(|it| it.kind.has_instances()) {
            let namespace = self.file(first.file).namespace(parts[0].scope);
            let standard = self.in_prelude(sought);
            found.add(standard.or_else(|| {
                if rules.is_library(&namespace) { Hit::Outside.into() } else { Meaning::default() }
            }));
        } else if parts.iter().all(|it| it.is(Flag::Optional))
            // The builds without a macro that is named like a function have a function from outside.
            || (is_conditional && matches!(parts[..], [only] if only.kind == Kind::Macro) && !sought.name.contains(char::is_uppercase))
            || ((is_conditional || first.file != sought.file)
                && rules.globals.split_whitespace().any(|it| fits(it, sought.name))
                && self.is_in_namespace(first, ""))
        {
            found.hits.push(Hit::Outside);
        }
        found
    }

    /// What one namespace holds: declarations, or another namespace.
    fn in_namespace(&mut self, namespace: &str, sought: Sought<'a>) -> Meaning {
        let mut all = self.in_sight(sought.file, sought.name);
        all.retain(|&it| self.is_sought(it, sought) && self.is_in_namespace(it, namespace));
        let found = self.settle(all, sought);
        if found.is_found() || !sought.is_qualifier {
            return found;
        }
        let inner = joined(namespace, sought.name);
        match self.rules(sought.file).is_library(&inner) && namespace.is_empty()
            || self.has_namespace(sought.file, &inner)
        {
            true => Hit::Value(self.intern(Type::Module(sought.file, inner.into()))).into(),
            false => found,
        }
    }

    /// What follows the name of a namespace.
    pub(super) fn in_module(&mut self, namespace: &str, sought: Sought<'a>) -> Meaning {
        let found = self.in_namespace(namespace, sought);
        if found.is_found() {
            return self.with_the_one_it_replaces(found, sought);
        } else if !self.rules(sought.file).is_library(namespace) {
            return self.undeclared(&[], sought);
        }
        self.in_prelude(sought).or_else(|| {
            let inner = Type::Module(sought.file, joined(namespace, sought.name).into());
            Hit::Value(self.intern(if sought.is_qualifier {
                inner
            } else {
                Type::Foreign(sought.name)
            }))
            .into()
        })
    }

    fn in_prelude(&mut self, sought: Sought<'a>) -> Meaning {
        let file = self.world.prelude(sought.file);
        let symbols = self.file(file);
        let ids =
            symbols.name(sought.name).map_or(&[][..], |it| symbols.declared(ScopeId::TOP, it));
        let mut all = Vec::from_iter(ids.iter().map(|&id| Decl { file, id }));
        all.retain(|&it| self.is_sought(it, sought));
        self.settle(all, sought)
    }

    /// The namespaces and the types whose members the directives of a scope bring in.
    pub(super) fn imported(&mut self, file: FileId, scope: ScopeId) -> Vec<Ty> {
        let globs = self.file(file)[scope].globs.iter();
        let mut found = Vec::from_iter(globs.map(|&it| self.evaluate(file, it, Mode::Type)));
        for import in self.implied_imports(file, scope) {
            match import {
                ImpliedImport::Namespace(name) => {
                    found.push(self.intern(Type::Module(file, (&**name).into())))
                }
                ImpliedImport::Members(name) => {
                    let class = self.by_full_name(name, Sought::plain(file, "", Space::Type));
                    found.push(self.denote(&class, &[]));
                }
                _ => {}
            }
        }
        found
    }

    fn implied_imports(&mut self, file: FileId, scope: ScopeId) -> &'a [ImpliedImport] {
        if scope != ScopeId::TOP || self.world.is_prelude(file) {
            return &[];
        }
        self.asked.insert(Question::ImpliedImports(file));
        self.world.implied_imports(file)
    }

    fn by_full_name(&mut self, dotted: &'a str, sought: Sought<'a>) -> Meaning {
        let Some((holder, name)) = dotted.rsplit_once('.') else {
            return self.in_module("", Sought { name: dotted, ..sought });
        };
        let holder =
            Sought { is_qualifier: true, ..Sought::plain(sought.file, holder, Space::Type) };
        let holder = self.nested(|it| it.by_full_name(holder.name, holder)).unwrap_or_default();
        let holder = self.denote(&holder, &[]);
        self.through_receiver(holder, Sought { name, ..sought }, None)
    }

    fn through_directives(&mut self, file: FileId, scope: ScopeId, sought: Sought<'a>) -> Meaning {
        for import in self.implied_imports(file, scope) {
            if let ImpliedImport::Alias { name, target } = import
                && name == sought.name
            {
                let found = self.by_full_name(target, sought);
                // Its token does not have the name of what it means.
                let is_renamed = target.rsplit('.').next() != Some(name);
                return if is_renamed { Meaning::of_value(self.type_of(&found)) } else { found };
            }
        }
        let (imported, mut found) = (self.imported(file, scope), Meaning::default());
        let (mut declared, mut in_sight) = (Vec::new(), None);
        for holder in imported {
            match self.shape(holder) {
                Type::Module(_, namespace) => {
                    let all = in_sight.get_or_insert_with(|| self.in_sight(file, sought.name));
                    declared.extend(all.iter().filter(|&&it| {
                        self.is_sought(it, sought) && self.is_in_namespace(it, &namespace)
                    }));
                    let inner = joined(&namespace, sought.name);
                    if sought.is_qualifier
                        && self.rules(file).packages == Packages::Included
                        && self.has_namespace(file, &inner)
                    {
                        found.add(Hit::Value(self.intern(Type::Module(file, inner.into()))).into());
                    }
                }
                Type::Instance(..) => {
                    let class = self.class_of(holder);
                    let members = self.members_in(class, sought);
                    found.hits.extend(members.members().cloned().map(Hit::Declared));
                }
                _ => {}
            }
        }
        declared.sort_unstable();
        declared.dedup();
        self.settle(declared, sought).or_else(|| found)
    }

    /// A name that nothing in sight declares. A header can count on what its includers see, and a
    /// call can reach what is declared where the model does not see it.
    pub(super) fn undeclared(&mut self, levels: &[Level], sought: Sought<'a>) -> Meaning {
        let Sought { file, name, .. } = sought;
        let outside = |binder: &mut Self| Hit::Value(binder.intern(Type::Foreign(name))).into();
        if self.rules(file).packages != Packages::Included || self.world.is_prelude(file) {
            return self.in_prelude(sought).or_else(|| outside(self));
        }
        let Some(all) = self.declared_anywhere(file, name) else { return Meaning::unknown() };
        let (mut near, mut loose, mut has_members) = (Vec::new(), Vec::new(), false);
        for decl in all {
            match self.holder_of_declaration(decl) {
                Holder::Namespace(_) if !self.is_sought(decl, sought) => {}
                Holder::Namespace(namespace) => {
                    let is_around = levels.iter().any(|it| it.namespace == namespace);
                    near.extend(
                        (is_around && self.is_seen_by_an_includer(file, decl)).then_some(decl),
                    );
                    loose.extend((decl.file == file || self.is_linkable(decl)).then_some(decl));
                }
                Holder::Class(_) => has_members = true,
                Holder::Local => {}
            }
        }
        self.settle(near, sought).or_else(|| self.in_prelude(sought)).or_else(|| {
            match self.settle(loose, sought) {
                found if found.is_found() => Meaning { is_open: true, ..found },
                _ if sought.is_qualifier && sought.space == Space::Type => {
                    Hit::Value(self.intern(Type::Module(file, name.into()))).into()
                }
                // A macro can put its argument after a dot.
                _ if has_members
                    && !sought.is_called
                    && sought.space != Space::Type
                    && sought.space != Space::Macro =>
                {
                    Meaning::unknown()
                }
                _ => outside(self),
            }
        })
    }

    /// Whether a declaration is of a kind that the name can mean.
    pub(super) fn is_sought(&mut self, decl: Decl, sought: Sought<'a>) -> bool {
        let declaration = self.declaration(decl);
        let counts = self.rules(sought.file).packages == Packages::Namespaces;
        let has_its_arity = !counts || declaration.type_parameters.len() == sought.type_arguments;
        match declaration.kind {
            Kind::Macro => {
                sought.is_called
                    || sought.space == Space::Macro
                    || declaration.parameters.is_empty()
                    // The grammar is shown `API(int)` without its arguments.
                    || (sought.space == Space::Type && !sought.name.contains(char::is_lowercase))
            }
            _ if sought.space == Space::Macro => false,
            Kind::Extension | Kind::Namespace | Kind::Shape => false,
            Kind::Alias => true,
            _ if is_type(declaration.kind) => has_its_arity && !(counts && sought.is_called),
            _ if sought.space == Space::Type => false,
            Kind::Function => has_its_arity || sought.type_arguments == 0,
            _ => has_its_arity,
        }
    }

    /// What the declarations of one name that a look-up has met come to.
    pub(super) fn settle(&mut self, mut all: Vec<Decl>, sought: Sought<'a>) -> Meaning {
        if all.iter().any(|&it| !is_type(self.declaration(it).kind)) {
            // A function hides the struct of its name.
            all.retain(|&it| !is_type(self.declaration(it).kind));
        } else if !all.is_empty() {
            all = self.defining(all, sought);
        }
        let hits = all.into_iter().map(|it| Hit::Declared(Member::plain(it))).collect();
        Meaning { hits, ..Meaning::default() }
    }

    /// In `Color.Red`, beside a property `Color` of that type, the member tells which is meant.
    fn or_its_type(
        &mut self,
        found: Meaning,
        place: (ScopeId, u32),
        (sought, member): (Sought<'a>, &'a str),
    ) -> Meaning {
        let [Hit::Declared(Member { decl, .. })] = found.hits[..] else { return found };
        let (symbols, variable) = (self.file(decl.file), self.declaration(decl));
        let written = variable.annotation.and_then(|it| symbols[it].name());
        if !variable.kind.is_variable() || written != Some(variable.name) {
            return found;
        }
        let named = self.simple_name(place, Sought { space: Space::Type, ..sought });
        let instance = self.denote(&named, &[]);
        let members = self.members_in(instance, Sought::plain(sought.file, member, Space::Any));
        let members = Vec::from_iter(members.declarations().map(|it| self.declaration(it)));
        let unbound = members.iter().filter(|it| it.is(Flag::Unbound) || is_type(it.kind)).count();
        match unbound {
            0 if named.members().any(|it| !self.world.is_prelude(it.decl.file))
                || !members.is_empty() =>
            {
                found
            }
            _ if unbound > 0 && unbound == members.len() => named,
            _ => Meaning { is_open: true, ..found },
        }
    }
}

pub(super) fn is_type(kind: Kind) -> bool {
    kind.has_instances() || matches!(kind, Kind::TypeAlias | Kind::TypeParameter)
}

fn joined(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.into() } else { format!("{namespace}.{name}") }
}
