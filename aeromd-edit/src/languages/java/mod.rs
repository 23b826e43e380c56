mod moves;
mod resources;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::{Reference, SymbolKind};
use aeromd_symbols::edits::{Access, Declared, Reach};

use super::{Move, Refactoring};
use crate::EditError;
use crate::moves::{Mover, Repairs};

pub(super) struct Java;

impl Refactoring for Java {
    fn family(&self) -> Language {
        Language::Java
    }

    fn repair_declarations(
        &self,
        mover: Mover<'_>,
        repairs: &mut Repairs,
    ) -> Result<(), EditError> {
        moves::repair(mover, repairs)
    }

    fn run_time_fault(
        &self,
        _: Mover<'_>,
        _: &WorkspacePath,
        _: &Reference,
        _: &Destination,
    ) -> Option<&'static str> {
        None
    }

    fn is_needed_unnamed(&self, _: &crate::rewriter::Rewriter, _: &aeromd_parse::Import) -> bool {
        false
    }

    fn can_see(
        &self,
        snapshot: &Snapshot,
        user: &WorkspacePath,
        home: &WorkspacePath,
        _: Access,
    ) -> bool {
        resources::package_of(snapshot, home) == resources::package_of(snapshot, user)
    }

    /// A class at the top has a file of its name, and a service has a list of its providers.
    fn following_moves(
        &self,
        snapshot: &Snapshot,
        declared: &Declared,
        (old, new): (&str, &str),
    ) -> Vec<Move> {
        let is_class = declared.reach == Reach::Top && declared.kind != SymbolKind::Type;
        let to = declared.path.join(&format!("../{new}.java"));
        let Some(to) = to.filter(|_| is_class && declared.path.name() == format!("{old}.java"))
        else {
            return Vec::new();
        };
        let package = resources::package_of(snapshot, &declared.path).unwrap_or_default();
        let lists = resources::service_lists(
            snapshot,
            &format!("{package}.{old}"),
            &format!("{package}.{new}"),
        );
        [(declared.path.clone(), to)].into_iter().chain(lists).collect()
    }

    fn companions(
        &self,
        snapshot: &Snapshot,
        from: &WorkspacePath,
        to: &WorkspacePath,
    ) -> Vec<Move> {
        resources::companions(snapshot, from, to)
    }
}
