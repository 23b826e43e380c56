//! Finds the sections, labels and references of reStructuredText.

mod directives;
mod inline;

use std::ops::Range;

use aeromd_core::{FrontmatterLimits, Span, SyntaxLimits, Task};
pub(crate) use directives::{directive, holds_prose};
pub(crate) use inline::role;

use crate::bytes::{lines, trimmed};
use crate::facts::Collector;
use crate::markdown::Repeats;
use crate::outline::Declared;
use crate::site::Slugs;
use crate::syntax::{Region, Syntax};
use crate::{Anchor, AnchorKind, OutlineError, SymbolKind};

pub(crate) use inline::without_roles;

pub(crate) struct ReStructuredText;

impl Syntax for ReStructuredText {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        let text = &*region.text;
        let line = |(line, span): (&str, Range<usize>)| {
            let content = trimmed(text, span.start..span.start + line.len());
            Line { indent: content.start - span.start, content }
        };
        let lines: Vec<_> = lines(text).map(line).collect();
        let (adornments, ids) = Default::default();
        let mut scanner = Scanner { text, lines: &lines, adornments, ids, found };
        let mut at = 0;
        while at < lines.len() {
            at = scanner.block(at).max(at + 1);
        }
    }

    fn symbols(
        &self,
        region: &Region<'_>,
        _: SyntaxLimits,
        _: &Task,
    ) -> Result<(Vec<Declared>, Option<Span>), OutlineError> {
        let mut found = Collector::default();
        self.scan(region, FrontmatterLimits::default(), &mut found);
        // Where the next section of each level or above starts, going backwards.
        let mut ends = [Span::from(0..region.text.len()).end; 6];
        let heading = |anchor: &Anchor| {
            let (AnchorKind::Heading(level), span) = (anchor.kind(), anchor.span()) else {
                return None;
            };
            let section = Some(Span { start: span.start, end: ends[usize::from(level) - 1] });
            ends[usize::from(level) - 1..].fill(span.start);
            let title = lines(&region.text[span.bytes()]).next()?.0.trim_end();
            let name_span = Span { start: span.start, end: span.start + title.len() as u32 };
            Some(Declared {
                name: anchor.text().into(),
                kind: SymbolKind::Heading,
                span,
                name_span,
                section,
            })
        };
        let mut headings: Vec<_> = found.anchors.iter().rev().filter_map(heading).collect();
        headings.reverse();
        Ok((headings, None))
    }
}

struct Line {
    indent: usize,
    content: Range<usize>,
}

struct Scanner<'a> {
    text: &'a str,
    lines: &'a [Line],
    /// The mark of each level of section, and whether it is also above the title.
    adornments: Vec<(char, bool)>,
    ids: Repeats,
    found: &'a mut Collector,
}

impl<'a> Scanner<'a> {
    fn content(&self, line: usize) -> &'a str {
        self.lines.get(line).map_or("", |it| &self.text[it.content.clone()])
    }

    /// The first line after `line` that is indented no more than `indent`.
    fn end_of_block(&self, line: usize, indent: usize) -> usize {
        let inside = self.lines[line + 1..]
            .iter()
            .take_while(|it| it.content.is_empty() || it.indent > indent);
        line + 1 + inside.count()
    }

    /// The bytes from the end of line `first` to the end of the line before `end`.
    fn after(&self, first: usize, end: usize) -> Range<usize> {
        self.lines[first].content.end..self.lines[end - 1].content.end
    }

    /// Reads what starts on a line, and returns the line after it.
    fn block(&mut self, at: usize) -> usize {
        let content = self.content(at);
        let bare = content.trim_start_matches(['-', '*', ' ']);
        if content.is_empty() {
            at + 1
        } else if bare == ".." || bare.starts_with(".. ") {
            self.markup(at, bare)
        } else if let Some(mark) =
            adornment(self.content(at + 1)).filter(|_| adornment(content).is_none())
            && self.lines[at + 1].indent == 0
        {
            self.section(at, mark);
            at + 2
        } else if adornment(content).is_some() {
            at + 1
        } else {
            self.paragraph(at)
        }
    }

    fn section(&mut self, at: usize, mark: char) {
        let style = (mark, at > 0 && adornment(self.content(at - 1)) == Some(mark));
        let level = self.adornments.iter().position(|it| *it == style).unwrap_or_else(|| {
            self.adornments.push(style);
            self.adornments.len() - 1
        });
        let title = self.lines[at].content.clone();
        let text = inline::plain(&self.text[title.clone()]);
        let id = self.ids.next(&Slugs::Docutils.of(&text), '-');
        let span = title.start..self.lines[at + 1].content.end;
        let mut heading =
            Anchor::new(AnchorKind::Heading(level.min(5) as u8 + 1), &id, &text, span);
        (heading.github_id, heading.is_explicit) = (Some(crate::slug(&text).into()), true);
        self.found.anchors.push(heading);
        inline::scan(self.text, title, self.found);
    }

    fn paragraph(&mut self, at: usize) -> usize {
        let goes_on = |line: &usize| {
            !self.content(*line).is_empty() && !self.content(*line).starts_with(".. ")
        };
        let last = (at + 1..self.lines.len()).take_while(goes_on).last().unwrap_or(at);
        inline::scan(
            self.text,
            self.lines[at].content.start..self.lines[last].content.end,
            self.found,
        );
        let content = self.content(last);
        if !content.ends_with("::") {
            return last + 1;
        }
        let marker = content.len()
            - content.trim_start_matches(|c: char| c.is_ascii_digit() || "-*#. ".contains(c)).len();
        self.end_of_block(last, self.lines[last].indent + marker)
    }

    /// A label, a directive, a footnote or a comment.
    fn markup(&mut self, at: usize, bare: &'a str) -> usize {
        let span = self.lines[at].content.end - bare.len()..self.lines[at].content.end;
        let indent = self.lines[at].indent + self.content(at).len() - bare.len();
        let rest = bare[2..].trim_start();
        if let Some(target) = rest.strip_prefix('_') {
            let has_address = self
                .lines
                .get(at + 1)
                .is_some_and(|it| !it.content.is_empty() && it.indent > indent);
            if let Some(label) = target.strip_suffix(':').filter(|_| !has_address) {
                self.found.anchors.push(Anchor::new(
                    AnchorKind::Label,
                    label.trim_matches('`'),
                    "",
                    span,
                ));
            }
            let line_end = self.lines[at].content.end;
            inline::scan(self.text, line_end - rest.len()..line_end, self.found);
            return at + 1;
        }
        let named = rest
            .split_once("::")
            .map(|(name, argument)| (name.rsplit("| ").next().unwrap_or(name).trim(), argument));
        let Some((name, argument)) = named.filter(|(name, _)| !name.contains(' ')) else {
            let is_comment =
                !rest.starts_with('[') && (!rest.is_empty() || !self.content(at + 1).is_empty());
            return if is_comment { self.end_of_block(at, indent) } else { at + 1 };
        };
        let argument = trimmed(self.text, span.end - argument.len()..span.end);
        let end = match holds_prose(name) {
            true => (at + 1..self.lines.len())
                .find(|&it| !is_option(self.content(it)))
                .unwrap_or(self.lines.len()),
            false => self.end_of_block(at, indent),
        };
        directive(self.text, name, argument.clone(), self.after(at, end), self.found);
        // The text of a note can start on its first line.
        if holds_prose(name) && !argument.is_empty() { self.paragraph(at).max(end) } else { end }
    }
}

fn is_option(line: &str) -> bool {
    let after = line.strip_prefix(':').and_then(|it| it.split_once(':'));
    after.is_some_and(|(_, value)| !value.contains('`'))
}

/// The mark of a line that can underline a title.
fn adornment(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
    (line.len() >= 3 && line.chars().all(|c| c == mark)).then_some(mark)
}
