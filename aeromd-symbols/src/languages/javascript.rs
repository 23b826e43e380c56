use aeromd_core::Language;
use aeromd_parse::symbols::ELEMENT;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Lookup, Prelude, Rules};

pub(super) static RULES: Rules = Rules {
    family: Language::JavaScript,
    prelude: Prelude::new(include_str!("javascript.prelude"), Dialect::Declarations),
    globals: "AbortController AbortSignal ArrayBuffer BigInt Blob Buffer DataView Date Element Error \
        Event File FormData Function HTMLElement Headers Infinity Intl JSON Math NaN Proxy \
        RangeError Reflect Request Response Symbol SyntaxError TextDecoder TextEncoder TypeError \
        URL URLSearchParams Uint8Array __dirname __filename arguments atob btoa clearInterval \
        clearTimeout console decodeURI decodeURIComponent document encodeURI encodeURIComponent \
        fetch isFinite isNaN localStorage navigator parseFloat parseInt performance process \
        queueMicrotask require requestAnimationFrame setInterval setTimeout",
    libraries: &["preact", "react", "vue"],
    notation: Notation::Specifier,
    submodule: None,
    names_packages: false,
    lenient: &[Language::JavaScript, Language::Vue, Language::Svelte, Language::Astro],
    has_spaces: true,
    merges_declarations: true,
    keeps_types: true,
    bases_can_hide: false,
    lookup: Lookup::Modules,
    extensions: Extensions::Beside,
    root: "__Value",
    list: "Array",
    element: ELEMENT,
    constructor: Some("constructor"),
    call: None,
    dereferenced: None,
    declaring_words: (
        &[
            "abstract",
            "async",
            "class",
            "const",
            "declare",
            "enum",
            "export",
            "function",
            "function*",
            "interface",
            "let",
            "namespace",
            "type",
            "var",
        ],
        &["export"],
    ),
};
