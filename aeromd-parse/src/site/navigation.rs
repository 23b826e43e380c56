//! Finds the pages that a site's navigation lists, in YAML, TOML or a script.

use std::ops::Range;

use aeromd_core::{FrontmatterLimits, Language, Order, Span, SyntaxLimits, Task};

use super::{Generator, Literal, Value, literals};
use crate::bytes::{line_end, lines, skip_quoted, skip_while, trimmed};
use crate::facts::Collector;
use crate::outline::Declared;
use crate::syntax::{Region, Syntax};
use crate::{Dialect, Notation, OutlineError, Reference, ReferenceKind};

pub(crate) struct Navigation;

impl Syntax for Navigation {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        let text = &*region.text;
        let (mut in_nav, mut entries) = (false, Vec::new());
        for (line, span) in lines(text) {
            if line.starts_with(|c: char| c.is_alphabetic()) {
                in_nav = line.starts_with("nav:");
            }
            let key =
                line.trim_start_matches([' ', '-']).split([':', '=']).next().unwrap_or_default();
            if found.flavor.is(Generator::Sphinx) {
                entries.extend(yaml_value(text, span).filter(|_| matches!(key, "root" | "file")));
            } else if line.starts_with("nav") && key.trim() == "nav" && line.contains('=') {
                entries = toml_values(text, span.start);
                break;
            } else if in_nav && line.trim_start().starts_with("- ") {
                entries.extend(yaml_value(text, span));
            }
        }
        let is_page = |span: &Range<usize>| {
            let entry = &text[span.clone()];
            !entry.starts_with(['/', '!', '[', '{', '&', '|', '>'])
                && !entry.contains(['*', ':'])
                && !entry.contains("...")
        };
        let entry = |span| Reference::written(ReferenceKind::Nav, Notation::PageName, text, span);
        found.references.extend(entries.into_iter().filter(is_page).map(entry));
        let link = |span| Reference::written(ReferenceKind::Link, Notation::PageName, text, span);
        found.references.extend(redirect_targets(text).filter(is_page).map(link));
    }

    fn symbols(
        &self,
        _: &Region<'_>,
        _: SyntaxLimits,
        _: &Task,
    ) -> Result<(Vec<Declared>, Option<Span>), OutlineError> {
        Ok((Vec::new(), None))
    }
}

/// The pages that `redirect_maps` leads to, without their fragments.
fn redirect_targets(text: &str) -> impl Iterator<Item = Range<usize>> {
    entries_of(text, "redirect_maps:").into_iter().filter_map(|entry| {
        let value = yaml_value(text, entry)?;
        let page = text[value.clone()].split('#').next().filter(|it| it.ends_with(".md"))?;
        Some(value.start..value.start + page.len())
    })
}

/// The entries of the first YAML mapping under a key, whether in braces or on the lines below.
fn entries_of(text: &str, key: &str) -> Vec<Range<usize>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut rest = lines(text)
        .filter(|(line, _)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let after_key = |line: &str| {
        let (before, _) = line.split_once(key)?;
        let is_whole =
            !before.contains('#') && !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        is_whole.then(|| before.len() + key.len())
    };
    let found = rest.find_map(|(line, span)| Some((line, span.start + after_key(line)?)));
    let Some((line, after)) = found else { return Vec::new() };
    match text[after..].trim_start().strip_prefix('{') {
        Some(inside) => entries_in_braces(text.as_bytes(), text.len() - inside.len()),
        None => {
            rest.take_while(|(it, _)| indent(it) > indent(line)).map(|(_, span)| span).collect()
        }
    }
}

fn entries_in_braces(bytes: &[u8], mut start: usize) -> Vec<Range<usize>> {
    let (mut entries, mut at) = (Vec::new(), start);
    while let Some(byte) = bytes.get(at) {
        at = match byte {
            b'"' | b'\'' => skip_quoted(bytes, at).unwrap_or_else(|line_end| line_end),
            b'#' if bytes[at - 1].is_ascii_whitespace() => line_end(bytes, at),
            b',' | b'}' | b'\n' | b'\r' => {
                entries.push(start..at);
                start = at + 1;
                if *byte == b'}' { break } else { start }
            }
            _ => at + 1,
        };
    }
    entries
}

/// The scalar that ends a line such as `- Title: page.md`, without its quotes.
fn yaml_value(text: &str, line: Range<usize>) -> Option<Range<usize>> {
    let bytes = &text.as_bytes()[..line.end];
    let mut start = skip_while(bytes, line.start, |byte| matches!(byte, b' ' | b'-'));
    for _ in ["key", "value"] {
        let rest = &text[start..line.end];
        let is_quoted = rest.starts_with(['"', '\'']);
        let end = match is_quoted {
            true => skip_quoted(bytes, start).ok()?,
            false => {
                let plain = rest.split(" #").next()?.trim_end();
                start + plain.split(": ").next()?.trim_end_matches(':').len()
            }
        };
        let after = skip_while(bytes, end, |byte| byte == b' ');
        if bytes.get(after) != Some(&b':') {
            let value = trimmed(text, start + usize::from(is_quoted)..end - usize::from(is_quoted));
            return (!value.is_empty() && !rest.starts_with('#')).then_some(value);
        }
        start = skip_while(bytes, after + 1, |byte| byte == b' ');
    }
    None
}

/// The strings of the array that starts on this line, other than its keys.
fn toml_values(text: &str, mut at: usize) -> Vec<Range<usize>> {
    let (bytes, mut values, mut depth) = (text.as_bytes(), Vec::new(), 0);
    while let Some(byte) = bytes.get(at) {
        at = match byte {
            b'"' | b'\'' => {
                let Ok(end) = skip_quoted(bytes, at) else { break };
                let is_key = text[end..].trim_start().starts_with('=');
                values.extend((!is_key).then(|| at + 1..end - 1));
                end
            }
            b'#' => line_end(bytes, at),
            b']' if depth <= 1 => break,
            _ => {
                depth += i32::from(*byte == b'[') - i32::from(*byte == b']');
                at + 1
            }
        };
    }
    values
}

/// Adds the entries of a script that its site reads as navigation.
pub(crate) fn scan_script(text: &str, dialect: Dialect, found: &mut Collector) {
    let is_script = || dialect.language().info().family == Language::JavaScript;
    if !found.flavor.is_navigation || !is_script() {
        return;
    }
    let Ok((script, _)) = literals(text, dialect) else { return };
    let mut entries = Vec::new();
    match found.flavor.generator {
        Some(Generator::Docusaurus) => doc_ids(script.get("default"), &mut entries),
        Some(Generator::Starlight) => {
            script
                .get("default")
                .anywhere("sidebar")
                .for_each(|it| sidebar_pages(it, &mut entries));
        }
        _ => {
            let menus = script.anywhere("sidebar").chain(script.anywhere("nav"));
            menus.for_each(|menu| links(menu, "", &mut entries));
        }
    }
    entries.order_by_key(|entry| entry.span());
    entries.dedup_by_key(|entry| entry.span());
    found.references.append(&mut entries);
}

fn entry(notation: Notation, base: &str, literal: &Literal) -> Option<Reference> {
    let written = literal.text().filter(|it| !it.contains(':') && !it.starts_with("//"))?;
    let written = if base.ends_with('/') { written.trim_start_matches('/') } else { written };
    Some(Reference::new(
        ReferenceKind::Nav,
        notation,
        [base, written].concat(),
        literal.span,
        literal.span,
    ))
}

/// The documents in a Docusaurus sidebar.
fn doc_ids(item: &Literal, out: &mut Vec<Reference>) {
    match (&item.value, item.get("type").text()) {
        (Value::Text(_), _) => out.extend(entry(Notation::PageName, "", item)),
        (Value::List(items), _) => items.iter().for_each(|it| doc_ids(it, out)),
        (Value::Table(_), Some("doc" | "ref")) => doc_ids(item.get("id"), out),
        (Value::Table(_), Some(_)) => {
            ["link", "items"].iter().for_each(|key| doc_ids(item.get(key), out))
        }
        (Value::Table(groups), None) => {
            groups
                .iter()
                .filter(|(_, it)| it.text().is_none())
                .for_each(|(_, it)| doc_ids(it, out));
        }
        _ => {}
    }
}

/// The slugs and links in a Starlight sidebar.
fn sidebar_pages(items: &Literal, out: &mut Vec<Reference>) {
    for item in items.items() {
        out.extend(
            [item, item.get("slug")].into_iter().filter_map(|it| entry(Notation::PageName, "", it)),
        );
        if let Value::Table(_) = item.value {
            out.extend(entry(Notation::Route, "", item.get("link")));
            sidebar_pages(item.get("items"), out);
        }
    }
}

/// The links in a menu, each after the nearest `base` around it.
fn links(menu: &Literal, base: &str, out: &mut Vec<Reference>) {
    match &menu.value {
        Value::List(items) | Value::Computed(_, items) => {
            items.iter().for_each(|it| links(it, base, out))
        }
        Value::Table(entries) => {
            let own = menu.get("base");
            let Some(base) = own.text().or((!own.is_present()).then_some(base)) else { return };
            out.extend(entry(Notation::Route, base, menu.get("link")));
            entries.iter().for_each(|(_, it)| links(it, base, out));
        }
        _ => {}
    }
}
