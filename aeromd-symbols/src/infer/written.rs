//! The types that names stand for, with their type arguments.

use std::rc::Rc;

use aeromd_parse::symbols::{Expr, ExprId, Kind, Space};

use super::meaning::{Hit, Meaning, Member};
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::world::{Decl, FileId};

/// A type argument, with its name if it is given by name.
pub(super) type TypeArgument<'a> = (Option<&'a str>, Ty);

impl<'a> Binder<'a> {
    pub(super) fn type_arguments(
        &mut self,
        file: FileId,
        written: &[ExprId],
    ) -> Vec<TypeArgument<'a>> {
        let symbols = self.file(file);
        let argument = |&expression: &ExprId| match symbols[expression] {
            Expr::Named { name, value } => {
                (Some(&*symbols[name]), self.evaluate(file, value, Mode::Type))
            }
            _ => (None, self.evaluate(file, expression, Mode::Type)),
        };
        written.iter().map(argument).collect()
    }

    /// The type that a name stands for in an annotation.
    pub(super) fn denote(&mut self, meaning: &Meaning, arguments: &[TypeArgument<'a>]) -> Ty {
        let mut types = Vec::new();
        let mut merged = None;
        for hit in &meaning.hits {
            types.push(match hit {
                Hit::Declared(member) if self.rules(member.decl.file).merges_declarations => {
                    // The first of the parts of a type stands for them all.
                    let has_instances = self.declaration(member.decl).kind.has_instances();
                    if has_instances && merged.replace(member.decl.file) == Some(member.decl.file) {
                        continue;
                    }
                    self.denote_declared(member, arguments)
                }
                Hit::Declared(member) => self.denote_declared(member, arguments),
                Hit::Value(ty) => self.instance_of(*ty, arguments),
                Hit::Outside => Ty::UNKNOWN,
            });
        }
        self.combine(meaning, types)
    }

    /// The type of a name from those of its declarations.
    pub(super) fn combine(&mut self, meaning: &Meaning, mut types: Vec<Ty>) -> Ty {
        let mut scopes = meaning.declarations().map(|it| (it.file, self.declaration(it).scope));
        let first = scopes.next().filter(|&first| scopes.all(|it| it == first));
        if first.is_some_and(|it| self.rules(it.0).merges_declarations)
            && !meaning.is_open
            && !meaning.hits.contains(&Hit::Outside)
        {
            let is_one_receiver = meaning
                .members()
                .all(|it| Some(it.receiver) == meaning.members().next().map(|it| it.receiver));
            if is_one_receiver {
                return self.intersection(types);
            }
        }
        types.extend((meaning.is_open || !meaning.is_found()).then_some(Ty::UNKNOWN));
        self.union(types)
    }

    /// What a value stands for as a type: for a class, its instances.
    pub(super) fn instance_of(&mut self, value: Ty, arguments: &[TypeArgument<'a>]) -> Ty {
        self.for_each_choice(value, |binder, value| match binder.shape(value) {
            // A wrapper from outside can hand on the members of what it holds.
            Type::Foreign(_) if arguments.iter().any(|it| !binder.is_foreign(it.1)) => Ty::UNKNOWN,
            Type::Foreign(name) => binder.intern(Type::External(name)),
            Type::Module(..) | Type::Scope(..) | Type::Library | Type::Nothing => value,
            Type::Class(instance) => instance,
            Type::Tuple(parts) => {
                let instances: Vec<_> =
                    parts.iter().map(|&it| binder.instance_of(it, &[])).collect();
                binder.union(instances)
            }
            _ => binder.nested(|it| it.constructed(value)).unwrap_or_default(),
        })
    }

    fn is_foreign(&self, ty: Ty) -> bool {
        match self.shape(ty) {
            Type::Instance(decl, arguments) => {
                self.world.is_prelude(decl.file) && arguments.iter().all(|it| self.is_foreign(it.1))
            }
            shape => matches!(shape, Type::External(_) | Type::Nothing),
        }
    }

    fn denote_declared(&mut self, member: &Member, arguments: &[TypeArgument<'a>]) -> Ty {
        let (decl, declaration) = (member.decl, self.declaration(member.decl));
        let meant = match declaration.kind {
            kind if kind.has_instances() => {
                let parameters = self.type_parameters(decl);
                let arguments = self.match_arguments(decl, &parameters, arguments);
                return self.intern(Type::Instance(decl, arguments.into()));
            }
            Kind::Variant => {
                let holder = self.owner(decl).unwrap_or(decl);
                return self.intern(Type::Instance(holder, Rc::default()));
            }
            Kind::Namespace => return self.namespace(decl),
            Kind::TypeParameter => self.intern(Type::Parameter(decl)),
            Kind::TypeAlias => {
                self.evaluate(decl.file, declaration.annotation.unwrap_or_default(), Mode::Type)
            }
            Kind::Variable | Kind::Field if declaration.annotation.is_none() => {
                self.look_inside(decl.file);
                let value = declaration.value.unwrap_or_default();
                // `List = list` hands its arguments on.
                if !arguments.is_empty() && self.file(decl.file)[value].name().is_some() {
                    let class = self.meaning(decl.file, value, Space::Type);
                    return self.nested(|it| it.denote(&class, arguments)).unwrap_or_default();
                }
                self.evaluate(decl.file, value, Mode::Type)
            }
            _ => return Ty::UNKNOWN,
        };
        let mut parameters = self.type_parameters(decl).to_vec();
        if parameters.is_empty() && !arguments.is_empty() {
            self.parameters_in(meant, &mut parameters);
        }
        let given = self.match_arguments(decl, &parameters, arguments);
        let meant = self.substitute(meant, &given);
        self.substitute(meant, &member.arguments)
    }

    pub(super) fn namespace(&mut self, decl: Decl) -> Ty {
        let declaration = self.declaration(decl);
        match declaration.members {
            Some(scope) => self.intern(Type::Scope(decl.file, scope)),
            None => self.evaluate(decl.file, declaration.value.unwrap_or_default(), Mode::Value),
        }
    }

    /// A function with the type arguments that are written after it.
    pub(super) fn specialize(&mut self, function: Ty, file: FileId, written: &[ExprId]) -> Ty {
        let Type::Function { overloads, arguments, receiver } = self.shape(function) else {
            return function;
        };
        let (written, mut all) = (self.type_arguments(file, written), Vec::new());
        for &overload in overloads.iter() {
            let parameters = self.type_parameters(overload);
            let given = self.match_arguments(
                overload,
                &parameters[..parameters.len().min(written.len())],
                &written,
            );
            all.extend(
                self.compose(&given, &arguments, false).iter().filter(|it| it.1 != Ty::UNKNOWN),
            );
        }
        all.extend(arguments.iter());
        self.intern(Type::Function { overloads, arguments: all.into(), receiver })
    }

    /// Pairs parameters with the written arguments, or with their defaults.
    pub(super) fn match_arguments(
        &mut self,
        owner: Decl,
        parameters: &[Decl],
        written: &[TypeArgument<'a>],
    ) -> Vec<(Decl, Ty)> {
        let mut positional = written.iter().filter(|it| it.0.is_none());
        let mut matched = Vec::new();
        for &parameter in parameters {
            let name = Some(self.name_of(parameter));
            let given =
                written.iter().find(|it| it.0 == name).or_else(|| positional.next()).map(|it| it.1);
            let is_function = self.declaration(owner).kind == Kind::Function;
            let default =
                self.declaration(parameter).value.filter(|_| given.is_none() || is_function).map(
                    |default| {
                        let default = self.evaluate(parameter.file, default, Mode::Type);
                        self.substitute(default, &matched)
                    },
                );
            let ty = given.map(|given| self.fill(given, default.unwrap_or_default())).or(default);
            matched.extend(ty.map(|ty| (parameter, ty)));
        }
        matched
    }

    /// Those that it declares, then its associated types. Without any, those that its bases name.
    pub(super) fn type_parameters(&mut self, decl: Decl) -> Rc<[Decl]> {
        let find = |binder: &mut Self| {
            let (symbols, declaration) = (binder.file(decl.file), binder.declaration(decl));
            let members = declaration
                .members
                .filter(|_| declaration.kind == Kind::Trait)
                .map_or(&[][..], |it| symbols.members(it));
            let associated = members.iter().filter(|&&id| symbols[id].kind == Kind::TypeParameter);
            let mut found: Vec<_> = declaration
                .type_parameters
                .iter()
                .chain(associated)
                .map(|&id| decl.beside(id))
                .collect();
            if found.is_empty()
                && declaration.kind == Kind::Class
                && !binder.rules(decl.file).has_spaces
            {
                found = binder.parameters_of_bases(decl);
            }
            found.into()
        };
        self.remember(|it| &mut it.generics, decl, Rc::default, find).unwrap_or_default()
    }

    /// `Generic[K, V]` names them all and comes last, so the last base with the most decides.
    fn parameters_of_bases(&mut self, class: Decl) -> Vec<Decl> {
        let (symbols, mut best) = (self.file(class.file), Vec::new());
        for &base in &symbols[class.id].bases {
            let Expr::Apply { arguments, .. } = &symbols[base] else { continue };
            let mut found = Vec::new();
            for (_, argument) in self.type_arguments(class.file, arguments) {
                self.parameters_in(argument, &mut found);
            }
            if found.len() >= best.len() {
                best = found;
            }
        }
        best
    }

    /// An instance of a type of the standard library.
    pub(super) fn standard(&mut self, file: FileId, name: &'a str, arguments: &[Ty]) -> Ty {
        let found = self.exported(self.world.prelude(file), name, Space::Type);
        let arguments: Vec<_> = arguments.iter().map(|&it| (None, it)).collect();
        if found.is_found() {
            self.denote(&found, &arguments)
        } else {
            self.intern(Type::External(name))
        }
    }
}
