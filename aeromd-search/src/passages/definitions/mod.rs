//! Finds declarations by the first words of each line. It is a hundred times faster than a parse,
//! and now and then wrong, which suits ranking and nothing else.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod other;
mod python;
mod rust;

use aeromd_core::{FileKind, Language, LanguageInfo, WorkspacePath};
use aeromd_graph::Snapshot;
use aeromd_parse::AnchorKind;

/// The name that a trimmed line declares, given its indentation.
type DeclaredBy = fn(&str, usize) -> Option<&str>;

const READERS: &[(Language, DeclaredBy)] = &[
    (Language::Python, python::declared_by),
    (Language::JavaScript, javascript::declared_by),
    (Language::Rust, rust::declared_by),
    (Language::Go, go::declared_by),
    (Language::Java, java::declared_by),
    (Language::CSharp, csharp::declared_by),
    (Language::C, c::declared_by),
];

/// A heading, or a line that seems to declare a name.
pub(crate) struct Definition<'a> {
    pub(crate) name: &'a str,
    /// Where its line starts, or the comments and decorators above it.
    pub(crate) start: usize,
    /// A heading's level, or a line's indentation.
    pub(crate) depth: usize,
    pub(crate) is_heading: bool,
}

/// The definitions of a file, in order.
pub(crate) fn definitions<'a>(
    snapshot: &'a Snapshot,
    path: &WorkspacePath,
    text: &'a str,
) -> Vec<Definition<'a>> {
    let Some(language) = LanguageInfo::of(path.name()) else {
        let is_program = crate::relevance::is_program(path);
        return if is_program { by_line(text, in_any_language) } else { Vec::new() };
    };
    match READERS.iter().find(|(family, _)| *family == language.family) {
        Some(&(_, declared_by)) if !language.has_cells => by_line(text, declared_by),
        _ if language.kind == FileKind::Page => headings(snapshot, path),
        _ => Vec::new(),
    }
}

/// A function of the C family has no keyword, and its type before its name as in Java.
fn in_any_language(code: &str, depth: usize) -> Option<&str> {
    let opens_a_body = code.ends_with([')', '{']) && !code.starts_with('#') && depth <= 8;
    other::declared_by(code).or_else(|| java::declared_by(code, depth).filter(|_| opens_a_body))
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

fn by_line(text: &str, declared: DeclaredBy) -> Vec<Definition<'_>> {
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
