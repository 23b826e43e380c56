//! The scanners must find what a whole tree-sitter parse finds, in any valid program.

use aeromd_parse::Dialect;
use proptest::prelude::*;
use proptest::sample::select;
use tree_sitter::{Language, Node, Parser};

const PYTHON: &[&str] = &[
    "import a",
    "import a.b as c, d",
    "from a . b import (c as d,  # import no\n e,)",
    "from .. import a; import b",
    "from .a import *",
    "if x: import a",
    "class A:\n    def f(self):\n        import a\n",
    "import \\\n a",
    "x = 'import no' \"it's\" # 'import no",
    "x = '''\nimport no\n\\''' \"\"\"\n'''",
    "x = r'\\'' + b\"\\\\\"",
    "x = f\"{d[\"k\"]:#{w}x} {{'}}\"",
    "x = f'''{\n'a'\n}\nimport no\n'''",
    "x = {'a': lambda: 1}[imports:from_]",
    "def g():\n    x = (yield\n from a)",
    "important = fromage = 1",
];

const SCRIPT: &[&str] = &[
    "import a, { b as c } from './a';",
    "import * as a from \"./b\"",
    "import /* from 'no' */ './c';",
    "export * from './d';",
    "export { a,\n // }\n b } from './e';",
    "const a = require('./f'), b = await import('./g');",
    "x = `import 'no' ${ { a: `${require('./h')}` }.a } \\` $ {`;",
    "// import 'no' `",
    "/* require('no') ' */",
    "x = 'require(\"no\")' + \"\\\"`\";",
    "x = /['/`]\\/ import('no')/g.test(y);",
    "x = a / b + require('./i') / 2;",
    "x = (a) / require('./j') / b[0] / c++ / d;",
    "if (a) /'/.test(b);",
    "function f() { return /`/; }\n/'/.test(a);",
    "x = a.return / require('./k') / 1;",
    "x = a < b && require('./l') > c << d;",
    "class A { #a = 1; import() {} }",
];

const JSX: &[&str] = &[
    "x = <p>it's import('no') /* {require('./m')}</p>;",
    "x = <a b='\\' c={<i>`</i>} {...require('./n')} />;",
    "x = <><a.b c:d=\"}\">\n// {a ? <b>'</b> : import('./o')}</a.b></>;",
    "f(() => <p /* ' */>{/* import('no') */}</p>);",
];

const TYPES: &[&str] = &[
    "import type { A } from './p';",
    "const f = <T,>(a: T) => require('./q');",
    "const g = <T extends U>(a: T): T => import('./r');",
    "let h: Array<Map<A, B>> = x! / require('./s') / 2;",
    "interface I { <T>(a: T): T }",
];

fn program(parts: &[&[&'static str]]) -> impl Strategy<Value = String> + use<> {
    let lines = proptest::collection::vec(select(parts.concat()), 0..12);
    (lines, select(&["\n", "\r\n"][..]))
        .prop_map(|(lines, end)| (lines.join("\n") + "\n").replace('\n', end))
}

/// The spans of the module names and specifiers that a node holds directly.
fn modules<'a>(node: Node<'a>, text: &str) -> Vec<Node<'a>> {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "import_from_statement" => Vec::from_iter(field("module_name")),
        "import_statement" | "export_statement" if field("source").is_some() => {
            Vec::from_iter(field("source"))
        }
        "import_statement" => node
            .children_by_field_name("name", &mut node.walk())
            .map(|name| name.child_by_field_name("name").unwrap_or(name))
            .collect(),
        "call_expression"
            if ["require", "import"].contains(&&text[field("function").unwrap().byte_range()]) =>
        {
            Vec::from_iter(field("arguments").unwrap().named_child(0))
        }
        _ => Vec::new(),
    }
}

fn assert_agree(text: &str, dialect: Dialect, grammar: impl Into<Language>) {
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).unwrap();
    let tree = parser.parse(text, None).unwrap();
    assert!(!tree.root_node().has_error(), "{}", tree.root_node().to_sexp());

    let (mut expected, mut pending) = (Vec::new(), vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        expected.extend(modules(node, text).iter().map(Node::byte_range));
        pending.extend(node.children(&mut node.walk()));
    }
    expected.sort_by_key(|span| span.start);

    let facts = crate::scan(text, dialect);
    let found: Vec<_> = facts.references().iter().map(|it| it.span().bytes()).collect();
    assert_eq!((found, facts.syntax_issue()), (expected, None));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn python(text in program(&[PYTHON])) {
        assert_agree(&text, Dialect::Python, tree_sitter_python::LANGUAGE);
    }

    #[test]
    fn javascript(text in program(&[SCRIPT, JSX])) {
        assert_agree(&text, Dialect::JavaScript, tree_sitter_javascript::LANGUAGE);
    }

    #[test]
    fn typescript(text in program(&[SCRIPT, TYPES, &["x = <any>a + require('./t');"]])) {
        assert_agree(&text, Dialect::TypeScript, tree_sitter_typescript::LANGUAGE_TYPESCRIPT);
    }

    #[test]
    fn tsx(text in program(&[SCRIPT, JSX, TYPES, &["x = <A<B, () => C> a='`' />;"]])) {
        assert_agree(&text, Dialect::Tsx, tree_sitter_typescript::LANGUAGE_TSX);
    }
}
