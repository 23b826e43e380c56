use aeromd_core::SkipReason;
use aeromd_graph::{Change, CheckOptions, Resolution, Rule, Workspace};

use crate::open;

#[test]
fn a_report_names_its_sites_and_counts_what_is_unchecked() {
    let snapshot = open(&[
        ("book.toml", ""),
        ("src/a.md", "[b](b.html) [s](../std/index.html)"),
        ("src/b.md", ""),
        ("src/notes/.obsidian/app.json", ""),
    ]);
    let report = snapshot.check(&CheckOptions::default());
    let sites: Vec<_> =
        report.sites.iter().map(|it| format!("{} {}", it.generator, it.root)).collect();
    assert_eq!(sites, ["mdBook src", "Obsidian src/notes"]);
    assert_eq!((report.unchecked, report.problems.len()), (1, 0));
    let link = snapshot.references("src/a.md").unwrap().items.remove(0);
    assert!(matches!(link.resolution, Resolution::Resolved { rule: Rule::MdBook, .. }));
}

#[test]
fn a_configuration_that_cannot_be_known_gives_the_defaults_and_a_note() {
    for (marker, text, fault) in [
        ("mkdocs.yml", "docs_dir: [", "cannot be read"),
        (
            "docusaurus.config.js",
            "export default require('./other')",
            "cannot be read (it is computed)",
        ),
        (
            "docusaurus.config.js",
            "export default { presets: [['classic', { docs: { path: f() } }]] }",
            "computes `path`",
        ),
    ] {
        let snapshot = open(&[(marker, text), ("docs/a.md", "")]);
        assert_eq!(snapshot.sites()[0].root, "docs");
        let mut notes = snapshot.coverage().analysis.skipped;
        notes.retain(|it| it.reason != SkipReason::Syntax);
        let [note] = &notes[..] else { panic!("{text}") };
        assert_eq!((note.path.as_str(), note.reason), (marker, SkipReason::Config));
        assert!(note.message.starts_with(fault), "{note}");
    }
}

#[test]
fn a_marker_that_comes_or_goes_changes_how_pages_are_read() {
    let mut workspace = Workspace::from_files([("docs/a.md", "# Café\n[x](#cafe)")]).unwrap();
    for (change, problems) in
        [(Change::write("mkdocs.yml", ""), 0), (Change::delete("mkdocs.yml"), 1)]
    {
        assert_eq!(workspace.apply(change).unwrap().problems_changed, ["docs/a.md"]);
        assert_eq!(workspace.snapshot().problems("docs/a.md").unwrap().items.len(), problems);
    }
}

#[test]
fn a_suggestion_is_spelled_as_its_link_is() {
    for (source, text, suggestion) in [
        ("x/a.md", "[c](../clay.md)", "../docs/g/clay.md"),
        ("x/a.md", "[[Ton]]", "clay"),
        ("docs/a.md", "[c](clay.md#wet)", "g/clay.md"),
        ("docs/a.md", "[c](/clay/)", "/g/clay/"),
        ("docs/a.md", "[c](/g/clay.md)", "g/clay.md"),
        ("x/a.ts", "import './oven.js'", "../k/oven.js"),
        ("k/a.py", "import k.glaze", "k.s.glaze"),
        ("k/a.py", "from .glaze import x", ".s.glaze"),
    ] {
        let others =
            ["mkdocs.yml", "k/oven.ts", "k/__init__.py", "k/s/glaze.py"].map(|it| (it, ""));
        let files = [(source, text), ("docs/g/clay.md", "---\naliases: [Ton]\n---")];
        let problems = open(&[&files[..], &others].concat()).problems(source).unwrap().items;
        assert_eq!(problems[0].suggestion.as_deref(), Some(suggestion), "{text}");
    }
}

#[test]
fn only_an_import_at_load_time_closes_a_cycle() {
    for (name, text, cycles) in [
        ("a.js", "require('./b')", 1),
        ("a.js", "if (x) { try { require('./b') } catch (e) {} }", 1),
        ("a.js", "function f() { if (x) { require('./b') } }", 0),
        ("a.js", "const f = () => require('./b'), g = () => import('./b')", 0),
        ("a.py", "def f(): pass\nif x:\n    import b", 1),
        ("a.py", "class A:\n    async def f(self):\n        import b", 0),
        ("a.py", "lazy import b", 0),
    ] {
        let snapshot = open(&[(name, text), ("b.js", "import './a'"), ("b.py", "import a")]);
        assert_eq!(snapshot.cycles().items.len(), cycles, "{text}");
    }
}

#[test]
fn tags_are_read_from_frontmatter_and_in_a_vault_from_the_text() {
    let text = "---\ntags: [kiln, '#wet/clay']\n---\n# No\n#fire #1 a#b `#no` %% #no %% #glaze.";
    let snapshot = open(&[("v/.obsidian/app.json", ""), ("v/a.md", text), ("b.md", text)]);
    let tags =
        |path| Vec::from_iter(snapshot.facts(path).unwrap().tags().iter().map(|it| it.name()));
    assert_eq!(tags("v/a.md"), ["kiln", "wet/clay", "fire", "glaze"]);
    assert_eq!(tags("b.md"), ["kiln", "wet/clay"]);
}

#[test]
fn many_failures_with_one_cause_are_one_warning_that_hides_nothing() {
    let report = |count: usize, more: &str| {
        let links = String::from_iter((0..count).map(|it| format!("[a](BASE/{it}.md#a) ")));
        let pages = (0..count).map(|it| (format!("site/{it}.md"), "# A".to_owned()));
        let files = pages.chain([("a.md".into(), links + more)]);
        let report = Workspace::from_files(files).unwrap().snapshot().check(&Default::default());
        Vec::from_iter(report.problems.iter().map(|it| format!("{} {}", it.code, it.message)))
    };
    let [warning] = &report(8, "")[..] else { unreachable!("there is one problem") };
    assert!(
        warning.starts_with("rewrite 8 ") && warning.contains(r#"`rewrites."BASE/" = "/site/"`"#)
    );
    assert_eq!(report(7, "").len(), 7);
    let faults = report(9, "[b](BASE/gone.md) [c](BASE/1.md#gone)");
    let codes = Vec::from_iter(faults.iter().filter_map(|it| it.split(' ').next()));
    assert_eq!(codes, ["rewrite", "missing", "missing-anchor"]);
}

#[test]
fn problems_in_fixtures_are_counted_unless_they_are_asked_for() {
    let snapshot = open(&[("a.md", ""), ("tests/data/b.md", "[[gone]]")]);
    let deep = [("tests/a/b/x.js", "import './gone'"), ("tests/a/b/x.test.js", "import './gone'")];
    assert_eq!(open(&deep).check(&CheckOptions::default()).in_fixtures, 1);
    let counts = |options: CheckOptions| {
        let report = snapshot.check(&options);
        (report.problems.len(), report.in_fixtures, report.passed)
    };
    assert_eq!(counts(CheckOptions::default()), (0, 1, true));
    assert_eq!(counts(CheckOptions::default().fixtures(true)), (1, 0, false));
    let scope = aeromd_core::Scope::new(["tests/data"]).unwrap();
    assert_eq!(counts(CheckOptions::default().scope(scope)), (1, 0, false));
}
