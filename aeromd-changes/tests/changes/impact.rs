use aeromd_changes::{Affected, ChangeError, ChangeImpact, ImpactOptions};

use crate::{Replacement, changes};

fn impact(files: &[(&str, &str)], edits: &[Replacement<'_>]) -> ChangeImpact {
    changes(files, edits).impact(&Default::default(), &Default::default()).unwrap()
}

fn paths(files: &[Affected]) -> Vec<&str> {
    files.iter().map(|it| it.path.as_str()).collect()
}

fn symbols(file: &Affected) -> Vec<&str> {
    file.symbols.iter().map(|it| it.split_once('#').unwrap().1).collect()
}

const SHOP: &[(&str, &str)] = &[
    ("tax.py", "def get_rate():\n    return 1\ndef other(): ...\n"),
    ("cart.py", "import tax\ndef total():\n    return tax.get_rate()\n"),
    ("all.py", "import tax\n"),
    ("app.py", "import cart\ndef main():\n    cart.total()\n"),
    (
        "tests/conftest.py",
        "import pytest, cart\n@pytest.fixture\ndef bill():\n    return cart.total()\n",
    ),
    ("tests/test_far.py", "import all\ndef test_it(): ...\n"),
    ("tests/test_fixture.py", "def test_paid(bill): ...\ndef test_not(): ...\n"),
    (
        "tests/test_near.py",
        "import tax\ndef helper():\n    return tax.get_rate()\ndef test_one():\n    helper()\n",
    ),
    ("tests/test_plain.py", "def test_it(): ...\n"),
    ("tests/util.py", "import tax\n"),
    ("other/test_apart.py", "import unrelated\ndef test_it(): ...\n"),
    ("unrelated.py", ""),
    ("guide.md", "Call `get_rate()`."),
    ("index.md", "[tax](tax.py) [guide](guide.md)"),
    ("far.md", "[index](index.md)"),
];

#[test]
fn callers_and_documents_come_nearest_first() {
    let found = impact(SHOP, &[("tax.py", "1", "2")]);
    assert_eq!(found.changed[0].symbols[0].to_string(), "tax.py#get_rate");
    assert_eq!(
        paths(&found.code),
        ["cart.py", "app.py", "tests/conftest.py", "all.py", "tests/util.py"]
    );
    assert_eq!(found.code[1].reason.to_string(), "reaches `get_rate` through `total`");
    assert_eq!((found.code[1].line, symbols(&found.code[1])), (Some(3), vec!["main"]));
    assert_eq!(paths(&found.documents), ["guide.md", "index.md"]);
}

#[test]
fn unlikely_tests_rank_low_and_are_kept() {
    let found = impact(SHOP, &[("tax.py", "1", "2")]);
    let expected = ["near", "fixture", "far", "plain"].map(|it| format!("tests/test_{it}.py"));
    assert_eq!(paths(&found.tests), expected);
    assert_eq!([symbols(&found.tests[0]), symbols(&found.tests[1])], [["test_one"], ["test_paid"]]);
    assert_eq!(found.tests[3].reason.to_string(), "is set up by `tests/conftest.py`");
}

#[test]
fn a_changed_test_comes_first() {
    let found = impact(SHOP, &[("tax.py", "1", "2"), ("other/test_apart.py", "...", "pass")]);
    assert_eq!(
        (paths(&found.tests)[0], symbols(&found.tests[0])),
        ("other/test_apart.py", vec!["test_it"])
    );
}

#[test]
fn what_used_a_deleted_file_is_reached() {
    let found = impact(SHOP, &[("tax.py", "", "")]);
    assert_eq!((paths(&found.code)[0], paths(&found.tests)[0]), ("cart.py", "tests/test_near.py"));
    assert_eq!(paths(&found.documents), ["guide.md", "index.md"]);
}

#[test]
fn inline_tests_and_those_that_run_a_program_count() {
    let files = [
        ("Cargo.toml", "[package]\nname = \"shop\""),
        ("src/main.rs", "mod tax;\nfn main() {}\n"),
        (
            "src/tax.rs",
            "fn rate() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_low() { super::rate(); }\n}\n",
        ),
        ("tests/cli.rs", "#[test]\nfn runs() {}\n"),
    ];
    let found = impact(&files, &[("src/tax.rs", "{ 1 }", "{ 2 }")]);
    assert_eq!(paths(&found.tests), ["src/tax.rs", "tests/cli.rs"]);
    assert_eq!(symbols(&found.tests[0]), ["tests.is_low"]);
}

#[test]
fn a_target_is_a_file_a_folder_or_a_symbol() {
    let of = |target| {
        changes(SHOP, &[]).impact(&ImpactOptions::default().target(target), &Default::default())
    };
    assert_eq!(paths(&of("total").unwrap().code), ["app.py", "tests/conftest.py"]);
    assert_eq!(paths(&of("tax.py").unwrap().tests)[0], "tests/test_near.py");
    assert_eq!(paths(&of("other").unwrap().tests), ["other/test_apart.py"]);
    assert!(matches!(of("nothing.py"), Err(ChangeError::UnknownTarget(_))));
    assert!(of("test_it").unwrap_err().to_string().contains("fits 3 symbols"));
}

#[test]
fn a_file_that_is_not_read_leaves_the_answer_incomplete() {
    let found = impact(&[("a.rb", "1"), ("b.rb", "")], &[("a.rb", "1", "2")]);
    assert!(!found.coverage.is_complete());
}

#[test]
fn a_test_that_cannot_be_ruled_out_is_listed_last_with_its_reason() {
    let shop = [
        ("shop/__init__.py", ""),
        ("shop/auth.py", "CODE = 401"),
        ("shop/model.py", ""),
        ("shop/templates/page.html", "<p>"),
        ("requirements.txt", "web==1"),
        ("README.md", "Shop"),
        ("test_near.py", "import shop.auth\ndef test_it(): ..."),
    ];
    let plain = "import pytest, shop.model\ndef test_it(): ...";
    let (auth, views) = (("shop/auth.py", "401", "402"), ("shop/urls.py", "import shop.auth"));
    for (other, test, edit, expected) in [
        (views, plain, auth, ""),
        (views, plain, ("README.md", "Shop", "Store"), ""),
        (
            views,
            plain,
            ("requirements.txt", "1", "2"),
            "may depend on `requirements.txt`, which is no code",
        ),
        (
            views,
            plain,
            ("shop/templates/page.html", "p", "b"),
            "may depend on `shop/templates/page.html`, which is no code",
        ),
        (
            views,
            plain,
            ("shop/urls.py", "import", "import os,"),
            "may load `shop/urls.py`, which nothing imports",
        ),
        (
            views,
            "import web, shop.model\ndef test_it(): ...",
            auth,
            "may load `shop/urls.py`, which nothing imports",
        ),
        (
            ("settings.py", "HOOKS = ['shop.auth.check']"),
            "import web, shop.model\ndef test_it(): ...",
            auth,
            "may load `settings.py`, which nothing imports",
        ),
        (
            ("a.py", ""),
            "import subprocess, shop.model\ndef test_it(): ...",
            auth,
            "may run any code through `subprocess`",
        ),
    ] {
        let found = impact(&[&shop[..], &[other, ("test_far.py", test)]].concat(), &[edit]);
        let far = found.tests.iter().find(|it| it.path == "test_far.py");
        assert_eq!(far.map(|it| it.reason.to_string()).unwrap_or_default(), expected, "{edit:?}");
        assert!(found.tests.is_sorted_by_key(|it| it.reason.is_doubt()));
    }
}

#[test]
fn a_test_that_lists_a_folder_of_pages_may_read_any() {
    let files = [
        ("docs/a.md", "Old"),
        ("shop.py", ""),
        ("test_docs.py", "import shop\ndef test_it(): glob('docs/*.md')"),
        ("test_shop.py", "import shop\ndef test_it(): ..."),
    ];
    assert_eq!(paths(&impact(&files, &[("docs/a.md", "Old", "New")]).tests), ["test_docs.py"]);
}

#[test]
fn what_a_runner_loads_first_bears_on_every_test() {
    let files = [
        ("vitest.config.ts", "export default { test: { setupFiles: './boot.ts' } }"),
        ("boot.ts", "import './env'"),
        ("env.ts", "export const mode = 1"),
        ("pot.ts", ""),
        ("pot.test.ts", "import './pot'"),
    ];
    for edit in [
        ("env.ts", "1", "2"),
        ("boot.ts", "'./env'", "'./env';"),
        ("vitest.config.ts", "test:", "test :"),
    ] {
        assert_eq!(paths(&impact(&files, &[edit]).tests), ["pot.test.ts"], "{edit:?}");
    }
}

#[test]
fn a_module_with_examples_is_a_test_where_the_runner_tries_them() {
    let modules = [
        ("tax.py", "def rate():\n    return 1\n"),
        (
            "cart.py",
            "import tax\ndef total():\n    '''\n    >>> total()\n    1\n    '''\n    return tax.rate()\n",
        ),
        ("plain.py", "import tax\ndef test_connection(): tax.rate()\n"),
    ];
    let edit = [("tax.py", "1", "2")];
    assert_eq!(paths(&impact(&modules, &edit).tests), [""; 0]);
    for name in ["pytest.ini", "setup.cfg"] {
        let files = [&modules[..], &[(name, "[pytest]\naddopts = --doctest-modules\n")]].concat();
        assert_eq!(paths(&impact(&files, &edit).tests), ["cart.py"], "{name}");
    }
}
