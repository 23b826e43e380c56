//! Sites off their defaults, and the smaller generators.

cases! {
    html_in_mkdocs_starts_from_the_route:
        ["mkdocs.yml" = "", "docs/a.md" = "<img src='i.png'> <img src='../i.png'> ![](i.png)", "docs/i.png" = ""]
        => ["docs/a.md: inexact"];

    a_fragments_links_start_from_the_page_that_shows_it:
        [
            "mkdocs.yml" = "markdown_extensions: [pymdownx.snippets]",
            "docs/a.md" = "--8<-- \"inc/tip.md\"",
            "docs/b.md" = "",
            "inc/tip.md" = "[right](b.md) [only on GitHub](../LICENSE.md)\n[wrong](docs/gone.md) [too](near.md)",
            "inc/near.md" = "",
            "LICENSE.md" = "",
        ]
        => [
            "docs/a.md -> inc/tip.md",
            "inc/tip.md -> LICENSE.md",
            "inc/tip.md -> docs/b.md",
            "inc/tip.md -> inc/near.md",
            "inc/tip.md: inexact",
            "inc/tip.md: missing",
        ];

    a_link_to_what_mkdocs_leaves_out_is_inexact:
        [
            "mkdocs.yml" = "exclude_docs: |\n  wip/  # not yet\n  !wip/ok.md",
            "docs/a.md" = "[x](s/wip/x.md) [ok](wip/ok.md)",
            "docs/s/wip/x.md" = "",
            "docs/wip/ok.md" = "",
        ]
        => ["docs/a.md -> docs/s/wip/x.md", "docs/a.md -> docs/wip/ok.md", "docs/a.md: inexact"];

    only_a_draft_may_link_to_a_draft:
        [
            "hugo.toml" = "",
            "content/a.md" = "[d](/d/)",
            "content/d.md" = "+++\ndraft = true\n+++\n[e](/e/)",
            "content/e.md" = "---\ndraft: true\n---",
        ]
        => ["content/a.md -> content/d.md", "content/a.md: inexact", "content/d.md -> content/e.md"];

    a_page_in_a_bundle_is_not_published:
        ["hugo.toml" = "", "content/a.md" = "[b](/s/b/)", "content/s/index.md" = "", "content/s/b.md" = ""]
        => ["content/a.md -> content/s/b.md", "content/a.md: inexact"];

    hugo_spells_a_route_from_a_name:
        [
            "hugo.toml" = "defaultContentLanguage = 'fr'\nlanguages = { fr = {}, en = {} }\npermalinks.section.s = '/all/'",
            "content/a.md" = "[1](/s/qa/) [2](/s/vue.js/) [3](/en/s/x/) [4](/all/) [5](/s/QA/)",
            "content/s/Q&A.md" = "",
            "content/s/_index.md" = "",
            "content/s/vue.js.md" = "",
            "content/s/x.en.md" = "",
        ]
        => [
            "content/a.md -> content/s/Q&A.md",
            "content/a.md -> content/s/_index.md",
            "content/a.md -> content/s/vue.js.md",
            "content/a.md -> content/s/x.en.md",
            "content/a.md: inexact",
        ];

    jekyll_builds_any_file_with_frontmatter:
        [
            "_config.yml" = "permalink: pretty\ncollections: {terms: {output: true}}",
            "_terms/mit.txt" = "---\n---\n",
            "s/a.md" = "[0](/terms/mit/) [1](/site.css) [2](/index.json) [3](/plain.css) ![](../../gone.png)",
            "site.sass" = "---\n---\n",
            "plain.scss" = "",
            "x/search.json" = "---\npermalink: /index.json\n---\n",
        ]
        => ["s/a.md: missing", "s/a.md: missing"];

    docusaurus_takes_routes_from_categories_and_dates:
        [
            "docusaurus.config.js" = "export default { presets: [['classic', { docs: { numberPrefixParser: false } }]] }",
            "blog/team/2020-01-02-hi.md" = "",
            "docs/1-a.md" = "[1](/docs/1-a) [2](/docs/all) [3](/blog/2020/01/02/team/hi)",
            "docs/s/_category_.yml" = "link: { type: generated-index, slug: /all }",
        ]
        => ["docs/1-a.md -> blog/team/2020-01-02-hi.md", "docs/1-a.md: unchecked"];

    a_base_that_depends_on_the_build_is_the_public_one:
        [
            "docusaurus.config.js" = "export default { baseUrl: process.env.PREVIEW ? '/' : '/kiln/', presets: [['classic', {}]] }",
            "docs/a.md" = "<img src=\"/kiln/logo.svg\"> <img src=\"/kiln/gone.svg\">",
            "static/logo.svg" = "",
        ]
        => ["docs/a.md: missing"];

    vitepress_reads_buttons_and_imported_menus:
        [
            ".vitepress/config.ts" = "import { all } from './menu'\nexport default { themeConfig: { sidebar: all } }",
            ".vitepress/menu.ts" = "export const all = [{ text: 'A', link: '/a' }, { text: 'B', link: '/b' }]",
            "a.md" = "",
            "index.md" = "---\nfeatures:\n- link: /a\n- link: '/b'\n---",
        ]
        => [
            ".vitepress/config.ts -> .vitepress/menu.ts",
            ".vitepress/menu.ts -> a.md",
            ".vitepress/menu.ts: missing",
            "index.md -> a.md",
            "index.md: missing",
        ];

    a_component_can_bring_ids_and_only_a_link_has_a_destination:
        [
            ".vitepress/config.ts" = "export default {}",
            "a.md" = "<Range to=\"ten\" /> <RouterLink to=\"/gone\" /> [1](b.md#any) [2](c.md#any)",
            "b.md" = "# B\n\n<Gallery />",
            "c.md" = "## C\n\n<Gallery />",
        ]
        => ["a.md -> b.md", "a.md -> c.md", "a.md: missing", "a.md: missing-anchor"];

    sphinx_has_markers_and_a_default_role:
        [
            "conf.py" = "html_theme = 'a'\ndefault_role = 'any'",
            "a.rst" = "See `b` and `shop.Cart`.\n\n.. include:: c.rst\n   :start-after: from here\n   :end-before: gone",
            "b.rst" = "",
            "c.rst" = ".. from here",
        ]
        => ["a.rst -> b.rst", "a.rst -> c.rst", "a.rst: missing"];

    a_vault_tries_its_top_before_a_neighbour:
        [".obsidian/a" = "", "n.md" = "", "s/n.md" = "", "s/a.md" = "[[n]]", "s/b.md" = "[[./n]]"]
        => ["s/a.md -> n.md", "s/b.md -> s/n.md"];

    quartz_gives_notes_routes:
        [
            "quartz.config.ts" = "",
            "content/a.md" = "[1](s/Big-Idea) [2](/tags/x) [[Big Idea]] [3](s/Gone-Idea)",
            "content/s/Big Idea.md" = "",
        ]
        => ["content/a.md -> content/s/Big Idea.md", "content/a.md: missing", "content/a.md: unchecked"];

    docsify_starts_links_from_its_top:
        [
            "d/.nojekyll" = "",
            "d/index.html" = "<script>window.$docsify = { alias: { '.*?/news': 'https://example.org/a.md' } }</script>",
            "d/b.md" = "## 1. Go & see\n## Other :id=own",
            "d/s/a.md" = "[1](b#_1-go-amp-see) [2](b.md?id=own) [3](news.md) [4](gone) [5](b#gone)",
        ]
        => ["d/s/a.md -> d/b.md", "d/s/a.md: missing", "d/s/a.md: missing-anchor", "d/s/a.md: unchecked"];

    mintlify_lists_its_pages:
        [
            "docs.json" = r#"{"colors": {}, "navigation": {"groups": [{"pages": ["a", "gone", "GET /x"]}]}}"#,
            "a.mdx" = "[1](/s/b#what’s-new) [2](/s/b#param-id) [3](/s/gone)",
            "s/b.mdx" = "## What's new",
        ]
        => ["a.mdx -> s/b.mdx", "a.mdx: missing", "docs.json -> a.mdx", "docs.json: missing"];

    gitbook_follows_folders:
        [
            ".gitbook.yaml" = "root: ./d",
            "d/SUMMARY.md" = "* [S](s/) [G](gone.md) [A](s/README.md#id-1.-start)",
            "d/s/README.md" = "## 1. Start",
        ]
        => ["d/SUMMARY.md -> d/s/README.md", "d/SUMMARY.md: missing"];

    nextra_has_no_page_without_a_file:
        [
            "next.config.mjs" = "nextra({ redirects: () => [{ source: '/docs/old', destination: '/docs/b' }] })",
            "app/docs/team/page.tsx" = "",
            "content/docs/a.de.mdx" = "[b](/docs/b)",
            "content/docs/a.mdx" = "[1](/docs/old) [2](/docs/gone) [3](/docs/team) [4](/shop/cart)",
            "content/docs/b.de.mdx" = "",
            "content/docs/b.mdx" = "",
        ]
        => [
            "content/docs/a.de.mdx -> content/docs/b.de.mdx",
            "content/docs/a.mdx -> content/docs/b.mdx",
            "content/docs/a.mdx: missing",
            "content/docs/a.mdx: unchecked",
            "content/docs/a.mdx: unchecked",
        ];

    a_link_to_the_sites_own_address_is_checked:
        [
            "mkdocs.yml" = "site_url: https://example.org/k/",
            "CHANGELOG.md" = "[old](https://example.org/k/gone/)",
            "README.md" = "[1](https://example.org/k/latest/a/) [2](https://example.org/k/gone/) [3](https://example.org/k/1.0/gone/) [4](https://example.org/kk/)",
            "docs/a.md" = "",
        ]
        => ["README.md -> docs/a.md", "README.md: own-address"];

    so_is_one_to_the_repositorys_default_branch:
        [
            ".git/config" = "[remote \"origin\"]\n\turl = git@github.com:Acme/shop.git",
            "a.md" = "[1](https://github.com/acme/shop/blob/main/b.py#L1) [2](https://github.com/acme/shop/tree/main/gone) [3](https://github.com/acme/shop/blob/v1/gone)",
            "b.py" = "",
        ]
        => ["a.md -> b.py", "a.md: own-address"];

    ids_that_a_function_makes_are_known_by_their_letters:
        [
            ".vitepress/config.ts" = "import { shared } from './shared'\nexport default { ...shared }",
            ".vitepress/shared.ts" = "export const shared = { markdown: { anchor: { slugify } } }",
            "a.md" = "## Use It\n[1](#Use_It) [2](#use-that)",
        ]
        => [".vitepress/config.ts -> .vitepress/shared.ts", "a.md: missing-anchor"];

    hugos_default_language_keeps_the_usual_folder:
        [
            "hugo.yaml" = "contentDir: en\nlanguages: { en: {}, de: { contentDir: de } }",
            "de/a.md" = "[b](/b/)",
            "en/b.md" = "",
        ]
        => ["de/a.md -> en/b.md"];

    a_contributors_badge_is_no_link:
        ["a.md" = "<a href='#a'>\n<!-- ALL-CONTRIBUTORS-LIST:START -->\n<a href='#ideas-a'>\n<!-- ALL-CONTRIBUTORS-LIST:END -->"]
        => ["a.md: missing-anchor"];

    a_template_for_issues_holds_placeholders:
        [".github/ISSUE_TEMPLATE/bug.md" = "![](screenshot) [guide](../gone.md)"]
        => [".github/ISSUE_TEMPLATE/bug.md: missing", ".github/ISSUE_TEMPLATE/bug.md: unchecked"];

    a_declared_rewrite_resolves_what_fails:
        ["aeromd.toml" = "rewrites.'/' = '/site/'", "a.md" = "[1](/b/) [2](/gone/)", "site/b.md" = ""]
        => ["a.md -> site/b.md", "a.md: missing"];
}
