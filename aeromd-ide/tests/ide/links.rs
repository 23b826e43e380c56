use aeromd_core::{LineIndex, Position, Range, Task};
use aeromd_graph::{Change, Snapshot, Workspace};
use aeromd_ide::{Columns, Completion, Place, PositionEncoding, complete, hover, reference_at};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::{Files, open, place};

const GUIDE: &str = "# Guide\nIntro [up](#linux).\n\n## Linux\nRun ```it```.\n### Deep\n## Mac\n\nA block\nof text ^b1\n";
const VAULT: Files<'_> = &[
    (
        "home.md",
        "[[guide#Linux]] [a](docs/guide.md#mac) [[guide]] [[guide#^b1]] [[twin]] [![i](x.png)](app.py)",
    ),
    ("docs/guide.md", GUIDE),
    ("a/twin.md", ""),
    ("b/twin.md", ""),
    ("app.py", "def guide_me(): ..."),
    ("x.png", "\0"),
];

#[test]
fn a_reference_leads_to_its_file_heading_or_block() {
    let snapshot = open(VAULT);
    let target = |text| {
        let link = reference_at(&place(&snapshot, "home.md", text)).unwrap().unwrap();
        (link.resolution.target().unwrap().to_string(), link.anchor.map(|it| it.start.line))
    };
    let guide = |line| ("docs/guide.md".to_owned(), line);
    assert_eq!(
        ["Linux", "mac", "[[guide]]", "^b1"].map(target),
        [Some(3), Some(6), None, Some(9)].map(guide)
    );
    assert_eq!([target("x.png").0, target("app.py").0], ["x.png", "app.py"]);
    assert_eq!(reference_at(&place(&snapshot, "docs/guide.md", "Intro")).unwrap(), None);
}

#[test]
fn a_hover_shows_its_section_and_lists_candidates() {
    let snapshot = open(VAULT);
    let shown = |text| hover(&place(&snapshot, "home.md", text)).unwrap().unwrap().markdown;
    assert_eq!(shown("Linux"), "docs/guide.md\n\n**Linux**\n\nRun `it`.\n\n**Deep**");
    assert_eq!(shown("^b1"), "docs/guide.md\n\nA block of text");
    assert_eq!(shown("twin"), "Could mean any of 2 files:\n\n- a/twin.md\n- b/twin.md");
    assert_eq!(shown("x.png"), "x.png");
}

#[test]
fn a_hover_hides_comments_between_percent_signs_only_in_a_vault() {
    let files = [("a.md", "[[b]]"), ("b.md", "A %% b\nc %% d"), (".obsidian/app.json", "{}")];
    let shown = |files| hover(&place(&open(files), "a.md", "[[b")).unwrap().unwrap().markdown;
    assert!(shown(&files).ends_with("A d") && shown(&files[..2]).ends_with("A %% b c %% d"));
}

#[test]
fn a_hover_has_no_frontmatter_and_no_raw_syntax() {
    for (name, page, expected) in [
        (
            "b.md",
            "---\ntitle: x\n---\n# Top {#id}\nSee [[c#d|this]], ![a picture](https://x.example/p.png) and <b>a</b>_b.\n\n\
             > [!tip] Mind\n\n!!! note\n\n    - one\n    - [x] two\n\n```sh\n::: kept\n```",
            "**Top**\n\nSee this, a picture and a\\_b.\n\nMind\n\n- one\n- ☑ two\n\n```sh\n::: kept\n```",
        ),
        (
            "b.mdx",
            "import X from './x'\n\n# Top\n\n:::note\n<X>\n\nWords\n\n</X>\n:::",
            "**Top**\n\nWords",
        ),
        (
            "b.rst",
            ".. _top:\n\nTop\n===\n\nCall :func:`~run` or ``go``, as `here <https://x.example>`_.",
            "**Top**\n\nCall run or `go`, as here.",
        ),
    ] {
        let snapshot = open(&[("a.md", &format!("[x]({name})")), (name, page)]);
        let shown = hover(&place(&snapshot, "a.md", "x")).unwrap().unwrap().markdown;
        assert_eq!(shown, format!("{name}\n\n{expected}"));
    }
}

/// Each completion at the caret in `typed`, with the text that it gives.
fn completed(snapshot: &Snapshot, path: &str, typed: &str) -> Vec<(Completion, String)> {
    let (cursor, source) = (typed.rfind('‸').unwrap() as u32, typed.replace('‸', ""));
    let snapshot =
        snapshot.with_changes([Change::write(path, &*source)], &Task::default()).unwrap();
    let lines = LineIndex::new(&source);
    let found =
        complete(&Place::new(&snapshot, path, lines.position(cursor)).unwrap(), 50).unwrap();
    let apply = |completion: Completion| {
        let mut text = source.clone();
        text.replace_range(lines.span(found.range).unwrap().bytes(), &completion.text);
        (completion, text)
    };
    found.items.clone().into_iter().map(apply).collect()
}

#[test]
fn half_typed_links_are_finished() {
    let snapshot = open(VAULT);
    for (typed, expected) in [
        ("é [[TW‸", &["é [[a/twin]]", "é [[b/twin]]"][..]),
        ("[[gu‸xx#Mac|it]] [[b]]", &["[[guide#Mac|it]] [[b]]"]),
        ("[[guide#l‸ [[b]]", &["[[guide#Linux]] [[b]]"]),
        ("[[guide#^‸]]", &["[[guide#^b1]]"]),
        ("[a](../do‸)", &["[a](../docs/guide.md)"]),
        ("[a](/app‸ (b)", &["[a](/app.py) (b)"]),
        ("# Top é\n[a](#‸", &["# Top é\n[a](#top-é)"]),
        ("[a]: ../docs/guide.md#ma‸", &["[a]: ../docs/guide.md#mac"]),
        ("<img src=\"x.p‸\">", &["<img src=\"../x.png\">"]),
        ("---\nup: \"[[gui‸]]\"\n---\n", &["---\nup: \"[[guide]]\"\n---\n"]),
        ("`[[gu‸` and", &[]),
        ("```\n[a](gu‸\n```", &[]),
        ("[[guide]] gu‸", &[]),
        ("[[guide|gu‸]]", &[]),
        ("[a](https://gu‸", &[]),
    ] {
        let texts: Vec<_> =
            completed(&snapshot, "n/new.md", typed).into_iter().map(|it| it.1).collect();
        assert_eq!(texts, expected, "{typed}");
    }
}

#[test]
fn aliases_and_tags_are_finished_with_the_exact_match_first() {
    let snapshot = open(&[
        (".obsidian/app.json", "{}"),
        ("Cartography.md", "---\naliases: [Maps]\ntags: [plans]\n---\n#plans #replan"),
        ("deep/down/Cart.md", "#plans #plan"),
    ]);
    for (typed, expected) in [
        ("[[cart‸", &["[[Cart]]", "[[Cartography]]"][..]),
        ("[[maps‸", &["[[Cartography|Maps]]"]),
        ("[[maps‸|x]]", &[]),
        ("é #plan‸ x", &["é #plan x", "é #plans x", "é #replan x"]),
        ("---\ntags:\n  - rep‸\n---\n", &["---\ntags:\n  - replan\n---\n"]),
        ("#‸", &[]),
        ("`#pl‸`", &[]),
        ("plan‸", &[]),
    ] {
        let texts =
            Vec::from_iter(completed(&snapshot, "new.md", typed).into_iter().map(|it| it.1));
        assert_eq!(texts, expected, "{typed}");
    }
}

#[test]
fn a_site_is_finished_with_its_own_routes_names_and_labels() {
    let snapshot = open(&[
        ("web/docusaurus.config.js", "module.exports = {presets: ['classic']}"),
        ("web/docs/01-install.mdx", "---\nslug: /setting-up\n---\n# Linux"),
        ("manual/conf.py", "project = 'x'\nextensions = []"),
        ("manual/index.rst", ""),
        ("manual/api/cart.rst", ".. _cart-totals:\n\nTotals\n======\n"),
    ]);
    for (path, typed, expected) in [
        ("web/docs/new.mdx", "[x](/docs/sett‸", "[x](/docs/setting-up)"),
        ("web/docs/new.mdx", "[x](/docs/setting-up#l‸)", "[x](/docs/setting-up#linux)"),
        ("manual/new.rst", "See :doc:`car‸", "See :doc:`api/cart`"),
        ("manual/new.rst", "See :doc:`it </api/c‸>`.", "See :doc:`it </api/cart>`."),
        ("manual/new.rst", "See :ref:`cart‸`", "See :ref:`cart-totals`"),
    ] {
        let first = completed(&snapshot, path, typed).into_iter().next().map(|it| it.1);
        assert_eq!(first.as_deref(), Some(expected), "{typed}");
    }
}

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "a.md", "A.md", "a.markdown", "a.md.md", "a.py", "a/README.md", "p/a.md", "p/a/a.md", "q/a.md", "p/q/a.md",
    "a b.md", "a#b.md", "a|b.md", "a(b.md", "[a].md", "a%20b.md", "é.md", "e\u{301}.md", "a:b.md", " a.md",
    "a&amp;.md", "a?.md", "*a*.md", "a`b`.md", "$a$.md", "<a>.md", "a\\.md", "a\".md", ".md",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_completed_link_resolves_to_what_it_was_offered_for(
        names in subsequence(AWKWARD, 1..12),
        source in select(&["s.md", "p/s.md", "p/a/s.md", "r/s.md"][..]),
        (opener, closer) in select(&[("[[", "]]"), ("![[", "|b]]"), ("[x](", ")"), ("[x](<", ">)"), ("<a href=\"", "\">")][..]),
        typed in select(&["", "a", "p/", "../", "/", "./a", "a#", "p/a.md#c", "#"][..]),
        is_closed: bool,
        after in select(&["", " and more", "\n\n[a]: q/a.md\n# C"][..]),
    ) {
        let page = "# C\n# C++\n# C\n## a|b\n## [x](y) `z`\n<b id=\"i d\">\n\nb ^c\n# ???";
        let snapshot = Workspace::from_files(names.iter().map(|name| (name, page))).unwrap().snapshot();
        let closer = if is_closed || opener.starts_with('<') { closer } else { "" };
        for (item, text) in completed(&snapshot, source, &format!("{opener}{typed}‸{closer}{after}")) {
            let now = snapshot.with_changes([Change::write(source, &*text)], &Task::default()).unwrap();
            let links = now.references(source).unwrap().items;
            let found = links.first().map(|it| (it.resolution.target(), it.anchor));
            prop_assert_eq!(found, Some((Some(&item.target), item.anchor)), "{}", text);
        }
    }
}

fn at(start: (u32, u32), end: (u32, u32)) -> Range {
    Range { start: Position::new(start.0, start.1), end: Position::new(end.0, end.1) }
}

#[test]
fn byte_columns_are_converted_both_ways() {
    let snapshot = open(&[("a.md", "x\né😀 [[a]]")]);
    let mut columns = Columns::new(&snapshot, PositionEncoding::Utf8);
    let here = columns.place("a.md", Position::new(1, 7)).unwrap();
    assert_eq!(here.position, Position::new(1, 4));
    let link = reference_at(&here).unwrap().unwrap();
    assert_eq!(columns.range(&here.path, link.range).unwrap(), at((1, 7), (1, 12)));
    assert_eq!(columns.place("a.md", Position::new(1, 1)).unwrap().position, Position::new(1, 0));
}

#[test]
fn a_link_to_lines_of_code_leads_to_them() {
    let snapshot = open(&[("a.md", "[x](b.py#L2-L3)"), ("b.py", "1\n2\n3")]);
    let here = place(&snapshot, "a.md", "x");
    assert_eq!(reference_at(&here).unwrap().unwrap().anchor, Some(at((1, 0), (3, 0))));
    assert!(hover(&here).unwrap().unwrap().markdown.ends_with("python\n2\n3\n```"));
}
