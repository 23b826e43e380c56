use aeromd_core::Language;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Lookup, Prelude, Rules};

pub(super) static RULES: Rules = Rules {
    family: Language::Java,
    prelude: Prelude::new(include_str!("java.prelude"), Dialect::Java),
    globals: "",
    libraries: &["java"],
    notation: Notation::JavaName,
    submodule: None,
    names_packages: false,
    lenient: &[],
    has_spaces: true,
    merges_declarations: false,
    keeps_types: true,
    bases_can_hide: false,
    lookup: Lookup::Classes,
    extensions: Extensions::Beside,
    root: "Object",
    list: "__Array",
    element: "__element",
    constructor: None,
    call: None,
    dereferenced: None,
    declaring_words: (&[], &[]),
};
