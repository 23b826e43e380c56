//! Passes over code that cannot change what the scanner finds, which is most of it.

use super::{Previous, Scanner};
use crate::bytes::{byte_set, is_name_byte};
use crate::marks::is_any;

impl Scanner<'_> {
    /// Finds the next byte that matters, and moves as near to it as leaves its meaning known.
    #[inline]
    pub(super) fn approach_mark(&mut self) -> usize {
        /// After these an expression can start, whatever came before.
        static OPERATORS: [bool; 256] = byte_set(b";,=:?&|*%^~>@");
        let mark = self.marks.next(self.at, is_significant);
        let plain = self.bytes.get(self.at..mark).unwrap_or_default();
        let depends_on_previous = self.bytes.get(mark).is_some_and(|&byte| match byte {
            b'(' => may_open_condition(plain),
            b'{' => !self.is_in_function(),
            _ => is_any(byte, b"/<") || is_name_byte(byte),
        });
        let skipped = match depends_on_previous {
            true => plain.iter().rposition(|&it| OPERATORS[usize::from(it)]).map_or(0, |at| at + 1),
            false => plain.len(),
        };
        self.at += skipped;
        self.previous = if skipped > 0 { Previous::Operator } else { self.previous };
        mark
    }
}

/// Brackets, what opens a literal or a comment, and the start of each word that can name a file.
fn is_significant(first: u8, second: u8, third: u8) -> bool {
    let starts = |word: &[u8; 3]| (first == word[0]) & (second == word[1]) & (third == word[2]);
    let is_vi = (first == b'v') & (second == b'i') & (third < b'0');
    is_any(first, b"()[]{}'\"`/<\\")
        | (starts(b"imp")
            | starts(b"exp")
            | starts(b"req")
            | starts(b"URL")
            | starts(b"jes")
            | is_vi)
}

/// Whether this code can end in `if` or its like. Only a name directly before a `(` is ruled out.
fn may_open_condition(plain: &[u8]) -> bool {
    match plain {
        [.., first, second] if is_name_byte(*second) => {
            matches!(&[*first, *second], b"if" | b"le" | b"or" | b"th" | b"ch" | b"it")
        }
        _ => true,
    }
}
