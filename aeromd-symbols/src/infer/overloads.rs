//! Overloads that differ in their types: they are inherited, and a call means the most specific one that it fits.

use aeromd_parse::symbols::{CALL, CONVERSION, Declaration, Expr, ExprId, Flag, Kind, Space};

use super::calls::Passed;
use super::meaning::{Hit, Meaning, Member};
use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::languages::Packages;
use crate::world::{Decl, FileId};

/// Whether a value of one type can be passed for another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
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
    pub(super) fn have_same_parameters(&mut self, one: &Member, other: &Member) -> bool {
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
        arguments: &'a [ExprId],
    ) -> Vec<bool> {
        let given: Vec<_> =
            arguments.iter().map(|&it| self.evaluate(file, it, Mode::Value)).collect();
        let fits: Vec<_> = overloads
            .iter()
            .map(|it| self.fit_of_call(it, Passed { file, arguments }, &given))
            .collect();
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
        arguments: &'a [ExprId],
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
            && methods
                .iter()
                .all(|it| self.fit_of_call(it, Passed { file, arguments }, &given).0 != Fit::Yes);
        let mut kept = self.most_specific(&methods, file, arguments).into_iter();
        if kept.as_slice().contains(&true) {
            meaning.hits.retain(|_| kept.next() == Some(true));
            meaning.is_open |= is_in_doubt;
        } else if has_more || is_of_object {
            meaning.hits = vec![Hit::Outside];
        }
    }

    /// How well arguments fit a method, and the type that it wants of each.
    fn fit_of_call(
        &mut self,
        function: &Member,
        passed: Passed<'a>,
        given: &[Ty],
    ) -> (Fit, Vec<Ty>) {
        let (symbols, paired) = (self.file(passed.file), self.pair(function, passed));
        if passed.arguments.iter().any(|&it| symbols[it] == Expr::Spread) {
            return (Fit::Perhaps, Vec::new());
        }
        let parameters = Vec::from_iter(
            self.parameters(function).0.into_iter().map(|it| (it, self.declaration(it))),
        );
        let mut left_out = parameters.iter().filter(|it| !paired.contains(&Some(it.0)));
        if paired.contains(&None)
            || left_out.any(|it| !it.1.is(Flag::Optional) && !it.1.is(Flag::Rest))
        {
            let is_implied = self.declaration(function.decl).is(Flag::Implied);
            return (if is_implied { Fit::Loosely } else { Fit::No }, Vec::new());
        }
        let mut wanted =
            Vec::from_iter(paired.iter().flatten().map(|&it| self.wanted_by(it, function)));
        let mut fit = Fit::Yes;
        if parameters.last().is_some_and(|it| it.1.is(Flag::Rest)) {
            let last = given.last().copied().filter(|_| given.len() == parameters.len());
            let is_array = last.is_some_and(|it| self.could_be_an_array(it));
            wanted.truncate(wanted.len() - usize::from(is_array));
            fit = if is_array { Fit::Perhaps } else { Fit::Loosely };
        }
        for (&given, &wanted) in given.iter().zip(&wanted) {
            fit = fit.min(match self.fit(given, wanted) {
                Fit::No if self.may_convert(given, wanted) => Fit::Loosely,
                fit => fit,
            });
        }
        (fit, wanted)
    }

    fn could_be_an_array(&mut self, ty: Ty) -> bool {
        ty == Ty::UNKNOWN
            || self.standard_name(ty) == Some("__Array")
            || matches!(self.shape(ty), Type::Instance(it, _) if self.declaration(it).kind == Kind::Shape)
    }

    /// Whether a value could be turned into another type with no cast, in a language that does so.
    fn may_convert(&mut self, given: Ty, wanted: Ty) -> bool {
        if !self.rules(self.home).packages.has_namespaces() {
            return false;
        }
        let own = [given, wanted].map(|ty| match self.shape(ty) {
            Type::Instance(decl, _) if !self.world.is_prelude(decl.file) => Some(decl),
            _ => None,
        });
        let is_number = |it| {
            self.standard_name(it)
                .is_some_and(|it| it.starts_with("__") && !matches!(it, "__Array" | "__bool"))
        };
        let (numbers, is_external) =
            ([given, wanted].map(is_number), |it| matches!(self.shape(it), Type::External(_)));
        match own {
            _ if given == Ty::NOTHING => true,
            [None, None] => numbers == [true; 2] || is_external(given) || is_external(wanted),
            _ => {
                (numbers[0] && own[1].is_some_and(|it| self.declaration(it).kind == Kind::Enum))
                    || [given, wanted].into_iter().any(|it| {
                        self.member(it, CONVERSION, Space::Value).members().next().is_some()
                    })
            }
        }
    }

    pub(super) fn fit(&mut self, given: Ty, wanted: Ty) -> Fit {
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
            // What is written in place becomes what is wanted of it.
            (Type::Instance(own, _), _) if self.takes_its_type(own) => Fit::Perhaps,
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
                if let Some(base) = self.as_instance_of(given, decl) =>
            {
                if self.have_unlike_arguments(base, wanted) { Fit::No } else { Fit::Yes }
            }
            (_, Type::Parameter(parameter))
                if self.counts_type_arguments()
                    && self.declaration(parameter).kind == Kind::TypeParameter =>
            {
                let bound = self.widen(wanted, self.home).unwrap_or_default();
                self.nested(|it| it.fit(given, bound)).unwrap_or(Fit::Perhaps)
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

    fn takes_its_type(&mut self, ty: Decl) -> bool {
        let declaration = self.declaration(ty);
        declaration.kind == Kind::Shape
            || (declaration.kind == Kind::Struct && declaration.is(Flag::Implied))
    }

    /// Whether type arguments are kept when a program runs, and so tell overloads apart.
    fn counts_type_arguments(&self) -> bool {
        self.rules(self.home).packages == Packages::Namespaces
    }

    /// Whether two instances of one type have arguments of which neither can stand for the other.
    fn have_unlike_arguments(&mut self, one: Ty, other: Ty) -> bool {
        let (one, other) = (self.shape(one), self.shape(other));
        self.counts_type_arguments()
            && one.parts().zip(other.parts()).any(|(a, b)| {
                self.nested(|it| it.fit(a, b) == Fit::No && it.fit(b, a) == Fit::No)
                    .unwrap_or_default()
            })
    }

    /// A lambda needs an interface whose method has as many parameters.
    fn fit_of_function(&mut self, overloads: &[Decl], (wanted, interface): (Ty, Decl)) -> Fit {
        let call = self.rules(interface.file).call;
        let lambda = overloads
            .first()
            .map(|&it| self.declaration(it))
            .filter(|it| it.is(Flag::Implied) && !it.is(Flag::Rest));
        let method = self
            .member(wanted, call.unwrap_or(CALL), Space::Value)
            .declarations()
            .next()
            .map(|it| self.declaration(it));
        let is_unlike =
            lambda.zip(method).is_some_and(|(a, b)| a.parameters.len() != b.parameters.len());
        let can_be_called = match (self.rules(interface.file).packages, self.declaration(interface))
        {
            (Packages::Included, _) => true,
            (Packages::Namespaces, it) => {
                it.is(Flag::Callable)
                    || matches!(self.standard_name(wanted), Some("Delegate" | "Object"))
            }
            (_, it) => it.kind == Kind::Interface,
        };
        if is_unlike || !can_be_called { Fit::No } else { Fit::Perhaps }
    }

    /// The name of a type of the prelude.
    pub(super) fn standard_name(&self, ty: Ty) -> Option<&'a str> {
        let Type::Instance(decl, _) = self.shape(ty) else { return None };
        let prelude = self.world.is_prelude(decl.file).then(|| self.rules(decl.file).prelude())?;
        Some(&prelude[prelude[decl.id].name])
    }
}

#[rustfmt::skip]
const BOXES: &[&str] = &["Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Number", "Object", "Short"];
