//! Go and Java.

use aeromd_parse::Dialect;
use proptest::prelude::*;
use proptest::sample::select;

use crate::scan;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "<", ">", "\"", "\"\"\"", "'", "`", "\\", "/*", "*/", "//", "//go:embed ", "\n", "\r", " ",
    ".", "...", ",", ";", ":", ":=", "=", "*", "@", "a", "B", "é", "😀", "1", "_", "package ", "import ", "func ", "type ", "var ",
    "struct", "interface ", "map", "if ", "else ", "for ", "case ", "class ", "record ", "static ", "new ", "switch ", "return ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases * 20, ..crate::seeded() })]

    #[test]
    fn any_text_gives_spans_on_whole_characters(parts in proptest::collection::vec(select(FRAGMENTS), 0..40)) {
        let text = parts.concat();
        for dialect in [Dialect::Go, Dialect::Java] {
            for reference in scan(&text, dialect).references() {
                let names = reference.names().iter().map(|name| name.span());
                for span in names.chain([reference.span(), reference.target_span()]) {
                    prop_assert!(text.get(span.bytes()).is_some(), "{dialect:?}");
                }
            }
        }
    }
}

#[test]
fn deep_nesting_overflows_no_stack_and_hides_no_import() {
    for opener in [
        "(", "{", "[", "func(", "func() {", "func() ", "struct{", "if a {", "/* ", "a.", "{<",
        "a, ",
    ] {
        for (dialect, import) in [(Dialect::Go, "import \"m.n\""), (Dialect::Java, "import m.n;")] {
            let facts =
                scan(&format!("func f() {{ {}\n{import}\n", opener.repeat(50_000)), dialect);
            assert!(
                facts.references().iter().any(|it| it.target() == "m.n"),
                "{opener} in {dialect:?}"
            );
        }
    }
}

#[cfg(all(feature = "go", feature = "java"))]
#[test]
fn outlines_and_complexity() {
    let go = "package p\nconst a, b = 1, 2\ntype S struct { x int }\ntype I interface { M() }\ntype N int\n\
        func (s S) M() { var local int; if a > 0 && b > 0 { for {} }; switch { case true: default: } }\n\
        var run = func() { _ = func() { if true {} } }\n";
    let java = "class A { int x, y; A() {} enum E { ONE } record R(int z) {}\n\
        int f() { int local; try { return x > 0 || y > 0 ? 1 : 2; } catch (E e) { switch (x) { case 1: default: } } }\n\
        interface I { void m(); } }";
    for (text, dialect, symbols, functions) in [
        (
            go,
            Dialect::Go,
            "Variable a, Variable b, Struct S, Property S.x, Interface I, Method I.M, Struct N, Method M, Variable run",
            "M 5, run 2",
        ),
        (
            java,
            Dialect::Java,
            "Class A, Property A.x, Property A.y, Method A.A, Enum A.E, Property E.ONE, Class A.R, Property R.z, \
             Method A.f, Interface A.I, Method I.m",
            "A.A 1, A.f 5",
        ),
    ] {
        let (limits, task) = Default::default();
        let all = aeromd_parse::outline(text, dialect, limits, &task).unwrap().symbols;
        let holder =
            |it: Option<usize>| it.map_or(String::new(), |it| format!("{}.", all[it].name));
        let named = all.iter().map(|it| format!("{:?} {}{}", it.kind, holder(it.parent), it.name));
        assert_eq!(Vec::from_iter(named).join(", "), symbols);
        let found = aeromd_parse::functions(text, dialect, limits, &task).unwrap();
        let counted = found.iter().map(|it| format!("{} {}", it.name, it.complexity));
        assert_eq!(Vec::from_iter(counted).join(", "), functions);
    }
}
