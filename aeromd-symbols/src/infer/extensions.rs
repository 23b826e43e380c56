//! The members that the workspace adds to types that it does not declare.

use aeromd_parse::symbols::{Kind, Space};

use super::meaning::{Hit, Meaning};
use super::members::Search;
use super::types::{Ty, Type};
use super::{Binder, MOST_DECLARATIONS};
use crate::languages::Extensions;
use crate::world::{Decl, Head};

impl<'a> Binder<'a> {
    /// A member that the workspace adds to a type of the standard library, or to every type.
    pub(super) fn added_anywhere(&mut self, ty: Ty, search: Search<'a>) -> Meaning {
        let (mut found, mut general) = (Meaning::default(), Meaning::default());
        if self.rules(self.home).extensions != Extensions::Anywhere || search.space != Space::Value
        {
            return found;
        }
        let Some(methods) = self.declared_as(Head::Added, self.home, search.name) else {
            return Meaning::unknown();
        };
        for method in methods {
            let Some(owner) = self.owner(method) else { continue };
            let extensions = match self.declaration(owner).kind {
                Kind::Extension => vec![owner],
                Kind::Trait => self.implementations_beside(owner),
                _ => continue,
            };
            for extension in extensions {
                if found.hits.len() > MOST_DECLARATIONS || !self.can_afford(1) {
                    return Meaning::unknown();
                }
                let target = self.extended(extension);
                let is_blanket = matches!(self.shape(target), Type::Parameter(_));
                let Some(start) = self
                    .extending(extension, ty)
                    .or(is_blanket.then(|| self.own_instance(extension)))
                else {
                    continue;
                };
                let Type::Instance(_, arguments) = self.shape(start) else { continue };
                let lineage = self.lineage(extension);
                let mut here = self.search_lineage(&lineage, (extension, &arguments), search);
                here.hits.retain(|hit| {
                    *hit != Hit::Outside && (!is_blanket || self.is_plausible(target, ty))
                });
                // Bounds are not worked out, and a trait from outside has implementations outside.
                here.is_open =
                    here.is_found() && (is_blanket || self.supertypes(extension).is_empty());
                if is_blanket { &mut general } else { &mut found }.add(here);
            }
        }
        found.or_else(|| general)
    }

    /// Whether a type may meet the bounds of a parameter: it has those that the workspace declares.
    fn is_plausible(&mut self, parameter: Ty, ty: Ty) -> bool {
        let bound = self.widen(parameter, self.home).unwrap_or_default();
        let bounds =
            if let Type::Intersection(parts) = self.shape(bound) { parts } else { [bound].into() };
        bounds.iter().all(|&bound| match self.shape(bound) {
            Type::Instance(decl, _) if !self.world.is_prelude(decl.file) => {
                self.as_instance_of(ty, decl).is_some()
            }
            _ => true,
        })
    }

    /// The extensions that implement a trait in its own file.
    fn implementations_beside(&mut self, implemented: Decl) -> Vec<Decl> {
        let symbols = self.file(implemented.file);
        let extensions = symbols.symbols.iter().filter(|&&id| symbols[id].kind == Kind::Extension);
        extensions
            .map(|&id| implemented.beside(id))
            .filter(|&it| self.supertypes(it).contains(&implemented))
            .collect()
    }
}
