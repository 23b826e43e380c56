use aeromd::ide::Placement::{self, InsertAfter, InsertBefore, Replace};
use aeromd::{Edit, Error, Position, Target};

use crate::{after, open, text};

fn edit(
    path: &str,
    source: &str,
    target: impl Into<Target>,
    placement: Placement,
    new: &str,
) -> Result<String, Error> {
    let snapshot = open(&[(path, source)]);
    let preview = snapshot.plan(Edit::declaration(target, placement, new))?;
    Ok(text(&after(&snapshot, &preview), path))
}

#[test]
fn python_is_indented_to_fit() {
    let source = "class A:\r\n    # Why.\r\n    @cached\r\n    def f(self):\r\n        pass\r\n";
    let edit =
        |placement, new| edit("a.py", source, "f", placement, new).unwrap().replace("\r\n", "|");
    let [head, method] = ["class A:|", "    # Why.|    @cached|    def f(self):|        pass"];
    assert_eq!(
        edit(InsertBefore, "def g(self): ...\n"),
        format!("{head}    def g(self): ...||{method}|")
    );
    assert_eq!(
        edit(InsertAfter, "\n  def g(self):\n      pass"),
        format!("{head}{method}||    def g(self):|        pass|")
    );
    assert_eq!(
        edit(Replace, "def f(self):\n    '''Says\n    hello.'''\n    return '''a\nb'''"),
        format!(
            "{head}    # Why.|    def f(self):|        '''Says|        hello.'''|        return '''a|b'''|"
        )
    );
}

#[test]
fn a_section_includes_its_subsections() {
    let source = "# Top\n\n## A\none\n### B\ntwo\n\n## C\nthree";
    let edit = |target, placement| edit("a.md", source, target, placement, "## N\nnew\n").unwrap();
    assert_eq!(edit(Target::from("a.md#Top > A"), Replace), "# Top\n\n## N\nnew\n\n## C\nthree");
    assert_eq!(
        edit(Target::at("a.md", Position::new(8, 1)), InsertAfter),
        format!("{source}\n\n## N\nnew")
    );
}

#[test]
fn an_unclear_symbol_and_broken_code_are_refused() {
    let source = "class A:\n    def f(self): ...\nclass B:\n    def f(self): ...\n";
    let error = |name, new| edit("a.py", source, name, Replace, new).unwrap_err().to_string();
    assert_eq!(error("f", ""), "`f` fits 2 targets; give one of these: a.py#A.f, a.py#B.f");
    assert!(error("g", "").starts_with("`g` is no file, heading or symbol"));
    assert!(error("A.f", "def f(:").contains("syntax error"));
}

#[test]
fn a_comment_may_end_a_symbol_in_a_crlf_file() {
    let source = "class K:\r\n    def m(s):\r\n        return 1  # t\r\n";
    assert_eq!(
        edit("a.py", source, "m", Replace, "def z(s): ...").unwrap(),
        "class K:\r\n    def z(s): ...\r\n"
    );
}

#[test]
fn every_language_is_edited_by_name() {
    for (path, source, name, new, expected) in [
        (
            "a.ts",
            "class A {\n  f() {}\n}\n",
            "A.f",
            "g() {\n  `a\nb`\n}",
            "class A {\n  g() {\n    `a\nb`\n  }\n}\n",
        ),
        (
            "a.rs",
            "struct A;\nimpl A {\n    #[inline]\n    fn f() {}\n}\n",
            "A::f",
            "fn g() {}",
            "struct A;\nimpl A {\n    fn g() {}\n}\n",
        ),
        ("a.go", "package a\n\nvar x = 1\n", "x", "var y = 2", "package a\n\nvar y = 2\n"),
        ("A.java", "class A {\n  int f;\n}\n", "f", "long g;", "class A {\n  long g;\n}\n"),
    ] {
        assert_eq!(edit(path, source, name, Replace, new).unwrap(), expected);
    }
}

#[test]
fn only_what_is_unused_is_deleted() {
    let delete = |path, source| edit(path, source, "f", Placement::Delete, "");
    for (path, source, expected) in [
        ("a.ts", "let a\n\n/** Why. */\nfunction f() { f() }\n\nlet b\n", "let a\n\nlet b\n"),
        (
            "a.rs",
            "struct A {\n    e: u8,\n    /// Why.\n    f: u8, // So.\n}\n",
            "struct A {\n    e: u8,\n}\n",
        ),
        ("a.py", "class A:\n    def f(self): ...\n", "class A:\n    pass\n"),
    ] {
        assert_eq!(delete(path, source).unwrap(), expected);
    }
    for (path, source) in
        [("a.py", "def f(): ...\nf()\n"), ("a.go", "package a\nvar f = 1\nvar g = f\n")]
    {
        assert!(delete(path, source).unwrap_err().to_string().contains("`f` is used here"));
    }
}
