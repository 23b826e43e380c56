use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::Problem;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Naming, Packages, Prelude, Rules, Semantics};
use crate::edits::{Hazard, Occurrence, Search};
use crate::world::{Decl, FileId, World};

pub(super) static RULES: Rules = Rules {
    family: Language::Rust,
    semantics: &Rust,
    prelude: Prelude::new(include_str!("rust.prelude"), Dialect::Rust),
    globals: "AsMut Clone Copy Default Drop Eq Extend Fn FnMut FnOnce From FromIterator Ord PartialEq \
        PartialOrd Send Sized Sync ToOwned ToString TryFrom TryInto Unpin drop size_of",
    libraries: &["alloc", "anyhow", "core", "eyre", "once_cell", "std"],
    notation: Notation::RustPath,
    submodule: None,
    names_packages: true,
    lenient: &[],
    has_spaces: true,
    merges_declarations: false,
    keeps_types: true,
    bases_can_hide: false,
    packages: Packages::None,
    members_are_in_scope: false,
    spreads_results: false,
    untyped: &[],
    templates: &[],
    stub_endings: &[],
    extensions: Extensions::Anywhere,
    root: "__Value",
    list: "Slice",
    element: "index",
    constructor: None,
    call: None,
    dereferenced: Some("Target"),
    declaring_words: (
        &[
            "async",
            "const",
            "enum",
            "fn",
            "macro_rules!",
            "mod",
            "mut",
            "pub",
            "pub(crate)",
            "pub(super)",
            "static",
            "struct",
            "trait",
            "type",
            "unsafe",
        ],
        &[],
    ),
    naming: Naming {
        keywords: "Self _ abstract as async await become box break const continue crate do dyn \
            else enum extern false final fn for gen if impl in let loop macro match mod \
            move mut override priv pub ref return self static struct super trait true try \
            type typeof unsafe unsized use virtual where while yield",
        marks: "_",
        entries: "main self",
        special_members: "",
        hooks: "",
        test_prefixes: "",
        inert_attributes: "Clone Copy Debug Default Eq Error Hash Ord PartialEq PartialOrd allow bench \
            cfg cfg_attr cold default deny deprecated doc error expect from ignore inline \
            macro_export macro_use must_use non_exhaustive path repr should_panic skip \
            test track_caller warn",
        names_arguments: false,
        is_dynamic: false,
    },
};

struct Rust;

impl Semantics for Rust {
    fn missing_names(&self, world: &World, file: FileId, task: &Task) -> Vec<Problem> {
        world.missing_imports(file, task)
    }

    fn sees_private(&self, user: &WorkspacePath, home: &WorkspacePath) -> bool {
        home.parent().is_some_and(|folder| user.below(&folder).is_some())
    }

    /// Only the members of a trait's `impl` implement anything, and they say so.
    fn can_override(&self, _: &Search<'_>, _: Decl, _: &str) -> bool {
        false
    }

    fn known_by_name(&self, _: &Search<'_>, _: Decl) -> Option<Hazard> {
        None
    }

    fn is_hidden_as(&self, _: &Search<'_>, _: &Occurrence, _: &str) -> bool {
        false
    }
}
