//! Finds the scripts of a Vue, Svelte or Astro component.

mod template;

use std::ops::Range;

use crate::markdown::html::Tag;
use crate::symbols::Builder;
use crate::syntax::{Region, Syntax};
use crate::{Dialect, frontmatter};

pub(crate) struct Component;

impl Syntax for Component {
    fn regions<'a>(&self, text: &'a str, dialect: Dialect) -> Vec<Region<'a>> {
        let (mut regions, mut at) = (Vec::new(), 0);
        if let Some((code, end)) = fenced_code(text).filter(|_| dialect == Dialect::Astro) {
            regions.push(Region::slice(Dialect::TypeScript, text, code));
            at = end;
        }
        while let Some(open) = text[at..].find('<').map(|found| at + found) {
            let past = |from: usize, marker| text[from..].find(marker).map(|found| from + found);
            at = if text[open..].starts_with("<!--") {
                past(open + 2, "-->").unwrap_or(text.len())
            } else if let Some(tag) = text[open..]
                .starts_with("<script")
                .then(|| Tag::at(text, open))
                .flatten()
                .filter(|tag| tag.name == "script")
            {
                let is_empty = text[..tag.end].ends_with("/>");
                let end = if is_empty { Some(tag.end) } else { past(tag.end, "</script") };
                let end = end.unwrap_or(text.len());
                regions.extend(script(text, dialect, &tag, tag.end..end));
                end
            } else {
                open + 1
            };
        }
        regions
    }

    fn lower_markup(&self, text: &str, dialect: Dialect, out: &mut Builder<'_>) {
        template::lower(text, dialect, out);
    }
}

/// The code between Astro's fences, and the offset after them.
fn fenced_code(text: &str) -> Option<(Range<usize>, usize)> {
    let start = text.len() - text.trim_start().len();
    let block = frontmatter::between_fences(&text[start..])?;
    Some((start + block.yaml.start..start + block.yaml.end, start + block.end))
}

fn script<'a>(text: &'a str, host: Dialect, tag: &Tag, body: Range<usize>) -> Option<Region<'a>> {
    let attribute = |name| tag.value(name).map(|value| &text[value]);
    let is_data = attribute("type").is_some_and(|it| it != "module" && !it.ends_with("script"));
    if is_data || attribute("is:inline").is_some() {
        return None;
    }
    if let Some(source) = tag.value("src") {
        // It means what an import of that path would. Only the path has a place in the file.
        let mut import = Region::empty(Dialect::JavaScript);
        let is_local = text[source.clone()].starts_with('.');
        import.push("import", source.start.checked_sub("import\"".len())?);
        import.push(text.get(source.start - 1..source.end + 1)?, source.start - 1);
        return is_local.then_some(import);
    }
    let dialect = match attribute("lang") {
        Some("ts" | "typescript") => Dialect::TypeScript,
        Some("tsx") => Dialect::Tsx,
        None if host == Dialect::Astro => Dialect::TypeScript,
        None | Some("js" | "jsx" | "javascript") => Dialect::JavaScript,
        Some(_) => return None,
    };
    Some(Region::slice(dialect, text, body))
}
