use aeromd_symbols::edits::{Family, Half, Token};

use crate::languages::{self, Style};
use crate::text::{Edits, Text};

/// Writes a new name at a token. Where it stands for a key and a value, the other keeps the old.
pub(crate) fn respell(
    text: &Text<'_>,
    token: &Token,
    family: &Family,
    new: &str,
    edits: &mut Edits,
) {
    let (old, whole) = (family.name.as_str(), text.bytes(token.range));
    // A key can be quoted, and `use a::{self}` gives a name without spelling it.
    let written = &text.text[whole.clone()];
    if let Some(ending) = family.implied_ending.filter(|it| old.strip_suffix(it) == Some(written)) {
        return edits.add(&token.path, whole, new.strip_suffix(ending).unwrap_or(new));
    }
    if written.trim_matches(['"', '\'']) != old {
        return;
    }
    let start = whole.start + (written.len() - old.len()) / 2;
    let (key, value) = match token.half {
        Half::Whole => {
            let name = start..start + old.len();
            let language = languages::of(text.path);
            let attribute = language.and_then(|it| it.respell_in_place(text, &name, new));
            let (bytes, new) = attribute.unwrap_or((name, new.into()));
            return edits.add(&token.path, bytes, new);
        }
        Half::Key => (new, old),
        Half::Value => (old, new),
    };
    let mut marks = Style::of(text.path).binding_marks.iter().copied();
    let marks = marks.find(|it| text.around(&whole).0.ends_with(it)).unwrap_or_default();
    edits.add(&token.path, start - marks.len()..whole.end, format!("{key}: {marks}{value}"));
}
