//! What a plan repairs, or lists, beyond imports and bound uses.

use crate::renames;
use crate::repairs::{leaves, repairs};

fn marked(sketch: &str) -> String {
    format!("--- {}", sketch.replace('§', "«rate→share»"))
}

#[test]
fn a_name_that_a_language_spells_in_an_unusual_place_is_renamed() {
    for sketch in [
        "a.js\nfunction §() {}\nmodule.exports = { § }\n--- b.js\nrequire('./a').§()",
        "a.ts\ntype A = { §: 1 }\ntype B = Omit<A, '§'>",
        "a.ts\nexport interface § {}\n--- b.ts\nimport './a'\ndeclare module './a' { interface § { x: 1 } }",
        "a.js\nexport const § = 1\n--- a.test.js\nimport { § } from './a'\njest.mock('./a', () => ({ §: 2 }))",
        "a.py\nclass A:\n    § = 1\n    def show(self):\n        return '{0.§}'.format(self)",
        "a.py\nclass A:\n    def __init_subclass__(cls, §): ...\nclass B(A, §=1): ...",
        "src/lib.rs\npub fn §() {}\n/// ```\n/// k::§();\n/// ```\nstruct A;\n--- Cargo.toml\n[package]\nname = 'k'",
        "a.py\n§ = other = 1\nprint(§)",
        "a.go\npackage a\nconst § = 1\ntype M map[int]int\ntype S struct{ rate int }\nvar _, _ = M{§: 1}, S{rate: 1}\n--- go.mod\nmodule a",
        "k/a.py\ndef §(): ...\n--- k/__init__.py\n--- test_a.py\nfrom k.a import §\npatch('k.a.§')",
    ] {
        renames::leaves(("rate", "share"), &marked(sketch), &[]);
    }
    let typed =
        "--- a.js\nclass «Band→Range» {}\n/** @param {«Band→Range»} it */\nfunction use(it) {}";
    renames::leaves(("Band", "Range"), typed, &[]);
}

#[test]
fn a_name_in_a_template_or_a_look_up_is_in_doubt() {
    let class = "a.py\nclass A:\n    def §(self): ...\nA().§()";
    for (rest, expected) in [
        ("\n--- a.html\n<p>The rate is\n{{ band.rate }}", "a.html:2"),
        ("\n--- b.py\nfields = ['rate']", "b.py:1"),
        ("\n--- b.py\nfrom login import current_user\ncurrent_user.rate()", "b.py:2"),
        ("\ntext = '%(rate)s' % vars(A)", "a.py:4"),
    ] {
        renames::leaves(("rate", "share"), &marked(&format!("{class}{rest}")), &[expected]);
    }
}

#[test]
fn a_package_that_cannot_reach_a_symbol_holds_no_doubt() {
    let sketch = "one/a.ts\nexport class A { §() {} }\nnew A().§()
--- one/package.json\n{\"name\": \"one\"}
--- two/b.ts\nexport const f = (it: any) => it.rate()
--- two/package.json\n";
    renames::leaves(("rate", "share"), &marked(&format!("{sketch}{{}}")), &[]);
    let dependent = format!(r#"{sketch}{{"dependencies": {{"one": "*"}}}}"#);
    renames::leaves(("rate", "share"), &marked(&dependent), &["two/b.ts:1"]);
}

#[test]
fn a_move_repairs_templates_settings_and_scripts() {
    repairs(
        "static/js/cart.js",
        "static/shop/cart.js",
        "--- static/«js→shop»/cart.js
--- templates/a.html
<script src=\"{% static '«js→shop»/cart.js' %}\"></script>
--- Dockerfile
COPY static/«js→shop»/cart.js /srv/
--- AGENTS.md
The cart is in `static/«js→shop»/cart.js`.
--- CHANGELOG.md
Added `static/js/cart.js`.
",
    );
    repairs(
        "k/auth.py",
        "k/login.py",
        "--- k/__init__.py\n--- k/«auth→login».py\n--- k/settings.py\nX = 'k.«auth→login».Backend'\n",
    );
}

#[test]
fn what_belongs_to_a_file_moves_with_it() {
    repairs(
        "a.test.js",
        "b.test.js",
        "--- package.json\n{}\n--- «a→b».test.js\n--- __snapshots__/«a→b».test.js.snap\n",
    );
    repairs(
        "src/main/java/k/a",
        "src/main/java/k/b",
        "--- src/main/java/k/«a→b»/A.java\npackage k.«a→b»;\nclass A {}
--- src/main/resources/k/«a→b»/a.properties\n",
    );
}

#[test]
fn a_file_that_may_be_loaded_by_its_place_is_in_doubt() {
    let next = "--- package.json\n{\"dependencies\": {\"next\": \"1\"}}\n";
    leaves(
        &[("pages/a.js", "pages/b.js")],
        &format!("{next}--- pages/«a→b».js\n"),
        &["pages/a.js:0"],
    );
    let plugin = "--- k/__init__.py\n--- k/«a→b».py\ndef run(): ...\n";
    leaves(&[("k/a.py", "k/b.py")], plugin, &["k/a.py:0"]);
    repairs("k/a.py", "k/b.py", &format!("{plugin}if __name__ == '__main__': run()\n"));
}

#[test]
fn the_path_of_a_copy_in_an_image_is_in_doubt() {
    let sketch = "--- «boot→ci/boot».sh\n--- Dockerfile
COPY «boot→ci/boot».sh ./
ENTRYPOINT [\"./boot.sh\"]\n";
    leaves(&[("boot.sh", "ci/boot.sh")], sketch, &["Dockerfile:2"]);
}

#[test]
fn a_folder_that_a_framework_searches_is_needed_by_what_it_finds_there() {
    let sketch = "--- requirements.txt\nflask\n--- k/«templates→views»/a.html
--- k/routes.py\nrender_template('a.html')\n";
    leaves(&[("k/templates", "k/views")], sketch, &["k/routes.py:1"]);
}

#[test]
fn a_bean_property_and_a_query_can_mean_java_names() {
    let getter = "--- Vet.java\nclass Vet { int «getAge→years»() { return 1; } }
--- a.html\n<p>An age\n<b th:text=\"${vet.age}\">";
    renames::leaves(("getAge", "years"), getter, &["a.html:2"]);
    let entity = "--- A.java\nclass «Pet→Kind» {}
class A { String query = \"SELECT p FROM Pet p\"; String word = \"It is a Pet\"; }";
    renames::leaves(("Pet", "Kind"), entity, &["A.java:2"]);
}

#[test]
fn a_word_that_one_rust_macro_passes_to_another_may_be_a_method() {
    for name in ["check", "rate"] {
        let sketch = format!(
            "src/lib.rs\nstruct Pot;\nimpl Pot {{ fn §(&self) {{}} }}\n\
            macro_rules! call {{ ($method:ident) => {{ Pot.$method() }} }}\n\
            macro_rules! {name} {{ () => {{ call!(rate) }} }}\n--- Cargo.toml\n[package]\nname = 'k'"
        );
        renames::leaves(("rate", "share"), &marked(&sketch), &["src/lib.rs:4"]);
    }
}

#[test]
fn a_test_replaces_a_name_in_the_module_that_imports_it() {
    let sketch = "k/a.py\ndef §(): ...\n--- k/__init__.py\n--- k/b.py\nfrom k.a import §
--- k/c.py\ndef rate(): ...\n--- test_a.py\npatch('k.b.§')\npatch('k.c.rate')";
    renames::leaves(("rate", "share"), &marked(sketch), &[]);
    let loose = "a.py\ndef §(): ...\n--- b.py\nfrom a import §\n--- test_a.py\npatch('b.rate')";
    renames::leaves(("rate", "share"), &marked(loose), &["test_a.py:1"]);
}

#[test]
fn a_variable_that_only_some_builds_have_hides_no_other() {
    let types = "a.rs\nstruct A; impl A { fn §(&self) {} }\nstruct B; impl B { fn §(&self) {} }\n";
    for body in [
        "fn go() { #[cfg(unix)] let it = A; #[cfg(windows)] let it = B; it.§(); }",
        "fn go(it: A) { #[cfg(windows)] let it = B; it.§(); }",
    ] {
        renames::leaves(("rate", "share"), &marked(&format!("{types}{body}")), &[]);
    }
}

#[test]
fn a_keyword_that_a_constructor_passes_on_is_no_attribute() {
    let sketch = "a.py\nclass A:\n    def __init__(self, size):\n        self.§ = size
class B(A):\n    def __init__(self, **rest):\n        super().__init__(**rest)\nB(rate=1).§";
    renames::leaves(("rate", "share"), &marked(sketch), &["a.py:7"]);
}

#[test]
fn a_script_can_import_a_name_or_define_a_macro() {
    let python = "k/tax.py\ndef §(): ...\n--- k/__init__.py\n--- a.py\nfrom k.tax import §
--- run.sh\necho rate\npython -c 'from k.tax import rate'";
    renames::leaves(("rate", "share"), &marked(python), &["run.sh:2"]);
    let c = "--- a.c\n#ifndef «FAST→QUICK»\n#define «FAST→QUICK» 0\n#endif\nint main(void) { return «FAST→QUICK»; }
--- Makefile\n# FAST is on.\nCFLAGS = -DFAST=1\n--- config.h.in\n#cmakedefine FAST";
    renames::leaves(("FAST", "QUICK"), c, &["Makefile:2", "config.h.in:1"]);
}

#[test]
fn a_macro_takes_its_name_whatever_that_is_parsed_as() {
    let sketch = "--- a.c\n#define «low→half» 1\nint one(void) { return «low→half»; }
int two(void) {\n#ifdef WIDE\nint low = 2;\n#endif\nreturn low; }\n--- b.c\nint low;";
    renames::leaves(("low", "half"), sketch, &["a.c:5", "a.c:7"]);
}

#[test]
fn a_file_that_includes_another_sees_its_private_names() {
    let sketch =
        "a/cli.rs\nfn §() {}\n--- build.rs\ninclude!(\"a/cli.rs\");\nfn main() { rate(); }";
    renames::leaves(("rate", "share"), &marked(sketch), &["build.rs:2"]);
}

#[test]
fn a_build_can_name_a_source_by_its_stem_or_by_a_bare_pattern() {
    let moving = |script: &str, expected: &[&str]| {
        leaves(
            &[("oven.c", "lib/kiln.c")],
            &format!("--- «oven→lib/kiln».c\n--- {script}"),
            expected,
        );
    };
    moving("Makefile\nPARTS = oven\nall: $(PARTS:%=%.o)", &["Makefile:1"]);
    moving("CMakeLists.txt\nprogram(oven)", &["CMakeLists.txt:1"]);
    moving("CMakeLists.txt\nfile(GLOB ALL *.c)", &["CMakeLists.txt:1"]);
    moving("CMakeLists.txt\nfile(GLOB_RECURSE ALL *.c)", &[]);
    moving("CMakeLists.txt\nadd_executable(oven «oven→lib/kiln».c)", &[]);
    moving(".editorconfig\n[*.c]", &[]);
}

#[test]
fn a_module_that_moves_is_no_name_of_a_template_and_leaves_its_package() {
    let template =
        "--- k/__init__.py\n--- k/«a→b».py\n--- main.py\nimport k.«a→b»\nshow('{{k.a}}')";
    leaves(&[("k/a.py", "k/b.py")], template, &["main.py:2"]);
    for call in ["import_module('.b', __package__)", "get_data(__name__, 'd')"] {
        let sketch = format!(
            "--- k/__init__.py\n--- k/s/__init__.py\n--- k/«→s/»a.py\n{call}\n--- main.py\nimport k.«→s.»a"
        );
        leaves(&[("k/a.py", "k/s/a.py")], &sketch, &["k/a.py:1"]);
    }
}

#[test]
fn a_cargo_target_goes_by_the_name_of_its_file() {
    let moving = |rest: &str, expected: &[&str]| {
        let sketch = format!(
            "--- benches/«heat→warm».rs\nfn main() {{}}\n--- Cargo.toml\n[package]\nname = 'k'\n{rest}"
        );
        leaves(&[("benches/heat.rs", "benches/warm.rs")], &sketch, expected);
    };
    moving("", &[]);
    moving("[[bench]]\nname = \"heat\"", &["Cargo.toml:4"]);
    moving("[[bench]]\nname = \"heat\"\npath = \"benches/«heat→warm».rs\"", &[]);
    moving("--- run.sh\ncargo bench --bench heat", &["run.sh:1"]);
}

#[test]
fn a_choice_in_a_pattern_and_a_folder_of_cases_are_in_doubt() {
    let choice = "--- «src→lib»/a.js\n--- main.js\nimport './«src→lib»/a.js'\n--- lint.sh\neslint '{src,test}/*.js'";
    leaves(&[("src", "lib")], choice, &["lint.sh:1"]);
    leaves(
        &[("test/cases/a.js", "test/a.js")],
        "--- test/«cases/→»a.js\n--- test/cases/b.js\n",
        &["test/cases/a.js:0"],
    );
    leaves(&[("test/cases/a.test.js", "test/a.test.js")], "--- test/«cases/→»a.test.js\n", &[]);
}

#[test]
fn a_command_in_a_block_of_restructured_text_follows_its_script() {
    let page = "--- ex/«demo→show».py\n--- a.rst\nRun it::\n\n  python ex/«demo→show».py\n
.. code-block:: shell\n\n  $ python ex/«demo→show».py\n\nIt was once ex/demo.py and no more.\n";
    repairs("ex/demo.py", "ex/show.py", page);
}

#[test]
fn a_loop_calls_the_methods_of_an_iterator() {
    let sketch = "--- a.js\nclass A {\n«next→step»() {}\n[Symbol.iterator]() { return this }\n}\n[...new A()]";
    renames::leaves(("next", "step"), sketch, &["a.js:2"]);
}
