use std::ops::Range as Bytes;

use aeromd_core::words::occurrences;
use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::{Problem, Text};
use aeromd_parse::symbols::{DeclId, ELEMENT, Passage};
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Loading, Naming, Packages, Prelude, Rules, Semantics, Visibility};
use crate::edits::{BoundToken, Hazard, InString, Search, Suspect};
use crate::source::Source;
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
        known_bases: &[(
            "EventEmitter",
            "_* add* emit event* get* listener* off on once prepend* raw* remove* set*",
        )],
        test_prefixes: "",
        inert_attributes: "",
        implied_ending: None,
        names_arguments: false,
        is_dynamic: true,
    },
    loading: Loading {
        program_signs: &["require.main === module", "import.meta.main"],
        started: "",
        pure_calls: "Map RegExp Set String Symbol WeakMap WeakSet array boolean createContext cva entries enum filter \
            forwardRef freeze join keys lazy map max memo min number object optional string values",
        loader_signs: &[
            "readdirSync(",
            "readdir(",
            "require.context(",
            "autoload",
            "requireAll",
            "requireDir",
        ],
        reflection_signs: &["](", "this[", "eval("],
        heir_signs: &[],
        keep_marks: &["@public"],
        test_marks: &[],
        is_scanned: false,
    },
};

struct JavaScript;

impl Semantics for JavaScript {
    /// Those of `export { a, b as c }` and of `export type { A } from "a"`. The file graph knows the rest.
    fn listed_names<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let after =
            |opener| text.split(opener).skip(1).filter_map(|rest: &'t str| rest.split_once('}'));
        let own = after("\nexport {").filter(|it| !it.1.trim_start().starts_with("from"));
        // A block comment can hold anything.
        let lists =
            own.chain(after("\nexport type {")).map(|it| it.0).filter(|it| !it.contains("/*"));
        let lines = lists.flat_map(str::lines).filter_map(|it| it.split("//").next());
        let items = lines.flat_map(|it| it.split(','));
        items.filter_map(|it| it.split_whitespace().last()).collect()
    }

    fn missing_names(&self, world: &World, file: FileId, task: &Task) -> Vec<Problem> {
        world.missing_imports(file, task)
    }

    fn visibility(&self, source: &Source<'_>, id: DeclId) -> Visibility {
        let name = source.name(id);
        if name.starts_with('#') || source.has_modifier(id, "private") {
            Visibility::Hidden
        } else if name.starts_with('_') || source.doc(id).contains("@internal") {
            Visibility::Unlisted
        } else {
            Visibility::Public
        }
    }

    fn sees_private(&self, user: &WorkspacePath, home: &WorkspacePath) -> bool {
        home.parent().is_some_and(|folder| user.below(&folder).is_some())
    }

    fn can_override(&self, search: &Search<'_>, _: Decl, modifiers: &str) -> bool {
        !search.name.starts_with('#') && !modifiers.contains("private ")
    }

    /// A loop calls the methods of an iterator, and does not name them.
    fn known_by_name(&self, search: &Search<'_>, decl: Decl) -> Option<Hazard> {
        let is_of_an_iterator = matches!(search.name, "next" | "return" | "throw")
            && search.owner(decl).is_some()
            && ["iterator", "Iterator"].iter().any(|it| search.has_text(decl.file, it));
        is_of_an_iterator.then_some(Hazard::HandedOutside)
    }

    fn hazard_of_name(&self, _: &Search<'_>, _: &BoundToken, _: &str) -> Option<Hazard> {
        None
    }

    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        if suspect.is_member() {
            // A form's address can name the action that handles it.
            let is_an_action = found.before.ends_with("?/");
            // A framework can run a string as a call, as Angular does `'onDrop($event)'`.
            let is_called = found.before.ends_with(['"', '\'']) && found.after.starts_with('(');
            return found.could_name_a_member() || is_an_action || is_called;
        }
        // What is called with the name first, as a test's title is, looks nothing up.
        let before = found.before.trim_end_matches(['"', '\'', '`']).trim_end();
        let is_a_key = found.text.text.contains("keyof typeof ")
            && !["describe(", "it(", "test("].iter().any(|it| before.ends_with(it));
        found.is_quoted && (before.ends_with([',', '[']) || is_a_key)
    }

    fn is_in_example(&self, _: &Text<'_>, _: &Bytes<usize>, _: usize) -> bool {
        false
    }

    /// A Vue template writes `MyDial` as `my-dial`.
    fn other_spellings(&self, suspect: &Suspect<'_>, text: &Text<'_>) -> Vec<Bytes<usize>> {
        let (name, mut found) = (suspect.name(), suspect.joined_names(text));
        let dashed = name.chars().flat_map(|character| {
            character.is_uppercase().then_some('-').into_iter().chain(character.to_lowercase())
        });
        let dashed = String::from_iter(dashed);
        let dashed = dashed.trim_start_matches('-');
        if dashed != name && text.path.name().ends_with(".vue") {
            let is_in_tag = |found: &Bytes<usize>| {
                (dashed.contains('-') || text.text[..found.start].ends_with('<'))
                    && text.passage(found.start).0 == Passage::Markup
            };
            found.extend(occurrences(text.text, dashed).filter(is_in_tag));
        }
        found
    }

    /// Outside its fences, an MDX page runs what it imports.
    fn is_run_by_page(&self, text: &Text<'_>, word: &Bytes<usize>) -> bool {
        let name = &text.text[word.clone()];
        let imports_it =
            |line: &str| line.starts_with("import ") && occurrences(line, name).next().is_some();
        Language::of(text.path.name()) == Some(Language::Mdx)
            && text.text[..word.start].matches("```").count().is_multiple_of(2)
            && text.text.split("```").step_by(2).flat_map(str::lines).any(imports_it)
    }
}
