//! Finds whole words, as `grep -w` does.

use std::ops::Range;

/// Whether a character can be part of a name in code.
pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The words of a text, in order.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|it| !it.is_empty())
}

/// The word that holds or ends at a byte.
pub fn word_at(text: &str, offset: usize) -> &str {
    let start = text[..text.floor_char_boundary(offset)].trim_end_matches(is_word).len();
    text[start..].split(|c| !is_word(c)).next().unwrap_or_default()
}

/// Whether all of a text fits a pattern in which `*` is any characters.
pub fn fits(pattern: &str, text: &str) -> bool {
    // The last byte rules out most texts.
    if !pattern.ends_with('*') && pattern.as_bytes().last() != text.as_bytes().last() {
        return false;
    }
    let Some((first, later)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = later.rsplit_once('*').unwrap_or(("", later));
    let inside = text.strip_prefix(first).and_then(|it| it.strip_suffix(last));
    let after = |rest: &'_ str, part| rest.find(part).map(|at| at + str::len(part));
    inside.is_some_and(|text| {
        middle.split('*').try_fold(text, |rest, part| Some(&rest[after(rest, part)?..])).is_some()
    })
}

/// Where `name` stands in `text` with no part of a word on either side.
pub fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    places(text, name).filter(move |bytes| {
        let ends_apart = !name.ends_with(is_word) || !text[bytes.end..].starts_with(is_word);
        !text[..bytes.start].ends_with(is_word) && ends_apart
    })
}

/// Where `part` stands in `text`, even inside a word. An empty one stands nowhere.
pub fn places<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let starts = memchr::memmem::find_iter(text.as_bytes(), part).take_while(|_| !part.is_empty());
    starts.map(move |start| start..start + part.len())
}
