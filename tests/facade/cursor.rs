//! One call for a cursor or a name, whatever it is on.

use aeromd::ide::EditError;
use aeromd::{Edit, Error, Item, Snapshot, Target};

use crate::{after, lines, open, place, text};

const GUIDE: &str =
    "# Guide\nIntro [up](#linux).\n\n## Linux\n### Deep\n## Mac\n\nA block\nof text ^b1\n";

fn uses(snapshot: &Snapshot, target: impl Into<Target>) -> String {
    let sites = snapshot.uses(target).unwrap().sites;
    Vec::from_iter(sites.iter().map(|it| format!("{}:{}", it.path, it.range.start.line + 1)))
        .join(" ")
}

#[test]
fn a_link_a_heading_an_import_and_a_symbol_are_asked_alike() {
    let snapshot = open(&[
        ("home.md", "[[guide#Linux]]\n[[guide]] `tax.rate()`\n## See [it](guide.md#mac) now"),
        ("guide.md", GUIDE),
        ("cart.py", "import tax\ntax.rate()"),
        ("tax.py", "\ndef rate(): ..."),
    ]);
    for (path, at, declared, used, edited) in [
        ("home.md", "Linux", "guide.md:4", "guide.md:2 home.md:1", "[[guide#fresh]]"),
        ("guide.md", "Linux", "guide.md:4", "guide.md:2 home.md:1", "## fresh"),
        ("home.md", "[[guide]]", "guide.md:1", "home.md:1 home.md:2 home.md:3", "[[fresh]]"),
        ("home.md", "it]", "guide.md:6", "home.md:3", "(guide.md#fresh)"),
        ("home.md", "See", "home.md:3", "", "## fresh"),
        ("home.md", "rate", "tax.py:2", "cart.py:2 home.md:2", "`tax.fresh()`"),
        ("cart.py", "tax", "tax.py:1", "cart.py:1", "import fresh"),
        ("cart.py", "rate", "tax.py:2", "cart.py:2 home.md:2", "tax.fresh()"),
    ] {
        let cursor = place(&snapshot, path, at);
        assert_eq!(lines(&snapshot.definition(&cursor).unwrap().locations), declared, "{at}");
        assert_eq!(uses(&snapshot, &cursor), used, "{at}");
        let renamed =
            text(&after(&snapshot, &snapshot.plan(Edit::rename(&cursor, "fresh")).unwrap()), path);
        assert!(renamed.contains(edited), "{at}: {renamed}");
    }
}

#[test]
fn a_file_a_folder_a_heading_and_a_tag_are_named_by_text() {
    let snapshot = open(&[
        (".obsidian/app.json", "{}"),
        ("a.md", "  [x](d/b.md#set-up) #draft/old\n[[b]] [y](C%23%20notes.md) #drafty"),
        ("C# notes.md", "#Draft"),
        ("d/b.md", "## Set up\n[[c]]"),
        ("d/c.md", ""),
    ]);
    let targets = ["d/b.md", "d", "d/b.md#Set up", "d/b.md#set-up", "C# notes.md", "#draft"];
    assert_eq!(
        targets.map(|it| uses(&snapshot, it)),
        ["a.md:1 a.md:2", "a.md:1 a.md:2", "a.md:1", "a.md:1", "a.md:2", "C# notes.md:1 a.md:1"]
    );
    assert_eq!(snapshot.uses("d/c.md").unwrap().sites[0].line.as_deref(), Some("[[c]]"));
    assert_eq!(snapshot.backlinks("d/b.md#set-up").unwrap().items.len(), 1);
    assert_eq!(snapshot.impact(["d/b.md#set-up"]).unwrap().documents[0].path, "a.md");
}

#[test]
fn an_unclear_target_gives_its_choices() {
    let snapshot = open(&[
        ("a.md", "# Use\n# Use\n# Set up"),
        ("a.py", "def go(): ...\ndef serve(): ...\ndef make(): ..."),
        ("b.py", "def go(): ..."),
        ("serve/x.md", ""),
        ("tests/test_a.py", "def make(): ..."),
        ("A.java", "class A { A() {} }"),
    ]);
    let error = |target| snapshot.find(target).unwrap_err().to_string();
    assert_eq!(error("go"), "`go` fits 2 targets; give one of these: a.py#go, b.py#go");
    assert_eq!(
        error("a.md#Use"),
        "`a.md#Use` fits 2 targets; give one of these: a.md#use, a.md#use-1"
    );
    assert!(error("a.md#set").contains("did you mean a.md#set-up,"));
    assert!(error("buidl.py:3").contains("is no file"));
    assert!(matches!(snapshot.callers("a.md", 1), Err(Error::WrongTarget { .. })));

    let id = |target| snapshot.symbol(target).unwrap().first().id.to_string();
    assert_eq!(["make", "A", "serve"].map(id), ["a.py#make", "A.java#A", "a.py#serve"]);
    assert!(matches!(snapshot.find("./serve"), Ok(Item::Folder(_))));
}

#[test]
fn a_rename_on_a_link_moves_its_file() {
    let snapshot =
        open(&[("a.md", "[[b]] [x](d/b.md#top)"), ("c.md", "[[b#gone]]"), ("d/b.md", "# Top")]);
    let rename = |path, name| snapshot.plan(Edit::rename(&place(&snapshot, path, "[[b"), name));
    assert_eq!(
        text(&after(&snapshot, &rename("a.md", "v1.2 notes").unwrap()), "a.md"),
        "[[v1.2 notes]] [x](d/v1.2%20notes.md#top)"
    );
    assert!([" ", "../../out", "../a"].iter().all(|name| rename("a.md", name).is_err()));
    assert!(matches!(rename("c.md", "new"), Err(Error::WrongTarget { .. })));
}

/// The two files after a rename at `at` in `a.md`, and how many links were left broken.
fn renamed(a: &str, b: &str, at: &str, new_text: &str) -> (String, String, usize) {
    let snapshot = open(&[("a.md", a), ("b.md", b)]);
    let preview = snapshot.plan(Edit::rename(&place(&snapshot, "a.md", at), new_text)).unwrap();
    let now = after(&snapshot, &preview);
    (text(&now, "a.md"), text(&now, "b.md"), preview.concerns.len())
}

#[test]
fn a_heading_rename_keeps_each_links_style() {
    let links = "---\nup: '[[a#Set up]]'\n---\n[[a#Set up|s]] ![[a#set-up]] [[a#Top#set up]] [[a#Top]] `[[a#Set up]]`\r\n\
                 [x](a.md?q#user-content-set-up:~:text=a) [y][d] [z][d] <a href=\"a.md#Set%2Dup\">\r\n\r\n[d]: a.md#set-up";
    let (a, b, broken) =
        renamed("# Top\n## Set up ##\n[me](#set-up)", links, "Set", " Don't *go* é ");
    assert_eq!((&*a, broken), ("# Top\n## Don't *go* é ##\n[me](#dont-go-é)", 0));
    let expected = "---\nup: '[[a#dont-go-é]]'\n---\n[[a#Don't go é|s]] ![[a#dont-go-é]] [[a#Top#Don't go é]] [[a#Top]] `[[a#Set up]]`\r\n\
                    [x](a.md?q#user-content-dont-go-é:~:text=a) [y][d] [z][d] <a href=\"a.md#dont-go-é\">\r\n\r\n[d]: a.md#dont-go-é";
    assert_eq!(b, expected);
    assert_eq!(renamed("Old {#id}\n===\n", "", "Old", "New").0, "New {#id}\n===\n");
}

#[test]
fn a_heading_rename_follows_renumbered_namesakes() {
    let links = "[1](a.md#use) [2](a.md#use-1) [3](a.md#faq) [[a#FAQ]]";
    let (a, b, _) = renamed("Use\n===\n# Use\n# FAQ", links, "Use", "FAQ");
    assert_eq!(
        (&*a, &*b),
        ("FAQ\n===\n# Use\n# FAQ", "[1](a.md#faq) [2](a.md#use) [3](a.md#faq-1) [[a#faq-1]]")
    );
}

#[test]
fn a_heading_is_renamed_from_a_link_and_what_cannot_follow_is_reported() {
    let (a, b, _) = renamed("[[b#Old]]\n\n[b]: b.md", "> # Old", "Old", "New");
    assert_eq!((&*a, &*b), ("[[b#New]]\n\n[b]: b.md", "> # New"));
    assert_eq!(renamed("# Old", "[x](a.md#old) [[a#Old]]", "Old", "???").2, 1);

    let snapshot = open(&[("a.md", "Old\n---\n\ntext")]);
    let attempt = |at, new| snapshot.plan(Edit::rename(&place(&snapshot, "a.md", at), new));
    assert!(matches!(attempt("text", "New"), Err(Error::NotFound { .. })));
    for new in [" ", "a\nb", "- item", "```", "## x"] {
        assert!(
            matches!(attempt("Old", new), Err(Error::Edit(EditError::InvalidHeading(_)))),
            "{new}"
        );
    }
}

#[test]
fn a_nested_fragment_names_the_heading_below_its_parent() {
    let (a, b) = ("# A\n## Sub\n# B\n## Sub ", "[[a#B#Sub]] [[a#A # sub]]");
    assert_eq!(renamed(a, b, "Sub\n", "New").1, "[[a#B#Sub]] [[a#A # new]]");
    assert_eq!(renamed(a, b, "Sub ", "New").1, "[[a#B#New]] [[a#A # sub]]");
    assert_eq!(
        open(&[("a.md", "# A\n# B\n## Sub\n[[#A#Sub]]")]).problems("a.md").unwrap().items.len(),
        1
    );
}

#[test]
fn several_moves_are_one_plan() {
    let snapshot = open(&[
        ("a.md", "[b](b.md) [c](c.md)\r\nend"),
        ("b.md", "[a](a.md)"),
        ("c.md", "x\n[a](a.md) [b](b.md)\n"),
    ]);
    let preview = snapshot.plan(Edit::moves([("a.md", "d/a.md"), ("b.md", "d/b.md")])).unwrap();
    let now = after(&snapshot, &preview);
    let texts = ["d/a.md", "d/b.md", "c.md"].map(|path| text(&now, path));
    assert_eq!(
        texts,
        ["[b](b.md) [c](../c.md)\r\nend", "[a](a.md)", "x\n[a](d/a.md) [b](d/b.md)\n"]
    );
}
