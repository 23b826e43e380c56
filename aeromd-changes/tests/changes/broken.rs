use crate::{Replacement, changes};

/// Each problem as `path:line code`.
#[track_caller]
fn check(files: &[(&str, &str)], edits: &[Replacement<'_>], expected: &[&str]) {
    let broken =
        changes(files, edits).impact(&Default::default(), &Default::default()).unwrap().broken;
    let found =
        broken.iter().map(|it| format!("{}:{} {}", it.path, it.range.start.line + 1, it.code));
    assert_eq!(Vec::from_iter(found), expected, "{broken:#?}");
}

const PYTHON: &[(&str, &str)] = &[
    (
        "tax.py",
        "def rate(land, year=0):\n    return 1\nclass Band:\n    def __init__(self, low): ...\n    def holds(self, amount):\n        return rate(amount)\n",
    ),
    (
        "a.py",
        "from tax import rate as vat, Band\nvat('fr', year=1)\nBand(1).holds(2)\ndef f(other):\n    other.holds()\n",
    ),
    ("b.py", "import tax\ntax.rate('fr', 1)\n"),
];

#[test]
fn every_use_of_a_removed_name_is_broken() {
    let expected = [
        "a.py:1 missing-name",
        "a.py:2 missing-name",
        "b.py:2 missing-name",
        "tax.py:6 missing-name",
    ];
    check(PYTHON, &[("tax.py", "def rate", "def share")], &expected);
    check(
        PYTHON,
        &[("tax.py", "def holds", "def has")],
        &["a.py:3 missing-name", "a.py:5 leftover"],
    );
}

#[test]
fn a_message_says_what_became_of_the_name() {
    let impact = changes(PYTHON, &[("tax.py", "def holds", "def has")])
        .impact(&Default::default(), &Default::default());
    assert_eq!(impact.unwrap().broken[0].message, "`holds` was renamed to `has`; change this use");
}

#[test]
fn a_call_that_no_longer_fits_is_broken() {
    check(PYTHON, &[("tax.py", "year=0", "when=0")], &["a.py:2 arguments"]);
    check(PYTHON, &[("tax.py", "year=0", "*, year=0")], &["b.py:2 arguments"]);
    check(PYTHON, &[("tax.py", "year=0", "year")], &["tax.py:6 arguments"]);
    check(PYTHON, &[("tax.py", "self, low", "self, low, high")], &["a.py:3 arguments"]);
    check(PYTHON, &[("tax.py", "year=0", "*rest, **named")], &[]);
    check(
        PYTHON,
        &[("tax.py", "def rate(land, year=0)", "@inject\ndef rate(db, land, year)")],
        &[],
    );
    let record =
        [("a.py", "@dataclass\nclass A:\n    size: int = 0\n    name: str = ''\nA(size=1)\n")];
    check(&record, &[("a.py", "    size: int = 0\n", "")], &["a.py:4 arguments"]);
}

#[test]
fn a_name_that_is_still_supplied_is_not_broken() {
    let rate = "def rate(land, year=0):\n    return 1\n";
    check(PYTHON, &[("tax.py", rate, "from library import rate\n")], &[]);
    check(PYTHON, &[("tax.py", rate, "from c import rate\n"), ("c.py", "", rate)], &[]);
    let kept = [
        ("tax.py", rate, "def __getattr__(name):\n    if name == 'rate': ...\n"),
        ("tax.py", "rate(amount)", "1"),
        ("a.py", "", ""),
    ];
    check(PYTHON, &kept, &[]);
    let to_base = [
        ("tax.py", "class Band:", "class Base:\n    def holds(self, a): ...\nclass Band(Base):"),
        ("tax.py", "holds(self, amount)", "has(self, amount)"),
    ];
    // Only the call on a value of unknown type is left in doubt.
    check(PYTHON, &to_base, &["a.py:5 leftover"]);
}

#[test]
fn what_a_library_could_supply_is_broken_unless_it_was_overridden() {
    let files = [(
        "a.py",
        "import web\nclass App(web.App):\n    def start(self):\n        pass\n    def stop(self):\n        super().stop()\nApp().start()\nApp().stop()\n",
    )];
    check(&files, &[("a.py", "def start", "def begin")], &["a.py:7 removed-name"]);
    check(&files, &[("a.py", "    def stop(self):\n        super().stop()\n", "")], &[]);
}

#[test]
fn an_import_of_a_deleted_module_is_not_taken_for_a_library() {
    check(PYTHON, &[("tax.py", "", ""), ("a.py", "", "")], &["b.py:1 removed-name"]);
}

#[test]
fn a_module_can_give_way_to_a_library_that_the_change_declares() {
    let files = [("six.py", "PY3 = 1"), ("a.py", "import six"), ("requirements.txt", "attrs\n")];
    check(&files, &[("six.py", "", ""), ("requirements.txt", "attrs", "attrs\nsix==1.17")], &[]);
    check(
        &files,
        &[("six.py", "", ""), ("requirements.txt", "attrs", "attrs>=2")],
        &["a.py:1 removed-name"],
    );
}

#[test]
fn what_resolved_and_no_longer_does_fails_the_check() {
    let passes = |files: &[_], edit| {
        changes(files, &[edit]).check(&Default::default(), &Default::default()).unwrap().passed
    };
    let site = [
        ("next.config.mjs", ""),
        ("content/a.mdx", "[b](/b) [route](/made-by-code)"),
        ("content/b.mdx", "# B"),
        ("content/c.mdx", "# C"),
    ];
    assert!(!passes(&site, ("content/b.mdx", "", "")));
    assert!(passes(&site, ("content/c.mdx", "", "")));
    assert!(passes(&site, ("content/a.mdx", "[route]", "[new](/also-made) [route]")));
    let classes = [("Tax.java", "class Tax {}"), ("Cart.java", "class Cart { Tax tax; }")];
    assert!(!passes(&classes, ("Tax.java", "", "")));
}

#[test]
fn a_fixture_is_used_by_the_parameters_that_name_it() {
    let files = [
        ("conftest.py", "@fixture\ndef app(): ...\n"),
        ("test_a.py", "def test_it(app, tmp_path): ...\n"),
    ];
    check(&files, &[("conftest.py", "def app", "def site")], &["test_a.py:1 removed-name"]);
}

#[test]
fn a_module_can_lose_its_last_export() {
    let files = [
        ("a.mjs", "export const a = 1"),
        ("b.mjs", "import { a } from './a.mjs'\nimport all from './c.js'"),
        ("c.js", ""),
    ];
    check(&files, &[("a.mjs", "export ", "")], &["b.mjs:1 missing-name"]);
}

#[test]
fn a_module_that_looks_for_another_still_loses_its_names() {
    let files = [
        ("a.py", "import sys\ndef f(name):\n    return sys.modules[name]\n"),
        ("b.py", "from a import f\n"),
    ];
    check(&files, &[("a.py", "def f", "def g")], &["b.py:1 missing-name"]);
}

#[test]
fn typescript_is_followed_through_barrels_and_default_exports() {
    let files = [
        (
            "tax.ts",
            "export function rate(land: string) {}\nexport class Band { low = 0 }\nexport default function main() {}\n",
        ),
        ("index.ts", "export { rate as vat, Band } from './tax'\n"),
        ("a.ts", "import { vat, Band } from '.'\nvat('fr')\nnew Band().low\n"),
        ("b.js", "import run, * as tax from './tax'\ntax.rate('fr')\nrun()\n"),
    ];
    let expected = [
        "a.ts:1 missing-name",
        "a.ts:2 missing-name",
        "b.js:2 missing-name",
        "index.ts:1 missing-name",
    ];
    check(&files, &[("tax.ts", "function rate", "function share")], &expected);
    check(&files, &[("tax.ts", "export function rate", "function rate")], &expected);
    check(&files, &[("tax.ts", "low", "least")], &["a.ts:3 missing-name"]);
    check(
        &files,
        &[("tax.ts", "export default function main() {}\n", "")],
        &["b.js:1 missing-name", "b.js:3 missing-name"],
    );
    // JavaScript takes any arguments.
    check(
        &files,
        &[("tax.ts", "land: string", "land: string, year: number")],
        &["a.ts:2 arguments"],
    );
    check(&files, &[("tax.ts", "land: string", "land: string, year?: number")], &[]);
}

#[test]
fn rust() {
    let files = [
        ("Cargo.toml", "[package]\nname = \"shop\""),
        (
            "src/lib.rs",
            "mod tax;\nuse tax::{Band, rate};\nfn f(band: &Band) {\n    rate(1);\n    band.holds(1);\n    band.low;\n}\n",
        ),
        (
            "src/tax.rs",
            "pub fn rate(a: u8) {}\npub struct Band { pub low: u8 }\nimpl Band { pub fn holds(&self, a: u8) {} }\n",
        ),
    ];
    check(
        &files,
        &[("src/tax.rs", "rate", "share")],
        &["src/lib.rs:2 missing-name", "src/lib.rs:4 missing-name"],
    );
    check(&files, &[("src/tax.rs", "low", "least")], &["src/lib.rs:6 missing-name"]);
    check(&files, &[("src/tax.rs", "holds", "has")], &["src/lib.rs:5 missing-name"]);
    check(
        &files,
        &[("src/tax.rs", "a: u8", "")],
        &["src/lib.rs:4 arguments", "src/lib.rs:5 arguments"],
    );
}

#[test]
fn go() {
    let files = [
        ("go.mod", "module shop"),
        (
            "tax/a.go",
            "package tax\nfunc Rate(a, b int) {}\ntype Band struct{}\nfunc (Band) Holds() {}\n",
        ),
        ("tax/b.go", "package tax\nfunc two() (int, int)\nfunc f() { Rate(two()) }\n"),
        (
            "main.go",
            "package main\nimport \"shop/tax\"\nfunc main() {\n\ttax.Rate(1, 2)\n\ttax.Band{}.Holds()\n}\n",
        ),
    ];
    check(
        &files,
        &[("tax/a.go", "Rate", "Share")],
        &["main.go:4 missing-name", "tax/b.go:3 missing-name"],
    );
    check(&files, &[("tax/a.go", "Holds", "Has")], &["main.go:5 missing-name"]);
    check(&files, &[("tax/a.go", "a, b int", "a, b, c int")], &["main.go:4 arguments"]);
}

#[test]
fn java() {
    let files = [
        (
            "Tax.java",
            "class Tax {\n  int low;\n  void rate(int a) {}\n  void rate() {\n    rate(low);\n  }\n}\n",
        ),
        ("Cart.java", "class Cart {\n  void f(Tax tax) {\n    tax.rate(1);\n  }\n}\n"),
    ];
    check(
        &files,
        &[("Tax.java", "void rate", "void share")],
        &["Cart.java:3 missing-name", "Tax.java:5 missing-name"],
    );
    check(&files, &[("Tax.java", "int low", "int least")], &["Tax.java:5 missing-name"]);
    check(
        &files,
        &[("Tax.java", "  void rate(int a) {}\n", "")],
        &["Cart.java:3 arguments", "Tax.java:4 arguments"],
    );
    check(&files, &[("Tax.java", "", "")], &["Cart.java:2 removed-name"]);
}

#[test]
fn what_was_broken_before_is_not_new_and_a_comment_silences_the_rest() {
    let files = [
        ("a.py", "def f(a): ...\nf()\nf(1)  # aeromd-ignore: arguments\n"),
        ("b.md", "[x](gone.md)"),
    ];
    check(&files, &[("a.py", "f(a)", "f(a, b)"), ("b.md", "[x]", "\n[x]")], &[]);
}
