//! Finds the `#include` lines of C and C++, in every branch of an `#if`.

mod complexity;
mod lexicon;
mod masks;
mod symbols;
mod syntax;

use lexicon::LEXICON;
pub(crate) use syntax::C;

use crate::bytes::line_end;
use crate::facts::Collector;
use crate::preprocessor::Branches;
use crate::{Notation, Reference, ReferenceKind};

fn scan(text: &str, found: &mut Collector) {
    let (bytes, hashes) = (text.as_bytes(), memchr::memrchr_iter(b'#', text.as_bytes()));
    let includes = |&at: &usize| {
        let rest = text[at + 1..].trim_start_matches([' ', '\t']);
        rest.starts_with("include") || rest.starts_with("import")
    };
    let Some(last) = hashes.into_iter().find(includes) else { return };
    let branches = Branches::read(&text[..line_end(bytes, last)], &LEXICON);
    for directive in
        branches.directives.iter().filter(|it| matches!(it.keyword, "include" | "import"))
    {
        let (open, line) = (directive.name.start, &text[directive.name.start..directive.span.end]);
        let (notation, closer) = match line.as_bytes().first() {
            Some(b'"') => (Notation::QuotedHeader, '"'),
            Some(b'<') => (Notation::BracketedHeader, '>'),
            _ => continue,
        };
        let Some(length) = line[1..].find(closer).filter(|&it| it > 0) else { continue };
        let (path, whole) = (open + 1..open + 1 + length, open..open + length + 2);
        let target = text[path.clone()].replace('\\', "/");
        let mut include = Reference::new(ReferenceKind::Import, notation, target, whole, path);
        include.manner.is_guarded = branches.branch_at(open).is_some();
        found.references.push(include);
    }
}
