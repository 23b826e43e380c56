//! Deleting dead code.

use aeromd_core::Task;
use aeromd_symbols::SymbolGraph;

use crate::Sketch;

#[track_caller]
fn check(sketch: &str) {
    for line_end in ["\n", "\r\n"] {
        let lines = sketch
            .split_inclusive('\n')
            .map(|it| if it.contains("--- ") { it.into() } else { it.replace('\n', line_end) });
        let (sketch, task) = (Sketch::new(&String::from_iter(lines)), Task::default());
        let liveness = SymbolGraph::new(&sketch.before).liveness(&task).unwrap();
        let preview =
            aeromd_edit::plan_deletion(&liveness, &liveness.report().items, &task).unwrap();
        assert_eq!(sketch.check(&preview), [""; 0], "{:?}", preview.concerns);
    }
}

#[test]
fn python_loses_comments_and_imports_and_keeps_what_has_an_effect() {
    check(
        "--- app.py
import json«, math→»
«from old import glaze
→»
handle = register(json)


«# It is of no use.
def spare():
    return math.floor(glaze())


→»class Pot:
«    def idle(self): ...
→    pass
»

if __name__ == '__main__':
    Pot()
--- «old.py→»
def glaze(): ...
",
    );
}

#[test]
fn typescript_loses_its_exports_and_the_dependency_that_no_lock_file_pins() {
    check(
        "--- package.json
{\"bin\": \"src/main.ts\", \"dependencies\": {
  \"clay\": \"1\"«,
  \"sand\": \"1\"→»
}}
--- src/main.ts
import { fire } from './all';

fire();
--- src/all.ts
export { fire«, spare→» } from './oven';
«export { default as Old } from './old';
export * from './idle';
→»--- «src/idle.ts→»
import { heat } from 'clay';

export const idle = () => heat();
--- src/oven.ts
import { heat«, type Ash→» } from 'clay';

export function fire() { heat() }
«
/** It is of no use. */
export const spare = (ash: Ash) => ash;
→»--- «src/old.ts→»
export default class Old {}
",
    );
}

#[test]
fn rust_loses_a_module_and_keeps_a_trait_that_is_called() {
    check(
        "--- Cargo.toml
[package]
name = \"kiln\"
edition = \"2021\"
--- src/main.rs
«mod old;

→»use std::{«fmt, →»io::Write};

«struct Spare;

impl fmt::Debug for Spare {}

impl Write for Spare {}

→»fn main() {
    std::io::stdout().flush();
}
--- «src/old.rs→»
pub fn glaze() {}
",
    );
}

#[test]
fn go_loses_a_types_methods_and_the_imports_that_they_had() {
    check(
        "--- go.mod
module example.com/kiln
--- main.go
package main

import (
\t\"fmt\"
«\t\"os\"
→»)

«// pot is of no use.
type pot struct{}

func (pot) Exit() { os.Exit(1) }

→»func main() { os := 1; fmt.Println(os) }
",
    );
}
