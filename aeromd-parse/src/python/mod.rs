//! Finds Python's import statements. Of the rest of the language it knows only strings,
//! comments, brackets and where a statement starts.

mod blocks;
mod complexity;
mod editing;
mod imports;
mod strings;
mod symbols;
mod syntax;

use crate::bytes::{byte_set, line_end, skip_escape, skip_while};
use crate::facts::{Collector, Flaw};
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
        static SIGNIFICANT: [bool; 256] = byte_set(b"\n\r#'\"\\()[]{};:");
        let bytes = self.text.as_bytes();
        self.start_line();
        loop {
            let at = skip_while(bytes, self.at, |byte| !SIGNIFICANT[usize::from(byte)]);
            let Some(byte) = bytes.get(at) else { break };
            self.at = at + 1;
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
                b'(' | b'[' | b'{' => {
                    if self.depth == 0 {
                        self.outermost_bracket = at;
                    }
                    self.depth += 1;
                }
                b')' | b']' | b'}' if self.depth == 0 => self.found.flaw(Flaw::Bracket, at),
                b')' | b']' | b'}' => self.depth -= 1,
                _ => {
                    self.at = skip_while(bytes, self.at, is_indent);
                    self.start_statement();
                }
            }
        }
        self.close_brackets();
    }

    fn start_line(&mut self) {
        let bytes = self.text.as_bytes();
        let line_start = self.at;
        self.at = skip_while(bytes, line_start, is_indent);
        if bytes.get(self.at).is_none_or(|first| b"\n\r#".contains(first)) {
            return;
        }
        if self.depth == 0 {
            self.blocks.line(self.text, self.at, self.at - line_start, &mut self.found.references);
        }
        self.start_statement();
    }

    fn start_statement(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        if ![&b"import"[..], b"from", b"lazy "].iter().any(|start| rest.starts_with(start)) {
            return;
        }
        let known = self.found.references.len();
        let statement =
            imports::read(self.text, self.at, self.blocks.kind(), &mut self.found.references);
        for import in &mut self.found.references[known..] {
            import.manner = self.blocks.manner();
            import.manner.is_deferred |= rest.starts_with(b"lazy ");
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

fn is_indent(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\x0c')
}
