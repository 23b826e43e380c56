//! Finds declarations by the first words of each line. It is a hundred times faster than a parse,
//! and now and then wrong, which suits ranking and nothing else.

use aeromd_core::{Language, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::AnchorKind;

/// A heading, or a line that seems to declare a name.
pub(crate) struct Definition<'a> {
    pub(crate) name: &'a str,
    /// Where its line starts, or the comments and decorators above it.
    pub(crate) start: usize,
    /// A heading's level, or a line's indentation.
    pub(crate) depth: usize,
    pub(crate) is_heading: bool,
}

/// The definitions of a node, in order.
pub(crate) fn definitions<'a>(
    snapshot: &'a Snapshot,
    path: &WorkspacePath,
    text: &'a str,
) -> Vec<Definition<'a>> {
    match Language::of(path.name()) {
        Some(language) if language.info().nature == aeromd_core::Nature::Page => {
            headings(snapshot, path)
        }
        Some(Language::Python) => by_line(text, python),
        Some(Language::Rust) => by_line(text, rust),
        Some(Language::Go) => by_line(text, go),
        Some(Language::Java) => by_line(text, java),
        Some(language) if language.info().family == Language::JavaScript => {
            by_line(text, javascript)
        }
        _ => Vec::new(),
    }
}

fn headings<'a>(snapshot: &'a Snapshot, path: &WorkspacePath) -> Vec<Definition<'a>> {
    let anchors = snapshot.facts(path).map_or(&[][..], |facts| facts.anchors().all());
    let headings = anchors.iter().filter_map(|anchor| match anchor.kind() {
        AnchorKind::Heading(level) => Some(Definition {
            name: anchor.text(),
            start: anchor.span().bytes().start,
            depth: level.into(),
            is_heading: true,
        }),
        _ => None,
    });
    headings.collect()
}

fn by_line(text: &str, declared: fn(&str, usize) -> Option<&str>) -> Vec<Definition<'_>> {
    let (mut found, mut preamble) = (Vec::new(), None);
    for line in super::lines(text) {
        let code = text[line.clone()].trim_ascii_start();
        let depth = line.len() - code.len();
        if let Some(name) = declared(code.trim_ascii_end(), depth) {
            found.push(Definition {
                name,
                start: preamble.unwrap_or(line.start),
                depth,
                is_heading: false,
            });
            preamble = None;
        } else {
            preamble =
                code.starts_with(['@', '#', '/', '*']).then(|| preamble.unwrap_or(line.start));
        }
    }
    found
}

/// The name that `code` starts with, and what follows it.
fn word(code: &str) -> (&str, &str) {
    let end =
        code.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(code.len());
    (&code[..end], code[end..].trim_ascii_start())
}

fn python(code: &str, _depth: usize) -> Option<&str> {
    let code = code.strip_prefix("async ").unwrap_or(code);
    let (name, rest) =
        word(code.strip_prefix("def ").or_else(|| code.strip_prefix("class "))?.trim_ascii_start());
    (!name.is_empty() && rest.starts_with(['(', ':', '['])).then_some(name)
}

fn rust(code: &str, _depth: usize) -> Option<&str> {
    let is_qualifier = |word: &str| {
        word.starts_with("pub(") || matches!(word, "pub" | "async" | "unsafe" | "extern" | "\"C\"")
    };
    if let Some(header) = code.strip_prefix("unsafe ").unwrap_or(code).strip_prefix("impl") {
        return extended_type(header);
    }
    let mut words = code.split_ascii_whitespace().skip_while(|it| is_qualifier(it));
    let name = match (words.next()?, words.next()?) {
        ("const", "fn") | ("static", "mut") => words.next()?,
        ("fn" | "struct" | "enum" | "union" | "trait" | "type", name) => name,
        ("const" | "static" | "macro_rules!", name) => name,
        ("mod", name) if code.ends_with('{') => name,
        _ => return None,
    };
    Some(word(name).0).filter(|name| !name.is_empty())
}

/// The type that holds the members of an `impl`, from what follows that word.
fn extended_type(header: &str) -> Option<&str> {
    let mut depth = 0;
    let past_parameters = header.match_indices(['<', '>']).find(|&(at, mark)| {
        depth += if mark == "<" { 1 } else { -i32::from(!header[..at].ends_with('-')) };
        depth == 0
    });
    let rest = match header.as_bytes().first()? {
        b'<' => &header[past_parameters?.0 + 1..],
        b' ' => header,
        _ => return None,
    };
    let path = rest.split_once(" for ").map_or(rest, |it| it.1).split(['<', '{']).next()?;
    let last = path.split(" where").next()?.rsplit([' ', ':', '&']).find(|it| !it.is_empty())?;
    Some(word(last).0).filter(|name| !name.is_empty())
}

fn go(code: &str, depth: usize) -> Option<&str> {
    let (first, rest) = word(code);
    let name = match first {
        "func" if rest.starts_with('(') => word(rest.split_once(')')?.1.trim_ascii_start()).0,
        "func" | "type" | "var" | "const" => word(rest).0,
        _ => "",
    };
    Some(name).filter(|name| depth == 0 && !matches!(*name, "" | "_"))
}

fn java(code: &str, _depth: usize) -> Option<&str> {
    let head = code.split(['(', '=', '{', '"']).next().filter(|_| !code.starts_with(['/', '*']))?;
    let mut words = head.split_ascii_whitespace();
    let is_type = |it: &str| matches!(it, "class" | "interface" | "@interface" | "enum" | "record");
    let name = match words.clone().skip_while(|it| !is_type(it)).nth(1) {
        Some(name) => word(name).0,
        // A method has a type or a modifier before its name, where a call has none or a keyword.
        None => {
            let (name, before) = (words.next_back()?, words.next_back()?);
            let is_typed = before.ends_with(|c: char| c.is_alphanumeric() || "]>".contains(c))
                && !matches!(
                    before,
                    "new" | "return" | "else" | "throw" | "assert" | "yield" | "->" | ">"
                );
            if is_typed && code[head.len()..].starts_with('(') && word(name).0 == name {
                name
            } else {
                ""
            }
        }
    };
    Some(name).filter(|name| !name.is_empty())
}

fn javascript(code: &str, depth: usize) -> Option<&str> {
    let (mut first, mut rest) = word(code);
    while is_modifier(first) && rest.starts_with(char::is_alphabetic) {
        (first, rest) = word(rest);
    }
    let (name, after) = word(rest.trim_start_matches(['*', ' ']));
    let is_function = |value: &str| value.contains("=>") || value.contains("function");
    let found = match first {
        "function" | "class" | "interface" | "enum" | "namespace" => name,
        "type" if after.starts_with(['=', '<']) => name,
        "const" if name == "enum" => word(after).0,
        "const" | "let" | "var" if depth == 0 && !after.contains("require(") => name,
        "const" | "let" | "var" if after.starts_with("= (") && is_function(after) => name,
        "if" | "for" | "while" | "switch" | "catch" | "return" | "await" | "with" => "",
        // A method's line opens a block, and holds no string or function as a call's would.
        _ if rest.starts_with(['(', '<']) && code.ends_with('{') => {
            let is_call =
                is_function(rest) || rest.contains(['"', '\'', '`']) || !rest.contains(')');
            if is_call { "" } else { first }
        }
        // As in `exports.run = function () {` and `add: (item) => {`.
        _ => {
            let (target, value) = code.split_once([':', '=']).filter(|_| code.ends_with('{'))?;
            let (name, after) = word(target.rsplit('.').next()?);
            if after.is_empty() && is_function(value) { name } else { "" }
        }
    };
    Some(found).filter(|name| !name.is_empty())
}

#[rustfmt::skip]
fn is_modifier(word: &str) -> bool {
    matches!(word, "export" | "default" | "declare" | "abstract" | "async" | "static" | "public"
        | "private" | "protected" | "override" | "readonly" | "get" | "set")
}
