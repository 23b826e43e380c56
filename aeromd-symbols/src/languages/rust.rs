use std::ops::Range as Bytes;

use aeromd_core::words::{is_word, occurrences, words};
use aeromd_core::{Language, Task, WorkspacePath};
use aeromd_graph::{Problem, Text};
use aeromd_parse::symbols::{DeclId, Kind};
use aeromd_parse::{Dialect, Notation};

use super::{Extensions, Loading, Naming, Packages, Prelude, Rules, Semantics, Visibility};
use crate::edits::{BoundToken, Hazard, InString, Search, Suspect};
use crate::source::Source;
use crate::world::{Decl, FileId, Head, Skim, World};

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
        known_bases: &[],
        test_prefixes: "",
        inert_attributes: "Clone Copy Debug Default Eq Error Hash Ord PartialEq PartialOrd allow bench \
            cfg cfg_attr cold default deny deprecated doc error expect from ignore inline \
            macro_export macro_use must_use non_exhaustive path repr should_panic skip \
            test track_caller warn",
        implied_ending: None,
        names_arguments: false,
        is_dynamic: false,
    },
    loading: Loading {
        program_signs: &["\nfn main(", "\nasync fn main(", "\npub fn main("],
        started: "main",
        pure_calls: "*",
        loader_signs: &[],
        reflection_signs: &["paste!", "concat_idents!"],
        heir_signs: &[],
        keep_marks: &[
            "dead_code",
            "allow(unused)",
            "export_name",
            "global_allocator",
            "macro_export",
            "napi",
            "no_mangle",
            "proc_macro",
            "pyclass",
            "uniffi",
            "wasm_bindgen",
        ],
        test_marks: &[
            "cfg(test)",
            "cfg(all(test",
            "cfg(doctest)",
            "#[test",
            "::test",
            "#[bench",
            "#[rstest",
        ],
        is_scanned: true,
    },
};

struct Rust;

/// What follows each of some keywords, as far as the body or the first parameter.
fn after<'t>(text: &'t str, keywords: &[&'t str], ends: &[char]) -> Vec<&'t str> {
    // A keyword in a comment or a string can be far from any end.
    const LONGEST: usize = 1000;
    let starts = keywords.iter().flat_map(|it| occurrences(text, it));
    let head = |keyword: Bytes<usize>| {
        let rest = &text[keyword.end..text.floor_char_boundary(keyword.end + LONGEST)];
        let is_end = |&(place, _): &(usize, &str)| {
            let line = rest[..place].rsplit('\n').next().unwrap_or_default();
            // A constant argument has braces, and a comment can have anything.
            !rest[..place].trim_end().ends_with(['<', ',']) && !line.contains('/')
        };
        &rest[..rest.match_indices(ends).find(is_end).map_or(rest.len(), |it| it.0)]
    };
    starts.map(head).collect()
}

impl Semantics for Rust {
    fn skim_for(&self, head: Head) -> Option<Skim> {
        match head {
            Head::Type => Some(|text| {
                let mut heads = after(text, &["impl"], &['{']);
                let keywords = ["struct", "enum", "union", "trait", "type"];
                heads.extend(after(text, &keywords, &['{', '(', '<', '=', ';']));
                heads
            }),
            Head::Added => Some(|text| after(text, &["fn", "const", "type"], &['(', '=', ';'])),
            Head::Macro => Some(|text| after(text, &["macro_rules"], &['{', '(', '['])),
            Head::Required | Head::Base => None,
        }
    }

    /// A macro that is called at the top of a file can declare whatever it is given.
    fn listed_names<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let mut names = Vec::new();
        for bang in memchr::memchr_iter(b'!', text.as_bytes()) {
            let before = text[..bang].trim_end_matches(|c| is_word(c) || c == ':');
            let starts_its_line =
                before.len() < bang && (before.is_empty() || before.ends_with('\n'));
            if starts_its_line && &text[before.len()..bang] != "macro_rules" {
                let mut lines = text[bang..].lines();
                let first = lines.next();
                let indented = lines.take_while(|it| it.starts_with([' ', '\t']));
                names.extend(first.into_iter().chain(indented).flat_map(words));
            }
        }
        names
    }

    fn missing_names(&self, world: &World, file: FileId, task: &Task) -> Vec<Problem> {
        world.missing_imports(file, task)
    }

    fn visibility(&self, source: &Source<'_>, id: DeclId) -> Visibility {
        let (symbols, text) = (source.symbols, source.text.text);
        let owner = symbols[symbols[id].scope].owner.map(|it| symbols[it].kind);
        let is_public = match symbols[id].kind {
            _ if matches!(owner, Some(Kind::Trait | Kind::Enum | Kind::Variant)) => true,
            Kind::Alias => {
                let before = source.text.before(source.name_bytes(id).start);
                let statement = before.rsplit(';').next().unwrap_or_default();
                statement.contains("pub use ") || statement.contains("pub extern ")
            }
            _ => text[symbols[id].signature.bytes().start..].starts_with("pub "),
        };
        match is_public {
            false => Visibility::Hidden,
            true if source.head(id).contains("doc(hidden)") => Visibility::Unlisted,
            true => Visibility::Public,
        }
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

    fn hazard_of_name(&self, _: &Search<'_>, _: &BoundToken, _: &str) -> Option<Hazard> {
        None
    }

    /// Only the placeholder of a format names anything.
    fn could_look_up(&self, suspect: &Suspect<'_>, found: &InString<'_, '_>) -> bool {
        let InString { before, after, .. } = found;
        let is_placeholder =
            before.ends_with('{') && !before.ends_with("{{") && after.starts_with(['}', ':']);
        is_placeholder && !suspect.is_member() && found.is_in_reach
    }

    fn is_in_example(&self, text: &Text<'_>, bytes: &Bytes<usize>, comment_start: usize) -> bool {
        let line = text.around(bytes).0.trim_start();
        let is_doc =
            |line: &&str| ["///", "//!"].iter().any(|it| line.trim_start().starts_with(it));
        let above: Vec<_> = match is_doc(&line) {
            true => text.text[..bytes.start].lines().rev().take_while(is_doc).collect(),
            false => text.text[comment_start..bytes.start].lines().rev().collect(),
        };
        let is_run = |tag: &str| {
            ["", "rust", "no_run", "should_panic"].contains(&tag) || tag.starts_with("edition")
        };
        let fences: Vec<_> = above.iter().filter_map(|it| Some(it.split_once("```")?.1)).collect();
        fences.len() % 2 == 1 && fences[0].split([',', ' ']).all(is_run)
    }

    fn other_spellings(&self, _: &Suspect<'_>, _: &Text<'_>) -> Vec<Bytes<usize>> {
        Vec::new()
    }

    /// Whether a word is a condition, a lint, the name of an attribute or a word of a sentence in one,
    /// as in `#[cfg(test)]` and `#[deprecated(note = "use the other one")]`.
    fn is_inert(&self, text: &Text<'_>, word: &Bytes<usize>) -> bool {
        let (before, after) = text.around(word);
        let is_open =
            |opener| before.rsplit_once(opener).map(|it| it.1).filter(|it| !it.contains(']'));
        let is_condition =
            is_open("cfg!(").is_some_and(|it| it.matches('(').count() >= it.matches(')').count());
        let Some(inside) = is_open("#[").or_else(|| is_open("#![")) else { return is_condition };
        let is_quoted = inside.matches('"').count() % 2 == 1;
        let is_between_words = |before: &str, after: &str| {
            before.strip_suffix(' ').is_some_and(|it| it.ends_with(is_word))
                || after.strip_prefix(' ').is_some_and(|it| it.starts_with(is_word))
        };
        ["cfg(", "allow(", "expect("].iter().any(|it| inside.starts_with(it))
            || inside.strip_prefix("cfg_attr(").is_some_and(|it| !it.contains(','))
            || (inside.is_empty() && after.starts_with(']'))
            || (is_quoted && is_between_words(inside, after))
    }
}
