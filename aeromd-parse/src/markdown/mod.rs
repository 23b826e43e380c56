//! Finds the links and anchors of Markdown and MDX, from pulldown-cmark's events.

pub(crate) mod comment;
mod destination;
mod directives;
pub(crate) mod escape;
mod fences;
mod headings;
pub(crate) mod html;
mod liquid;
mod maths;
mod myst;
mod notes;
mod outline;
mod syntax;
mod unwrap;
mod wiki;

use std::ops::Range;

use aeromd_core::{FrontmatterLimits, LanguageInfo};
use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, RefDefs, Tag, TagEnd};
use rustc_hash::FxHashSet;

use crate::facts::Collector;
use crate::{
    Anchor, AnchorKind, Dialect, Generator, Notation, Reference, ReferenceKind, frontmatter,
};
use headings::Headings;
pub(crate) use headings::Repeats;
pub(crate) use syntax::Markdown;

/// Wiki-links, frontmatter and maths are left off: we read them ourselves, because pulldown-cmark
/// takes `[[1]](x.md)` for a wiki-link and any ruled-off block for frontmatter.
pub(crate) const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

const LONGEST_DEFINITION: usize = 2048;

fn scan(text: &str, dialect: Dialect, limits: FrontmatterLimits, found: &mut Collector) {
    let (flavor, mut body) = (found.flavor, 0);
    if let Some(block) = frontmatter::fenced_block(text) {
        match frontmatter::parse(&text[block.yaml.clone()], 1, limits) {
            Ok(metadata) => {
                let is_published = flavor.generator.is_some_and(|it| it != Generator::Obsidian);
                notes::frontmatter(
                    text,
                    block.yaml.clone(),
                    &metadata,
                    is_published,
                    &mut found.page,
                );
            }
            Err(error) => found.frontmatter_error = Some(error),
        }
        if flavor.is(Generator::VitePress) || flavor.is(Generator::Starlight) {
            crate::site::scan_hero(text, block.yaml.clone(), found);
        }
        wiki::scan_frontmatter(text, block.yaml, &mut found.references);
        body = block.end;
    } else if flavor.is(Generator::Hugo) {
        body = notes::toml_frontmatter(text, &mut found.page).unwrap_or(0);
    }

    match unwrap::unwrap(text, body, dialect, found) {
        None => scan_body(text, body, dialect, found),
        Some(plain) => {
            let mut inner = found.for_region();
            scan_body(&plain.text, 0, dialect, &mut inner);
            found.add(inner, &plain);
        }
    }
    directives::scan(text, found);
    if flavor.generator.is_some_and(|it| it != Generator::Obsidian) {
        found.anchors.extend(component_ids(text, body, &found.anchors));
    }
    if found.references.iter().any(|it| it.is_html() && it.target().starts_with('#')) {
        drop_contributors_badges(text, found);
    }
    for reference in &mut found.references {
        let start = reference.target_span().bytes().start;
        if flavor.is(Generator::Jekyll)
            && reference.notation == Notation::Url
            && liquid::starts_at_base(text, start)
        {
            reference.notation = Notation::Route;
        }
        if flavor.is_navigation && reference.kind == ReferenceKind::Link {
            reference.kind = ReferenceKind::Nav;
        }
        // A page that imports another shows it.
        if reference.kind == ReferenceKind::Import && LanguageInfo::is_page(reference.target()) {
            reference.kind = ReferenceKind::Include;
        }
    }
}

fn scan_body(text: &str, body: usize, dialect: Dialect, found: &mut Collector) {
    let (source, flavor, mut undefined) = (with_plain_line_ends(text), found.flavor, Vec::new());
    let note_undefined = |link: BrokenLink<'_>| {
        if matches!(link.link_type, LinkType::Reference | LinkType::Collapsed) {
            undefined.push(link.span.start + body);
        }
        None
    };
    let parser =
        Parser::new_with_broken_link_callback(&source[body..], DIALECT, Some(note_undefined));
    let mut events = parser.into_offset_iter();
    let state = State { headings: Headings::new(flavor), ..State::default() };
    let mut scanner = Scanner { text, body, found, state };
    while let Some((event, span)) = events.next() {
        let span = span.start + body..span.end + body;
        scanner.event(event, span, events.reference_definitions());
    }
    let wiki_links = wiki::scan_prose(text, &scanner.state.prose);
    scanner.add_wiki_links(&wiki_links, events.reference_definitions());
    let prose = scanner.state.prose;
    drop(events);
    undefined.dedup();
    // A site can make a definition of what is none yet, by filling in its placeholders.
    let lower = (flavor.generator.is_some() && !undefined.is_empty()).then(|| text.to_lowercase());
    let labels: FxHashSet<_> = lower
        .iter()
        .flat_map(|it| it.lines())
        .filter_map(|it| Some(it.trim_start().strip_prefix('[')?.split_once("]:")?.0))
        .collect();
    let links = undefined.into_iter().filter_map(|start| undefined_link(text, start));
    found.references.extend(links.filter(|link| !labels.contains(&*link.target().to_lowercase())));

    crate::urls::add_bare(text, &prose, found);

    let maths = maths::find(&source, &prose);
    found.references.retain(|reference| !covers(&maths, reference.span().start as usize));
    let comments = match flavor.generator {
        Some(Generator::Obsidian) => {
            found.page.tags.extend(notes::tags(text, &prose));
            notes::comments(text, &prose, "%%", "%%")
        }
        generator if dialect == Dialect::Mdx || generator == Some(Generator::Docusaurus) => {
            notes::comments(text, &prose, "{/*", "*/}")
        }
        None => return,
        Some(generator) => {
            let kind =
                if generator == Generator::Sphinx { AnchorKind::Label } else { AnchorKind::HtmlId };
            return found.anchors.extend(attribute_ids(text, &prose, kind));
        }
    };
    found.references.retain(|it| !covers(&comments, it.span().start as usize));
    found.anchors.retain(|it| !covers(&comments, it.span().start as usize));
    found.page.tags.retain(|it| !covers(&comments, it.start()));
}

/// In the table that All Contributors writes, a link to a fragment is only there for its title.
fn drop_contributors_badges(text: &str, found: &mut Collector) {
    let marks =
        text.find("ALL-CONTRIBUTORS-LIST:START").zip(text.rfind("ALL-CONTRIBUTORS-LIST:END"));
    let Some((start, end)) = marks else { return };
    let is_inside = |it: &Reference| (start..end).contains(&it.span().bytes().start);
    found.references.retain(|it| !(is_inside(it) && it.target().starts_with('#')));
}

/// A page that has a component and no section of its own gets its ids from that component.
fn component_ids(text: &str, body: usize, anchors: &[Anchor]) -> Option<Anchor> {
    let is_section = |it: &Anchor| matches!(it.kind(), AnchorKind::Heading(2..));
    (!anchors.iter().any(is_section)).then_some(())?;
    let is_component =
        |line: &str| line.strip_prefix('<').is_some_and(|it| it.starts_with(char::is_uppercase));
    let (_, line) = crate::bytes::lines(&text[body..]).find(|it| is_component(it.0))?;
    Some(Anchor::new(AnchorKind::Generated, "", "", body + line.start..body + line.start))
}

/// The ids that attribute lists such as `{#id}` give to what is no heading.
fn attribute_ids<'a>(
    text: &'a str,
    prose: &'a [Range<usize>],
    kind: AnchorKind,
) -> impl Iterator<Item = Anchor> {
    const LONGEST: usize = 200;
    notes::marks(text, prose, "{").filter_map(move |open| {
        let (inside, _) =
            text[open + 1..text.floor_char_boundary(open + LONGEST)].split_once('}')?;
        let line = text[text.ceil_char_boundary(open.saturating_sub(LONGEST))..open]
            .rsplit('\n')
            .next()?;
        let id = headings::id_among(inside).filter(|_| !line.starts_with('#'))?;
        Some(Anchor::new(kind, id, "", open..open + inside.len() + 2))
    })
}

/// The `[text][label]` or `[label][]` at `start`, unless it may as well be an index or a citation.
fn undefined_link(text: &str, start: usize) -> Option<Reference> {
    const LONGEST: usize = 500;
    let is_apart =
        text[..start].chars().next_back().is_none_or(|c| c.is_whitespace() || "(*_!".contains(c));
    let near = text.get(start..text.floor_char_boundary(start + LONGEST)).filter(|_| is_apart)?;
    let (shown, rest) = near.strip_prefix('[')?.split_once("][")?;
    let (label, after) = rest.split_once(']')?;
    let end = start + near.len() - after.len();
    let written = if label.is_empty() {
        start + 1..start + 1 + shown.len()
    } else {
        end - 1 - label.len()..end - 1
    };
    let is_wordy = |part: &str| {
        part.chars().filter(|c| c.is_alphabetic()).count() > 2 && !part.contains(['[', '^', '\\'])
    };
    let is_link =
        is_wordy(shown) && (is_wordy(label) || label.bytes().all(|it| it.is_ascii_digit()));
    (is_link && !after.starts_with(['[', '('])).then(|| {
        Reference::new(
            ReferenceKind::Link,
            Notation::UndefinedLabel,
            &text[written.clone()],
            start..end,
            written,
        )
    })
}

/// Whether one of the sorted `stretches` holds `offset`.
fn covers(stretches: &[Range<usize>], offset: usize) -> bool {
    stretches
        .get(stretches.partition_point(|it| it.end <= offset))
        .is_some_and(|it| it.start <= offset)
}

/// The bytes of a Markdown text's frontmatter, and of its prose outside code, comments and links.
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
                self.state.headings.close(
                    level as u8,
                    &self.text[span.clone()],
                    span,
                    &mut self.found.anchors,
                );
            }
            Event::Start(Tag::CodeBlock(_)) => self.state.in_code_block = true,
            Event::End(TagEnd::CodeBlock) => self.state.in_code_block = false,
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                html::scan(self.text, span, &mut self.state.headings, self.found);
            }
            Event::Text(text) if !self.state.in_code_block => {
                self.heading_text(&text, false);
                self.prose(span);
            }
            Event::Code(code) => {
                self.heading_text(&code, true);
                let is_sphinx = self.found.flavor.is(Generator::Sphinx);
                if !is_sphinx || myst::role(self.text, span.clone(), self.found).is_none() {
                    self.code_span(&code, span);
                }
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

    fn heading_text(&mut self, text: &str, is_code: bool) {
        if self.state.links.last().is_none_or(|link| link.kind != ReferenceKind::Embed) {
            self.state.headings.push(text, is_code);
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

/// The code spans and fenced blocks of a page, in order. An indented block can be an admonition.
pub(crate) fn literal_code(text: &str) -> Vec<Range<usize>> {
    let is_code = |event: &Event<'_>| match event {
        Event::Start(Tag::CodeBlock(kind)) => kind.is_fenced(),
        other => matches!(other, Event::Code(_)),
    };
    let text = with_plain_line_ends(text);
    let events = Parser::new_ext(&text, DIALECT).into_offset_iter();
    events.filter(|(event, _)| is_code(event)).map(|(_, bytes)| bytes).collect()
}
