//! The seam between the one algorithm and each language.

use std::collections::BTreeSet;
use std::ops::Range as Bytes;

use aeromd_core::{Task, WorkspacePath};
use aeromd_graph::{Problem, Snapshot, Text};
use aeromd_parse::symbols::{DeclId, ExprId, Space};

use crate::edits::{BoundToken, Hazard, InString, Search, Suspect};
use crate::infer::{Binder, Meaning, Ty};
use crate::source::Source;
use crate::world::{Decl, FileId, Head, Skim, World};

/// What a declaration is to the users of its package, if they can reach its module or its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visibility {
    Hidden,
    /// They can use it, and are not meant to.
    Unlisted,
    Public,
}

/// What a language does that no row of [`Rules`](super::Rules) can say.
///
/// A default is the common way to bind. What decides whether a rename is safe has none.
pub(crate) trait Semantics: Sync {
    /// What an expression means, if the language looks it up in a way of its own.
    fn look_up(&self, _: &mut Binder<'_>, _: FileId, _: ExprId, _: Space) -> Option<Meaning> {
        None
    }

    /// Whether functions of one name are told apart by the types of their parameters. Otherwise the
    /// first that accepts a call's arguments is meant.
    fn overloads_by_type(&self) -> bool {
        false
    }

    /// Whether a function from outside can return a type of the workspace that it was not given.
    fn libraries_return_any_type(&self) -> bool {
        true
    }

    /// Orders a type's ancestors, so that the one whose members win comes last.
    fn order_ancestors(&self, _: &mut Binder<'_>, _ty: Decl, _ancestors: &mut [Ty]) {}

    /// Whether an heir's member of this name is the same as its base's.
    fn is_inherited(&self, _name: &str) -> bool {
        true
    }

    /// Whether a value of one struct is converted to another, which needs their fields to agree.
    fn converts(&self, _: &Search<'_>, _structs: [Decl; 2]) -> bool {
        false
    }

    /// The members that a member overrides or implements, nearest first.
    fn overridden(&self, binder: &mut Binder<'_>, member: Decl) -> Vec<Decl> {
        binder.inherited_namesakes(member)
    }

    /// The types that implement an interface without saying so.
    fn unstated_implementors(&self, _: &mut Binder<'_>, _interface: Decl) -> BTreeSet<Decl> {
        BTreeSet::new()
    }

    /// The interfaces that a type implements without saying so.
    fn unstated_interfaces(&self, _: &mut Binder<'_>, _ty: Decl) -> BTreeSet<Decl> {
        BTreeSet::new()
    }

    /// How to tell with no parse which names can have a part in the head of a declaration.
    fn skim_for(&self, _: Head) -> Option<Skim> {
        None
    }

    /// Names that a text may export, and that no line of their own declares. An import of one needs
    /// no parse to clear it.
    fn listed_names<'t>(&self, _: &'t str) -> Vec<&'t str> {
        Vec::new()
    }

    /// A file's imports of names that are certainly not there, if the file graph cannot tell them.
    fn missing_names(&self, world: &World, file: FileId, task: &Task) -> Vec<Problem>;

    /// What a declaration is to the users of its package.
    fn visibility(&self, source: &Source<'_>, id: DeclId) -> Visibility;

    /// Whether a file can use what another declares as private.
    fn sees_private(&self, user: &WorkspacePath, home: &WorkspacePath) -> bool;

    /// Whether a member with these modifiers can override one of a base from outside the workspace.
    fn can_override(&self, search: &Search<'_>, member: Decl, modifiers: &str) -> bool;

    /// How the language or its libraries could know a declaration by its name, with no use of it.
    fn known_by_name(&self, search: &Search<'_>, decl: Decl) -> Option<Hazard>;

    /// What the spelling of a new name would do at one of the symbol's tokens, that no proof sees.
    fn hazard_of_name(
        &self,
        search: &Search<'_>,
        at: &BoundToken,
        new_name: &str,
    ) -> Option<Hazard>;

    /// The dotted name by which a string can name a file's module or package.
    fn module_name(&self, snapshot: &Snapshot, file: &WorkspacePath) -> Option<String> {
        Some(snapshot.facts(file).ok()?.package_clause()?.target().into())
    }

    /// Whether a string in the language could reach a symbol by the name that it holds.
    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool;

    /// Whether a word of a comment, which starts at `comment`, is in code that tests run.
    fn is_in_example(&self, text: &Text<'_>, word: &Bytes<usize>, comment: usize) -> bool;

    /// The places that can make a symbol's name without spelling it.
    fn other_spellings(&self, suspect: &Suspect<'_>, text: &Text<'_>) -> Vec<Bytes<usize>>;

    /// The name by which templates and frameworks reach a member, if that is not its own.
    fn property_name(&self, _member: &str) -> Option<String> {
        None
    }

    /// Whether a word that no use accounts for is surely no name of a symbol.
    fn is_inert(&self, _: &Text<'_>, _word: &Bytes<usize>) -> bool {
        false
    }

    /// Whether a page can run a name as code.
    fn is_run_by_page(&self, _: &Text<'_>, _word: &Bytes<usize>) -> bool {
        false
    }
}
