//! Structural interfaces, which a type implements by having their methods.

use std::collections::BTreeSet;

use aeromd_parse::symbols::{Flag, Kind, Space};

use super::Binder;
use super::meaning::{Hit, Member};
use super::types::{Ty, Type};
use crate::world::{Decl, Head};

impl Binder<'_> {
    /// The types that have the methods of an interface, and declare at least one of them.
    pub(crate) fn implementors(&mut self, interface: Decl) -> BTreeSet<Decl> {
        let mut found = BTreeSet::new();
        if self.is_structural(interface) {
            for method in self.patiently(|it| it.method_set(interface)) {
                let name = self.name_of(method);
                found.extend(self.types_declaring(interface, name));
            }
        }
        found.retain(|&candidate| {
            !self.is_structural(candidate)
                && self.patiently(|binder| binder.satisfies(candidate, interface))
        });
        found
    }

    /// The interfaces of the workspace whose methods a type has.
    pub(crate) fn satisfied(&mut self, ty: Decl) -> BTreeSet<Decl> {
        let mut found = BTreeSet::new();
        if !self.is_structural(ty) {
            for method in self.patiently(|it| it.method_set(ty)) {
                let name = self.name_of(method);
                found.extend(self.types_declaring(ty, name));
            }
        }
        found.retain(|&candidate| {
            self.is_structural(candidate)
                && self.patiently(|binder| binder.satisfies(ty, candidate))
        });
        found
    }

    /// The methods of interfaces that lead to a method, in its own type or in one that embeds that.
    pub(crate) fn implemented(&mut self, method: Decl) -> Vec<Decl> {
        let is_method = self.declaration(method).kind == Kind::Function;
        let Some(owner) = self.type_holding(method).filter(|_| is_method) else {
            return Vec::new();
        };
        let (name, mut found) = (self.name_of(method), Vec::new());
        let required = self.patiently(|it| it.declared_as(Head::Required, method.file, name));
        for namesake in required.unwrap_or_default() {
            let Some(interface) = self.owner(namesake).filter(|&it| it != owner) else { continue };
            let leads_there = |binder: &mut Self, ty: Decl| {
                let instance = binder.own_instance(ty);
                binder
                    .patiently(|it| it.member(instance, name, Space::Value))
                    .declarations()
                    .any(|it| it == method)
            };
            if self.patiently(|it| it.satisfies(owner, interface))
                || (self
                    .patiently(|it| it.are_alike(&Member::plain(method), &Member::plain(namesake)))
                    && self.implementors(interface).into_iter().any(|it| leads_there(self, it)))
            {
                found.push(namesake);
            }
        }
        found
    }

    fn is_structural(&mut self, decl: Decl) -> bool {
        self.declaration(decl).kind == Kind::Interface
    }

    fn types_declaring(&mut self, near: Decl, name: &str) -> Vec<Decl> {
        let namesakes = self.patiently(|it| it.declared_anywhere(near.file, name));
        namesakes.into_iter().flatten().filter_map(|it| self.type_holding(it)).collect()
    }

    pub(super) fn type_holding(&mut self, member: Decl) -> Option<Decl> {
        let owner = self.owner(member).filter(|&it| self.declaration(it).kind != Kind::Shape)?;
        if self.declaration(owner).kind != Kind::Extension {
            return Some(owner);
        }
        self.type_extended(owner)
    }

    /// The type that an extension adds members to.
    pub(crate) fn type_extended(&mut self, extension: Decl) -> Option<Decl> {
        let extended = self.patiently(|it| it.extended(extension));
        if let Type::Instance(decl, _) = self.shape(extended) { Some(decl) } else { None }
    }

    /// The methods of a type and of all that it embeds.
    fn method_set(&mut self, ty: Decl) -> Vec<Decl> {
        let mut found = Vec::new();
        for &part in self.lineage(ty).iter() {
            let Type::Instance(decl, _) = self.shape(part) else { continue };
            let symbols = self.file(decl.file);
            let members = symbols[decl.id].members.map_or(&[][..], |it| symbols.members(it)).iter();
            let methods = members.filter(|&&id| {
                let (it, name) = (&symbols[id], &symbols[symbols[id].name]);
                it.kind == Kind::Function && !it.is(Flag::Implied) && !name.starts_with("__")
            });
            found.extend(methods.map(|&id| decl.beside(id)));
        }
        found
    }

    fn satisfies(&mut self, ty: Decl, interface: Decl) -> bool {
        let instance = self.own_instance(ty);
        self.method_set(interface).into_iter().all(|wanted| {
            let name = self.name_of(wanted);
            self.member(instance, name, Space::Value).hits.iter().any(|hit| match hit {
                Hit::Declared(own) => self.are_alike(own, &Member::plain(wanted)),
                // What it embeds from outside has only exported methods to give.
                _ => name.starts_with(char::is_uppercase),
            })
        })
    }

    fn are_alike(&mut self, one: &Member, other: &Member) -> bool {
        let (ours, theirs) = (self.signature_types(one), self.signature_types(other));
        self.declaration(one.decl).kind == Kind::Function && self.can_equal(ours, theirs)
    }

    /// A tuple of a method's parameters and its result.
    fn signature_types(&mut self, method: &Member) -> Ty {
        let (mut parameters, _) = self.parameters(method);
        parameters.retain(|&it| !self.declaration(it).is(Flag::Receiver));
        let mut types: Vec<_> =
            parameters.into_iter().map(|it| self.wanted_by(it, method)).collect();
        types.push(self.result_of(method.decl));
        self.intern(Type::Tuple(types.into()))
    }

    /// Types that are unknown, generic or written in place are not compared.
    fn can_equal(&self, a: Ty, b: Ty) -> bool {
        match (self.shape(a), self.shape(b)) {
            (Type::Tuple(ours), Type::Tuple(theirs)) => {
                ours.len() == theirs.len()
                    && ours.iter().zip(theirs.iter()).all(|(&a, &b)| self.can_equal(a, b))
            }
            (Type::Nothing | Type::Tuple(_), _) | (_, Type::Nothing | Type::Tuple(_)) => a == b,
            (Type::Instance(one, ours), Type::Instance(other, theirs)) if one == other => {
                ours.iter().zip(theirs.iter()).all(|(a, b)| self.can_equal(a.1, b.1))
            }
            (Type::Unknown | Type::Union(_), _) | (_, Type::Unknown | Type::Union(_)) => true,
            _ => a == b || self.is_generic(a) || self.is_generic(b),
        }
    }
}
