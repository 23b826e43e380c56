//! Manifests that say where code is in a less usual way.

cases! {
    node_takes_its_own_condition_and_commonjs_takes_require:
        [
            "package.json" = r##"{"imports": {"#a": {"node": "./n.ts", "default": "./d.ts"}, "#b": {"import": "./d.ts", "require": "./r.ts"}}}"##,
            "tsconfig.json" = r#"{"compilerOptions": {"module": "nodenext"}}"#,
            "a.ts" = "import '#a'\nimport '#b'",
            "d.ts" = "",
            "n.ts" = "",
            "r.ts" = "",
        ]
        => ["a.ts -> n.ts", "a.ts -> r.ts"];

    a_dependency_can_be_a_folder:
        [
            "package.json" = r#"{"dependencies": {"tax": "file:./lib/t"}}"#,
            "a.js" = "require('tax')",
            "lib/t/index.js" = "",
            "lib/t/package.json" = "{}",
        ]
        => ["a.js -> lib/t/index.js"];

    a_tsconfig_is_found_through_exports:
        [
            "package.json" = r#"{"workspaces": ["base"]}"#,
            "base/package.json" = r#"{"name": "base", "exports": {"./web": "./w.json"}}"#,
            "base/w.json" = r#"{"compilerOptions": {"paths": {"b": ["../b.ts"]}}}"#,
            "tsconfig.json" = r#"{"extends": "base/web"}"#,
            "a.ts" = "import 'b'",
            "b.ts" = "",
        ]
        => ["a.ts -> b.ts"];

    a_package_that_is_not_built_yet_is_unchecked:
        ["package.json" = r#"{"main": "out/a.js"}"#, ".gitignore" = "out", "test/a.js" = "require('..')"]
        => ["test/a.js: unchecked"];

    setuptools_can_give_a_package_another_folder:
        [
            "pyproject.toml" = "[tool.setuptools.package-dir]\nshop = 'code'",
            "code/__init__.py" = "",
            "code/tax.py" = "",
            "t/a.py" = "import shop.tax",
        ]
        => ["t/a.py -> code/tax.py"];

    setup_py_and_pytest_toml_name_source_roots:
        [
            "setup.py" = "setup(package_dir={'': 'code'})",
            "pytest.toml" = "[pytest]\npythonpath = ['help']",
            "code/tax.py" = "",
            "help/fakes.py" = "",
            "t/a.py" = "import tax, fakes",
        ]
        => ["t/a.py -> code/tax.py", "t/a.py -> help/fakes.py"];

    a_crate_can_name_its_workspace:
        [
            "all/Cargo.toml" = "[workspace.dependencies]\ntax = { path = '../tax' }",
            "shop/Cargo.toml" = "[package]\nname = 'shop'\nworkspace = '../all'\n[dependencies]\ntax.workspace = true",
            "shop/src/lib.rs" = "use tax::rate;\n#[path = \"other\"] mod a { mod b; }",
            "shop/src/other/b.rs" = "",
            "tax/Cargo.toml" = "[package]\nname = 'tax'",
            "tax/src/lib.rs" = "",
        ]
        => ["shop/src/lib.rs -> shop/src/other/b.rs", "shop/src/lib.rs -> tax/src/lib.rs"];

    go_builds_no_file_that_is_ignored:
        [
            "go.mod" = "module k\nignore ./old",
            "_a.go" = "package k\nimport \"k/gone\"",
            "old/a.go" = "package a\nimport \"k/gone\"",
        ]
        => ["_a.go: unchecked", "old/a.go: unchecked"];
}
