use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::Problem;
use aeromd_parse::symbols::ELEMENT;
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Naming, Packages, Prelude, Rules, Semantics};
use crate::edits::{Hazard, Occurrence, Search};
use crate::world::{Decl, FileId, World};

pub(super) static RULES: Rules = Rules {
    family: Language::JavaScript,
    semantics: &JavaScript,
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
    packages: Packages::None,
    members_are_in_scope: false,
    spreads_results: false,
    untyped: &[Language::JavaScript],
    templates: &[Language::Vue, Language::Svelte],
    stub_endings: &[".d.ts", ".d.mts", ".d.cts"],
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
    naming: Naming {
        keywords: "arguments await break case catch class const continue debugger default delete \
            do else enum eval export extends false finally for function if implements \
            import in instanceof interface let new null package private protected public \
            return static super switch this throw true try typeof undefined var void while \
            with yield",
        marks: "_$",
        entries: "default",
        special_members: "constructor then toJSON toString valueOf",
        hooks: "_flush _read _transform _write cause componentDidCatch componentDidMount \
            componentDidUpdate componentWillUnmount connectedCallback disconnectedCallback \
            message name render shouldComponentUpdate stack state",
        test_prefixes: "",
        inert_attributes: "",
        names_arguments: false,
        is_dynamic: true,
    },
};

struct JavaScript;

impl Semantics for JavaScript {
    fn missing_names(&self, world: &World, file: FileId, task: &Task) -> Vec<Problem> {
        world.missing_imports(file, task)
    }

    fn sees_private(&self, user: &WorkspacePath, home: &WorkspacePath) -> bool {
        home.parent().is_some_and(|folder| user.below(&folder).is_some())
    }

    fn can_override(&self, search: &Search<'_>, _: Decl, modifiers: &str) -> bool {
        !search.name.starts_with('#') && !modifiers.contains("private ")
    }

    fn known_by_name(&self, _: &Search<'_>, _: Decl) -> Option<Hazard> {
        None
    }

    fn is_hidden_as(&self, _: &Search<'_>, _: &Occurrence, _: &str) -> bool {
        false
    }
}
