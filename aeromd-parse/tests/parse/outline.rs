use aeromd_core::{CancelToken, Position, SyntaxLimits, Task};
use aeromd_parse::{AnchorKind, Dialect, Outline, OutlineError};
use proptest::prelude::*;
use proptest::sample::select;

fn outline(text: &str, dialect: Dialect) -> Outline {
    aeromd_parse::outline(text, dialect, Default::default(), &Task::default()).unwrap()
}

/// Each symbol as `Kind parent.name`.
fn names(outline: &Outline) -> Vec<String> {
    let parent = |place: Option<usize>| {
        place.map_or(String::new(), |it| format!("{}.", outline.symbols[it].name))
    };
    outline
        .symbols
        .iter()
        .map(|it| format!("{:?} {}{}", it.kind, parent(it.parent), it.name))
        .collect()
}

#[test]
fn python_declarations_nest_and_keep_their_decorators() {
    let found = outline(
        "@a\nclass A:\n  if x:\n    async def f(self):\n      def é(): 1\nv = 1\n",
        Dialect::Python,
    );
    assert_eq!(names(&found), ["Class A", "Method A.f", "Function f.é", "Variable v"]);
    assert_eq!(found.symbols[0].range.start, Position::new(0, 0));
    assert_eq!(found.symbols[2].selection_range.end, Position::new(4, 11));
    assert_eq!(found.recovered_at, None);
}

#[test]
fn typescript_declarations_of_every_kind() {
    let text = "export const v = 1, f = () => { const local = 2 }
        export interface I<in out T, out U> { m(): void }
        type T = { no(): void }; enum E {}
        declare module 'm' { export function g(): void }
        export abstract class C { p = 1; h = () => 1; abstract k(): void; get q() { return 1 } }
        exports.run = function () {}
        window.onload = () => {}
        export default () => ({ pair: () => 1 })";
    let found = outline(text, Dialect::TypeScript);
    assert_eq!(
        names(&found).join(", "),
        "Variable v, Function f, Interface I, Method I.m, Type T, Method T.no, Enum E, Namespace m, Function m.g, \
         Class C, Property C.p, Method C.h, Method C.k, Method C.q, Function run, Function onload, Function default, \
         Method default.pair"
    );
    assert_eq!((found.symbols[2].range.start, found.recovered_at), (Position::new(1, 8), None));
}

#[test]
fn a_heading_has_its_own_range_and_its_sections() {
    let found = outline("---\na: 1\n---\n# 😀 *A* #\ntext\n\nB\n--\n### C\n# D", Dialect::Markdown);
    assert_eq!(names(&found), ["Heading 😀 A", "Heading 😀 A.B", "Heading B.C", "Heading D"]);
    let [a, b, ..] = &found.symbols[..] else { panic!("expected four") };
    assert_eq!((a.range.start.line, a.range.end.line), (3, 3));
    assert_eq!((b.range.start, b.range.end), (Position::new(6, 0), Position::new(7, 2)));
    assert_eq!(a.section_range.unwrap().end, Position::new(9, 0));
}

#[test]
fn broken_source_has_an_outline_and_says_so() {
    let found = outline("def a(): pass\ndef b(:\n  pass\ndef c(): pass\n", Dialect::Python);
    assert!(names(&found).ends_with(&["Function c".into()]));
    assert_eq!(found.recovered_at.unwrap().start.line, 1);
}

#[test]
fn limits_and_cancellation_refuse() {
    let run = |text: &str, task: &Task| {
        aeromd_parse::outline(text, Dialect::Python, SyntaxLimits::default(), task)
    };
    assert!(run(&"#".repeat(256 << 10), &Task::default()).is_ok());
    assert_eq!(
        run(&"#".repeat((256 << 10) + 1), &Task::default()),
        Err(OutlineError::TooLarge(256 << 10))
    );
    assert_eq!(
        run(&"1\n".repeat(100_001), &Task::default()),
        Err(OutlineError::TooManyNodes(200_000))
    );
    let token = CancelToken::default();
    token.cancel();
    assert!(matches!(
        run("x", &Task::default().cancelled_by(token)),
        Err(OutlineError::Interrupted(_))
    ));
}

#[test]
fn deep_nesting_is_flattened_and_then_cut() {
    let found = outline(&("function f(){".repeat(5000) + &"}".repeat(5000)), Dialect::JavaScript);
    assert_eq!((found.symbols.len(), found.symbols[159].parent), (160, Some(31)));
    assert_eq!(found.recovered_at.unwrap().start, Position::new(0, 160 * 13));
    assert_eq!(outline(&("> ".repeat(5000) + "\n\n# A"), Dialect::Markdown).symbols.len(), 1);
}

const BLOCKS: &[&str] = &[
    "# A",
    "### `b` ##",
    "C\n===",
    "D\ne\n---",
    "> ## F",
    "- # G",
    "```\n# no\n```",
    "    # no",
    "#no",
    "<div>\n# no\n</div>",
    "text",
    "***",
    "| a |\n|---|\n| # no |",
    "<!--\n\n# no\n\n-->",
    "####### no",
];

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn both_markdown_parsers_find_the_same_headings(
        blocks in proptest::collection::vec(select(BLOCKS), 0..10), end in select(&["\n", "\r\n", "\r"][..]),
    ) {
        let text = blocks.join("\n\n").replace('\n', end);
        let facts = crate::scan(&text, Dialect::Markdown);
        let anchors = facts.anchors().all().iter().filter(|it| matches!(it.kind(), AnchorKind::Heading(_)));
        let expected: Vec<_> = anchors.map(|it| (it.text().to_owned(), it.range().start.line)).collect();
        let found: Vec<_> = outline(&text, Dialect::Markdown).symbols.into_iter().map(|it| (it.name, it.range.start.line)).collect();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn rust_items_nest_and_keep_their_attributes() {
    let text = "#[a]\n// b\n#[c]\nstruct Cart;\nimpl<T> Add for &x::Cart<T> { fn add() {} }\nmod m { trait T { fn t(); } const N: u8 = 1; }\nmacro_rules! go { () => {} }";
    let found = outline(text, Dialect::Rust);
    assert_eq!(
        names(&found).join(", "),
        "Struct Cart, Impl Cart, Method Cart.add, Namespace m, Trait m.T, Method T.t, Variable m.N, Macro go"
    );
    assert_eq!((found.symbols[0].range.start.line, found.symbols[1].range.start.line), (0, 4));
}
