use aeromd_changes::{Diff, Edit};

use crate::{Replacement, changes};

fn lines(diff: &Diff) -> Vec<String> {
    let line = |status, id: &str, from: Option<&str>, edit: Option<Edit>| {
        let parts = [
            Some(status),
            Some(id.into()),
            from.map(|it| format!("from {it}")),
            edit.map(|it| it.to_string()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    };
    let files = diff.files.iter().map(|change| {
        line(
            change.status.to_string(),
            change.path.as_str(),
            change.previous_path.as_ref().map(|it| it.as_str()),
            change.edit,
        )
    });
    let symbols = diff
        .symbols
        .iter()
        .map(|it| line(it.status.to_string(), &it.symbol.id, it.previous_id.as_deref(), it.edit));
    let edges = diff
        .edges
        .iter()
        .map(|it| format!("{} {} -> {}", it.status, it.edge.source, it.edge.target));
    files.chain(symbols).chain(edges).collect()
}

#[track_caller]
fn check(files: &[(&str, &str)], edits: &[Replacement<'_>], expected: &[&str]) {
    assert_eq!(lines(&changes(files, edits).diff()), expected);
}

#[test]
fn each_kind_of_edit_is_told_from_the_others() {
    const PYTHON: &str =
        "def f(a, b):\n    \"Adds.\"\n    if a:\n        g('x y\\n', (a + b) * 2)\n        h()\n";
    const SCRIPT: &str =
        "/** Adds. */\nexport function f(a: number) {\n  return g('x', [a]); // why\n}\n";
    const RUST: &str = "/// Adds.\npub fn f(a: u8) -> Vec<u8> {\n    vec![a; 2]\n}\n";
    const GO: &str = "package a\n\n// f adds.\nfunc f(a int) int {\n\treturn g(a)\n}\n";
    const JAVA: &str = "class A {\n  /** Adds. */\n  int f(int a) { return g(a); }\n}\n";
    for (path, text, old, new, expected) in [
        ("a.py", PYTHON, "a, b)", "a, b=1)", Edit::Signature),
        ("a.py", PYTHON, "def f", "@cache\ndef f", Edit::Signature),
        ("a.py", PYTHON, "        h()", "    h()", Edit::Body),
        ("a.py", PYTHON, "(a + b)", "a + b", Edit::Body),
        ("a.py", PYTHON, "x y", "x  y", Edit::Body),
        ("a.py", PYTHON, "'x", "b'x", Edit::Body),
        ("a.py", PYTHON, "Adds", "Sums", Edit::Comments),
        (
            "a.py",
            PYTHON,
            "'x y\\n', (a + b) * 2)",
            "\n  \"x y\\n\",\n  ((a+b)*2),\n)",
            Edit::Formatting,
        ),
        ("a.py", PYTHON, "\n", "\r\n", Edit::Formatting),
        ("a.ts", SCRIPT, "number", "string", Edit::Signature),
        ("a.ts", SCRIPT, "export ", "", Edit::Signature),
        ("a.ts", SCRIPT, "[a]", "a", Edit::Body),
        ("a.ts", SCRIPT, "Adds", "Sums", Edit::Comments),
        ("a.ts", SCRIPT, "why", "how", Edit::Comments),
        ("a.ts", SCRIPT, "'x', [a]);", "\"x\", [a,])", Edit::Formatting),
        ("a.rs", RUST, "a: u8", "a: u16", Edit::Signature),
        ("a.rs", RUST, "a; 2", "a, 2", Edit::Body),
        ("a.rs", RUST, "Adds", "Sums", Edit::Comments),
        ("a.rs", RUST, "a: u8", "\n    a: u8,\n", Edit::Formatting),
        ("a.go", GO, ") int", ") int64", Edit::Signature),
        ("a.go", GO, "g(a)", "g(1)", Edit::Body),
        ("a.go", GO, "adds", "sums", Edit::Comments),
        ("A.java", JAVA, "int a", "long a", Edit::Signature),
        ("A.java", JAVA, "g(a)", "h(a)", Edit::Body),
        ("A.java", JAVA, "{ return", "{\n    return", Edit::Formatting),
    ] {
        let diff = changes(&[(path, text)], &[(path, old, new)]).diff();
        let symbols = Vec::from_iter(diff.symbols.iter().map(|it| (&*it.symbol.name, it.edit)));
        assert_eq!(symbols, [("f", Some(expected))], "{path}: {new:?}");
        assert_eq!(diff.files[0].edit, Some(expected.min(Edit::Body)), "{path}: {new:?}");
    }
}

const CART: &str = "class Cart:\n    def add(self, item):\n        self.items.append(item)\n\n    def total(self):\n        return sum(self.items)\n\ndef tax(amount):\n    return amount / 5\n";

#[test]
fn a_member_changes_without_its_class() {
    check(
        &[("a.py", CART)],
        &[("a.py", "append", "add")],
        &["modified a.py body", "modified a.py#Cart.add body"],
    );
    let more = ("a.py", "    def add", "    def clear(self): ...\n    def add");
    check(&[("a.py", CART)], &[more], &["modified a.py body", "added a.py#Cart.clear"]);
}

#[test]
fn a_rename_is_one_change_whatever_it_holds() {
    let files = [("a.py", CART)];
    check(
        &files,
        &[("a.py", "tax", "vat")],
        &["modified a.py body", "renamed a.py#vat from a.py#tax"],
    );
    check(
        &files,
        &[("a.py", "Cart", "Bag")],
        &["modified a.py body", "renamed a.py#Bag from a.py#Cart"],
    );
    let java = [("A.java", "class A { A() {} int size() { return 1; } }")];
    check(
        &java,
        &[("A.java", "A", "B")],
        &["modified A.java body", "renamed A.java#B from A.java#A"],
    );
    let both = [("a.py", "tax", "vat"), ("a.py", "5", "6")];
    check(&files, &both, &["modified a.py body", "removed a.py#tax", "added a.py#vat"]);
}

#[test]
fn a_symbol_is_followed_to_another_file() {
    let tax = "def tax(amount):\n    return amount / 5\n";
    let edits = [("a.py", tax, "from b import tax\n"), ("b.py", "import os\n", tax)];
    let expected = [
        "modified a.py body",
        "modified b.py body",
        "moved b.py#tax from a.py#tax",
        "added a.py -> b.py",
    ];
    check(&[("a.py", CART), ("b.py", "import os\n")], &edits, &expected);
}

#[test]
fn a_moved_file_takes_its_symbols_and_edges_along() {
    let files = [("a.py", CART), ("b.md", "[cart](a.py)"), ("c.txt", "one"), ("d.txt", "two")];
    let edited = CART.replace('5', "6");
    let edits = [
        ("a.py", "", ""),
        ("shop/a.py", "", &*edited),
        ("b.md", "a.py", "shop/a.py"),
        ("c.txt", "", ""),
        ("e.txt", "", "one"),
    ];
    let expected = [
        "modified b.md body",
        "moved e.txt from c.txt",
        "moved shop/a.py from a.py body",
        "modified shop/a.py#tax body",
    ];
    check(&files, &edits, &expected);
}

#[test]
fn overloads_are_told_apart_by_what_they_say() {
    let files = [("A.java", "class A {\n  void f(int a) {}\n  void f(long a) {}\n}")];
    check(
        &files,
        &[("A.java", "  void f(int a) {}\n", "")],
        &["modified A.java body", "removed A.java#A.f"],
    );
}

#[test]
fn half_typed_code_is_a_gap_in_either_version() {
    for (old, new) in [("(a):", "(a:"), ("(a:", "(a):")] {
        let diff = changes(&[("a.py", &format!("def f{old} ..."))], &[("a.py", old, new)]).diff();
        assert_eq!(diff.coverage.skipped().next().unwrap().path, "a.py");
    }
}

#[test]
fn names_stay_text_in_markdown() {
    let page = changes(&[("b.md", "")], &[("@me|<b>\"#1.md", "", "[[b]]")]).diff().to_markdown();
    assert!(page.contains(r#"| \@&#8203;me\|\<b\>"\#&#8203;1.md | added |"#), "{page}");
    assert!(
        page.contains(
            "n0(\"#64;me#124;#60;b#62;#34;#35;1.md\")\n  n1(\"b.md\")\n  n0 -->|added| n1"
        ),
        "{page}"
    );
}
