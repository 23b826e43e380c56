//! YAML, as a Markdown file's frontmatter and in the comments of code.
#![no_main]

use aeromd::parse::{Dialect, metadata, scan};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let fenced = format!("---\n{text}\n---\n");
    scan(&fenced, Dialect::Markdown, Default::default());
    for (text, dialect) in [
        (fenced.clone(), Dialect::Markdown),
        (format!("<!--\n{fenced}-->"), Dialect::Markdown),
        (fenced.lines().flat_map(|line| ["# ", line, "\n"]).collect(), Dialect::Python),
        (format!("/*\n{fenced}*/"), Dialect::JavaScript),
        (text.into(), Dialect::Python),
        (text.into(), Dialect::TypeScript),
    ] {
        metadata(&text, dialect, Default::default()).ok();
    }
});
