cases! {
    import_re_export_require_and_dynamic_import:
        [
            "m.js" = "import a from './a';\nexport * from './b.js';\nconst c = require('./c');\nimport('./d.js');\nimport './e';\nimport(name);\n",
            "a.js" = "",
            "b.js" = "",
            "c.js" = "",
            "d.js" = "",
            "e.js" = "",
        ]
        => ["m.js -> a.js", "m.js -> b.js", "m.js -> c.js", "m.js -> d.js", "m.js -> e.js"];

    emitted_extensions_point_at_typescript_sources:
        [
            "m.ts" = "import './a.js';\nimport './b.mjs';\nimport './c.cjs';\nimport './d.js';\n",
            "a.ts" = "",
            "b.mts" = "",
            "c.cts" = "",
            "d.tsx" = "",
        ]
        => ["m.ts -> a.ts", "m.ts -> b.mts", "m.ts -> c.cts", "m.ts -> d.tsx"];

    a_folders_index_a_file_beats_it:
        [
            "boot.js" = "import './kit';\nimport './u';\n",
            "kit/index.ts" = "",
            "u.js" = "",
            "u/index.js" = "",
        ]
        => ["boot.js -> kit/index.ts", "boot.js -> u.js"];

    an_implementation_beats_its_declaration_file:
        ["m.ts" = "import './a';\nimport './b';\n", "a.js" = "", "a.d.ts" = "", "b.d.ts" = ""]
        => ["m.ts -> a.js", "m.ts -> b.d.ts"];

    packages_and_built_ins_make_no_edge_and_no_problem:
        ["m.js" = "import 'react';\nimport 'node:fs';\n", "react.js" = ""]
        => [];

    a_missing_relative_module_is_reported_json_is_a_target_and_no_node:
        ["m.js" = "import './gone';\nrequire('./d.json');\n", "d.json" = "{}"]
        => ["m.js: missing"];

    type_only_forms:
        [
            "m.ts" = "import type {A} from './a';\nexport type * as n from './b';\ntype C = import('./c').T<string>;\nexport import d = require('./d');\n",
            "a.ts" = "",
            "b.ts" = "",
            "c.ts" = "",
            "d.ts" = "",
        ]
        => ["m.ts -> a.ts", "m.ts -> b.ts", "m.ts -> c.ts", "m.ts -> d.ts"];

    a_re_export_with_attributes:
        [
            "m.ts" = "export {default as a} from './a.js' with {type: 'x'};\nimport './b';\n",
            "a.ts" = "",
            "b.ts" = "",
        ]
        => ["m.ts -> a.ts", "m.ts -> b.ts"];

    templates_comments_and_a_regular_expression:
        [
            "m.js" = "// import './no'\nconst t = `\nimport x from './no'\n${require('./a')}`;\nif (t) /`/.test(t);\nrequire('./b');\n",
            "no.js" = "",
            "a.js" = "",
            "b.js" = "",
        ]
        => ["m.js -> a.js", "m.js -> b.js"];

    jsx_text_is_not_code:
        [
            "m.tsx" = "const a = <p>import x from \"./no\"</p>;\nconst b = <p>don't use src/*.ts {import('./a')}</p>;\nconst c = import('./b');\n",
            "no.ts" = "",
            "a.ts" = "",
            "b.ts" = "",
        ]
        => ["m.tsx -> a.ts", "m.tsx -> b.ts"];

    a_jsdoc_import:
        [
            "a.js" = "/** @import {Shape} from './shape.js' */\n/** @type {import('./box.js').Box} */\nlet x;\n",
            "shape.ts" = "",
            "box.ts" = "",
        ]
        => ["a.js -> box.ts", "a.js -> shape.ts"];

    tsconfig_paths_through_extends_with_comments:
        [
            "base.json" = "{ // shared\n\"compilerOptions\": {\"baseUrl\": \".\", \"paths\": {\"@ui/*\": [\"src/ui/*\"]},}}",
            "tsconfig.json" = "{\"extends\": \"./base.json\"}",
            "src/main.ts" = "import '@ui/btn';\nimport 'src/date';\n",
            "src/ui/btn.ts" = "",
            "src/date.ts" = "",
        ]
        => ["src/main.ts -> src/date.ts", "src/main.ts -> src/ui/btn.ts"];

    a_workspace_package_with_nothing_installed:
        [
            "package.json" = "{\"workspaces\": [\"packages/*\"]}",
            "packages/app/package.json" = "{\"name\": \"app\"}",
            "packages/app/main.ts" = "import '@w/lib';\n",
            "packages/lib/package.json" = "{\"name\": \"@w/lib\", \"exports\": {\".\": \"./src/index.ts\"}}",
            "packages/lib/src/index.ts" = "",
        ]
        => ["packages/app/main.ts -> packages/lib/src/index.ts"];

    a_half_typed_file_keeps_its_imports:
        [
            "m.ts" = "import './a';\nfunction f( {\nconst x = ;\nimport b from './b';\n",
            "a.ts" = "",
            "b.ts" = "",
        ]
        => ["m.ts -> a.ts", "m.ts -> b.ts"];

    a_folder_with_a_manifest:
        [
            "m.js" = "require('./p');\nrequire('./q/');\n",
            "p/package.json" = "{\"main\": \"lib/x\", \"types\": \"x.d.ts\"}",
            "p/lib/x.js" = "",
            "p/x.d.ts" = "",
            "q.js" = "",
            "q/index.js" = "require('..')",
            "index.js" = "",
        ]
        => ["m.js -> p/lib/x.js", "m.js -> q/index.js", "q/index.js -> index.js"];

    assets_queries_and_json_without_its_extension:
        [
            "m.js" = "import './a.css';\nimport './w?worker';\nrequire('./d');\nimport '../up';\n",
            "a.css" = "",
            "w.ts" = "",
            "d.json" = "{}",
        ]
        => ["m.js -> w.ts", "m.js: outside"];

    a_broken_alias_is_missing_unless_it_is_a_dependency:
        [
            "tsconfig.json" = "{\"compilerOptions\": {\"paths\": {\"@a/*\": [\"./src/*\"], \"@a/x/*\": [\"./x/*\"]}}}",
            "package.json" = "{\"dependencies\": {\"@a/dep\": \"1\"}}",
            "m.ts" = "import '@a/x/y';\nimport '@a/gone';\nimport '@a/dep';\n",
            "x/y.ts" = "",
            "src/x/y.ts" = "",
        ]
        => ["m.ts -> x/y.ts", "m.ts: missing"];

    the_referenced_project_that_includes_the_file_decides:
        [
            "tsconfig.json" = "{\"files\": [], \"references\": [{\"path\": \"./node.json\"}, {\"path\": \"./app.json\"}]}",
            "node.json" = "{\"include\": [\"*.ts\"], \"compilerOptions\": {\"paths\": {\"~\": [\"./n.ts\"]}}}",
            "app.json" = "{\"include\": [\"src\"], \"compilerOptions\": {\"paths\": {\"~\": [\"./a.ts\"]}}}",
            "vite.ts" = "import '~'",
            "src/m.ts" = "import '~'",
            "n.ts" = "",
            "a.ts" = "",
        ]
        => ["src/m.ts -> a.ts", "vite.ts -> n.ts"];

    extends_takes_a_list_a_workspace_package_and_configdir_and_survives_a_cycle:
        [
            "package.json" = "{\"workspaces\": [\"*\"]}",
            "cfg/package.json" = "{\"name\": \"@w/cfg\"}",
            "cfg/base.json" = "{\"extends\": \"../app/tsconfig\", \"compilerOptions\": {\"paths\": {\"~/*\": [\"${configDir}/src/*\"]}}}",
            "old.json" = "{\"compilerOptions\": {\"paths\": {}}}",
            "app/tsconfig.json" = "{\"extends\": [\"../old\", \"@w/cfg/base.json\"]}",
            "app/m.ts" = "import '~/a'",
            "app/src/a.ts" = "",
        ]
        => ["app/m.ts -> app/src/a.ts"];

    jsconfig_and_rootdirs:
        [
            "jsconfig.json" = "{\"compilerOptions\": {\"baseUrl\": \"src\", \"rootDirs\": [\"src\", \"gen\"]}}",
            "src/m.js" = "import 'a';\nimport './b';\n",
            "src/a.js" = "",
            "gen/b.js" = "",
        ]
        => ["src/m.js -> gen/b.js", "src/m.js -> src/a.js"];

    in_node10_a_dependency_beats_its_javascript_namesake_under_base_url:
        [
            "package.json" = "{\"dependencies\": {\"store\": \"1\", \"dates\": \"1\"}}",
            "tsconfig.json" = "{\"compilerOptions\": {\"baseUrl\": \".\", \"moduleResolution\": \"Node\"}}",
            "new/tsconfig.json" = "{\"extends\": \"../tsconfig.json\", \"compilerOptions\": {\"moduleResolution\": \"bundler\"}}",
            "new/m.js" = "import 'store'",
            "m.js" = "import 'store'; import 'store/actions'; import 'dates'; import 'own'",
            "store.jsx" = "",
            "store/actions.js" = "",
            "dates.ts" = "",
            "own.js" = "",
        ]
        => ["m.js -> dates.ts", "m.js -> own.js", "m.js -> store/actions.js", "new/m.js -> store.jsx"];

    conditions_patterns_and_hidden_exports:
        [
            "pnpm-workspace.yaml" = "packages:\n  - 'p/**'\n  - '!p/old'\n",
            "p/old/package.json" = "{\"name\": \"l\"}",
            "p/l/package.json" = "{\"name\": \"l\", \"exports\": {\".\": {\"types\": \"./t.d.ts\", \"require\": \"./c.cjs\", \"import\": \"./e.mjs\"}, \"./*\": \"./src/*.js\", \"./no\": null}}",
            "p/l/t.d.ts" = "",
            "p/l/c.cjs" = "",
            "p/l/e.mjs" = "",
            "p/l/src/a.ts" = "",
            "p/l/src/no.ts" = "",
            "a.js" = "require('l')",
            "b.js" = "import 'l';\nimport 'l/a';\nimport 'l/no';\n",
        ]
        => ["a.js -> p/l/c.cjs", "b.js -> p/l/e.mjs", "b.js -> p/l/src/a.ts", "b.js: missing"];

    an_unbuilt_entry_leads_to_its_source:
        [
            "package.json" = "{\"workspaces\": {\"packages\": [\"l\"]}}",
            "l/package.json" = "{\"name\": \"l\", \"main\": \"o/x.js\"}",
            "l/tsconfig.json" = "{\"compilerOptions\": {\"outDir\": \"o\", \"rootDir\": \"code\"}}",
            "l/code/x.ts" = "",
            "m.ts" = "import 'l'",
        ]
        => ["m.ts -> l/code/x.ts"];

    a_package_imports_its_aliases_and_itself:
        [
            "package.json" = "{\"name\": \"me\", \"exports\": \"./i.js\", \"imports\": {\"#u/*\": \"./u/*.js\"}}",
            "m.js" = "import '#u/a';\nimport 'me';\nimport '#app';\n",
            "u/a.js" = "",
            "i.js" = "",
        ]
        => ["m.js -> i.js", "m.js -> u/a.js"];

    a_member_does_not_capture_a_built_in:
        [
            "package.json" = "{\"workspaces\": [\"*\"]}",
            "util/package.json" = "{\"name\": \"util\"}",
            "util/index.js" = "",
            "m.js" = "require('util'); require('util/types')",
        ]
        => [];

    an_alias_that_fits_is_final_and_keeps_its_extension:
        [
            "tsconfig.json" = "{\"compilerOptions\": {\"baseUrl\": \".\", \"paths\": {\"l/*\": [\"o/*\"], \"x\": [\"a.js\"]}}}",
            "m.ts" = "import 'l/a'; import 'x'",
            "l/a.ts" = "",
            "a.js" = "",
            "a.ts" = "",
        ]
        => ["m.ts -> a.js", "m.ts: missing"];

    backslashes_no_break_spaces_and_declared_assets:
        [
            "m.ts" = "import\u{a0}'.\\\\d\\\\a'; import './q.css'",
            "d/a.ts" = "",
            "q.d.css.ts" = "",
        ]
        => ["m.ts -> d/a.ts", "m.ts -> q.d.css.ts"];
}
