mod declarations;
mod moves;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::Reference;
use aeromd_symbols::edits::Access;

use super::{Refactoring, Style};
use crate::EditError;
use crate::moves::{Mover, Repairs};

pub(super) struct Go;

impl Refactoring for Go {
    fn family(&self) -> Language {
        Language::Go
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

    fn can_see(&self, _: &Snapshot, user: &WorkspacePath, home: &WorkspacePath, _: Access) -> bool {
        home.parent() == user.parent()
    }

    fn relocating(&self) -> Option<&'static dyn super::Relocating> {
        Some(&Self)
    }

    fn complete_import(
        &self,
        snapshot: &Snapshot,
        file: &WorkspacePath,
        import: &mut aeromd_parse::Import,
    ) {
        declarations::complete(snapshot, file, import);
    }

    fn is_needed_unnamed(&self, _: &crate::rewriter::Rewriter, _: &aeromd_parse::Import) -> bool {
        false
    }

    fn statements(&self, imports: &[aeromd_parse::Import], _: &str) -> String {
        declarations::statements(imports)
    }

    fn header_length(&self, text: &str) -> usize {
        declarations::header_length(text)
    }

    fn style(&self) -> Style {
        Style { doc_starts_with_name: true, imports_packages: true, ..Style::default() }
    }
}
