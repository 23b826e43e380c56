//! What a look-up finds, and how certain that makes a use.

use aeromd_parse::symbols::{Flag, Kind};

use super::Binder;
use super::types::{Arguments, Ty, Type};
use crate::Certainty;
use crate::world::Decl;

#[derive(Clone, Default)]
pub(crate) struct Meaning {
    pub(super) hits: Vec<Hit>,
    /// Whether it can also be something that was not found.
    pub(super) is_open: bool,
    /// The imports and exports that were passed on the way, the last first.
    pub(super) aliases: Vec<Decl>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Hit {
    Declared(Member),
    /// Something with no declaration, such as a module.
    Value(Ty),
    /// A member of something from outside the workspace.
    Outside,
}

/// A declaration, as it was reached.
#[derive(Clone, PartialEq)]
pub(super) struct Member {
    pub(super) decl: Decl,
    pub(super) arguments: Arguments,
    pub(super) receiver: Option<Ty>,
    /// The nearest alias on the way that gives it a name of its own.
    pub(super) via: Option<Decl>,
}

/// What a use means.
pub(crate) struct Binding {
    /// There is none for a use of something that no one declares, such as a module.
    pub(crate) certainty: Option<Certainty>,
    pub(crate) targets: Vec<Decl>,
    /// What gives each of them the name that the use has: itself, or an alias.
    pub(crate) namers: Vec<Decl>,
    /// Every import and export that it goes through.
    pub(crate) aliases: Vec<Decl>,
    pub(crate) is_open: bool,
    /// Whether it can also lead outside the workspace.
    pub(crate) leaves: bool,
}

impl Member {
    pub(super) fn plain(decl: Decl) -> Self {
        Self { decl, arguments: Arguments::default(), receiver: None, via: None }
    }
}

impl From<Hit> for Meaning {
    fn from(hit: Hit) -> Self {
        Self { hits: vec![hit], ..Self::default() }
    }
}

impl Meaning {
    pub(super) fn unknown() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    pub(super) fn of_value(ty: Ty) -> Self {
        if ty == Ty::UNKNOWN { Self::unknown() } else { Hit::Value(ty).into() }
    }

    pub(crate) fn is_found(&self) -> bool {
        !self.hits.is_empty()
    }

    /// Whether it is certain that there is no such name.
    pub(crate) fn is_absent(&self) -> bool {
        self.hits.is_empty() && !self.is_open
    }

    pub(super) fn add(&mut self, other: Self) {
        self.is_open |= other.is_open;
        for alias in other.aliases {
            self.aliases.extend((!self.aliases.contains(&alias)).then_some(alias));
        }
        for hit in other.hits {
            if !self.hits.contains(&hit) {
                self.hits.push(hit);
            }
        }
    }

    pub(super) fn reach_via(&mut self, alias: Decl) {
        for hit in &mut self.hits {
            if let Hit::Declared(member) = hit {
                member.via = Some(alias);
            }
        }
    }

    /// Itself if it found something, and otherwise the next look-up.
    pub(super) fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if self.is_found() {
            return self;
        }
        let next = next();
        Self { is_open: next.is_open || (self.is_open && !next.is_found()), ..next }
    }

    pub(super) fn members(&self) -> impl Iterator<Item = &Member> {
        self.hits
            .iter()
            .filter_map(|hit| if let Hit::Declared(member) = hit { Some(member) } else { None })
    }

    pub(crate) fn declarations(&self) -> impl Iterator<Item = Decl> {
        self.members().map(|it| it.decl)
    }
}

impl Binder<'_> {
    pub(crate) fn judge(&mut self, meaning: &Meaning) -> Binding {
        let (mut targets, mut leaves) = (Vec::new(), false);
        for hit in &meaning.hits {
            match hit {
                Hit::Declared(it) if !self.world.is_prelude(it.decl.file) => targets.push(it.decl),
                Hit::Declared(_) | Hit::Outside => leaves = true,
                Hit::Value(ty) => leaves |= self.is_from_outside(*ty),
            }
        }
        targets.sort_unstable();
        targets.dedup();
        let certainty = match &targets[..] {
            [] if meaning.is_open || !meaning.is_found() => Some(Certainty::Unresolved),
            [] => leaves.then_some(Certainty::External),
            all if meaning.is_open || leaves || !self.are_one(all) => Some(Certainty::Candidates),
            _ => Some(Certainty::Exact),
        };
        let namers = meaning.members().map(|it| it.via.unwrap_or(it.decl));
        let namers = namers.filter(|it| !self.world.is_prelude(it.file)).collect();
        let aliases = meaning.aliases.iter().copied().filter(|it| !self.world.is_prelude(it.file));
        let aliases = aliases.collect();
        Binding { certainty, targets, namers, aliases, is_open: meaning.is_open, leaves }
    }

    fn is_from_outside(&mut self, ty: Ty) -> bool {
        match self.shape(ty) {
            Type::Module(file, spelling) => self.module(file, &spelling).is_external(),
            shape => matches!(shape, Type::Foreign(_) | Type::Library),
        }
    }

    /// Whether declarations are parts of one thing, as overloads are, and not alternatives.
    fn are_one(&mut self, parts: &[Decl]) -> bool {
        let [first, _, ..] = *parts else { return true };
        if self.rules(first.file).packages.has_namespaces() {
            return self.are_built_together(parts);
        }
        let scope = self.declaration(first).scope;
        let mut is_part = self.rules(first.file).merges_declarations
            || self.semantics(first.file).overloads_by_type();
        for &decl in parts {
            let part = self.declaration(decl);
            if (decl.file, part.scope) != (first.file, scope) {
                return false;
            }
            is_part |=
                part.kind == Kind::Function && (part.is(Flag::Bodiless) || part.is(Flag::Setter));
        }
        is_part
    }
}
