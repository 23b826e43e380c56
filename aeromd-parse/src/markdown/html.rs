//! Finds links and ids in the HTML that Markdown passes through.

use std::ops::Range;

use super::Headings;
use crate::bytes::skip_while;
use crate::facts::Collector;
use crate::{Anchor, AnchorKind, Generator, Notation, Reference, ReferenceKind};

/// The end of a JSX attribute is not looked for further, so that time stays linear.
const LONGEST_EXPRESSION: usize = 4096;

pub(super) fn scan(text: &str, span: Range<usize>, headings: &mut Headings, found: &mut Collector) {
    let Some(html) = text.get(..span.end) else { return };
    let bytes = html.as_bytes();
    let mut at = span.start;
    while let Some(open) = memchr::memchr(b'<', &bytes[at..]).map(|found| at + found) {
        at = if html[open..].starts_with("<!--") {
            past(html, open + 2, "-->")
        } else if let Some(tag) = Tag::at(html, open) {
            tag.collect(html, found);
            let Tag { name, end, .. } = tag;
            if let [b'h', b'1'..=b'6'] = name.as_bytes()
                && let Some(title) = heading_text(&html[end..])
            {
                found.anchors.push(Anchor::new(
                    AnchorKind::HtmlId,
                    &headings.next_id(&title),
                    "",
                    open..end,
                ));
            }
            let holds_raw_text = matches!(&*name, "script" | "style" | "textarea");
            if holds_raw_text { past(html, end, &format!("</{name}")) } else { end }
        } else {
            open + 1
        };
    }
}

/// The text, without tags, up to the end of an HTML heading. GitHub gives these slugs too.
fn heading_text(html: &str) -> Option<String> {
    let (inside, _) = html[..html.floor_char_boundary(1024)].split_once("</h")?;
    let text: String =
        inside.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    Some(html_escape::decode_html_entities(text.trim()).into())
}

fn past(html: &str, from: usize, marker: &str) -> usize {
    html[from..].find(marker).map_or(html.len(), |at| from + at + marker.len())
}

/// An opening tag.
pub(crate) struct Tag {
    /// In lower case, like the names of its attributes.
    pub(crate) name: String,
    attributes: Vec<(String, Range<usize>)>,
    start: usize,
    pub(crate) end: usize,
}

impl Tag {
    /// The tag whose `<` is at `start`, if one opens there.
    pub(crate) fn at(html: &str, start: usize) -> Option<Self> {
        let bytes = html.as_bytes();
        bytes.get(start + 1).filter(|first| first.is_ascii_alphabetic())?;
        let mut at = skip_while(bytes, start + 1, |b| b.is_ascii_alphanumeric() || b == b'-');
        let name = html[start + 1..at].to_ascii_lowercase();
        let mut attributes = Vec::new();
        while let Some((attribute, value)) = next_attribute(html, &mut at) {
            attributes.push((attribute.to_ascii_lowercase(), value));
        }
        Some(Self { name, attributes, start, end: at + usize::from(html[at..].starts_with('>')) })
    }

    /// Each attribute's name, and where its value is.
    pub(crate) fn attributes(&self) -> &[(String, Range<usize>)] {
        &self.attributes
    }

    /// Where an attribute's value is, without its quotes.
    pub(crate) fn value(&self, attribute: &str) -> Option<Range<usize>> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| value.clone())
    }

    pub(super) fn collect(&self, html: &str, found: &mut Collector) {
        let span = self.start..self.end;
        let is_component = found.flavor.generator.is_some()
            && html[self.start + 1..].starts_with(char::is_uppercase);
        let titles_are_anchors = found.flavor.is(Generator::Mintlify);
        for (attribute, value) in &self.attributes {
            let decoded = html_escape::decode_html_entities(html[value.clone()].trim());
            let kind = match (&*self.name, &**attribute) {
                // In JSX, braces hold code.
                _ if decoded.is_empty()
                    || (decoded.starts_with('{') && !decoded.starts_with("{{")) =>
                {
                    continue;
                }
                (_, "id" | "name") => {
                    found.anchors.push(Anchor::new(AnchorKind::HtmlId, &decoded, "", span.clone()));
                    continue;
                }
                ("a" | "area", "href") => ReferenceKind::Link,
                (_, "title" | "label") if is_component && titles_are_anchors => {
                    let id = crate::slug(&decoded);
                    found.anchors.push(Anchor::new(AnchorKind::HtmlId, &id, "", span.clone()));
                    continue;
                }
                (_, "href") if is_component => ReferenceKind::Link,
                (name, "to") if is_component && name.contains("link") => ReferenceKind::Link,
                ("img" | "video" | "audio" | "source", "src") => ReferenceKind::Embed,
                ("img" | "source", "srcset") if !decoded.contains([' ', ',']) => {
                    ReferenceKind::Embed
                }
                _ => continue,
            };
            let mut link =
                Reference::new(kind, Notation::Url, &*decoded, span.clone(), value.clone());
            link.manner.is_html = true;
            found.references.push(link);
        }
    }
}

/// An attribute's name, and the span of its value without quotes.
fn next_attribute<'a>(html: &'a str, at: &mut usize) -> Option<(&'a str, Range<usize>)> {
    let bytes = html.as_bytes();
    let skip_space = |from| skip_while(bytes, from, |byte| byte <= b' ');
    let start = skip_while(bytes, *at, |byte| byte <= b' ' || byte == b'/');
    let end = skip_while(bytes, start, |byte| byte > b' ' && !b"=<>/".contains(&byte));
    *at = end;
    let name = Some(&html[start..end]).filter(|name| !name.is_empty())?;

    let equals = skip_space(end);
    if bytes.get(equals) != Some(&b'=') {
        return Some((name, end..end));
    }
    let start = skip_space(equals + 1);
    let value = match bytes.get(start) {
        Some(&quote @ (b'"' | b'\'')) => {
            let end = skip_while(bytes, start + 1, |byte| byte != quote);
            *at = html.len().min(end + 1);
            start + 1..end
        }
        Some(b'{') => {
            let mut depth = 0;
            let closes = |&byte: &u8| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0
            };
            let length =
                bytes[start..].iter().take(LONGEST_EXPRESSION).position(closes).unwrap_or(0);
            *at = start + length + 1;
            start..*at
        }
        _ => {
            *at = skip_while(bytes, start, |byte| byte > b' ' && byte != b'>');
            start..*at
        }
    };
    Some((name, value))
}
