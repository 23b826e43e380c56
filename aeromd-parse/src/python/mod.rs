//! Finds Python's import statements. Of the rest of the language it knows only strings,
//! comments, brackets and where a statement starts.

mod blocks;
mod complexity;
mod editing;
mod imports;
mod statements;
mod strings;
mod symbols;
mod syntax;

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::bytes::{line_end, skip_escape, skip_spaces, skip_while};
use crate::facts::{Collector, Flaw};
use crate::marks::{Marks, is_any};
pub use editing::PythonSyntax;
use imports::Statement;
pub(crate) use syntax::Python;

fn scan(text: &str, found: &mut Collector) {
    let mut scanner = Scanner {
        text,
        at: 0,
        depth: 0,
        outermost_bracket: 0,
        blocks: blocks::Blocks::default(),
        strings: strings::Strings::default(),
        found,
    };
    scanner.run();
    if let Some(bindings) = &mut found.bindings {
        bindings.extend(found.references.iter().flat_map(|it| imports::bindings(text, it)));
    }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    outermost_bracket: usize,
    blocks: blocks::Blocks,
    strings: strings::Strings,
    found: &'a mut Collector,
}

impl Scanner<'_> {
    fn run(&mut self) {
        let bytes = self.text.as_bytes();
        let last_import = last_possible_import(bytes);
        self.start_line();
        let is_significant = |byte, _, _| is_any(byte, b"\n\r:;") | is_lexical(byte);
        let mut marks = Marks::new(bytes);
        while (self.at <= last_import || self.blocks.is_in_try())
            && self.step(marks.next(self.at, is_significant)).is_some()
        {}
        // Statements no longer matter, but the rest can still be half-typed.
        let mut marks = Marks::new(bytes);
        while self.step(marks.next(self.at, |byte, _, _| is_lexical(byte))).is_some() {}
        self.close_brackets();
    }

    /// Takes the significant byte at `at`. It is `None` at the end of the text.
    #[inline(always)]
    fn step(&mut self, at: usize) -> Option<()> {
        let bytes = self.text.as_bytes();
        let byte = *bytes.get(at)?;
        self.at = at + 1;
        // Brackets are most of what is met, and a branch on their kind would be mispredicted.
        let (opens, closes) = (is_any(byte, b"([{"), is_any(byte, b")]}"));
        if opens | closes {
            let is_outermost = self.depth == 0;
            if is_outermost & closes {
                self.found.flaw(Flaw::Bracket, at);
            }
            self.outermost_bracket = select_unpredictable(is_outermost, at, self.outermost_bracket);
            self.depth = (self.depth + usize::from(opens)).saturating_sub(closes.into());
            return Some(());
        }
        match byte {
            b'\n' | b'\r' => self.start_line(),
            b'#' => self.at = line_end(bytes, at),
            b'\\' => self.at = skip_escape(bytes, at),
            b'\'' | b'"' => {
                self.at = self.strings.skip(bytes, at).unwrap_or_else(|resume| {
                    self.found.flaw(Flaw::String, at);
                    resume
                });
            }
            _ => {
                self.at = skip_while(bytes, self.at, is_indent);
                self.start_statement();
            }
        }
        Some(())
    }

    fn start_line(&mut self) {
        let bytes = self.text.as_bytes();
        let line_start = self.at;
        self.at = skip_while(bytes, skip_spaces(bytes, line_start), is_indent);
        if bytes.get(self.at).is_none_or(|first| matches!(first, b'\n' | b'\r' | b'#')) {
            return;
        }
        if self.depth == 0 {
            self.blocks.line(self.text, self.at, self.at - line_start, &mut self.found.references);
        }
        self.start_statement();
    }

    fn start_statement(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        if rest.starts_with(b"import") || rest.starts_with(b"from") || rest.starts_with(b"lazy ") {
            self.import(rest.starts_with(b"lazy "));
        }
    }

    #[inline(never)]
    fn import(&mut self, is_lazy: bool) {
        let known = self.found.references.len();
        let statement =
            imports::read(self.text, self.at, self.blocks.kind(), &mut self.found.references);
        for import in &mut self.found.references[known..] {
            import.manner = self.blocks.manner();
            import.manner.is_deferred |= is_lazy;
        }
        match statement {
            Statement::Other => {}
            Statement::Import { end } => {
                // `import` is reserved, so it cannot be inside an expression: a bracket was left open.
                self.close_brackets();
                self.at = end;
            }
            // Inside brackets, a line can start with the `from` of `yield from`.
            Statement::Unfinished { .. } if self.depth > 0 => {}
            Statement::Unfinished { resume } => {
                self.found.flaw(Flaw::Import, self.at);
                self.at = resume;
            }
        }
    }

    fn close_brackets(&mut self) {
        if std::mem::take(&mut self.depth) > 0 {
            self.found.flaw(Flaw::Bracket, self.outermost_bracket);
        }
    }
}

/// Whether a byte opens or closes a bracket, a string or a comment, or escapes another.
fn is_lexical(byte: u8) -> bool {
    is_any(byte, b"#'\"\\()[]{}")
}

/// The offset of the last `import` or `from` that stands where a statement can start.
fn last_possible_import(bytes: &[u8]) -> usize {
    static KEYWORDS: LazyLock<[Finder<'static>; 2]> =
        LazyLock::new(|| ["import", "from"].map(Finder::new));
    let can_start = |&at: &usize| {
        // `y` ends `lazy`.
        bytes[..at].iter().rfind(|&&byte| !is_indent(byte)).is_none_or(|it| b"\n\r;:y".contains(it))
    };
    KEYWORDS.iter().flat_map(|it| it.find_iter(bytes)).filter(can_start).max().unwrap_or(0)
}

fn is_indent(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0c')
}
