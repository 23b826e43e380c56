use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use aeromd_core::{Clock, Interrupted, Task};
use aeromd_edit::{ConcernCode as Code, Document, Location};
use aeromd_graph::{Change, Snapshot, Workspace};
use aeromd_ide::{BundledPython, LanguageProvider, Located};

use crate::{Files, open, place};

/// `a.py:1 b.py:3`, counting lines from one.
fn lines(locations: &[Location]) -> String {
    let line = |location: &Location| match &location.document {
        Document::Path(path) => format!("{path}:{}", location.range.start.line + 1),
        Document::Uri(uri) => uri.clone(),
    };
    BTreeSet::from_iter(locations).into_iter().map(line).collect::<Vec<_>>().join(" ")
}

const SHOP: Files<'_> = &[
    ("src/shop/__init__.py", "from .tax import rate as rate\n__all__ = ['rate']\n"),
    ("src/shop/tax.py", "def rate(amount):\n    return amount\n"),
    (
        "src/shop/cart.py",
        "class Cart:\n    def total(self): ...\nclass Sub(Cart):\n    def total(self):\n        super().total()\nclass Till:\n    def total(self): ...\n",
    ),
    (
        "tests/test_it.py",
        "import shop\nfrom shop import rate as r\nfrom shop.cart import Cart, Till\nr(amount=1)\nshop.rate(2)  # rate\ndef f(c: 'Cart', unknown, rate):\n    c.total()\n    Till().total()\n    unknown.total(rate)\n",
    ),
    ("README.md", "Call `rate` to get the rated amount."),
];

fn references(snapshot: &Snapshot, path: &str, name: &str) -> Located {
    BundledPython::default().references(&place(snapshot, path, name), &Task::default()).unwrap()
}

#[test]
fn references_follow_imports_and_types() {
    let snapshot = open(SHOP);
    let init = "src/shop/__init__.py";
    for (path, name, confirmed, unconfirmed) in [
        (
            "src/shop/tax.py",
            "rate",
            format!(
                "{init}:1 {init}:1 {init}:2 src/shop/tax.py:1 tests/test_it.py:2 tests/test_it.py:5"
            ),
            "",
        ),
        (
            "src/shop/tax.py",
            "amount",
            "src/shop/tax.py:1 src/shop/tax.py:2 tests/test_it.py:4".into(),
            "",
        ),
        (
            "src/shop/cart.py",
            "total",
            "src/shop/cart.py:2 src/shop/cart.py:5 tests/test_it.py:7".into(),
            "tests/test_it.py:9",
        ),
        (
            "src/shop/cart.py",
            "Cart",
            "src/shop/cart.py:1 src/shop/cart.py:3 tests/test_it.py:3 tests/test_it.py:6".into(),
            "",
        ),
    ] {
        let found = references(&snapshot, path, name);
        assert_eq!(
            (lines(&found.locations), &*lines(&found.unconfirmed), found.complete),
            (confirmed, unconfirmed, true)
        );
    }
}

#[test]
fn inherited_properties_and_unreachable_code_hide_no_use() {
    let snapshot = open(&[
        (
            "a.py",
            "def go(): ...\nclass A:\n    @property\n    def on(self): ...\nclass B(A):\n    def f(self):\n        self.on = self.on\n",
        ),
        ("b.py", "import a\ndef f():\n    return\n    a.go()\n"),
    ]);
    assert_eq!(lines(&references(&snapshot, "a.py", "on(").locations), "a.py:4 a.py:7 a.py:7");
    assert_eq!(lines(&references(&snapshot, "a.py", "go").locations), "a.py:1 b.py:4");
}

#[test]
fn definitions_implementations_and_diagnostics() {
    let snapshot = open(&[SHOP, &[("b.py", "import yaml\nlen(yaml)\nx: int = 'a'\n")]].concat());
    let (provider, task) = (BundledPython::default(), Task::default());
    let definitions =
        |path, name| provider.definitions(&place(&snapshot, path, name), &task).unwrap();
    assert_eq!(lines(&definitions("tests/test_it.py", "r(amount").locations), "src/shop/tax.py:1");
    assert_eq!(
        lines(&definitions("tests/test_it.py", "cart import").locations),
        "src/shop/cart.py:1"
    );
    assert_eq!(lines(&definitions("b.py", "len").locations), "typeshed:stdlib/builtins.pyi");
    assert_eq!(definitions("b.py", "yaml)").concerns[0].code, Code::UnresolvedImport);
    assert_eq!(definitions("tests/test_it.py", "# rate"), Located::default());

    let overrides =
        provider.implementations(&place(&snapshot, "src/shop/cart.py", "total"), &task).unwrap();
    assert_eq!(lines(&overrides.locations), "src/shop/cart.py:2 src/shop/cart.py:4");
    let found = provider.diagnostics(&snapshot, &snapshot.path("b.py").unwrap(), &task).unwrap();
    assert_eq!(
        found.items.iter().map(|it| it.code.as_deref()).collect::<Vec<_>>(),
        [Some("invalid-assignment")]
    );
}

#[test]
fn answers_follow_the_live_workspace() {
    let mut workspace = Workspace::from_files([("a.py", "def go(): ...")]).unwrap();
    let provider = BundledPython::default();
    let ask = |snapshot: Snapshot| {
        lines(
            &provider
                .references(&place(&snapshot, "a.py", "go"), &Task::default())
                .unwrap()
                .locations,
        )
    };
    assert_eq!(ask(workspace.snapshot()), "a.py:1");
    workspace.apply(Change::write("b.py", "from a import *\ngo()")).unwrap();
    assert_eq!(ask(workspace.snapshot()), "a.py:1 b.py:2");
}

#[test]
fn projects_with_the_same_package_name_are_kept_apart() {
    let files = ["one", "two"].map(|project| {
        [
            ("pyproject.toml", ""),
            ("app/__init__.py", "def go(): ..."),
            ("main.py", "from app import go"),
        ]
        .map(|(path, text)| (format!("{project}/{path}"), text))
    });
    let snapshot = Workspace::from_files(files.concat()).unwrap().snapshot();
    assert_eq!(
        lines(&references(&snapshot, "two/app/__init__.py", "go").locations),
        "two/app/__init__.py:1 two/main.py:1"
    );
}

#[test]
fn a_very_deep_file_is_reported() {
    for deep in [
        "go = go\n".repeat(60_000),
        "if go: pass\n".repeat(5000),
        format!("go{}", " and go".repeat(1000)),
        format!("from a import go\nx = go{}", " + go".repeat(5000)),
        format!("go = {}{}", "[".repeat(50_000), "]".repeat(50_000)),
    ] {
        let snapshot = open(&[("a.py", "def go(): ..."), ("deep.py", &deep)]);
        let found = references(&snapshot, "a.py", "go");
        assert_eq!((found.complete, found.concerns[0].path.as_str()), (false, "deep.py"));
        assert_eq!(references(&snapshot, "deep.py", "go").concerns[0].code, Code::IncompleteScope);
    }
}

#[test]
fn what_could_hide_a_use_makes_an_answer_incomplete() {
    let defining = &b"class A:\n    def go(self): ...\ndef caf\xC3\xA9(): ..."[..];
    for (path, bytes, name, complete) in [
        ("b.pyx", &b"from a import A"[..], "A", false),
        ("b.ipynb", br#"{"cells": [{"source": ["from a import A"]}]}"#, "A", false),
        ("b.ipynb", br#"{"cells": [{"source": ["import os"]}]}"#, "A", true),
        ("b.py", b"# coding: latin-1\nfrom a import caf\xE9", "caf\u{e9}", false),
        ("b.py", b"# caf\xE9", "A", true),
    ] {
        let snapshot =
            Workspace::from_files([("a.py", defining), (path, bytes)]).unwrap().snapshot();
        assert_eq!(references(&snapshot, "a.py", name).complete, complete, "{path}: {name}");
    }
    let broken = &b"from a import A\nx = '\'\'\nclass B(A):\n    def go(self): ..."[..];
    let snapshot =
        Workspace::from_files([("a.py", defining), ("b.py", broken)]).unwrap().snapshot();
    let found =
        BundledPython::default().implementations(&place(&snapshot, "a.py", "go"), &Task::default());
    assert_eq!(found.unwrap().concerns[0].code, Code::SyntaxError);
}

#[test]
fn a_chain_too_long_for_the_stack_is_refused() {
    let chain = |length, step: &str| -> String {
        (1..=length).map(|n| format!("x{n} = x{}{step}\n", n - 1)).collect()
    };
    let calls =
        vec![("m0.py".to_owned(), format!("x0 = 'a'\n{}", chain(7000, &".strip()".repeat(13))))];
    let aliases = (0..8).map(|n| {
        (format!("m{n}.py"), format!("from m{} import x7000 as x0\n{}", n + 1, chain(7000, "")))
    });
    for mut files in [calls, aliases.collect()] {
        files.push(("main.py".into(), "from m0 import x7000\nx7000.upper()".into()));
        files.push(("plain.py".into(), "''.upper()".into()));
        let (snapshot, provider) =
            (Workspace::from_files(files).unwrap().snapshot(), BundledPython::default());
        let ask = |path| provider.definitions(&place(&snapshot, path, "upper"), &Task::default());
        let error = ask("main.py").unwrap_err().to_string();
        assert!(error.contains("`main.py` rests on a chain"), "{error}");
        assert!(ask("plain.py").unwrap().complete);
    }
}

/// A second passes each time that it is looked at.
#[derive(Default)]
struct Hasty(AtomicU64);

impl Clock for Hasty {
    fn now(&self) -> Duration {
        Duration::from_secs(self.0.fetch_add(1, Ordering::Relaxed))
    }
}

#[test]
fn no_work_outlives_its_deadline() {
    let branches: String =
        (0..3000).map(|n| format!("    elif x == {n}:\n        y = {n}\n")).collect();
    let slow = format!("def f(x: int):\n    if x < 0:\n        y = 0\n{branches}    return y\n");
    let doubling: String = (1..60).map(|n| format!("x{n} = (x{0}, x{0})\n", n - 1)).collect();
    let endless = format!("x0 = 1\n{doubling}y: int = x59\n");
    let snapshot = open(&[("slow.py", &slow), ("endless.py", &endless), ("b.py", "x: int = 'a'")]);
    let (provider, clock) = (BundledPython::default(), Arc::new(Hasty::default()));
    for path in ["slow.py", "slow.py", "endless.py"] {
        let task = Task::default().timeout(clock.clone(), Duration::from_secs(30));
        let error =
            provider.diagnostics(&snapshot, &snapshot.path(path).unwrap(), &task).unwrap_err();
        assert_eq!(error.interrupted(), Some(Interrupted::TimedOut));
        drop(task);
        let next = provider
            .diagnostics(&snapshot, &snapshot.path("b.py").unwrap(), &Task::default())
            .unwrap();
        // Work that went on would still hold the task, and so the clock.
        assert_eq!((next.items.len(), Arc::strong_count(&clock)), (1, 1));
    }
}

#[test]
fn a_module_that_is_not_there_is_the_reason_for_no_definition() {
    let snapshot = open(&[("a.py", "import numpy")]);
    let found = BundledPython::default()
        .definitions(&place(&snapshot, "a.py", "numpy"), &Task::default())
        .unwrap();
    assert_eq!(Vec::from_iter(found.concerns.iter().map(|it| it.code)), [Code::UnresolvedImport]);
}

#[test]
fn a_provider_that_follows_edits_answers_as_a_new_one_does() {
    let (mut workspace, kept) =
        (Workspace::from_files(SHOP.iter().copied()).unwrap(), BundledPython::default());
    let mut counts = Vec::new();
    for (path, text) in [
        ("README.md", ""),
        ("tests/test_it.py", "from shop.cart import Cart\nCart().total()\nCart().total()\n"),
        ("src/shop/tax.py", "from .cart import Till as Made\n"),
        ("tests/test_it.py", "from shop.tax import Made\nMade().total()\n"),
        ("src/shop/tax.py", "from .cart import Cart as Made\n"),
        ("tests/new.py", "from shop.cart import Cart\nCart().total()\n"),
    ] {
        workspace.apply(Change::write(path, text)).unwrap();
        let (snapshot, task) = (workspace.snapshot(), Task::default());
        let found = kept.references(&place(&snapshot, "src/shop/cart.py", "total"), &task).unwrap();
        let fresh = references(&snapshot, "src/shop/cart.py", "total");
        assert_eq!(
            (&found.locations, &found.unconfirmed),
            (&fresh.locations, &fresh.unconfirmed),
            "{text}"
        );
        counts.push(found.locations.len());
    }
    assert!(counts[3] < counts[4] && counts[4] < counts[5], "{counts:?}");
}
