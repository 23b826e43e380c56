//! Holds our routes and heading ids to what each real generator builds.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use aeromd::parse::AnchorKind;
use aeromd::{Change, Resolution, Workspace};

use crate::Repository;

const HEADINGS: &str = "## 1. Café & Bar_baz: v2.0 -- `a<b>`\n\n## Dup\n\n## Dup\n\n## Use `--fast`, *now*!\n\n\
    ## What's [new](https://example.org)?\n\n## Über Ünits 日本語\n\n## oven.port / a+b\n\n## Own id {#own}\n";

/// Builds a site whose pages each hold `marker-PATH`, and `page` also every kind of heading.
fn agrees(
    files: &[(&str, &str)],
    page: (&str, &str),
    others: &[(&str, &str)],
    command: &[&str],
    output: &str,
) {
    let site = Repository::new(files);
    for (path, text) in others.iter().chain([&page]) {
        site.write(path, &format!("{text}\n\nmarker-{}\n", marker(path)));
    }
    let mut workspace = Workspace::open(site.0.path()).unwrap();
    let built =
        Command::new(command[0]).args(&command[1..]).current_dir(site.0.path()).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let output = site.0.path().join(output);
    let asker = Path::new(page.0).with_file_name("asker.md").to_str().unwrap().to_owned();
    for (source, _) in others.iter().chain([&page]) {
        let (route, html) =
            page_with(&output, &output, &format!(">marker-{}<", marker(source))).unwrap();
        workspace
            .apply(Change::write(
                &asker,
                format!("<a href=\"/{}\">", route.trim_end_matches("index.html")),
            ))
            .unwrap();
        let found = workspace.snapshot().references(&asker).unwrap().items.remove(0).resolution;
        assert!(
            matches!(&found, Resolution::Resolved { path, inexact: false, .. } if path == source),
            "{route}: {found:?}"
        );
        if *source == page.0 {
            let snapshot = workspace.snapshot();
            let anchors = snapshot.facts(source).unwrap().anchors().all().iter();
            let ours: BTreeSet<_> = anchors
                .filter(|it| it.kind() == AnchorKind::Heading(2))
                .map(|it| it.id())
                .collect();
            let theirs =
                html.split(" id=\"").skip(1).filter_map(|it| it.split('"').next()).collect();
            assert!(ours.len() >= 4 && ours.is_subset(&theirs), "{ours:?} in {theirs:?}");
        }
    }
}

fn marker(path: &str) -> String {
    path.chars().filter(char::is_ascii_alphanumeric).collect()
}

/// The path and text of the built page that holds `marker` and no other page's.
fn page_with(output: &Path, folder: &Path, marker: &str) -> Option<(String, String)> {
    let paths: BTreeSet<_> =
        std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.into_iter().find_map(|path| {
        if path.is_dir() {
            return page_with(output, &path, marker);
        }
        let html = std::fs::read_to_string(&path)
            .ok()
            .filter(|_| path.extension().is_some_and(|it| it == "html"))?;
        let is_own = html.contains(marker) && html.matches(">marker-").count() == 1;
        is_own.then(|| (path.strip_prefix(output).unwrap().to_str().unwrap().into(), html))
    })
}

#[test]
#[ignore = "needs mkdocs; .ci/full installs it"]
fn mkdocs() {
    for more in ["", "use_directory_urls: false"] {
        let config = format!("site_name: K\ndocs_dir: d\nmarkdown_extensions: [attr_list]\n{more}");
        let others = [("d/index.md", ""), ("d/s/README.md", ""), ("d/s/Big_Name.md", "")];
        agrees(
            &[("mkdocs.yml", &config)],
            ("d/a.md", HEADINGS),
            &others,
            &["mkdocs", "build"],
            "site",
        );
    }
}

#[test]
#[ignore = "needs mdbook; .ci/full installs it"]
fn mdbook() {
    let summary = "- [I](index.md)\n- [A](a.md)\n- [R](s/README.md)\n- [B](s/Big_Name.md)";
    let others = [("d/index.md", ""), ("d/s/README.md", ""), ("d/s/Big_Name.md", "")];
    let files = [("book.toml", "[book]\nsrc = 'd'"), ("d/SUMMARY.md", summary)];
    agrees(&files, ("d/a.md", HEADINGS), &others, &["mdbook", "build"], "book");
}

#[test]
#[ignore = "needs sphinx-build and myst-parser; .ci/full installs them"]
fn sphinx() {
    let titles = [
        "1. Café & Bar_baz: v2.0 -- ``a<b>``",
        "Use ``--fast``, *now*!",
        "What's new?",
        "Über Ünits",
        "oven.port / a+b",
    ];
    let sections = titles.map(|title| format!("{title}\n{}\n\n", "-".repeat(60))).concat();
    let others = [("index.rst", ""), ("s/index.md", ""), ("s/Big_Name.rst", "")];
    let files = [("conf.py", "project = 'K'\nextensions = ['myst_parser']")];
    let page = format!("Top\n===\n\n{sections}");
    agrees(&files, ("a.rst", &page), &others, &["sphinx-build", "-q", ".", "out"], "out");
}

#[test]
#[ignore = "needs hugo; .ci/full installs it"]
fn hugo() {
    let files = [
        ("hugo.toml", "[permalinks.page]\nposts = '/:year/:month/:slug/'"),
        ("layouts/single.html", "{{ .Content }}"),
        ("layouts/list.html", "{{ .Content }}"),
    ];
    let others = [
        ("content/_index.md", ""),
        ("content/s/_index.md", ""),
        ("content/s/Big Name.md", ""),
        ("content/s/bundle/index.md", ""),
        ("content/s/b.md", "+++\nslug = 'Own'\n+++"),
        ("content/s/c.md", "---\nurl: /else/where/\n---"),
        ("content/posts/p.md", "+++\nslug = 'hi'\ndate = 2024-01-02T10:00:00Z\n+++"),
    ];
    agrees(&files, ("content/a.md", HEADINGS), &others, &["hugo"], "public");
}

#[test]
#[ignore = "needs vitepress; .ci/full installs it"]
fn vitepress() {
    let config = "export default { srcDir: 'd', rewrites: { 'en/:rest*': ':rest*' } }";
    let others =
        [("d/index.md", ""), ("d/s/README.md", ""), ("d/s/index.md", ""), ("d/en/Big_Name.md", "")];
    let modules = std::env::var("AEROMD_TEST_NODE_MODULES").unwrap();
    let build =
        ["sh", "-c", "ln -s \"$0\" node_modules && node_modules/.bin/vitepress build", &modules];
    agrees(
        &[(".vitepress/config.mjs", config)],
        ("d/a.md", HEADINGS),
        &others,
        &build,
        ".vitepress/dist",
    );
}
