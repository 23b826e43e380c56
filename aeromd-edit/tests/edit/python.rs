use aeromd_core::Task;
use aeromd_edit::{EditError, Include, PlanError, Preview, plan_rename};
use aeromd_graph::{Change, Snapshot};
use aeromd_symbols::Subject;

use crate::{Files, after, lines, open, position, text};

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

fn rename(snapshot: &Snapshot, path: &str, name: &str, new: &str) -> Result<Preview, EditError> {
    let at = Subject::At(&snapshot.path(path).unwrap(), position(snapshot, path, name));
    plan_rename(&snapshot.into(), at, new, &Include::None, &Task::default())
}

#[test]
fn a_rename_covers_imports_aliases_and_exports() {
    let snapshot = open(SHOP);
    let preview = rename(&snapshot, "tests/test_it.py", "rate(2)", "levy").unwrap();
    let renamed = after(&snapshot, &preview);
    assert_eq!(
        text(&renamed, "src/shop/__init__.py"),
        "from .tax import levy as levy\n__all__ = ['levy']\n"
    );
    assert_eq!(
        text(&renamed, "tests/test_it.py"),
        SHOP[3].1.replace("rate as", "levy as").replace("shop.rate", "shop.levy")
    );
    assert_eq!(
        preview.mentions.iter().map(|it| it.range.start.character).collect::<Vec<_>>(),
        [6, 16]
    );

    let task = Task::default();
    for (change, is_stale) in [
        (Change::write("new.py", ""), true),
        (Change::delete("src/shop/cart.py"), true),
        (Change::write("README.md", ""), false),
    ] {
        let result = preview.plan.changes(&snapshot.with_changes([change], &task).unwrap(), &task);
        assert_eq!(matches!(result, Err(EditError::Plan(PlanError::StaleScope))), is_stale);
    }
}

#[test]
fn a_stub_and_its_source_are_renamed_together() {
    let files =
        [("a.py", "def go(): ..."), ("a.pyi", "def go(): ..."), ("b.py", "from a import go")];
    let snapshot = open(&files);
    for (start, _) in files {
        let renamed = after(&snapshot, &rename(&snapshot, start, "go", "run").unwrap());
        for (path, old) in files {
            assert_eq!(text(&renamed, path), old.replace("go", "run"), "from {start}");
        }
    }
}

#[test]
fn an_import_that_needs_a_changed_search_path_is_unconfirmed() {
    let attempt = |import| {
        let snapshot = open(&[("lib/tools.py", "def go(): ..."), ("run.py", import)]);
        rename(&snapshot, "lib/tools.py", "go", "run")
    };
    assert_eq!(lines(&attempt("from tools import go").unwrap().unconfirmed), "run.py:1");
    assert_eq!(attempt("from othertools import go").unwrap().plan.edits.len(), 1);
}
