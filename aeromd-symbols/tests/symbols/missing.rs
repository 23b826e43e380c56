use aeromd_graph::{CheckOptions, ProblemCode};

use crate::{Files, graph};

#[track_caller]
fn check(files: Files<'_>, expected: &[&str]) {
    let report = graph(files).check(&CheckOptions::default(), &Default::default()).unwrap();
    let missing = report.problems.iter().filter(|it| it.code == ProblemCode::MissingName);
    let found: Vec<_> =
        missing.map(|it| format!("{} {}", it.path, it.target.as_deref().unwrap())).collect();
    assert_eq!(found, expected);
    assert!(expected.is_empty() || !report.passed);
}

#[test]
fn python_names_that_are_gone() {
    let user = "from k.b import fire, glaze, os, Inner\nfrom k import b, gone\ntry:\n    from k.b import old\nexcept ImportError: ...";
    let module = "import os\n# glaze\ndef fire():\n    glaze = 1\nif os:\n    class Inner: ...";
    check(
        &[("k/__init__.py", ""), ("k/b.py", module), ("a.py", user)],
        &["a.py glaze", "a.py gone"],
    );
}

#[test]
fn looking_for_another_python_module_makes_no_name() {
    let module = "import sys\ndef root_of(name):\n    return sys.modules.get(name)";
    check(&[("b.py", module), ("a.py", "from b import gone")], &["a.py gone"]);
}

#[test]
fn python_modules_that_can_have_any_name() {
    for module in [
        "def __getattr__(name): ...",
        "from outside import *",
        "globals().update(made)",
        "import sys\nsys.modules[__name__] = Lazy()",
        "import sys\nfill(sys.modules.get(__name__))",
        "def setup():\n    global anything\n    anything = 1",
        "def broken(:",
    ] {
        check(&[("b.py", module), ("a.py", "from b import anything")], &[]);
    }
    check(&[("b.py", ""), ("b.pyi", "anything: int"), ("a.py", "from b import anything")], &[]);
}

#[test]
fn javascript_names_that_are_gone() {
    check(
        &[
            (
                "a.ts",
                "import all, { fire, glaze, listed, type Cone } from './lib'\nexport { hidden } from './lib/fire'",
            ),
            ("lib/index.ts", "export * from './fire'"),
            (
                "lib/fire.ts",
                "export function fire() {}\nconst hidden = 1, listed = 2\nexport { listed }\nexport type Cone = 6\nexport default 1",
            ),
        ],
        &["a.ts default", "a.ts glaze", "a.ts hidden"],
    );
}

#[test]
fn a_list_of_exports_gives_only_its_outer_names() {
    let module = "const a = 1, b = 2, c = 3\nexport {\n  a as first, // c,\n  b,\n}\nexport { c as last /* , a, */ }";
    let user = "import { first, b, last, a, c } from './lib'";
    check(&[("lib.ts", module), ("a.ts", user)], &["a.ts a", "a.ts c"]);
}

#[test]
fn javascript_modules_that_can_have_any_name() {
    for (path, module) in [
        ("b.ts", "export * from 'some-package'"),
        ("b.js", "exports[name] = 1"),
        ("b.js", "/** @typedef {number} anything */\nexport const a = 1"),
        ("b.d.ts", "export {}\ninterface anything {}"),
    ] {
        check(&[(path, module), ("a.ts", "import { anything } from './b'")], &[]);
    }
    check(
        &[("B.vue", "<script>export const a = 1</script>"), ("a.ts", "import B from './B.vue'")],
        &[],
    );
    check(&[("b.ts", "export const a = 1"), ("a.ts", "import Worker from './b?worker'")], &[]);
}

#[test]
fn rust_names_that_are_gone_unless_a_macro_can_make_them() {
    let root = "mod a; mod made; mod derived;\nuse a::{fire, Glaze};\nuse made::Any;\nuse derived::KilnBuilder;\nuse crate::twice;\nuse crate::gone::Cone;";
    check(
        &[
            ("src/lib.rs", root),
            ("src/a.rs", "pub fn fire() {}\n#[macro_export]\nmacro_rules! twice { () => {} }"),
            ("src/made.rs", "make!(Any);"),
            ("src/derived.rs", "#[derive(Builder)]\npub struct Kiln;"),
        ],
        &["src/lib.rs Glaze", "src/lib.rs gone"],
    );
}

#[test]
fn directives_for_symbols_that_are_gone() {
    let page = "::: kiln.Oven\n\n::: kiln.Gone\n\n::: kiln.Oven.gone\n\n::: other.Thing\n\n`kiln.Lost`\n\n```{autofunction} kiln.fire\n```";
    check(
        &[("kiln/__init__.py", "class Oven: ..."), ("a.md", page)],
        &["a.md kiln.Gone", "a.md kiln.Oven.gone", "a.md kiln.fire"],
    );
}

#[test]
fn names_that_come_from_elsewhere_than_the_module() {
    check(&[("b.py", ""), ("a.py", "from b import __file__, __version__")], &["a.py __version__"]);
    check(
        &[
            ("b.ts", "export const a = 1"),
            ("more.ts", "declare module './b' { interface Added {} }"),
            ("vite.config.ts", "export default { resolve: { alias: { editor: './b.ts' } } }"),
            ("a.ts", "import { Added } from './b'"),
            ("c.ts", "import { Lens } from 'editor'"),
        ],
        &[],
    );
}

#[test]
fn a_member_is_sought_in_the_class_whose_directive_is_open() {
    let page = ".. module:: kiln.parts\n.. autoclass:: kiln.Oven\n\n   .. autoattribute:: heat\n   .. automethod:: gone\n";
    let files =
        [("kiln/__init__.py", "class Oven:\n    heat = 1"), ("kiln/parts.py", ""), ("a.rst", page)];
    check(&files, &["a.rst gone"]);
}

#[test]
fn java_members_that_are_gone() {
    let imports = [
        "Oven.heat",
        "Oven.gone",
        "Oven.inherited",
        "Oven.Lost",
        "Mode.values",
        "Open.unknown",
        "Made.builder",
    ];
    let imports = String::from_iter(imports.map(|it| format!("import static k.{it};\n")));
    check(
        &[
            ("k/Base.java", "package k; public class Base { public static int inherited; }"),
            (
                "k/Oven.java",
                "package k; public class Oven extends Base { public static void heat() {} }",
            ),
            ("k/Mode.java", "package k; public enum Mode { ON }"),
            ("k/Open.java", "package k; public class Open extends org.other.Thing {}"),
            ("k/Made.java", "package k; @lombok.Builder public class Made {}"),
            ("u/User.java", &format!("package u;\n{imports}import k.Oven.Door;\nclass User {{}}")),
        ],
        &["u/User.java gone", "u/User.java Lost", "u/User.java Door"],
    );
}
