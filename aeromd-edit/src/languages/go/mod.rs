mod moves;

use std::ops::Range as Bytes;

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::{Destination, Snapshot};
use aeromd_parse::Reference;
use aeromd_symbols::edits::Access;

use super::{Refactoring, Style};
use crate::EditError;
use crate::moves::{Mover, Repairs};
use crate::rename::{InString, Suspect};
use crate::text::Text;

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

    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        let is_reflected = found.is_quoted && found.text.text.contains("ByName(");
        suspect.is_member()
            && suspect.family.name.starts_with(char::is_uppercase)
            && (is_reflected || found.is_in_template)
    }

    fn is_in_example(&self, _: &Text<'_>, _: &Bytes<usize>, _: usize) -> bool {
        false
    }

    /// `go vet` wants an example to be called after something that exists.
    fn other_spellings(&self, suspect: &Suspect<'_>, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let openers = text.text.match_indices("\nfunc Example");
        let examples = openers.map(|(at, opener)| at + 1..at + opener.len());
        let is_of_it = |opener: &Bytes<usize>| {
            let rest = text.around(opener).1.split('(').next().unwrap_or_default();
            rest.split('_').any(|part| part == suspect.family.name)
        };
        examples.filter(|it| text.path.name().ends_with("_test.go") && is_of_it(it)).collect()
    }

    fn style(&self) -> Style {
        Style { doc_starts_with_name: true, ..Style::default() }
    }
}
