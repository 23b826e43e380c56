cases! {
    the_three_wiki_link_forms:
        ["s.md" = "[[a]] [[b|shown]] [[c#Use]]", "a.md" = "", "b.md" = "", "c.md" = "## Use\n"]
        => ["s.md -> a.md", "s.md -> b.md", "s.md -> c.md"];

    inline_reference_and_angle_bracket_links:
        [
            "s.md" = "[a](a.md \"title\") [b][r] [c](<c d.md>)\n\n[r]: b.md\n",
            "a.md" = "",
            "b.md" = "",
            "c d.md" = "",
        ]
        => ["s.md -> a.md", "s.md -> b.md", "s.md -> c d.md"];

    external_and_anchor_only_links_make_no_edge:
        [
            "s.md" = "# Top\n[a](https://example.com/a.md) [b](mailto:a@example.com) [c](#top) [d](//example.com/a.md)",
            "a.md" = "",
        ]
        => [];

    a_link_to_source_code:
        ["docs/s.md" = "[entry](../src/app.py#L1)", "src/app.py" = "x = 1\n"]
        => ["docs/s.md -> src/app.py"];

    the_file_beside_the_source_wins_over_the_root:
        [
            "a/s.md" = "[x](b/t.md) [[n]]",
            "a/b/t.md" = "",
            "b/t.md" = "",
            "a/n.md" = "",
            "n.md" = "",
        ]
        => ["a/s.md -> a/b/t.md", "a/s.md -> a/n.md"];

    a_leading_slash_means_the_root:
        ["a/s.md" = "[x](/b/t.md#use)", "b/t.md" = "## Use\n", "a/b/t.md" = ""]
        => ["a/s.md -> b/t.md"];

    a_bare_wiki_name_is_found_anywhere_when_unique:
        ["days/mon.md" = "[[goals]]", "plans/goals.md" = ""]
        => ["days/mon.md -> plans/goals.md"];

    two_equal_names_stay_ambiguous:
        ["s.md" = "[[b]]", "x/b.md" = "", "y/b.md" = ""]
        => ["s.md: ambiguous"];

    a_folder_in_the_wiki_name_settles_it:
        ["s.md" = "[[y/b]]", "k/x/b.md" = "", "k/y/b.md" = ""]
        => ["s.md -> k/y/b.md"];

    names_match_whole_segments_only:
        ["s.md" = "[[tea]] [[pot]]", "tea.md" = "", "iced-tea.md" = "", "teapot.md" = ""]
        => ["s.md -> tea.md", "s.md: missing"];

    a_dot_in_a_name_is_no_extension:
        ["s.md" = "[[rel-2.10]]", "rel-2.10.md" = "", "rel-2.md" = ""]
        => ["s.md -> rel-2.10.md"];

    wiki_links_ignore_letter_case:
        ["s.md" = "[[GARDEN]]", "garden.md" = ""]
        => ["s.md -> garden.md"];

    a_standard_link_in_the_wrong_case_resolves_and_is_reported:
        ["s.md" = "[x](Garden.md)", "garden.md" = ""]
        => ["s.md -> garden.md", "s.md: inexact"];

    composed_link_decomposed_file_name:
        ["s.md" = "[[cr\u{e8}me]]", "cre\u{300}me.md" = ""]
        => ["s.md -> cre\u{300}me.md"];

    percent_encoding_and_a_query:
        ["s.md" = "[x](road%20map.md) [y](t.md?plain=1)", "road map.md" = "", "t.md" = ""]
        => ["s.md -> road map.md", "s.md -> t.md"];

    escaped_pipe_in_a_table:
        ["s.md" = "| k |\n|---|\n| [[oven\\|the oven]] |\n", "oven.md" = ""]
        => ["s.md -> oven.md"];

    code_and_comments_hold_no_links:
        [
            "s.md" = "```sh\nif [[oven]]\n[x](oven.md)\n```\n\n`[[oven]]`\n\n    [[oven]]\n\n<!-- [x](oven.md) -->\n",
            "oven.md" = "",
        ]
        => [];

    a_quoted_wiki_link_in_frontmatter:
        ["s.md" = "---\nparent: \"[[hub]]\"\n---\ntext\n", "hub.md" = ""]
        => ["s.md -> hub.md"];

    a_ruled_off_block_mid_document_is_no_frontmatter:
        ["s.md" = "intro\n\n---\nsee: [[hub]]\n---\n", "hub.md" = ""]
        => ["s.md -> hub.md"];

    broken_frontmatter_keeps_the_bodys_links:
        ["s.md" = "---\ntitle: a: b\n---\n[[hub]]\n", "hub.md" = ""]
        => ["s.md -> hub.md"];

    html_links_and_html_anchors:
        ["s.md" = "See <a href=\"t.md#old\">t</a>.", "t.md" = "<a id=\"old\"></a>\n\n## New\n"]
        => ["s.md -> t.md"];

    a_bracketed_number_as_link_text:
        ["s.md" = "[[1]](t.md)", "t.md" = ""]
        => ["s.md -> t.md"];

    a_definition_settles_a_wiki_link:
        ["s.md" = "[[b]]\n\n[b]: y/b.md\n", "x/b.md" = "", "y/b.md" = ""]
        => ["s.md -> y/b.md"];

    an_embed_an_image_is_a_target_and_no_node:
        ["s.md" = "![[part]] ![p](img/p.png) ![[p.png]]", "part.md" = "", "img/p.png" = "x"]
        => ["s.md -> part.md"];

    a_folder_link_opens_its_readme:
        ["s.md" = "[g](guide/) [a](assets)", "guide/README.md" = "", "assets/a.txt" = "x"]
        => ["s.md -> guide/README.md"];

    heading_slugs_as_github_makes_them:
        [
            "s.md" = "[a](t.md#call-run_all-first) [b](t.md#notes-1) [c](t.md#%EF%B8%8F-setup)",
            "t.md" = "## Call `run_all` first\n## Notes\n## Notes\n## \u{2699}\u{fe0f} Setup\n",
        ]
        => ["s.md -> t.md"];

    a_missing_heading_is_no_missing_file:
        ["s.md" = "[[crew#Pilot]]", "crew.md" = "## Cook\n"]
        => ["s.md -> crew.md", "s.md: missing-anchor"];

    block_anchors:
        ["s.md" = "[[t#^k1]]", "t.md" = "Some fact. ^k1\n"]
        => ["s.md -> t.md"];

    an_ignored_target_is_not_broken:
        ["s.md" = "[x](gen/api.md)", ".gitignore" = "gen/\n", "gen/api.md" = ""]
        => ["s.md: excluded"];

    an_explicit_relative_path_never_falls_back:
        ["a/s.md" = "[x](./t.md)", "b/t.md" = ""]
        => ["a/s.md: missing"];

    a_link_cannot_leave_the_root:
        ["s.md" = "[x](../t.md)", "t.md" = ""]
        => ["s.md: outside"];

    byte_order_mark_and_crlf:
        [
            "s.md" = "\u{feff}---\r\nup: \"[[a]]\"\r\n---\r\n[t](t.md#intro)\r\n",
            "t.md" = "\u{feff}# Intro\r\n",
            "a.md" = "",
        ]
        => ["s.md -> a.md", "s.md -> t.md"];

    a_path_in_a_code_span_ties_docs_to_code:
        ["docs/s.md" = "Start in `src/app.py`, not `src/gone.py`.", "src/app.py" = ""]
        => ["docs/s.md -> src/app.py"];

    a_link_to_itself_is_no_edge:
        ["s.md" = "# A\n[[s]] [x](s.md#a)"]
        => [];

    an_excluded_file_beside_the_source_beats_a_namesake_elsewhere:
        [".gitignore" = "/a/n.md\n", "a/s.md" = "[[n]]", "a/n.md" = "", "b/n.md" = ""]
        => ["a/s.md: excluded"];

    a_missing_file_in_an_ignored_folder_is_missing:
        [".gitignore" = "gen/\n", "gen/a.md" = "", "s.md" = "[x](gen/b.md)"]
        => ["s.md: missing"];

    what_github_would_not_follow_is_inexact:
        [
            "a/s.md" = "[x](t) [y](b/u.md) [z](v.md)",
            "a/t.md" = "",
            "b/u.md" = "",
            "c/v.md" = "",
        ]
        => [
            "a/s.md -> a/t.md",
            "a/s.md -> b/u.md",
            "a/s.md -> c/v.md",
            "a/s.md: inexact",
            "a/s.md: inexact",
            "a/s.md: inexact",
        ];

    the_exact_spelling_wins_two_other_spellings_tie:
        ["s.md" = "[[Ab]] [[CD]]", "Ab.md" = "", "ab.md" = "", "cd.md" = "", "Cd.md" = ""]
        => ["s.md -> Ab.md", "s.md: ambiguous"];

    every_markdown_extension_in_any_case:
        ["s.MD" = "[[a]] [[b]]", "a.markdown" = "", "x/b.MD" = ""]
        => ["s.MD -> a.markdown", "s.MD -> x/b.MD"];

    a_wiki_name_keeps_its_percent_signs_colons_and_underscores:
        [
            "s.md" = "[[50%20off]] [[Re: plan]] [[__init__]] [[ x ]]",
            "50%20off.md" = "",
            "Re: plan.md" = "",
            "__init__.md" = "",
            "x.md" = "",
        ]
        => ["s.md -> 50%20off.md", "s.md -> Re: plan.md", "s.md -> __init__.md", "s.md -> x.md"];

    maths_escapes_and_nested_lists_hold_no_wiki_links:
        ["s.md" = "$[[a]]$ \\[[a]] [[1, 2], [3]] [[a\nb]]\n\n$$\n[[a]]\n$$\n", "a.md" = ""]
        => [];

    frontmatter_links_need_quotes_and_no_comment:
        [
            "s.md" = "---\na: [[x]]\n# b: \"[[x]]\"\nc: ['[[y|Y]]', \"see [[z]]\"]\n---\n",
            "x.md" = "",
            "y.md" = "",
            "z.md" = "",
        ]
        => ["s.md -> y.md", "s.md -> z.md"];

    fragments_within_a_file_are_checked:
        ["s.md" = "# A b\n[x](#a-b) [[#A b]] [y](#) [z](#gone)"]
        => ["s.md: missing-anchor"];

    a_link_in_a_footnote_and_an_image_inside_a_link:
        [
            "s.md" = "[![b](b.png)](t.md)[^1]\n\n[^1]: See [u](u.md).\n",
            "b.png" = "",
            "t.md" = "",
            "u.md" = "",
        ]
        => ["s.md -> t.md", "s.md -> u.md"];

    a_cell_past_the_last_column_is_not_rendered:
        ["s.md" = "[x](#a)\n\n| k |\n|---|\n| v | <a id=\"a\"></a> |\n"]
        => ["s.md: missing-anchor"];

    a_path_that_leaves_and_re_enters_the_root_is_outside:
        ["s.md" = "[x](a/../../s.md) [y](%2e%2e/s.md)"]
        => ["s.md: outside", "s.md: outside"];

    prices_are_no_maths:
        [
            "s.md" = "[$ref](a.md) US$5 ([x](b.md)) ($10) `$y` `[z](no.md)`\n\n$f[x](no.md)$",
            "a.md" = "",
            "b.md" = "",
        ]
        => ["s.md -> a.md", "s.md -> b.md"];

    an_html_heading_has_a_slug:
        [
            "s.md" = "<h2 align=\"center\">Get <b>it</b></h2>\n\n# Get it\n[x](#get-it) [y](#get-it-1)",
        ]
        => [];

    a_document_can_open_with_a_rule:
        ["s.md" = "---\n\n# T\n\n[x](a.md) [y](#t)\n\n---\n", "a.md" = ""]
        => ["s.md -> a.md"];

    a_file_that_beats_a_folder_is_inexact:
        ["s.md" = "[x](a) [y](a/)", "a.md" = "", "a/README.md" = ""]
        => ["s.md -> a.md", "s.md -> a/README.md", "s.md: inexact"];
}
