use aeromd_core::Language;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Lookup, Prelude, Rules};

pub(super) static RULES: Rules = Rules {
    family: Language::Go,
    prelude: Prelude::new(include_str!("go.prelude"), Dialect::Go),
    globals: "bool cap clear close comparable complex complex128 complex64 copy delete float32 float64 \
        imag int int16 int32 int64 int8 len make new panic print println real recover string uint \
        uint16 uint32 uint64 uint8 uintptr",
    libraries: &["atomic", "iter", "maps", "slices"],
    notation: Notation::GoName,
    submodule: None,
    names_packages: false,
    lenient: &[],
    has_spaces: false,
    merges_declarations: false,
    keeps_types: true,
    bases_can_hide: false,
    lookup: Lookup::Packages,
    extensions: Extensions::InPackage,
    root: "any",
    list: "__Slice",
    element: "__element",
    constructor: None,
    call: None,
    dereferenced: None,
    declaring_words: (&[], &[]),
};
