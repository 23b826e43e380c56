use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::site::{Flavor, Slugs};
use crate::{Anchor, AnchorKind, Generator, slug};

/// A hyphen in code, behind a character that no id keeps, so that two never become a dash.
const CODE_HYPHEN: &str = "\0-";

/// Gathers each heading's text, and gives it the ids that its site and GitHub would.
#[derive(Default)]
pub(super) struct Headings {
    flavor: Flavor,
    text: Option<String>,
    on_github: Repeats,
    on_site: Repeats,
}

/// Every id given out, with the last number that was appended to it.
#[derive(Default)]
pub(crate) struct Repeats(FxHashMap<String, usize>);

impl Repeats {
    pub(crate) fn next(&mut self, base: &str, separator: char) -> String {
        let mut id = base.to_owned();
        // Python-Markdown takes an empty id for a repeat.
        while self.0.contains_key(&id) || (id.is_empty() && separator == '_') {
            let number = self.0.entry(base.into()).or_default();
            *number += 1;
            id = format!("{base}{separator}{number}");
        }
        self.0.insert(id.clone(), 0);
        id
    }
}

impl Headings {
    pub(super) fn new(flavor: Flavor) -> Self {
        Self { flavor, ..Self::default() }
    }

    pub(super) fn open(&mut self) {
        self.text = Some(String::new());
    }

    pub(super) fn push(&mut self, text: &str, is_code: bool) {
        if let Some(heading) = &mut self.text {
            heading.push_str(&if is_code { text.replace('-', CODE_HYPHEN) } else { text.into() });
        }
    }

    /// Ends the heading that is written as `source`.
    pub(super) fn close(
        &mut self,
        level: u8,
        source: &str,
        span: Range<usize>,
        out: &mut Vec<Anchor>,
    ) {
        let whole = self.text.take().unwrap_or_default();
        let github_id = self.next_id(&whole);
        let explicit = explicit_id(source.lines().next().unwrap_or_default());
        let heading = |id: &str, text: &str| {
            Anchor::new(
                AnchorKind::Heading(level),
                id,
                text.replace(CODE_HYPHEN, "-").trim(),
                span.clone(),
            )
        };
        if matches!(self.flavor.generator, None | Some(Generator::Obsidian | Generator::Sphinx)) {
            out.push(heading(&github_id, &whole));
            out.extend(explicit.map(|id| Anchor::new(AnchorKind::HtmlId, id, "", span.clone())));
            return;
        }
        let text = whole
            .rsplit_once('{')
            .filter(|(_, list)| is_attribute_list(list))
            .map_or(&*whole, |it| it.0);
        let id = explicit.map_or_else(|| self.site_id(text), String::from);
        let mut anchor = heading(&id, text);
        anchor.github_id = (id != github_id).then(|| github_id.into());
        anchor.is_explicit = explicit.is_some();
        out.push(anchor);
    }

    fn site_id(&mut self, text: &str) -> String {
        let slugs = self.flavor.slugs;
        // Icons and emoji are images by the time that Python-Markdown makes an id.
        let is_icon = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
        let base = match slugs {
            Slugs::GitHub | Slugs::Typeset => slugs.of(text),
            _ => slugs.of(&Vec::from_iter(text.split(' ').filter(|it| !is_icon(it))).join(" ")),
        };
        let base = match self.flavor.word_separator {
            Some(separator) => slugs.separated(text, separator),
            None => base,
        };
        self.on_site.next(&base, slugs.separator())
    }

    pub(super) fn next_id(&mut self, heading: &str) -> String {
        self.on_github.next(&slug(heading), '-')
    }
}

/// Whether what follows a `{` is such as `#id}`, `: .class }` or `/* #id */}`.
fn is_attribute_list(rest: &str) -> bool {
    let inside = rest
        .trim_end()
        .trim_end_matches('%')
        .strip_suffix('}')
        .map(|it| it.trim_start_matches([':', '/', '*', ' ']));
    inside.is_some_and(|it| it.starts_with(['#', '.']) || it.contains('=') || rest.starts_with(':'))
}

/// The id that ends a heading's line, as `{#id}` or in a comment.
fn explicit_id(line: &str) -> Option<&str> {
    let line = line.trim_end_matches(['#', '%', ' ', '\t']);
    if let Some((_, id)) = line.rsplit_once(" :id=") {
        return Some(id);
    }
    match line.strip_suffix("-->") {
        Some(comment) => Some(comment.rsplit_once("<!--")?.1.trim().strip_prefix('#')?)
            .filter(|it| !it.contains(' ')),
        None => id_among(line.strip_suffix('}')?.rsplit_once('{')?.1),
    }
}

/// The id in the inside of an attribute list.
pub(super) fn id_among(attributes: &str) -> Option<&str> {
    let mut words = attributes.trim_start_matches(':').split_whitespace();
    let id = words.find_map(|word| word.strip_prefix('#').or_else(|| word.strip_prefix("id=")))?;
    Some(id.trim_end_matches(['\\', '*', '/']).trim_matches(['"', '\'']))
        .filter(|id| !id.is_empty())
}
