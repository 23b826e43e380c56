use aeromd_parse::Dialect;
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
];

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases * 20, ..crate::seeded() })]

    #[test]
    fn any_text_gives_spans_on_whole_characters(parts in proptest::collection::vec(select(FRAGMENTS), 0..40)) {
        let text = parts.concat();
        for dialect in DIALECTS.into_iter().chain([Dialect::Astro, Dialect::Notebook]) {
            aeromd_parse::metadata(&text, dialect, Default::default()).ok();
            aeromd_parse::bindings(&text, dialect);
            let facts = scan(&text, dialect);
            let references = facts.references().iter().flat_map(|it| [it.span(), it.target_span()]);
            for span in references.chain(facts.anchors().all().iter().map(|it| it.span())) {
                prop_assert!(text.get(span.bytes()).is_some(), "{dialect:?} {span:?}");
            }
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
