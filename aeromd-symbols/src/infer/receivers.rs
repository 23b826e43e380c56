//! Looks members up where namespaces span files: in a type and its bases, and then among the
//! extension methods that are in scope.

use aeromd_parse::symbols::{ExprId, Flag, Kind, ScopeId, Space};

use super::meaning::{Hit, Meaning, Member};
use super::members::is_marker;
use super::namespaces::{Sought, is_type};
use super::overloads::Fit;
use super::types::{Arguments, Ty, Type};
use super::{Binder, MOST_DECLARATIONS};
use crate::languages::Packages;
use crate::world::{Decl, FileId};

/// A smart pointer can hold another so many times.
const MOST_ARROWS: usize = 4;

impl<'a> Binder<'a> {
    pub(super) fn through_receiver(
        &mut self,
        receiver: Ty,
        sought: Sought<'a>,
        call: Option<(ExprId, ScopeId)>,
    ) -> Meaning {
        let shape = self.shape(receiver);
        let mut own = match &shape {
            Type::Module(_, namespace) => self.in_module(namespace, sought),
            // What a macro declares is not known either, and can be of any type.
            Type::Foreign(_)
                if self.rules(sought.file).packages == Packages::Included
                    && sought.space != Space::Type =>
            {
                Meaning::unknown()
            }
            Type::Foreign(_) => Hit::Value(self.intern(Type::Foreign(sought.name))).into(),
            _ => self.members_in(receiver, sought),
        };
        let is_applicable = call.is_none_or(|it| self.keep_applicable(&mut own, sought.file, it.0));
        let is_ours = own.declarations().any(|it| !self.world.is_prelude(it.file));
        if is_ours && is_applicable {
            return own;
        }
        if self.rules(sought.file).packages == Packages::Included {
            return self.or_beside(own, receiver, sought);
        }
        // A struct that can be null has the members of `Nullable`.
        if own.is_absent() && matches!(sought.name, "Value" | "GetValueOrDefault" | "HasValue") {
            return if sought.name == "Value" {
                Meaning::of_value(receiver)
            } else {
                Hit::Outside.into()
            };
        }
        let mut methods = if matches!(shape, Type::Class(_)) {
            Vec::new()
        } else {
            self.in_sight(sought.file, sought.name)
        };
        methods.retain(|&it| self.is_extension(it) && self.is_sought(it, sought));
        let added = match call {
            _ if methods.is_empty() => Meaning::default(),
            Some(call) if !matches!(shape, Type::Module(..)) => {
                self.extension_methods(receiver, &methods, sought.file, call)
            }
            _ => return Meaning { is_open: own.is_absent() || own.is_open, ..own },
        };
        if !added.is_found() {
            // A base from outside can have the overload that fits.
            let leaves = is_ours && self.holders(receiver).iter().any(|it| !self.is_own_type(it.0));
            own.hits.extend(leaves.then_some(Hit::Outside));
            return own;
        }
        // What the library has wins, and one that only some builds have is there to fill in for it.
        let fills_in = added.declarations().all(|it| self.declaration(it).branch.is_some());
        let is_sure = added.members().all(|it| self.receiver_fit(it) == Fit::Yes);
        let has_a_rival = own.is_found()
            && !is_ours
            && (fills_in || !is_sure || (is_applicable && own.members().next().is_some()));
        let mut found = Meaning { is_open: own.is_open && !is_sure, ..added };
        found.hits.extend(own.hits.into_iter().filter(|_| has_a_rival));
        found
    }

    /// The constants of a plain enum are declared beside it, and a macro can stand for a member.
    fn or_beside(&mut self, own: Meaning, receiver: Ty, sought: Sought<'a>) -> Meaning {
        if own.members().next().is_some() {
            return own;
        }
        let mut found = self.in_sight(sought.file, sought.name);
        let is_of_a_type = matches!(self.shape(receiver), Type::Class(_));
        found.retain(|&it| match self.declaration(it).kind {
            Kind::Macro => self.is_sought(it, sought),
            Kind::Variant if is_of_a_type => {
                let around = self.holders(receiver).first().map(|it| self.shape(it.0));
                matches!(around, Some(Type::Instance(holder, _)) if holder.file == it.file
                    && self.declaration(holder).span.bytes().contains(&self.declaration(it).span.bytes().start))
            }
            _ => false,
        });
        self.settle(found, sought).or_else(|| own)
    }

    fn is_own_type(&self, ty: Ty) -> bool {
        matches!(self.shape(ty), Type::Instance(it, _) if !self.world.is_prelude(it.file))
    }

    /// The types whose members a receiver has, nearest first, each with what its arguments stand for.
    fn holders(&mut self, receiver: Ty) -> Vec<(Ty, Arguments)> {
        let found = self.nested(|binder| match binder.shape(receiver) {
            Type::Instance(decl, arguments) => binder.lineage(decl).iter().map(|&it| (it, arguments.clone())).collect(),
            Type::Class(instance) => binder.holders(instance),
            Type::Super(class) => {
                let (own, parts) = (binder.own_instance(class), binder.parts(class));
                let mut all = binder.holders(own);
                all.retain(|it| !matches!(binder.shape(it.0), Type::Instance(decl, _) if parts.contains(&decl)));
                all
            }
            Type::Intersection(parts) => parts.iter().flat_map(|&it| binder.holders(it)).collect(),
            _ if let Some(wider) = binder.widen(receiver, binder.home) => binder.holders(wider),
            Type::Nothing | Type::Union(_) => vec![(Ty::UNKNOWN, Arguments::default())],
            _ => vec![(receiver, Arguments::default())],
        });
        found.unwrap_or_else(|| vec![(Ty::UNKNOWN, Arguments::default())])
    }

    /// The members of one name. Where overloads are inherited, it has those of all the bases.
    pub(super) fn members_in(&mut self, receiver: Ty, sought: Sought<'a>) -> Meaning {
        let (mut found, mut leaves) = (Meaning::default(), false);
        let inherits_overloads = self.rules(sought.file).packages == Packages::Namespaces;
        let mut holders = self.holders(receiver);
        let root = self.standard(sought.file, self.rules(sought.file).root, &[]);
        holders.extend(inherits_overloads.then(|| (root, Arguments::default())));
        let (mut first, mut is_open) = (None, false);
        for (holder, given) in holders {
            let Type::Instance(decl, own) = self.shape(holder) else {
                (leaves, is_open) =
                    (leaves || holder != Ty::UNKNOWN, is_open || holder == Ty::UNKNOWN);
                continue;
            };
            let (symbols, class) = (self.file(decl.file), self.declaration(decl));
            let (is_prelude, first) =
                (self.world.is_prelude(decl.file), *first.get_or_insert(class));
            // A class does not inherit the members of its interfaces.
            let is_passed_over = class.kind == Kind::Extension
                || (class.kind == Kind::Interface
                    && first.kind != Kind::Interface
                    && !is_prelude
                    && !self.is_bounded(receiver));
            let Some(scope) = class.members.filter(|_| !is_passed_over) else {
                is_open |= class.members.is_none();
                continue;
            };
            let ids = symbols.name(sought.name).map_or(&[][..], |it| symbols.declared(scope, it));
            let mut here =
                Vec::from_iter(ids.iter().take(MOST_DECLARATIONS * 2).map(|&id| decl.beside(id)));
            here.retain(|&it| {
                let member = &symbols[it.id];
                let is_hidden = member.is(Flag::Explicit)
                    || (member.kind == Kind::Function
                        && (member.name == class.name
                            || (found.is_found() && is_prelude && !sought.is_called)))
                    || (member.kind != Kind::Function && found.is_found())
                    || (member.is(Flag::Private)
                        && decl.file != sought.file
                        && !class.is(Flag::Partial));
                !is_hidden && self.is_sought(it, sought) && self.can_be_used(it, sought)
            });
            if here.is_empty() {
                leaves |= is_prelude && !is_marker(symbols, scope);
                is_open |= symbols[scope].is_open;
                continue;
            }
            let arguments = self.compose(&own, &[&given[..], &[(decl, receiver)]].concat(), true);
            let (aliases, here): (Vec<_>, Vec<_>) =
                here.into_iter().partition(|it| symbols[it.id].kind == Kind::Alias);
            for mut member in self.settle(here, sought).members().cloned() {
                let is_unbound = self.declaration(member.decl).is(Flag::Unbound);
                let has_a_class = is_unbound && !matches!(self.shape(receiver), Type::Class(_));
                member.receiver = Some(if has_a_class && self.is_extension(member.decl) {
                    self.class_of(receiver)
                } else {
                    receiver
                });
                found.hits.push(Hit::Declared(Member { arguments: arguments.clone(), ..member }));
            }
            found.add(self.declared(
                decl.file,
                &Vec::from_iter(aliases.iter().map(|it| it.id)),
                Space::Any,
            ));
            if !inherits_overloads
                || found.declarations().any(|it| self.declaration(it).kind != Kind::Function)
            {
                break;
            }
        }
        match (found.is_found(), is_open, leaves) {
            (false, true, _) => Meaning::unknown(),
            (false, _, true) => Hit::Outside.into(),
            _ => found,
        }
    }

    fn is_bounded(&mut self, receiver: Ty) -> bool {
        matches!(self.shape(receiver), Type::Parameter(it) if self.declaration(it).kind == Kind::TypeParameter)
    }

    /// A call passes over a member that cannot be called, as `items.Count()` does the property.
    fn can_be_used(&mut self, member: Decl, sought: Sought<'a>) -> bool {
        let kind = self.declaration(member).kind;
        if !sought.is_called
            || !kind.is_variable()
            || self.rules(member.file).packages != Packages::Namespaces
        {
            return true;
        }
        let ty = self.variable(member);
        !matches!(self.shape(ty), Type::Instance(it, _) if !self.declaration(it).is(Flag::Callable) && self.name_of(it) != "Delegate")
    }

    /// Keeps the functions that a call can mean, and says whether its arguments fit any.
    pub(super) fn keep_applicable(
        &mut self,
        found: &mut Meaning,
        file: FileId,
        call: ExprId,
    ) -> bool {
        let all = found.clone();
        let functions = Vec::from_iter(
            all.members().filter(|it| self.declaration(it.decl).kind == Kind::Function),
        );
        if functions.is_empty() {
            return true;
        }
        let arguments = self.parts_of_call(file, call).2.arguments;
        // An heir's method that fits wins over its base's, however well that one does.
        let own = Vec::from_iter(
            functions.iter().copied().filter(|it| !self.world.is_prelude(it.decl.file)),
        );
        let fits_own = own.len() < functions.len()
            && self.most_specific(&own, file, arguments).contains(&true);
        let considered = if fits_own { &own } else { &functions };
        let fits = self.most_specific(considered, file, arguments);
        let mut kept = Vec::<&Member>::new();
        for (&function, _) in considered.iter().zip(fits).filter(|it| it.1) {
            let owner = self.owner(function.decl);
            let is_overridden = kept.iter().any(|it| {
                let is_nearer = self.owner(it.decl) != owner
                    && it.receiver.is_some()
                    && !self.is_extension(it.decl);
                is_nearer && self.have_same_parameters(it, function)
            });
            kept.extend((!is_overridden).then_some(function));
        }
        if kept.is_empty() {
            return false;
        }
        found.hits.retain(|hit| !matches!(hit, Hit::Declared(it) if functions.contains(&it) && !kept.contains(&it)));
        // Overloads are called as one function, which needs the type arguments of them all.
        if let (Some(Hit::Declared(first)), true) = (found.hits.first_mut(), kept.len() > 1) {
            first.arguments = kept.iter().flat_map(|it| it.arguments.to_vec()).collect();
        }
        true
    }

    fn is_extension(&mut self, function: Decl) -> bool {
        let declaration = self.declaration(function);
        let first = declaration.parameters.first().filter(|_| !is_type(declaration.kind));
        first.is_some_and(|&it| self.declaration(function.beside(it)).is(Flag::Receiver))
    }

    /// The type that an extension method is for.
    fn wanted_receiver_of(&mut self, method: &Member) -> Ty {
        self.parameters(method).1.map_or(Ty::UNKNOWN, |it| self.wanted_by(it, method))
    }

    fn receiver_fit(&mut self, method: &Member) -> Fit {
        let (given, wanted) =
            (method.receiver.unwrap_or_default(), self.wanted_receiver_of(method));
        match (self.shape(given), self.fit(given, wanted)) {
            (Type::Foreign(_), _) if self.is_own_type(wanted) => Fit::No,
            (_, Fit::Loosely) if self.is_own_type(wanted) => Fit::No,
            (_, Fit::Loosely) => Fit::Yes,
            (_, fit) => fit,
        }
    }

    /// The nearest of some extension methods that are in scope and that a call fits.
    fn extension_methods(
        &mut self,
        receiver: Ty,
        methods: &[Decl],
        file: FileId,
        (call, scope): (ExprId, ScopeId),
    ) -> Meaning {
        let mut usable = Vec::new();
        for &decl in methods {
            let method = Member { receiver: Some(receiver), ..Member::plain(decl) };
            if self.receiver_fit(&method) != Fit::No {
                usable.push((self.file(decl.file).namespace(self.declaration(decl).scope), method));
            }
        }
        for level in self.levels(file, scope).into_iter().filter(|_| !usable.is_empty()) {
            let imported = level.scope.map(|it| self.imported(file, it)).unwrap_or_default();
            for holders in [vec![self.intern(Type::Module(file, level.namespace.into()))], imported]
            {
                let mut is_in_scope = |(namespace, method): &&(String, Member)| {
                    holders.iter().any(|&holder| match self.shape(holder) {
                        Type::Module(_, imported) => *imported == **namespace,
                        Type::Instance(class, _) => self
                            .owner(method.decl)
                            .is_some_and(|it| self.parts(class).contains(&it)),
                        _ => false,
                    })
                };
                let hits = usable
                    .iter()
                    .filter(&mut is_in_scope)
                    .map(|it| Hit::Declared(it.1.clone()))
                    .collect();
                let mut found = Meaning { hits, ..Meaning::default() };
                if found.is_found() && self.keep_applicable(&mut found, file, call) {
                    return self.for_the_nearest_type(found);
                }
            }
        }
        Meaning::default()
    }

    /// Drops each extension method that is for a base of what another one is for.
    fn for_the_nearest_type(&mut self, mut found: Meaning) -> Meaning {
        let all = Vec::from_iter(
            found.members().map(|it| (self.receiver_fit(it), self.wanted_receiver_of(it))),
        );
        let mut is_beaten = |&(_, wanted): &(Fit, Ty)| {
            let mut sure = all.iter().filter(|it| it.0 == Fit::Yes);
            sure.any(|&(_, other)| {
                self.fit(other, wanted) == Fit::Yes && self.fit(wanted, other) != Fit::Yes
            })
        };
        let mut beaten = Vec::from_iter(all.iter().map(&mut is_beaten)).into_iter();
        found.hits.retain(|_| beaten.next() != Some(true));
        found
    }

    /// What `->` reaches from a pointer, plain or smart.
    pub(super) fn pointee(&mut self, mut pointer: Ty) -> Ty {
        for _ in 0..MOST_ARROWS {
            match self.shape(pointer) {
                Type::Instance(_, arguments)
                    if self.standard_name(pointer) == Some("__Pointer") =>
                {
                    return arguments.first().map_or(Ty::UNKNOWN, |it| it.1);
                }
                // A type from outside can be a pointer only to another from there.
                Type::External(_) => return pointer,
                _ => {}
            }
            let arrow =
                self.members_in(pointer, Sought::plain(self.home, "operator->", Space::Value));
            let arrow = self.type_of(&arrow);
            pointer = self.call_plainly(arrow, false);
        }
        Ty::UNKNOWN
    }
}
