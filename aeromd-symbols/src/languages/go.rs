use aeromd_core::Language;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Lookup, Naming, Prelude, Rules};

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
    naming: Naming {
        keywords: "_ break case chan const continue default defer else fallthrough for func go \
            goto if import interface map package range return select struct switch type \
            var",
        marks: "_",
        entries: "TestMain init main",
        special_members: "As Close Error Format GoString Is Len Less MarshalBinary MarshalJSON \
            MarshalText MarshalXML MarshalYAML Read ReadAt ReadByte ReadFrom ReadRune \
            RoundTrip Scan Seek ServeHTTP String Swap UnmarshalBinary UnmarshalJSON \
            UnmarshalText UnmarshalXML UnmarshalYAML Unwrap Write WriteTo",
        hooks: "",
        test_prefixes: "Test Benchmark Example Fuzz",
        inert_attributes: "",
        names_arguments: false,
        is_dynamic: false,
    },
};
