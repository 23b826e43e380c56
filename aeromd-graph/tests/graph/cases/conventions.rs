cases! {
    github_takes_any_name_and_a_trailing_id:
        [
            "a.md" = "[x](#config) [y](#go) [z](#set-up-go)\n\n<h3 name=\"config\">\nHow?\n</h3>\n\n## Set up {#go}",
        ]
        => [];

    a_label_with_no_definition:
        ["a.md" = "[the guide][guide] and [Other][], but not a[i][j], [1][2] or `[a b c][d e f]`"]
        => ["a.md: undefined-label", "a.md: undefined-label"];

    lines_past_the_end:
        ["a.md" = "[x](b.py#L2) [y](b.py#L3-L9) [z](c.txt#L999)", "b.py" = "a\nb\n", "c.txt" = ""]
        => ["a.md -> b.py", "a.md: missing-anchor", "a.md: missing-anchor"];

    the_repositorys_own_pages:
        [
            "a.md" = "[i](../../issues/1) [o](../../other.md)",
            "d/b.md" = "[w](../../../wiki) [i](../issues)",
        ]
        => ["a.md: outside", "d/b.md: missing"];

    a_wiki_heading_with_spaces_for_punctuation:
        ["a.md" = "[[b#Cone 6 5 notes]] [[b#Wet dry]]", "b.md" = "## Cone 6.5 notes\n## Wet/dry"]
        => ["a.md -> b.md"];

    links_in_and_to_mdx_and_restructuredtext:
        [
            "a.mdx" = "import P from './p.mdx'\n\n[b](b.rst#fire) [p](#part) [g](gone.md)",
            "b.rst" = "Fire\n====\n`a <a.mdx>`_ :doc:`x`",
            "p.mdx" = "# Part",
        ]
        => [
            "a.mdx -> b.rst",
            "a.mdx -> p.mdx",
            "a.mdx: missing",
            "b.rst -> a.mdx",
            "b.rst: unchecked",
        ];

    a_file_for_each_platform:
        [
            "package.json" = "{\"dependencies\": {\"react-native\": \"1\"}}",
            "a.ts" = "import './D'",
            "D.ios.ts" = "",
            "D.android.ts" = "",
        ]
        => ["a.ts -> D.android.ts", "a.ts -> D.ios.ts"];

    a_component_without_its_extension:
        ["a.js" = "import './App'", "App.vue" = "<script>import './b'</script>", "b.ts" = ""]
        => ["App.vue -> b.ts", "a.js -> App.vue"];

    urls_globs_mocks_and_reference_comments:
        [
            "a.ts" = "/// <reference path=\"t.d.ts\" />\nnew URL('./w.js', import.meta.url); new URL('./out.txt', import.meta.url); new URL('./gone.js', import.meta.url)\nimport.meta.glob(['./p/*.ts', '!**/no.ts']); vi.mock('./m'); jest.mock('./virtual', () => 1)",
            "t.d.ts" = "",
            "w.ts" = "",
            "p/x.ts" = "",
            "p/no.ts" = "",
            "m.ts" = "",
        ]
        => [
            "a.ts -> m.ts",
            "a.ts -> p/x.ts",
            "a.ts -> t.d.ts",
            "a.ts -> w.ts",
            "a.ts: missing",
            "a.ts: unchecked",
        ];

    aliases_of_bundlers_and_test_runners:
        [
            "vite.config.ts" = "export default defineConfig(() => ({ resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)), react: 'preact' } } }))",
            "webpack.config.js" = "module.exports = { resolve: { alias: { W$: path.resolve(__dirname, 'src', 'w.js') } } }",
            "package.json" = "{\"jest\": {\"moduleNameMapper\": {\"^~/(.*)$\": \"<rootDir>/src/$1\"}}}",
            "a.ts" = "import '@/v'; import 'W'; import '~/j'; import 'react'; import '@scope/x'; import '@/gone'",
            "src/v.ts" = "",
            "src/w.js" = "",
            "src/j.ts" = "",
        ]
        => ["a.ts -> src/j.ts", "a.ts -> src/v.ts", "a.ts -> src/w.js", "a.ts: missing"];

    aliases_of_frameworks_and_of_the_workspace:
        [
            "aeromd.toml" = "aliases.lib = 'x'",
            "s/svelte.config.js" = "",
            "s/a.svelte" = "<script>import '$lib/b'; import 'lib/e'; import './$types'</script>",
            "s/src/lib/b.ts" = "",
            "n/nuxt.config.ts" = "",
            "n/app/c.ts" = "import '~/d'",
            "n/app/d.vue" = "",
            "x/e.ts" = "",
        ]
        => [
            "n/app/c.ts -> n/app/d.vue",
            "s/a.svelte -> s/src/lib/b.ts",
            "s/a.svelte -> x/e.ts",
            "s/a.svelte: unchecked",
        ];

    a_dependency_under_another_name:
        [
            "package.json" = "{\"workspaces\": [\"*\"], \"dependencies\": {\"x\": \"workspace:b@*\", \"c\": \"npm:other@1\"}}",
            "a.js" = "import 'x'; import 'c'",
            "b/package.json" = "{\"name\": \"b\"}",
            "b/index.js" = "",
            "c/package.json" = "{\"name\": \"c\"}",
            "c/index.js" = "",
        ]
        => ["a.js -> b/index.js"];

    an_npm_alias_is_a_member_unless_it_asks_for_a_version:
        [
            "package.json" = "{\"workspaces\": [\"*\"], \"dependencies\": {\"@x/b\": \"npm:@x/b\", \"old\": \"npm:c@1\"}}",
            "a.js" = "import '@x/b'; import 'old'",
            "b/package.json" = "{\"name\": \"@x/b\"}",
            "b/index.js" = "",
            "c/package.json" = "{\"name\": \"c\"}",
            "c/index.js" = "",
        ]
        => ["a.js -> b/index.js"];

    null_unsets_inherited_paths:
        [
            "base.json" = "{\"compilerOptions\": {\"paths\": {\"x\": [\"./b.ts\"]}}}",
            "tsconfig.json" = "{\"extends\": \"./base.json\", \"compilerOptions\": {\"paths\": null}}",
            "a.ts" = "import 'x'",
            "b.ts" = "",
        ]
        => [];

    ignored_code_that_is_not_built_yet:
        [
            ".gitignore" = "gen\n*.js\n_version.py",
            "a.ts" = "import './gen/client'; import './gone.js'",
            "k/__init__.py" = "from ._version import v",
        ]
        => ["a.ts: missing", "a.ts: unchecked", "k/__init__.py: unchecked"];

    source_roots_that_a_project_names:
        [
            "pyproject.toml" = "[tool.pytest.ini_options]\npythonpath = ['app']",
            "setup.cfg" = "[options]\npackage_dir =\n    =lib",
            "aeromd.toml" = "source-roots = ['x']",
            "t/a.py" = "import b, c, d",
            "app/b.py" = "",
            "lib/c.py" = "",
            "x/d.py" = "",
        ]
        => ["t/a.py -> app/b.py", "t/a.py -> lib/c.py", "t/a.py -> x/d.py"];

    a_module_that_its_own_package_lacks:
        [
            "k/__init__.py" = "",
            "k/a.py" = "from k.gone import x\nimport k.lost, other.x\ntry:\n    import k.maybe\nexcept ImportError:\n    pass\ntry:\n    import k.needed\nfinally:\n    pass",
            "t/requests/__init__.py" = "",
            "t/b.py" = "import requests.adapters",
        ]
        => ["k/a.py: missing", "k/a.py: missing", "k/a.py: missing", "k/a.py: unchecked"];

    a_module_that_is_compiled_or_made_at_run_time:
        [
            "k/__init__.py" = "import k._fast, k.six.moves",
            "k/_fast.c" = "",
            "k/six.py" = "sys.modules[name] = m",
        ]
        => ["k/__init__.py: unchecked", "k/__init__.py: unchecked"];

    a_module_that_only_reads_the_loaded_modules_makes_none:
        ["k/__init__.py" = "import k.a.gone", "k/a.py" = "m = sys.modules[name]\nsys.modules[n] == m"]
        => ["k/__init__.py: missing"];

    a_bundle_requires_its_own_parts:
        ["a.js" = "({1:[function(require,module,exports){ require('./part') },{}]})"]
        => [];

    an_entry_that_is_not_built_yet:
        [
            "package.json" = r#"{"workspaces": ["p"]}"#,
            "p/package.json" = r#"{"name": "p", "exports": {".": "./dist/a.js", "./*": "./dist/*.js"}}"#,
            "a.js" = "import 'p'; import 'p/gone'",
        ]
        => ["a.js: missing", "a.js: unchecked"];

    a_package_beats_the_stub_beside_it:
        ["a.py" = "import b", "b.pyi" = "", "b/__init__.py" = ""]
        => ["a.py -> b/__init__.py"];
}
