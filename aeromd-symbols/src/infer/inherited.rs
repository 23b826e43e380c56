//! What a type has from its bases, as far as the names of its members go.

use aeromd_parse::symbols::{Expr, Kind, Space, Use};

use super::types::{Ty, Type};
use super::{Binder, Mode};
use crate::languages::is_among;
use crate::world::{Decl, FileId};

/// Whether a base from outside the workspace has a member.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outside {
    NoSuchBase,
    /// Its only such bases have few members, as an error has.
    Unlikely,
    Perhaps,
    Certainly,
}

impl<'a> Binder<'a> {
    /// The members of one name in a type and in all that it inherits from in the workspace.
    pub(crate) fn members_named(&mut self, ty: Decl, name: &str) -> Vec<Decl> {
        let mut found = Vec::new();
        for holder in self.patiently(|it| it.supertypes(ty)).into_iter().chain([ty]) {
            let symbols = self.file(holder.file);
            if let Some((members, name)) = symbols[holder.id].members.zip(symbols.name(name)) {
                found.extend(symbols.declared(members, name).iter().map(|&id| holder.beside(id)));
            }
        }
        found
    }

    pub(crate) fn inherits_from_outside(&mut self, ty: Decl, name: &'a str) -> Outside {
        const MARKERS: &[&str] =
            &["ABC", "Cloneable", "Generic", "Object", "Protocol", "Serializable", "object"];
        let known_bases = self.rules(ty.file).naming.known_bases;
        let by_name = |base: &str| match base {
            _ if let Some((_, members)) = known_bases.iter().find(|it| is_among(it.0, base)) => {
                let is_its =
                    members.split_whitespace().any(|it| aeromd_core::words::fits(it, name));
                if is_its { Outside::Perhaps } else { Outside::NoSuchBase }
            }
            _ if MARKERS.contains(&base) => Outside::NoSuchBase,
            _ if ["Error", "Exception", "Warning"].iter().any(|it| base.ends_with(it)) => {
                Outside::Unlikely
            }
            _ => Outside::Perhaps,
        };
        let lineage = self.patiently(|it| it.lineage(ty));
        let verdicts = lineage.iter().map(|&base| match self.shape(base) {
            Type::Instance(decl, _) if !self.world.is_prelude(decl.file) => Outside::NoSuchBase,
            Type::Instance(decl, _) => {
                let members = self.declaration(decl).members.unwrap_or_default();
                match self.in_scope(decl.file, members, name, Space::Any).is_found() {
                    true => Outside::Certainly,
                    // Of Python's containers, the members that the prelude lacks are well known too.
                    false if self.rules(ty.file).bases_can_hide => {
                        by_name(self.name_of(decl)).min(Outside::Unlikely)
                    }
                    false => by_name(self.name_of(decl)),
                }
            }
            Type::External(base) => by_name(base),
            _ => Outside::Perhaps,
        });
        verdicts.max().unwrap_or(Outside::NoSuchBase)
    }

    pub(crate) fn has_unknown_base(&mut self, ty: Decl) -> bool {
        self.patiently(|it| it.lineage(ty)).contains(&Ty::UNKNOWN)
    }

    /// Whether a use is of a member of an instance of a type from outside.
    pub(crate) fn is_on_an_external(&mut self, file: FileId, found: &Use) -> bool {
        let (Expr::Member { receiver, .. } | Expr::Field { receiver, .. }) =
            self.file(file)[found.expression]
        else {
            return false;
        };
        let receiver = self.patiently(|it| it.evaluate(file, receiver, Mode::Value));
        self.choices(receiver).iter().any(|&it| matches!(self.shape(it), Type::External(_)))
    }

    /// The type that a member belongs to, also if an extension adds it.
    pub(crate) fn type_of_member(&mut self, member: Decl) -> Option<Decl> {
        let owner = self.owner(member)?;
        match self.declaration(owner).kind {
            Kind::Shape => Some(owner),
            Kind::Namespace => None,
            _ => self.type_holding(member).filter(|it| !self.world.is_prelude(it.file)),
        }
    }

    /// Whether a file passes an instance of a class, or the class, to something that it imports from outside.
    pub(crate) fn hands_outside(&mut self, file: FileId, class: Decl) -> bool {
        let calls = self.file(file).uses.iter().filter_map(|it| it.call);
        calls.into_iter().any(|call| {
            self.patiently(|binder| {
                let (callee, _, passed) = binder.parts_of_call(file, call);
                let callee = binder.evaluate(file, callee, Mode::Value);
                let globals = binder.rules(file).globals;
                matches!(binder.shape(callee), Type::Foreign(name) if !is_among(globals, name))
                    && passed.arguments.iter().any(|&argument| {
                        let given = binder.evaluate(file, argument, Mode::Value);
                        let given =
                            if let Type::Class(it) = binder.shape(given) { it } else { given };
                        binder
                            .choices(given)
                            .iter()
                            .any(|&it| binder.as_instance_of(it, class).is_some())
                    })
            })
        })
    }

    /// Whether an object is written where something from outside the workspace is wanted.
    pub(crate) fn is_wanted_outside(&mut self, object: Decl) -> bool {
        let wanted = self.patiently(|it| it.expected(object));
        self.choices(wanted).iter().any(|&it| matches!(self.shape(it), Type::External(_)))
    }
}
