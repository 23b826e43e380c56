//! Types, each kept once, and the substitution of their parameters.

use std::rc::Rc;
use std::sync::Arc;

use aeromd_parse::symbols::{Kind, ScopeId};
use rustc_hash::FxHashMap;

use super::Binder;
use crate::world::{Decl, FileId};

/// A type that nests more deeply is unknown, so one that refers to itself ends.
const DEEPEST: u8 = 10;
/// A union of more types is unknown.
const WIDEST: usize = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ty(u32);

impl Ty {
    pub(super) const UNKNOWN: Self = Self(0);
    pub(super) const NOTHING: Self = Self(1);
}

/// What type parameters stand for. The first entry for a parameter counts.
pub(super) type Arguments = Rc<[(Decl, Ty)]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type<'a> {
    Unknown,
    Nothing,
    /// An instance of a type from outside the workspace, with that type's name.
    External(&'a str),
    /// Whatever a name from outside the workspace is.
    Foreign(&'a str),
    /// A module of the standard library, of which the prelude knows a few names.
    Library,
    /// A module as a file spells it.
    Module(FileId, Arc<str>),
    Scope(FileId, ScopeId),
    Instance(Decl, Arguments),
    /// The class, as opposed to an instance, of a type.
    Class(Ty),
    Function {
        overloads: Rc<[Decl]>,
        arguments: Arguments,
        receiver: Option<Ty>,
    },
    /// A type parameter, or for a class the type of its receiver.
    Parameter(Decl),
    Super(Decl),
    /// The type of a member of a type parameter, which waits for its argument.
    Lookup(Ty, &'a str),
    Union(Rc<[Ty]>),
    Intersection(Rc<[Ty]>),
    Tuple(Rc<[Ty]>),
}

pub(super) struct Types<'a> {
    entries: Vec<Entry<'a>>,
    ids: FxHashMap<Type<'a>, Ty>,
}

struct Entry<'a> {
    shape: Type<'a>,
    depth: u8,
    is_generic: bool,
}

impl Types<'_> {
    pub(super) fn new() -> Self {
        let plain = |shape| Entry { shape, depth: 0, is_generic: false };
        Self {
            entries: vec![plain(Type::Unknown), plain(Type::Nothing)],
            ids: FxHashMap::default(),
        }
    }
}

impl Type<'_> {
    /// The types that it is made of.
    pub(super) fn parts(&self) -> impl Iterator<Item = Ty> {
        let (single, listed, arguments): (_, &[Ty], &[(Decl, Ty)]) = match self {
            Self::Instance(_, arguments) => (None, &[], arguments),
            Self::Function { arguments, receiver, .. } => (*receiver, &[], arguments),
            Self::Class(inner) | Self::Lookup(inner, _) => (Some(*inner), &[], &[]),
            Self::Union(parts) | Self::Intersection(parts) | Self::Tuple(parts) => {
                (None, parts, &[])
            }
            _ => (None, &[], &[]),
        };
        single.into_iter().chain(listed.iter().copied()).chain(arguments.iter().map(|it| it.1))
    }
}

pub(super) fn argument_for(arguments: &[(Decl, Ty)], parameter: Decl) -> Option<Ty> {
    arguments.iter().find(|it| it.0 == parameter).map(|it| it.1)
}

impl<'a> Binder<'a> {
    pub(super) fn shape(&self, ty: Ty) -> Type<'a> {
        self.types.entries[ty.0 as usize].shape.clone()
    }

    /// Whether a substitution can change it.
    pub(super) fn is_generic(&self, ty: Ty) -> bool {
        self.types.entries[ty.0 as usize].is_generic
    }

    pub(super) fn intern(&mut self, shape: Type<'a>) -> Ty {
        if let Some(&known) = self.types.ids.get(&shape) {
            return known;
        }
        let depth =
            shape.parts().map(|it| self.types.entries[it.0 as usize].depth + 1).max().unwrap_or(0);
        if depth > DEEPEST {
            return Ty::UNKNOWN;
        }
        let is_generic = match shape {
            Type::Parameter(_) | Type::Function { .. } => true,
            Type::Instance(decl, _) if self.declaration(decl).kind == Kind::Shape => true,
            _ => shape.parts().any(|it| self.is_generic(it)),
        };
        let ty = Ty(self.types.entries.len() as u32);
        self.types.ids.insert(shape.clone(), ty);
        self.types.entries.push(Entry { shape, depth, is_generic });
        ty
    }

    /// The parts of a union, or any other type alone.
    pub(super) fn choices(&self, ty: Ty) -> Rc<[Ty]> {
        if let Type::Union(parts) = self.shape(ty) { parts } else { [ty].into() }
    }

    pub(super) fn union(&mut self, types: impl IntoIterator<Item = Ty>) -> Ty {
        let mut parts = Vec::new();
        for ty in types {
            for &part in self.choices(ty).iter().filter(|&&it| it != Ty::NOTHING) {
                if !parts.contains(&part) {
                    parts.push(part);
                }
            }
            if parts.len() > WIDEST {
                return Ty::UNKNOWN;
            }
        }
        match parts[..] {
            [] => Ty::NOTHING,
            [only] => only,
            _ => self.intern(Type::Union(parts.into())),
        }
    }

    pub(super) fn intersection(&mut self, mut parts: Vec<Ty>) -> Ty {
        parts.dedup();
        match parts[..] {
            [] => Ty::UNKNOWN,
            [only] => only,
            _ => self.intern(Type::Intersection(parts.into())),
        }
    }

    /// The union of what `change` makes of each choice of a type.
    pub(super) fn for_each_choice(
        &mut self,
        ty: Ty,
        mut change: impl FnMut(&mut Self, Ty) -> Ty,
    ) -> Ty {
        let Type::Union(parts) = self.shape(ty) else { return change(self, ty) };
        let changed: Vec<_> = parts.iter().map(|&it| change(self, it)).collect();
        self.union(changed)
    }

    /// The class of a type. A module is its own.
    pub(super) fn class_of(&mut self, ty: Ty) -> Ty {
        self.for_each_choice(ty, |binder, ty| match binder.shape(ty) {
            Type::Unknown | Type::Nothing | Type::Foreign(_) | Type::Library => ty,
            Type::Module(..) | Type::Scope(..) => ty,
            Type::External(name) => binder.intern(Type::Foreign(name)),
            _ => binder.intern(Type::Class(ty)),
        })
    }

    pub(super) fn substitute(&mut self, ty: Ty, given: &[(Decl, Ty)]) -> Ty {
        if given.is_empty() || !self.is_generic(ty) {
            return ty;
        }
        self.nested(|binder| binder.substitute_parts(ty, given)).unwrap_or_default()
    }

    fn substitute_parts(&mut self, ty: Ty, given: &[(Decl, Ty)]) -> Ty {
        let shape = self.shape(ty);
        let mut parts = || shape.parts().map(|it| self.substitute(it, given)).collect::<Vec<_>>();
        let changed = match &shape {
            Type::Parameter(parameter) => return argument_for(given, *parameter).unwrap_or(ty),
            Type::Union(_) => {
                let parts = parts();
                return self.union(parts);
            }
            Type::Intersection(_) => Type::Intersection(parts().into()),
            Type::Tuple(_) => Type::Tuple(parts().into()),
            Type::Class(inner) => {
                let inner = self.substitute(*inner, given);
                return self.class_of(inner);
            }
            Type::Lookup(of, name) => {
                let of = self.substitute(*of, given);
                return self.look_up_type(of, name);
            }
            Type::Instance(decl, arguments) => {
                let encloses = self.declaration(*decl).kind == Kind::Shape;
                Type::Instance(*decl, self.compose(arguments, given, encloses))
            }
            Type::Function { overloads, arguments, receiver } => Type::Function {
                overloads: overloads.clone(),
                arguments: self.compose(arguments, given, true),
                receiver: receiver.map(|it| self.substitute(it, given)),
            },
            _ => return ty,
        };
        self.intern(changed)
    }

    /// What is written in place `encloses` the parameters around it, and so takes theirs too.
    pub(super) fn compose(
        &mut self,
        own: &[(Decl, Ty)],
        given: &[(Decl, Ty)],
        encloses: bool,
    ) -> Arguments {
        let mut all: Vec<_> =
            own.iter().map(|&(parameter, ty)| (parameter, self.substitute(ty, given))).collect();
        all.extend(given.iter().filter(|it| encloses && argument_for(own, it.0).is_none()));
        all.into()
    }

    /// The type parameters in a type, in order.
    pub(super) fn parameters_in(&mut self, ty: Ty, found: &mut Vec<Decl>) {
        match self.shape(ty) {
            Type::Parameter(parameter) if !found.contains(&parameter) => found.push(parameter),
            shape if self.is_generic(ty) => {
                self.nested(|binder| shape.parts().for_each(|it| binder.parameters_in(it, found)));
            }
            _ => {}
        }
    }

    /// `written`, with what it leaves unknown taken from `actual`.
    pub(super) fn fill(&mut self, written: Ty, actual: Ty) -> Ty {
        match (self.shape(written), self.shape(actual)) {
            (Type::Unknown, _) => actual,
            (Type::Instance(decl, own), Type::Instance(other, more)) if decl == other => {
                let filled = |&(parameter, ty): &(Decl, Ty)| {
                    (parameter, self.fill(ty, argument_for(&more, parameter).unwrap_or_default()))
                };
                let arguments = own.iter().map(filled).collect();
                self.intern(Type::Instance(decl, arguments))
            }
            _ => written,
        }
    }
}
