//! The names of code that a page gives: in code spans, examples, Sphinx's roles and directives, and
//! mkdocstrings' blocks. It reads Markdown and reStructuredText alike, line by line.

use aeromd_core::{LineIndex, Range};

/// A name that a page gives, which may or may not be that of a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageName {
    /// The parts of `Cart.add`.
    pub path: Vec<String>,
    /// The place of the last part.
    pub range: Range,
    /// How the page gives it.
    pub form: Form,
    /// The module, and then the class, that the page has said it is about.
    pub context: Vec<String>,
}

/// How surely a page means a symbol by a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// A call in a block of code, which can have names of its own.
    Example,
    /// A code span.
    Code,
    /// A link that a generator resolves, such as ``:meth:`Cart.add` ``.
    Link,
    /// An order to document it, which fails if there is no such symbol.
    Directive,
}

const ROLES: &[&str] =
    &["attr", "class", "const", "data", "deco", "exc", "func", "meth", "obj", "type"];
const DIRECTIVES: &[&str] =
    &["attribute", "class", "data", "decorator", "exception", "function", "method", "property"];
const LONGEST: usize = 200;

/// The names that a page gives, in order.
pub fn page_names(text: &str) -> Vec<PageName> {
    let mut page = Page {
        text,
        lines: LineIndex::new(text),
        module: Vec::new(),
        class: None,
        found: Vec::new(),
    };
    // The marks of the open fence, and whether what is in it is an example.
    let mut fence: Option<(&str, bool)> = None;
    for line in text.split(['\n', '\r']) {
        let content = line.trim_start();
        let info = content.trim_start_matches(['`', '~']);
        let marks = &content[..content.len() - info.len()];
        match fence {
            Some((open, _)) if marks.starts_with(open) && info.trim().is_empty() => fence = None,
            Some((_, true)) => page.calls(line),
            // Tildes with nothing after them underline a heading in reStructuredText.
            None if marks.len() >= 3
                && !info.contains('`')
                && (marks.starts_with('`') || !info.trim().is_empty()) =>
            {
                fence = Some((marks, !info.starts_with('{') || info.starts_with("{code")));
                page.line(line, info);
            }
            _ => page.line(line, content),
        }
    }
    page.found
}

/// Whether a line is nothing but a call, as the heading of a function's section is.
fn is_a_signature(line: &str) -> bool {
    let name = line.trim_start_matches(['#', ' ']).split_once('(').map_or("", |it| it.0);
    !name.is_empty()
        && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
        && line.trim_end().ends_with(')')
        && !line.contains('`')
}

struct Page<'a> {
    text: &'a str,
    lines: LineIndex<'a>,
    module: Vec<String>,
    /// The whole path of the class whose directive is open, and that directive's indentation.
    class: Option<(Vec<String>, usize)>,
    found: Vec<PageName>,
}

impl<'a> Page<'a> {
    fn line(&mut self, line: &'a str, content: &'a str) {
        let indent = line.len() - line.trim_start().len();
        self.class.take_if(|(_, outer)| indent <= *outer && !content.is_empty());
        let rest = content.strip_prefix(".. ").and_then(|it| it.split_once("::"));
        let myst = content.strip_prefix('{').and_then(|it| it.split_once('}'));
        match (rest.or(myst), content.strip_prefix("::: ")) {
            (Some((directive, argument)), _) => {
                self.directive(directive.trim_start_matches("py:"), argument, indent)
            }
            // `::: tip` opens a box in other generators.
            (_, Some(name)) if name.contains('.') => self.add(name.trim(), Form::Directive),
            _ if is_a_signature(content) => self.calls(line),
            _ => self.spans(line),
        }
    }

    fn directive(&mut self, directive: &str, argument: &'a str, indent: usize) {
        let name = argument.split('(').next().unwrap_or_default().trim();
        let path = || name.split('.').map(String::from).collect();
        let plain = directive.trim_start_matches("auto");
        if matches!(plain, "module" | "currentmodule") {
            self.module = if name == "None" { Vec::new() } else { path() };
        } else if DIRECTIVES.contains(&plain) {
            self.add(name, if plain == directive { Form::Link } else { Form::Directive });
            if matches!(plain, "class" | "exception") {
                // A dotted name has its own module.
                let module = self.module.iter().filter(|_| !name.contains('.')).cloned();
                self.class = Some((module.chain::<Vec<_>>(path()).collect(), indent));
            }
        }
    }

    fn spans(&mut self, line: &'a str) {
        let mut rest = line;
        while let Some((before, opened)) = rest.split_once('`') {
            let Some((inside, after)) = opened.trim_start_matches('`').split_once('`') else {
                return;
            };
            rest = after.trim_start_matches('`');
            let role = before.strip_suffix([':', '}']).and_then(|it| it.rsplit([':', '{']).next());
            let target = inside
                .strip_suffix('>')
                .and_then(|it| it.rsplit_once('<'))
                .map_or(inside, |it| it.1);
            let reference =
                rest.strip_prefix("][").and_then(|it| it.split_once(']')).map(|it| it.0);
            match (role, reference) {
                (Some(role), _) if ROLES.contains(&role) => {
                    self.add(target.trim_start_matches(['~', '.']), Form::Link)
                }
                (Some(role), _) if role.bytes().all(|it| it.is_ascii_lowercase()) => {}
                (_, Some("")) => self.add(inside, Form::Link),
                (_, Some(name)) if name.contains('.') => self.add(name, Form::Link),
                _ => {
                    let call = inside.split_once('(').filter(|it| it.1.len() > 1);
                    let name = call.filter(|_| inside.ends_with(')')).map_or(inside, |it| it.0);
                    if is_code(name) {
                        self.add(name.trim_start_matches('@'), Form::Code);
                    }
                }
            }
        }
    }

    /// Adds what a line of an example calls, unless its name is one word such as `Path` or `get`.
    fn calls(&mut self, line: &'a str) {
        for head in line.split_inclusive('(').filter_map(|it| it.strip_suffix('(')) {
            let before = head.trim_end_matches(|c: char| c.is_alphanumeric() || "_$.:".contains(c));
            let name = &head[before.len()..];
            let is_declared = ["def ", "fn ", "func ", "function ", "class "]
                .iter()
                .any(|it| before.ends_with(it));
            let mut pairs = name.as_bytes().windows(2);
            let is_compound = name.trim_matches('_').contains(['_', '.', ':'])
                || pairs.any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
            if is_compound && !is_declared {
                self.add(name, Form::Example);
            }
        }
    }

    /// Adds a stretch of the text, if it is a name.
    fn add(&mut self, written: &'a str, form: Form) {
        let name = written.trim_end_matches("()").trim_end_matches('!');
        let parts: Vec<_> = name.split("::").flat_map(|it| it.split(['.', '#'])).collect();
        let is_name = |part: &&str| {
            !part.starts_with(char::is_numeric)
                && !part.is_empty()
                && part.chars().all(|c| c.is_alphanumeric() || "_$".contains(c))
        };
        let Some(last) =
            parts.last().filter(|_| name.len() <= LONGEST && parts.iter().all(is_name))
        else {
            return;
        };
        let start = last.as_ptr().addr() - self.text.as_ptr().addr();
        let context = self.class.as_ref().map_or(&self.module, |it| &it.0);
        self.found.push(PageName {
            path: parts.iter().map(ToString::to_string).collect(),
            range: self.lines.range((start..start + last.len()).into()),
            form,
            context: if form > Form::Code { context.clone() } else { Vec::new() },
        });
    }
}

/// Whether a code span is more than a word that any text could have, such as `run` or `GET`.
fn is_code(span: &str) -> bool {
    let is_mixed = span.contains(char::is_uppercase) && span.contains(char::is_lowercase);
    is_mixed || span.trim_matches('_').contains(['_', '.', ':', '#']) || span.ends_with("()")
}
