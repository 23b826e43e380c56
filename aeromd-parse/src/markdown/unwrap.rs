//! Takes away what a site wraps around its Markdown, so that one parser can read the rest.

use std::ops::Range;

use aeromd_core::FrontmatterLimits;

use super::fences::{Fence, Fences};
use super::html::Tag;
use super::{liquid, myst};
use crate::bytes::{line_end, lines, skip_while};
use crate::facts::Collector;
use crate::syntax::Region;
use crate::{Dialect, Generator};

/// The body of a page as plain Markdown, unless it is that already. What the wrapping itself
/// refers to is added to `found`.
pub(super) fn unwrap(
    text: &str,
    body: usize,
    dialect: Dialect,
    found: &mut Collector,
) -> Option<Region<'static>> {
    let flavor = found.flavor;
    let is_mdx = dialect == Dialect::Mdx || flavor.is(Generator::Docusaurus);
    let is_wrapped =
        matches!(flavor.generator, Some(Generator::MkDocs | Generator::Sphinx | Generator::Jekyll));
    if !is_mdx && !is_wrapped {
        return None;
    }
    let (fences, indents, directives) = Default::default();
    let plain = Region::empty(Dialect::Markdown);
    let mut page = Page { text, is_mdx, plain, fences, indents, directives, found };
    let mut at = body;
    while let Some((line, span)) = lines(&text[at..]).next() {
        at = page.line(at..at + line.len(), at + span.end);
    }
    Some(page.plain)
}

struct Page<'a> {
    text: &'a str,
    is_mdx: bool,
    plain: Region<'static>,
    fences: Fences,
    /// The columns at which the content of the open admonitions and tabs starts.
    indents: Vec<usize>,
    /// The fences of the open directives that hold Markdown.
    directives: Vec<Fence>,
    found: &'a mut Collector,
}

impl Page<'_> {
    /// Reads one line, or more if something on it goes on, and returns where the next starts.
    fn line(&mut self, line: Range<usize>, next: usize) -> usize {
        let (text, flavor) = (self.text, self.found.flavor);
        let first = skip_while(&text.as_bytes()[..line.end], line.start, |byte| {
            byte == b' ' || byte == b'\t'
        });
        let content = &text[first..line.end];
        let start = if self.is_mdx { first } else { self.dedented(line.start..first, content) };

        if flavor.is(Generator::Sphinx) && !self.fences.is_open() {
            if self.directives.pop_if(|fence| fence.is_closed_by(content)).is_some() {
                return self.keep(line.end..next);
            }
            match myst::directive(text, first..line.end, next, self.found) {
                Some(myst::Directive::Read { end }) => return self.resume(line.end..next, end),
                Some(myst::Directive::Holder(fence)) => {
                    self.directives.push(fence);
                    return self.keep(line.end..next);
                }
                None => {}
            }
        }
        if self.fences.is_code(content) {
            return self.keep(start..next);
        }
        if self.is_mdx
            && first == line.start
            && ["import ", "import{", "export "].iter().any(|it| content.starts_with(it))
        {
            return self.module_code(first).max(next);
        }
        if let Some(end) = self.component(first) {
            return end;
        }
        if flavor.is(Generator::MkDocs)
            && ["!!! ", "??? ", "???+ ", "=== ", "===+ ", "===! "]
                .iter()
                .any(|it| content.starts_with(it))
        {
            self.indents.push(columns(&text[line.start..first]) + 4);
            // On a line of its own, the marker cannot run into what it holds.
            self.keep(start..next);
            return self.keep(line.end..next);
        }
        if flavor.is(Generator::Jekyll) {
            liquid::without_site_address(text, start..next, &mut self.plain);
            return next;
        }
        self.keep(start..next)
    }

    fn keep(&mut self, span: Range<usize>) -> usize {
        self.plain.push(&self.text[span.clone()], span.start);
        span.end
    }

    fn resume(&mut self, line_break: Range<usize>, at: usize) -> usize {
        self.keep(line_break).max(at)
    }

    /// Where a line starts without the indentation of the admonitions around it.
    fn dedented(&mut self, indentation: Range<usize>, content: &str) -> usize {
        if !content.is_empty() && !self.fences.is_open() {
            let width = columns(&self.text[indentation.clone()]);
            while self.indents.pop_if(|indent| width < *indent).is_some() {}
        }
        let mut left = self.indents.last().copied().unwrap_or(0);
        let takes = |byte: &u8| {
            let was_left = left > 0;
            left = left.saturating_sub(if *byte == b'\t' { 4 } else { 1 });
            was_left
        };
        indentation.start + self.text[indentation].bytes().take_while(takes).count()
    }

    /// Reads an `import` or `export`, which ends at the first blank line outside its brackets.
    fn module_code(&mut self, start: usize) -> usize {
        let mut depth = 0;
        let is_last = |(line, _): &(&str, _)| {
            depth += line.matches(['(', '[', '{']).count() as i64
                - line.matches([')', ']', '}']).count() as i64;
            line.trim().is_empty() && (depth <= 0 || self.text[start..].starts_with("import"))
        };
        let end = lines(&self.text[start..])
            .find(is_last)
            .map_or(self.text.len(), |(_, it)| start + it.start);
        let flaw = self.found.first_flaw;
        self.found.scan(
            &Region::slice(Dialect::JavaScript, self.text, start..end),
            FrontmatterLimits::default(),
        );
        // A paragraph can start with either word.
        self.found.first_flaw = flaw;
        end
    }

    /// Takes away a tag that opens a line and holds Markdown, which would otherwise be passed over as HTML.
    fn component(&mut self, open: usize) -> Option<usize> {
        let rest = self.text[open..].strip_prefix('<')?;
        let is_raw = |name: &str| {
            ["script", "style", "http:", "https:"].iter().any(|it| name.starts_with(it))
        };
        if is_raw(rest.trim_start_matches('/')) {
            return None;
        }
        if self.is_mdx && rest.starts_with('/') {
            return Some(
                open + self.text[open..line_end(self.text.as_bytes(), open)].find('>')? + 1,
            );
        }
        let tag = Tag::at(self.text, open).filter(|tag| self.text[..tag.end].ends_with('>'))?;
        if !self.is_mdx && tag.value("markdown").is_none() {
            return None;
        }
        tag.collect(self.text, self.found);
        Some(tag.end)
    }
}

fn columns(indentation: &str) -> usize {
    indentation.len() + 3 * indentation.matches('\t').count()
}
