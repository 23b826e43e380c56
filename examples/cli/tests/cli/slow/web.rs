use std::process::Command;

use serde_json::{Value, json};

use crate::{Outcome, Repository};

/// An empty project in which the packed package has been installed.
fn project() -> std::path::PathBuf {
    std::env::var_os("AEROMD_TEST_PROJECT").unwrap().into()
}

#[track_caller]
fn run(command: &mut Command) -> Outcome {
    let outcome = Outcome::from(command.output().unwrap());
    assert_eq!(outcome.code, Some(0), "{}{}", outcome.stdout, outcome.stderr);
    outcome
}

#[test]
#[ignore = "needs TypeScript, and the npm package installed in `AEROMD_TEST_PROJECT`"]
fn a_users_program_passes_strict_typescript() {
    std::fs::copy("tests/clients/package/typed.ts", project().join("typed.mts")).unwrap();
    let options = "--strict --noEmit --module nodenext --target es2022 typed.mts";
    run(Command::new("tsc").args(options.split(' ')).current_dir(project()));
}

#[test]
#[ignore = "needs Node, and the npm package installed in `AEROMD_TEST_PROJECT`"]
fn node_has_the_whole_workspace() {
    let mut node = Command::new("node");
    node.args(["--test", "tests/clients/package/node.test.mjs"]);
    run(node.env("AEROMD_PACKAGE", project().join("node_modules/aeromd")));
}

#[test]
#[ignore = "needs Chromium, Node, and the npm package installed in `AEROMD_TEST_PROJECT`"]
fn a_browser_drives_an_editor_and_gives_the_same_json_as_the_native_build() {
    let files = [
        ("README.md", "---\ntag: é\n---\n# Shop\n## Tax 😀\n[[refunds]] [cart](shop/cart.py)"),
        ("shop/cart.py", "from . import tax\nclass Cart:\n    def add_tax(self): ...\n"),
        ("shop/tax.py", "def rate(): ...\n"),
        ("web/app.tsx", "import './lib'\nexport const App = () => <b>tax</b>"),
        ("web/lib.js", "export function tax() {}"),
        ("src/lib.rs", "mod a; pub struct Tax;"),
        ("src/a.rs", "use crate::Tax;"),
    ];
    let (path, text) = ("docs/refunds.md", "# Refunds\nTax goes back. `shop/tax.py`");
    let repository = Repository::new(&files);
    repository.write(path, text);
    let calls = json!({
        "aeromd_get_graph": {}, "aeromd_check": {}, "aeromd_get_backlinks": {"path": path},
        "aeromd_search": {"query": "adding tax"}, "aeromd_search_text": {"query": "TAX"},
        "aeromd_search_metadata": {"key": "tag"}, "aeromd_find_symbols": {"query": "tax"},
        "aeromd_get_document_symbols": {"path": "README.md"},
        "aeromd_plan_move": {"from": "shop/tax.py", "to": "shop/vat.py"},
    });

    let script = json!({"files": Value::from_iter(files), "edit": {"path": path, "text": text}, "calls": calls});
    let mut node = Command::new("node");
    node.arg("tests/clients/package/browser.mjs").arg(project().join("node_modules/aeromd"));
    let in_browser = run(node.arg(script.to_string())).json();
    for (place, (name, input)) in calls.as_object().unwrap().iter().enumerate() {
        let native = repository.run(&["tool", name, "--input", &input.to_string()]).json();
        assert_eq!((&native["ok"], &in_browser[place]["text"]), (&json!(true), &native["text"]));
    }
}
