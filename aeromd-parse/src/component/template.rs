//! The uses in a component's template: its tags, and the expressions in braces and directives.

use std::ops::Range;

use crate::markdown::html::Tag;
use crate::symbols::{Builder, Expr, Flag, Fragment, Kind, ScopeId};
use crate::{Dialect, UseKind};

/// The end of an expression is not looked for further, so that time stays linear.
const LONGEST: usize = 8192;

pub(super) fn lower(text: &str, dialect: Dialect, out: &mut Builder<'_>) {
    let mut template = Template { text, dialect, found: Found::default() };
    let fenced = super::fenced_code(text).filter(|_| dialect == Dialect::Astro);
    template.scan(fenced.map_or(0, |(_, end)| end));
    let Found { tags, expressions, patterns } = template.found;

    out.at.scope = ScopeId::TOP;
    let first = out.file.uses.len();
    for tag in tags {
        let named = out.named(&text[tag.clone()], u32::MAX);
        let is_opening = text[..tag.start].ends_with('<');
        let kind = if is_opening { UseKind::Jsx } else { UseKind::Read };
        out.used_at(&text[tag.clone()], tag.into(), named, kind);
    }
    // Where a template's own variables are in scope is not worked out, so their names are unknown.
    out.open_scope();
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    for name in patterns.into_iter().flat_map(|it| text[it].split(|c| !is_word(c))) {
        let id = out.declare_at(
            out.at.scope,
            (name, Default::default()),
            Kind::Alias,
            Default::default(),
        );
        out.file[id].value = Some(out.add(Expr::Unknown));
        out.file[id].set(Flag::Implied, true);
    }
    for code in expressions {
        let parts = ["(", &text[code.clone()], "\n)"];
        let fragment = Fragment::parse(parts, code.start as u32, Dialect::Tsx, out.task);
        if let Some(fragment) = fragment.filter(Fragment::is_whole) {
            fragment.read(|root| Dialect::Tsx.syntax().lower(root, Dialect::Tsx, out));
        }
    }
    // A framework gives a template names of its own.
    out.file.uses[first..].iter_mut().for_each(|it| it.is_tentative = true);
}

#[derive(Default)]
struct Found {
    /// The names of components, in tags that open and that close.
    tags: Vec<Range<usize>>,
    expressions: Vec<Range<usize>>,
    /// Where the template declares variables.
    patterns: Vec<Range<usize>>,
}

struct Template<'a> {
    text: &'a str,
    dialect: Dialect,
    found: Found,
}

impl Template<'_> {
    fn scan(&mut self, mut at: usize) {
        while let Some(open) = self.text[at..].find(['<', '{']).map(|found| at + found) {
            let rest = &self.text[open..];
            at = match self.dialect {
                _ if rest.starts_with("<!--") => self.past(open, "-->"),
                _ if rest.starts_with('<') => self.tag(open),
                Dialect::Vue if !rest.starts_with("{{") => open + 1,
                _ => self.braces(open),
            };
        }
    }

    fn past(&self, from: usize, marker: &str) -> usize {
        self.text[from..].find(marker).map_or(self.text.len(), |at| from + at + marker.len())
    }

    fn tag(&mut self, open: usize) -> usize {
        let start = open + 1 + usize::from(self.text[open..].starts_with("</"));
        let name = self.text[start..].split(|c: char| !c.is_alphanumeric() && c != '_').next();
        if let Some(name) = name.filter(|it| it.starts_with(char::is_uppercase)) {
            self.found.tags.push(start..start + name.len());
        }
        let Some(tag) = Tag::at(self.text, open) else { return open + 1 };
        if matches!(&*tag.name, "script" | "style") && !self.text[..tag.end].ends_with("/>") {
            return self.past(tag.end, &format!("</{}", tag.name));
        }
        for (name, value) in tag.attributes().iter().cloned() {
            if name.starts_with("let:") || name.starts_with("v-slot") || name.starts_with('#') {
                let own_name =
                    self.text.ceil_char_boundary(value.start.saturating_sub(name.len()))..value.end;
                self.found.patterns.push(if value.is_empty() { own_name } else { value });
            } else if self.dialect == Dialect::Vue && name == "v-for" {
                let (pattern, list) = self.split(value, &[" in ", " of "]);
                self.found.patterns.push(pattern);
                self.found.expressions.extend(list);
            } else if self.dialect == Dialect::Vue
                && (name.starts_with([':', '@']) || name.starts_with("v-"))
            {
                self.found.expressions.push(value);
            }
        }
        let mut at = open;
        while let Some(brace) = self.text.get(at..tag.end).and_then(|it| it.find('{')) {
            at = if self.dialect == Dialect::Vue { tag.end } else { self.braces(at + brace) };
        }
        tag.end.max(at).max(open + 1)
    }

    /// Reads what the brace at `open` holds, and gives the offset after it.
    fn braces(&mut self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |byte: u8| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        };
        let Some(length) = self.text[open..].bytes().take(LONGEST).position(closes) else {
            return self.text.ceil_char_boundary(open + LONGEST);
        };
        let (inside, end) = (open + 1..open + length, open + length + 1);
        let written = &self.text[inside.clone()];
        if self.dialect == Dialect::Vue {
            let is_double = written.starts_with('{') && written.ends_with('}');
            self.found.expressions.extend(is_double.then(|| inside.start + 1..inside.end - 1));
        } else if written.starts_with(['#', ':', '@', '/']) {
            self.block(inside);
        } else {
            self.found.expressions.push(inside);
        }
        end
    }

    /// Svelte's `{#each list as item}` and its like.
    fn block(&mut self, inside: Range<usize>) {
        let (keyword, Some(rest)) = self.split(inside, &["else if ", " "]) else { return };
        if matches!(&self.text[keyword], ":then" | ":catch" | "#snippet") {
            return self.found.patterns.push(rest);
        }
        let (first, second) = self.split(rest, &[" as ", " then ", " catch ", " = "]);
        let is_assignment = self.text[first.end..].starts_with(" = ");
        let (expression, pattern) =
            if is_assignment { (second, Some(first)) } else { (Some(first), second) };
        self.found.expressions.extend(expression);
        self.found.patterns.extend(pattern);
    }

    /// What stands before and after the first of the separators that is there.
    fn split(
        &self,
        whole: Range<usize>,
        separators: &[&str],
    ) -> (Range<usize>, Option<Range<usize>>) {
        match separators.iter().find_map(|it| self.text[whole.clone()].split_once(it)) {
            Some((before, after)) => {
                (whole.start..whole.start + before.len(), Some(whole.end - after.len()..whole.end))
            }
            None => (whole, None),
        }
    }
}
