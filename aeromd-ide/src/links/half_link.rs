//! Finds the unfinished link around a cursor.

use std::ops::Range as Bytes;

use aeromd_parse::Dialect;

/// A link whose target the cursor is in.
pub(super) struct HalfLink {
    /// Where the target starts.
    pub(super) start: usize,
    pub(super) closer: &'static str,
    line: Bytes<usize>,
}

impl HalfLink {
    pub(super) fn at(text: &str, cursor: usize) -> Option<Self> {
        const FORMS: [(&str, &str); 6] = [
            ("[[", "]]"),
            ("](", ")"),
            ("](<", ">)"),
            ("]: ", ""),
            ("href=\"", "\""),
            ("src=\"", "\""),
        ];
        let start = text.get(..cursor)?.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line = start..text[cursor..].find(['\n', '\r']).map_or(text.len(), |at| cursor + at);
        let opened = FORMS.iter().filter_map(|&(opener, closer)| {
            Some((start + text[start..cursor].rfind(opener)? + opener.len(), closer))
        });
        let (start, closer) = opened.max()?;
        let link = Self { start, closer, line };
        (!text[start..cursor].contains(|c| link.ends_at(c)) && link.would_be_read(text, cursor))
            .then_some(link)
    }

    fn ends_at(&self, c: char) -> bool {
        match self.closer {
            "]]" => matches!(c, ']' | '[' | '|'),
            ")" | "" => matches!(c, ')' | ' ' | '\t'),
            closer => closer.starts_with(c),
        }
    }

    /// Whether it would be a link once finished, as it would not in code, a comment or maths.
    fn would_be_read(&self, text: &str, cursor: usize) -> bool {
        // A definition is only read through a link that uses it.
        let (finished, start) = match self.closer {
            "" => (
                format!("{}\n[~]: ~{}\n\n[~]", &text[..self.line.start], &text[self.line.end..]),
                self.line.start + 6,
            ),
            "\"" => (format!("{}~\">{}", &text[..self.start], &text[cursor..]), self.start),
            closer => (format!("{}~{closer}{}", &text[..self.start], &text[cursor..]), self.start),
        };
        let is_in_place =
            !self.closer.is_empty() || text[self.line.clone()].trim_start().starts_with('[');
        let facts = aeromd_parse::scan(&finished, Dialect::Markdown, Default::default());
        is_in_place && facts.references().iter().any(|it| it.target_span().bytes().start == start)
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
            .find(|c| self.ends_at(c) || (keeps_fragment && c == '#'))
            .unwrap_or(within.len());
        // In a table the pipe is written `\|`.
        (cursor + within[..length].trim_end_matches('\\').len(), "")
    }
}
