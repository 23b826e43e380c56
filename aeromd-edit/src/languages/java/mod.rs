mod moves;

use std::ops::Range as Bytes;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::{Reference, SymbolKind};
use aeromd_symbols::edits::{Access, Declared, Reach};

use super::{Move, Refactoring};
use crate::EditError;
use crate::moves::{Mover, Repairs};
use crate::rename::{InString, Suspect};
use crate::text::Text;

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

    fn can_see(
        &self,
        snapshot: &Snapshot,
        user: &WorkspacePath,
        home: &WorkspacePath,
        _: Access,
    ) -> bool {
        self.module_name(snapshot, home) == self.module_name(snapshot, user)
    }

    /// A class at the top has a file of its name.
    fn following_move(&self, declared: &Declared, old: &str, new: &str) -> Option<Move> {
        let is_class = declared.reach == Reach::Top && declared.kind != SymbolKind::Type;
        let to = declared.path.join(&format!("../{new}.java"))?;
        (is_class && declared.path.name() == format!("{old}.java"))
            .then(|| (declared.path.clone(), to))
    }

    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        found.is_qualified || (suspect.is_member() && (found.is_quoted || found.is_in_template))
    }

    fn is_in_example(&self, _: &Text<'_>, _: &Bytes<usize>, _: usize) -> bool {
        false
    }

    fn other_spellings(&self, _: &Suspect<'_>, _: &Text<'_>) -> Vec<Bytes<usize>> {
        Vec::new()
    }
}
