use aeromd_core::{CancelToken, Interrupted, SkipReason, Task};
use aeromd_symbols::Certainty;

use crate::{check, graph, inventory};

#[test]
fn cycles_end_as_unresolved() {
    check(&[
        (
            "a.py",
            "from b import gone\nclass A(B): ...\nclass B(A): ...\nA().«go=unresolved»()\nx = y\ny = x\nx.«go=unresolved»()\n«gone=unresolved»()\ndef f(): return f()\nf().«go=unresolved»()",
        ),
        ("b.py", "from a import gone\nfrom a import *"),
        (
            "a.ts",
            "export * from './b'\nimport { gone } from './b'\n«gone=unresolved»()\ntype T = T\ntype U<A> = U<[A, A]>\nfunction f<V extends V>(t: T, u: U<1>, v: V) { t.«go=unresolved»(); u.«go=unresolved»(); v.«go=unresolved»() }",
        ),
        ("b.ts", "export * from './a'"),
        (
            "lib.rs",
            "use self::a as b; use self::b as a;\nstruct A; impl std::ops::Deref for A { type Target = A; }\nfn f(x: A) { x.«go=unresolved»(); a::«go=unresolved»() }",
        ),
    ]);
}

#[test]
fn a_long_chain_of_calls_is_followed() {
    let text = format!(
        "class A:\n    def go(self) -> 'A': ...\nv0 = A()\n{}v100.«go=A.go»()",
        String::from_iter((0..100).map(|n| format!("v{} = v{n}.go()\n", n + 1)))
    );
    check(&[("a.py", &text)]);
}

#[test]
fn chains_and_nesting_of_any_length_overflow_no_stack() {
    const COUNT: usize = 1500;
    let lines = |line: fn(usize) -> String| String::from_iter((0..COUNT).map(line));
    let nested =
        |open: &str, close: &str| format!("{}x{}", open.repeat(COUNT), close.repeat(COUNT));
    let cases = [
        ("a.py", lines(|n| format!("class C{n}(C{}): ...\n", n + 1)) + "C0().last()"),
        ("a.py", format!("x{}.last()", ".go()".repeat(COUNT))),
        ("a.py", format!("{}.last()", nested("f([lambda: ", "])"))),
        ("a.ts", lines(|n| format!("type T{n} = T{}\n", n + 1)) + "declare const t: T0; t.last()"),
        ("a.ts", format!("let a: {}; b.last()", nested("A<", ">"))),
        ("a.ts", format!("{}.last()", nested("f(() => ({ a: ", "}))"))),
        ("lib.rs", lines(|n| format!("use self::M{} as M{n};\n", n + 1)) + "fn f() { M0::last() }"),
        ("lib.rs", format!("fn f() {{ {}.last() }}", nested("m!(", ")"))),
        ("lib.rs", format!("{}fn f() {{ last() }}{}", "mod a {".repeat(COUNT), "}".repeat(COUNT))),
    ];
    for (path, text) in cases {
        let at = text.rfind("last").unwrap();
        let column = text[..at].rsplit('\n').next().unwrap().len() as u32;
        let all = inventory(&graph(&[(path, &text)]));
        let last = all.uses.iter().rfind(|it| it.range.start.character == column).unwrap();
        assert_eq!(last.certainty, Certainty::Unresolved, "{}", &text[..40]);
    }
}

#[test]
fn a_name_with_countless_declarations_is_unresolved() {
    check(&[
        ("a.py", &("def go(): ...\n".repeat(100) + "«go=unresolved»()")),
        ("a.ts", &format!("class A {{ {} }}\nnew A().«go=unresolved»()", "go() {}\n".repeat(100))),
    ]);
}

#[test]
fn half_typed_code_gives_what_can_be_read() {
    let graph = graph(&[
        ("a.ts", "export function fire() {}\nfunction run() { fire(); kiln. }\nfunction more( {"),
        ("big.py", &"fire = 1\n".repeat(240_000)),
    ]);
    let found = graph.references("a.ts#fire", &Task::default()).unwrap();
    assert_eq!(found.sites.len(), 1);
    assert!(found.coverage.skipped().all(|it| it.path != "a.ts"), "its words were all judged");
    assert!(
        inventory(&graph)
            .coverage
            .skipped()
            .any(|it| it.path == "big.py" && it.reason == SkipReason::TooLarge)
    );
}

#[test]
fn a_cancelled_question_leaves_nothing_behind() {
    let (graph, token) = (graph(&[("a.py", "def go(): ...\ngo()")]), CancelToken::default());
    token.cancel();
    let error = graph.references("go", &Task::default().cancelled_by(token)).unwrap_err();
    assert_eq!(error.interrupted(), Some(Interrupted::Cancelled));
    assert_eq!(graph.references("go", &Task::default()).unwrap().sites.len(), 1);
}

#[test]
fn a_long_chain_of_else_if_is_read_to_its_end() {
    let chain = |link: &str| link.repeat(400);
    let (curly, bare) = (chain("if (a == 1) { b(); } else "), chain("if a == 1 { b() } else "));
    for (path, text) in [
        ("A.java", format!("class A {{ void z() {{}} void f() {{ {curly}{{ «z=A.z»(); }} }} }}")),
        ("A.cs", format!("class A {{ void z() {{}} void f() {{ {curly}{{ «z=A.z»(); }} }} }}")),
        ("a.c", format!("void z() {{}} void f() {{ {curly}{{ «z=z»(); }} }}")),
        ("a.ts", format!("function z() {{}} function f() {{ {curly}{{ «z=z»(); }} }}")),
        ("a.go", format!("package a\nfunc z() {{}}\nfunc f() {{ {bare}{{ «z=z»() }} }}")),
        ("lib.rs", format!("fn z() {{}} fn f() {{ {bare}{{ «z=z»() }} }}")),
    ] {
        check(&[(path, &text)]);
    }
}
