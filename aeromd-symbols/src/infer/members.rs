//! Looks members up on types.

use aeromd_parse::symbols::{
    DeclId, ELEMENT, Expr, ExprId, FileSymbols, Flag, Kind, ScopeId, Space,
};

use super::meaning::{Hit, Meaning};
use super::types::{Arguments, Ty, Type};
use super::{Binder, MOST_DECLARATIONS, Mode};
use crate::world::{Decl, FileId};

/// A member that is sought, and what it is sought on.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) name: &'a str,
    pub(super) space: Space,
    /// The type that the code has, of which the present one can be a bound or a base.
    receiver: Ty,
    is_static: bool,
}

impl<'a> Binder<'a> {
    pub(super) fn member(&mut self, receiver: Ty, name: &'a str, space: Space) -> Meaning {
        self.search(receiver, Search { name, space, receiver, is_static: false })
    }

    /// The member of a class, as a page names it: `Cart.add`.
    pub(crate) fn member_of(&mut self, holder: &Meaning, name: &'a str) -> Meaning {
        let holder = self.denote(holder, &[]);
        let holder = self.class_of(holder);
        self.member(holder, name, Space::Any)
    }

    fn search(&mut self, ty: Ty, search: Search<'a>) -> Meaning {
        self.nested(|binder| binder.search_shape(ty, search)).unwrap_or_else(Meaning::unknown)
    }

    fn search_shape(&mut self, ty: Ty, search: Search<'a>) -> Meaning {
        let Search { name, space, receiver, .. } = search;
        match self.shape(ty) {
            Type::Unknown | Type::Nothing => Meaning::unknown(),
            Type::External(_) => self.added_anywhere(ty, search).or_else(|| Hit::Outside.into()),
            Type::Foreign(owner) => {
                let instance = self.intern(Type::External(owner));
                self.added_anywhere(instance, search)
                    .or_else(|| Hit::Value(self.intern(Type::Foreign(name))).into())
            }
            Type::Library => self.library_member(self.home, name, space),
            Type::Module(file, spelling) => {
                let found = self.module_member(file, &spelling, name, space);
                self.or_macro(found, file, search)
            }
            Type::Scope(file, scope) if scope == self.file(file).exports => {
                let found = self.exported(file, name, space);
                self.or_macro(found, file, search)
            }
            Type::Scope(file, scope) => self.in_scope(file, scope, name, space),
            Type::Class(instance) => {
                self.search(instance, Search { receiver: instance, is_static: true, ..search })
            }
            Type::Union(parts) => {
                let mut all = Meaning::default();
                for &part in parts.iter() {
                    all.add(self.search(
                        part,
                        Search { receiver: if ty == receiver { part } else { receiver }, ..search },
                    ));
                }
                all
            }
            Type::Intersection(parts) => {
                let mut fallback = Meaning::default();
                for &part in parts.iter() {
                    let found = self.search(part, search);
                    if found.is_found() && !found.hits.contains(&Hit::Outside) {
                        return found;
                    }
                    fallback.add(found);
                }
                fallback
            }
            Type::Tuple(parts) if let Ok(place) = name.parse::<usize>() => {
                Meaning::of_value(parts.get(place).copied().unwrap_or_default())
            }
            Type::Instance(decl, arguments) => self.search_instance(ty, (decl, &arguments), search),
            Type::Super(class) => {
                let (lineage, receiver) =
                    (self.lineage(class), self.intern(Type::Parameter(class)));
                self.search_lineage(
                    lineage.get(1..).unwrap_or_default(),
                    (class, &[]),
                    Search { receiver, ..search },
                )
            }
            Type::Function { overloads, .. } => {
                let lineage = overloads.first().map(|&it| (it, self.lineage(it)));
                let added = lineage.map(|(function, lineage)| {
                    self.search_lineage(&lineage[1..], (function, &[]), search)
                });
                added.unwrap_or_default().or_else(|| self.search_root(search))
            }
            Type::Parameter(_) | Type::Lookup(..) | Type::Tuple(_) => {
                let wider = self.widen(ty, self.home).unwrap_or_default();
                // A bound tells only a part of what a type is.
                let found = self.search(wider, search);
                found.or_else(|| self.search_root(search))
            }
        }
    }

    fn or_macro(&mut self, found: Meaning, file: FileId, search: Search<'a>) -> Meaning {
        let can_be_macro =
            matches!(search.space, Space::Macro | Space::Any) && self.rules(file).names_packages;
        if can_be_macro { found.or_else(|| self.unscoped_macro(file, search.name)) } else { found }
    }

    /// What is known of a type that is no instance: a parameter's bound, or a tuple as a list.
    pub(super) fn widen(&mut self, ty: Ty, file: FileId) -> Option<Ty> {
        match self.shape(ty) {
            Type::Parameter(decl) if self.declaration(decl).kind == Kind::TypeParameter => {
                let bounds = self.declaration(decl).bases.iter();
                let bounds = bounds.map(|&it| self.evaluate(decl.file, it, Mode::Type)).collect();
                Some(self.intersection(bounds))
            }
            Type::Parameter(class) => Some(self.own_instance(class)),
            Type::Lookup(of, name) => {
                let of = self.nested(|binder| binder.widen(of, file))??;
                Some(self.look_up(of, name))
            }
            Type::Tuple(parts) => {
                let element = self.union(parts.iter().copied());
                Some(self.standard(file, self.rules(file).list, &[element]))
            }
            _ => None,
        }
    }

    fn search_instance(
        &mut self,
        ty: Ty,
        (decl, arguments): (Decl, &[(Decl, Ty)]),
        search: Search<'a>,
    ) -> Meaning {
        // Its own members come first, so that its bases can name them.
        let own = self.search_lineage(&[ty], (decl, &[]), search);
        if own.members().next().is_some() {
            return own;
        }
        let (lineage, rules) = (self.lineage(decl), self.rules(decl.file));
        let inherited = self.search_lineage(&lineage, (decl, arguments), search);
        if inherited.is_found() && !inherited.hits.contains(&Hit::Outside) {
            return inherited;
        }
        if let Some(target) =
            rules.dereferenced.filter(|_| search.space != Space::Type && !search.is_static)
        {
            let target = self.search_lineage(
                &lineage,
                (decl, arguments),
                Search { name: target, space: Space::Type, ..search },
            );
            if target.members().next().is_some() {
                let target = self.denote(&target, &[]);
                let found = self.search(target, Search { receiver: target, ..search });
                if !found.is_absent() && !found.hits.contains(&Hit::Outside) {
                    return found;
                }
            }
        }
        let added = self.added_anywhere(ty, search).or_else(|| self.search_root(search));
        if added.is_found() {
            return added;
        }
        let any =
            self.search_lineage(&lineage, (decl, arguments), Search { name: ELEMENT, ..search });
        if any.members().next().is_some() && !inherited.is_found() {
            return Meaning::of_value(self.type_of(&any));
        }
        Meaning { is_open: inherited.is_open || added.is_open, ..inherited }
    }

    /// The members that every value has.
    fn search_root(&mut self, search: Search<'a>) -> Meaning {
        let root = self.standard(self.home, self.rules(self.home).root, &[]);
        let Type::Instance(decl, _) = self.shape(root) else { return Meaning::default() };
        let mut found = self.search_lineage(&[root], (decl, &[]), search);
        found.hits.retain(|hit| *hit != Hit::Outside);
        found
    }

    /// Searches the lineage of `class`, which has these arguments.
    pub(super) fn search_lineage(
        &mut self,
        lineage: &[Ty],
        (class, arguments): (Decl, &[(Decl, Ty)]),
        search: Search<'a>,
    ) -> Meaning {
        if !self.can_afford(lineage.len() / 4) {
            return Meaning::unknown();
        }
        let (mut found, mut leaves) = (Meaning::default(), false);
        // Whether the extensions that have the member implement something.
        let mut tier = None;
        for &ancestor in lineage {
            let Type::Instance(decl, own) = self.shape(ancestor) else {
                // An object can spread a module.
                if matches!(self.shape(ancestor), Type::Module(..) | Type::Scope(..))
                    && !found.is_found()
                {
                    found = found.or_else(|| self.search(ancestor, search));
                    continue;
                }
                leaves |= ancestor != Ty::UNKNOWN;
                found.is_open |= ancestor == Ty::UNKNOWN && !found.is_found();
                continue;
            };
            let (symbols, declaration) = (self.file(decl.file), self.declaration(decl));
            let implements =
                (declaration.kind == Kind::Extension).then_some(!declaration.bases.is_empty());
            if found.is_found() && (tier.is_none() || tier != implements) {
                break;
            }
            let Some(members) = declaration.members else { continue };
            let ids =
                symbols.name(search.name).map_or(&[][..], |name| symbols.declared(members, name));
            if ids.len().max(found.hits.len()) > MOST_DECLARATIONS {
                return Meaning::unknown();
            }
            let fits = |id: &DeclId| symbols[*id].is(Flag::Static) == search.is_static;
            let ids: Vec<_> =
                ids.iter().copied().filter(|id| fits(id) || !ids.iter().any(fits)).collect();
            let here = self.declared(decl.file, &ids, search.space);
            if !here.is_found() {
                leaves |= self.world.is_prelude(decl.file) && !is_marker(symbols, members);
                found.is_open |= !found.is_found() && (here.is_open || symbols[members].is_open);
                continue;
            }
            let this = [(decl, search.receiver), (class, search.receiver)];
            let given = self.compose(&own, &[arguments, &this].concat(), true);
            found.is_open = self.rules(decl.file).bases_can_hide
                && (found.is_open || follows_an_external(self, lineage, ancestor));
            found.add(self.reached(here, &given, search));
            tier = implements;
        }
        if !found.is_found() && leaves && !found.is_open { Hit::Outside.into() } else { found }
    }

    /// Gives the members of a look-up their receiver and their type arguments.
    fn reached(
        &mut self,
        mut found: Meaning,
        arguments: &Arguments,
        search: Search<'a>,
    ) -> Meaning {
        let receiver =
            if search.is_static { self.class_of(search.receiver) } else { search.receiver };
        for hit in &mut found.hits {
            if let Hit::Declared(member) = hit {
                (member.arguments, member.receiver) = (arguments.clone(), Some(receiver));
            }
        }
        found
    }

    /// A field of the variant or the struct that a pattern takes `subject` for.
    pub(super) fn payload(
        &mut self,
        file: FileId,
        (subject, mut variant): (ExprId, ExprId),
        name: &'a str,
    ) -> Meaning {
        let (subject, written) =
            (self.evaluate(file, subject, Mode::Value), self.evaluate(file, variant, Mode::Type));
        if let Expr::Apply { base, .. } = self.file(file)[variant] {
            variant = base;
        }
        let Type::Instance(holder, _) = self.shape(written) else {
            return self.member(written, name, Space::Field);
        };
        let named = self.meaning(file, variant, Space::Type);
        let variant = named
            .declarations()
            .find(|&it| self.declaration(it).kind == Kind::Variant)
            .unwrap_or(holder);
        let choices = self.choices(subject);
        let instance =
            choices.iter().find_map(|&it| self.as_instance_of(it, holder)).unwrap_or(written);
        let Type::Instance(_, arguments) = self.shape(instance) else { return Meaning::unknown() };
        let owner = self.intern(Type::Instance(variant, arguments));
        self.search_lineage(
            &[owner],
            (holder, &[]),
            Search { name, space: Space::Field, receiver: instance, is_static: false },
        )
    }
}

/// A type of the prelude has more members than it lists, unless it is a mere marker, as `Generic` is.
pub(super) fn is_marker(prelude: &FileSymbols, members: ScopeId) -> bool {
    prelude.name("__marker").is_some_and(|name| !prelude.declared(members, name).is_empty())
}

/// Whether a type from outside the workspace comes before `ancestor`, and so could hide its members.
fn follows_an_external(binder: &Binder<'_>, lineage: &[Ty], ancestor: Ty) -> bool {
    lineage
        .iter()
        .take_while(|&&it| it != ancestor)
        .any(|&it| matches!(binder.shape(it), Type::External(_)))
}
