//! What a page says about itself, and Obsidian's comments and tags.

use std::ops::Range;

use serde_json::Value;

use crate::Metadata;
use crate::facts::{Page, Tag};

/// The keys that say what a page is called, and where it is published.
const SETTINGS: &[&str] = &[
    "aliases",
    "slug",
    "title",
    "id",
    "url",
    "permalink",
    "redirect_from",
    "date",
    "categories",
    "category",
    "draft",
    "published",
];

/// Reads the frontmatter that stands at `yaml`. Only a site has a use for more than its aliases.
pub(super) fn frontmatter(
    text: &str,
    yaml: Range<usize>,
    metadata: &Metadata,
    is_in_site: bool,
    page: &mut Page,
) {
    let values = |key: &str| match metadata.get(key) {
        Some(Value::Array(items)) => items.as_slice(),
        other => other.map_or(&[][..], std::slice::from_ref),
    };
    for &key in if is_in_site { SETTINGS } else { &SETTINGS[..1] } {
        for value in values(key) {
            match value {
                Value::String(text) => page.settings.push((key, text.into())),
                // TOML's dates come as a table around their text.
                Value::Object(date) => page
                    .settings
                    .extend(date.values().filter_map(Value::as_str).map(|it| (key, it.into()))),
                Value::Bool(flag) => page.settings.push((key, flag.to_string().into())),
                Value::Number(number) => page.settings.push((key, number.to_string().into())),
                _ => {}
            }
        }
    }
    let mut at = yaml.start + text[yaml.clone()].find("tags:").map_or(0, |at| at + "tags:".len());
    let names = values("tags").iter().filter_map(Value::as_str).flat_map(|it| it.split(','));
    for name in names.map(|it| it.trim().trim_start_matches('#')).filter(|it| !it.is_empty()) {
        let place = text[at..yaml.end]
            .find(name)
            .map_or(at..at, |found| at + found..at + found + name.len());
        at = place.end;
        page.tags.push(Tag::new(name, place));
    }
}

/// The `#tags` in the stretches of plain text.
pub(super) fn tags<'a>(text: &'a str, prose: &'a [Range<usize>]) -> impl Iterator<Item = Tag> {
    marks(text, prose, "#").filter_map(|at| {
        let stands_apart = text[..at].chars().next_back().is_none_or(char::is_whitespace);
        let is_in_tag =
            |c: char| !c.is_whitespace() && (!c.is_ascii_punctuation() || "_-/".contains(c));
        let name = text[at + 1..].split(|c| !is_in_tag(c)).next().filter(|_| stands_apart)?;
        name.contains(|c: char| !c.is_ascii_digit())
            .then(|| Tag::new(name, at + 1..at + 1 + name.len()))
    })
}

/// The stretches from each `open` to the next `close`, or to the end. Code holds neither mark.
pub(super) fn comments(
    text: &str,
    prose: &[Range<usize>],
    open: &str,
    close: &str,
) -> Vec<Range<usize>> {
    let (mut found, mut closers) =
        (Vec::<Range<usize>>::new(), marks(text, prose, &close[close.len() - 1..]));
    for start in marks(text, prose, &open[..1]).filter(|&at| text[at..].starts_with(open)) {
        if found.last().is_none_or(|last| last.end <= start) {
            let end = closers.find(|&at| {
                at + 1 >= start + open.len() + close.len() && text[..=at].ends_with(close)
            });
            found.push(start..end.map_or(text.len(), |at| at + 1));
        }
    }
    found
}

/// Where `mark` stands in plain text.
pub(super) fn marks<'a>(
    text: &'a str,
    prose: &'a [Range<usize>],
    mark: &'a str,
) -> impl Iterator<Item = usize> {
    prose.iter().flat_map(move |run| {
        memchr::memchr_iter(mark.as_bytes()[0], &text.as_bytes()[run.clone()])
            .map(|at| run.start + at)
    })
}

/// Reads Hugo's `+++` block, and returns where the text after it starts.
pub(super) fn toml_frontmatter(text: &str, page: &mut Page) -> Option<usize> {
    let inside = text.strip_prefix("+++")?.split_once("\n+++")?.0;
    let metadata = toml::from_str(inside.trim_end()).unwrap_or_default();
    frontmatter(text, 3..3 + inside.len(), &metadata, true, page);
    Some(inside.len() + "+++\n+++".len())
}
