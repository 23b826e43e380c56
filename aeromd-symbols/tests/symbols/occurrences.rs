use aeromd_core::words::occurrences;
use aeromd_core::{LineIndex, Task};
use aeromd_graph::{Verdict, Workspace};
use aeromd_symbols::SymbolGraph;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const NAMES: &[&str] = &[
    "b.py",
    "b.ts",
    "b.rs",
    "b.go",
    "B.java",
    "b.vue",
    "b.md",
    "b.rst",
    "b.html",
    "b.yml",
    "b.sh",
    "b.rb",
    "b.css",
    "Makefile",
    "CHANGELOG.md",
];
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "rate", "rate()", "x.rate", "Band().rate()", "from a import Band", "import { Band } from './a'",
    "def rate(self): ...", "'rate'", "\"a.Band.rate\"", "`Band.rate`", "# the rate", "// rate",
    "{{ x.rate }}", "rate: 1", "rates", "é", "(", "\"", "\n", "\r\n", " ",
];

#[test]
fn a_barrel_that_passes_a_symbol_on_is_among_its_uses() {
    let graph = crate::graph(&[
        ("a.ts", "export function rate() {}\nfunction own() {}"),
        ("index.ts", "export * from './a'"),
    ]);
    let count = |name| graph.references(name, &Task::default()).unwrap().sites.len();
    assert_eq!((count("rate"), count("own")), (1, 0));
}

#[test]
fn a_macro_that_is_named_like_a_keyword_has_its_uses_listed() {
    let graph = crate::graph(&[("a.c", "#define true 1\nint go(void) {\n  return true;\n}\n")]);
    let found = graph.references("a.c#true", &Task::default()).unwrap();
    let lines = found.sites.iter().chain(&found.unresolved).map(|it| it.range.start.line);
    assert_eq!(Vec::from_iter(lines), [2]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_word_that_spells_a_symbol_has_one_verdict(
        others in prop::collection::btree_map(select(NAMES), prop::collection::vec(select(PIECES), 0..12), 0..6),
        id in select(&["a.py#Band.rate", "a.ts#Band.rate"][..]),
    ) {
        let declarations = [("a.py", "class Band:\n    def rate(self): ..."), ("a.ts", "export class Band { rate() {} }")];
        let others = others.into_iter().map(|(name, pieces)| (name, pieces.join(" ")));
        let files = Vec::from_iter(others.chain(declarations.map(|(name, text)| (name, text.into()))));
        let graph = SymbolGraph::new(&Workspace::from_files(files.clone()).unwrap().snapshot());
        let found = graph.occurrences(id, None, &Task::default()).unwrap().items;

        for (name, text) in &files {
            let lines = LineIndex::new(text);
            let expected = Vec::from_iter(occurrences(text, "rate").map(|it| lines.range(it.into())));
            let judged = found.iter().filter(|it| it.path == *name && it.text == "rate");
            prop_assert_eq!(Vec::from_iter(judged.map(|it| it.range)), expected, "{}", text);
        }
        let shown = graph.references(id, &Task::default()).unwrap();
        for doubt in found.iter().filter(|it| matches!(it.verdict, Verdict::Doubt(_))) {
            let mut sites = shown.sites.iter().chain(&shown.unresolved);
            prop_assert!(sites.any(|it| it.path == doubt.path && it.range.touches(doubt.range.start)), "{:?}", doubt);
        }
    }
}
