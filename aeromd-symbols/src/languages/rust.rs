use aeromd_core::Language;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Lookup, Prelude, Rules};

pub(super) static RULES: Rules = Rules {
    family: Language::Rust,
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
    lookup: Lookup::Modules,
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
};
