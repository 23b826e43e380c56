//! Reads one import statement.

use std::ops::Range;

use super::is_indent;
use crate::bytes::{is_name_byte, line_end, skip_escape, skip_while};
use crate::{Binding, ImportedName, Notation, Reference, ReferenceKind};

pub(super) enum Statement {
    Import { end: usize },
    Unfinished { resume: usize },
    Other,
}

/// Reads the statement at `at`. Of an unfinished import, what has been typed is still added.
pub(super) fn read(
    text: &str,
    at: usize,
    kind: ReferenceKind,
    out: &mut Vec<Reference>,
) -> Statement {
    let mut tokens = Tokens { text, at, in_brackets: false };
    tokens.keyword("lazy");
    let finished = if tokens.keyword("import") {
        plain_import(&mut tokens, kind, out)
    } else if tokens.keyword("from") {
        from_import(&mut tokens, kind, out)
    } else {
        return Statement::Other;
    };
    match finished {
        Some(()) => Statement::Import { end: tokens.at },
        None => Statement::Unfinished { resume: tokens.at },
    }
}

/// Whether `if TYPE_CHECKING:` starts at `at`, under any module's name or as an `elif`.
pub(super) fn is_type_checking_test(text: &str, at: usize) -> bool {
    let mut tokens = Tokens { text, at, in_brackets: false };
    if !tokens.keyword("if") && !tokens.keyword("elif") {
        return false;
    }
    tokens.symbol(b'(');
    while let Some(name) = tokens.name() {
        if !tokens.symbol(b'.') {
            tokens.symbol(b')');
            return &text[name] == "TYPE_CHECKING"
                && (tokens.symbol(b':') || tokens.keyword("and"));
        }
    }
    false
}

/// The names of a `from` import, each with its alias.
pub(super) fn bindings(text: &str, import: &Reference) -> impl Iterator<Item = Binding> {
    import.names().iter().map(move |name| {
        let mut tokens = Tokens { text, at: name.span().bytes().end, in_brackets: true };
        let alias = tokens.keyword("as").then(|| tokens.name()).flatten();
        let local = alias.map_or(name.as_str(), |alias| &text[alias]);
        Binding::new(import.span().bytes().start, name.as_str(), local)
    })
}

fn plain_import(
    tokens: &mut Tokens<'_>,
    kind: ReferenceKind,
    out: &mut Vec<Reference>,
) -> Option<()> {
    loop {
        out.push(tokens.module(kind)?);
        tokens.alias()?;
        if !tokens.symbol(b',') {
            return Some(());
        }
    }
}

fn from_import(
    tokens: &mut Tokens<'_>,
    kind: ReferenceKind,
    out: &mut Vec<Reference>,
) -> Option<()> {
    let module = tokens.module(kind)?;
    tokens.keyword("import").then_some(())?;
    let mut names = Vec::new();
    let finished = imported_names(tokens, &mut names);
    out.push(module.importing(names));
    finished
}

fn imported_names(tokens: &mut Tokens<'_>, names: &mut Vec<ImportedName>) -> Option<()> {
    if tokens.symbol(b'*') {
        names.push(ImportedName::new("*", (tokens.at - 1..tokens.at).into()));
        return Some(());
    }
    tokens.in_brackets = tokens.symbol(b'(');
    while let Some(name) = tokens.name() {
        names.push(ImportedName::new(&tokens.text[name.clone()], name.into()));
        tokens.alias()?;
        if !tokens.symbol(b',') {
            break;
        }
    }
    (!names.is_empty() && (!tokens.in_brackets || tokens.symbol(b')'))).then_some(())
}

/// A cursor that moves only past tokens that it accepts, so a failed read loses no line break.
struct Tokens<'a> {
    text: &'a str,
    at: usize,
    in_brackets: bool,
}

impl Tokens<'_> {
    #[inline]
    fn next_start(&self) -> usize {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        loop {
            at = match bytes[at..] {
                [byte, ..] if is_indent(byte) => at + 1,
                [b'\\', b'\n' | b'\r', ..] => skip_escape(bytes, at),
                [b'\n' | b'\r', ..] if self.in_brackets => at + 1,
                [b'#', ..] if self.in_brackets => line_end(bytes, at),
                _ => return at,
            };
        }
    }

    #[inline]
    fn keyword(&mut self, keyword: &str) -> bool {
        let (bytes, start) = (self.text.as_bytes(), self.next_start());
        let end = start + keyword.len();
        let found = bytes.get(start..end) == Some(keyword.as_bytes())
            && !bytes.get(end).copied().is_some_and(is_name_byte);
        if found {
            self.at = end;
        }
        found
    }

    fn name(&mut self) -> Option<Range<usize>> {
        let start = self.next_start();
        let end = skip_while(self.text.as_bytes(), start, is_name_byte);
        let word = self.text.get(start..end)?;
        (!matches!(word, "" | "import" | "from" | "as" | "def" | "class")).then(|| {
            self.at = end;
            start..end
        })
    }

    fn symbol(&mut self, symbol: u8) -> bool {
        let start = self.next_start();
        let found = self.text.as_bytes().get(start) == Some(&symbol);
        if found {
            self.at = start + 1;
        }
        found
    }

    fn alias(&mut self) -> Option<()> {
        if self.keyword("as") { self.name().map(drop) } else { Some(()) }
    }

    /// A dotted name, perhaps after dots, or dots alone.
    fn module(&mut self, kind: ReferenceKind) -> Option<Reference> {
        let start = self.next_start();
        let mut module = String::new();
        while self.symbol(b'.') {
            module.push('.');
        }
        let mut next = self.name();
        while let Some(name) = next.take() {
            module.push_str(&self.text[name]);
            if self.symbol(b'.') {
                module.push('.');
                next = Some(self.name()?);
            }
        }
        let span = start..self.at;
        (!module.is_empty())
            .then(|| Reference::new(kind, Notation::PythonModule, module, span.clone(), span))
    }
}
