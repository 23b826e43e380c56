use aeromd_core::Language;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Lookup, Naming, Prelude, Rules};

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
