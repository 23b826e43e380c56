//! The seam between the one way to rename and move, and each language.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod python;
mod relocating;
mod rust;

use std::ops::Range as Bytes;

use aeromd_core::{Language, LanguageInfo, WorkspacePath};
use aeromd_graph::{Destination, Evidence, Snapshot};
use aeromd_parse::{Facts, Import, Reference};
use aeromd_symbols::edits::{Access, Declared};
pub(crate) use relocating::{Relocating, Wanted};

use crate::EditError;
use crate::moves::{Edit, Mover, Repairs, Source};
use crate::rewriter::Rewriter;
use crate::text::Text;

/// In the order in which they repair a move.
pub(crate) static ALL: &[&dyn Refactoring] = &[
    &rust::Rust,
    &java::Java,
    &go::Go,
    &python::Python,
    &javascript::JavaScript,
    &csharp::CSharp,
    &c::C,
];

/// The refactoring of a file's language, if it is code.
pub(crate) fn of(file: &WorkspacePath) -> Option<&'static dyn Refactoring> {
    let family = LanguageInfo::of(file.name())?.family;
    ALL.iter().copied().find(|language| language.family() == family)
}

/// Whether a file is one that a browser or a bundler loads as a script.
pub(crate) fn is_script(file: &WorkspacePath) -> bool {
    of(file).is_some_and(|language| language.family() == Language::JavaScript)
}

/// Whether a file has docstrings, which a site's page can show.
pub(crate) fn has_docstrings(file: &WorkspacePath) -> bool {
    Language::of(file.name()) == Some(Language::Python)
}

/// What renames and moves must know of a language.
///
/// A default makes no edit, and leaves it to the plan's proof to report what then breaks. What
/// decides that something is safe has no default.
pub(crate) trait Refactoring: Sync {
    /// The first of the languages that it serves.
    fn family(&self) -> Language;

    /// What must move too when a path does, such as a module's stub.
    fn companions(&self, _: &Snapshot, _from: &WorkspacePath, _to: &WorkspacePath) -> Vec<Move> {
        Vec::new()
    }

    /// Repairs what decides where imports lead, before any import is looked at.
    fn repair_declarations(&self, _: Mover<'_>, _: &mut Repairs) -> Result<(), EditError> {
        Ok(())
    }

    /// The edits that make a broken import lead where it did, if there are any.
    fn repair_import(
        &self,
        source: &Source<'_>,
        _: &Facts,
        import: &Reference,
        destinations: &[Destination],
    ) -> Option<Vec<Edit>> {
        source.respelled(import, destinations)
    }

    /// Repairs or reports all else that the moves break.
    fn repair_uses(&self, _: Mover<'_>, _: &mut Repairs) -> Result<(), EditError> {
        Ok(())
    }

    /// Why an import would fail at run time after the moves, though it still resolves.
    fn run_time_fault(
        &self,
        mover: Mover<'_>,
        file: &WorkspacePath,
        import: &Reference,
        destination: &Destination,
    ) -> Option<&'static str>;

    /// Whether an import only seems to name the file that it resolves to.
    fn is_false_import(&self, _: &Snapshot, _: &Evidence) -> bool {
        false
    }

    /// Whether a file may use what another declares with this access, which is not public.
    fn can_see(
        &self,
        snapshot: &Snapshot,
        user: &WorkspacePath,
        home: &WorkspacePath,
        access: Access,
    ) -> bool;

    /// The move that renames a declaration by itself, as for a module with a file of its name.
    fn renaming_move(&self, _: &Declared, _old: &str, _new: &str) -> Option<Move> {
        None
    }

    /// The files that must follow a declaration from its old name to its new one.
    fn following_moves(&self, _: &Snapshot, _: &Declared, _names: (&str, &str)) -> Vec<Move> {
        Vec::new()
    }

    /// The edit for a name whose place also gives that name to something that must keep it.
    fn respell_in_place(
        &self,
        _: &Text<'_>,
        _name: &Bytes<usize>,
        _new: &str,
    ) -> Option<(Bytes<usize>, String)> {
        None
    }

    /// How it moves declarations between files, if it can.
    fn relocating(&self) -> Option<&'static dyn Relocating> {
        None
    }

    /// Fills in what the text of an import does not say.
    fn complete_import(&self, _: &Snapshot, _file: &WorkspacePath, _: &mut Import) {}

    /// Whether a file may need an import that it no longer names.
    fn is_needed_unnamed(&self, rewriter: &Rewriter, import: &Import) -> bool;

    /// The lines that make these imports, in the manner of a text.
    fn statements(&self, _: &[Import], _sample: &str) -> String {
        String::new()
    }

    /// The length of the lines that must stay above every import.
    fn header_length(&self, _text: &str) -> usize {
        0
    }

    /// How it is written.
    fn style(&self) -> Style {
        Style::default()
    }
}

/// An old path and a new one.
pub(crate) type Move = (WorkspacePath, WorkspacePath);

/// The customs of a language that new text follows.
pub(crate) struct Style {
    /// What starts a comment.
    pub(crate) comment: &'static str,
    /// What stands between two declarations at the top of a file.
    pub(crate) top_gap: &'static str,
    /// The statement that a block must have if it has no other.
    pub(crate) empty_block: Option<&'static str>,
    /// Whether a doc comment starts with the name of its declaration.
    pub(crate) doc_starts_with_name: bool,
    /// The words before a name in a pattern that go with the variable, and not with the key.
    pub(crate) binding_marks: &'static [&'static str],
    /// Whether an import names a whole package, and is an error if it is not used.
    pub(crate) imports_packages: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            comment: "//",
            top_gap: "\n\n",
            empty_block: None,
            doc_starts_with_name: false,
            binding_marks: &[],
            imports_packages: false,
        }
    }
}

impl Style {
    pub(crate) fn of(file: &WorkspacePath) -> Self {
        of(file).map(Refactoring::style).unwrap_or_default()
    }
}

/// The move of the file beside one that moves, whose name has another ending.
fn beside((from, to): (&WorkspacePath, &WorkspacePath), own: &str, other: &str) -> Option<Move> {
    let beside = |path: &WorkspacePath| {
        path.parent()?.join(&format!("{}{other}", path.name().strip_suffix(own)?))
    };
    beside(from).zip(beside(to))
}
