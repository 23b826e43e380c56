//! What a move repairs besides links and imports.

use aeromd_core::Task;
use aeromd_edit::{plan_made_moves, plan_moves};
use aeromd_graph::Change;

use crate::Sketch;

#[track_caller]
pub(crate) fn leaves(moves: &[(&str, &str)], sketch: &str, expected: &[&str]) {
    let sketch = Sketch::new(sketch);
    let preview = plan_moves(&sketch.before, moves, &Task::default()).unwrap();
    assert_eq!(sketch.check(&preview), expected, "{:?}", preview.concerns);
}

#[track_caller]
pub(crate) fn repairs(from: &str, to: &str, sketch: &str) {
    leaves(&[(from, to)], sketch, &[]);
}

#[test]
fn configuration_companions_and_codemaps_follow() {
    repairs(
        "lib/a.js",
        "src/b.js",
        r#"--- «lib/a→src/b».js
--- «lib/a→src/b».d.ts
--- package.json
{"main": "./«lib/a→src/b».js", "types": "«lib/a→src/b».d.ts", "name": "lib"}
--- .github/workflows/ci.yml
run: node «lib/a→src/b».js
--- .roots/codemaps/m.json
{"file": "«lib/a→src/b».js"}
"#,
    );
    repairs(
        "lib",
        "core",
        r#"--- «lib→core»/a.ts
--- tsconfig.json
{"compilerOptions": {"lib": ["es5"]}, "include": ["«lib→core»", "«lib→core»/**/*.ts"]}
"#,
    );
}

#[test]
fn an_address_that_is_no_link_is_listed() {
    leaves(
        &[("docs/api", "docs/reference")],
        "--- docs/«api→reference»/a.md
--- docs/.vitepress/config.ts
export default { themeConfig: { sidebar: {
  '/api/': [{ link: '/«api→reference»/a' }],
  '/guide/': [],
} } }
",
        &["docs/.vitepress/config.ts:2"],
    );
}

#[test]
fn a_redirect_follows_and_a_link_in_a_docstring_is_listed() {
    leaves(
        &[("docs/api/a.md", "docs/guide/a.md")],
        r#"--- docs/«api→guide»/a.md
--- mkdocs.yml
plugins:
- redirects:
    redirect_maps:
      'old/a.md': '«api→guide»/a.md#top'
--- shop/cart.py
"""See [this](../api/a.md),
and not [that](../other/a.md)."""
"#,
        &["shop/cart.py:1"],
    );
}

#[test]
fn a_redirect_in_braces_follows() {
    for map in [
        "{o.md: «→guide/»why.md}",
        "\n      {'a,b.md': '«→guide/»why.md#x', # why, no\n      p.md: «→guide/»why.md\n    }",
    ] {
        let files =
            "--- docs/«→guide/»why.md\n--- mkdocs.yml\nplugins:\n- redirects:\n    redirect_maps: ";
        repairs("docs/why.md", "docs/guide/why.md", &format!("{files}{map}\n"));
    }
}

#[test]
fn a_link_in_a_docstring_is_listed_when_either_end_moves() {
    let module = r#"--- shop/cart.py
"""[Up](../why.md)
[beside](why.md)
[deep](../topic/how.md)"""
NAME = "why.md"
"#;
    let moving = |from, to, pages: &str, lines: &[&str]| {
        leaves(&[(from, to)], &format!("{pages}{module}"), lines)
    };
    moving(
        "docs/why.md",
        "docs/a/why.md",
        "--- docs/«→a/»why.md\n",
        &["shop/cart.py:1", "shop/cart.py:2", "shop/cart.py:4"],
    );
    moving("docs/topic", "docs/a/topic", "--- docs/«→a/»topic/how.md\n", &["shop/cart.py:3"]);
    let pages = "--- docs/«api/→»cart.md\n::: shop.cart\n--- docs/why.md\n";
    moving("docs/api/cart.md", "docs/cart.md", pages, &["shop/cart.py:1"]);
    let pages = "--- «docs→site»/api/cart.md\n::: shop.cart\n--- «docs→site»/why.md\n";
    moving("docs", "site", pages, &[]);
}

#[test]
fn a_path_from_a_files_own_folder_follows() {
    repairs(
        "a.js",
        "x/a.js",
        "--- «→x/»a.js
join(__dirname, '«→..', '»data', 'b.json'), join(__dirname, '«→../»data/b.json')
import.meta.glob('«.→..»/data/*.json')
--- data/b.json
",
    );
    repairs(
        "d.txt",
        "x/e.txt",
        "--- «d→x/e».txt
--- a.py
p = Path(__file__).parent / '«d→x/e».txt'
--- src/lib.rs
const D: &str = include_str!(\"../«d→x/e».txt\");
",
    );
    leaves(&[("a.py", "x/a.py")], "--- «→x/»a.py\nroot = Path(__file__).parents[1]\n", &["a.py:1"]);
    repairs("t/d.txt", "e.txt", "--- «t/d→e».txt\n--- a.py\n# t/d.txt\nopen('«t/d→e».txt')\n");
}

#[test]
fn a_split_import_keeps_its_comments() {
    repairs(
        "p/b.py",
        "p/q/b.py",
        "--- p/__init__.py
--- p/a.py
--- p/c.py
--- p/«→q/»b.py
--- p/q/__init__.py
--- m.py
«→from p.q import b  # The second.
»from p import (
    a,  # The first.
«    b,  # The second.
→»    # The last.
    c,
)
",
    );
}

#[test]
fn a_rust_module_gets_another_parent() {
    repairs(
        "src/heat.rs",
        "src/oven/warmth.rs",
        "--- Cargo.toml
[package]
name = \"k\"
edition = \"2021\"
--- src/lib.rs
«/// Heat.
mod heat;
→»mod oven;
mod tray;
pub fn top() { «heat→crate::oven::warmth»::peak() }
--- src/«heat→oven/warmth».rs
pub mod low;
pub fn peak() { «super→crate»::top() }
mod tests { use super::*; }
--- src/«heat→oven/warmth»/low.rs
pub fn f() { super::peak(); «super::super→crate»::top() }
--- src/oven.rs
//! Ovens.
«→/// Heat.
pub(crate) mod warmth;
»use crate::{«heat→oven::warmth», top};
fn f() { «heat→warmth»::peak() }
--- src/tray.rs
use super::{«heat::{low, peak}, →»top};
«→use crate::oven::warmth::{low, peak};
»",
    );
    repairs(
        "src/a.rs",
        "src/b/a.rs",
        "--- Cargo.toml
--- src/lib.rs
«mod a;→pub(crate) mod b;»
--- src/«→b/»a.rs
--- «→src/b/mod.rs»
pub(crate) mod a;
",
    );
    leaves(
        &[("src/a/x.rs", "src/b/x.rs")],
        "--- Cargo.toml
--- src/lib.rs
mod a;
mod b;
--- src/a.rs
«mod x;
→»fn own() {}
--- src/b.rs
«→pub(crate) mod x;
»--- src/«a→b»/x.rs
fn f() { «super→crate::a»::own() }
",
        &["src/a/x.rs:1"],
    );
}

#[test]
fn a_go_package_follows_its_folder() {
    let sketch = r#"--- go.mod
module m
--- «heat→x/warm»/a.go
// Package «heat→warm» heats.
package «heat→warm»
type T int
--- «heat→x/warm»/a_test.go
package «heat→warm»_test
--- a.go
package m
import "m/«heat→x/warm»"
func f(t «heat→warm».T, s S) { s.heat.T() }
--- b/b.go
package b
import «"m/heat→heat "m/x/warm»"
var warm heat.T
"#;
    repairs("heat", "x/warm", sketch);
    let sketch = "--- go.mod\nmodule m\n--- «→p/»a.go\npackage «m→p»\nvar a = 1\n--- b.go\npackage m\nvar b = a\n";
    leaves(&[("a.go", "p/a.go")], sketch, &["b.go:2"]);
    leaves(&[("a.go", "a_linux.go")], "--- a«→_linux».go\npackage m\n", &["a.go:0"]);
}

#[test]
fn a_java_class_that_leaves_its_package_keeps_what_it_inherits() {
    let moving = |body: &str| {
        format!(
            "--- «p→q»/Kiln.java\npackage «p→q»;\nimport p.Base;\nclass Kiln extends Base {{\n{body}\n}}
--- p/Base.java\npackage p;
public class Base {{ protected int heat; protected Base() {{}} protected void fire() {{}} }}\n"
        )
    };
    let inherited = "Kiln() { super(); fire(); super.fire(); this.heat = heat; }";
    repairs("p/Kiln.java", "q/Kiln.java", &moving(inherited));
    for forbidden in ["void go(Base other) { other.fire(); }", "Object made = new Base();"] {
        leaves(&[("p/Kiln.java", "q/Kiln.java")], &moving(forbidden), &["p/Kiln.java:4"]);
    }
}

#[test]
fn a_java_class_follows_its_file() {
    repairs(
        "src/p/A.java",
        "src/q/B.java",
        "--- src/«p/A→q/B».java
package «p→q»;
«→
import p.C;
»public class «A→B» { C c; }
--- src/p/C.java
package p;

import java.util.List;
«→import q.B;
»public class C { «A→B» a; }
--- src/r/D.java
package r;
import «p.A→q.B»;
class D { «p.A→q.B» a; }
",
    );
    repairs(
        "src/a/p",
        "src/a/q",
        "--- src/a/«p→q»/A.java
package a.«p→q»;
public class A { B b; }
--- src/a/«p→q»/B.java
package a.«p→q»;
class B {}
--- src/D.java
import a.«p→q».*;
class D { A a; }
",
    );
    let sketch = "--- «p→q»/A.java\npackage «p→q»;\nimport p.B;\nclass A { int x = B.own; }\n--- p/B.java\npackage p;\npublic class B { static int own; }\n";
    leaves(&[("p/A.java", "q/A.java")], sketch, &["p/A.java:3"]);
}

const TWO_PAGES: &str = "--- «→x/»a.md\n[b](«b→../y/c».md)\n--- «b→y/c».md\n[a](«→../x/»a.md)\n--- z.md\n[a](«→x/»a.md)\n";

#[test]
fn several_moves_are_one_plan() {
    leaves(&[("a.md", "x/a.md"), ("b.md", "y/c.md")], TWO_PAGES, &[]);
}

#[test]
fn moves_that_were_made_are_repaired() {
    let (moves, task) = ([("a.md", "x/a.md"), ("b.md", "y/c.md")], Task::default());
    let mut sketch = Sketch::new(TWO_PAGES);
    assert!(plan_made_moves(&sketch.before, &moves, &task).is_err());
    sketch.before = sketch
        .before
        .with_changes(moves.map(|(from, to)| Change::rename(from, to)), &task)
        .unwrap();
    let preview = plan_made_moves(&sketch.before, &moves, &task).unwrap();
    assert!(sketch.check(&preview).is_empty() && preview.plan.moves.is_empty());

    // With nothing left to mend, the links that lead somewhere must not be moved again.
    let mended = crate::after(&sketch.before, &preview);
    assert!(plan_made_moves(&mended, &moves, &task).is_err());
}
