//! Rewrites someone's Markdown so that it can be posted on GitHub.

use std::iter::Peekable;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Parser, Tag, TagEnd};

use super::escape::escape_for_github;
use crate::fenced;

/// A deeper list is shown as text.
const DEEPEST_LIST: usize = 8;

/// Markdown with the paragraphs, lists, code spans and fences of `text`. All else is shown as it
/// was written, so that it notifies no one, links nothing and holds no HTML.
///
/// ```
/// let comment = aeromd_parse::github_comment("Use `a<b`:\n\n* not <b>");
/// assert_eq!(comment, "Use `a<b`:\n\n- not \\<b\\>");
/// ```
pub fn github_comment(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // A link's definition gives no event, so it would be lost.
    let masked = text.replace("]:", "];");
    let events = Parser::new(&masked).into_offset_iter().peekable();
    Rewriter { text: &text, events }.blocks(0)
}

struct Rewriter<'a> {
    text: &'a str,
    events: Peekable<OffsetIter<'a>>,
}

/// Whether an event belongs inside a paragraph.
fn is_inline(event: &Event<'_>) -> bool {
    match event {
        Event::Start(tag) => {
            matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
        }
        other => !matches!(other, Event::End(_) | Event::Rule),
    }
}

impl Rewriter<'_> {
    /// The blocks up to the end of the text, or of a list's item.
    fn blocks(&mut self, depth: usize) -> String {
        let mut written = String::new();
        while let Some((event, span)) = self.events.next() {
            let block = match event {
                Event::End(_) => break,
                Event::Start(Tag::List(first)) if depth < DEEPEST_LIST => self.list(first, depth),
                Event::Start(Tag::CodeBlock(kind)) => self.code(&kind),
                other => self.paragraph(&other, span),
            };
            let gap = if depth > 0 && block.starts_with("- ") { "\n" } else { "\n\n" };
            written.extend([if written.is_empty() { "" } else { gap }, &block]);
        }
        written
    }

    fn list(&mut self, first: Option<u64>, depth: usize) -> String {
        let mut items = Vec::new();
        while let Some((Event::Start(Tag::Item), _)) = self.events.next() {
            let marker = first.map_or("- ".into(), |it| format!("{}. ", it + items.len() as u64));
            let indented = format!("\n{}", " ".repeat(marker.len()));
            items.push(marker + &self.blocks(depth + 1).replace('\n', &indented));
        }
        items.join("\n")
    }

    fn code(&mut self, kind: &CodeBlockKind<'_>) -> String {
        let mut code = String::new();
        while let Some((_, span)) =
            self.events.next().filter(|it| it.0 != Event::End(TagEnd::CodeBlock))
        {
            code += &self.text[span];
        }
        let info = if let CodeBlockKind::Fenced(info) = kind { info } else { "" };
        fenced(info, &code)
    }

    /// Any other block as text, or the text of an item that has no paragraph around it.
    fn paragraph(&mut self, first: &Event<'_>, mut whole: Range<usize>) -> String {
        let (mut open, mut code) = (0_usize, Vec::new());
        let mut next = Some((first.clone(), whole.clone()));
        while let Some((event, span)) = next {
            whole.end = whole.end.max(span.end);
            match event {
                Event::Start(_) => open += 1,
                Event::End(_) => open = open.saturating_sub(1),
                Event::Code(_) => code.push(span),
                _ => {}
            }
            next = self.events.next_if(|it| open > 0 || (is_inline(first) && is_inline(&it.0)));
        }

        let (mut written, mut start) = (String::new(), whole.start);
        for span in code.into_iter().chain(std::iter::once(whole.end..whole.end)) {
            for (place, line) in self.text[start..span.start].split('\n').enumerate() {
                written.extend((place > 0).then_some('\n'));
                written += &escape_for_github(if place > 0 { line.trim_start() } else { line });
            }
            written += &Vec::from_iter(self.text[span.clone()].lines().map(str::trim)).join(" ");
            start = span.end;
        }
        written.trim().into()
    }
}
