//! The types that a type inherits from, in the order in which a member is looked for.

use std::rc::Rc;

use aeromd_core::Order;
use aeromd_parse::symbols::{Flag, Kind, Space};

use rustc_hash::FxHashSet;

use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::languages::Extensions;
use crate::world::{Decl, Head};

/// A longer lineage ends in an unknown type.
const LONGEST: usize = 256;

impl Binder<'_> {
    /// An instance of a declaration whose arguments are its own parameters.
    pub(super) fn own_instance(&mut self, decl: Decl) -> Ty {
        let parameters = self.type_parameters(decl);
        let arguments =
            parameters.iter().map(|&it| (it, self.intern(Type::Parameter(it)))).collect();
        self.intern(Type::Instance(decl, arguments))
    }

    /// A declaration and all that it inherits from, in terms of its own parameters.
    pub(super) fn lineage(&mut self, decl: Decl) -> Rc<[Ty]> {
        let unknown = || Rc::from([Ty::UNKNOWN]);
        self.remember(|it| &mut it.lineages, decl, unknown, |it| it.linearize(decl))
            .unwrap_or_else(unknown)
    }

    fn linearize(&mut self, decl: Decl) -> Rc<[Ty]> {
        let own = self.own_instance(decl);
        let mut lineage = vec![own];
        lineage.extend(self.further_parts(decl, own).unwrap_or_else(|| vec![Ty::UNKNOWN]));
        for part in lineage.clone() {
            let Type::Instance(part, arguments) = self.shape(part) else { continue };
            for &base in &self.declaration(part).bases {
                let base = self.evaluate(part.file, base, Mode::Type);
                let base = self.substitute(base, &arguments);
                self.inherit(base, &mut lineage);
            }
        }
        // A class comes after all that inherit from it, as in Python's order.
        let (mut seen, mut kept) = (FxHashSet::from_iter([decl]), Vec::new());
        for &ancestor in lineage[1..].iter().rev() {
            match self.shape(ancestor) {
                Type::Instance(it, _) if !seen.insert(it) => continue,
                Type::Instance(..) => {}
                _ if kept.contains(&ancestor) => continue,
                _ => {}
            }
            kept.push(ancestor);
        }
        self.semantics(decl.file).order_ancestors(self, decl, &mut kept);
        let cut = (kept.len() > LONGEST).then_some(Ty::UNKNOWN);
        [own].into_iter().chain(kept.into_iter().rev().take(LONGEST)).chain(cut).collect()
    }

    fn inherit(&mut self, base: Ty, lineage: &mut Vec<Ty>) {
        match self.shape(base) {
            Type::Instance(decl, arguments) => {
                lineage.push(base);
                let further = self.lineage(decl);
                if !self.can_afford(further.len()) {
                    return lineage.push(Ty::UNKNOWN);
                }
                let is_whole =
                    matches!(further.first().map(|&it| self.shape(it)), Some(Type::Instance(..)));
                lineage.extend(
                    further[usize::from(is_whole)..]
                        .iter()
                        .map(|&it| self.substitute(it, &arguments)),
                );
            }
            Type::Intersection(parts) => parts.iter().for_each(|&part| self.inherit(part, lineage)),
            Type::External(_) | Type::Module(..) | Type::Scope(..) => lineage.push(base),
            Type::Nothing | Type::Function { .. } => {}
            _ => lineage.push(Ty::UNKNOWN),
        }
    }

    /// The declarations that merge with one, and its extensions: first those that implement nothing.
    fn further_parts(&mut self, decl: Decl, own: Ty) -> Option<Vec<Ty>> {
        let (symbols, rules, declaration) =
            (self.file(decl.file), self.rules(decl.file), self.declaration(decl));
        if matches!(declaration.kind, Kind::Shape | Kind::Extension)
            || declaration.is(Flag::Implied)
        {
            return Some(Vec::new());
        }
        let beside =
            symbols.declared(declaration.scope, declaration.name).iter().map(|&id| decl.beside(id));
        let mut namesakes: Vec<_> = beside.collect();
        if rules.packages.has_namespaces() {
            namesakes =
                if declaration.is(Flag::Partial) { self.parts(decl).to_vec() } else { Vec::new() };
        } else if rules.extensions != Extensions::Beside && !self.world.is_prelude(decl.file) {
            namesakes = self.declared_as(Head::Type, decl.file, &symbols[declaration.name])?;
        }
        self.can_afford(namesakes.len()).then_some(())?;
        let folder = |it: Decl| self.world.file(it.file).path.split().0;
        let is_near = |it: Decl| it.file == decl.file || folder(it) == folder(decl);
        namesakes
            .retain(|&it| it != decl && (rules.extensions != Extensions::InPackage || is_near(it)));
        namesakes.order_by_key(|&it| !self.declaration(it).bases.is_empty());

        let part = |other: Decl| match self.declaration(other).kind {
            Kind::Extension => self.extending(other, own),
            kind if kind.has_instances()
                && (rules.merges_declarations || declaration.is(Flag::Partial)) =>
            {
                let own = self.shape(own);
                let arguments =
                    self.type_parameters(other).iter().copied().zip(own.parts()).collect();
                Some(self.intern(Type::Instance(other, arguments)))
            }
            _ => None,
        };
        Some(namesakes.into_iter().filter_map(part).collect())
    }

    /// The type that an extension adds to.
    pub(super) fn extended(&mut self, extension: Decl) -> Ty {
        let target = self.declaration(extension).annotation.unwrap_or_default();
        self.evaluate(extension.file, target, Mode::Type)
    }

    /// An extension with its arguments, if it is one of this type.
    pub(super) fn extending(&mut self, extension: Decl, ty: Ty) -> Option<Ty> {
        let target = self.extended(extension);
        match (self.shape(target), self.shape(ty)) {
            (Type::Instance(a, _), Type::Instance(b, _)) if a == b => {}
            (Type::External(a), Type::External(b)) if a == b => {}
            _ => return None,
        }
        let mut arguments = Vec::new();
        self.unify(target, ty, &mut arguments);
        Some(self.intern(Type::Instance(extension, arguments.into())))
    }

    /// A type as an instance of one of its ancestors.
    pub(super) fn as_instance_of(&mut self, ty: Ty, ancestor: Decl) -> Option<Ty> {
        match self.shape(ty) {
            Type::Instance(decl, _) if decl == ancestor => Some(ty),
            Type::Instance(decl, arguments) => {
                let lineage = self.lineage(decl);
                let found = lineage.iter().find(
                    |&&it| matches!(self.shape(it), Type::Instance(decl, _) if decl == ancestor),
                );
                Some(self.substitute(*found?, &arguments))
            }
            Type::Intersection(parts) => {
                parts.iter().find_map(|&part| self.as_instance_of(part, ancestor))
            }
            _ => {
                let wider = self.widen(ty, ancestor.file)?;
                self.nested(|binder| binder.as_instance_of(wider, ancestor))?
            }
        }
    }

    /// The types, in the workspace, that a type or an extension inherits from.
    pub(crate) fn supertypes(&mut self, decl: Decl) -> Vec<Decl> {
        let lineage = self.lineage(decl);
        let declarations = lineage.iter().filter_map(|&ty| match self.shape(ty) {
            Type::Instance(it, _) if it != decl && !self.world.is_prelude(it.file) => Some(it),
            _ => None,
        });
        declarations.collect()
    }

    /// The members that a member overrides or implements, nearest first.
    pub(crate) fn overridden(&mut self, member: Decl) -> Vec<Decl> {
        self.semantics(member.file).overridden(self, member)
    }

    /// The members of the same name in the bases of a member's type, nearest first.
    pub(crate) fn inherited_namesakes(&mut self, member: Decl) -> Vec<Decl> {
        let Some(owner) = self.owner(member) else { return Vec::new() };
        let (name, mut found) = (self.name_of(member), Vec::new());
        let is_partial = self.declaration(owner).is(Flag::Partial);
        for base in self.supertypes(owner) {
            if is_partial && self.parts(owner).contains(&base) {
                continue;
            }
            let declaration = self.declaration(base);
            if let Some(members) =
                declaration.members.filter(|_| declaration.kind != Kind::Extension)
            {
                found.extend(self.in_scope(base.file, members, name, Space::Any).declarations());
            }
        }
        // An object that is written in place implements the type that is wanted of it.
        if let Some(expected) = self.declaration(owner).expected {
            let wanted = self.evaluate(owner.file, expected, Mode::Value);
            found.extend(self.member(wanted, name, Space::Value).declarations());
        }
        found.retain(|&it| it != member && !self.world.is_prelude(it.file));
        if self.semantics(member.file).overloads_by_type() {
            found.retain(|&it| self.overrides(member, it));
        }
        found
    }
}
