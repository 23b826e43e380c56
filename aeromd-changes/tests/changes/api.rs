//! The public names that two snapshots differ in, and what a change leaves unused.

use aeromd_changes::ImpactOptions;

use crate::{Replacement, changes};

#[track_caller]
fn check(files: &[(&str, &str)], edits: &[Replacement<'_>], expected: &[&str]) {
    let diff = changes(files, edits).api(&Default::default()).unwrap();
    assert_eq!(
        Vec::from_iter(
            diff.changes.iter().map(|it| format!("{:?} {} {}", it.effect, it.name, it.message))
        ),
        expected
    );
}

const PROJECT: (&str, &str) = ("pyproject.toml", "[project]\nname = \"kiln\"\n");

#[test]
fn a_python_name_that_moves_and_is_still_importable_is_no_break() {
    let files = [
        PROJECT,
        (
            "kiln/__init__.py",
            "def fire(heat): ...\ndef cool(): ...\ndef _own(): ...\nclass Pot:\n    def glaze(self): ...\n",
        ),
    ];
    let edits = [
        (
            "kiln/__init__.py",
            "def fire(heat): ...\ndef cool(): ...\ndef _own(): ...\n",
            "from ._oven import fire\nfrom ._oven import Base\n",
        ),
        ("kiln/__init__.py", "Pot:\n    def glaze(self): ...", "Pot(Base): ..."),
        ("kiln/_oven.py", "", "def fire(heat): ...\nclass Base:\n    def glaze(self): ...\n"),
    ];
    let expected = [
        "Break kiln.cool was removed",
        "Change kiln.Pot is now `class Pot(Base)`, and was `class Pot`",
        "Addition kiln.Base is new",
    ];
    check(&files, &edits, &expected);
}

#[test]
fn python_parameters_are_compared_as_calls_see_them() {
    let cases = [
        ("a, b=1, c=2", "Addition kiln.f now also takes `c`"),
        ("a", "Break kiln.f no longer takes `b`"),
        ("a, b", "Break kiln.f now needs `b`"),
        ("a, *, b=1", "Break kiln.f now takes `b` only by its name"),
        ("a, /, b=1", "Break kiln.f now takes `a` only by its place"),
        ("a, b=2", "Break kiln.f now has `2` as the default of `b`, and had `1`"),
        ("a, c, b=1", "Break kiln.f now takes `b` in another place, and now needs `c`"),
    ];
    let files = [PROJECT, ("kiln/__init__.py", "def f(a, b=1): ...\n")];
    cases.iter().for_each(|(new, expected)| {
        check(&files, &[("kiln/__init__.py", "a, b=1", new)], &[expected])
    });
    check(
        &files,
        &[("kiln/__init__.py", "a, b=1)", "\n    a: int,\n    b: int = 1,\n) -> None")],
        &[],
    );
}

#[test]
fn typescript_offers_only_what_its_entries_export() {
    let files = [
        ("package.json", r#"{"name": "kiln", "exports": {".": "./src/index.ts"}}"#),
        ("src/index.ts", "export * from './oven';\n"),
        (
            "src/oven.ts",
            "export const fire = (heat: number) => 1;\nexport function cool(to: number) {}\n",
        ),
        ("src/own.ts", "export function own() {}\n"),
    ];
    let edits = [
        ("src/own.ts", "", ""),
        ("src/oven.ts", "heat: number", "degrees: number, time: number"),
        ("src/oven.ts", "to: number", "to: string"),
    ];
    check(
        &files,
        &edits,
        &[
            "Break kiln.fire now needs `time`",
            "Change kiln.cool is now `export function cool(to: string)`, and was `export function cool(to: number)`",
        ],
    );
}

#[test]
fn rust_holds_users_to_types_variants_and_required_methods() {
    let oven = "pub fn fire(heat: u8) {}\npub(crate) fn own() {}\npub enum Clay { Red }\npub trait Glaze { fn dip(&self); }\n";
    let files = [
        ("Cargo.toml", "[package]\nname = \"kiln\"\nedition = \"2021\"\n"),
        ("src/lib.rs", "mod oven;\npub use oven::*;\n"),
        ("src/oven.rs", oven),
    ];
    check(&files, &[("src/oven.rs", "heat", "mut degrees"), ("src/oven.rs", "own", "mine")], &[]);
    let edits = [
        ("src/oven.rs", "u8", "u16"),
        ("src/oven.rs", "Red", "Red, White"),
        ("src/oven.rs", "; }", "; fn dry(&self) {} }"),
    ];
    let expected = [
        "Break kiln::Clay::White is new, and users must implement or handle it",
        "Break kiln::fire is now `pub fn fire(heat: u16)`, and was `pub fn fire(heat: u8)`",
        "Addition kiln::Glaze::dry is new",
    ];
    check(&files, &edits, &expected);
}

#[test]
fn impact_names_only_what_the_change_leaves_unused() {
    let script = "def old(): ...\ndef low(): ...\ndef helper(): low()\nif __name__ == '__main__':\n    helper()\n";
    let changes = changes(&[("tool.py", script)], &[("tool.py", "    helper()", "    pass")]);
    let impact = changes.impact(&ImpactOptions::default(), &Default::default()).unwrap();
    assert_eq!(
        Vec::from_iter(impact.unused.iter().filter_map(|it| it.name.as_deref())),
        ["low", "helper"]
    );
}

#[test]
fn a_package_is_followed_from_one_manifest_to_another() {
    let code = "import collections.abc as c\ndef fire(): ...\ndef cool(): ...\n";
    let files = [("setup.py", "setup(name=NAME)\n"), ("kiln/__init__.py", code)];
    let edits = [
        (PROJECT.0, "", PROJECT.1),
        ("kiln/__init__.py", "def cool(): ...\n", ""),
        ("kiln/__init__.py", "import collections.abc as c\n", ""),
    ];
    check(&files, &edits, &["Break kiln.cool was removed"]);
}

#[test]
fn a_rust_type_under_a_shorter_path_is_no_break() {
    let files = [
        ("Cargo.toml", "[package]\nname = \"kiln\"\n"),
        ("src/lib.rs", "pub fn fire(by: cmp::Ordering) {}\n"),
    ];
    let expected = "Change kiln::fire is now `pub fn fire(by: Ordering)`, and was `pub fn fire(by: cmp::Ordering)`";
    check(&files, &[("src/lib.rs", "cmp::", "")], &[expected]);
}
