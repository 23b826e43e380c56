//! Tags, web addresses, and what nothing leads to.

use aeromd_core::{Scope, Task};
use aeromd_graph::{CheckOptions, Snapshot, Unreached, Workspace};

fn open(files: &[(&str, &str)]) -> Snapshot {
    Workspace::from_files(files.iter().copied()).unwrap().snapshot()
}

fn described(files: &[Unreached]) -> Vec<String> {
    let describe = |file: &Unreached| {
        let doubts = file
            .named_in
            .iter()
            .map(ToString::to_string)
            .chain(file.listed_by.map(|it| it.to_string()));
        Vec::from_iter(std::iter::once(file.path.to_string()).chain(doubts)).join(" ? ")
    };
    files.iter().map(describe).collect()
}

fn orphans(files: &[(&str, &str)]) -> Vec<String> {
    described(&open(files).unreached_pages(&Scope::default(), &Task::default()).unwrap().items)
}

#[test]
fn a_page_is_an_orphan_whatever_it_links_to_itself() {
    let files = [
        ("README.md", "[a](a.md) `named.md` [[twin]]"),
        ("CHANGELOG.md", ""),
        (".github/issue.md", ""),
        ("a.md", ""),
        ("lost.md", "[a](a.md) [me](lost.md)"),
        ("named.md", ""),
        ("x/named.md", ""),
        ("x/twin.md", ""),
        ("y/twin.md", ""),
        ("tests/fixtures/page.md", ""),
        ("2024-01-01.md", ""),
        ("笔记.md", ""),
    ];
    assert_eq!(
        orphans(&files),
        ["2024-01-01.md", "lost.md", "named.md ? README.md", "x/named.md", "笔记.md"]
    );
}

#[test]
fn navigation_reaches_a_page_and_a_site_with_none_may_list_it() {
    let pages = [("docs/index.md", ""), ("docs/a.md", ""), ("docs/b.md", "")];
    let with = |settings| orphans(&[&pages[..], &[("mkdocs.yml", settings)]].concat());
    assert_eq!(with("site_name: x\nnav:\n- a.md\n"), ["docs/b.md"]);
    assert_eq!(with("site_name: x\n"), ["docs/a.md ? MkDocs", "docs/b.md ? MkDocs"]);
}

#[test]
fn an_attachment_that_a_style_sheet_names_is_in_doubt() {
    let snapshot = open(&[
        ("a.md", "---\ncover: img/my%20cover.PNG\n---\n![](img/used.png) ![](one/shot.png)"),
        ("style.css", "a { background: url(../img/back.svg) } /* two/shot.png.bak, x/spare.png */"),
        ("favicon.ico", "\0"),
        ("font.woff2", "\0"),
        ("img/back.svg", ""),
        ("img/my cover.PNG", "\0"),
        ("img/spare.png", "\0"),
        ("img/used.png", "\0"),
        ("one/shot.png", "\0"),
        ("three/shot.png", "\0"),
    ]);
    let found = snapshot.unused_attachments(&Scope::default(), &Task::default()).unwrap();
    let expected = [
        "img/back.svg ? style.css",
        "img/my cover.PNG ? a.md",
        "img/spare.png ? style.css",
        "three/shot.png",
    ];
    assert_eq!(described(&found.items), expected);
}

#[test]
fn a_path_with_a_placeholder_names_all_that_fit() {
    let snapshot = open(&[
        ("make.py", "x = f'logos/{key}_logo.png', f'{anything}.png'"),
        ("show.js", "`${base}/icons/${name}.svg`"),
        ("icons/up.svg", ""),
        ("logos/acme_logo.png", "\0"),
        ("logos/old/acme_logo.png", "\0"),
        ("logos/spare.png", "\0"),
        ("other/down.svg", ""),
    ]);
    let found = snapshot.unused_attachments(&Scope::default(), &Task::default()).unwrap();
    let expected = [
        "icons/up.svg ? show.js",
        "logos/acme_logo.png ? make.py",
        "logos/old/acme_logo.png",
        "logos/spare.png",
        "other/down.svg",
    ];
    assert_eq!(described(&found.items), expected);
}

#[test]
fn tags_are_counted_by_page_in_any_case() {
    let snapshot = open(&[
        (".obsidian/app.json", "{}"),
        ("a.md", "---\ntags: [Draft, solo]\n---\n#draft `#code` %% #hidden %%"),
        ("b.md", "#DRAFT #123"),
    ]);
    let tags = snapshot.tags(&Scope::default()).items;
    let counts = Vec::from_iter(tags.iter().map(|it| (&*it.name, it.pages(), it.uses.len())));
    assert_eq!(counts, [("Draft", 2, 3), ("solo", 1, 1)]);
}

#[test]
fn addresses_are_found_in_links_and_bare_but_not_in_code() {
    let snapshot = open(&[
        (
            "a.md",
            "[https://text.example](https://a.example/x?y=1&amp;z) <https://b.example> (see https://c.example/a_(b)).\n\
             `https://code.example` <!-- https://comment.example --> [m](mailto:a@b.example) ![][i]\n\n\
             [i]: HTTP://d.example/i.png\n\n```\nhttps://fence.example\n```",
        ),
        (
            "b.rst",
            "See `it <https://e.example>`_, ``https://code.example`` or https://f.example.\n\n.. _g: https://g.example\n",
        ),
        ("c.md", "HTTPS://h.example/?a[0]=1, [see https://i.example] xhttp://no.example http://"),
        ("c.py", "# https://code.example"),
    ]);
    let found = snapshot.urls(&Scope::default(), &Task::default()).unwrap().items;
    let expected = [
        "https://a.example/x?y=1&z",
        "https://b.example",
        "https://c.example/a_(b)",
        "HTTP://d.example/i.png",
        "https://e.example",
        "https://f.example",
        "https://g.example",
        "HTTPS://h.example/?a[0]=1",
        "https://i.example",
    ];
    assert_eq!(Vec::from_iter(found.iter().map(|it| &*it.text)), expected);
}

#[test]
fn links_to_one_missing_file_have_one_cause() {
    let snapshot = open(&[
        ("a.md", "[x](./gone.md) [y](./other.md)"),
        ("d/b.md", "[x](../gone.md) [x](./gone.md)"),
    ]);
    let problems = snapshot.check(&CheckOptions::default()).problems;
    let errors = snapshot.by_cause(&problems).into_iter().filter(|it| it[0].target.is_some());
    let paths =
        errors.map(|group| Vec::from_iter(group.iter().map(|it| it.path.as_str())).join(" "));
    assert_eq!(Vec::from_iter(paths), ["a.md d/b.md", "a.md", "d/b.md"]);
}
