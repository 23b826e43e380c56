use aeromd_core::Position;
use aeromd_parse::Dialect;

use crate::scan;

/// Each reference as `kind target`, and whether the text looked half-typed.
fn read(text: &str, dialect: Dialect) -> (Vec<String>, bool) {
    let facts = scan(text, dialect);
    let references = facts.references().iter().map(|it| format!("{} {}", it.kind(), it.target()));
    (references.collect(), facts.syntax_issue().is_some())
}

#[test]
fn spans_cover_the_link_and_its_written_target() {
    for (link, target) in [
        ("[a `](` b](  x%20(1).md 'title')", "x%20(1).md"),
        ("[![i](<http://i>)](<a b.md>)", "a b.md"),
        ("[](a\\).md)", "a\\).md"),
        ("[r][]", "d.md"),
        ("[[r|alias]]", "d.md"),
        ("![[ n#h |alias]]", "n#h"),
        ("<a class=x href='h.md?a&amp;b'>", "h.md?a&amp;b"),
        ("`` src/a.py ``", "src/a.py"),
    ] {
        let text = format!("---\na: 1\n---\n😀 {link}\n\n[r]:\n  <d.md> \"title\"");
        let facts = scan(&text, Dialect::Markdown);
        let reference = &facts.references()[0];
        assert_eq!(
            (&text[reference.span().bytes()], &text[reference.target_span().bytes()]),
            (link, target)
        );
        assert_eq!(reference.range().start, Position::new(3, 3));
    }
}

#[test]
fn anchors_are_numbered_as_on_github() {
    let text = "# A\nA\n=\n# A-1\n# ![i](i.png) *B* `c`² & <b>d</b>\ntext ^k-1\n\nx^2\n\n<p id=E>";
    let facts = scan(text, Dialect::Markdown);
    let ids: Vec<_> = facts.anchors().all().iter().map(|it| it.id()).collect();
    assert_eq!(ids, ["a", "a-1", "a-1-1", "-b-c--d", "^k-1", "E"]);
}

#[test]
fn typescript_imports_have_their_kinds() {
    for (text, expected) in [
        ("import type from 'm'", "import m"),
        ("import type, { a } from 'm'", "import m"),
        ("import type from from 'm'", "type-import m"),
        ("import { type A, type B as C } from 'm'", "type-import m"),
        ("import { type A, type } from 'm'", "import m"),
        ("import {} from 'm'", "import m"),
        ("import a = require('m')", "require m"),
        ("import type a = require('m')", "type-import m"),
        ("export { type A } from 'm'", "type-import m"),
        ("export * as 'a b' from 'm'", "re-export m"),
        ("let a: typeof import('m')", "type-import m"),
        ("import(/* x */ `m`).then(f)", "dynamic-import m"),
        ("import('m', { with: {} })", "dynamic-import m"),
        ("f(...require('m'))", "require m"),
        ("/** @param {{ a: import('m').A }} x */", "jsdoc m"),
    ] {
        assert_eq!(read(text, Dialect::TypeScript), (vec![expected.into()], false), "{text}");
    }
    assert_eq!(read("import { A } from 'm'", Dialect::Declarations).0, ["type-import m"]);
}

#[test]
fn what_only_looks_like_an_import_is_none() {
    for text in [
        "a.require('m'); a?.import('m'); import.meta.url; x = { import: 'm' }",
        "require('m' + x); import(`m${x}`); require.resolve('m')",
        "/** @example await import('m')\n import a from 'm' */",
        "import A = B.C; export { a }\nconst from = 'm'",
    ] {
        assert_eq!(read(text, Dialect::TypeScript), (vec![], false), "{text}");
    }
}

#[test]
fn type_checking_ends_with_its_block() {
    let text = "if t.TYPE_CHECKING:\n  import a\n# c\n\n  x = (\n1)\n  import b\nelse:\n  import c\nif TYPE_CHECKING: import d\nimport e";
    let expected = ["type-import a", "type-import b", "import c", "type-import d", "import e"];
    assert_eq!(read(text, Dialect::Python), (expected.map(String::from).into(), false));
    assert_eq!(read("if (TYPE_CHECKING) and x: import a", Dialect::Python).0, ["type-import a"]);
    assert_eq!(read("import a", Dialect::PythonStub).0, ["type-import a"]);
}

#[test]
fn python_after_the_last_import_still_counts() {
    let facts =
        scan("try:\n    import a\n    b = 1\nexcept ImportError:\n    pass\n", Dialect::Python);
    assert!(facts.references()[0].is_guarded());
    for (rest, is_flawed) in [("f(x['y'])", false), ("f(x", true), ("x]", true), ("'y", true)] {
        let text = format!("import a\n{}{rest}\n", "b = 1\n".repeat(30));
        assert_eq!(read(&text, Dialect::Python).1, is_flawed, "{rest}");
    }
}

#[test]
fn skipping_plain_code_keeps_what_a_slash_means() {
    let divides = ["a = b.if(c)", "while_(c)", "x = y++", "z = w!", "a.return /* c */"];
    let opens_a_pattern = ["if (c)", "if /* c */ (c)", "for await (a of b)", "a, return", "f(a,"];
    // Each is tried at every place in a block of the scanner.
    for padding in 0..70 {
        for (starts, imports) in [(divides, 1), (opens_a_pattern, 0)] {
            for start in starts {
                let text = format!("{}{start} / require('a') / 2", ";".repeat(padding));
                assert_eq!(read(&text, Dialect::TypeScript).0.len(), imports, "{text}");
            }
        }
    }
}

#[test]
fn a_half_typed_line_is_noted_and_hides_nothing() {
    let python =
        ["x = 'a", "x = f'{a", "x = '''", "f(", ")", "from", "from x import (y,", "import x as"];
    let script = [
        "x = 'a",
        "x = `a",
        "x = `${",
        "/* a",
        "f({",
        "]",
        "import {",
        "import x from",
        "x = (<p>it's",
    ];
    for (dialect, import, broken) in
        [(Dialect::Python, "import m", &python[..]), (Dialect::Tsx, "import 'm'", &script)]
    {
        for line in broken {
            let (found, noted) = read(&format!("{import}\n{line}\n{import}\n"), dialect);
            assert_eq!(
                (found.iter().filter(|it| *it == "import m").count(), noted),
                (2, true),
                "{line}"
            );
        }
    }
}
