//! Finds the includes and links that a generator reads before it reads any Markdown. Most count
//! inside code too.

use std::ops::Range;

use super::fences::Fences;
use crate::bytes::{line_end, lines, trimmed};
use crate::facts::Collector;
use crate::syntax::Region;
use crate::{Anchor, AnchorKind, Dialect, Generator, Notation, Reference, ReferenceKind};

pub(super) fn scan(text: &str, found: &mut Collector) {
    let Some(generator) = found.flavor.generator else { return };
    let mut page = Page { text, found };
    match generator {
        Generator::MkDocs => page.mkdocs(),
        Generator::MdBook => page.mdbook(),
        Generator::VitePress => page.vitepress(),
        Generator::Hugo => page.hugo(),
        Generator::Jekyll => page.jekyll(),
        Generator::Docusaurus
        | Generator::Starlight
        | Generator::Sphinx
        | Generator::Obsidian
        | Generator::Docsify
        | Generator::GitBook
        | Generator::Framework => {}
        Generator::Mintlify => page.generates_ids("param-", 0..0),
    }
    if page.found.flavor.has_term_ids {
        page.terms();
    }
}

struct Page<'a> {
    text: &'a str,
    found: &'a mut Collector,
}

impl<'a> Page<'a> {
    /// What stands between each `open` and the next `close`, unless a backslash escapes it.
    fn between(
        &self,
        open: &'a str,
        close: &'a str,
    ) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let (text, mut at) = (self.text, 0);
        let next = move || {
            let start = at + text[at..].find(open)? + open.len();
            at = start + text[start..].find(close)?;
            // An opener that is never closed must not take the next one's end.
            let start = text[start..at].rfind(open).map_or(start, |last| start + last + open.len());
            Some((!text[..start - open.len()].ends_with('\\')).then(|| trimmed(text, start..at)))
        };
        std::iter::from_fn(next).flatten()
    }

    /// The first word of a stretch, and the rest.
    fn word(&self, span: Range<usize>) -> (&'a str, Range<usize>) {
        let word = self.text[span.clone()].split_whitespace().next().unwrap_or_default();
        (word, trimmed(self.text, span.start + word.len()..span.end))
    }

    /// Adds an include of the path that starts `span`. After one of `ends`, it names a part of the file.
    fn include(
        &mut self,
        notation: Notation,
        span: Range<usize>,
        ends: &[char],
    ) -> Option<&mut Reference> {
        let written = &self.text[span.clone()];
        let path =
            written.split(ends).next().filter(|it| !it.is_empty() && !written.contains("://"))?;
        let path = trimmed(self.text, span.start..span.start + path.len());
        let mut include =
            Reference::written(ReferenceKind::Include, notation, self.text, path.clone());
        include.manner.is_excerpt = path.end < span.end;
        self.found.references.push(include);
        self.found.references.last_mut()
    }

    fn link(&mut self, span: Range<usize>) {
        self.found.references.push(Reference::written(
            ReferenceKind::Link,
            Notation::PageName,
            self.text,
            span,
        ));
    }

    fn generates_ids(&mut self, prefix: &str, span: Range<usize>) {
        self.found.anchors.push(Anchor::new(AnchorKind::Generated, prefix, "", span));
    }

    fn mkdocs(&mut self) {
        let (text, flavor, mut in_block) = (self.text, self.found.flavor, false);
        for (line, span) in lines(text) {
            let content = trimmed(text, span.start..span.start + line.len());
            let (word, rest) = self.word(content.clone());
            let is_scissors =
                flavor.has_snippets && word.starts_with('-') && word.trim_matches('-') == "8<";
            if is_scissors && rest.is_empty() {
                in_block = !in_block;
            } else if is_scissors && text[rest.clone()].starts_with(['"', '\'']) {
                quoted(text, rest)
                    .and_then(|path| self.include(Notation::Snippet, path, &[':', ';']));
            } else if in_block {
                self.include(Notation::Snippet, content, &[':', ';']);
            } else if word == ":::" && !rest.is_empty() {
                // A plugin such as `mkdocs-click` is named in place of a module, and its ids can be any.
                let module = Some(&text[rest]).filter(|it| !it.starts_with("mkdocs-"));
                self.generates_ids(module.unwrap_or_default(), content);
            } else if flavor.has_hooks && line.starts_with("{{") && line.trim_end().ends_with("}}")
            {
                self.generates_ids("", content);
            }
        }
        let is_call = |inner: &Range<usize>| {
            text[inner.clone()]
                .split(' ')
                .next()
                .is_some_and(|it| it.trim_end_matches(':').contains(':') && !it.contains('/'))
        };
        let call = self.between("<!--", "-->").filter(|_| flavor.has_hooks).find(is_call);
        for (prefix, place) in [("", call), ("fn", self.between("[^", "]").next())] {
            place.into_iter().for_each(|place| self.generates_ids(prefix, place));
        }
        if flavor.has_brace_includes {
            for inside in self.between("{!", "!}").chain(self.between("{* ", "*}")) {
                let start = inside.end
                    - text[inside.clone()].trim_start_matches(['>', '+', '-', '!', ' ']).len();
                self.include(Notation::Snippet, start..inside.end, &[' ', '[', '!', '|']);
            }
        }
        for inside in self.between("{%", "%}").filter(|_| flavor.has_tag_includes) {
            let (tag, rest) = self.word(inside);
            if let Some(path) = quoted(text, rest.clone())
                .filter(|it| tag.starts_with("include") && !text[it.clone()].contains('*'))
            {
                let is_excerpt = path.end + 1 < rest.end;
                self.include(Notation::FilePath, path, &[])
                    .into_iter()
                    .for_each(|it| it.manner.is_excerpt = is_excerpt);
            }
        }
    }

    /// Gives ids to the terms of definition lists. They are numbered together with the headings.
    fn terms(&mut self) {
        let (text, slugs, mut ids) =
            (self.text, self.found.flavor.slugs, super::Repeats::default());
        self.found.anchors.iter().for_each(|anchor| drop(ids.next(anchor.id(), '-')));
        for ((term, span), (next, _)) in lines(text).zip(lines(text).skip(1)) {
            if next.trim_start().starts_with(": ") && !term.is_empty() {
                let id = ids.next(&slugs.of(term.split("](").next().unwrap_or(term)), '-');
                let anchor = Anchor::new(AnchorKind::HtmlId, &id, "", trimmed(text, span));
                self.found.anchors.push(anchor);
            }
        }
    }

    fn mdbook(&mut self) {
        for inside in self.between("{{#", "}}") {
            if let ("include" | "rustdoc_include" | "playground" | "playpen", path) =
                self.word(inside)
            {
                self.include(Notation::FilePath, path, &[':', ' ']);
            }
        }
    }

    fn vitepress(&mut self) {
        let (text, mut fences, mut script_end) = (self.text, Fences::default(), 0);
        for (line, span) in lines(text).filter(|(line, _)| !fences.is_code(line)) {
            let after =
                |marker: &str| Some(span.start + line.len() - line.split_once(marker)?.1.len());
            let end = span.start + line.len();
            if let Some(start) = after("<<<").filter(|_| line.trim_start().starts_with("<<< ")) {
                let listing =
                    self.include(Notation::FilePath, trimmed(text, start..end), &['#', '{', '[']);
                listing.into_iter().for_each(|it| it.manner.is_excerpt = true);
            } else if let Some(start) =
                after("@include:").filter(|_| line.trim_start().starts_with("<!--"))
            {
                let length = text[start..end].find("-->").unwrap_or(0);
                self.include(Notation::FilePath, trimmed(text, start..start + length), &['#', '{']);
            } else if line.starts_with("<script") && span.start >= script_end {
                script_end =
                    text[span.start..].find("</script>").map_or(text.len(), |at| span.start + at);
                let script = Region::slice(Dialect::Vue, text, span.start..script_end);
                let mut inner = self.found.for_region();
                for region in Dialect::Vue.syntax().regions(&script.text, Dialect::Vue) {
                    inner.scan(&region, Default::default());
                }
                self.found.add(inner, &script);
            }
        }
    }

    fn hugo(&mut self) {
        let has_headings = !self.found.anchors.is_empty();
        for inside in self.between("{{<", ">}}").chain(self.between("{{%", "%}}")) {
            match self.word(inside.clone()) {
                ("ref" | "relref", rest) => {
                    let bare = rest.start..rest.start + self.word(rest.clone()).0.len();
                    self.link(quoted(self.text, rest).unwrap_or(bare));
                }
                // A page that is nothing but shortcodes gets its sections from them.
                (name, _)
                    if !has_headings
                        || ["include", "readfile"]
                            .iter()
                            .any(|it| name.to_lowercase().contains(it)) =>
                {
                    self.generates_ids("", inside);
                }
                _ => {}
            }
        }
    }

    fn jekyll(&mut self) {
        let mut ignored_until = None;
        for inside in self.between("{%", "%}") {
            let start = inside.end - self.text[inside.clone()].trim_start_matches(['-', ' ']).len();
            let (tag, rest) = self.word(start..inside.end);
            let argument = rest.start..rest.start + self.word(rest).0.len();
            match tag {
                _ if ignored_until.is_some() => {
                    ignored_until = ignored_until.filter(|end| *end != tag)
                }
                "raw" => ignored_until = Some("endraw"),
                "comment" => ignored_until = Some("endcomment"),
                "link" | "post_url" => self.link(argument),
                "include" => drop(self.include(Notation::Snippet, argument, &[])),
                "include_relative" => drop(self.include(Notation::FilePath, argument, &[])),
                _ => {}
            }
        }
    }
}

/// The inside of the first quotes in a stretch.
pub(super) fn quoted(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let open = span.start + text[span.clone()].find(['"', '\'', '`'])?;
    let end = line_end(&text.as_bytes()[..span.end], open);
    Some(open + 1..open + 1 + text[open + 1..end].find(&text[open..=open])?)
}
