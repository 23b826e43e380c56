//! Renames and moves in C#, C and C++.

use crate::renames::{self, renames};
use crate::repairs::{self, repairs};

#[test]
fn a_csharp_name_changes_in_parts_overrides_comments_and_its_files_name() {
    renames(
        ("Oven", "Kiln"),
        "--- §.cs
partial class § { §() {} ~§() {} }
--- §.Fire.cs
/// <see cref=\"§\"/>
partial class § {}
--- User.cs
class User { § Oven { get; } = new §(); string name = nameof(Oven); }
",
    );
    renames(
        ("Fire", "Bake"),
        "--- A.cs
interface IOven { void §(); }
class Gas : IOven { void IOven.§() {} }
class Wood : IOven { public void §() {} public void §(int at) => §(); }
class Gun { public void Fire() {} }
",
    );
    renames(
        ("AuditAttribute", "TraceAttribute"),
        "--- A.cs
class § : System.Attribute {}
--- B.cs
[«Audit→Trace»] class B {}
",
    );
}

#[test]
fn a_member_that_syntax_calls_is_in_doubt_though_it_is_called_by_name_too() {
    let sorted = "--- A.cs\nclass Shelf { public Shelf «OrderBy→Sort»(object key) => this; }\n\
        class User { Shelf Go(Shelf all) => all.«OrderBy→Sort»(1); }\n";
    renames::leaves(("OrderBy", "Sort"), sorted, &[]);
    let query =
        "--- B.cs\nclass B { object Go(Shelf all) => from pot in all orderby pot select pot; }\n";
    renames::leaves(("OrderBy", "Sort"), &format!("{sorted}{query}"), &["B.cs:1"]);
    renames::leaves(
        ("Current", "Now"),
        "--- A.cs
struct Walk { public int «Current→Now» => 1; public bool MoveNext() => «Current→Now» > 0; }
",
        &["A.cs:1"],
    );
}

#[test]
fn a_clause_is_in_doubt_however_far_its_query_began() {
    let shelf = "--- A.cs\nclass Shelf { public Shelf «Where→Keep»(object test) => this; }\n\
        class User { Shelf Go(Shelf all) => all.«Where→Keep»(1); }\n";
    let comment = "a long comment ".repeat(300);
    let query = format!(
        "--- B.cs\nclass B {{ object Go(Shelf all) => from\npot in all // {comment}\n\
        where pot select pot;\nvoid Stop<T>() where T : class {{}} }}\n"
    );
    renames::leaves(("Where", "Keep"), &format!("{shelf}{query}"), &["B.cs:3"]);
}

#[test]
fn a_new_name_that_a_system_header_takes_is_in_doubt() {
    let function = |new: &str| {
        format!(
            "--- a.c\nstatic int «peak→{new}»(void) {{ return 1; }}\nint main(void) {{ return «peak→{new}»(); }}\n"
        )
    };
    for new in ["tcdrain", "nearbyint", "pthread_peak", "EXDEV"] {
        renames::leaves(("peak", new), &function(new), &["a.c:1"]);
    }
    renames::leaves(("peak", "timer_peak"), &function("timer_peak"), &[]);

    // Only a macro takes the name of a local variable.
    let local = |new: &str| {
        format!("--- a.c\nint main(void) {{ int «peak→{new}» = 1; return «peak→{new}»; }}\n")
    };
    renames::leaves(("peak", "st_mtime"), &local("st_mtime"), &["a.c:1"]);
    renames::leaves(("peak", "index"), &local("index"), &[]);
}

#[test]
fn razor_and_xaml_give_doubts() {
    renames::leaves(
        ("Peak", "Top"),
        "--- A.cs
class Oven { public int «Peak→Top» { get; } }
--- View.razor
<p>@oven.Peak</p>
--- Window.xaml
<Label Content=\"{Binding Peak}\"/>
",
        &["View.razor:1", "Window.xaml:1"],
    );
}

#[test]
fn a_csharp_file_keeps_its_namespace_and_must_stay_in_its_project() {
    let sketch = |to: &str| {
        format!(
            "--- A/A.csproj\n<Project/>\n--- B/B.csproj\n<Project/>\n--- «A→{to}»/Oven.cs\nnamespace Kiln; class Oven {{}}\n--- A/User.cs\nnamespace Kiln; class User {{ Oven oven; }}\n"
        )
    };
    repairs("A/Oven.cs", "A/Heat/Oven.cs", &sketch("A/Heat"));
    repairs::leaves(&[("A/Oven.cs", "B/Oven.cs")], &sketch("B"), &["A/Oven.cs:0", "A/User.cs:1"]);
}

#[test]
fn a_c_name_changes_in_prototypes_twins_and_macros() {
    renames(
        ("fire", "bake"),
        "--- a.h
int §(void);
#define TWICE() (§(), §())
--- posix.c
#include \"a.h\"
int §(void) { return 1; }
--- win.c
int §(void) { return 2; }
--- other.c
static int fire(void) { return fire(); }
",
    );
    renames(
        ("Oven", "Kiln"),
        "--- a.h
class § { public: §(); ~§(); };
--- a.cc
#include \"a.h\"
§::§() {}
§::~§() {}
",
    );
}

#[test]
fn a_macro_that_can_make_or_take_a_name_is_a_doubt() {
    renames::leaves(
        ("on_fire", "on_bake"),
        "--- a.c
void «on_fire→on_bake»(void) {}
#define RUN(name) on_##name()
void go(void) { RUN(fire); }
",
        &["a.c:2"],
    );
    renames::leaves(
        ("link", "node"),
        "--- a.c
struct job { int «link→node»; };
#define OWNER(pointer, field) ((char *)pointer - offsetof(struct job, field))
void go(int *link) { OWNER(link, link); }
",
        &["a.c:3"],
    );
    renames::leaves(
        ("count", "total"),
        "--- a.c
void go(int «count→total») {
#define BUMP() count++
  BUMP();
}
",
        &["a.c:1", "a.c:2"],
    );
}

#[test]
fn a_move_repairs_includes_from_where_they_started_and_build_files() {
    repairs(
        "include/kiln/oven.h",
        "include/kiln/heat/oven.h",
        "--- include/kiln/«→heat/»oven.h
#include \"«→../»rack.h\"
--- include/kiln/rack.h
--- src/a.c
#include <kiln/«→heat/»oven.h>
",
    );
    repairs(
        "lib/oven.h",
        "src/heat/oven.h",
        "--- «lib→src/heat»/oven.h
--- lib/rack.h
--- src/a.c
#include \"«→heat/»oven.h\"
--- CMakeLists.txt
add_library(kiln src/a.c «lib→src/heat»/oven.h)
",
    );
}

#[test]
fn a_new_c_name_that_something_unseen_could_capture_is_a_doubt() {
    let sketch = |old: &str, new: &str| {
        let text = "--- a.c\nstatic int count;\n#define GET() count\nint go(int own) { return GET() + own; }\n";
        text.replace(old, &format!("«{old}→{new}»"))
    };
    renames::leaves(("count", "own"), &sketch("count", "own"), &["a.c:1"]);
    renames::leaves(("own", "count"), &sketch("own", "count"), &["a.c:3"]);
    renames::leaves(("count", "printf"), &sketch("count", "printf"), &["a.c:1"]);
    renames::leaves(("count", "total"), &sketch("count", "total"), &[]);
}

#[test]
fn a_macro_around_a_type_is_used_there() {
    renames(("API", "KILN"), "--- a.h\n#define §(type) type\n§(int) fire(void);\n");
}

#[test]
fn the_field_of_a_specialisation_is_in_doubt() {
    let sketch = "--- a.cc\ntemplate<class T> struct W { int «heat→warmth»; };\n\
        template<> struct W<int> { int heat; };\n";
    renames::leaves(("heat", "warmth"), sketch, &["a.cc:2"]);
}

#[test]
fn a_c_move_lists_what_names_a_file_with_no_include() {
    let objects = "--- «util→tools».c\n--- Makefile\napp: main.o util.o\n";
    repairs::leaves(&[("util.c", "tools.c")], objects, &["Makefile:1"]);
    let computed = "a.c\n#define CFG \"cfg.h\"\n#include CFG\n#if __has_include(<cfg.h>)\n#endif\n";
    let header = format!("--- «→x/»cfg.h\n--- {computed}");
    repairs::leaves(&[("cfg.h", "x/cfg.h")], &header, &["a.c:1", "a.c:3"]);
    repairs::leaves(&[("a.c", "x/a.c")], &format!("--- cfg.h\n--- «→x/»{computed}"), &["a.c:0"]);
}

#[test]
fn the_path_of_a_resource_file_is_a_part_of_its_name() {
    let sketch = "--- A.csproj\n<Project/>\n--- «→Text/»Words.resx\n<root/>\n";
    repairs::leaves(&[("Words.resx", "Text/Words.resx")], sketch, &["Words.resx:0"]);
}
