//! Finds the unfinished link around a cursor.

use std::ops::Range as Bytes;

use aeromd_parse::Reference;

use crate::Place;

/// A link whose target the cursor is in.
pub(super) struct HalfLink {
    /// Where the target starts.
    pub(super) start: usize,
    pub(super) closer: &'static str,
    /// How it would be read once it is finished.
    pub(super) reference: Reference,
    line: Bytes<usize>,
}

const FORMS: &[(&str, &str)] = &[
    ("[[", "]]"),
    ("](", ")"),
    ("](<", ">)"),
    ("]: ", ""),
    ("href=\"", "\""),
    ("src=\"", "\""),
    (":doc:`", "`"),
    (":ref:`", "`"),
    ("{doc}`", "`"),
    ("{ref}`", "`"),
];

impl HalfLink {
    pub(super) fn at(at: &Place, text: &str) -> Option<Self> {
        let cursor = at.offset as usize;
        let start = text.get(..cursor)?.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line = start..text[cursor..].find(['\n', '\r']).map_or(text.len(), |at| cursor + at);
        let opened = FORMS.iter().filter_map(|&(opener, closer)| {
            Some((start + text[start..cursor].rfind(opener)? + opener.len(), closer))
        });
        let (start, closer) = match opened.max()? {
            (start, "`") if !text[start..cursor].contains('`') => text[start..cursor]
                .rfind('<')
                .map_or((start, "`"), |title| (start + title + 1, ">`")),
            other => other,
        };
        if text[start..cursor].contains(|c| ends_at(closer, c)) {
            return None;
        }
        let reference = as_finished(at, text, &line, start, closer)?;
        Some(Self { start, closer, reference, line })
    }

    /// Where what is being replaced ends, and the closer if the link still needs it.
    pub(super) fn rest(
        &self,
        text: &str,
        cursor: usize,
        keeps_fragment: bool,
    ) -> (usize, &'static str) {
        let after = &text[cursor..self.line.end];
        let within = &after[..after.find(['[', '(']).unwrap_or(after.len())];
        if !within.contains(self.closer) {
            return (cursor, self.closer);
        }
        let length = within
            .find(|c| ends_at(self.closer, c) || (keeps_fragment && c == '#'))
            .unwrap_or(within.len());
        // In a table the pipe is written `\|`.
        (cursor + within[..length].trim_end_matches('\\').len(), "")
    }
}

fn ends_at(closer: &str, c: char) -> bool {
    match closer {
        "]]" => matches!(c, ']' | '[' | '|'),
        ")" | "" => matches!(c, ')' | ' ' | '\t'),
        closer => closer.starts_with(c),
    }
}

/// The link that it would be once finished. There is none in code, a comment or maths.
fn as_finished(
    at: &Place,
    text: &str,
    line: &Bytes<usize>,
    start: usize,
    closer: &str,
) -> Option<Reference> {
    let (before, after) = (&text[..start], &text[at.offset as usize..]);
    // A definition is only read through a link that uses it.
    let (finished, start) = match closer {
        "" if !text[line.clone()].trim_start().starts_with('[') => return None,
        "" => {
            (format!("{}\n[~]: ~{}\n\n[~]", &text[..line.start], &text[line.end..]), line.start + 6)
        }
        "\"" => (format!("{before}~\">{after}"), start),
        "`" | ">`" => (format!("{before}~{closer} {after}"), start),
        closer => (format!("{before}~{closer}{after}"), start),
    };
    let facts = at.snapshot.scan(&at.path, &finished);
    facts.references().iter().find(|it| it.target_span().bytes().start == start).cloned()
}
