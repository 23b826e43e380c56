use std::fmt;

use aeromd_core::{FrontmatterLimits, LineIndex, Position, Range, Span};
use smol_str::SmolStr;

use crate::site::Flavor;
use crate::syntax::Region;
use crate::{Anchor, Anchors, Binding, FrontmatterError, Ignore, Reference, ignore};

/// What [`scan`](crate::scan) learns from one text. It keeps no copy of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    references: Box<[Reference]>,
    anchors: Anchors,
    ignores: Box<[Ignore]>,
    syntax_issue: Option<SyntaxIssue>,
    frontmatter_error: Option<FrontmatterError>,
    /// Most files have none, and pay only for the pointer.
    page: Option<Box<Page>>,
}

impl Facts {
    /// The line that says which package the file is in, in a language that has one.
    pub fn package_clause(&self) -> Option<&Reference> {
        self.references().iter().find(|reference| reference.notation().declares_a_package())
    }

    /// The references, in the order of the text.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }

    /// The anchors. Only pages have any.
    pub fn anchors(&self) -> &Anchors {
        &self.anchors
    }

    /// The `aeromd-ignore` comments: those for the whole file, and then the rest by their lines.
    pub fn ignores(&self) -> &[Ignore] {
        &self.ignores
    }

    /// The `tags` of a page's frontmatter, and in a vault its `#tags`, in the order of the text.
    pub fn tags(&self) -> &[Tag] {
        self.page.as_ref().map_or(&[], |page| &page.tags)
    }

    /// The `aliases` of a page's frontmatter.
    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.setting("aliases")
    }

    /// The values of a frontmatter key that says where a page is published.
    pub fn setting<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.settings().filter(move |(name, _)| *name == key).map(|(_, value)| value)
    }

    /// All such keys, each with one of its values.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.page.iter().flat_map(|page| &page.settings).map(|(key, value)| (*key, value.as_str()))
    }

    /// The first sign that code is half-typed. Its absence does not show that the code is valid.
    pub fn syntax_issue(&self) -> Option<&SyntaxIssue> {
        self.syntax_issue.as_ref()
    }

    /// Why a Markdown text's frontmatter was refused, if it was.
    pub fn frontmatter_error(&self) -> Option<&FrontmatterError> {
        self.frontmatter_error.as_ref()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Page {
    pub(crate) tags: Vec<Tag>,
    pub(crate) settings: Vec<(&'static str, SmolStr)>,
}

/// One use of a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    name: SmolStr,
    span: Span,
    range: Range,
}

impl Tag {
    pub(crate) fn new(name: &str, span: impl Into<Span>) -> Self {
        Self { name: name.into(), span: span.into(), range: Range::default() }
    }

    /// Its name, without `#`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the name stands.
    pub fn range(&self) -> Range {
        self.range
    }

    pub(crate) fn start(&self) -> usize {
        self.span.bytes().start
    }
}

/// A string, comment, bracket or import that does not end as it should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxIssue {
    flaw: Flaw,
    position: Position,
}

impl SyntaxIssue {
    /// Where it starts.
    pub fn position(&self) -> Position {
        self.position
    }
}

impl fmt::Display for SyntaxIssue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.flaw {
            Flaw::String => "an unclosed string",
            Flaw::Comment => "an unclosed comment",
            Flaw::Bracket => "an unmatched bracket",
            Flaw::Import => "an unfinished import",
            Flaw::Settings => "a syntax error",
            Flaw::Script => {
                return f.write_str(
                    "cannot be parsed, so its navigation is not read; shorten it, or turn on its language's Cargo feature",
                );
            }
            Flaw::Json => {
                return f.write_str("is not valid JSON of its kind, so it is not read; mend it");
            }
        };
        let line = self.position.line + 1;
        write!(f, "has {what} on line {line}, so a reference may be missed; finish it")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    String,
    Comment,
    Bracket,
    Import,
    Json,
    Settings,
    Script,
}

/// Where scanners put what they find. They count in bytes; positions are added at the end.
#[derive(Default)]
pub(crate) struct Collector {
    /// How the site around the file reads it.
    pub(crate) flavor: Flavor,
    pub(crate) page: Page,
    pub(crate) references: Vec<Reference>,
    pub(crate) anchors: Vec<Anchor>,
    pub(crate) ignores: Vec<ignore::Written>,
    /// Filled only if a list is given.
    pub(crate) bindings: Option<Vec<Binding>>,
    pub(crate) first_flaw: Option<(Flaw, usize)>,
    pub(crate) frontmatter_error: Option<FrontmatterError>,
}

impl Collector {
    pub(crate) fn flaw(&mut self, flaw: Flaw, offset: usize) {
        self.first_flaw.get_or_insert((flaw, offset));
    }

    /// An empty one that collects the same things.
    pub(crate) fn for_region(&self) -> Self {
        Self {
            flavor: self.flavor,
            bindings: self.bindings.as_ref().map(|_| Vec::new()),
            ..Self::default()
        }
    }

    /// Scans one region of the file.
    pub(crate) fn scan(&mut self, region: &Region<'_>, limits: FrontmatterLimits) {
        let mut inner = self.for_region();
        region.dialect.syntax().scan(region, limits, &mut inner);
        self.add(inner, region);
    }

    /// Adds what was found in the text of a region, at its places in the file.
    pub(crate) fn add(&mut self, mut inner: Self, region: &Region<'_>) {
        let offset = |at: usize| region.in_file((at..at).into()).bytes().start;
        if !region.is_whole_file() {
            inner.references.iter_mut().for_each(|it| it.place(|span| region.in_file(span)));
            inner.page.tags.iter_mut().for_each(|it| it.span = region.in_file(it.span));
            inner.anchors.iter_mut().for_each(|it| it.span = region.in_file(it.span));
            inner.bindings.iter_mut().flatten().for_each(|it| it.reference = offset(it.reference));
        }
        if self.references.is_empty() {
            self.references = inner.references;
        } else {
            self.references.append(&mut inner.references);
        }
        self.anchors.append(&mut inner.anchors);
        self.page.tags.append(&mut inner.page.tags);
        self.page.settings.append(&mut inner.page.settings);
        if let Some(bindings) = &mut self.bindings {
            bindings.extend(inner.bindings.into_iter().flatten());
        }
        self.first_flaw = self.first_flaw.or(inner.first_flaw.map(|(flaw, at)| (flaw, offset(at))));
        self.frontmatter_error = self.frontmatter_error.take().or(inner.frontmatter_error);
    }

    pub(crate) fn finish(mut self, text: &str) -> Facts {
        self.references.sort_by_key(|reference| reference.span.start);
        let flaw = self.first_flaw.map(|(flaw, offset)| (flaw, Span::from(offset..offset).start));

        // Imports come first in most code, so only a little of the text needs indexing.
        let ends = self.references.iter().map(Reference::end);
        let ends = ends.chain(self.anchors.iter().map(|anchor| anchor.span.end));
        let ends = ends.chain(self.page.tags.iter().map(|tag| tag.span.end));
        let end = ends.chain(flaw.map(|(_, offset)| offset)).max().unwrap_or(0);
        let lines = LineIndex::new(text.get(..end as usize).unwrap_or(text));

        self.references.iter_mut().for_each(|reference| reference.locate(&lines));
        self.page.tags.iter_mut().for_each(|tag| tag.range = lines.range(tag.span));
        Facts {
            page: (self.page != Page::default()).then(|| self.page.into()),
            references: self.references.into(),
            ignores: ignore::located(self.ignores, text),
            anchors: Anchors::new(self.anchors, &lines),
            syntax_issue: flaw.map(|(flaw, at)| SyntaxIssue { flaw, position: lines.position(at) }),
            frontmatter_error: self.frontmatter_error,
        }
    }
}
