use aeromd_core::{LineIndex, Range, Span};
use smol_str::SmolStr;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// What made an [`Anchor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnchorKind {
    /// A heading of this level, from 1 to 6.
    Heading(u8),
    /// An HTML `id` or `name`, the slug of an HTML heading, or an explicit `{#id}`.
    HtmlId,
    /// `^id` at the end of a block.
    Block,
    /// A Sphinx label, which any page of the site can name.
    Label,
    /// A place where the build adds ids of its own, all of which start with this one's.
    Generated,
}

/// A place in a page that a link's fragment can name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    kind: AnchorKind,
    id: SmolStr,
    text: SmolStr,
    /// What GitHub calls a heading that its site calls something else.
    pub(crate) github_id: Option<Box<str>>,
    /// Whether `id` holds on GitHub all the same.
    pub(crate) is_explicit: bool,
    pub(crate) span: Span,
    range: Range,
}

impl Anchor {
    pub(crate) fn new(kind: AnchorKind, id: &str, text: &str, span: impl Into<Span>) -> Self {
        Self {
            kind,
            id: id.into(),
            text: text.into(),
            github_id: None,
            is_explicit: false,
            span: span.into(),
            range: Range::default(),
        }
    }

    /// What made it.
    pub fn kind(&self) -> AnchorKind {
        self.kind
    }

    /// The fragment that names it: the id that its site or else GitHub gives a heading, the HTML id, or `^id`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// A heading's text without markup. It is empty for other anchors.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The id that a heading's own text spells at its end, as `Title [#id]` does. Some generator
    /// reads that, whatever the brackets around it.
    pub fn spelled_id(&self) -> Option<&str> {
        let (before, marked) = self.text.rsplit_once('#')?;
        let id = marked.trim_end_matches(|c: char| c.is_whitespace() || "])}>*/".contains(c));
        let is_bracketed =
            id != marked && before.trim_end().ends_with(['[', '(', '{', '<', '*', ':']);
        let is_an_id =
            id.starts_with(|c: char| !c.is_ascii_digit()) || marked.ends_with([']', '}']);
        (is_bracketed && is_an_id && !id.is_empty() && !id.contains(char::is_whitespace))
            .then_some(id)
    }

    /// Where it stands, in bytes.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Where it stands, in editor positions.
    pub fn range(&self) -> Range {
        self.range
    }
}

/// The anchors of one text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Anchors {
    all: Box<[Anchor]>,
    /// Indexes into `all`, ordered by lower-cased id.
    by_id: Box<[usize]>,
    /// Indexes into `all`, ordered by text.
    by_text: Box<[usize]>,
}

impl Anchors {
    pub(crate) fn new(mut all: Vec<Anchor>, lines: &LineIndex<'_>) -> Self {
        all.sort_by_key(|anchor| anchor.span.start);
        all.iter_mut().for_each(|anchor| anchor.range = lines.range(anchor.span));
        let mut by_id: Box<[usize]> = (0..all.len()).collect();
        let mut by_text = by_id.clone();
        by_text.sort_by_key(|&at| &all[at].text);
        by_id.sort_by(|&a, &b| lowered(&all[a].id).cmp(lowered(&all[b].id)));
        Self { all: all.into(), by_id, by_text }
    }

    /// Every anchor, in the order of the text.
    pub fn all(&self) -> &[Anchor] {
        &self.all
    }

    /// The first anchor with this id, in any letter case.
    pub fn by_id(&self, id: &str) -> Option<&Anchor> {
        self.with_id(id).next()
    }

    /// The first anchor with this id as it is written, which is how a browser looks.
    pub fn by_exact_id(&self, id: &str) -> Option<&Anchor> {
        self.with_id(id).find(|anchor| anchor.id == id)
    }

    /// The first heading that [spells](Anchor::spelled_id) this id.
    pub fn by_spelled_id(&self, id: &str) -> Option<&Anchor> {
        self.all.iter().take(MOST_SEARCHED).find(|it| it.spelled_id() == Some(id))
    }

    /// The first anchor that has this id where GitHub shows the page.
    pub fn by_github_id(&self, id: &str) -> Option<&Anchor> {
        let is_it = |anchor: &&Anchor| {
            anchor.github_id.as_ref().is_some_and(|it| lowered(it).eq(lowered(id)))
        };
        let renamed = || self.all.iter().take(MOST_SEARCHED).find(is_it);
        self.with_id(id)
            .find(|anchor| anchor.github_id.is_none() || anchor.is_explicit)
            .or_else(renamed)
    }

    fn with_id(&self, id: &str) -> impl Iterator<Item = &Anchor> {
        let first = self.by_id.partition_point(|&at| lowered(&self.all[at].id).lt(lowered(id)));
        let count =
            self.by_id[first..].partition_point(|&at| lowered(&self.all[at].id).eq(lowered(id)));
        let anchors = self.by_id[first..first + count].iter().map(|&at| &self.all[at]);
        anchors.filter(|anchor| anchor.kind != AnchorKind::Generated)
    }

    /// The anchor that a wiki-link names: by id, or by a heading's text.
    pub fn by_wiki_name(&self, name: &str) -> Option<&Anchor> {
        if name.starts_with('^') {
            return self.by_id(name);
        }
        // `C` and `C++` share a slug, so a heading with the very text is the better answer.
        let first = self.by_text.partition_point(|&at| self.all[at].text() < name);
        let by_text = self.by_text.get(first).map(|&at| &self.all[at]).filter(|it| it.text == name);
        let by_words =
            || self.all.iter().take(MOST_SEARCHED).find(|it| has_same_words(&it.text, name));
        by_text.or_else(|| self.by_id(name)).or_else(|| self.by_id(&slug(name))).or_else(by_words)
    }

    /// The anchor for each name of a wiki fragment. In `Part#Section`, each is in the section of
    /// the one before, unless a heading has that whole text.
    pub fn by_wiki_path(&self, fragment: &str) -> Option<Vec<&Anchor>> {
        let whole = self.by_wiki_name(fragment);
        let Some((first, rest)) =
            fragment.split_once('#').filter(|_| whole.is_none_or(|it| it.text != fragment))
        else {
            return Some(vec![whole?]);
        };
        let nested = || {
            let mut path = vec![self.by_wiki_name(first.trim())?];
            for name in rest.split('#').map(str::trim) {
                let (section, id) = (self.section_of(path.last()?)?, slug(name));
                let by_slug = || {
                    section.iter().find(|anchor| {
                        anchor.id == name
                            || (anchor.id.starts_with(&id) && slug(&anchor.text) == id)
                            || has_same_words(&anchor.text, name)
                    })
                };
                path.push(section.iter().find(|it| it.text == name).or_else(by_slug)?);
            }
            Some(path)
        };
        nested().or(whole.map(|it| vec![it]))
    }

    /// The first anchors below a heading.
    fn section_of(&self, heading: &Anchor) -> Option<&[Anchor]> {
        let AnchorKind::Heading(level) = heading.kind else { return None };
        let after = &self.all[self.all.partition_point(|it| it.span.start <= heading.span.start)..];
        let inside = after
            .iter()
            .take(MOST_SEARCHED)
            .take_while(|it| !matches!(it.kind, AnchorKind::Heading(other) if other <= level));
        Some(&after[..inside.count()])
    }
}

/// The most anchors that a look-up goes through one by one. No real page has more.
const MOST_SEARCHED: usize = 1000;

/// Obsidian writes a space for the punctuation of a heading.
fn has_same_words(heading: &str, name: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = char> {
        let words = text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
        words.filter(|word| !word.is_empty()).flat_map(|word| lowered(word).chain([' ']))
    }
    words(heading).next().is_some() && words(heading).eq(words(name))
}

fn lowered(id: &str) -> impl Iterator<Item = char> {
    id.chars().flat_map(char::to_lowercase)
}

/// The slug that GitHub makes of a heading's text, before it numbers repeats.
///
/// ```
/// assert_eq!(aeromd_parse::slug("Call run_all, first!"), "call-run_all-first");
/// ```
pub fn slug(heading: &str) -> String {
    let is_kept = |c: char| {
        if c.is_ascii() {
            return c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        }
        c.is_alphabetic()
            || c.general_category_group() == GeneralCategoryGroup::Mark
            || matches!(
                c.general_category(),
                GeneralCategory::DecimalNumber | GeneralCategory::ConnectorPunctuation
            )
    };
    let lower = heading.to_lowercase();
    lower.chars().map(|c| if c == ' ' { '-' } else { c }).filter(|&c| is_kept(c)).collect()
}
