//! Matches a type that is wanted against one that is given.

use aeromd_parse::symbols::{Kind, Space};

use super::Binder;
use super::types::{Ty, Type, argument_for};
use crate::world::Decl;

/// Only so many members of an object type are matched.
const MOST_MEMBERS: usize = 8;

impl Binder<'_> {
    /// Adds what the type parameters in `wanted` must be, for it to be `given`.
    pub(super) fn unify(&mut self, wanted: Ty, given: Ty, inferred: &mut Vec<(Decl, Ty)>) {
        if self.is_generic(wanted) && given != Ty::NOTHING {
            self.nested(|binder| binder.unify_shapes(wanted, given, inferred));
        }
    }

    fn unify_shapes(&mut self, wanted: Ty, given: Ty, inferred: &mut Vec<(Decl, Ty)>) {
        match (self.shape(wanted), self.shape(given)) {
            (Type::Parameter(parameter), _)
                if self.declaration(parameter).kind == Kind::TypeParameter =>
            {
                match inferred.iter_mut().find(|it| it.0 == parameter) {
                    Some(known) => known.1 = if known.1 == Ty::UNKNOWN { given } else { known.1 },
                    None => inferred.push((parameter, given)),
                }
            }
            (Type::Union(parts), _) => {
                let (bare, wrapped): (Vec<_>, Vec<_>) =
                    parts.iter().partition(|&&it| matches!(self.shape(it), Type::Parameter(_)));
                let known = |inferred: &[(Decl, Ty)]| {
                    inferred.iter().filter(|it| it.1 != Ty::UNKNOWN).count()
                };
                let before = known(inferred);
                wrapped.into_iter().for_each(|part| self.unify(part, given, inferred));
                if known(inferred) == before {
                    bare.into_iter().for_each(|part| self.unify(part, given, inferred));
                }
            }
            (Type::Intersection(parts), _) => {
                parts.iter().for_each(|&part| self.unify(part, given, inferred))
            }
            (Type::Class(instance), _) => {
                let given = self.instance_of(given, &[]);
                self.unify(instance, given, inferred);
            }
            (_, Type::Union(parts)) => {
                parts.iter().for_each(|&part| self.unify(wanted, part, inferred))
            }
            (Type::Tuple(parts), Type::Tuple(others)) => {
                parts
                    .iter()
                    .zip(others.iter())
                    .for_each(|(&part, &other)| self.unify(part, other, inferred));
            }
            (Type::Function { .. }, _) => self.unify_results(wanted, given, false, inferred),
            (Type::Instance(decl, arguments), _) => {
                match self.as_instance_of(given, decl).map(|it| self.shape(it)) {
                    Some(Type::Instance(_, others)) => {
                        for &(parameter, part) in arguments.iter() {
                            self.unify(
                                part,
                                argument_for(&others, parameter).unwrap_or_default(),
                                inferred,
                            );
                        }
                    }
                    _ => self.unify_structure(wanted, decl, given, inferred),
                }
            }
            _ => {}
        }
    }

    fn unify_results(
        &mut self,
        wanted: Ty,
        given: Ty,
        is_new: bool,
        inferred: &mut Vec<(Decl, Ty)>,
    ) {
        let Some(signature) = self.signatures(wanted, is_new).into_iter().next() else { return };
        let result = self.result_of_signature(&signature);
        if self.is_generic(result) {
            let given = self.call_plainly(given, is_new);
            self.unify(result, given, inferred);
        }
    }

    /// For an interface that `given` does not name.
    fn unify_structure(
        &mut self,
        wanted: Ty,
        decl: Decl,
        given: Ty,
        inferred: &mut Vec<(Decl, Ty)>,
    ) {
        let (symbols, declaration) = (self.file(decl.file), self.declaration(decl));
        if !matches!(declaration.kind, Kind::Shape | Kind::Interface) || given == Ty::UNKNOWN {
            return;
        }
        self.unify_results(wanted, given, false, inferred);
        self.unify_results(wanted, given, true, inferred);
        let members = declaration.members.map_or(&[][..], |it| symbols.members(it));
        for &field in
            members.iter().filter(|&&it| symbols[it].kind == Kind::Field).take(MOST_MEMBERS)
        {
            let name = &*symbols[symbols[field].name];
            let (own, other) =
                (self.member(wanted, name, Space::Value), self.member(given, name, Space::Value));
            let own = self.type_of(&own);
            // Members can lead back to their holders without end, so only plain ones are followed.
            if other.is_found()
                && !matches!(self.shape(own), Type::Instance(it, _) if !self.world.is_prelude(it.file))
            {
                let other = self.type_of(&other);
                self.unify(own, other, inferred);
            }
        }
    }

    /// Whether a value of one type can be passed for another. Only a plain mismatch says no.
    pub(super) fn can_be(&mut self, given: Ty, wanted: Ty) -> bool {
        let is_nominal = |binder: &mut Self, decl: Decl| {
            matches!(binder.declaration(decl).kind, Kind::Class | Kind::Struct | Kind::Enum)
        };
        match (self.shape(given), self.shape(wanted)) {
            (Type::Union(parts), _) => parts.iter().any(|&part| self.can_be(part, wanted)),
            (_, Type::Union(parts)) => parts.iter().any(|&part| self.can_be(given, part)),
            (Type::Instance(own, _), Type::Instance(decl, _))
                if is_nominal(self, decl) && is_nominal(self, own) =>
            {
                let is_closed = |binder: &mut Self| {
                    binder
                        .lineage(own)
                        .iter()
                        .all(|&it| matches!(binder.shape(it), Type::Instance(..)))
                };
                // A protocol is met by whatever has its members.
                let is_plain = |binder: &mut Self| {
                    binder.rules(decl.file).has_spaces || binder.declaration(decl).bases.is_empty()
                };
                self.as_instance_of(given, decl).is_some() || !is_closed(self) || !is_plain(self)
            }
            (Type::Function { .. }, Type::Instance(decl, _)) => {
                !is_nominal(self, decl)
                    || !self.signatures(wanted, false).is_empty()
                    || !self.rules(decl.file).has_spaces
            }
            (Type::Instance(..), Type::Function { .. }) => {
                !self.signatures(given, false).is_empty()
            }
            (Type::Instance(..) | Type::Function { .. }, Type::Nothing) => false,
            _ => true,
        }
    }
}
