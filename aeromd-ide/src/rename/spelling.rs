use aeromd_symbols::edits::{Half, Token};

use crate::text::{Edits, Text};

/// Writes a new name at a token. Where it stands for a key and a value, the other keeps the old.
pub(crate) fn respell(text: &Text<'_>, token: &Token, old: &str, new: &str, edits: &mut Edits) {
    let whole = text.bytes(token.range);
    // A key can be quoted, and `use a::{self}` gives a name without spelling it.
    let written = &text.text[whole.clone()];
    if written.trim_matches(['"', '\'']) != old {
        return;
    }
    let start = whole.start + (written.len() - old.len()) / 2;
    let (before, after) = text.around(&whole);
    let is_in_template = |it: &str| text.path.name().ends_with(it);
    let (key, value) = match token.half {
        // Svelte's and Astro's `<Dial {heat}>` stands for `heat={heat}`.
        Half::Whole
            if (is_in_template(".svelte") || is_in_template(".astro"))
                && after.starts_with('}')
                && is_attribute(&text.text[..start])
                && before.ends_with('{') =>
        {
            return edits.add(&token.path, start - 1..whole.end, format!("{old}={{{new}"));
        }
        Half::Whole => return edits.add(&token.path, start..start + old.len(), new),
        Half::Key => (new, old),
        Half::Value => (old, new),
    };
    // In Rust's `Cart { ref mut total }`, the marks belong to the value.
    let is_rust = is_in_template(".rs");
    let mut marks = ["ref mut ", "ref ", "mut "].into_iter().filter(|_| is_rust);
    let marks = marks.find(|it| before.ends_with(it)).unwrap_or_default();
    edits.add(&token.path, start - marks.len()..whole.end, format!("{key}: {marks}{value}"));
}

/// Whether a text ends in a brace that stands by itself inside a tag.
fn is_attribute(before: &str) -> bool {
    let Some(before) = before.strip_suffix('{').filter(|it| it.ends_with(char::is_whitespace))
    else {
        return false;
    };
    let Some((_, tag)) = before.rsplit_once('<') else { return false };
    let (mut depth, mut quote) = (0, None);
    for c in tag.chars() {
        match (c, quote) {
            ('{', _) => depth += 1,
            ('}', _) => depth -= 1,
            ('"' | '\'', None) if depth == 0 => quote = Some(c),
            (_, Some(open)) if c == open && depth == 0 => quote = None,
            ('>', None) if depth == 0 => return false,
            _ => {}
        }
    }
    tag.starts_with(char::is_alphabetic) && depth == 0 && quote.is_none()
}
