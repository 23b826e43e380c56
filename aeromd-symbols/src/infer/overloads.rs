//! Overloads that differ in their types: they are inherited, and a call means the most specific one that it fits.

use aeromd_parse::symbols::{CALL, Declaration, ExprId, Flag, Kind, Space};

use super::meaning::{Hit, Meaning, Member};
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::world::{Decl, FileId};

/// Whether a value of one type can be passed for another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    /// Only by boxing or as one of many, which the compiler tries last.
    Loosely,
    Perhaps,
    Yes,
}

impl<'a> Binder<'a> {
    /// The methods of one name, with those of the bases that are not overridden.
    pub(super) fn methods(&mut self, receiver: Ty, name: &'a str) -> Meaning {
        let mut found = self.member(receiver, name, Space::Value);
        let Some(first) = found.members().next().cloned() else { return found };
        for ancestor in self.ancestors(receiver) {
            let Type::Instance(decl, _) = self.shape(ancestor) else { continue };
            let (symbols, members) =
                (self.file(decl.file), self.declaration(decl).members.unwrap_or_default());
            if symbols.name(name).is_none_or(|it| symbols.declared(members, it).is_empty()) {
                continue;
            }
            let nearer: Vec<_> = found.members().cloned().collect();
            for method in self.member(ancestor, name, Space::Value).members() {
                let is_inherited = !self.declaration(method.decl).is(Flag::Private);
                if is_inherited && !nearer.iter().any(|it| self.have_same_parameters(it, method)) {
                    found
                        .hits
                        .push(Hit::Declared(Member { receiver: first.receiver, ..method.clone() }));
                }
            }
        }
        // Overloads are called as one function, which needs the type arguments of them all.
        if found.members().any(|it| it.arguments != first.arguments)
            && !matches!(self.shape(receiver), Type::Union(_))
        {
            let all: Vec<_> = found.members().flat_map(|it| it.arguments.to_vec()).collect();
            if let Some(Hit::Declared(first)) = found.hits.first_mut() {
                first.arguments = all.into();
            }
        }
        found
    }

    /// What a receiver's type inherits from.
    fn ancestors(&mut self, receiver: Ty) -> Vec<Ty> {
        let instance = match self.shape(receiver) {
            Type::Class(instance) => instance,
            Type::Super(class) => self.own_instance(class),
            _ => self.widen(receiver, self.home).unwrap_or(receiver),
        };
        let Type::Instance(decl, arguments) = self.shape(instance) else { return Vec::new() };
        self.lineage(decl).iter().skip(1).map(|&it| self.substitute(it, &arguments)).collect()
    }

    /// Whether a member takes the place of one of its name in a base.
    pub(super) fn overrides(&mut self, member: Decl, base: Decl) -> bool {
        let is_open = |it: &Declaration| it.kind == Kind::Function && !it.is(Flag::Private);
        is_open(self.declaration(member))
            && is_open(self.declaration(base))
            && self.have_same_parameters(&Member::plain(member), &Member::plain(base))
    }

    /// Whether one method would override the other. A type that is not known matches any.
    fn have_same_parameters(&mut self, one: &Member, other: &Member) -> bool {
        let (ours, theirs) = (self.wanted_types(one), self.wanted_types(other));
        ours.len() == theirs.len()
            && ours.into_iter().zip(theirs).all(|(a, b)| {
                let is_vague = |it| matches!(self.shape(it), Type::Unknown | Type::Parameter(_));
                is_vague(a) || is_vague(b) || self.are_one_class(a, b)
            })
    }

    fn wanted_types(&mut self, function: &Member) -> Vec<Ty> {
        let (parameters, _) = self.parameters(function);
        parameters.into_iter().map(|it| self.wanted_by(it, function)).collect()
    }

    fn are_one_class(&self, a: Ty, b: Ty) -> bool {
        match (self.shape(a), self.shape(b)) {
            (Type::Instance(one, ours), Type::Instance(other, theirs)) if one == other => {
                let is_array = self.standard_name(a) == Some("__Array");
                !is_array
                    || ours
                        .iter()
                        .zip(theirs.iter())
                        .all(|(a, b)| self.is_generic(b.1) || self.are_one_class(a.1, b.1))
            }
            (Type::External(_) | Type::Parameter(_), _) => a == b,
            _ => false,
        }
    }

    /// Which of some overloads a call can mean. None of them, if its arguments fit none.
    pub(super) fn most_specific(
        &mut self,
        overloads: &[&Member],
        file: FileId,
        arguments: &[ExprId],
    ) -> Vec<bool> {
        let given: Vec<_> =
            arguments.iter().map(|&it| self.evaluate(file, it, Mode::Value)).collect();
        let fits: Vec<_> = overloads.iter().map(|it| self.fit_of_call(it, &given)).collect();
        let mut is_beaten = |(fit, wanted): &(Fit, Vec<Ty>)| {
            fits.iter()
                .filter(|other| other.0 == Fit::Yes && (*fit != Fit::Yes || other.1 != *wanted))
                .any(|(_, better)| {
                    let mut each = given.iter().zip(better).zip(wanted);
                    *fit == Fit::Loosely
                        || each.all(|((&given, &better), &wanted)| {
                            self.are_one_class(given, better)
                                || self.fit(better, wanted) == Fit::Yes
                        })
                })
        };
        let kept: Vec<_> = fits.iter().map(|it| it.0 != Fit::No && !is_beaten(it)).collect();
        if kept.contains(&true) { kept } else { fits.iter().map(|it| it.0 != Fit::No).collect() }
    }

    /// Keeps the methods that a call can mean.
    pub(super) fn choose_methods(
        &mut self,
        meaning: &mut Meaning,
        file: FileId,
        arguments: &[ExprId],
    ) {
        let methods: Vec<_> = meaning.members().collect();
        let Some(receiver) = methods.first().map(|it| it.receiver) else { return };
        if methods.len() < meaning.hits.len() || methods.iter().any(|it| it.receiver != receiver) {
            return;
        }
        let mut ancestors = self.ancestors(receiver.unwrap_or_default()).into_iter();
        let has_more = ancestors.any(|it| !matches!(self.shape(it), Type::Instance(it, _) if !self.world.is_prelude(it.file)));
        let is_of_object = ["toString", "equals", "hashCode", "wait", "clone"]
            .contains(&self.name_of(methods[0].decl));
        if methods.len() == 1 && !has_more && !is_of_object {
            return;
        }
        // A name that is overloaded here can have further overloads in a base from outside.
        let given: Vec<_> =
            arguments.iter().map(|&it| self.evaluate(file, it, Mode::Value)).collect();
        let is_foreign = self
            .ancestors(receiver.unwrap_or_default())
            .iter()
            .any(|&it| !matches!(self.shape(it), Type::Instance(..)));
        let is_in_doubt = is_foreign
            && methods.len() > 1
            && methods.iter().all(|it| self.fit_of_call(it, &given).0 != Fit::Yes);
        let mut kept = self.most_specific(&methods, file, arguments).into_iter();
        if kept.as_slice().contains(&true) {
            meaning.hits.retain(|_| kept.next() == Some(true));
            meaning.is_open |= is_in_doubt;
        } else if has_more || is_of_object {
            meaning.hits = vec![Hit::Outside];
        }
    }

    /// How well arguments fit a method, and the type that it wants of each.
    fn fit_of_call(&mut self, function: &Member, given: &[Ty]) -> (Fit, Vec<Ty>) {
        let (mut wanted, (parameters, _)) =
            (self.wanted_types(function), self.parameters(function));
        let is_implied = self.declaration(function.decl).is(Flag::Implied);
        let rest = wanted
            .last()
            .copied()
            .filter(|_| parameters.last().is_some_and(|&it| self.declaration(it).is(Flag::Rest)));
        let mut fit = match rest {
            None if given.len() == wanted.len() => Fit::Yes,
            None if is_implied => Fit::Loosely,
            Some(element) if given.len() + 1 >= wanted.len() => {
                let is_array = given.len() == wanted.len()
                    && given.last().is_some_and(|&last| {
                        last == Ty::UNKNOWN || self.standard_name(last) == Some("__Array")
                    });
                wanted.resize(given.len() - usize::from(is_array), element);
                if is_array { Fit::Perhaps } else { Fit::Loosely }
            }
            _ => return (Fit::No, wanted),
        };
        for (&given, &wanted) in given.iter().zip(&wanted) {
            fit = fit.min(self.fit(given, wanted));
        }
        (fit, wanted)
    }

    fn fit(&mut self, given: Ty, wanted: Ty) -> Fit {
        let is_primitive =
            |it| self.standard_name(it).is_some_and(|it| it.starts_with("__") && it != "__Array");
        let (is_boxed, is_unboxed) = (
            is_primitive(given) && !is_primitive(wanted),
            is_primitive(wanted) && !is_primitive(given),
        );
        let takes_any = self.standard_name(wanted) == Some("Object")
            || matches!(self.shape(wanted), Type::External("Object"))
            || matches!(self.shape(wanted), Type::Parameter(it) if self.declaration(it).bases.is_empty() && self.declaration(it).kind == Kind::TypeParameter);
        match (self.shape(given), self.shape(wanted)) {
            (Type::Unknown | Type::Union(_) | Type::Intersection(_), _) | (_, Type::Unknown) => {
                Fit::Perhaps
            }
            (Type::Nothing, _) => {
                if is_unboxed {
                    Fit::No
                } else {
                    Fit::Yes
                }
            }
            (Type::Function { overloads, .. }, Type::Instance(decl, _)) => {
                self.fit_of_function(&overloads, (wanted, decl))
            }
            (Type::Function { .. } | Type::Class(_), _) => Fit::Perhaps,
            (_, Type::Instance(decl, _)) if is_boxed && !takes_any => {
                let is_box = self.declaration(decl).kind == Kind::Interface
                    || BOXES.contains(&self.name_of(decl));
                if is_box { Fit::Loosely } else { Fit::No }
            }
            _ if is_boxed => Fit::Loosely,
            _ if takes_any || given == wanted => Fit::Yes,
            (Type::Parameter(_), _) => {
                let bound = self.widen(given, self.home).unwrap_or_default();
                self.nested(|it| it.fit(bound, wanted)).unwrap_or(Fit::Perhaps)
            }
            (Type::External(name), _) if is_unboxed => {
                if BOXES.contains(&name) {
                    Fit::Loosely
                } else {
                    Fit::No
                }
            }
            (Type::Instance(own, _), _) if is_unboxed => {
                if BOXES.contains(&self.name_of(own)) {
                    Fit::Loosely
                } else {
                    Fit::No
                }
            }
            (Type::Instance(own, ours), Type::Instance(decl, theirs))
                if own == decl && self.standard_name(given) == Some("__Array") =>
            {
                let Some((a, b)) = ours.first().zip(theirs.first()) else { return Fit::Perhaps };
                match self.nested(|it| it.fit(a.1, b.1)) {
                    Some(Fit::No | Fit::Loosely) => Fit::No,
                    _ if a.1 == b.1 => Fit::Yes,
                    _ => Fit::Perhaps,
                }
            }
            (Type::Instance(..), Type::Instance(decl, _))
                if self.as_instance_of(given, decl).is_some() =>
            {
                Fit::Yes
            }
            // Nothing from outside inherits from the workspace, or from a final class.
            (Type::External(_) | Type::Instance(..), Type::Instance(decl, _)) => {
                let is_final =
                    matches!(self.standard_name(wanted), Some("String" | "Class" | "__Array"));
                let is_closed = !self.world.is_prelude(decl.file)
                    && !self.ancestors(given).contains(&Ty::UNKNOWN);
                if is_final || is_closed { Fit::No } else { Fit::Perhaps }
            }
            (Type::Instance(own, _), Type::External(name)) => {
                let ancestors = self.ancestors(given);
                let is_own = |it: &Ty| matches!(self.shape(*it), Type::Instance(it, _) if !self.world.is_prelude(it.file));
                match self.standard_name(given) {
                    _ if ancestors.contains(&wanted) => Fit::Yes,
                    Some("String" | "__Array") if name != "Serializable" => Fit::No,
                    _ if !self.world.is_prelude(own.file) && ancestors.iter().all(is_own) => {
                        Fit::No
                    }
                    _ => Fit::Perhaps,
                }
            }
            _ => Fit::Perhaps,
        }
    }

    /// A lambda needs an interface whose method has as many parameters.
    fn fit_of_function(&mut self, overloads: &[Decl], (wanted, interface): (Ty, Decl)) -> Fit {
        let lambda =
            overloads.first().map(|&it| self.declaration(it)).filter(|it| it.is(Flag::Implied));
        let method = self
            .member(wanted, CALL, Space::Value)
            .declarations()
            .next()
            .map(|it| self.declaration(it));
        let is_unlike =
            lambda.zip(method).is_some_and(|(a, b)| a.parameters.len() != b.parameters.len());
        if is_unlike || self.declaration(interface).kind != Kind::Interface {
            Fit::No
        } else {
            Fit::Perhaps
        }
    }

    /// The name of a type of the prelude.
    fn standard_name(&self, ty: Ty) -> Option<&'a str> {
        let Type::Instance(decl, _) = self.shape(ty) else { return None };
        let prelude = self.world.is_prelude(decl.file).then(|| self.rules(decl.file).prelude())?;
        Some(&prelude[prelude[decl.id].name])
    }
}

#[rustfmt::skip]
const BOXES: &[&str] = &["Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Number", "Object", "Short"];
