//! What is dead, what has a doubt, and why the rest is alive.

use aeromd_core::Task;
use aeromd_symbols::SymbolError;
use aeromd_symbols::dead::{DeadCode, DeadItem, Life};

use crate::{Files, graph};

const SCRIPT: (&str, &str) =
    ("pyproject.toml", "[project]\nname = \"shop\"\n[project.scripts]\nshop = \"shop.cli:main\"\n");
const PACKAGE: (&str, &str) = ("shop/__init__.py", "");
const LIBRARY: (&str, &str) = ("package.json", r#"{"name": "kiln", "exports": "./src/index.ts"}"#);

fn report(files: Files<'_>) -> DeadCode {
    graph(files).liveness(&Task::default()).unwrap().report()
}

/// Names and paths in order, with `?` before those that have a doubt.
fn listed(items: &[DeadItem]) -> String {
    let word = |it: &DeadItem| {
        format!(
            "{}{}",
            if it.certain { "" } else { "?" },
            it.name.as_deref().unwrap_or(it.path.as_str())
        )
    };
    Vec::from_iter(items.iter().map(word)).join(" ")
}

#[track_caller]
fn check(files: Files<'_>, expected: &str) {
    for line_end in ["\n", "\r\n"] {
        let files =
            Vec::from_iter(files.iter().map(|(path, text)| (*path, text.replace('\n', line_end))));
        let found = report(&Vec::from_iter(files.iter().map(|(path, text)| (*path, &**text))));
        assert_eq!(listed(&found.items), expected, "{:#?}", found.items);
    }
}

#[test]
fn what_only_dead_code_uses_is_dead() {
    let cli = "from shop._tax import _rate\ndef main(): _live()\ndef _live(): ...\ndef _ping(): _pong(_rate)\ndef _pong(): _ping()\n";
    check(
        &[SCRIPT, PACKAGE, ("shop/cli.py", cli), ("shop/_tax.py", "def _rate(): ...\n")],
        "shop/_tax.py _ping _pong",
    );
}

#[test]
fn a_name_in_a_template_a_string_or_unknown_code_is_a_doubt() {
    let cli = "class _Cart:\n    def shown(self): ...\n    def asked(self): ...\n    def guessed(self): ...\n    def spare(self): ...\n    \
        def __len__(self): ...\ndef main(other):\n    other.guessed(_Cart(), 'asked')\nif __name__ == '__main__': main(1)\n";
    let page = ("cart.html", "{{ cart.shown }}");
    check(&[("cli.py", cli), page], "?_Cart.shown ?_Cart.asked ?_Cart.guessed _Cart.spare");
}

#[test]
fn computed_names_decorators_and_outside_bases_are_doubts() {
    let cli = "import lib\ndef main(kind): lib.find('_visit_' + kind), _View\ndef _visit_pot(): ...\n@lib.hook\ndef _hook(): ...\n\
        class _View(lib.View):\n    def dispatch(self): ...\nclass _Plugin(lib.Plugin): ...\n";
    check(&[SCRIPT, PACKAGE, ("shop/cli.py", cli)], "?_visit_pot ?_hook ?_View.dispatch ?_Plugin");
}

#[test]
fn an_override_lives_with_its_base_and_its_own_type() {
    let cli = "class _A:\n    def go(self): ...\nclass _B(_A):\n    def go(self): ...\nclass _C(_A):\n    def go(self): _only()\n\
        def _only(): ...\ndef main(a: _A): a.go(), _B()\n";
    check(&[SCRIPT, PACKAGE, ("shop/cli.py", cli)], "_C _only");
}

#[test]
fn a_page_keeps_nothing_alive_and_a_test_makes_a_group() {
    let files = [
        SCRIPT,
        PACKAGE,
        (
            "shop/cli.py",
            "def main(): ...\ndef _told_of(): ...\ndef _tried(): ...\n# aeromd-ignore: dead\ndef _kept(): _helper()\ndef _helper(): ...\n",
        ),
        ("README.md", "Call `_told_of()`.\n"),
        ("tests/test_cli.py", "from shop.cli import _tried\ndef test_it(): _tried()\n"),
    ];
    let found = report(&files);
    assert_eq!(
        (listed(&found.items), listed(&found.only_tests)),
        ("_told_of".into(), "_tried".into())
    );
    assert_eq!(found.items[0].mentions[0].path, "README.md");
}

#[test]
fn a_library_offers_what_its_entry_exports() {
    let oven = "export function fire() { heat() }\nexport function heat() {}\nexport function spare() {}\n\
        export class Pot { glaze() {} private crack() {} }\n";
    let files = [
        LIBRARY,
        ("src/index.ts", "export { fire, Pot } from './oven';\n"),
        ("src/oven.ts", oven),
        ("src/old.ts", "export const a = 1;\n"),
    ];
    check(&files, "src/old.ts spare Pot.crack");
    assert_eq!(listed(&report(&files).unused_exports), "heat");
}

#[test]
fn a_module_that_is_taken_whole_or_by_its_place_has_doubts() {
    let index = "import * as all from './all';\nimport { idle } from './acts';\nexport const names = Object.keys(all);\n";
    let files = [
        LIBRARY,
        ("src/index.ts", index),
        ("src/all.ts", "export function one() {}\n"),
        ("src/acts.ts", "register();\nexport function idle() {}\n"),
        ("src/plugins/glaze.ts", "export default function glaze() {}\n"),
    ];
    check(&files, "?src/acts.ts idle ?one ?src/plugins/glaze.ts");
}

#[test]
fn dependencies_are_compared_with_imports() {
    let manifest = r#"{"name": "kiln", "exports": "./index.js", "scripts": {"lint": "glazer ."},
        "dependencies": {"clay": "1", "sand": "1", "wheel": "1"}, "devDependencies": {"glazer": "1", "tool": "1"}}"#;
    let found = report(&[
        ("package.json", manifest),
        ("index.js", "import 'clay/fine';\nimport 'ash';\nimport 'node:fs';\n"),
        ("a.test.js", "import 'wheel';\n"),
    ]);
    assert_eq!(
        [&found.items, &found.only_tests, &found.undeclared].map(|it| listed(it)),
        ["sand ?tool", "wheel", "ash"]
    );
}

#[test]
fn rust_follows_modules_traits_and_tests() {
    let manifest = (
        "Cargo.toml",
        "[package]\nname = \"kiln\"\nedition = \"2021\"\n[dependencies]\nclay = \"1\"\nsand = \"1\"\n",
    );
    let main = "mod old;\nstruct Pot;\nimpl Pot { fn fire(&self) {} fn spare(&self) {} }\nimpl Drop for Pot { fn drop(&mut self) { cool() } }\n\
        fn cool() { clay::cool() }\ntrait Idle {}\nimpl Idle for Pot {}\nfn tried() {}\n#[allow(dead_code)]\nfn kept() {}\n\
        fn main() { Pot.fire() }\n#[cfg(test)]\nmod tests { #[test] fn it() { super::tried() } }\n";
    let files = [manifest, ("src/main.rs", main), ("src/old.rs", "pub fn glaze() {}\n")];
    check(&files, "sand Pot.spare Idle src/old.rs glaze");
    assert_eq!(listed(&report(&files).only_tests), "tried");
}

#[test]
fn go_keeps_what_starts_and_what_an_interface_may_need() {
    let main = "package main\n\nconst (\n\tfirst = iota\n\tsecond\n)\n\ntype pot struct{}\n\nfunc (pot) Fire() {}\n\nfunc (pot) spare() {}\n\n\
        func main() { _, _ = pot{}, second }\n";
    let other = "package main\n\nfunc init() { warm() }\n\nfunc warm() {}\n\nfunc idle() {}\n";
    check(
        &[("go.mod", "module example.com/kiln\n"), ("main.go", main), ("warm.go", other)],
        "?first ?pot.Fire pot.spare idle",
    );
}

#[test]
fn java_keeps_a_librarys_public_members() {
    let pot = "package kiln;\npublic class Pot {\n  private static final int SPARE = 1;\n  private int size;\n  public void fire() { heat(); }\n  \
        private void heat() {}\n  private void idle() {}\n}\n";
    let files = [
        ("pom.xml", "<project/>"),
        ("src/main/java/kiln/Pot.java", pot),
        ("src/main/java/kiln/Old.java", "package kiln;\nclass Old {}\n"),
    ];
    check(&files, "src/main/java/kiln/Old.java Pot.SPARE ?Pot.size Pot.idle");
}

#[test]
fn with_no_entry_nothing_is_called_dead() {
    let (loose, task) = (("shop/tax.py", "def rate(): ...\n"), Task::default());
    assert!(matches!(graph(&[PACKAGE, loose]).liveness(&task), Err(SymbolError::NoEntry)));
    let named = [
        PACKAGE,
        loose,
        ("aeromd.toml", "entries = [\"shop/tax.py\"]\n"),
        ("web/a.ts", "export function b() {}\n"),
    ];
    let found = report(&named);
    assert_eq!(listed(&found.items), "");
    assert!(
        found.coverage.to_string().contains("no entry was found for its JavaScript"),
        "{}",
        found.coverage
    );
}

#[test]
fn it_gives_a_shortest_way_from_an_entry() {
    let cli =
        "def main(): _far(), _near()\ndef _far(): _near()\ndef _near(): _end()\ndef _end(): ...\n";
    let liveness =
        graph(&[SCRIPT, PACKAGE, ("shop/cli.py", cli)]).liveness(&Task::default()).unwrap();
    let (life, steps) = liveness.why("_end", &Task::default()).unwrap();
    assert_eq!(
        (life, Vec::from_iter(steps.iter().filter_map(|it| it.name.as_deref()))),
        (Life::Alive, vec!["main", "_near", "_end"])
    );
}

#[test]
fn only_what_no_linker_can_reach_is_dead_in_c() {
    let source = "#include \"kiln.h\"\nstatic int low(void) { return 0; }\nstatic int idle(void);\nstatic int idle(void) { return 1; }\nint peak(void) { return low(); }\n";
    check(&[("include/kiln.h", "int peak(void);\n"), ("kiln.c", source)], "idle");
}

#[test]
fn the_parts_of_a_csharp_class_live_together() {
    let project = "<Project><PropertyGroup><OutputType>Exe</OutputType></PropertyGroup></Project>";
    check(
        &[
            ("App.csproj", project),
            ("Program.cs", "new Kiln.Oven().Fire();\n"),
            ("A.cs", "namespace Kiln;\npartial class Oven {\n  void Idle() {}\n}\n"),
            (
                "B.cs",
                "namespace Kiln;\npartial class Oven {\n  public void Fire() {}\n}\nclass Rack {}\n",
            ),
        ],
        "Oven.Idle Rack",
    );
}

#[test]
fn a_framework_can_call_the_members_of_a_decorated_class() {
    let manifest = r#"{"bin": "main.ts", "dependencies": {"@angular/core": "1"}}"#;
    let main = "import { Component } from '@angular/core'\n@Component({ host: { '(drop)': 'onDrop($event)' } })\n\
        class Kiln {\n  ngOnInit() {}\n  onDrop() {}\n  other() {}\n  private spare() {}\n}\nstart(Kiln)\n";
    check(&[("package.json", manifest), ("main.ts", main)], "?Kiln.onDrop ?Kiln.other Kiln.spare");
}

#[test]
fn a_script_that_only_speaks_of_exports_has_globals() {
    let files = [
        ("package.json", r#"{"bin": "main.js"}"#),
        ("main.js", "// It is important to export data.\nfunction save() {}\n"),
    ];
    check(&files, "?save");
}

#[test]
fn rust_keeps_a_trait_that_may_be_called_a_marked_block_and_code_that_is_data() {
    let main = "trait Cool { fn cool(self); }\nimpl Cool for std::io::Result<()> { fn cool(self) {} }\n\
        struct Pot;\n#[allow(dead_code)]\nimpl Pot { fn spare(&self) {} }\n\
        fn main() { clay::fire(Pot, include_str!(\"../shown.rs\")).cool() }\n";
    let manifest = ("Cargo.toml", "[package]\nname = \"kiln\"\nedition = \"2021\"\n");
    check(&[manifest, ("src/main.rs", main), ("shown.rs", "fn glaze() {}\n")], "?glaze ?Cool");
}

#[test]
fn the_key_of_a_go_map_is_a_use_of_a_constant() {
    let main = "package main\n\nimport \"example.org/log\"\n\ntype fields map[string]int\n\ntype pot struct{ spare int }\n\n\
        const own = \"a\"\nconst logged = \"b\"\nconst Level = \"c\"\nconst spare = \"d\"\n\n\
        func main() { _, _, _ = fields{own: 1}, log.Fields{logged: 1, Level: 2}, pot{spare: 1} }\n";
    check(&[("go.mod", "module example.com/kiln\n"), ("main.go", main)], "?Level spare");
}

#[test]
fn a_script_with_its_own_list_of_dependencies_needs_no_manifest() {
    let manifest = format!("{}[dependency-groups]\ndev = [\"pytest\"]\n", SCRIPT.1);
    let script = "# /// script\n# dependencies = [\"clay\"]\n# ///\nimport clay\nclay.fire()\n";
    let cli = ("shop/cli.py", "def main(): ...\n");
    let files = [(SCRIPT.0, &*manifest), PACKAGE, cli, ("scripts/fire.py", script)];
    assert_eq!(listed(&report(&files).undeclared), "");
}

#[test]
fn a_program_that_is_a_library_too_surely_offers_only_its_top_module() {
    let top = ("shop/__init__.py", "from shop.cli import total\n");
    let cli = ("shop/cli.py", "def main(): ...\ndef total(): ...\ndef spare(): ...\n");
    check(&[SCRIPT, top, cli], "?spare");
}

#[test]
fn the_entry_that_a_bundler_is_given_may_offer_what_it_exports() {
    let files = [
        ("package.json", r#"{"bin": "src/main.ts"}"#),
        ("tsup.config.js", "export default { entry: { index: 'src/index.ts' } }\n"),
        ("src/index.ts", "export * from './oven'\n"),
        ("src/oven.ts", "export function fire() {}\nexport function cool() {}\n"),
        ("src/main.ts", "import { fire } from './index'\nfire()\n"),
    ];
    check(&files, "?cool");
}

#[test]
fn a_class_can_be_found_among_the_heirs_of_its_base() {
    let cli = "from shop import _base, _plugins\ndef main(): _base._Base.__subclasses__()\n";
    let plugins = "from shop._base import _Base\nclass _Csv(_Base): ...\nclass _Alone: ...\n";
    let base = ("shop/_base.py", "class _Base: ...\n");
    check(
        &[SCRIPT, PACKAGE, ("shop/cli.py", cli), base, ("shop/_plugins.py", plugins)],
        "?_Csv _Alone",
    );
}

#[test]
fn a_class_that_runs_code_when_it_is_declared_is_kept() {
    let index = "export const all = []\nfunction mark() {}\nclass Block { static { mark() } }\n\
        class Field { static place = all.push(1) }\nclass Idle { place = all.push(1) }\n";
    let found = report(&[LIBRARY, ("src/index.ts", index)]);
    assert_eq!(listed(&found.items), "Block Field Idle");
    assert_eq!(Vec::from_iter(found.items.iter().map(|it| it.kept.is_some())), [true, true, false]);
}
