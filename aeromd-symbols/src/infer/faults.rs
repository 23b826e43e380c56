//! What can be wrong with a use: that its name is not there, or that its arguments do not fit.

use aeromd_core::Language;
use aeromd_parse::symbols::{DeclId, Expr, ExprId, Flag, Kind, ScopeId, Space, Use, WHOLE};

use super::calls::Passed;
use super::meaning::{Hit, Meaning, Member};
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::comparison::{Misfit, Vacancy};
use crate::languages::Packages;
use crate::world::{Decl, FileId};

/// What a name is looked for in.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    /// A module, or the scopes around the name.
    Namespace,
    /// One of the workspace's types.
    Type,
}

impl<'a> Binder<'a> {
    /// For a use with no target, how sure it is that nothing has its name. There is no vacancy
    /// where it is looked for in something unknown, or plainly leads outside.
    pub(crate) fn vacancy(&mut self, file: FileId, found: &Use) -> Option<Vacancy> {
        let (symbols, rules) = (self.file(file), self.rules(file));
        let (name, space) = (&*symbols[found.name], found.space);
        let meaning = self.meaning(file, found.expression, space);
        let (holder, is_certain) = match symbols[found.expression] {
            Expr::Name { .. } if rules.packages.has_namespaces() => {
                (Holder::Namespace, !meaning.is_open)
            }
            Expr::Name { scope, at, .. } if rules.members_are_in_scope => {
                let is_variable = space != Space::Type
                    && (name.starts_with(char::is_lowercase) || !name.contains(char::is_lowercase));
                let is_absent = self.around(file, scope, (name, at), Space::Field).is_absent();
                (Holder::Namespace, is_variable && is_absent)
            }
            Expr::Name { scope, .. } => {
                (Holder::Namespace, !meaning.is_found() && self.lacks(file, scope, name, space))
            }
            Expr::Member { receiver, .. } if let Expr::Scope(scope) = symbols[receiver] => {
                (Holder::Type, self.around(file, scope, (name, 0), Space::Value).is_absent())
            }
            Expr::Member { receiver, .. } | Expr::Field { receiver, .. } => {
                let holder = self.holder(file, receiver, Mode::Value)?;
                let is_package = holder == Holder::Namespace && rules.packages == Packages::Flat;
                (holder, meaning.is_absent() || (is_package && !meaning.is_found()))
            }
            Expr::Path { parent, .. } | Expr::Payload { variant: parent, .. } => {
                (self.holder(file, parent, Mode::Type)?, meaning.is_absent())
            }
            // A plugin can supply a fixture.
            Expr::Fixture { .. } => (Holder::Namespace, false),
            _ => return None,
        };
        // Java takes any unknown type for a library's, and Rust any unknown macro.
        let is_assumed = rules.packages == Packages::Nested
            || rules.packages.has_namespaces()
            || space == Space::Macro;
        let leads_outside = meaning.is_found() && holder == Holder::Namespace && !is_assumed;
        let is_certain = is_certain && self.cut_at != 0 && symbols.recovered_at.is_none();
        (!leads_outside).then_some(Vacancy { is_member: holder == Holder::Type, is_certain })
    }

    /// Whether it is certain that no scope around a name has it.
    fn lacks(&mut self, file: FileId, start: ScopeId, name: &'a str, space: Space) -> bool {
        let symbols = self.file(file);
        symbols.outwards(start).all(|scope| {
            let ids = symbols.name(name).map_or(&[][..], |name| symbols.declared(scope, name));
            !symbols[scope].is_open
                && (symbols[scope].owner.is_some() || self.declared(file, ids, space).is_absent())
                && self.globbed(file, scope, name, space).is_absent()
        })
    }

    fn holder(&mut self, file: FileId, expression: ExprId, mode: Mode) -> Option<Holder> {
        let ty = self.evaluate(file, expression, mode);
        self.holder_of(ty)
    }

    fn is_whole_export(&mut self, object: Decl) -> bool {
        let symbols = self.file(object.file);
        let wholes =
            symbols.name(WHOLE).map_or(&[][..], |it| symbols.declared(symbols.exports, it));
        let is_it = |&id: &DeclId| {
            symbols[id].value.is_some_and(|it| symbols[it] == Expr::Declared(object.id))
        };
        wholes.len() == symbols.members(symbols.exports).len() && wholes.iter().any(is_it)
    }

    fn holder_of(&mut self, ty: Ty) -> Option<Holder> {
        self.nested(|binder| match binder.shape(ty) {
            Type::Module(..) | Type::Scope(..) => Some(Holder::Namespace),
            Type::Class(instance) => binder.holder_of(instance),
            Type::Union(parts) | Type::Intersection(parts) => {
                parts.iter().find_map(|&part| binder.holder_of(part))
            }
            // A wrapper such as `Arc` has the members of what it holds.
            Type::Instance(decl, arguments) if binder.world.is_prelude(decl.file) => {
                let is_transparent = binder.rules(decl.file).dereferenced.is_some();
                binder.holder_of(arguments.first().filter(|_| is_transparent)?.1)
            }
            // The object in `module.exports = { total }` is its module.
            Type::Instance(decl, _) if binder.is_whole_export(decl) => Some(Holder::Namespace),
            Type::Instance(..) | Type::Parameter(_) | Type::Super(_) => Some(Holder::Type),
            _ => None,
        })?
    }

    /// Why a call certainly fits nothing that it can mean, by the number or names of its arguments.
    pub(crate) fn misfit(&mut self, file: FileId, found: &Use) -> Option<Misfit> {
        let (callee, is_new, passed) = self.parts_of_call(file, found.call?);
        let symbols = self.file(file);
        let can_be_several = |&argument: &ExprId| match symbols[argument] {
            Expr::Call { .. } => self.rules(file).spreads_results && passed.arguments.len() == 1,
            ref other => *other == Expr::Spread,
        };
        if passed.arguments.iter().any(can_be_several) || !self.counts_arguments(file) {
            return None;
        }
        let Meaning { hits, is_open, .. } = self.meaning(file, found.expression, found.space);
        if is_open || hits.iter().any(|hit| !matches!(hit, Hit::Declared(_))) {
            return None;
        }
        let callee = self.evaluate(file, callee, Mode::Value);
        let class = match self.shape(callee) {
            Type::Class(it) if let Type::Instance(class, _) = self.shape(it) => Some(class),
            Type::Function { .. } => None,
            _ => return None,
        };
        let mut first = None;
        for signature in self.signatures(callee, is_new) {
            let function = &signature.function;
            let misfit = match class {
                Some(class)
                    if function.decl == class || self.world.is_prelude(function.decl.file) =>
                {
                    self.unknown_field(class, passed)
                }
                // A decorator can give a class a constructor that hides the one that it inherits.
                Some(class)
                    if self.declaration(class).is(Flag::Wrapped)
                        && self.owner(function.decl) != Some(class) =>
                {
                    None
                }
                _ => self.misfit_of(function, passed),
            };
            first = first.or(Some(misfit?));
        }
        first
    }

    fn counts_arguments(&self, file: FileId) -> bool {
        let language = || Language::of(self.world.file(file).path.name());
        !self.world.is_prelude(file)
            && language().is_some_and(|it| !self.rules(file).lenient.contains(&it))
    }

    /// A class with no constructor takes its fields by name, if it takes anything.
    fn unknown_field(&mut self, class: Decl, passed: Passed<'a>) -> Option<Misfit> {
        let (symbols, instance) = (self.file(passed.file), self.own_instance(class));
        passed.arguments.iter().find_map(|&argument| {
            let Expr::Named { name, .. } = symbols[argument] else { return None };
            let name = &*symbols[name];
            self.member(instance, name, Space::Value)
                .is_absent()
                .then(|| Misfit::Unknown(name.into()))
        })
    }

    fn misfit_of(&mut self, function: &Member, passed: Passed<'a>) -> Option<Misfit> {
        let declaration = self.declaration(function.decl);
        let is_plain = ![Flag::Wrapped, Flag::Getter].iter().any(|&it| declaration.is(it));
        if declaration.kind != Kind::Function
            || !is_plain
            || !self.counts_arguments(function.decl.file)
        {
            return None;
        }
        let (symbols, paired) = (self.file(passed.file), self.pair(function, passed));
        if let Some(place) = paired.iter().position(Option::is_none) {
            return Some(match symbols[passed.arguments[place]] {
                Expr::Named { name, .. } => Misfit::Unknown(symbols[name].to_string()),
                _ => Misfit::TooMany(place),
            });
        }
        let (parameters, _) = self.parameters(function);
        let missing = parameters.into_iter().find(|&parameter| {
            let declaration = self.declaration(parameter);
            let is_needed = !declaration.is(Flag::Optional) && !declaration.is(Flag::Rest);
            is_needed && !paired.contains(&Some(parameter))
        })?;
        Some(Misfit::Missing(self.name_of(missing).into()))
    }
}
