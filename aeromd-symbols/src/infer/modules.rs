//! Looks names up in modules, through their globs and their submodules.

use std::sync::Arc;

use aeromd_parse::symbols::{DEFAULT, ExprId, Flag, Kind, ScopeId, Space, WHOLE};

use super::meaning::{Hit, Meaning};
use super::types::Type;
use super::{Binder, Mode};
use crate::languages::Packages;
use crate::world::{FileId, Module, Question};

impl<'a> Binder<'a> {
    pub(super) fn module(&mut self, file: FileId, spelling: &str) -> Module {
        let (spelling, module) = self.world.module(file, spelling);
        self.asked.insert(Question::Module(file, spelling));
        module
    }

    /// A name of the module that `file` spells like this.
    pub(crate) fn module_member(
        &mut self,
        file: FileId,
        spelling: &Arc<str>,
        name: &'a str,
        space: Space,
    ) -> Meaning {
        if self.rules(file).packages != Packages::None {
            return self.package_member(file, spelling, name);
        }
        let (module, rules) = (self.module(file, spelling), self.rules(file));
        if module.is_external() && rules.is_library(spelling) {
            return self.library_member(file, name, space);
        }
        let mut meaning = Meaning { is_open: module.files().is_empty(), ..Meaning::default() };
        for &target in module.files() {
            meaning.add(self.exported(target, name, space));
        }
        if meaning.is_found() {
            return meaning;
        }
        if let Some(inner) = rules.submodule.map(|spell| spell(spelling, name)) {
            match self.module(file, &inner) {
                Module::Files(_) => {
                    return Hit::Value(self.intern(Type::Module(file, inner.into()))).into();
                }
                Module::Unknown => meaning.is_open = true,
                Module::External | Module::Missing => {}
            }
        }
        if module.is_external() {
            Hit::Value(self.intern(Type::Foreign(name))).into()
        } else {
            meaning
        }
    }

    /// The file of the module that an expression names, if it names just one.
    pub(crate) fn module_file(&mut self, file: FileId, expression: ExprId) -> Option<FileId> {
        let module = self.evaluate(file, expression, Mode::Type);
        match self.shape(module) {
            Type::Module(file, spelling) => self.module(file, &spelling).files().first().copied(),
            Type::Scope(file, _) if !self.world.is_prelude(file) => Some(file),
            _ => None,
        }
    }

    /// The scopes of the modules that an expression names, in the workspace.
    pub(crate) fn modules_named(
        &mut self,
        file: FileId,
        expression: ExprId,
    ) -> Vec<(FileId, ScopeId)> {
        let module = self.patiently(|it| it.evaluate(file, expression, Mode::Type));
        let mut found = Vec::new();
        for &choice in self.choices(module).iter() {
            match self.shape(choice) {
                Type::Module(file, spelling) => {
                    let module = self.module(file, &spelling);
                    found.extend(module.files().iter().map(|&it| (it, self.file(it).exports)));
                }
                Type::Scope(file, scope) if !self.world.is_prelude(file) => {
                    found.push((file, scope))
                }
                _ => {}
            }
        }
        found
    }

    pub(super) fn library_member(&mut self, file: FileId, name: &'a str, space: Space) -> Meaning {
        let known = self.exported(self.world.prelude(file), name, space);
        let rest =
            if name.starts_with(char::is_lowercase) { Type::Library } else { Type::Foreign(name) };
        if known.is_found() { known } else { Hit::Value(self.intern(rest)).into() }
    }

    /// What a file gives to one that imports this name.
    pub(crate) fn exported(&mut self, file: FileId, name: &'a str, space: Space) -> Meaning {
        let symbols = self.file(file);
        let own = self.in_scope(file, symbols.exports, name, space);
        if own.is_found() {
            return own;
        }
        let whole = symbols.name(WHOLE).map_or(&[][..], |it| symbols.declared(symbols.exports, it));
        let is_common_js = symbols[symbols.exports].is_open;
        match (name, whole) {
            (WHOLE, []) => Hit::Value(self.intern(Type::Scope(file, symbols.exports))).into(),
            (DEFAULT, []) if is_common_js && own.is_open && symbols.exports != ScopeId::TOP => {
                Hit::Value(self.intern(Type::Scope(file, symbols.exports))).into()
            }
            (WHOLE, _) | (_, []) => own,
            (DEFAULT, _) => self.declared(file, whole, space),
            _ => {
                let whole = self.declared(file, whole, Space::Value);
                let whole = self.type_of(&whole);
                own.or_else(|| self.member(whole, name, space))
            }
        }
    }

    /// A name of one scope, its own or one of its globs'.
    pub(crate) fn in_scope(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: &'a str,
        space: Space,
    ) -> Meaning {
        let symbols = self.file(file);
        let ids = symbols.name(name).map_or(&[][..], |name| symbols.declared(scope, name));
        let own = self.declared(file, ids, space);
        if !own.is_absent() {
            return own;
        }
        let is_passed_on = symbols.exports == ScopeId::TOP || !matches!(name, DEFAULT | WHOLE);
        let mut found = if is_passed_on { self.globbed(file, scope, name, space) } else { own };
        found.is_open |= symbols[scope].is_open && !found.is_found();
        found
    }

    pub(super) fn globbed(
        &mut self,
        file: FileId,
        scope: ScopeId,
        name: &'a str,
        space: Space,
    ) -> Meaning {
        let globs = &self.file(file)[scope].globs;
        if globs.is_empty() {
            return Meaning::default();
        }
        let is_indexed = self.rules(file).packages == Packages::None
            && scope == self.file(file).exports
            && !matches!(name, DEFAULT | WHOLE);
        let search = |binder: &mut Self| {
            let mut all = Meaning::default();
            let places = if globs.len() > 1 && is_indexed {
                binder.asked.insert(Question::Givers(file, name.into()));
                binder.world.givers(file, name, binder.task)
            } else {
                Vec::from_iter(0..globs.len())
            };
            if !binder.can_afford(places.len()) {
                return Meaning::unknown();
            }
            for glob in places.into_iter().filter_map(|it| globs.get(it).copied()) {
                all.add(binder.through_glob(file, glob, name, space));
            }
            // The language refuses or overrules a name that two globs give, so one that is found counts.
            all.is_open &= !all.is_found();
            let mut is_private = |hit: &Hit| matches!(hit, Hit::Declared(it) if binder.declaration(it.decl).is(Flag::Private));
            if !all.hits.iter().all(&mut is_private) {
                all.hits.retain(|hit| !is_private(hit));
            }
            all
        };
        let key = (file, scope, name, space);
        self.remember(|it| &mut it.globs, key, Meaning::default, search)
            .unwrap_or_else(Meaning::unknown)
    }

    fn through_glob(&mut self, file: FileId, glob: ExprId, name: &'a str, space: Space) -> Meaning {
        let (source, mut found) = (self.evaluate(file, glob, Mode::Type), Meaning::default());
        for &choice in self.choices(source).iter() {
            match self.shape(choice) {
                Type::Module(file, spelling) => {
                    let module = self.module(file, &spelling);
                    found.is_open |= module.files().is_empty();
                    module
                        .files()
                        .iter()
                        .for_each(|&target| found.add(self.exported(target, name, space)));
                }
                Type::Scope(file, scope) => found.add(self.in_scope(file, scope, name, space)),
                Type::Instance(decl, _) if self.declaration(decl).kind == Kind::Enum => {
                    let members = self.declaration(decl).members.unwrap_or_default();
                    found.add(self.in_scope(decl.file, members, name, space));
                }
                _ => found.is_open = true,
            }
        }
        found
    }
}
