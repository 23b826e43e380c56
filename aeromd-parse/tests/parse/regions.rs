use aeromd_core::LineIndex;
use aeromd_parse::{Dialect, OutlineError, outline};

use crate::scan;

/// Each reference's target, which must be what stands at its place in the file.
fn targets(text: &str, dialect: Dialect) -> Vec<&str> {
    let facts = scan(text, dialect);
    assert_eq!(facts.syntax_issue(), None);
    let written = |reference: &aeromd_parse::Reference| {
        assert_eq!(LineIndex::new(text).span(reference.range()), Some(reference.span()));
        assert_eq!(&text[reference.target_span().bytes()], reference.target());
        &text[reference.target_span().bytes()]
    };
    facts.references().iter().map(written).collect()
}

fn names(text: &str, dialect: Dialect) -> Vec<&str> {
    let symbols = outline(text, dialect, Default::default(), &Default::default()).unwrap().symbols;
    let lines = LineIndex::new(text);
    symbols.iter().map(|it| &text[lines.span(it.selection_range).unwrap().bytes()]).collect()
}

#[test]
fn a_component_is_its_scripts() {
    let text = "<template>é import 'no' <!-- <script>import 'no'</script> --></template>\r\n\
        <script setup lang=\"ts\" generic=\"T extends A<B>\">\r\nimport a from './a';\r\n\
        function fire<T>(x: T) {}\r\n</script>\r\n<script src=\"./b.js\" />\
        <script type=\"application/ld+json\">import 'no'</script>";
    for dialect in [Dialect::Vue, Dialect::Svelte] {
        assert_eq!(targets(text, dialect), ["./a", "./b.js"]);
        assert_eq!(names(text, dialect), ["fire"]);
    }
    let text = "---\nimport A from './A.astro';\n---\n<A>it's</A><script>import './b'</script>";
    assert_eq!(targets(text, Dialect::Astro), ["./A.astro", "./b"]);
}

#[test]
fn a_notebook_is_its_cells() {
    let text = r##"{"cells": [
        {"cell_type": "markdown", "source": ["# Caf\u00e9 \ud83d\ude00\n", "\"See\" [a](a.md)"]},
        {"cell_type": "code", "outputs": [{"text": "import no"}], "source": [
            "%pip install it's\n", "\"\"\"\n", "import no\n", "\"\"\"\n", "import kiln\n", "def fire(): ..."]},
        {"cell_type": "code", "source": "%%bash\nimport no"},
        {"cell_type": "code", "source": "x = 1\nfrom . import clay"}]}"##;
    assert_eq!(targets(text, Dialect::Notebook), ["a.md", "kiln", "."]);
    assert_eq!(names(text, Dialect::Notebook), [r"Caf\u00e9 \ud83d\ude00", "fire", "x"]);
    assert!(scan("{\"cells\": [", Dialect::Notebook).syntax_issue().is_some());
}

#[test]
fn no_nesting_aborts_a_grammar() {
    let outline =
        |text: &str, dialect| outline(text, dialect, Default::default(), &Default::default());
    let indented = |levels: usize, step: &str, last: &str| {
        let lines = (0..levels).map(|level| format!("{}if a:\n", step.repeat(level)));
        format!("{}{}{last}\n", String::from_iter(lines), step.repeat(levels))
    };
    for step in [" ", "\t"] {
        let refusal = outline(&indented(511, step, "'x'"), Dialect::Python);
        assert_eq!(refusal, Err(OutlineError::TooDeep(380)));
    }
    let continued = indented(400, " \\\n", "'x'");
    assert_eq!(outline(&continued, Dialect::Python), Err(OutlineError::TooDeep(380)));
    assert!(outline(&indented(378, " ", &"f'{".repeat(301)), Dialect::Python).is_ok());
    for (opener, dialect) in [
        ("> ", Dialect::Markdown),
        ("- ", Dialect::Markdown),
        ("`${", Dialect::TypeScript),
        ("<a>{", Dialect::JavaScript),
        ("/*", Dialect::Rust),
    ] {
        assert!(outline(&opener.repeat(1500), dialect).is_ok(), "{opener}");
    }
}
