//! Moving declarations between files.

use aeromd_core::Task;
use aeromd_edit::{EditError, Preview};
use aeromd_symbols::{Subject, SymbolGraph};

use crate::{Files, Sketch, open, places};

fn plan(snapshot: &aeromd_graph::Snapshot, names: &str, to: &str) -> Result<Preview, EditError> {
    let subjects = Vec::from_iter(names.split(' ').map(Subject::from));
    aeromd_edit::plan_symbol_moves(&SymbolGraph::new(snapshot), &subjects, to, &Task::default())
}

#[track_caller]
fn check(names: &str, to: &str, sketch: &str) {
    for line_end in ["\n", "\r\n"] {
        let lines = sketch
            .split_inclusive('\n')
            .map(|it| if it.contains("--- ") { it.into() } else { it.replace('\n', line_end) });
        let sketch = Sketch::new(&String::from_iter(lines));
        let preview = plan(&sketch.before, names, to).unwrap();
        assert_eq!(sketch.check(&preview), [""; 0], "{:?}", preview.concerns);
    }
}

#[track_caller]
fn doubt(files: Files<'_>, names: &str, to: &str, words: &str) {
    let concerns = plan(&open(files), names, to).unwrap().concerns;
    assert!(concerns.iter().any(|it| it.message.contains(words)), "{concerns:?}");
}

#[test]
fn python_takes_imports_along_and_importers_and_pages_follow() {
    check(
        "rate",
        "shop/util.py",
        "--- shop/__init__.py
from .tax import *
«→from .util import rate
»--- shop/util.py
«→import math

»X = 1
«→

# The usual one.
def rate():
    return math.floor(X)
»--- shop/tax.py
«import math
→»from .util import «X→rate»


«# The usual one.
def rate():
    return math.floor(X)


→»def twice():
    return rate() * 2
--- main.py
from shop.tax import «rate as levy, →»twice
«→from shop.util import rate as levy
»--- other.py
from shop«→.util» import «tax→rate»

«tax.→»rate()
--- README.md
Call `shop.«tax→util».rate()`.
",
    );
}

#[test]
fn a_python_folder_with_no_init_file_keeps_the_name_that_it_is_imported_by() {
    for (package, cart) in
        [("shop.", "from shop.tax import rate\n"), ("", "from tax import rate\n")]
    {
        let files = [("shop/tax.py", "def rate(): ...\n"), ("shop/cart.py", cart)];
        let diff = plan(&open(&files), "rate", "shop/rates.py").unwrap().diff;
        assert!(diff.contains(&format!("+from {package}rates import rate")), "{diff}");
    }
}

#[test]
fn typescript_exports_what_it_needs_and_barrels_follow() {
    check(
        "fire Heat",
        "src/hot/fire.ts",
        "--- src/oven.ts
«import { clay } from './clay.js';

→»«→export »const door = 1;
«
export type Heat = number;

/** Lights it. */
export function fire(heat: Heat) { return clay(door, heat); }
→»--- «→src/hot/fire.ts»
import { clay } from '../clay.js';
import { door } from '../oven.js';

export type Heat = number;

/** Lights it. */
export function fire(heat: Heat) { return clay(door, heat); }
--- src/clay.ts
export function clay(...all: number[]) {}
--- src/all.ts
export * from './oven.js';
«→export type { Heat } from './hot/fire.js';
export { fire } from './hot/fire.js';
»--- src/use.ts
import { fire } from \"./«oven→hot/fire».js\";
fire(1);
",
    );
}

#[test]
fn rust_declares_the_module_and_widens_what_is_parted() {
    check(
        "src/oven.rs#Pot",
        "src/pot.rs",
        "--- Cargo.toml
[package]
name = \"kiln\"
edition = \"2021\"
--- src/main.rs
mod oven;
«→mod pot;
»
fn main() { «oven→crate::pot»::Pot::new(); }
--- src/oven.rs
use «std::fmt→crate::pot::Pot»;

«→pub(crate) »const SIZE: u8 = 1;

«pub struct Pot { size: u8 }

impl Pot {
    pub fn new() -> fmt::Result { Self { size: SIZE }; super::main() }
}

→»fn size(pot: Pot) -> u8 { pot.size }
--- «→src/pot.rs»
use std::fmt;
use crate::oven::SIZE;

pub struct Pot { pub(crate) size: u8 }

impl Pot {
    pub fn new() -> fmt::Result { Self { size: SIZE }; crate::main() }
}
",
    );
}

#[test]
fn go_qualifies_names_across_packages() {
    check(
        "Rate",
        "vat/vat.go",
        "--- go.mod
module example.com/shop
--- tax/tax.go
package tax

import (
«\t\"math\"
→»\t\"os\"
«→\t\"example.com/shop/vat\"
»)

«// Rate is the usual one.
func Rate() float64 { return math.Floor(2.5) }

→»func Twice() { os.Exit(int(«→vat.»Rate())) }
--- «→vat/vat.go»
package vat

import \"math\"

// Rate is the usual one.
func Rate() float64 { return math.Floor(2.5) }
--- main.go
package main

import \"example.com/shop/«tax→vat»\"

func main() { «tax→vat».Rate() }
",
    );
}

#[test]
fn a_go_name_moves_within_its_package_and_its_users_stay_as_they_are() {
    let files = [
        ("go.mod", "module example.com/shop\n"),
        ("tax/a.go", "package tax\n\nfunc Rate() {}\n\nfunc Other() {}\n"),
        ("tax/b.go", "package tax\n\nfunc Twice() { Rate() }\n"),
        (
            "main.go",
            "package main\n\nimport \"example.com/shop/tax\"\n\nfunc main() { tax.Rate() }\n",
        ),
    ];
    for to in ["tax/b.go", "tax/new.go"] {
        assert_eq!(plan(&open(&files), "Rate", to).unwrap().concerns, []);
    }
}

#[test]
fn comments_do_not_mislead_the_imports_of_a_move() {
    let rust = [
        ("Cargo.toml", "[package]\nname = \"kiln\"\nedition = \"2021\"\n"),
        (
            "src/lib.rs",
            "/*!\n`a/**/b` is a glob.\n\nSo it is.\n*/\n\nstruct Pot;\n\npub fn fire() { Pot; }\n",
        ),
    ];
    assert_eq!(plan(&open(&rust), "Pot", "src/pot.rs").unwrap().concerns, []);
    let typed = "from __future__ import annotations\nimport typing\nif typing.TYPE_CHECKING:  # no cover\n    \
        from pot import Pot\ndef fire(pot: Pot): ...  # as in log(__name__)\n";
    let python = [
        ("a.py", typed),
        ("pot.py", "class Pot: ...\n"),
        ("main.py", "from a import fire\nfire(1)\n"),
    ];
    assert_eq!(plan(&open(&python), "fire", "b.py").unwrap().concerns, []);
}

#[test]
fn what_cannot_be_proved_is_a_doubt() {
    let script = [("a.py", "def low(): ...\nlow()\n"), ("run.py", "print(1)\n")];
    doubt(&script, "low", "run.py", "will run when the file is imported");
    let cycle = [
        ("a.py", "def low(): ...\ndef middle(): low()\ndef top(): middle()\n"),
        ("main.py", "import a\n"),
    ];
    doubt(&cycle, "middle", "b.py", "will close a cycle");
    let patched = [
        ("a.py", "import time\ndef wait(): time.sleep(1)\n"),
        ("test_a.py", "from a import wait\npatch('a.time')\n"),
    ];
    doubt(&patched, "wait", "b.py", "this replaces `time`");
    doubt(
        &[("a.ts", "let n = 0;\nexport function add() { n = n + 1 }\n")],
        "add",
        "b.ts",
        "another module cannot do",
    );
    doubt(
        &[("a.py", "def low(): ...\ndef top(): low()\n"), ("b.py", "low = 1\n")],
        "top",
        "b.py",
        "means something else",
    );
    let hidden = [
        ("go.mod", "module m.io/m\n"),
        ("a/a.go", "package a\n\nfunc low() {}\n\nfunc Top() { low() }\n"),
    ];
    doubt(&hidden, "Top", "b/b.go", "cannot be reached");
}

#[test]
fn a_taken_name_a_member_and_another_language_are_refused() {
    let snapshot = open(&[
        ("a.py", "def rate(): ...\nclass Pot:\n    def fire(self): ...\n"),
        ("b.py", "\nrate = 1\n"),
    ]);
    for (name, to, place) in
        [("a.py#rate", "b.py", "b.py:2"), ("Pot.fire", "c.py", "a.py:3"), ("Pot", "c.go", "c.go:0")]
    {
        let Err(EditError::Refused { blockers }) = plan(&snapshot, name, to) else {
            panic!("{name} moved")
        };
        assert_eq!(places(&blockers), [place]);
    }
}

/// The new file after `src/a.rs#Moved` has gone there.
fn rust_after_a_move(source: &str) -> String {
    let manifest = "[package]\nname = \"kiln\"\nedition = \"2021\"\n";
    let files = [("Cargo.toml", manifest), ("src/main.rs", "mod a;\n"), ("src/a.rs", source)];
    let snapshot = open(&files);
    let preview = plan(&snapshot, "src/a.rs#Moved", "src/b.rs").unwrap();
    assert_eq!(places(&preview.concerns), [""; 0], "{:?}", preview.concerns);
    crate::text(&crate::after(&snapshot, &preview), "src/b.rs")
}

#[test]
fn rust_takes_along_what_attributes_macros_and_methods_need() {
    for (imports, item, expected) in [
        (
            "use serde::Serialize;\nuse log::error;",
            "#[derive(Serialize)]\n#[error(\"hot\")]\nstruct Moved;",
            "use serde::Serialize;",
        ),
        ("use serde::*;", "#[derive(Debug, Serialize)]\nstruct Moved;", "use serde::*;"),
        ("use tracing::instrument;", "#[instrument]\nfn Moved() {}", "use tracing::instrument;"),
        (
            "use anyhow::{anyhow, Result};",
            "fn Moved() -> Result<()> { anyhow!() }",
            "use anyhow::{Result, anyhow};",
        ),
        (
            "use std::os::fd::AsFd;",
            "fn Moved() { std::io::stdin().as_fd(); }",
            "use std::os::fd::AsFd;",
        ),
        ("use std::ops::Neg;", "fn Moved() { 1.neg(); }", "use std::ops::Neg;"),
    ] {
        assert_eq!(
            rust_after_a_move(&format!("{imports}\n\n{item}\n")),
            format!("{expected}\n\n{item}\n")
        );
    }
}

#[test]
fn rust_lists_what_an_attribute_names_and_what_includes_the_file() {
    let crate_with = |source| {
        [
            ("Cargo.toml", "[package]\nname = \"kiln\"\n"),
            ("src/main.rs", "mod a;\n"),
            ("src/a.rs", source),
        ]
    };
    let with_default =
        "struct Pot {\n    #[serde(default = \"make\")]\n    size: u8,\n}\nfn make() -> u8 { 1 }\n";
    doubt(&crate_with(with_default), "Pot", "src/b.rs", "may mean `make`");
    doubt(&crate_with(with_default), "make", "src/b.rs", "may mean `make`");
    let build = ("build.rs", "include!(\"src/a.rs\");\nfn main() { fire() }\n");
    let files = [&crate_with("fn fire() {}\n")[..], &[build]].concat();
    doubt(&files, "fire", "src/b.rs", "compiles the file a second time");
    let with_a_blob = [&files[..], &[("blob.js", "x\0y")]].concat();
    doubt(&with_a_blob, "fire", "src/b.rs", "is binary");
}

/// One file of a workspace after a move that is complete.
#[track_caller]
fn after_a_move(files: Files<'_>, names: &str, to: &str, shown: &str) -> String {
    let snapshot = open(files);
    let preview = plan(&snapshot, names, to).unwrap();
    assert_eq!(places(&preview.concerns), [""; 0], "{:?}", preview.concerns);
    crate::text(&crate::after(&snapshot, &preview), shown)
}

#[test]
fn python_keeps_its_future_import_first_and_its_module_hooks_in_place() {
    let source = "from __future__ import annotations\nfrom decimal import Decimal\n\ndef rate(it: Decimal): ...\n";
    for other in
        ["", "\"\"\"Doc.\"\"\"\n\nX = 1\n", "from a import rate\n\nrate(1)\n", "import os\n"]
    {
        let files =
            [("a.py", source), ("b.py", other), ("main.py", "import b\nfrom a import rate\n")];
        let new = after_a_move(&files, "rate", "b.py", "b.py");
        let first = new.lines().find(|it| it.contains("import"));
        assert_eq!(first, Some("from __future__ import annotations"), "{new}");
    }
    let hook = [("a.py", "def __getattr__(name): ...\n"), ("main.py", "import a\n")];
    doubt(&hook, "__getattr__", "b.py", "speaks for its own module");
}

#[test]
fn typescript_keeps_overloads_together_and_a_doc_comment_with_its_function() {
    check(
        "heat",
        "b.ts",
        "--- a.ts
/** @license MIT */

«/** Warms it. */

export function heat() {}

→»export function cool() {}
--- b.ts
«import { heat } from './a'

→/** Warms it. */

export function heat() {}

»export function fire(): void
export function fire(hours?: number) { heat() }
",
    );
}

fn library<'a>(a: &'a str, b: &'a str) -> [(&'a str, &'a str); 4] {
    let manifest = "[package]\nname = \"kiln\"\nedition = \"2021\"\n";
    [
        ("Cargo.toml", manifest),
        ("src/lib.rs", "pub mod a;\nmod b;\n"),
        ("src/a.rs", a),
        ("src/b.rs", b),
    ]
}

#[test]
fn rust_keeps_the_traits_and_variants_of_a_glob_in_scope() {
    let fired = "pub trait Fired { fn fire(&self) {} }\nimpl Fired for u8 {}\n";
    let files =
        library(fired, "use crate::a::*;\n\nfn go() { 2u8.fire() }\n\nfn idle() { \"\".len(); }\n");
    assert!(after_a_move(&files, "go", "src/c.rs", "src/c.rs").starts_with("use crate::a::*;\n"));
    assert!(after_a_move(&files, "idle", "src/c.rs", "src/c.rs").starts_with("fn idle"));
    assert!(
        after_a_move(&files, "src/a.rs#Fired", "src/c.rs", "src/b.rs")
            .contains("use crate::c::Fired;")
    );

    let flushing = "use std::io::prelude::*;\n\nfn Moved() { std::io::stdout().flush(); }\n";
    assert_eq!(rust_after_a_move(flushing), flushing);
    let variants = "pub enum Heat { Low }\nuse Heat::*;\n\nfn Moved() { Low; }\n";
    assert!(rust_after_a_move(variants).starts_with("use crate::a::Heat::*;\n"));
}

#[test]
fn rust_minds_who_can_see_what_moves() {
    doubt(&library("pub fn fire() {}\n", ""), "fire", "src/b.rs", "other crates cannot name");
    let tight = library("pub struct Pot{size:u8}\nfn make(){Pot{..any()};}\nfn any(){}\n", "");
    assert!(after_a_move(&tight, "make", "src/b.rs", "src/a.rs").contains("pub(crate) size"));
}
