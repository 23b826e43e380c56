//! Looks names up where the members of the classes around a name are in scope, inherited
//! ones too, and variables, methods and types each have names of their own.

use aeromd_parse::symbols::{DeclId, Expr, ExprId, Kind, ScopeId, Space};

use super::meaning::{Hit, Meaning};
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::world::{Decl, FileId};

/// Where methods are. Fields are in [`Space::Field`], and so are local variables here.
const METHODS: Space = Space::Value;

impl<'a> Binder<'a> {
    /// What an expression means, if it looks a name up.
    pub(crate) fn among_classes(
        &mut self,
        file: FileId,
        expression: ExprId,
        space: Space,
    ) -> Option<Meaning> {
        let symbols = self.file(file);
        let name = &*symbols[symbols[expression].name()?];
        Some(match symbols[expression] {
            Expr::Name { scope, at, .. } => {
                let variable = match space {
                    Space::Type => Meaning::default(),
                    _ => self.around(file, scope, (name, at), Space::Field),
                };
                if is_declared(&variable) {
                    variable
                } else {
                    self.type_named(file, scope, (name, at), variable)
                }
            }
            Expr::Member { receiver, .. } if let Expr::Scope(scope) = symbols[receiver] => {
                let found = self.around(file, scope, (name, 0), METHODS);
                if found.is_found() { found } else { Meaning::unknown() }
            }
            Expr::Member { receiver, .. } => {
                let receiver = self.evaluate(file, receiver, Mode::Value);
                self.member_in(receiver, name, METHODS)
            }
            Expr::Field { receiver, .. } => {
                let receiver = self.evaluate(file, receiver, Mode::Value);
                let field = self.member(receiver, name, Space::Field);
                if is_declared(&field) {
                    return Some(field);
                }
                Some(self.member(receiver, name, Space::Type)).filter(is_declared).unwrap_or(field)
            }
            Expr::Path { parent, .. } => {
                let parent = self.evaluate(file, parent, Mode::Type);
                let parent = self.class_of(parent);
                self.member_in(parent, name, space)
            }
            Expr::Payload { subject, variant, .. } => {
                let subject = self.evaluate(file, subject, Mode::Value);
                let is_enum = matches!(self.shape(subject), Type::Instance(it, _) if self.declaration(it).kind == Kind::Enum);
                if is_enum {
                    self.member(subject, name, Space::Field)
                } else {
                    self.meaning(file, variant, space)
                }
            }
            _ => return None,
        })
    }

    /// A type, or the first part of a package's name. `variable` is what else it could be.
    fn type_named(
        &mut self,
        file: FileId,
        scope: ScopeId,
        (name, at): (&'a str, u32),
        variable: Meaning,
    ) -> Meaning {
        let near = self.around(file, scope, (name, at), Space::Type);
        if is_declared(&near) || near.hits.iter().any(|it| *it != Hit::Outside) {
            return near;
        }
        let (prelude, is_open) = (self.world.prelude(file), near.is_open || variable.is_open);
        let found =
            self.in_package(file, name).or_else(|| self.exported(prelude, name, Space::Type));
        let is_capital = !name.starts_with(char::is_lowercase);
        // Constants are all capitals, so only such a name is likely to be hidden in an unknown base.
        let shape = match (is_capital, name.contains(char::is_lowercase)) {
            _ if found.is_found() || found.is_open => return found,
            (false, _) if ["com", "io", "java", "javax", "net", "org"].contains(&name) => {
                Type::Module(file, name.into())
            }
            (false, _) | (true, false) if is_open => return Meaning::unknown(),
            (false, _) if variable.is_found() => return variable,
            (false, _) => Type::Module(file, name.into()),
            (true, _) => Type::Foreign(name),
        };
        Hit::Value(self.intern(shape)).into()
    }

    /// Searches the scopes and the classes around a name, and then the file's imports.
    pub(super) fn around(
        &mut self,
        file: FileId,
        start: ScopeId,
        (name, at): (&'a str, u32),
        space: Space,
    ) -> Meaning {
        let symbols = self.file(file);
        let (key, mut fallback) = (symbols.name(name).unwrap_or_default(), Meaning::default());
        for scope in symbols.outwards(start) {
            let found = match symbols[scope].owner {
                Some(id) => {
                    let class = self.own_instance(Decl { file, id });
                    self.member_in(class, name, space)
                }
                None => {
                    let ids = symbols.declared(scope, key);
                    let is_local = |&&id: &&DeclId| {
                        let it = &symbols[id];
                        space == Space::Field && it.kind.is_variable() && it.visible_from <= at
                    };
                    match ids.iter().rfind(is_local) {
                        Some(local) => self.declared(file, &[*local], Space::Any),
                        None if space == METHODS && scope != ScopeId::TOP => continue,
                        None => self.declared(file, ids, space),
                    }
                }
            };
            if is_declared(&found) || (scope == ScopeId::TOP && found.is_found()) {
                // A base from outside can have a method of the same name, which would hide this one.
                let is_hidden = space == METHODS && is_declared(&found) && !fallback.is_absent();
                return Meaning { is_open: found.is_open || is_hidden, ..found };
            }
            fallback.add(found);
        }
        let mut imported = Meaning::default();
        for &glob in &symbols[ScopeId::TOP].globs {
            let holder = self.evaluate(file, glob, Mode::Type);
            match self.shape(holder) {
                Type::Module(..) => {}
                Type::External(_) => fallback.add(Hit::Outside.into()),
                _ => match self.member_in(holder, name, space) {
                    found if is_declared(&found) => imported.add(found),
                    found => fallback.add(found),
                },
            }
        }
        if imported.is_found() { imported } else { fallback }
    }

    fn member_in(&mut self, receiver: Ty, name: &'a str, space: Space) -> Meaning {
        match self.shape(receiver) {
            Type::Module(..) if space == METHODS => Meaning::unknown(),
            _ if space == METHODS => self.methods(receiver, name),
            _ => self.member(receiver, name, space),
        }
    }
}

fn is_declared(meaning: &Meaning) -> bool {
    meaning.members().next().is_some()
}
