cases! {
    modules_are_files_or_folders:
        [
            "Cargo.toml" = "[package]\nname = 'shop'\n",
            "src/lib.rs" = "mod cart;\npub(crate) mod pay;\nmod gone;",
            "src/cart.rs" = "mod line;",
            "src/cart/line.rs" = "",
            "src/pay/mod.rs" = "mod r#type;",
            "src/pay/type.rs" = "",
        ]
        => [
            "src/cart.rs -> src/cart/line.rs",
            "src/lib.rs -> src/cart.rs",
            "src/lib.rs -> src/pay/mod.rs",
            "src/lib.rs: missing",
            "src/pay/mod.rs -> src/pay/type.rs",
        ];

    a_file_beside_a_folder_of_its_name_is_ambiguous:
        ["main.rs" = "mod a;", "a.rs" = "", "a/mod.rs" = ""] => ["main.rs: ambiguous"];

    a_path_leads_to_its_most_specific_module:
        [
            "src/lib.rs" = "mod a; mod b; mod c;",
            "src/a.rs" = "use crate::{b::{self, deep::Item as I}, Top};",
            "src/b.rs" = "pub mod deep; use self::deep::*;",
            "src/b/deep.rs" = "fn f() { super::super::c::run::<u8>(); }",
            "src/c.rs" = "use crate::b; fn run() { b::deep::f() }",
        ]
        => [
            "src/a.rs -> src/b.rs",
            "src/a.rs -> src/b/deep.rs",
            "src/a.rs -> src/lib.rs",
            "src/b.rs -> src/b/deep.rs",
            "src/b/deep.rs -> src/c.rs",
            "src/c.rs -> src/b.rs",
            "src/c.rs -> src/b/deep.rs",
            "src/lib.rs -> src/a.rs",
            "src/lib.rs -> src/b.rs",
            "src/lib.rs -> src/c.rs",
        ];

    super_in_an_inline_module_is_the_file_itself:
        [
            "lib.rs" = "mod a; mod b; mod x { pub mod y; }",
            "a.rs" = "mod tests { use super::*; use super::super::b::B; }",
            "b.rs" = "use crate::x::y::Y;",
            "x/y.rs" = "use super::super::a;",
        ]
        => ["a.rs -> b.rs", "b.rs -> x/y.rs", "lib.rs -> a.rs", "lib.rs -> b.rs", "lib.rs -> x/y.rs", "x/y.rs -> a.rs"];

    an_undeclared_file_is_no_module:
        ["lib.rs" = "mod a; fn b() {}", "a.rs" = "use crate::b;", "b.rs" = "use super::a;"]
        => ["a.rs -> lib.rs", "lib.rs -> a.rs"];

    each_crate_of_a_package_has_its_own_root:
        [
            "Cargo.toml" = "[package]\nname = 'my-shop'\nedition = '2024'\n",
            "src/lib.rs" = "pub mod cart;",
            "src/cart.rs" = "use crate::Error;",
            "src/main.rs" = "mod cli; use my_shop::cart::Cart;",
            "src/cli.rs" = "use crate::Options;",
            "tests/buy.rs" = "mod common;",
            "tests/common/mod.rs" = "use crate::helper;",
        ]
        => [
            "src/cart.rs -> src/lib.rs",
            "src/cli.rs -> src/main.rs",
            "src/lib.rs -> src/cart.rs",
            "src/main.rs -> src/cart.rs",
            "src/main.rs -> src/cli.rs",
            "tests/buy.rs -> tests/common/mod.rs",
            "tests/common/mod.rs -> tests/buy.rs",
        ];

    workspace_crates_by_path_inheritance_and_rename:
        [
            "Cargo.toml" = "\u{feff}[workspace]\r\n[workspace.dependencies]\r\nthe-core = { path = 'core' }\r\n",
            "core/Cargo.toml" = "[package]\nname = 'the-core'\n",
            "core/src/lib.rs" = "pub mod ids;",
            "core/src/ids.rs" = "",
            "util/Cargo.toml" = "[package]\nname = 'util'\n[lib]\npath = 'all.rs'\n",
            "util/all.rs" = "use the_core::ids;",
            "app/Cargo.toml" = "[dependencies]\nthe-core.workspace = true\nserde = '1'\n[target.'cfg(unix)'.dev-dependencies.tools]\npackage = 'util'\npath = '../util'\n",
            "app/src/main.rs" = "use the_core::ids::Id; use serde::Serialize; fn main() { ::tools::run() }",
        ]
        => ["app/src/main.rs -> core/src/ids.rs", "app/src/main.rs -> util/all.rs", "core/src/lib.rs -> core/src/ids.rs"];

    path_attributes_and_every_cfg:
        [
            "lib.rs" = "#[cfg_attr(unix, path = \"os/unix.rs\")]\n#[cfg_attr(windows, path = \"os/win.rs\")]\npub mod os;\nmod a;",
            "a.rs" = "use crate::os::open;",
            "os/unix.rs" = "mod fd;",
            "os/fd.rs" = "",
            "os/win.rs" = "#[path = \"../lib.rs\"] mod again;",
        ]
        => [
            "a.rs -> os/unix.rs",
            "a.rs -> os/win.rs",
            "lib.rs -> a.rs",
            "lib.rs -> os/unix.rs",
            "lib.rs -> os/win.rs",
            "os/unix.rs -> os/fd.rs",
            "os/win.rs -> lib.rs",
        ];

    a_conditional_path_leaves_the_usual_file_too:
        ["lib.rs" = "#[cfg_attr(windows, path = \"w.rs\")] mod sys;", "w.rs" = "", "sys.rs" = ""]
        => ["lib.rs -> sys.rs", "lib.rs -> w.rs"];

    a_glob_brings_modules_into_scope:
        ["Cargo.toml" = "package.edition = '2021'", "src/lib.rs" = "mod a; mod c;", "src/a.rs" = "", "src/c.rs" = "use super::*; fn g() { a::f() }"]
        => ["src/c.rs -> src/a.rs", "src/c.rs -> src/lib.rs", "src/lib.rs -> src/a.rs", "src/lib.rs -> src/c.rs"];

    an_included_file_misses_no_module:
        ["lib.rs" = "include!(\"inc.rs\");", "inc.rs" = "mod v;", "v.rs" = ""] => [];

    comments_literals_and_macro_definitions_hold_no_module:
        [
            "lib.rs" = "/* /* */ mod x; */ // mod x;\nmacro_rules! m { () => { mod x; } }\nconst Q: char = '\"'; const R: &str = r#\"\" mod x;\"#;\nfn f<'a>(_: &'a str) { \"\\\" mod x;\"; '\\''; } mod a;",
            "a.rs" = "",
        ]
        => ["lib.rs -> a.rs"];

    a_half_typed_item_hides_nothing:
        ["lib.rs" = "use a::{b, \nmod a;\n#[derive(\nmod b;\nfn f() { \"\nmod c;", "a.rs" = "", "b.rs" = "", "c.rs" = ""]
        => ["lib.rs -> a.rs", "lib.rs -> b.rs", "lib.rs -> c.rs"];

    a_bare_path_starts_at_the_root_only_in_2015:
        [
            "old/Cargo.toml" = "[package]\nname = 'old'\n",
            "old/src/lib.rs" = "mod a; mod log;",
            "old/src/a.rs" = "use log::Level;",
            "old/src/log.rs" = "",
            "new/Cargo.toml" = "[package]\nname = 'new'\nedition.workspace = true\n",
            "new/src/lib.rs" = "mod a; mod log;",
            "new/src/a.rs" = "use log::Level;",
            "new/src/log.rs" = "",
        ]
        => [
            "new/src/lib.rs -> new/src/a.rs",
            "new/src/lib.rs -> new/src/log.rs",
            "old/src/a.rs -> old/src/log.rs",
            "old/src/lib.rs -> old/src/a.rs",
            "old/src/lib.rs -> old/src/log.rs",
        ];
}
