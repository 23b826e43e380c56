//! Finishes half-typed links and tags.

mod half_link;
mod tags;
mod targets;

use aeromd_core::{LanguageInfo, LineIndex, Range, WorkspacePath};
use aeromd_parse::Notation;
use half_link::HalfLink;
use percent_encoding::percent_decode_str;
use targets::Targets;

use crate::{IdeError, Place};
use aeromd_edit::{LinkStyle, Speller};

/// The ways to finish a link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// What each replaces: the name or fragment around the cursor.
    pub range: Range,
    /// The part of that before the cursor.
    pub typed: String,
    /// Best first.
    pub items: Vec<Completion>,
    /// Whether more would fit.
    pub truncated: bool,
}

/// One way to finish a link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The name, path or fragment.
    pub label: String,
    /// What to put in the range: the label, and the link's closing brackets if it lacks them.
    pub text: String,
    /// The file that the link then leads to. For a tag, the first page that has it.
    pub target: WorkspacePath,
    /// The place in that file, for a fragment.
    pub anchor: Option<Range>,
    /// What the label is.
    pub kind: CompletionKind,
}

/// What a [`Completion`] offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CompletionKind {
    /// A file's name, path or route.
    File,
    /// One of a page's `aliases`, which is written as `page|alias`.
    Alias,
    /// A heading, an id, a block or a Sphinx label.
    Anchor,
    /// A tag.
    Tag,
}

impl Completion {
    fn new(kind: CompletionKind, label: String, target: WorkspacePath) -> Self {
        Self { text: label.clone(), label, target, anchor: None, kind }
    }
}

/// Up to `count` ways to finish the name, alias, path, route, fragment or tag at a place in a page.
/// An exact match comes first, and then those that start with what was typed. In code there are none.
///
/// # Errors
/// If a file that it needs is not in the graph, or cannot be read.
pub fn complete(at: &Place, count: usize) -> Result<Completions, IdeError> {
    let source = at.snapshot.read(&at.path)?;
    let (text, cursor) = (source.as_str(), at.offset as usize);
    if !LanguageInfo::is_page(at.path.name()) {
        return Ok(Completions::default());
    }
    let (start, end, mut items) = match HalfLink::at(at, text) {
        Some(link) => of_link(at, text, &link, count.saturating_add(1)),
        None => match tags::complete(at, text) {
            Some((bytes, items)) => (bytes.start, bytes.end, items),
            None => return Ok(Completions::default()),
        },
    };
    let truncated = items.len() > count;
    items.truncate(count);
    let range = LineIndex::new(text).range((start..end).into());
    Ok(Completions { range, typed: text[start..cursor].into(), truncated, items })
}

/// Where the name or the fragment starts and ends, and what can take its place.
fn of_link(
    at: &Place,
    text: &str,
    link: &HalfLink,
    count: usize,
) -> (usize, usize, Vec<Completion>) {
    let cursor = at.offset as usize;
    let written = &text[link.start..cursor];
    let (file, typed) =
        written.split_once('#').map_or((None, written), |(file, typed)| (Some(file), typed));
    let style = match link.closer {
        "]]" => LinkStyle::Wiki,
        _ if written.starts_with('/') => LinkStyle::Rooted,
        _ => LinkStyle::Relative,
    };
    let wanted = if style == LinkStyle::Wiki {
        typed.into()
    } else {
        percent_decode_str(typed).decode_utf8_lossy()
    };
    let (speller, wanted) = (Speller::new(&at.snapshot, &at.path), wanted.trim().to_lowercase());
    let targets =
        Targets { at, speller: &speller, reference: &link.reference, style, wanted: &wanted };

    let (end, closer) = link.rest(text, cursor, file.is_none());
    let mut found = match file {
        _ if link.reference.notation() == Notation::Label => targets.labels(count),
        None => targets.files(count, !text[end..].starts_with(['|', '#', '\\'])),
        Some("") => targets.anchors(&at.path),
        Some(file) => speller.target(file, style).map_or(Vec::new(), |it| targets.anchors(&it.0)),
    };
    let has_dot = typed.starts_with("./") && style == LinkStyle::Relative && file.is_none();
    for item in &mut found {
        let dot = if has_dot && !item.text.starts_with(['.', '/']) { "./" } else { "" };
        item.text = format!("{dot}{}{closer}", item.text);
    }
    (cursor - typed.len(), end, found)
}

/// How well a lower-case name fits what was typed, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Start,
    Inside,
    /// It has the letters in order.
    Scattered,
    /// Only its folders have them.
    ByPath,
}

fn fit(name: &str, wanted: &str) -> Option<Fit> {
    let mut letters = name.chars();
    let is_in_order = wanted.chars().all(|c| letters.any(|it| it == c));
    is_in_order.then(|| match name.find(wanted) {
        Some(0) if name.len() == wanted.len() => Fit::Exact,
        Some(0) => Fit::Start,
        Some(_) => Fit::Inside,
        None => Fit::Scattered,
    })
}
