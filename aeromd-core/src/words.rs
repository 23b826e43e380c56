//! Finds whole words, as `grep -w` does.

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

/// Where `name` stands in `text` with no part of a word on either side.
pub fn occurrences<'a>(
    text: &'a str,
    name: &'a str,
) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
    let found = text.match_indices(name).map(move |(start, _)| start..start + name.len());
    found.filter(move |bytes| {
        let ends_apart = !name.ends_with(is_word) || !text[bytes.end..].starts_with(is_word);
        !name.is_empty() && !text[..bytes.start].ends_with(is_word) && ends_apart
    })
}
