use aeromd_core::FrontmatterLimits;
use tree_sitter::{Language, Node};

use super::{complexity, symbols};
use crate::complexity::Role;
use crate::facts::Collector;
use crate::symbols::Builder;
use crate::syntax::{Comments, Region, Syntax, grammar};
use crate::{Dialect, OutlineError};

pub(crate) struct Python;

impl Syntax for Python {
    fn scan(&self, region: &Region<'_>, _: FrontmatterLimits, found: &mut Collector) {
        super::scan(&region.text, found);
    }

    fn grammar(&self, _: Dialect, source: &mut Vec<u8>) -> Result<Language, OutlineError> {
        match indentation_widths(source) > MOST_INDENTS {
            true => Err(OutlineError::TooDeep(MOST_INDENTS)),
            false => grammar!("python", tree_sitter_python::LANGUAGE),
        }
    }

    fn lower(&self, root: crate::symbols::Node<'_>, _: Dialect, out: &mut Builder<'_>) {
        symbols::lower(root, out);
    }

    fn imports(
        &self,
        node: crate::symbols::Node<'_>,
        top: &[aeromd_core::Span],
    ) -> Vec<crate::Import> {
        super::statements::imports(node, top)
    }

    fn comments(&self) -> Comments {
        Comments { blocks: &[("\"\"\"", "\"\"\""), ("'''", "'''")], line: Some("#") }
    }

    fn role<'a>(&self, node: Node<'_>, above: &[Node<'_>], text: &'a str) -> Role<'a> {
        complexity::role(node, above, text)
    }
}

/// The grammar's scanner aborts the process when its state passes 1,024 bytes. Open strings take up
/// to 257 of them, and each open level of indentation two. Python itself allows 100 levels.
const MOST_INDENTS: usize = 380;

/// How many different widths of indentation there are, which bounds the open levels whatever the
/// parser makes of the text. They are measured as the scanner measures them.
fn indentation_widths(source: &[u8]) -> usize {
    let (mut widths, mut width) = (rustc_hash::FxHashSet::default(), Some(0_u16));
    let mut bytes = source.iter().peekable();
    while let Some(byte) = bytes.next() {
        width = match byte {
            b'\n' | b'\r' | b'\x0c' => Some(0),
            b' ' => width.map(|it| it.wrapping_add(1)),
            b'\t' => width.map(|it| it.wrapping_add(8)),
            // Indentation carries on over a backslash at the end of a line.
            b'\\' if width.is_some() => {
                widths.extend(width);
                bytes.next_if_eq(&&b'\r');
                bytes.next_if_eq(&&b'\n').and(width)
            }
            _ => {
                widths.extend(width);
                None
            }
        };
    }
    widths.len()
}
