//! Roles and hyperlinks in a paragraph.

use std::ops::Range;

use crate::bytes::trimmed;
use crate::facts::Collector;
use crate::{Notation, Reference, ReferenceKind};

pub(super) fn scan(text: &str, paragraph: Range<usize>, found: &mut Collector) {
    if found.flavor.has_bare_urls {
        let parts = text[paragraph.clone()].split_inclusive('`').filter(|it| *it != "`");
        let place = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
        let skipped = usize::from(text[paragraph.clone()].starts_with('`'));
        let prose = parts.skip(skipped).step_by(2).map(|it| place(it)..place(it) + it.len());
        let mut bare = found.for_region();
        crate::urls::add_bare(text, &Vec::from_iter(prose), &mut bare);
        found.references.append(&mut bare.references);
    }
    let (text, mut at) = (&text[..paragraph.end], paragraph.start);
    while let Some(open) = text[at..].find('`').map(|found| at + found) {
        let mark = if text[open..].starts_with("``") { "``" } else { "`" };
        let start = open + mark.len();
        if text[start..].starts_with(char::is_whitespace) || text[..open].ends_with('\\') {
            at = start;
            continue;
        }
        let Some(end) = text[start..].find(mark).map(|found| start + found) else { return };
        let before = &text[at..open];
        at = text.len() - text[end..].trim_start_matches('`').len();
        if mark == "``" {
            continue;
        }
        let name = &before[before
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || ":+-".contains(c))
            .len()..];
        if let Some(name) = name.strip_suffix(':').and_then(|it| Some(it.split_once(':')?.1)) {
            found.references.extend(role(text, name, open - name.len() - 2..at, start..end));
        } else if text[end..].starts_with("`_") && text[..end].ends_with('>') {
            let target = target_of(text, start..end);
            let address: String = text[target.clone()].split_whitespace().collect();
            // After an underscore it is the name of another target.
            if !address.ends_with('_') {
                found.references.push(Reference::new(
                    ReferenceKind::Link,
                    Notation::Url,
                    address,
                    open..at + 1,
                    target,
                ));
            }
        } else if found.flavor.has_default_role && !text[at..].starts_with(['_', ':']) {
            let page = role(text, "doc", open..at, start..end);
            let mention = |mut page: Reference| {
                page.kind = ReferenceKind::Mention;
                page
            };
            found.references.extend(page.map(mention));
        }
    }
}

/// The reference that a role makes, if it is one that names a page, a label or a file.
pub(crate) fn role(
    text: &str,
    name: &str,
    span: Range<usize>,
    inside: Range<usize>,
) -> Option<Reference> {
    let notation = match name.trim_start_matches("std:") {
        "doc" => Notation::PageName,
        "ref" | "numref" => Notation::Label,
        "download" => Notation::FilePath,
        _ => return None,
    };
    let written = target_of(text, inside);
    let target = Vec::from_iter(text[written.clone()].split_whitespace()).join(" ");
    (!target.starts_with('!'))
        .then(|| Reference::new(ReferenceKind::Link, notation, target, span, written))
}

/// The target of `Title <target>`, or all of it.
pub(super) fn target_of(text: &str, inside: Range<usize>) -> Range<usize> {
    let titled = text[inside.clone()].strip_suffix('>').and_then(|it| it.rfind('<'));
    trimmed(text, titled.map_or(inside.clone(), |open| inside.start + open + 1..inside.end - 1))
}

/// A title without its markup.
pub(super) fn plain(title: &str) -> String {
    let without_role =
        |part: &'_ str| match part.strip_suffix(':').and_then(|it| it.split_once(':')) {
            Some((before, name)) if !name.contains(' ') => before.replace('*', ""),
            _ => part.replace('*', ""),
        };
    title.split('`').map(without_role).collect()
}

/// A line in which each role and hyperlink is only its words. Literals stay, as Markdown reads them too.
pub(crate) fn without_roles(line: &str) -> String {
    let words = |(place, part): (usize, &str)| match place % 2 {
        1 => part.split(" <").next().unwrap_or(part).trim_start_matches('~').to_owned(),
        _ => {
            let part = if place > 0 { part.trim_start_matches('_') } else { part };
            let name = part
                .rsplit([' ', '('])
                .next()
                .filter(|it| it.starts_with(':') && it.ends_with(':'));
            part[..part.len() - name.map_or(0, str::len)].to_owned()
        }
    };
    let outside = |(place, part): (usize, &str)| match place % 2 {
        1 => part.to_owned(),
        _ => part.split('`').enumerate().map(words).collect(),
    };
    Vec::from_iter(line.split("``").enumerate().map(outside)).join("``")
}
