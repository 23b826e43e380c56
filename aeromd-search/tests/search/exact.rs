use aeromd_core::{Language, Position, Scope, SkipReason, Task};
use aeromd_graph::{Change, Workspace};
use aeromd_search::{
    MetadataQuery, SymbolQuery, TextQuery, find_symbols, search_metadata, search_text,
};
use proptest::prelude::*;
use proptest::sample::select;

use crate::snapshot;

fn lines(text: &str, query: &TextQuery) -> Vec<u32> {
    let found = search_text(&snapshot(&[("a.txt", text)]), query, &Task::default()).unwrap();
    assert_eq!(found.total_matches, found.matches.len());
    found.matches.iter().map(|it| it.line).collect()
}

#[test]
fn text_options_narrow_the_matches() {
    let text = "a.b\r\naxb\r\nA.B_c\r\ncafe\u{301}\r\n";
    assert_eq!(lines(text, &TextQuery::new("a.b")), [1, 3]);
    assert_eq!(lines(text, &TextQuery::new("a.b").case_sensitive(true)), [1]);
    assert_eq!(lines(text, &TextQuery::new("a.b").whole_word(true)), [1]);
    assert_eq!(lines(text, &TextQuery::new("^a.b$").regex(true)), [1, 2]);
    assert_eq!(lines(text, &TextQuery::new("CAFÉ")), [4]);
}

#[test]
fn a_match_has_its_place_and_context_and_totals_outlast_the_limit() {
    let mut workspace =
        Workspace::from_files([("a.cfg", "hit"), ("b.cfg", "hit"), ("c.png", "hit")]).unwrap();
    workspace.apply(Change::write("a.cfg", "one\n😀 hit hit\ntwo\nthree hit\n")).unwrap();
    let query = TextQuery::new("hit").context_lines(3).max_results(1);
    let found = search_text(&workspace.snapshot(), &query, &Task::default()).unwrap();
    assert_eq!((found.matches.len(), found.total_matches, found.total_files), (1, 3, 2));
    let first = &found.matches[0];
    assert_eq!((first.range.start, first.occurrences), (Position::new(1, 3), 2));
    assert_eq!(
        (first.before.join("|"), first.after.join("|")),
        ("one".into(), "two|three hit".into())
    );
    assert_eq!(found.coverage.analysis.exclusions, ["c.png"]);
}

#[test]
fn a_minified_line_gives_a_short_excerpt() {
    let line = ["é".repeat(200_000), "needle".into(), "é".repeat(200_000)].concat();
    let found =
        search_text(&snapshot(&[("a.js", &line)]), &TextQuery::new("needle"), &Task::default());
    let text = &found.unwrap().matches[0].text;
    assert!(
        text.len() < 250 && text.contains("needle") && text.starts_with('…') && text.ends_with('…')
    );
}

#[test]
fn bad_text_queries_name_their_fault() {
    let long = "a".repeat(9000);
    for (pattern, cause) in [
        ("", "is empty"),
        ("a\nb", "line break"),
        ("(a", "unclosed group"),
        ("a)(b", "unopened group"),
        (r"(\w{999}){999}", "size limit"),
        (&long, "longer than"),
    ] {
        let query = TextQuery::new(pattern).regex(true).whole_word(true);
        let error = search_text(&snapshot(&[]), &query, &Task::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn matches_are_those_of_each_line_alone(
        text in "([ab ]{0,4}(\n|\r\n|\r)?){0,8}",
        pattern in select(&["a", "^$", "a$", r"\s+b", r"\s", "[^a]*a", "b*", r"a\s*b", "^"][..]),
    ) {
        let regex = regex::Regex::new(pattern).unwrap();
        let plain = text.replace("\r\n", "\n").replace('\r', "\n");
        let expected = (1..).zip(plain.lines()).filter(|(_, line)| regex.is_match(line)).map(|it| it.0);
        prop_assert_eq!(lines(&text, &TextQuery::new(pattern).regex(true)), Vec::from_iter(expected));
    }
}

#[test]
fn metadata_is_found_by_key_and_value() {
    let snapshot = snapshot(&[
        ("a.md", "---\nTags: [Rust, cli]\nowner: {team: billing}\nrank: 1.50\n---\n"),
        (
            "b.py",
            "# ---\n# tags: rustic\n# authors: [{name: Ana}, {name: Bo}]\n# draft: true\n# ---\n",
        ),
        ("c.md", "---\ntags: [unclosed\n---\n"),
    ]);
    let any = MetadataQuery::default;
    for (query, expected) in [
        (any().key("tags"), r#"a.md Tags ["Rust","cli"]; b.py tags "rustic""#),
        (any().key("tags").value("rust"), r#"a.md Tags ["Rust","cli"]"#),
        (any().key("tags").value("stic").contains(true), r#"b.py tags "rustic""#),
        (any().key("owner.team"), r#"a.md owner.team "billing""#),
        (any().key("team"), ""),
        (any().key("authors.name"), r#"b.py authors.name ["Ana","Bo"]"#),
        (any().value("bo"), r#"b.py authors.name "Bo""#),
        (any().value("true"), "b.py draft true"),
        (any().value("1.50"), "a.md rank 1.5"),
    ] {
        let found = search_metadata(&snapshot, &query, &Task::default()).unwrap();
        let shown: Vec<_> =
            found.items.iter().map(|it| format!("{} {} {}", it.path, it.key, it.value)).collect();
        assert_eq!(shown.join("; "), expected);
        assert_eq!(found.coverage.analysis.skipped[0].path, "c.md");
    }
}

#[test]
fn exact_symbols_come_first() {
    let snapshot = snapshot(&[
        ("a.py", "class Shop:\n    def add_cart(self): ...\ncart = 1\n"),
        ("b.md", "# *Cart* rules\n"),
        ("tests/c.ts", "class Cart {}"),
        ("y.js", "function cart() {}"),
        ("z.ts", "export class Cart {}"),
    ]);
    let names = |query: SymbolQuery| {
        let found = find_symbols(&snapshot, &query, &Task::default()).unwrap().symbols;
        found.iter().map(|it| format!("{} {}", it.path, it.name)).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        names(SymbolQuery::new("Cart")),
        "z.ts Cart, tests/c.ts Cart, a.py cart, y.js cart, b.md Cart rules, a.py add_cart"
    );
    assert_eq!(
        names(SymbolQuery::new("cart").language(Language::Python)),
        "a.py cart, a.py add_cart"
    );
    assert_eq!(
        names(SymbolQuery::new("cart r").scope(Scope::new(["*.md"]).unwrap())),
        "b.md Cart rules"
    );
}

#[test]
fn symbols_are_found_by_qualified_names_and_include_variables_and_fields() {
    let snapshot = snapshot(&[
        (
            "shop.py",
            "LIMIT = 1\nclass Cart:\n    def add(self):\n        self.total = local = 0\nclass Bag:\n    def add(self): ...",
        ),
        ("lib.rs", "enum Size { Small { total: u8 } }"),
    ]);
    let found = |name| {
        let found =
            find_symbols(&snapshot, &SymbolQuery::new(name), &Task::default()).unwrap().symbols;
        Vec::from_iter(found.iter().map(|it| format!("{:?} {}", it.kind, it.range.start.line)))
            .join(", ")
    };
    assert_eq!(
        ["Cart.add", "shop.bag.ad", "LIMIT", "Cart.total", "Size::Small", "total", "local"]
            .map(found),
        [
            "Method 2",
            "Method 5",
            "Variable 0",
            "Property 3",
            "Variant 0",
            "Property 0, Property 3",
            ""
        ]
    );
}

#[test]
fn the_file_budget_goes_to_the_files_that_declare_the_name() {
    let users = (0..300).map(|n| (format!("a{n}.py"), if n < 150 { "Cart()" } else { "" }));
    let files = users.chain([("z.py".into(), "class Cart: ...")]);
    let snapshot = Workspace::from_files(files).unwrap().snapshot();
    let found = find_symbols(&snapshot, &SymbolQuery::new("Cart"), &Task::default()).unwrap();
    assert_eq!((found.symbols[0].path.as_str(), found.files.len()), ("z.py", 100));
    let gap = &found.coverage.analysis.skipped[0];
    assert!(gap.reason == SkipReason::ScanBudget && gap.message.contains("51 files"), "{gap}");
}
