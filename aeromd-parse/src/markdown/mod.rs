//! Finds the links and anchors of GitHub's Markdown, from pulldown-cmark's events.

mod destination;
pub(crate) mod escape;
mod headings;
pub(crate) mod html;
mod maths;
mod outline;
mod syntax;
mod wiki;

use std::ops::Range;

use aeromd_core::FrontmatterLimits;
use pulldown_cmark::{Event, LinkType, Options, Parser, RefDefs, Tag, TagEnd};

use crate::facts::Collector;
use crate::{Anchor, AnchorKind, Notation, Reference, ReferenceKind, frontmatter};
use headings::Headings;
pub(crate) use syntax::Markdown;

/// Wiki-links, frontmatter and maths are left off: we read them ourselves, because pulldown-cmark
/// takes `[[1]](x.md)` for a wiki-link and any ruled-off block for frontmatter.
const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

const LONGEST_DEFINITION: usize = 2048;

fn scan(text: &str, limits: FrontmatterLimits, found: &mut Collector) {
    let mut body = 0;
    if let Some(block) = frontmatter::fenced_block(text) {
        found.frontmatter_error = frontmatter::parse(&text[block.yaml.clone()], 1, limits).err();
        wiki::scan_frontmatter(text, block.yaml, &mut found.references);
        body = block.end;
    }

    let source = with_plain_line_ends(text);
    let mut events = Parser::new_ext(&source[body..], DIALECT).into_offset_iter();
    let mut scanner = Scanner { text, body, found, state: State::default() };
    while let Some((event, span)) = events.next() {
        let span = span.start + body..span.end + body;
        scanner.event(event, span, events.reference_definitions());
    }
    let wiki_links = wiki::scan_prose(text, &scanner.state.prose);
    scanner.add_wiki_links(&wiki_links, events.reference_definitions());
    let maths = maths::find(&source, &scanner.state.prose);
    found.references.retain(|reference| !covers(&maths, reference.span().start as usize));
}

/// Whether one of the sorted `stretches` holds `offset`.
fn covers(stretches: &[Range<usize>], offset: usize) -> bool {
    stretches
        .get(stretches.partition_point(|it| it.end <= offset))
        .is_some_and(|it| it.start <= offset)
}

/// The bytes of a Markdown text's frontmatter, and of its prose outside code, comments and links.
#[doc(hidden)]
pub fn plain_text(text: &str) -> Vec<Range<usize>> {
    let body = frontmatter::fenced_block(text).map_or(0, |block| block.end);
    let mut stretches = Vec::from_iter(std::iter::once(0..body));
    let mut covered_until = 0;
    for (event, span) in
        Parser::new_ext(&with_plain_line_ends(text)[body..], DIALECT).into_offset_iter()
    {
        let span = span.start + body..span.end + body;
        match event {
            _ if span.start < covered_until => {}
            Event::Start(Tag::CodeBlock(_) | Tag::Link { .. } | Tag::Image { .. }) => {
                covered_until = span.end
            }
            Event::Text(_) => extend_stretches(&mut stretches, span),
            _ => {}
        }
    }
    stretches
}

fn extend_stretches(stretches: &mut Vec<Range<usize>>, span: Range<usize>) {
    match stretches.last_mut() {
        Some(last) if last.end == span.start => last.end = span.end,
        _ => stretches.push(span),
    }
}

/// Neither Markdown parser ends every block at a lone `\r`. Swapping it keeps all offsets.
pub(crate) fn with_plain_line_ends(text: &str) -> std::borrow::Cow<'_, str> {
    if text.contains('\n') { text.into() } else { text.replace('\r', "\n").into() }
}

struct Scanner<'a> {
    text: &'a str,
    /// Where the text after the frontmatter starts.
    body: usize,
    found: &'a mut Collector,
    state: State,
}

#[derive(Default)]
struct State {
    /// Stretches of plain text, in order: the only places where a wiki-link can start or end.
    prose: Vec<Range<usize>>,
    headings: Headings,
    links: Vec<OpenLink>,
    /// `[name]` links, held back because `[[name]]` contains one when `name` has a definition.
    shortcuts: Vec<Reference>,
    in_code_block: bool,
    last_end: usize,
}

struct OpenLink {
    kind: ReferenceKind,
    style: LinkType,
    url: String,
    definition: Option<Range<usize>>,
}

impl Scanner<'_> {
    fn event(&mut self, event: Event<'_>, span: Range<usize>, definitions: &RefDefs<'_>) {
        let opens = matches!(event, Event::Start(_));
        let next_end = if opens { span.start } else { span.end };
        match event {
            Event::Start(Tag::Link { link_type, dest_url, id, .. }) => {
                let definition = self.definition(definitions, &id);
                self.open_link(ReferenceKind::Link, link_type, &dest_url, definition);
            }
            Event::Start(Tag::Image { link_type, dest_url, id, .. }) => {
                let definition = self.definition(definitions, &id);
                self.open_link(ReferenceKind::Embed, link_type, &dest_url, definition);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.close_link(span),
            Event::Start(Tag::Heading { .. }) => self.state.headings.open(),
            Event::End(TagEnd::Heading(level)) => {
                let span = span.start..span.start + self.text[span].trim_end().len();
                self.found.anchors.push(self.state.headings.close(level as u8, span));
            }
            Event::Start(Tag::CodeBlock(_)) => self.state.in_code_block = true,
            Event::End(TagEnd::CodeBlock) => self.state.in_code_block = false,
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                html::scan(self.text, span, &mut self.state.headings, self.found);
            }
            Event::Text(text) if !self.state.in_code_block => {
                self.heading_text(&text);
                self.prose(span);
            }
            Event::Code(code) => {
                self.heading_text(&code);
                self.code_span(&code, span);
            }

            _ => {}
        }
        self.state.last_end = next_end;
    }

    fn definition(&self, definitions: &RefDefs<'_>, label: &str) -> Option<Range<usize>> {
        let span = &definitions.get(label)?.span;
        Some(span.start + self.body..span.end + self.body)
    }

    fn open_link(
        &mut self,
        kind: ReferenceKind,
        style: LinkType,
        url: &str,
        definition: Option<Range<usize>>,
    ) {
        let url = if style == LinkType::Email { format!("mailto:{url}") } else { url.to_owned() };
        self.state.links.push(OpenLink { kind, style, url, definition });
    }

    fn close_link(&mut self, span: Range<usize>) {
        let Some(OpenLink { kind, style, url, definition }) = self.state.links.pop() else {
            return;
        };
        let written = match (style, definition) {
            (LinkType::Inline, _) => destination::inline(self.text, self.state.last_end..span.end),
            (_, Some(definition)) => destination::defined(self.text, definition),
            (_, None) => span.start + 1..span.end - 1,
        };
        // pulldown-cmark leaves the `[]` of a collapsed link out of its span.
        let brackets = style == LinkType::Collapsed && self.text[span.end..].starts_with("[]");
        let span = span.start..span.end + if brackets { 2 } else { 0 };
        let link = Reference::new(kind, Notation::Url, url, span, written);
        match style {
            LinkType::Shortcut => self.state.shortcuts.push(link),
            _ => self.found.references.push(link),
        }
    }

    fn heading_text(&mut self, text: &str) {
        if self.state.links.last().is_none_or(|link| link.kind != ReferenceKind::Embed) {
            self.state.headings.push(text);
        }
    }

    fn prose(&mut self, span: Range<usize>) {
        if let Some(id) = block_id(self.text, span.clone()) {
            let anchor = Anchor::new(AnchorKind::Block, &self.text[id.clone()], "", id);
            self.found.anchors.push(anchor);
        }
        extend_stretches(&mut self.state.prose, span);
    }

    /// A code span inside a link is that link's label, not a mention of its own.
    fn code_span(&mut self, code: &str, span: Range<usize>) {
        if self.state.links.is_empty()
            && could_be_path(code)
            && let Some(start) = self.text[span.clone()].find(code).map(|at| span.start + at)
        {
            let written = start..start + code.len();
            let mention =
                Reference::new(ReferenceKind::Mention, Notation::BarePath, code, span, written);
            self.found.references.push(mention);
        }
    }

    fn add_wiki_links(&mut self, links: &[wiki::Link], definitions: &RefDefs<'_>) {
        let spans: Vec<_> = links.iter().map(|link| link.span.clone()).collect();
        let is_in_wiki_link = |shortcut: &Reference| covers(&spans, shortcut.span().start as usize);
        let shortcuts = std::mem::take(&mut self.state.shortcuts);
        self.found.references.extend(shortcuts.into_iter().filter(|it| !is_in_wiki_link(it)));
        for link in links {
            let reference = self.defined_wiki_link(link, definitions);
            self.found.references.push(reference.unwrap_or_else(|| link.reference(self.text)));
        }
    }

    /// The definition can be for all that is between the brackets, or for the name alone.
    fn defined_wiki_link(&self, link: &wiki::Link, definitions: &RefDefs<'_>) -> Option<Reference> {
        definitions.iter().next()?;
        let target = &self.text[link.target.clone()];
        let (name, fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
        let labels = [&self.text[link.inside.clone()], target, name];
        let label = labels.into_iter().find(|label| definitions.get(label).is_some())?;
        // Each use copies the definition, so a huge one would multiply.
        let url = &definitions.get(label).filter(|it| it.span.len() <= LONGEST_DEFINITION)?.dest;
        let url = if url.contains('#') { url.to_string() } else { format!("{url}{fragment}") };
        let written = destination::defined(self.text, self.definition(definitions, label)?);
        Some(Reference::new(link.kind, Notation::WikiDefinition, url, link.span.clone(), written))
    }
}

/// Keeps the code spans that are worth a look-up. Most are plainly code.
fn could_be_path(code: &str) -> bool {
    const LONGEST: usize = 512;
    code.len() <= LONGEST
        && code.contains(char::is_alphanumeric)
        && !code.contains(['"', '<', '>', '|', '*', '?', '=', ';'])
        && (!code.contains(' ') || code.contains('.'))
}

/// The `^id` that ends both this stretch of text and its line.
fn block_id(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let stem = text[span.clone()].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let start = span.start + stem.strip_suffix('^')?.len();
    let stands_apart =
        text[..start].chars().next_back().is_none_or(|c| c.is_whitespace() || c == ']');
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    let ends_line = after.is_empty() || after.starts_with(['\n', '\r']);
    (start + 1 < span.end && stands_apart && ends_line).then_some(start..span.end)
}
