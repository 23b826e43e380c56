cases! {
    mkdocs_reads_admonitions_and_tabs_but_not_code:
        [
            "mkdocs.yml" = "markdown_extensions: [admonition, attr_list, pymdownx.snippets]\n",
            "docs/a.md" = "!!! tip \"[t](t.md)\"\n\n    [b](b.md)\n\n    === \"One\"\n\n        [g](gone.md)\n\n        ```\n        [no](no.md)\n        ```\n\ntext\n\n    [no](no.md)\n\n<div markdown>\n[c](c.md)\n</div>",
            "docs/b.md" = "",
            "docs/c.md" = "",
            "docs/t.md" = "",
        ]
        => [
            "docs/a.md -> docs/b.md",
            "docs/a.md -> docs/c.md",
            "docs/a.md -> docs/t.md",
            "docs/a.md: missing",
        ];

    mkdocs_routes_start_one_level_down:
        [
            "mkdocs.yml" = "docs_dir: d",
            "d/a.md" = "[b](../b/#cafe-clay) [i](/i.png) <img src='../i.png'>",
            "d/b.md" = "# Café & clay\n[c](c.html) [c](/c.md) [c](c)",
            "d/c.md" = "",
            "d/i.png" = "",
        ]
        => [
            "d/a.md -> d/b.md",
            "d/b.md -> d/c.md",
            "d/b.md: inexact",
            "d/b.md: inexact",
            "d/b.md: missing",
        ];

    an_explicit_id_replaces_the_slug:
        [
            "mkdocs.yml" = "markdown_extensions: [admonition, attr_list, pymdownx.snippets]\n",
            "docs/a.md" = "## Set up { #go }\n## Dup\n## Dup\n[](){#here} [x](#go) [y](#dup_1) [h](#here)",
            "docs/b.md" = "[z](a.md#set-up) [c](a.md#Go)",
        ]
        => ["docs/b.md -> docs/a.md", "docs/b.md: missing-anchor", "docs/b.md: missing-anchor"];

    a_readme_beside_a_site_keeps_githubs_rules:
        [
            "mkdocs.yml" = "",
            "README.md" = "[a](docs/a.md#café--clay) [a](docs/a.md#cafe-clay) [b](/i.png)",
            "docs/a.md" = "# Café & clay\n[r](../README.md)",
            "docs/i.png" = "",
        ]
        => [
            "README.md -> docs/a.md",
            "README.md: missing",
            "README.md: missing-anchor",
            "docs/a.md -> README.md",
            "docs/a.md: inexact",
        ];

    navigation_is_read_through_yaml_tags:
        [
            "mkdocs.yml" = "site_url: !ENV [URL, 'https://a.org']\nx: !!python/name:a.b\ny: !!python/object/apply:a.b {k: 1}\ndocs_dir: !ENV [D, d]\nnav:\n- a.md\n- 'A: b': \"b.md\" # c.md\n- Part:\n  - Gone: gone.md\n  - Web: https://a.org\nextra:\n- no.md",
            "d/a.md" = "",
            "d/b.md" = "",
        ]
        => ["mkdocs.yml -> d/a.md", "mkdocs.yml -> d/b.md", "mkdocs.yml: missing"];

    zensical_navigation:
        [
            "zensical.toml" = "[project]\nnav = [\n  \"a.md\",\n  { \"Gone\" = \"gone.md\" },\n]\nsite_name = \"no.md\"",
            "docs/a.md" = "",
        ]
        => ["zensical.toml -> docs/a.md", "zensical.toml: missing"];

    an_included_file_lends_its_anchors_and_borrows_its_place:
        [
            "mkdocs.yml" = "markdown_extensions: [admonition, attr_list, pymdownx.snippets]\n",
            "docs/a.md" = "# Own\n--8<-- \"parts/p.md\"\n```\n--8<-- \"x.py:1:2\"\n```\n;--8<-- \"no.md\"\n--8<--\ngone.md\n--8<--",
            "docs/b.md" = "[p](a.md#part)",
            "parts/p.md" = "# Part\n[b](./b.md) [o](#own)",
            "x.py" = "",
        ]
        => [
            "docs/a.md -> parts/p.md",
            "docs/a.md -> x.py",
            "docs/a.md: missing",
            "docs/b.md -> docs/a.md",
            "parts/p.md -> docs/b.md",
        ];

    an_include_loop:
        [
            "book.toml" = "",
            "src/a.md" = "{{#include b.md}}",
            "src/b.md" = "{{#include a.md}} {{#include b.md:1}}",
        ]
        => [
            "src/a.md -> src/b.md",
            "src/a.md: include-loop",
            "src/b.md -> src/a.md",
            "src/b.md: include-loop",
        ];

    a_translation_falls_back:
        [
            "en/mkdocs.yml" = "markdown_extensions: [mdx_include]",
            "en/docs/a.md" = "",
            "en/docs/i.png" = "",
            "de/docs/b.md" = "[a](a.md) ![i](/i.png) [g](gone.md)\n{* ../x.py hl[1] *}",
            "x.py" = "",
        ]
        => ["de/docs/b.md -> en/docs/a.md", "de/docs/b.md -> x.py", "de/docs/b.md: missing"];

    only_what_a_plugin_can_make_is_unchecked:
        [
            "mkdocs.yml" = "plugins: [mkdocstrings, gen-files, macros]",
            "docs/a.md" = "::: kiln.Oven\n\n[x](#kiln.Oven.fire) [y](#other) [r](reference/oven.md) [g](gone.md) <a href='{{ u }}'>",
        ]
        => [
            "docs/a.md: missing",
            "docs/a.md: missing-anchor",
            "docs/a.md: unchecked",
            "docs/a.md: unchecked",
        ];

    a_block_that_names_a_plugin_can_give_its_own_page_any_anchor:
        [
            "mkdocs.yml" = "markdown_extensions: [mkdocs-click]",
            "docs/cli.md" = "::: mkdocs-click\n    :module: kiln\n\n[x](#kiln-fire)",
            "docs/a.md" = "[y](#kiln-fire)",
        ]
        => ["docs/a.md: missing-anchor"];

    a_redirect_holds_while_its_target_does:
        [
            "mkdocs.yml" = "plugins:\n- redirects:\n    redirect_maps: {old.md: b.md, lost.md: gone.md}",
            "docs/a.md" = "[o](/old/) [l](/lost/)",
            "docs/b.md" = "",
        ]
        => ["docs/a.md -> docs/b.md", "docs/a.md: missing", "mkdocs.yml -> docs/b.md", "mkdocs.yml: missing"];

    mdbook_pages_and_links_above_the_book:
        [
            "book.toml" = "",
            "src/SUMMARY.md" = "- [A](a.md)\n- [B](x/README.md)",
            "src/a.md" = "[b](x/index.html#a--b) [s](../std/vec.html) [r](x/README.md) [d](draft.md) [g](gone.html)\n\\{{#include no.rs}} {{#rustdoc_include ../one.rs:here}}",
            "src/x/README.md" = "# A -- b",
            "src/draft.md" = "",
            "one.rs" = "",
        ]
        => [
            "src/SUMMARY.md -> src/a.md",
            "src/SUMMARY.md -> src/x/README.md",
            "src/a.md -> one.rs",
            "src/a.md -> src/draft.md",
            "src/a.md -> src/x/README.md",
            "src/a.md: inexact",
            "src/a.md: inexact",
            "src/a.md: missing",
            "src/a.md: unchecked",
        ];

    vitepress_routes_slugs_and_menus:
        [
            "d/.vitepress/config.ts" = "const base = '/g/'\nexport default defineConfig({ rewrites: { 'en/:rest*': ':rest*' }, themeConfig: { sidebar: [{ base, items: [{ link: 'b' }, { link: 'gone' }] }] } })",
            "d/en/a.md" = "[p](./g/b#oven-port) [q](/g/b.html#_2-fire) ![i](/i.png) [n](/g/b#ovenport)\n<<< @/x.ts{2}",
            "d/g/b.md" = "## oven.port\n## 2. Fire",
            "d/public/i.png" = "",
            "d/x.ts" = "",
        ]
        => [
            "d/.vitepress/config.ts -> d/g/b.md",
            "d/.vitepress/config.ts: missing",
            "d/en/a.md -> d/g/b.md",
            "d/en/a.md -> d/x.ts",
            "d/en/a.md: missing-anchor",
        ];

    docusaurus_slugs_versions_and_sidebars:
        [
            "docusaurus.config.js" = "module.exports = { presets: [['classic', { docs: { routeBasePath: 'd' } }]] }",
            "versions.json" = "[\"1\"]",
            "sidebars.js" = "export default { a: ['s/own', { type: 'category', label: 'no', items: ['gone'] }] }",
            "docs/01-s/a.md" = "---\nid: own\n---\nimport D from '@site/src/D';\n\n[f](/d/next/fire#peak) [o](/d/old) [b](/blog/2024/01/02/hi) ![i](/i.png) [g](/d/fire) {/* [no](no.md) */}",
            "docs/x/f.mdx" = "---\nslug: /fire\n---\n<pre>\n  a\n</pre>\n\n## Top {/* #peak */}",
            "versioned_docs/version-1/old.md" = "",
            "blog/2024-01-02-hi.md" = "",
            "static/i.png" = "",
            "src/D.tsx" = "",
        ]
        => [
            "docs/01-s/a.md -> blog/2024-01-02-hi.md",
            "docs/01-s/a.md -> docs/x/f.mdx",
            "docs/01-s/a.md -> src/D.tsx",
            "docs/01-s/a.md -> versioned_docs/version-1/old.md",
            "docs/01-s/a.md: missing",
            "sidebars.js -> docs/01-s/a.md",
            "sidebars.js: missing",
        ];

    starlight_routes_components_and_languages:
        [
            "astro.config.mjs" = "import starlight from '@astrojs/starlight';\nconst locales = { root: {}, de: {} };\nexport default { integrations: [starlight({ locales, sidebar: [{ items: ['g/wet-clay'] }] })] };",
            "src/content/docs/de/index.mdx" = "<Tabs>\n\t<Tab a={{ b: '>' }}>\n\t\t[c](/de/g/wet-clay/#_top) <Card href=\"/gone/\" />\n\t</Tab>\n</Tabs>",
            "src/content/docs/g/Wet Clay.md" = "[i](../de/index.mdx)",
        ]
        => [
            "astro.config.mjs -> src/content/docs/g/Wet Clay.md",
            "src/content/docs/de/index.mdx -> src/content/docs/g/Wet Clay.md",
            "src/content/docs/de/index.mdx: missing",
            "src/content/docs/g/Wet Clay.md -> src/content/docs/de/index.mdx",
            "src/content/docs/g/Wet Clay.md: inexact",
        ];

    sphinx_directives_and_roles:
        [
            "docs/conf.py" = "project = 'K'",
            "docs/index.rst" = "K\n===\n\n.. toctree::\n   :glob:\n\n   One <g/a>\n   n/*\n\n.. note:: See :ref:`the\n   peak <Top-Heat>`, :doc:`gone`, :ref:`lost` and ``:doc:`no```::\n\n      :doc:`no`\n\n.. :doc:`no`\n.. include:: ../CHANGES.rst",
            "docs/g/a.rst" = ".. literalinclude:: ../../x.py\n.. image:: /i.*",
            "docs/n/b.rst" = "",
            "docs/f.rst" = ".. _top-heat:\n\nFire\n====",
            "docs/i.png" = "",
            "CHANGES.rst" = ":doc:`f`",
            "x.py" = "",
        ]
        => [
            "CHANGES.rst -> docs/f.rst",
            "docs/g/a.rst -> x.py",
            "docs/index.rst -> CHANGES.rst",
            "docs/index.rst -> docs/f.rst",
            "docs/index.rst -> docs/g/a.rst",
            "docs/index.rst -> docs/n/b.rst",
            "docs/index.rst: missing",
            "docs/index.rst: missing",
        ];

    myst_directives_and_labels:
        [
            "conf.py" = "html_theme = 'x'",
            "index.md" = "```{toctree}\n:maxdepth: 1\na\n```\n````{note}\n[l](#peak) {doc}`c` [g](gone.md)\n```\n[no](no.md)\n```\n````",
            "a.md" = "[c](c)",
            "b.md" = "(peak)=\n# Top",
            "c.md" = "",
        ]
        => [
            "a.md -> c.md",
            "index.md -> a.md",
            "index.md -> b.md",
            "index.md -> c.md",
            "index.md: missing",
        ];

    hugo_refs_slugs_and_aliases:
        [
            "hugo.toml" = "",
            "content/a.md" = "[b]({{< ref \"b#top-heat\" >}}) [c](/s/own/) [o](/old) [s](/s/) [f](s/b.md) {{< relref \"gone\" >}} {{</* ref \"no\" */>}}",
            "content/s/b.md" = "# Top heat",
            "content/s/C.md" = "+++\nslug = 'Own'\n+++",
            "content/s/d/index.md" = "---\naliases: [/old/]\n---",
        ]
        => [
            "content/a.md -> content/s/C.md",
            "content/a.md -> content/s/b.md",
            "content/a.md -> content/s/d/index.md",
            "content/a.md: inexact",
            "content/a.md: missing",
        ];

    jekyll_placeholders_permalinks_and_posts:
        [
            "_config.yml" = "baseurl: /k\npermalink: pretty",
            "a.md" = "![p]({{ site.baseurl }}/p.png) [o]({{ '/own/' | relative_url }}) [h](/k/2024/01/02/hi/) [b](/own/)\n[g]({{site.baseurl}}/gone/) [u]({{page.url}}) {% link c.md %} {% raw %}{% link no.md %}{% endraw %}",
            "b.md" = "---\npermalink: /own/\n---",
            "c.md" = "",
            "_posts/2024-01-02-hi.md" = "",
            "p.png" = "",
        ]
        => [
            "a.md -> _posts/2024-01-02-hi.md",
            "a.md -> b.md",
            "a.md -> c.md",
            "a.md: inexact",
            "a.md: missing",
            "a.md: unchecked",
        ];

    a_frameworks_assets_are_checked_and_its_other_routes_are_not:
        [
            "nuxt.config.ts" = "",
            "content/a.md" = "![i](/i.png) ![g](/gone.png) [b](/g/b) [u](/unknown)",
            "content/1.g/2.b.md" = "",
            "public/i.png" = "",
        ]
        => [
            "content/a.md -> content/1.g/2.b.md",
            "content/a.md: missing",
            "content/a.md: unchecked",
        ];

    a_declared_site_has_an_address:
        [
            "aeromd.toml" = "[[site]]\nroot = 'd'\ngenerator = 'mkdocs'\nurl = 'https://a.org/k/'",
            "README.md" = "[a](https://a.org/k/a/#cafe) [g](https://a.org/k/gone/) [o](https://a.org/other)",
            "d/a.md" = "# Café",
        ]
        => ["README.md -> d/a.md", "README.md: missing"];

    a_site_can_be_declared_away:
        [
            "aeromd.toml" = "[[site]]\nroot = 'docs'\ngenerator = 'none'",
            "mkdocs.yml" = "",
            "docs/a.md" = "![i](/i.png)",
            "docs/i.png" = "",
        ]
        => ["docs/a.md: missing"];

    each_vault_has_its_own_names:
        [
            "en/.obsidian/app.json" = "",
            "en/x/a.md" = "[[Clay]] [[/y/Clay]] [c](Clay.md#Slow%20Cooling) [[Ton]]",
            "en/y/Clay.md" = "## Slow: cooling",
            "de/.obsidian/app.json" = "",
            "de/y/Clay.md" = "",
            "de/Ton.md" = "",
        ]
        => ["en/x/a.md -> en/y/Clay.md", "en/x/a.md: missing"];

    a_stray_marker_inside_a_vault_makes_no_other:
        [
            "notes/.obsidian/app.json" = "",
            "notes/ideas/.obsidian/app.json" = "",
            "notes/ideas/a.md" = "[[essays/clay]]",
            "notes/essays/clay.md" = "",
        ]
        => ["notes/ideas/a.md -> notes/essays/clay.md"];

    an_id_that_a_heading_spells_is_not_missing:
        ["a.md" = "[x](b.md#glaze) [y](b.md#gla)", "b.md" = "## Slip [#glaze]"]
        => ["a.md -> b.md", "a.md: missing-anchor"];

    a_route_with_a_token_that_is_not_modelled_is_unchecked:
        [
            "hugo.toml" = "[permalinks]\nposts = '/:year/:monthname/:title/'",
            "content/posts/one.md" = "---\ntitle: Big, Day\ndate: 2024-03-05\n---\n",
            "content/a.md" = "[x](/2024/march/big-day/) [y](/2024/march/small-day/)",
        ]
        => ["content/a.md: missing", "content/a.md: unchecked"];

    a_comment_in_a_vault_holds_no_link:
        [
            ".gitignore" = ".obsidian",
            "a.md" = "%% [[no]] %% `%%` [[b]]\n\n%%\n[[no]]\n\n[n](no.md)\n%%\n[[gone]]",
            "b.md" = "",
        ]
        => ["a.md -> b.md", "a.md: missing"];

    a_canvas_shows_files_and_holds_links:
        [
            ".obsidian/app.json" = "",
            "x/c.canvas" = "{\"nodes\": [{\"file\": \"y/a.md\", \"subpath\": \"#Gone\"}, {\"text\": \"a\\n[[b]]\"}]}",
            "y/a.md" = "",
            "b.md" = "",
        ]
        => ["x/c.canvas -> b.md", "x/c.canvas -> y/a.md", "x/c.canvas: missing-anchor"];

    hyphens_in_code_stay_in_an_id:
        ["book.toml" = "", "src/a.md" = "# Use `--fast` -- now\n[a](#use---fast--now)"]
        => [];

    brackets_that_are_no_link_to_a_generator:
        ["_config.yml" = "", "a.md" = "[the notes][]\n\n[The notes]: {{ site.x }}/a", "v/.vitepress/config.js" = "export default {}", "v/a.md" = "[[toc]]"]
        => [];

    a_link_hook_and_the_ids_of_terms:
        [
            "hugo.toml" = "markup.goldmark.parser.autoDefinitionTermID = true",
            "layouts/_markup/render-link.html" = "",
            "content/s/a.md" = "[t](g) [b](t/b#basename) [n](t/gone)",
            "content/t/b.md" = "baseName\n: The name.",
        ]
        => ["content/s/a.md -> content/t/b.md", "content/s/a.md: missing", "content/s/a.md: unchecked"];

    a_bare_label_is_another_projects_only_where_that_is_the_habit:
        [
            "a/conf.py" = "html_theme = intersphinx_mapping = 1",
            "a/index.rst" = ":ref:`theirs`",
            "c/conf.py" = "html_theme = intersphinx_mapping = 1",
            "c/index.rst" = ":ref:`p:a` :ref:`a` :ref:`b` :ref:`c` :ref:`d` :ref:`e` :ref:`f`",
            "b/conf.py" = "html_theme = intersphinx_mapping = 1",
            "b/index.rst" = ":ref:`python:theirs` :ref:`gone`",
        ]
        => [
            "a/index.rst: unchecked", "b/index.rst: missing", "b/index.rst: unchecked",
            "c/index.rst: unchecked", "c/index.rst: unchecked", "c/index.rst: unchecked", "c/index.rst: unchecked",
            "c/index.rst: unchecked", "c/index.rst: unchecked", "c/index.rst: unchecked",
        ];

    a_hook_can_write_only_the_folders_that_are_absent:
        [
            "mkdocs.yml" = "hooks: [h.py]\ntheme: {custom_dir: docs/theme}",
            "docs/theme/main.html" = "",
            "docs/img/a.png" = "",
            "docs/guide/b.md" = "",
            "docs/a.md" = "[1](no.md) [2](guide/no.md) ![3](img/no.png) [4](../guide/no/)",
            "docs/c.md" = "[1](api/made.md)",
        ]
        => ["docs/a.md: missing", "docs/a.md: missing", "docs/a.md: missing", "docs/a.md: missing", "docs/c.md: unchecked"];

    a_line_that_a_hook_fills_in_can_hold_any_heading:
        ["mkdocs.yml" = "hooks: [h.py]", "docs/a.md" = "{{ rest }}\n\n[x](#x)", "docs/b.md" = "Get {{ version }}\n[x](#x)"]
        => ["docs/b.md: missing-anchor"];

    the_target_of_a_redirect_is_a_link:
        [
            "mkdocs.yml" = "plugins:\n- redirects:\n    redirect_maps:\n      'o.md': 'a.md#x'\n      p.md: gone.md\n      q.md: https://x.org/a.md\n- other:\n    r: s.md",
            "docs/a.md" = "",
        ]
        => ["mkdocs.yml -> docs/a.md", "mkdocs.yml: missing"];

    ids_that_hooks_and_footnotes_make:
        ["mkdocs.yml" = "hooks: [h.py]", "docs/a.md" = "<!-- md:set x -->\n[x](#x)", "docs/b.md" = "a[^1] [f](#fn:1) [x](#x)"]
        => ["docs/b.md: missing-anchor"];
}
