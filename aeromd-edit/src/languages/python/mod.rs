mod attributes;
mod declarations;
mod imports;
mod names;
mod runtime;
mod strings;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Evidence, Snapshot};
use aeromd_parse::{Facts, Notation, Reference};
use aeromd_symbols::edits::Access;

use super::{Move, Refactoring, Style, beside};
use crate::EditError;
use crate::moves::{Edit, Mover, Repairs, Source};

pub(super) struct Python;

impl Refactoring for Python {
    fn family(&self) -> Language {
        Language::Python
    }

    fn relocating(&self) -> Option<&'static dyn super::Relocating> {
        Some(&Self)
    }

    /// A fixture is imported for a test's parameter, and a `noqa` marks an import that has an effect.
    fn is_needed_unnamed(
        &self,
        rewriter: &crate::rewriter::Rewriter,
        import: &aeromd_parse::Import,
    ) -> bool {
        rewriter.text[import.statement.bytes().end..]
            .lines()
            .next()
            .is_some_and(|it| it.contains("noqa"))
    }

    fn statements(&self, imports: &[aeromd_parse::Import], _: &str) -> String {
        declarations::statements(imports)
    }

    fn header_length(&self, text: &str) -> usize {
        declarations::header_length(text)
    }

    fn companions(
        &self,
        snapshot: &Snapshot,
        from: &WorkspacePath,
        to: &WorkspacePath,
    ) -> Vec<Move> {
        Vec::from_iter(beside((from, to), ".py", ".pyi").filter(|(stub, _)| snapshot.is_file(stub)))
    }

    fn repair_declarations(
        &self,
        mover: Mover<'_>,
        repairs: &mut Repairs,
    ) -> Result<(), EditError> {
        strings::repair(mover, repairs)
    }

    fn repair_import(
        &self,
        source: &Source<'_>,
        facts: &Facts,
        import: &Reference,
        destinations: &[Destination],
    ) -> Option<Vec<Edit>> {
        match import.notation() {
            Notation::PythonModule => imports::repair(source, facts, import, destinations),
            _ => source.respelled(import, destinations),
        }
    }

    fn repair_uses(&self, mover: Mover<'_>, repairs: &mut Repairs) -> Result<(), EditError> {
        attributes::repair(mover, repairs)?;
        runtime::report_scripts(mover, repairs);
        runtime::add_package_files(mover, repairs);
        Ok(())
    }

    fn run_time_fault(
        &self,
        mover: Mover<'_>,
        file: &WorkspacePath,
        import: &Reference,
        destination: &Destination,
    ) -> Option<&'static str> {
        runtime::needs_new_root(mover, file, import, destination)
            .then_some("will need another folder on Python's path")
    }

    /// `from p import a` means no module if `p` has a function of that name.
    fn is_false_import(&self, snapshot: &Snapshot, import: &Evidence) -> bool {
        let width = import.range.end.character.saturating_sub(import.range.start.character);
        let is_hidden = |module| runtime::hiding_package(snapshot, module).is_some();
        width < import.text.len() as u32 && import.resolution.target().is_some_and(is_hidden)
    }

    /// An underscore is only a custom.
    fn can_see(&self, _: &Snapshot, _: &WorkspacePath, _: &WorkspacePath, _: Access) -> bool {
        true
    }

    fn style(&self) -> Style {
        Style { comment: "#", top_gap: "\n\n\n", empty_block: Some("pass"), ..Style::default() }
    }
}
