use std::collections::BTreeSet;

use aeromd_core::Task;
use aeromd_edit::Preview;
use aeromd_graph::{CheckOptions, Severity, Snapshot, Workspace};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{Files, after, open, plan_move, text};

fn plan(snapshot: &Snapshot, from: &str, to: &str) -> Preview {
    plan_move(snapshot, from, to, &Task::default()).unwrap()
}

/// Each row is a text of the file `source`, before and after the move.
#[track_caller]
fn check(others: Files<'_>, (from, to): (&str, &str), source: &str, rows: &[(&str, &str)]) {
    for &(before, expected) in rows {
        let snapshot = open(&[others, &[(source, before)]].concat());
        let preview = plan(&snapshot, from, to);
        assert!(preview.concerns.iter().all(is_about_its_place), "{:?}", preview.concerns);
        assert_eq!(
            text(&after(&snapshot, &preview), if source == from { to } else { source }),
            expected
        );
    }
}

#[test]
fn markdown_keeps_its_style() {
    let files = [("docs/set up.md", "# Linux"), ("x/new (1).md", "")];
    check(
        &files,
        ("docs/set up.md", "guide/new (1).md"),
        "docs/a.md",
        &[
            ("[a](set%20up.md#linux 'T')", "[a](../guide/new%20%281%29.md#linux 'T')"),
            ("[a](<set up.md>)", "[a](<../guide/new (1).md>)"),
            ("[a](/docs/set%20up.md?plain=1)", "[a](/guide/new%20%281%29.md?plain=1)"),
            ("[a] [b][a]\n\n[a]: ./set%20up.md", "[a] [b][a]\n\n[a]: ../guide/new%20%281%29.md"),
            ("<a href=\"set%20up.md\">", "<a href=\"../guide/new%20%281%29.md\">"),
            (
                "[[set up#Linux|how]] ![[docs/set up.md]]",
                "[[guide/new (1)#Linux|how]] ![[guide/new (1).md]]",
            ),
            ("---\nup: \"[[Set Up]]\"\n---\n", "---\nup: \"[[guide/new (1)]]\"\n---\n"),
            ("`docs/set up.md`\n```\n[[set up]]\n```", "`guide/new (1).md`\n```\n[[set up]]\n```"),
        ],
    );
    check(
        &[("d/README.md", ""), ("d/i.png", "")],
        ("d", "e/f"),
        "a.md",
        &[(
            "[a](d/) [b](d) ![c](d/i.png) [[i.png]]",
            "[a](e/f/) [b](e/f) ![c](e/f/i.png) [[i.png]]",
        )],
    );
}

#[test]
fn links_out_of_a_moved_file_and_links_that_it_would_capture_are_repaired() {
    let files = [("b.md", ""), (".gitignore", "out/"), ("out/c.md", ""), ("x/notes.md", "")];
    check(
        &files,
        ("a.md", "d/a.md"),
        "a.md",
        &[(
            "[b](b.md) [[b]] [self](#top) [c](out/c.md) [gone](gone.md)",
            "[b](../b.md) [[b]] [self](#top) [c](../out/c.md) [gone](../gone.md)",
        )],
    );
    check(
        &files,
        ("b.md", "y/notes.md"),
        "a.md",
        &[("[[notes]] [[b]]", "[[x/notes]] [[y/notes]]")],
    );
}

#[test]
fn specifiers_keep_their_style() {
    let files = [
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}"#),
        ("src/lib/a.ts", ""),
        ("src/lib/index.ts", ""),
    ];
    check(
        &files,
        ("src/lib/a.ts", "src/core/b.ts"),
        "src/main.ts",
        &[
            ("import a from './lib/a';", "import a from './core/b';"),
            ("export * from \"./lib/a.js\"", "export * from \"./core/b.js\""),
            (
                "await import(`@/lib/a`); require('./lib/a.ts?raw')",
                "await import(`@/core/b`); require('./core/b.ts?raw')",
            ),
            ("/** @type {import('./lib/a').A} */", "/** @type {import('./core/b').A} */"),
        ],
    );
    check(
        &files,
        ("src/lib", "src/x/y"),
        "src/main.ts",
        &[(
            "import './lib'; import '@/lib'; import './lib/index'",
            "import './x/y'; import '@/x/y'; import './x/y/index'",
        )],
    );
    check(
        &files,
        ("src/lib/index.ts", "all.ts"),
        "src/lib/c.ts",
        &[("import '.'; import '@/lib'", "import '../../all'; import '../../all'")],
    );
}

/// A file that nothing imports is in doubt whatever becomes of the imports.
fn is_about_its_place(concern: &aeromd_edit::Concern) -> bool {
    concern.reason == Some(aeromd_graph::Doubt::Placed)
}

const SHOP: Files<'_> = &[
    ("shop/__init__.py", ""),
    ("shop/tax.py", ""),
    ("shop/cart.py", ""),
    ("shop/core/__init__.py", ""),
    ("util.py", ""),
];

#[test]
fn python_imports_keep_their_style_and_their_bindings() {
    check(
        SHOP,
        ("shop/tax.py", "shop/core/vat.py"),
        "shop/app.py",
        &[
            ("from .tax import rate, x as y", "from .core.vat import rate, x as y"),
            ("from shop.tax import *", "from shop.core.vat import *"),
            ("from . import tax", "from .core import vat as tax"),
            (
                "from shop import tax as t, cart",
                "from shop.core import vat as t\nfrom shop import cart",
            ),
            (
                "if x:\r\n    from . import (\r\n        cart,\r\n        tax,\r\n    )\r\n",
                "if x:\r\n    from .core import vat as tax\r\n    from . import (\r\n        cart,\r\n    )\r\n",
            ),
            (
                "if x: from . import tax, cart",
                "if x: from .core import vat as tax; from . import cart",
            ),
            ("import shop.tax as t", "import shop.core.vat as t"),
            (
                "import shop, shop as s\nshop.tax.f(s.tax, x.tax)",
                "import shop, shop as s\nshop.core.vat.f(s.core.vat, x.tax)",
            ),
            (
                "import shop.tax\nshop.tax.f(f'{shop.tax.x}', 'shop.tax', a.shop.tax)",
                "import shop.core.vat\nshop.core.vat.f(f'{shop.core.vat.x}', 'shop.core.vat', a.shop.tax)",
            ),
        ],
    );
    check(
        SHOP,
        ("shop/tax.py", "tax.py"),
        "shop/app.py",
        &[
            ("from . import (tax)\nx", "import tax\nx"),
            ("from .tax import rate", "from tax import rate"),
            ("import shop.tax\nshop.tax.f(shop.NAME)", "import shop, tax\ntax.f(shop.NAME)"),
        ],
    );
    check(
        SHOP,
        ("util.py", "shop/util.py"),
        "main.py",
        &[("import os, util", "import os, shop.util as util")],
    );
    check(
        SHOP,
        ("shop/app.py", "shop/core/app.py"),
        "shop/app.py",
        &[("from . import tax\nfrom .core import x", "from .. import tax\nfrom . import x")],
    );
    check(
        SHOP,
        ("shop", "store"),
        "main.py",
        &[(
            "import shop.core, shop.tax\nshop.tax.f(shop.core)",
            "import store.core, store.tax\nstore.tax.f(store.core)",
        )],
    );
}

#[test]
fn what_is_left_is_listed() {
    let files = [
        SHOP,
        &[
            ("main.py", "import shop.tax\nimport yaml\npatch('shop.tax.f')"),
            ("notes.txt", "run shop/tax.py"),
        ],
    ]
    .concat();
    let snapshot = open(&files);
    let preview = plan(&snapshot, "shop/tax.py", "shop/no-name.py");
    assert_eq!(crate::places(&preview.concerns), ["main.py:1", "main.py:3"]);
    assert!(preview.concerns[0].message.starts_with("`shop.tax` should lead to `shop/no-name.py`"));
    let mentions: Vec<_> =
        preview.mentions.iter().map(|it| (it.path.as_str(), it.range.start.line)).collect();
    assert_eq!(mentions, [("main.py", 2)]);
    assert_eq!(text(&after(&snapshot, &preview), "notes.txt"), "run shop/no-name.py");
    assert!(
        plan(&snapshot, "util.py", "yaml.py").concerns[0]
            .message
            .starts_with("`yaml` leads to no discovered file")
    );
}

#[test]
fn a_folder_that_becomes_a_file_is_spelled_as_one() {
    let links = [("[d](d/)", "[d](d/intro.md)")];
    check(&[("d/README.md", "")], ("d/README.md", "d/intro.md"), "a.md", &links);
    let imports = [("import '.'", "import '../u'")];
    check(&[("u/index.ts", "")], ("u/index.ts", "u.ts"), "u/a.ts", &imports);
}

#[test]
fn a_function_with_the_name_of_its_module_is_not_taken_for_it() {
    for init in ["from .a import a", "from .a import *"] {
        let files = [("p/__init__.py", init), ("p/a.py", "def a(): ...")];
        check(&files, ("p/a.py", "p/b.py"), "main.py", &[("from p import a", "from p import a")]);
        check(&files, ("p", "q"), "main.py", &[("from p import a", "from q import a")]);
    }
}

#[test]
fn a_modules_name_within_its_package_is_a_mention() {
    let snapshot = open(&[
        ("p/__init__.py", "from .tax import x\n__all__ = ['tax']"),
        ("p/load.py", "tax = 1\nimport_module('.tax', __package__)"),
        ("p/tax.py", ""),
    ]);
    let mentions = plan(&snapshot, "p/tax.py", "p/vat.py").mentions;
    assert_eq!(
        Vec::from_iter(mentions.iter().map(|it| (it.path.as_str(), it.range.start.line))),
        [("p/__init__.py", 1), ("p/load.py", 1)]
    );
}

#[test]
fn a_package_keeps_its_import_root() {
    check(
        SHOP,
        ("shop", "acme/shop"),
        "main.py",
        &[("from shop import tax", "from acme.shop import tax")],
    );
    check(
        SHOP,
        ("shop", "src/shop"),
        "main.py",
        &[("from shop import tax", "from shop import tax")],
    );
}

#[test]
fn a_python_name_that_is_taken_is_reported() {
    let init = ("p/__init__.py", "from .a import rate");
    for (main, to) in [("import p.a\ndef f(q): p.a.x", "q/a.py"), ("from p import a", "p/rate.py")]
    {
        let snapshot = open(&[init, ("p/a.py", ""), ("main.py", main)]);
        let concerns = plan(&snapshot, "p/a.py", to).concerns;
        assert_eq!(crate::places(&concerns)[0], "main.py:1");
    }
}

#[test]
fn a_relative_path_outside_imports_is_repaired_or_mentioned() {
    let snapshot = open(&[
        ("u/a.js", "new URL('../w.svg')"),
        ("u/a.test.js", "import './a'; load('./a'); load('./other')"),
        ("App.vue", "import a from \"./u/a.js\""),
    ]);
    let preview = plan(&snapshot, "u/a.js", "b.js");
    assert_eq!(Vec::from_iter(preview.mentions.iter().map(|it| &*it.text)), ["../w.svg"]);
    let test = text(&after(&snapshot, &preview), "u/a.test.js");
    assert_eq!(test, "import '../b'; load('../b'); load('./other')");
}

const FOLDERS: [&str; 4] = ["p", "p/q", "p/q/r", "s"];

/// A line of `source` that refers to `target`, both without their extension.
fn reference(extension: &str, source: &str, target: &str, style: usize) -> String {
    let up = "../".repeat(source.matches('/').count());
    let (package, name) =
        target.rsplit_once('/').map(|(folder, name)| (folder.replace('/', "."), name)).unwrap();
    let dots = ".".repeat(source.matches('/').count());
    match (extension, style) {
        ("md", 0) => format!("[x]({up}{target}.md#top)\n"),
        ("md", 1) => format!("[[{name}]]\n"),
        ("md", 2) => format!("[x](/{target}.py)\n"),
        ("md", _) => format!("`{target}.ts`\n"),
        ("ts", 0) => format!("import '{up}{target}';\n"),
        ("ts", _) => format!("export * from '{up}{target}.js';\n"),
        (_, 0) => format!("import {package}.{name}\n"),
        (_, 1) => format!("from {package} import other, {name}\n"),
        (_, 2) if source[..1] == target[..1] => {
            format!("from {dots}{} import x\n", target[2..].replace('/', "."))
        }
        _ => format!("from {package}.{name} import x as y\n"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_move_keeps_the_graph(
        references in prop::collection::vec((0..8_usize, 0..8_usize, 0..4_usize), 1..16),
        moved in 0..28_usize,
        (folder, name) in (select(&["", "p/", "p/q/", "s/", "s/new/"][..]), select(&["m0", "m5", "fresh"][..])),
    ) {
        let stems: Vec<_> = (0..8).map(|n| format!("{}/m{n}", FOLDERS[n % 4])).collect();
        let mut files: Vec<_> = FOLDERS.iter().map(|it| (format!("{it}/__init__.py"), String::new())).collect();
        for (source, stem) in stems.iter().enumerate() {
            for extension in ["md", "py", "ts"] {
                let own = references.iter().filter(|it| it.0 == source);
                files.push((format!("{stem}.{extension}"), own.map(|it| reference(extension, stem, &stems[it.1], it.2)).collect()));
            }
        }
        let from = files[moved].0.trim_end_matches("/__init__.py").to_owned();
        let to = format!("{folder}{name}{}", from.rfind('.').map_or("", |dot| &from[dot..]));
        let is_free = !files.iter().any(|(path, _)| *path == to || *path == format!("{to}.py")) && !to.starts_with(&from);
        prop_assume!(is_free);

        let before = Workspace::from_files(files).unwrap().snapshot();
        let preview = plan(&before, &from, &to);
        prop_assert!(preview.concerns.iter().all(is_about_its_place), "{:?}", preview.concerns);
        let after = after(&before, &preview);
        let renamed = |path: &str| path.strip_prefix(&from).map_or(path.into(), |rest| format!("{to}{rest}"));
        let expected: BTreeSet<_> = before.graph().edges.iter().map(|it| (renamed(it.source.as_str()), renamed(it.target.as_str()))).collect();
        let found: BTreeSet<_> = after.graph().edges.iter().map(|it| (it.source.to_string(), it.target.to_string())).collect();
        prop_assert_eq!(found, expected);
        let report = after.check(&CheckOptions::default());
        prop_assert_eq!(report.count(Severity::Error) + report.count(Severity::Warning), 0, "{:?}", report.problems);
    }
}

#[test]
fn a_move_respells_routes_includes_and_navigation() {
    let site = [("mkdocs.yml", "markdown_extensions: [snippets]"), ("docs/b.md", "# Top")];
    let rows = [
        ("[b](../b/#top) [c](/b/) [d](b.md)", "[b](../g/c/#top) [c](/g/c/) [d](g/c.md)"),
        ("--8<-- \"docs/b.md:part\"", "--8<-- \"docs/g/c.md:part\""),
    ];
    check(&site, ("docs/b.md", "docs/g/c.md"), "docs/a.md", &rows);
    check(
        &site[1..],
        ("docs/b.md", "docs/g/c.md"),
        "mkdocs.yml",
        &[("nav:\n- B: b.md", "nav:\n- B: g/c.md")],
    );

    let sphinx = [("conf.py", "html_theme = 1"), ("b.rst", ""), ("x.py", "")];
    let rows = [(
        ":doc:`B <b>` :doc:`/b`\n\n.. toctree::\n\n   b",
        ":doc:`B <g/c>` :doc:`/g/c`\n\n.. toctree::\n\n   g/c",
    )];
    check(&sphinx, ("b.rst", "g/c.rst"), "a.rst", &rows);
    let rows =
        [(":doc:`b`\n\n.. literalinclude:: x.py", ":doc:`../b`\n\n.. literalinclude:: ../x.py")];
    check(&sphinx, ("a.rst", "g/a.rst"), "a.rst", &rows);
}

#[test]
fn a_move_respells_mocks_urls_and_the_scripts_of_components() {
    let rows = [(
        "vi.mock('./b'); new URL('b.js', import.meta.url)",
        "vi.mock('./x/c'); new URL('x/c.js', import.meta.url)",
    )];
    check(&[("b.js", "")], ("b.js", "x/c.js"), "a.js", &rows);
    let rows = [("é<script>import './b'</script>", "é<script>import './x/c'</script>")];
    check(&[("b.js", "")], ("b.js", "x/c.js"), "a.vue", &rows);
}
