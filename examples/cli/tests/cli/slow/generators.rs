//! Builds sites with random settings and page names by each real generator, and holds our routes,
//! ids and moves to what comes out.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use aeromd::{Change, Resolution, Workspace};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::Repository;

const HEADINGS: &str = "## 1. Café & Bar_baz: v2.0 -- `a<b>`\n\n## Dup\n\n## Dup\n\n## Use `--fast`, *now*!\n\n\
    ## What's [new](https://example.org)?\n\n## Über Ünits 日本語\n\n## oven.port / a+b\n";
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "Big_Name", "02-second", "node.js", "s/index", "s/Two-Words", "s/t/deep", "u/README", "u/v1.2",
    "posts/2024-03-05-first", "posts/Other",
];
/// The page that links to all the others.
const LINKER: &str = "linker.md";

/// One generator, with what can be chosen for its sites.
struct Kind {
    /// Its configuration's path and text, in which `SETTINGS` stands for those that are chosen.
    config: (&'static str, &'static str),
    /// One of each is chosen.
    settings: &'static [&'static [&'static str]],
    /// One is chosen for each page, with `N` for that page's number.
    frontmatter: &'static [&'static str],
    files: &'static [(&'static str, &'static str)],
    content: &'static str,
    /// Whether pages link to one another's files, and not to their routes.
    links_files: bool,
    /// A shell command. `$0` is the folder of the installed packages.
    build: &'static str,
    output: &'static str,
    sites: usize,
}

fn pick<T: std::fmt::Debug>(strategy: impl Strategy<Value = T>, runner: &mut TestRunner) -> T {
    strategy.new_tree(runner).unwrap().current()
}

impl Kind {
    fn agrees(&self) {
        let mut runner = TestRunner::deterministic();
        for _ in 0..self.sites {
            let chosen = self.settings.iter().map(|it| pick(select(*it), &mut runner));
            let config = self.config.1.replace("SETTINGS", &Vec::from_iter(chosen).join("\n"));
            let site = Repository::new(&[self.files, &[(self.config.0, &config)]].concat());
            let names = pick(subsequence(NAMES, 6..NAMES.len()), &mut runner);
            // Hugo builds no page that is beside an `index.md`.
            let index = if self.build == "hugo" { "_index" } else { "index" };
            let path =
                |name: &&str| format!("{}/{}.md", self.content, name.replace("index", index));
            let pages = Vec::from_iter(names.iter().map(path));
            for (number, page) in pages.iter().enumerate() {
                let own =
                    pick(select(self.frontmatter), &mut runner).replace('N', &number.to_string());
                site.write(page, &self.page(&own, &format!("marker-{number}\n\n{HEADINGS}")));
            }
            let listed = names.iter().map(|it| format!("- [Page]({it}.md)\n"));
            self.write_summary(&site, &String::from_iter(listed));
            let built = self.build(&site);
            self.accepts(&site, &pages, &built, &config);
            let moved = pick(0..pages.len(), &mut runner);
            self.moves(&site, &pages, moved, &built, &config);
        }
    }

    fn page(&self, settings: &str, body: &str) -> String {
        let frontmatter =
            format!("---\ntitle: The Title {}\n{settings}\n---\n", body.as_bytes()[7]);
        format!("{}# Top\n\n{body}", if self.frontmatter.len() > 1 { &frontmatter } else { "" })
    }

    fn write_summary(&self, site: &Repository, listed: &str) {
        site.write(&format!("{}/{LINKER}", self.content), &self.page("", "marker-linker"));
        if self.config.0 == "book.toml" {
            site.write(
                &format!("{}/SUMMARY.md", self.content),
                &format!("- [L]({LINKER})\n{listed}"),
            );
        }
    }

    /// The route and the HTML of each page, by its marker.
    fn build(&self, site: &Repository) -> BTreeMap<String, (String, String)> {
        let packages = std::env::var("AEROMD_TEST_PACKAGES").unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", self.build, &packages]).current_dir(site.0.path());
        let built = command.env("ASTRO_TELEMETRY_DISABLED", "1").output().unwrap();
        let said = [built.stdout, built.stderr].concat();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&said));
        let (output, mut pages) = (site.0.path().join(self.output), BTreeMap::new());
        add_pages(&output, &output, &mut pages);
        std::fs::remove_dir_all(output).unwrap();
        pages
    }

    /// Every real route leads to its page, with each real id, unless it is known not to be modelled.
    fn accepts(&self, site: &Repository, pages: &[String], built: &Built, config: &str) {
        let linker = format!("{}/{LINKER}", self.content);
        let mut workspace = Workspace::open(site.0.path()).unwrap();
        for (number, page) in pages.iter().enumerate() {
            let (route, html) = &built[&number.to_string()];
            let ids = heading_ids(html);
            assert!(ids.len() >= 6, "{page} has {ids:?}");
            let links = ids.iter().map(|id| format!("<a href=\"{route}#{id}\">a</a>\n"));
            workspace.apply(Change::write(&linker, String::from_iter(links))).unwrap();
            let snapshot = workspace.snapshot();
            let found = snapshot.references(&linker).unwrap().items.remove(0).resolution;
            let is_right = found.target().is_some_and(|it| it.as_str() == page)
                || found == Resolution::Unchecked;
            assert!(is_right, "{route} of {page} is {found:?} with {config}");
            assert_eq!(snapshot.problems(&linker).unwrap().items, [], "{config}");
        }
    }

    /// After a complete move, each link still brings a browser to its page.
    fn moves(
        &self,
        site: &Repository,
        pages: &[String],
        moved: usize,
        built: &Built,
        config: &str,
    ) {
        let link = |(number, page): (usize, &String)| match self.links_files {
            true => format!("[link-{number}](.{})\n\n", &page[self.content.len()..]),
            false => format!("[link-{number}]({})\n\n", built[&number.to_string()].0),
        };
        // mdBook builds no page for a link to `README.md`.
        let linked = pages.iter().enumerate().filter(|it| !it.1.ends_with("README.md"));
        let links = String::from_iter(linked.clone().map(link));
        let text = self.page("", &format!("marker-linker\n\n{links}"));
        site.write(&format!("{}/{LINKER}", self.content), &text);
        let new = format!("{}/moved/Else-Where.md", self.content);
        let outcome = site.run(&["mv", &pages[moved], &new, "--write"]);
        if outcome.code != Some(0) {
            return assert!(outcome.stderr.contains("incomplete"), "{}", outcome.stderr);
        }
        let built = self.build(site);
        let (own, html) = &built["linker"];
        for (number, page) in linked {
            let tag = html.split_once(&format!("link-{number}<")).unwrap().0.rsplit("<a ").next();
            let href = tag.unwrap().split_once("href=").unwrap().1.trim_start_matches('"');
            let reached = followed(own, href.split(['"', ' ', '>']).next().unwrap());
            let expected = followed("/", &built[&number.to_string()].0);
            assert_eq!(reached, expected, "{page}, when {} moved, with {config}", pages[moved]);
        }
    }
}

type Built = BTreeMap<String, (String, String)>;

fn add_pages(output: &Path, folder: &Path, pages: &mut Built) {
    for path in std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            add_pages(output, &path, pages);
        } else if path.extension().is_some_and(|it| it == "html") {
            let html = std::fs::read_to_string(&path).unwrap();
            let route = format!("/{}", path.strip_prefix(output).unwrap().display());
            // A page for printing has every marker.
            if let [_, rest] = html.split(">marker-").collect::<Vec<_>>()[..] {
                let marker = rest.split(['<', '\n']).next().unwrap().to_owned();
                pages.insert(marker, (route.trim_end_matches("index.html").into(), html));
            }
        }
    }
}

/// The ids of the second-level headings after the marker, or of Sphinx's sections around them.
fn heading_ids(html: &str) -> Vec<&str> {
    let tags = html.split_once(">marker-").unwrap().1.split('<');
    let tags = tags.filter(|it| it.starts_with("h2 ") || it.starts_with("section id"));
    let values = tags.filter_map(|it| it.split_once(" id=")).map(|it| it.1.trim_start_matches('"'));
    values.filter_map(|it| it.split(['"', ' ', '>']).next()).take(7).collect()
}

/// Where a browser goes, in the form that all the spellings of one route share.
fn followed(from: &str, href: &str) -> Vec<String> {
    let start = if href.starts_with('/') { "" } else { from.rsplit_once('/').unwrap().0 };
    let mut names = Vec::new();
    for name in start.split('/').chain(href.trim_end_matches(".html").split('/')) {
        match name {
            "" | "." | "index" => {}
            ".." => _ = names.pop(),
            name => names.push(name.to_owned()),
        }
    }
    names
}

const PLAIN: Kind = Kind {
    config: ("", ""),
    settings: &[],
    frontmatter: &[""],
    files: &[],
    content: "d",
    links_files: true,
    build: "",
    output: "",
    sites: 8,
};

#[test]
#[ignore = "needs mkdocs; .ci/full installs it"]
fn mkdocs() {
    let settings: &[&[&str]] = &[
        &["", "use_directory_urls: false"],
        &["", "markdown_extensions: [attr_list, toc: {separator: _}]"],
    ];
    let config = ("mkdocs.yml", "site_name: K\ndocs_dir: d\nSETTINGS");
    Kind { config, settings, build: "mkdocs build", output: "site", ..PLAIN }.agrees();
}

#[test]
#[ignore = "needs mdbook; .ci/full installs it"]
fn mdbook() {
    let config = ("book.toml", "[book]\nsrc = 'd'\n[output.html]\nSETTINGS");
    let settings: &[&[&str]] = &[&["", "smart-punctuation = false"]];
    Kind { config, settings, build: "mdbook build", output: "book", ..PLAIN }.agrees();
}

#[test]
#[ignore = "needs sphinx-build and myst-parser; .ci/full installs them"]
fn sphinx() {
    Kind {
        config: ("d/conf.py", "root_doc = 'linker'\nextensions = ['myst_parser']\nSETTINGS"),
        settings: &[&["", "myst_heading_anchors = 2"]],
        build: "sphinx-build -q -E d out",
        output: "out",
        sites: 3,
        ..PLAIN
    }
    .agrees();
}

#[test]
#[ignore = "needs hugo; .ci/full installs it"]
fn hugo() {
    Kind {
        config: ("hugo.toml", "contentDir = 'd'\nSETTINGS"),
        settings: &[
            &["", "uglyURLs = true"],
            &["", "disablePathToLower = true"],
            &["", "defaultContentLanguage = 'de'\ndefaultContentLanguageInSubdir = true"],
            &[
                "",
                "permalinks.posts = '/:year/:month/:slug/'",
                "permalinks.page.posts = '/:sections/:day/:title/'",
                "permalinks.posts = '/:monthname/:contentbasename/'",
                "permalinks.u = '/all/:slugorcontentbasename'",
            ],
        ],
        frontmatter: &["date: 2024-01-02", "date: 2023-11-12\nslug: Own-N", "url: /else/N/"],
        files: &[
            ("layouts/single.html", "{{ .Content }}"),
            ("layouts/list.html", "{{ .Content }}"),
        ],
        links_files: false,
        build: "hugo",
        output: "public",
        sites: 40,
        ..PLAIN
    }
    .agrees();
}

#[test]
#[ignore = "needs jekyll; .ci/full installs it"]
fn jekyll() {
    Kind {
        config: ("_config.yml", "source: d\nSETTINGS"),
        settings: &[
            &["", "permalink: pretty", "permalink: /:year/:title"],
            &["", "defaults: [{scope: {path: s}, values: {permalink: '/all/:basename/'}}]"],
        ],
        frontmatter: &["", "", "permalink: /own/N/", "permalink: /own/N.html"],
        links_files: false,
        build: "jekyll build --disable-disk-cache",
        output: "_site",
        sites: 16,
        ..PLAIN
    }
    .agrees();
}

#[test]
#[ignore = "needs vitepress; .ci/full installs it"]
fn vitepress() {
    Kind {
        config: (
            ".vitepress/config.mjs",
            "export default { srcDir: 'd', ignoreDeadLinks: true,\nSETTINGS }",
        ),
        settings: &[&["", "cleanUrls: true,"]],
        build: "ln -sfn \"$0/vitepress/node_modules\" . && node_modules/.bin/vitepress build",
        output: ".vitepress/dist",
        sites: 2,
        ..PLAIN
    }
    .agrees();
}

#[test]
#[ignore = "needs Docusaurus; .ci/full installs it"]
fn docusaurus() {
    Kind {
        config: (
            "docusaurus.config.js",
            "module.exports = { title: 'K', url: 'https://example.org', baseUrl: '/', onBrokenLinks: 'ignore',
                markdown: { format: 'detect' }, presets: [['classic', { blog: false, docs: { path: 'd',\nSETTINGS } }]] }",
        ),
        settings: &[&["", "routeBasePath: '/',"], &["", "numberPrefixParser: false,"]],
        frontmatter: &["", "", "slug: /own/N", "slug: near-N", "id: id-N"],
        files: &[("package.json", "{}")],
        build: "ln -sfn \"$0/docusaurus/node_modules\" . && node_modules/.bin/docusaurus build --no-minify",
        output: "build",
        sites: 3,
        ..PLAIN
    }
    .agrees();
}

#[test]
#[ignore = "needs Starlight; .ci/full installs it"]
fn starlight() {
    const COLLECTION: &str = "import { docsLoader } from '@astrojs/starlight/loaders'
        import { docsSchema } from '@astrojs/starlight/schema'
        import { defineCollection } from 'astro:content'
        export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) }";
    Kind {
        config: (
            "astro.config.mjs",
            "import starlight from '@astrojs/starlight'
            export default { integrations: [starlight({ title: 'K', pagefind: false })],\nSETTINGS }",
        ),
        settings: &[&["", "trailingSlash: 'always',"]],
        frontmatter: &["", "", "slug: own/N"],
        files: &[("package.json", r#"{"type": "module", "dependencies": {"@astrojs/starlight": "*", "astro": "*"}}"#), ("src/content.config.ts", COLLECTION)],
        content: "src/content/docs",
        links_files: false,
        // Astro does not follow a link to its packages.
        build: "cp -al \"$0/starlight/node_modules\" . && node_modules/.bin/astro build --force && rm -r node_modules",
        output: "dist",
        sites: 2,
    }
    .agrees();
}
