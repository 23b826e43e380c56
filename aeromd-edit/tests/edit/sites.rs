//! Moves of published pages.

use aeromd_core::Task;
use aeromd_edit::plan_redirected_moves;

use crate::Sketch;
use crate::repairs::repairs;

#[test]
fn translations_go_along() {
    for (from, to, sketch) in [
        (
            "content/a.md",
            "content/b.md",
            "hugo.toml\n--- content/«a→b».md\n--- content/«a→b».de.md",
        ),
        (
            "a.md",
            "s/a.md",
            ".vitepress/config.js\nexport default {}\n--- «→s/»a.md\n--- zh/«→s/»a.md\n--- ts/a.md",
        ),
        ("docs/en/s", "docs/en/t", "mkdocs.yml\n--- docs/en/«s→t»/a.md\n--- docs/fr/«s→t»/a.md"),
        ("docs/fr/a.md", "docs/fr/b.md", "mkdocs.yml\n--- docs/en/a.md\n--- docs/fr/«a→b».md"),
    ] {
        repairs(from, to, &format!("--- {sketch}\n"));
    }
}

#[test]
fn absolute_and_rewritten_links_follow() {
    repairs(
        "docs/a.md",
        "docs/s/b.md",
        "--- mkdocs.yml
site_url: https://example.org
--- aeromd.toml
rewrites.'DOCS/' = '/docs/'
--- docs/«a→s/b».md
--- README.md
[1](https://example.org/stable/«a→s/b»/) [2](DOCS/«a→s/b»/)
",
    );
}

#[test]
fn a_fragment_keeps_its_links_from_the_page_that_shows_it() {
    repairs(
        "i.png",
        "img/i.png",
        "--- conf.py\nhtml_theme = 'a'\n--- index.rst\n.. include:: inc/a.rst\n--- inc/a.rst\n.. image:: «→img/»i.png\n--- «→img/»i.png\n",
    );
}

#[test]
fn a_redirect_is_written_as_the_site_writes_its_others() {
    for (folder, sketch, concerns) in [
        (
            "docs",
            "mkdocs.yml\nplugins:\n- redirects:\n    redirect_maps:«→\n      \"a.md\": \"b.md\"»\n      x.md: https://example.org\n--- docs/«a→b».md",
            0,
        ),
        ("docs", "mkdocs.yml\n--- docs/_redirects\n«→/a/ /b/ 301\n»/x /y\n--- docs/«a→b».md", 0),
        (
            "src",
            "book.toml\n[output.html.redirect]«→\n\"/a.html\" = \"/b.html\"»\n'/x' = '/y'\n--- src/«a→b».md",
            0,
        ),
        ("content", "hugo.toml\n--- content/«a→b».md\n+++\naliases = [«→\"/a/\", »'/x']\n+++", 0),
        ("docs", "mkdocs.yml\n--- docs/«a→b».md", 1),
    ] {
        let sketch = Sketch::new(&format!("--- {sketch}\n"));
        let moves = [(format!("{folder}/a.md"), format!("{folder}/b.md"))];
        let preview = plan_redirected_moves(&sketch.before, &moves, &Task::default()).unwrap();
        assert_eq!(sketch.check(&preview).len(), concerns, "{:?}", preview.concerns);
    }
}

#[test]
fn a_link_to_a_heading_in_a_vault_keeps_the_headings_text() {
    let sketch = "--- a.md\n# «Cooling→Slow Cooling»\n--- b.md\n[a](a.md#«Cooling→Slow%20Cooling»)\n--- .obsidian/app.json\n";
    let sketch = Sketch::new(sketch);
    let page = sketch.before.path("a.md").unwrap();
    let range = sketch.before.facts(&page).unwrap().anchors().all()[0].range();
    let heading = aeromd_edit::Heading::new(&sketch.before, &page, range).unwrap();
    let graph = (&sketch.before).into();
    let preview =
        aeromd_edit::plan_heading_rename(&graph, &heading, "Slow Cooling", &Task::default());
    assert_eq!(sketch.check(&preview.unwrap()), [""; 0]);
}
