use aeromd_core::{Position, Task};
use aeromd_edit::ConcernCode::{self, Collision, Shadowing, UnsupportedTarget};
use aeromd_edit::{EditError, Heading, Include, Preview, plan_heading_rename, plan_rename};
use aeromd_symbols::Subject;

use crate::{Sketch, open, places, position};

/// Renames the first `old` in the first file.
fn plan(sketch: &str, (old, new): (&str, &str), include: &Include) -> Result<Preview, EditError> {
    let first =
        Sketch::new(&format!("{}\n", sketch.lines().next().unwrap())).before.files().remove(0);
    let before = Sketch::new(sketch).before;
    let at = Subject::At(&first, position(&before, first.as_str(), old));
    plan_rename(&(&before).into(), at, new, include, &Task::default())
}

#[track_caller]
pub(crate) fn leaves(names: (&str, &str), sketch: &str, expected: &[&str]) {
    let preview = plan(sketch, names, &Include::None).unwrap();
    assert_eq!(Sketch::new(sketch).check(&preview), expected, "{sketch}: {:?}", preview.concerns);
}

/// In the sketch, `§` is the name that changes.
#[track_caller]
pub(crate) fn renames((old, new): (&str, &str), sketch: &str) {
    leaves((old, new), &sketch.replace('§', &format!("«{old}→{new}»")), &[]);
}

#[test]
fn declared_types_in_another_folder_are_listed() {
    leaves(
        ("fire", "bake"),
        "--- lib/kiln.js
export class Kiln { «fire→bake»() {} }
--- typings/index.d.ts
export class Kiln { fire(): void }
export class Gun { fire(): void }
",
        &["typings/index.d.ts:1"],
    );
}

#[test]
fn script_names_follow_through_imports_shorthands_and_templates() {
    renames(
        ("fire", "bake"),
        "--- a.ts
export function §() {}
/** Call `§()` twice, see {@link §}. */
export default §
--- b.tsx
import fire, { § as go } from './a'
export { § } from './a'
fire(go)
--- c.js
const { § } = require('./b')
const steps = { «fire→fire: bake» }
steps.fire()
--- d.vue
<script setup>import { § } from './a'</script>
<template><b @click=\"§()\" title=\"x\">{{ § }}</b></template>
--- e.svelte
<script>import { § } from './a'</script>
{#if §()}<b «{fire→fire={bake»} on:click={() => §()} />{/if}
",
    );
    renames(
        ("Dial", "Knob"),
        "--- a.tsx
export const § = () => <i />
/** @param {Array<§>} all */
const page = (all) => <§><i>Dial</i></§>
--- b.vue
<script setup>import { § } from './a'</script>
<template><§ :a=\"1\"></§></template>
",
    );
    renames(
        ("go", "run"),
        "--- a.ts\nimport { fire as § } from './b'\n§()\n--- b.ts\nexport function fire() {}\n",
    );
    renames(
        ("heat", "warmth"),
        "--- a.ts\nfunction f(§: unknown): § is number { return g({ «heat→heat: warmth» }) }\n",
    );
}

#[test]
fn a_member_takes_its_whole_family() {
    renames(
        ("heat", "warmth"),
        "--- a.tsx
interface Kiln { §: number }
class Gas implements Kiln { constructor(public §: number) { use(§) } }
const heat = 1, one: Kiln = { «heat→warmth: heat» }, two: Kiln = { '§': 2 }
function Dial({ «heat→warmth: heat» }: Kiln) { return one['§'] + heat }
const dial = <Dial §={new Gas(1).§} />
",
    );
    renames(
        ("fire", "bake"),
        "--- a.py
class A:
    def §(self): ...
class Mixin:
    def §(self): ...
class B(Mixin, A): ...
class Other:
    def fire(self): ...
B().§()
--- a.pyi
class A:
    def §(self): ...
",
    );
    renames(
        ("fire", "bake"),
        "--- src/lib.rs
trait Kiln { fn §(&self); }
struct Gas { fire: u8 }
impl Kiln for Gas { fn §(&self) { self.fire; } }
fn run(gas: Gas, any: &dyn Kiln) { gas.§(); any.§(); assert_eq!(Gas::§(&gas), ()); }
",
    );
    renames(
        ("Fire", "Bake"),
        "--- a.go
package a
type Kiln interface { §() }
type Gas struct{}
// § lights it.
func (Gas) §() {}
type Boss struct{}
func (Boss) Fire(who string) {}
func run(k Kiln) { k.§(); Gas{}.§() }
",
    );
    renames(("fire", "bake"), "--- A.java
interface Kiln { void §(); }
class Base { public void §() {} int fire; }
class Gas extends Base implements Kiln { Runnable r = this::§; Kiln k = new Kiln() { public void §() {} }; }
");
}

#[test]
fn a_parameter_takes_its_keywords_and_its_documentation() {
    renames(
        ("heat", "warmth"),
        "--- a.py
class A:
    def __init__(self, §):
        ''':param §: the heat.'''
        self.heat = f'{§}'
def other(heat): ...
A(§=1).heat, other(heat=2)
",
    );
    renames(
        ("heat", "warmth"),
        "--- a.py
from dataclasses import dataclass
@dataclass
class A:
    §: int
    __slots__ = ('§',)
A(§=1).§
",
    );
}

#[test]
fn rust_fields_patterns_and_format_strings_follow() {
    renames(("go", "run"), "--- src/lib.rs\nfn §() { check(§(), str![[r#\"a\"#]].raw()); }\n");
    renames(
        ("heat", "warmth"),
        "--- src/lib.rs
struct Gas { §: u8 }
fn f(heat: u8) { let Gas { «mut heat→warmth: mut heat» } = Gas { «heat→warmth: heat» }; }
",
    );
    renames(
        ("heat", "warmth"),
        "--- src/lib.rs
fn f(§: usize) { println!(\"{§:?} {{heat}} {0:§$}\", 1); Gas { «heat→heat: warmth» }; }
",
    );
    renames(
        ("heat", "warmth"),
        "--- src/lib.rs\nfn f(e: E) { match e { E::A(§) | E::B(§) => g(§) } }\n",
    );
    renames(
        ("heat", "warmth"),
        "--- src/lib.rs\nmod §;\nuse §::a;\n--- src/§.rs\npub mod a;\n--- src/§/a.rs\n",
    );
}

#[test]
fn a_type_takes_its_file_its_embedded_field_and_its_pages() {
    renames(
        ("Kiln", "Oven"),
        "--- p/§.java
package p;
public class § { public §() {} void fire() {} }
--- q/Use.java
package q;
import p.§;
/** {@link §} */
class Use { § one = new §(); }
--- README.md
See `§.fire()`.
",
    );
    renames(
        ("Kiln", "Oven"),
        "--- a.go\npackage a\ntype § struct{}\ntype Gas struct{ *§ }\nvar g = Gas{§: nil}.§\n",
    );
}

#[test]
fn what_may_be_a_use_is_listed_and_can_be_included() {
    let example = "--- a.go\npackage a\nfunc «Fire→Bake»() {}\n--- a_test.go\npackage a\nfunc ExampleFire() {}\n";
    leaves(("Fire", "Bake"), example, &["a_test.go:2"]);
    let sketch = "--- a.py\nclass A:\n    def «fire→bake»(self): ...\ndef f(x):\n    x.§()\n    getattr(x, '§')\n";
    let (kept, included) = (sketch.replace('§', "fire"), sketch.replace('§', "«fire→bake»"));
    leaves(("fire", "bake"), &kept, &["a.py:4", "a.py:5"]);
    let preview = plan(&included, ("fire", "bake"), &Include::All).unwrap();
    assert!(Sketch::new(&included).check(&preview).is_empty());
    let one = Include::At(vec![(open(&[]).path("a.py").unwrap(), Position::new(3, 6))]);
    assert_eq!(places(&plan(&kept, ("fire", "bake"), &one).unwrap().concerns), ["a.py:5"]);
}

#[test]
fn no_plan_is_complete_while_something_could_need_the_old_name() {
    for (sketch, expected) in [
        ("a.py\ndef §(): ...\n--- b.py\npatch('a.go')", "b.py:1"),
        ("a.py\ndef §(): ...\n--- b.py\nimport a\ngetattr(a, input())", "b.py:2"),
        ("a.py\ndef §(): ...\nglobals()[input()]", "a.py:1"),
        ("a.py\ndef f():\n    § = 1\n    g(**locals())", "a.py:2"),
        ("a.py\n@route\ndef §(): ...", "a.py:2"),
        ("a.py\ndef §():\n    '''\n    >>> go()\n    '''", "a.py:3"),
        ("a.py\ndef §(): ...\n--- b.py\nfrom .gone import go", "b.py:1"),
        ("a.py\ndef §(): ...\n--- b.py\nfrom a import §\nx = (a.go b.", "b.py:2"),
        ("a.py\ndef §(): ...\n--- b.pyx\nfrom a import go", "b.pyx:1"),
        ("a.py\ndef §(): ...\n--- jobs.toml\nx = 'a:go'", "jobs.toml:1"),
        ("a.py\nimport ext\nclass A(ext.B):\n    def §(self): ...", "a.py:3"),
        ("a.py\nimport ext\nclass A:\n    def §(self): ...\next.use(A())", "a.py:3"),
        (
            "app/page.ts\nexport const § = 1\n--- package.json\n{\"dependencies\": {\"next\": \"1\"}}",
            "app/page.ts:1",
        ),
        ("a.js\nfunction §() {}\n--- a.html\n<b onclick=\"go()\">", "a.html:1"),
        ("a.py\nclass A:\n    def §(self): ...\nclass B(base()):\n    def go(self): ...", "a.py:4"),
        ("src/lib.rs\nstruct A { §: u8 }\nfn f(a: ext::State<A>) { a.go; }", "src/lib.rs:2"),
        ("a.ts\ninterface A { §(): void }\nclass B { go() {} }", "a.ts:2"),
        ("a.ts\ntype A = { §: 1 }\ntype B = Partly<A, 'go'>", "a.ts:2"),
        ("a.ts\nconst options = { §: 1 }", "a.ts:1"),
        ("a.ts\nexport const § = 1\n--- b.mdx\nimport { go } from './a'", "b.mdx:1"),
        (
            "a.vue\n<script setup>const § = 1</script>\n<template><b v-for=\"go in all\" /></template>",
            "a.vue:2",
        ),
        ("src/lib.rs\n#[derive(Serialize)]\nstruct A { §: u8 }", "src/lib.rs:2"),
        ("src/lib.rs\nfn §() {}\n#[serde(default = \"go\")]\nstruct A;", "src/lib.rs:2"),
        ("A.java\nclass A { int §; Object f = A.class.getField(\"go\"); }", "A.java:1"),
    ] {
        leaves(("go", "walk"), &format!("--- {}", sketch.replace('§', "«go→walk»")), &[expected]);
    }
}

#[test]
fn a_name_that_would_do_harm_is_refused_with_its_place() {
    #[rustfmt::skip]
    let rows: &[(&str, &str, &str, ConcernCode, &str)] = &[
        ("a.py\ndef go(): ...\nrun = 1", "go", "run", Collision, "a.py:2"),
        ("a.py\ndef go(): ...\n--- b.py\nfrom a import go\nimport os as run", "go", "run", Collision, "b.py:2"),
        ("a.py\nclass A:\n    def go(s): ...\nclass B(A):\n    run = 1", "go", "run", Collision, "a.py:4"),
        ("a.py\ndef go(): ...\ndef f(run):\n    go()", "go", "run", Shadowing, "a.py:3"),
        ("a.py\ndef go(): ...\nlen([])", "go", "len", Shadowing, "a.py:2"),
        ("a.py\ndef go(): ...\n--- b.py\nfrom a import *\ngo()", "go", "_go", Shadowing, "b.py:2"),
        ("a.py\nclass A:\n    def __len__(s): ...", "__len__", "size", UnsupportedTarget, "a.py:2"),
        ("a.py\nimport unittest\nclass A(unittest.TestCase):\n    def setUp(s): ...", "setUp", "go", UnsupportedTarget, "a.py:3"),
        ("a.py\ndef test_it(tmp_path): ...", "tmp_path", "folder", UnsupportedTarget, "a.py:1"),
        ("a.ts\nconst run = 1\nfunction f(go: 1) { return run }", "go", "run", Shadowing, "a.ts:2"),
        ("a.ts\nconsole.log()", "log", "say", UnsupportedTarget, "a.ts:1"),
        ("src/lib.rs\nimpl std::fmt::Display for A { fn fmt() {} }", "fmt()", "show", UnsupportedTarget, "src/lib.rs:1"),
        ("a.go\npackage a\nvar Go = 1\n--- b.go\npackage a\nfunc Run() {}", "Go", "Run", Collision, "b.go:2"),
        ("a.go\npackage a\nvar Go = 1\n--- go.mod\nmodule m\n--- b/b.go\npackage b\nimport \"m\"\nvar x = a.Go", "Go", "run", Shadowing, "b/b.go:3"),
        ("A.java\nclass A extends ext.B { @Override void go() {} }", "go", "run", UnsupportedTarget, "A.java:1"),
        ("A.java\nclass A { void f(int go) {\n{ int run; } } }", "go", "run", Collision, "A.java:2"),
    ];
    for &(sketch, old, new, code, at) in rows {
        match plan(&format!("--- {sketch}"), (old, new), &Include::None) {
            Err(EditError::Refused { blockers }) => {
                assert_eq!((blockers[0].code, &*places(&blockers)[0]), (code, at), "{sketch}");
            }
            other => panic!("{sketch}: {other:?}"),
        }
    }
    for name in ["", "class", "1a", "a b", "a$", "go"] {
        let result = plan("--- a.py\ngo = 1", ("go", name), &Include::None);
        assert!(matches!(result, Err(EditError::InvalidName(_))), "{name}");
    }
    renames(("go", "Go"), "--- a.py\ndef §(): ...\n§()\n");
}

#[test]
fn a_page_whose_links_are_not_read_matters_if_it_could_name_the_heading() {
    for (link, complete) in [("a.html#other", true), ("a.html#firing", false)] {
        let sketch = format!("--- a.md\n# Firing\n--- b.html\n<a href=\"{link}\">\n");
        let before = Sketch::new(&sketch).before;
        let (page, anchors) = (before.files().remove(0), before.facts("a.md").unwrap().anchors());
        let heading = Heading::new(&before, &page, anchors.all()[0].range()).unwrap();
        let preview =
            plan_heading_rename(&(&before).into(), &heading, "Baking", &Task::default()).unwrap();
        assert_eq!(preview.concerns.is_empty(), complete, "{:?}", preview.concerns);
    }
}
