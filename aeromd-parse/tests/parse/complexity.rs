use aeromd_parse::{Dialect, functions};

fn complexities(text: &str, dialect: Dialect) -> String {
    let found = functions(text, dialect, Default::default(), &Default::default()).unwrap();
    found.iter().map(|it| format!("{} {}", it.name, it.complexity)).collect::<Vec<_>>().join(", ")
}

#[test]
fn python_is_counted_as_radon_counts_it() {
    for (body, expected) in [
        ("if a and b or c: pass\n elif d: pass\n else: pass", 5),
        ("for a in b: pass\n else: pass\n while a: pass", 4),
        ("try: pass\n except A: pass\n except B: pass\n else: pass\n finally: pass", 4),
        ("try: pass\n except* A: pass", 1),
        ("return [a for a in b if c for d in e], lambda: 1 if a else 2", 5),
        ("assert a and b\n with a: pass", 2),
        ("match a:\n  case 1 if b: pass\n  case None: pass\n  case _: pass", 3),
    ] {
        assert_eq!(
            complexities(&format!("def f(x=1 if a else 2):\n {body}\n"), Dialect::Python),
            format!("f {expected}"),
            "{body}"
        );
    }
    let nested = "class A:\n def f():\n  def g(): return a or b\n  class B:\n   x = a or b\n  return a or b or c\n";
    assert_eq!(complexities(nested, Dialect::Python), "A.f 3, A.f.g 2");
}

#[test]
fn every_javascript_function_counts_alone() {
    let text = "class A { m(a) { for (const b of a) if (b ?? c) a ||= 1; } }\nconst f = (a) => a.map((b) => (b ? 1 : 2));\nfunction g(a) { switch (a) { case 1: case 2: default: } try {} catch {} }";
    assert_eq!(complexities(text, Dialect::TypeScript), "A.m 5, f 1, f.(anonymous) 2, g 4");
}

#[test]
fn rust_counts_arms_guards_and_let_else() {
    let text = "impl<T> A<T> { fn m() { match a { 1 if b => {} 2 => {} _ => {} } } }\nfn f() { let Some(a) = b else { return }; if let Some(c) = a && d { for _ in c {} } }";
    assert_eq!(complexities(text, Dialect::Rust), "A.m 4, f 5");
}
