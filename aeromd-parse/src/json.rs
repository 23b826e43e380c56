//! Text that a JSON file holds in its strings.

use serde_json::value::RawValue;

use crate::Dialect;
use crate::syntax::Region;

/// A string, or a list of strings that continue one another, as it is written in a valid file.
pub(crate) struct JsonText<'a> {
    written: &'a str,
    offset: usize,
}

impl<'a> JsonText<'a> {
    /// `value` must have been read from `file`.
    pub(crate) fn new(file: &str, value: &'a RawValue) -> Self {
        let written = value.get();
        Self { written, offset: written.as_ptr().addr().saturating_sub(file.as_ptr().addr()) }
    }

    /// The text with its escapes undone.
    pub(crate) fn region(&self, dialect: Dialect) -> Region<'static> {
        let (mut region, mut at, mut is_inside) = (Region::empty(dialect), 0, false);
        while let Some(mark) = self.written[at..].find(['"', '\\']).map(|found| at + found) {
            if is_inside {
                region.push(&self.written[at..mark], self.offset + at);
            }
            at = mark + 1;
            if self.written[mark..].starts_with('"') {
                is_inside = !is_inside;
                continue;
            }
            let (character, length) = escape(&self.written[mark..]);
            at = mark + length;
            // A span that ends with this character should take in all of its escape.
            region.push(&character, self.offset + at - character.len());
        }
        region
    }
}

/// What the escape at the start of `text` stands for, and its length.
fn escape(text: &str) -> (String, usize) {
    let decoded = |length: usize| {
        Some((serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?, length))
    };
    // A letter, a code point, or a pair of surrogates.
    [2, 6, 12].into_iter().find_map(decoded).unwrap_or((String::new(), 1))
}
