use aeromd_parse::Generator::{
    Docusaurus, Hugo, Jekyll, MdBook, MkDocs, Obsidian, Sphinx, VitePress,
};
use aeromd_parse::site::Flavor;
use aeromd_parse::{Dialect, Facts};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{DIALECTS, scan};

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "[", "]", "[[", "]]", "(", ")", "](", "]: ", "{", "}", "${", "<", ">", "</", "/>", "<a ", "href=",
    "'", "\"", "'''", "f'{", "`", "```", "/", "/*", "/** @type {", "@import ", "*/", "//", "\\", "#",
    "!", "|", "^a", "$", "=", "=/[", ":", ",", ".", "*", "&a", "---\n", "\n", "\r", "\t", " ", "> ", "- ",
    "a", "é", "😀", "import ", "import {", "from ", "export ", "require(", "if ", "<!--", "<a>", "<a>{",
    "use ", "mod ", "::", ";", "super", "self", "r#", "r#\"", "#[path=", " as ", "<script", " src=", "</script>",
    "!!! ", "    ", "```{toctree}", "```{note}", ":::{include} ", "{doc}", "(a)=", "--8<-- ", "{{#include ", "}}", "{{< ref ", ">}}",
    "{% link ", "%}", "{{ site.baseurl }}", "{{ '", "| relative_url", "{* ", "*}", "<<< ", "%%", "{/*", "*/}", "][", "{#", "+++\n", "tags: ",
    ".. ", "::", ":doc:", "``", "===", ".. _", ".. toctree::", "nav:", "nav = [", "import.meta.glob(", "/// <reference path=", "try:", "except:",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases * 20, ..crate::seeded() })]

    #[test]
    fn any_text_gives_spans_on_whole_characters(parts in proptest::collection::vec(select(FRAGMENTS), 0..40)) {
        let text = parts.concat();
        let is_whole = |facts: &Facts| {
            let references = facts.references().iter().flat_map(|it| [it.span(), it.target_span()]);
            references.chain(facts.anchors().all().iter().map(|it| it.span())).all(|it| text.get(it.bytes()).is_some())
        };
        for generator in [MkDocs, Docusaurus, VitePress, MdBook, Sphinx, Hugo, Jekyll, Obsidian] {
            let flavor = Flavor { generator: Some(generator), has_snippets: true, has_brace_includes: true, has_tag_includes: true, ..Flavor::default() };
            prop_assert!(is_whole(&flavor.scan(&text, Dialect::Markdown, Default::default())), "{generator}");
        }
        for dialect in DIALECTS.into_iter().chain([Dialect::Astro, Dialect::Mdx, Dialect::ReStructuredText, Dialect::Navigation]) {
            aeromd_parse::metadata(&text, dialect, Default::default()).ok();
            aeromd_parse::bindings(&text, dialect);
            prop_assert!(is_whole(&scan(&text, dialect)), "{dialect:?}");
        }
    }
}

#[test]
fn deep_nesting_overflows_no_stack_and_hides_no_import() {
    for opener in ["(", "{", "`${", "<a>", "<a>{", "f'{", "/* ", "=/["] {
        for dialect in &DIALECTS[1..] {
            let import = match dialect {
                Dialect::Python => "import m",
                Dialect::Rust => "mod m;",
                _ => "import 'm'",
            };
            let facts = scan(&format!("{}\n{import}\n", opener.repeat(100_000)), *dialect);
            assert_eq!(facts.references().len(), 1, "{opener} in {dialect:?}");
        }
    }
}
