//! Where a declaration's own doc comment names it.

use std::ops::Range as Bytes;

use aeromd_symbols::edits::{Declared, Reach};

use crate::languages::Style;
use crate::mentions::occurrences;
use crate::text::line_start;

pub(super) fn own_names(text: &str, declared: &Declared, name: &str) -> Vec<Bytes<usize>> {
    let Some(doc) = declared.doc.map(|it| it.bytes()) else { return Vec::new() };
    let is_parameter = matches!(declared.reach, Reach::Local(_) | Reach::Keyword(_));
    let all =
        occurrences(&text[doc.clone()], name).map(|it| doc.start + it.start..doc.start + it.end);
    let names_it = |bytes: &Bytes<usize>| {
        let before = &text[line_start(text, bytes.start).max(doc.start)..bytes.start];
        let after = &text[bytes.end..doc.end];
        let is_code = (before.ends_with('`') && after.starts_with('`'))
            || (before.ends_with("{@code ") && after.starts_with('}'));
        let opens = Style::of(&declared.path).doc_starts_with_name
            && bytes.start == doc.start + "// ".len();
        is_code || if is_parameter { describes_parameter(before, after) } else { opens }
    };
    all.filter(names_it).collect()
}

/// In the styles of JSDoc, Javadoc and Python's docstrings.
fn describes_parameter(before: &str, after: &str) -> bool {
    let before = before
        .trim_start_matches([' ', '\t', '*', '/', '"', '\''])
        .trim_end_matches(['[', '<', '*', '\\']);
    let tagged =
        ["@param ", "@typeParam ", "@template "].iter().find_map(|tag| before.strip_prefix(tag));
    let is_field =
        [":param ", ":type ", ":arg ", ":keyword "].iter().any(|tag| before.starts_with(tag));
    match tagged {
        Some(rest) => rest.trim().is_empty() || rest.trim_end().ends_with('}'),
        None if is_field => after.starts_with(':') && before.matches(':').count() == 1,
        None => before.is_empty() && [":", " (", " : "].iter().any(|it| after.starts_with(it)),
    }
}
