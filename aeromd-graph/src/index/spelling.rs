//! When two names count as the same.

use std::borrow::Cow;

use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;

/// How closely two names agree, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spelling {
    Exact,
    /// They differ only in how accents are encoded, as macOS and Linux do.
    Normalized,
    Folded,
}

impl Spelling {
    pub(crate) fn between(a: &str, b: &str) -> Option<Self> {
        if a == b {
            Some(Self::Exact)
        } else if a.is_ascii() && b.is_ascii() {
            a.eq_ignore_ascii_case(b).then_some(Self::Folded)
        } else if a.nfd().eq(b.nfd()) {
            Some(Self::Normalized)
        } else {
            (fold(a) == fold(b)).then_some(Self::Folded)
        }
    }
}

/// The form that all spellings of a name share.
pub(crate) fn fold(name: &str) -> Cow<'_, str> {
    // Folding over all bytes, with no early exit, lets the compiler use vector instructions.
    let has_capitals = name.bytes().fold(false, |any, byte| any | byte.is_ascii_uppercase());
    match (name.is_ascii(), has_capitals) {
        (true, false) => name.into(),
        (true, true) => name.to_ascii_lowercase().into(),
        (false, _) => UniCase::new(name.nfd().collect::<String>()).to_folded_case().into(),
    }
}

/// Lower case with composed accents, for looking for one text in another.
pub fn caseless(text: &str) -> String {
    text.to_lowercase().nfc().collect()
}
