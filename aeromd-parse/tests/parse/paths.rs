//! The paths in any text.

use aeromd_core::Span;
use aeromd_parse::paths::{Reading, scan, scan_near};
use proptest::prelude::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "bc", "é", " ", " ", "\n", "\"", "\"", "'", "`", ".", "/", "-", "$", "{", "}", "{{", "}}", "#", "%s",
    "<", "*", "+", ",", "(", ")", ":", "@", "~", "join(", "ROOT", "](",
];

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn passing_over_plain_words_loses_no_path(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..60),
        (start, length) in (0..80_usize, 0..20_usize),
    ) {
        let (text, stretch) = (pieces.concat(), start..start + length);
        let is_cued = |word: Span| stretch.contains(&word.bytes().start);
        let near = scan_near(&text, Reading::Words, std::slice::from_ref(&stretch), is_cued);
        prop_assert_eq!(near, scan(&text, Reading::Words, is_cued));
    }
}
