//! Looks names up through scopes and aliases.

use aeromd_parse::symbols::{DeclId, Expr, ExprId, Flag, KEY, Kind, ScopeId, Space, Use};

use super::meaning::{Hit, Meaning, Member};
use super::types::Type;
use super::{Binder, MOST_DECLARATIONS, Mode};
use crate::world::{Decl, FileId, Head};

impl<'a> Binder<'a> {
    pub(crate) fn meaning(&mut self, file: FileId, expression: ExprId, space: Space) -> Meaning {
        if let Some(found) = self.semantics(file).look_up(self, file, expression, space) {
            return found;
        }
        let symbols = self.file(file);
        let name = symbols[expression].name().map_or("", |name| &*symbols[name]);
        match symbols[expression] {
            Expr::Name { scope, at, .. } => self.lexical(file, scope, (name, at), space),
            Expr::Member { receiver, .. } | Expr::Field { receiver, .. } => {
                let is_field = matches!(symbols[expression], Expr::Field { .. });
                let receiver = self.evaluate(file, receiver, Mode::Value);
                self.member(receiver, name, if is_field { Space::Field } else { space })
            }
            Expr::Path { parent, .. } => {
                let parent = self.evaluate(file, parent, Mode::Type);
                let parent = self.class_of(parent);
                self.member(parent, name, space)
            }
            Expr::Payload { subject, variant, .. } => self.payload(file, (subject, variant), name),
            Expr::Fixture { function, .. } => self.fixture(Decl { file, id: function }, name),
            Expr::Declared(id) if symbols[id].ordinal.is_some() => {
                Hit::Declared(Member::plain(Decl { file, id })).into()
            }
            Expr::Module(_) | Expr::Scope(_) if space == Space::Macro => Meaning::default(),
            _ => Meaning::of_value(self.evaluate(file, expression, Mode::Value)),
        }
    }

    /// What the key of a literal means, if it is no field or may be none.
    pub(super) fn map_key(&mut self, file: FileId, found: &Use) -> Option<Meaning> {
        let (symbols, variable) = (self.file(file), found.as_variable?);
        let Expr::Member { receiver, name } = symbols[found.expression] else { return None };
        let field = self.meaning(file, found.expression, Space::Value);
        field.members().next().is_none().then_some(())?;
        let value = self.meaning(file, variable, Space::Value);
        let mut is_variable = |decl: Decl| self.file(decl.file)[decl.id].kind.is_variable();
        value.members().any(|it| is_variable(it.decl)).then_some(())?;

        let literal = self.evaluate(file, receiver, Mode::Value);
        let has_keys = self.member(literal, KEY, Space::Value).members().next().is_some();
        // A type from outside shows no field that starts in lower case.
        let is_hidden = field.is_found() && !symbols[name].starts_with(char::is_uppercase);
        if has_keys || is_hidden { Some(value) } else { field.is_found().then(Meaning::unknown) }
    }

    fn lexical(
        &mut self,
        file: FileId,
        start: ScopeId,
        (name, at): (&'a str, u32),
        space: Space,
    ) -> Meaning {
        let symbols = self.file(file);
        let (key, mut is_open, mut is_broken) =
            (symbols.name(name).unwrap_or_default(), false, false);
        // The variables that hide the others only in some builds.
        let mut conditional = Meaning::default();
        for id in symbols.outwards(start) {
            let scope = &symbols[id];
            if conditional.is_found() && scope.function.is_none() {
                return conditional;
            }
            let is_class = scope.owner.is_some_and(|owner| symbols[owner].kind == Kind::Class);
            if is_class && scope.function != symbols[start].function {
                continue;
            }
            let all = symbols.declared(id, key);
            let visible = &all[..all
                .iter()
                .rposition(|&it| symbols[it].visible_from <= at)
                .map_or(0, |it| it + 1)];
            let shadows = |id: DeclId| symbols[id].is(Flag::Shadows) && space == Space::Value;
            let is_conditional = |id: DeclId| shadows(id) && symbols[id].is(Flag::Conditional);
            let sure = visible.iter().rposition(|&it| !is_conditional(it)).map_or(0, |it| it + 1);
            let (visible, unsure) = visible.split_at(sure);
            conditional.add(self.declared(file, unsure, space));
            let latest = visible.last().filter(|&&it| shadows(it));
            let mut own = self.declared(file, latest.map_or(visible, std::slice::from_ref), space);
            if !own.is_absent() {
                own.add(conditional);
                return own;
            }
            // An import that leads nowhere is no package, unless this is that import's own path.
            is_broken |= self.cut_at > self.depth
                && visible.iter().any(|&it| symbols[it].kind == Kind::Alias);
            let globbed = self.globbed(file, id, name, space);
            if globbed.is_found() {
                return globbed;
            }
            is_open |= globbed.is_open;
        }
        self.global(file, name, space, is_broken || (is_open && space == Space::Any))
    }

    /// What no scope of a file declares. If it `is_doubtful`, it is taken for no outside package.
    fn global(&mut self, file: FileId, name: &'a str, space: Space, is_doubtful: bool) -> Meaning {
        let prelude = self.world.prelude(file);
        if space == Space::Macro {
            return self.unscoped_macro(file, name).or_else(|| Hit::Outside.into());
        }
        let beside = self.in_package(file, name);
        if !beside.is_absent() {
            return beside;
        }
        let standard =
            if file == prelude { Meaning::default() } else { self.exported(prelude, name, space) };
        if standard.is_found() {
            return standard;
        }
        if self.rules(file).names_packages
            && space != Space::Value
            && name.starts_with(char::is_lowercase)
        {
            let package = self.module(file, name);
            if !package.files().is_empty() || (package.is_external() && !is_doubtful) {
                return Hit::Value(self.intern(Type::Module(file, name.into()))).into();
            }
        }
        match self.rules(file).globals.split(' ').any(|global| global == name) {
            true => Hit::Value(self.intern(Type::Foreign(name))).into(),
            false => Meaning::unknown(),
        }
    }

    /// A macro is in scope wherever the compiler meets it earlier, which only a build can tell.
    pub(super) fn unscoped_macro(&mut self, file: FileId, name: &str) -> Meaning {
        let Some(mut found) = self.declared_as(Head::Macro, file, name) else {
            return Meaning::unknown();
        };
        let is_own = found.iter().any(|it| it.file == file);
        found.retain(|it| !is_own || it.file == file);
        let hits: Vec<_> = found.into_iter().map(|it| Hit::Declared(Member::plain(it))).collect();
        Meaning { is_open: !is_own && !hits.is_empty(), hits, ..Meaning::default() }
    }

    /// What some declarations of one name stand for.
    pub(super) fn declared(&mut self, file: FileId, ids: &[DeclId], space: Space) -> Meaning {
        let mut meaning = Meaning::default();
        if ids.is_empty() || ids.len() > MOST_DECLARATIONS {
            return Meaning { is_open: !ids.is_empty(), ..meaning };
        }
        let (symbols, has_spaces) = (self.file(file), self.rules(file).has_spaces);
        let fitting =
            || ids.iter().copied().filter(move |&id| !has_spaces || symbols[id].is_in(space));
        let is_own = |id: DeclId| symbols[id].kind != Kind::Alias;
        // A type that is imported and a value that is declared can share a name.
        let hides_aliases = has_spaces && space != Space::Any && fitting().any(is_own);
        for id in fitting() {
            if is_own(id) {
                meaning.hits.push(Hit::Declared(Member::plain(Decl { file, id })));
            } else if !hides_aliases {
                let mut meant = self.alias(Decl { file, id }, space);
                if symbols.is_new_name(id) {
                    meant.reach_via(Decl { file, id });
                }
                meant.aliases.push(Decl { file, id });
                meaning.add(meant);
            }
        }
        meaning
    }

    pub(crate) fn alias(&mut self, alias: Decl, space: Space) -> Meaning {
        let value = self.declaration(alias).value.unwrap_or_default();
        let follow = |binder: &mut Self| binder.meaning(alias.file, value, space);
        self.remember(|it| &mut it.aliases, (alias, space), Meaning::default, follow)
            .unwrap_or_else(Meaning::unknown)
    }

    /// The fixture that a parameter of `function` names: the nearest one, but not itself.
    fn fixture(&mut self, function: Decl, name: &'a str) -> Meaning {
        let symbols = self.file(function.file);
        let scopes =
            symbols.outwards(symbols[function.id].scope).map(|scope| (function.file, scope));
        let shared = self.world.fixture_files(function.file).map(|file| (file, ScopeId::TOP));
        for (file, scope) in scopes.chain(shared) {
            let mut found = self.in_scope(file, scope, name, Space::Value);
            found.hits.retain(|hit| {
                matches!(hit, Hit::Declared(it) if it.decl != function && self.declaration(it.decl).is(Flag::Fixture))
            });
            if found.is_found() {
                return found;
            }
        }
        Meaning::unknown()
    }
}
