use aeromd_core::{Scope, Task};

/// Each hub as `path importers/direct`.
fn hubs(files: &[(&str, &str)]) -> Vec<String> {
    let found = crate::open(files).hubs(&Scope::default(), 6, &Task::default()).unwrap();
    found
        .items
        .iter()
        .map(|it| format!("{} {}/{}", it.id, it.importers, it.direct_importers))
        .collect()
}

#[test]
fn importers_are_distinct_files_of_code() {
    let found = hubs(&[
        ("a.js", "import './b'; import './a'; require('./b'); export function a() {}"),
        ("b.js", "import './a'; export function b() {}"),
        ("c.js", "import('./b')"),
        ("notes.md", "[a](a.js) `a.js`"),
    ]);
    assert_eq!(found, ["b.js 2/2"]);
}

#[test]
fn a_name_is_followed_through_javascript_barrels() {
    let found = hubs(&[
        (
            "lib/index.ts",
            "export * from './more'; export { default as Cart } from './cart';\nexport * from './types'; import { t } from './tax'; export { t }",
        ),
        ("lib/more.ts", "export * from './index'; export * from './other'; export * from './sum'"),
        ("lib/cart.ts", "export default class {}"),
        ("lib/other.ts", "export function other() {}"),
        ("lib/sum.ts", "export const sum = 1"),
        ("lib/tax.ts", "export function t() {}"),
        ("lib/types.ts", "export interface Line { total(): number }\nexport type Id = string"),
        ("a.ts", "import { Cart as C, sum, type Line } from './lib'"),
        ("b.ts", "import type { Cart, Id, t, unknown } from './lib'"),
        ("c.ts", "import * as all from './lib'; import { Line } from './lib/types'"),
    ]);
    assert_eq!(found, ["lib/cart.ts 3/1", "lib/sum.ts 2/1", "lib/tax.ts 2/1"]);
}

#[test]
fn a_package_is_a_barrel_unless_its_own_code_is_what_is_used() {
    let found = hubs(&[
        (
            "db/__init__.py",
            "from .conn import (Connection as Conn,)\nfrom .query import *\ndef reset(): ...",
        ),
        ("db/conn.py", "class Connection: ..."),
        ("db/query.py", "class Q: ..."),
        ("conf/__init__.py", "from . import defaults\nclass Settings: ..."),
        ("conf/defaults.py", "DEBUG = False"),
        ("a.py", "from db import Conn, Q\nfrom conf import Settings, defaults"),
        ("b.py", "from db import Conn\nimport conf"),
    ]);
    assert_eq!(
        found,
        ["db/conn.py 3/1", "conf/__init__.py 2/2", "conf/defaults.py 2/2", "db/query.py 2/1"]
    );
}

#[test]
fn rust_re_exports_are_followed() {
    let found = hubs(&[
        ("lib.rs", "mod a; mod b; mod path; mod types; pub use path::Path as Id;"),
        ("path.rs", "pub struct Path; impl Path { fn new() {} }"),
        ("types.rs", "pub struct Size(u8); pub enum Kind {}"),
        ("a.rs", "use crate::{Id, types::Size};"),
        ("b.rs", "fn f(_: super::types::Kind) { crate::Id::new(); }"),
    ]);
    assert_eq!(found, ["path.rs 3/1"]);
}

#[test]
fn a_star_passes_on_exported_names_and_variables() {
    let found = hubs(&[
        ("l/index.ts", "export * from './a'; export * from './d'"),
        ("l/a.ts", "export function a() {}"),
        ("l/d.ts", "function a() {}"),
        ("use.ts", "import { a } from './l'"),
        ("p/__init__.py", "from .b import *"),
        ("p/b.py", "X = 1"),
        ("use.py", "from p import X"),
    ]);
    assert_eq!(found, ["l/a.ts 2/1", "p/b.py 2/1"]);
}

#[test]
fn an_unnamed_value_is_behaviour_and_a_protocol_is_not() {
    let found = hubs(&[
        ("client.ts", "export default create({})"),
        ("shapes.py", "class Sized(Protocol):\n    def size(self): ..."),
        ("a.ts", "import './client'"),
        ("b.ts", "import './client'"),
        ("a.py", "import shapes"),
        ("b.py", "import shapes"),
    ]);
    assert_eq!(found, ["client.ts 2/2"]);
}

#[test]
fn the_most_used_are_neither_barrels_nor_tests_nor_those_that_use_most() {
    let snapshot = crate::open(&[
        ("lib/index.ts", "export * from './sum'"),
        ("lib/sum.ts", "export function sum() {}"),
        ("tests/help.ts", "export function help() {}"),
        ("tests/a.ts", "import { sum } from '../lib'; import { help } from './help'"),
        ("tests/b.ts", "import { sum } from '../lib'; import { help } from './help'"),
        ("home.md", "[[guide]] [a](tests/a.ts) [b](tests/b.ts) [sum](lib/sum.ts)"),
        ("guide.md", ""),
    ]);
    let used = snapshot.most_used(9, &Task::default()).unwrap();
    let used: Vec<_> = used.iter().map(|(path, users)| (path.as_str(), *users)).collect();
    assert_eq!(used, [("lib/sum.ts", 3), ("guide.md", 1)]);
}
