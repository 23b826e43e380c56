//! Finds what might be a path in any text: prose, comments, strings or configuration.

use std::ops::Range;

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::facts::Collector;
use crate::{Dialect, Notation, Reference, ReferenceKind, markdown};

const LONGEST: usize = 512;

/// The words and quoted strings of a text that look like paths and that `keep` accepts, in order.
///
/// Only a look-up can tell which of them are paths. In Markdown, code and links are passed over,
/// since [`scan`](crate::scan) reports those that count.
///
/// ```
/// let found = aeromd_parse::mentions("run: python tools/gen.py # or make", None, |_| true);
/// assert_eq!(found.iter().map(|it| it.target()).collect::<Vec<_>>(), ["tools/gen.py"]);
/// ```
pub fn mentions(
    text: &str,
    dialect: Option<Dialect>,
    mut keep: impl FnMut(&str) -> bool,
) -> Vec<Reference> {
    let stretches = match dialect {
        Some(Dialect::Markdown) => markdown::plain_text(text),
        _ => Vec::from_iter(std::iter::once(0..text.len())),
    };
    let mut found = Collector::default();
    let mut add = |span: Range<usize>| {
        let path = &text[span.clone()];
        let is_kept = path.len() <= LONGEST && path.contains(['.', '/']) && keep(path);
        if is_kept {
            let kind = ReferenceKind::Mention;
            found.references.push(Reference::new(
                kind,
                Notation::BarePath,
                path,
                span.clone(),
                span,
            ));
        }
        is_kept
    };
    for Range { start: mut at, end } in stretches {
        while let Some(first) = text[at..end].chars().next() {
            at = if is_path_char(first) {
                let rest = &text[at..end];
                let word = &rest[..rest.find(|c| !is_path_char(c)).unwrap_or(rest.len())];
                // A full stop after a path ends the sentence.
                add(at..at + word.trim_end_matches('.').len());
                at + word.len()
            } else {
                match quoted(&text[..end], at) {
                    Some(inside) if add(inside.clone()) => inside.end + 1,
                    _ => at + first.len_utf8(),
                }
            };
        }
    }
    found.finish(text).references().into()
}

fn is_path_char(c: char) -> bool {
    let is_accent = !c.is_ascii() && c.general_category_group() == GeneralCategoryGroup::Mark;
    c.is_alphanumeric() || is_accent || matches!(c, '.' | '_' | '-' | '/' | '@' | '+' | '~')
}

/// Between quotes a path can have spaces and brackets.
fn quoted(text: &str, open: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let quote = Some(bytes[open]).filter(|byte| b"\"'`".contains(byte))?;
    let length =
        bytes[open + 1..].iter().take(LONGEST).position(|&byte| byte == quote || byte == b'\n')?;
    (bytes[open + 1 + length] == quote).then_some(open + 1..open + 1 + length)
}
