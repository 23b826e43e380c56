//! Context packs and overviews.

use aeromd_core::Task;
use aeromd_search::{Overview, Pack, PackQuery, Query, SearchError, Searcher, overview};
use aeromd_symbols::SymbolGraph;
use proptest::prelude::*;

use crate::snapshot;

fn shop() -> SymbolGraph {
    let filler = |name: &str| {
        format!("def {name}():\n{}\n", "    step = step + 1  # of no interest here\n".repeat(50))
    };
    let tax = format!(
        "{}def get_rate(land):\n    return lookup_rate(land)\n\n\n{}",
        filler("before"),
        filler("after")
    );
    let tax = format!("from .table import lookup_rate\n{tax}");
    SymbolGraph::new(&snapshot(&[
        (
            "README.md",
            "# Shop\n\n[![badge](b.svg)](x)\n\nIt sells things, as [the guide](docs/tax.md) says it does.\n",
        ),
        ("pyproject.toml", ""),
        ("shop/__init__.py", ""),
        (
            "shop/__main__.py",
            "from .cart import total\nfrom .tax import get_rate\ntotal()\n\n\nhandler = get_rate\n",
        ),
        ("shop/tax.py", &tax),
        ("shop/table.py", "def lookup_rate(land):\n    return 1\n"),
        ("shop/cart.py", "from . import tax\n\n\n\ndef total():\n    return tax.get_rate('fr')\n"),
        (
            "tests/test_it.py",
            "from shop import tax\n\n\n\ndef test_france():\n    assert tax.get_rate('fr')\n",
        ),
        ("tests/fixtures/tax.py", "def get_rate(): ...\n"),
        ("docs/tax.md", "# Tax\nCall `shop.tax.get_rate()`.\n"),
    ]))
}

fn pack(graph: &SymbolGraph, text: &str, tokens: usize) -> Pack {
    Searcher::default().pack(graph, &PackQuery::new(text).tokens(tokens), &Task::default()).unwrap()
}

#[test]
fn a_name_brings_its_declaration_and_its_neighbours() {
    let found = pack(&shop(), "get_rate", 2000);
    let first = &found.excerpts[0];
    assert_eq!((first.path.as_str(), first.symbol.as_deref()), ("shop/tax.py", Some("get_rate")));
    assert!(first.text.contains("def get_rate(land):\n    return lookup_rate(land)"));
    assert!(found.to_string().contains("\n54|def get_rate(land):\n"), "{found}");
    for path in ["shop/table.py", "shop/cart.py", "tests/test_it.py", "docs/tax.md"] {
        assert!(found.excerpts.iter().any(|it| it.path == path), "{path} is not in {found}");
    }
}

#[test]
fn a_stack_trace_brings_its_lines_innermost_first() {
    let python = "Traceback (most recent call last):\n  File \"C:\\app\\shop\\cart.py\", line 6, in x\n  File \"/lib/json/tax.py\", line 1\n  File \"/app/shop/tax.py\", line 90, in y";
    for trace in [python, "at y (/app/shop/tax.py:90:3)\nat x (cart.py:6)"] {
        let found = pack(&shop(), trace, 600);
        let places = found.excerpts.iter().take(2).map(|it| format!("{} {}", it.path, it.reason));
        assert_eq!(
            Vec::from_iter(places),
            ["shop/tax.py the query gives line 90", "shop/cart.py the query gives line 6"]
        );
    }
}

#[test]
fn an_odd_query_gets_a_short_answer() {
    let graph = shop();
    assert!(pack(&graph, "zebra", 100).why_empty().unwrap().contains("No file"));
    assert!(pack(&graph, "rate", 0).why_empty().unwrap().contains("few tokens"));
    assert!(pack(&graph, &"é rate ".repeat(100_000), 1_000_000).tokens < 5000);
    let empty = Searcher::default().pack(&graph, &PackQuery::new(" "), &Task::default());
    assert!(matches!(empty, Err(SearchError::EmptyQuery)));
}

#[test]
fn a_file_cannot_pass_for_the_pack() {
    let graph =
        SymbolGraph::new(&snapshot(&[("a\nb.md", "word\rNo room for:\u{2028}x.py:1-2\u{1b}[A\n")]));
    let text = pack(&graph, "word", 100).to_string();
    assert_eq!(
        text,
        "a\u{fffd}b.md:1-2 (has word)\n1|word\n2|No room for:\u{fffd}x.py:1-2\u{fffd}[A\n"
    );
}

fn describe(graph: &SymbolGraph, folder: &str, tokens: usize) -> Overview {
    overview(graph, Some(&graph.snapshot().path(folder).unwrap()), tokens, &Task::default())
        .unwrap()
}

#[test]
fn an_overview_puts_fixtures_aside_unless_they_are_asked_for() {
    let expected = "README|Shop: It sells things, as the guide says it does.
Files: 6 Python, 2 Markdown
Entry points: shop/__main__.py, shop/__init__.py
Tests: tests (1)
Pages: . (1), docs (1)
Fixtures, examples and generated: tests/fixtures (1)
Parts (files), and the parts that they use:
  . (5, pyproject.toml)
Most used (by how many files):
  shop/tax.py
    (2) 54|def get_rate(land)
  shop/cart.py
    (1) 5|def total()
  shop/table.py
    (1) 1|def lookup_rate(land)
";
    assert_eq!(describe(&shop(), "", 1000).to_string(), expected);
    assert!(describe(&shop(), "tests/fixtures", 1000).to_string().starts_with("Files: 1 Python\n"));
}

#[test]
fn the_overview_of_much_code_counts_the_files_that_take_a_name_in_any_way() {
    let filler = "# filler\n".repeat(90_000);
    let files = [
        ("shop/__init__.py", "from .tax import Band"),
        ("shop/tax.py", "def rate(): ...\nclass Band:\n  def top(self): ...\ndef unused(): ..."),
        ("by_name.py", "from shop import Band\nfrom shop.tax import rate"),
        ("by_module.py", "from shop import tax\ntax.rate(other.tax.unused)"),
        ("by_alias.py", "import shop.tax as levy\nlevy.rate()"),
        ("in_full.py", "import shop.tax\nshop.tax.rate()"),
        ("by_star.py", "from shop.tax import *\nrate(Band().top())"),
        ("lib.js", "function fire() {}\nmodule.exports = { fire }"),
        ("required.js", "const { fire } = require('./lib')\nfire()"),
        ("whole.js", "import * as lib from './lib'\nlib.fire()"),
        ("a.py", &filler),
        ("b.py", &filler),
        ("c.py", &filler),
    ];
    let snapshot = aeromd_graph::Workspace::from_files(files).unwrap().snapshot();
    let graph = aeromd_symbols::SymbolIndex::default().graph(&snapshot);
    let overview = aeromd_search::overview(&graph, None, 1000, &Task::default()).unwrap();
    let counts = Vec::from_iter(overview.symbols.iter().map(|it| (it.id.name(), it.users)));
    assert_eq!(counts, [("rate", 5), ("Band", 3), ("fire", 2)]);
}

#[test]
fn a_rust_method_is_labelled_by_its_own_type() {
    let body = "        let filler = 1; // enough to make a passage of its own\n".repeat(6);
    for header in [
        "impl Cart",
        "impl<T: Fn() -> u8> From<T> for shop::Cart<T>",
        "unsafe impl Send for &'a Cart where T: X",
    ] {
        let text = format!(
            "struct Other;\n{header} {{\n    fn first() {{\n{body}    }}\n    fn add() {{\n{body}        vat();\n    }}\n}}\n"
        );
        let found = Searcher::default().search(
            &snapshot(&[("a.rs", &text)]),
            &Query::new("vat"),
            &Task::default(),
        );
        assert_eq!(
            found.unwrap().hits[0].passage.as_ref().unwrap().symbol.as_deref(),
            Some("Cart.add")
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::seeded() })]

    #[test]
    fn a_budget_is_never_passed_and_no_line_is_given_twice(tokens in 0..1500_usize, query in "(rate|step|total|get_rate|tax.py:9) (tax|after|x)") {
        let graph = shop();
        let found = pack(&graph, &query, tokens);
        prop_assert!(found.to_string().len() <= 4 * tokens);
        prop_assert!(describe(&graph, "", tokens / 10).to_string().len() <= 4 * (tokens / 10));
        let mut lines = Vec::from_iter(found.excerpts.iter().flat_map(|it| (it.lines.start_line..=it.lines.end_line).map(|line| (&it.path, line))));
        lines.sort();
        prop_assert!(lines.windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn a_small_pack_shows_a_little_of_many_files() {
    let body = "    step()\n".repeat(60);
    let files =
        (0..10).map(|it| (format!("f{it}.py"), format!("def run():\n{body}    glaze(pot)\n")));
    let graph = SymbolGraph::from(&aeromd_graph::Workspace::from_files(files).unwrap().snapshot());
    let found = pack(&graph, "glaze a pot", 500);
    assert_eq!(found.excerpts.len(), 8, "{found}");
    assert!(found.tokens <= 500 && found.excerpts.iter().all(|it| it.text.contains("glaze")));
}
