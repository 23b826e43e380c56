//! Finds the next byte that matters to a scanner, a block at a time.
//!
//! Such bytes are only a few apart, so a loop that tests one byte after another spends its time on
//! mispredicted exits. Here a block is tested at once, with vector instructions, and the answers
//! are kept as bits.

const BLOCK: usize = u64::BITS as usize;
/// A test sees a byte and the two after it.
const WINDOW: usize = 3;

pub(crate) struct Marks<'a> {
    bytes: &'a [u8],
    /// The number of the block that `bits` describe.
    block: Option<usize>,
    bits: u64,
}

impl<'a> Marks<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, block: None, bits: 0 }
    }

    /// The first offset from `from` on that passes `test`, or the end. The test must be the same
    /// in every call, and is quick only if it has no branch: it should use `|`, and not `||`.
    #[inline]
    pub(crate) fn next(&mut self, mut from: usize, test: impl Fn(u8, u8, u8) -> bool) -> usize {
        while from < self.bytes.len() {
            let block = from / BLOCK;
            if self.block != Some(block) {
                self.block = Some(block);
                self.bits = bits_of(&self.bytes[block * BLOCK..], &test);
            }
            match self.bits >> (from % BLOCK) {
                0 => from = (block + 1) * BLOCK,
                rest => return self.bytes.len().min(from + rest.trailing_zeros() as usize),
            }
        }
        self.bytes.len()
    }
}

/// The runs of ASCII letters, digits, underscores and characters outside ASCII, in order. Every
/// word of a text lies within one.
///
/// ```
/// assert_eq!(Vec::from_iter(aeromd_parse::word_runs("a_1.b(“é”)")), ["a_1", "b", "“é”"]);
/// ```
#[inline]
pub fn word_runs(text: &str) -> impl Iterator<Item = &str> {
    let is_inside = |byte: u8| {
        ((byte | 0x20).wrapping_sub(b'a') < 26)
            | (byte.wrapping_sub(b'0') < 10)
            | (byte == b'_')
            | !byte.is_ascii()
    };
    let is_before_an_edge = move |byte, next, _| is_inside(byte) != is_inside(next);
    let (mut edges, mut end) = (Marks::new(text.as_bytes()), 0);
    std::iter::from_fn(move || {
        let starts_the_text = end == 0 && text.bytes().next().is_some_and(is_inside);
        let start = if starts_the_text { 0 } else { edges.next(end, is_before_an_edge) + 1 };
        end = edges.next(start, is_before_an_edge) + 1;
        text.get(start..end)
    })
}

/// Whether a byte is one of `members`, without a branch.
#[inline(always)]
pub(crate) fn is_any<const COUNT: usize>(byte: u8, members: &[u8; COUNT]) -> bool {
    members.iter().fold(false, |any, &member| any | (member == byte))
}

/// One bit for each of the first offsets. Past the end, bytes count as zero.
#[inline(never)]
fn bits_of(bytes: &[u8], test: impl Fn(u8, u8, u8) -> bool) -> u64 {
    /// Multiplying by it moves the lowest bit of each byte into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let bytes: &[u8; BLOCK + WINDOW - 1] = match bytes.first_chunk() {
        Some(whole) => whole,
        None => &std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)),
    };
    let mut flags = [0; BLOCK];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(test(bytes[at], bytes[at + 1], bytes[at + 2]));
    }
    let eights = flags.as_chunks().0.iter().rev();
    eights.fold(0, |bits, &eight| bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn runs_are_those_of_a_plain_split(text in "[aZ9_é数 .@\\[`{/:\0]{0,200}") {
            let plain = text.split(|c: char| c.is_ascii() && !c.is_alphanumeric() && c != '_');
            let expected = Vec::from_iter(plain.filter(|it| !it.is_empty()));
            prop_assert_eq!(Vec::from_iter(word_runs(&text)), expected);
        }

        #[test]
        fn marks_are_those_of_a_plain_search(text in "[abc]{0,200}", starts: [u8; 8]) {
            let mut marks = Marks::new(text.as_bytes());
            for from in starts.map(usize::from) {
                let plain = text.get(from..).and_then(|rest| rest.find("abc"));
                let expected = plain.map_or(text.len(), |at| from + at);
                prop_assert_eq!(marks.next(from, |a, b, c| [a, b, c] == *b"abc"), expected);
            }
        }
    }
}
